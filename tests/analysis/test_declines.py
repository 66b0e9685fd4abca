"""Simulated runs of a model that stops guessing, with its declines marked in each format's way."""

import json
from math import sqrt
from statistics import stdev

import numpy as np
import pytest
from pytest import approx

from scorelake import Lake, Recorder
from scorelake.demo import run_from_scores, write_inspect_log, write_lm_eval_log
from scorelake.errors import QueryError
from support.tables import csv_text

GRADES = {"bold": "C" * 60 + "I" * 40, "wary": "C" * 50 + "N" * 10 + "I" * 5 + "N" * 35}
SHARES = {"bold": (0.6, 0.4, 0.0), "wary": (0.5, 0.05, 0.45)}
WORDS = {"C": "CORRECT", "I": "incorrect", "N": "Not_Attempted"}
MARKED = ["column", "unscored", "native", "metrics", "inspect", "refusal", "lm_eval"]


def table_rows(benchmark, cells):
    return [
        [model, benchmark, item, "ab"[item % 2], *cells(grade)]
        for model, grades in GRADES.items()
        for item, grade in enumerate(grades)
    ]


def write_tables(project):
    header = "model benchmark item half score"
    marked = [
        *table_rows("column", lambda grade: [int(grade == "C"), "TRUE" * (grade == "N")]),
        *table_rows("unscored", lambda grade: [{"C": 1, "I": 0, "N": ""}[grade], grade == "N"]),
    ]
    strange = table_rows("strange", lambda grade: [int(grade == "C"), grade * 3])
    project.write("logs/column.csv", csv_text(f"{header} Declined", marked))
    project.write("logs/strange.csv", csv_text(f"{header} declined", strange))
    project.write("logs/words.csv", csv_text(header, table_rows("words", lambda g: [WORDS[g]])))


def write_native(project, model, grades):
    with Recorder(project.logs / f"native-{model}.jsonl", model=model, benchmark="native") as run:
        for item, grade in enumerate(grades):
            run.add(item, {"C": 1, "I": 0, "N": None}[grade], declined=np.bool_(grade == "N"))
    with Recorder(project.logs / f"metrics-{model}.jsonl", model=model, benchmark="metrics") as run:
        names = {"is_correct": "C", "is_incorrect": "I", "is_not_attempted": "N"}
        for item, grade in enumerate(grades):
            run.add(item, {name: grade == letter for name, letter in names.items()})


def simulated(model, grades, benchmark):
    return run_from_scores([int(each == "C") for each in grades], model=model, benchmark=benchmark)


def write_inspect(project, model, grades):
    for benchmark, mark in {"inspect": {"value": "N"}, "refusal": {"reason": "refusal"}}.items():
        path = project.logs / f"{benchmark}-{model}.json"
        log = json.loads(write_inspect_log(path, simulated(model, grades, benchmark)).read_text())
        for sample, grade in zip(log["samples"], grades, strict=True):
            (score,) = sample["scores"].values()
            score |= mark if grade == "N" else {}
        path.write_text(json.dumps(log))


def write_lm_eval(project, model, grades):
    path = write_lm_eval_log(project.logs / model, [simulated(model, grades, "lm_eval")])
    (samples,) = path.parent.glob("samples_*")
    rows = list(map(json.loads, samples.read_text().splitlines()))
    for row, grade in zip(rows, grades, strict=True):
        row |= {"not_attempted": float(grade == "N"), "metrics": [*row["metrics"], "not_attempted"]}
    samples.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    log = json.loads(path.read_text())
    log["results"]["lm_eval"][f"not_attempted,{rows[0]['filter']}"] = SHARES[model][-1]
    log["configs"]["lm_eval"]["metric_list"] += [{"metric": "not_attempted", "aggregation": "mean"}]
    path.write_text(json.dumps(log))


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    write_tables(project)
    for model, grades in GRADES.items():
        for write in (write_native, write_inspect, write_lm_eval):
            write(project, model, grades)
    return project.build()


@pytest.fixture(scope="module")
def lake(project):
    with Lake(project.root) as lake:
        yield lake


def as_tuple(shares):
    return shares.right, shares.wrong, shares.declined


@pytest.mark.parametrize("benchmark", [*MARKED, "words"])
def test_each_format_s_marks_give_the_three_shares(project, lake, benchmark):
    (row,) = lake.compare("bold", "wary", benchmark=benchmark)
    assert (row.delta, row.verdict) == (approx(-0.1), "worse")
    assert as_tuple(row.declines.old) == approx(SHARES["bold"])
    assert as_tuple(row.declines.new) == approx(SHARES["wary"])
    assert row.declines.wrong_effect == approx(-0.35)
    query = "select [share_right, share_wrong, share_declined] from answer_shares('{}')"
    assert project.column(query.format(benchmark)) == [approx(SHARES[m]) for m in ("wary", "bold")]


def test_the_share_that_is_wrong_is_tested_item_by_item(lake):
    (row,) = lake.compare("bold", "wary", benchmark="column", metric="share_wrong")
    assert (row.old_value, row.new_value, row.verdict) == (approx(0.4), approx(0.05), "better")
    by_hand = 1.96 * stdev([-1] * 35 + [0] * 65) / sqrt(100)
    assert (row.judged_high - row.judged_low) / 2 == approx(by_hand, rel=0.1)


@pytest.mark.slow
def test_the_wrong_share_of_a_best_checkpoint_allows_for_its_being_picked(new_project):
    project = new_project()
    for model, step in [("base", None), *(("trained", step) for step in range(1, 9))]:
        with Recorder(project.logs, model=model, benchmark="qa", step=step) as run:
            for item in range(200):
                run.add(item, item < 100 + (step or 0), declined=item >= 190)
    with Lake(project.build().root) as lake:
        (row,) = lake.compare("base", "trained@best")
        (wrong,) = lake.compare("base", "trained@best", metric="share_wrong")
    interval = row.declines.wrong_low, row.declines.wrong_high
    assert interval == approx((wrong.judged_low, wrong.judged_high))
    assert interval == approx((-0.0831, 0.0031), abs=1e-4)


def test_a_gate_on_wrong_answers_stops_the_model_that_guesses(lake):
    rules = {"max_drop": 5, "benchmark": "inspect"}
    assert lake.gate("bold", baseline="wary", **rules).outcome == "pass"
    assert lake.gate("bold", baseline="wary", **rules, metric="share_wrong").outcome == "fail"


def test_a_gate_speaks_of_declines_once_however_many_benchmarks_have_them(lake):
    notes = lake.gate("bold", baseline="wary", max_drop=5).notes
    (said,) = [note for note in notes if "declined" in note]
    assert f"on {len(MARKED) + 1} benchmarks" in said and "rose on" in said and "fell" not in said
    notes = lake.gate("bold", baseline="wary", max_drop=5, benchmark="column").notes
    assert "fell from 45.0% to 0.0%" in notes[-1]


def test_a_slice_has_its_own_shares(lake):
    (row,) = lake.compare("bold", "wary", benchmark="column", where={"half": "a"})
    assert as_tuple(row.declines.new) == approx((25 / 50, 3 / 50, 22 / 50))


def test_a_column_that_is_not_understood_marks_nothing_and_is_named(project, lake):
    (row,) = lake.compare("bold", "wary", benchmark="strange")
    assert row.declines is None
    (message,) = project.column("select message from findings where kind = 'unused_columns'")
    assert "declined" in message
    with pytest.raises(QueryError, match="does not say which replies were declined"):
        lake.compare("bold", "wary", benchmark="strange", metric="share_wrong")


def test_only_the_metric_of_right_answers_is_marked(project):
    marked = project.column(
        "select distinct metric from attempts inner join runs using (run_id) "
        "where benchmark = 'metrics' and is_declined"
    )
    assert marked == ["is_correct"]
