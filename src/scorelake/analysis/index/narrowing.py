"""A leaderboard of only the models whose facts meet some conditions, or lie on a frontier."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scorelake.analysis.facts.conditions import Condition, Typed, conditions_in
from scorelake.analysis.facts.preferences import Preference, on_frontier, preference_in
from scorelake.analysis.facts.stated import Facts
from scorelake.analysis.index.leaderboard import IndexScore, Leaderboard


@dataclass(frozen=True)
class Narrowing:
    conditions: Sequence[Condition]
    n_listed: int
    """The models on the whole board."""
    n_meeting: int
    unknown: dict[str, int]
    """By fact, the models that were left out only because it is unknown."""
    best_unknown: IndexScore | None
    """The best of those, as it stands on the whole board."""
    facts: Facts
    """Those that were asked about."""
    frontier: Preference | None = None
    n_on_frontier: int = 0
    n_unplaced: int = 0
    """Ranked models that cannot be placed against the frontier."""


def narrow_as_typed(board: Leaderboard, facts: Facts, where: Typed, frontier: str | None) -> None:
    preference = preference_in(frontier, facts) if frontier else None
    narrow(board, facts, conditions_in(where or (), facts), preference)


def fact_columns(board: Leaderboard) -> dict[str, list[float | None] | list[str]]:
    """For each row, the facts that were asked about. A column is of numbers where all are."""
    taken = IndexScore.__dataclass_fields__
    columns: dict[str, list[float | None] | list[str]] = {}
    for name, stated in board.narrowing.facts.items() if board.narrowing else ():
        own = [stated[score.model] for score in board.scores]
        numbers = [each.number for each in own]
        heading = f"fact_{name}" if name in taken else name
        columns[heading] = [each.value for each in own] if None in numbers else numbers
    return columns


def narrow(
    board: Leaderboard,
    facts: Facts,
    conditions: Sequence[Condition],
    frontier: Preference | None = None,
) -> None:
    """Ranks are then among the models that meet the conditions. No value changes."""
    meeting, undecided = [], []
    unknown: Counter[str] = Counter()
    for score in board.scores:
        answers = [(e.fact, e.holds_for(facts[e.fact].get(score.model))) for e in conditions]
        if all(holds for _, holds in answers):
            meeting.append(score)
        elif all(holds is not False for _, holds in answers):
            undecided.append(score)
            unknown[next(fact for fact, holds in answers if holds is None)] += 1
    asked = [*(each.fact for each in conditions), *([frontier.fact] if frontier else [])]
    board.narrowing = Narrowing(
        conditions=conditions,
        n_listed=len(board.scores),
        n_meeting=len(meeting),
        unknown=dict(unknown),
        best_unknown=next((score for score in undecided if score.rank), None),
        facts={name: facts[name] for name in asked},
    )
    board.scores = _ranked_anew(board, meeting) if conditions else meeting
    if frontier:
        values = {each.model: each.value for each in board.ranked if each.value is not None}
        merits = frontier.merits(facts)
        found = on_frontier(values, merits)
        board.scores = [score for score in board.scores if score.model in found]
        n_unplaced = len(values.keys() - merits.keys())
        board.narrowing = replace(
            board.narrowing, frontier=frontier, n_on_frontier=len(found), n_unplaced=n_unplaced
        )


def _ranked_anew(board: Leaderboard, scores: list[IndexScore]) -> list[IndexScore]:
    ranked = [score for score in scores if score.rank]
    ranges: dict[str, tuple[int, int | None, int | None]] = {}
    if any(score.rank_low for score in ranked):
        from scorelake.analysis.index.ranking import places_among

        ranges = places_among(board, [score.model for score in ranked], "narrowed")
    places: dict[int | None, int] = {}
    for place, score in enumerate(ranked, start=1):
        places.setdefault(score.rank, place)  # tied models stay tied

    def placed(score: IndexScore) -> IndexScore:
        _, low, high = ranges.get(score.model, (None, None, None))
        return replace(score, rank=places.get(score.rank), rank_low=low, rank_high=high)

    return list(map(placed, scores))
