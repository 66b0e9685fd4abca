"""Lasting shifts in a series of nightly scores.

A night is judged on the nights up to it, so later nights neither move nor withdraw a shift.
Nights of outage play no part, unless they keep coming.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scorelake.stats.arrays import Flags, Floats
from scorelake.stats.distributions import ALPHA, critical_value
from scorelake.stats.outages import find_outages

WINDOWS = (3, 7, 14)
LEAST_EARLIER = 7
FEWEST_NIGHTS = LEAST_EARLIER + WINDOWS[0]
LEVEL = ALPHA / (365 * len(WINDOWS))
"""Every window is tried on every night of a year."""
MOST_AUTOCORRELATION = 0.9
SHORTEST_SPELL = 2


class Shift(NamedTuple):
    start: int
    """The position of the first night on the new level."""
    alarm: int
    """That of the night on which it was found."""


def find_shifts(values: Floats, resolution: float) -> list[Shift]:
    """`resolution` is what one item is worth, which keeps a steady series from alarming at it."""
    outages = find_outages(values, resolution)
    kept = np.flatnonzero(~outages.is_out)
    found = _shifts(values[kept], ~outages.was_in_doubt[kept], resolution)
    shifts: list[Shift] = []
    for each in found:
        start, alarm = int(kept[each.start]), int(kept[each.alarm])
        if outages.is_recurring[start]:  # its first nights passed for outages
            first = shifts[-1].start if shifts else 0
            start = first + _best_split(values[first : alarm + 1])
        shifts.append(Shift(start, alarm))
    return shifts


def _shifts(values: Floats, can_alarm: Flags, resolution: float) -> list[Shift]:
    shifts: list[Shift] = []
    while True:
        last = shifts[-1] if shifts else Shift(0, -1)
        found = [_next_shift(values, can_alarm, last, resolution)]
        if shifts:
            earlier = values[shifts[-2].start if len(shifts) > 1 else 0 : last.start]
            found.append(_way_back(values, can_alarm, last, float(earlier.mean()), resolution))
        if not any(found):
            return shifts
        shifts.append(min(filter(None, found), key=lambda shift: shift.alarm))


def _next_shift(values: Floats, can_alarm: Flags, last: Shift, resolution: float) -> Shift | None:
    own = values[last.start :]
    alarms = np.logical_or.reduce([_alarms(own, window, resolution) for window in WINDOWS])
    alarms &= can_alarm[last.start :]
    alarms[: last.alarm + 1 - last.start] = False
    if not alarms.any():
        return None
    alarm = int(np.argmax(alarms))
    return Shift(last.start + _best_split(own[: alarm + 1]), last.start + alarm)


def _way_back(
    values: Floats, can_alarm: Flags, last: Shift, former_level: float, resolution: float
) -> Shift | None:
    """A spell too short to be a level of its own is held against the nights that follow it."""
    own = values[last.start :]
    first_night = max(SHORTEST_SPELL + LEAST_EARLIER - 1, last.alarm + 1 - last.start)
    for night in range(first_night, min(len(own), LEAST_EARLIER + WINDOWS[-1])):
        if not can_alarm[last.start + night]:
            continue
        split = _best_split(own[: night + 1])
        spell, later = own[:split], own[split : night + 1]
        is_back = abs(later.mean() - former_level) < abs(spell.mean() - former_level)
        is_short = SHORTEST_SPELL <= split < LEAST_EARLIER
        if is_back and is_short and _alarms(np.append(later, spell), split, resolution)[-1]:
            return Shift(last.start + split, last.start + night)
    return None


def _alarms(values: Floats, window: int, resolution: float) -> Flags:
    """For each night, whether the window that ends on it departs from all the nights before."""
    alarms = np.zeros(len(values), dtype=bool)
    if len(values) < LEAST_EARLIER + window:
        return alarms
    centred = values - values[0]
    windows = np.lib.stride_tricks.sliding_window_view(centred[LEAST_EARLIER:], window)
    n_earlier = np.arange(LEAST_EARLIER, len(values) - window + 1)
    last = n_earlier - 1
    total = np.cumsum(centred)[last]
    mean = total / n_earlier
    squares = np.maximum(np.cumsum(centred**2)[last] - total * mean, 0)
    products = np.cumsum(centred[:-1] * centred[1:])[last - 1]
    products += last * mean**2 - mean * (2 * total - centred[last])
    correlation = np.divide(products, squares, out=np.zeros(len(mean)), where=squares > 0)
    correlation = np.clip(correlation, 0, MOST_AUTOCORRELATION)

    degrees = n_earlier + window - 2
    pooled = (squares + window * windows.var(axis=1)) / degrees
    variance = (pooled + resolution**2) * (1 + correlation) / (1 - correlation)
    limit = _critical_values(len(values))[degrees] * np.sqrt(
        variance / window + variance / n_earlier
    )
    size = np.minimum(abs(windows.mean(axis=1) - mean), abs(np.median(windows, axis=1) - mean))
    alarms[last + window] = size > limit
    return alarms


@lru_cache(maxsize=64)
def _critical_values(n_nights: int) -> Floats:
    """By degrees of freedom."""
    fewest = LEAST_EARLIER + SHORTEST_SPELL - 2
    return np.array([critical_value(max(degrees, fewest), LEVEL) for degrees in range(n_nights)])


def _best_split(values: Floats) -> int:
    """Where two levels fit with the least squared error."""
    n_before = np.arange(1, len(values))
    sums = np.cumsum(values - values.mean())[:-1]
    return int(np.argmax(sums**2 / (n_before * (len(values) - n_before)))) + 1
