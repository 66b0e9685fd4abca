from itertools import permutations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from scorelake.stats.bridges import borrow_bridges, through_bridges
from scorelake.stats.comparisons import Design
from scorelake.stats.effects import NO_EFFECT, symmetric_effect, verdict
from scorelake.stats.estimates import UNIT, Scale
from scorelake.stats.flips import count_flips, flipped_pairs
from scorelake.stats.linking import excess, fit_link, predict
from scorelake.stats.split import Items, Pairs, split_change


def floats(*values):
    return np.array(values, dtype=float)


def terms(split):
    return [split.removed, split.added, split.edited, split.common.effect]


def test_a_change_splits_into_four_terms():
    split = split_change(
        Pairs(floats(1, 0, 0, 1), floats(1, 1, 0, 1)),
        Pairs(floats(0), floats(1)),
        Items(floats(1, 1, 1)),
        Items(floats(0, 0, 0, 0, 1)),
        Design(UNIT),
    )
    assert [term.value for term in terms(split)] == approx([-0.225, -0.3, 0.15, 0.25])
    assert split.removed.guarded_variance == approx((3 / 8) ** 2 * (12 / 49 / 5 + 4 / 25 / 3))
    assert split.edited.guarded_variance == approx((1 / 5) ** 2 * (1 + 2.75 / 20))
    assert split.edited.se is None


@pytest.mark.parametrize("seed", range(40))
def test_the_terms_always_add_up(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers([1, 0, 0, 0], 6)
    codes = [rng.integers(-2, 2, size) if rng.random() < 0.6 else None for size in sizes]
    common, edited = (Pairs(*rng.random((2, sizes[k])), codes[k]) for k in (0, 1))
    removed, added = (Items(rng.random(sizes[k]), codes[k]) for k in (2, 3))
    split = split_change(common, edited, removed, added, Design(UNIT if seed % 2 else None))
    old = np.mean([*common.old, *edited.old, *removed.values])
    new = np.mean([*common.new, *edited.new, *added.values])
    assert sum(term.value for term in terms(split)) == approx(new - old, abs=1e-12)


def test_empty_sets_contribute_nothing_and_no_common_item_identifies_nothing():
    pairs = Pairs(floats(0, 1), floats(1, 1))
    assert (
        terms(split_change(pairs, Pairs(), Items(), Items(), Design(UNIT)))[:3] == [NO_EFFECT] * 3
    )
    assert split_change(Pairs(), pairs, Items(floats(1)), Items(floats(0)), Design(UNIT)) is None


def test_one_unbounded_item_has_unknown_uncertainty():
    pairs = Pairs(floats(3, 9, 4), floats(5, 7, 8))
    assert split_change(pairs, Pairs(), Items(floats(70)), Items(), Design()).removed.low is None


def test_clusters_that_straddle_sets_get_the_variance_seen_in_simulation():
    rng = np.random.default_rng(2)
    kept, gone = np.repeat(np.arange(40), 6), np.repeat(np.arange(40), 3)
    effects = []
    for _ in range(500):
        rates = rng.beta(0.5, 0.5, 40)
        old = 1.0 * (rng.random(len(kept)) < rates[kept])
        removed = Items(1.0 * (rng.random(len(gone)) < rates[gone]), gone)
        effects.append(
            split_change(
                Pairs(old, old, kept),
                Pairs(),
                removed,
                Items(),
                Design(UNIT, clusters=kept, fixes_clusters=False),
            ).removed
        )
    observed = np.var([effect.value for effect in effects])
    assert np.mean([effect.variance for effect in effects]) == approx(observed, rel=0.15)
    assert np.mean([effect.low < 0 < effect.high for effect in effects]) > 0.93


def test_bridges_separate_model_from_setup():
    a1, a2, b1, b2 = (1.0 * (np.arange(100) < correct) for correct in (60, 50, 62, 58))
    both = through_bridges(a1, b2, Design(UNIT), old_model_new_setup=a2, new_model_old_setup=b1)
    assert (both.model.value, both.setup.value) == approx((0.05, -0.07))
    assert both.interaction.value == approx(0.06)
    assert both.interaction.low < 0.06 < both.interaction.high
    first = through_bridges(a1, b2, Design(UNIT), old_model_new_setup=a2)
    assert (first.model.value, first.setup.value, first.interaction) == approx((0.08, -0.1, None))
    assert (first.model_old, first.model_new) == (None, first.model)
    second = through_bridges(a1, b2, Design(UNIT), new_model_old_setup=b1)
    assert (second.model.value, second.setup.value) == approx((0.02, -0.04))
    assert through_bridges(a1, b2, Design(UNIT)) is None


def test_borrowed_bridges_widen_the_interval_and_give_no_verdict():
    common = symmetric_effect(-0.5, 1e-4, 4e-4)
    model = borrow_bridges(common, [-0.08, -0.1, -0.12]).model
    reach = np.hypot(stats.norm.ppf(0.975) * 0.02, stats.t.ppf(0.975, 2) * 0.02 * (4 / 3) ** 0.5)
    assert (model.low, model.high) == approx((-0.4 - reach, -0.4 + reach))
    assert verdict(model, model.p_value, 1.0) == "inconclusive"
    assert borrow_bridges(common, [-0.1, -0.2]) is None


OLD, NEW = floats(0.2, 0.4, 0.5, 0.6, 0.8), floats(0.1, 0.25, 0.4, 0.45, 0.7)


@pytest.mark.parametrize("width", [1, 100])
def test_five_anchors_predict_and_test_a_sixth_model(width):
    link = fit_link(width * OLD, width * NEW, Scale(0, width))
    prediction = predict(link, 0.55 * width)
    found = floats(prediction.value, prediction.low, prediction.high) / width
    assert found == approx([0.418426, 0.328379, 0.511301], abs=1e-6)
    result = excess(link, 0.55 * width, 0.6 * width)
    assert (result.statistic, result.one_sided_p) == approx((6.232936, 0.004164), abs=1e-6)
    assert result.effect.low / width == approx(0.6 - 0.511301, abs=1e-6)


@pytest.mark.parametrize("transform", [UNIT, "identity"])
def test_held_out_figures_equal_those_of_refitting(transform):
    rng = np.random.default_rng(3)
    old = rng.uniform(0.2, 0.7, 25)
    new = old + rng.normal(0, 0.02, 25) + 0.2 * (np.arange(25) == 0)
    refits = [
        predict(fit_link(np.delete(old, k), np.delete(new, k), transform), old[k])
        for k in range(25)
    ]
    link = fit_link(old, new, transform)
    errors = new - [refit.value for refit in refits]
    assert link.held_out_error == approx(np.sqrt(np.mean(errors**2)))
    covered = [refit.low <= seen <= refit.high for refit, seen in zip(refits, new, strict=True)]
    assert link.held_out_coverage == np.mean(covered) < 1


def test_links_are_withheld_without_the_evidence():
    assert fit_link(OLD[:4], NEW[:4], UNIT) == "too_few_anchors"
    assert fit_link(OLD, NEW, UNIT, np.array([0, 0, 1, 2, 3])) == "too_few_anchors"
    assert fit_link(np.full(5, 0.3), NEW, UNIT) == "no_spread"
    assert fit_link(OLD, OLD, UNIT) == "perfect_fit"
    assert fit_link(OLD, 100 * NEW, UNIT) == "outside_scale"
    beyond = excess(fit_link(OLD, NEW, UNIT), 0.9, 0.99)
    assert (beyond.one_sided_p, beyond.effect.p_value) == (None, None)


@pytest.mark.parametrize("size", [0, 1, 2, 40])
def test_flips_are_strict_reversals_whatever_the_float_noise(size):
    rng = np.random.default_rng(size)
    old, new = rng.integers(0, 6, (2, size))
    expected = [
        [a, b] for a, b in permutations(range(size), 2) if old[a] > old[b] and new[a] < new[b]
    ]
    noisy = [scores + rng.normal(0, 1e-12, size) for scores in (old, new)]
    assert flipped_pairs(*noisy).tolist() == expected
    assert count_flips(*noisy) == len(expected)
