"""Which of each side's replies bear a label, such as a trait or an answer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from scorelake.analysis.breakdown.observed import Observed
from scorelake.analysis.itemwise.pairs import Replies
from scorelake.analysis.itemwise.score_items import ItemAttempt
from scorelake.stats.arrays import TIE_TOLERANCE, Flags, Floats, Integers
from scorelake.stats.distributions import sign_test
from scorelake.stats.traits import p_of_shift

Labeller = Callable[[ItemAttempt], Iterable[str]]


class SideTally:
    """A reply is a position in `attempts`."""

    def __init__(self, by_item: Sequence[Sequence[ItemAttempt]], labellers: list[Labeller]) -> None:
        self.attempts = [attempt for own in by_item for attempt in own]
        self.n_by_item = np.array([len(own) for own in by_item], np.int64)
        self.items = np.repeat(np.arange(len(by_item)), self.n_by_item)
        self.bearers: dict[str, list[int]] = defaultdict(list)
        for at, (attempt, item) in enumerate(zip(self.attempts, self.items.tolist(), strict=True)):
            for label in labellers[item](attempt):
                self.bearers[label].append(at)

    def count(self, label: str) -> int:
        return len(self.bearers.get(label, ()))

    def share(self, label: str) -> float:
        return self.count(label) / len(self.attempts)

    def bears(self, label: str) -> Flags:
        bears = np.zeros(len(self.attempts), np.bool_)
        bears[self.bearers.get(label, [])] = True
        return bears

    def shares_by_item(self, label: str) -> Floats:
        """Thousands of labels are tried, and most are rare, so only their items are divided."""
        items = self.items[self.bearers.get(label, [])]
        shares = np.zeros(len(self.n_by_item))
        np.add.at(shares, items, 1.0)
        shares[items] /= self.n_by_item[items]
        return shares


@dataclass(frozen=True)
class Tally:
    observed: Observed
    old: SideTally
    new: SideTally

    @classmethod
    def of(cls, observed: Observed, labeller_for: Callable[[Replies], Labeller]) -> "Tally":
        labellers = list(map(labeller_for, observed.replies))
        old = SideTally([each.old for each in observed.replies], labellers)
        return cls(observed, old, SideTally([each.new for each in observed.replies], labellers))

    def labels(self, fewest_replies: int = 1) -> list[str]:
        """Those that so many replies of one side bear."""
        of_both = chain(self.old.bearers.items(), self.new.bearers.items())
        return sorted({label for label, bearers in of_both if len(bearers) >= fewest_replies})

    def sides_by_share(self, label: str) -> tuple[SideTally, SideTally]:
        """The side on which the label is the more frequent, and the other."""
        has_fallen = self.old.share(label) > self.new.share(label)
        return (self.old, self.new) if has_fallen else (self.new, self.old)

    def changes(self, label: str) -> Floats:
        return self.new.shares_by_item(label) - self.old.shares_by_item(label)

    def came_or_went(self, label: str) -> Flags:
        return np.abs(self.changes(label)) > TIE_TOLERANCE

    def n_changed(self, label: str) -> int:
        if self._has_one_reply_each:
            return sum(map(len, self._came_and_went(label)))
        return int(np.count_nonzero(self.came_or_went(label)))

    def p_of_shifts(self, labels: Sequence[str], items: Integers) -> list[float]:
        design = self.observed.design[items]
        if self._has_one_reply_each and design.clusters is None:
            among = set(items.tolist())
            changes = map(self._came_and_went, labels)
            return [sign_test(len(came & among), len(went & among)) for came, went in changes]
        return [p_of_shift(self.changes(label)[items], design, self._step) for label in labels]

    def _came_and_went(self, label: str) -> tuple[set[int], set[int]]:
        old, new = (set(side.bearers.get(label, ())) for side in (self.old, self.new))
        return new - old, old - new

    @cached_property
    def _has_one_reply_each(self) -> bool:
        """A reply's position is then its item's, and a rare label needs no pass over all items."""
        return bool((self.old.n_by_item == 1).all() and (self.new.n_by_item == 1).all())

    @cached_property
    def _step(self) -> float:
        return 1 / min(float(np.median(side.n_by_item)) for side in (self.old, self.new))


def on_both_sides(replies: Replies, part: str) -> bool:
    """Whether both logs give this part of the text. What only one gives did not come or go."""
    return _gives(replies.old, part) and _gives(replies.new, part)


def _gives(attempts: Sequence[ItemAttempt], part: str) -> bool:
    for attempt in attempts:  # noqa: SIM110 (no generator, since this runs for every item)
        if getattr(attempt.text, part, None) is not None:
            return True
    return False
