"""SWE-bench: a run report, a leaderboard submission, or the instances' own reports."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from scorelake.errors import LogError
from scorelake.readers.files import Listing, LogFile, name_as_text, shaped
from scorelake.readers.formats.swe_bench import names
from scorelake.readers.formats.swe_bench.runs import Tally, doubts, run_of, upgrade
from scorelake.readers.formats.swe_bench.settings import (
    METADATA,
    RUN_RECORD,
    read_metadata,
    settings_of,
)
from scorelake.readers.formats.swe_bench.verdicts import RESOLVED, Instance, Report
from scorelake.readers.parts import named, readable_parts
from scorelake.readers.reader import Log, Reader
from scorelake.readers.trees import Tree
from scorelake.readers.trials import stand_in
from scorelake.schemas import Finding, LoggedRun

INSTANCE_REPORT, SUBMISSION_RESULTS = "report.json", "results.json"
RUN_LOGS = "run_evaluation"
SUMMARIES = ("resolved_by_repo.json", "resolved_by_time.json")
BESIDE_AN_INSTANCE = ("patch.diff", "eval.sh", "run_instance.log", "test_output.txt")


def recognises(file: LogFile) -> bool:
    is_run_report = {"total_instances", "resolved_instances"} <= file.json_keys
    return is_run_report or {"resolved", "no_generation"} <= file.json_keys or _is_of_instance(file)


def _is_of_instance(file: LogFile) -> bool:
    is_named_so = file.name == INSTANCE_REPORT and len(file.json_keys) == 1
    return is_named_so and b'"patch_successfully_applied"' in file.head


def companions(path: Path, listing: Listing) -> list[Path]:
    """An instance takes along those after it, so that they make one run without a run report."""
    name, above = LogFile(path).name, path.parent.parent
    if name == INSTANCE_REPORT:
        siblings = _instance_reports(above, listing)
        later = siblings[siblings.index(path) + 1 :] if path in siblings else []
        return [*_run_records(above, listing), *later]
    if name == SUBMISSION_RESULTS:
        described = listing.named(above, METADATA)
        return [*described, *_instance_reports(above / "logs", listing)] if described else []
    for model, run in names.readings_of(name):
        folder = path.parent / "logs" / RUN_LOGS / run / model
        if reports := _instance_reports(folder, listing):
            return [*_run_records(folder, listing), *reports]
    return []


def _run_records(model_folder: Path, listing: Listing) -> list[Path]:
    beside = listing.in_folder(model_folder.parent)
    return [path for path in beside if _is_run_record(LogFile(path))]


def _is_run_record(file: LogFile) -> bool:
    return file.name == RUN_RECORD and file.path.parent.parent.name == RUN_LOGS


@lru_cache(maxsize=8)
def _instance_reports(folder: Path, listing: Listing) -> list[Path]:
    instances = (each for each in listing.in_folder(folder) if "__" in each.name)
    return [path for instance in instances for path in listing.named(instance, INSTANCE_REPORT)]


def is_side_file(file: LogFile) -> bool:
    is_of_instance = file.name in BESIDE_AN_INSTANCE and "__" in file.path.parent.name
    return is_of_instance or file.name in SUMMARIES or _is_run_record(file)


def facts_in_path(file: LogFile) -> list[str]:
    """No report names its model, so two models with the same verdicts write the same bytes."""
    if file.name == INSTANCE_REPORT:
        return [_model_by_folder(file) or ""]
    if file.name == SUBMISSION_RESULTS:
        split = _split_by_folder(file)
        return [split.name] if split else []
    return [name_as_text(file.name)]


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    reports = named(log, INSTANCE_REPORT)
    of_reports = yield from readable_parts(reports, _read_instances, share_a_name=True)
    instances = {name: each for report in of_reports for name, each in report.items()}
    beside = yield from _read_beside(log)
    if _is_of_instance(log.file):
        yield from _read_without_report(log, _read_instances(log.file) | instances, beside)
        return

    written = log.file.read_json(Tree)
    report = shaped(written, Report)
    is_submission = bool(named(log, METADATA))
    model = names.submission_name(beside) if is_submission else (yield from _model(log, reports))
    listed, verdicts = report.listed(), report.verdicts(is_submission)
    n_listed = list(listed.values()).count(RESOLVED)
    n_resolved = n_listed if report.resolved_instances is None else report.resolved_instances
    size = len(listed) if report.total_instances is None else report.total_instances
    n_unsubmitted = len(listed) - len(verdicts) + (0 if is_submission else report.n_unlisted(size))
    tally = Tally(
        model=model,
        settings=settings_of(written, beside),
        listed=listed,
        verdicts=verdicts,
        size=size,
        n_submitted=size - n_unsubmitted,
        n_resolved=n_resolved,
    )
    if not report.lists_its_misses:
        yield from _read_total(log, tally)
        return
    if size == 0 or n_resolved > tally.n_submitted:
        raise LogError(f"reports {n_resolved:,} resolved of {size:,} instances, which is no rate.")
    yield run_of(tally, log)
    yield from doubts(tally, instances)


def _read_instances(file: LogFile) -> dict[str, Instance]:
    return file.read_json(dict[str, Instance])


def _read_beside(log: Log) -> Generator[Finding, None, Tree]:
    if described := named(log, METADATA):
        return read_metadata(described[0])
    records = yield from readable_parts(named(log, RUN_RECORD), lambda file: file.read_json(Tree))
    return records[0] if records else {}


def _read_without_report(
    log: Log, instances: dict[str, Instance], beside: Tree
) -> Iterator[LoggedRun | Finding]:
    tally = Tally(
        model=_model_by_folder(log.file),
        settings=settings_of({}, beside),
        listed={name: each.listed for name, each in instances.items()},
        verdicts={name: each.verdict for name, each in instances.items()},
        size=len(instances),
        n_submitted=len(instances),
        n_resolved=None,
    )
    yield run_of(tally, log)
    yield Finding(
        kind="no_run_report",
        message=f"No run report was found for these {len(instances):,} SWE-bench instances. Empty "
        "patches and errors leave no report.json, so the rate may be too high.",
    )


def _read_total(log: Log, tally: Tally) -> Iterator[LoggedRun | Finding]:
    """Newer submissions list no misses, so only `evaluation/<split>/` tells the denominator."""
    split = _split_by_folder(log.file)
    if split is None or len(tally.listed) > split.size:
        raise LogError(
            f"lists {tally.n_resolved:,} resolved SWE-bench instances, but not out of how many.",
            fix="Keep it under evaluation/lite, evaluation/verified or evaluation/test.",
        )
    run = run_of(replace(tally, size=split.size, n_submitted=split.size), log)
    yield replace(run, attempts=(), benchmark=stand_in(log, "benchmark", split.name))
    message = f"The file lists no misses. By its folder it was taken as {split.name}"
    yield Finding(
        kind="assumed_size", message=f"{message}: {tally.n_resolved:,} of {split.size:,}."
    )


def _split_by_folder(results: LogFile) -> names.Split | None:
    folder = results.path.parent.parent.parent
    return names.SPLITS.get(folder.name) if folder.parent.name == "evaluation" else None


def _model(log: Log, reports: Sequence[LogFile]) -> Generator[Finding, None, str | None]:
    if reports:
        return _model_by_folder(reports[0])
    likely = names.likely_models(name_as_text(log.file.name))
    if len(likely) > 1 and stand_in(log, "model", likely[-1]):
        yield Finding(
            kind="guessed_model",
            message="The file's name does not show where the model ends. It was taken as "
            f"{likely[-1]!r}; if that is wrong, give the file `set: {{model: NAME}}`.",
        )
    return likely[-1] if likely else None


def _model_by_folder(instance_report: LogFile) -> str | None:
    folder = instance_report.path.parent.parent
    if folder.parent.parent.name != RUN_LOGS:
        return None
    return names.model_in_path(name_as_text(folder.name))


READER = Reader(
    name="swe-bench",
    version=4,
    recognises=recognises,
    read=read,
    companions=companions,
    is_side_file=is_side_file,
    facts_in_path=facts_in_path,
    uses_table_options=True,
    upgrade=upgrade,
)
