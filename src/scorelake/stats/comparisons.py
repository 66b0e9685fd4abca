"""Comparing two scores: item by item where the items are known, else by their intervals."""

import math
from dataclasses import dataclass, replace

import numpy as np

from .arrays import TIE_TOLERANCE, Floats, Integers, without_ties
from .distributions import ALPHA, Z, sign_test
from .effects import Effect, InLogs, from_residuals, inferred
from .estimates import Estimate, Scale
from .residuals import Residuals

FEWEST_SAMPLED_CLUSTERS = 30
_LIKELIHOOD_NOISE = 1e-5
"""Relative. Models sum in single precision, in an order that depends on the batch size."""


@dataclass(frozen=True, eq=False)
class Design:
    """All that a paired comparison needs to know beside each item's difference."""

    scale: Scale | None = None
    step: float = 0.0
    """The least by which an item can move, where items pass or fail."""
    clusters: Integers | None = None
    fixes_clusters: bool | None = None
    """Whether the result is to speak of these clusters alone. By default, if there are few."""
    items: Integers | None = None
    """Codes by which a sum of effects finds the items that they share."""
    is_jackknifed: bool = False
    """The items have pseudo-values, which may lie outside the scale, and neither win nor lose."""
    is_ratio: bool = False
    """The scores are compared in logarithms; see `Corpus.pseudo_values`."""

    @property
    def are_clusters_fixed(self) -> bool:
        if self.clusters is None:
            return False
        if self.fixes_clusters is not None:
            return self.fixes_clusters
        n_clusters = len(np.unique(self.clusters))
        return n_clusters < min(FEWEST_SAMPLED_CLUSTERS, len(self.clusters))

    @property
    def sampled_clusters(self) -> Integers | None:
        return None if self.are_clusters_fixed else self.clusters

    def __getitem__(self, rows: Integers) -> "Design":
        clusters, items = (
            None if each is None else each[rows] for each in (self.clusters, self.items)
        )
        return replace(self, clusters=clusters, items=items)


@dataclass(frozen=True)
class Paired:
    """A win is an item whose value rose."""

    effect: Effect
    wins: int
    losses: int
    exact_p_value: float | None
    """McNemar's, where the items are independent and each passed or failed once on each side."""


def paired(differences: Floats, design: Design) -> Paired:
    """Compare from per-item differences, new minus old, in the metric's own units.

    Differences too large for the scale are treated as unbounded. One cluster gives no test.
    """
    width = design.scale.width if design.scale else None
    if (
        width
        and not design.is_jackknifed
        and np.abs(differences).max() > width * (1 + TIE_TOLERANCE)
    ):
        width = None
    differences = without_ties(differences)
    wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
    mean = float(differences.mean())
    errors = differences - mean
    residuals = Residuals(
        values=errors if np.abs(errors).max() > TIE_TOLERANCE * abs(mean) else 0 * errors,
        items=design.items,
        clusters=design.clusters,
        are_clusters_fixed=design.are_clusters_fixed,
        step=design.step,
    )
    effect = from_residuals(
        Effect(mean, width=width, n_moved=wins + losses, residuals=(residuals,))
    )
    if width and effect.degrees:
        effect = replace(effect, unseen=unseen_collapse(width, effect.degrees + 1))
    is_independent = math.isclose((effect.degrees or 0) + 1, len(differences))
    is_exact = is_independent and design.step == width
    return Paired(effect, wins, losses, sign_test(wins, losses) if is_exact else None)


def paired_sides(old: Floats, new: Floats, design: Design) -> Paired:
    """The same, from each side's values on the same items. A ratio needs both sides."""
    found = paired(item_changes(old, new, design), design)
    if not design.is_ratio:
        return found
    return replace(found, effect=inferred(replace(found.effect, in_logs=_in_logs(old, new))))


def item_changes(old: Floats, new: Floats, design: Design) -> Floats:
    """Their mean is new minus old. For a ratio, they vary as those of the logarithm do."""
    if not design.is_jackknifed:
        return new - old
    unit = 1.0
    if design.is_ratio:
        unit = _in_logs(old, new).slope
        old, new = (math.log(side.mean()) + side / side.mean() - 1 for side in (old, new))
    is_unmoved = np.abs(new - old).max() <= _LIKELIHOOD_NOISE * abs(old.mean())
    return np.zeros(len(old)) if is_unmoved else unit * (new - old)


def _in_logs(old: Floats, new: Floats) -> InLogs:
    before, after = float(old.mean()), float(new.mean())
    logarithm = math.log(after / before)
    return InLogs(before, before * math.expm1(logarithm) / logarithm if logarithm else before)


def unseen_collapse(width: float, n_clusters: float, alpha: float = ALPHA) -> float:
    """A share of items can fail outright and yet escape this many draws one time in forty."""
    return width * (1 - math.pow(alpha / 2, 1 / n_clusters))


def unpaired(old: Estimate, new: Estimate) -> Effect:
    """New minus old from two intervals alone, which is cautious if the runs share items.

    Each side of the interval combines the sides of the two scores that push that way.
    """
    value = new.value - old.value
    untested = Effect(value, is_unpaired=True)
    if old.low is None or old.high is None or new.low is None or new.high is None:
        return untested
    if old.se is None or new.se is None:
        return untested
    assert old.guarded_variance is not None and new.guarded_variance is not None
    below = math.hypot(new.value - new.low, old.high - old.value) / Z
    above = math.hypot(new.high - new.value, old.value - old.low) / Z
    if (below if value > 0 else above) == 0:
        return untested
    variance, guarded = old.se**2 + new.se**2, old.guarded_variance + new.guarded_variance
    return inferred(replace(untested, variance=variance, guarded_variance=guarded), (below, above))
