"""What puts the accepted models in order: a benchmark, an index or a fact."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from scorelake.analysis.compare.analyse import analyse
from scorelake.analysis.compare.corrected import with_labels
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.facts.preferences import Preference
from scorelake.analysis.facts.stated import Fact, Facts
from scorelake.analysis.index.leaderboard import Leaderboard
from scorelake.analysis.index.ranking import places_among
from scorelake.analysis.judging.labelled import is_reviewed, labels_of
from scorelake.analysis.rows import ModelScore

Lead = Literal["exact", "level", "beyond_noise", "within_noise", "no_interval"]


@dataclass(frozen=True, kw_only=True)
class Yardstick:
    name: str
    merits: Mapping[str, float]
    """By model. More is better."""
    direction: int = 1
    is_fraction: bool = False
    stated: Mapping[str, Fact] | None = None
    """Where it is a fact."""
    judge: Callable[[str, str], Lead] = lambda best, other: "exact"
    corrected: "Yardstick | None" = None
    """Of the models whose scores people's labels correct, where there are any."""
    is_corrected: bool = False

    def among(self, models: Collection[str]) -> "Yardstick":
        """A judge's own score is no fair rival to a corrected one, so it is all or none."""
        rivals = self.merits.keys() & set(models)
        is_whole = self.corrected and rivals and rivals <= self.corrected.merits.keys()
        return self.corrected if self.corrected and is_whole else self

    def lead(self, best: str, other: str) -> Lead:
        return "level" if self.merits[best] == self.merits[other] else self.judge(best, other)

    def place(self, model: str) -> tuple[bool, float]:
        """The least comes first, and a model that it cannot measure last."""
        return model not in self.merits, -self.merits.get(model, 0.0)


def of_fact(preference: Preference, facts: Facts) -> Yardstick:
    name, direction = preference.fact, preference.direction
    merits = preference.merits(facts)
    return Yardstick(name=name, merits=merits, direction=direction, stated=facts[name])


def of_benchmark(
    evidence: Evidence, name: str, scores: Mapping[str, ModelScore], direction: int | None = None
) -> Yardstick:
    """A run on only some of the items is no rival to a whole one."""

    def judge(best: str, other: str, is_corrected: bool = False) -> Lead:
        analysis = analyse(evidence, scores[other], scores[best])
        if is_corrected and not (analysis := with_labels(analysis)).by_labels:
            return "no_interval"
        gap = analysis.terms.common
        if gap is None or gap.p_value is None:
            return "no_interval"
        return "beyond_noise" if gap.is_beyond_noise else "within_noise"

    whole = {entry: each for entry, each in scores.items() if not each.is_partial}
    sign = direction or next((each.direction for each in whole.values()), 1)
    of_the_judge = Yardstick(
        name=name,
        merits={entry: sign * each.value for entry, each in whole.items()},
        direction=sign,
        is_fraction=any(each.is_fraction for each in whole.values()),
        judge=judge,
    )
    merits = {
        entry: sign * labels.corrected(evidence, score).value
        for entry, score in whole.items()
        if is_reviewed(evidence, score) and not (labels := labels_of(evidence, score)).refusal
    }
    corrected = replace(
        of_the_judge, merits=merits, judge=partial(judge, is_corrected=True), is_corrected=True
    )
    return replace(of_the_judge, corrected=corrected if merits else None)


def of_index(board: Leaderboard) -> Yardstick:
    def judge(best: str, other: str) -> Lead:
        places = places_among(board, [best, other], "decision")
        if any(at_best is None for _, at_best, _ in places.values()):
            return "no_interval"
        return "within_noise" if places[other][1] == 1 else "beyond_noise"

    merits = {each.model: each.value for each in board.scores if each.value is not None}
    return Yardstick(name=board.label, merits=merits, is_fraction=board.is_fraction, judge=judge)
