"""A score with its uncertainty, from items, from a reported aggregate or from other scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct

from .arrays import TIE_TOLERANCE, Floats, Integers, cluster_totals
from .distributions import Z, critical_value

SMALL_SAMPLE = 30
LONGEST_INTERVAL = 1e50


class Moments(Struct, frozen=True):
    """A mean over items, the variance of that mean, and the effective number of clusters."""

    mean: float
    variance: float | None
    n: int
    clusters: float


@dataclass(frozen=True)
class Scale:
    """The least and the greatest value that a bounded metric can take."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise ValueError(f"a scale must rise, but runs from {self.low} to {self.high}")

    @property
    def width(self) -> float:
        return self.high - self.low

    def contains(self, value: float) -> bool:
        slack = TIE_TOLERANCE * self.width
        return self.low - slack <= value <= self.high + slack

    def clip(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def fraction(self, value: float) -> float:
        return (self.clip(value) - self.low) / self.width


UNIT = Scale(0.0, 1.0)


@dataclass(frozen=True)
class Estimate:
    """A score and its 95% interval, in the metric's own units. What is unknown is None.

    Intervals of sums use the guarded variance, which unlike the squared standard error does not
    vanish when every item happens to score alike.
    """

    value: float
    se: float | None = None
    low: float | None = None
    high: float | None = None
    guarded_variance: float | None = None
    caveats: tuple[str, ...] = ()
    clusters: float | None = None


def item_moments(values: Floats, clusters: Integers | None = None) -> Moments:
    """The mean of per-item scores, with its bias-reduced (CR2) cluster variance."""
    n = len(values)
    if n == 0:
        raise ValueError("a mean needs at least one item")
    mean = float(values.sum(dtype=np.float64)) / n
    errors = np.subtract(values, mean, dtype=np.float64)
    if n == 1:
        return Moments(mean, None, 1, 1.0)
    if clusters is None:
        return Moments(mean, float(errors @ errors) / (n * (n - 1)), n, float(n))
    totals, sizes = cluster_totals(errors, clusters)
    if len(sizes) == 1:
        return Moments(mean, None, n, 1.0)
    terms = totals * cluster_factors(sizes)
    return Moments(mean, float(terms @ terms), n, effective_clusters(sizes))


def cluster_factors(sizes: Integers) -> Floats:
    """What each cluster's summed error is multiplied by, so that the squares add up to CR2."""
    n = int(sizes.sum())
    factors: Floats = 1 / (n * np.sqrt(1 - sizes / n))
    return factors


def effective_clusters(sizes: Integers) -> float:
    return float(sizes.sum()) ** 2 / float(sizes @ sizes)


def from_items(moments: Moments, scale: Scale | None) -> Estimate:
    """Agresti-Coull at an effective sample size if the metric is bounded, else Student's t."""
    if moments.variance is None:
        return Estimate(moments.mean, clusters=moments.clusters)
    if scale is not None and scale.contains(moments.mean):
        return _bounded(moments.mean, moments.variance, moments.clusters, scale)
    se = math.sqrt(moments.variance)
    reach = critical_value(moments.clusters - 1) * se
    return Estimate(
        value=moments.mean,
        se=se,
        low=moments.mean - reach,
        high=moments.mean + reach,
        guarded_variance=moments.variance,
        clusters=moments.clusters,
    )


def from_aggregate(
    value: float, scale: Scale | None, n: int | None, stderr: float | None, is_binary: bool
) -> Estimate:
    """As much of an interval as a reported score, item count and standard error support.

    A standard error of zero counts as absent: it is usually a placeholder or a rounded figure.
    """
    if n == 1:
        return Estimate(value, clusters=1.0)
    count = n if n is not None and n > 1 else None
    variance = stderr**2 if stderr is not None and 0 < stderr < math.inf else None
    if scale is not None and scale.contains(value):
        item_variance = (scale.high - scale.clip(value)) * (scale.clip(value) - scale.low)
        if count is not None and variance is not None:
            return _bounded(value, variance, count, scale)
        if count is not None:
            estimate = _bounded(value, item_variance / (count - 1), count, scale)
            return replace(estimate, caveats=("independence_assumed",))
        if is_binary and variance is not None and item_variance > 0:
            estimate = _bounded(value, variance, 1 + item_variance / variance, scale)
            return replace(estimate, caveats=("n_inferred",))
    if variance is None:
        return Estimate(value, clusters=count)
    low, high = normal_interval(value, variance, scale)
    return Estimate(value, math.sqrt(variance), low, high, variance, clusters=count)


def from_interval(value: float, low: float, high: float) -> Estimate | None:
    """With the standard error of a normal interval as wide. None unless it holds the value."""
    if not (low <= value <= high and 0 < high - low < LONGEST_INTERVAL):
        return None
    se = (high - low) / (2 * Z)
    return Estimate(value, se, low, high, se**2, caveats=("published_interval",))


def weighted_sum(
    parts: Sequence[Estimate], weights: Sequence[float], scale: Scale | None
) -> Estimate:
    """A group or an index over independent parts. The weights are used as they are given."""
    terms = [(part, weight) for part, weight in zip(parts, weights, strict=True) if weight != 0]
    if not terms:
        raise ValueError("a weighted sum needs at least one part with a weight")
    value = math.fsum(weight * part.value for part, weight in terms)
    # Whether a small part matters depends on its share of this sum, so that is judged afresh.
    caveats = {caveat for part, _ in terms for caveat in part.caveats} - {"small_sample"}
    variance = 0.0
    shares = []
    for part, weight in terms:
        if part.se is None or part.guarded_variance is None:
            return Estimate(value, caveats=tuple(sorted(caveats)))
        variance += (weight * part.se) ** 2
        shares.append(weight**2 * part.guarded_variance)
    guarded = math.fsum(shares)
    largest_part, _ = terms[shares.index(max(shares))]
    if max(shares) > guarded / 2 and _is_small(largest_part):
        caveats.add("small_sample")
    low, high = normal_interval(value, guarded, scale)
    return Estimate(value, math.sqrt(variance), low, high, guarded, tuple(sorted(caveats)))


def normal_interval(value: float, variance: float, scale: Scale | None) -> tuple[float, float]:
    """The 95% normal interval, kept within the scale if the value lies in it."""
    reach = Z * math.sqrt(variance)
    if scale is None or not scale.contains(value):
        return value - reach, value + reach
    return scale.clip(value - reach), scale.clip(value + reach)


def effective_size(mean: float, variance: float, clusters: float, scale: Scale) -> float:
    """How many independent binary items would pin the mean down as well as this sample does.

    The halves keep a sample in which all items score alike from implying certainty.
    """
    share = scale.fraction(mean)
    binary_spread = clusters * share * (1 - share) + 0.5
    observed_spread = clusters * (clusters - 1) * variance / scale.width**2 + 0.5
    return clusters * binary_spread / observed_spread


def guarded_mean_variance(mean: float, size: float, scale: Scale) -> float:
    """The binomial variance at an effective size, after adding one success and one failure."""
    shrunk = (size * scale.fraction(mean) + 1) / (size + 2)
    return scale.width**2 * shrunk * (1 - shrunk) / size


def agresti_coull(mean: float, size: float, scale: Scale) -> tuple[float, float]:
    centre = (size * scale.fraction(mean) + Z**2 / 2) / (size + Z**2)
    reach = Z * math.sqrt(centre * (1 - centre) / (size + Z**2))
    low = scale.low + scale.width * (centre - reach)
    high = scale.low + scale.width * (centre + reach)
    return scale.clip(low), scale.clip(high)


def _bounded(mean: float, variance: float, clusters: float, scale: Scale) -> Estimate:
    size = effective_size(mean, variance, clusters, scale)
    low, high = agresti_coull(mean, size, scale)
    guarded = guarded_mean_variance(mean, size, scale)
    return Estimate(mean, math.sqrt(variance), low, high, guarded, clusters=float(clusters))


def _is_small(part: Estimate) -> bool:
    if part.clusters is None:
        return "small_sample" in part.caveats
    return part.clusters < SMALL_SAMPLE
