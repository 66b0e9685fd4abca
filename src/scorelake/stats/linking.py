"""Predicting a score on one benchmark from that on another, through models scored on both."""

import math
from typing import Literal

import numpy as np
from msgspec import Struct

from .arrays import TIE_TOLERANCE, Floats, Integers, cluster_totals
from .distributions import critical_value, student_tail
from .effects import Effect, Interval
from .estimates import Scale

MIN_ANCHORS = 5

Transform = Scale | Literal["identity"]
"""What makes scores roughly linear. A scale means the arcsine of the root of its fraction."""

Refusal = Literal["too_few_anchors", "no_spread", "perfect_fit", "outside_scale"]


class Link(Struct, frozen=True):
    """A least-squares line between transformed scores, and how well it predicts unseen anchors.

    `held_out_error` is the root mean square error, in the metric's own units.
    """

    transform: Transform
    n_anchors: int
    old_range: Interval
    old_mean: float
    old_sum_of_squares: float
    new_mean: float
    slope: float
    residual_sd: float
    held_out_error: float
    held_out_coverage: float


class Prediction(Struct, frozen=True):
    """A score that was not measured, with a 95% interval for what would be observed."""

    value: float
    low: float
    high: float
    is_extrapolated: bool


class Excess(Struct, frozen=True):
    """Observed minus predicted. Outside the anchors' range there is no test."""

    effect: Effect
    statistic: float
    one_sided_p: float | None


def fit_link(
    old: Floats, new: Floats, transform: Transform, families: Integers | None = None
) -> Link | Refusal:
    """Regress new on old, or say why not. Anchors with one family code count as one."""
    if len(old) < MIN_ANCHORS:
        return "too_few_anchors"
    if not (_accepts(transform, old) and _accepts(transform, new)):
        return "outside_scale"
    x = _family_means(_forward(transform, old), families)
    y = _family_means(_forward(transform, new), families)
    n = len(x)
    if n < MIN_ANCHORS:
        return "too_few_anchors"
    if np.ptp(x) <= TIE_TOLERANCE * np.abs(x).max():
        return "no_spread"
    centred = x - x.mean()
    sum_of_squares = float(centred @ centred)
    slope = float(centred @ y) / sum_of_squares
    residuals = y - y.mean() - slope * centred
    residual_sd = math.sqrt(float(residuals @ residuals) / (n - 2))
    if residual_sd <= TIE_TOLERANCE * np.abs(y).max():
        return "perfect_fit"
    error, coverage = _held_out(transform, y, residuals, 1 / n + centred**2 / sum_of_squares)
    return Link(
        transform=transform,
        n_anchors=n,
        old_range=(float(old.min()), float(old.max())),
        old_mean=float(x.mean()),
        old_sum_of_squares=sum_of_squares,
        new_mean=float(y.mean()),
        slope=slope,
        residual_sd=residual_sd,
        held_out_error=error,
        held_out_coverage=coverage,
    )


def predict(link: Link, old: float) -> Prediction | None:
    """The new score that a model with this old score would get. None if outside the scale."""
    if not _accepts(link.transform, np.array([old])):
        return None
    centre, spread = _line(link, old)
    reach = critical_value(link.n_anchors - 2) * spread
    ends = np.array([centre, centre - reach, centre + reach])
    value, low, high = _backward(link.transform, ends).tolist()
    least, greatest = link.old_range
    return Prediction(
        value, low, high, not least - TIE_TOLERANCE <= old <= greatest + TIE_TOLERANCE
    )


def excess(link: Link, old: float, observed: float) -> Excess | None:
    """Test a model that is no anchor for scoring above the line. None if outside the scale."""
    prediction = predict(link, old)
    if prediction is None or not _accepts(link.transform, np.array([observed])):
        return None
    centre, spread = _line(link, old)
    statistic = (float(_forward(link.transform, np.array(observed))) - centre) / spread
    value = observed - prediction.value
    if prediction.is_extrapolated:
        low, high = observed - prediction.high, observed - prediction.low
        return Excess(Effect(value, low=low, high=high), statistic, None)
    degrees = link.n_anchors - 2
    reach = critical_value(degrees) * spread
    low, high = observed - _backward(link.transform, np.array([centre + reach, centre - reach]))
    p_value = 2 * student_tail(abs(statistic), degrees)
    # The line's errors are shared by every model it predicts, so no variance is offered to add up.
    effect = Effect(value, low=float(low), high=float(high), p_value=p_value)
    return Excess(effect, statistic, student_tail(statistic, degrees))


def _line(link: Link, old: float) -> tuple[float, float]:
    """The transformed prediction, and the standard error of an observation around it."""
    offset = float(_forward(link.transform, np.array(old))) - link.old_mean
    inflation = 1 + 1 / link.n_anchors + offset**2 / link.old_sum_of_squares
    return link.new_mean + link.slope * offset, link.residual_sd * math.sqrt(inflation)


def _held_out(
    transform: Transform, y: Floats, residuals: Floats, leverages: Floats
) -> tuple[float, float]:
    """Error and coverage of predicting each anchor from the rest, without refitting."""
    degrees = len(y) - 3
    total = float(residuals @ residuals)
    # An anchor that supplies all the spread leaves no line behind to predict it.
    usable = leverages < 1 - TIE_TOLERANCE
    y, residuals, kept = y[usable], residuals[usable], 1 - leverages[usable]
    misses = residuals / kept
    variances = np.maximum(total - residuals * misses, 0) / degrees / kept
    is_covered = np.abs(misses) <= critical_value(degrees) * np.sqrt(variances)
    errors = _backward(transform, y) - _backward(transform, y - misses)
    return math.sqrt(float(np.mean(errors**2))), float(is_covered.mean())


def _family_means(values: Floats, families: Integers | None) -> Floats:
    totals, sizes = cluster_totals(values, families)
    return totals / sizes


def _accepts(transform: Transform, values: Floats) -> bool:
    if isinstance(transform, Scale):
        return transform.contains(values.min()) and transform.contains(values.max())
    return bool(np.isfinite(values).all())


def _forward(transform: Transform, values: Floats) -> Floats:
    if isinstance(transform, Scale):
        fractions = np.clip((values - transform.low) / transform.width, 0, 1)
        return np.asarray(np.arcsin(np.sqrt(fractions)))
    return values


def _backward(transform: Transform, values: Floats) -> Floats:
    if isinstance(transform, Scale):
        fractions = np.sin(np.clip(values, 0, math.pi / 2)) ** 2
        return np.asarray(transform.low + transform.width * fractions)
    return values
