from dataclasses import replace
from datetime import UTC, datetime

import pytest
from pytest import approx

from scorelake import Lake
from scorelake.analysis.drift.rescoring import count_rescored_outputs
from scorelake.demo import (
    Answer,
    SimulatedRun,
    make_items,
    run_from_scores,
    write_inspect_log,
    write_lm_eval_log,
)
from support.native_logs import passing, write_run

ITEMS = make_items(10)
HALF = [1, 0] * 5


def day(number):
    return datetime(2026, 1, number, tzinfo=UTC)


def renumbered(items):
    return [replace(item, id=position) for position, item in enumerate(items)]


@pytest.fixture(scope="module")
def lake(new_project):
    project = new_project()

    def log(benchmark, number, scores=HALF, items=ITEMS, **fields):
        fields = {"benchmark": benchmark, "started_at": day(number)} | fields
        project.log(f"{benchmark}-{number}", scores, items, **fields)

    edited = [
        replace(ITEMS[1], question="Reworded?"),
        replace(ITEMS[2], target="new key"),
        *ITEMS[3:],
        *make_items(1, start=50),
    ]
    log("stable_ids", 1)
    log("stable_ids", 2, items=edited)
    log("positions", 1, items=renumbered(ITEMS))
    log("positions", 2, items=renumbered(edited))
    log("calm", 1)
    log("calm", 2, HALF[::-1], renumbered(ITEMS[::-1]), seed=9, harness_version="9.9")
    log("calm", 3, limit=4)
    log("calm", 4, model="sim/other", temperature=1.0)
    twins = [replace(item, question="Solve the task.", target="done") for item in ITEMS]
    log("twins", 1, items=twins)
    log("twins", 2, items=twins, limit=3)
    log("subsets", 1, limit=3)
    log("subsets", 2, HALF[::-1], ITEMS[::-1], limit=3)
    log("bumped", 1)
    log("bumped", 2, version=2)
    log("reprompted", 1)
    log("reprompted", 2, prompt="Be brief. {question}")
    log("second_scorer", 1, scorers=("includes",))
    log("second_scorer", 2, scorers=("match", "includes"))
    log("two_formats", 1)
    write_lm_eval_log(project.logs / "lm", run_from_scores([1, 0, 1], benchmark="two_formats"))
    for number, version in enumerate(("1.10", "1.9"), start=1):
        log("ordered", number, version=version)
    for number, score in ((1, 1), (2, 0)):
        answers = [[Answer("the same words", score)], *[[Answer("no", 0)]] * 9]
        run = SimulatedRun(ITEMS, answers, benchmark="regraded", started_at=day(number))
        write_inspect_log(project.logs / f"regraded-{number}.eval", run)
    many = make_items(40)
    for number, scores in ((1, [0] * 40), (2, [1] * 30 + [0] * 10), (3, [1] * 28 + [0] * 12)):
        log("reruns", number, scores, many)
    log("shrunk", 1)
    log("shrunk", 2, HALF[:8], ITEMS[:8])
    log("joined", 1)
    project.write("logs/joined.csv", "model,benchmark,score\nvendor,joined,0.9\n")
    project.write(
        "logs/anchors.csv",
        "model,benchmark,benchmark_version,score\n"
        "a,anchored,1,0.6\nb,anchored,1,0.5\nretired,anchored,1,0.1\n"
        "a,anchored,2,0.4\nb,anchored,2,0.5\nnewcomer,anchored,2,0.99\n"
        "slow,latency,1,30\nslower,latency,1,40\nquick,latency,1,10\nquicker,latency,1,5\n"
        "slow,latency,2,41\nslower,latency,2,40\nquick,latency,2,10\nquicker,latency,2,11\n",
    )
    project.settings(benchmarks={"latency": {"higher_is_better": False, "range": [0, 60]}})
    return project.build()


def step(lake, benchmark, columns):
    return tuple(
        lake.row(f"select {columns} from drift where benchmark = $name", name=benchmark).values()
    )


COUNTS = (
    "n_common, n_edited_questions, n_edited_keys, n_removed, n_added, n_renumbered, is_declared"
)


def test_ids_pair_reworded_items_only_where_they_proved_stable(lake):
    assert step(lake, "stable_ids", COUNTS) == (7, 1, 1, 1, 1, 0, False)
    assert step(lake, "positions", COUNTS) == (7, 0, 1, 2, 2, 7, False)


def test_changed_items_are_listed(lake):
    listed = lake.json("drift", "stable_ids", "--items")
    assert [
        (row["change"], row["edit"], row["old_item_id"], row["new_item_id"]) for row in listed
    ] == [
        ("edited", "question", "q001", "q001"),
        ("edited", "answer_key", "q002", "q002"),
        ("removed", None, "q000", None),
        ("added", None, None, "q050"),
    ]


@pytest.mark.parametrize("benchmark", ["calm", "twins", "subsets", "second_scorer", "joined"])
def test_what_does_not_change_the_benchmark_raises_no_alarm(lake, benchmark):
    assert len(lake.rows("from benchmark_revisions where benchmark = $name", name=benchmark)) == 1
    assert lake.says("drift", benchmark, "--fail-on", "any").startswith("No drift")


def test_one_name_in_two_formats_is_no_step(lake):
    assert len(lake.rows("from benchmark_revisions where benchmark = 'two_formats'")) == 2
    assert lake.json("drift", "two_formats") == []


def test_a_smaller_dataset_is_a_revision_and_a_limit_is_not(lake):
    assert step(lake, "shrunk", "n_common, n_removed, n_added") == (8, 2, 0)
    assert lake.column(
        "select count(*) from runs where benchmark = 'calm' and status = 'partial'"
    ) == [1]


def test_a_changed_prompt_is_shown_with_both_wordings(lake):
    said = lake.says("drift", "reprompted", "--fail-on", "undeclared", exit_code=1)
    assert said.startswith("Undeclared drift: reprompted changed without a new version")
    assert 'prompt: "the input as it is" ->' in said and "Be brief." in said


def test_a_bump_that_changed_nothing_is_reported_and_is_declared(lake):
    assert [each["benchmark"] for each in lake.findings("empty_version_bump")] == [
        "bumped",
        "ordered",
    ]
    lake.run("drift", "bumped", "--fail-on", "undeclared")
    lake.run("drift", "bumped", "--fail-on", "any", exit_code=1)


def test_versions_are_ordered_as_numbers_whatever_ran_first(lake):
    assert step(lake, "ordered", "old_version, new_version") == ("1.9", "1.10")


def test_identical_outputs_with_different_scores_are_undeclared_drift(lake):
    lake.run("drift", "regraded", "--fail-on", "undeclared", exit_code=1)
    with Lake(lake.root) as opened:
        (rescoring,) = count_rescored_outputs(opened.tables).values()
        assert [each.kind for each in opened.drift("regraded").undeclared] == ["rescored_output"]
    assert rescoring.n_outputs == 1


def test_reruns_pool_unless_they_differ_beyond_noise(lake):
    counted = lake.row("select value, n_runs from model_scores where benchmark = 'reruns'")
    assert counted == {"value": approx(58 / 80), "n_runs": 2}
    assert lake.column("select scores from drift_alerts where benchmark = 'reruns'") == [
        "0.00 and 70.00"
    ]


def test_only_anchor_models_move_the_shift(lake):
    found = step(
        lake,
        "anchored",
        "n_anchor_models, mean_shift, n_flipped_pairs, flipped_pairs, missing_models",
    )
    assert found == (2, approx(-0.1), 1, ["b overtook a"], ["retired"])
    moves = step(lake, "anchored", "anchor_models, anchor_shifts")
    assert moves == (["a", "b"], approx([-0.2, 0]))


def test_flips_among_the_best_come_first_where_less_is_better(lake):
    (flips,) = step(lake, "latency", "flipped_pairs")
    assert flips == ["quick overtook quicker", "slower overtook slow"]


def test_the_audit_shows_a_few_benchmarks_unless_asked_for_all(lake):
    revised = lake.column("select distinct benchmark from drift")
    few, every = (lake.run("drift", *flags).output.splitlines() for flags in ([], ["--all"]))
    assert sum(name in few for name in revised) == 3
    assert all(name in every for name in revised)


def test_an_unset_setting_is_like_for_like_only_under_one_release_of_the_harness(project):
    for name, release in (("same", "1"), ("upgraded", "2")):
        old = {"benchmark": name, "benchmark_version": "1", "harness_version": "1"}
        new = {"benchmark": name, "benchmark_version": "2", "harness_version": release}
        write_run(project, f"{name}-unset", passing(10), **old)
        write_run(project, f"{name}-set", passing(28), settings={"add_bos_token": True}, **old)
        write_run(project, f"{name}-new", passing(30), day=1, **new)
    shifts = project.build().column("select mean_shift from drift order by benchmark")
    assert shifts == approx([20 / 40, 2 / 40])
