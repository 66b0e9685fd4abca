"""One set of replies that was scored twice is one run with two scorers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from scorelake.analysis.problems import Problem
from scorelake.analysis.scoring.catalog import Run, load_runs
from scorelake.analysis.scoring.label_tables import UnplacedLabels, fits
from scorelake.analysis.scoring.listing import sharing_replies
from scorelake.analysis.scoring.metrics import RESCORED, RESCORING_READER, REVIEW_READER
from scorelake.analysis.scoring.run_findings import RunProblem, problem_of
from scorelake.lake.frames import frame_of, schema_of, store_frame
from scorelake.lake.ingest.read import StoredRun
from scorelake.lake.snapshots import Objects
from scorelake.lake.store import Store
from scorelake.lake.tables import Tables
from scorelake.schemas import LoggedMetric, Severity

ITEM_SCORES = """
    select metric, sum(hash(item_id, attempt, value)) from logged_attempts
    where run_id = $run_id and reading_id = $reading_id group by metric
"""
ATTEMPTS = """
    select * replace ($joined_run as run_id, $joined_reading as reading_id, new_name as metric)
    from logged_attempts
    inner join (
        select unnest($old_names::varchar[]) as metric, unnest($new_names::varchar[]) as new_name
    ) using (metric)
    where run_id = $run_id and reading_id = $reading_id
    order by new_name, item_id, attempt
"""
# A log of `rescore` holds only verdicts. All else about an attempt is as its first log has it.
RESCORED_ATTEMPTS = """
    with first as (
        select distinct on (item_id, attempt) * exclude (metric, value, outcome, formula, counts)
        from logged_attempts where run_id = $joined_run and reading_id = $first_reading
        order by item_id, attempt, item_hash is null, metric
    )
    select
        first.* replace ($joined_reading as reading_id),
        metric, value, outcome, formula, counts
    from first inner join ({own}) using (item_id, attempt)
    order by metric, item_id, attempt
"""
# A table numbers several people's labels of one reply as attempts. Without the reply's hash, two
# people who disagree do not look like a scorer that changed.
LABELLED_ATTEMPTS = """
    with first as (
        select distinct on (item_id) * exclude (metric, value, outcome, formula, counts)
        from logged_attempts where run_id = $joined_run and reading_id = $first_reading
        order by item_id, item_hash is null, attempt, metric
    )
    select
        first.* replace (
            $joined_reading as reading_id, own.attempt as attempt, own.seconds as seconds,
            null as output_hash, null as trimmed_hash, null as is_declined
        ),
        metric, value, outcome, formula, counts
    from first inner join ({own}) as own using (item_id)
    where value is not null
    order by metric, item_id, own.attempt
"""


@dataclass(frozen=True)
class _Scoring:
    run: Run
    metrics: dict[str, LoggedMetric]
    """What it adds to the joined run, by the name that each has in its own log."""


def by_replies(runs: Sequence[Run]) -> list[list[Run]]:
    """The logs of each set of replies, the first one first."""
    alike = {run.run_id: [run] for run in runs if run.run_id == run.first_run_id}
    for run in sorted((run for run in runs if run.run_id not in alike), key=_order_of_scoring):
        if run.first_run_id in alike:
            alike[run.first_run_id].append(run)
    return list(alike.values())


def _order_of_scoring(run: Run) -> tuple[object, ...]:
    return run.is_added, run.holds_only_labels, *run.age[:2], len(run.source_path), run.age


def joined_run(tables: Tables, runs: list[Run]) -> Run:
    """The first keeps its id and gains the others' metrics, in a reading named after them all."""
    first, *later = runs
    if not later:
        return first
    metrics = [metric for each in _scorings(tables, runs) for metric in each.metrics.values()]
    reading_id = "+".join(run.reading_id for run in runs)
    return replace(first, logged=replace(first.logged, metrics=metrics), reading_id=reading_id)


def store_joined_readings(
    store: Store, tables: Tables, listed: pl.DataFrame
) -> tuple[Objects, Objects]:
    """What `logged_runs` and `logged_attempts` gain, so that each joined run has its attempts."""
    stored_runs, attempts = [], []
    is_stored = "select 1 from logged_runs where run_id = $run_id and reading_id = $reading_id"
    for alike in by_replies(load_runs(tables, sharing_replies(listed))):
        joined = joined_run(tables, alike)
        if not tables.column(is_stored, run_id=joined.run_id, reading_id=joined.reading_id):
            frame = pl.concat(_attempts(tables, joined, each) for each in _scorings(tables, alike))
            attempts.append(store_frame(store, "logged_attempts", frame))
            stored_runs.append(_stored_run(joined, frame.height))
    if not stored_runs:
        return (), ()
    runs = store_frame(store, "logged_runs", frame_of("logged_runs", stored_runs))
    return (runs,), tuple(attempts)


def rescored_runs(
    tables: Tables, runs: Sequence[Run], sets: Sequence[list[Run]]
) -> Iterator[Problem]:
    for first, *later in sets:
        for run in later:
            if run.holds_only_labels:
                yield replace(problem_of(run, "added_labels"), run_id=first.run_id)
            elif run.is_added:
                yield replace(problem_of(run, "added_metric"), run_id=first.run_id)
            else:
                yield replace(problem_of(first, "rescored_run"), source_path=run.source_path)
    first_ids = {first.run_id for first, *_ in sets}
    yield from _stale_rescorings(runs, first_ids)
    for run in runs:
        if run.holds_only_labels and run.first_run_id not in first_ids:
            yield _unplaced(tables, run, [first for first, *_ in sets])


def _unplaced(tables: Tables, labels: Run, runs: Sequence[Run]) -> UnplacedLabels:
    own = [
        (run.run_id, run.reading_id)
        for run in runs
        if run.benchmark == labels.benchmark and labels.model in (run.model, run.run_id)
        if labels.step in (None, run.step) and labels.reader != REVIEW_READER
    ]
    return UnplacedLabels(
        source_path=labels.source_path,
        model=labels.model,
        benchmark=labels.benchmark,
        labels_id=labels.run_id,
        is_of_a_review=labels.reader == REVIEW_READER,
        fits=fits(tables, (labels.run_id, labels.reading_id), own),
    )


def _stale_rescorings(runs: Sequence[Run], first_ids: set[str]) -> Iterator[RunProblem]:
    """One that has been made again, for the replies that are there now, is only a note."""

    def subject(run: Run) -> tuple[str | None, ...]:
        return run.model, run.benchmark, run.logged.metrics[0].metric

    rescorings = [run for run in runs if run.reader == RESCORING_READER]
    made_again = {subject(run) for run in rescorings if run.first_run_id in first_ids}
    for run in rescorings:
        if run.first_run_id not in first_ids:
            severity = Severity.INFO if subject(run) in made_again else None
            yield replace(problem_of(run, "stale_rescoring"), run_id=None, severity=severity)


def _scorings(tables: Tables, runs: list[Run]) -> Iterator[_Scoring]:
    """A metric that a later log only repeats counts once. A rival for its name gets a number."""
    seen: dict[str, list[tuple[LoggedMetric, int | None]]] = defaultdict(list)
    for number, run in enumerate(runs, start=1):
        parameters = {"run_id": run.run_id, "reading_id": run.reading_id}
        digests = dict(tables.execute(ITEM_SCORES, parameters).fetchall())
        added = {}
        for metric in run.logged.metrics:
            name, plain = metric.metric, replace(metric, is_headline=False)
            if run.reader == RESCORING_READER:
                plain = replace(plain, scorer=f"{RESCORED}{metric.scorer}")
            if (plain, digests.get(name)) not in seen[name]:
                own = replace(plain, metric=f"{name} ({number})") if seen[name] else plain
                added[name] = metric if number == 1 else own
                seen[name].append((plain, digests.get(name)))
        yield _Scoring(run, added)


def _stored_run(joined: Run, n_attempts: int) -> StoredRun:
    return StoredRun(
        reading_id=joined.reading_id,
        run_id=joined.run_id,
        n_attempts=n_attempts,
        n_items=joined.n_items,
        item_set_hash=joined.item_set_hash,
        prompt_set_hash=joined.prompt_set_hash,
        run="{}",
    )


def _attempts(tables: Tables, joined: Run, scoring: _Scoring) -> pl.DataFrame:
    parameters: dict[str, object] = {
        "joined_run": joined.run_id,
        "joined_reading": joined.reading_id,
        "run_id": scoring.run.run_id,
        "reading_id": scoring.run.reading_id,
        "old_names": list(scoring.metrics),
        "new_names": [metric.metric for metric in scoring.metrics.values()],
    }
    query, schema = ATTEMPTS, schema_of("logged_attempts")
    if scoring.run.is_added:
        query = LABELLED_ATTEMPTS if scoring.run.holds_only_labels else RESCORED_ATTEMPTS
        query = query.format(own=ATTEMPTS)
        parameters["first_reading"] = joined.reading_id.partition("+")[0]
    return tables.frame(query, **parameters).select(schema.names()).cast(schema)
