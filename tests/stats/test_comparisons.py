import numpy as np
import pytest
from pytest import approx
from scipy import stats

from scorelake.stats.comparisons import detectable_effect, items_needed, paired, unpaired
from scorelake.stats.distributions import sign_test
from scorelake.stats.effects import (
    NO_EFFECT,
    Effect,
    combine,
    holm,
    is_within,
    scaled,
    symmetric_effect,
    verdict,
)
from scorelake.stats.estimates import UNIT, Estimate, Scale, from_aggregate


def binary_differences(n, wins, losses):
    return np.repeat([1.0, -1.0, 0.0], [wins, losses, n - wins - losses])


def proportion(successes, n):
    return from_aggregate(successes / n, UNIT, n, None, True)


@pytest.mark.parametrize("width", [1, 100])
def test_eight_wins_and_two_losses_in_a_hundred(width):
    result = paired(width * binary_differences(100, 8, 2), Scale(0, width))
    effect = result.effect
    found = np.array([effect.value, effect.se, effect.low, effect.high, detectable_effect(effect)])
    assert found / width == approx([0.06, 0.031205, -0.006754, 0.124401, 0.095109], abs=1e-6)
    assert effect.p_value == approx(0.109375)
    assert (result.n, result.wins, result.losses) == (100, 8, 2)
    assert verdict(effect, effect.p_value, 0.05 * width) == "inconclusive"
    assert verdict(effect, effect.p_value, 0.12 * width) == "equivalent"
    assert items_needed(result, 0.03 * width) == 916


@pytest.mark.parametrize(
    "wins, losses", [(0, 1), (0, 6), (5, 5), (5, 6), (20, 15), (3, 90), (50_400, 49_600)]
)
def test_the_sign_test_matches_scipy(wins, losses):
    assert sign_test(wins, losses) == approx(stats.binomtest(wins, wins + losses).pvalue, rel=1e-8)


def test_identical_runs_keep_an_interval_and_a_p_value_of_one():
    effect = paired(np.zeros(20), UNIT).effect
    assert effect.p_value == 1
    assert effect.low < -0.1 and effect.high > 0.1


@pytest.mark.parametrize("scale", [UNIT, None])
def test_float_noise_is_no_difference(scale):
    result = paired(np.full(500, 0.1 + 0.2 - 0.3), scale)
    assert (result.wins, result.effect.p_value) == (0, 1)


def test_clustered_wins_count_once_per_cluster():
    differences = np.repeat([1.0, 1.0, 0.0, 0.0], 25)
    clustered = paired(differences, UNIT, np.repeat(np.arange(4), 25)).effect
    assert clustered.p_value == approx(2 * stats.norm.sf(2**0.5))
    assert paired(differences, UNIT, np.arange(100)).effect.p_value == approx(2 * 0.5**50)


def test_one_cluster_gives_no_test():
    result = paired(np.ones(50), UNIT, np.zeros(50, dtype=int))
    assert result.effect == Effect(1.0)
    assert detectable_effect(result.effect) is None
    assert items_needed(result, 0.1) is None


@pytest.mark.parametrize("scale", [None, UNIT])
def test_unbounded_or_out_of_scale_differences_get_the_paired_t_test(scale):
    old, new = np.random.default_rng(0).normal(50, 9, (2, 12))
    reference = stats.ttest_rel(new, old)
    effect = paired(new - old, scale).effect
    assert effect.p_value == approx(reference.pvalue)
    assert (effect.low, effect.high) == approx(tuple(reference.confidence_interval()))
    assert effect.equivalence == approx(tuple(reference.confidence_interval(0.9)))


def test_a_constant_unbounded_shift_is_judged_by_its_signs():
    effect = paired(np.full(3, 0.7), None).effect
    assert (effect.p_value, effect.low) == (approx(0.25), None)


def test_clustered_comparisons_hold_their_error_rates():
    rng = np.random.default_rng(1)
    clusters = np.repeat(np.arange(30), rng.integers(1, 12, 30))
    effects = []
    for _ in range(600):
        old, new = rng.random((2, len(clusters))) < rng.beta(1, 1, (2, 30))[:, clusters]
        effects.append(paired(new * 1.0 - old, UNIT, clusters).effect)
    assert np.mean([effect.p_value < 0.05 for effect in effects]) < 0.065
    assert np.mean([effect.low < 0 < effect.high for effect in effects]) > 0.94


def test_unpaired_limits_are_close_to_newcombes_published_example():
    effect = unpaired(proportion(48, 80), proportion(56, 70))
    assert (effect.low, effect.high) == approx((0.0524, 0.3339), abs=0.002)
    assert "unpaired" in effect.caveats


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
    found = scaled(paired(differences, UNIT).effect, -2)
    expected = paired(-2 * differences, Scale(0, 2)).effect
    for name in ("value", "variance", "guarded_variance", "low", "high", "p_value", "equivalence"):
        assert getattr(found, name) == approx(getattr(expected, name))


def test_independent_effects_add_their_variances():
    parts = [symmetric_effect(1, 30, 36), symmetric_effect(4, 15, 16)]
    total = combine(parts, [0.5, 1])
    assert (total.value, total.variance) == approx((4.5, 22.5))
    assert (total.low, total.high) == approx(stats.norm.interval(0.95, 4.5, 5))
    assert total.p_value == approx(2 * stats.norm.sf(0.9))


def test_a_sum_of_one_effect_keeps_its_exact_test():
    effect = paired(binary_differences(100, 8, 2), UNIT).effect
    assert combine([effect, NO_EFFECT, Effect(3.0)], [1, 1, 0]) == effect


def test_a_sum_lacks_what_any_term_lacks():
    known = symmetric_effect(5, 1, 1)
    assert combine([known, Effect(1.0)], [1, 1]) == Effect(6.0)
    untested = combine([known, Effect(1.0, 1, 1, -1, 3, caveats=("assumed_transfer",))], [1, 1])
    assert untested.low > 0
    assert (untested.p_value, untested.caveats) == (None, ("assumed_transfer",))
