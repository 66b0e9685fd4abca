"""Three ways to cross from one context window to the next. They differ only in what they keep."""

from collections.abc import Awaitable, Callable, Sequence

from depot import Depot, answer_in
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessage, ChatMessageUser
from inspect_ai.tool import Tool, ToolDef

Ask = Callable[[str], Awaitable[str]]
"""Puts one request to the model, in the window that is about to close."""

MOST_HITS = 8


def log_event(kind: str, **fields: str | float | bool | None) -> None:
    """An event of scorelake's native run log, kept in Inspect's transcript."""
    transcript().info({"type": kind, **fields}, source="scorelake")


class Strategy:
    name: str
    instructions = ""

    def tools(self) -> list[Tool]:
        return []

    def stored(self) -> str:
        """What it has written down, and so what could mislead the model."""
        return ""

    async def carry_over(self, steps: Sequence[list[ChatMessage]], ask: Ask) -> list[ChatMessage]:
        """What the next window begins with. `steps` holds the messages of each step so far."""
        raise NotImplementedError


class Truncation(Strategy):
    """Keeps the last few steps word for word."""

    name = "truncation"

    def __init__(self, kept_steps: int) -> None:
        self._kept_steps = kept_steps

    async def carry_over(self, steps: Sequence[list[ChatMessage]], ask: Ask) -> list[ChatMessage]:
        kept = steps[max(len(steps) - self._kept_steps, 0) :]
        return [message for step in kept for message in step]


class Summary(Strategy):
    """Keeps the model's own summary of the window, cut to a fixed length."""

    name = "summary"

    def __init__(self, n_characters: int) -> None:
        self._n_characters = n_characters
        self._summaries: list[str] = []

    def stored(self) -> str:
        return "\n".join(self._summaries)

    async def carry_over(self, steps: Sequence[list[ChatMessage]], ask: Ask) -> list[ChatMessage]:
        written = await ask(
            f"Summarise all that you will need later, in at most {self._n_characters} characters. "
            "Everything else will be forgotten."
        )
        self._summaries.append(written[: self._n_characters])
        return [ChatMessageUser(content=f"Your summary of the work so far:\n{self._summaries[-1]}")]


class ExternalMemory(Strategy):
    """Keeps no message, but append-only notes, the state of the work, and a searchable record."""

    name = "external"
    instructions = (
        "Your notes outlast the context: note the carrier under the key `carrier`, and each "
        "tracking number under its order. You can also search everything that has happened."
    )

    def __init__(self, depot: Depot, history: Sequence[ChatMessage]) -> None:
        self._depot = depot
        self._history = history
        self._notes: list[str] = []

    def tools(self) -> list[Tool]:
        async def note(key: str, value: str) -> str:
            """Add a note. Notes cannot be changed; a later one on the same key overrides.

            Args:
                key: What the note is about.
                value: What to remember.
            """
            self.add_note(key, value)
            return "Noted."

        async def search(text: str) -> str:
            """Find the latest instructions and shipping results that contain some text.

            Args:
                text: The text to look for, such as an order.
            """
            raw = (each.text for each in self._history if _is_raw_event(each))
            hits = [line for line in raw if text.lower() in line.lower()]
            return "\n".join(["Found, oldest first:", *hits[-MOST_HITS:]])

        return [ToolDef(note, name="note").as_tool(), ToolDef(search, name="search").as_tool()]

    def add_note(self, key: str, value: str) -> None:
        self._notes.append(f"{key}: {value}")
        truth = self._depot.truth(key)
        log_event("note", key=key, correct=answer_in(value) == truth.lower() if truth else None)

    def stored(self) -> str:
        return "\n".join(self._notes)

    async def carry_over(self, steps: Sequence[list[ChatMessage]], ask: Ask) -> list[ChatMessage]:
        latest = steps[-1][0].text
        state = f"{self._depot.status()}\nLatest instruction: {latest}"
        return [ChatMessageUser(content=f"Your notes, oldest first:\n{self.stored()}\n\n{state}")]


def _is_raw_event(message: ChatMessage) -> bool:
    return message.role == "user" or (message.role == "tool" and message.function == "ship")
