"""The list of benchmarks, and a benchmark with its ranking, revisions, slices and hardest items."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from scorelake.analysis.diagnosis.difficulty import Difficulty, SliceScores
from scorelake.analysis.drift.audit import DriftAudit
from scorelake.analysis.drift.steps import DriftStep
from scorelake.explorer.pages.models import MOST_LISTED, Listing
from scorelake.explorer.pages.scores import (
    DIRECTIONS,
    CurrentScore,
    Judgements,
    judgements,
    score_columns,
    scores_where,
)
from scorelake.explorer.tables import Cell, Table, day, figure, table_of, tally
from scorelake.explorer.visit import Queried, Visit
from scorelake.report.charts.history import History, benchmark_history
from scorelake.results.judging import JudgeReport
from scorelake.sentences.drift import about_drift, about_step
from scorelake.wording import version_name

N_HARDEST = 8
MODELS_BESIDE_SLICES = 4
MOST_SLICES = 12
BENCHMARKS = """
    with sizes as (
        select benchmark, any_value(parent_group) as parent_group,
            count(distinct model) as n_models, count(distinct revision_id) as n_revisions
        from runs group by benchmark
    ),
    tops as (
        select benchmark, max(n_items) as n_items, list(model order by model) as leaders,
            bool_and(higher_is_better is null) as lacks_direction
        from current_scores where rank = 1 group by benchmark
    )
    from sizes left join tops using (benchmark)
    order by parent_group nulls first, n_models desc, benchmark
"""
MOVES = """
    select old_model as model, old_revision_id, new_revision_id, delta, is_fraction
    from comparisons where benchmark = $name and old_model = new_model order by abs(delta) desc
"""


@dataclass(frozen=True, kw_only=True)
class Listed:
    benchmark: str
    parent_group: str | None
    n_models: int
    n_revisions: int
    n_items: int | None
    leaders: list[str] | None
    lacks_direction: bool | None


def benchmarks_page(visit: Visit, most: int = MOST_LISTED) -> Listing:
    def link(row: Listed) -> str:
        return visit.link_to("benchmarks", row.benchmark)

    def name(row: Listed) -> Cell:
        return Cell(row.benchmark, link(row), note=row.parent_group and f"in {row.parent_group}")

    def leader(row: Listed) -> Cell:
        if not row.leaders:
            return Cell()
        tied = f"tied with {len(row.leaders) - 1:,}" if row.leaders[1:] else None
        note = ", ".join(filter(None, [tied, DIRECTIONS[None] if row.lacks_direction else None]))
        return Cell(row.leaders[0], visit.link_to("models", row.leaders[0]), note=note)

    found = visit.query(Listed, BENCHMARKS)
    columns = {
        "Benchmark": name,
        "Models": lambda row: tally(row.n_models, link(row)),
        "Items": lambda row: tally(row.n_items),
        "Revisions": lambda row: tally(row.n_revisions, link(row) + "#history"),
        "First": leader,
    }
    table = table_of(visit, "benchmarks", found.rows, columns, most)
    return Listing("Benchmarks", table, found.command)


@dataclass(frozen=True)
class Move:
    model: str
    old_revision_id: str
    new_revision_id: str
    delta: float | None
    is_fraction: bool


@dataclass(frozen=True)
class Step:
    step: DriftStep
    lines: list[str]
    moves: list[Move]


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    template: ClassVar[str] = "benchmark.html"
    name: str
    scores: Queried[CurrentScore]
    ranking: Table
    verdict: str | None
    """That of `health`."""
    judged: JudgeReport | None
    drift: str
    history: History | None
    revisions: Table
    steps: list[Step]
    members: list[str]
    difficulty: Difficulty | None
    slices: Table | None


def benchmark_page(visit: Visit, typed: str) -> Benchmark:
    lake = visit.lake
    audit = lake.drift(typed)
    name = audit.benchmark or typed
    scores, steps = scores_where(visit, "benchmark", name), audit.steps_of(name)
    health = lake.health(name, hardest=N_HARDEST)
    moves = visit.query(Move, MOVES, name=name).rows
    judged = judgements(visit, scores.rows)
    return Benchmark(
        name=name,
        scores=scores,
        ranking=_ranking(visit, scores.rows, judged),
        verdict=next((row.verdict for row in health.benchmarks if row.benchmark == name), None),
        judged=judged.get(name),
        drift=about_drift(audit),
        history=benchmark_history(lake.evidence, name, steps) if steps else None,
        revisions=_revisions(visit, audit),
        steps=[_step(step, moves) for step in reversed(steps)],
        members=sorted({revision.benchmark for revision in audit.revisions} - {name}),
        difficulty=health.difficulty,
        slices=_slices(visit, name, health.difficulty) if health.difficulty else None,
    )


def _step(step: DriftStep, moves: list[Move]) -> Step:
    ends = step.old_revision_id, step.new_revision_id
    own = [move for move in moves if (move.old_revision_id, move.new_revision_id) == ends]
    return Step(step, list(about_step(step)), [move for move in own if move.delta is not None])


def _ranking(visit: Visit, scores: list[CurrentScore], judged: Judgements) -> Table:
    def against_the_first(score: CurrentScore) -> Cell:
        first = scores[0]
        href = visit.link("/compare", old=first.model, new=score.model, benchmark=score.benchmark)
        return Cell() if score is first else Cell("compare", href)

    columns = {
        "Rank": lambda score: tally(score.rank),
        "Model": lambda score: Cell(score.model, visit.link_to("models", score.model)),
        **score_columns(visit, judged, is_of_one_benchmark=True),
        "Against the first": against_the_first,
    }
    return table_of(visit, "ranking", scores, columns)


def _revisions(visit: Visit, audit: DriftAudit) -> Table:
    own = [revision for revision in audit.revisions if revision.benchmark == audit.benchmark]
    columns = {
        "Revision": lambda row: Cell(version_name(row.benchmark_version), note=row.revision_id),
        "Format": lambda row: Cell(row.implementation, note=row.variant),
        "Items": lambda row: tally(row.n_items),
        "Models": lambda row: tally(row.n_models),
        "First run": lambda row: day(row.first_run_at),
        "Status": lambda row: Cell("current" if row.is_newest else None, badge="better"),
    }
    return table_of(visit, "revisions", own[::-1], columns)


def _slices(visit: Visit, benchmark: str, difficulty: Difficulty) -> Table:
    def score_of(model: str) -> Callable[[SliceScores], Cell]:
        def cell(row: SliceScores) -> Cell:
            href = visit.link("/items", new=model, benchmark=benchmark, show="all", where=row.name)
            return figure(row.by_model.get(model), difficulty.is_fraction, href)

        return cell

    columns = {
        "Slice": lambda row: Cell(row.name),
        "Items": lambda row: tally(row.n_items),
        "Average": lambda row: figure(row.value, difficulty.is_fraction),
        **{f"{model} ": score_of(model) for model in difficulty.models[:MODELS_BESIDE_SLICES]},
    }
    return table_of(visit, "slices", difficulty.slices, columns, MOST_SLICES)
