"""Why two models rank as they do on an index."""

from dataclasses import dataclass, replace
from typing import Literal

from scorelake.analysis.index.causes.case import Case, Probe
from scorelake.analysis.index.causes.verdicts import Judgement, diagnose
from scorelake.analysis.index.definitions import index_files
from scorelake.analysis.index.gaps import Gap, pair_gap
from scorelake.analysis.index.leaderboard import Leaderboard, additive_board
from scorelake.errors import QueryError, SettingsError
from scorelake.stats.arrays import TIE_TOLERANCE
from scorelake.stats.weightings import share_of_weightings_won

EQUAL_WEIGHTS = "equal weights"


@dataclass(frozen=True, kw_only=True)
class GapPart:
    """A component's or a category's share of the gap, A minus B."""

    name: str
    category: str
    weight: float
    score_a: float | None
    score_b: float | None
    contribution: float
    low: float | None
    high: float | None
    other_contribution: float | None
    """The same in the other view, where that is an index."""


@dataclass(frozen=True, kw_only=True)
class GapFigures:
    index_name: str
    index_version: str
    model_a: str
    model_b: str
    value_a: float | None
    value_b: float | None
    gap: float
    gap_low: float | None
    gap_high: float | None
    n_won: int
    n_components: int
    other_view: str
    other_gap: float
    components: list[GapPart]
    categories: list[GapPart]
    left_out: list[str]
    """Components that one of the two lacks. The gap is taken over the rest."""
    flip_weight: float | None
    """The least share of all weight that must move for a tie. None if no weights give one."""
    flip_changes: dict[str, float]
    share_of_weightings_won: float
    share_of_category_weightings_won: float
    trailing_model: str

    @property
    def has_categories(self) -> bool:
        return {each.name for each in self.categories} != {each.name for each in self.components}


@dataclass(frozen=True)
class Diagnosis:
    figures: GapFigures
    case: Case
    causes: list[tuple[Judgement, Probe]]

    @property
    def certainty(self) -> Literal["level", "unknown", "beyond_noise", "could_be_noise"]:
        gap = self.case.gap.total
        if abs(gap.value) <= TIE_TOLERANCE:
            return "level"
        if gap.p_value is None:
            return "unknown"
        return "beyond_noise" if gap.is_beyond_noise else "could_be_noise"

    @property
    def costs(self) -> list[tuple[Judgement, Probe]]:
        """The supported causes that have an effect, the largest first."""
        return [(e, probe) for e, probe in self.causes if e.verdict == "supported" and e.effect]

    @property
    def heaviest_loss(self) -> tuple[str, float] | None:
        gap = self.case.gap
        shares = {name: gap.contribution(name).value for name in gap.weights}
        return min(shares.items(), key=lambda each: each[1]) if len(shares) > 1 else None

    @property
    def most_moved(self) -> tuple[str, float] | None:
        """The category that moved the gap most, where another index or version has it flipped."""
        if self.case.other_board is None or self.case.other_gap.total.value <= 0:
            return None
        sign = 1 if self.case.trailer == self.figures.model_a else -1
        parts = self.figures.categories
        shifts = {e.name: sign * (e.contribution - (e.other_contribution or 0.0)) for e in parts}
        return min(shifts.items(), key=lambda each: each[1])


def diagnose_gap(
    board: Leaderboard, a: str, b: str, against: str | None = None, best_of: int = 1
) -> Diagnosis:
    def gap_on(board: Leaderboard, a: str, b: str) -> Gap:
        gap = pair_gap(board, a, b)
        if gap is None:
            raise QueryError(f"{a} and {b} share no component of {board.label}.")
        return replace(gap, best_of=best_of)

    gap = gap_on(board, a, b)
    trailer, leader = (a, b) if gap.total.value <= 0 else (b, a)
    other_board = _other_board(board, against, trailer, leader)
    other_gap = gap_on(other_board, a, b) if other_board else _with_equal_weights(gap)
    behind = gap_on(board, trailer, leader)
    elsewhere = gap_on(other_board, trailer, leader) if other_board else _with_equal_weights(behind)
    case = Case(board, trailer, leader, behind, elsewhere, other_board)
    components, categories = (
        _parts(gap, other_gap if other_board else None, a, b, by_category)
        for by_category in (False, True)
    )
    differences = [each.value for each in gap.differences.values()]
    changes = dict(zip(gap.weights, gap.flip.changes, strict=True)) if gap.flip else {}
    values = {model: each.value for model, each in board.values.items()}
    figures = GapFigures(
        index_name=board.definition.name,
        index_version=board.definition.version,
        model_a=a,
        model_b=b,
        value_a=values.get(a),
        value_b=values.get(b),
        gap=gap.total.value,
        gap_low=gap.total.low,
        gap_high=gap.total.high,
        n_won=gap.n_won,
        n_components=len(differences),
        other_view=other_board.label if other_board else EQUAL_WEIGHTS,
        other_gap=other_gap.total.value,
        components=components,
        categories=categories,
        left_out=[name for name in board.all_weights if name not in gap.weights],
        flip_weight=gap.flip.moved if gap.flip else None,
        flip_changes={name: change for name, change in changes.items() if change},
        share_of_weightings_won=share_of_weightings_won(differences),
        share_of_category_weightings_won=share_of_weightings_won(
            [each.contribution / each.weight for each in categories if each.weight]
        ),
        trailing_model=trailer,
    )
    return Diagnosis(figures, case, diagnose(case))


def _other_board(
    board: Leaderboard, against: str | None, trailer: str, leader: str
) -> Leaderboard | None:
    """The one asked for; else the version before, if the trailing model led there."""
    evidence = board.evidence
    if against:
        return additive_board(evidence, against, board)
    files = index_files(evidence.tables)
    at = files.index(board.source)
    if at == 0 or files[at - 1].definition.name != board.definition.name:
        return None
    try:
        previous = additive_board(evidence, files[at - 1].definition.label)
        gap = pair_gap(previous, trailer, leader)
    except (SettingsError, QueryError):
        return None
    return previous if gap and gap.total.value > TIE_TOLERANCE else None


def _with_equal_weights(gap: Gap) -> Gap:
    return replace(gap, weights=dict.fromkeys(gap.weights, 1 / len(gap.weights)))


def _parts(gap: Gap, other: Gap | None, a: str, b: str, by_category: bool) -> list[GapPart]:
    board = gap.board
    groups = board.tree.grouped(gap.weights, by_category)
    other_groups = other.board.tree.grouped(other.weights, by_category) if other else {}
    parts = []
    for label in {**groups, **other_groups}:
        names, other_names = groups.get(label, []), other_groups.get(label, [])
        weight, share = sum(gap.weights[name] for name in names), gap.share(names)
        scores = [
            sum(gap.weights[name] * board.estimates(model)[name].value for name in names)
            for model in (a, b)
        ]
        parts.append(
            GapPart(
                name=label,
                category=board.tree.categories.get(label, label),
                weight=weight,
                score_a=scores[0] / weight if names else None,
                score_b=scores[1] / weight if names else None,
                contribution=share.value,
                low=share.low if names else None,
                high=share.high if names else None,
                other_contribution=other.share(other_names).value if other else None,
            )
        )
    return sorted(parts, key=lambda part: part.contribution)
