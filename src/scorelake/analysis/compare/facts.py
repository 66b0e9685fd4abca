"""A comparison while it is worked out: the parts of the change, and what limits it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Literal, get_args

from msgspec import Struct

from scorelake.analysis.changes import Change, ItemCounts
from scorelake.analysis.compare.declines import Declines
from scorelake.analysis.compare.restated import RestatedBetween
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.judging.labelled import Refusal
from scorelake.analysis.rows import ModelScore, RepeatedRuns
from scorelake.analysis.set_aside import SetAside
from scorelake.readers.roles import Role
from scorelake.stats.effects import Effect, combine
from scorelake.stats.labels import Difference
from scorelake.stats.linking import Prediction

SideName = Literal["old", "new"]
WhatChanged = Literal["model", "benchmark", "both", "neither"]
Method = Literal[
    "same_setup",
    "assumed_same_setup",
    "same_model",
    "assumed_same_model",
    "one_bridge",
    "both_bridges",
    "assumed_transfer",
    "mixed",
    "failed_attempts",
    "unexplained",
    "not_identifiable",
    "votes",
]
WarningCode = Literal[
    "set_aside_run",
    "failures_decide",
    "failures_in_the_change",
    "lost_to_holm",
    "partial_run",
    "mixed_scales",
    "unscored_attempts",
    "newer_run",
    "restated_between",
    "current_run",
    "uneven_components",
    "unplaced_items",
    "judge_alone",
    "misjudged_side",
    "first_items_labelled",
    "uncorrected_index",
    "earlier_step",
    "picked_as_best",
    "unlike_repeats",
    "outage",
]
CaveatCode = Literal[
    "assumed_same_setup",
    "assumed_same_model",
    "assumed_transfer",
    "partial_bridge",
    "prediction",
    "extrapolation",
    "other_setups",
    "independence_assumed",
    "one_chat_template",
    "unknown_settings",
    "rescored_replies",
    "other_particulars",
    "paired_by_id",
    "corrected_scores",
    "fixed_clusters",
    "run_noise",
    "unknown_run_noise",
]


def what_changed(has_model_changed: bool, has_benchmark_changed: bool) -> WhatChanged:
    if has_model_changed:
        return "both" if has_benchmark_changed else "model"
    return "benchmark" if has_benchmark_changed else "neither"


def with_other_policy(score: ModelScore) -> ModelScore:
    return replace(score, failure_value=score.worst_value if score.failure_value is None else None)


@dataclass(frozen=True, kw_only=True)
class Terms:
    """delta = removed + added + edited + common, and common = model + setup."""

    delta: Effect | None = None
    removed: Effect | None = None
    added: Effect | None = None
    edited: Effect | None = None
    common: Effect | None = None
    model: Effect | None = None
    setup: Effect | None = None
    interaction: Effect | None = None
    model_old: Effect | None = None
    """The model effect under the old side's conditions."""
    model_new: Effect | None = None
    judged: Effect | None = None
    """What the verdict is on: `model_new`, or for one model the change on the common items."""

    def mapped(self, change: Callable[[Effect], Effect]) -> "Terms":
        return Terms(**{name: each and change(each) for name, each in vars(self).items()})


def combine_terms(
    terms: Sequence[Terms],
    weights: Sequence[float],
    add: Callable[[Sequence[Effect], Sequence[float]], Effect] = combine,
) -> Terms:
    """A term that is unknown in one part is unknown in the sum."""

    def total(name: str) -> Effect | None:
        effects = [getattr(each, name) for each in terms]
        return None if None in effects else add(effects, weights)

    return Terms(**{each.name: total(each.name) for each in fields(Terms)})


@dataclass(frozen=True, kw_only=True)
class Counts(ItemCounts):
    n_wins: int | None = None
    n_losses: int | None = None


def add_counts(counts: Sequence[Counts]) -> Counts:
    def total(name: str) -> int | None:
        numbers = [getattr(each, name) for each in counts]
        return None if None in numbers else sum(numbers)

    return Counts(**{each.name: total(each.name) for each in fields(Counts)})


@dataclass(frozen=True)
class Caveat:
    """An assumption or a limit. Each code sets only the figures that it needs."""

    code: WarningCode | CaveatCode
    side: SideName = "new"
    n: int = 0
    share: float = 0.0
    size: float = 0.0
    """In the units of the score."""
    effect: Effect | None = None
    verdict: str | None = None
    run_id: str | None = None
    names: Collection[str] = ()
    changes: Sequence[Change] = ()
    repeats: Sequence[RepeatedRuns] = ()
    runs: Sequence[ModelScore] = ()
    set_aside: SetAside | None = None
    refusal: Refusal | None = None
    component: "Analysis | None" = None
    """Where an index is compared, the component that it is about."""

    @property
    def is_warning(self) -> bool:
        """Whether it could overturn the answer."""
        return self.code in get_args(WarningCode)


class LeftOut(Struct, frozen=True):
    """A benchmark that both sides ran, on which the items or the share asked for cannot be had."""

    code: Literal["no_such_items", "no_items", "no_item_scores", "no_marks", "none_scored"]
    score: ModelScore
    """The side that lacks them."""
    is_one_sided: bool
    """They are known to be there, so that passing over the benchmark could hide a drop."""


@dataclass(frozen=True)
class UnderOneScorer:
    """Of a metric that `rescore` gave both sides."""

    metric: str
    effect: Effect
    """New minus old on the common items."""
    format_effect: float | None
    """The rest of the headline's change on those items, where the scorer can show that."""


class ByLabels(Struct, frozen=True):
    """Of a comparison whose scores and terms are corrected by people's labels."""

    difference: Difference
    of_the_judge: Effect
    """What would have been judged without them."""
    seconds: float | None
    """That a label takes, where any was timed."""


@dataclass(frozen=True)
class Meeting:
    """Of two models whose scores rest on votes. The counts are of the new one against the old."""

    judged_by: Literal["direct", "implied", "ratings", "win_rates", "unconnected", "other_polls"]
    n_wins: int = 0
    n_ties: int = 0
    n_losses: int = 0
    n_prompts: int = 0
    gap: Effect | None = None
    """In rating points, where other models' votes have a say in it."""


@dataclass(frozen=True, kw_only=True)
class Asked:
    """How the question was put, which decides how a further run comes to be judged."""

    is_release: bool = False
    is_of_an_index: bool = False
    names_old_runs: bool = False
    """By id, file or folder, and not by their model."""
    names_new_runs: bool = False
    slice: Sequence[str] = ()
    """Each FIELD=VALUE, as the items spell it."""
    share: str | None = None
    left_out: Sequence[LeftOut] = ()
    best_of: int = 1
    """The pairs of checkpoints that this one was picked from."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """All but the verdict, which depends on the other comparisons in the same report."""

    old: ModelScore
    new: ModelScore
    what_changed: WhatChanged
    changes: Sequence[Change]
    paired_by: str
    terms: Terms
    counts: Counts
    method: Method
    bridges: Sequence[ModelScore] = ()
    prediction: Prediction | None = None
    """What the old model would score on the new revision, to judge by other models."""
    exact_p_value: float | None = None
    are_items_selected: bool = False
    """Whether the new side's items may have been chosen by how the old run did on them."""
    n_benchmark_items: int | None = None
    """As a log states it, or as far as some run shows the benchmark to reach."""
    caveats: Sequence[Caveat] = ()
    definition_effect: float | None = None
    later_changes: Sequence[Change] = ()
    """Where a like-for-like pair stands in for the two models' latest runs, how those differ."""
    rescored: UnderOneScorer | None = None
    meeting: Meeting | None = None
    restated: RestatedBetween | None = None
    by_labels: ByLabels | None = None
    under_other_policy: Terms | None = None
    """The terms if failures were treated the other way, where there are any."""
    latest: "Analysis | None" = None
    """Of the latest runs, where `later_changes` lie between them."""
    components: Sequence["Analysis"] = ()
    """Of an index."""
    weight: float = 1.0
    """Of a component, what a unit of its change adds to the index."""
    declines: Declines | None = None
    """Where either side declined."""
    wrong_effect: Effect | None = None
    """The change in the share that is wrong, of which `declines` gives the figures."""
    asked: Asked = Asked()
    evidence: Evidence = field(compare=False, repr=False)
    """Where a next step looks for the runs that there already are."""

    @property
    def sides(self) -> dict[SideName, ModelScore]:
        return {"old": self.old, "new": self.new}

    @property
    def changed_conditions(self) -> list[Change]:
        return [each for each in self.changes if each.role is not Role.MODEL]

    @property
    def is_same_model(self) -> bool:
        return self.what_changed in ("neither", "benchmark")

    def with_caveats(self, caveats: Iterable[Caveat]) -> "Analysis":
        return replace(self, caveats=[*self.caveats, *caveats])
