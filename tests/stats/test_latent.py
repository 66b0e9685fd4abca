import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special

from scorelake.stats.latent import Calibration, calibrate, capabilities, connected_groups, residuals
from scorelake.stats.latent_intervals import capability_intervals

GAP = np.nan


def simulated_table(seed, n_models, n_benchmarks, per_model, noise=0.3):
    """Noisy scores with gaps, and the full table without noise."""
    rng = np.random.default_rng(seed)
    distances = rng.normal(size=(n_models, 1)) - rng.normal(size=n_benchmarks)
    log_odds = rng.uniform(0.6, 2, n_benchmarks) * distances
    scores = special.expit(log_odds + rng.normal(0, noise, log_odds.shape))
    is_taken = rng.random(scores.shape).argsort(axis=1) < per_model
    return np.where(is_taken, scores, GAP), special.expit(log_odds)


@pytest.mark.parametrize("seed", range(3))
def test_frozen_capabilities_equal_those_of_an_independent_joint_fit(seed):
    scores, _ = simulated_table(seed, 12, 5, 4)

    def errors(free):
        expected = special.expit(np.append(1, free[17:]) * (free[:12, None] - free[12:17]))
        misses = (expected - scores.clip(0.001, 0.999))[~np.isnan(scores)]
        return np.concatenate([misses, free * np.sqrt(0.1 / len(free))])

    start = np.repeat([0.0, 1.0], [17, 4])
    reference = optimize.least_squares(errors, start, ftol=1e-14, xtol=1e-14, gtol=1e-14).x
    calibration = calibrate(scores, anchor=0)
    found = [*capabilities(scores, calibration), *calibration.difficulties, *calibration.slopes[1:]]
    assert found == approx(reference, abs=1e-4)
    assert calibration.slopes[0] == 1


def test_a_newcomer_moves_no_other_model_and_needs_four_scores():
    scores, _ = simulated_table(0, 12, 5, 4)
    calibration = calibrate(scores, 0)
    grown = np.vstack([scores, np.full(5, 0.99), [0.5, 0.5, 0.5, GAP, GAP]])
    found = capabilities(grown, calibration)
    assert found[:12] == approx(capabilities(scores, calibration), abs=1e-9)
    assert found[12] > found[:12].max()
    assert np.isnan(found[13]) and np.isnan(capability_intervals(grown, calibration)[0][13])


def test_the_best_of_several_minima_wins_and_residuals_show_the_misfit():
    calibration = Calibration((-1, 4, 4, 4), (5, 5, 5, 5), 0)
    scores = np.array([[0.5, 0.6, 0.6, 0.6]])
    assert capabilities(scores, calibration) == approx([4 + special.logit(0.6) / 5])
    assert residuals(scores, calibration)[0] == approx([-0.5, 0, 0, 0], abs=1e-6)


def test_models_are_connected_through_chains_of_benchmarks():
    scores = np.array(
        [[GAP, GAP, 1], [1, GAP, GAP], [GAP, 1, GAP], [1, 1, GAP], [GAP, GAP, GAP]], dtype=float
    )
    assert [np.flatnonzero(group).tolist() for group in connected_groups(scores)] == [
        [1, 2, 3],
        [0],
    ]


def test_a_split_or_thin_table_is_refused():
    block, gaps = np.full((3, 4), 0.5), np.full((3, 4), GAP)
    with pytest.raises(ValueError, match="connect"):
        calibrate(np.block([[block, gaps], [gaps, block]]), 0)
    with pytest.raises(ValueError, match="4 benchmarks"):
        calibrate(block[:, :3], 0)


def test_intervals_cover_the_capability_that_a_full_noiseless_row_would_give():
    covered, widths = [], []
    for seed in range(6):
        scores, noiseless = simulated_table(seed, 60, 12, 4)
        calibration = calibrate(scores, 0)
        truth = capabilities(noiseless, calibration)
        low, high = capability_intervals(scores, calibration)
        covered.extend((low <= truth) & (truth <= high))
        widths.extend((high - low) / truth.std())
    assert np.mean(covered) > 0.92
    assert np.median(widths) < 1


def test_intervals_do_not_depend_on_the_order_of_models():
    scores, _ = simulated_table(1, 12, 6, 5)
    calibration = calibrate(scores, 0)
    forwards = np.array(capability_intervals(scores, calibration))
    backwards = np.array(capability_intervals(scores[::-1], calibration))
    assert forwards == approx(backwards[:, ::-1])


def test_a_table_that_the_parameters_could_fit_exactly_gives_no_intervals():
    scores, _ = simulated_table(2, 2, 4, 4)
    assert np.isnan(capability_intervals(scores, calibrate(scores, 0))).all()
