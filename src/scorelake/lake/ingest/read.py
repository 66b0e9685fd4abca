"""Reads a batch of logs into Parquet objects. It needs nothing but its arguments and the store."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import msgspec
import polars as pl

from scorelake.errors import LogError
from scorelake.lake.compaction import ROWS_OF_A_LARGE_FILE
from scorelake.lake.frames import column_of, empty_frame, frame_of, schema_of, store_frame
from scorelake.lake.ingest.magnitudes import require_plausible, without_vast_scores
from scorelake.lake.ingest.refusals import CHANGED, Refusal, refusal_for
from scorelake.lake.ingest.set_hashes import set_hashes_of
from scorelake.lake.ingest.spellings import as_stored, stored_field, stored_id
from scorelake.lake.ingest.splitting import ReadJob
from scorelake.lake.snapshots import StoredObject
from scorelake.lake.store import Store
from scorelake.readers.declines import with_declines
from scorelake.readers.item_fields import shared_names
from scorelake.readers.registry import readers
from scorelake.schemas import Attempt, Finding, ItemField, LoggedRun, hash_text


@dataclass
class Batch:
    objects: dict[str, list[StoredObject]] = field(default_factory=dict)
    refusals: dict[str, Refusal] = field(default_factory=dict)
    """By reading id, why a log could not be read."""


@dataclass(frozen=True)
class StoredRun:
    reading_id: str
    run_id: str
    n_attempts: int
    n_items: int
    item_set_hash: str | None
    run: str
    prompt_set_hash: str | None


@dataclass(frozen=True)
class StoredFinding:
    reading_id: str
    kind: str
    severity: str
    message: str
    model: str | None


@dataclass
class _Records:
    runs: list[StoredRun] = field(default_factory=list)
    findings: list[StoredFinding] = field(default_factory=list)
    attempts: list[pl.DataFrame] = field(default_factory=list)
    """One frame for each run, without the columns that are null throughout."""


def read_batch(store: Store, jobs: list[ReadJob]) -> Batch:
    batch = Batch()
    pending = _Records()
    n_pending = 0
    for job in jobs:
        try:
            records = _read(job)
        except Exception as error:  # one strange file must not hold back all the others
            culprit = f"the {job.reader} reader"
            batch.refusals[job.reading_id] = refusal_for(error, job.log.file, culprit)
        if job.has_changed():  # neither its rows nor its fault belong to the checksum
            batch.refusals[job.reading_id] = CHANGED
        if job.reading_id in batch.refusals:
            continue
        pending.runs += records.runs
        pending.findings += records.findings
        pending.attempts += records.attempts
        n_pending += sum(frame.height for frame in records.attempts)
        # As much is held back, or the batch would end in a small file that must be merged later.
        while n_pending >= 2 * ROWS_OF_A_LARGE_FILE:
            frames = _take_a_large_file(pending.attempts)
            n_pending -= sum(frame.height for frame in frames)
            _store(store, "logged_attempts", _all_attempts(frames), batch)
    _store(store, "logged_runs", frame_of("logged_runs", pending.runs), batch)
    _store(store, "logged_findings", frame_of("logged_findings", pending.findings), batch)
    _store(store, "logged_attempts", _all_attempts(pending.attempts), batch)
    return batch


def _read(job: ReadJob) -> _Records:
    records = _Records()
    seen = set()
    for found in without_vast_scores(_without_private_fields(job)):
        if isinstance(found, Finding):
            message, model = as_stored(found.message), found.model and as_stored(found.model)
            records.findings.append(
                StoredFinding(job.reading_id, found.kind, found.severity, message, model)
            )
        elif found.run_id not in seen:
            seen.add(found.run_id)
            found = _with_metrics_apart(with_declines(found))
            records.runs.append(_stored_run(job.reading_id, found))
            if found.attempts:
                records.attempts.append(_attempt_frame(job.reading_id, found))
    if not records.runs and not readers()[job.reader].may_be_empty:
        raise LogError("holds no results.")
    return records


def _without_private_fields(job: ReadJob) -> Iterator[LoggedRun | Finding]:
    """The setting of a group holds for its members."""
    if not job.without_fields:
        yield from job.records()
        return
    records = list(job.records())
    runs = {each.run_id: each for each in records if isinstance(each, LoggedRun)}
    private = [
        run.run_id
        for run in runs.values()
        if not job.keeps_fields or {run.benchmark, run.plain_name} & {*job.without_fields}
    ]
    for run_id in private:
        private += (each for each in runs[run_id].members if each in runs and each not in private)
    for record in records:
        if isinstance(record, LoggedRun) and record.run_id in private:
            attempts = [each.replace(fields=None) for each in record.attempts]
            record = replace(record, attempts=attempts)
        yield record


def _with_metrics_apart(run: LoggedRun) -> LoggedRun:
    """Names that differ only in what is hidden get a hash, as item ids do."""
    names = [each.metric for each in run.metrics]
    counts = Counter(map(as_stored, names))
    if len(counts) == len(names):
        return run
    if len(set(names)) < len(names):
        raise LogError("gives one run two metrics of the same name.")
    alike = (name for name in names if counts[as_stored(name)] > 1)
    apart = {name: f"{as_stored(name)} {hash_text(name)}" for name in alike}
    metrics = [replace(each, metric=apart.get(each.metric, each.metric)) for each in run.metrics]
    attempts = [each.replace(metric=apart.get(each.metric, each.metric)) for each in run.attempts]
    return replace(run, metrics=metrics, attempts=attempts)


def _stored_run(reading_id: str, run: LoggedRun) -> StoredRun:
    require_plausible("a size", (run.n_planned, run.n_dataset, run.attempts_per_item))
    hashes = set_hashes_of(run.attempts)
    without_attempts = _cleaned(msgspec.to_builtins(replace(run, attempts=())))
    return StoredRun(
        reading_id=reading_id,
        run_id=run.run_id,
        n_attempts=len(run.attempts),
        n_items=hashes.n_items,
        item_set_hash=hashes.item_set_hash,
        run=json.dumps(without_attempts, separators=(",", ":"), allow_nan=False),
        prompt_set_hash=hashes.prompt_set_hash,
    )


def _cleaned(value: object, field_name: str = "") -> object:
    """No reader is trusted to have kept credentials out. Unset fields are left to default."""
    match value:
        case str():
            return stored_field(field_name, value)
        case dict():
            return {
                as_stored(key): _cleaned(each, "" if field_name == "settings" else key)
                for key, each in value.items()
                if each is not None
            }
        case list() | tuple():
            return [_cleaned(each) for each in value]
        case _:
            return value


def _attempt_frame(reading_id: str, run: LoggedRun) -> pl.DataFrame:
    schema = schema_of("logged_attempts")
    n_attempts = len(run.attempts)
    columns: dict[str, Sequence[Any]] = {
        "reading_id": [reading_id] * n_attempts,
        "run_id": [run.run_id] * n_attempts,
    }
    by_field = zip(*map(msgspec.structs.astuple, run.attempts), strict=True)
    for name, values in zip(Attempt.__struct_fields__, by_field, strict=True):
        if name in schema and (values[0] is not None or values.count(None) < n_attempts):
            columns[name] = values
            if name not in ("value", "place") and schema[name].is_numeric():  # places are not added
                require_plausible(name, values)
    metrics = {name: as_stored(name) for name in set(columns["metric"])}
    columns["metric"] = [metrics[name] for name in columns["metric"]]
    if "fields" in columns:
        columns["fields"] = _stored_fields(columns["item_id"], columns["fields"])
    columns["item_id"] = list(map(stored_id, columns["item_id"]))
    return pl.DataFrame([column_of(name, columns[name], schema[name]) for name in columns])


def _stored_fields(
    item_ids: Sequence[str], offered: Sequence[tuple[ItemField, ...] | None]
) -> list[str | None]:
    """For each attempt, its item's shared fields as JSON."""
    by_item = {item_id: own for item_id, own in zip(item_ids, offered, strict=True) if own}
    names = shared_names(by_item.values())

    @cache
    def as_json(own: tuple[ItemField, ...]) -> str | None:
        stored = {as_stored(name): stored_field(name, value) for name, value, _ in own}
        return json.dumps(stored, ensure_ascii=False, sort_keys=True) if stored else None

    written = {
        item_id: as_json(tuple(each for each in own if each.name in names))
        for item_id, own in (by_item.items() if names else ())
    }
    return list(map(written.get, item_ids))


def _take_a_large_file(frames: list[pl.DataFrame]) -> list[pl.DataFrame]:
    taken, n_rows = [], 0
    while n_rows < ROWS_OF_A_LARGE_FILE:
        taken.append(frames.pop(0))
        n_rows += taken[-1].height
    return taken


def _all_attempts(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """In the order of the runs, so that a look-up can skip most row groups."""
    empty = empty_frame("logged_attempts")
    if not frames:
        return empty
    in_order = sorted(frames, key=lambda frame: frame["run_id"][0])
    return pl.concat([empty, pl.concat(in_order, how="diagonal", rechunk=True)], how="diagonal")


def _store(store: Store, table: str, frame: pl.DataFrame, batch: Batch) -> None:
    if frame.height:
        batch.objects.setdefault(table, []).append(store_frame(store, table, frame))
