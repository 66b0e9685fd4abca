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
RECENT_RUNS = 14
MOST_RECENT_OUTAGES = 4
"""Runs that stray more often than this show how the model now behaves."""
RUNS_PER_RARE_OUTAGE = 20


class Outages(NamedTuple):
    is_out: Flags
    """Including the last runs, if they have left the level and may yet return."""
    was_in_doubt: Flags
    """Until later runs showed whether it was an outage or the start of another level."""
    is_recurring: Flags
    """As far away as an outage, but after too many others to be one."""


def find_outages(values: Floats, least_spread: float) -> Outages:
    """`values` are in the order of time. With fewer than FEWEST_RUNS, none is an outage."""
    is_out, was_in_doubt, is_recurring = np.zeros((3, len(values)), dtype=bool)
    if len(values) < FEWEST_RUNS:
        return Outages(is_out, was_in_doubt, is_recurring)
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
    n_recent = np.convolve(was_in_doubt, np.ones(RECENT_RUNS))[: len(values)]
    is_recurring = was_in_doubt & (n_recent > MOST_RECENT_OUTAGES)
    return Outages(is_out & ~is_recurring, was_in_doubt & ~is_recurring, is_recurring)


def rare_outages(values: Floats, least_spread: float) -> Flags:
    """Those that a further run is unlikely to meet, and the last runs if they are away."""
    is_out = find_outages(values, least_spread).is_out
    is_last = np.logical_and.accumulate(is_out[::-1])[::-1]
    n_ended = np.count_nonzero(is_out[:-1] & ~is_out[1:])
    return is_out if n_ended <= max(len(values) // RUNS_PER_RARE_OUTAGE, 1) else is_last


def _spreads(values: Floats) -> Iterator[float]:
    """For each run, of the moves from run to run up to it, or else of the first FEWEST_RUNS."""
    moves = np.abs(np.diff(values)).tolist()
    known = sorted(moves[: FEWEST_RUNS - 1])
    for at in range(len(values)):
        if at >= FEWEST_RUNS:
            insort(known, moves[at - 1])
        yield MEDIAN_TO_DEVIATION * known[len(known) // 2]
