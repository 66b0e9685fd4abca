"""SWE-bench: a run report, a leaderboard submission, or the instances' own reports."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from scorelake.errors import LogError
from scorelake.readers.files import Listing, LogFile
from scorelake.readers.formats.swe_bench import names
from scorelake.readers.formats.swe_bench.verdicts import (
    RESOLVED,
    Report,
    Verdict,
    instance_verdicts,
)
from scorelake.readers.reader import Log, Reader
from scorelake.readers.trials import stand_in, warning
from scorelake.schemas import (
    RECORD_FIELDS,
    Attempt,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    fingerprint,
)

METRIC = "resolved"
INSTANCE_REPORT, SUBMISSION_RESULTS, METADATA = "report.json", "results.json", "metadata.yaml"
RUN_LOGS = "run_evaluation"
SUMMARIES = ("resolved_by_repo.json", "resolved_by_time.json")
BESIDE_AN_INSTANCE = ("patch.diff", "eval.sh", "run_instance.log", "test_output.txt")
FIXED_RECORD = Metadata(
    harness="swe-bench",
    scoring_method="the instance's tests",
    failure_handling="an instance with no verdict counts as unresolved",
    repeats="1",
)
NOT_IN_FORMAT = tuple(name for name in RECORD_FIELDS if getattr(FIXED_RECORD, name) is None)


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
        return siblings[siblings.index(path) + 1 :] if path in siblings else []
    if name == SUBMISSION_RESULTS:
        described = [each for each in listing.in_folder(above) if LogFile(each).name == METADATA]
        return [*described, *_instance_reports(above / "logs", listing)] if described else []
    for model, run in names.readings_of(name):
        if reports := _instance_reports(path.parent / "logs" / RUN_LOGS / run / model, listing):
            return reports
    return []


@lru_cache(maxsize=8)
def _instance_reports(folder: Path, listing: Listing) -> list[Path]:
    instances = (each for each in listing.in_folder(folder) if "__" in each.name)
    paths = (path for instance in instances for path in listing.in_folder(instance))
    return [path for path in paths if LogFile(path).name == INSTANCE_REPORT]


def is_side_file(file: LogFile) -> bool:
    is_of_instance = file.name in BESIDE_AN_INSTANCE and "__" in file.path.parent.name
    return is_of_instance or file.name in SUMMARIES


def facts_in_path(file: LogFile) -> list[str]:
    """No report names its model, so two models with the same verdicts write the same bytes."""
    if file.name == INSTANCE_REPORT:
        return [_model_by_folder(file) or ""]
    if file.name == SUBMISSION_RESULTS:
        split = _split_by_folder(file)
        return [split.name] if split else []
    return [file.name]


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    reports = [file for file in log.companions if file.name == INSTANCE_REPORT]
    of_instances = yield from _read_instances(reports)
    if _is_of_instance(log.file):
        verdicts = instance_verdicts(log.file) | of_instances
        yield _run(log, _model_by_folder(log.file), verdicts, len(verdicts), reported=None)
        yield warning(
            "no_run_report",
            f"No run report was found for these {len(verdicts):,} SWE-bench instances. Empty "
            "patches and errors leave no report.json, so the rate may be too high.",
        )
        return

    report = log.file.read_json(Report)
    verdicts = report.verdicts()
    n_listed = sum(verdict == RESOLVED for verdict in verdicts.values())
    n_resolved = n_listed if report.resolved_instances is None else report.resolved_instances
    model = yield from _model(log, reports)
    if not report.lists_its_misses:
        yield from _read_total(log, model, verdicts, n_resolved)
        return
    size = len(verdicts) if report.total_instances is None else report.total_instances
    if size == 0 or n_resolved > size:
        raise LogError(f"reports {n_resolved:,} resolved of {size:,} instances, which is no rate.")
    yield _run(log, model, verdicts, size, n_resolved / size)
    yield from _doubts(model, verdicts, of_instances)


def _read_instances(files: Sequence[LogFile]) -> Generator[Finding, None, dict[str, Verdict]]:
    verdicts: dict[str, Verdict] = {}
    for file in files:
        try:
            verdicts |= instance_verdicts(file)
        except LogError as error:
            yield warning("unreadable_part", f"{error.where} {error.as_sentences()}")
    return verdicts


def _read_total(
    log: Log, model: str | None, verdicts: dict[str, Verdict], n_resolved: int
) -> Iterator[LoggedRun | Finding]:
    """Newer submissions list no misses, so only `evaluation/<split>/` tells the denominator."""
    split = _split_by_folder(log.file)
    if split is None or len(verdicts) > split.size:
        raise LogError(
            f"lists {n_resolved:,} resolved SWE-bench instances, but not out of how many.",
            fix="Keep it under evaluation/lite, evaluation/verified or evaluation/test.",
        )
    run = _run(log, model, verdicts, split.size, n_resolved / split.size)
    yield replace(run, attempts=(), benchmark=stand_in(log, "benchmark", split.name))
    message = f"The file lists no misses. By its folder it was taken as {split.name}"
    yield warning("assumed_size", f"{message}: {n_resolved:,} of {split.size:,}.")


def _split_by_folder(results: LogFile) -> names.Split | None:
    folder = results.path.parent.parent.parent
    return names.SPLITS.get(folder.name) if folder.parent.name == "evaluation" else None


def _model(log: Log, reports: Sequence[LogFile]) -> Generator[Finding, None, str | None]:
    for file in log.companions:
        if file.name == METADATA:
            return names.submission_name(file)
    if reports:
        return _model_by_folder(reports[0])
    likely = names.likely_models(log.file.name)
    if len(likely) > 1 and stand_in(log, "model", likely[-1]):
        yield warning(
            "guessed_model",
            f"The file's name does not show where the model ends. It was taken as {likely[-1]!r}; "
            "if that is wrong, give the file `set: {model: NAME}`.",
        )
    return likely[-1] if likely else None


def _model_by_folder(instance_report: LogFile) -> str | None:
    folder = instance_report.path.parent.parent
    return names.model_in_path(folder.name) if folder.parent.parent.name == RUN_LOGS else None


def _run(
    log: Log, model: str | None, verdicts: dict[str, Verdict], size: int, reported: float | None
) -> LoggedRun:
    in_order = sorted(verdicts.items())
    metric = LoggedMetric(
        metric=METRIC, reported_value=reported, range_low=0.0, range_high=1.0, is_binary=True
    )
    return LoggedRun(
        run_id=fingerprint("swe-bench", model, size, reported, in_order),
        model=stand_in(log, "model", model),
        benchmark=stand_in(log, "benchmark", names.benchmark_of(verdicts)),
        metadata=FIXED_RECORD,
        metrics=[metric],
        attempts=[Attempt(instance, METRIC, *verdict) for instance, verdict in in_order],
        n_planned=size,
        n_dataset=None if reported is None else size,
        not_in_format=NOT_IN_FORMAT,
    )


def _doubts(
    model: str | None, verdicts: dict[str, Verdict], of_instances: dict[str, Verdict]
) -> Iterator[Finding]:
    if model == names.REFERENCE_PATCHES:
        message = "`gold` is the reference patches, not a model: the run tests the harness."
        yield warning("reference_run", message)
    if verdicts and all(verdict.value is None for verdict in verdicts.values()):
        message = "No instance was evaluated, so the reported 0 says nothing about the model."
        yield warning("nothing_evaluated", message)
    disputed = sorted(
        instance
        for instance, own in of_instances.items()
        if instance in verdicts and (own == RESOLVED) != (verdicts[instance] == RESOLVED)
    )
    if disputed:
        yield warning(
            "score_mismatch",
            f"The run report, which is used, contradicts the report.json of {len(disputed):,} "
            f"of its instances, such as {disputed[0]}.",
        )


READER = Reader(
    name="swe-bench",
    version=1,
    recognises=recognises,
    read=read,
    companions=companions,
    is_side_file=is_side_file,
    facts_in_path=facts_in_path,
    uses_table_options=True,
)
