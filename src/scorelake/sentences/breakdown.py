"""Where a change lies, and what could not be looked at."""

from collections.abc import Iterator
from dataclasses import replace

from scorelake.analysis.breakdown.breakdown import BreakdownFacts
from scorelake.analysis.breakdown.facts import Part
from scorelake.analysis.breakdown.traits import RESCORED
from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.itemwise.traits import ENDS, NO_ANSWER, OPENS
from scorelake.sentences.compare.phrases import points
from scorelake.stats.slices import FEWEST_ITEMS
from scorelake.wording import count, from_and_to, listing, shorten

THE_WHOLE = (0.95, 1.25)
LONGEST_NAME = 60
PREDICATES = {
    "error": "end in an error",
    "timeout": "time out",
    "cut off": "are cut off",
    NO_ANSWER: "give no answer that the scorer finds",
    "empty": "are empty",
    "code fence": "have a code fence",
    "unclosed thinking": "have an unclosed thinking block",
    "loop": "end in a loop",
    "runs on": "run on into a new question",
    "another script": "are in another script than the question",
}


def state_the_change(facts: BreakdownFacts) -> str:
    old, new = facts.old, facts.new
    rival = "its earlier run" if old.name == new.name else old.name
    items = count(facts.parts.n_items, "common item" if facts.do_items_differ else "item")
    place = f"on the {items} of {new.benchmark}"
    if facts.scores is None:
        return f"{new.name} is held against {rival} {place}."
    move = f"went {from_and_to(*facts.scores, new.is_fraction)}"
    if facts.parts.change == 0 or facts.scores[0] == facts.scores[1]:
        move = "is level"
    doubt = ", which could be noise" if facts.could_be_noise and move != "is level" else ""
    return f"Against {rival}, {new.name} {move} {place}{doubt}."


def lead_under(comparison: Analysis, facts: BreakdownFacts, is_of_several: bool) -> str | None:
    """To follow a comparison's summary, whose figure may be another than the plain change."""
    judged, common = comparison.terms.judged, comparison.terms.common
    is_plain = judged is not None and common is not None and judged.value == common.value
    is_told = comparison.is_same_model and comparison.what_changed != "neither"
    said = lead_of(facts, names_the_change=not is_plain, names_rescoring=not is_told)
    if said and is_of_several:
        return f"On {facts.new.benchmark}, {said[0].lower()}{said[1:]}"
    return said


def lead_of(
    facts: BreakdownFacts, names_the_change: bool = False, names_rescoring: bool = True
) -> str | None:
    """One sentence, or None where nothing could be looked at."""
    parts = facts.parts
    if not parts.notable:
        return _nothing_notable(facts)
    first = parts.notable[0]
    told = first if names_rescoring else replace(first, is_rescored=False)
    said = describe_part(facts, told, names_the_change)
    within = (part for part in parts.notable if parts.retold.get(part) is first)
    if place := next((part for part in within if part.kind == "slice"), None):
        move = from_and_to(place.old, place.new, facts.new.is_fraction)
        return f"{said} On the items with {_name(place)}, the score went {move}."
    return said


def describe_part(facts: BreakdownFacts, part: Part, names_the_change: bool = False) -> str:
    said = _what_happened(facts, part)
    if part.effect is None:
        return f"{said}."
    size = points(part.effect, facts.new.is_fraction, signed=True)
    if part in facts.parts.retold:
        first = facts.parts.retold[part]
        return f"{said}: {size}, mostly on the same items as the {first.kind} above."
    if part.kind == "length":
        return f"{said}, and the items on which it halved or doubled hold {size}."
    return f"{said}, {_share(facts, part.effect, names_the_change)}."


def _what_happened(facts: BreakdownFacts, part: Part) -> str:
    if part.kind == "slice":
        move = from_and_to(part.old, part.new, facts.new.is_fraction)
        return f"The {count(len(part.items), 'item')} with {_name(part)} went {move}"
    if part.kind == "length":
        old, new = (f"{each:,.1f}".removesuffix(".0") for each in (part.old, part.new))
        return f"The median reply went from {old} to {new} characters"
    if part.kind == "answer":
        move = f"from {part.old:.0%} to {part.new:.0%} of replies"
        return f'The answer "{_name(part)}" went {move}, against {part.key_share:.0%} of keys'
    if part.name == RESCORED:
        return f"{count(len(part.items), 'item')} got another score for the very same reply"
    return _came_or_went(facts, part)


def _came_or_went(facts: BreakdownFacts, part: Part) -> str:
    predicate = PREDICATES.get(part.name) or _of_words(part.name)
    n_all = facts.parts.n_new_replies
    same = ", though they are word for word the same" if part.is_rescored else ""
    if part.n_old == 0:
        return f"{part.n_new:,} of {n_all:,} replies {_now(predicate)}{same}"
    way = "rose" if part.new > part.old else "fell"
    move = f"from {part.n_old:,} to {part.n_new:,} of {n_all:,}"
    if facts.parts.n_old_replies != n_all:
        move = f"{from_and_to(part.old, part.new, True).replace(' to ', '% to ')}%"
    return f"Replies that {predicate} {way} {move}{same}"


def _of_words(trait: str) -> str:
    if trait.startswith(OPENS):
        return f"open with{trait.removeprefix(OPENS)}"
    return f"end with{trait.removeprefix(ENDS)}" if trait.startswith(ENDS) else f"are {trait}"


def _now(predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    return {"have": f"gained {rest}", "are": f"are now {rest}"}.get(verb, f"now {predicate}")


def _share(facts: BreakdownFacts, effect: float, names_the_change: bool) -> str:
    change, is_fraction = facts.parts.change, facts.new.is_fraction
    if not change or facts.could_be_noise or not effect:
        return f"and that moves the score by {points(effect, is_fraction, signed=True)}"
    share, size = effect / change, points(abs(effect), is_fraction)
    whole = "drop" if change < 0 else "gain" if facts.new.higher_is_better else "rise"
    if names_the_change:
        whole += f" of {points(abs(change), is_fraction)} from run to run"
    whole += " on the common items" * facts.do_items_differ
    if share < 0:
        return f"and that works against the {whole}, by {size}"
    if share < THE_WHOLE[0]:
        return f"and that is {size}, or {share:.0%} of the {whole}"
    if share <= THE_WHOLE[1]:
        return f"and that is the whole {whole}"
    return f"and that is {size}, more than the whole {whole}"


def _name(part: Part) -> str:
    return shorten(part.name, LONGEST_NAME)


def _nothing_notable(facts: BreakdownFacts) -> str | None:
    parts = facts.parts
    if parts.change is None:
        return None
    if not parts.n_moved:
        return "No item's score changed."
    if parts.uneven_fields:
        return f"The change differs by {listing(parts.uneven_fields)}, but no slice stands out."
    looked_at = [*parts.tested_fields]
    if parts.n_items >= FEWEST_ITEMS and (parts.has_replies or parts.has_answers):
        looked_at.insert(0, "kinds of reply" if parts.has_replies else "answers")
    if not looked_at:
        return None
    return (
        f"Nothing stands out: as far as {count(parts.n_moved, 'changed item')} can tell, the "
        f"change is spread evenly over {listing(looked_at)}."
    )


def what_was_not_looked_at(facts: BreakdownFacts) -> Iterator[str]:
    parts = facts.parts
    if parts.change is None:
        yield f"{facts.new.metric} is no mean over items, so no slice or trait has a share of it."
    elif not parts.fields:
        yield "The items have no fields, such as a subject, to slice by."
    elif untested := [name for name in parts.fields if name not in parts.tested_fields]:
        unit = "clusters" if facts.are_clusters_sampled else "items"
        yield (
            f"Too few {unit} to test {listing(untested)}: a slice needs {FEWEST_ITEMS} inside "
            "it, and as many outside."
        )
    if facts.lost_files:
        return
    if not parts.has_replies:
        cause = "give answers but no written replies" if parts.has_answers else "hold no replies"
        yield f"The logs {cause} to set side by side."
    elif parts.n_items < FEWEST_ITEMS and not parts.notable:
        yield f"{count(parts.n_items, 'item')} cannot show much of how the replies changed."
