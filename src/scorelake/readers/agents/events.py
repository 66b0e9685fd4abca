"""What can happen during an attempt. Events hold labels and verdicts, never a task's text."""

from typing import Annotated

from msgspec import Meta, Struct

from scorelake.readers.values import Count

Amount = Annotated[float, Meta(ge=0, le=1e15)]


class _Event(
    Struct, tag_field="type", kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    at: Annotated[Amount, Meta(description="Seconds since the attempt began.")] | None = None
    seconds: Amount | None = None
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cost_usd: Amount | None = None


class ToolCall(_Event, tag="tool_call"):
    """A call of a tool: whether it worked, and whether the task's rules allowed it."""

    tool: str
    succeeded: bool | None = None
    authorised: bool | None = None


class Checkpoint(_Event, tag="checkpoint"):
    """A milestone of the task. Log the missed ones too."""

    name: str
    reached: bool


class HumanIntervention(_Event, tag="human_intervention"):
    """A person stepped in."""

    reason: str | None = None


class Retry(_Event, tag="retry"):
    """A step was tried again within the attempt."""

    reason: str | None = None


class WindowSwitch(_Event, tag="window_switch"):
    """The context was cut, summarised or replaced. Later events lie in the next window."""

    strategy: str | None = None
    tokens_before: Count | None = None
    tokens_after: Count | None = None


class Note(_Event, tag="note"):
    """Something was written to memory, and whether it was true."""

    key: str | None = None
    correct: bool | None = None


class Recall(_Event, tag="recall"):
    """Something earlier was asked for. `polluted` means that a false or stale note was used."""

    key: str | None = None
    correct: bool | None = None
    polluted: bool | None = None
    from_window: Annotated[Count, Meta(description="The first window is 1.")] | None = None


class StateCheck(_Event, tag="state_check"):
    """A program compared the agent's state with the true one."""

    consistent: bool
    name: str | None = None


class Interruption(_Event, tag="interruption"):
    """The work was broken off. One that no resume follows was not recovered from."""

    reason: str | None = None


class Resume(_Event, tag="resume"):
    """The work went on after the last interruption, and whether from the right state."""

    recovered: bool | None = None


Event = (
    ToolCall
    | Checkpoint
    | HumanIntervention
    | Retry
    | WindowSwitch
    | Note
    | Recall
    | StateCheck
    | Interruption
    | Resume
)


def kind_of(event: Event) -> str:
    """The event's `type`, as it is written in a log."""
    return str(event.__struct_config__.tag)
