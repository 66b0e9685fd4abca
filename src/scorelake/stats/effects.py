"""A difference with its uncertainty: how differences add up, and what may be concluded."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from .distributions import (
    ALPHA,
    normal_quantile,
    normal_tail,
    student_critical,
    student_tail,
)

EQUIVALENCE_ALPHA = 2 * ALPHA
"""Two one-sided tests at ALPHA amount to an interval at this level."""

Verdict = Literal["better", "worse", "equivalent", "inconclusive"]
Interval = tuple[float, float]


@dataclass(frozen=True)
class Effect:
    """New minus old, with its 95% interval and two-sided p-value. What is unknown is None.

    `equivalence` is the 90% interval. An effect with neither it nor a p-value gets no verdict.
    """

    value: float
    variance: float | None = None
    guarded_variance: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    equivalence: Interval | None = None
    caveats: tuple[str, ...] = ()

    @property
    def se(self) -> float | None:
        return None if self.variance is None else math.sqrt(self.variance)


NO_EFFECT = Effect(0.0, 0.0, 0.0, 0.0, 0.0, 1.0, (0.0, 0.0))
"""Zero by construction, such as the effect of removing no items."""


def effect_with_intervals(
    value: float,
    variance: float | None,
    guarded_variance: float | None,
    p_value: float | None,
    interval_at: Callable[[float], Interval],
) -> Effect:
    """Take both intervals from a function of alpha."""
    low, high = interval_at(ALPHA)
    equivalence = interval_at(EQUIVALENCE_ALPHA)
    return Effect(value, variance, guarded_variance, low, high, p_value, equivalence)


def symmetric_effect(
    value: float, variance: float | None, guarded_variance: float, degrees: float | None = None
) -> Effect:
    """Normal inference on the guarded variance, or Student's if given degrees of freedom.

    A variance of zero says only that no spread was seen, so it supports no inference.
    """
    if guarded_variance <= 0:
        return Effect(value)
    spread = math.sqrt(guarded_variance)
    statistic = abs(value) / spread
    tail = normal_tail(statistic) if degrees is None else student_tail(statistic, degrees)

    def interval_at(alpha: float) -> Interval:
        if degrees is None:
            reach = normal_quantile(1 - alpha / 2) * spread
        else:
            reach = student_critical(degrees, alpha) * spread
        return value - reach, value + reach

    return effect_with_intervals(value, variance, guarded_variance, 2 * tail, interval_at)


def scaled(effect: Effect, factor: float) -> Effect:
    """The effect in other units, such as times a normaliser's slope. The test is unchanged."""
    if factor == 0:
        return NO_EFFECT

    def times(number: float | None, multiplier: float) -> float | None:
        return None if number is None else number * multiplier

    low, high = (effect.low, effect.high) if factor > 0 else (effect.high, effect.low)
    equivalence = effect.equivalence
    if equivalence is not None:
        ends = [end * factor for end in equivalence]
        equivalence = min(ends), max(ends)
    return replace(
        effect,
        value=effect.value * factor,
        variance=times(effect.variance, factor**2),
        guarded_variance=times(effect.guarded_variance, factor**2),
        low=times(low, factor),
        high=times(high, factor),
        equivalence=equivalence,
    )


def combine(effects: Sequence[Effect], weights: Sequence[float]) -> Effect:
    """The weighted sum of effects on independent benchmarks, with the weights as given.

    Whatever one term lacks, be it a variance or a test, the sum lacks too.
    """
    terms = [scaled(effect, weight) for effect, weight in zip(effects, weights, strict=True)]
    terms = [term for term in terms if term != NO_EFFECT]
    if len(terms) <= 1:
        return terms[0] if terms else NO_EFFECT
    value = math.fsum(term.value for term in terms)
    caveats = tuple(sorted({caveat for term in terms for caveat in term.caveats}))
    guarded = _sum_if_known([term.guarded_variance for term in terms])
    if guarded is None:
        return Effect(value, caveats=caveats)
    total = symmetric_effect(value, _sum_if_known([term.variance for term in terms]), guarded)
    if any(term.p_value is None for term in terms):
        total = replace(total, p_value=None, equivalence=None)
    return replace(total, caveats=caveats)


def sum_of_dependent(effects: Sequence[Effect]) -> Effect:
    """The sum of effects that share their items. Their errors are added in full, to be safe."""
    if len(effects) == 1:
        return effects[0]
    value = sum(effect.value for effect in effects)
    spreads = [effect.guarded_variance for effect in effects if effect.guarded_variance is not None]
    if len(spreads) < len(effects):
        return Effect(value)
    guarded = sum(spread**0.5 for spread in spreads) ** 2
    return symmetric_effect(value, guarded, guarded)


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
    if effect.equivalence is None:
        return False
    low, high = effect.equivalence
    return -margin < low and high < margin


def verdict(
    effect: Effect, adjusted_p: float | None, margin: float | None, higher_is_better: bool = True
) -> Verdict:
    """A direction needs a significant test; equivalence needs a margin and an interval in it."""
    if adjusted_p is not None and adjusted_p < ALPHA and effect.value != 0:
        return "better" if (effect.value > 0) == higher_is_better else "worse"
    if margin is not None and is_within(effect, margin):
        return "equivalent"
    return "inconclusive"


def _sum_if_known(numbers: Sequence[float | None]) -> float | None:
    known = [number for number in numbers if number is not None]
    return math.fsum(known) if len(known) == len(numbers) else None
