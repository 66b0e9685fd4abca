"""How much the order of two models depends on the weights of an index."""

from collections.abc import Sequence
from dataclasses import dataclass

from .arrays import TIE_TOLERANCE


@dataclass(frozen=True)
class Flip:
    """The least weight that must move, as a share of all weight, for the leader to be caught.

    `changes` holds what each component gains or loses, in the order given.
    """

    moved: float
    changes: tuple[float, ...]


def smallest_flip(weights: Sequence[float], differences: Sequence[float]) -> Flip | None:
    """Move weight from the leader's best components to its worst, until the two tie.

    Either model may lead. None if the leader trails on no component, so that no weights help.
    """
    total = sum(weights)
    shares = [weight / total for weight in weights]
    gap = sum(share * difference for share, difference in zip(shares, differences, strict=True))
    changes = [0.0] * len(shares)
    if abs(gap) <= TIE_TOLERANCE:
        return Flip(0.0, tuple(changes))
    leads = [difference if gap > 0 else -difference for difference in differences]
    weakest = leads.index(min(leads))
    if leads[weakest] >= -TIE_TOLERANCE:
        return None
    remaining = abs(gap)
    for component in sorted(range(len(leads)), key=leads.__getitem__, reverse=True):
        rate = leads[component] - leads[weakest]
        needed = remaining / rate
        taken = min(shares[component], needed)
        changes[component] -= taken
        changes[weakest] += taken
        if taken == needed:
            break
        remaining -= taken * rate
    return Flip(changes[weakest], tuple(changes))


def share_of_weightings_won(differences: Sequence[float]) -> float:
    """The exact share of all weightings, taken uniformly, that give a positive gap.

    It measures dependence on preferences, and says nothing of statistical confidence.
    """
    leads = [difference for difference in differences if difference > TIE_TOLERANCE]
    deficits = [-difference for difference in differences if difference < -TIE_TOLERANCE]
    if not leads and not deficits:
        return 0.5
    # Uniform weights are normalised exponentials, so the sides race without memory:
    # shares[k] is the chance that the leads so far outlast the first k deficits.
    shares = [1.0] + [0.0] * len(deficits)
    for lead in leads:
        for k, deficit in enumerate(deficits, start=1):
            shares[k] = (lead * shares[k - 1] + deficit * shares[k]) / (lead + deficit)
    return shares[-1]
