"""A short run of the calibration study. Its limits allow for the noise of so few replicates."""

import runpy
from pathlib import Path

from scipy.stats import binom

STUDY = runpy.run_path(Path(__file__).resolve().parents[2] / "benchmarks/calibration.py")
REPLICATES = 30


def test_intervals_cover_and_verdicts_are_rarely_false_on_a_revised_benchmark():
    design = next(each for each in STUDY["DESIGNS"] if each.is_revised and each.cluster_size > 1)
    result = STUDY["study"](design, REPLICATES)
    most_misses = binom.ppf(0.99, REPLICATES, 0.05) / REPLICATES
    assert len(result.coverage) == 6
    assert min(result.coverage.values()) >= 1 - most_misses
    assert result.false_verdicts <= most_misses
