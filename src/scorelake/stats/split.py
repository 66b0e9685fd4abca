"""The exact split of a score's change into removed, added, edited and common items."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec import Struct

from .arrays import Floats, Integers, cluster_totals, dense_codes
from .comparisons import Design, Paired, paired, paired_sides
from .effects import NO_EFFECT, Effect, scaled, symmetric_effect
from .estimates import (
    Moments,
    Scale,
    cluster_factors,
    effective_size,
    guarded_mean_variance,
    item_moments,
)


def _no_values() -> Floats:
    return np.empty(0)


@dataclass(frozen=True)
class Items:
    """Per-item scores on one side only. Without cluster codes, each item is its own cluster."""

    values: Floats = field(default_factory=_no_values)
    clusters: Integers | None = None


@dataclass(frozen=True)
class Pairs:
    """Per-item scores on both sides, in the same order."""

    old: Floats = field(default_factory=_no_values)
    new: Floats = field(default_factory=_no_values)
    clusters: Integers | None = None


@dataclass(frozen=True)
class Split:
    """Four terms that add up to the change. They are correlated: never add their variances."""

    removed: Effect
    added: Effect
    edited: Effect
    common: Paired


class _Sample(Struct, frozen=True):
    """One side of a contrast. Its guarded variance is None where nothing bounds the unseen."""

    values: Floats
    clusters: Integers
    moments: Moments
    guarded_variance: float | None


def split_change(
    common: Pairs, edited: Pairs, removed: Items, added: Items, design: Design
) -> Split | None:
    """Split new minus old. None without common items, where no term can be identified.

    Cluster codes mean the same in all four sets, so a cluster may straddle them. `design` is that
    of the common items.
    """
    if len(common.old) == 0:
        return None
    old_kept = np.concatenate([common.old, edited.old])
    new_kept = np.concatenate([common.new, edited.new])
    old = np.concatenate([old_kept, removed.values])
    new = np.concatenate([new_kept, added.values])
    scale = design.scale
    if scale is not None:
        extremes = (old.min(), old.max(), new.min(), new.max())
        scale = scale if all(scale.contains(extreme) for extreme in extremes) else None
    sets = [Items(common.old, common.clusters), Items(edited.old, edited.clusters), removed, added]
    if design.are_clusters_fixed:
        sets = [Items(each.values) for each in sets]
    in_common, in_edited, in_removed, in_added = _joint_codes(sets)
    in_kept = np.concatenate([in_common, in_edited])

    removed_effect = added_effect = edited_effect = NO_EFFECT
    if len(removed.values):
        gap = _contrast(
            _scores(old_kept, in_kept, scale), _scores(removed.values, in_removed, scale), scale
        )
        removed_effect = scaled(gap, len(removed.values) / len(old))
    if len(added.values):
        gap = _contrast(
            _scores(added.values, in_added, scale), _scores(new_kept, in_kept, scale), scale
        )
        added_effect = scaled(gap, len(added.values) / len(new))
    if len(edited.old):
        gap = _contrast(
            _changes(edited, in_edited, scale), _changes(common, in_common, scale), scale
        )
        edited_effect = scaled(gap, len(edited.old) / len(old_kept))
    return Split(
        removed=removed_effect,
        added=added_effect,
        edited=edited_effect,
        common=paired(common.new - common.old, replace(design, scale=scale)),
    )


def split_scores(
    common: Pairs, kept: tuple[float, float], whole: tuple[float, float], design: Design
) -> Split:
    """The same split of a metric that is no mean. Only the common term has an interval.

    `kept` holds the old and the new score on the common and edited items, and `whole` on all.
    """
    found = paired_sides(common.old, common.new, design)

    def term(value: float) -> Effect:
        return Effect(value) if value else NO_EFFECT

    return Split(
        removed=term(kept[0] - whole[0]),
        added=term(whole[1] - kept[1]),
        edited=term((kept[1] - float(common.new.mean())) - (kept[0] - float(common.old.mean()))),
        common=found,
    )


def selection_p_value(kept: Items, removed: Items, design: Design) -> float | None:
    """That a run would score as differently on the two sets, had they been drawn blindly."""
    plain = Design(step=design.step, fixes_clusters=design.are_clusters_fixed)
    means = [
        paired(each.values, replace(plain, clusters=each.clusters)).effect
        for each in (kept, removed)
    ]
    variances = [each.guarded_variance for each in means if each.guarded_variance]
    degrees = [each.degrees for each in means if each.degrees]
    if len(variances) < len(means):
        return None
    gap = means[0].value - means[1].value
    return symmetric_effect(gap, None, sum(variances), min(degrees)).p_value


def _joint_codes(sets: list[Items]) -> list[Integers]:
    """One numbering of clusters over all sets, with a fresh code for each unclustered item."""
    sizes = [len(items.values) for items in sets]
    is_clustered = np.repeat([items.clusters is not None for items in sets], sizes)
    codes = np.arange(sum(sizes), dtype=np.int64) + sum(sizes)
    if is_clustered.any():
        given = [items.clusters for items in sets if items.clusters is not None]
        codes[is_clustered] = dense_codes(np.concatenate([part for part in given if len(part)]))
    return np.split(codes, np.cumsum(sizes)[:-1])


def _scores(values: Floats, clusters: Integers, scale: Scale | None) -> _Sample:
    moments = item_moments(values, clusters)
    if scale is None:
        return _Sample(values, clusters, moments, moments.variance)
    size = effective_size(moments.mean, moments.variance or 0.0, moments.clusters, scale)
    return _Sample(values, clusters, moments, guarded_mean_variance(moments.mean, size, scale))


def _changes(pairs: Pairs, clusters: Integers, scale: Scale | None) -> _Sample:
    values = pairs.new - pairs.old
    moments = item_moments(values, clusters)
    if scale is None:
        return _Sample(values, clusters, moments, moments.variance)
    n, variance = moments.clusters, moments.variance or 0.0
    guarded = (n * (n - 1) * variance + 2 * scale.width**2) / (n * (n + 1))  # one more win and loss
    return _Sample(values, clusters, moments, guarded)


def _contrast(first: _Sample, second: _Sample, scale: Scale | None) -> Effect:
    """The mean of one set of items minus the mean of another."""
    value = first.moments.mean - second.moments.mean
    if first.guarded_variance is None or second.guarded_variance is None:
        return Effect(value)
    guarded = first.guarded_variance + second.guarded_variance
    if first.moments.variance is None or second.moments.variance is None:
        return symmetric_effect(value, None, guarded)
    covariance = _covariance(first, second)
    variance = max(0.0, first.moments.variance + second.moments.variance - 2 * covariance)
    if covariance != 0:
        # Where guarding lowered a variance, the covariance must follow, or the sum could vanish.
        first_ratio = min(1.0, first.guarded_variance / first.moments.variance)
        second_ratio = min(1.0, second.guarded_variance / second.moments.variance)
        guarded -= 2 * covariance * math.sqrt(first_ratio * second_ratio)
    degrees = None
    if scale is None:
        degrees = min(first.moments.clusters, second.moments.clusters) - 1
    return symmetric_effect(value, variance, guarded, degrees)


def _covariance(first: _Sample, second: _Sample) -> float:
    """The covariance of two means, which comes from the clusters that they share."""
    _, in_first, in_second = np.intersect1d(
        np.unique(first.clusters), np.unique(second.clusters), return_indices=True
    )
    return float(_cluster_terms(first)[in_first] @ _cluster_terms(second)[in_second])


def _cluster_terms(sample: _Sample) -> Floats:
    totals, sizes = cluster_totals(sample.values - sample.moments.mean, sample.clusters)
    return totals * cluster_factors(sizes)
