"""Pairs of models whose order depends on how one looks.

A board of 4,000 models has eight million pairs, and few people care about ranks 3,000 and 3,001.
So pairs are searched among the leaders of each view, and the models that the settings name.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorelake.analysis.index.definitions import find_index
from scorelake.analysis.index.gap_variances import index_gap_variances, summed_gap_variances
from scorelake.analysis.index.leaderboard import Leaderboard, stored_edit
from scorelake.analysis.names import known_model, predecessors
from scorelake.lake.tables import Tables
from scorelake.stats.arrays import TIE_TOLERANCE, Floats, Integers
from scorelake.stats.distributions import Z
from scorelake.stats.flips import flipped_pairs
from scorelake.stats.ranks import ranks

LEADERS = 200
MISSING_COMPONENTS = "missing components"


@dataclass(frozen=True, kw_only=True)
class Inversion:
    """`model_a` leads in the other view, and trails `model_b` on the index."""

    kind: str
    index_name: str
    index_version: str
    other_view: str
    model_a: str
    model_b: str
    rank_a: int
    rank_b: int
    gap: float
    other_gap: float | None
    is_gap_fraction: bool = True
    is_other_gap_fraction: bool = True
    n_won: int | None
    n_compared: int | None
    is_established: bool | None
    largest_cause: str | None
    largest_cause_effect: float | None


@dataclass(frozen=True)
class _View:
    """Some models on one index. Each matrix is row minus column."""

    board: Leaderboard
    models: list[str]
    values: Floats
    variances: Floats

    def is_significant(self, a: int, b: int) -> bool | None:
        variance = float(self.variances[a, b])
        gap = abs(float(self.values[a] - self.values[b]))
        return None if np.isnan(variance) else gap > Z * variance**0.5

    def parts_of_gap(self, a: int, b: int, by_category: bool) -> dict[str, float]:
        """The gap on the components that both have, and what the others do to it."""
        of_a, of_b = self._scores[a], self._scores[b]
        parts: dict[str, float] = defaultdict(float)
        for name, weight in self.board.tree.shared_weights(of_a, of_b).items():
            label = self.board.tree.categories[name] if by_category else name
            parts[label] += weight * (of_a[name] - of_b[name])
        if of_a.keys() != of_b.keys():
            gap = float(self.values[a] - self.values[b])
            parts[MISSING_COMPONENTS] = gap - sum(parts.values())
        return parts

    @cached_property
    def _scores(self) -> list[dict[str, float]]:
        """Each model's normalised scores, on the components that count towards its value."""
        board = self.board
        return [
            {name: board.columns[name].estimates[model].value for name in board.weights(model)}
            for model in self.models
        ]


def majority_inversions(board: Leaderboard) -> Iterator[Inversion]:
    """A wins most components, or else most top-level categories, and still trails."""
    if board.latent_scale or len(board.values) < 2:
        return
    view = _view(board, _searched([board]), "majority")
    trails = np.subtract.outer(view.values, view.values) < -TIE_TOLERANCE
    places = _places(board)
    is_nested = any(child.children for child in board.tree.root.children)
    for by_category in (False, True) if is_nested else (False,):
        n_won, n_surely_won, n_compared = _count_wins(view, by_category)
        found = trails & (2 * n_won > n_compared)
        trails &= ~found
        for a, b in np.argwhere(found).tolist():
            cause, effect = _most_against(view.parts_of_gap(a, b, by_category))
            is_trailing = view.is_significant(a, b)
            is_winning = bool(2 * n_surely_won[a, b] > n_compared[a, b])
            yield Inversion(
                kind="majority",
                index_name=board.definition.name,
                index_version=board.definition.version,
                other_view="categories" if by_category else "components",
                model_a=view.models[a],
                model_b=view.models[b],
                rank_a=places[view.models[a]],
                rank_b=places[view.models[b]],
                gap=float(view.values[a] - view.values[b]),
                other_gap=None,
                n_won=int(n_won[a, b]),
                n_compared=int(n_compared[a, b]),
                is_established=is_trailing and is_winning,
                largest_cause=cause,
                largest_cause_effect=effect,
            )


def flips_between(other: Leaderboard, board: Leaderboard) -> Iterator[Inversion]:
    models = _searched([other, board])
    if len(models) < 2:
        return
    before, after = _view(other, models, board.label), _view(board, models, other.label)
    is_additive = not (other.latent_scale or board.latent_scale)
    definition, places = board.definition, _places(board)
    for a, b in flipped_pairs(before.values, after.values).tolist():
        cause, effect = _most_against(_moves(before, after, a, b) if is_additive else {})
        tests = {before.is_significant(a, b), after.is_significant(a, b)}
        is_undecided = None in tests and False not in tests
        yield Inversion(
            kind="version" if other.definition.name == definition.name else "index",
            index_name=definition.name,
            index_version=definition.version,
            other_view=other.label,
            model_a=models[a],
            model_b=models[b],
            rank_a=places[models[a]],
            rank_b=places[models[b]],
            gap=float(after.values[a] - after.values[b]),
            other_gap=float(before.values[a] - before.values[b]),
            is_gap_fraction=board.latent_scale is None,
            is_other_gap_fraction=other.latent_scale is None,
            n_won=None,
            n_compared=None,
            is_established=None if is_undecided else all(tests),
            largest_cause=cause,
            largest_cause_effect=effect,
        )


def _moves(before: _View, after: _View, a: int, b: int) -> dict[str, float]:
    was, now = (view.parts_of_gap(a, b, by_category=True) for view in (before, after))
    return {name: now.get(name, 0.0) - was.get(name, 0.0) for name in was | now}


def stored_inversions(tables: Tables, index: str | None, model: str | None) -> list[Inversion]:
    """A name without a version covers every version."""
    name = version = None
    if index:
        source = find_index(tables, index)
        stored_edit(tables, source)
        name = source.definition.name
        version = source.definition.version if "@" in index else None
    chosen = """
        inversions
        where (
            $name::varchar is null
            or index_name = $name and coalesce(index_version = $version::varchar, true)
            or kind = 'index' and split_part(other_view, '@', 1) = $name
        )
        and coalesce($model::varchar in (model_a, model_b), true)
        order by rank_a + rank_b, index_name, index_version desc, kind, model_a, model_b
    """
    of_model = model and known_model(tables, model)
    return tables.fetch(Inversion, chosen, name=name, version=version, model=of_model)


def _searched(boards: Sequence[Leaderboard]) -> list[str]:
    """Of the models that every view ranks: each view's leaders, and those in the settings."""
    shared = set.intersection(*(set(each.values) for each in boards))
    tables = boards[0].evidence.tables
    succeeded = (each.model for each in predecessors(tables).values())
    searched = shared & {*tables.settings.models, *succeeded}
    for board in boards:
        searched.update([model for model in board.values if model in shared][:LEADERS])
    return sorted(searched)


def _view(board: Leaderboard, models: list[str], use: str) -> _View:
    values = np.array([board.values[model].value for model in models])
    return _View(board, models, values, index_gap_variances(board, models, use))


def _places(board: Leaderboard) -> dict[str, int]:
    values = np.array([each.value for each in board.values.values()])
    return dict(zip(board.values, ranks(values).tolist(), strict=True))


def _count_wins(view: _View, by_category: bool) -> tuple[Integers, Integers, Integers]:
    """For each pair: the parts that the row wins, wins beyond noise, and shares with the column."""
    board = view.board
    size = (len(view.models), len(view.models))
    n_won, n_surely_won, n_compared = (np.zeros(size, dtype=np.int64) for _ in range(3))
    for names in board.tree.grouped(board.nominal_weights, by_category).values():
        leads, is_shared = np.zeros(size), np.zeros(size, dtype=bool)
        weights = {name: board.nominal_weights[name] for name in names}
        for name, weight in weights.items():
            found = (board.columns[name].estimates.get(model) for model in view.models)
            values = np.array([each.value if each else np.nan for each in found])
            lead = np.subtract.outer(values, values)
            has_both = np.isfinite(lead)
            leads += weight * np.where(has_both, lead, 0.0)
            is_shared |= has_both
        variances = summed_gap_variances(board, weights, view.models, "wins")
        n_won += leads > TIE_TOLERANCE
        n_surely_won += leads > np.maximum(Z * np.sqrt(variances), TIE_TOLERANCE)
        n_compared += is_shared
    return n_won, n_surely_won, n_compared


def _most_against(effects: dict[str, float]) -> tuple[str | None, float | None]:
    name = min(effects, key=effects.__getitem__, default=None)
    return name, effects[name] if name else None
