"""For formats that do not say which metrics are means over items, or how they are bounded."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from scorelake.schemas import Attempt


def gives_total(attempts: Sequence[Attempt], total: float, tolerance: float = 1e-6) -> bool:
    """Whether the mean over items is the total, with failures either left out or as zero."""
    scored = [attempt for attempt in attempts if attempt.value is not None]
    means = (_mean_over_items(each) for each in (scored, attempts) if each)
    return any(math.isclose(mean, total, rel_tol=1e-6, abs_tol=tolerance) for mean in means)


def are_fractions(values: Iterable[float | None]) -> bool:
    return all(0 <= value <= 1 for value in values if value is not None)


def _mean_over_items(attempts: Sequence[Attempt]) -> float:
    by_item = defaultdict(list)
    for attempt in attempts:
        by_item[attempt.item_id].append(attempt.value or 0.0)
    return sum(sum(values) / len(values) for values in by_item.values()) / len(by_item)
