"""The composite indices."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.footing import footing_of
from scorelake.analysis.index.leaderboard import leaderboards_of
from scorelake.lake.draft import Draft, Rows
from scorelake.lake.frames import frame_of
from scorelake.lake.index_files import IndexFile
from scorelake.lake.staged import Table
from scorelake.results.first_scores import FirstScores, find_first_scores, keep_footing
from scorelake.results.index_tables import index_tables

from .step import step


class Indices(NamedTuple):
    indices: Rows
    index_first_builds: Rows
    index_pools: Rows
    index_scores: Rows
    index_contributions: Rows
    index_revisions: Rows
    inversions: Rows
    index_findings: Rows


@step("Working out indices", leading="indices")
def indexing(
    draft: Draft,
    index_files: tuple[IndexFile, ...],
    runs: Table,
    attempts: Table,
    scores: Table,
    benchmark_revisions: Table,
    group_members: Table,
    model_scores: Table,
    run_noise: Table,
    editions: Table,
) -> Indices:
    of_runs = (runs, attempts, scores, group_members, benchmark_revisions)
    inputs = (*of_runs, model_scores, run_noise, editions)
    frozen = map(draft.inherited, ("index_first_builds", "index_pools"))
    tables = draft.over(*inputs, *frozen, index_files=index_files)
    if first_scores := find_first_scores(draft, tables, inputs):
        keep_footing(tables, inputs, first_scores.footing)
        return _published_with(draft, first_scores)
    evidence = Evidence(tables)
    boards = leaderboards_of(evidence)
    made = index_tables(tables, boards, draft.number)
    keep_footing(tables, inputs, footing_of(evidence, boards))
    return Indices(**made._asdict())


def _published_with(draft: Draft, first_scores: FirstScores) -> Indices:
    def replaced(table: str, rows: Iterable[object]) -> pl.DataFrame:
        of_others = draft.published_rows(table).filter(~pl.col("model").is_in(first_scores.models))
        return pl.concat([of_others, frame_of(table, rows)])

    return Indices(*map(draft.inherited, Indices._fields))._replace(
        index_scores=replaced("index_scores", first_scores.index_scores),
        index_contributions=replaced("index_contributions", first_scores.index_contributions),
    )
