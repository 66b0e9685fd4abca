"""Noise, signal and dips in the scores of one training run.

Steps rise and are distinct. Higher scores are better, so negate those of a loss.
"""

import math
from typing import NamedTuple

import numpy as np

from scorelake.stats.arrays import Floats
from scorelake.stats.distributions import ALPHA, MEDIAN_TO_DEVIATION, critical_value

WARM_UP = 0.1
"""The share of training in which scores climb too fast for a line through two neighbours."""
N_AT_AN_END = 3
LEAST_RESIDUALS = 3
LEAST_GAIN_IN_ERRORS = 3
DIP_ALLOWANCE = 1.2


class Signal(NamedTuple):
    gain: float
    """The mean of the last three checkpoints, less that of the first three."""
    noise: float
    signal_to_noise: float | None
    """None where there is no noise at all."""
    has_signal: bool


def residuals(steps: Floats, values: Floats) -> Floats:
    """Of each inner score past the warm-up from the line through its neighbours, as a score's."""
    if not len(steps):
        return np.zeros(0)
    is_late = steps > WARM_UP * steps[-1]
    at, scores = steps[is_late], values[is_late]
    weight = (at[2:] - at[1:-1]) / (at[2:] - at[:-2])
    line = weight * scores[:-2] + (1 - weight) * scores[2:]
    found: Floats = (scores[1:-1] - line) / np.sqrt(1 + weight**2 + (1 - weight) ** 2)
    return found


def noise(steps: Floats, values: Floats) -> float | None:
    """None with too few checkpoints."""
    found = residuals(steps, values)
    return float(np.sqrt(np.mean(found**2))) if len(found) >= LEAST_RESIDUALS else None


def signal(steps: Floats, values: Floats, errors: Floats) -> Signal | None:
    """`errors` are the scores' standard errors, NaN where unknown. None with too few scores."""
    spread = noise(steps, values)
    if spread is None or len(values) < 2 * N_AT_AN_END:
        return None
    gain = float(values[-N_AT_AN_END:].mean() - values[:N_AT_AN_END].mean())
    has_signal = gain > 0 and gain >= LEAST_GAIN_IN_ERRORS * (_typical(errors) or spread)
    is_smooth = math.isclose(spread, 0, abs_tol=1e-12 * float(np.abs(values).max()))
    return Signal(gain, spread, None if is_smooth else gain / spread, has_signal)


def dips(steps: Floats, values: Floats, errors: Floats) -> list[int]:
    """The positions of the scores that lie clearly below the median of the three before."""
    found = residuals(steps, values)
    if len(found) < LEAST_RESIDUALS:
        return []
    spread = max(MEDIAN_TO_DEVIATION * float(np.median(np.abs(found))), _typical(errors))
    if not spread:  # bare figures that mostly repeat give no scale
        return []
    tail = ALPHA / (len(values) - N_AT_AN_END)
    limit = DIP_ALLOWANCE * critical_value(len(found) / 2, 2 * tail) * spread
    windows = np.lib.stride_tricks.sliding_window_view(values[:-1], N_AT_AN_END)
    falls = np.median(windows, axis=1) - values[N_AT_AN_END:]
    return [int(position) + N_AT_AN_END for position in np.flatnonzero(falls > limit)]


def peak_above_end(steps: Floats, values: Floats, errors: Floats) -> int | None:
    """The position of the best score, if the last is clearly lower than the best of so many."""
    spread = max(noise(steps, values) or 0.0, _typical(errors))
    if len(values) < 2 or not spread:
        return None
    degrees = None if _typical(errors) >= spread else len(residuals(steps, values))
    limit = critical_value(degrees, ALPHA / len(values)) * math.sqrt(2) * spread
    peak = int(np.argmax(values))
    return peak if values[peak] - values[-1] > limit else None


def _typical(errors: Floats) -> float:
    known = errors[~np.isnan(errors)]
    return float(np.median(known)) if len(known) else 0.0
