"""What `breakdown` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scorelake.analysis.breakdown.breakdown import BreakdownFacts
from scorelake.analysis.breakdown.facts import Kind, Part
from scorelake.sentences.breakdown import (
    describe_part,
    lead_of,
    state_the_change,
    what_was_not_looked_at,
)
from scorelake.sentences.items import about_lost_files
from scorelake.sentences.pasting import Asking
from scorelake.stats.slices import FEWEST_ITEMS
from scorelake.wording import number


@dataclass(frozen=True, kw_only=True)
class BreakdownRow:
    kind: Kind
    name: str
    n_items: int
    """Of a slice, or those on which the trait, the answer or the length came or went."""
    old: float
    new: float
    """A slice's score, the share of replies with a trait or an answer, or the median length."""
    effect: float | None
    """What its items add to the change. None for a metric that is no mean."""
    is_notable: bool
    summary: str | None = None
    example: str | None = None
    """An `items` command. Only a notable row has this and a summary."""
    show: str = "all"
    where: list[str] = field(default_factory=list)
    """With `show`, what `items` takes to list the row's items, or for a length some of them."""


class Breakdown(list[BreakdownRow]):
    """The notable rows come first, in the order in which they explain the change."""

    benchmark: str
    is_fraction: bool
    summary: str
    notes: list[str]
    """What could not be looked at."""
    warnings: list[str]
    """Which files to restore, where text is missing."""


def is_telling(row: BreakdownRow) -> bool:
    """A length's points are those of a few items, and mislead beside a median that stayed."""
    if row.is_notable:
        return True
    return row.kind != "length" and row.n_items >= (FEWEST_ITEMS if row.kind == "slice" else 1)


def level_text(row: BreakdownRow, level: float, is_fraction: bool) -> str:
    """A row's `old` or `new`, in the units of its kind."""
    if row.kind == "slice":
        return number(level, is_fraction)
    return f"{level:,.1f}" if row.kind == "length" else f"{level:.1%}"


def breakdown_of(facts: BreakdownFacts, asking: Asking, unread: Sequence[str]) -> Breakdown:
    others = (part for part in facts.parts.all if not part.is_notable)
    found = Breakdown(_row_of(facts, part, asking) for part in (*facts.parts.notable, *others))
    found.benchmark, found.is_fraction = facts.new.benchmark, facts.new.is_fraction
    lead = lead_of(facts) or "Nothing here can show where the change lies."
    found.summary = f"{state_the_change(facts)} {lead}"
    found.notes = list(what_was_not_looked_at(facts))
    found.warnings = [*unread, *about_lost_files(facts.lost_files)]
    return found


def _row_of(facts: BreakdownFacts, part: Part, asking: Asking) -> BreakdownRow:
    return BreakdownRow(
        kind=part.kind,
        name=part.name,
        n_items=len(part.items),
        old=part.old,
        new=part.new,
        effect=part.effect,
        is_notable=part.is_notable,
        summary=describe_part(facts, part) if part.is_notable else None,
        example=example_of(facts, part, asking) if part.is_notable else None,
        show=_show_of(facts, part),
        where=_conditions_of(facts, part),
    )


def example_of(facts: BreakdownFacts, part: Part, asking: Asking) -> str:
    return asking.items(_show_of(facts, part), _conditions_of(facts, part))


def _show_of(facts: BreakdownFacts, part: Part) -> str:
    gain = (part.effect or 0.0) * facts.new.direction
    return "gained" if gain > 0 else "lost" if gain < 0 else "all"


def _conditions_of(facts: BreakdownFacts, part: Part) -> list[str]:
    if part.condition:
        return ["=".join(part.condition)]
    return [f"item_id={each}" for each in facts.example_ids.get(part, ())]
