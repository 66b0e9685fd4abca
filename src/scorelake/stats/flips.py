"""Pairs of models whose strict order reverses between two sets of scores. Ties are no flips."""

from collections.abc import Iterator

import numpy as np

from .arrays import TIE_TOLERANCE, Floats, Integers


def count_flips(old: Floats, new: Floats) -> int:
    return sum(len(overtakers) for _, overtakers in _overtakers(old, new))


def flipped_pairs(old: Floats, new: Floats) -> Integers:
    """One row per flip: the position of the old leader, then that of the new leader."""
    rows = [
        np.column_stack([np.full(len(overtakers), leader), overtakers])
        for leader, overtakers in _overtakers(old, new)
    ]
    return np.concatenate(rows) if rows else np.empty((0, 2), dtype=np.int64)


def _overtakers(old: Floats, new: Floats) -> Iterator[tuple[int, Integers]]:
    """Each model with those that it led and now trails. One row at a time keeps memory small."""
    for leader, (was, now) in enumerate(zip(old.tolist(), new.tolist(), strict=True)):
        yield leader, np.flatnonzero((old < was - TIE_TOLERANCE) & (new > now + TIE_TOLERANCE))
