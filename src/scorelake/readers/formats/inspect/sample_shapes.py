"""A sample as Inspect writes it."""

from typing import Any, Generic

import msgspec

from scorelake.readers.formats.inspect.transcript import Entry, Turn, Undecoded
from scorelake.readers.values import Count

MEDIA_REMOVED = "<base64-data-removed>"
"""Stands for an image, a sound or a document in a log written with `log_images` off."""
NO_ANSWER = "N"
WRONG_FORMAT = "invalid_response_format"
NOTHING_TO_SCORE = (WRONG_FORMAT, "no_response")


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
    completion: Any = None

    @property
    def first_choice(self) -> Choice:
        return self.choices[0] if self.choices else Choice()


class Score(msgspec.Struct, gc=False):
    value: Any = None
    answer: Any = None
    reason: Any = None


class Usage(msgspec.Struct):
    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int | None = None
    input_tokens_cache_read: int | None = None
    input_tokens_cache_write: int | None = None
    total_cost: float | None = None

    @property
    def all_input_tokens(self) -> int:
        """Older releases count some providers' cached tokens as input too, as the total shows."""
        cached = (self.input_tokens_cache_read or 0) + (self.input_tokens_cache_write or 0)
        with_cached = self.input_tokens + cached
        is_counted_twice = 0 < (self.total_tokens or 0) < with_cached + self.output_tokens
        return self.input_tokens if is_counted_twice else with_cached


class Limit(msgspec.Struct):
    type: str | None = None


class Unread(msgspec.Struct):
    """An object that is only counted."""


class Pools(msgspec.Struct, Generic[Undecoded]):
    messages: list[Undecoded] = []
    """Those that calls to a model refer to by position."""


class Sample(msgspec.Struct, Generic[Undecoded]):
    id: int | str
    epoch: int = 1
    input: str | list[Message] = ""
    choices: list[str] | None = None
    target: str | list[str] = ""
    messages: list[Turn[Undecoded]] = []
    output: Output | None = None
    scores: dict[str, Score] | None = None
    metadata: dict[str, Any] | None = None
    model_usage: dict[str, Usage] = {}
    total_time: float | None = None
    error: Any = None
    limit: Limit | None = None
    events: list[Entry[Undecoded]] = []
    error_retries: list[Unread] | None = None
    turn_count: Count | None = None
    invalidation: Unread | None = None
    attachments: dict[str, Undecoded] | None = None
    events_data: Pools[Undecoded] | None = None

    @property
    def targets(self) -> list[str]:
        return [self.target] if isinstance(self.target, str) else self.target

    @property
    def has_used_tools(self) -> bool:
        return "tool" in [turn.role for turn in self.messages]


def _part_text(part: object) -> str:
    if isinstance(part, dict):
        kind = str(part.get("type"))
        return str(part.get(kind, kind))
    return str(part)
