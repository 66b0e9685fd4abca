"""Facts about models, and conditions on them, in words. It loads no statistics."""

from collections.abc import Iterator, Mapping, Sequence

from scorelake.analysis.facts.conditions import Condition
from scorelake.analysis.facts.preferences import Preference
from scorelake.analysis.facts.stated import Fact
from scorelake.analysis.index.leaderboard import Leaderboard
from scorelake.wording import count, listing, number

MOST_DIGITS = 4


def condition_text(condition: Condition) -> str:
    """As it could be typed."""
    name, sign, values = condition.fact, condition.sign, condition.values
    if sign == "=" and values in (("true",), ("false",)):
        return name if values == ("true",) else f"not {name}"
    if values[1:]:
        return f"{name} {'in' if sign == '=' else 'not in'} ({', '.join(values)})"
    return f"{name} {sign} {values[0]}"


def conditions_text(conditions: Sequence[Condition]) -> str:
    return " and ".join(map(condition_text, conditions))


def fact_text(fact: Fact, beside: Sequence[str] = ()) -> str:
    """A long number is rounded, unless it would then read as one of the bounds `beside` it."""
    if fact.number is None:
        return fact.value
    if len(fact.value) <= MOST_DIGITS + 1:
        return fact.value.removesuffix(".0")
    is_large = abs(fact.number) >= 10**MOST_DIGITS
    rounded = f"{fact.number:.0f}" if is_large else f"{fact.number:.{MOST_DIGITS}g}"
    return fact.value if rounded in beside else rounded


def better(preference: Preference) -> str:
    if preference.fact == "released":
        return "a later release" if preference.direction > 0 else "an earlier release"
    return f"a {'higher' if preference.direction > 0 else 'lower'} {preference.fact}"


def among(board: Leaderboard) -> str:
    """How a sentence on the leader starts."""
    narrowing = board.narrowing
    if not narrowing or not narrowing.conditions:
        return ""
    models = count(narrowing.n_meeting, "model")
    return f"Of the {models} with {conditions_text(narrowing.conditions)}, "


def about_narrowed(board: Leaderboard) -> str | None:
    """The opening, where it is not about a leader."""
    narrowing = board.narrowing
    if narrowing is None:
        return None
    if not narrowing.n_meeting:
        return f"No model on {board.label} has {conditions_text(narrowing.conditions)}."
    if narrowing.frontier is None:
        return None
    name = narrowing.frontier.fact
    if not board.scores:
        nobody = f"{among(board)}none" if narrowing.conditions else "No model"
        return f"{nobody} has both a rank and a {name}."
    ends = [
        f"{each.model} ({number(each.value or 0.0, board.is_fraction, decimals=1)}, "
        f"{name} {fact_text(narrowing.facts[name][each.model])})"
        for each in (board.scores[0], board.scores[-1])
    ]
    reach = f", from {ends[0]} down to {ends[1]}" if board.scores[1:] else f": {ends[0]}"
    return (
        f"{among(board)}{count(narrowing.n_on_frontier, 'model is', 'models are')} on the frontier "
        f"of {board.label} against {name}{reach}. By point values, no other model scores as "
        f"much with {better(narrowing.frontier)}."
    )


def about_unknown(board: Leaderboard) -> Iterator[str]:
    narrowing = board.narrowing
    if narrowing is None:
        return
    if narrowing.unknown:
        tallies = (
            f"{count(n, 'model')} whose {e} is unknown" for e, n in narrowing.unknown.items()
        )
        best, ranked = narrowing.best_unknown, board.ranked
        would_lead = best and (not ranked or (best.value or 0.0) > (ranked[0].value or 0.0))
        ahead = f" Of those, {best.model} would come first." if best and would_lead else ""
        yield f"Left out: {listing(tallies)}.{ahead}"
    if narrowing.frontier and narrowing.n_unplaced:
        models = count(narrowing.n_unplaced, "model")
        yield f"Not placed: {models} whose {narrowing.frontier.fact} is unknown."


def about_old_facts(board: Leaderboard, most: int | None) -> Iterator[str]:
    if board.narrowing:
        yield from old_facts(board.narrowing.facts, [each.model for each in board.ranked[:most]])


def old_facts(facts: Mapping[str, Mapping[str, Fact]], models: Sequence[str]) -> Iterator[str]:
    """A board that has since dropped a price leaves its last one standing."""
    for name, stated in facts.items():
        newest = max((each.date for each in stated.values() if each.date), default=None)
        shown = (stated[model] for model in models if model in stated)
        old = [each for each in shown if each.date and newest and each.date < newest]
        if old:
            dated = listing((f"{each.model} ({each.date})" for each in old), 3)
            yield f"The {name} is older than the others for {dated}."
