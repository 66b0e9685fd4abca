"""Each run's scores with their uncertainty: from its items where it has them all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from scorelake.analysis.items import item_means
from scorelake.analysis.queries import query
from scorelake.analysis.rows import AGGREGATE, ITEMS, POINT_ONLY
from scorelake.analysis.scoring.catalog import Run
from scorelake.analysis.scoring.metrics import in_order_of_preference
from scorelake.lake.settings import Settings
from scorelake.lake.tables import Tables
from scorelake.schemas import Ending, LoggedMetric
from scorelake.stats.arrays import Floats, Integers
from scorelake.stats.estimates import Estimate, Scale, from_aggregate, from_items, item_moments


@dataclass(frozen=True)
class ItemTotals:
    total: Floats
    n_scored: Integers
    n_attempts: Integers
    clusters: Integers | None

    @property
    def n_failed(self) -> int:
        return int(self.n_attempts.sum() - self.n_scored.sum())


@dataclass(frozen=True, kw_only=True)
class Measurement:
    logged: LoggedMetric
    scale: Scale | None
    higher_is_better: bool | None
    failure_value: float | None
    scorer: str | None
    estimate: Estimate | None = None
    is_from_items: bool = False
    n_items: int | None = None
    n_failed: int | None = None
    n_attempts: int = 0
    n_attempts_planned: int | None = None

    @property
    def metric(self) -> str:
        return self.logged.metric

    @property
    def basis(self) -> str:
        if self.is_from_items:
            return ITEMS
        return AGGREGATE if self.estimate and self.estimate.se is not None else POINT_ONLY

    @property
    def is_short(self) -> bool:
        return 0 < self.n_attempts < (self.n_attempts_planned or 0)


def measure_runs(tables: Tables, runs: Sequence[Run]) -> dict[str, list[Measurement]]:
    """By run id, with the preferred metric first."""
    totals = dict(_item_totals(tables))
    return {run.run_id: _measure_run(run, totals, tables.settings) for run in runs}


def _measure_run(
    run: Run, totals: Mapping[tuple[str, str], ItemTotals], settings: Settings
) -> list[Measurement]:
    """Auxiliary metrics come last, and only beside a score that rests on all of the run's items."""

    def measure(metric: LoggedMetric, is_first: bool = False) -> Measurement:
        return _measure(run, metric, totals.get((run.run_id, metric.metric)), settings, is_first)

    own = [metric for metric in run.logged.metrics if not metric.is_auxiliary]
    preferred = in_order_of_preference(own, settings.benchmark(run.benchmark or "").metric)
    measured = [measure(metric, at == 0) for at, metric in enumerate(preferred)]
    if not any(each.is_from_items for each in measured):
        return measured
    auxiliary = [measure(metric) for metric in run.logged.metrics if metric.is_auxiliary]
    return measured + [each for each in auxiliary if each.estimate]


def _item_totals(tables: Tables) -> Iterator[tuple[tuple[str, str], ItemTotals]]:
    # A fixed order of items makes the sums, and so the stored tables, the same in every build.
    frame = tables.db.sql(query("item_totals")).pl().sort("run_id", "metric", "item")
    total, n_scored, n_attempts = (
        frame[name].to_numpy() for name in ("total", "n_scored", "n_attempts")
    )
    clusters = frame["cluster"].to_numpy().view(np.int64)
    series = frame.group_by("run_id", "metric", maintain_order=True).agg(
        pl.len(), pl.col("is_clustered").any()
    )
    start = 0
    for run_id, metric, n_items, is_clustered in series.iter_rows():
        rows = slice(start, start + n_items)
        start += n_items
        codes = clusters[rows] if is_clustered else None
        yield (run_id, metric), ItemTotals(total[rows], n_scored[rows], n_attempts[rows], codes)


def _measure(
    run: Run, metric: LoggedMetric, items: ItemTotals | None, settings: Settings, is_first: bool
) -> Measurement:
    measurement = _unmeasured(run, metric, settings, is_first)
    if items is not None:
        planned = None if metric.is_auxiliary else run.logged.n_planned
        measurement = replace(
            measurement,
            n_failed=items.n_failed,
            n_attempts=int(items.n_attempts.sum()),
            n_attempts_planned=planned and planned * run.logged.attempts_per_item,
        )
        policy = settings.failure_policy(run.benchmark or "")
        # With no known minimum there is nothing to give a failure.
        can_score_failures = policy == "exclude" or measurement.failure_value is not None
        is_whole = not measurement.is_short and _ran_to_its_end(run, metric)
        if is_whole and items.n_scored.any() and (can_score_failures or not items.n_failed):
            return _from_items(measurement, items)
    if metric.reported_value is None:
        return measurement
    estimate = from_aggregate(
        metric.reported_value,
        measurement.scale,
        measurement.n_items,
        metric.reported_se,
        metric.is_binary,
    )
    return replace(measurement, estimate=estimate)


def _ran_to_its_end(run: Run, metric: LoggedMetric) -> bool:
    """A stopped run's last items were cut off, not answered wrongly."""
    return run.logged.ending is Ending.FINISHED or metric.reported_value is not None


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
    is_method_declared = run.is_from_table or "scoring_method" in run.supplied
    return Measurement(
        logged=metric,
        scorer=metric.scorer or (run.metadata.scoring_method if is_method_declared else None),
        scale=scale,
        higher_is_better=higher_is_better,
        failure_value=failure_value,
        n_items=run.logged.n_planned,
    )


def _from_items(measurement: Measurement, items: ItemTotals) -> Measurement:
    failure_value, scale = measurement.failure_value, measurement.scale
    kept = items.n_scored >= (0 if failure_value is not None else 1)
    values = item_means(
        items.total[kept], items.n_scored[kept], items.n_attempts[kept], failure_value
    )
    if scale and not (scale.contains(values.min()) and scale.contains(values.max())):
        scale = None
    moments = item_moments(values, None if items.clusters is None else items.clusters[kept])
    estimate = from_items(moments, scale)
    return replace(measurement, estimate=estimate, is_from_items=True, n_items=len(values))
