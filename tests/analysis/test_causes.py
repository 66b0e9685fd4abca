"""A short run of the study of causes: each planted once, and a few lakes with nothing planted."""

import json
import runpy
from pathlib import Path

import pytest
from pytest import approx
from scipy.stats import binom

from scorelake import Lake

STUDY = runpy.run_path(Path(__file__).resolve().parents[2] / "benchmarks/causes.py")
PLANTED, STRUCTURAL = STUDY["PLANTED"], STUDY["STRUCTURAL"]
NULLS = [f"null{number}" for number in range(4)]


def probe_run(model, track, n_solved, cost):
    """Forty tasks, all of which span two windows."""
    run = {"type": "run", "format": "scorelake/1", "model": model, "benchmark": "probe"}
    attempts = [
        {
            "type": "attempt",
            "item": str(item),
            "scores": {"solved": item < n_solved, "memory/recalled": item < n_solved / 2},
            "cost_usd": cost,
            "events": [{"type": "window_switch"}],
        }
        for item in range(40)
    ]
    header = run | {"record": {"track": track}, "metrics": {"solved": {}, "memory/recalled": {}}}
    lines = [header, *attempts, {"type": "end", "status": "finished"}]
    return "".join(json.dumps(line) + "\n" for line in lines)


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    STUDY["write_project"](project.root, PLANTED | dict.fromkeys(NULLS, STUDY["EQUAL"]))
    own = [{"benchmark": "agent-harness_coupling", "track": "adaptive"}]
    project.index("own_track", 1, own)
    project.index("only_agent", 1, [{"benchmark": "agent-harness_coupling"}])
    for track, cost in (("fixed", 1), ("adaptive", 3)):
        project.write(f"logs/keeps-{track}.jsonl", probe_run("keeps", track, 36, cost))
        project.write(f"logs/forgets-{track}.jsonl", probe_run("forgets", track, 12, 1))
    project.write(
        "logs/short.csv", "model,benchmark,score,n\nkeeps,short,0.5,900\nforgets,short,0.6,900\n"
    )
    project.index("short", 1, [{"benchmark": "short"}])
    project.index("probe", 1, [{"benchmark": "probe"}])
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


def test_a_benchmark_of_long_tasks_alone_is_held_against_the_index(lake):
    causes = {each.cause: each for each in lake.explain("keeps", "forgets", index="short").causes}
    memory = causes["cross_context_memory"]
    assert (memory.verdict, memory.effect) == ("supported", approx(-0.1 - 24 / 40))
    assert "recalled 45.00 to 15.00" in memory.evidence


def test_an_index_of_long_tasks_omits_no_memory_and_adaptive_budgets_are_named(lake):
    causes = {each.cause: each for each in lake.explain("keeps", "forgets", index="probe").causes}
    assert causes["cross_context_memory"].verdict == "ruled_out"
    assert "forgets takes 0.33 times the cost of keeps" in causes["harness_coupling"].evidence
