"""A source's `records`, `columns` and kin, and the refusal that prints them."""

import pytest
import yaml

from scorelake.errors import LogError, NeedsMapping, SettingsError
from scorelake.lake.project import Project
from scorelake.readers.files import LogFile
from scorelake.readers.formats.score_table.advice import needed_mapping
from support.tables import Reading, csv_text, values_of, written

OUTPUTS = [
    {"ref": "q1", "split": "test", "pred": "4", "answer": "4", "marks": {"f1": 1, "style": 0.5}},
    {"ref": "q2", "split": "test", "pred": "7", "answer": "9", "marks": {"f1": 0.5, "style": 0}},
    {"ref": "q3", "split": "dev", "pred": "1", "answer": "1", "marks": {"f1": 0, "style": 1}},
]
COMPARED = {"item": "ref", "score": "pred == answer"}
NAMES = {"model": "a", "benchmark": "quiz"}


@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_records_columns_and_the_path_read_a_nested_document(tmp_path, suffix):
    path = written(tmp_path, f"quiz/a.{suffix}", {"run": {"outputs": OUTPUTS}})
    pattern = "{benchmark}/{model}." + suffix
    reading = Reading(path, records="run.outputs", columns=COMPARED, from_path=pattern)
    assert reading.scores == [("a", "quiz", 0.666667)]
    assert "named_after_path" not in reading.findings


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.json", OUTPUTS),
        ("a.jsonl", OUTPUTS),
        ("a.csv", "ref,split,pred,answer\nq1,test,4,4\nq2,test,7,9\nq3,dev,1,1\n"),
    ],
)
def test_records_picks_among_rows(tmp_path, name, content):
    settings = {"records": "[?split == 'test']", "columns": COMPARED, "set": NAMES}
    assert Reading(written(tmp_path, name, content), **settings).scores == [("a", "quiz", 0.5)]


@pytest.mark.parametrize("metrics", [{"*": "marks"}, {"f1": "marks.f1", "style": "marks.style"}])
def test_metrics_name_several_scores_of_a_row(tmp_path, metrics):
    path = written(tmp_path, "a.jsonl", OUTPUTS[:2])
    run = Reading(path, columns={"item": "ref"}, metrics=metrics, set=NAMES).run
    assert values_of(run) == {"f1": 0.75, "style": 0.25}


def test_a_board_keyed_by_model_gives_benchmarks_and_facts(tmp_path):
    board = {
        "a": {"scores": {"quiz": 71.5, "exam": -1}, "pricing": {"output": 15}},
        "b": {"scores": {"quiz": 0.5, "exam": 40}, "pricing": {"output": None}},
    }
    reading = Reading(
        written(tmp_path, "board.json", board),
        records="@",
        columns={"model": "_key"},
        benchmarks={"*": "scores"},
        facts={"price": "pricing.output"},
        ranges={"*": [0, 100]},
        unscored=["-1"],
    )
    assert reading.scores == [("a", "quiz", 0.715), ("b", "exam", 0.4), ("b", "quiz", 0.005)]
    assert {run.model: run.model_facts for run in reading.runs} == {"a": {"price": "15"}, "b": None}


def test_a_fact_in_a_wide_table_is_no_benchmark(tmp_path):
    path = written(tmp_path, "board.csv", "model,quiz,price\na,0.5,3\n")
    reading = Reading(path, facts={"price": "price"})
    assert (reading.scores, reading.run.model_facts) == ([("a", "quiz", 0.5)], {"price": "3"})


@pytest.mark.parametrize(
    "settings, said",
    [
        ({"records": "output", "columns": COMPARED}, "records: outputs"),
        ({"columns": {"item": "ref", "score": "guess == gold"}}, "no column 'guess'"),
        ({"columns": {"item": "ref", "score": "marks.f2"}}, "marks.f1"),
        ({"columns": {"item": "ref", "score": "to_number(pred) == answer"}}, "text on one side"),
    ],
)
def test_a_mapping_that_would_give_a_wrong_score_is_refused(tmp_path, settings, said):
    with pytest.raises(LogError) as refusal:
        Reading(written(tmp_path, "a.json", {"outputs": OUTPUTS}), set=NAMES, **settings)
    assert said in refusal.value.as_sentences()


def test_a_source_adds_to_the_mapping_file_that_it_names(tmp_path):
    shared = {"records": "outputs", "columns": {"item": "id", "score": "ok"}}
    own = {"path": "logs", "mapping": "ours.yaml", "columns": {"item": "ref"}}
    written(tmp_path, "scorelake.yaml", {"sources": [own]})
    with pytest.raises(SettingsError, match="ours.yaml"):
        Project.at(tmp_path).read_settings()
    written(tmp_path, "ours.yaml", shared)
    (source,) = Project.at(tmp_path).read_settings().sources
    assert (source.path, source.records) == ("logs", "outputs")
    assert source.columns == {"item": "ref", "score": "ok"}


def graded(*marks):
    return [{"no": number, "grade": {"mark": mark}} for number, mark in enumerate(marks)]


@pytest.mark.parametrize(
    "name, content, scores",
    [
        ("a.json", {"run": {"graded": graded(1, 0, 0, 0)}}, [("a", "quiz", 0.25)]),
        ("a.jsonl", graded(1, 0.5), [("a", "quiz", 0.75)]),
        ("a.jsonl", [{"pred": "4", "gold": "4"}, {"pred": "4", "gold": "5"}], [("a", "quiz", 0.5)]),
        ("a.json", {"parts": {"is_correct": 0.1}, "score": 0.2}, [("a", "quiz", 0.2)]),
        (
            "results.json",
            {"gpt-a": graded(1, 1), "gpt-b": graded(0, 1)},
            [("gpt-a", "quiz", 1), ("gpt-b", "quiz", 0.5)],
        ),
        (
            "all.csv",
            "system,quiz,exam\nx,0.5,0.25\ny,1,0\n",
            [("x", "exam", 0.25), ("x", "quiz", 0.5), ("y", "exam", 0), ("y", "quiz", 1)],
        ),
    ],
)
def test_the_settings_that_a_refusal_prints_read_the_file(tmp_path, name, content, scores):
    path = written(tmp_path, f"quiz/{name}", content)
    with pytest.raises(NeedsMapping) as refusal:
        raise needed_mapping(LogFile(path)) or Reading(path)
    settings = yaml.safe_load(f"{{{refusal.value.settings}}}")
    assert Reading(path, root=tmp_path, **settings).scores == scores


def test_a_time_is_not_offered_as_the_score(tmp_path):
    rows = [{"question_id": n, "tstamp": 1751292000.5 + n} for n in range(3)]
    refusal = needed_mapping(LogFile(written(tmp_path, "a.jsonl", rows)))
    assert refusal.settings == "columns: {score: FIELD}"


@pytest.mark.slow
def test_fifty_like_refusals_are_one_line_whose_settings_read_them_all(project):
    for n in range(50):
        written(project.logs, f"quiz/model-{n}.json", {"graded": graded(1, n / 50)})
    written(project.logs, "board.csv", "model,exam\nb,0.5\n")
    written(project.logs, "other.csv", "system,benchmark,score\nc,exam,0.25\nd,exam,1\n")
    refusals, settings = project.run("build").stderr.split("in scorelake.yaml:\n")
    assert refusals.count("Not read") == 2 and "50 files" in refusals
    project.write("scorelake.yaml", settings)
    rows = project.build().rows("select model, value from current_scores")
    expected = {f"model-{n}": 0.5 + n / 100 for n in range(50)} | {"b": 0.5, "c": 0.25, "d": 1}
    assert {row["model"]: row["value"] for row in rows} == pytest.approx(expected)
    assert project.findings("refused_file") == []


def test_numbered_items_keep_their_ids_in_the_settings_that_are_offered(tmp_path):
    rows = [(model, "quiz", item, "yes") for model in ("ash", "birch") for item in (7, 9)]
    with pytest.raises(NeedsMapping) as refused:
        Reading(written(tmp_path, "quiz.csv", csv_text("model benchmark item judge", rows)))
    assert refused.value.settings == "columns: {score: judge}"
