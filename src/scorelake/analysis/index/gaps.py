"""The gap between models on an index, and how sure it is. Shared items are paired."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scorelake.analysis.differences import score_difference
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.board import Board
from scorelake.analysis.index.columns import Column
from scorelake.analysis.index.item_tables import item_tables
from scorelake.stats.arrays import TIE_TOLERANCE, Floats
from scorelake.stats.comparisons import unpaired
from scorelake.stats.effects import Effect, combine, scaled, sum_of_dependent
from scorelake.stats.ranks import gap_variances


@dataclass(frozen=True)
class Gap:
    """A minus B, on the components that both have."""

    weights: dict[str, float]
    differences: dict[str, Effect]
    total: Effect

    def contribution(self, component: str) -> Effect:
        return scaled(self.differences[component], self.weights[component])


def pair_gap(evidence: Evidence, board: Board, a: str, b: str) -> Gap | None:
    shared = board.estimates(a).keys() & board.estimates(b).keys()
    weights = board.tree.root.weights(shared, always_skip=True)
    if not weights:
        return None
    columns = {name: board.columns[name] for name in weights}
    evidence.load_parts(column.scores[model] for column in columns.values() for model in (a, b))
    differences = {name: leaf_difference(evidence, each, a, b) for name, each in columns.items()}
    by_benchmark = defaultdict(list)
    for name, difference in differences.items():
        by_benchmark[columns[name].leaf.benchmark].append(scaled(difference, weights[name]))
    blocks = [sum_of_dependent(effects) for effects in by_benchmark.values()]
    return Gap(weights, differences, combine(blocks, [1.0] * len(blocks)))


def leaf_difference(evidence: Evidence, column: Column, a: str, b: str) -> Effect:
    """A minus B in normalised score."""
    of_a, of_b = column.estimates[a], column.estimates[b]
    if column.slope is not None:
        raw = score_difference(evidence, column.scores[b], column.scores[a])
        carried = scaled(raw, column.slope)
        if abs(carried.value - (of_a.value - of_b.value)) <= TIE_TOLERANCE:  # nothing was clipped
            return replace(carried, value=of_a.value - of_b.value)
    return unpaired(of_b, of_a)


def index_gap_variances(evidence: Evidence, board: Board, models: Sequence[str]) -> Floats:
    """For every two of the models, with NaN where one has no standard error."""
    own = _or_nan([board.values[model].guarded_variance for model in models])
    variances = np.add.outer(own, own)
    is_whole = np.array([board.weights(model) == board.nominal_weights for model in models])
    whole = np.flatnonzero(is_whole & np.isfinite(own))
    names = [models[position] for position in whole.tolist()]
    uses = [board.columns[name].leaf.benchmark for name in board.nominal_weights]
    saved = np.zeros((len(names), len(names)))
    for name, weight in board.nominal_weights.items():
        column = board.columns[name]
        if len(names) > 1 and uses.count(column.leaf.benchmark) == 1:
            alone = _or_nan([column.estimates[model].guarded_variance for model in names])
            saving = np.add.outer(alone, alone) - leaf_gap_variances(evidence, column, names)
            saved += weight**2 * saving
    variances[np.ix_(whole, whole)] -= saved
    np.fill_diagonal(variances, 0.0)
    return np.maximum(variances, 0.0, out=variances)


def leaf_gap_variances(evidence: Evidence, column: Column, models: Sequence[str]) -> Floats:
    """Of the difference in one normalised score, with NaN for a model that lacks it."""
    estimates = [column.estimates.get(model) for model in models]
    own = _or_nan([estimate.guarded_variance if estimate else None for estimate in estimates])
    if not column.slope:
        return gap_variances(own, [], None)
    scale = next(iter(column.scores.values())).scale
    tables = list(item_tables(evidence, column, models))
    return column.slope**2 * gap_variances(own / column.slope**2, tables, scale)


def _or_nan(numbers: list[float | None]) -> Floats:
    return np.array(numbers, dtype=np.float64)
