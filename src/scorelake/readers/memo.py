"""Remembers what was worked out for an item, which the next model's log holds again."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

MOST_ITEMS = 100_000

Value = TypeVar("Value")


class ItemMemo(Generic[Value]):
    """Unlike `lru_cache` it keeps only a key's hash, since a question can be as long as a book."""

    def __init__(self, room: int = MOST_ITEMS) -> None:
        """It starts afresh once the sizes of its values add up to `room`."""
        self._known: dict[int, Value] = {}
        self._room, self._used = room, 0

    def get(self, key: Hashable, work_out: Callable[[], Value], size: int = 1) -> Value:
        digest = hash(key)
        try:
            return self._known[digest]
        except KeyError:
            if self._used >= self._room:
                self._known, self._used = {}, 0
        value = self._known[digest] = work_out()
        self._used += size
        return value
