"""A short run of the study of causes: each planted once, and a few lakes with nothing planted."""

import runpy
from pathlib import Path

import pytest
from pytest import approx
from scipy.stats import binom

from scorelake import Lake

STUDY = runpy.run_path(Path(__file__).resolve().parents[2] / "benchmarks/causes.py")
PLANTED, STRUCTURAL = STUDY["PLANTED"], STUDY["STRUCTURAL"]
NULLS = [f"null{number}" for number in range(6)]


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    STUDY["write_project"](project.root, PLANTED | dict.fromkeys(NULLS, STUDY["EQUAL"]))
    own = [{"benchmark": "agent-harness_coupling", "track": "adaptive"}]
    project.index("own_track", 1, own)
    project.index("only_agent", 1, [{"benchmark": "agent-harness_coupling"}])
    return project.build()


@pytest.fixture(scope="module")
def lake(project):
    with Lake(project.root) as opened:
        yield opened


def cause_in(lake, name, index=None):
    found = lake.explain(f"a-{name}", f"b-{name}", index=index or name)
    return next(cause for cause in found.causes if cause.cause == name)


@pytest.mark.parametrize("cause", PLANTED)
def test_the_planted_cause_is_supported_and_no_other_structural_one(lake, cause):
    said = STUDY["verdicts"](lake, cause)
    assert "untested" not in said.values()
    assert STUDY["supported"](said) & (STRUCTURAL | {cause}) == {cause}


def test_with_nothing_planted_a_structural_cause_is_rarely_supported(lake):
    found = [STUDY["supported"](STUDY["verdicts"](lake, name)) & STRUCTURAL for name in NULLS]
    assert sum(map(bool, found)) <= binom.ppf(0.99, len(NULLS), 0.05)


def test_the_harness_effect_is_the_weighted_difference_of_the_two_gains(project, lake):
    gains = project.column(
        "select gap from track_gaps where benchmark = 'agent-harness_coupling' order by model"
    )
    assert cause_in(lake, "harness_coupling").effect == approx(0.2 * (gains[1] - gains[0]))
    assert cause_in(lake, "harness_coupling", "only_agent").effect == approx(gains[1] - gains[0])
    assert cause_in(lake, "harness_coupling", "own_track").verdict == "ruled_out"


def test_contamination_is_worded_as_a_signal(project):
    said = project.says("explain", "a-contamination", "b-contamination", "--index", "contamination")
    assert "b-contamination scores more than its peers predict on public-contamination" in said
    assert "consistent with contamination, and no proof" in said
