"""How much of a change is format, by a scorer that `rescore` applied to both sides."""

from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.compare.unparsed import CallForRescoring
from scorelake.sentences.compare.phrases import points
from scorelake.wording import LEAST_SHOWN, listing


def describe_rescored(analysis: Analysis) -> str | None:
    found, common = analysis.rescored, analysis.terms.common
    if found is None or common is None:
        return None
    effect = found.effect
    standing = "they are level"
    if abs(effect.value) >= LEAST_SHOWN:
        way = "better" if effect.value > 0 else "worse"
        doubt = "" if effect.is_beyond_noise else " (which could be noise)"
        standing = f"it is {points(abs(effect.value))} {way}{doubt}"
    said = f"With both sides rescored by {found.metric}, {standing}"
    if found.format_effect is None:
        return f"{said}. That scorer accepts or judges fewer replies, so it cannot size the format."
    return f"{said}{_share_of_format(found.format_effect, common.value)}."


def describe_call(call: CallForRescoring) -> str:
    sides = [f"{n:,} of the {side} replies" for side, n in call.n_unparsed.items()]
    why = f"No answer was found in {listing(sides)}. " if sides else ""
    return f"{why}To see how much of the change is format, rescore both sides. It calls no model."


def _share_of_format(size: float, change: float) -> str:
    if abs(change) < LEAST_SHOWN:
        return ""
    move = "gain" if change > 0 else "drop"
    if abs(size) < LEAST_SHOWN or (size > 0) != (change > 0):
        return f", so none of the {move} is format"
    if abs(size) > abs(change) - LEAST_SHOWN:
        return f", so all of the {move} is format"
    return f", so format accounts for {points(abs(size))} of the {move}"
