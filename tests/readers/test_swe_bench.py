import shutil

import pytest

from scorelake.readers import LogError
from support.agent_logs import copy_of, editing, kinds_in, run_in

REPORT = "aviary__owl-2.5.night.v2.json"


@pytest.fixture
def harness_run(tmp_path):
    folder = copy_of("swe-bench", tmp_path)
    shutil.rmtree(folder / "evaluation")
    return folder


@pytest.fixture
def submission(tmp_path):
    return copy_of("swe-bench", tmp_path) / "evaluation/lite/20240101_pilot"


def verdicts_of(run):
    return [(attempt.value, attempt.outcome) for attempt in run.attempts]


def test_the_rate_is_over_the_whole_set_and_not_over_what_was_submitted(harness_run):
    run = run_in(harness_run)
    assert (run.model, run.metrics[0].reported_value) == ("aviary/owl-2.5", 3 / 8)
    evaluated = [(1, "scored")] * 3 + [(0, "scored")] * 2
    assert verdicts_of(run) == [*evaluated, (0, "unparsed"), (None, "error"), (None, "error")]
    assert kinds_in(harness_run) == []


@pytest.mark.parametrize(
    ("name", "model", "kinds"),
    [
        ("owl-2.5-mini.night.json", "owl-2.5-mini", []),
        ("owl.night_1.2.json", "owl", []),
        ("owl.v2.night.json", "owl.v2", ["guessed_model"]),
        ("gold.check.json", "gold", ["reference_run"]),
        ("renamed.json", None, []),
    ],
)
def test_without_the_logs_the_model_comes_from_the_file_name(harness_run, name, model, kinds):
    shutil.rmtree(harness_run / "logs")
    (harness_run / REPORT).rename(harness_run / name)
    assert (run_in(harness_run).model, kinds_in(harness_run)) == (model, kinds)


def test_instance_reports_alone_make_one_run_with_a_warning(harness_run):
    (harness_run / REPORT).unlink()
    run = run_in(harness_run)
    assert (run.model, verdicts_of(run)) == ("aviary/owl-2.5", [(1, "scored"), (0, "scored")])
    assert kinds_in(harness_run) == ["no_run_report"]


def test_an_instance_that_contradicts_the_report_is_a_finding(harness_run):
    with editing(next(harness_run.rglob("acme__shop-1/report.json"))) as instance:
        instance["acme__shop-1"]["resolved"] = False
    assert kinds_in(harness_run) == ["score_mismatch"]


def test_a_submission_is_named_by_its_items_and_not_by_its_folder(submission):
    run = run_in(submission)
    assert (run.model, run.metrics[0].reported_value) == ("Pilot + Owl 1", 1 / 5)
    assert run.benchmark.startswith("swe-bench-5-")
    unusable = [(0, "unparsed")] * 2
    assert verdicts_of(run) == [(1, "scored"), (0, "scored"), (None, "timeout"), *unusable]


def test_a_submission_that_lists_no_misses_needs_its_folder_for_a_denominator(submission):
    (submission / "metadata.yaml").write_text("info:\n  name: Pilot 2\n")
    with editing(submission / "results/results.json") as results:
        del results["generated"]
    run = run_in(submission)
    assert (run.model, run.benchmark, run.attempts) == ("Pilot 2", "swe-bench-lite", ())
    assert (run.metrics[0].reported_value, kinds_in(submission)) == (1 / 300, ["assumed_size"])
    with pytest.raises(LogError, match="not out of how many"):
        run_in(submission.rename(submission.parents[2] / "moved"))


def test_set_and_aliases_replace_the_names_that_were_worked_out(project):
    folder = copy_of("swe-bench", project.logs)
    of_submission = run_in(folder / "evaluation").benchmark
    named = {"path": f"logs/swe-bench/{REPORT}", "set": {"benchmark": "shop", "model": "owl"}}
    project.settings(
        sources=[{"path": "logs"}, named], benchmarks={"old_shop": {"aliases": [of_submission]}}
    )
    rows = project.build().rows("select model, benchmark, value from scores order by value")
    found = [tuple(row.values()) for row in rows]
    assert found == [("Pilot + Owl 1", "old_shop", 1 / 5), ("owl", "shop", 3 / 8)]
    assert project.findings("set_overruled") == []
