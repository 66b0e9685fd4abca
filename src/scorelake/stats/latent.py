"""One capability per model, from a table of scores with gaps.

A score is predicted as logistic(slope x (capability - difficulty)). Tables are models x
benchmarks, of fractions, with NaN for a missing score.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Flags, Floats

MIN_BENCHMARKS = 4
PENALTY = 0.1
SCORE_LIMITS = (0.001, 0.999)
SLOPE_LIMITS = (0.1, 10.0)
LOCATION_LIMITS = (-10.0, 10.0)

_GRID_STEP = 0.05
_GRID = np.arange(LOCATION_LIMITS[0], LOCATION_LIMITS[1] + _GRID_STEP / 2, _GRID_STEP)
_BISECTIONS = 30
_MAX_RESTARTS = 10
_SETTLED = 1e-3


@dataclass(frozen=True)
class Calibration:
    """What an index version freezes. `ridge` is the penalty on one squared capability."""

    difficulties: tuple[float, ...]
    slopes: tuple[float, ...]
    ridge: float


def connected_groups(scores: Floats) -> list[Flags]:
    """The sets of models that shared benchmarks tie together, largest first.

    Capabilities in different sets cannot be compared. A model with no score is in none.
    """
    is_scored = ~np.isnan(scores)
    unplaced = is_scored.any(axis=1)
    groups = []
    while unplaced.any():
        group = np.arange(len(scores)) == np.argmax(unplaced)
        while True:
            grown = np.asarray(is_scored[:, is_scored[group].any(axis=0)].any(axis=1))
            if grown.sum() == group.sum():
                break
            group = grown
        groups.append(group)
        unplaced = unplaced & ~group
    return sorted(groups, key=lambda group: -int(group.sum()))


def has_enough_scores(scores: Floats) -> Flags:
    """Which models have the scores that a capability needs."""
    return np.asarray((~np.isnan(scores)).sum(axis=1) >= MIN_BENCHMARKS)


def calibrate(scores: Floats, anchor: int) -> Calibration:
    """Fit difficulties and slopes by penalised least squares, with the anchor's slope at 1.

    The table must be connected, with enough scores for each model and some for each benchmark.
    """
    if not has_enough_scores(scores).all():
        raise ValueError(f"every model needs scores on {MIN_BENCHMARKS} benchmarks")
    if np.isnan(scores).all(axis=0).any() or len(connected_groups(scores)) != 1:
        raise ValueError("shared benchmarks must connect all the models and benchmarks")
    n_models, n_benchmarks = scores.shape
    calibration = Calibration(
        difficulties=(0.0,) * n_benchmarks,
        slopes=(1.0,) * n_benchmarks,
        ridge=PENALTY / (n_models + 2 * n_benchmarks - 1),
    )
    start = np.zeros(n_models)
    for _ in range(_MAX_RESTARTS):
        fitted, calibration = _descend(scores, anchor, start, calibration)
        # Descent can leave a model in a local minimum, which the search of each model escapes.
        start = capabilities(scores, calibration)
        if np.abs(start - fitted).max() < _SETTLED:
            break
    return calibration


def capabilities(scores: Floats, calibration: Calibration) -> Floats:
    """Each model's capability, from its own row alone. NaN with too few scores."""
    is_counted = has_enough_scores(scores)
    weights = (~np.isnan(scores[is_counted])).astype(np.float64)
    found = np.full(len(scores), np.nan)
    found[is_counted] = best_capabilities(
        np.nan_to_num(_clipped(scores[is_counted])), weights, calibration
    )
    return found


def expected_scores(capability: Floats, calibration: Calibration) -> Floats:
    """The full models x benchmarks table that these capabilities predict."""
    distances = capability[:, None] - np.array(calibration.difficulties)
    return _logistic(np.array(calibration.slopes) * distances)


def residuals(scores: Floats, calibration: Calibration) -> Floats:
    """Observed minus predicted. Large ones show what a single capability fails to describe."""
    return scores - expected_scores(capabilities(scores, calibration), calibration)


def best_capabilities(
    scores: Floats, weights: Floats, calibration: Calibration, bisections: int = _BISECTIONS
) -> Floats:
    """Minimise each row's weighted loss. A grid comes first, as there may be several minima."""
    on_grid = expected_scores(_GRID, calibration).T
    losses = weights @ on_grid**2 - 2 * (weights * scores) @ on_grid + calibration.ridge * _GRID**2
    found = _GRID[losses.argmin(axis=1)]
    slopes = np.array(calibration.slopes)
    step = _GRID_STEP
    for _ in range(bisections):
        expected = expected_scores(found, calibration)
        pulls = weights * (expected - scores) * expected * (1 - expected)
        step /= 2
        found = found - step * np.sign(pulls @ slopes + calibration.ridge * found)
    return np.asarray(np.clip(found, *LOCATION_LIMITS))


def _descend(
    scores: Floats, anchor: int, capability: Floats, start: Calibration
) -> tuple[Floats, Calibration]:
    from scipy.optimize import minimize

    n_models, n_benchmarks = scores.shape
    models, benchmarks = np.nonzero(~np.isnan(scores))
    observed = _clipped(scores[models, benchmarks])
    sections = [n_models, n_models + n_benchmarks]

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        capability, difficulties, slopes = np.split(parameters, sections)
        distances = capability[models] - difficulties[benchmarks]
        expected = _logistic(slopes[benchmarks] * distances)
        errors = expected - observed
        by_log_odds = 2 * errors * expected * (1 - expected)
        by_distance = by_log_odds * slopes[benchmarks]
        gradient = np.concatenate(
            [
                np.bincount(models, by_distance),
                -np.bincount(benchmarks, by_distance),
                np.bincount(benchmarks, by_log_odds * distances),
            ]
        )
        loss = np.sum(errors**2) + start.ridge * np.sum(parameters**2)
        return float(loss), gradient + 2 * start.ridge * parameters

    slope_limits = [SLOPE_LIMITS] * n_benchmarks
    slope_limits[anchor] = (1.0, 1.0)
    result = minimize(
        loss_and_gradient,
        np.concatenate([capability, start.difficulties, start.slopes]),
        jac=True,
        method="L-BFGS-B",
        bounds=[LOCATION_LIMITS] * (n_models + n_benchmarks) + slope_limits,
        options={"maxiter": 20_000, "maxfun": 40_000, "ftol": 1e-14, "gtol": 1e-8},
    )
    capability, difficulties, slopes = np.split(result.x, sections)
    return capability, Calibration(
        tuple(difficulties.tolist()), tuple(slopes.tolist()), start.ridge
    )


def _clipped(scores: Floats) -> Floats:
    return np.clip(scores, *SCORE_LIMITS)


def _logistic(log_odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)
