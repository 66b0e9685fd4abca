"""Quantiles and upper tails.

Importing SciPy would take longer than a whole comparison, so Student's t is worked out here. The
tests hold it to SciPy's.
"""

import math
from functools import lru_cache
from itertools import count
from statistics import NormalDist

ALPHA = 0.05
"""Tests reject below this, and intervals are at level 1 - ALPHA."""
MEDIAN_TO_DEVIATION = 1.4826
"""A normal variable's standard deviation, over its median distance from the centre."""
NORMAL_BEYOND = 1e9
"""Degrees of freedom."""


def normal_quantile(probability: float) -> float:
    return NormalDist().inv_cdf(probability)


Z = normal_quantile(1 - ALPHA / 2)


def normal_tail(statistic: float) -> float:
    """The chance that a standard normal variable exceeds the statistic."""
    return math.erfc(statistic / math.sqrt(2)) / 2


def student_tail(statistic: float, degrees: float) -> float:
    """The chance that Student's t exceeds the statistic: half an incomplete beta function."""
    if math.isnan(statistic) or not degrees > 0:
        return math.nan
    if degrees > NORMAL_BEYOND or math.isinf(ratio := statistic * statistic / degrees):
        return normal_tail(statistic)
    half, x = degrees / 2, 1 / (1 + ratio)
    front = abs(statistic) * _student_density(statistic, degrees)
    if x < (half + 1) / (half + 2.5):
        tail = front / degrees / _beta_fraction(half, 0.5, x)
    else:
        tail = 0.5 - front / _beta_fraction(0.5, half, ratio * x)
    return tail if statistic > 0 else 1 - tail


@lru_cache(maxsize=4096)
def _student_critical_value(tail: float, degrees: float) -> float:
    """Newton's method on the logarithms, in which a heavy tail is almost a straight line."""
    z = -normal_quantile(tail)
    statistic = z + (z**3 + z) / (4 * degrees)
    if degrees > z * z:  # there the series converges, and most often one step is enough
        statistic += (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)
        statistic += (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * degrees**3)
    for _ in range(50):
        found = student_tail(statistic, degrees)
        slope = statistic * _student_density(statistic, degrees) / found
        step = math.log(found / tail) / slope
        statistic *= math.exp(step)
        if abs(step) < 1e-6:  # the error that remains is about its square
            break
    return statistic


def _student_density(statistic: float, degrees: float) -> float:
    log_peak = -math.log(2 * math.pi) / 2 - 1 / (4 * degrees) + 1 / (24 * degrees**3)
    if degrees < 300:  # beyond that, rounding in the two gammas is worse than the series
        log_gammas = math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2)
        log_peak = log_gammas - math.log(degrees * math.pi) / 2
    return math.exp(log_peak - (degrees + 1) / 2 * math.log1p(statistic * statistic / degrees))


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction under the incomplete beta function, by Lentz's method."""
    value, above, below = 1.0, 1.0, 0.0
    for m in count():
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        before = value
        for term in (odd, even):
            above, below = 1 + term / above, 1 / (1 + term * below)
            value *= above * below
        if abs(value - before) <= 1e-14 * value:
            break
    return value


def critical_value(degrees: float | None, alpha: float = ALPHA) -> float:
    """How many standard errors a two-sided interval reaches: Student's, or with None the normal."""
    if degrees is None or degrees > NORMAL_BEYOND:
        return -normal_quantile(alpha / 2)  # the upper one would lose a small alpha to rounding
    return _student_critical_value(alpha / 2, degrees) if degrees > 0 else math.nan


def two_sided_tail(statistic: float, degrees: float | None) -> float:
    return 2 * (normal_tail(statistic) if degrees is None else student_tail(statistic, degrees))


def chi_squared_tail(statistic: float, degrees: int) -> float:
    """The chance that a chi-squared variable exceeds the statistic, as a finite sum."""
    if statistic <= 0:
        return 1.0
    half, is_odd = statistic / 2, degrees % 2
    powers = (is_odd / 2 + step for step in range(degrees // 2))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return is_odd * math.erfc(math.sqrt(half)) + math.fsum(terms)


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value for a fair coin, which on paired items is McNemar's test."""
    tosses, fewer = wins + losses, min(wins, losses)
    if abs(wins - losses) <= 1:
        return 1.0
    log_ways = math.lgamma(tosses + 1) - math.lgamma(fewer + 1) - math.lgamma(tosses - fewer + 1)
    chance = math.exp(log_ways - tosses * math.log(2))
    tail = 0.0
    for heads in range(fewer, -1, -1):
        tail += chance
        chance *= heads / (tosses - heads + 1)
    return 2 * tail
