"""The gate and the verdict on the designs that mislead. Each benchmark is one case."""

import random
from unittest.mock import Mock

import pytest
from pytest import approx

from scorelake import Lake
from scorelake.analysis.compare.verdicts import main_cause
from scorelake.analysis.set_aside import ANY_WITHOUT_A_SCORE
from support.facts import caveats, gated, judged
from support.native_logs import passing, write_run
from support.tables import item_table

N = 400
BASE = passing(240, N)


def shifted(n_gained, n_lost, base=BASE):
    return [0] * n_lost + base[n_lost : len(base) - n_gained] + [1] * n_gained


@pytest.fixture(scope="module")
def project(new_project):
    project, rng, names = new_project(), random.Random(0), iter(range(1000))

    def run(benchmark, model, scores, **fields):
        write_run(project, f"r{next(names)}", scores, benchmark=benchmark, model=model, **fields)

    for night in range(6):
        run("lucky", "old", BASE, day=night)
        run("lucky", "new", BASE if night == 5 else shifted(0, 60), day=night)
        run("nights", "old", BASE, day=night)
        run("nights", "new", shifted(0, 10) if night == 5 else BASE, day=night)
    run("ships", "old", BASE, scaffold="after", day=0)
    for name in ("ships", "unmeasured"):
        run(name, "old", BASE, scaffold="before", day=1)
        run(name, "new", shifted(70, 0), scaffold="before", day=2)
        run(name, "new", shifted(0, 32), scaffold="after", day=3)
    for day, (prompt, lost) in enumerate([("plain", 0), ("plain", 0), ("terse", 0), ("plain", 40)]):
        run("reverted", "old", BASE, prompt=prompt, day=day)
        run("reverted", "new", shifted(0, lost), prompt=prompt, day=day)
    run("outage", "old", [None] * 40 + BASE[40:])
    run("outage", "new", BASE[:40] + [0] * 20 + BASE[60:])
    run("smoke", "old", BASE, n_dataset=N)
    run("smoke", "new", BASE[:300], n_dataset=N)
    for model in ("old", "new"):
        run("no_credit", model, [0] * N)
        run("halves", model, BASE[:200], n_dataset=N)
        run("halves", model, BASE[200:], items=range(200, N), n_dataset=N, day=1)
    run("errors", "old", [0.2] * N)
    run("errors", "new", [0.3, 0.4] * (N // 2))
    run("only_old", "old", BASE)

    luck = [[int(rng.random() < 0.5) for _ in range(N)] for _ in range(3)]
    failed = [item for item in range(N) if not luck[0][item]]
    for name in ("kept", "kept_and_rerun"):
        run(name, "old", luck[0], benchmark_version="1")
        run(name, "new", [luck[1][at] for at in failed], items=failed, benchmark_version="2", day=1)
    again = [luck[2][at] for at in failed]
    run("kept_and_rerun", "old", again, items=failed, benchmark_version="2", day=2)

    for name in ("noisy", "steady"):
        run(name, "old", BASE)
        run(name, "new", shifted(16, 0))
    for day, lost in enumerate([0, 24, 8, 32]):
        run("noisy", "other", shifted(0, lost), day=day)

    suite = {("x", f"s{at}"): passing(600, 1000) for at in range(6)}
    suite |= {("y", f"s{at}"): shifted(80, 80, passing(600, 1000)) for at in range(6)}
    suite |= {("z", f"s{at}"): shifted(80, 160 if at else 80, passing(600, 1000)) for at in (0, 1)}
    project.write("logs/suite.csv", item_table(suite))
    project.settings(benchmarks={"errors": {"higher_is_better": False}})
    return project.build()


@pytest.fixture(scope="module")
def lake(project):
    with Lake(project.root) as opened:
        yield opened


def check(lake, benchmark, max_drop=2):
    (only,) = lake.gate("new", baseline="old", benchmark=benchmark, max_drop=max_drop).checks
    return only


def compared(lake, benchmark, **scope):
    (row,) = lake.compare("old", "new", benchmark=benchmark, **scope)
    return row


@pytest.mark.parametrize(
    ("benchmark", "outcome", "change"),
    [
        ("nights", "fail", -10 / N),
        ("lucky", "cannot_tell", 0),
        ("ships", "fail", -32 / N),
        ("reverted", "fail", -40 / N),
        ("unmeasured", "cannot_tell", None),
        ("outage", "cannot_tell", 20 / N),
        ("smoke", "cannot_tell", 0),
        ("no_credit", "cannot_tell", 0),
        ("halves", "pass", 0),
        ("errors", "fail", 0.15),
        ("kept", "cannot_tell", None),
    ],
)
def test_the_gate(lake, benchmark, outcome, change):
    found = check(lake, benchmark)
    assert (found.outcome, found.change) == (outcome, approx(change))
    assert bool(found.next_step) == (outcome == "cannot_tell")


def test_a_verdict_speaks_of_the_new_setup(lake):
    both, one = compared(lake, "ships"), compared(lake, "unmeasured")
    assert (both.model_effect_old, both.model_effect_new) == approx((70 / N, -32 / N))
    assert (both.verdict, one.verdict) == ("worse", "inconclusive")
    assert (one.model_effect_old, one.model_effect_new) == (approx(70 / N), None)
    assert both.depends_on_conditions


def test_the_main_cause_is_what_took_the_lead_away(lake):
    cause = main_cause(judged(lake, "old", "new", benchmark="ships").analysis.latest)
    assert (cause.is_of_items, cause.size) == (False, approx(-102 / N))


def test_under_one_name_the_change_is_judged(lake):
    (row,) = lake.compare("new", "new", benchmark="ships")
    assert (row.verdict, row.model_effect, row.judged_effect) == ("worse", 0, approx(-102 / N))


def test_a_revision_that_kept_the_failures_gives_a_verdict_only_after_a_rerun(lake):
    kept = compared(lake, "kept")
    assert kept.common_effect > 0.4
    assert (kept.verdict, kept.model_effect) == ("not_comparable", None)
    rerun = compared(lake, "kept_and_rerun", old_version="1", new_version="2")
    on_kept = compared(lake, "kept_and_rerun")
    assert (rerun.method, rerun.judged_effect) == ("one_bridge", approx(on_kept.delta))


def test_run_noise_is_borrowed_from_other_models_and_named(lake):
    noisy, steady = compared(lake, "noisy"), compared(lake, "steady")
    assert (noisy.verdict, steady.verdict) == ("inconclusive", "better")
    (known,) = caveats(judged(lake, "old", "new", benchmark="noisy"), "run_noise")
    assert [(group.model, len(group.run_ids)) for group in known.repeats] == [("other", 4)]
    assert caveats(judged(lake, "old", "new", benchmark="steady"), "unknown_run_noise")


def test_the_suite_rule_passes_equal_models_that_no_one_benchmark_can(lake):
    each, suite = gated(lake, "x", "y"), gated(lake, "x", "y", suite=True)
    assert (each.outcome, suite.outcome) == ("cannot_tell", "pass")
    assert 0 < each.chance < 0.01
    assert [one.benchmark for one in suite.checks if one.is_excused] == [f"s{n}" for n in range(6)]


def test_one_failing_benchmark_fails_a_suite_unless_it_has_a_wider_limit(project, lake):
    command = ("gate", "z", "--baseline", "x", "--max-drop", 3)
    project.run(*command, "--suite", exit_code=1)
    project.run(*command, "--max-drop", "s1=12")
    assert gated(lake, "x", "z", 3, limits={"s1": 12}).lacking == ["s2", "s3", "s4", "s5"]
    project.run(*command, "--max-drop", "s1=12", "--require", exit_code=3)


@pytest.mark.parametrize("limits", [["s1=2"], ["2", "s1=much"], ["2", "sl=3"], ["2", "s1=-1"]])
def test_a_mistyped_limit_is_refused(project, limits):
    options = [word for limit in limits for word in ("--max-drop", limit)]
    assert "Traceback" not in project.says("gate", "z", "--baseline", "x", *options, exit_code=2)


def test_a_gate_asks_once_whether_any_run_is_set_aside(project, monkeypatch):
    with Lake(project.root) as lake:
        execute = Mock(wraps=lake.tables.execute)
        monkeypatch.setattr(lake.tables, "execute", execute)
        lake.gate("new", baseline="old", max_drop=2)
    assert [call.args[0] for call in execute.call_args_list].count(ANY_WITHOUT_A_SCORE) == 1


def test_a_model_that_is_held_against_itself_lacks_a_second_run(lake):
    summary = lake.gate("old", baseline="old", max_drop=2).summary
    assert "since old has no second run there" in summary
