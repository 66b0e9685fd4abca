"""tau2-bench: one results file, with its simulations inline or in `simulations/` beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.agents.arguments import with_arguments_sorted
from scorelake.readers.files import Listing, LogFile, shaped
from scorelake.readers.formats.tau2.info import Info, metadata_of, settings_of
from scorelake.readers.item_fields import item_fields
from scorelake.readers.parts import readable_parts
from scorelake.readers.reader import Log, Reader
from scorelake.readers.transcripts import as_words, last_said_by
from scorelake.readers.trees import as_tree, without_nulls
from scorelake.readers.values import Count, finite, time_from_iso, total_tokens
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

NAME = "tau2"
METRIC = "reward"
DOMAIN_SIZES = {"airline": 50, "retail": 114, "telecom": 114}
"""A file lists only the tasks that were run, so a subset would otherwise look complete."""
NEVER_RAN = "infrastructure_error"
JUDGE_MODULE = "evaluator_nl_assertions.py"
"""Of the checks, only this one cannot fail through what the agent did to the environment."""
UNSTATED = ""
OUTCOMES = {
    UNSTATED: Outcome.SCORED,
    "user_stop": Outcome.SCORED,
    "agent_stop": Outcome.SCORED,
    "timeout": Outcome.TIMEOUT,
    "max_steps": Outcome.TRUNCATED,
    "context_window_exceeded": Outcome.TRUNCATED,
}
PICKS_THE_POLICY = re.compile(r"^llm_agent_solo|[( ]retrieval=")
TELECOM_ID = re.compile(r"\[(?P<issue>\w+)\].*\[PERSONA:(?P<persona>\w+)\]")
NOT_IN_FORMAT = trials.unlogged_fields(
    "model_version", "benchmark_version", "tool_rules", "max_input_length", "max_execution_time"
)


class Task(Struct):
    id: str | int
    user_scenario: Any = None
    ticket: Any = None
    initial_state: Any = None
    evaluation_criteria: Any = None


class Usage(Struct):
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None


class Message(Struct):
    role: str = ""
    content: Any = None
    usage: Usage | None = None
    requestor: str | None = None
    error: bool | None = None


class ActionCheck(Struct):
    action_match: bool


class RewardInfo(Struct):
    reward: float | None = None
    action_checks: list[ActionCheck] | None = None


class Diagnostics(Struct):
    error_traceback: str | None = None


class Simulation(Struct):
    task_id: str | int
    termination_reason: str
    id: str = ""
    trial: int | None = None
    duration: float | None = None
    agent_cost: float | None = None
    reward_info: RewardInfo | None = None
    messages: list[Message] | None = None
    info: Diagnostics | None = None

    @property
    def has_judge_failed(self) -> bool:
        traceback = self.info.error_traceback if self.info else None
        return self.termination_reason == NEVER_RAN and JUDGE_MODULE in (traceback or "")


class IndexEntry(Struct):
    task_id: str | int
    id: str
    trial: int | None = None
    reward: float | None = None
    termination_reason: str | None = None
    duration: float | None = None
    agent_cost: float | None = None

    def as_simulation(self) -> Simulation:
        return Simulation(
            task_id=self.task_id,
            termination_reason=self.termination_reason or UNSTATED,
            id=self.id,
            trial=self.trial,
            duration=self.duration,
            agent_cost=self.agent_cost,
            reward_info=RewardInfo(self.reward),
        )


class Results(Struct):
    info: dict[str, Any]
    tasks: list[Task]
    timestamp: str | None = None
    simulations: list[Simulation] = []
    simulation_index: list[IndexEntry] | None = None


def recognises(file: LogFile) -> bool:
    keys = file.json_keys
    return {"info", "tasks"} <= keys and not keys.isdisjoint({"simulations", "simulation_index"})


def companions(path: Path, listing: Listing) -> list[Path]:
    if LogFile(path).name != "results.json":
        return []
    parts = listing.in_folder(path.parent / "simulations")
    return [part for part in parts if LogFile(part).suffix == ".json"]


def explain_stray(file: LogFile) -> str | None:
    if {"task_id", "termination_reason", "reward_info"} <= file.json_keys:
        return "holds one tau2 simulation. Add the run's results.json, one folder up."
    return None


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    results = log.file.read_json(Results)
    by_id = {entry.id: entry.as_simulation() for entry in results.simulation_index or ()}
    beside = yield from readable_parts(log.companions, lambda file: file.read_json(Simulation))
    by_id |= {simulation.id: simulation for simulation in beside}
    simulations = results.simulations or list(by_id.values())
    if not simulations:
        raise LogError("holds no simulations.")
    simulations.sort(key=lambda each: (str(each.task_id), each.trial or 0, each.id))
    tasks = {str(task.id): task for task in results.tasks}
    attempts = trials.numbered(
        _attempt(each, tasks.get(str(each.task_id)), log.keeps_text) for each in simulations
    )
    durations = {attempt.seconds for attempt in attempts}
    if len(attempts) > 2 and len(durations) == 1 and None not in durations:
        attempts = [attempt.replace(seconds=None) for attempt in attempts]
        yield Finding(
            kind="placeholder_times",
            message="Every simulation has the same duration, so the times were left out. The file "
            "was probably assembled by other code: check that its header names the right model.",
        )
    yield upgrade(_run(results, attempts))


def upgrade(run: LoggedRun) -> LoggedRun:
    """A run's id rests on its metadata as they are before this."""
    run = with_arguments_sorted(run, "sampling_settings", NAME, "agent_info.llm_args.{}".format)
    run = with_arguments_sorted(run, "scaffold", NAME, _key_of_scaffold_argument)
    return _with_policy_of_setup(trials.with_headline(run, METRIC))


def _with_policy_of_setup(run: LoggedRun) -> LoggedRun:
    """Where the set-up picks the policy, it is what was sent, and no template of the domain."""
    policy = run.metadata.prompt
    if not (policy and PICKS_THE_POLICY.search(run.metadata.scaffold or "")):
        return run
    attempts = [
        each.replace(prompt_hash=each.input_hash and fingerprint(policy, each.input_hash))
        for each in run.attempts
    ]
    return replace(
        run,
        metadata=replace(run.metadata, prompt=None),
        attempts=attempts,
        not_in_format=(*run.not_in_format, "prompt"),
    )


def _key_of_scaffold_argument(name: str) -> str:
    return name.replace("user_", "user_info.", 1)


def _run(results: Results, attempts: list[Attempt]) -> LoggedRun:
    info = shaped(results.info, Info)
    domain = info.environment_info.domain_name
    n_tasks = len({str(task.id) for task in results.tasks} | {each.item_id for each in attempts})
    size = DOMAIN_SIZES.get(domain, 0)
    metadata = metadata_of(info)
    stated = {name: value for name, value in vars(metadata).items() if value}
    return LoggedRun(
        run_id=fingerprint(
            "tau2", results.timestamp, info.agent_info.llm, stated, trials.essentials(attempts)
        ),
        model=info.agent_info.llm,
        benchmark=domain,
        metadata=metadata,
        metrics=[trials.mean_metric(METRIC, attempts)],
        attempts=attempts,
        ending=Ending.FINISHED if len(attempts) >= n_tasks * info.num_trials else Ending.KILLED,
        started_at=time_from_iso(results.timestamp),
        n_planned=n_tasks,
        attempts_per_item=info.num_trials or 1,
        n_dataset=size if n_tasks <= size else None,
        not_in_format=NOT_IN_FORMAT,
        settings=settings_of(results.info),
    )


def _attempt(simulation: Simulation, task: Task | None, keeps_text: bool) -> Attempt:
    reward = finite(simulation.reward_info.reward) if simulation.reward_info else None
    value = None if simulation.termination_reason == NEVER_RAN else reward
    outcome = OUTCOMES.get(simulation.termination_reason, Outcome.ERROR)
    if simulation.has_judge_failed:
        outcome = Outcome.UNSCORED
    messages = simulation.messages or ()
    usages = [each.usage for each in messages if each.role == "assistant" and each.usage]
    in_the_id = TELECOM_ID.match(str(simulation.task_id))
    attempt = Attempt(
        item_id=str(simulation.task_id),
        metric=METRIC,
        value=value,
        outcome=Outcome.ERROR if value is None and outcome is Outcome.SCORED else outcome,
        input_tokens=total_tokens(usage.prompt_tokens for usage in usages),
        output_tokens=total_tokens(usage.completion_tokens for usage in usages),
        seconds=finite(simulation.duration),
        cost_usd=finite(simulation.agent_cost),
        fields=item_fields(in_the_id.groupdict(), ()) if in_the_id else None,
        text=_text(simulation, task) if keeps_text else None,
    )
    attempt = _with_agent_record(attempt, simulation, task)
    if task is None or task.user_scenario is None:
        return attempt
    try:
        asked = fingerprint(without_nulls([task.user_scenario, task.ticket, task.initial_state]))
        wanted = fingerprint(without_nulls(task.evaluation_criteria))
    except RecursionError:
        raise LogError("is JSON nested too deeply to be a log.") from None
    item_hash = hash_text(asked + wanted)
    return attempt.replace(item_hash=item_hash, input_hash=asked, target_hash=wanted)


def _text(simulation: Simulation, task: Task | None) -> AttemptText:
    """The question is the customer's brief, since each simulation words its opening anew."""
    brief = as_tree(task.user_scenario).get("instructions") if task else None
    if isinstance(brief, dict):
        brief = "\n".join(f"{name}: {words}" for name, words in brief.items() if words)
    reply = last_said_by("assistant", to_builtins(simulation.messages))
    return AttemptText(question=as_words(brief), reply=reply)


def _with_agent_record(attempt: Attempt, simulation: Simulation, task: Task | None) -> Attempt:
    reason = simulation.termination_reason
    is_completed = OUTCOMES.get(reason) is Outcome.SCORED
    matches = _action_matches(simulation, task)
    attempt = attempt.replace(
        is_completed=None if reason == UNSTATED else is_completed,
        failure_type=None if is_completed else trials.failure_label(reason),
        n_checkpoints=None if matches is None else len(matches),
        n_checkpoints_missed=None if matches is None else matches.count(False),
        is_auditable=bool(simulation.messages),
    )
    if not simulation.messages:
        return attempt
    results = (each for each in simulation.messages if each.role == "tool")
    errors = [each.error for each in results if each.requestor != "user"]
    return attempt.replace(
        n_turns=sum(each.role == "assistant" for each in simulation.messages),
        n_tool_calls=len(errors),
        n_tool_calls_failed=None if None in errors else errors.count(True),
    )


def _action_matches(simulation: Simulation, task: Task | None) -> list[bool] | None:
    """tau2 lists no checks where a task expects no action, and also where it did not check."""
    if simulation.reward_info and simulation.reward_info.action_checks:
        return [check.action_match for check in simulation.reward_info.action_checks]
    criteria = task.evaluation_criteria if task else None
    return [] if isinstance(criteria, dict) and not criteria.get("actions") else None


READER = Reader(
    name=NAME,
    version=4,
    recognises=recognises,
    read=read,
    companions=companions,
    explain_stray=explain_stray,
    upgrade=upgrade,
)
