"""lm-evaluation-harness 0.3 and 0.4: a results file, and one samples file per task beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from scorelake.readers.files import Listing, LogFile
from scorelake.readers.formats.lm_eval.results import Results, logged_run
from scorelake.readers.formats.lm_eval.samples import Row, join_rows, read_rows
from scorelake.readers.reader import Log, Reader, Splitting
from scorelake.readers.shares import WHOLE, Share
from scorelake.schemas import Finding, LoggedRun, Severity

TIMESTAMP = r"\d{4}-\d\d-\d\dT\d\d[-:]\d\d[-:]\d\d(?:\.\d+)?"
SAMPLES_NAME = re.compile(rf"samples_(?P<task>.+)_(?P<timestamp>{TIMESTAMP})\.jsonl")

RowsByTask = dict[str, list[Row]]


def recognises(file: LogFile) -> bool:
    return {"results", "versions", "config"} <= file.json_keys


def companions(path: Path, listing: Listing) -> list[Path]:
    """Several runs share a folder, and only the timestamp ties samples to their results."""
    timestamps = re.findall(TIMESTAMP, path.name)
    return (
        listing.with_key(path.parent, _timestamp_of_samples, timestamps[-1]) if timestamps else []
    )


def _timestamp_of_samples(path: Path) -> str | None:
    name = SAMPLES_NAME.fullmatch(LogFile(path).name)
    return name["timestamp"] if name else None


def explain_stray(file: LogFile) -> str | None:
    name = SAMPLES_NAME.fullmatch(file.name)
    if name is None:
        return None
    return f"holds lm-eval samples, but no readable results_{name['timestamp']}.json is beside it."


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    return _join(log, [_read_share(log, WHOLE)])


def _samples_files(log: Log) -> dict[str, LogFile]:
    names = ((SAMPLES_NAME.fullmatch(file.name), file) for file in log.companions)
    return {name["task"]: file for name, file in names if name}


def _read_share(log: Log, share: Share) -> RowsByTask:
    results = log.file.read_json(Results)
    samples = _samples_files(log)
    return {
        task: read_rows(samples[task], share, results, task, log.cluster_keys.get(task))
        for task in results.scored_tasks()
        if task in samples
    }


def _join(log: Log, pieces: Sequence[RowsByTask]) -> Iterator[LoggedRun | Finding]:
    results = log.file.read_json(Results)
    samples = _samples_files(log)
    for task in results.scored_tasks():
        run = logged_run(results, task)
        if task in samples:
            rows = (row for piece in pieces for row in piece[task])
            found = join_rows(samples.pop(task), rows, results, task)
            run = replace(run, attempts=found.attempts)
            yield from found.findings
        yield run
    for task, file in samples.items():
        message = f"{file.name} was not read: the results file has no score for {task}."
        yield Finding(kind="unused_samples", severity=Severity.WARNING, message=message)


READER = Reader(
    name="lm-eval",
    version=1,
    recognises=recognises,
    read=read,
    companions=companions,
    explain_stray=explain_stray,
    splitting=Splitting(suits=lambda log: bool(log.companions), read_share=_read_share, join=_join),
)
