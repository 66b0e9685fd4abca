from dataclasses import replace
from datetime import UTC, datetime

import pytest
from pytest import approx

from scorelake import Lake
from scorelake.analysis.breakdown.breakdown import break_down
from scorelake.analysis.compare.sides import Scope
from scorelake.api.sides import open_sides
from scorelake.demo import Answer, SimulatedRun, make_items, write_inspect_log
from support.facts import codes, judged, to_run, warnings
from support.tables import csv_text, item_table

ITEMS = make_items(100)


def first(n, of=100):
    return [1] * n + [0] * (of - n)


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()

    def log(benchmark, model, scores, items=None, **fields):
        name = "-".join(map(str, [benchmark, model, *fields.values()]))
        project.log(name, scores, items, benchmark=benchmark, model=model, **fields)

    log("close", "a", [0] * 8 + [1] * 2 + [1] * 45 + [0] * 45)
    log("close", "b", [1] * 8 + [0] * 2 + [1] * 45 + [0] * 45)
    log("clear", "a", first(70))
    log("clear", "b", first(40))
    old = make_items(8)
    new = [*old[:4], replace(old[4], question="Reworded?"), *make_items(5, start=20)]
    log("split", "a", [1, 0, 0, 1, 0, 1, 1, 1], old)
    log("split", "b", [1, 1, 0, 1, 1, 0, 0, 0, 0, 1], new, version=2)

    bridged = {("a", 1): 60, ("a", 2): 50, ("b", 1): 62, ("b", 2): 58}
    absent = {"both": [], "one": [("b", 1)], "none": [("b", 1), ("a", 2)]}
    for benchmark, missing in absent.items():
        for (model, version), n in bridged.items():
            if (model, version) not in missing:
                log(benchmark, model, first(n), version=version, prompt=f"v{version} {{question}}")
    borrowed = {("a", 1): 60, ("b", 2): 58}
    for peer, (before, after) in {"p": (50, 44), "q": (70, 60), "r": (30, 22)}.items():
        borrowed |= {(peer, 1): before, (peer, 2): after}
    for (model, version), n in borrowed.items():
        log("borrowed", model, first(n), version=version, prompt=f"v{version} {{question}}")

    twice_scored = [
        [Answer(f"x{at}", (a, b))]
        for at, (a, b) in enumerate(zip(first(60), first(50), strict=True))
    ]
    run = SimulatedRun(ITEMS, twice_scored, "a", "rescored", scorers=("includes", "match"))
    write_inspect_log(project.logs / "rescored.eval", run)
    log("rescored", "b", first(58), version=2, scorers=("match",))
    log("rounded", "a", [0.5, 0.5, 0.5, 0.5])
    log("rounded", "b", [0.5 + 1e-10, 0.5 - 1e-10, 0.5 + 1e-6, 0.25])
    log("outage", "a", first(80))
    log("outage", "b", [None] * 30 + first(50, of=70))
    for number, n in ((1, 70), (2, 40)):
        started_at = datetime(2026, 1, number, tzinfo=UTC)
        project.log(
            f"overnight{number}", first(n), benchmark="overnight", model="c", started_at=started_at
        )

    anchors = zip("pqrst", (0.2, 0.4, 0.5, 0.6, 0.8), (0.1, 0.25, 0.4, 0.45, 0.7), strict=True)
    totals = [
        (m, "linked", v, score, "") for m, *scores in anchors for v, score in enumerate(scores, 1)
    ]
    totals += [("a", "linked", 1, 0.55, ""), ("b", "linked", 2, 0.6, "")]
    totals += [("a", "totals", 1, 0.5, 1000), ("b", "totals", 1, 0.6, 1000)]
    totals += [("a", "bare", 1, 0.1, ""), ("b", "bare", 1, 0.9, "")]
    project.write("logs/totals.csv", csv_text("model benchmark benchmark_version score n", totals))
    seconds = {("a", "seconds"): [5, 6, 7, 8, 9, 10], ("b", "seconds"): [9, 11, 11, 13, 13, 15]}
    project.write(
        "logs/seconds.csv",
        item_table(seconds | {(m, "latency"): v for (m, _), v in seconds.items()}),
    )
    project.settings(
        models={"b": {"succeeds": "a"}}, benchmarks={"latency": {"higher_is_better": False}}
    )
    return project.build()


@pytest.fixture(scope="module")
def lake(project):
    with Lake(project.root) as opened:
        yield opened


@pytest.fixture(scope="module")
def compare(lake):
    return lambda benchmark, **options: lake.compare("a", "b", benchmark=benchmark, **options)[0]


def test_a_small_paired_difference(compare):
    row = compare("close")
    found = (row.delta, row.p_value, row.model_low, row.model_high, row.model_p_value)
    assert found == approx((0.06, 0.109375, -0.008691, 0.128691, 0.086180), abs=1e-6)
    assert (row.what_changed, row.n_wins, row.n_losses) == ("model", 8, 2)
    assert [compare("close", margin=m).verdict for m in (5, 13)] == ["inconclusive", "equivalent"]


def test_the_split_into_item_sets(compare):
    row = compare("split")
    terms = (row.removed_effect, row.added_effect, row.edited_effect, row.common_effect)
    assert (row.old_value, row.new_value, *terms) == approx((0.625, 0.5, -0.225, -0.3, 0.15, 0.25))


def test_bridges_tell_model_from_setup(lake, compare):
    rows = [compare(name, old_version="1", new_version="2") for name in ("both", "one", "none")]
    found = [(row.model_effect, row.setup_effect, row.interaction_effect) for row in rows]
    assert found == [approx((0.05, -0.07, 0.06)), approx((0.08, -0.1, None)), (None, None, None)]
    sides = [(row.model_effect_old, row.model_effect_new, row.judged_effect) for row in rows]
    assert sides == [approx((0.02, 0.08, 0.08)), approx((None, 0.08, 0.08)), (None, None, None)]
    assert rows[2].verdict == "not_comparable"
    (step,) = judged(lake, "a", "b", benchmark="none").steps
    assert (step.code, to_run([step])) == ("run_under_new_setup", ["a"])
    assert step.orders[0].task_of.benchmark_version == "2"


def test_without_versions_two_models_meet_on_the_newest_revision_that_both_have(compare):
    row = compare("both")
    assert (row.old_version, row.what_changed, row.delta) == ("2", "model", approx(0.08))


def test_a_log_scored_by_two_scorers_is_a_bridge(compare):
    row = compare("rescored")
    assert (row.method, row.model_effect, row.setup_effect) == (
        "one_bridge",
        approx(0.08),
        approx(-0.1),
    )


def test_borrowed_bridges_give_an_estimate_and_no_verdict(compare):
    row = compare("borrowed")
    assert (row.setup_effect, row.model_effect) == approx((-0.08, 0.06))
    assert (row.method, row.verdict) == ("assumed_transfer", "inconclusive")


def test_totals_across_versions_get_a_labelled_prediction(project, compare):
    row = compare("linked")
    prediction = (row.predicted_old_value, row.predicted_low, row.predicted_high)
    assert prediction == approx((0.418426, 0.328379, 0.511301), abs=1e-6)
    assert (row.model_effect, row.verdict) == (None, "not_comparable")
    assert "Prediction, not a measurement" in project.says(
        "compare", "a", "b", "--benchmark=linked"
    )


def test_totals_need_their_uncertainty_for_a_verdict(compare):
    assert (compare("totals").verdict, compare("totals").paired_by) == ("better", "none")
    assert (compare("bare").verdict, compare("bare").p_value) == ("inconclusive", None)


def test_a_verdict_needs_the_metrics_direction(lake, compare):
    assert compare("latency").verdict == "worse"
    assert compare("seconds").verdict == "inconclusive"
    assert codes(judged(lake, "a", "b", benchmark="seconds").steps) == ["declare_direction"]


def test_a_verdict_that_rests_on_the_failure_policy_says_so(lake, compare):
    assert compare("outage").verdict == "worse"
    outage = judged(lake, "a", "b", benchmark="outage")
    assert [(each.code, each.verdict) for each in warnings(outage)] == [
        ("failures_decide", "identical")
    ]
    assert outage.analysis.new.n_failed == 30
    assert compare("clear").warnings == []


def test_a_model_is_never_worse_than_itself(project):
    (row,) = project.json("compare", "c", "c")
    assert (row["what_changed"], row["method"], row["model_effect"]) == (
        "neither",
        "unexplained",
        None,
    )
    assert row["delta"] == approx(-0.3)


def test_a_report_is_holm_adjusted_and_is_what_the_table_stores(project):
    rows = project.json("compare", "a", "b")
    stored = project.rows(
        "from comparisons where old_model = 'a' and new_model = 'b' order by benchmark"
    )
    assert rows == stored
    tested = sorted(
        (row for row in rows if row["model_p_value"] is not None),
        key=lambda row: row["model_p_value"],
    )
    assert tested[0]["adjusted_p_value"] == approx(len(tested) * tested[0]["model_p_value"])


@pytest.mark.parametrize(
    ("new", "old", "benchmark", "max_drop", "exit_code"),
    [
        ("b", "a", "close", 1, 0),
        ("a", "b", "close", 1, 3),
        ("a", "b", "close", 13, 0),
        ("b", "a", "clear", 2, 1),
        ("b", "a", "none", 50, 3),
        ("b", "a", "borrowed", 50, 3),
        ("b", "a", "bare", 2, 3),
        ("b", "a", "latency", 1, 1),
        ("c", "c", "overnight", 2, 1),
        ("a", "a", "rescored", 2, 2),
        ("b", "a", "close", -1, 2),
    ],
)
def test_the_gate_passes_only_on_evidence(project, new, old, benchmark, max_drop, exit_code):
    arguments = ("gate", new, "--baseline", old, "--benchmark", benchmark, "--max-drop", max_drop)
    said = project.says(*arguments, exit_code=exit_code)
    assert exit_code == 2 or said.startswith({0: "Pass", 1: "Fail", 3: "Cannot tell"}[exit_code])


def test_a_log_file_is_gated_against_the_lake_without_being_stored(project, tmp_path):
    candidate = SimulatedRun(ITEMS, [[Answer("", score)] for score in first(30)], "d", "clear")
    path = write_inspect_log(tmp_path / "candidate.eval", candidate)
    command = ("gate", path, "--baseline", "a", "--max-drop", 2, "--format", "markdown")
    comment = project.run(*command, exit_code=1).stdout
    assert comment.startswith("**Fail: d is worse than a on clear, by 40.0 points. Not judged")
    assert "**\n\n| benchmark |" in comment
    assert project.rows("from runs where model = 'd'") == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("a", "bb"), "no model 'bb'. Did you mean 'b'?"),
        (("a", "b", "--benchmark", "clos"), "Did you mean 'close'"),
        (
            ("a", "b", "--benchmark", "close", "--old-version", "7"),
            "no score on version 7 of close",
        ),
        (("a", "c"), "share no benchmark"),
        (("a", "nowhere.eval"), "nowhere.eval: is not a file"),
    ],
)
def test_a_mistaken_question_gets_a_way_forward(project, arguments, said):
    assert said in project.says("compare", *arguments, exit_code=2)


def test_compare_items_and_breakdown_agree_on_which_items_moved(lake):
    (row,) = lake.compare("a", "b", benchmark="rounded")
    assert (row.n_wins, row.n_losses) == (1, 1)
    assert len(lake.items("a", "b", benchmark="rounded")) == 2
    with open_sides(lake.project, None, lambda: lake.evidence, "a", "b", Scope("rounded")) as sides:
        assert break_down(sides.evidence, sides.item_pairs()).parts.n_moved == 2
