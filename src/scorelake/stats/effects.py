"""A difference with its uncertainty: how differences add up, and what may be concluded."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from .distributions import ALPHA, Z, critical_value, two_sided_tail
from .residuals import Residuals, spread_of
from .run_noise import RunNoise

LEAST_P_VALUE = 1e-15
LARGEST_LOGARITHM = 300.0
"""Beyond it, a variance would overflow."""

Interval = tuple[float, float]
Verdict = Literal["better", "worse", "identical", "equivalent", "inconclusive"]


class InLogs(NamedTuple):
    """For a difference that was tested in logarithms, and is given in the score's own units."""

    base: float
    """The old score."""
    slope: float
    """The difference, divided by the logarithm of the ratio."""

    def bent(self, bound: float) -> float:
        """A bound that is symmetric in logarithms, as its ratio's change to the old score."""
        return self.base * math.expm1(min(bound / self.slope, LARGEST_LOGARITHM))

    def ratio(self, difference: float) -> float:
        return 1 + difference / self.base


@dataclass(frozen=True)
class Effect:
    """New minus old, with its 95% interval and two-sided p-value. What is unknown is None.

    The interval excludes zero exactly where the p-value is below 0.05.
    """

    value: float
    variance: float | None = None
    guarded_variance: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    is_unpaired: bool = False
    """Some of it comes from two scores' own intervals, and not from their items."""
    degrees: float | None = None
    """Of Student's t. None where the normal distribution applies."""
    width: float | None = None
    """The range of the score, and so the largest size that the difference can have."""
    unseen: float = 0.0
    """What a collapse could cost that is rare enough to have escaped these items."""
    n_moved: int | None = None
    """The items whose score changed, where it is paired."""
    run_noise: tuple[RunNoise, ...] = ()
    in_logs: InLogs | None = None
    """A sum of effects has none: it is no ratio, and its interval is symmetric."""
    best_of: int = 1
    """The number of candidates that it was picked from. Its interval and test allow for that."""
    residuals: tuple[Residuals, ...] = field(default=(), compare=False, repr=False)

    @property
    def is_beyond_noise(self) -> bool:
        return self.p_value is not None and self.p_value < ALPHA

    @property
    def se(self) -> float | None:
        return None if self.variance is None else math.sqrt(self.variance)

    @property
    def alpha(self) -> float:
        """The level that keeps the error of whichever candidate is picked to 5%."""
        return ALPHA / self.best_of

    @property
    def floor(self) -> float | None:
        """The lowest value that is not ruled out. None where there is no test."""
        if self.low is None or self.p_value is None:
            return None
        return min(self.low, max(self.value - self.unseen, -(self.width or math.inf)))

    @property
    def ceiling(self) -> float | None:
        if self.high is None or self.p_value is None:
            return None
        return max(self.high, min(self.value + self.unseen, self.width or math.inf))


NO_EFFECT = Effect(0.0, 0.0, 0.0, 0.0, 0.0, 1.0)
"""Zero by construction, such as the effect of removing no items."""


def inferred(effect: Effect, spreads: tuple[float, float] | None = None) -> Effect:
    """With the interval and p-value that its guarded variance and its run noise give.

    `spreads` are standard errors below and above the value, where those differ.
    """
    if effect.guarded_variance is None:
        return effect
    below, above = spreads or (math.sqrt(effect.guarded_variance),) * 2

    def reach(spread: float, alpha: float) -> float:
        of_runs = sum(each.squared_reach(alpha, effect.degrees) for each in effect.run_noise)
        return math.sqrt((critical_value(effect.degrees, alpha) * spread) ** 2 + of_runs)

    size, towards_zero = abs(effect.value), below if effect.value > 0 else above
    if size == 0:
        p_value = 1.0
    elif any(each.run_variance for each in effect.run_noise):
        p_value = _level_at(size, lambda alpha: reach(towards_zero, alpha / effect.best_of))
    else:
        p_value = min(1.0, effect.best_of * two_sided_tail(size / towards_zero, effect.degrees))
    low, high = effect.value - reach(below, effect.alpha), effect.value + reach(above, effect.alpha)
    if effect.in_logs:
        low, high = effect.in_logs.bent(low), effect.in_logs.bent(high)
    if effect.width is not None and size <= effect.width:
        low, high = max(low, -effect.width), min(high, effect.width)
    return replace(effect, low=low, high=high, p_value=p_value)


def _level_at(size: float, reach: Callable[[float], float]) -> float:
    """The level at which an interval just reaches as far, by halving on a logarithmic scale."""
    low, high = (LEAST_P_VALUE, ALPHA) if reach(ALPHA) < size else (ALPHA, 1.0)
    for _ in range(30):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if reach(middle) < size else (middle, high)
    return math.sqrt(low * high)


def symmetric_effect(
    value: float, variance: float | None, guarded_variance: float, degrees: float | None = None
) -> Effect:
    """A variance of zero says only that no spread was seen, so it supports no inference."""
    if guarded_variance <= 0:
        return Effect(value)
    return inferred(Effect(value, variance, guarded_variance, degrees=degrees))


def from_residuals(effect: Effect, keeps_fixed: bool = True) -> Effect:
    """With the variance, interval and test that its residuals give."""
    spread = spread_of(effect.residuals, keeps_fixed)
    if spread is None:
        return Effect(effect.value, is_unpaired=effect.is_unpaired, n_moved=effect.n_moved)
    if not spread.largest:  # every item moved alike, or none did
        n_items = max(len(part.values) for part in effect.residuals)
        spread = spread._replace(largest=(abs(effect.value) or effect.width or 0.0) / n_items)
    return inferred(
        replace(
            effect,
            variance=spread.variance,
            guarded_variance=spread.guarded_variance,
            degrees=spread.n_clusters - 1,
        )
    )


def with_run_noise(effect: Effect, noise: RunNoise | None) -> Effect:
    if noise is None or effect == NO_EFFECT or effect.floor is None or effect.ceiling is None:
        return effect
    noisy = replace(effect, run_noise=(noise,))
    if effect.residuals or effect.degrees:
        return inferred(noisy)
    return inferred(noisy, ((effect.value - effect.floor) / Z, (effect.ceiling - effect.value) / Z))


def as_best_of(effect: Effect, n_candidates: int) -> Effect:
    """For a difference that was picked for its size. The value itself stays flattered."""
    if n_candidates == 1 or effect == NO_EFFECT or effect.low is None or effect.high is None:
        return effect
    picked = replace(effect, best_of=n_candidates)
    if effect.width and effect.unseen < effect.width:
        power = math.log(picked.alpha / 2) / math.log(ALPHA / 2)
        unseen = effect.width * (1 - (1 - effect.unseen / effect.width) ** power)
        picked = replace(picked, unseen=unseen)
    spreads = (effect.value - effect.low) / Z, (effect.high - effect.value) / Z
    is_lopsided = not (effect.degrees or effect.run_noise or effect.in_logs) and min(spreads) > 0
    picked = inferred(picked, spreads if is_lopsided else None)
    return replace(picked, p_value=None) if effect.p_value is None else picked


def without_items(effect: Effect) -> Effect:
    """Far smaller to keep. A sum then takes it as independent of the other terms."""
    return replace(effect, residuals=()) if effect.residuals else effect


def scaled(effect: Effect, factor: float) -> Effect:
    """The effect in other units, such as times a normaliser's slope. The test is unchanged."""
    if factor == 0 or effect == NO_EFFECT:
        return NO_EFFECT

    def times(number: float | None, multiplier: float) -> float | None:
        return None if number is None else number * multiplier

    low, high = (effect.low, effect.high) if factor > 0 else (effect.high, effect.low)
    return replace(
        effect,
        value=effect.value * factor,
        variance=times(effect.variance, factor**2),
        guarded_variance=times(effect.guarded_variance, factor**2),
        low=times(low, factor),
        high=times(high, factor),
        width=times(effect.width, abs(factor)),
        unseen=effect.unseen * abs(factor),
        in_logs=effect.in_logs and InLogs(*(each * factor for each in effect.in_logs)),
        run_noise=tuple(replace(each, factor=each.factor * factor**2) for each in effect.run_noise),
        residuals=tuple(replace(each, weight=each.weight * factor) for each in effect.residuals),
    )


def combine(effects: Sequence[Effect], weights: Sequence[float]) -> Effect:
    """The weighted sum. Items that paired effects share count once, and all else is independent.

    Whatever one term lacks, be it a variance or a test, the sum lacks too.
    """
    terms = [scaled(effect, weight) for effect, weight in zip(effects, weights, strict=True)]
    terms = [term for term in terms if term != NO_EFFECT]
    paired = [term for term in terms if term.residuals]
    if len(paired) > 1:
        residuals = tuple(each for term in paired for each in term.residuals)
        joined = from_residuals(replace(_sum(paired), residuals=residuals))
        terms = [joined, *(term for term in terms if not term.residuals)]
    if len(terms) <= 1:
        return terms[0] if terms else NO_EFFECT
    total = _sum(terms)
    if not total.guarded_variance:
        return Effect(total.value, is_unpaired=total.is_unpaired)
    total = inferred(replace(total, degrees=_welch_degrees(terms, total.guarded_variance)))
    is_tested = all(term.p_value is not None for term in terms)
    return total if is_tested else replace(total, p_value=None)


def _sum(terms: Sequence[Effect]) -> Effect:
    n_moved = _sum_if_known([term.n_moved for term in terms])
    return Effect(
        value=math.fsum(term.value for term in terms),
        variance=_sum_if_known([term.variance for term in terms]),
        guarded_variance=_sum_if_known([term.guarded_variance for term in terms]),
        is_unpaired=any(term.is_unpaired for term in terms),
        width=_sum_if_known([term.width for term in terms]),
        unseen=sum(term.unseen for term in terms),
        n_moved=None if n_moved is None else int(n_moved),
        run_noise=tuple(each for term in terms for each in term.run_noise),
        best_of=max((term.best_of for term in terms), default=1),
    )


def _welch_degrees(terms: Sequence[Effect], total_variance: float) -> float | None:
    doubt = sum((term.guarded_variance or 0) ** 2 / term.degrees for term in terms if term.degrees)
    return total_variance**2 / doubt if doubt else None


def sum_of_dependent(effects: Sequence[Effect]) -> Effect:
    """The sum of effects on the same items. Unless all are paired, their errors add in full."""
    if len(effects) == 1 or all(each.residuals or each == NO_EFFECT for each in effects):
        return combine(effects, [1.0] * len(effects))
    total = _sum(effects)
    if not total.guarded_variance:
        return Effect(total.value)
    guarded = sum(math.sqrt(each.guarded_variance or 0.0) for each in effects) ** 2
    return inferred(replace(total, variance=guarded, guarded_variance=guarded))


def suite_average(effects: Sequence[Effect]) -> Effect:
    """The plain mean of tested effects on several benchmarks, with the least one's degrees."""
    total = _sum([scaled(effect, 1 / len(effects)) for effect in effects])
    degrees = min((effect.degrees for effect in effects if effect.degrees), default=None)
    return inferred(replace(total, degrees=degrees, unseen=max(each.unseen for each in effects)))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's adjustment, in the order given. A missing test is no part of the family."""
    tested = sorted((p, position) for position, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    running = 0.0
    for rank, (p, position) in enumerate(tested):
        running = max(running, min(1.0, (len(tested) - rank) * p))
        adjusted[position] = running
    return adjusted


def is_within(effect: Effect, margin: float) -> bool:
    """Whether the effect is shown to be smaller than the margin, in both directions."""
    if effect.floor is None or effect.ceiling is None:
        return False
    return -margin < effect.floor and effect.ceiling < margin


def verdict(
    effect: Effect, adjusted_p: float | None, margin: float | None, higher_is_better: bool = True
) -> Verdict:
    """A direction needs a significant test; equivalence needs a margin and an interval in it."""
    if effect.n_moved == 0:
        return "identical"
    if adjusted_p is not None and adjusted_p < ALPHA:
        return "better" if (effect.value > 0) == higher_is_better else "worse"
    if margin is not None and is_within(effect, margin):
        return "equivalent"
    return "inconclusive"


def _sum_if_known(numbers: Sequence[float | None]) -> float | None:
    known = [number for number in numbers if number is not None]
    return math.fsum(known) if len(known) == len(numbers) else None
