"""How well a benchmark, and each of its items, tells models apart."""

from collections.abc import Collection

import numpy as np

from .arrays import TIE_TOLERANCE, Floats
from .distributions import student_tail


def signal_share(values: Floats, noise: float) -> float:
    """The share of the variance between models that is not noise."""
    variance = float(values.var(ddof=1))
    return max(0.0, 1 - noise / variance) if variance > TIE_TOLERANCE**2 else 0.0


def count_tiers(n_models: int, separated: Collection[tuple[int, int]]) -> int:
    """The longest chain of models, numbered from the best, with each told from the next."""
    depths: list[int] = []
    for lower in range(n_models):
        above = [depths[upper] for upper in range(lower) if (upper, lower) in separated]
        depths.append(1 + max(above, default=0))
    return max(depths)


def negative_correlation_q_values(correlations: Floats, sizes: Floats) -> Floats:
    """One-sided t tests, adjusted by Benjamini and Hochberg for the false discovery rate.

    SciPy has both, but importing its tests would add a second to most builds of a large lake.
    """
    unexplained = np.maximum(1 - correlations**2, TIE_TOLERANCE)
    statistics = -correlations * np.sqrt((sizes - 2) / unexplained)
    p_values = np.array(list(map(student_tail, statistics.tolist(), (sizes - 2).tolist())))
    largest_first = np.argsort(-p_values)
    ranks = np.arange(len(p_values), 0, -1)
    q_values = np.empty_like(p_values)
    q_values[largest_first] = np.minimum.accumulate(p_values[largest_first] * len(ranks) / ranks)
    return q_values
