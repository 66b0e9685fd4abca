"""Cross-context memory, measured on the attempts that switched context window.

An attempt takes part in a metric only where its events give a verdict on it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from statistics import fmean

from scorelake.readers.agents.events import (
    Event,
    Interruption,
    Note,
    Recall,
    Resume,
    StateCheck,
    WindowSwitch,
)
from scorelake.readers.agents.traces import Trace
from scorelake.readers.values import total_tokens
from scorelake.schemas import MEMORY_PREFIX, Attempt, LoggedMetric, LoggedRun, Outcome

CUT_OFF = (Outcome.ERROR, Outcome.TIMEOUT, Outcome.TRUNCATED)


@dataclass(frozen=True)
class _Measure:
    name: str
    definition: str
    value_of: Callable[[Trace], float | None]
    higher_is_better: bool = True


def with_memory_metrics(run: LoggedRun, traces: Iterable[Trace]) -> LoggedRun:
    """`traces` have had their events counted. A score of the log's own keeps its name."""
    switched = [trace for trace in traces if trace.attempt.n_window_switches]
    if not switched:
        return run
    metrics, attempts = list(run.metrics), list(run.attempts)
    taken = {metric.metric for metric in metrics}
    for measure in _measures(switched):
        metric = _metric(measure)
        values = [(trace.attempt, measure.value_of(trace)) for trace in switched]
        scored = [_scored(each, metric, value) for each, value in values if value is not None]
        if scored and metric.metric not in taken:
            metrics.append(metric)
            attempts += scored
    return replace(run, metrics=metrics, attempts=attempts)


def _measures(traces: Sequence[Trace]) -> Iterator[_Measure]:
    """Some metrics can infer one verdict but not its opposite, so they need the log's own too."""
    events = [event for trace in traces for event in trace.events or ()]
    if any(each.attempt.is_completed is not None or each.attempt.n_checkpoints for each in traces):
        yield _Measure("completion", "finished with no checkpoint missed", _completion)
    yield _Measure("state_consistency", "share of state checks passed", _state_consistency)
    yield _Measure("retrieval", "share of recalls that were right", _retrieval)
    if any(isinstance(event, Recall) and event.polluted is not None for event in events):
        yield _Measure("pollution", "share of recalls misled by a note", _pollution, False)
    verdicts = {event.recovered for event in events if isinstance(event, Resume)}
    if verdicts != {None}:
        yield _Measure("recovery", "share of interruptions recovered from", _recovery)
    is_priced = any(_is_memory_work(event) and event.cost_usd is not None for event in events)
    unit, cost = ("dollars", attrgetter("cost_usd")) if is_priced else ("tokens", _tokens)
    yield _Measure("cost_overhead", f"share of {unit} spent", partial(_overhead, cost), False)
    time_spent = partial(_overhead, attrgetter("seconds"))
    yield _Measure("latency_overhead", "share of time spent", time_spent, False)


def _metric(measure: _Measure) -> LoggedMetric:
    return LoggedMetric(
        metric=MEMORY_PREFIX + measure.name,
        range_low=0.0,
        range_high=1.0,
        higher_is_better=measure.higher_is_better,
        scorer=f"memory events: {measure.definition}",
        is_auxiliary=True,
    )


def _scored(attempt: Attempt, metric: LoggedMetric, value: float) -> Attempt:
    """Usage stays with the task's own scores, where it covers every attempt."""
    return Attempt(
        item_id=attempt.item_id,
        metric=metric.metric,
        value=value,
        attempt=attempt.attempt,
        item_hash=attempt.item_hash,
        input_hash=attempt.input_hash,
        target_hash=attempt.target_hash,
        cluster=attempt.cluster,
        item_date=attempt.item_date,
        place=attempt.place,
        text=attempt.text,
    )


def _completion(trace: Trace) -> float | None:
    attempt = trace.attempt
    if attempt.is_completed is None and attempt.outcome in CUT_OFF:
        return 0.0
    if attempt.is_completed is False or attempt.n_checkpoints_missed:
        return 0.0
    return 1.0 if attempt.is_completed or attempt.n_checkpoints else None


def _state_consistency(trace: Trace) -> float | None:
    later = (event for _, event in _after_a_switch(trace))
    return _share(event.consistent for event in later if isinstance(event, StateCheck))


def _retrieval(trace: Trace) -> float | None:
    return _share(recall.correct for recall in _recalls(trace))


def _pollution(trace: Trace) -> float | None:
    return _share(_is_polluted(recall) for recall in _recalls(trace))


def _is_polluted(recall: Recall) -> bool | None:
    return False if recall.polluted is None and recall.correct else recall.polluted


def _recovery(trace: Trace) -> float | None:
    verdicts: list[bool | None] = []
    for event in trace.events or ():
        if isinstance(event, Interruption):
            verdicts.append(False)
        elif isinstance(event, Resume) and verdicts:
            verdicts[-1] = event.recovered
    return _share(verdicts)


def _overhead(amount: Callable[[Attempt | Event], float | None], trace: Trace) -> float | None:
    whole = amount(trace.attempt)
    parts = (amount(event) for event in trace.events or () if _is_memory_work(event))
    known = [part for part in parts if part is not None]
    return sum(known) / whole if known and whole else None


def _is_memory_work(event: Event) -> bool:
    return isinstance(event, WindowSwitch | Note | Recall)


def _tokens(spender: Attempt | Event) -> float | None:
    return total_tokens([spender.input_tokens, spender.output_tokens])


def _recalls(trace: Trace) -> Iterator[Recall]:
    """To repeat something from the current window takes no memory."""
    for window, event in _after_a_switch(trace):
        if isinstance(event, Recall) and (event.from_window or 1) < window:
            yield event


def _after_a_switch(trace: Trace) -> Iterator[tuple[int, Event]]:
    window = 1
    for event in trace.events or ():
        window += isinstance(event, WindowSwitch)
        if window > 1:
            yield window, event


def _share(verdicts: Iterable[bool | None]) -> float | None:
    known = [verdict for verdict in verdicts if verdict is not None]
    return fmean(known) if known else None
