"""Items with their text, from logs whose every reply is written here."""

import csv
import io
import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import duckdb
import polars as pl
import pytest

import scorelake
from scorelake.demo import Answer, Item, SimulatedRun, write_inspect_log, write_lm_eval_log
from scorelake.readers import item_fields
from scorelake.readers.item_fields import shared_names
from scorelake.sentences.items import excerpt

N_ITEMS = 40
SUBJECTS = ("law", "chemistry")
HOSTILE = "=SUM(A1)\x1b[31m <script>x</script> [a](http://b) | @all\n# title"
LOST, GAINED = {3, 10, 21}, {4}


def question(n):
    return f"Quokka riddle {n}: which number comes before {n + 1}?"


def reply(model, n):
    if model == "new" and n == 3:
        return HOSTILE
    is_right = n not in (LOST if model == "new" else GAINED)
    return f"Wombats reckon {n if is_right else 'otherwise'}"


def table_rows(model, benchmark="riddles"):
    for n in range(N_ITEMS):
        text = reply(model, n)
        yield {
            "model": model,
            "benchmark": benchmark,
            "item": n,
            "subject": SUBJECTS[n % 2],
            "input": question(n),
            "target": f"key-{n}",
            "output": text,
            "score": int(text.endswith(f" {n}")),
        }


def simulated(model, benchmark):
    rows = list(table_rows(model))
    items = [Item(row["item"], row["input"], row["target"]) for row in rows]
    answers = [[Answer(row["output"], row["score"])] for row in rows]
    return SimulatedRun(items, answers, model=model, benchmark=benchmark)


def write_table(path, rows):
    pl.DataFrame(rows).write_csv(path)


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.settings(benchmarks={"secret": {"item_fields": False}})
    for model in ("old", "new"):
        write_table(project.logs / f"{model}.csv", table_rows(model))
        write_inspect_log(project.logs / f"{model}.eval", simulated(model, "in_inspect"))
        write_lm_eval_log(project.logs / "lm-eval", simulated(model, "in_lm_eval"))
        repeated = simulated(model, "repeated")
        answers = [[Answer(f"Always {n}", 1), *tries] for n, tries in enumerate(repeated.answers)]
        write_inspect_log(project.logs / f"{model}-twice.eval", replace(repeated, answers=answers))
    write_table(project.logs / "secret.csv", table_rows("new", "secret"))

    revised = [row | {"item": 100 - row["item"]} for row in table_rows("new", "revised")][1:]
    revised[0]["target"] = "another key"
    write_table(project.logs / "revised.csv", [*table_rows("old", "revised"), *revised])
    return project.build()


@pytest.fixture
def copied(built, project):
    shutil.copytree(built.root, project.root, dirs_exist_ok=True)
    return project


def test_an_edited_item_shows_the_key_that_each_reply_was_held_against(built):
    rows = built.json("items", "old", "new", "--benchmark", "revised", "--show", "all")
    keys = [(row["old_target"], row["target"]) for row in rows if row["old_target"]]
    assert keys == [("key-1", "another key")]


@pytest.mark.slow
def test_the_old_key_does_not_pass_for_that_of_an_edited_item_whose_log_is_gone(project):
    for model in ("old", "new"):
        rows = list(table_rows(model))
        rows[0]["target"] = f"{model} key"
        write_table(project.logs / f"{model}.csv", rows)
    (project.build().logs / "new.csv").unlink()
    first, second, *_ = scorelake.items("old", "new", show="all", project=project.root)
    assert (first.target, first.old_target, second.target) == (None, "old key", "key-1")


def ids(rows):
    return [int(row["item_id"]) for row in rows]


@pytest.mark.parametrize("benchmark", ["riddles", "in_inspect", "in_lm_eval"])
def test_the_changed_items_come_with_their_text(built, benchmark):
    rows = built.json("items", "old", "new", "--benchmark", benchmark)
    assert ids(rows) == [*sorted(LOST), *GAINED]
    for n, row in zip(ids(rows), rows, strict=True):
        assert (row["question"], row["target"]) == (question(n), f"key-{n}")
        assert (row["old_reply"], row["new_reply"]) == (reply("old", n), reply("new", n))
        assert row["new_value"] - row["old_value"] == (1 if n in GAINED else -1)
    (compared,) = built.json("compare", "old", "new", "--benchmark", benchmark)
    assert (compared["n_losses"], compared["n_wins"]) == (len(LOST), len(GAINED))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("old new --show lost", [3, 10, 21]),
        ("old new --show gained", [4]),
        ("old new --show all", list(range(N_ITEMS))),
        ("old new --limit 2", [3, 10]),
        ("new", [3, 10, 21]),
        ("old", [4]),
        ("old new --where subject=Chemistry", [3, 21]),
        ("old new --where subject=law --where subject=chemistry --show lost", [3, 10, 21]),
        ("old new --where item_id=7 --show all", [7]),
        ("logs/old.csv logs/new.csv --show gained", [4]),
    ],
)
def test_the_options_choose_the_items(built, arguments, expected):
    assert ids(built.json("items", *arguments.split(), "--benchmark", "riddles")) == expected


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("old new --benchmark riddles --where subjet=law", "'subject'"),
        ("old new --benchmark riddles --where subject=laws", "'law'"),
        ("old new --benchmark riddles --where subject", "FIELD=VALUE"),
        ("new --benchmark riddles --show lost", "two sides"),
        ("old new", "--benchmark"),
        ("old --benchmark secret", "no score on secret"),
    ],
)
def test_a_mistake_is_named(built, arguments, named):
    assert named in built.says("items", *arguments.split(), exit_code=2)


def test_of_repeats_the_attempt_that_shows_the_change_is_given(built):
    rows = built.json("items", "old", "new", "--benchmark", "repeated", "--where", "item_id=10")
    shown = [(row["old_value"], row["new_value"], row["new_reply"]) for row in rows]
    assert shown == [(1, 0.5, reply("new", 10))]


@pytest.mark.parametrize("trait", ['opens with "Always"', 'Opens with "always"'])
def test_of_repeats_the_attempt_that_has_the_trait_is_given_however_that_is_typed(built, trait):
    where = {"item_id": "10", "trait": trait}
    (item,) = scorelake.items("old", "new", benchmark="repeated", where=where, project=built.root)
    assert item.new_reply == "Always 10"


def test_items_pair_by_content_and_the_unpaired_are_not_called_changed(built):
    arguments = ("items", "old", "new", "--benchmark", "revised")
    changed = built.json(*arguments)
    assert {row["question"] for row in changed} == set(map(question, LOST | GAINED))
    others = {
        row["change"]: row["question"]
        for row in built.json(*arguments, "--show", "all")
        if row["change"] in ("edited", "removed", "added")
    }
    assert others == {"removed": question(0), "edited": question(1)}


def test_item_fields_are_in_sql_unless_they_are_switched_off(built):
    query = """
        select benchmark, field, value, count(*) from item_fields join runs using (run_id)
        where benchmark in ('riddles', 'secret') group by all order by all
    """
    expected = [("riddles", "subject", "chemistry", 40), ("riddles", "subject", "law", 40)]
    assert [tuple(row.values()) for row in built.rows(query)] == expected
    with duckdb.connect(built.root / "lake/scorelake.duckdb", read_only=True) as client:
        assert client.sql(query).fetchall() == expected


def test_no_question_key_or_reply_is_kept(built):
    built.run("items", "old", "new", "--benchmark", "riddles")
    built.run("breakdown", "old", "new", "--benchmark", "riddles")
    built.run("report")
    kept = [(built.root / "report.html").read_bytes()]
    for path in (built.root / "lake").rglob("*"):
        if path.suffix == ".parquet":
            kept.append(pl.read_parquet(path).write_json().encode())
        elif path.is_file():
            kept.append(path.read_bytes())
    everything = b"".join(kept)
    assert b"chemistry" in everything
    assert [word for word in (b"Quokka", b"Wombats", b"key-1") if word in everything] == []


def edit(path):
    """To the same length, so that every place still fits."""
    path.write_bytes(path.read_bytes().replace(b"otherwise", b"forgeries"))


@pytest.mark.parametrize("harm", [edit, lambda path: path.unlink()])
@pytest.mark.parametrize(
    ("benchmark", "pattern"), [("riddles", "new.csv"), ("in_lm_eval", "lm-eval/new/samples_*")]
)
def test_a_log_that_is_edited_or_gone_gives_scores_and_no_text(copied, harm, benchmark, pattern):
    (path,) = copied.logs.glob(pattern)
    harm(path)
    arguments = ("items", "old", "new", "--benchmark", benchmark)
    result = copied.run(*arguments, "--format", "json")
    rows = json.loads(result.stdout)
    assert [(row["new_value"], row["new_reply"]) for row in rows] == [(0, None)] * 3 + [(1, None)]
    assert rows[0]["old_reply"] == reply("old", 3)
    assert path.name in result.stderr
    assert path.name in copied.says(*arguments)
    assert path.name in copied.says(*arguments, "--where", "trait=empty", exit_code=2)


def test_a_reply_stays_text(built):
    arguments = ("items", "old", "new", "--benchmark", "riddles")
    for extra in ((), ("--full",)):
        printed = built.run(*arguments, *extra).output
        assert "\x1b" not in printed and "\\x1b[31m" in printed
        markdown = built.run(*arguments, *extra, "--format", "markdown").output
        assert [each for each in ("<script", "](http:/", "@all", "\n#") if each in markdown] == []
    first = next(csv.DictReader(io.StringIO(built.run(*arguments, "--format", "csv").stdout)))
    assert first["new_reply"] == f"'{HOSTILE}"


def test_a_long_reply_is_cut_around_its_first_difference():
    chance = random.Random(0)
    for _ in range(200):
        start, end = ("x" * chance.randrange(900) for _ in range(2))
        shown = excerpt(f"{start}A{end}", f"{start}B{end}")
        assert "A" in shown and len(shown) < 260


def test_only_short_values_that_items_share_are_fields():
    def offered(n):
        values = {"id": n, "level": n % 3, "meta": {"topic": "law"}, "essay": "long " * 20}
        values |= {"noun": ("quokka", "wombat")[n % 2], "verdict": "yes", "label": n % 2}
        return item_fields(values, [f"Is a {values['noun']} number {n}?", "yes"])

    assert shared_names([offered(n) for n in range(30)]) == {"level", "meta.topic"}
    assert shared_names([offered(0)]) == set()


LOAD = """
import json, sys
from inspect_ai.dataset import json_dataset
from lm_eval.api.task import ConfigurableTask

task = ConfigurableTask(config={
    "task": "regressions", "dataset_path": "json", "test_split": "train",
    "dataset_kwargs": {"data_files": sys.argv[1], "cache_dir": "cache"},
    "output_type": "multiple_choice",
    "doc_to_text": "input", "doc_to_choice": "choices", "doc_to_target": "label",
})
print(json.dumps([
    [[each.input, each.choices[ord(each.target) - 65]] for each in json_dataset(sys.argv[1])],
    [[task.doc_to_text(d), task.doc_to_choice(d)[task.doc_to_target(d)]] for d in task.eval_docs],
]))
"""


@pytest.mark.slow
def test_both_harnesses_load_the_saved_failures(real_inspect_logs, tmp_path, monkeypatch):
    for name in ("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    failed = scorelake.items(real_inspect_logs / "capitals-seed1.eval", project=tmp_path)
    failed.save(tmp_path / "failed.jsonl")
    command = [sys.executable, "-c", LOAD, "failed.jsonl"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [[["What is the capital of Peru?", "Lima"]]] * 2
