"""The list of models, and a model with its scores, runs, set-ups, facts and trend."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from scorelake.analysis.facts.stated import Fact
from scorelake.analysis.grouping import grouped
from scorelake.analysis.names import NamedModel, model_named, predecessors
from scorelake.errors import QueryError
from scorelake.explorer.pages.runs import RunScore, runs_table
from scorelake.explorer.pages.scores import (
    CurrentScore,
    Judgements,
    about_metric,
    corrected,
    judgements,
    score_columns,
    scores_at,
    scores_where,
)
from scorelake.explorer.pages.trends import Course, course_of
from scorelake.explorer.tables import Cell, Table, day, table_of, tally
from scorelake.explorer.visit import Queried, Visit
from scorelake.results.judging import CorrectedScore
from scorelake.schemas import Finding

MOST_LISTED = 50
MODELS = """
    select model as name, count(distinct coalesce(parent_group, benchmark)) as n_benchmarks,
        count(*) as n_runs, max(started_at) as latest
    from runs group by model order by latest desc nulls last, n_benchmarks desc, model
"""
PLACES = """
    select index_name || '@' || index_version as label, value, rank, n_ranked,
        if(is_renormalised, coverage, null) as coverage, method != 'latent' as is_fraction
    from index_scores inner join indices using (index_name, index_version)
    where model = $name order by label
"""
COMPARED = "select benchmark from comparisons where new_model = $name and old_model != $name"
RUNS = """
    select run_id, runs.benchmark, runs.benchmark_version, status, started_at, runs.step, setup,
        runs.track, runs.source_path, value,
        coalesce(range_low = 0 and range_high = 1, false) as is_fraction,
        run_id in (
            select unnest(run_ids) from model_scores
            where is_headline and run_ids[1] in (select run_id from current_scores)
        ) as is_counted
    from runs left join (from scores where is_headline) using (run_id)
    where runs.model = $name and $benchmark in ('', runs.benchmark)
        and $step in ('', runs.step::varchar)
    order by parent_group nulls first, recency desc
"""


@dataclass(frozen=True)
class Listed:
    name: str
    n_benchmarks: int
    n_runs: int
    latest: datetime | None


@dataclass(frozen=True)
class Listing:
    template: ClassVar[str] = "listing.html"
    title: str
    table: Table
    command: str


def models_page(visit: Visit) -> Listing:
    found = visit.query(Listed, MODELS)
    columns = {
        "Model": lambda row: Cell(row.name, visit.link_to("models", row.name)),
        "Benchmarks": lambda row: tally(row.n_benchmarks, visit.link_to("models", row.name)),
        "Runs": lambda row: tally(row.n_runs, visit.link_to("models", row.name) + "#runs"),
        "Latest run": lambda row: day(row.latest),
    }
    table = table_of(visit, "models", found.rows, columns, MOST_LISTED)
    return Listing("Models", table, found.command)


@dataclass(frozen=True)
class Place:
    label: str
    value: float | None
    rank: int | None
    n_ranked: int
    coverage: float | None
    """Where the value averages only the components that the model has."""
    is_fraction: bool


@dataclass(frozen=True)
class Setup:
    fields: dict[str, str]
    """Only those in which the model's set-ups differ, unless it has just one."""
    runs: list[RunScore]


@dataclass(frozen=True, kw_only=True)
class Model:
    template: ClassVar[str] = "model.html"
    name: str
    """With its step, where the page is about one checkpoint."""
    model: str
    benchmark: str | None
    """With one, the page is about that score alone."""
    scores: Queried[CurrentScore]
    score: CurrentScore | None
    judged: Judgements
    corrected: CorrectedScore | None
    scores_table: Table
    places: list[Place]
    runs: Queried[RunScore]
    runs_table: Table
    setups: list[Setup]
    facts: list[Fact]
    findings: list[Finding]
    predecessor: NamedModel | None
    course: Course | None


def model_page(visit: Visit, typed: str) -> Model:
    lake, named, asked = visit.lake, _named(visit, typed), visit.get("benchmark") or ""
    benchmark = lake.tables.settings.benchmark_aliases().get(asked, asked) or None
    name, step = named.model, "" if named.step is None else str(named.step)
    runs = visit.query(RunScore, RUNS, name=name, benchmark=benchmark or "", step=step)
    if not runs.rows:
        raise QueryError(f"{named.name} has no run on {benchmark}.")
    if named.step is None:
        scores = scores_where(visit, "model", name)
    else:
        scores = scores_at(visit, name, named.step, benchmark)
    run_ids = {None, *(run.run_id for run in runs.rows)}
    is_compared = visit.column(COMPARED, name=name)
    judged = judgements(visit, scores.rows)
    score = next((score for score in scores.rows if score.benchmark == benchmark), None)
    return Model(
        name=named.name,
        model=name,
        benchmark=benchmark,
        scores=scores,
        score=score,
        judged=judged,
        corrected=corrected(score, judged) if score else None,
        scores_table=_scores_table(visit, scores.rows, judged),
        places=visit.query(Place, PLACES, name=name).rows,
        runs=runs,
        runs_table=runs_table(visit, runs.rows),
        setups=_setups(runs.rows),
        facts=visit.query(Fact, "from model_facts where model = $name", name=name).rows,
        findings=[
            finding
            for finding in lake.findings()
            if finding.model == name and benchmark in (None, finding.benchmark)
            if named.step is None or finding.run_id in run_ids
        ],
        predecessor=predecessors(lake.tables)[name] if is_compared else None,
        course=course_of(visit, name, benchmark),
    )


def _named(visit: Visit, typed: str) -> NamedModel:
    """A model has a page even where none of its runs has a score."""
    name = visit.lake.tables.settings.model_aliases().get(typed, typed)
    if visit.column("select model from runs where model = $name limit 1", name=name):
        return NamedModel(name)
    return model_named(visit.lake.tables, typed)


def _scores_table(visit: Visit, scores: list[CurrentScore], judged: Judgements) -> Table:
    def benchmark(score: CurrentScore) -> Cell:
        group = score.parent_group and f"part of {score.parent_group}"
        note = ", ".join(filter(None, [about_metric(score.metric, score.higher_is_better), group]))
        return Cell(score.benchmark, visit.link_to("benchmarks", score.benchmark), note=note)

    def rank(score: CurrentScore) -> Cell:
        if score.rank is None:
            return Cell()
        href = visit.link_to("benchmarks", score.benchmark)
        return Cell(f"{score.rank:,} of {score.n_ranked:,}", href, score.rank)

    columns = {"Benchmark": benchmark, "Rank": rank, **score_columns(visit, judged, False)}
    return table_of(visit, "scores", scores, columns)


def _setups(runs: list[RunScore]) -> list[Setup]:
    alike = grouped(runs, lambda run: run.setup or "{}")
    fields: list[dict[str, str]] = list(map(json.loads, alike))
    shared = set.intersection(*({*own.items()} for own in fields)) if fields[1:] else set()
    setups = [
        Setup({key: value for key, value in own.items() if (key, value) not in shared}, same)
        for own, same in zip(fields, alike.values(), strict=True)
    ]
    return sorted(setups, key=lambda setup: -len(setup.runs))
