"""Pairs whose order depends on the view, each with its diagnosis."""

from dataclasses import dataclass

from scorelake.analysis.grouping import grouped
from scorelake.analysis.index import explain
from scorelake.analysis.index.inversions import Inversion, stored_inversions
from scorelake.analysis.index.leaderboard import Leaderboard
from scorelake.report.anchors import anchor
from scorelake.report.charts.changes import gap_waterfall
from scorelake.report.charts.drawing import Chart
from scorelake.report.snapshot import LakeAtSnapshot
from scorelake.results.explanations import Explanation, explanation_of
from scorelake.sentences.explanations import about_flip
from scorelake.sentences.indices import about_inversion, about_inversions

MOST_PAIRS = 4


@dataclass(frozen=True)
class Diagnosis:
    found: explain.Diagnosis
    explanation: Explanation
    flip: str
    chart: Chart
    command: str


@dataclass(frozen=True)
class Pair:
    trailer: str
    leader: str
    anchor: str
    rows: list[Inversion]
    sentences: list[str]
    diagnosis: Diagnosis | None
    """None on a latent index, which is no sum of components."""


@dataclass(frozen=True)
class Inversions:
    label: str
    summary: str
    pairs: list[Pair]
    n_pairs_left_out: int


def inversions_on(lake: LakeAtSnapshot, board: Leaderboard) -> Inversions | None:
    """Those on which this version has the trailing model, the highest ranks first."""
    stored = stored_inversions(lake.tables, board.label, None)
    rows = [each for each in stored if each.index_name == board.definition.name]
    if not rows:
        return None
    by_pair = grouped(rows, lambda row: (row.model_a, row.model_b))
    # Of the highest pairs, one that is inverted in several ways has the most to tell.
    highest = sorted(list(by_pair.values())[:MOST_PAIRS], key=len, reverse=True)
    pairs = [_pair(lake, board, own) for own in highest]
    return Inversions(
        label=board.label,
        summary=about_inversions(rows, len(board.ranked)),
        pairs=pairs,
        n_pairs_left_out=len(by_pair) - len(pairs),
    )


def diagnosis_of(
    lake: LakeAtSnapshot, board: Leaderboard, a: str, b: str, against: str | None = None
) -> Diagnosis | None:
    if not board.is_fraction:
        return None
    found = explain.diagnose_gap(board, a, b, against)
    told = explanation_of(found)
    command = lake.command("explain", a, b, index=board.label, against=against)
    return Diagnosis(found, told, about_flip(told), gap_waterfall(told), command)


def _pair(lake: LakeAtSnapshot, board: Leaderboard, rows: list[Inversion]) -> Pair:
    a, b = rows[0].model_a, rows[0].model_b
    is_across_indices = all(row.kind == "index" and row.is_other_gap_fraction for row in rows)
    against = rows[0].other_view if is_across_indices else None
    return Pair(
        trailer=a,
        leader=b,
        anchor=anchor("pair", board.label, a, b),
        rows=rows,
        sentences=[about_inversion(row) for row in rows],
        diagnosis=diagnosis_of(lake, board, a, b, against),
    )
