"""HELM: a folder per run, which `run_spec.json` stands for."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import msgspec

from scorelake.errors import LogError
from scorelake.readers.files import Listing, LogFile
from scorelake.readers.formats.helm.instances import (
    InstanceStats,
    Logged,
    ScenarioState,
    attempts_of,
)
from scorelake.readers.formats.helm.main_metric import Schema, main_metrics
from scorelake.readers.formats.helm.names import with_setup_out_of_name, without_model
from scorelake.readers.formats.helm.settings import groups_of, settings_of
from scorelake.readers.formats.helm.spec import NOT_IN_FORMAT, RunSpec, metadata_of
from scorelake.readers.formats.helm.stats import Stat, instance_counts, metrics_of, scores_in
from scorelake.readers.item_checks import gives_total
from scorelake.readers.parts import named
from scorelake.readers.reader import Log, Reader
from scorelake.readers.trials import with_items_alone
from scorelake.schemas import Attempt, Finding, LoggedRun, fingerprint

ADAPTIVE_TESTING = "adapter_spec.reeval_parameters"
"""With these, each model is given other items."""

Shape = TypeVar("Shape")
STATS = "stats.json"
INSTANCE_STATS = "per_instance_stats.json"
STATE = "scenario_state.json"
PARTS = (STATS, INSTANCE_STATS, STATE)
SCHEMA = "schema.json"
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
    SCHEMA,
    "summary.json",
)
SUITE_SIDE_FOLDERS = ("groups", "eval_cache")
DATASET_FOLDERS = ("scenarios", "scenario_instances")


def recognises(file: LogFile) -> bool:
    return {"name", "scenario_spec", "adapter_spec"} <= file.json_keys


def companions(path: Path, listing: Listing) -> list[Path]:
    return listing.named(path.parent, *PARTS) + _schemas(path.parent.parent, listing)[:1]


def is_side_file(file: LogFile) -> bool:
    folder = file.path.parent
    if file.name in RUN_SIDE_FILES and any(folder.glob("run_spec.json*")):
        return True
    if file.name in SUITE_SIDE_FILES and _is_suite(folder):
        return True
    return any(
        (each.name in SUITE_SIDE_FOLDERS and _is_suite(each.parent))
        or (each.name in DATASET_FOLDERS and any(each.parent.glob("runs/*/*/run_spec.json*")))
        for each in file.path.parents
    )


def explain_stray(file: LogFile) -> str | None:
    marks = (b'"sum_squared"', b'"adapter_spec"')
    if file.name in PARTS and any(mark in file.head for mark in marks):
        return "is part of a HELM run, but no readable run_spec.json is beside it."
    return None


def _schemas(suite: Path, listing: Listing) -> list[Path]:
    """The suite's own comes first. Summarised as a release, it has only that release's."""
    try:
        is_in_output = suite.parent.name == "runs"
        releases = listing.in_folder(suite.parent.parent / "releases") if is_in_output else []
        folders = [suite, *reversed(releases)]
        return [each for at in folders for each in listing.with_key(at, _plain_name, SCHEMA)]
    except OSError:
        return []


def _is_suite(folder: Path) -> bool:
    return folder.parent.name in ("runs", "releases") or any(folder.glob("*/run_spec.json*"))


def _plain_name(path: Path) -> str:
    return LogFile(path).name


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    spec, whole_spec = log.file.read_json(RunSpec), log.file.read_json(dict[str, object])
    stats = _part(log, STATS, list[Stat])
    if stats is None:
        raise LogError(f"has no {STATS} beside it.", fix="Build again once the run has finished.")
    state = _part(log, STATE, ScenarioState) or ScenarioState()
    instances = _part(log, INSTANCE_STATS, list[InstanceStats]) or []
    try:
        schema = _part(log, SCHEMA, Schema)
    except LogError as error:
        schema = None
        message = f"The run {error.what} Its main metric is taken from HELM's published schemas."
        yield Finding(kind="unreadable_schema", message=message)
    adapter, benchmark = spec.adapter_spec, without_model(spec.name)
    mains = main_metrics(benchmark, groups_of(whole_spec), schema)
    counts = instance_counts(stats)
    run = LoggedRun(
        run_id=fingerprint("helm", msgspec.to_builtins((spec, stats))),
        model=adapter.model or adapter.model_deployment,
        benchmark=benchmark,
        metadata=metadata_of(spec),
        metrics=metrics_of(scores_in(stats, adapter.method, mains), benchmark, mains),
        started_at=state.started_at,
        # Each split has its own count, and a run can state only one.
        n_planned=counts[0] if len(counts) == 1 else None,
        attempts_per_item=adapter.num_train_trials or 1,
        not_in_format=NOT_IN_FORMAT,
        details={"deployment": adapter.model_deployment} if adapter.model_deployment else {},
    )
    run = with_setup_out_of_name(run)
    settings = settings_of(whole_spec, state, is_template_of_setup=run.metadata.prompt is None)
    is_adaptive = any(key.startswith(ADAPTIVE_TESTING) for key in settings)
    run = replace(run, settings=settings, may_be_any_subset=is_adaptive)
    yield from _with_attempts(run, attempts_of(instances, state, adapter, log.keeps_text))


def upgrade(run: LoggedRun) -> LoggedRun:
    """The first version kept neither a run's groups nor its suite's schema, so its name decides."""
    if run.settings is not None:
        return run
    scores = {metric.metric: metric.reported_value for metric in run.metrics}
    benchmark = run.benchmark or ""
    metrics = metrics_of(scores, benchmark, main_metrics(benchmark))
    return with_setup_out_of_name(replace(run, metrics=metrics))


def _with_attempts(run: LoggedRun, logged: Logged) -> Iterator[LoggedRun | Finding]:
    metrics = []
    attempts: list[Attempt] = []
    for metric in run.metrics:
        found, total = logged.by_metric.get(metric.metric, []), metric.reported_value
        is_mean = total is not None and gives_total(found, total)
        if found and not is_mean:
            metric = replace(metric, is_item_mean=False)
            message = (
                f"{metric.metric} is not the mean of its rows in {INSTANCE_STATS}. "
                "The reported score is used."
            )
            yield Finding(kind="score_mismatch", message=message)
        metrics.append(metric)
        attempts += found
    run = replace(run, metrics=metrics, attempts=attempts)
    yield with_items_alone(run, logged.items) if logged.items else run


def _part(log: Log, name: str, shape: type[Shape]) -> Shape | None:
    files = named(log, name)
    try:
        return files[0].read_json(shape) if files else None
    except LogError as error:
        raise LogError(f"comes with a {name} that {error.what}", fix=error.fix) from None


READER = Reader(
    name="helm",
    version=3,
    recognises=recognises,
    read=read,
    companions=companions,
    is_side_file=is_side_file,
    explain_stray=explain_stray,
    upgrade=upgrade,
)
