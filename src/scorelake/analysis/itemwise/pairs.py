"""The items of two scores side by side, paired as `compare` pairs them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar, get_args

import numpy as np

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.itemwise.score_items import Fields, ItemAttempt, ScoreItems
from scorelake.analysis.itemwise.texts import Texts
from scorelake.analysis.itemwise.unlisted import without_item_scores
from scorelake.analysis.matching import match_items
from scorelake.analysis.rows import ModelScore
from scorelake.schemas import AttemptText
from scorelake.stats.arrays import Flags, Floats, Integers

Pairing = Literal["common", "edited", "added", "removed"]
Thing = TypeVar("Thing")

PAIRINGS: tuple[Pairing, ...] = get_args(Pairing)
ABSENT = -1
MOST_AT_ODDS = 0.1
"""A value that differs between the sides on more of the items is about the run, not the item."""


@dataclass(frozen=True)
class Replies:
    """One item's attempts on each side."""

    old: Sequence[ItemAttempt]
    new: Sequence[ItemAttempt]

    @property
    def asked(self) -> AttemptText:
        """For its question, options and key: the new side's, where that has them."""
        first = None
        for attempt in (*self.new, *self.old):
            if attempt.text and attempt.text.question:
                return attempt.text
            first = first or attempt.text
        return first or AttemptText()


class ItemPairs:
    """A row is an item of either side, in the order of the ids. With no old side, all are added."""

    def __init__(
        self, evidence: Evidence, texts: Texts, old: ModelScore | None, new: ModelScore
    ) -> None:
        for score in filter(None, (old, new)):
            if not score.has_items:
                raise without_item_scores(evidence.tables, score)
        self.texts, self._tables = texts.for_another_question(), evidence.tables
        self.old = ScoreItems(evidence, self.texts, old) if old else None
        self.new = ScoreItems(evidence, self.texts, new)
        across_harnesses = evidence.are_across_harnesses(old or new, new)
        self.old_rows, self.new_rows, self._pairings = self._paired(across_harnesses)
        self._replies: dict[int, Replies] = {}

    def __len__(self) -> int:
        return len(self.new_rows)

    def are(self, pairing: Pairing) -> Flags:
        return np.asarray(self._pairings == PAIRINGS.index(pairing))

    def pairing(self, row: int) -> Pairing:
        return PAIRINGS[int(self._pairings[row])]

    @cached_property
    def old_values(self) -> Floats:
        """NaN where the side lacks the item, or has no score that counts."""
        return _values(self.old, self.old_rows)

    @cached_property
    def new_values(self) -> Floats:
        return _values(self.new, self.new_rows)

    @cached_property
    def common(self) -> Integers:
        """The rows on which `compare` sets the two side by side."""
        return np.flatnonzero(self.are("common") & np.isfinite(self.new_values - self.old_values))

    def ids(self, rows: Integers) -> list[str]:
        old, new = self._of_both(ScoreItems.ids, rows)
        return [after or before or "" for before, after in zip(old, new, strict=True)]

    @cached_property
    def source_paths(self) -> dict[str, str]:
        """The log of each run."""
        return dict(self._tables.execute("select run_id, source_path from runs").fetchall())

    @cached_property
    def fields(self) -> list[Fields]:
        """For every row, those that the lake stores."""
        return self.fields_of(np.arange(len(self)))

    @cached_property
    def field_names(self) -> set[str]:
        return {name for each in self.fields for name in each}

    def fields_of(self, rows: Integers) -> list[Fields]:
        old, new = self._of_both(ScoreItems.fields, rows)
        sides = [(before or {}, after or {}) for before, after in zip(old, new, strict=True)]
        at_odds = Counter(
            name
            for before, after in sides
            if before != after
            for name, value in after.items()
            if before.get(name, value) != value
        )
        of_runs = {name for name, n in at_odds.items() if n > MOST_AT_ODDS * len(rows)}
        return [
            after
            if before == after and not of_runs
            else {name: value for name, value in {**before, **after}.items() if name not in of_runs}
            for before, after in sides
        ]

    def replies(self, rows: Integers) -> list[Replies]:
        """This reads the logs, once for each row."""
        unread = np.array([row for row in rows.tolist() if row not in self._replies], np.int64)
        old, new = self._of_both(ScoreItems.attempts, unread)
        for row, before, after in zip(unread.tolist(), old, new, strict=True):
            self._replies[row] = Replies(before or (), after or ())
        return [self._replies[row] for row in rows.tolist()]

    def _of_both(
        self, look_up: Callable[[ScoreItems, Integers], list[Thing]], rows: Integers
    ) -> tuple[list[Thing | None], list[Thing | None]]:
        def of_side(side: ScoreItems | None, own: Integers) -> list[Thing | None]:
            found = iter(look_up(side, own[own != ABSENT]) if side else ())
            return [None if row == ABSENT else next(found) for row in own.tolist()]

        return of_side(self.old, self.old_rows[rows]), of_side(self.new, self.new_rows[rows])

    def _paired(self, across_harnesses: bool) -> tuple[Integers, Integers, Integers]:
        new_rows = np.argsort(self.new.ranks)
        partners = np.full(len(new_rows), ABSENT)
        pairings = np.full(len(new_rows), PAIRINGS.index("added"))
        removed = new_rows[:0]
        if self.old:
            matching = match_items(self.old.items, self.new.items, across_harnesses)
            for pairing, rows in enumerate((matching.common, matching.edited)):
                partners[rows[:, 1]], pairings[rows[:, 1]] = rows[:, 0], pairing
            removed = matching.removed[np.argsort(self.old.ranks[matching.removed])]
        return (
            np.append(partners[new_rows], removed),
            np.append(new_rows, np.full(len(removed), ABSENT)),
            np.append(pairings[new_rows], np.full(len(removed), PAIRINGS.index("removed"))),
        )


def _values(side: ScoreItems | None, rows: Integers) -> Floats:
    return np.where(rows == ABSENT, np.nan, side.values[rows] if side else np.nan)
