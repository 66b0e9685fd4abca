"""How much of a score above chance survives when the items are reworded."""

import math

import numpy as np

from .arrays import Floats, Integers, cluster_totals
from .distributions import Z
from .effects import Interval


def retention(original: float, perturbed: float, chance: float) -> float | None:
    return (perturbed - chance) / (original - chance) if original > chance else None


def retention_interval(
    original: Floats, perturbed: Floats, chance: float, clusters: Integers | None = None
) -> Interval | None:
    """Fieller's interval from paired scores in 0..1. None where it is unbounded.

    One pair that fell and one that rose are added, so that agreement implies no certainty.
    """
    totals, sizes = cluster_totals(original, clusters)
    x = np.append(totals / sizes, [1, 0]) - chance
    y = np.append(cluster_totals(perturbed, clusters)[0] / sizes, [0, 1]) - chance
    means = np.array([x.mean(), y.mean()])
    (xx, xy), (_, yy) = np.outer(means, means) - Z**2 * np.cov(x, y, bias=True) / len(x)
    if xx <= 0:
        return None
    reach = math.sqrt(max(xy**2 - xx * yy, 0.0))
    return float((xy - reach) / xx), float((xy + reach) / xx)
