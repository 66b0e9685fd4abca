"""The chance of passing once, or every time, in k tries at an item."""

from collections.abc import Iterator

import numpy as np

from .arrays import Floats, Integers


def pass_rates(passes: Integers, tries: Integers) -> Iterator[tuple[Floats, Floats]]:
    """Each item's unbiased pass@k and pass^k, for k from 1 to the fewest tries that any had."""
    all_fail, all_pass = np.ones(len(tries)), np.ones(len(tries))
    for drawn in range(int(tries.min())):
        all_fail = all_fail * np.maximum(tries - passes - drawn, 0) / (tries - drawn)
        all_pass = all_pass * np.maximum(passes - drawn, 0) / (tries - drawn)
        yield 1 - all_fail, all_pass
