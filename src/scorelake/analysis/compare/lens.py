"""The lake's scores as they would be on some of the items, or on the share that is wrong."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from scorelake.analysis.compare.pairs import Pair
from scorelake.analysis.evidence import Evidence, Part, estimate_from
from scorelake.analysis.items import RIGHT, SHARES, Items
from scorelake.analysis.rows import ModelScore, RepeatedRuns, Revision
from scorelake.analysis.run_noise import measure_repeats
from scorelake.schemas import Outcome

if TYPE_CHECKING:
    from scorelake.analysis.compare.slices import Slice


class Lens(Evidence):
    """Evidence for one pair of scores. Each figure in it is worked out again from the items.

    A score that has no items to work it out from, such as a bare total, is not there.
    """

    def __init__(
        self, whole: Evidence, pair: Pair, chosen: "Slice | None", share: str | None
    ) -> None:
        vars(self).update(vars(whole))  # what is loaded once serves both
        self.whole, self.pair, self.chosen, self.share = whole, pair, chosen, share

    @classmethod
    def on_share(cls, evidence: Evidence, pair: Pair, share: str) -> "Lens":
        if isinstance(evidence, Lens):
            return cls(evidence.whole, evidence.pair, evidence.chosen, share)
        return cls(evidence, pair, None, share)

    def parts(self, score: ModelScore) -> list[Part]:
        parts = self.chosen.parts(score) if self.chosen else self.whole.parts(score)
        if self.share is None:
            return parts
        if any(part.items.marks is None for part in parts):
            return []
        return [part._replace(items=_as_share(part.items, self.share)) for part in parts]

    def seen(self, score: ModelScore) -> ModelScore | None:
        if self.share:
            score = replace(score, higher_is_better=self.share == RIGHT, failure_value=None)
        parts = self.parts(score)
        sizes = [len(part.items.scored(score.failure_value)) for part in parts]
        if not sizes or not all(sizes):
            return None
        estimate = estimate_from(parts, score)
        return replace(
            score.with_uncertainty_of(estimate),
            value=estimate.value,
            n_items=sum(sizes),
            n_failed=sum(int((p.items.n_attempts - p.items.n_scored).sum()) for p in parts),
        )

    def scores(self, benchmark: str) -> list[ModelScore]:
        return self._all_seen(self.whole.scores(benchmark))

    def scores_of(self, benchmark: str, model: str) -> list[ModelScore]:
        return self._all_seen(self.whole.scores_of(benchmark, model))

    def scores_of_runs(self, run_ids: list[str], metric: str) -> list[ModelScore]:
        return self._all_seen(self.whole.scores_of_runs(run_ids, metric))

    def repeated_runs(self, score: ModelScore) -> list[RepeatedRuns]:
        return [
            measure_repeats(self, runs, group.outage_run_ids)
            for group in self.whole.repeated_runs(score)
            if len(runs := self.scores_of_runs(group.run_ids, group.metric)) > 1
        ]

    def members(self, group: Revision) -> dict[str, Revision]:
        """A change to a member with none of the items is no change to them."""
        members = self.whole.members(group)
        left_out = self.chosen.members_left_out if self.chosen else ()
        return {name: member for name, member in members.items() if name not in left_out}

    def n_items_of(self, revision_id: str) -> int | None:
        if self.chosen is None:
            return self.whole.n_items_of(revision_id)
        complete = (s for s in self.pair if s.revision_id == revision_id and not s.is_partial)
        sizes = (sum(len(part.items) for part in self.chosen.parts(each)) for each in complete)
        return max(sizes, default=None)

    def outcome_shares(self, score: ModelScore, outcome: Outcome) -> dict[str, float]:
        return (self.chosen or self.whole).outcome_shares(score, outcome)

    def _all_seen(self, scores: list[ModelScore]) -> list[ModelScore]:
        self.whole.load_parts(scores)
        return list(filter(None, map(self.seen, scores)))


def _as_share(items: Items, share: str) -> Items:
    assert items.marks is not None
    n_scored = np.rint(items.marks.sum(axis=1)).astype(np.int64)
    return replace(items, total=items.marks[:, SHARES.index(share)], n_scored=n_scored)
