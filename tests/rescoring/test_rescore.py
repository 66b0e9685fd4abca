"""`rescore` on simulated runs whose harness accepts only "The sum is N."

Of 40 sums, `old` gets the first 36 right. `new` gets the first 32 right, and words the first 20 of
them otherwise, so its headline falls from 90 to 30, and 50 of those 60 points are format.
"""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from scorelake import Lake, compare, gate, rescore
from scorelake.errors import QueryError
from support.projects import TestProject

BOTH = ["old", "new"]
UNTOUCHED = [
    "select model, metric, value, n_runs, revision_id from model_scores where is_headline",
    "select run_id, model, source_path from runs",
    "select revision_id from benchmark_revisions",
    "from drift",
    "from run_noise",
]


def write_run(project, model, n_right, n_reworded=0, name=None, scorer="strict"):
    header = {"type": "run", "format": "scorelake/1", "model": model, "benchmark": "sums"}
    lines = [header | {"id": name or model, "metrics": {"score": {"scorer": scorer}}}]
    for item in range(40):
        number = 700 + item + (item >= n_right)
        is_parsed = item >= n_reworded
        lines.append(
            {
                "type": "attempt",
                "item": f"s{item:02}",
                "input": f"What is 700 plus {item}?",
                "target": str(700 + item),
                "output": f"The sum is {number}." if is_parsed else f"Gladly! It makes {number}.",
                "scores": {"score": is_parsed and item < n_right},
                "outcome": "scored" if is_parsed else "unparsed",
            }
        )
    lines.append({"type": "end", "status": "finished"})
    text = "".join(f"{json.dumps(line)}\n" for line in lines)
    return project.write(f"logs/{name or model}.jsonl", text)


def state(project):
    return [project.rows(f"from ({query}) order by all") for query in UNTOUCHED]


def rescored(project, models=BOTH, **options):
    return rescore(
        models, **{"benchmark": "sums", "scorer": "number"} | options, project=project.root
    )


@pytest.fixture(scope="module")
def story(new_project):
    project = new_project()
    write_run(project, "old", 36)
    write_run(project, "new", 32, n_reworded=20)
    before = state(project.build())
    (row,) = project.json("compare", *BOTH)
    return project, before, row, project.json(*shlex.split(row["next_commands"][0])[1:])


@pytest.fixture(scope="module")
def lake(story):
    return story[0]


@pytest.fixture
def copy(lake, tmp_path):
    return TestProject(shutil.copytree(lake.root, tmp_path / "copy"))


def test_compare_suggests_a_command_that_rescores_both_sides(story):
    *_, row, runs = story
    assert row["next_commands"] == ["scorelake rescore old new --benchmark sums --scorer number"]
    assert "20 of the new replies" in row["next_step"]
    found = [(run["model"], run["metric"], run["headline_value"], run["value"]) for run in runs]
    assert found == [("old", "number", 0.9, 0.9), ("new", "number", 0.3, 0.8)]


def test_a_failed_gate_suggests_it_too_until_it_is_done(lake, project):
    old, new = write_run(project, "old", 36), write_run(project, "new", 32, n_reworded=20)
    failed = gate(new, baseline=old, max_drop=2, project=project.root)
    assert [shlex.split(each)[1] for each in failed.commands] == ["build", "rescore"]
    assert "20 of the new replies" in failed.checks[0].next_step
    after = gate("new", baseline="old", max_drop=2, project=lake.root)
    assert not after.commands and "50.0 points of the drop" in after.notes[-1]


def test_a_comparison_of_several_benchmarks_suggests_it_for_each_that_calls_for_it(project):
    for model, n_right, n_reworded in (("old", 36, 0), ("new", 32, 20)):
        text = write_run(project, model, n_right, n_reworded).read_text()
        project.write(f"{model}/sums.jsonl", text)
        other = write_run(project, model, n_right - n_reworded, name=f"{model}-other").read_text()
        project.write(f"{model}/other.jsonl", other.replace('"sums"', '"other"'))
    said = project.says("compare", project.root / "old", project.root / "new")
    assert "--benchmark sums --scorer number" in said and "other --scorer" not in said


def test_it_changes_no_headline_and_is_no_run_repeat_or_drift(story):
    project, before, *_ = story
    assert state(project) == before
    assert len(project.findings("added_metric")) == 2


@pytest.mark.parametrize("sides", [BOTH, ["logs/old.jsonl", "logs/new.jsonl"]])
def test_compare_then_says_how_much_is_format(lake, sides):
    (row,) = lake.json("compare", *sides)
    assert row["delta"] == pytest.approx(-0.6) and not row["next_commands"]
    assert "10.0 points worse" in row["summary"] and "50.0 points of the drop" in row["summary"]
    (row,) = lake.json("compare", *sides, "--metric", "number")
    assert row["model_effect"] == pytest.approx(-0.1)


@pytest.mark.slow
def test_the_rescored_change_allows_for_runs_that_vary(project):
    write_run(project, "old", 36)
    write_run(project, "new", 26)
    for n_right in (8, 14, 20, 26):
        write_run(project, "peer", n_right, name=f"peer-{n_right}")
    rescored(project.build(), [*BOTH, "peer"])
    (row,) = project.json("compare", *BOTH, "--metric", "number")
    assert row["verdict"] == "inconclusive"
    (row,) = project.json("compare", *BOTH)
    assert "it is 25.0 points worse (which could be noise)" in row["summary"]


@pytest.mark.slow
def test_the_rescored_change_pairs_the_items_that_two_harnesses_spell_apart(project):
    write_run(project, "old", 40)
    rows = ["model,benchmark,item,input,target,output,score"]
    for item in range(40):
        is_right, gap = item < 30, " " if item < 20 else "  "
        reply = f"The sum is {700 + item + (not is_right)}."
        question = f"What is{gap}700 plus {item}?"
        rows.append(f"new,sums,{item},{question},{700 + item},{reply},{is_right:d}")
    project.write("logs/new.csv", "\n".join(rows))
    rescored(project.build())
    (row,) = project.json("compare", *BOTH)
    assert row["n_common"] == 40
    assert "With both sides rescored by number, it is 25.0 points worse" in row["summary"]


def test_items_shows_the_answers_under_that_scorer(lake):
    items = lake.json("items", *BOTH, "--metric", "number")
    found = [(each["item_id"], each["old_answer"], each["new_answer"]) for each in items]
    assert found == [(f"s{n}", str(700 + n), str(701 + n)) for n in range(32, 36)]
    assert items[0]["new_reply"] == "The sum is 733."


def test_the_rescoring_holds_its_provenance_and_no_text(lake):
    logs = [json.loads(path.read_text()) for path in lake.root.glob("rescorings/*")]
    sources = lake.rows("select source_path as log, source_sha256 as log_sha256 from runs")
    assert len(logs) == 2
    for log in logs:
        assert {name: log[name] for name in ("log", "log_sha256")} in sources
        assert (log["scorer"], log["scorer_version"]) == ("number", "version 1")
        assert not any(text in json.dumps(log["attempts"]) for text in ("70", "sum", "Gladly"))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"scorer": "numbers"}, "no scorer"),
        ({"scorer": "yes-no"}, "can judge none"),
        ({"metric": "score"}, "already has a metric"),
        ({"metric": "../up"}, "cannot be the name"),
        ({"models": ["old", "nobody"]}, "nobody"),
    ],
)
def test_a_request_that_cannot_be_met_writes_nothing(lake, options, said):
    with pytest.raises(QueryError, match=said):
        rescored(lake, **{"metric": "other"} | options)
    assert len(list(lake.root.glob("rescorings/*"))) == 2


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_log_that_is_gone_or_edited_is_refused(copy, is_deleted):
    log = write_run(copy, "new", 40)
    if is_deleted:
        log.unlink()
    with pytest.raises(QueryError, match=r"cannot be rescored: logs/new\.jsonl"):
        rescored(copy, metric="other")
    assert not list(copy.root.glob("rescorings/*other*"))


@pytest.mark.slow
def test_a_rescoring_that_is_withdrawn_leaves_no_metric_and_no_run(copy):
    before = state(copy)
    (own_id,) = copy.column(
        "select run_id from current_runs where reader = 'rescoring' and model = 'new'"
    )
    copy.settings(withdrawn=[{"run": own_id, "reason": "a trial"}])
    assert state(copy.build()) == before
    assert copy.column("select model from scores where metric = 'number'") == ["old"]
    naming = copy.column(f"select kind from findings where message like '%{own_id}%'")
    assert naming == ["withdrawn"]


@pytest.mark.slow
def test_a_scorer_that_takes_credit_away_is_warned_of(copy):
    (warning,) = rescored(copy, scorer="exact").warnings
    assert "For old and new, exact accepts fewer" in warning


@pytest.mark.slow
def test_a_second_time_changes_nothing(copy):
    files = {path: path.read_bytes() for path in copy.root.glob("rescorings/*")}
    again = rescored(copy)
    assert not again.is_changed and not again.build.is_new_snapshot
    assert {path: path.read_bytes() for path in copy.root.glob("rescorings/*")} == files


@pytest.mark.slow
def test_verdicts_on_replies_that_were_replaced_count_no_more(copy):
    write_run(copy, "new", 10)
    copy.build()
    assert copy.column("select model from scores where metric = 'number'") == ["old"]
    assert [each["model"] for each in copy.findings("stale_rescoring")] == ["new"]
    assert "rescored" not in compare(*BOTH, project=copy.root)[0].summary


@pytest.mark.slow
def test_an_earlier_run_does_not_stand_in_for_a_repeat_that_was_not_rescored(copy):
    write_run(copy, "new", 33, n_reworded=20, name="again")
    with Lake(copy.build().root) as opened:
        assert "rescored" not in opened.compare(*BOTH)[0].summary
        with pytest.raises(QueryError, match="scorelake rescore new"):
            opened.compare(*BOTH, metric="number")


@pytest.mark.slow
def test_one_scorer_compares_two_models_that_were_scored_differently(project):
    write_run(project, "old", 36, scorer="lenient")
    write_run(project, "new", 20, n_reworded=10)
    project.write("mine.py", "def ends_with(reply, target):\n    return reply[-4:-1] == target\n")
    (row,) = project.build().json("compare", *BOTH)
    assert row["model_effect"] is None and row["next_commands"][0].startswith("scorelake rescore")
    with Lake(project.root) as lake:
        gate = lake.gate("new", baseline="old", max_drop=2)
    assert gate.outcome != "fail" and gate.commands[0].startswith("scorelake rescore")
    assert gate.leads[0].commands[-1].startswith("scorelake items")
    found = rescored(project, scorer="mine:ends_with", metric="ending")
    assert [run.value for run in found.runs] == [0.9, 0.5]
    (row,) = project.json("compare", *BOTH)
    assert "40.0 points worse" in row["summary"] and "25.0 points of the drop" in row["summary"]
    assert row["next_step"] == "For a verdict under one scorer, add --metric ending."
    with Lake(project.root) as lake:
        (check,) = lake.gate("new", baseline="old", max_drop=2).checks
    assert (check.next_step, check.next_commands) == (row["next_step"], [])
    (row,) = project.json("compare", *BOTH, "--metric", "ending")
    assert (row["verdict"], row["model_effect"]) == ("worse", pytest.approx(-0.4))


@pytest.mark.slow
def test_a_group_is_rescored_through_its_members(project):
    logs = Path(__file__).parents[1] / "fixtures/lm-eval/counted/sim__old"
    paths = [*logs.glob("samples_north*"), *logs.glob("samples_south*")]
    samples = [json.loads(line) for path in paths for line in path.read_text().splitlines()]
    shorter = [len(each["resps"][0][0]) < len(each["target"]) for each in samples]
    project.write("mine.py", "def shorter(reply, target):\n    return len(reply) < len(target)\n")
    found = rescored(project.build(logs), "sim/old", benchmark="both", scorer="mine:shorter")
    assert [(run.benchmark, run.n_attempts) for run in found.runs] == [("both", 12)]
    assert 0 < found.runs[0].value == pytest.approx(sum(shorter) / 12)
