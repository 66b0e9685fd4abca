"""A snapshot's indices as people ask for them. Other weights or set-ups are worked out here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import msgspec

from scorelake.analysis.editions.on_day import OnDay
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.definitions import find_index
from scorelake.analysis.index.leaderboard import (
    OF_INDEX,
    IndexScore,
    Leaderboard,
    key_of,
    labelled_components,
    leaderboard_of,
    stored_edit,
    stored_leaderboard,
)
from scorelake.analysis.index.ranking import (
    Contribution,
    GroupScore,
    contributions,
    group_scores,
    index_scores,
)
from scorelake.analysis.index.revisions import VersionChange, version_changes
from scorelake.analysis.index.setups import under_setup
from scorelake.analysis.index.visibility import visibility_of
from scorelake.analysis.names import model_named
from scorelake.errors import QueryError
from scorelake.lake.index_files import IndexFile
from scorelake.sentences.indices import about_obstacle, formulas, setup_label

Setup = Mapping[str, object] | None


@dataclass(frozen=True)
class Arithmetic:
    board: Leaderboard
    score: IndexScore
    contributions: list[Contribution]
    groups: list[GroupScore]


@dataclass(frozen=True, kw_only=True)
class IndexRevision(VersionChange):
    note: str | None


def on_the_spot(
    evidence: Evidence, source: IndexFile, weights: Mapping[str, float], setup: Setup
) -> Leaderboard:
    edit = stored_edit(evidence.tables, source)
    defined = leaderboard_of(evidence, _with_runs(evidence, source))
    if weights and not defined.is_fraction:
        raise QueryError(f"{defined.label} is a latent index, which has no weights.")
    board = whole = defined.varied(defined.tree.reweighted(weights, defined.label))
    if setup:
        board, matches = under_setup(whole, setup)
        board.setup = setup_label(matches)
    absent = [model for model in whole.models if not board.estimates(model)]
    board.scores, board.undeclared_edit = index_scores(board, {}, absent), edit
    board.is_reweighted, board.absent = bool(weights), board.without_runs
    board.visibility = visibility_of(board)
    board.uncorrected = labelled_components(evidence.tables, source)
    if isinstance(evidence, OnDay):
        board.day, board.editions = evidence.day, evidence.editions
        board.n_undated = evidence.n_undated
    return board


def _with_runs(evidence: Evidence, source: IndexFile) -> IndexFile:
    """The default index follows the lake, and so on an earlier day the benchmarks of that day."""
    components = source.definition.components
    present = tuple(each for each in components if each.benchmark in evidence.histories)
    if source.path or not present:
        return source
    return IndexFile(source.path, msgspec.structs.replace(source.definition, components=present))


def arithmetic(
    evidence: Evidence, index: str | None, model: str, weights: Mapping[str, float], setup: Setup
) -> Arithmetic:
    source, is_on_a_day = find_index(evidence.tables, index), isinstance(evidence, OnDay)
    named = model_named(evidence.tables, model, allows_outdated=is_on_a_day)
    name = named.name
    if weights or setup or named.step is not None or is_on_a_day:
        board = on_the_spot(evidence.with_checkpoints([named]), source, weights, setup)
        rows = list(contributions(board, formulas(board), [name]))
    else:
        board = stored_leaderboard(evidence.tables, source, lambda: evidence)
        stored = f"index_contributions where {OF_INDEX} and model = $model"
        rows = evidence.tables.fetch(Contribution, stored, **key_of(source), model=name)
    if not rows:
        raise QueryError(f"{name} has none of the components of {board.label}.")
    rows.sort(key=lambda each: (each.category, each.component))
    score = next(each for each in board.scores if each.model == name)
    return Arithmetic(board, score, rows, group_scores(board, rows))


def revisions_since(
    evidence: Evidence, index: str | None, against: str, model: str | None = None
) -> list[IndexRevision]:
    new = find_index(evidence.tables, index)
    old = find_index(evidence.tables, against, beside=new)
    if old == new:
        raise QueryError(f"Both name {new.definition.label}.", fix="Name another version.")
    named = model_named(evidence.tables, model) if model else None
    evidence = evidence.with_checkpoints([named] if named else [])
    rows = index_revisions(leaderboard_of(evidence, old), leaderboard_of(evidence, new))
    return [row for row in rows if named is None or named.name == row.model]


def index_revisions(old: Leaderboard, new: Leaderboard) -> Iterator[IndexRevision]:
    for change, obstacle in version_changes(old, new):
        yield IndexRevision(**vars(change), note=about_obstacle(obstacle) if obstacle else None)
