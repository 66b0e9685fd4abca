"""The ways in: what changed and what needs attention, the search, and the findings."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from scorelake.analysis.diff.changes import SnapshotChange
from scorelake.analysis.grouping import grouped
from scorelake.analysis.names import NamedModel, model_named, predecessors
from scorelake.api.history import diff
from scorelake.errors import QueryError
from scorelake.explorer.pages.benchmarks import benchmarks_page
from scorelake.explorer.pages.indices import Leader, index_labels, leaders
from scorelake.explorer.pages.models import Listing
from scorelake.explorer.search import matching
from scorelake.explorer.tables import Cell, Table, figure, table_of
from scorelake.explorer.visit import Visit
from scorelake.results.diff import Diff
from scorelake.schemas import Finding
from scorelake.sentences.drift import about_drift

MOST_EARLIER = 5
MOST_MOVES = 8
MOST_FOUND = 30
RUNS_FOUND = """
    select run_id from runs where length($typed) >= 6 and starts_with(run_id, $typed) order by 1
"""
SUCCESSIONS = """
    select new_model, count(*) filter (verdict = 'better') as n_better,
        coalesce(list(benchmark order by benchmark) filter (verdict = 'worse'), []) as worse,
        count(*) as n_compared
    from comparisons where old_model != new_model
    group by all order by len(worse) desc, new_model limit 4
"""


@dataclass(frozen=True)
class Size:
    n_models: int
    n_benchmarks: int
    n_runs: int


@dataclass(frozen=True)
class Succession:
    new_model: str
    n_better: int
    worse: list[str]
    n_compared: int


@dataclass(frozen=True, kw_only=True)
class Home:
    template: ClassVar[str] = "home.html"
    size: Size
    leaders: list[Leader]
    busiest: Listing | None
    """The benchmarks with most models, where no index ranks anyone."""
    successions: list[Succession]
    predecessors: dict[str, NamedModel]
    changes: Diff | None
    earlier: range
    """The snapshots that the changes can be counted from."""
    moves: Table | None
    drift: str
    revised: list[str]
    attention: dict[str, list[Finding]]


def home_page(visit: Visit) -> Home:
    lake, number = visit.lake, visit.lake.snapshot.number
    changes = None
    if number > 1:
        changes = diff(visit.get("since"), number, project=lake.project.root)
    counts = """
        select count(distinct model) as n_models, count(*) as n_runs,
            count(distinct coalesce(parent_group, benchmark)) as n_benchmarks
        from runs
    """
    audit = lake.drift()
    ranked = [leader for leader in leaders(visit) if leader.table.rows]
    pressing = [finding for finding in lake.findings() if finding.severity != "info"]
    return Home(
        size=visit.query(Size, counts).rows[0],
        leaders=ranked,
        busiest=None if ranked else benchmarks_page(visit, MOST_MOVES),
        successions=visit.query(Succession, SUCCESSIONS).rows,
        predecessors=predecessors(lake.tables),
        changes=changes,
        earlier=range(number - 1, 0, -1)[:MOST_EARLIER],
        moves=_moves(visit, changes) if changes else None,
        drift=about_drift(audit),
        revised=audit.revised_benchmarks,
        attention=grouped(pressing, lambda finding: finding.kind),
    )


def _moves(visit: Visit, changes: Diff) -> Table:
    moved = changes.of_kind("score")
    listed = {(move.model, move.benchmark) for move in moved}
    added = (run for run in changes.of_kind("run") if run.change == "added")
    new = [run for run in added if (run.model, run.benchmark) not in listed]
    stored = set(visit.column("select run_id from scores"))

    def old_score(move: SnapshotChange[str]) -> Cell:
        href = visit.link_to("runs", str(move.old_run_id), as_of=changes.old.number)
        return figure(move.old_value, bool(move.is_fraction), href)

    def new_score(move: SnapshotChange[str]) -> Cell:
        href = visit.link_to("runs", str(move.new_run_id))
        return figure(move.new_value, bool(move.is_fraction), href)

    def why(move: SnapshotChange[str]) -> Cell:
        old, new = move.old_run_id, move.new_run_id
        can_compare = old != new and stored.issuperset([old, new])
        return Cell("compare", visit.link("/compare", old=old, new=new)) if can_compare else Cell()

    def standing(move: SnapshotChange[str]) -> tuple[bool, tuple[bool, float]]:
        return None not in (move.old_value, move.new_value), move.size

    return table_of(
        visit,
        "moves",
        sorted([*moved, *new], key=standing, reverse=True),
        {
            "Model": lambda move: Cell(move.model),
            "Benchmark": lambda move: Cell(move.benchmark, note=move.benchmark_version),
            "Old": old_score,
            "New": new_score,
            "Cause": lambda move: Cell(move.cause),
            "Why": why,
        },
        MOST_MOVES,
    )


@dataclass(frozen=True)
class Search:
    template: ClassVar[str] = "search.html"
    typed: str
    tables: dict[str, Table]


def search_page(visit: Visit) -> Search:
    typed, settings = visit.get("q") or "", visit.lake.tables.settings

    def found(kind: str, names: list[str]) -> Table:
        columns = {"Name": lambda name: Cell(name, visit.link_to(kind, name))}
        return table_of(visit, kind, names, columns, MOST_FOUND)

    def by_any_name(column: str, aliases: Mapping[str, str]) -> list[str]:
        own = {name: name for name in visit.column(f"select distinct {column} from runs")}
        meant = {alias: name for alias, name in aliases.items() if name in own} | own
        return list(dict.fromkeys(meant[each] for each in matching(typed, meant)))

    models = by_any_name("model", settings.model_aliases())
    with suppress(QueryError):
        models = models or [model_named(visit.lake.tables, typed.strip()).name]
    tables = {
        "Models": found("models", models),
        "Benchmarks": found("benchmarks", by_any_name("benchmark", settings.benchmark_aliases())),
        "Indices": found("index", matching(typed, index_labels(visit))),
        "Runs": found("runs", visit.column(RUNS_FOUND, typed=typed.strip())),
    }
    return Search(typed, {title: table for title, table in tables.items() if table.rows})


@dataclass(frozen=True)
class Findings:
    template: ClassVar[str] = "findings.html"
    kind: str | None
    by_kind: dict[str, list[Finding]]


def findings_page(visit: Visit) -> Findings:
    found = visit.lake.check(visit.get("kind"), completeness=False)
    return Findings(found.kind, grouped(found.findings, lambda finding: finding.kind))
