"""Decides which items of two runs are the same question. Content comes first, and ids last."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from scorelake.analysis.items import Items
from scorelake.stats.arrays import Integers

Edit = Literal["question", "answer_key", "other_fields"]


@dataclass(frozen=True, kw_only=True)
class ItemCounts:
    """None where the items are not known."""

    n_common: int | None = None
    n_edited: int | None = None
    n_edited_questions: int | None = None
    n_edited_keys: int | None = None
    n_removed: int | None = None
    n_added: int | None = None


@dataclass(frozen=True)
class Matching:
    """Positions in the old and the new items. Pairs are rows of (old, new)."""

    paired_by: Literal["content", "id"]
    common: Integers
    edited: Integers
    edits: tuple[Edit, ...]
    removed: Integers
    added: Integers
    renumbered: Integers
    """The common pairs whose id changed."""

    @property
    def counts(self) -> ItemCounts:
        return ItemCounts(
            n_common=len(self.common),
            n_edited=len(self.edited),
            n_edited_questions=self.edits.count("question"),
            n_edited_keys=self.edits.count("answer_key"),
            n_removed=len(self.removed),
            n_added=len(self.added),
        )

    @property
    def is_same_set(self) -> bool:
        return not (len(self.edited) or len(self.removed) or len(self.added))


class _Unpaired:
    """The positions that have no partner yet."""

    def __init__(self, n_old: int, n_new: int) -> None:
        self.old = list(range(n_old))
        self.new = list(range(n_new))

    def pair(
        self, old_keys: Sequence[Hashable], new_keys: Sequence[Hashable]
    ) -> list[tuple[int, int]]:
        """Pairs those with equal keys. A key of None pairs with nothing."""
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for position in self.new:
            if new_keys[position] is not None:
                waiting[new_keys[position]].append(position)
        pairs = [
            (position, partners.popleft())
            for position in self.old
            if (partners := waiting.get(old_keys[position]))
        ]
        taken_old, taken_new = {old for old, _ in pairs}, {new for _, new in pairs}
        self.old = [position for position in self.old if position not in taken_old]
        self.new = [position for position in self.new if position not in taken_new]
        return pairs


def match_items(old: Items, new: Items) -> Matching:
    unpaired = _Unpaired(len(old), len(new))
    old_ids, new_ids = old.id.tolist(), new.id.tolist()
    has_content = old.has_content and new.has_content
    renumbered: list[tuple[int, int]] = []
    edited: list[tuple[int, int]] = []
    if has_content:
        # Equal content under the same id goes first, which keeps duplicate questions apart.
        common = unpaired.pair(_content_with_ids(old), _content_with_ids(new))
        renumbered = unpaired.pair(old.content.tolist(), new.content.tolist())
        edited = unpaired.pair(_unique_questions(old), _unique_questions(new))
        have_ids_held = not renumbered and all(old_ids[i] == new_ids[j] for i, j in edited)
        if common and have_ids_held:
            edited += unpaired.pair(old_ids, new_ids)
    else:
        common = unpaired.pair(old_ids, new_ids)
    return Matching(
        paired_by="content" if has_content else "id",
        common=_as_rows(common + renumbered),
        edited=_as_rows(edited),
        edits=tuple(_edit(old, i, new, j) for i, j in edited),
        removed=np.array(unpaired.old, dtype=np.int64),
        added=np.array(unpaired.new, dtype=np.int64),
        renumbered=_as_rows(renumbered),
    )


def _content_with_ids(items: Items) -> list[tuple[int, int]]:
    return list(zip(items.content.tolist(), items.id.tolist(), strict=True))


def _unique_questions(items: Items) -> list[int | None]:
    """A stem such as "Which of these is true?" heads many items, and so identifies none."""
    questions = items.question.tolist()
    uses = Counter(questions)
    return [question if question and uses[question] == 1 else None for question in questions]


def _edit(old: Items, i: int, new: Items, j: int) -> Edit:
    if old.question[i] != new.question[j]:
        return "question"
    return "answer_key" if old.answer_key[i] != new.answer_key[j] else "other_fields"


def _as_rows(pairs: list[tuple[int, int]]) -> Integers:
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)
