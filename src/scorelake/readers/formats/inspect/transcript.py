"""A sample's transcript: its calls to models and its agent events. Its text is left undecoded."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar, cast

import msgspec

from scorelake.errors import LogError
from scorelake.readers.agents.events import (
    Event,
    HumanIntervention,
    ToolCall,
    WindowSwitch,
    kind_of,
)

OWN_SOURCE = "scorelake"
"""A task logs a native event with `transcript().info(event, source="scorelake")`."""
ALLOWED = {"approve": True, "modify": True, "reject": False, "terminate": False}
TELLING = {"tool", "approval", "compaction", "input"}
"""Any other entry tells of an agent only through its source or its approver."""


Undecoded = TypeVar("Undecoded")
"""`msgspec.Raw`, or `Any` in a log with a bare NaN, which only the standard decoder reads."""


class Turn(msgspec.Struct, Generic[Undecoded], gc=False):
    role: str | None = None
    source: Any = None
    content: Undecoded = cast(Any, None)
    error: Any = None


class Entry(msgspec.Struct, Generic[Undecoded], gc=False):
    """One of Inspect's events. Kinds differ in what they keep under one key, hence `Any`."""

    event: str = ""
    id: Any = None
    source: Any = None
    data: Any = None
    error: Any = None
    failed: Any = None
    approver: Any = None
    decision: Any = None
    call: "Call | None" = None
    type: Any = None
    name: Any = None
    model: Any = None
    role: Any = None
    input: Undecoded = cast(Any, None)
    input_refs: Any = None
    tools: Undecoded = cast(Any, None)
    output: Undecoded = cast(Any, None)
    sample: "Given | None" = None


class Given(msgspec.Struct, gc=False):
    """A sample as the dataset has it."""

    metadata: dict[str, Any] | None = None


class Call(msgspec.Struct, gc=False):
    id: Any = None


class Grading(NamedTuple):
    """A scorer's call to a model."""

    scorer: str
    role: str | None
    model: str


class Calls(msgspec.Struct, gc=False):
    opening: Entry[Any] | None
    """The first call to the model under test, unless another model had a say in it."""
    gradings: tuple[Grading, ...]
    has_scorer_raised: bool


def calls_in(entries: Sequence[Entry[Any]], model: str) -> Calls:
    first = scorer = has_scorer_raised = None
    is_scoring = False
    gradings = []
    for entry in entries:
        kind = entry.event
        if kind == "model":
            if scorer:
                role = entry.role if isinstance(entry.role, str) else None
                gradings.append(Grading(scorer, role, str(entry.model)))
            elif first is None:
                first = entry
        elif kind == "error":
            if has_scorer_raised is None:
                has_scorer_raised = scorer is not None
        elif entry.type == "scorer":
            # An agent may call the scorer as it works. Older releases have steps in place of spans.
            if is_scoring or kind == "step":
                scorer = str(entry.name)
        elif entry.name == "scorers":
            is_scoring = True
    is_opening = first is not None and first.model == model and not first.role
    return Calls(first if is_opening else None, tuple(gradings), bool(has_scorer_raised))


def events_of(entries: Sequence[Entry[Any]], turns: Sequence[Turn[Any]]) -> list[Event]:
    telling = [each for each in entries if each.event in TELLING or each.source or each.approver]
    if not telling:
        return _calls_in_messages(turns)
    events = _logged_events(telling)
    has_calls = any(isinstance(event, ToolCall) for event in events)
    return events if has_calls else events + _calls_in_messages(turns)


def _logged_events(entries: Sequence[Entry[Any]]) -> list[Event]:
    """Where the task logs a kind of event itself, Inspect's account of that kind is dropped."""
    own = {at: _own_event(entry) for at, entry in enumerate(entries) if _is_own(entry)}
    own_kinds = {kind_of(event) for event in own.values()}
    allowed = {
        str(entry.call.id): ALLOWED.get(str(entry.decision))
        for entry in entries
        if entry.event == "approval" and entry.call
    }
    events = []
    for at, entry in enumerate(entries):
        if at in own:
            events.append(own[at])
        elif (event := _translated(entry, allowed)) and kind_of(event) not in own_kinds:
            events.append(event)
    return events


def _is_own(entry: Entry[Any]) -> bool:
    return entry.event == "info" and entry.source == OWN_SOURCE


def _own_event(entry: Entry[Any]) -> Event:
    try:
        return msgspec.convert(entry.data, cast(type[Event], Event))
    except msgspec.ValidationError as error:
        what = f'has an info event with the source "{OWN_SOURCE}" that is not valid: {error}.'
        raise LogError(what, fix="Log events as the native run log has them.") from None


def _translated(entry: Entry[Any], allowed: Mapping[str, bool | None]) -> Event | None:
    if entry.event == "tool":
        succeeded = not (entry.error or entry.failed)
        return ToolCall(tool="", succeeded=succeeded, authorised=allowed.get(str(entry.id)))
    if entry.event == "compaction":
        return WindowSwitch()
    is_by_a_person = entry.approver == "human" or entry.source == "user_cancel"
    return HumanIntervention() if is_by_a_person or entry.event == "input" else None


def _calls_in_messages(turns: Sequence[Turn[Any]]) -> list[Event]:
    """An agent that runs its own tools leaves only their results, and no word of their success."""
    return [
        ToolCall(tool="", succeeded=False if turn.error else None)
        for turn in turns
        if turn.role == "tool"
    ]
