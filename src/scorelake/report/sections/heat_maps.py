"""Sub-scores as shaded tables: by an index's categories, and on every benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.leaderboard import Leaderboard
from scorelake.analysis.rows import ModelScore
from scorelake.report.sections.catalogue import Catalogue
from scorelake.report.snapshot import LakeAtSnapshot
from scorelake.wording import count, listing, number

MOST_MODELS = 15
MOST_BENCHMARKS = 40
MOST_COLUMNS = 9
"""More do not fit a printed page."""
FADES_AT = 0.3
"""A cell this far behind its column's best has no shade. So a gap within noise stays faint."""
NO_CATEGORY = ""


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str | None
    shade: float
    is_partial: bool = False


@dataclass(frozen=True)
class Column:
    name: str
    note: str | None
    category: str
    cells: Mapping[str, Cell]
    is_lower_better: bool = False


@dataclass(frozen=True)
class Grid:
    models: list[str]
    columns: Sequence[Column]

    @property
    def longest_name(self) -> int:
        return max(map(len, self.models), default=0)

    @property
    def categories(self) -> list[tuple[str, int]]:
        """Each with the number of columns that it spans. Empty where no column has one."""
        names = [column.category for column in self.columns]
        return [(name, len(list(run))) for name, run in groupby(names)] if any(names) else []


@dataclass(frozen=True)
class HeatMap:
    title: str
    meaning: str
    grids: list[Grid]
    left_out: str | None
    command: str

    @property
    def n_folded_models(self) -> int:
        """Those with no score in the first grid, which alone stands open."""
        folded = {model for grid in self.grids[1:] for model in grid.models}
        return len(folded - {*self.grids[0].models})


def newest_scores(evidence: Evidence) -> dict[str, list[ModelScore]]:
    """By benchmark, what counts on its newest revision: the best first, and partial runs last."""
    histories = evidence.histories.values()
    newest = [max(each, key=lambda one: (one.is_newest, one.position)) for each in histories]
    newest = [
        revision
        for revision in newest
        if revision.parent_group is None and not revision.is_experiment
    ]
    evidence.load_scores(revision.benchmark for revision in newest)
    return {
        revision.benchmark: sorted(
            (scores[0] for scores in by_model.values()),
            key=lambda score: (score.is_partial, -score.direction * score.value, score.model),
        )
        for revision in newest
        if (by_model := evidence.headlines(revision))
    }


def heat_maps(
    lake: LakeAtSnapshot, indices: Sequence[Leaderboard], whole: Catalogue
) -> list[HeatMap]:
    found = [*(_by_category(lake, each) for each in indices), _by_benchmark(lake, indices, whole)]
    return [each for each in found if each and each.grids]


def _by_category(lake: LakeAtSnapshot, board: Leaderboard) -> HeatMap | None:
    """An index without groups has no categories but its benchmarks."""
    root = board.tree.root
    if not board.is_fraction or not any(top.children for top in root.children):
        return None
    everyone = [score.model for score in board.scores]
    models = everyone[:MOST_MODELS]
    total = sum(top.weight for top in root.children)
    columns = []
    for top in (each for each in root.children if each.weight):
        values = {
            model: sum(share * board.estimates(model)[name].value for name, share in shares.items())
            for model in models
            if (shares := top.weights(board.estimates(model)))
        }
        best = max(values.values(), default=0.0)
        cells = {
            model: Cell(number(value, True, decimals=1), None, _shade(best - value))
            for model, value in values.items()
        }
        columns.append(Column(top.name, f"weight {top.weight / total:.0%}", NO_CATEGORY, cells))
    grids = _grids(models, columns)
    return HeatMap(
        title=f"By category of {board.label}",
        meaning="Points, after the index's own scaling.",
        grids=grids,
        left_out=_left_out(grids, len(everyone), len(columns)),
        command=lake.command("export", "index_contributions", output="sub-scores.xlsx"),
    )


def _by_benchmark(
    lake: LakeAtSnapshot, indices: Sequence[Leaderboard], whole: Catalogue
) -> HeatMap:
    scores = newest_scores(lake.evidence)
    everyone = _in_order(scores, indices)
    widest_first = sorted(scores, key=lambda name: -len(scores[name]))
    scored = {score.model for name in widest_first[:MOST_BENCHMARKS] for score in scores[name]}
    models = [model for model in everyone if model in scored][:MOST_MODELS]
    categories = _categories(lake, indices)
    columns = [
        _column(name, categories.get(name, NO_CATEGORY), shown)
        for name in widest_first
        if (shown := [score for score in scores[name] if score.model in models])
    ]
    columns = sorted(columns[:MOST_BENCHMARKS], key=lambda column: -len(column.cells))
    grids = [
        Grid(grid.models, sorted(grid.columns, key=lambda e: (not e.category, e.category, e.name)))
        for grid in _grids(models, columns)
    ]
    meaning = "As scored on the newest revision, with the 95% interval where it is known."
    if labelled := sorted(lake.evidence.labelled_benchmarks & scores.keys()):
        meaning += (
            f" On {listing(labelled)}, these are the judge's own scores, which `scorelake judge`"
            " corrects by people's labels."
        )
    return HeatMap(
        title="By benchmark",
        meaning=meaning,
        grids=grids,
        left_out=_left_out(grids, len(whole.models), len(whole.scores)),
        command=lake.command("export", "model_scores", output="scores.xlsx"),
    )


def _in_order(scores: Mapping[str, list[ModelScore]], indices: Sequence[Leaderboard]) -> list[str]:
    """As the first index has them, and then as the most widely run benchmarks do."""
    widest_first = sorted(scores.values(), key=len, reverse=True)
    scored = dict.fromkeys(score.model for found in widest_first for score in found)
    listed = (score.model for each in indices for score in each.ranked)
    return list(dict.fromkeys([*(model for model in listed if model in scored), *scored]))


def _categories(lake: LakeAtSnapshot, indices: Sequence[Leaderboard]) -> dict[str, str]:
    """The settings' category, or else the group of an index that holds the benchmark."""
    grouped = {
        str(each.tree.rules(node.leaf).benchmark): top.name
        for each in reversed(indices)
        for top in each.tree.root.children
        for node in top.walk()
        if top.children and node.leaf
    }
    settings = lake.tables.settings.benchmarks
    return grouped | {name: each.category for name, each in settings.items() if each.category}


def _column(name: str, category: str, scores: Sequence[ModelScore]) -> Column:
    """`scores` has the best first."""
    best = scores[0]

    def cell(score: ModelScore) -> Cell:
        text, low, high = (
            None if value is None else number(value, score.is_fraction, decimals=1)
            for value in (score.value, score.ci_low, score.ci_high)
        )
        is_alike = score.is_fraction and best.is_fraction and not score.is_partial
        is_shaded = is_alike and len(scores) > 1
        shade = _shade(best.direction * (best.value - score.value)) if is_shaded else 0.0
        return Cell(str(text), f"{low}–{high}" if low and high else None, shade, score.is_partial)

    note = None if best.is_fraction else "own units, unshaded"
    is_lower_better = best.higher_is_better is False
    if is_lower_better:
        note = "lower is better"
    cells = {score.model: cell(score) for score in scores}
    return Column(name, note, category, cells, is_lower_better)


def _shade(behind: float) -> float:
    return round(max(0.0, 1 - behind / FADES_AT) ** 2, 2)


def _grids(models: Sequence[str], columns: Sequence[Column]) -> list[Grid]:
    grids = []
    for start in range(0, len(columns), MOST_COLUMNS):
        own = columns[start : start + MOST_COLUMNS]
        scored = [model for model in models if any(model in column.cells for column in own)]
        grids.append(Grid(scored, own))
    return grids


def _left_out(grids: Sequence[Grid], n_models: int, n_benchmarks: int) -> str | None:
    """Counted from what is drawn, since a model with no cell in any column has no row."""
    n_models -= len({model for grid in grids for model in grid.models})
    n_benchmarks -= sum(len(grid.columns) for grid in grids)
    tallies = ((n_models, "model"), (n_benchmarks, "benchmark"))
    return " and ".join(count(n, f"more {noun}") for n, noun in tallies if n) or None
