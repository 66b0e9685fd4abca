"""What `compare` and `gate` say. The runs are simulated."""

from dataclasses import replace
from typing import get_args, get_type_hints

import pytest

from scorelake import Lake
from scorelake.analysis.changes import Change
from scorelake.analysis.compare.facts import Asked, Caveat, CaveatCode, LeftOut, WarningCode
from scorelake.analysis.compare.restated import RestatedBetween
from scorelake.analysis.compare.steps import Goal, NextStep, Order, Reach, StepCode
from scorelake.analysis.gate.reasons import Reason, ReasonCode
from scorelake.analysis.set_aside import SetAside
from scorelake.sentences.compare.caveats import describe_caveat
from scorelake.sentences.compare.gate import describe_reason
from scorelake.sentences.compare.steps import describe_steps
from support.facts import gated, judged
from support.native_logs import passing, write_run

SET_ASIDE = SetAside(
    run_id="r1", model="b", benchmark="qa", set_aside_reason="it broke", source_path="logs/r1"
)
OF_LABELS = {"add_labels", "corrected_scores"}
"""These need a lake with labels, and are tried in tests/judging."""
WITH_ORDERS = ("run_", "retry_", "rescore", "log_", "supply_")


@pytest.fixture(scope="module")
def project(new_project):
    project, days = new_project(), iter(range(1000))

    def run(benchmark, model, scores, **fields):
        day = next(days)
        write_run(project, f"r{day}", scores, benchmark=benchmark, model=model, day=day, **fields)

    for model, version, n_right in [("a", 1, 60), ("b", 1, 80), ("a", 2, 58), ("b", 2, 40)]:
        run(
            "strict",
            model,
            passing(n_right, 100),
            benchmark_version=str(version),
            prompt="Q",
            scoring_method=f"s{version}",
        )
    run("steady", "a", passing(50, 100))
    run("steady", "b", passing(70, 100))
    for version in (1, 2):
        strict = {"benchmark": "strict", "version": str(version)}
        project.index("all", version, [strict, {"benchmark": "steady"}])
    for name, old, new in [
        ("shots", {"shots": 0}, {"shots": 1}),
        ("bos", {}, {"settings": {"add_bos_token": True}}),
        ("unknown", {"settings": {"frob": 1}}, {"settings": {"frob": 2}}),
        ("weights", {"settings": {"gguf_file": "q2"}}, {"settings": {"gguf_file": "q8"}}),
        (
            "pattern",
            {"scoring_method": "loose", "reply": "r{}"},
            {"scoring_method": "tight", "reply": "r{}"},
        ),
    ]:
        run(name, "m", passing(32), **old)
        run(name, "m", passing(21), **new)
    run("unbridged", "a", passing(10), shots=0)
    run("unbridged", "b", passing(30), shots=1)
    run("half_bridged", "a", passing(20), shots=0)
    run("half_bridged", "b", passing(21), shots=0)
    run("half_bridged", "b", passing(10), shots=1)
    run("outage", "m", passing(80, 100))
    run("outage", "m", [None] * 30 + passing(50, 70))
    for model, extra in (("a", 0), ("b", 1)):
        run("latency", model, [10.0 + extra, 20.0 + 2 * extra] * 20)
        run("unsigned", model, [10.0 + extra, 20.0 + 2 * extra] * 20)
    for number in range(15):
        run(f"t{number:02}", "x", passing(20), n_dataset=40)
        run(f"t{number:02}", "y", passing(10, 10), n_dataset=40)
    project.write("logs/bare.csv", "model,benchmark,score\np,u,.9\nq,u,.6\np,v,.8\nq,v,.5\n")
    project.index("many", 1, [{"benchmark": f"t{number:02}"} for number in range(3)])
    project.settings(benchmarks={"latency": {"higher_is_better": False}})
    return project.build()


@pytest.fixture(scope="module")
def lake(project):
    with Lake(project.root) as opened:
        yield opened


def test_an_index_that_changed_names_what_cost_the_most(lake):
    assert lake.compare("a", "b", index="all@2", old_version="1")[0].summary == (
        "b looks level with a on all, but the test changed. On the old test it is 20.0 points "
        "better, and on the new one it is 1.0 points better, which could be noise. Most of the "
        "loss comes from the change to the scorer (s1 -> s2) in strict."
    )


@pytest.mark.parametrize(
    ("benchmark", "said"),
    [
        ("shots", "on shots, and the model did not change: `shots` (0 -> 1) did."),
        ("bos", "on bos, and the model did not change: `add_bos_token` (switched on) did."),
        ("unknown", "on unknown. The likely cause is a change to `frob` (1 -> 2)."),
        (
            "pattern",
            "on pattern, and the model did not change: the scorer (loose -> tight) did. "
            "11 identical replies scored otherwise.",
        ),
    ],
)
def test_a_move_of_one_model_opens_with_its_cause(lake, benchmark, said):
    assert lake.compare("m", "m", benchmark=benchmark)[0].summary == f"m is down 27.5 points {said}"


@pytest.mark.parametrize(
    ("old", "new", "benchmark", "said"),
    [
        ("m", "m", "weights", "m is worse than its earlier version (gguf_file: q2 -> q8)"),
        ("m", "m", "outage", "but 30 attempts of the new run failed, and the failure policy"),
        ("a", "b", "half_bridged", "2.5 points better, which could be noise. Nothing measures it"),
        ("a", "b", "unsigned", "beyond noise, but nothing says whether higher is better"),
    ],
)
def test_a_summary_says_what_limits_it(lake, old, new, benchmark, said):
    assert said in lake.compare(old, new, benchmark=benchmark)[0].summary


def test_a_next_step_names_the_setting(lake):
    (row,) = lake.compare("a", "b", benchmark="unbridged")
    assert row.next_step.startswith("To settle it, run a on unbridged with 1 shot, as in logs/")


def test_a_limit_is_stated_in_the_metrics_units_and_direction(lake):
    passed, failed = (
        lake.gate("b", baseline="a", benchmark="latency", max_drop=limit) for limit in (20, 0.5)
    )
    assert passed.summary.startswith("Pass: a rise of more than 20 (in the units of score)")
    assert passed.notes[0].endswith("is as large as the baseline's whole score.")
    assert failed.checks[0].reason.startswith("the rise is beyond noise")


def test_gaps_with_no_interval_are_not_called_small(project):
    said = project.says("compare", "p", "q")
    assert "q is of unknown standing (no interval is known) on 2." in said


def test_what_holds_for_many_benchmarks_is_said_once(lake):
    notes = lake.gate("y", baseline="x", max_drop=20).notes
    (partial,) = (note for note in notes if "The new run is partial" in note)
    assert partial.startswith("t00, t01, t02, t03 and 11 others: ")
    (check,) = lake.gate("y", baseline="x", max_drop=20, index="many").checks
    assert check.next_step.startswith("Run y on all the items of t00, t01 and t02.")


@pytest.mark.parametrize(
    ("arguments", "exit_code"),
    [(("compare", "x", "y"), 0), (("gate", "y", "--baseline", "x", "--max-drop", 20), 3)],
)
def test_a_long_answer_is_cut_unless_all_is_asked_for(project, arguments, exit_code):
    short, whole = (
        project.run(*arguments, *a, exit_code=exit_code).stdout for a in ([], ["--all"])
    )
    assert len(short.splitlines()) <= 45 and "t14" not in short
    assert short.splitlines()[-1].startswith("Add --all for 3 more rows")
    assert "t14" in whole and "--all" not in whole


def is_worded(said):
    return len(said) > 15 and "None" not in said and "{" not in said


def test_every_code_has_words(lake):
    analysis = judged(lake, "a", "b", benchmark="steady").analysis
    old, new, changes = analysis.old, analysis.new, [Change("shots", "0", "1")]
    for code in {*get_args(StepCode)} - OF_LABELS:
        orders = [Order(old, new, new)] if code.startswith(WITH_ORDERS) else []
        step = NextStep(code, analysis, orders, [old], new, changes, "f1", 3, 9, [2])
        step = replace(step, goal=Goal("find_difference", 0.1), reach=Reach("limit", 0.1, 0.2))
        assert is_worded(describe_steps([step], [])), code
    restated = RestatedBetween(None, None, 3, 0.02, is_own=False, is_general=True)
    for code in {*get_args(WarningCode), *get_args(CaveatCode)} - OF_LABELS:
        caveat = Caveat(code, verdict="worse", run_id="r1", changes=changes, set_aside=SET_ASIDE)
        caveat = replace(caveat, effect=analysis.terms.common, runs=[old, new])
        failed = replace(analysis, new=replace(new, n_failed=1, step=5), restated=restated)
        assert is_worded(describe_caveat(caveat, failed)), code
    (check,) = gated(lake, "a", "b", benchmark="steady").checks
    for code in get_args(ReasonCode):
        reason = Reason(code, set_aside=SET_ASIDE if code == "set_aside" else None)
        if code != "left_out":
            assert is_worded(describe_reason(replace(check, reason=reason), Asked())), code
    asked = Asked(slice=["subject=law"], share="share_wrong")
    for code in get_args(get_type_hints(LeftOut)["code"]):
        reason = Reason("left_out", left_out=LeftOut(code, new, is_one_sided=True))
        assert is_worded(describe_reason(replace(check, reason=reason), asked)), code
