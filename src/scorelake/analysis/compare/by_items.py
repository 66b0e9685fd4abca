"""Splits a change item by item, and lines other runs up with the common items."""

import math
from dataclasses import replace

import numpy as np
from msgspec import Struct

from scorelake.analysis.compare.facts import Counts, Terms
from scorelake.analysis.designs import design_of, step_of
from scorelake.analysis.evidence import Part
from scorelake.analysis.matching import match_items
from scorelake.analysis.rows import ModelScore
from scorelake.lake.settings import Settings
from scorelake.stats import split
from scorelake.stats.arrays import Floats, Integers
from scorelake.stats.bridges import Attribution, Steps, through_bridges
from scorelake.stats.comparisons import Paired


class Side(Struct, frozen=True):
    score: ModelScore
    part: Part


class OnCommonItems(Struct, frozen=True):
    values: Floats
    """NaN where the score lacks the item."""
    step: float


class ItemComparison:
    """Two scores on one part of a benchmark."""

    def __init__(self, old: Side, new: Side, settings: Settings, across_harnesses: bool) -> None:
        self._across_harnesses = across_harnesses
        self._new_logged = new.part.items
        self.weight = new.part.weight
        self._is_reweighted = not math.isclose(old.part.weight, self.weight)
        self.name = new.part.name
        self._before = before = old.part.items.scored(old.score.failure_value)
        self._after = after = new.part.items.scored(new.score.failure_value)
        self._old_failure, self._new_failure = old.score.failure_value, new.score.failure_value
        self.matching = matching = match_items(before, after, across_harnesses)
        self._old_values = old_values = before.values(old.score.failure_value)
        new_values = after.values(new.score.failure_value)
        old_clusters, new_clusters = before.cluster_codes(), after.cluster_codes()

        def pairs(rows: Integers) -> split.Pairs:
            clusters = _take(new_clusters, rows[:, 1])
            if clusters is None:
                clusters = _take(old_clusters, rows[:, 0])
            return split.Pairs(*self._values_on(rows), clusters)

        self.common = pairs(matching.common)
        self.common_items = after[matching.common[:, 1]]
        self.design = design_of(
            settings, new.score, before[matching.common[:, 0]], self.common_items
        )
        self.split: split.Split | None = None
        if not self.design.is_jackknifed:
            self.split = split.split_change(
                self.common,
                pairs(matching.edited),
                split.Items(old_values[matching.removed], _take(old_clusters, matching.removed)),
                split.Items(new_values[matching.added], _take(new_clusters, matching.added)),
                self.design,
            )
        elif len(matching.common):
            self.split = self._split_by_scores()

    def _values_on(self, rows: Integers) -> tuple[Floats, Floats]:
        """Old and new, for pairs of rows. Pseudo-values depend on the items that are chosen."""
        return (
            self._before[rows[:, 0]].values(self._old_failure),
            self._after[rows[:, 1]].values(self._new_failure),
        )

    def _split_by_scores(self) -> split.Split:
        matching = self.matching
        old, new = self._values_on(np.concatenate([matching.common, matching.edited]))
        all_old = self._old_values if len(matching.removed) else old
        all_new = self._after.values(self._new_failure) if len(matching.added) else new
        found = split.split_scores(
            self.common,
            kept=(float(old.mean()), float(new.mean())),
            whole=(float(all_old.mean()), float(all_new.mean())),
            design=self.design,
        )
        if found.common.effect.n_moved:
            return found
        # Two models that each give one answer throughout both have an MCC of 0, item for item.
        effect = replace(found.common.effect, n_moved=self._n_with_other_counts())
        return replace(found, common=replace(found.common, effect=effect))

    def _n_with_other_counts(self) -> int:
        old, new = self._before[self.matching.common[:, 0]].corpus, self.common_items.corpus
        return old.n_unlike(new) if old and new else 0

    def selection_p_value(self) -> float | None:
        """Small where the old run did otherwise on the kept items than on those now gone."""
        if not len(self.matching.removed) or not len(self.common_items):
            return None
        # An item that the new run merely failed on is still in the benchmark.
        is_gone = np.zeros(len(self._before), np.bool_)
        is_gone[match_items(self._before, self._new_logged, self._across_harnesses).removed] = True
        if not is_gone.any():
            return None
        kept, gone = (
            split.Items(self._old_values[rows], _take(self._before.cluster_codes(), rows))
            for rows in (np.flatnonzero(~is_gone), np.flatnonzero(is_gone))
        )
        return split.selection_p_value(kept, gone, self.design)

    @property
    def paired(self) -> Paired | None:
        return self.split.common if self.split else None

    @property
    def terms(self) -> Terms:
        if self.split is None:
            return Terms()
        found = self.split
        kept = Terms(edited=found.edited, common=found.common.effect)
        if self._is_reweighted:  # the items that one side lacks then move the other parts too
            return kept
        return replace(kept, removed=found.removed, added=found.added)

    @property
    def counts(self) -> Counts:
        paired = None if self.design.is_jackknifed else self.paired
        return Counts(
            **vars(self.matching.counts),
            n_wins=paired.wins if paired else None,
            n_losses=paired.losses if paired else None,
        )

    def on_common_items(self, score: ModelScore, parts: list[Part]) -> OnCommonItems:
        """Another score's value for each common item."""
        values, step = np.full(len(self.common_items), np.nan), 0.0
        for part in parts:
            if part.name == self.name:
                items = part.items.scored(score.failure_value)
                rows = match_items(self.common_items, items, self._across_harnesses).common
                common = items[rows[:, 1]]
                values[rows[:, 0]] = common.values(score.failure_value)
                step = step_of(score.scale, common)
        return OnCommonItems(values, step)

    def attribute(
        self, old_model: OnCommonItems | None, new_model: OnCommonItems | None
    ) -> Attribution | None:
        """Through the given bridges, on the common items that they cover."""
        bridges = [each.values for each in (old_model, new_model) if each]
        covered = np.flatnonzero(np.isfinite(bridges).all(axis=0))
        if not len(covered):
            return None
        if self.design.is_jackknifed and np.isfinite(bridges).any(axis=0).sum() > len(covered):
            return None  # each bridge's pseudo-values speak of all the items that it covers
        rows = self.matching.common[covered]
        steps = Steps(
            old=step_of(self.design.scale, self._before[rows[:, 0]]),
            new=step_of(self.design.scale, self._after[rows[:, 1]]),
            of_old=old_model.step if old_model else None,
            of_new=new_model.step if new_model else None,
        )
        return through_bridges(
            *self._values_on(rows),
            self.design[covered],
            old_model_new_setup=old_model.values[covered] if old_model else None,
            new_model_old_setup=new_model.values[covered] if new_model else None,
            steps=steps,
        )


def _take(clusters: Integers | None, rows: Integers) -> Integers | None:
    return None if clusters is None else clusters[rows]
