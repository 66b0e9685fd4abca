"""An index: its ranking under any weights and conditions, and one model's arithmetic."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from scorelake.analysis.facts.stated import Fact, Facts
from scorelake.analysis.grouping import grouped
from scorelake.analysis.index.leaderboard import IndexScore, Leaderboard
from scorelake.analysis.index.ranking import Contribution
from scorelake.analysis.versions import version_order
from scorelake.errors import QueryError, ScorelakeError
from scorelake.explorer.pages.scores import scores_where
from scorelake.explorer.search import matching
from scorelake.explorer.tables import Cell, Table, figure, interval, table_of, tally
from scorelake.explorer.visit import Value, Visit
from scorelake.lake.index_files import Component
from scorelake.report.charts.drawing import Chart
from scorelake.report.charts.frontier import score_against_price
from scorelake.report.sections.leaderboards import SLIDER_REACH
from scorelake.results.indices import arithmetic
from scorelake.sentences.facts import about_unknown, fact_text
from scorelake.sentences.indices import about_score, beside_score
from scorelake.sentences.leaderboards import about_leader, about_make_up, footnotes
from scorelake.wording import listing, span

WEIGHT = "weight."
USUAL_FACTS = ("price", "vendor", "licence")
MOST_ON_THE_HOME_PAGE = 3
MOST_IN_A_CARD = 5


@dataclass(frozen=True)
class Version:
    index_name: str
    index_version: str

    @property
    def label(self) -> str:
        return f"{self.index_name}@{self.index_version}"


@dataclass(frozen=True)
class Leader:
    label: str
    summary: str
    table: Table
    notes: list[str]


@dataclass(frozen=True)
class Indices:
    template: ClassVar[str] = "indices.html"
    leaders: list[Leader]


def _versions(visit: Visit) -> list[Version]:
    """An index that could not be worked out is among the findings."""
    sound = visit.query(
        Version, "select index_name, index_version from indices where problem is null"
    )
    return sorted(sound.rows, key=lambda row: (row.index_name, version_order(row.index_version)))


def index_labels(visit: Visit) -> list[str]:
    return [version.label for version in _versions(visit)]


def leaders(visit: Visit, most: int | None = MOST_ON_THE_HOME_PAGE) -> list[Leader]:
    """Of the newest version of each index."""
    newest = {version.index_name: version.label for version in _versions(visit)}
    found = []
    for at, label in enumerate(list(newest.values())[:most]):
        board = visit.lake.leaderboard(label)
        columns = _score_columns(visit, board, {})
        table = table_of(visit, f"index{at}", board.ranked[:MOST_IN_A_CARD], columns)
        notes = list(footnotes(board, MOST_IN_A_CARD))
        found.append(Leader(label, about_leader(board), table, notes))
    return found


def indices_page(visit: Visit) -> Indices:
    return Indices(leaders(visit, None))


@dataclass(frozen=True)
class Weight:
    name: str
    published: float
    weight: float
    share: float | None
    """Of its siblings' weights and its own."""
    most: float
    children: list["Weight"]

    @property
    def is_changed(self) -> bool:
        return self.weight != self.published or any(each.is_changed for each in self.children)


@dataclass(frozen=True, kw_only=True)
class Ranking:
    summary: str
    notes: list[str]
    table: Table
    chart: Chart | None


@dataclass(frozen=True, kw_only=True)
class Index:
    template: ClassVar[str] = "index.html"
    published: Leaderboard
    versions: list[Version]
    weights: list[Weight]
    is_reweighted: bool
    fact_names: list[str]
    where: str
    ranking: Ranking | None
    problem: ScorelakeError | None
    """With the form's entries, which may be only half typed."""
    command: str


@dataclass(frozen=True, kw_only=True)
class Arithmetic:
    template: ClassVar[str] = "arithmetic.html"
    label: str
    model: str
    leader: str | None
    summary: str
    notes: list[str]
    table: Table
    command: str


def index_page(visit: Visit, name: str) -> Index | Arithmetic:
    published = visit.lake.leaderboard(name or None)
    label, components = published.definition.label, published.definition.components
    stated = grouped(visit.query(Fact, "from model_facts").rows, lambda fact: fact.fact)
    facts = {fact: {each.model: each for each in own} for fact, own in stated.items()}
    where, frontier = " and ".join(visit.all("where")), visit.get("frontier")
    weights, ranking, problem = {}, None, None
    try:
        weights = _asked_weights(visit, components)
        if model := visit.get("model"):
            if where or frontier:
                what = "One model's arithmetic does not choose among models."
                raise QueryError(what, fix="Drop `model`, or else `where` and `frontier`.")
            return _arithmetic(visit, label, model, weights)
        board = published
        if weights or where or frontier:
            board = visit.lake.leaderboard(label, weights, where=where or (), frontier=frontier)
        ranking = _ranking(visit, board, facts, weights)
    except ScorelakeError as error:
        problem = error
    return Index(
        published=published,
        versions=[
            each for each in _versions(visit) if each.index_name == published.definition.name
        ],
        weights=_weights(components, weights) if published.is_fraction else [],
        is_reweighted=bool(weights),
        fact_names=sorted(facts),
        where=where,
        ranking=ranking,
        problem=problem,
        command=visit.command(
            "index", label, weight=_typed(weights), where=where, frontier=frontier
        ),
    )


def _within(components: Sequence[Component]) -> Iterator[Component]:
    for component in components:
        yield component
        yield from _within(component.components)


def _asked_weights(visit: Visit, components: Sequence[Component]) -> dict[str, float]:
    """Those that differ from the published ones. As with `--weight`, namesakes move together."""
    published = grouped(_within(components), lambda component: component.label)
    weights = {}
    for key in visit.parameters:
        name, typed = key.removeprefix(WEIGHT), visit.all(key)
        if not key.startswith(WEIGHT) or not typed:
            continue
        try:
            asked = list(map(float, typed))
        except ValueError:
            raise QueryError(f"The weight of {name} is not a number.") from None
        own = [component.weight for component in published.get(name, [])]
        if asked != own and {*asked} != {*own}:
            weights[name] = next((each for each in asked if each not in own), asked[-1])
    return weights


def _typed(weights: dict[str, float]) -> list[str]:
    return [f"{name}={weight:.12g}" for name, weight in weights.items()]


def _weights(components: Sequence[Component], asked: dict[str, float]) -> list[Weight]:
    reach = SLIDER_REACH * max((component.weight for component in components), default=0)
    weights = [asked.get(component.label, component.weight) for component in components]
    has_shares = 0 < sum(weights) < math.inf and min(weights) >= 0
    return [
        Weight(
            name=component.label,
            published=component.weight,
            weight=weight,
            share=weight / sum(weights) if has_shares else None,
            most=max(reach, weight),
            children=_weights(component.components, asked),
        )
        for component, weight in zip(components, weights, strict=True)
    ]


def _ranking(visit: Visit, board: Leaderboard, facts: Facts, weights: dict[str, float]) -> Ranking:
    def fact_cell(name: str) -> Callable[[IndexScore], Cell]:
        def cell(score: IndexScore) -> Cell:
            fact = facts[name].get(score.model)
            return Cell(fact_text(fact), amount=fact.number) if fact else Cell()

        return cell

    def lacks(score: IndexScore) -> Cell:
        could_be = span(score.value_min, score.value_max)
        return Cell(listing(score.missing_components, 2), note=could_be and f"could be {could_be}")

    asked = list(board.narrowing.facts) if board.narrowing else []
    scores = [*board.ranked, *board.unranked]

    def varies(name: str) -> bool:
        stated = (facts[name].get(score.model) for score in scores)
        return len({fact and fact.value for fact in stated}) > 1 or len(scores) == 1

    shown = [e for e in dict.fromkeys([*USUAL_FACTS, *asked]) if e in facts and varies(e)]
    columns = {
        **_score_columns(visit, board, weights),
        **{name.replace("_", " ").capitalize() + " ": fact_cell(name) for name in shown},
        "Lacks": lacks,
    }
    if typed := visit.get("q"):
        found = set(matching(typed, (score.model for score in scores)))
        scores = [score for score in scores if score.model in found]
    notes = [*about_unknown(board), *about_make_up(board), *footnotes(board, None)]
    return Ranking(
        summary=about_leader(board),
        notes=notes,
        table=table_of(visit, "ranking", scores, columns),
        chart=score_against_price(board, facts),
    )


def _score_columns(
    visit: Visit, board: Leaderboard, weights: dict[str, float]
) -> dict[str, Callable[[IndexScore], Cell]]:
    kept: dict[str, Value] = {WEIGHT + name: f"{weight:.12g}" for name, weight in weights.items()}

    def value(score: IndexScore) -> Cell:
        href = visit.link_to("index", board.definition.label, model=score.model, **kept)
        cell = figure(score.value, board.is_fraction, href)
        return cell._replace(text=f"{cell.text}*") if cell.text and score.is_renormalised else cell

    def spread(score: IndexScore) -> Cell:
        return interval(score.value, score.ci_low, score.ci_high, board.is_fraction)

    def rank_range(score: IndexScore) -> Cell:
        low, high = score.rank_low, score.rank_high
        if not (low and high):
            return Cell()
        return Cell(f"{low:,}" if low == high else f"{low:,} to {high:,}", amount=low)

    return {
        "Rank": lambda score: tally(score.rank) if score.rank else Cell(note="–"),
        "Model": lambda score: Cell(score.model, visit.link_to("models", score.model)),
        "Index": value,
        "95% interval": spread,
        "Rank range": rank_range,
    }


def _arithmetic(visit: Visit, label: str, typed: str, weights: dict[str, float]) -> Arithmetic:
    found = arithmetic(visit.lake.evidence, label, typed, weights, None)
    board, score, rows, model = found.board, found.score, found.contributions, found.score.model
    current = {(each.run_id, each.metric) for each in scores_where(visit, "model", model).rows}

    def raw(row: Contribution) -> Cell:
        """A component may be pinned to a track, a version or a metric that does not count now."""
        href = visit.link_to("runs", row.run_ids[0])
        if row.run_ids[1:] and (row.run_ids[0], row.metric) in current:
            href = visit.link_to("models", model, benchmark=row.benchmark)
        return Cell(f"{row.raw_value:.6g}", href, row.raw_value)

    def component(row: Contribution) -> Cell:
        note = row.category if row.category != row.component else None
        return Cell(row.component, visit.link_to("benchmarks", row.benchmark), note=note)

    def weight(row: Contribution) -> Cell:
        return Cell() if row.weight is None else Cell(f"{row.weight:.2%}", amount=row.weight)

    columns = {
        "Component": component,
        "Raw score x": raw,
        "Scaled by": lambda row: Cell(row.formula),
        "Points": lambda row: figure(row.normalised, True),
        "Weight": weight,
        "Adds": lambda row: figure(row.contribution, True),
        "Residual": lambda row: figure(row.fit_residual, True, signed=True),
    }
    alike = (each for each in board.ranked if each.missing_components == score.missing_components)
    ahead = [each.model for each in alike if each.model != model]
    can_compare = ahead and score.rank and board.is_fraction and not weights
    return Arithmetic(
        label=label,
        model=model,
        leader=ahead[0] if can_compare else None,
        summary=("Under your weights, " if weights else "") + about_score(board, score),
        notes=list(beside_score(board, score)),
        table=table_of(visit, "parts", rows, columns, len(rows)),
        command=visit.command("index", label, model=model, weight=_typed(weights)),
    )
