"""Two models, steps or runs: the answer, its waterfall, what differs, and where the change lies."""

import re
from dataclasses import dataclass, replace
from typing import ClassVar

from scorelake.analysis.compare.subtasks import Subtask
from scorelake.analysis.names import BEST
from scorelake.errors import QueryError, ScorelakeError
from scorelake.explorer.pages.items import Card, Pair, cards_of, pair_asked
from scorelake.explorer.pages.scores import about_metric
from scorelake.explorer.search import matching
from scorelake.explorer.tables import Cell, Table, figure, interval, table_of, tally
from scorelake.explorer.visit import Visit
from scorelake.report.charts.changes import comparison_waterfall
from scorelake.report.charts.drawing import Chart
from scorelake.results.breakdowns import Breakdown, BreakdownRow, is_telling, level_text
from scorelake.results.comparisons import Comparison, Comparisons, summarise_all, warnings_of
from scorelake.results.items import Items
from scorelake.sentences.compare.caveats import describe_evidence

MOST_OFFERED = 500
MOST_SUGGESTED = 6
MOST_PARTS = 8
N_EXAMPLES = 2
FEW_ITEMS = 1_000
"""`compare` breaks down only a change beyond noise. With so few items, any other is quick too."""
KINDS = {
    "slice": "a slice, with its scores",
    "trait": "a trait, with its share of the replies",
    "answer": "an answer, with its share of the replies",
    "length": "replies that halved or doubled, with the median of all",
}
RANKING_BOTH = """
    select index_name || '@' || index_version from index_scores
    inner join indices using (index_name, index_version)
    where model in ($old, $new) and rank is not null and method != 'latent'
    group by all having count(*) = 2 and count(distinct missing_components) = 1 order by 1
"""
IN_THE_SAME_LOG = """
    select benchmark, run_id from runs
    semi join (from runs where run_id = $run_id) using (source_path, model)
"""
DIFFERENCES = """
    select key, coalesce(new.role, old.role) as role, old.value as old_value, new.value as new_value
    from (from run_settings where run_id = $old) as old
    full join (from run_settings where run_id = $new) as new using (key)
    where old.value is distinct from new.value
    order by coalesce(new.role, old.role) = 'harmless', 2, key
"""


@dataclass(frozen=True, kw_only=True)
class Parts:
    breakdown: Breakdown
    notable: list[tuple[str, str]]
    """Each finding after the first, with the address of its items."""
    first: str | None
    table: Table
    command: str


@dataclass(frozen=True)
class Examples:
    """Of the first finding."""

    pair: Pair
    found: Items
    cards: list[Card]


@dataclass(frozen=True)
class Difference:
    key: str
    role: str
    old_value: str | None
    new_value: str | None


@dataclass(frozen=True, kw_only=True)
class Detail:
    """Of one benchmark or index."""

    row: Comparison
    metric: str | None
    chart: Chart | None
    evidence: list[str]
    settings: Table | None
    subtasks: Table | None
    parts: Parts | None
    examples: Examples | None
    has_items: bool


@dataclass(frozen=True, kw_only=True)
class Answer:
    summary: str
    leads: list[tuple[str, str]]
    """What the items show, with the address of the benchmark's comparison."""
    warnings: list[str]
    detail: Detail | None
    overview: Table | None
    has_best: bool
    command: str


@dataclass(frozen=True, kw_only=True)
class Compare:
    template: ClassVar[str] = "compare.html"
    pair: Pair
    models: list[str]
    benchmarks: list[str]
    indices: list[str]
    answer: Answer | None = None
    problem: ScorelakeError | None = None
    suggestions: list[tuple[str, str]] | None = None
    """Models that a side may have meant, each with the address that has it there."""


def compare_page(visit: Visit) -> Compare:
    pair = pair_asked(visit)
    models = visit.column("select model from runs group by model order by max(recency) desc")
    benchmarks = visit.column("select distinct benchmark from benchmark_revisions order by 1")
    page = Compare(
        pair=pair,
        models=models[:MOST_OFFERED],
        benchmarks=benchmarks[:MOST_OFFERED],
        indices=visit.column(RANKING_BOTH, old=pair.old or "", new=pair.new or ""),
    )
    if not (pair.old and pair.new):
        return page
    try:
        return replace(page, answer=_answer(visit, pair, pair.old, pair.new))
    except ScorelakeError as error:
        suggestions = [
            (model, visit.here(**{side: model}))
            for side, typed in (("old", pair.old), ("new", pair.new))
            if typed not in models
            for model in matching(typed, models)[:MOST_SUGGESTED]
        ]
        return replace(page, problem=error, suggestions=suggestions)


def _answer(visit: Visit, pair: Pair, old: str, new: str) -> Answer:
    index = visit.get("index")
    rows = visit.lake.compare(
        old, new, index=index, margin=_margin(pair), where=pair.conditions, **pair.scope
    )
    is_of_one = len(rows) == 1 and not rows.is_of_index
    others = rows[1:] if rows.is_of_index else rows
    links = {row.benchmark: _link_to_row(visit, pair, row, rows.is_of_index) for row in others}
    leads = [lead for lead in rows.leads if lead.benchmark in links]
    return Answer(
        summary=summarise_all(rows.leading),
        leads=[(lead.summary, links[lead.benchmark]) for lead in leads if lead.summary],
        warnings=warnings_of(rows),
        detail=_detail(visit, pair, rows) if len(rows.leading) == 1 else None,
        overview=None if is_of_one else _overview(visit, others, links),
        has_best=any(row.best_of for row in others),
        command=visit.command(
            "compare", old, new, index=index, margin=pair.margin, where=pair.where, **pair.scope
        ),
    )


def _margin(pair: Pair) -> float | None:
    if pair.margin and not re.fullmatch(r"[0-9]*\.?[0-9]+", pair.margin):
        raise QueryError(f"margin is {pair.margin!r}.", fix="Give a number of points.")
    return float(pair.margin) if pair.margin else None


def _as_picked(pair: Pair, row: Comparison) -> Pair:
    """On fewer benchmarks, `MODEL@best` may be another checkpoint."""
    sides = (pair.old, row.old_name), (pair.new, row.new_name)
    old, new = (name if str(typed).lower().endswith(f"@{BEST}") else typed for typed, name in sides)
    return replace(pair, old=old, new=new)


def _link_to_row(visit: Visit, pair: Pair, row: Comparison, is_of_index: bool) -> str:
    """An index chooses revisions and metrics of its own, and the link must arrive at those."""
    own = replace(_as_picked(pair, row), benchmark=row.benchmark)
    if is_of_index:
        metric = row.new_metric if row.old_metric == row.new_metric else None
        own = replace(own, old_version=row.old_revision_id, new_version=row.new_revision_id)
        own = replace(own, metric=metric)
    return own.link(visit, "/compare")


def _overview(visit: Visit, rows: list[Comparison], links: dict[str, str]) -> Table:
    def score(row: Comparison, value: float | None, signed: bool = False) -> Cell:
        return figure(value, row.is_fraction, links[row.benchmark], signed)

    def benchmark(row: Comparison) -> Cell:
        note = about_metric(row.new_metric, row.higher_is_better)
        return Cell(row.benchmark, links[row.benchmark], note=note)

    def spread(row: Comparison) -> Cell:
        ends = row.judged_low, row.judged_high
        return interval(row.judged_effect, *ends, row.is_fraction, True, row.is_fraction)

    def verdict(row: Comparison) -> Cell:
        note = "see its warning" if row.warnings else None
        return Cell(row.verdict.replace("_", " "), badge=row.verdict, note=note)

    def standing(row: Comparison) -> tuple[bool, bool, float]:
        return row.verdict != "worse", not row.is_fraction, -abs(row.judged_effect or 0.0)

    columns = {
        "Benchmark": benchmark,
        "Old": lambda row: score(row, row.old_value),
        "New": lambda row: score(row, row.new_value),
        "Like for like": lambda row: score(row, row.judged_effect, signed=True),
        "95% interval": spread,
        "Verdict": verdict,
    }
    return table_of(visit, "benchmarks", sorted(rows, key=standing), columns)


def _detail(visit: Visit, pair: Pair, rows: Comparisons) -> Detail:
    row, is_of_index = rows[0], rows.is_of_index
    pair = replace(pair, benchmark=row.benchmark)
    has_items = not is_of_index and bool(row.n_common) and row.method != "votes"
    breakdown = next((lead.breakdown for lead in rows.leads), None) if has_items else None
    is_small = has_items and (row.n_common or 0) <= FEW_ITEMS
    if breakdown is None and is_small and not pair.where:
        breakdown = pair.breakdown(visit)
    return Detail(
        row=row,
        metric=None if is_of_index else about_metric(row.new_metric, row.higher_is_better),
        chart=None if row.delta is None else comparison_waterfall(row),
        evidence=[*describe_evidence(row), *row.caveats[len(row.warnings) :]],
        settings=None if is_of_index else _settings(visit, row),
        subtasks=_subtasks(visit, pair, row) if row.subtasks else None,
        parts=None if breakdown is None else _parts(visit, pair, breakdown),
        examples=_examples(visit, pair, breakdown[0]) if is_small and breakdown else None,
        has_items=has_items,
    )


def _examples(visit: Visit, pair: Pair, first: BreakdownRow) -> Examples | None:
    if not first.is_notable:
        return None
    narrowed = replace(pair, where=first.where)
    found = narrowed.items(visit, first.show, N_EXAMPLES)
    return Examples(narrowed, found, cards_of(found))


def _settings(visit: Visit, row: Comparison) -> Table:
    """Of the latest run on each side. Its repeats differ from it only in what is harmless."""
    found = visit.query(Difference, DIFFERENCES, old=row.old_run_ids[0], new=row.new_run_ids[0])
    columns = {
        "Setting": lambda setting: Cell(setting.key),
        "Old": lambda setting: Cell(setting.old_value or "–"),
        "New": lambda setting: Cell(setting.new_value or "–"),
        "Role": lambda setting: Cell(setting.role, badge=""),
    }
    return table_of(visit, "settings", found.rows, columns, MOST_PARTS)


def _subtasks(visit: Visit, pair: Pair, row: Comparison) -> Table:
    """A group's run ids and versions are not its members', so those are found by their log."""
    sides = _as_picked(pair, row)
    is_by_name = not (pair.old_version or pair.new_version or row.old_name == row.new_name)
    is_by_name = is_by_name and {pair.old, pair.new}.isdisjoint(row.old_run_ids + row.new_run_ids)
    old_runs, new_runs = (
        dict(visit.lake.sql(IN_THE_SAME_LOG, run_id=run_ids[0]).iter_rows())
        for run_ids in (row.old_run_ids, row.new_run_ids)
    )

    def link(part: Subtask) -> str | None:
        own = replace(sides, benchmark=part.benchmark, old_version=None, new_version=None)
        if not is_by_name:
            own = replace(own, old=old_runs.get(part.benchmark), new=new_runs.get(part.benchmark))
        is_shared = None not in (own.old, own.new, part.old_value, part.new_value)
        return own.link(visit, "/compare") if is_shared else None

    columns = {
        "Subtask": lambda part: Cell(part.benchmark, link(part)),
        "Items": lambda part: tally(part.n_items),
        "Old": lambda part: figure(part.old_value, row.is_fraction),
        "New": lambda part: figure(part.new_value, row.is_fraction),
        "Adds to the change": lambda part: figure(part.effect, row.is_fraction, signed=True),
    }
    return table_of(visit, "subtasks", row.subtasks, columns, MOST_PARTS)


@dataclass(frozen=True)
class BrokenDown:
    template: ClassVar[str] = "breakdown.html"
    pair: Pair
    parts: Parts


def breakdown_page(visit: Visit) -> BrokenDown:
    pair = pair_asked(visit)
    return BrokenDown(pair, _parts(visit, pair, pair.breakdown(visit)))


def _parts(visit: Visit, pair: Pair, breakdown: Breakdown) -> Parts:
    def link(row: BreakdownRow) -> str:
        return replace(pair, where=row.where).link(visit, "/items", show=row.show)

    def level(row: BreakdownRow, value: float) -> Cell:
        return Cell(level_text(row, value, breakdown.is_fraction), amount=value)

    columns = {
        "Where": lambda row: Cell(row.name, link(row), note=KINDS[row.kind]),
        "Items": lambda row: tally(row.n_items, link(row)),
        "Old": lambda row: level(row, row.old),
        "New": lambda row: level(row, row.new),
        "Adds to the change": lambda row: figure(
            row.effect, breakdown.is_fraction, link(row), True
        ),
        "Finding": lambda row: Cell("notable" if row.is_notable else None, badge="worse"),
    }
    notable = [row for row in breakdown if row.is_notable]
    others = breakdown[len(notable) :]
    others.sort(key=lambda row: (not is_telling(row), -abs(row.effect or 0.0)))
    n_shown = min(sum(map(is_telling, breakdown)), MOST_PARTS) or MOST_PARTS
    return Parts(
        breakdown=breakdown,
        first=link(notable[0]) if notable else None,
        notable=[(row.summary or "", link(row)) for row in notable[1:]],
        table=table_of(visit, "parts", [*notable, *others], columns, n_shown),
        command=visit.command("breakdown", pair.old, pair.new, **pair.scope),
    )
