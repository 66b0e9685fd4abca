"""`items`: which items to show, and for each the attempt that tells most."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Literal, TypeVar, get_args

import numpy as np

from scorelake.analysis.itemwise.pairs import ItemPairs, Pairing, Replies
from scorelake.analysis.itemwise.score_items import ItemAttempt
from scorelake.analysis.itemwise.traits import TRAIT, traits_of
from scorelake.analysis.itemwise.where import Where, rows_where, spelt
from scorelake.analysis.rows import ITEMS, ModelScore
from scorelake.errors import QueryError
from scorelake.lake.ingest.reopening import LostFile
from scorelake.schemas import AttemptText
from scorelake.stats.arrays import TIE_TOLERANCE, Flags, Floats, Integers, without_ties

Show = Literal["lost", "gained", "changed", "failed", "all"]
Movement = Literal["lost", "gained", "same"] | Pairing
Wording = TypeVar("Wording", str, list[str])
Sought = Mapping[str, set[str]]
"""The conditions on replies, with their values as the replies spell them."""

ITEM_ID = "item_id"
OF_REPLIES: dict[str, Callable[[ItemAttempt], set[str]]] = {
    TRAIT: traits_of,
    "answer": lambda each: {each.text.answer} if each.text and each.text.answer else set(),
}
"""These choose by what a model did, so `compare` and `gate` must not take them."""


@dataclass(frozen=True, kw_only=True)
class Item:
    """With one side, that is the new one. Text is None where no log gives it."""

    item_id: str
    question: str | None
    target: str | None
    old_value: float | None
    new_value: float | None
    old_reply: str | None
    new_reply: str | None
    old_answer: str | None
    new_answer: str | None
    fields: dict[str, str]
    options: list[str]
    change: Movement | None
    old_outcome: str | None
    new_outcome: str | None
    old_attempts: int
    new_attempts: int
    """Of several, the value is their mean, and the reply is of the one that shows the change."""
    old_source_path: str | None
    new_source_path: str | None
    other_targets: list[str]
    """Where any one of several keys will do, those after the first."""
    old_question: str | None
    old_options: list[str] | None
    old_target: str | None
    """These three only where the old reply was to others, as after an edit or a shuffle."""

    @property
    def right_option(self) -> int | None:
        """The key may be an option's words or its letter."""
        key = (self.target or "").strip()
        for labels in (self.options, ascii_uppercase[: len(self.options)]):
            if key in (stripped := [label.strip() for label in labels]):
                return stripped.index(key)
        return None


@dataclass(frozen=True, kw_only=True)
class ListingFacts:
    """The counts are of the items that `where` leaves, before any limit."""

    old: ModelScore | None
    new: ModelScore
    show: Show
    where: Where
    items: list[Item]
    n_listed: int
    n_scored: int
    """On both sides, or on the only one."""
    n_lost: int
    n_gained: int
    n_unpaired: int
    lost_files: list[LostFile]
    has_unshown_replies: bool
    """An attempt's score rests on several replies, as under a majority vote."""


def list_items(
    pairs: ItemPairs, show: Show | None, where: Where, limit: int | None
) -> ListingFacts:
    show = _settled(pairs, show)
    if limit is not None and limit < 0:
        raise QueryError(f"The limit is {limit}.", fix="Give a number above zero, or 0 for all.")
    is_wanted, sought = _wanted(pairs, where)
    gains = np.zeros(len(pairs))
    gains[pairs.common] = (pairs.new_values - pairs.old_values)[pairs.common]
    gains = np.where(is_wanted, without_ties(gains) * pairs.new.score.direction, 0.0)
    rows = _rows_to_show(pairs, show, gains)
    rows = rows[is_wanted[rows]]
    shown = rows[: limit or None]
    items = _items(pairs, shown, gains, sought)
    attempts = (each for replies in pairs.replies(shown) for each in (*replies.old, *replies.new))
    scored = pairs.common if pairs.old else np.flatnonzero(np.isfinite(pairs.new_values))
    n_scored = int(is_wanted[scored].sum())
    return ListingFacts(
        old=pairs.old.score if pairs.old else None,
        new=pairs.new.score,
        show=show,
        where=where,
        items=items,
        n_listed=len(rows),
        n_scored=n_scored,
        n_lost=int((gains < 0).sum()),
        n_gained=int((gains > 0).sum()),
        n_unpaired=int(is_wanted.sum()) - n_scored,
        lost_files=list(pairs.texts.lost),
        has_unshown_replies=any(each.text and each.text.is_one_of_several for each in attempts),
    )


def _settled(pairs: ItemPairs, show: Show | None) -> Show:
    scores = [side.score for side in (pairs.old, pairs.new) if side]
    new, are_means = scores[-1], all(score.basis == ITEMS for score in scores)
    can_fail = are_means and new.scale is not None
    if show is None:
        return "changed" if pairs.old and are_means else "failed" if can_fail else "all"
    if show not in get_args(Show):
        raise QueryError(f"Cannot show {show!r}.", fix=f"Name one of {', '.join(get_args(Show))}.")
    if show != "all" and not are_means:
        raise QueryError(f"{new.metric} gives no item a score of its own.", fix="Use --show all.")
    if show == "failed" and not can_fail:
        raise QueryError(f"{new.metric} has no best score to fall short of.", fix="Use --show all.")
    if show not in ("failed", "all") and pairs.old is None:
        raise QueryError(f"It takes two sides to show what was {show}.", fix="Name OLD and NEW.")
    return show


def _wanted(pairs: ItemPairs, where: Where) -> tuple[Flags, Sought]:
    own = [name for name in where if name in {ITEM_ID, *OF_REPLIES} - pairs.field_names]
    of_items = {name: values for name, values in where.items() if name not in own}
    is_wanted = rows_where(pairs, of_items) if of_items else np.ones(len(pairs), np.bool_)
    rows, sought = np.arange(len(pairs)), {}
    for name in own:
        if name == ITEM_ID:
            values = [{item_id} for item_id in pairs.ids(rows)]
        else:
            values = [_of_replies(name, replies) for replies in pairs.replies(rows)]
            pairs.texts.require_all(name)
        wanted = set(spelt(name, where[name], set().union(*values)))
        is_wanted &= np.array([not wanted.isdisjoint(each) for each in values], np.bool_)
        if name in OF_REPLIES:
            sought[name] = wanted
    return is_wanted, sought


def _of_replies(name: str, replies: Replies) -> set[str]:
    """A trait may have come or gone. An answer is the new side's."""
    attempts = (*replies.old, *replies.new) if name == TRAIT else replies.new
    return set().union(*map(OF_REPLIES[name], attempts))


def _rows_to_show(pairs: ItemPairs, show: Show, gains: Floats) -> Integers:
    """The largest moves first, and of those the losses. Otherwise in the order of the ids."""
    if show == "all":
        return np.arange(len(pairs))
    if show == "failed":
        best = pairs.new.score.best_value or 0.0
        # An item without a score is listed too, after those that fell short.
        shortfalls = np.nan_to_num(abs(pairs.new_values - best), nan=TIE_TOLERANCE * 2)
        rows = np.flatnonzero((shortfalls > TIE_TOLERANCE) & ~pairs.are("removed"))
        return rows[np.argsort(-shortfalls[rows], kind="stable")]
    rows = np.flatnonzero({"lost": gains < 0, "gained": gains > 0, "changed": gains != 0}[show])
    return rows[np.lexsort((gains[rows] > 0, -abs(gains[rows])))]


def _items(pairs: ItemPairs, rows: Integers, gains: Floats, sought: Sought) -> list[Item]:
    direction = pairs.new.score.direction
    paths = pairs.source_paths
    items = []
    for row, item_id, fields, replies in zip(
        rows.tolist(), pairs.ids(rows), pairs.fields_of(rows), pairs.replies(rows), strict=True
    ):
        has_gained = gains[row] > 0
        old = _telling(replies.old, -direction if has_gained else direction, sought)
        new = _telling(replies.new, direction if has_gained else -direction, sought)
        before, after = (each.text if each and each.text else AttemptText() for each in (old, new))
        # Options may be shuffled for each attempt, so the key must be that of the reply shown.
        asked = next((each for each in (after, before) if each.question), replies.asked)
        if pairs.pairing(row) == "edited":  # the old side's text cannot stand in for a lost log's
            asked = after
        items.append(
            Item(
                item_id=item_id,
                question=asked.question,
                target=asked.target,
                old_value=_known(pairs.old_values[row]),
                new_value=_known(pairs.new_values[row]),
                old_reply=before.reply,
                new_reply=after.reply,
                old_answer=before.answer,
                new_answer=after.answer,
                fields=dict(fields),
                options=list(asked.options),
                change=_movement(pairs, row, gains[row]),
                old_outcome=old.outcome.value if old else None,
                new_outcome=new.outcome.value if new else None,
                old_attempts=len(replies.old),
                new_attempts=len(replies.new),
                old_source_path=paths[old.run_id] if old else None,
                new_source_path=paths[new.run_id] if new else None,
                other_targets=list(asked.other_targets),
                old_question=_if_other(before.question, asked.question),
                old_options=_if_other(list(before.options), list(asked.options)),
                old_target=_if_other(before.target, asked.target),
            )
        )
    return items


def _if_other(old: Wording | None, new: Wording | None) -> Wording | None:
    return old if old and old != new else None


def _telling(attempts: Sequence[ItemAttempt], sign: int, sought: Sought) -> ItemAttempt | None:
    """Of those that have what was asked for, the highest or, with a sign of -1, the lowest."""

    def standing(attempt: ItemAttempt) -> tuple[bool, int, float]:
        n_met = sum(not sought[name].isdisjoint(OF_REPLIES[name](attempt)) for name in sought)
        value = -math.inf if attempt.value is None else sign * attempt.value
        return attempt.text is not None, n_met, value

    return max(attempts, key=standing, default=None)


def _movement(pairs: ItemPairs, row: int, gain: float) -> Movement | None:
    if pairs.old is None:
        return None
    if pairs.pairing(row) != "common":
        return pairs.pairing(row)
    if math.isnan(pairs.new_values[row] - pairs.old_values[row]):
        return None
    return "same" if not gain else "gained" if gain > 0 else "lost"


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
