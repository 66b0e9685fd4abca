"""lm-evaluation-harness 0.3 and 0.4: a results file, and one samples file per task beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scorelake.readers.files import Listing, LogFile
from scorelake.readers.formats.lm_eval.results import Results, logged_run
from scorelake.readers.formats.lm_eval.samples import read_samples
from scorelake.readers.reader import Log, Reader
from scorelake.schemas import Finding, LoggedRun, Severity

TIMESTAMP = r"\d{4}-\d\d-\d\dT\d\d[-:]\d\d[-:]\d\d(?:\.\d+)?"
SAMPLES_NAME = re.compile(rf"samples_(?P<task>.+)_(?P<timestamp>{TIMESTAMP})\.jsonl")


def recognises(file: LogFile) -> bool:
    return {"results", "versions", "config"} <= file.json_keys


def companions(path: Path, listing: Listing) -> list[Path]:
    """Several runs share a folder, and only the timestamp ties samples to their results."""
    timestamps = re.findall(TIMESTAMP, path.name)
    if not timestamps:
        return []
    ending = f"_{timestamps[-1]}.jsonl"
    return [
        neighbour
        for neighbour in listing.in_folder(path.parent)
        if ending in neighbour.name and SAMPLES_NAME.fullmatch(LogFile(neighbour).name)
    ]


def explain_stray(file: LogFile) -> str | None:
    name = SAMPLES_NAME.fullmatch(file.name)
    if name is None:
        return None
    return f"holds lm-eval samples, but no readable results_{name['timestamp']}.json is beside it."


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    results = log.file.read_json(Results)
    names = ((SAMPLES_NAME.fullmatch(file.name), file) for file in log.companions)
    samples = {name["task"]: file for name, file in names if name}
    for task in results.scored_tasks():
        run = logged_run(results, task)
        if task in samples:
            found = read_samples(samples.pop(task), results, task, log.cluster_keys.get(task))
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
)
