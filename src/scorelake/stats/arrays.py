"""The array types of this package, ties, and sums within clusters."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

TIE_TOLERANCE = 1e-9
"""Scores closer than this differ only by the order in which floats were added."""


def without_ties(differences: Floats) -> Floats:
    """With a zero for each item that did not move, so that every answer counts the same items."""
    return np.where(np.abs(differences) <= TIE_TOLERANCE, 0.0, differences)


def dense_codes(clusters: Integers) -> Integers:
    """Renumber any integer codes as 0, 1, 2 and so on."""
    return np.unique(clusters, return_inverse=True)[1]


def cluster_totals(values: Floats, clusters: Integers | None) -> tuple[Floats, Integers]:
    """The sum and size of each cluster. Without clusters, each item is its own."""
    if clusters is None:
        return values, np.ones(len(values), dtype=np.int64)
    codes = dense_codes(clusters)
    return np.bincount(codes, weights=values).astype(np.float64), np.bincount(codes)
