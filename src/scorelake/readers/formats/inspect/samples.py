"""One sample of a log, cut down at once to hashes and scores so that transcripts never pile up."""

from typing import Any

import msgspec

from scorelake.readers.agents.events import Event, Retry
from scorelake.readers.agents.traces import Trace, with_event_counts
from scorelake.readers.formats.inspect.transcript import Entry, Turn, events_of
from scorelake.readers.trials import Count, failure_label
from scorelake.readers.values import finite
from scorelake.schemas import Attempt, Outcome, fingerprint, hash_text

TIME_LIMITS = ("time", "working")
CUT_SHORT = ("max_tokens", "model_length")


class Message(msgspec.Struct):
    role: str | None = None
    content: str | list[Any] | None = None

    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(_part_text(part) for part in self.content)
        return self.content or ""


class Choice(msgspec.Struct):
    message: Message | None = None
    stop_reason: str | None = None


class Output(msgspec.Struct):
    model: str | None = None
    choices: list[Choice] = []


class Score(msgspec.Struct):
    value: Any = None


class Usage(msgspec.Struct):
    input_tokens: int = 0
    output_tokens: int = 0
    total_cost: float | None = None


class Limit(msgspec.Struct):
    type: str | None = None


class Unread(msgspec.Struct):
    """An object that is only counted."""


class Sample(msgspec.Struct):
    id: int | str
    epoch: int = 1
    input: str | list[Message] = ""
    choices: list[str] | None = None
    target: str | list[str] = ""
    messages: list[Turn] = []
    output: Output | None = None
    scores: dict[str, Score] | None = None
    metadata: dict[str, Any] | None = None
    model_usage: dict[str, Usage] = {}
    total_time: float | None = None
    error: Any = None
    limit: Limit | None = None
    events: list[Entry] = []
    error_retries: list[Unread] | None = None
    turn_count: Count | None = None


class ScoredSample(msgspec.Struct, gc=False):
    attempt: Attempt
    """With no metric or value yet."""
    scores: dict[str, Any]
    served_model: str | None
    # The rest is used if the run turns out to be an agent's.
    events: tuple[Event, ...] | None
    """None without a transcript."""
    n_turns: int | None
    failure_type: str | None


def reduce_sample(sample: Sample, cluster_key: str | None) -> ScoredSample:
    input_hash = hash_text(_question(sample))
    target_hash = fingerprint(_answer_key(sample))
    cluster = (sample.metadata or {}).get(cluster_key) if cluster_key else None
    input_tokens, output_tokens, cost_usd = _spending(sample)
    attempt = Attempt(
        item_id=str(sample.id),
        metric="",
        value=None,
        outcome=_outcome(sample),
        attempt=sample.epoch,
        item_hash=hash_text(input_hash + target_hash),
        input_hash=input_hash,
        target_hash=target_hash,
        output_hash=_output_hash(sample),
        cluster=None if cluster is None else fingerprint(cluster),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        seconds=finite(sample.total_time),
        cost_usd=cost_usd,
    )
    return ScoredSample(
        attempt=attempt,
        scores={name: score.value for name, score in (sample.scores or {}).items()},
        served_model=sample.output.model if sample.output and sample.output.choices else None,
        events=_events(sample),
        n_turns=_n_turns(sample),
        failure_type=_failure_type(sample, attempt.outcome),
    )


def agent_traces(samples: list[ScoredSample]) -> list[Trace]:
    """One for each sample, or none for a run that only asked questions."""
    events = (event for sample in samples for event in sample.events or ())
    if all(isinstance(event, Retry) for event in events):
        return []
    return with_event_counts([_as_agent(sample) for sample in samples])


def _as_agent(sample: ScoredSample) -> Trace:
    recorded = sample.attempt.replace(
        is_completed=sample.attempt.outcome is Outcome.SCORED,
        n_turns=sample.n_turns,
        failure_type=sample.failure_type,
        is_auditable=sample.events is not None,
    )
    return Trace(recorded, sample.events)


def _spending(sample: Sample) -> tuple[int | None, int | None, float | None]:
    """Tokens in, tokens out and dollars, summed over models. One unknown cost hides the sum."""
    if not sample.model_usage:
        return None, None, None
    n_in, n_out, costs = 0, 0, []
    for usage in sample.model_usage.values():
        n_in += usage.input_tokens
        n_out += usage.output_tokens
        if usage.total_cost is not None:
            costs.append(usage.total_cost)
    return n_in, n_out, sum(costs) if len(costs) == len(sample.model_usage) else None


def _events(sample: Sample) -> tuple[Event, ...] | None:
    if not (sample.messages or sample.events):
        return None
    retries = [Retry() for _ in sample.error_retries or ()]
    return (*retries, *events_of(sample.events, sample.messages))


def _n_turns(sample: Sample) -> int | None:
    if sample.turn_count is not None:
        return sample.turn_count
    return sum(turn.role == "assistant" for turn in sample.messages) or None


def _failure_type(sample: Sample, outcome: Outcome) -> str | None:
    if sample.limit and sample.limit.type and not sample.error:
        return failure_label(f"{sample.limit.type}_limit")
    return None if outcome is Outcome.SCORED else outcome.value


def _question(sample: Sample) -> str:
    if isinstance(sample.input, str):
        return sample.input
    return "\n".join(message.text() for message in sample.input)


def _answer_key(sample: Sample) -> list[list[str]]:
    """Letters are resolved to their options, so that shuffled options are the same item."""
    targets = [sample.target] if isinstance(sample.target, str) else sample.target
    options = sample.choices
    if not options:
        return [sorted(targets), []]
    by_letter = {chr(ord("A") + position): option for position, option in enumerate(options)}
    return [sorted(by_letter.get(target, target) for target in targets), sorted(options)]


def _output_hash(sample: Sample) -> str | None:
    """The hash of all that a scorer could judge, or None where that is more than the last reply."""
    choice = _first_choice(sample)
    if choice is None or choice.message is None:
        return None
    if any(turn.role == "tool" for turn in sample.messages):
        return None
    reply = choice.message.text()
    # The same letter means another option once the options are shuffled.
    return hash_text("\n".join([reply, *(sample.choices or [])])) if reply else None


def _outcome(sample: Sample) -> Outcome:
    if sample.error:
        return Outcome.ERROR
    if sample.limit:
        return Outcome.TIMEOUT if sample.limit.type in TIME_LIMITS else Outcome.TRUNCATED
    choice = _first_choice(sample)
    return Outcome.TRUNCATED if choice and choice.stop_reason in CUT_SHORT else Outcome.SCORED


def _first_choice(sample: Sample) -> Choice | None:
    return sample.output.choices[0] if sample.output and sample.output.choices else None


def _part_text(part: object) -> str:
    if isinstance(part, dict):
        kind = str(part.get("type"))
        return str(part.get(kind, kind))
    return str(part)
