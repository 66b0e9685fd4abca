"""What two scores did on their common items, which is all that a breakdown looks at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorelake.analysis.designs import design_of
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.itemwise.pairs import ItemPairs, Replies
from scorelake.analysis.itemwise.score_items import Fields
from scorelake.analysis.itemwise.where import fields_with_text
from scorelake.analysis.replies import rescored_replies
from scorelake.analysis.rows import ITEMS
from scorelake.errors import QueryError
from scorelake.lake.views import SUBTASK
from scorelake.stats.arrays import Floats, Integers, without_ties
from scorelake.stats.comparisons import Design
from scorelake.stats.corpus_metrics import Corpus


@dataclass(frozen=True, kw_only=True, eq=False)
class Observed:
    """An item is a position in each of the sequences."""

    old: Floats
    new: Floats
    """NaN throughout for a metric that is no mean."""
    weights: Floats
    design: Design
    direction: int = 1
    failure_values: tuple[float | None, float | None] = (None, None)
    fields: Sequence[Fields]
    replies: Sequence[Replies] = ()
    """Empty where a log is lost: half of the text would give wrong shares."""
    were_replies_rescored: bool = False
    """By their hashes. An agent's last message alone does not show that it did the same."""
    corpora: tuple[Corpus, Corpus] | None = None

    def __len__(self) -> int:
        return len(self.new)

    @cached_property
    def differences(self) -> Floats:
        return without_ties(self.new - self.old)

    @cached_property
    def is_mean(self) -> bool:
        return bool(np.isfinite(self.differences).all())

    @cached_property
    def change(self) -> float | None:
        return self.effect_of(np.arange(len(self)))

    def effect_of(self, items: Integers) -> float | None:
        return float(self.weights[items] @ self.differences[items]) if self.is_mean else None

    def scores_on(self, items: Integers) -> tuple[float, float]:
        if self.corpora:
            old, new = (Corpus(each.formula, each.counts[items]).score for each in self.corpora)
            return old, new
        weights = self.weights[items] if self.weights[items].any() else None
        old, new = (np.average(side[items], weights=weights) for side in (self.old, self.new))
        return float(old), float(new)


def common_rows(pairs: ItemPairs) -> Integers:
    assert pairs.old
    old, new = pairs.old.score, pairs.new.score
    if old.scale != new.scale or old.basis != new.basis:
        what = f"The two scores on {new.benchmark} are on different scales."
        raise QueryError(what, fix="Name a metric that both have with --metric.")
    rows = pairs.common
    if new.basis != ITEMS:
        rows = np.flatnonzero(pairs.are("common"))
        n_old = pairs.old.items.n_scored[pairs.old_rows[rows]]
        rows = rows[(n_old > 0) & (pairs.new.items.n_scored[pairs.new_rows[rows]] > 0)]
    if not len(rows):
        what = f"The two scores on {new.benchmark} have no scored item in common."
        raise QueryError(what, fix="`scorelake compare` says how their items differ.")
    return rows


def observe(evidence: Evidence, pairs: ItemPairs, rows: Integers) -> Observed:
    """This reads the logs."""
    assert pairs.old
    old, new = pairs.old.score, pairs.new.score
    before, after = pairs.old.items[pairs.old_rows[rows]], pairs.new.items[pairs.new_rows[rows]]
    of_all = fields_with_text(pairs)
    replies = pairs.replies(rows)
    if any(attempt.text is None for each in replies for attempt in (*each.old, *each.new)):
        of_all, replies = pairs.fields, []
    fields = [of_all[row] for row in rows.tolist()]
    corpora = (before.corpus, after.corpus) if before.corpus and after.corpus else None
    if new.basis != ITEMS:  # an F1 on one key, or a BLEU across a group's members, is no score
        stored: list[Fields] = [pairs.fields[row] if corpora else {} for row in rows.tolist()]
        fields = [
            {name: value for name, value in own.items() if name == SUBTASK or not new.is_group}
            for own in stored
        ]
    return Observed(
        old=pairs.old_values[rows],
        new=pairs.new_values[rows],
        weights=pairs.new.weights(pairs.new_rows[rows]),
        design=design_of(evidence.tables.settings, new, before, after),
        direction=new.direction,
        failure_values=(old.failure_value, new.failure_value),
        fields=fields,
        replies=replies,
        were_replies_rescored=rescored_replies(evidence, old, new).n_replies > 0,
        corpora=corpora,
    )
