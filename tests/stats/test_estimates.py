import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from scorelake.stats.estimates import (
    UNIT,
    Estimate,
    Scale,
    from_aggregate,
    from_items,
    item_moments,
    weighted_sum,
)
from scorelake.stats.normalise import (
    Elo,
    Linear,
    Logarithmic,
    normalise,
    pool_normaliser,
)


def proportion(successes, n):
    return from_items(item_moments(1.0 * (np.arange(n) < successes)), UNIT)


def figures(estimate):
    return [estimate.value, estimate.se, estimate.low, estimate.high]


def test_small_binary_samples_keep_an_interval():
    assert figures(proportion(0, 10)) == approx([0, 0, 0, 0.320887], abs=1e-6)
    assert figures(proportion(8, 10)) == approx([0.8, 0.133333, 0.479368, 0.954113], abs=1e-6)


@pytest.mark.parametrize("low, width", [(0, 1), (1, 9)])
def test_clusters_shrink_the_sample_on_any_scale(low, width):
    values = low + width * np.array([1, 1, 0.5, 0.5, 0, 0])
    moments = item_moments(values, np.array([-7, -7, 2**60, 2**60, 3, 3]))
    estimate = from_items(moments, Scale(low, low + width))
    assert (moments.n, moments.clusters) == (6, 3)
    found = (np.array(figures(estimate)) - [low, 0, low, low]) / width
    assert found == approx([0.5, 0.288675, 0.144323, 0.855677], abs=1e-6)
    assert estimate.guarded_variance == approx(width**2 * 0.25 / 3.75)


def test_unequal_clusters_get_the_cr2_variance_of_a_regression_on_a_constant():
    rng = np.random.default_rng(0)
    values, clusters = rng.random(30), rng.integers(0, 5, 30)
    expected = 0
    for cluster in set(clusters):
        errors = values[clusters == cluster] - values.mean()
        roots, vectors = np.linalg.eigh(np.eye(len(errors)) - 1 / 30)
        expected += ((vectors / np.sqrt(roots)) @ vectors.T @ errors).sum() ** 2 / 30**2
    assert item_moments(values, clusters).variance == approx(expected)


@pytest.mark.parametrize("n", [10, 30, 100])
def test_exact_binary_coverage_never_falls_far(n):
    low, high = np.array([figures(proportion(k, n))[2:] for k in range(n + 1)]).T
    truths = np.linspace(0.001, 0.999, 999)[:, None]
    chances = stats.binom.pmf(np.arange(n + 1), n, truths)
    assert (chances * ((low <= truths) & (truths <= high))).sum(axis=1).min() > 0.92


def test_one_item_or_one_cluster_has_unknown_uncertainty():
    for moments in (item_moments(np.ones(1)), item_moments(np.ones(9), np.zeros(9, dtype=int))):
        assert figures(from_items(moments, UNIT)) == [1, None, None, None]


@pytest.mark.parametrize("scale", [None, UNIT])
def test_unbounded_or_out_of_scale_means_get_a_t_interval(scale):
    values = np.random.default_rng(1).normal(40, 5, 8)
    limits = stats.ttest_1samp(values, 0).confidence_interval()
    expected = [values.mean(), stats.sem(values), *limits]
    assert figures(from_items(item_moments(values), scale)) == approx(expected)


@pytest.mark.parametrize(
    "n, stderr, caveats",
    [
        (10, 40 / 3, ()),
        (10, None, ("independence_assumed",)),
        (10, 0.0, ("independence_assumed",)),
        (None, 40 / 3, ("n_inferred",)),
    ],
)
def test_a_binary_aggregate_gives_the_interval_of_its_items(n, stderr, caveats):
    estimate = from_aggregate(80, Scale(0, 100), n, stderr, True)
    assert figures(estimate) == approx([80, 13.3333, 47.9368, 95.4113], abs=1e-4)
    assert estimate.caveats == caveats


@pytest.mark.parametrize("value, scale", [(0.5, UNIT), (31.0, None), (31.0, UNIT)])
def test_another_score_with_a_standard_error_gets_a_normal_interval(value, scale):
    estimate = from_aggregate(value, scale, None, 0.1, False)
    assert (estimate.low, estimate.high) == approx(stats.norm.interval(0.95, value, 0.1))


@pytest.mark.parametrize(
    "value, n, stderr",
    [(0.5, None, None), (0.5, None, 0), (0.5, 0, np.nan), (0.5, 1, None), (7, 100, None)],
)
def test_a_score_alone_stays_a_point(value, n, stderr):
    assert figures(from_aggregate(value, UNIT, n, stderr, True)) == [value, None, None, None]


def test_a_macro_average_and_its_chance_correction():
    group = weighted_sum([proportion(8, 10), proportion(50, 100)], [0.5, 0.5], UNIT)
    assert figures(group) == approx([0.65, 0.071244, 0.507144, 0.792856], abs=1e-6)
    corrected = normalise(group, Linear(0.25, 1), clip=False)
    assert figures(corrected)[:2] == approx([0.533333, 0.094992], abs=1e-6)


def test_a_small_part_is_flagged_only_while_it_dominates():
    large = proportion(50, 100)
    group = weighted_sum([proportion(8, 10), large], [0.5, 0.5], UNIT)
    assert group.caveats == ("small_sample",)
    assert weighted_sum([group, large], [0.9, 0.1], UNIT).caveats == ("small_sample",)
    assert weighted_sum([group, large], [0.1, 0.9], UNIT).caveats == ()


def test_an_unknown_error_makes_the_sum_unknown_unless_it_has_no_weight():
    parts = [proportion(8, 10), Estimate(0.2)]
    assert figures(weighted_sum(parts, [0.5, 0.5], UNIT)) == [0.5, None, None, None]
    assert weighted_sum(parts, [1, 0], UNIT).se == approx(parts[0].se)


@pytest.mark.parametrize("normaliser", [Linear(9, 2), Logarithmic(100, 1), Elo(200, 0)])
def test_slopes_are_derivatives(normaliser):
    rise = normaliser.apply(5 + 1e-5) - normaliser.apply(5 - 1e-5)
    assert normaliser.slope(5) == approx(rise / 2e-5)


def test_lower_is_better_swaps_the_ends_and_clipping_spares_the_variance():
    estimate = Estimate(9, 1, 7, 12, 2)
    assert figures(normalise(estimate, Linear(10, 0), False)) == approx([0.1, 0.1, -0.2, 0.3])
    clipped = normalise(estimate, Linear(10, 0), True)
    assert [*figures(clipped), clipped.guarded_variance] == approx([0.1, 0.1, 0, 0.3, 0.02])


def test_a_logarithm_survives_an_interval_below_zero_and_refuses_such_a_value():
    mapped = normalise(Estimate(10, 8, -6, 26, 64), Logarithmic(1, 100), False)
    assert -np.inf < mapped.low < mapped.value == approx(0.5)
    assert normalise(Estimate(0.0), Logarithmic(100, 1), True) == Estimate(1.0)
    with pytest.raises(ValueError, match="no logarithm"):
        normalise(Estimate(0.0), Logarithmic(100, 1), False)


def test_elo_adds_the_error_of_its_anchor():
    rating = from_aggregate(1400, None, None, 3, False)
    mapped = normalise(rating, Elo(1000, 4), False)
    lead = stats.norm.ppf(0.025, 400, 5)
    expected = [10 / 11, 5 * 10 / 121 * np.log(10) / 400, 1 / (1 + 10 ** (-lead / 400))]
    assert figures(mapped)[:3] == approx(expected)
    assert mapped.caveats == ("anchor_covariance_unknown",)
    assert normalise(rating, Elo(1000, None), False).se is None


@pytest.mark.parametrize("higher_is_better", [True, False])
def test_pool_statistics_freeze_into_lines(higher_is_better):
    pool = np.array([2.0, 3.0, 3.0, 10.0])
    merit = pool if higher_is_better else -pool
    for kind, expected in [("zscore", stats.zscore(merit)), ("minmax", (merit - min(merit)) / 8)]:
        line = pool_normaliser(kind, pool, higher_is_better)
        assert [line.apply(x) for x in pool] == approx(expected)
        assert pool_normaliser(kind, [0.3, 0.1 + 0.2], higher_is_better) is None


def test_a_share_of_the_best_needs_a_positive_best_where_higher_is_better():
    assert pool_normaliser("share_of_best", [2, 8], True).apply(2) == 0.25
    assert pool_normaliser("share_of_best", [2, 8], False) is None
    assert pool_normaliser("share_of_best", [-2, 0], True) is None


def test_importing_the_statistics_does_not_load_scipy():
    script = """
import importlib, pkgutil, sys, scorelake.stats
for module in pkgutil.iter_modules(scorelake.stats.__path__, "scorelake.stats."):
    importlib.import_module(module.name)
sys.exit("scipy" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
