"""A snapshot's indices as people ask for them. Other weights are worked out on the spot."""

from collections.abc import Mapping
from dataclasses import dataclass

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.board import build_board
from scorelake.analysis.index.definitions import find_index
from scorelake.analysis.index.frozen import Frozen
from scorelake.analysis.index.inversions import Inversion
from scorelake.analysis.index.leaderboard import (
    Contribution,
    Ranking,
    contributions,
    index_scores,
    rank_board,
)
from scorelake.analysis.index.revisions import IndexRevision, index_revisions
from scorelake.analysis.index.standings import (
    OF_INDEX,
    IndexScore,
    Leaderboard,
    best_first,
    key_of,
    stored_leaderboard,
    stored_state,
)
from scorelake.analysis.names import known_model
from scorelake.errors import QueryError
from scorelake.lake.index_files import IndexDefinition, IndexFile


@dataclass(frozen=True)
class Arithmetic:
    definition: IndexDefinition
    score: IndexScore
    contributions: list[Contribution]


def leaderboard(evidence: Evidence, index: str | None, weights: Mapping[str, float]) -> Leaderboard:
    if not weights:
        return stored_leaderboard(evidence.tables, index)
    source = find_index(evidence.tables, index)
    edit = stored_state(evidence.tables, source)
    scores = index_scores(evidence, _reweighted(evidence, source, weights), {})
    return Leaderboard(source.definition, best_first(scores), edit)


def arithmetic(
    evidence: Evidence, index: str | None, model: str, weights: Mapping[str, float]
) -> Arithmetic:
    source, name = find_index(evidence.tables, index), known_model(evidence.tables, model)
    scores = [each for each in leaderboard(evidence, index, weights).scores if each.model == name]
    if not scores:
        raise QueryError(f"{name} has none of the components of {source.definition.label}.")
    if weights:
        ranking = _reweighted(evidence, source, weights)
        rows = [each for each in contributions(ranking) if each.model == name]
    else:
        stored = f"index_contributions where {OF_INDEX} and model = $model"
        rows = evidence.tables.fetch(Contribution, stored, **key_of(source), model=name)
    rows.sort(key=lambda each: (each.category, each.component))
    return Arithmetic(source.definition, scores[0], rows)


def revisions_since(
    evidence: Evidence, index: str | None, against: str, model: str | None = None
) -> list[IndexRevision]:
    new = find_index(evidence.tables, index)
    old = find_index(evidence.tables, against, beside=new)
    if old == new:
        raise QueryError(f"Both name {new.definition.label}.", fix="Name another version.")
    name = model and known_model(evidence.tables, model)
    rows = index_revisions(_ranking(evidence, old), _ranking(evidence, new))
    return [row for row in rows if name in (None, row.model)]


def stored_inversions(evidence: Evidence, index: str | None, model: str | None) -> list[Inversion]:
    """A name without a version covers every version."""
    name = version = None
    if index:
        source = find_index(evidence.tables, index)
        stored_state(evidence.tables, source)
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
    of_model = model and known_model(evidence.tables, model)
    return evidence.tables.fetch(Inversion, chosen, name=name, version=version, model=of_model)


def _ranking(evidence: Evidence, source: IndexFile) -> Ranking:
    board = build_board(evidence, source)
    if source.definition.method != "latent":
        return rank_board(board)
    return rank_board(board, Frozen(evidence.tables, snapshot_number=0).latent_scale(board))


def _reweighted(evidence: Evidence, source: IndexFile, weights: Mapping[str, float]) -> Ranking:
    if source.definition.method == "latent":
        raise QueryError(f"{source.definition.label} is a latent index, which has no weights.")
    return rank_board(build_board(evidence, source).reweighted(weights))
