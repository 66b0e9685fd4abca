"""Shifts in the answers that were extracted, and in the length of the replies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scorelake.analysis.breakdown.facts import Part
from scorelake.analysis.breakdown.observed import Observed
from scorelake.analysis.breakdown.tallies import Labeller, Tally, on_both_sides
from scorelake.analysis.itemwise.pairs import Replies
from scorelake.analysis.itemwise.score_items import ItemAttempt
from scorelake.stats.arrays import Floats
from scorelake.stats.traits import p_of_shift

ANSWER = "answer"
LEAST_SHARE = 0.05
FEWEST_REPLIES = 5
TAKEN_OVER = 0.3
"""Of the replies that neither the keys nor the other side would give to this answer."""
DOUBLED = 2
BEYOND_NOISE = 0.01


def answers_in(observed: Observed) -> list[Part]:
    """The frequent ones. At most one has taken over."""
    tally = Tally.of(observed, _labeller_for)
    keys = Counter((each.asked.target or "").strip().casefold() for each in observed.replies)
    n_keys = keys.total() - keys[""]
    parts = []
    for answer in tally.labels(FEWEST_REPLIES):
        side, _ = tally.sides_by_share(answer)
        if side.share(answer) >= LEAST_SHARE and side.count(answer) >= FEWEST_REPLIES:
            key_share = keys[answer.casefold()] / n_keys if n_keys else None
            parts.append(_part(tally, answer, key_share))
    top = max(parts, key=_excess, default=None)
    if top and _excess(top) >= TAKEN_OVER:
        (p_value,) = tally.p_of_shifts([top.name], np.arange(len(observed)))
        parts[parts.index(top)] = replace(top, is_notable=p_value * len(parts) < BEYOND_NOISE)
    return parts


def _labeller_for(replies: Replies) -> Labeller:
    return _answer_of if on_both_sides(replies, ANSWER) else lambda attempt: ()


def _answer_of(attempt: ItemAttempt) -> list[str]:
    answer = (attempt.text and attempt.text.answer or "").strip()
    return [answer] if answer else []


def _part(tally: Tally, answer: str, key_share: float | None) -> Part:
    items = np.flatnonzero(tally.came_or_went(answer))
    old, new = tally.old.share(answer), tally.new.share(answer)
    return Part(
        kind="answer",
        name=answer,
        items=items,
        old=old,
        new=new,
        effect=tally.observed.effect_of(items),
        condition=(ANSWER, answer) if new > old else None,
        n_old=tally.old.count(answer),
        n_new=tally.new.count(answer),
        key_share=key_share,
    )


def _excess(part: Part) -> float:
    if part.key_share is None:
        return 0.0
    expected = max(part.key_share, min(part.old, part.new))
    return (max(part.old, part.new) - expected) / (1 - expected) if expected < 1 else 0.0


def length_in(observed: Observed) -> list[Part]:
    """Its items are those whose replies halved or doubled."""
    written = np.flatnonzero([on_both_sides(each, "reply") for each in observed.replies])
    if not len(written):
        return []
    replies = [observed.replies[item] for item in written.tolist()]
    sides = [[_lengths(each.old) for each in replies], [_lengths(each.new) for each in replies]]
    old, new = (float(np.median([n for own in side for n in own])) for side in sides)
    before, after = (np.array([sum(own) / len(own) for own in side]) for side in sides)
    jumps = _jumps(before, after)
    is_notable = bool(_jumps(np.array(old), np.array(new)))
    items = written[jumps != 0]
    return [
        Part(
            kind="length",
            name="characters",
            items=items,
            old=old,
            new=new,
            effect=observed.effect_of(items),
            is_notable=is_notable and p_of_shift(jumps, observed.design[written], 1) < BEYOND_NOISE,
        )
    ]


def _lengths(attempts: Sequence[ItemAttempt]) -> list[int]:
    return [len(each.text.reply) for each in attempts if each.text and each.text.reply is not None]


def _jumps(old: Floats, new: Floats) -> Floats:
    """1 where a length has doubled, and -1 where it has halved."""
    is_far = np.maximum(old, new) >= DOUBLED * np.minimum(old, new)
    return np.asarray(np.sign(new - old) * is_far)
