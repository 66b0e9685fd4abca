"""Tables with a column for each model, and benchmarks or items down the rows."""

import pytest
import yaml

from scorelake.errors import LogError, NeedsMapping, SettingsError
from scorelake.readers.files import LogFile
from scorelake.readers.formats.score_table import READER
from scorelake.readers.formats.score_table.advice import needed_mapping
from support.tables import Reading, written


def advised(path):
    file = LogFile(path)
    with pytest.raises(NeedsMapping) as refusal:
        raise Reading(path) if READER.recognises(file) else needed_mapping(file)
    return yaml.safe_load(f"{{{refusal.value.settings}}}")


def pasted(folder, name, content):
    path = written(folder, f"quiz/{name}", content)
    return Reading(path, root=folder, **advised(path))


@pytest.mark.parametrize(
    "corner, models, benchmarks",
    [
        ("benchmark", ("acme-1", "acme-2"), ("law", "maths")),
        ("Task", ("gpt-3.5", "gpt-4.5"), ("law", "maths")),
        ("Model", ("gpt-3.5", "llama-3.1"), ("law", "maths")),
        ("Model", ("acme-1", "acme-2"), ("GSM8K (8-shot)", "law")),
        ("model_name", ("acme-1", "acme-2"), ("gsm8k", "mmlu")),
        ("name", ("claude", "gpt-4"), ("law", "maths")),
        ("", ("acme-1", "acme-2"), ("gsm8k", "mmlu")),
        ("", ("claude", "gpt-4"), ("law", "maths")),
    ],
)
def test_benchmarks_down_the_rows_are_refused_with_settings_that_read_them(
    tmp_path, corner, models, benchmarks
):
    (old, new), (first, second) = models, benchmarks
    text = f"{corner},{old},{new}\n{first},0.1,0.2\n{second},0.3,0.4\nAverage,0.2,0.3\n"
    assert pasted(tmp_path, "a.csv", text).scores == [
        (old, first, 0.1),
        (old, second, 0.3),
        (new, first, 0.2),
        (new, second, 0.4),
    ]


@pytest.mark.parametrize("corner", ["id", "item", "task_id", "task", "question"])
@pytest.mark.parametrize("right, wrong", [("1", "0"), ("TRUE", "FALSE")])
def test_items_down_the_rows_give_a_run_for_each_model(tmp_path, corner, right, wrong):
    marks = [(right, right), (wrong, right), (wrong, right), (wrong, wrong)]
    rows = "".join(f"q{at},{old},{new}\n" for at, (old, new) in enumerate(marks))
    reading = pasted(tmp_path, "a.csv", f"{corner},claude,gpt-4\n{rows}")
    assert reading.scores == [("claude", "quiz", 0.25), ("gpt-4", "quiz", 0.75)]
    assert not any(attempt.fields for run in reading.runs for attempt in run.attempts)


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.json", {"law": {"gpt-3.5": 0.1, "gpt-4": 0.2}, "art": {"gpt-3.5": 0.3, "gpt-4": 0.4}}),
        (
            "a.jsonl",
            [
                {"dataset": "law", "by": {"gpt-3.5": 0.1, "gpt-4": 0.2}},
                {"dataset": "art", "by": {"gpt-3.5": 0.3, "gpt-4": 0.4}},
            ],
        ),
    ],
)
def test_records_with_a_field_for_each_model(tmp_path, name, content):
    assert pasted(tmp_path, name, content).scores == [
        ("gpt-3.5", "art", 0.3),
        ("gpt-3.5", "law", 0.1),
        ("gpt-4", "art", 0.4),
        ("gpt-4", "law", 0.2),
    ]


def test_the_other_columns_of_a_row_hold_for_each_model(tmp_path):
    text = "benchmark,metric,shots,n,a,b\nlaw,acc,5,90,0.1,0.2\nlaw,f1,5,90,0.3,\n"
    a, b = pasted(tmp_path, "a.csv", text).runs
    assert [(each.metric, each.reported_value) for each in a.metrics] == [("acc", 0.1), ("f1", 0.3)]
    assert [(each.metric, each.reported_value) for each in b.metrics] == [("acc", 0.2)]
    assert (b.model, b.n_planned, b.metadata.shots) == ("b", 90, "5")


def test_a_blank_is_no_miss_and_an_empty_or_unlisted_column_is_named(tmp_path):
    path = written(tmp_path, "quiz.csv", "item,a,b,new\n1,1,,1\n2,,,0\n3,0,,1\n")
    reading = Reading(path, models={"a": "a", "b": "b"})
    assert [(each.item_id, each.value) for each in reading.run.attempts] == [("1", 1), ("3", 0)]
    assert reading.findings["unscored_model"].startswith("b ")
    assert reading.findings["unused_columns"].endswith("new.")


def test_a_benchmark_has_one_scale_for_all_models(tmp_path):
    path = written(tmp_path, "a.csv", "Results\nbenchmark,weak,strong\nlaw,0.8,71.2\n")
    reading = Reading(path, models={"*": "@"})
    assert reading.scores == [("strong", "law", 71.2), ("weak", "law", 0.8)]
    assert [run.metrics[0].range_high for run in reading.runs] == [None, None]


def test_a_column_worked_out_from_the_others_is_no_model(tmp_path):
    path = written(tmp_path, "a.csv", "benchmark,old,new,Delta\nlaw,0.1,0.3,0.2\nart,0.1,0.2,0.1\n")
    assert list(advised(path)["models"]) == ["old", "new"]
    reading = Reading(path, models={"*": "@"})
    assert {run.model for run in reading.runs} == {"old", "new"}
    assert "Delta" in reading.findings["unused_columns"]


@pytest.mark.parametrize(
    "heading", ["Δ (new-old)", "% change", "gpt-4_stderr", "gpt-4 (CI)", "# examples", "label"]
)
def test_a_column_beside_the_models_is_no_model(tmp_path, heading):
    text = f"benchmark,gpt-3,gpt-4 (5-shot),{heading}\nlaw,0.1,0.3,1\nart,0.1,0.2,2\n"
    path, models = written(tmp_path, "a.csv", text), {"gpt-3", "gpt-4 (5-shot)"}
    assert set(advised(path)["models"]) == models
    reading = Reading(path, models={"*": "@"})
    assert {run.model for run in reading.runs} == models
    assert heading in reading.findings["unused_columns"]


def test_numbers_among_fields_of_many_kinds_are_not_taken_for_models(tmp_path):
    rows = [{"id": n, "formula": f"C{n}", "density": 1.2, "melts": 90 + n} for n in range(3)]
    assert "models" not in advised(written(tmp_path, "a.jsonl", rows))


def test_a_row_about_the_models_does_not_hide_that_they_are_the_columns(tmp_path):
    text = "Model,acme-1,acme-2\nModel size,7,70\nMMLU,61,70\nlaw,40,52\n"
    assert list(advised(written(tmp_path, "a.csv", text))["models"]) == ["acme-1", "acme-2"]


def test_what_is_of_one_model_is_not_given_to_all(tmp_path):
    path = written(tmp_path, "a.csv", "benchmark,a,b,stderr\nlaw,0.1,0.2,0.01\n")
    with pytest.raises(LogError, match="stderr"):
        Reading(path, models={"*": "@"})
    with pytest.raises(SettingsError):
        Reading(path, models={"a": "a"}, facts={"price": "b"})


@pytest.mark.parametrize(
    "header, model",
    [
        ("model,gpt4_judge,claude_judge", "acme"),
        ("model,7b,13b", "llama"),
        ("model,law,maths", "gsm8k-tuned"),
        ("model,mmlu,law", "gsm8k"),
    ],
)
def test_a_table_with_a_row_for_each_model_is_read_as_that(tmp_path, header, model):
    reading = Reading(written(tmp_path, "a.csv", f"{header}\n{model},0.1,0.2\n"))
    assert [run.model for run in reading.runs] == [model, model]


def test_the_settings_can_say_that_the_rows_are_models_after_all(tmp_path):
    path = written(tmp_path, "a.csv", "model,claude,gpt-4\nacme,0.1,0.2\n")
    assert "models" in advised(path)
    scores = Reading(path, benchmarks={"*": "@"}).scores
    assert scores == [("acme", "claude", 0.1), ("acme", "gpt-4", 0.2)]


@pytest.mark.parametrize(
    "fields, names",
    [
        ({"law-v1.1": 0.1, "maths-v2.1": 0.2}, ["law-v1.1", "maths-v2.1"]),
        ({"law": {"f1": 0.1}, "maths": {"f1": 0.2}}, ["law.f1", "maths.f1"]),
    ],
)
def test_advised_benchmarks_whose_names_end_alike_are_all_kept(tmp_path, fields, names):
    reading = pasted(tmp_path, "a.jsonl", [{"system": each, **fields} for each in "ab"])
    assert reading.scores[:2] == [("a", names[0], 0.1), ("a", names[1], 0.2)]


def test_a_question_is_not_advised_as_the_id_that_the_lake_stores(tmp_path):
    rows = [{"question": f"Is {n} secret?", "verdict": n % 2} for n in range(4)]
    attempts = pasted(tmp_path, "a.jsonl", rows).run.attempts
    assert [each.item_id for each in attempts] == ["1", "2", "3", "4"]
