"""The traits of replies that came or went with the change."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from scorelake.analysis.breakdown.facts import Part
from scorelake.analysis.breakdown.observed import Observed
from scorelake.analysis.breakdown.tallies import Labeller, SideTally, Tally, on_both_sides
from scorelake.analysis.itemwise.pairs import Replies
from scorelake.analysis.itemwise.score_items import ItemAttempt
from scorelake.analysis.itemwise.traits import (
    NO_ANSWER,
    OF_OUTCOME,
    OPENS,
    TRAIT,
    is_mined,
    traits_of,
)
from scorelake.stats.arrays import TIE_TOLERANCE, Flags, Floats
from scorelake.stats.comparisons import paired
from scorelake.stats.distributions import ALPHA
from scorelake.stats.traits import fails_far_more, p_of_failing

RESCORED = "rescored"
FEWEST_REPLIES = 5
LEAST_SHARE_OF_A_MINED_TRAIT = 0.1
BEYOND_A_JUDGES_NOISE = 0.01


def traits_in(observed: Observed) -> list[Part]:
    """The notable ones, and then every other fixed trait that occurs, on the items left over."""
    search = _Search(Tally.of(observed, _labeller_for))
    notable = []
    while observed.is_mean and (part := search.strongest() or search.rescored()):
        notable.append(replace(part, is_notable=True))
        search.is_left[part.items] = False
    named = {part.name for part in notable}
    others = (name for name in search.tally.labels() if not is_mined(name) and name not in named)
    return [*notable, *map(search.part, others)]


def _labeller_for(replies: Replies) -> Labeller:
    unknown = {part: None for part in ("reply", "answer") if not on_both_sides(replies, part)}

    def known_traits(attempt: ItemAttempt) -> set[str]:
        text = attempt.text
        if text and any(getattr(text, part) is not None for part in unknown):
            attempt = replace(attempt, text=structs.replace(text, **unknown))
        return traits_of(attempt)

    return known_traits if unknown else traits_of


class _Search:
    def __init__(self, tally: Tally) -> None:
        self.tally, self._observed = tally, tally.observed
        self.is_left = np.ones(len(tally.observed), np.bool_)
        self._merits = _merits(tally)
        self._tried = [
            name for name in tally.labels(FEWEST_REPLIES) if tally.n_changed(name) >= FEWEST_REPLIES
        ]
        self._is_same = np.array(list(map(_are_the_same, tally.observed.replies)))
        self._is_same &= tally.observed.were_replies_rescored

    def strongest(self) -> Part | None:
        left = np.flatnonzero(self.is_left)
        if not len(left):
            return None
        p_values = zip(self._tried, self.tally.p_of_shifts(self._tried, left), strict=True)
        shifted = [name for name, p_value in p_values if p_value * len(self._tried) < ALPHA]
        candidates = [self.part(name) for name in shifted if self._fails(name, len(shifted))]
        least = LEAST_SHARE_OF_A_MINED_TRAIT * abs(self._observed.change or 0.0)
        candidates = [
            part for part in candidates if not is_mined(part.name) or abs(part.effect or 0) >= least
        ]
        return max(candidates, key=_strength, default=None)

    def rescored(self) -> Part | None:
        """The same replies with other scores, where no trait says what the scorer minded."""
        observed = self._observed
        is_rescored = self._is_same & self.is_left & (observed.differences != 0)
        if not is_rescored.any():
            return None
        p_value = paired(observed.differences * is_rescored, observed.design).effect.p_value
        if p_value is None or p_value >= BEYOND_A_JUDGES_NOISE:
            return None
        items = np.flatnonzero(is_rescored)
        return Part(
            kind="trait",
            name=RESCORED,
            items=items,
            old=0.0,
            new=len(items) / len(observed),
            effect=observed.effect_of(items),
            is_rescored=True,
        )

    def part(self, name: str) -> Part:
        old, new = self.tally.old, self.tally.new
        items = np.flatnonzero(self.tally.came_or_went(name) & self.is_left)
        return Part(
            kind="trait",
            name=name,
            items=items,
            old=old.share(name),
            new=new.share(name),
            effect=self._observed.effect_of(items),
            condition=(TRAIT, name),
            n_old=old.count(name),
            n_new=new.count(name),
            is_rescored=bool(len(items) and self._is_same[items].all()),
        )

    def _fails(self, name: str, n_shifted: int) -> bool:
        """Where nearly all of a run's replies have it, the other run's stand in for the rest."""
        own, other = self.tally.sides_by_share(name)
        merits, bears = self._scored(own, name)
        if bears.sum() < FEWEST_REPLIES:
            return False
        if (~bears).sum() < FEWEST_REPLIES:
            of_other, other_bears = self._scored(other, name)
            merits = np.append(merits, of_other[~other_bears])
            bears = np.append(bears, other_bears[~other_bears])
        if not fails_far_more(merits, bears):
            return False
        # Where most replies fail, those in one of many new styles may all do so by chance.
        return not is_mined(name) or p_of_failing(merits, bears) * n_shifted < ALPHA

    def _scored(self, side: SideTally, name: str) -> tuple[Floats, Flags]:
        counts = self.is_left[side.items] & np.isfinite(self._merits[side])
        return self._merits[side][counts], side.bears(name)[counts]


def _merits(tally: Tally) -> dict[SideTally, Floats]:
    """Each reply's score, from 0 at the worst to 1 at the best. NaN where it does not count."""
    observed = tally.observed
    values = {}
    for side, failure_value in zip((tally.old, tally.new), observed.failure_values, strict=True):
        values[side] = np.array(
            [
                failure_value if each.value is None and each.outcome in OF_OUTCOME else each.value
                for each in side.attempts
            ],
            np.float64,
        )
    seen = np.concatenate(list(values.values()))
    seen = seen[np.isfinite(seen)] if observed.is_mean else np.zeros(1)
    scale = observed.design.scale
    low, high = (scale.low, scale.high) if scale else (seen.min(), seen.max())
    worst = low if observed.direction > 0 else high
    return {side: np.abs(own - worst) / (high - low or 1.0) for side, own in values.items()}


def _are_the_same(replies: Replies) -> bool:
    sides = replies.old, replies.new
    old, new = ({each.text and each.text.reply for each in side} for side in sides)
    return old == new and None not in old


def _strength(part: Part) -> tuple[object, ...]:
    """Of traits with one effect, that which says most. The lack of an answer is only a symptom."""
    size, name = round(abs(part.effect or 0.0) / TIE_TOLERANCE), part.name
    return size, name != NO_ANSWER, not is_mined(name), name.startswith(OPENS), len(name)
