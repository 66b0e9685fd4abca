"""Whether a gap that grows between two conditions grows by more than a ceiling or floor explains.

Near either end of a scale, equal changes in log-odds are unequal changes in points.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from scorelake.analysis.designs import design_of
from scorelake.analysis.evidence import Evidence, Part
from scorelake.analysis.rows import ModelScore
from scorelake.stats.arrays import TIE_TOLERANCE
from scorelake.stats.comparisons import paired
from scorelake.stats.effects import Effect, combine, scaled, symmetric_effect

ITEMS_IF_UNKNOWN = 1000


@dataclass(frozen=True)
class Rate:
    """A score as a share of its range."""

    share: Effect
    n_items: int

    @property
    def inner(self) -> float:
        """Half an item either way keeps the odds of a perfect score finite."""
        return (self.n_items * self.share.value + 0.5) / (self.n_items + 1)


class Rates(NamedTuple):
    trailer: Rate
    leader: Rate


def rate_of(evidence: Evidence, score: ModelScore, parts: list[Part]) -> Rate | None:
    """On these parts of it, or with none from its total. None for an unbounded metric."""
    scale = score.scale
    if scale is None or not scale.contains(score.value):
        return None
    if not parts:
        total = symmetric_effect(score.value - scale.low, None, score.guarded_variance or 0.0)
        return Rate(scaled(total, 1 / scale.width), score.n_items or ITEMS_IF_UNKNOWN)
    means, n_items = [], 0
    for part in parts:
        items = part.items.scored(score.failure_value)
        design = design_of(evidence.tables.settings, score, items, items)
        means.append(paired(items.values(score.failure_value) - scale.low, design).effect)
        n_items += len(items)
    return Rate(combine(means, [part.weight / scale.width for part in parts]), n_items)


def beyond_equal_odds(here: Rates, elsewhere: Rates) -> Effect:
    """The trailer's share here, less what it would be if the odds ratio were as elsewhere."""
    rates, signs = (*here, *elsewhere), (1, -1, -1, 1)
    contrast, terms = 0.0, []
    for rate, sign in zip(rates, signs, strict=True):
        odds, slope = _log_odds(rate.inner), 1 / (rate.inner * (1 - rate.inner))
        contrast += sign * odds
        terms.append(replace(scaled(rate.share, slope), value=odds, width=None, unseen=0.0))
    own = here.trailer.inner
    expected = 1 / (1 + math.exp(contrast - _log_odds(own)))
    is_level = abs(contrast) <= TIE_TOLERANCE
    share_per_odds = own * (1 - own) if is_level else (own - expected) / contrast
    return scaled(combine(terms, signs), share_per_odds)


def harm_on_both_scales(in_points: Effect, in_odds: Effect) -> Effect:
    """The effect in points if both show harm, and otherwise the one that shows less of it."""
    if in_points.p_value is None or in_odds.p_value is None:
        return replace(max(in_points, in_odds, key=lambda each: each.value), p_value=None)
    weaker = max(in_points, in_odds, key=lambda each: each.high or 0.0)
    if (weaker.high or 0.0) >= 0:
        return weaker
    return replace(in_points, p_value=max(in_points.p_value, in_odds.p_value))


def _log_odds(share: float) -> float:
    return math.log(share / (1 - share))
