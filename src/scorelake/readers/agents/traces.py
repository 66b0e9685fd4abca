"""An attempt with its events, and those events counted into its agent record."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import msgspec

from scorelake.readers.agents.events import Checkpoint, Event, ToolCall, kind_of
from scorelake.schemas import Attempt


class Trace(msgspec.Struct, frozen=True, gc=False):
    attempt: Attempt
    events: Sequence[Event] | None
    """None where the log holds no list of events for this attempt."""


def with_event_counts(traces: Sequence[Trace], declared: Iterable[str] = ()) -> list[Trace]:
    """A kind of event that is absent counts as 0 only if the harness watched for it.

    It did if it `declared` so, or if it logged that kind for another attempt of the run.
    """
    always = set(declared)
    watched = always | {kind_of(event) for trace in traces for event in trace.events or ()}
    if not watched:
        return list(traces)
    return [
        Trace(_counted(trace, always if trace.events is None else watched), trace.events)
        for trace in traces
    ]


def _counted(trace: Trace, watched: Collection[str]) -> Attempt:
    events = trace.events or ()
    counts = dict.fromkeys(watched, 0) | Counter(kind_of(event) for event in events)
    calls = [event for event in events if isinstance(event, ToolCall)]
    n_missed = sum(isinstance(event, Checkpoint) and not event.reached for event in events)
    return trace.attempt.replace(
        n_checkpoints=counts.get("checkpoint"),
        n_checkpoints_missed=n_missed if "checkpoint" in counts else None,
        n_tool_calls=counts.get("tool_call"),
        n_tool_calls_failed=_n_failed(calls) if "tool_call" in counts else None,
        n_unauthorised=_n_unauthorised(calls) if "tool_call" in counts else None,
        n_interventions=counts.get("human_intervention"),
        n_retries=counts.get("retry"),
        n_window_switches=counts.get("window_switch"),
    )


def _n_failed(calls: Sequence[ToolCall]) -> int | None:
    results = [call.succeeded for call in calls]
    return None if None in results else results.count(False)


def _n_unauthorised(calls: Sequence[ToolCall]) -> int | None:
    """A call that nobody judged withholds a clean record, and hides no violation."""
    verdicts = [call.authorised for call in calls]
    return verdicts.count(False) or (None if None in verdicts else 0)
