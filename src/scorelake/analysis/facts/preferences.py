"""A fact of which less or more is better, and the models that nothing beats on it and on score."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from scorelake.analysis.facts.conditions import day_in, known_fact
from scorelake.analysis.facts.stated import Facts
from scorelake.errors import QueryError
from scorelake.lake.views import TIE_PLACES

DIRECTIONS = {"lowest": -1, "highest": 1}
USUAL_DIRECTIONS = {
    **dict.fromkeys(("price", "input_price", "output_price", "cost"), -1),
    **dict.fromkeys(("latency", "response_time"), -1),
    **dict.fromkeys(("speed", "context", "released"), 1),
}


@dataclass(frozen=True)
class Preference:
    fact: str
    direction: int

    def merits(self, facts: Facts) -> dict[str, float]:
        """By model, of those whose fact is a number or a date. More is better."""
        stated = facts[self.fact].values()
        numbers = {each.model: each.number for each in stated if each.number is not None}
        figures = numbers or {e.model: day for e in stated if (day := day_in(e.value))}
        return {model: self.direction * figure for model, figure in figures.items()}


def direction_and_name(typed: str) -> tuple[int | None, str]:
    word, _, rest = typed.strip().partition(" ")
    direction = DIRECTIONS.get(word.lower()) if rest else None
    return direction, (rest if direction else typed).strip()


def preference_in(typed: str, facts: Facts) -> Preference:
    """`price`, or for a fact without a usual direction such as `lowest memory`."""
    direction, typed_name = direction_and_name(typed)
    name = known_fact(typed_name, facts)
    direction = direction or USUAL_DIRECTIONS.get(name.casefold())
    preference = Preference(name, direction or 1)
    if not preference.merits(facts):
        raise QueryError(f"No model's {name} is a number or a date.")
    if direction is None:
        fix = f"Write 'lowest {name}' or 'highest {name}'."
        raise QueryError(f"Is less or more {name} better?", fix=fix)
    return preference


def on_frontier(scores: Mapping[str, float], merits: Mapping[str, float]) -> set[str]:
    """Those that no other model equals in both and beats in one."""
    scores = {model: round(score, TIE_PLACES) for model, score in scores.items()}
    found: set[str] = set()
    best = -math.inf
    by_merit = sorted(scores.keys() & merits.keys(), key=merits.__getitem__, reverse=True)
    for _, group in groupby(by_merit, key=merits.__getitem__):
        alike = list(group)
        top = max(scores[model] for model in alike)
        if top > best:
            found.update(model for model in alike if scores[model] == top)
            best = top
    return found
