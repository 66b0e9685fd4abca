"""Components of an index that rest on the same items, whose errors therefore move together."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scorelake.analysis.designs import design_of
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.columns import Column
from scorelake.analysis.rows import ModelScore, Revision
from scorelake.stats.arrays import Integers
from scorelake.stats.effects import (
    NO_EFFECT,
    Effect,
    combine,
    scaled,
    sum_of_dependent,
    without_items,
)


@dataclass(frozen=True)
class Overlap:
    one: str
    other: str
    correlation: float
    """The most that their errors are taken to have: the root of the smaller one's shared part."""
    is_by_item: bool
    """False where only their names show it, so that a paired sum would not find the items."""


@dataclass(frozen=True)
class Overlaps:
    pairs: Sequence[Overlap]

    def among(self, names: Collection[str]) -> list[Overlap]:
        return [pair for pair in self.pairs if pair.one in names and pair.other in names]

    def sum_of(self, effects: Mapping[str, Effect], weights: Mapping[str, float]) -> Effect:
        """Of the components that `weights` names."""
        return self.combine([*weights], [effects[name] for name in weights], [*weights.values()])

    def combine(
        self, names: Sequence[str], effects: Sequence[Effect], weights: Sequence[float]
    ) -> Effect:
        """Shared items count once. Where they cannot be paired, the errors add in full."""
        weighted = zip(names, map(scaled, effects, weights), strict=True)
        terms = {name: term for name, term in weighted if term != NO_EFFECT}
        summands = []
        for block in self._blocks(terms):
            own = [terms[name] for name in block]
            is_paired = all(term.residuals for term in own)
            if len(own) == 1 or (is_paired and all(e.is_by_item for e in self.among(block))):
                summands += own
            else:
                summands.append(sum_of_dependent([without_items(term) for term in own]))
        return combine(summands, [1.0] * len(summands))

    def _blocks(self, names: Collection[str]) -> list[list[str]]:
        """The names, in sets that share no item with each other."""
        block_of = {name: [name] for name in names}
        for pair in self.among(names):
            if pair.other not in block_of[pair.one]:
                joined = block_of[pair.one] + block_of[pair.other]
                block_of |= dict.fromkeys(joined, joined)
        return [block for name, block in block_of.items() if block[0] == name]


def find_overlaps(evidence: Evidence, columns: Mapping[str, Column]) -> Overlaps:
    if len(columns) < 2:
        return Overlaps([])
    shares = _shared_items(evidence, columns)
    readers = defaultdict(list)
    for name, column in columns.items():
        for benchmark in sorted({*benchmarks_within(evidence, column.leaf.revision)}):
            readers[benchmark].append(name)
    by_name = dict.fromkeys(pair for names in readers.values() for pair in combinations(names, 2))
    return Overlaps(
        [
            Overlap(*pair, math.sqrt(shares.get(pair, 1.0)), is_by_item=pair in shares)
            for pair in {**by_name, **shares}
        ]
    )


def benchmarks_within(evidence: Evidence, revision: Revision) -> Iterator[str]:
    yield revision.benchmark
    for member in evidence.members(revision).values():
        yield from benchmarks_within(evidence, member)


def widest_score(column: Column) -> ModelScore | None:
    """Its items stand for the component's."""
    logged = (score for score in column.scores.values() if score.has_items)
    return max(logged, key=lambda score: (score.n_items or 0, score.model), default=None)


def _shared_items(
    evidence: Evidence, columns: Mapping[str, Column]
) -> dict[tuple[str, str], float]:
    """By pair of components, the share of the smaller one's items that the other has too."""
    widest = {name: score for name, column in columns.items() if (score := widest_score(column))}
    if len(widest) < 2:
        return {}
    evidence.load_parts(widest.values())
    codes = {name: _item_codes(evidence, score) for name, score in widest.items()}
    distinct, n_times = np.unique(np.concatenate([*codes.values()]), return_counts=True)
    repeated = distinct[n_times > 1]
    shared = {name: own[np.isin(own, repeated)] for name, own in codes.items()}
    return {
        (one, other): n_shared / min(len(codes[one]), len(codes[other]))
        for one, other in combinations([name for name in shared if len(shared[name])], 2)
        if (n_shared := len(np.intersect1d(shared[one], shared[other], assume_unique=True)))
    }


def _item_codes(evidence: Evidence, score: ModelScore) -> Integers:
    settings = evidence.tables.settings
    designs = (design_of(settings, score, part.items, part.items) for part in evidence.parts(score))
    codes = [design.items for design in designs if design.items is not None]
    return np.unique(np.concatenate([np.zeros(0, np.int64), *codes]))
