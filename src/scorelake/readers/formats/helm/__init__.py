"""HELM: a folder per run, which `run_spec.json` stands for."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from scorelake.errors import LogError
from scorelake.readers.files import Listing, LogFile
from scorelake.readers.formats.helm.instances import InstanceStats, ScenarioState, attempts_of
from scorelake.readers.formats.helm.spec import NOT_IN_FORMAT, RunSpec, metadata_of
from scorelake.readers.formats.helm.stats import Stat, instance_counts, metrics_of
from scorelake.readers.item_checks import gives_total
from scorelake.readers.reader import Log, Reader
from scorelake.schemas import Finding, LoggedRun, Severity, fingerprint

STATS = "stats.json"
INSTANCE_STATS = "per_instance_stats.json"
STATE = "scenario_state.json"
RUN_SIDE_FILES = (
    "scenario.json",
    "instances.json",
    "display_predictions.json",
    "display_requests.json",
)
SUITE_SIDE_FILES = (
    "costs.json",
    "groups.json",
    "groups_metadata.json",
    "run_specs.json",
    "runs.json",
    "runs_to_run_suites.json",
    "schema.json",
    "summary.json",
)

Shape = TypeVar("Shape")


def recognises(file: LogFile) -> bool:
    return {"name", "scenario_spec", "adapter_spec"} <= file.json_keys


def companions(path: Path, listing: Listing) -> list[Path]:
    parts = (STATS, INSTANCE_STATS, STATE)
    return [each for each in listing.in_folder(path.parent) if LogFile(each).name in parts]


def is_side_file(file: LogFile) -> bool:
    folder = file.path.parent
    if file.name in RUN_SIDE_FILES:
        return any(folder.glob("run_spec.json*"))
    suite = folder.parent if folder.name == "groups" else folder
    return suite.parent.name == "runs" and (suite != folder or file.name in SUITE_SIDE_FILES)


def explain_stray(file: LogFile) -> str | None:
    marks = (b'"sum_squared"', b'"adapter_spec"')
    if file.name in (STATS, INSTANCE_STATS, STATE) and any(mark in file.head for mark in marks):
        return "is part of a HELM run, but no readable run_spec.json is beside it."
    return None


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    spec = log.file.read_json(RunSpec)
    stats = _part(log, STATS, list[Stat])
    if stats is None:
        raise LogError(f"has no {STATS} beside it.", fix="Build again once the run has finished.")
    state = _part(log, STATE, ScenarioState) or ScenarioState()
    instances = _part(log, INSTANCE_STATS, list[InstanceStats]) or []
    logged = attempts_of(instances, state, spec.adapter_spec)
    metrics = metrics_of(stats, spec.adapter_spec.method)
    attempts = []
    for metric in metrics:
        found = logged.get(metric.metric, [])
        if metric.reported_value is not None and gives_total(found, metric.reported_value):
            attempts += found
        elif found:
            message = (
                f"{metric.metric} is not the mean of its rows in {INSTANCE_STATS}. "
                "The reported score is used, without the items."
            )
            yield Finding(kind="score_mismatch", severity=Severity.WARNING, message=message)
    counts = instance_counts(stats)
    deployment = spec.adapter_spec.model_deployment
    yield LoggedRun(
        run_id=fingerprint("helm", msgspec.to_builtins((spec, stats))),
        model=spec.adapter_spec.model or deployment,
        benchmark=spec.benchmark,
        metadata=metadata_of(spec),
        metrics=metrics,
        attempts=attempts,
        started_at=state.started_at,
        # Each split has its own count, and a run can state only one.
        n_planned=counts[0] if len(counts) == 1 else None,
        attempts_per_item=spec.adapter_spec.num_train_trials or 1,
        not_in_format=NOT_IN_FORMAT,
        details={"deployment": deployment} if deployment else {},
    )


def _part(log: Log, name: str, shape: type[Shape]) -> Shape | None:
    file = next((each for each in log.companions if each.name == name), None)
    try:
        return file.read_json(shape) if file else None
    except LogError as error:
        raise LogError(f"comes with a {name} that {error.what}", fix=error.fix) from None


READER = Reader(
    name="helm",
    version=1,
    recognises=recognises,
    read=read,
    companions=companions,
    is_side_file=is_side_file,
    explain_stray=explain_stray,
)
