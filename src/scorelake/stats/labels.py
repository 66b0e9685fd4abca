"""A judge's mean score, corrected by people's labels on a random part of the items (PPI++)."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct

from .arrays import Flags, Floats, Integers
from .comparisons import unseen_collapse
from .distributions import critical_value, two_sided_tail
from .effects import Effect, inferred
from .estimates import Estimate, Scale, item_moments
from .planning import run_variance, standard_errors

FEWEST_LABELS, ADVISED_LABELS = 30, 100
NOT_AT_RANDOM = 0.001
"""Below this p-value, the labelled items are not taken for a random draw."""
ONE_DRAW = 0.95
"""The share of two sides' labels that are on the same items, if they come from one draw."""
CUTS = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True, kw_only=True)
class Sample:
    """Scores of items, or differences in them."""

    judged: Floats
    labels: Floats
    """NaN where the item has none."""
    is_certain: Flags
    """Items such as failures, whose score is no judgement and takes no label."""
    clusters: Integers | None = None
    """Where they stand for further ones."""

    @property
    def is_labelled(self) -> Flags:
        return np.isfinite(self.labels) & ~self.is_certain

    @property
    def n_labels(self) -> int:
        return int(self.is_labelled.sum())

    @property
    def n_open(self) -> int:
        """The items that can be labelled."""
        return int((~self.is_certain).sum())

    def minus(self, old: "Sample") -> "Sample":
        """Of the same items. A difference is labelled where each side is labelled or certain."""
        after, before = (np.where(s.is_certain, s.judged, s.labels) for s in (self, old))
        is_certain = self.is_certain & old.is_certain
        return replace(
            self, judged=self.judged - old.judged, labels=after - before, is_certain=is_certain
        )


@dataclass(frozen=True, kw_only=True)
class Correction:
    value: float
    n_labels: int
    n_open: int
    open_share: float
    width: float
    of_items: float
    """The variance that would remain if every item were labelled."""
    of_errors: float
    """The variance of one label around what the judge's score predicts."""
    most_degrees: float = math.inf

    def of_labels(self, n_labels: int) -> float:
        """The guard keeps labels that all agree with the judge from looking certain."""
        n = min(n_labels, self.n_open)
        unguarded = (1 / n - 1 / self.n_open) * self.of_errors
        return self.open_share**2 * (unguarded + 2 * (self.width / n) ** 2)

    def variance(self, n_labels: int | None = None) -> float:
        return self.of_items + self.of_labels(n_labels or self.n_labels)

    def degrees(self, n_labels: int | None = None) -> float:
        return min((n_labels or self.n_labels) - 2, self.most_degrees)

    def reach(self, n_labels: int | None = None) -> float:
        return critical_value(self.degrees(n_labels)) * math.sqrt(self.variance(n_labels))

    def estimate(self, scale: Scale) -> Estimate:
        value, reach, variance = scale.clip(self.value), self.reach(), self.variance()
        low, high = scale.clip(value - reach), scale.clip(value + reach)
        return Estimate(value, math.sqrt(variance), low, high, variance)

    def labels_for(self, width: float) -> int | None:
        """In all, for an interval that wide. None where labelling every item would not do."""
        return _fewest(self.n_labels, self.n_open, lambda n: 2 * self.reach(n) <= width)


def corrected(sample: Sample, width: float) -> Correction:
    """`width` is the range of the score. It takes three labels, and is sound from FEWEST_LABELS."""
    is_labelled, is_open = sample.is_labelled, ~sample.is_certain
    labels, judged = sample.labels[is_labelled], sample.judged[is_labelled]
    n, n_open, n_items = len(labels), sample.n_open, len(is_open)
    judges_mean = sample.judged[is_open].mean()
    trust = _trust(labels, judged, sample.judged[is_open].var(ddof=1))
    errors = labels - trust * judged
    of_open = errors.mean() + trust * judges_mean
    errors -= errors.mean()

    means = np.where(is_open, of_open, sample.judged)
    share = n_open / n_items
    found = Correction(
        value=float(means.mean()),
        n_labels=n,
        n_open=n_open,
        open_share=share,
        width=width,
        of_items=float(share * labels.var(ddof=1) + means.var()) / n_items,
        of_errors=float(errors @ errors) / (n - 2),
    )
    if sample.clusters is None:
        return found
    pseudo_values = means + is_open * trust * (sample.judged - judges_mean)
    pseudo_values[is_labelled] += errors * n_open / n
    clustered, alone = item_moments(pseudo_values, sample.clusters), item_moments(pseudo_values)
    added = max(0.0, (clustered.variance or 0.0) - (alone.variance or 0.0))
    return replace(
        found, of_items=found.of_items + added, most_degrees=max(1, clustered.clusters - 1)
    )


def for_all_attempts(labels: Floats, of_labelled: Floats, of_all: Floats) -> Floats:
    """An item's label is of some of its attempts, and the judge tells how the others differ.

    The judge's two means are equal on average, so this takes away noise and adds no bias.
    """
    known = np.isfinite(labels)
    if known.sum() < 2:
        return labels
    trust = _trust(labels[known], of_labelled[known], of_labelled[known].var(ddof=1))
    return labels + trust * (of_all - of_labelled)


def _trust(labels: Floats, judged: Floats, judges_variance: float) -> float:
    """How far a label moves with the judge's score, held between not at all and fully."""
    slope = np.cov(labels, judged)[0, 1] / judges_variance if judges_variance else 0.0
    return float(np.clip(slope, 0, 1))


def planned(sample: Sample, width: float) -> Correction:
    """For the labels still to come, as if they varied like the judge and it foretold nothing."""
    n_open, n_items = sample.n_open, len(sample.judged)
    spread = float(sample.judged[~sample.is_certain].var())
    return Correction(
        value=math.nan,
        n_labels=FEWEST_LABELS,
        n_open=n_open,
        open_share=n_open / n_items,
        width=width,
        of_items=float(sample.judged.var()) / n_items,
        of_errors=spread,
    )


class Difference(Struct, frozen=True):
    """New minus old. Without `old`, both replies to each item were labelled."""

    new: Correction
    old: Correction | None = None

    @property
    def parts(self) -> list[Correction]:
        return [self.new, self.old] if self.old else [self.new]

    @property
    def n_labels(self) -> int:
        return min(part.n_labels for part in self.parts)

    @property
    def n_open(self) -> int:
        return max(part.n_open for part in self.parts)

    @property
    def effect(self) -> Effect:
        width, variance = self.new.width, sum(part.variance() for part in self.parts)
        value = self.new.value - (self.old.value if self.old else 0.0)
        return inferred(
            Effect(
                min(max(value, -width), width),
                variance=variance,
                guarded_variance=variance,
                degrees=min(part.degrees() for part in self.parts),
                width=width,
                unseen=unseen_collapse(width, self.n_labels),
            )
        )

    def resolution(self, n_labels: int, effect: Effect, rules_out: bool) -> float:
        """How close two values can be, and be told apart four times in five with so many labels."""
        variance = sum(part.variance(max(n_labels, part.n_labels)) for part in self.parts)
        unseen = unseen_collapse(self.new.width, n_labels, effect.alpha) if rules_out else 0.0
        return max(standard_errors(effect) * math.sqrt(variance + run_variance(effect)), unseen)

    def labels_for(self, room: float, effect: Effect, rules_out: bool) -> int | None:
        """On each side, in all. None where labelling every item would not do."""
        return _fewest(
            self.n_labels, self.n_open, lambda n: self.resolution(n, effect, rules_out) <= room
        )


def difference(old: Sample, new: Sample, width: float) -> Difference | None:
    """Of the same items. None where there are too few labels."""
    if min(old.n_labels, new.n_labels) < FEWEST_LABELS:
        return None
    if _are_paired(old, new):
        return Difference(corrected(new.minus(old), width))
    return Difference(corrected(new, width), corrected(old, width))


def _are_paired(old: Sample, new: Sample) -> bool:
    """An item on which one side failed needs one label, so two separate draws favour it."""
    is_open = ~(old.is_certain | new.is_certain)
    n_old, n_new = (int((side.is_labelled & is_open).sum()) for side in (old, new))
    n_shared = int((old.is_labelled & new.is_labelled).sum())
    if (old.is_certain == new.is_certain).all():
        return n_shared >= max(FEWEST_LABELS, min(n_old, n_new) / 2)
    return n_shared >= max(FEWEST_LABELS, ONE_DRAW * max(n_old, n_new))


def _fewest(least: int, most: int, is_enough: Callable[[int], bool]) -> int | None:
    n = least + bisect_left(range(least, most + 1), True, key=is_enough)
    return n if n <= most else None


class Tally(Struct, frozen=True):
    """Of some of the items that can be labelled."""

    n_items: int
    n_labels: int


def most_lopsided(tallies: Sequence[Tally], whole: Tally) -> int | None:
    """The position of one that has too many labels or too few for a random draw."""
    p_values = [_chance_of(each, whole) for each in tallies]
    if not p_values or min(p_values) * len(p_values) >= NOT_AT_RANDOM:
        return None
    # A part and the rest are equally lopsided, and the one that was chosen says more.
    worst = (at for at, each in enumerate(p_values) if each <= min(p_values) * (1 + 1e-6))
    return max(worst, key=lambda at: tallies[at].n_labels / tallies[at].n_items)


def is_against_the_judge(labels: Floats, verdicts: Floats) -> bool:
    """Whether they fall as its scores rise, beyond what a judge that guesses would show."""
    known = np.isfinite(labels)
    labels, verdicts, n = labels[known], verdicts[known], int(known.sum())
    if n < FEWEST_LABELS or not (np.ptp(labels) and np.ptp(verdicts)):
        return False
    correlation = float(np.corrcoef(labels, verdicts)[0, 1])
    # Over all orders of the labels, the correlation has a variance of 1 / (n - 1).
    statistic = abs(correlation) * math.sqrt(n - 1)
    return correlation < 0 and two_sided_tail(statistic, n - 1) < NOT_AT_RANDOM


def is_chosen_by_score(sample: Sample) -> bool:
    judged, is_labelled = sample.judged[~sample.is_certain], sample.is_labelled[~sample.is_certain]
    tallies = [Tally(int(each.sum()), int(is_labelled[each].sum())) for each in _bands(judged)]
    return most_lopsided(tallies, Tally(len(judged), sample.n_labels)) is not None


def _bands(scores: Floats) -> Iterator[Flags]:
    """The lowest up to each cut, and those between the two ends."""
    if not len(scores):
        return
    lowest, highest = scores.min(), scores.max()
    cuts = {lowest, *np.quantile(scores, CUTS, method="lower")} - {highest}
    yield from (scores <= cut for cut in sorted(cuts))
    if (is_between := (lowest < scores) & (scores < highest)).any():
        yield is_between


def _chance_of(part: Tally, whole: Tally) -> float:
    """The two-sided p-value of the hypergeometric distribution."""
    inside, outside, n = part.n_items, whole.n_items - part.n_items, whole.n_labels
    least = max(0, n - outside)
    k = np.arange(least, min(n, inside), dtype=np.float64)
    steps = np.log((inside - k) * (n - k) / ((k + 1) * (outside - n + k + 1)))
    logarithms = np.concatenate([[0.0], np.cumsum(steps)])
    chances = np.exp(logarithms - logarithms.max())
    at = part.n_labels - least
    return float(min(1.0, 2 * min(chances[: at + 1].sum(), chances[at:].sum()) / chances.sum()))
