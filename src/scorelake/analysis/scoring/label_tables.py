"""Ties a log that holds only people's labels to the run whose replies they are of."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from scorelake.analysis.grouping import grouped
from scorelake.analysis.problems import Problem
from scorelake.analysis.scoring.metrics import (
    LABELS,
    OF_LABELS,
    RESCORING_READER,
    REVIEW_READER,
    find_metric,
)
from scorelake.analysis.scoring.rescored_replies import IS_ADDED, NAMES_ITS_RUN
from scorelake.lake.settings import BenchmarkSettings
from scorelake.lake.tables import Tables
from scorelake.schemas import LoggedRun

FITS = """
    with logged as (
        select run_id, item_id, value, output_hash from logged_attempts
        semi join (
            select unnest($run_ids::varchar[]) as run_id,
                unnest($reading_ids::varchar[]) as reading_id
        ) using (run_id, reading_id)
        where run_id in (select unnest($run_ids::varchar[]))
    ),
    labels as (from logged where run_id = $labels_id and value is not null),
    items as (
        select run_id, item_id, list(output_hash) filter (output_hash is not null) as replies
        from logged group by all
    )
    select
        run_id,
        min(labels.item_id) filter (items.item_id is null) as stray_item,
        avg(list_contains(replies, output_hash)::int) as share_of_replies
    from (select unnest($run_ids::varchar[]) as run_id)
    cross join (select item_id, output_hash from labels) as labels
    left join items using (run_id, item_id)
    where run_id <> $labels_id
    group by run_id
"""
ONLY_METRICS = """
    select run_id, run ->> '$.metrics[0].metric' from logged_runs
    semi join (
        select unnest($run_id::varchar[]) as run_id, unnest($reading_id::varchar[]) as reading_id
    ) using (run_id, reading_id)
    where json_array_length(run, '$.metrics') = 1
"""
REPLACED = f"""(
    with files as (
        select reading_id, coalesce(superseded_in, 'infinity'::double) as left_in,
            min(snapshot_number) over (partition by sha256) as arrived_in
        from source_files where reader not in ('{RESCORING_READER}', '{REVIEW_READER}')
    ),
    stays as (
        select run_id, min(arrived_in) as arrived_in, max(left_in) as left_in,
            arg_max(reading_id, n_attempts) as reading_id
        from logged_runs inner join files using (reading_id) where n_items > 0 group by run_id
    ),
    later as (
        select labels_id, own.arrived_in, logged.run, labels.arrived_in as labelled_in,
            of_labels.run ->> '$.metrics[*].metric' as labels_metrics, models, benchmarks
        from (
            select unnest($labels_ids::varchar[]) as labels_id,
                unnest($version_ids::varchar[]) as version_id,
                unnest($run_ids::varchar[]) as run_id,
                unnest($models::varchar[][]) as models,
                unnest($benchmarks::varchar[][]) as benchmarks
        )
        inner join stays as own using (run_id)
        inner join logged_runs as logged using (run_id, reading_id)
        inner join stays as labels on labels.run_id = version_id
        inner join logged_runs as of_labels on of_labels.run_id = labels_id
        where own.arrived_in > labels.arrived_in
    ),
    gone as (
        from logged_runs inner join stays using (run_id, reading_id)
        where isfinite(left_in) or list_contains($withdrawn::varchar[], run_id)
    )
    select distinct labels_id, run_id, reading_id
    from later inner join gone on gone.arrived_in < later.arrived_in and labelled_in < left_in
        and (gone.run ->> '$.metrics[*].metric') <> labels_metrics
        and (
            (gone.run ->> 'model') is not distinct from (later.run ->> 'model')
            or list_contains(models, gone.run ->> 'model')
        )
        and (
            (gone.run ->> 'benchmark') is not distinct from (later.run ->> 'benchmark')
            or list_contains(benchmarks, gone.run ->> 'benchmark')
        )
)"""
OTHER_VERSIONS = """
    with named as (
        select run_id, any_value(reading_id) as reading_id, run ->> 'model' as model,
            run ->> 'benchmark' as benchmark, run ->> '$.metrics[*].metric' as metrics
        from logged_runs where n_items > 0 group by all
    )
    select own.run_id, other.run_id, other.reading_id
    from named as own inner join named as other using (model, benchmark, metrics)
    where own.run_id in (select unnest($labels_ids::varchar[])) and other.run_id <> own.run_id
"""
LABELS_OF_LOGS = """
    select run_id, item_id, value from logged_attempts
    semi join (
        select unnest($run_ids::varchar[]) as run_id, unnest($reading_ids::varchar[]) as reading_id
    ) using (run_id, reading_id)
    where run_id in (select unnest($run_ids::varchar[])) and value is not null
"""
FEWEST_KEPT = 10
"""Fewer labels may well be given again to other replies."""
LEAST_SHARE_OF_REPLIES = 0.5
"""A spreadsheet may have changed the white space of some."""


@dataclass(frozen=True)
class Fit:
    """How a run suits a log of labels."""

    run_id: str
    stray_item: str | None
    """A labelled item that the run lacks."""
    share_of_replies: float | None
    """Those in the labels that are the run's. None where either does not hold them."""

    @property
    def is_suited(self) -> bool:
        share = self.share_of_replies
        return self.stray_item is None and (share is None or share >= LEAST_SHARE_OF_REPLIES)


@dataclass(frozen=True, kw_only=True)
class UnplacedLabels(Problem):
    kind: str = "unplaced_labels"
    labels_id: str
    is_of_a_review: bool
    fits: Sequence[Fit]
    """For each run of their model on their benchmark."""


def with_labels_marked(logged: LoggedRun, reader: str, declared: BenchmarkSettings) -> LoggedRun:
    names = [metric.metric for metric in logged.metrics]
    wanted = names[0] if reader == REVIEW_READER else declared.human_metric
    if wanted is None or (name := find_metric(wanted, names)) is None:
        return logged
    metrics = [
        replace(each, scorer=LABELS, is_auxiliary=True, is_headline=False, reported_value=None)
        if each.metric == name
        else each
        for each in logged.metrics
    ]
    return replace(logged, metrics=metrics)


def fits(tables: Tables, labels: tuple[str, str], runs: Sequence[tuple[str, str]]) -> list[Fit]:
    """Each log is given as its run id and reading id."""
    run_ids, reading_ids = zip(labels, *runs, strict=True)
    ids = {"labels_id": labels[0], "run_ids": run_ids, "reading_ids": reading_ids}
    return tables.fetch(Fit, f"({FITS}) order by run_id", **ids)


@dataclass(frozen=True)
class _Listed:
    run_id: str
    reading_id: str
    model: str | None
    step: int | None
    benchmark: str
    day: date | None

    @property
    def log(self) -> tuple[str, str]:
        return self.run_id, self.reading_id


@dataclass(frozen=True)
class _Replaced:
    """A run that stood beside the labels, and has since given way to another."""

    labels_id: str
    run_id: str
    reading_id: str


def with_label_tables_tied(
    tables: Tables, runs: pl.DataFrame, withdrawn: list[str]
) -> pl.DataFrame:
    """Labels that are of no one run get a `first_run_id` that is no run's."""
    if not (ids := [each for each in _only_labels(tables, runs) if each not in withdrawn]):
        return runs
    is_labels = pl.col("run_id").is_in(ids)
    is_first = ~is_labels & ~IS_ADDED & (pl.col("run_id") == pl.col("first_run_id"))
    is_first &= ~pl.col("run_id").is_in(withdrawn)
    columns = ["run_id", "reading_id", "model", "step", "benchmark", pl.col("started_at").dt.date()]
    labelled, judged = (
        [_Listed(*row) for row in runs.filter(which).select(columns).iter_rows()]
        for which in (is_labels, is_first)
    )
    by_benchmark = grouped(judged, lambda run: run.benchmark)
    tied = {
        each: run
        for each in labelled
        if (run := _run_of(tables, each, by_benchmark.get(each.benchmark, [])))
    }
    stale = set(_of_replaced_replies(tables, tied, withdrawn))
    found = {labels.run_id: run for labels, run in tied.items() if labels not in stale}

    def of_its_run(column: str) -> pl.Expr:
        values = {labels_id: getattr(run, column) for labels_id, run in found.items()}
        return pl.col("run_id").replace_strict(values, default=None, return_dtype=pl.String)

    untied = pl.lit(OF_LABELS) + pl.col("run_id")
    return runs.with_columns(
        replies_id=pl.when(is_labels).then(untied).otherwise("replies_id"),
        first_run_id=pl.coalesce(
            of_its_run("run_id"), pl.when(is_labels).then(untied), "first_run_id"
        ),
        model=pl.coalesce(of_its_run("model"), "model"),
    )


def _only_labels(tables: Tables, runs: pl.DataFrame) -> Iterator[str]:
    declared = {name: each.human_metric for name, each in tables.settings.benchmarks.items()}
    benchmarks = [name for name, metric in declared.items() if metric]
    own = runs.filter(pl.col("benchmark").is_in(benchmarks), pl.col("n_items") > 0, ~NAMES_ITS_RUN)
    if own.is_empty():
        return
    logs = own["run_id", "reading_id"].to_dict(as_series=False)
    names = dict(tables.execute(ONLY_METRICS, logs).fetchall())
    for run_id, benchmark in own["run_id", "benchmark"].iter_rows():
        if run_id in names and find_metric(str(declared[benchmark]), [names[run_id]]):
            yield run_id


def _run_of(tables: Tables, labels: _Listed, runs: list[_Listed]) -> _Listed | None:
    """The only one that has the items and replies, and of several the only one of that day."""
    named = {
        run.run_id: run
        for run in runs
        if labels.model in (run.model, run.run_id) and labels.step in (None, run.step)
    }
    found = fits(tables, labels.log, [run.log for run in named.values()])
    suited = [fit for fit in found if fit.is_suited]
    best = max((fit.share_of_replies or 0.0 for fit in suited), default=0.0)
    left = [named[fit.run_id] for fit in suited if (fit.share_of_replies or 0.0) == best]
    if len(left) > 1 and labels.day:
        left = [run for run in left if run.day == labels.day]
    return left[0] if len(left) == 1 else None


def _of_replaced_replies(
    tables: Tables, tied: Mapping[_Listed, _Listed], withdrawn: list[str]
) -> Iterator[_Listed]:
    """Labels pass to a run's successor only where they name it, or its replies are the same."""
    versions = [*((labels, labels.run_id) for labels in tied), *_extended(tables, list(tied))]
    runs, settings = [tied[labels] for labels, _ in versions], tables.settings
    ids = {
        "labels_ids": [labels.run_id for labels, _ in versions],
        "version_ids": [version_id for _, version_id in versions],
        "run_ids": [run.run_id for run in runs],
        "models": [_spellings(run.model, settings.model_aliases()) for run in runs],
        "benchmarks": [_spellings(run.benchmark, settings.benchmark_aliases()) for run in runs],
    }
    found = tables.fetch(_Replaced, REPLACED, withdrawn=withdrawn, **ids)
    replaced = grouped(found, lambda each: each.labels_id)
    for labels, run in tied.items():
        earlier = [(each.run_id, each.reading_id) for each in replaced.get(labels.run_id, [])]
        if all(_has_the_replies(tables, run, log) for log in earlier):
            continue
        if labels.model != run.run_id and not _has_the_replies(tables, run, labels.log):
            yield labels


def _extended(tables: Tables, labelled: Sequence[_Listed]) -> Iterator[tuple[_Listed, str]]:
    """With the id of each other table whose every label they repeat, as when rows were added."""
    by_id = {labels.run_id: labels for labels in labelled}
    pairs = tables.execute(OTHER_VERSIONS, {"labels_ids": list(by_id)}).fetchall()
    if not pairs:
        return
    readings = {other_id: reading_id for _, other_id, reading_id in pairs}
    readings |= (labels.log for labels in labelled)
    logs = {"run_ids": list(readings), "reading_ids": list(readings.values())}
    given: dict[str, set[tuple[str, float]]] = defaultdict(set)
    for run_id, item_id, value in tables.execute(LABELS_OF_LOGS, logs).fetchall():
        given[run_id].add((item_id, value))
    for labels_id, other_id, _ in pairs:
        if len(given[other_id]) >= FEWEST_KEPT and given[other_id] <= given[labels_id]:
            yield by_id[labels_id], other_id


def _spellings(name: str | None, aliases: Mapping[str, str]) -> list[str | None]:
    return [name, *(alias for alias, meant in aliases.items() if meant == name)]


def _has_the_replies(tables: Tables, run: _Listed, log: tuple[str, str]) -> bool:
    return any(fit.share_of_replies == 1 for fit in fits(tables, log, [run.log]))
