"""Reads a batch of logs into Parquet objects. It needs nothing but its arguments and the store."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import msgspec
import polars as pl

from scorelake.errors import LogError
from scorelake.lake.frames import frame_of, schema_of, store_frame
from scorelake.lake.ingest.refusals import Refusal, refusal_for
from scorelake.lake.snapshots import StoredObject
from scorelake.lake.store import Store
from scorelake.readers.configs import redact
from scorelake.readers.reader import Log
from scorelake.readers.registry import readers
from scorelake.schemas import Attempt, Finding, LoggedRun, hash_text

ATTEMPTS_PER_OBJECT = 1_000_000


@dataclass(frozen=True)
class ReadJob:
    reading_id: str
    reader: str
    log: Log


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


@dataclass(frozen=True)
class StoredFinding:
    reading_id: str
    kind: str
    severity: str
    message: str


@dataclass
class _Records:
    runs: list[StoredRun] = field(default_factory=list)
    findings: list[StoredFinding] = field(default_factory=list)
    attempts: list[pl.DataFrame] = field(default_factory=list)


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
            continue
        pending.runs += records.runs
        pending.findings += records.findings
        pending.attempts += records.attempts
        n_pending += sum(frame.height for frame in records.attempts)
        if n_pending >= ATTEMPTS_PER_OBJECT:
            _flush(store, pending, batch)
            pending, n_pending = _Records(), 0
    _flush(store, pending, batch)
    return batch


def _read(job: ReadJob) -> _Records:
    records = _Records()
    seen = set()
    for found in readers()[job.reader].read(job.log):
        if isinstance(found, Finding):
            message = _as_stored(found.message)
            records.findings.append(
                StoredFinding(job.reading_id, found.kind, found.severity, message)
            )
        elif found.run_id not in seen:
            seen.add(found.run_id)
            records.runs.append(_stored_run(job.reading_id, found))
            if found.attempts:
                records.attempts.append(_attempt_frame(job.reading_id, found))
    if not records.runs:
        raise LogError("holds no results.")
    return records


def _stored_run(reading_id: str, run: LoggedRun) -> StoredRun:
    items = {attempt.item_id: attempt.item_hash for attempt in run.attempts}
    keys = sorted(item_hash or f"id:{item_id}" for item_id, item_hash in items.items())
    without_attempts = _cleaned(msgspec.to_builtins(replace(run, attempts=())))
    return StoredRun(
        reading_id=reading_id,
        run_id=run.run_id,
        n_attempts=len(run.attempts),
        n_items=len(items),
        item_set_hash=hash_text("\n".join(keys)) if keys else None,
        run=json.dumps(without_attempts, separators=(",", ":"), allow_nan=False),
    )


def _cleaned(value: object) -> object:
    """No reader is trusted to have kept credentials out. Unset fields are left to default."""
    match value:
        case str():
            return _as_stored(value)
        case dict():
            return {
                _as_stored(key): _cleaned(each) for key, each in value.items() if each is not None
            }
        case list() | tuple():
            return [_cleaned(each) for each in value]
        case _:
            return value


def _as_stored(text: str) -> str:
    return redact(text).encode("utf-8", "replace").decode()


@lru_cache(maxsize=100_000)
def _stored_id(item_id: str) -> str:
    """Ids that differ only in what is hidden, such as a URL's query, must stay different."""
    stored = _as_stored(item_id)
    return stored if stored == item_id else f"{stored} {hash_text(item_id)}"


def _attempt_frame(reading_id: str, run: LoggedRun) -> pl.DataFrame:
    schema = schema_of("logged_attempts")
    columns: dict[str, Sequence[object]] = dict(
        zip(Attempt._fields, zip(*run.attempts, strict=True), strict=True)
    )
    metrics = {name: _as_stored(name) for name in {attempt.metric for attempt in run.attempts}}
    columns["metric"] = [metrics[attempt.metric] for attempt in run.attempts]
    columns["item_id"] = [_stored_id(attempt.item_id) for attempt in run.attempts]
    frame = pl.DataFrame(columns, {name: schema[name] for name in columns})
    keyed = frame.with_columns(reading_id=pl.lit(reading_id), run_id=pl.lit(run.run_id))
    return keyed.select(schema.names())


def _flush(store: Store, records: _Records, batch: Batch) -> None:
    frames = {
        "logged_runs": frame_of("logged_runs", records.runs),
        "logged_findings": frame_of("logged_findings", records.findings),
    }
    if records.attempts:  # in the order of the runs, so that a look-up can skip most row groups
        frames["logged_attempts"] = pl.concat(
            sorted(records.attempts, key=lambda f: f["run_id"][0])
        )
    for table, frame in frames.items():
        if frame.height:
            batch.objects.setdefault(table, []).append(store_frame(store, table, frame))
