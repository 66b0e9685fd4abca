"""Each run's scores with their uncertainty: from its items where it has them all."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import msgspec

from scorelake.analysis.items import Items
from scorelake.analysis.rows import AGGREGATE, COUNTS, ITEMS, POINT_ONLY, VOTES
from scorelake.analysis.scoring.catalog import Run
from scorelake.analysis.scoring.metrics import (
    AGREEMENT,
    LABELS,
    in_order_of_preference,
    is_rescored,
)
from scorelake.analysis.series.loading import Series, load_series
from scorelake.lake.cache import CacheSection
from scorelake.lake.settings import Settings
from scorelake.lake.tables import Tables
from scorelake.readers.votes import is_of_votes
from scorelake.schemas import Ending, LoggedMetric, fingerprint
from scorelake.stats.corpus_metrics import Corpus
from scorelake.stats.estimates import UNIT, Estimate, Scale, from_aggregate, from_interval

RATING_SCALES = [Scale(low, high) for low in (0, 1) for high in (5, 10, 100)]


@dataclass(frozen=True, kw_only=True)
class Measurement:
    logged: LoggedMetric
    scale: Scale | None
    higher_is_better: bool | None
    failure_value: float | None
    scorer: str | None
    estimate: Estimate | None = None
    is_from_items: bool = False
    is_from_counts: bool = False
    """The items that it is from have counts, and no scores."""
    are_counts_refused: bool = False
    n_items: int | None = None
    n_failed: int | None = None
    n_attempts: int = 0
    n_unscored: int = 0
    """Further attempts, which are left out since their scorer failed."""
    n_attempts_planned: int | None = None

    @property
    def metric(self) -> str:
        return self.logged.metric

    @property
    def is_rescored(self) -> bool:
        return self.logged.is_auxiliary and is_rescored(self.scorer)

    @property
    def is_added(self) -> bool:
        """It stands beside the harness's metrics, and is never the headline."""
        return self.is_rescored or self.scorer == LABELS

    @property
    def basis(self) -> str:
        if is_of_votes(self.logged):
            return VOTES
        if self.is_from_items:
            return COUNTS if self.is_from_counts else ITEMS
        return AGGREGATE if self.estimate and self.estimate.se is not None else POINT_ONLY

    @property
    def is_out_of_range(self) -> bool:
        """Any other declared range may be just a bad and a good value, which a score can pass."""
        if self.estimate is None or self.scale is None:
            return False
        logged_range = self.logged.range_low, self.logged.range_high
        is_own = (self.scale.low, self.scale.high) == logged_range
        is_rating = self.higher_is_better and self.scale in RATING_SCALES
        if not (is_own or is_rating or self.scale == UNIT):
            return False
        slack = AGREEMENT * self.scale.width
        return not self.scale.low - slack <= self.estimate.value <= self.scale.high + slack

    @property
    def is_short(self) -> bool:
        return 0 < self.n_attempts + self.n_unscored < (self.n_attempts_planned or 0)


MEASUREMENTS = CacheSection("measurements", list[Measurement])


def measure_runs(tables: Tables, runs: Sequence[Run]) -> dict[str, list[Measurement]]:
    """By run id, with the preferred metric first."""
    settings, by_id = tables.settings, {run.run_id: run for run in runs}

    @cache
    def terms(benchmark: str) -> str:
        declared = msgspec.to_builtins(settings.benchmark(benchmark))
        return fingerprint(declared, settings.failure_policy(benchmark))

    def stamp(run: Run) -> str:
        return f"{run.reading_id} {terms(run.benchmark or '')} {_declared_scorer(run)!r}"

    def measure(run_ids: list[str]) -> Iterator[tuple[str, list[Measurement]]]:
        for run_id, series in load_series(tables, run_ids):
            yield run_id, _measure_run(by_id[run_id], series, settings)

    return dict(tables.cache.each(MEASUREMENTS, {run.run_id: stamp(run) for run in runs}, measure))


def _measure_run(run: Run, series: Mapping[str, Series], settings: Settings) -> list[Measurement]:
    """Auxiliary metrics come last, and only beside a score that rests on all of the run's items."""

    def measure(metric: LoggedMetric, is_first: bool = False) -> Measurement:
        own = series.get(metric.metric)
        is_usable = own and (metric.is_item_mean or own.formula)
        return _measure(run, metric, own if is_usable else None, settings, is_first)

    own = [metric for metric in run.logged.metrics if not metric.is_auxiliary]
    preferred = in_order_of_preference(own, settings.benchmark(run.benchmark or "").metric)
    measured = [measure(metric, at == 0) for at, metric in enumerate(preferred)]
    if not any(each.is_from_items for each in measured):
        return measured
    auxiliary = [measure(metric) for metric in run.logged.metrics if metric.is_auxiliary]
    return measured + [each for each in auxiliary if each.estimate]


def _measure(
    run: Run, metric: LoggedMetric, series: Series | None, settings: Settings, is_first: bool
) -> Measurement:
    measurement = _unmeasured(run, metric, settings, is_first)
    if series is not None and metric.scorer == LABELS:  # an item without a label is no failure
        labels, measurement = Items.of(series), replace(measurement, failure_value=None, n_failed=0)
        return _from_items(measurement, labels) if labels.n_scored.any() else measurement
    if series is not None:
        items = Items.of(series)
        planned = None if metric.is_auxiliary else run.logged.n_planned
        n_attempts = int(items.n_attempts.sum())
        measurement = replace(
            measurement,
            n_failed=n_attempts - int(items.n_scored.sum()),
            n_attempts=n_attempts,
            n_unscored=int(series.is_left_out.sum()),
            n_attempts_planned=planned and planned * run.logged.attempts_per_item,
        )
        policy = settings.failure_policy(run.benchmark or "")
        # With no known minimum there is nothing to give a failure.
        can_score_failures = policy == "exclude" or measurement.failure_value is not None
        is_whole = not measurement.is_short and _ran_to_its_end(run, metric)
        if is_whole and items.corpus and not _gives_the_total(items.corpus, metric):
            measurement = replace(measurement, are_counts_refused=True)
        elif is_whole and items.n_scored.any() and (can_score_failures or not measurement.n_failed):
            return _from_items(measurement, items)
    if metric.reported_value is None:
        return measurement
    declared_n = settings.benchmark(run.benchmark or "").n if is_first else None
    return _from_total(measurement, metric.reported_value, declared_n)


def _from_total(measurement: Measurement, total: float, declared_n: int | None) -> Measurement:
    """What the log says of its uncertainty comes before what the settings do."""
    metric, scale = measurement.logged, measurement.scale
    if metric.reported_interval and (published := from_interval(total, *metric.reported_interval)):
        return replace(measurement, estimate=published)
    n_items = measurement.n_items
    estimate = from_aggregate(total, scale, n_items, metric.reported_se, metric.is_binary)
    if estimate.se is None and n_items is None and declared_n and metric.is_item_mean:
        n_items, estimate = declared_n, from_aggregate(total, scale, declared_n, None, False)
        estimate = replace(estimate, caveats=(*estimate.caveats, "n_declared"))
    return replace(measurement, estimate=estimate, n_items=n_items)


def _gives_the_total(corpus: Corpus, metric: LoggedMetric) -> bool:
    """Only that shows that the harness used this formula, on these items."""
    total = metric.reported_value
    return total is not None and math.isclose(corpus.score, total, rel_tol=AGREEMENT, abs_tol=1e-12)


def _ran_to_its_end(run: Run, metric: LoggedMetric) -> bool:
    """A stopped run's last items were cut off, not answered wrongly."""
    has_a_total = metric.reported_value is not None or is_rescored(metric.scorer)
    return run.logged.ending is Ending.FINISHED or has_a_total


def _unmeasured(run: Run, metric: LoggedMetric, settings: Settings, is_first: bool) -> Measurement:
    """A benchmark's declared range and direction speak of its preferred metric alone."""
    declared = settings.benchmark(run.benchmark or "")
    scale = None
    if metric.range_low is not None and metric.range_high is not None:
        scale = Scale(metric.range_low, metric.range_high)
    higher_is_better = metric.higher_is_better
    if is_first and declared.range and not declared.log:
        scale = Scale(*declared.range)
    if is_first and declared.higher_is_better is not None:
        higher_is_better = declared.higher_is_better
    is_rated = is_first and bool(declared.range or declared.elo_anchor)
    if higher_is_better is None and (scale or is_rated):
        higher_is_better = True
    failure_value = None
    if scale and settings.failure_policy(run.benchmark or "") == "minimum":
        failure_value = scale.low if higher_is_better else scale.high
    return Measurement(
        logged=metric,
        scorer=metric.scorer or _declared_scorer(run),
        scale=scale,
        higher_is_better=higher_is_better,
        failure_value=failure_value,
        n_items=run.logged.n_planned,
    )


def _declared_scorer(run: Run) -> str | None:
    is_declared = run.is_from_table or "scoring_method" in run.supplied
    return run.metadata.scoring_method if is_declared else None


def _from_items(measurement: Measurement, items: Items) -> Measurement:
    failure_value, scale = measurement.failure_value, measurement.scale
    items = items.scored(failure_value)
    values = items.values(failure_value)
    is_counted = items.formula is not None
    if scale and not is_counted and not all(map(scale.contains, (values.min(), values.max()))):
        scale = None
    return replace(
        measurement,
        estimate=items.estimate(failure_value, scale),
        is_from_items=True,
        is_from_counts=is_counted,
        n_items=len(items),
    )
