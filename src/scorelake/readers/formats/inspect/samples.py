"""One sample of a log, cut down at once to hashes and scores so that transcripts never pile up."""

from functools import lru_cache, partial
from typing import Any

import msgspec

from scorelake.readers.agents.events import Event, Retry
from scorelake.readers.agents.traces import Trace, with_event_counts
from scorelake.readers.formats.inspect.prompts import ATTACHED, prompt_of
from scorelake.readers.formats.inspect.sample_shapes import (
    MEDIA_REMOVED,
    WRONG_FORMAT,
    Choice,
    Output,
    Sample,
    Score,
)
from scorelake.readers.formats.inspect.texts import text_of
from scorelake.readers.formats.inspect.transcript import Grading, calls_in, events_of
from scorelake.readers.headings import describes_items
from scorelake.readers.item_fields import item_fields
from scorelake.readers.text_hashes import trimmed_hash
from scorelake.readers.trials import failure_label
from scorelake.readers.values import finite
from scorelake.schemas import Attempt, ItemField, Outcome, fingerprint, hash_text

TIME_LIMITS = ("time", "working")
CUT_SHORT = ("max_tokens", "model_length")


class Mark(msgspec.Struct, array_like=True, gc=False):
    """What one scorer gave."""

    value: Any
    reason: str | None
    answer: str | None = None
    """Only where text is kept."""


class ScoredSample(msgspec.Struct, gc=False):
    attempt: Attempt
    """With no metric or value yet."""
    marks: dict[str, Mark]
    has_error: bool
    """In the solver or in a scorer. Only the first is the attempt's outcome."""
    is_invalidated: bool
    served_model: str | None
    gradings: tuple[Grading, ...]
    prompt_may_vary: bool
    # The rest is used if the run turns out to be an agent's.
    events: tuple[Event, ...] | None
    """None without a transcript."""
    n_turns: int | None
    failure_type: str | None


def reduce_sample(
    sample: Sample[Any], place: int | None, model: str, cluster_key: str | None, keeps_text: bool
) -> ScoredSample:
    question, answer_key = _question(sample), _answer_key(sample)
    input_hash, target_hash = hash_text(question), _hash_of_key(*answer_key)
    calls = calls_in(sample.events, model)
    prompt = prompt_of(sample, calls.opening, question, answers=answer_key[0])
    cluster = (sample.metadata or {}).get(cluster_key) if cluster_key else None
    input_tokens, output_tokens, cost_usd = _spending(sample)
    has_failed = bool(sample.error) and not calls.has_scorer_raised
    output = sample.output or Output()
    choice = output.first_choice
    reply, hash_reply = _reply(sample, choice), partial(_hash_reply, sample)
    attempt = Attempt(
        item_id=str(sample.id),
        metric="",
        value=None,
        outcome=Outcome.ERROR if has_failed else _outcome(sample, choice),
        attempt=sample.epoch,
        # Without its image, the log cannot say which item this is, or that it is another.
        item_hash=None if MEDIA_REMOVED in question else hash_text(input_hash + target_hash),
        input_hash=input_hash,
        target_hash=target_hash,
        output_hash=hash_reply(reply) if reply else None,
        trimmed_hash=trimmed_hash(reply, hash_reply),
        cluster=None if cluster is None else fingerprint(cluster),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        seconds=finite(sample.total_time),
        cost_usd=cost_usd,
        prompt_hash=prompt.sent_hash,
        bare_hash=prompt.bare_hash,
        posed_hash=prompt.posed_hash,
        place=place,
        fields=_fields(sample, question, reply) if sample.metadata else None,
    )
    scored = ScoredSample(
        attempt=attempt,
        marks={name: _mark(name, score) for name, score in (sample.scores or {}).items()},
        has_error=bool(sample.error),
        is_invalidated=sample.invalidation is not None,
        served_model=output.model if output.choices else None,
        gradings=calls.gradings,
        prompt_may_vary=prompt.may_vary,
        events=_events(sample),
        n_turns=_n_turns(sample),
        failure_type=_failure_type(sample, attempt.outcome),
    )
    return _with_text(scored, sample) if keeps_text else scored


def with_answer(attempt: Attempt, answer: str | None) -> Attempt:
    text = attempt.text and msgspec.structs.replace(attempt.text, answer=answer)
    return attempt.replace(text=text)


def _with_text(scored: ScoredSample, sample: Sample[Any]) -> ScoredSample:
    text = text_of(sample)
    marks = {
        name: Mark(mark.value, mark.reason, text.answers[name])
        for name, mark in scored.marks.items()
    }
    attempt = scored.attempt.replace(text=text.shared)
    return msgspec.structs.replace(scored, attempt=attempt, marks=marks)


def _fields(sample: Sample[Any], question: str, reply: str | None) -> tuple[ItemField, ...] | None:
    """Solvers and scorers write into the metadata, so it is taken from before they ran."""
    given = next((entry.sample for entry in sample.events if entry.sample), sample)
    offered = item_fields(
        given.metadata or {}, [question, reply, *sample.targets, *(sample.choices or ())]
    )
    fields = [
        each
        for each in offered
        if describes_items(each.name) and not each.value.startswith(ATTACHED)
    ]
    return tuple(fields) or None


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


def _mark(scorer: str, score: Score) -> Mark:
    if isinstance(score.reason, str):
        return Mark(score.value, score.reason)
    # Older releases give no reason, and show only that no option was picked.
    return Mark(score.value, WRONG_FORMAT if scorer == "choice" and score.answer == "" else None)


def _spending(sample: Sample[Any]) -> tuple[int | None, int | None, float | None]:
    """Tokens in, tokens out and dollars, summed over models. One unknown cost hides the sum."""
    if not sample.model_usage:
        return None, None, None
    n_in, n_out, costs = 0, 0, []
    for usage in sample.model_usage.values():
        n_in += usage.all_input_tokens
        n_out += usage.output_tokens
        if usage.total_cost is not None:
            costs.append(usage.total_cost)
    return n_in, n_out, sum(costs) if len(costs) == len(sample.model_usage) else None


def _events(sample: Sample[Any]) -> tuple[Event, ...] | None:
    if not (sample.messages or sample.events):
        return None
    retries = [Retry() for _ in sample.error_retries or ()]
    return (*retries, *events_of(sample.events, sample.messages))


def _n_turns(sample: Sample[Any]) -> int | None:
    if sample.turn_count is not None:
        return sample.turn_count
    return sum(turn.role == "assistant" for turn in sample.messages) or None


def _failure_type(sample: Sample[Any], outcome: Outcome) -> str | None:
    if sample.limit and sample.limit.type and outcome is not Outcome.ERROR:
        return failure_label(f"{sample.limit.type}_limit")
    return None if outcome is Outcome.SCORED else outcome.value


def _question(sample: Sample[Any]) -> str:
    if isinstance(sample.input, str):
        return sample.input
    return "\n".join(message.text() for message in sample.input)


def _answer_key(sample: Sample[Any]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Letters are resolved to their options, so that shuffled options are the same item."""
    targets, options = sample.targets, sample.choices
    if not options:
        return tuple(sorted(targets)), ()
    by_letter = {chr(ord("A") + position): option for position, option in enumerate(options)}
    answers = [by_letter.get(target, target) for target in targets]
    return tuple(sorted(answers)), tuple(sorted(options))


@lru_cache(maxsize=1024)
def _hash_of_key(answers: tuple[str, ...], options: tuple[str, ...]) -> str:
    return fingerprint([answers, options])


def _reply(sample: Sample[Any], choice: Choice) -> str | None:
    """All that a scorer could judge, or None where that is more than the last reply."""
    if choice.message is None or sample.has_used_tools:
        return None
    return choice.message.text()


def _hash_reply(sample: Sample[Any], reply: str) -> str:
    # The same letter means another option once the options are shuffled.
    return hash_text("\n".join([reply, *(sample.choices or [])]))


def _outcome(sample: Sample[Any], choice: Choice) -> Outcome:
    if sample.limit:
        return Outcome.TIMEOUT if sample.limit.type in TIME_LIMITS else Outcome.TRUNCATED
    return Outcome.TRUNCATED if choice.stop_reason in CUT_SHORT else Outcome.SCORED
