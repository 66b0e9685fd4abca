"""Logs that the real Inspect and lm-eval write during the tests, with known scores."""

import json

import pytest
from inspect_ai.log import read_eval_log
from pytest import approx

from scorelake.readers.files import LogFile
from scorelake.readers.reader import Log
from scorelake.readers.registry import reader_for

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lake(new_project, real_inspect_logs, real_lm_eval_logs):
    return new_project().build(real_inspect_logs, real_lm_eval_logs)


def scores(lake, benchmark, status="complete"):
    rows = lake.rows(
        "select scores.* from scores join runs using (run_id) "
        "where scores.benchmark = $benchmark and status = $status",
        benchmark=benchmark,
        status=status,
    )
    return {row["metric"]: row for row in rows}


def test_inspect_epochs_scorers_and_errors(lake):
    found = scores(lake, "sums")
    figures = {
        m: (row["reported_value"], row["value"], row["n_failed"]) for m, row in found.items()
    }
    assert figures == {
        "includes/accuracy": approx((0.7, 7 / 12, 2)),
        "exact/accuracy": approx((0.5, 5 / 12, 2)),
    }
    assert found["includes/accuracy"]["is_headline"]
    assert all(row["basis"] == "items" for row in found.values())


def test_inspect_metadata_is_what_inspect_itself_reads(lake, real_inspect_logs):
    log = read_eval_log(str(real_inspect_logs / "sums.eval"))
    run = lake.row("from runs where benchmark = 'sums' and status = 'complete'")
    assert (run["model"], run["benchmark_version"], run["repeats"]) == ("mockllm/model", "1", "2")
    assert run["harness_version"] == log.eval.packages["inspect_ai"]
    attempts = lake.rows(
        "from attempts where run_id = $run and metric = 'includes/accuracy'", run=run["run_id"]
    )
    errors = {(sample.id, sample.epoch): bool(sample.error) for sample in log.samples}
    assert {(a["item_id"], a["attempt"]): a["outcome"] == "error" for a in attempts} == errors
    assert len({attempt["cluster"] for attempt in attempts}) == 3


def test_the_same_run_in_both_containers_is_one_run(lake):
    assert sorted(lake.column("select status from runs where benchmark = 'sums'")) == [
        "complete",
        "partial",
    ]


def test_lm_eval_filters_and_groups(lake, real_lm_eval_logs):
    generated = {metric: row["value"] for metric, row in scores(lake, "toy_gen").items()}
    assert generated == approx({"exact_match,strict": 3 / 8, "exact_match,upper": 2 / 8})
    assert scores(lake, "toy_mc")["acc_norm"]["value"] == approx(6 / 8)
    assert scores(lake, "toy_group")["exact_match"]["value"] == approx(3 / 8)
    assert scores(lake, "toy_group", "partial")["exact_match"]["value"] == approx(3 / 6)
    written = json.loads(next(real_lm_eval_logs.glob("full/*/results_*.json")).read_text())
    assert scores(lake, "toy_mc")["acc"]["se"] == approx(
        written["results"]["toy_mc"]["acc_stderr,none"]
    )
    assert set(lake.column("select basis from scores where model = 'toy/dummy'")) == {"items"}


def test_a_limit_a_seed_a_batch_size_or_shuffled_choices_make_no_revision(lake):
    assert lake.rows("from drift") == []
    assert lake.rows("from drift_alerts") == []
    assert lake.column("select n_runs from benchmark_revisions where benchmark = 'capitals'") == [2]


def test_a_group_is_never_counted_beside_its_members(lake):
    counted = set(lake.column("select benchmark from index_contributions"))
    assert "toy_group" in counted and not counted & {"toy_left", "toy_right"}


def test_a_listed_metric_whose_value_is_null_stays_visible(real_lm_eval_logs, tmp_path):
    written = json.loads(next(real_lm_eval_logs.glob("full/*/results_*.json")).read_text())
    written["results"]["toy_mc"]["acc,none"] = None
    path = tmp_path / "results.json"
    path.write_text(json.dumps(written))
    file = LogFile(path)
    (run,) = [run for run in reader_for(file).read(Log(file)) if run.benchmark == "toy_mc"]
    assert {each.metric: each.reported_value for each in run.metrics} == {
        "acc": None,
        "acc_norm": 0.75,
    }
