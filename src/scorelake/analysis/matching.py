"""Decides which items of two runs are the same question. Content comes first, and ids last."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import product
from typing import Literal

import numpy as np
from msgspec import Struct

from scorelake.analysis.changes import ItemCounts
from scorelake.analysis.items import Items
from scorelake.stats.arrays import Integers

Edit = Literal["question", "answer_key", "other_fields"]


class Matching(Struct, frozen=True):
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


def match_items(old: Items, new: Items, across_harnesses: bool = False) -> Matching:
    is_one_set = np.array_equal(old.content, new.content) and np.array_equal(old.id, new.id)
    if is_one_set and old.has_content:  # the usual case, which needs no search
        rows, no_rows = np.arange(len(old)), _as_rows([])
        none = no_rows[:, 0]
        return Matching("content", np.column_stack([rows, rows]), no_rows, (), none, none, no_rows)
    unpaired = _Unpaired(len(old), len(new))
    old_ids, new_ids = old.id.tolist(), new.id.tolist()
    has_content = old.has_content and new.has_content
    edited: list[tuple[int, int]] = []
    if not has_content and old.bare.all() and new.bare.all():
        # A log that left out its images still shows each item's words and key.
        common = _pair_by(old, new, unpaired, "bare", "answer_key")
        edited = unpaired.pair(old_ids, new_ids)
    elif not has_content:
        common = unpaired.pair(old_ids, new_ids)
    else:
        common = _same_items(old, new, unpaired)
        if across_harnesses:
            common += _same_in_other_words(old, new, unpaired)
        edited = unpaired.pair(_unique_questions(old), _unique_questions(new))
        have_ids_held = all(old_ids[i] == new_ids[j] for i, j in common + edited)
        # A task for an agent has no answer key, and its id is its name, not its position.
        are_ids_names = not (old.answer_key.any() or new.answer_key.any())
        if have_ids_held and (common or are_ids_names):
            edited += unpaired.pair(old_ids, new_ids)
    return Matching(
        paired_by="content" if has_content else "id",
        common=_as_rows(common),
        edited=_as_rows(edited),
        edits=tuple(_edit(old, i, new, j) for i, j in edited),
        removed=np.array(unpaired.old, dtype=np.int64),
        added=np.array(unpaired.new, dtype=np.int64),
        renumbered=_as_rows([(i, j) for i, j in common if old_ids[i] != new_ids[j]]),
    )


def _pair_by(old: Items, new: Items, unpaired: _Unpaired, *traits: str) -> list[tuple[int, int]]:
    """Those under the same id go first, which keeps duplicate questions apart."""
    if not (unpaired.old and unpaired.new):
        return []
    pairs = unpaired.pair(_keys(old, *traits, "id"), _keys(new, *traits, "id"))
    return pairs + unpaired.pair(_keys(old, *traits), _keys(new, *traits))


def _same_items(old: Items, new: Items, unpaired: _Unpaired) -> list[tuple[int, int]]:
    """Equal in content, or else in prompt and key, whatever else their documents hold."""
    pair_by = partial(_pair_by, old, new, unpaired)

    common = pair_by("content") + pair_by("prompt", "answer_key")
    if not common and old.prompt.all() and new.prompt.all():
        # Every document and every prompt differs, as with a new column under other shots.
        return pair_by("question", "answer_key")
    return common


def _same_in_other_words(old: Items, new: Items, unpaired: _Unpaired) -> list[tuple[int, int]]:
    """One harness may keep in its template what another has in the question."""
    common = []
    for old_trait, new_trait in product(("posed", "bare"), repeat=2):
        before, after = _keys(old, old_trait), _keys(new, new_trait)
        n_before, n_after = Counter(before), Counter(after)
        # Options are not compared, so a stem that heads more items on one side identifies none.
        unambiguous = [key if n_before[key] == n_after[key] else None for key in after]
        common += unpaired.pair(before, unambiguous)
    return common


def _keys(items: Items, *traits: str) -> list[tuple[int, ...] | None]:
    """None for an item that lacks one of the traits."""
    rows = zip(*(getattr(items, trait).tolist() for trait in traits), strict=True)
    return [row if all(row) else None for row in rows]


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
