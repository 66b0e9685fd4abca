"""The attempts of one agent, model and dataset: from trial files, or else from the job's lists."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.formats.harbor.shapes import Episodes, Eval, Trial
from scorelake.readers.values import finite, seconds_between, total_if_known, total_tokens
from scorelake.schemas import Attempt, Outcome, hash_text

USUAL_REWARD = "reward"
OUT_OF_ROOM = (
    *("ContextWindowExceededError", "OutputTokenExceededError"),
    *("ContextLengthExceededError", "OutputLengthExceededError"),
)
OF_THE_HARNESS = ("AddTestsDirError", "DownloadVerifierDirError", "RegradeError")
"""Harbor failed to move the verifier's files. Other failures of it may be the agent's doing."""
OF_THE_VERIFIER = ("Verifier", "RewardFile", *OF_THE_HARNESS)
"""These exceptions arise after the agent has finished."""


@dataclass
class _Result:
    rewards: dict[str, float | None] = field(default_factory=dict)
    exceptions: list[str] = field(default_factory=list)

    @property
    def exception(self) -> str | None:
        """One that the agent may have caused comes before one that it cannot have."""
        return min(self.exceptions, key=lambda name: name in OF_THE_HARNESS, default=None)


def attempts_of(summary: Eval, files: Sequence[Trial], is_verified: bool) -> list[Attempt]:
    by_name = {trial.trial_name: trial for trial in files}
    results = _listed(summary) | {name: _result(trial) for name, trial in by_name.items()}
    keys = {key for result in results.values() for key in result.rewards} or {USUAL_REWARD}
    in_order = sorted(keys, key=lambda key: (key != USUAL_REWARD, key))
    of_task = {_task_part(trial.trial_name): trial for trial in files}
    attempts = []
    for name, result in sorted(results.items()):
        blank = _blank_attempt(name, by_name.get(name), of_task.get(_task_part(name)))
        blank = blank.replace(
            is_completed=result.exception is None or result.exception.startswith(OF_THE_VERIFIER),
            failure_type=trials.failure_label(result.exception),
        )
        for key in in_order:
            value = result.rewards.get(key)
            outcome = _outcome(result.exception, value) if is_verified else Outcome.UNSCORED
            attempts.append(blank.replace(metric=key, value=value, outcome=outcome))
    return trials.numbered(attempts)


def _listed(summary: Eval) -> dict[str, _Result]:
    results: defaultdict[str, _Result] = defaultdict(_Result)
    for key, by_value in summary.reward_stats.items():
        for written, names in by_value.items():
            for name in names:
                results[name].rewards[key] = _reward(written)
    for exception, names in summary.exception_stats.items():
        for name in names:
            results[name].exceptions.append(exception)
    return dict(results)


def _reward(written: str) -> float | None:
    try:
        return finite(float(written))
    except ValueError:
        raise LogError(f"lists a reward of {written[:40]!r}, which is no number.") from None


def _result(trial: Trial) -> _Result:
    verdict = trial.verifier_result if trial.reward_valid else None
    rewards = (verdict.rewards if verdict else None) or {}
    return _Result({key: finite(value) for key, value in rewards.items()}, trial.exceptions)


def _task_part(trial_name: str) -> str:
    return trial_name.rpartition("__")[0] or trial_name


def _blank_attempt(name: str, own: Trial | None, sibling: Trial | None) -> Attempt:
    """The organisation is dropped from a task's name, because a job file alone does not have it."""
    task = own or sibling
    attempt = Attempt(
        item_id=task.task_name.rpartition("/")[2] if task else _task_part(name),
        metric=USUAL_REWARD,
        value=None,
        item_hash=hash_text(task.task_checksum) if task else None,
    )
    if own is None:
        return attempt
    of_steps = [step.agent_result for step in own.step_results or () if step.agent_result]
    usages = [own.agent_result] if own.agent_result else of_steps
    costs = [usage.cost_usd for usage in usages if usage.cost_usd is not None]
    episodes = [usage.metadata or Episodes() for usage in usages]
    return attempt.replace(
        input_tokens=total_tokens(usage.n_input_tokens for usage in usages),
        output_tokens=total_tokens(usage.n_output_tokens for usage in usages),
        seconds=_seconds(own),
        cost_usd=finite(sum(costs)) if costs else None,
        n_turns=total_if_known([each.n_episodes for each in episodes]),
        n_window_switches=total_if_known([each.summarization_count for each in episodes]),
        text=own.text,
    )


def _seconds(trial: Trial) -> float | None:
    of_steps = [step.agent_execution for step in trial.step_results or () if step.agent_execution]
    phases = [trial.agent_execution] if trial.agent_execution else of_steps
    spans = [seconds_between(phase.started_at, phase.finished_at) for phase in phases]
    return sum(filter(None, spans), 0.0) if spans and None not in spans else None


def _outcome(exception: str | None, value: float | None) -> Outcome:
    if exception is None:
        return Outcome.ERROR if value is None else Outcome.SCORED
    if exception in OF_THE_HARNESS and value is None:
        return Outcome.UNSCORED
    if "Timeout" in exception:
        return Outcome.TIMEOUT
    return Outcome.TRUNCATED if exception in OUT_OF_ROOM else Outcome.ERROR
