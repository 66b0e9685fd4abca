"""An attempt's events, counted into its agent record."""

from collections import Counter
from collections.abc import Collection, Sequence

from scorelake.readers.agents.events import Checkpoint, Event, ToolCall, kind_of
from scorelake.schemas import Attempt


def with_event_counts(
    attempt: Attempt, events: Sequence[Event], watched: Collection[str]
) -> Attempt:
    """A kind of event that is absent counts as 0 only if the harness `watched` for it."""
    if not events and not watched:
        return attempt
    counts = dict.fromkeys(watched, 0) | Counter(kind_of(event) for event in events)
    calls = [event for event in events if isinstance(event, ToolCall)]
    n_missed = sum(isinstance(event, Checkpoint) and not event.reached for event in events)
    return attempt._replace(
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
