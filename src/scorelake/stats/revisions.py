"""Sharing out the change between two versions of an index among the things that were revised."""

import math
from collections.abc import Callable, Mapping
from itertools import combinations
from typing import Literal

Factor = Literal["membership", "weights", "normalisation", "version"]
FACTORS: tuple[Factor, ...] = ("membership", "weights", "normalisation", "version")


def shapley_shares(
    value_with: Callable[[frozenset[Factor]], float | None],
) -> dict[Factor, float] | None:
    """Each factor's effect, averaged over the orders of switching. They add up to the change.

    `value_with` gives the index with those factors in their new state. If it is ever None, so
    is the result.
    """
    values: dict[frozenset[Factor], float] = {}
    for size in range(len(FACTORS) + 1):
        for chosen in combinations(FACTORS, size):
            value = value_with(frozenset(chosen))
            if value is None:
                return None
            values[frozenset(chosen)] = value

    def share(factor: Factor) -> float:
        return math.fsum(
            (values[others | {factor}] - without)
            / (len(FACTORS) * math.comb(len(FACTORS) - 1, len(others)))
            for others, without in values.items()
            if factor not in others
        )

    return {factor: share(factor) for factor in FACTORS}


def revision_weights(
    old: Mapping[str, float], new: Mapping[str, float], switched: frozenset[Factor]
) -> dict[str, float]:
    """The members and their weights, summing to 1, part of the way from one version to the next.

    New weights are first rescaled so that shared members keep their old total; otherwise adding
    a member would count as reweighting the rest. A weight of zero is no membership.
    """
    old = {name: weight for name, weight in old.items() if weight > 0}
    new = {name: weight for name, weight in new.items() if weight > 0}
    shared = [name for name in old if name in new]
    if shared:
        rescale = sum(old[name] for name in shared) / sum(new[name] for name in shared)
        new = {name: weight * rescale for name, weight in new.items()}
    weights = old | new if "weights" in switched else new | old
    members = new if "membership" in switched else old
    total = sum(weights[name] for name in members)
    return {name: weights[name] / total for name in members}
