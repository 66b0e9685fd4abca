"""The `items` and `breakdown` commands for one pair of scores, ready to paste."""

from collections.abc import Sequence

from msgspec import Struct

from scorelake.readers.commands import command_line


class Asking(Struct, frozen=True):
    old: str
    new: str
    options: Sequence[str]
    """All that it takes to arrive at the same two scores."""

    def items(self, show: str, conditions: Sequence[str] = ()) -> str:
        where = (word for condition in conditions for word in ("--where", condition))
        return self._line("items", "--show", show, *where)

    def breakdown(self) -> str:
        return self._line("breakdown")

    def _line(self, name: str, *own: str) -> str:
        return command_line(name, [self.old, self.new], [*self.options, *own])
