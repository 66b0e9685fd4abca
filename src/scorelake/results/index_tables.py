"""The index tables of a build. An index that cannot be worked out holds back no other."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import msgspec

from scorelake.analysis.index.frozen import (
    FirstBuild,
    FrozenPool,
    edit_since,
    frozen_scale,
    pools_of,
    recipe_of,
)
from scorelake.analysis.index.inversions import Inversion, flips_between, majority_inversions
from scorelake.analysis.index.leaderboard import IndexScore, Leaderboard
from scorelake.analysis.index.ranking import (
    Contribution,
    contributions,
    index_scores,
    off_published,
    published_values,
)
from scorelake.analysis.index.visibility import visibility_of
from scorelake.errors import SettingsError
from scorelake.lake.tables import Tables
from scorelake.results.indices import IndexRevision, index_revisions
from scorelake.schemas import Finding
from scorelake.sentences.indices import (
    about_absent,
    about_edit,
    about_residual,
    about_rows,
    formulas,
    recipe_lines,
)


@dataclass(kw_only=True)
class IndexRow:
    index_name: str
    index_version: str
    method: str
    description: str | None
    source_path: str | None
    n_components: int | None = None
    n_ranked: int | None = None
    problem: str | None = None
    undeclared_edit: str | None = None
    absent_components: list[str] | None = None
    private_share: float | None = None
    public_share: float | None = None


class IndexTables(NamedTuple):
    indices: list[IndexRow]
    index_first_builds: list[FirstBuild]
    index_pools: list[FrozenPool]
    index_scores: list[IndexScore]
    index_contributions: list[Contribution]
    index_revisions: list[IndexRevision]
    inversions: list[Inversion]
    index_findings: list[Finding]


def index_tables(
    tables: Tables, boards: Iterable[Leaderboard], snapshot_number: int
) -> IndexTables:
    """Frozen rows outlive their index file, so deleting and restoring it starts nothing afresh."""
    made = IndexTables([], [], [], [], [], [], [], [])
    builds = {
        (e.index_name, e.index_version): e for e in tables.fetch(FirstBuild, "index_first_builds")
    }
    pools = {each.pool_key: each for each in tables.fetch(FrozenPool, "index_pools")}
    newest: dict[str, Leaderboard] = {}
    for board in boards:
        row = _index_row(board)
        made.indices.append(row)
        try:
            row.n_ranked, row.n_components = len(board.values), len(board.all_weights)
        except SettingsError as error:
            row.problem = error.as_sentences()
            made.index_findings.append(
                _finding("broken_index", board, f"{board.label}: {row.problem}")
            )
            continue
        if board.source.path:  # the default index follows the lake, and promises nothing
            key = row.index_name, row.index_version
            # A component without runs may be a slip, whose correction is no edit.
            if key in builds or not board.tree.absent:
                builds[key] = _first_build(builds.get(key), board, snapshot_number)
            pools = {each.pool_key: each for each in pools_of(board, snapshot_number)} | pools
            if key in builds and (edit := edit_since(builds[key], board)):
                row.undeclared_edit = about_edit(board.label, edit)
                made.index_findings.append(_finding("index_edited", board, row.undeclared_edit))
        _add_make_up(made, row, board)
        _add_scores(made, board)
        if before := newest.get(row.index_name):
            made.index_revisions.extend(index_revisions(before, board))
            made.inversions.extend(flips_between(before, board))
        newest[row.index_name] = board
    for other, board in combinations(newest.values(), 2):
        made.inversions.extend(flips_between(other, board))
    return made._replace(index_first_builds=[*builds.values()], index_pools=[*pools.values()])


def _index_row(board: Leaderboard) -> IndexRow:
    return IndexRow(
        index_name=board.definition.name,
        index_version=board.definition.version,
        method=board.definition.method,
        description=board.definition.description,
        source_path=board.source.path or None,
    )


def _first_build(first: FirstBuild | None, board: Leaderboard, number: int) -> FirstBuild:
    """Only its latent scale ever changes, where that had to be fitted again."""
    recipe = recipe_of(board)
    lines, as_json = recipe_lines(recipe), msgspec.json.encode(recipe).decode()
    first = first or FirstBuild(
        index_name=board.definition.name,
        index_version=board.definition.version,
        snapshot_number=number,
        recipe=lines,
        recipe_json=as_json,
        latent_recipe=[],
    )
    if board.latent_scale is None or frozen_scale(first, board):
        return first
    scale = msgspec.json.encode(board.latent_scale).decode()
    return replace(first, latent_recipe=lines, latent_recipe_json=as_json, latent_scale=scale)


def _add_make_up(made: IndexTables, row: IndexRow, board: Leaderboard) -> None:
    row.absent_components = board.without_runs
    if visibility := visibility_of(board):
        row.private_share, row.public_share = visibility.private_share, visibility.public_share
    if row.absent_components:
        message = about_absent(board, row.absent_components)
        made.index_findings.append(_finding("incomplete_index", board, message))
    if board.rows.chosen:
        made.index_findings.append(_finding("several_rows", board, about_rows(board)))


def _add_scores(made: IndexTables, board: Leaderboard) -> None:
    try:
        published = published_values(board)
    except SettingsError as error:
        published, message = {}, f"`published` {error.as_sentences()}"
        made.index_findings.append(_finding("unused_setting", board, message))
    board.scores = index_scores(board, published)
    made.index_scores.extend(board.scores)
    made.index_contributions.extend(contributions(board, formulas(board), board.models))
    made.inversions.extend(majority_inversions(board))
    made.index_findings.extend(
        _finding("index_residual", board, about_residual(board, score), score.model)
        for score in off_published(board)
    )


def _finding(kind: str, board: Leaderboard, message: str, model: str | None = None) -> Finding:
    return Finding(kind=kind, source_path=board.source.path or None, model=model, message=message)
