"""Home-made files that could be read as a wrong number."""

import json

import pytest
import yaml

from scorelake.errors import NeedsMapping
from scorelake.readers.files import LogFile
from scorelake.readers.formats.score_table import READER
from scorelake.readers.formats.score_table.advice import needed_mapping
from support.tables import Reading, csv_text, written

TEN = range(10)


def read(folder, name, content, **settings):
    path = written(folder, f"quiz/{name}", content)
    assert READER.recognises(LogFile(path))
    return Reading(path, root=folder, **settings)


def pasted(folder, name, content):
    """Under the settings that its refusal prints."""
    file = LogFile(written(folder, f"quiz/{name}", content))
    with pytest.raises(NeedsMapping) as refusal:
        raise Reading(file.path) if READER.recognises(file) else needed_mapping(file)
    return Reading(file.path, root=folder, **yaml.safe_load(f"{{{refusal.value.settings}}}"))


def n_items(run):
    return len({each.item_id for each in run.attempts})


@pytest.mark.parametrize("settings", [{}, {"scale": "percent"}])
def test_a_price_or_an_error_in_a_wide_table_gets_no_range(tmp_path, settings):
    text = (
        "model,context_recall,time_qa,Price ($/1M),time_qa_stderr,#Params (B)\na,.8,.5,.9,.01,1\n"
    )
    reading = read(tmp_path, "a.csv", text, **settings)
    metrics = {run.benchmark: run.metrics[0] for run in reading.runs}
    assert [name for name in metrics if metrics[name].range_high] == ["context_recall", "time_qa"]
    assert metrics["Price ($/1M)"].reported_value == 0.9
    assert [name for name in metrics if metrics[name].higher_is_better is False] == ["Price ($/1M)"]
    assert "time_qa_stderr" in reading.findings["unused_columns"]


def test_a_table_of_one_dataset_is_not_named_after_its_metric(tmp_path):
    reading = read(tmp_path, "a.csv", "model,dataset,accuracy,f1\na,law,0.8,0.7\n")
    assert reading.scores == [("a", "law", 0.8)]
    assert "f1" in reading.findings["unused_columns"]


@pytest.mark.parametrize("n_right, size", [(0, {}), (5, {"total": 100})])
@pytest.mark.parametrize("accuracy", [0.9, 90.0])
def test_a_list_of_some_items_does_not_replace_the_total(tmp_path, n_right, size, accuracy):
    listed = [{"id": n, "correct": n < n_right} for n in TEN]
    document = {"model": "m", "summary": {"accuracy": accuracy, **size}, "examples": listed}
    assert pasted(tmp_path, "a.json", document).scores == [("m", "quiz", 0.9)]


@pytest.mark.parametrize("total, is_doubted", [(0.4, False), (40, False), (4, False), (0.5, True)])
def test_a_total_that_the_items_do_not_give_is_pointed_out(tmp_path, total, is_doubted):
    document = {"score": total, "rows": [{"id": n, "correct": n < 4} for n in TEN]}
    reading = read(tmp_path, "a.json", document)
    assert reading.scores == [("a", "quiz", 0.4)]
    assert ("score_mismatch" in reading.findings) == is_doubted


def test_a_call_that_succeeded_is_no_right_answer(tmp_path):
    def rows(**fields):
        return [{"id": n, "success": True} | {k: v[n] for k, v in fields.items()} for n in range(2)]

    expected = [("a", "quiz", 0.5)]
    assert read(tmp_path, "a.jsonl", rows(accuracy=[0, 1])).scores == expected
    assert pasted(tmp_path, "a.jsonl", rows(judge_score=[0.4, 0.6])).scores == expected
    assert pasted(tmp_path, "a.jsonl", rows(pred="AA", gold="AB")).scores == expected
    verdicts = rows(pred="AA", gold="AB", success=[True, False])
    assert read(tmp_path, "a.jsonl", verdicts).scores == expected


def test_different_questions_under_one_id_are_different_items(tmp_path):
    asked = [(1, "3 - 2?", 1), (1, "2 - 3?", 1), (1, "2 + 2?", 1), (2, "Why?", 0), (2, "Why?", 0)]
    asked += [(3, "Pick\nA. x\nB. y", 0), (3, "Pick\nA. y\nB. x", 0)]
    run = read(tmp_path, "a.csv", csv_text("item input score", asked)).run
    assert n_items(run) == 5


def test_paraphrases_that_share_their_keys_stay_one_item(tmp_path):
    asked = [(n, f"Way {n * 7 + way}: {n}?", n, way) for n in TEN for way in (0, 1)]
    assert n_items(read(tmp_path, "a.csv", csv_text("item input target score", asked)).run) == 10


def test_one_question_with_two_keys_is_two_items(tmp_path):
    rows = [{"question": text, "gold": key, "correct": True} for text, key in ("xA", "xB", "yA")]
    assert n_items(read(tmp_path, "a.jsonl", rows).run) == 3


def test_methods_stay_apart_where_ids_number_the_rows_or_one_ran_few_items(tmp_path):
    rows = [(f"q{n}", method, int(method == "cot")) for method in ("cot", "bare") for n in TEN]
    numbered = csv_text("id question method score", [(at, *row) for at, row in enumerate(rows)])
    for text in (numbered, csv_text("item method score", rows[:13])):
        assert [value for *_, value in read(tmp_path, "a.csv", text).scores] == [0, 1]


def test_totals_after_more_training_are_no_repeats(tmp_path):
    text = "model,benchmark,train_tokens,score\nm,qa,10,0.1\nm,qa,80,0.8\n"
    assert "train_tokens" in read(tmp_path, "a.csv", text).findings["rows_kept_apart"]


@pytest.mark.parametrize(
    "name, content, scores",
    [
        (
            "a.csv",
            "model,benchmark,correct,total\na,x,45,50\nb,x,60,100\n",
            [("a", "x", 0.9), ("b", "x", 0.6)],
        ),
        (
            "a.json",
            {"model": "m", "results": {"mmlu": {"accuracy": 0.8}, "law": {"accuracy": 0.5}}},
            [("m", "law", 0.5), ("m", "mmlu", 0.8)],
        ),
        (
            "results.json",
            {f"gpt-{n}": {"correct": n, "total": 10, "accuracy": n / 10} for n in (3, 4)},
            [("gpt-3", "quiz", 0.3), ("gpt-4", "quiz", 0.4)],
        ),
        (
            "results.json",
            {f"gpt-{n}": {"x": n / 10, "y": 1, "prompted": True, "size": 7} for n in (3, 4)},
            [("gpt-3", "x", 0.3), ("gpt-3", "y", 1), ("gpt-4", "x", 0.4), ("gpt-4", "y", 1)],
        ),
        (
            "results.csv",
            ",win_rate,standard_error\ngpt-3,0.3,0.01\ngpt-4,0.4,0.02\n",
            [("gpt-3", "quiz", 0.3), ("gpt-4", "quiz", 0.4)],
        ),
    ],
)
def test_a_refusal_takes_no_count_flag_or_benchmark_for_what_it_is_not(
    tmp_path, name, content, scores
):
    assert pasted(tmp_path, name, content).scores == scores


def test_json_and_json_lines_read_alike_under_either_name(tmp_path):
    rows = [{"id": n, "correct": n < 4} for n in TEN]
    for name in ("a.json", "a.jsonl"):
        for text in (
            json.dumps(rows),
            json.dumps(rows, indent=1),
            "\n".join(map(json.dumps, rows)),
        ):
            assert read(tmp_path, name, text).scores == [("a", "quiz", 0.4)]


@pytest.mark.parametrize(
    "metrics", ["faithfulness context_recall", "context_precision context_recall"]
)
def test_the_headline_of_ragas_does_not_follow_its_columns(tmp_path, metrics):
    for order in (metrics.split(), metrics.split()[::-1]):
        text = csv_text(" ".join(["user_input", *order]), [("q", 0.1, 0.9)])
        (headline,) = (e for e in read(tmp_path, "a.csv", text).run.metrics if e.is_headline)
        assert headline.metric == metrics.split()[0]


@pytest.mark.parametrize(
    "written_as, facts",
    [
        ("$3.00", {"input_price": "3.0", "price": "4.0"}),
        ("0", {"price": "1.75"}),
        ("ask", {"input_price": "ask"}),
    ],
)
def test_a_board_may_write_a_price_as_text(tmp_path, written_as, facts):
    pricing = {"price_1m_input_tokens": written_as, "price_1m_output_tokens": 7}
    scores = {"artificial_analysis_intelligence_index": 50}
    board = {"models": [{"slug": "a", "evaluations": scores, "pricing": pricing}]}
    assert read(tmp_path, "a.json", board).run.model_facts == facts | {"output_price": "7"}
