"""Rules on metrics: how one is named, which is the headline, and when two values agree."""

import re
from collections.abc import Sequence

from scorelake.schemas import LoggedMetric

AGREEMENT = 1e-6
COARSEST_ROUNDING = 0.005
RESCORED = "rescore: "
"""Begins the scorer of each metric that `rescore` added."""
RESCORING_READER, REVIEW_READER = "rescoring", "review"
OF_LABELS = "labels:"
"""Begins the `replies_id` of any other log that holds only labels."""
LABELS = "people's labels"
"""The scorer of a metric that covers some of the items, and corrects the headline's judge."""


def is_rescored(scorer: str | None) -> bool:
    return scorer is not None and scorer.startswith(RESCORED)


def rounding_error(printed: float) -> float:
    """How far a figure typed into a table may lie from the truth, given its last digit."""
    decimals = len(f"{printed:.9f}".rstrip("0").partition(".")[2])
    return min(0.5 * 10**-decimals, COARSEST_ROUNDING) + AGREEMENT


def differ_beyond_rounding(one: float, other: float) -> bool:
    return one != other and abs(one - other) > min(rounding_error(one), rounding_error(other))


def find_metric(wanted: str, names: Sequence[str]) -> str | None:
    """The full name, or else the first that has it as a part: `match` finds `match/accuracy`."""
    if wanted in names:
        return wanted
    return next((name for name in names if wanted in re.split("[,/:]", name)), None)


def in_order_of_preference(
    metrics: Sequence[LoggedMetric], wanted: str | None
) -> list[LoggedMetric]:
    """The one that the settings name, or the harness does; else the first with a known range.

    A figure that the harness did not report never comes before one that it did.
    """
    named = find_metric(wanted, [metric.metric for metric in metrics]) if wanted else None

    def rank(metric: LoggedMetric) -> tuple[bool, ...]:
        return (
            metric.metric != named,
            not metric.is_headline,
            metric.reported_value is None,
            metric.range_low is None,
        )

    return sorted(metrics, key=rank)
