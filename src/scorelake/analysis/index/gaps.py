"""The gap between two models on an index, and how sure it is. Shared items are paired."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from scorelake.analysis.differences import score_difference
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.columns import Column, ShareBeaten
from scorelake.analysis.index.leaderboard import Leaderboard
from scorelake.stats.arrays import TIE_TOLERANCE
from scorelake.stats.comparisons import unpaired
from scorelake.stats.effects import Effect, as_best_of, scaled
from scorelake.stats.weightings import Flip, smallest_flip


@dataclass(frozen=True)
class Gap:
    """A minus B, on the components that both have."""

    board: Leaderboard
    weights: dict[str, float]
    differences: dict[str, Effect]
    best_of: int = 1
    """The pairs of checkpoints that this one was picked from. Its total and shares allow for it."""

    @cached_property
    def total(self) -> Effect:
        return self.share(self.differences)

    @cached_property
    def flip(self) -> Flip | None:
        return smallest_flip([*self.weights.values()], [e.value for e in self.differences.values()])

    @property
    def n_won(self) -> int:
        return sum(each.value > TIE_TOLERANCE for each in self.differences.values())

    def contribution(self, component: str) -> Effect:
        return scaled(self.differences[component], self.weights[component])

    def weighted(self, effects: Mapping[str, Effect]) -> Effect:
        """The sum of effects on some of its components."""
        return self.board.overlaps.sum_of(effects, {name: self.weights[name] for name in effects})

    def share(self, components: Iterable[str]) -> Effect:
        effect = self.weighted({name: self.differences[name] for name in components})
        return as_best_of(effect, self.best_of)


def pair_gap(board: Leaderboard, a: str, b: str) -> Gap | None:
    evidence = board.evidence
    weights = board.tree.shared_weights(board.estimates(a), board.estimates(b))
    if not weights:
        return None
    columns = {name: board.columns[name] for name in weights}
    evidence.load_parts(column.scores[model] for column in columns.values() for model in (a, b))
    differences = {name: leaf_difference(evidence, each, a, b) for name, each in columns.items()}
    return Gap(board, weights, differences)


def leaf_difference(evidence: Evidence, column: Column, a: str, b: str) -> Effect:
    """A minus B in normalised score. A curve or a clip is crossed by the line through both."""
    of_a, of_b = column.estimates[a], column.estimates[b]
    gap = of_a.value - of_b.value
    if isinstance(column.normaliser, ShareBeaten):
        return unpaired(of_b, of_a)
    raw = score_difference(evidence, column.scores[b], column.scores[a])
    if column.slope is not None and abs(column.slope * raw.value - gap) <= TIE_TOLERANCE:
        slope = column.slope
    elif min(abs(gap), abs(raw.value)) > TIE_TOLERANCE:
        slope = gap / raw.value
    else:
        return unpaired(of_b, of_a)
    return replace(scaled(raw, slope), value=gap)
