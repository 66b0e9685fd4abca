"""Telling the model from the set-up when both changed, through runs that change only one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .arrays import TIE_TOLERANCE, Floats
from .comparisons import Design, item_changes, paired, paired_sides
from .distributions import Z, critical_value
from .effects import Effect, scaled, symmetric_effect

MIN_BORROWED_BRIDGES = 3


@dataclass(frozen=True)
class Attribution:
    """Model and set-up add up to the change on the common items.

    With both bridges they are means over the two routes. The interaction is how much more the new
    set-up does for the new model than for the old.
    """

    model: Effect
    setup: Effect
    interaction: Effect | None = None
    model_old: Effect | None = None
    """The model effect under the old side's conditions, where a bridge measures it."""
    model_new: Effect | None = None


class Steps(NamedTuple):
    """The least by which an item can move in each run; see `Design.step`. None without the run."""

    old: float
    new: float
    of_old: float | None
    """Of the old model's bridge."""
    of_new: float | None


def through_bridges(
    old: Floats,
    new: Floats,
    design: Design,
    *,
    old_model_new_setup: Floats | None = None,
    new_model_old_setup: Floats | None = None,
    steps: Steps | None = None,
) -> Attribution | None:
    """Split new minus old, given per-item scores on the same items. None without a bridge.

    A bridge may have other repeats than the two ends, so `steps` gives each pair of runs its own.
    """
    steps = steps or Steps(design.step, design.step, design.step, design.step)

    def among(*own_steps: float | None) -> Design:
        known = [step for step in own_steps if step is not None]
        return replace(design, step=max(known) if all(known) else 0.0)

    def effect_of(differences: Floats) -> Effect:
        return paired(differences, among(*steps)).effect

    def between(before: Floats, after: Floats, *own_steps: float | None) -> Effect:
        return paired_sides(before, after, among(*own_steps)).effect

    of_old, of_new = old_model_new_setup, new_model_old_setup
    if of_old is None:
        if of_new is None:
            return None
        model = between(old, of_new, steps.old, steps.of_new)
        return Attribution(model, between(of_new, new, steps.of_new, steps.new), model_old=model)
    if of_new is None:
        model = between(of_old, new, steps.of_old, steps.new)
        return Attribution(model, between(old, of_old, steps.old, steps.of_old), model_new=model)
    under_old, under_new = item_changes(old, of_new, design), item_changes(of_old, new, design)
    of_setup = item_changes(old, of_old, design) + item_changes(of_new, new, design)
    return Attribution(
        model=effect_of((under_old + under_new) / 2),
        setup=effect_of(of_setup / 2),
        # Halving brings a difference of differences into the range of one difference.
        interaction=scaled(effect_of((under_new - under_old) / 2), 2),
        model_old=between(old, of_new, steps.old, steps.of_new),
        model_new=between(of_old, new, steps.of_old, steps.new),
    )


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
    guarded_shift = shift_variance * (critical_value(peers - 1) / Z) ** 2
    setup = symmetric_effect(shift, shift_variance, guarded_shift)
    model = Effect(common.value - shift)
    if common.variance is not None and common.guarded_variance is not None:
        model = symmetric_effect(
            model.value, common.variance + shift_variance, common.guarded_variance + guarded_shift
        )
    return Attribution(replace(model, p_value=None), replace(setup, p_value=None))
