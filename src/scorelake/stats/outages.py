"""One or two runs in a row that lie far from those around them, as when a server is down."""

from bisect import insort
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .arrays import Flags, Floats
from .distributions import MEDIAN_TO_DEVIATION

FAR = 5
"""In standard deviations. Nothing that varies normally gets there."""
LONGEST_OUTAGE = 2
FEWEST_RUNS = 10


class Outages(NamedTuple):
    is_out: Flags
    """Including the last runs, if they have left the level and may yet return."""
    was_in_doubt: Flags
    """Until later runs showed whether it was an outage or the start of another level."""


def find_outages(values: Floats, least_spread: float) -> Outages:
    """`values` are in the order of time. With fewer than FEWEST_RUNS, none is an outage."""
    is_out, was_in_doubt = np.zeros((2, len(values)), dtype=bool)
    if len(values) < FEWEST_RUNS:
        return Outages(is_out, was_in_doubt)
    level = float(np.median(values[:FEWEST_RUNS]))
    away: list[int] = []
    for at, (value, spread) in enumerate(zip(values.tolist(), _spreads(values), strict=True)):
        is_far = abs(value - level) > FAR * max(spread, least_spread)
        if is_far and len(away) < LONGEST_OUTAGE:
            away.append(at)
            was_in_doubt[at] = True
            continue
        if away and not is_far:
            is_out[away] = abs(value - level) < abs(value - values[away])
        level, away = value, []
    is_out[away] = True
    return Outages(is_out, was_in_doubt)


def _spreads(values: Floats) -> Iterator[float]:
    """For each run, of the moves from run to run up to it, or else of the first FEWEST_RUNS."""
    moves = np.abs(np.diff(values)).tolist()
    known = sorted(moves[: FEWEST_RUNS - 1])
    for at in range(len(values)):
        if at >= FEWEST_RUNS:
            insort(known, moves[at - 1])
        yield MEDIAN_TO_DEVIATION * known[len(known) // 2]
