"""How much whole runs vary beyond what their items explain, as when a server has a bad day."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct

from .arrays import Floats
from .distributions import critical_value

LEAST_DEGREES = 2


class Repeats(Struct, frozen=True):
    """Complete runs of one model and set-up."""

    n_runs: int
    run_variance: float
    """Of their scores."""
    item_variance: float
    """The part of that which items that vary on their own would give."""


@dataclass(frozen=True)
class RunNoise:
    run_variance: float
    item_variance: float
    degrees: int
    factor: float = 1.0
    """How many runs' worth of it a difference holds."""

    def between(self, n_old_runs: int, n_new_runs: int) -> "RunNoise":
        return replace(self, factor=1 / n_old_runs + 1 / n_new_runs)

    def squared_reach(self, alpha: float, item_degrees: float | None) -> float:
        """What it adds to the squared half-width of an interval."""
        of_runs = critical_value(self.degrees, alpha) ** 2 * self.run_variance
        of_items = critical_value(item_degrees, alpha) ** 2 * self.item_variance
        return self.factor * max(0.0, of_runs - of_items)


def item_variance(scores: Floats) -> float:
    """Of a row's mean, in a table of runs or models by items: the residual mean square over n."""
    n_runs, n_items = scores.shape
    if n_items < 2:
        return 0.0
    residuals = scores - scores.mean(axis=0)
    residuals -= residuals.mean(axis=1, keepdims=True)
    return float(np.square(residuals).sum() / ((n_runs - 1) * (n_items - 1) * n_items))


def pooled_noise(groups: Sequence[Repeats]) -> RunNoise | None:
    """None where too few runs were repeated to say."""
    weights = [group.n_runs - 1 for group in groups]
    if sum(weights) < LEAST_DEGREES:
        return None
    return RunNoise(
        run_variance=float(np.average([each.run_variance for each in groups], weights=weights)),
        item_variance=float(np.average([each.item_variance for each in groups], weights=weights)),
        degrees=sum(weights),
    )
