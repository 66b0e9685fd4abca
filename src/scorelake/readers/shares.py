"""How several processes read one large log: each takes a share, and one joins what they found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Share:
    position: int
    out_of: int

    def block_of(self, things: Sequence[Thing]) -> Sequence[Thing]:
        """The blocks of all shares, one after another, are the whole sequence."""
        start = len(things) * self.position // self.out_of
        return things[start : len(things) * (self.position + 1) // self.out_of]

    def turns_in(self, things: Iterable[Thing]) -> Iterator[Thing]:
        """Every so many, for a stream whose length is not known."""
        return islice(things, self.position, None, self.out_of)


WHOLE = Share(0, 1)
