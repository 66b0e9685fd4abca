"""Gathers the lines of one run, keeping hashes and dropping text as it goes."""

from dataclasses import replace

import msgspec
from msgspec import structs

from scorelake.errors import LogError
from scorelake.readers.agents.memory import with_memory_metrics
from scorelake.readers.agents.traces import Trace, with_event_counts
from scorelake.readers.formats.native.lines import (
    AttemptLine,
    EndLine,
    Metric,
    RunLine,
    own_settings,
    record_as_text,
)
from scorelake.readers.item_fields import item_fields
from scorelake.readers.own_records import (
    item_hash_of,
    pairing_hash_of,
    settings_of,
    with_first_as_headline,
)
from scorelake.readers.reader import UNNAMED_METRIC
from scorelake.readers.text_hashes import trimmed_hash
from scorelake.readers.trials import essentials, failure_label, mean_metric
from scorelake.readers.values import finite, time_from_iso
from scorelake.schemas import (
    HASH_LENGTH,
    Attempt,
    AttemptText,
    Ending,
    ItemField,
    LoggedMetric,
    LoggedRun,
    Metadata,
    Outcome,
    fingerprint,
    hash_text,
)

PLACES_PER_REPEAT = 10**12
MOST_PLACED_REPEATS = 1000


class OpenRun:
    def __init__(self, header: RunLine, keeps_text: bool) -> None:
        self.header = header
        self._keeps_text = keeps_text
        self._tries: dict[tuple[str, int], tuple[Trace, dict[str, float | None]]] = {}
        self._last_number: dict[str, int] = {}

    def add(self, line: AttemptLine, first_byte: int) -> None:
        item_id = str(line.item)
        last_number = self._last_number.get(item_id, 0)
        number = line.attempt or last_number + 1
        if (item_id, number) in self._tries:
            raise LogError(f"repeats attempt {number} of item {item_id!r}.")
        self._last_number[item_id] = max(number, last_number)
        scores = {metric: finite(value) for metric, value in line.scores.items()}
        place = first_byte if line.attempt or number == 1 else _place_of_repeat(first_byte, number)
        attempt = without_value(line, number, place, self._keeps_text)
        self._tries[item_id, number] = Trace(attempt, line.events), scores

    def close(self, end: EndLine) -> LoggedRun:
        header = self.header
        scored = (metric for _, scores in self._tries.values() for metric in scores)
        averaged = list(dict.fromkeys(scored)) or list(header.metrics) or [UNNAMED_METRIC]
        traces = self._traces()
        attempts = self._attempts(traces, averaged)
        run_id = self._run_id(end, attempts)
        has_totals_only = self._has_totals_only(end)
        if has_totals_only:
            averaged = [next(name for name in [*header.metrics, *end.scores] if name in end.scores)]
            attempts = [trace.attempt.replace(metric=averaged[0]) for trace in traces]
        names = dict.fromkeys([*header.metrics, *averaged, *end.scores])
        metrics = [self._metric(name, attempts, end.scores.get(name)) for name in names]
        if has_totals_only:
            metrics = [replace(metric, is_item_mean=False) for metric in metrics]
        metadata = Metadata(**record_as_text(header.record))
        repeats = metadata.repeats or ""
        step = {} if header.step is None else {"step": header.step}
        run = LoggedRun(
            run_id=run_id,
            model=header.model,
            benchmark=header.benchmark,
            metadata=metadata,
            metrics=with_first_as_headline(metrics),
            attempts=attempts,
            ending=Ending(end.status),
            started_at=time_from_iso(header.started_at),
            n_planned=header.n_planned,
            attempts_per_item=int(repeats) if repeats.isdecimal() and len(repeats) < 9 else 1,
            n_dataset=header.n_dataset,
            settings=settings_of(metadata, own_settings(header.record, header.settings | step)),
        )
        return with_memory_metrics(run, traces)

    def _run_id(self, end: EndLine, attempts: list[Attempt]) -> str:
        """Prompts and declines take part only where there are any, so other logs keep their ids."""
        lines = msgspec.to_builtins([self.header, end])
        prompts = [each.prompt_hash for each in attempts if each.prompt_hash]
        declined = [(each.item_id, each.attempt) for each in attempts if each.is_declined]
        return fingerprint("native", *lines, essentials(attempts), *prompts, *declined)

    def _has_totals_only(self, end: EndLine) -> bool:
        """As for BLEU. A run whose total is 0 may instead have failed on every item."""
        has_item_scores = any(scores for _, scores in self._tries.values())
        return not has_item_scores and any(map(finite, end.scores.values()))

    def _attempts(self, traces: list[Trace], metrics: list[str]) -> list[Attempt]:
        """An attempt with no score at all failed on every metric."""
        attempts = []
        for attempt in (trace.attempt for trace in traces):
            _, scores = self._tries[attempt.item_id, attempt.attempt]
            for metric, value in (scores or dict.fromkeys(metrics)).items():
                outcome = attempt.outcome
                if value is None and outcome is Outcome.SCORED:
                    outcome = Outcome.UNPARSED if attempt.is_declined else Outcome.ERROR
                elif outcome is Outcome.UNSCORED and value is not None and None in scores.values():
                    outcome = Outcome.SCORED  # it was another metric's scorer that failed
                attempts.append(
                    structs.replace(attempt, metric=metric, value=value, outcome=outcome)
                )
        return attempts

    def _traces(self) -> list[Trace]:
        traces = [trace for _, (trace, _) in sorted(self._tries.items())]
        if any(trace.attempt.is_auditable for trace in traces):
            traces = [_lacking_a_transcript(trace) for trace in traces]
        return with_event_counts(traces, self.header.event_types)

    def _metric(self, name: str, attempts: list[Attempt], total: float | None) -> LoggedMetric:
        declared = self.header.metrics.get(name, Metric())
        metric = mean_metric(name, attempts, total)
        if declared.range:
            low, high = declared.range
            is_binary = metric.is_binary and (low, high) == (0, 1)
            metric = replace(metric, range_low=low, range_high=high, is_binary=is_binary)
        elif not 0 <= (metric.reported_value or 0) <= 1:
            metric = replace(metric, range_low=None, range_high=None, is_binary=False)
        scorer = declared.scorer or record_as_text(self.header.record).get("scoring_method")
        return replace(metric, higher_is_better=declared.higher_is_better, scorer=scorer)


def _place_of_repeat(first_byte: int, number: int) -> int | None:
    """Only the lines before it say which attempt an unnumbered line is, so its place does too."""
    return first_byte + (number - 1) * PLACES_PER_REPEAT if number <= MOST_PLACED_REPEATS else None


def without_value(line: AttemptLine, number: int, place: int | None, keeps_text: bool) -> Attempt:
    input_hash = _hash(line.input, line.input_hash)
    target_hash = _hash(line.target, line.target_hash)
    pairing = pairing_hash_of(line.input, line.target) or line.pairing_hash
    return Attempt(
        item_id=str(line.item),
        metric=UNNAMED_METRIC,
        value=None,
        outcome=line.outcome or Outcome.SCORED,
        attempt=number,
        item_hash=input_hash and item_hash_of(input_hash, target_hash),
        input_hash=input_hash,
        target_hash=target_hash,
        output_hash=_hash(line.output, line.output_hash),
        trimmed_hash=trimmed_hash(line.output, hash_text) or _hash(None, line.trimmed_hash),
        cluster=None if line.cluster is None else hash_text(str(line.cluster)),
        item_date=time_from_iso(line.item_date),
        input_tokens=line.input_tokens,
        output_tokens=line.output_tokens,
        seconds=line.seconds,
        cost_usd=line.cost_usd,
        is_completed=line.completed,
        n_turns=line.turns,
        failure_type=failure_label(line.failure_type),
        is_auditable=True if line.transcript else None,
        prompt_hash=_hash(line.prompt, line.prompt_hash),
        bare_hash=pairing,
        posed_hash=pairing,
        place=place,
        is_declined=line.declined,
        fields=_fields(line) if line.fields else None,
        text=_text(line) if keeps_text else None,
    )


def _text(line: AttemptLine) -> AttemptText:
    question = line.prompt if line.input is None else line.input
    return AttemptText(question=question, target=line.target, reply=line.output, answer=line.answer)


def _fields(line: AttemptLine) -> tuple[ItemField, ...] | None:
    """Where the log has only hashes, they still show a value that is the whole of a text."""
    text = _text(line)
    given = line.input_hash, line.target_hash, line.output_hash, line.trimmed_hash
    hashes = [each[:HASH_LENGTH] for each in given if each]
    offered = item_fields(line.fields or {}, (text.question, text.target, text.reply, text.answer))
    fields = [
        each._replace(is_in_text=True)
        if each.name in line.quoted_fields or (hashes and hash_text(each.value) in hashes)
        else each
        for each in offered
    ]
    return tuple(fields) or None


def _lacking_a_transcript(trace: Trace) -> Trace:
    """In a run that names transcripts, an attempt that names none cannot be audited."""
    if trace.attempt.is_auditable:
        return trace
    return Trace(trace.attempt.replace(is_auditable=False), trace.events)


def _hash(text: str | None, given: str | None) -> str | None:
    return hash_text(text) if text is not None else given and given[:HASH_LENGTH]
