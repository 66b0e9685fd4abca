"""Facts that should be numbers and are not, so that no limit or frontier can place them."""

from collections.abc import Iterator
from dataclasses import dataclass

from scorelake.analysis.facts.conditions import day_in
from scorelake.analysis.facts.preferences import USUAL_DIRECTIONS
from scorelake.analysis.facts.stated import Fact, Facts
from scorelake.analysis.grouping import grouped
from scorelake.analysis.problems import Problem


@dataclass(frozen=True, kw_only=True)
class UnreadableFacts(Problem):
    kind: str = "unreadable_fact"
    facts: list[Fact]
    """Of one name, in one file."""


def unreadable_facts(facts: Facts) -> Iterator[UnreadableFacts]:
    for name, stated in facts.items():
        texts = [e for e in stated.values() if e.number is None and day_in(e.value) is None]
        if name.casefold() in USUAL_DIRECTIONS or len(texts) * 2 < len(stated):
            for path, own in grouped(texts, lambda each: each.source_path).items():
                yield UnreadableFacts(source_path=path, facts=own)
