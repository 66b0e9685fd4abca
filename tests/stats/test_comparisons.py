from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from scorelake.stats.comparisons import Design, paired, unpaired
from scorelake.stats.distributions import sign_test
from scorelake.stats.effects import (
    NO_EFFECT,
    Effect,
    combine,
    from_residuals,
    holm,
    inferred,
    is_within,
    scaled,
    suite_average,
    symmetric_effect,
    verdict,
    with_run_noise,
)
from scorelake.stats.estimates import UNIT, Estimate, Scale, from_aggregate
from scorelake.stats.run_noise import Repeats, RunNoise, item_variance, pooled_noise

PASS_OR_FAIL = Design(UNIT, step=1)


def binary_differences(n, wins, losses):
    return np.repeat([1.0, -1.0, 0.0], [wins, losses, n - wins - losses])


def proportion(successes, n):
    return from_aggregate(successes / n, UNIT, n, None, True)


@pytest.mark.parametrize("width", [1, 100])
def test_eight_wins_and_two_losses_in_a_hundred(width):
    result = paired(width * binary_differences(100, 8, 2), Design(Scale(0, width), step=width))
    effect = result.effect
    found = np.array([effect.value, effect.se, effect.low, effect.high])
    assert found / width == approx([0.06, 0.031205, -0.008691, 0.128691], abs=1e-6)
    assert (effect.p_value, result.exact_p_value) == approx((0.086180, 0.109375), abs=1e-6)
    assert (result.wins, result.losses) == (8, 2)
    assert verdict(effect, effect.p_value, 0.12 * width) == "inconclusive"
    assert verdict(effect, effect.p_value, 0.13 * width) == "equivalent"


def test_a_small_steady_drop_in_graded_scores_is_worse_and_may_hide_a_collapse():
    effect = paired(np.repeat([-0.002, -0.004], 50), Design(UNIT)).effect
    assert (effect.low, effect.high) == approx((-0.003201, -0.002799), abs=1e-6)
    assert verdict(effect, effect.p_value, 0.01) == "worse"
    assert effect.floor == approx(-0.003 - 0.036217, abs=1e-6)


@pytest.mark.parametrize(
    "wins, losses", [(0, 1), (0, 6), (5, 5), (5, 6), (20, 15), (3, 90), (50_400, 49_600)]
)
def test_the_sign_test_matches_scipy(wins, losses):
    assert sign_test(wins, losses) == approx(stats.binomtest(wins, wins + losses).pvalue, rel=1e-8)


@pytest.mark.parametrize(("n", "unseen"), [(100, 0.036217), (2000, 0.001843)])
def test_identical_runs_are_identical_and_leave_room_for_a_rare_collapse(n, unseen):
    effect = paired(np.zeros(n), PASS_OR_FAIL).effect
    assert (effect.p_value, verdict(effect, 1.0, 0.01)) == (1, "identical")
    assert (effect.floor, effect.ceiling) == approx((-unseen, unseen), abs=1e-6)


@pytest.mark.parametrize("scale", [UNIT, None])
def test_float_noise_is_no_difference(scale):
    result = paired(np.full(500, 0.1 + 0.2 - 0.3), Design(scale))
    assert (result.wins, result.effect.p_value) == (0, 1)


def test_few_clusters_are_held_fixed_unless_they_are_declared_a_sample():
    differences, clusters = np.repeat([1.0, 1.0, 0.0, 0.0], 25), np.repeat(np.arange(4), 25)
    fixed = paired(differences, Design(UNIT, 1, clusters)).effect
    assert fixed == paired(differences, PASS_OR_FAIL).effect
    sampled = paired(differences, Design(UNIT, 1, clusters, fixes_clusters=False))
    variance = (4 * 12.5**2 / 0.75 + 2 * 12.5**2) / 100**2
    assert sampled.effect.p_value == approx(2 * stats.t.sf(0.5 / variance**0.5, 3))
    assert sampled.exact_p_value is None
    assert from_residuals(fixed, keeps_fixed=False).low == approx(sampled.effect.low)


def test_one_sampled_cluster_gives_no_test():
    design = Design(UNIT, 1, np.zeros(50, dtype=int), fixes_clusters=False)
    effect = paired(np.ones(50), design).effect
    assert (effect.value, effect.low, effect.p_value) == (1, None, None)


@pytest.mark.parametrize("scale", [None, UNIT])
def test_it_is_the_paired_t_test_with_the_largest_residual_counted_twice_more(scale):
    old, new = np.random.default_rng(0).normal(50, 9, (2, 12))
    differences = new - old
    largest = np.abs(differences - differences.mean()).max()
    spread = np.hypot(stats.sem(differences), 2**0.5 * largest / 12)
    effect = paired(differences, Design(scale)).effect
    assert (effect.low, effect.high) == approx(
        stats.t.interval(0.95, 11, differences.mean(), spread)
    )
    assert effect.unseen == 0


def test_where_every_item_moved_alike_the_move_itself_guards_the_interval():
    effect = paired(np.full(3, 0.7), Design()).effect
    assert effect.p_value == approx(2 * stats.t.sf(3 / 2**0.5, 2))


def test_run_noise_widens_the_interval_and_its_p_value_follows():
    plain = paired(binary_differences(500, 50, 20), PASS_OR_FAIL).effect
    items = inferred(replace(plain, value=0.051641, guarded_variance=0.015**2))
    noisy = with_run_noise(items, RunNoise(0.02**2, 0.01**2, degrees=4).between(3, 3))
    assert (items.high - items.value, noisy.high - noisy.value) == approx(
        (0.029471, 0.051641), abs=1e-6
    )
    assert noisy.p_value == approx(0.05, abs=1e-5)


def test_groups_of_repeats_pool_by_their_degrees_of_freedom():
    noise = pooled_noise([Repeats(2, 4.0, 1.0), Repeats(4, 8.0, 5.0)])
    assert (noise.run_variance, noise.item_variance, noise.degrees) == (7, 4, 4)
    assert pooled_noise([Repeats(2, 4.0, 1.0)]) is None
    one, other = np.random.default_rng(0).random((2, 30))
    assert item_variance(np.array([one, other])) == approx(stats.sem(one - other) ** 2 / 2)


def test_items_that_a_sum_holds_twice_count_once():
    differences, items = binary_differences(100, 20, 8), np.arange(100)
    effect = paired(differences, Design(UNIT, 1, items=items)).effect
    shuffled = paired(differences[::-1], Design(UNIT, 1, items=items[::-1])).effect
    others = paired(differences, Design(UNIT, 1, items=items + 100)).effect
    twice = combine([effect, shuffled], [0.5, 0.5])
    assert (twice.low, twice.high, twice.p_value) == approx(
        (effect.low, effect.high, effect.p_value)
    )
    assert combine([effect, others], [0.5, 0.5]).variance == approx(effect.variance / 2)


def test_a_suite_s_average_has_the_degrees_of_its_smallest_benchmark():
    small, large = (paired(binary_differences(n, 5, 5), PASS_OR_FAIL).effect for n in (20, 900))
    average = suite_average([small, large])
    spread = (small.guarded_variance + large.guarded_variance) ** 0.5 / 2
    assert (average.low, average.high) == approx(stats.t.interval(0.95, 19, 0, spread))
    assert average.unseen == approx(1 - 0.025 ** (1 / 20))


def test_clustered_comparisons_hold_their_error_rates():
    rng = np.random.default_rng(1)
    clusters = np.repeat(np.arange(30), rng.integers(1, 12, 30))
    effects = []
    for _ in range(600):
        old, new = rng.random((2, len(clusters))) < rng.beta(1, 1, (2, 30))[:, clusters]
        effects.append(paired(new * 1.0 - old, Design(UNIT, 1, clusters)).effect)
    assert np.mean([effect.p_value < 0.05 for effect in effects]) < 0.065
    assert np.mean([effect.low < 0 < effect.high for effect in effects]) > 0.94


def test_unpaired_limits_are_close_to_newcombes_published_example():
    effect = unpaired(proportion(48, 80), proportion(56, 70))
    assert (effect.low, effect.high) == approx((0.0524, 0.3339), abs=0.002)
    assert effect.is_unpaired


def test_the_unpaired_test_agrees_with_its_interval_and_holds_its_level():
    n = 30
    scores = [proportion(successes, n) for successes in range(n + 1)]
    effects = [[unpaired(old, new) for new in scores] for old in scores]
    for effect in sum(effects, []):
        assert (effect.p_value < 0.05) == (not effect.low <= 0 <= effect.high)
    p_values = np.array([[effect.p_value for effect in row] for row in effects])
    for truth in (0.02, 0.1, 0.3, 0.5):
        chances = stats.binom.pmf(np.arange(n + 1), n, truth)
        assert chances @ (p_values < 0.05) @ chances < 0.06
        assert chances @ (p_values < 0.005) @ chances < 0.01


def test_a_bare_score_gets_no_verdict():
    effect = unpaired(Estimate(0.1), proportion(90, 100))
    assert (effect.value, effect.low, effect.p_value) == (approx(0.8), None, None)
    assert verdict(effect, effect.p_value, 1.0) == "inconclusive"


def test_holm_steps_down_and_skips_missing_tests():
    assert holm([0.01, None, 0.04, 0.03, 0.005]) == approx([0.03, None, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.8]) == [1, 1]


def test_direction_follows_the_metric_and_outranks_equivalence():
    effect = symmetric_effect(0.01, 1e-6, 1e-6)
    assert is_within(effect, 0.05)
    assert verdict(effect, 0.01, 0.05) == "better"
    assert verdict(effect, 0.01, 0.05, higher_is_better=False) == "worse"
    assert verdict(effect, 0.2, None) == "inconclusive"


def test_scaling_by_a_negative_slope_equals_comparing_the_other_way():
    differences = binary_differences(60, 9, 3)
    found = scaled(paired(differences, PASS_OR_FAIL).effect, -2)
    expected = paired(-2 * differences, Design(Scale(0, 2), 2)).effect
    for name in ("value", "variance", "guarded_variance", "low", "high", "p_value", "floor"):
        assert getattr(found, name) == approx(getattr(expected, name))


def test_independent_effects_add_their_variances():
    parts = [symmetric_effect(1, 30, 36), symmetric_effect(4, 15, 16)]
    total = combine(parts, [0.5, 1])
    assert (total.value, total.variance) == approx((4.5, 22.5))
    assert (total.low, total.high) == approx(stats.norm.interval(0.95, 4.5, 5))
    assert total.p_value == approx(2 * stats.norm.sf(0.9))


def test_a_sum_of_one_effect_is_that_effect():
    effect = paired(binary_differences(100, 8, 2), PASS_OR_FAIL).effect
    assert combine([effect, NO_EFFECT, Effect(3.0)], [1, 1, 0]) == effect


def test_a_sum_lacks_what_any_term_lacks():
    known = symmetric_effect(5, 1, 1)
    assert combine([known, Effect(1.0)], [1, 1]) == Effect(6.0)
    untested = combine([known, Effect(1.0, 1, 1, -1, 3, is_unpaired=True)], [1, 1])
    assert untested.low > 0
    assert (untested.p_value, untested.is_unpaired) == (None, True)
