"""A slice is held against a benchmark of its own, whose simulated logs have only those items."""

import json
import random
import re
from pathlib import Path

import pytest
from pytest import approx

from scorelake import Lake, compare
from scorelake.demo import run_from_scores, write_lm_eval_log
from scorelake.errors import QueryError
from support.native_logs import write_run
from support.tables import csv_text

HEADER = "model benchmark benchmark_version shots date item input target score subject level"
SUBJECTS = ("law", "history", "physics")
LAW = ("--where", "subject=law")
GATE = ("gate", "b", "--baseline", "a", "--max-drop", 5)
NAMES = {"benchmark", "summary", "slice", "next_step", "next_commands", "reason", "caveats"}
NAMES |= {"warnings", "changes", "old_revision_id", "new_revision_id"}
MEMBERS = {
    "a": {"small": [1, 1, 0, 0], "large": [1] * 8 + [0] * 8, "third": [1, 0] * 5},
    "b": {"small": [1, 1, 1, 1], "large": [1] * 4 + [0] * 12, "third": [1] * 6 + [0] * 4},
}
GROUPS = {"macro": ("small", "large", "third"), "micro": ("small", "large", "third")}
GROUPS |= {"macro_two": ("small", "large"), "micro_two": ("small", "large")}


def rows_of(benchmark, model, *, version=1, shots=0, day=1, items=range(150), failing=()):
    draws = random.Random(f"{benchmark} {model} {shots} {day}")
    for item in items:
        subject = SUBJECTS[item % 3]
        rate = 0.3 if (model, subject) == ("b", "law") else 0.7
        score = "" if item in failing else int(draws.random() < rate)
        run = [model, benchmark, version, shots, f"2026-01-0{day}"]
        yield [*run, item, f"question {item}", "AB"[item % 2], score, subject, item % 5]


DESIGNS = {
    "plain": [{"model": "a"}, {"model": "b"}],
    "failures": [{"model": "a", "failing": (0, 1, 4, 7)}, {"model": "b", "failing": (3, 6, 2)}],
    "repeats": [{"model": model, "day": day} for model in "abc" for day in (1, 2, 3)],
    "bridged": [
        {"model": "a", "day": 3},
        {"model": "a", "shots": 5, "version": 2, "items": range(30, 180)},
        {"model": "b", "shots": 5, "version": 2, "items": range(30, 180)},
    ],
    "borrowed": [
        {"model": "a"},
        {"model": "b", "shots": 5},
        *({"model": model, "shots": shots} for model in "cdefg" for shots in (0, 5)),
    ],
}


def write_groups(project, model, has_samples=True):
    members = MEMBERS[model[0]]
    runs = [run_from_scores(s, model=model, benchmark=name) for name, s in members.items()]
    path = write_lm_eval_log(project.logs / model, runs)
    log = json.loads(path.read_text())
    (metric,) = [key for key in log["results"]["small"] if key.startswith("exact_match,")]
    for group, names in GROUPS.items():
        scores = [members[name] for name in names]
        pooled = sum(map(sum, scores)) / sum(map(len, scores))
        mean = sum(sum(each) / len(each) for each in scores) / len(scores)
        log["results"][group] = {metric: pooled if group.startswith("micro") else mean}
    path.write_text(json.dumps(log | {"group_subtasks": GROUPS}))
    for samples in () if has_samples else path.parent.glob("samples_*"):
        samples.unlink()


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    for name, runs in DESIGNS.items():
        rows = [row for run in runs for row in rows_of(name, **run)]
        only = [[row[0], f"{name}_law", *row[2:-2]] for row in rows if row[-2] == "law"]
        project.write(f"logs/{name}.csv", csv_text(HEADER, rows))
        project.write(f"logs/{name}_law.csv", csv_text(HEADER.rsplit(" ", 2)[0], only))
    write_run(project, "fieldless", [1] * 150, model="bare", benchmark="mixed")
    keyed = [
        ["d", "mixed", *row[2:7], f"answer {row[5]}", *row[8:]] for row in rows_of("plain", "a")
    ]
    both = [*keyed, *rows_of("wide", "d"), *rows_of("wide", "bare"), *rows_of("total", "d")]
    project.write("logs/more.csv", csv_text(HEADER, both))
    project.write("logs/totals.csv", "model,benchmark,score,n\nbare,total,0.7,150\n")
    for model in "ab":
        write_groups(project, model)
        write_groups(project, f"{model}_total", has_samples=False)
    project.index("all", 1, [{"benchmark": "plain"}])
    return project.build()


def figures(row):
    return {name: value for name, value in row.items() if name not in NAMES and "_ids" not in name}


def assert_alike(found, expected):
    assert figures(found) == {
        name: approx(value) if isinstance(value, float) else value
        for name, value in figures(expected).items()
    }


@pytest.mark.parametrize("design", DESIGNS)
def test_a_slice_is_compared_as_logs_with_only_its_items_are(project, design):
    versions = ("--old-version", 1) if design == "bridged" else ()
    (found,) = project.json("compare", "a", "b", "--benchmark", design, *LAW, *versions)
    (expected,) = project.json("compare", "a", "b", "--benchmark", f"{design}_law", *versions)
    assert_alike(found, expected)
    assert (found["slice"], expected["slice"]) == (["subject=law"], None)
    assert f"on {design} (subject=law)" in found["summary"]
    if design != "bridged":
        assert found["caveats"] == expected["caveats"]


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("max_drop", [5, 70])
def test_a_slice_is_gated_as_logs_with_only_its_items_are(project, design, max_drop):
    with Lake(project.root) as lake:
        rules = {"baseline": "a", "max_drop": max_drop}
        (found,) = lake.gate("b", **rules, benchmark=design, where={"subject": "law"}).checks
        (expected,) = lake.gate("b", **rules, benchmark=f"{design}_law").checks
    assert (found.outcome, found.reason) == (expected.outcome, expected.reason)
    assert (found.low, found.high) == approx((expected.low, expected.high))


def test_edits_outside_a_slice_are_no_change_to_it(tmp_path):
    paths = []
    for model in "ab":
        rows = list(rows_of("edited", model))
        rows[1][6] += model
        paths.append(tmp_path / f"{model}.csv")
        paths[-1].write_text(csv_text(HEADER, rows))
    found = [compare(*paths, where={"subject": each})[0] for each in SUBJECTS]
    assert [row.what_changed for row in found] == ["model", "both", "model"]
    assert "changed too" not in found[0].summary


def test_fields_are_met_together_and_values_in_turn(project):
    where = ("--where", "Subject=LAW", "--where", "subject=history", "--where", "level=0")
    (row,) = project.json("compare", "a", "b", "--benchmark", "plain", *where)
    scores = [r[-3] for r in rows_of("plain", "b") if r[-2] != "physics" and r[-1] == 0]
    assert (row["n_common"], row["new_value"]) == (20, approx(sum(scores) / 20))
    assert row["slice"] == ["subject=law", "subject=history", "level=0"]


def test_the_key_is_a_field_too(project):
    (row,) = project.json("compare", "a", "b", "--benchmark", "plain", "--where", "target=A")
    assert row["n_common"] == 75


def test_too_many_keys_make_no_field_and_the_error_says_why(new_project):
    keyed = new_project()
    rows = [
        f"{model},{item},question {item},key {item},1\n" for model in "ab" for item in range(30)
    ]
    keyed.write("logs/quiz.csv", "".join(["model,item,input,target,score\n", *rows]))
    said = keyed.build().says("compare", "a", "b", "--where", "target=key 1", exit_code=2)
    assert "at most 12 short keys" in said


def test_one_side_s_field_serves_both(project):
    law = [row[-3] for row in rows_of("plain", "a") if row[-2] == "law"]
    (row,) = project.json("compare", "bare", "d", "--benchmark", "mixed", *LAW)
    assert (row["n_common"], row["old_value"], row["new_value"]) == (50, 1, approx(sum(law) / 50))


@pytest.mark.parametrize("group", ["macro", "micro"])
def test_a_group_s_slice_is_the_group_of_those_members(project, group):
    where = ("--where", "subtask=small", "--where", "subtask=large")
    (found,) = project.json("compare", "a", "b", "--benchmark", group, *where)
    (expected,) = project.json("compare", "a", "b", "--benchmark", f"{group}_two")
    assert_alike(found, expected)


def test_benchmarks_without_the_items_are_named(project):
    rows = project.json("compare", "a", "b", *LAW)
    assert {row["benchmark"] for row in rows} == set(DESIGNS)
    assert all(f"{name}_law" in rows[0]["warnings"][0] for name in DESIGNS)
    said = project.says(*GATE, *LAW, exit_code=1)
    assert "Not judged, since no item there has subject=law: borrowed_law, " in said


def test_a_candidate_with_only_a_total_cannot_pass_on_the_other_benchmarks(project):
    arguments = ("gate", "bare", "--baseline", "d", "--max-drop", 100, *LAW)
    checks = {row["benchmark"]: row for row in project.json(*arguments, exit_code=3)}
    assert (checks["wide"]["outcome"], checks["total"]["outcome"]) == ("pass", "cannot_tell")
    assert checks["total"]["slice"] == ["subject=law"]


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"where": {"subjet": "law"}}, "Did you mean 'subject'"),
        ({"where": {"subject": "lwa"}}, "No item has subject=lwa"),
        ({"where": {"subject": []}}, "No item meets"),
        ({"where": {"subject": "law", "subtask": "small"}}, "No item meets"),
        ({"where": {"subject": "law"}, "benchmark": "plain_law"}, "no field 'subject'"),
        ({"where": {"subject": "law"}, "index": "all"}, "takes no --where"),
    ],
)
def test_what_cannot_be_sliced_is_refused(project, asked, said):
    with Lake(project.root) as lake, pytest.raises(QueryError, match=said):
        lake.compare("a", "b", **asked)


def test_totals_never_pass_for_a_slice(project):
    said = project.says("compare", "d", "bare", "--benchmark", "total", *LAW, exit_code=2)
    assert "only the total of bare on total" in said


@pytest.mark.parametrize("suffix", ["", "_total"])
@pytest.mark.parametrize(
    ("group", "effects"),
    [
        ("macro", {"small": 0.5 / 3, "large": -0.25 / 3, "third": 0.1 / 3}),
        ("micro", {"large": -4 / 30, "small": 2 / 30, "third": 1 / 30}),
    ],
)
def test_a_group_s_subtasks_add_up_to_its_change(project, group, effects, suffix):
    with Lake(project.root) as lake:
        (row,) = lake.compare(f"a{suffix}", f"b{suffix}", benchmark=group)
    assert [each.benchmark for each in row.subtasks] == list(effects)
    assert [each.effect for each in row.subtasks] == approx(list(effects.values()))
    assert sum(effects.values()) == approx(row.delta)
    (large,) = [each for each in row.subtasks if each.benchmark == "large"]
    assert (large.n_items, large.old_value, large.new_value) == (16, 0.5, 0.25)


def test_the_terminal_lists_the_subtasks_of_the_slice(project):
    where = ("--where", "subtask=small", "--where", "subtask=large")
    said = project.says("compare", "a", "b", "--benchmark", "micro", *where)
    assert "large 16 50.00 25.00 -20.00 small 4 50.00 100.00 +10.00" in said


def test_the_manual_s_query_gives_each_slice_s_score(project):
    manual = (Path(__file__).parents[2] / "docs" / "items.md").read_text()
    (query,) = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    rows = {(r["model"], r["benchmark"], r["value"]): r for r in project.json("sql", query)}
    law = [row[-3] for row in rows_of("plain", "b") if row[-2] == "law"]
    found = rows["b", "plain", "law"]
    assert (found["n_items"], found["score"]) == (50, approx(sum(law) / 50))
