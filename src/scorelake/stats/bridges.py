"""Telling the model from the set-up when both changed, through runs that change only one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .arrays import TIE_TOLERANCE, Floats, Integers
from .comparisons import paired
from .distributions import Z, student_critical
from .effects import Effect, scaled, symmetric_effect
from .estimates import Scale

MIN_BORROWED_BRIDGES = 3


@dataclass(frozen=True)
class Attribution:
    """Model and set-up add up to the change on the common items.

    The interaction is how much more the new set-up does for the new model than for the old.
    """

    model: Effect
    setup: Effect
    interaction: Effect | None = None


def through_bridges(
    old: Floats,
    new: Floats,
    scale: Scale | None,
    clusters: Integers | None = None,
    *,
    old_model_new_setup: Floats | None = None,
    new_model_old_setup: Floats | None = None,
) -> Attribution | None:
    """Split new minus old, given per-item scores on the same items. None without a bridge."""

    def effect_of(differences: Floats) -> Effect:
        return paired(differences, scale, clusters).effect

    setup_shifts = []
    if old_model_new_setup is not None:
        setup_shifts.append(old_model_new_setup - old)
    if new_model_old_setup is not None:
        setup_shifts.append(new - new_model_old_setup)
    if not setup_shifts:
        return None
    setup_shift = np.mean(setup_shifts, axis=0)
    interaction = None
    if len(setup_shifts) == 2:
        for_old_model, for_new_model = setup_shifts
        # Halving brings a difference of differences into the range of one difference.
        interaction = scaled(effect_of((for_new_model - for_old_model) / 2), 2)
    return Attribution(effect_of(new - old - setup_shift), effect_of(setup_shift), interaction)


def borrow_bridges(common: Effect, peer_shifts: Sequence[float] | Floats) -> Attribution | None:
    """Assume that the set-up moves this model as it moved others. None below three peers.

    A model coupled to its harness breaks that assumption, so the effects carry no test.
    """
    peers = len(peer_shifts)
    if peers < MIN_BORROWED_BRIDGES:
        return None
    shift = float(np.mean(peer_shifts))
    shift_variance = float(np.var(peer_shifts, ddof=1)) * (1 + 1 / peers)
    if math.sqrt(shift_variance) <= TIE_TOLERANCE * abs(shift):
        shift_variance = 0.0
    guarded_shift = shift_variance * (student_critical(peers - 1) / Z) ** 2
    setup = symmetric_effect(shift, shift_variance, guarded_shift)
    model = Effect(common.value - shift)
    if common.variance is not None and common.guarded_variance is not None:
        model = symmetric_effect(
            model.value, common.variance + shift_variance, common.guarded_variance + guarded_shift
        )
    return Attribution(_assumed(model, common.caveats), _assumed(setup, ()))


def _assumed(effect: Effect, caveats: tuple[str, ...]) -> Effect:
    return replace(effect, p_value=None, equivalence=None, caveats=(*caveats, "assumed_transfer"))
