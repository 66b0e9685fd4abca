"""Declining is not inventing: how the right, wrong and declined shares moved, in one sentence."""

from collections.abc import Mapping

from scorelake.analysis.compare.declines import Declines, Shares
from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.items import WRONG
from scorelake.sentences.compare.phrases import points
from scorelake.wording import LEAST_SHOWN, count, listing, span


def describe_declines(declines: Declines, analysis: Analysis) -> str:
    old, new = declines.old, declines.new
    if old is None or new is None:
        return _of_one_side(old, new)
    has_failures = analysis.old.n_failed or analysis.new.n_failed
    right = "Of the scored attempts, right" if has_failures else "Right"
    is_same_way = (new.right - old.right) * (new.wrong - old.wrong) > LEAST_SHOWN**2
    return (
        f"{right} answers {_moved(old.right, new.right)}, wrong ones {'also ' * is_same_way}"
        f"{_moved(old.wrong, new.wrong)} ({_of_wrong(declines, new.wrong - old.wrong)}), "
        f"and declined or unanswered ones {_moved(old.declined, new.declined)}."
    )


def describe_several_declines(by_benchmark: Mapping[str, Declines]) -> str:
    ways = {
        "rose": [name for name, each in by_benchmark.items() if (each.wrong_low or 0.0) > 0],
        "fell": [name for name, each in by_benchmark.items() if (each.wrong_high or 0.0) < 0],
    }
    moves = " and ".join(f"{way} on {listing(names)}" for way, names in ways.items() if names)
    wrong = f" The share that is wrong {moves}." if moves else ""
    return (
        f"Replies were declined on {count(len(by_benchmark), 'benchmark')}.{wrong} "
        f"To judge the wrong answers, add --metric {WRONG}."
    )


def _moved(old: float, new: float) -> str:
    if abs(new - old) < LEAST_SHOWN:
        return f"stayed at {new:.1%}"
    return f"{'rose' if new > old else 'fell'} from {old:.1%} to {new:.1%}"


def _of_wrong(declines: Declines, seen: float) -> str:
    effect, low, high = declines.wrong_effect, declines.wrong_low, declines.wrong_high
    if effect is None:
        return "not like for like"
    said = points(effect, signed=True) + " like for like" * (abs(effect - seen) >= LEAST_SHOWN)
    if low is None or high is None:
        return said
    doubt = ", so it could be noise" if effect and low <= 0 <= high else ""
    return f"{said}, 95% interval {span(low, high, signed=True, decimals=1)}{doubt}"


def _of_one_side(old: Shares | None, new: Shares | None) -> str:
    side, other, shares = ("new", "old", new) if new else ("old", "new", old)
    if shares is None:
        return "Some replies were declined, but not every log says which."
    return (
        f"Of the {side} answers {shares.right:.1%} are right, {shares.wrong:.1%} wrong and "
        f"{shares.declined:.1%} declined or unanswered; the {other} log has no such marks."
    )
