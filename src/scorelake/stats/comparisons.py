"""Comparing two scores: item by item where the items are known, else by their intervals."""

import math
from dataclasses import dataclass, replace

import numpy as np

from .arrays import TIE_TOLERANCE, Floats, Integers, cluster_totals
from .distributions import Z, normal_quantile, normal_tail, sign_test
from .effects import Effect, Interval, effect_with_intervals, symmetric_effect
from .estimates import Estimate, Moments, Scale, item_moments

POWER = 0.8
_FLOAT_NOISE = 1e-12
_DETECTABLE_STANDARD_ERRORS = Z + normal_quantile(POWER)
_FEWEST_CHANGED_ITEMS = _DETECTABLE_STANDARD_ERRORS**2
"""A true difference d gives pass-or-fail items a variance of nearly d, so n d must reach 7.85."""


@dataclass(frozen=True)
class Paired:
    """A comparison on shared items. A win is an item whose value rose.

    `scale` is None where the metric was treated as unbounded.
    """

    effect: Effect
    n: int
    wins: int
    losses: int
    scale: Scale | None


def paired(differences: Floats, scale: Scale | None, clusters: Integers | None = None) -> Paired:
    """Compare from per-item differences, new minus old, in the metric's own units.

    Differences too large for the scale are treated as unbounded. One cluster gives no test.
    """
    if scale is not None and np.abs(differences).max(initial=0) > scale.width * (1 + TIE_TOLERANCE):
        scale = None
    tolerance = _FLOAT_NOISE * (1.0 if scale is None else scale.width)
    differences = np.where(np.abs(differences) <= tolerance, 0.0, differences)
    moments = item_moments(differences, clusters)
    wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
    if moments.variance is None:
        effect = Effect(moments.mean)
    elif scale is None:
        effect = _paired_t(differences, moments, moments.variance, clusters)
    else:
        effect = effect_with_intervals(
            moments.mean,
            moments.variance,
            guarded_difference_variance(moments.variance, moments.clusters, scale.width),
            _bounded_p_value(differences, clusters, scale),
            lambda alpha: _bonett_price(moments, scale, alpha),
        )
    return Paired(effect, moments.n, wins, losses, scale)


def unpaired(old: Estimate, new: Estimate) -> Effect:
    """New minus old from two intervals alone, which is cautious if the runs share items.

    Each side of the interval combines the sides of the two scores that push that way. The
    p-value and the 90% interval stretch those sides in proportion to the normal quantile.
    """
    value = new.value - old.value
    caveats = tuple(sorted({"unpaired", *old.caveats, *new.caveats}))
    if old.low is None or old.high is None or new.low is None or new.high is None:
        return Effect(value, caveats=caveats)
    if old.se is None or new.se is None:
        return Effect(value, caveats=caveats)
    assert old.guarded_variance is not None and new.guarded_variance is not None
    spread_down = math.hypot(new.value - new.low, old.high - old.value) / Z
    spread_up = math.hypot(new.high - new.value, old.value - old.low) / Z
    spread_towards_zero = spread_down if value > 0 else spread_up
    if spread_towards_zero == 0:
        return Effect(value, caveats=caveats)

    def interval_at(alpha: float) -> Interval:
        z = normal_quantile(1 - alpha / 2)
        return value - z * spread_down, value + z * spread_up

    effect = effect_with_intervals(
        value,
        old.se**2 + new.se**2,
        old.guarded_variance + new.guarded_variance,
        2 * normal_tail(abs(value) / spread_towards_zero),
        interval_at,
    )
    return replace(effect, caveats=caveats)


def detectable_effect(
    effect: Effect, step: float | None = None, scale: Scale | None = None
) -> float | None:
    """The smallest true difference that this much evidence finds four times in five.

    `step` is what one item is worth, where items pass or fail. A difference then takes several
    items that come out differently, however few of them these two runs happened to show.
    """
    if effect.guarded_variance is None or (step is None and _has_no_spread(effect)):
        return None
    from_spread = _DETECTABLE_STANDARD_ERRORS * math.sqrt(effect.guarded_variance)
    detectable = max(from_spread, _FEWEST_CHANGED_ITEMS * (step or 0.0))
    return None if scale and detectable > scale.width else detectable


def items_needed(
    comparison: Paired, difference: float, is_pass_or_fail: bool = False
) -> int | None:
    """How many items like these it takes to find a true difference four times in five."""
    effect, scale, size = comparison.effect, comparison.scale, abs(difference)
    if effect.variance is None or size == 0 or (not is_pass_or_fail and _has_no_spread(effect)):
        return None
    item_variance, fewest = comparison.n * effect.variance, 2.0
    if is_pass_or_fail and scale is not None:
        item_variance = max(item_variance, size * (scale.width - size))
        fewest = _FEWEST_CHANGED_ITEMS * scale.width / size
    needed = item_variance * (_DETECTABLE_STANDARD_ERRORS / size) ** 2
    if scale is not None:
        needed += 2 * scale.width / size  # continuity correction
    return math.ceil(max(fewest, needed))


def _has_no_spread(effect: Effect) -> bool:
    """Items that all moved alike say nothing of how they would vary under a real difference."""
    return effect.se is not None and effect.se <= TIE_TOLERANCE * abs(effect.value)


def guarded_difference_variance(variance: float, clusters: float, width: float) -> float:
    """The variance of a mean difference, after adding one win and one loss."""
    slope, floor = difference_guard(clusters, width)
    return slope * variance + floor


def difference_guard(clusters: float, width: float) -> tuple[float, float]:
    """The guarded variance of a mean difference is slope x variance + floor."""
    return (clusters - 1) / (clusters + 1), 2 * width**2 / (clusters * (clusters + 1))


def _bonett_price(moments: Moments, scale: Scale, alpha: float) -> Interval:
    assert moments.variance is not None
    size, mean = moments.clusters, moments.mean
    centre = size * mean / (size + 2)
    squares = size * ((size - 1) * moments.variance + mean**2) + 2 * scale.width**2
    variance = (squares / (size + 2) - centre**2) / (size + 2)
    reach = normal_quantile(1 - alpha / 2) * math.sqrt(variance)
    return max(centre - reach, -scale.width), min(centre + reach, scale.width)


def _bounded_p_value(differences: Floats, clusters: Integers | None, scale: Scale) -> float:
    totals, _ = cluster_totals(differences, clusters)
    changed = totals[np.abs(totals) > _FLOAT_NOISE * scale.width]
    if len(changed) == 0:
        return 1.0
    is_independent = len(totals) == len(differences)
    if is_independent and np.allclose(np.abs(changed), scale.width, rtol=TIE_TOLERANCE, atol=0):
        return _sign_p_value(changed)
    return 2 * normal_tail(abs(float(changed.sum())) / math.sqrt(float(changed @ changed)))


def _paired_t(
    differences: Floats, moments: Moments, variance: float, clusters: Integers | None
) -> Effect:
    if math.sqrt(variance) > TIE_TOLERANCE * abs(moments.mean):
        return symmetric_effect(moments.mean, variance, variance, moments.clusters - 1)
    # Every cluster moved alike, so t is undefined, but the signs are still evidence.
    totals, _ = cluster_totals(differences, clusters)
    return Effect(moments.mean, 0.0, 0.0, p_value=_sign_p_value(totals))


def _sign_p_value(differences: Floats) -> float:
    return sign_test(int((differences > 0).sum()), int((differences < 0).sum()))
