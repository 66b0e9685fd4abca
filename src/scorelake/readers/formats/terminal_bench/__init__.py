"""Terminal-Bench 1: a run's `results.json`, with `tb.lock` or `run_metadata.json` beside it."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.agents.arguments import with_arguments_sorted
from scorelake.readers.files import Listing, LogFile
from scorelake.readers.formats.terminal_bench.lock import LOCK, RUN_METADATA, metadata_of, read_lock
from scorelake.readers.reader import Log, Reader
from scorelake.readers.values import Count, seconds_between, time_from_iso
from scorelake.schemas import (
    Attempt,
    AttemptText,
    Ending,
    Finding,
    LoggedRun,
    Outcome,
    fingerprint,
    hash_text,
)

NAME = "terminal-bench"
TRIAL_FOLDER = re.compile(r".+\.\d+-of-\d+\..+")
METRIC = "accuracy"
DATASET_SIZES: dict[tuple[str | None, str | None], int] = {("terminal-bench-core", "0.1.1"): 80}
"""The lock lists only the chosen tasks, so a subset would otherwise look complete."""
OUTCOMES = {
    "agent_timeout": Outcome.TIMEOUT,
    "test_timeout": Outcome.TIMEOUT,
    "parse_error": Outcome.UNPARSED,
    "fatal_llm_parse_error": Outcome.UNPARSED,
    "context_length_exceeded": Outcome.TRUNCATED,
    "output_length_exceeded": Outcome.TRUNCATED,
}
NOT_IN_FORMAT = trials.unlogged_fields(
    "model_version", "prompt", "tool_rules", "max_input_length", "seed", "sampling_settings"
)


class Trial(Struct):
    task_id: str
    trial_name: str = ""
    instruction: str | None = None
    is_resolved: bool | None = None
    failure_mode: str | None = None
    total_input_tokens: Count | None = None
    total_output_tokens: Count | None = None
    trial_started_at: str | None = None
    agent_started_at: str | None = None
    agent_ended_at: str | None = None


class Results(Struct):
    results: list[Trial]
    accuracy: float | None
    id: str | None = None
    pass_at_k: dict[str, float | None] = {}


def recognises(file: LogFile) -> bool:
    return {"results", "n_resolved", "accuracy"} <= file.json_keys


def companions(path: Path, listing: Listing) -> list[Path]:
    return listing.named(path.parent, LOCK, RUN_METADATA)


def is_side_file(file: LogFile) -> bool:
    """A trial's folder adds nothing to the run's results, provided that those are there."""
    trial = next((each for each in file.path.parents if TRIAL_FOLDER.fullmatch(each.name)), None)
    return trial is not None and any(trial.parent.parent.glob("results.json*"))


def explain_stray(file: LogFile) -> str | None:
    if {"trial_name", "is_resolved"} <= file.json_keys:
        return "holds one Terminal-Bench trial. Add the run's results.json, two folders up."
    return None


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    results = log.file.read_json(Results)
    if not results.results:
        raise LogError("holds no trials.")
    lock, settings = yield from read_lock(log)
    in_order = sorted(results.results, key=lambda trial: (trial.task_id, trial.trial_name))
    attempts = trials.numbered(_attempt(trial, log.keeps_text) for trial in in_order)
    run_id = fingerprint("terminal-bench", results.id or trials.essentials(attempts))
    task_ids = {*(lock.dataset.task_ids or ()), *(trial.task_id for trial in in_order)}
    per_task = lock.run_config.n_attempts or max(attempt.attempt for attempt in attempts)
    unknown_model = trials.name_for_unknown_model(lock.agent.name, run_id)
    unnamed_tasks = trials.name_for_items("terminal-bench", task_ids)
    starts = filter(None, (time_from_iso(trial.trial_started_at) for trial in in_order))
    run = LoggedRun(
        run_id=run_id,
        model=lock.agent.model_name or trials.stand_in(log, "model", unknown_model),
        benchmark=lock.dataset.name or trials.stand_in(log, "benchmark", unnamed_tasks),
        metadata=metadata_of(lock, per_task),
        metrics=[
            trials.mean_metric(METRIC, attempts, results.accuracy),
            *trials.pass_at_k_metrics(results.pass_at_k),
        ],
        attempts=attempts,
        ending=Ending.FINISHED if len(attempts) >= len(task_ids) * per_task else Ending.KILLED,
        started_at=min(starts, default=None),
        n_planned=len(task_ids),
        attempts_per_item=per_task,
        n_dataset=DATASET_SIZES.get((lock.dataset.name, lock.dataset.version)),
        not_in_format=NOT_IN_FORMAT,
        settings=settings,
    )
    yield upgrade(run)
    if run.model == unknown_model:
        message = f"The run names no model, and is listed as {unknown_model!r}."
        yield Finding(
            kind="unnamed_model", message=f"{message} Give its source `set: {{model: NAME}}`."
        )


def upgrade(run: LoggedRun) -> LoggedRun:
    run = with_arguments_sorted(run, "scaffold", NAME, "agent.extra_kwargs.{}".format)
    return trials.with_headline(run, METRIC)


def _attempt(trial: Trial, keeps_text: bool) -> Attempt:
    """An ordinary miss has the failure mode `unset`, and a trial that timed out can still pass."""
    is_ordinary = trial.is_resolved is not None and trial.failure_mode in (None, "unset", "none")
    failure = OUTCOMES.get(trial.failure_mode or "", Outcome.ERROR)
    instruction_hash = hash_text(trial.instruction) if trial.instruction else None
    return Attempt(
        item_id=trial.task_id,
        metric=METRIC,
        value=None if trial.is_resolved is None else float(trial.is_resolved),
        outcome=Outcome.SCORED if is_ordinary else failure,
        # Two tasks can share an instruction and differ in their container.
        item_hash=instruction_hash and fingerprint(trial.task_id, instruction_hash),
        input_hash=instruction_hash,
        input_tokens=trial.total_input_tokens or None,
        output_tokens=trial.total_output_tokens or None,
        seconds=seconds_between(trial.agent_started_at, trial.agent_ended_at),
        text=AttemptText(question=trial.instruction) if keeps_text else None,
    )


READER = Reader(
    name=NAME,
    version=2,
    recognises=recognises,
    read=read,
    companions=companions,
    is_side_file=is_side_file,
    explain_stray=explain_stray,
    uses_table_options=True,
    upgrade=upgrade,
)
