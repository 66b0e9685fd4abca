import math
from statistics import fmean, median

import numpy as np
import pytest
from scipy.stats import t as student

from scorelake.stats.nights import find_shifts

STEADY = [0.70, 0.71] * 10


def first_alarm(values, n_items):
    """The formula of docs/methods.md, a night at a time."""
    for night in range(len(values)):
        for k in (3, 7, 14):
            m = night + 1 - k
            if m < 7:
                continue
            earlier, window = values[:m], values[m : night + 1]
            mean = fmean(earlier)
            off = [each - mean for each in earlier]
            squares = sum(each**2 for each in off)
            r = min(max(sum(a * b for a, b in zip(off, off[1:], strict=False)) / squares, 0), 0.9)
            pooled = (squares + sum((each - fmean(window)) ** 2 for each in window)) / (m + k - 2)
            v = (pooled + 1 / n_items**2) * (1 + r) / (1 - r)
            q = student.isf(0.025 / 1095, m + k - 2)
            size = min(abs(fmean(window) - mean), abs(median(window) - mean))
            if size > q * math.sqrt(v * (1 / k + 1 / m)):
                return night
    return None


def test_a_drop_is_found_on_its_third_night_and_dated_to_its_first():
    assert find_shifts(np.array([*STEADY, 0.66, 0.67]), 1 / 500) == []
    assert find_shifts(np.array([*STEADY, 0.66, 0.67, 0.66]), 1 / 500) == [(20, 22)]


@pytest.mark.parametrize("seed", range(4))
def test_the_alarm_is_that_of_the_formula_and_later_nights_do_not_move_it(seed):
    values = np.random.default_rng(seed).normal(0.7, 0.01, 45) - 0.03 * (np.arange(45) >= 25)
    first = find_shifts(values, 1 / 500)[0]
    assert first.alarm == first_alarm(values.tolist(), 500)
    assert find_shifts(values[: first.alarm + 1], 1 / 500) == [first]
    assert find_shifts(100 - values, 1 / 500)[0] == first


def test_one_bad_night_and_one_flipped_item_are_no_shift():
    assert find_shifts(np.array([*STEADY, 0.0, *STEADY]), 1 / 500) == []
    assert find_shifts(np.array([0.7] * 40 + [0.698] * 20), 1 / 500) == []


@pytest.mark.parametrize("n_nights", [3, 6, 7, 12])
def test_a_swap_that_is_undone_gives_two_shifts_however_soon(n_nights):
    values = np.array([*STEADY, *([0.6, 0.61] * 6)[:n_nights], *STEADY])
    assert [each.start for each in find_shifts(values, 1 / 500)] == [20, 20 + n_nights]


@pytest.mark.parametrize("outage", [[0.5], [0.5, 0.5], [0.5, 0.7, 0.5], [0.9, 0.9]])
@pytest.mark.parametrize("n_before", [0, 3, 60])
def test_outages_are_no_shift_and_hide_none(outage, n_before):
    steady = [*(STEADY * 3)[:n_before], *outage, *STEADY]
    for n_nights in range(len(steady)):
        assert find_shifts(np.array(steady[: n_nights + 1]), 1 / 500) == []
    dropped = np.array([*steady, 0.66, 0.67, 0.66])
    (shift,) = find_shifts(dropped, 1 / 500)
    assert shift.start == len(steady)


@pytest.mark.parametrize("level", [0.62, 0.63, 0.64, 0.3])
def test_the_first_nights_of_a_large_drop_are_no_outage(level):
    values = np.array([*STEADY * 3, *[level, level + 0.01] * 3])
    (shift,) = find_shifts(values, 1 / 500)
    assert shift.start == 60 and find_shifts(values[: shift.alarm + 1], 1 / 500) == [shift]


@pytest.mark.parametrize(("pattern", "alarm"), [([0.4, 0.4, 0.7], 67), ([0.4, 0.7], 70)])
def test_bad_nights_that_keep_coming_are_a_shift_from_the_first_of_them(pattern, alarm):
    values = np.array([*STEADY * 3, *pattern * 10])
    (shift,) = find_shifts(values, 1 / 500)
    assert shift == (60, alarm)
    for n_nights in range(60, len(values)):
        assert find_shifts(values[:n_nights], 1 / 500) == [shift] * (n_nights > alarm)
