"""The rows that several questions read. Their columns are documented in the table contracts."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from operator import attrgetter

from scorelake.analysis.configuration import Configuration, parse_configuration
from scorelake.schemas import MODEL_FIELDS, fingerprint
from scorelake.stats.estimates import UNIT, Estimate, Scale
from scorelake.wording import checkpoint_name, version_name

ITEMS = "items"
COUNTS = "counts"
AGGREGATE = "aggregate"
POINT_ONLY = "point_only"
VOTES = "votes"
OF_BARE_FIGURES = frozenset({"n_declared", "published_interval"})
LEAST_RATIO_OF_MIXED_SCALES = 20
"""A column in percent can hold a true 0.8, so only a wide gap shows a fraction among them."""


@dataclass(slots=True)
class Scored:
    """What the score of one run and the score of pooled runs have in common.

    A build makes these for every run, so they are neither frozen nor keyword-only, each of which
    would multiply their cost.
    """

    model: str
    benchmark: str
    benchmark_version: str | None
    revision_id: str
    metric: str
    is_headline: bool
    value: float | None
    se: float | None
    ci_low: float | None
    ci_high: float | None
    guarded_variance: float | None
    n_items: int | None
    n_failed: int | None
    basis: str
    range_low: float | None
    range_high: float | None
    higher_is_better: bool | None
    failure_value: float | None
    scorer: str | None
    caveats: list[str]
    step: int | None

    @property
    def name(self) -> str:
        """The model, with the step of its checkpoint."""
        return checkpoint_name(self.model, self.step)

    @property
    def scale(self) -> Scale | None:
        if self.range_low is None or self.range_high is None:
            return None
        return Scale(self.range_low, self.range_high)

    @property
    def has_items(self) -> bool:
        """Which can be paired. Only on the basis ITEMS does each have a score of its own."""
        return self.basis in (ITEMS, COUNTS)

    @property
    def is_bare(self) -> bool:
        """A figure that stands for no sample of its own, so that a later one replaces it."""
        return self.basis == POINT_ONLY or not OF_BARE_FIGURES.isdisjoint(self.caveats)

    @property
    def is_fraction(self) -> bool:
        return self.scale == UNIT

    @property
    def direction(self) -> int:
        return -1 if self.higher_is_better is False else 1

    @property
    def best_value(self) -> float | None:
        return self.range_low if self.higher_is_better is False else self.range_high

    @property
    def worst_value(self) -> float | None:
        return self.range_high if self.higher_is_better is False else self.range_low


@dataclass(slots=True)
class Score(Scored):
    run_id: str
    source_path: str
    reported_value: float | None
    reported_se: float | None
    normalised: float | None
    normalised_se: float | None


@dataclass(slots=True)
class ModelScore(Scored):
    """One model's score on one revision under one set-up, from one run or from pooled repeats."""

    value: float
    run_ids: list[str]
    source_paths: list[str]
    n_runs: int
    is_chosen: bool
    model_version: str | None
    precision: str | None
    chat_template: str | None
    setup_id: str
    setup: str
    track: str | None
    particulars: str
    started_at: datetime | None
    recency: int
    is_partial: bool
    is_from_table: bool
    is_group: bool
    parent_group: str | None
    configuration: str | None
    is_experiment: bool | None

    @property
    def configured(self) -> Configuration:
        """A snapshot from before configurations were kept has only the fields."""
        if self.configuration:
            return parse_configuration(self.configuration)
        model = {name: value for name in MODEL_FIELDS if (value := getattr(self, name))}
        return Configuration(model=model, setup=self.setup_fields)

    @property
    def poll(self) -> tuple[str, bool] | None:
        """The same for scores that rest on the same votes. An index's score has no revision."""
        is_voted = self.basis == VOTES and self.revision_id
        return (self.revision_id, bool(self.is_experiment)) if is_voted else None

    @property
    def estimate(self) -> Estimate:
        return Estimate(
            self.value, self.se, self.ci_low, self.ci_high, self.guarded_variance, (*self.caveats,)
        )

    def with_uncertainty_of(self, estimate: Estimate) -> "ModelScore":
        return replace(
            self,
            se=estimate.se,
            ci_low=estimate.low,
            ci_high=estimate.high,
            guarded_variance=estimate.guarded_variance,
        )

    @property
    def assumed_track(self) -> str:
        """A run whose track is not recorded is taken as fixed."""
        return self.track or "fixed"

    @property
    def is_adaptive(self) -> bool:
        return self.track == "adaptive"

    @property
    def setup_fields(self) -> dict[str, str]:
        known: dict[str, str] = json.loads(self.setup)
        return known

    @property
    def particular_fields(self) -> dict[str, str]:
        known: dict[str, str] = json.loads(self.particulars)
        return known

    @property
    def progress(self) -> float:
        """A run without a step is of the model itself, which comes after its checkpoints."""
        return math.inf if self.step is None else self.step

    @property
    def preference(self) -> tuple[bool, int, float, bool, int]:
        """The greatest counts: the latest complete run of the highest step, and never the best."""
        size = (self.n_items or 0) if self.is_partial else 0
        return not self.is_partial, size, self.progress, not self.is_bare, self.recency


def most_preferred_first(scores: Iterable[ModelScore]) -> list[ModelScore]:
    """Within an earlier step none is chosen, so the set-up that counts at the highest leads."""
    scores = list(scores)
    conditions = attrgetter("model", "revision_id", "setup_id")
    counting = {conditions(each) for each in scores if each.is_chosen and each.step is not None}

    def standing(score: ModelScore) -> tuple[object, ...]:
        is_whole, size, progress, is_sampled, recency = score.preference
        in_step = True, True
        if score.step is not None:
            in_step = not score.is_adaptive, conditions(score) in counting
        counts = score.is_chosen, not score.is_experiment
        return *counts, is_whole, size, progress, *in_step, is_sampled, recency

    return sorted(scores, key=standing, reverse=True)


@dataclass(frozen=True, kw_only=True)
class Revision:
    revision_id: str
    benchmark: str
    benchmark_version: str | None
    implementation: str
    position: int
    is_newest: bool
    n_items: int | None
    n_runs: int
    n_models: int
    first_run_at: datetime | None
    metric: str
    prompt: str | None
    scorer: str | None
    scorer_version: str | None
    prompt_hash: str | None
    scorer_hash: str | None
    item_set_hash: str | None
    has_all_items: bool
    item_run_ids: list[str]
    member_revision_ids: list[str]
    parent_group: str | None
    missing_models: list[str]
    former_ids: list[str] | None = None
    variant: str | None = None
    is_experiment: bool | None = None
    configuration: str | None = None
    prompt_runs: str | None = None

    @property
    def name(self) -> str:
        return version_name(self.benchmark_version)

    @property
    def ids(self) -> list[str]:
        return [self.revision_id, *(self.former_ids or ())]

    @property
    def line(self) -> tuple[str, str | None]:
        """Revisions follow one another only within one implementation and variant."""
        return self.implementation, self.variant


@dataclass(frozen=True, kw_only=True)
class GroupMember:
    run_id: str
    metric: str
    member_run_id: str
    member_benchmark: str
    weight: float
    is_weighted_by_size: bool


@dataclass(frozen=True, kw_only=True)
class RepeatedRuns:
    first_run_id: str
    metric: str
    model: str
    revision_id: str
    run_ids: list[str]
    has_items: bool
    run_variance: float
    item_variance: float
    outage_run_ids: list[str] | None = None


@dataclass(frozen=True, kw_only=True)
class Restatement:
    model: str
    benchmark: str
    benchmark_version: str | None
    metric: str
    old_run_id: str
    new_run_id: str
    old_value: float
    new_value: float
    is_fraction: bool
    old_source_path: str
    new_source_path: str
    snapshot_number: int | None
    date: "date | None" = None
    board: str | None = None
    edition: int | None = None

    @property
    def event(self) -> tuple[object, ...]:
        """Shared by the scores of a benchmark that one file restated at one time."""
        paths = self.old_source_path, self.new_source_path
        of_edition = self.edition if paths[0] == paths[1] else None
        return self.benchmark, paths, self.snapshot_number or of_edition

    @property
    def event_id(self) -> str:
        return fingerprint("restated", *self.event)


@dataclass(frozen=True, kw_only=True)
class Edition:
    board: str
    edition: int
    date: date | None
    source_path: str
    n_models: int
    n_added: int | None
    n_removed: int | None
    n_renamed: int | None
    n_restated: int | None
    n_withdrawn: int | None
    published_index: str | None
    is_order_guessed: bool


@dataclass(frozen=True, kw_only=True)
class Alert:
    kind: str
    is_undeclared: bool
    message: str
    benchmark: str | None = None
    model: str | None = None
    source_path: str | None = None
    run_id: str | None = None
    scores: str | None = None
    event_id: str | None = None

    @property
    def subject(self) -> str:
        """The benchmark, or else the index file."""
        return str(self.benchmark or self.source_path)

    @property
    def drift_id(self) -> str:
        return self.event_id or fingerprint([self.kind, self.benchmark, None])
