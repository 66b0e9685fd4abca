"""Example replies, which a report holds only on request. No other section reads a log."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from scorelake.analysis.compare.sides import Scope, Subject, choose_one_pair, choose_one_score
from scorelake.analysis.itemwise.listing import Show, list_items
from scorelake.analysis.itemwise.pairs import ItemPairs
from scorelake.analysis.itemwise.texts import Texts
from scorelake.errors import QueryError
from scorelake.report.snapshot import LakeAtSnapshot
from scorelake.results.comparisons import Comparison
from scorelake.results.items import Items, items_of

MOST_BENCHMARKS = 4
MOST_TRIED = 12
MOST_ITEMS = 3
LONGEST_TEXT = 1500


@dataclass(frozen=True)
class Question:
    """Without an old side, it asks for the items that the new one failed."""

    old: Subject | None
    new: Subject
    benchmark: str
    is_gain: bool = False


@dataclass(frozen=True)
class Examples:
    old_label: str | None
    new_label: str
    items: Items
    command: str
    longest_text: int = LONGEST_TEXT


def of_models(old: str | None, new: str, benchmark: str, is_gain: bool = False) -> Question:
    before = None if old is None else Subject(old, model=old)
    return Question(before, Subject(new, model=new), benchmark, is_gain)


def behind(row: Comparison) -> Question:
    change = row.common_effect or row.delta or 0.0
    is_gain = (change > 0) != (row.higher_is_better is False)
    if row.old_model != row.new_model:
        return of_models(row.old_model, row.new_model, row.benchmark, is_gain)
    old, new = (Subject(ids[0], run_ids=(ids[0],)) for ids in (row.old_run_ids, row.new_run_ids))
    return Question(old, new, row.benchmark, is_gain)


def examples(lake: LakeAtSnapshot, questions: Iterable[Question]) -> list[Examples]:
    """For the first questions that have any."""
    asked = list(dict.fromkeys(questions))[:MOST_TRIED]
    texts = Texts(lake.project, lake.tables)
    found = (each for question in asked for each in _examples(lake, texts, question))
    return list(islice(found, MOST_BENCHMARKS))


def _examples(lake: LakeAtSnapshot, texts: Texts, question: Question) -> Iterator[Examples]:
    evidence, scope = lake.evidence, Scope(question.benchmark)
    show: Show = "failed" if question.old is None else "gained" if question.is_gain else "lost"
    with suppress(QueryError):  # only totals were logged, or the two share no items
        if question.old is None:
            old, new = None, choose_one_score(evidence, question.new, scope)
        else:
            old, new = choose_one_pair(evidence, question.old, question.new, scope)
        facts = list_items(ItemPairs(evidence, texts, old, new), show, {}, MOST_ITEMS)
        items = items_of(facts, [])
        if not (items.warnings or any(each.question or each.new_reply for each in items)):
            return
        sides = [each.typed for each in (question.old, question.new) if each]
        command = lake.command("items", *sides, benchmark=question.benchmark, show=show)
        if old and old.model == new.model:
            yield Examples("Before", "After", items, command)
        else:
            yield Examples(old.model if old else None, new.model, items, command)
