"""The shape of a report. Its second version names a metric by an `identity`."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from scorelake.readers import trials
from scorelake.readers.values import Count, finite
from scorelake.schemas import Attempt, LoggedMetric

ROUNDING = 0.0001
"""A total is the rounded mean of its subsets' rounded scores."""
A_FRACTION = re.compile(r"(?i)acc|pass|_(strict|loose)$|rouge|bleu|(?<![a-z])(em|f1)(?![a-z])")
DIRECTIONS = {"higher_is_better": True, "lower_is_better": False}


class Subset(Struct):
    name: str
    num: Count = 0
    is_aggregate: bool = False


class Category(Struct):
    subsets: list[Subset] = []


class Identity(Struct):
    name: str
    aggregation: str
    dimensions: dict[str, Any] = {}


class Range(Struct):
    min: float
    max: float


class Semantics(Struct):
    direction: str = ""
    value_range: Range | None = None


class Metric(Struct):
    score: float
    num: Count
    name: str | None = None
    identity: Identity | None = None
    semantics: Semantics | None = None
    categories: list[Category] = []

    @property
    def label(self) -> str:
        if self.identity is None:
            return self.name or "score"
        dimensions = (f"{key}={value}" for key, value in self.identity.dimensions.items())
        return ",".join((f"{self.identity.aggregation}_{self.identity.name}", *dimensions))

    @property
    def names_in_reviews(self) -> list[str]:
        own = self.label.removeprefix("mean_")
        return [own, "acc"] if own == "accuracy" else [own]

    @property
    def subsets(self) -> list[str]:
        every = (subset for category in self.categories for subset in category.subsets)
        return [each.name for each in every if each.num and not each.is_aggregate]

    def logged(self, attempts: Sequence[Attempt], is_headline: bool, n_all: int) -> LoggedMetric:
        seen = trials.mean_metric(self.label, attempts)
        semantics = self.semantics or Semantics()
        is_fraction = seen.range_high if attempts else A_FRACTION.search(self.label)
        scale = semantics.value_range or (Range(0, 1) if is_fraction and self.score <= 1 else None)
        return LoggedMetric(
            metric=self.label,
            reported_value=finite(self.score),
            range_low=finite(scale.min) if scale else None,
            range_high=finite(scale.max) if scale else None,
            higher_is_better=DIRECTIONS.get(semantics.direction),
            is_binary=seen.is_binary,
            is_headline=is_headline,
            is_auxiliary=bool(attempts) and self.num < n_all,
            rounding=ROUNDING,
        )


class Report(Struct):
    model_name: str
    dataset_name: str
    metrics: list[Metric]
    primary_metric_identity: Identity | None = None

    def in_order(self) -> list[Metric]:
        """The report's own score is that of the first, unless it names another."""
        primary = self.primary_metric_identity
        scored = (each for each in self.metrics if each.num)
        return sorted(scored, key=lambda each: primary is not None and each.identity != primary)
