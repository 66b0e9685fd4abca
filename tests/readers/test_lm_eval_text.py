"""The text, places and fields of lm-eval's samples."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

from scorelake.readers.files import Listing, LogFile
from scorelake.readers.formats.lm_eval import READER
from scorelake.readers.item_fields import shared_names
from scorelake.readers.reader import Log
from scorelake.schemas import AttemptText, LoggedRun
from support.harness_logs import FIXTURES

FIXTURE = next((FIXTURES / "lm-eval/0.4").glob("*/results_*.json"))
TIME = "2026-01-01T00-00-00.000000"
CHAT = {"chat_template": "{{ messages }}", "chat_template_sha": "0" * 64}
RANKED = {"output_type": "multiple_choice", "doc_to_target": "label", "doc_to_choice": "choices"}
UNTIL = {"until": ["\n"]}
NO_SOURCE = "functools.partial(<function format_example at 0x7f>, with_answer=False)"


def log_at(path, keeps_text=True):
    companions = [LogFile(each) for each in READER.companions(path, Listing())]
    return Log(LogFile(path), companions, keeps_text=keeps_text)


def runs_of(log):
    return [each for each in READER.read(log) if isinstance(each, LoggedRun)]


def sample(doc, target, requests, resps, filtered, **scores):
    arguments = {
        f"gen_args_{at}": {f"arg_{n}": each for n, each in enumerate(request)}
        for at, request in enumerate(requests)
    }
    item = {"doc_id": 0, "doc": doc, "target": target, "arguments": arguments}
    return item | {"resps": resps, "filtered_resps": filtered, **scores}


def written(doc, prompt="Why?", target="7", replies=("So 7",), filtered="7", **rest):
    requests = [(prompt, UNTIL)]
    return sample(doc, target, requests, [list(replies)], [filtered], exact_match=1, **rest)


def ranked(doc, target, requests, likelihoods, **scores):
    filtered = [[str(each), "False"] for each in likelihoods]
    return sample(doc, target, requests, [[each] for each in filtered], filtered, **scores)


@pytest.fixture
def write(tmp_path):
    def write_log(*samples, metrics=("exact_match,none",), task=None, **top):
        log = json.loads(FIXTURE.read_text()) | top
        bases = dict.fromkeys(name.partition(",")[0] for name in metrics)
        listed = [{"metric": base, "aggregation": "mean"} for base in bases]
        log["configs"]["quiz"] |= {"metric_list": listed, **(task or {})}
        log["results"]["quiz"] = dict.fromkeys(metrics, 0.5)
        lines = "\n".join(map(json.dumps, samples))
        (tmp_path / f"samples_quiz_{TIME}.jsonl").write_text(lines)
        (tmp_path / f"results_{TIME}.json").write_text(json.dumps(log))
        return log_at(tmp_path / f"results_{TIME}.json")

    return write_log


@pytest.fixture
def texts(write):
    """Of the first item, by metric."""

    def read(*samples, **parts):
        log = write(*samples, **parts)
        assert_places_give_the_same_text(log)
        return {each.metric: each.text for each in runs_of(log)[0].attempts if each.item_id == "0"}

    return read


def assert_places_give_the_same_text(log):
    for plain, run in zip(runs_of(replace(log, keeps_text=False)), runs_of(log), strict=True):
        assert [each.replace(text=None) for each in run.attempts] == list(plain.attempts)
        for whole in run.attempts[:: max(len(run.attempts) // 10, 1)]:
            found = {a.metric: a for a in READER.read_at(log, run.benchmark, [whole.place])}
            alone = found.get(whole.metric, found[""])
            for name in ("item_id", "input_hash", "target_hash", "output_hash", "text"):
                assert getattr(alone, name) == getattr(whole, name)


@pytest.mark.parametrize("path", sorted((FIXTURES / "lm-eval").glob("*/*/results_*.json")))
def test_a_place_gives_the_text_that_the_whole_log_gives(path):
    assert_places_give_the_same_text(log_at(path))


def test_a_later_log_that_was_sent_the_same_has_its_own_replies(texts):
    doc = {"question": "Why?"}
    found = [texts(written(doc, replies=(f"So {n}",), filtered=n))["exact_match"] for n in "78"]
    assert [(each.reply, each.answer) for each in found] == [("So 7", "7"), ("So 8", "8")]


def test_the_same_line_under_another_order_of_choices_has_another_key(texts):
    line = written({"question": "Why?"}, target="0")
    orders = {"a": "yes", "b": "no"}, {"b": "no", "a": "yes"}
    found = [texts(line, task={"doc_to_choice": each})["exact_match"] for each in orders]
    assert [each.target for each in found] == ["yes", "no"]


def test_a_line_with_its_keys_in_another_order_gives_the_same_text(texts):
    line = written({"question": "Why?", "resps": "a field of the document"})
    assert texts(dict(reversed(line.items()))) == texts(line)


@pytest.mark.parametrize("names_filters", [True, False])
def test_each_filter_has_its_own_answer(texts, names_filters):
    doc, key = {"question": "Why?"}, "3 + 4 = 7\n#### 7"
    rows = [
        written(doc, target=key, filtered=answer, filter=name if names_filters else None)
        for name, answer in [("strict", "[invalid]"), ("loose", "7")]
    ]
    metrics = ("exact_match,strict", "exact_match,loose")
    found = texts(
        *rows, metrics=metrics, task={"filter_list": [{"name": "strict"}, {"name": "loose"}]}
    )
    text = {"question": "Why?", "target": "7", "reply": "So 7"}
    assert found == {
        "exact_match,strict": AttemptText(**text, answer=""),
        "exact_match,loose": AttemptText(**text, answer="7"),
    }


@pytest.mark.parametrize(("filtered", "answer"), [("8", "8"), (["8"], "8"), (["7", "8"], None)])
def test_of_several_repeats_the_first_is_the_reply(texts, filtered, answer):
    text = texts(written({}, replies=("So 7", "So 8"), filtered=filtered))["exact_match"]
    assert (text.reply, text.answer) == ("So 7", answer)


def test_an_answer_that_the_tasks_own_code_extracts_is_unknown(texts):
    task = {"process_results": "def score(doc, results): ..."}
    assert texts(written({}, filtered="So 7"), task=task)["exact_match"].answer is None


@pytest.mark.parametrize(
    ("template", "prompt", "question"),
    [
        (
            "Q: {{body}} {{ask}}",
            "<user>Q: One. Two?\n\nQ: A cat sat. Where?",
            "Q: A cat sat. Where?",
        ),
        ("{{ask|upper}} {{body}}", "<user>One.\n\nWhere? A cat sat.<end>", "Where?\n\nA cat sat."),
        ("Example. " * 40 + "{{ask}}", "<user>" + "Example. " * 40 + "Where?", "Where?"),
        ("def text(doc):\n    return doc['ask']", "<user>One?\n\nWhere?<end>", "Where?"),
        (NO_SOURCE, ['[{"content": "A cat sat.\\nWhere?"}]'], "A cat sat.\n\nWhere?"),
    ],
)
def test_the_question_is_without_examples_and_chat_template(texts, template, prompt, question):
    row = written({"body": "A cat sat.", "ask": "Where?", "answer": "mat"}, prompt)
    found = texts(row, task={"doc_to_text": template, "num_fewshot": 1}, **CHAT)
    assert found["exact_match"].question == question


@pytest.mark.parametrize(
    ("target", "task", "key"),
    [
        ("1", {"doc_to_choice": ["no", "yes"]}, "yes"),
        (" ", {}, None),
    ],
)
def test_the_key_is_written_as_an_answer_would_be(texts, target, task, key):
    assert texts(written({}, target=target), task=task)["exact_match"].target == key


def test_each_of_several_keys_stays_a_key(texts):
    found = texts(written({}, target="['Paris', '', 'Lutetia', 'Paris']"))["exact_match"]
    assert (found.target, found.other_targets) == ("Paris", ("Lutetia",))


@pytest.mark.parametrize(
    ("steps", "replies", "expected"),
    [
        (["regex", "majority_vote", "take_first"], ["6", "7", "7"], True),
        (["take_first_k"], ["6", "7"], True),
        (["regex", "majority_vote", "take_first"], ["7", "7"], False),
        (["regex", "take_first"], ["7", "6"], False),
    ],
)
def test_a_reply_is_known_to_be_one_of_several_that_count(texts, steps, replies, expected):
    task = {"filter_list": [{"name": "none", "filter": [{"function": each} for each in steps]}]}
    found = texts(written({}, replies=replies, filter="none"), task=task)["exact_match"]
    assert (found.reply, found.is_one_of_several) == (replies[0], expected)


def test_each_accuracy_chooses_as_numpy_does(write):
    chance, rows, expected = random.Random(0), [], {}
    for n in range(40):
        options = [chance.choice("aé") * length for length in chance.sample(range(1, 9), 3)]
        given, alone = -np.array([[chance.randint(1, 9) for _ in options] for _ in range(2)])
        chosen = {
            "acc": np.argmax(given),
            "acc_norm": np.argmax(given / [len(each) for each in options]),
            "acc_bytes": np.argmax(given / [len(each.encode()) for each in options]),
            "acc_mutual_info": np.argmax(given - alone),
        }
        requests = [(context, f" {each}") for context in ("Why?", "") for each in options]
        scores = {name: float(at == 1) for name, at in chosen.items()}
        rows.append(ranked({}, "1", requests, [*given, *alone], **scores) | {"doc_id": n})
        expected |= {(str(n), name): (options[at], options[1]) for name, at in chosen.items()}
    (run,) = runs_of(write(*rows, metrics=tuple(chosen), task=RANKED))
    assert {(a.item_id, a.metric): (a.text.answer, a.text.target) for a in run.attempts} == expected


def test_a_choice_that_the_score_contradicts_is_unknown(texts):
    row = ranked({}, "0", [("Why?", " a"), ("Why?", " b")], [-1, -2], acc=0.73, acc_norm=1)
    found = texts(row, metrics=("acc", "acc_norm"), task=RANKED)
    assert (found["acc"].answer, found["acc_norm"].answer, found["acc"].reply) == (None, "a", None)


@pytest.mark.parametrize(
    ("doc", "acc", "key"), [({"label": "1"}, 1, "1"), ({}, 1, "1"), ({}, 0, "0")]
)
def test_a_key_that_is_a_number_may_be_an_option_or_a_position(texts, doc, acc, key):
    row = ranked(doc, "1", [("Why?", " 1"), ("Why?", " 0")], [-1, -2], acc=acc)
    assert texts(row, metrics=("acc",), task=RANKED)["acc"].target == key


@pytest.mark.parametrize("space", [" ", ""])
def test_letters_are_answers_and_their_words_are_options(texts, space):
    doc, prompt = {"question": "Sky?", "choices": ["red", "blue"]}, "Sky?\nA. red\nB. blue\nAnswer:"
    row = ranked(doc, "1", [(prompt, space + each) for each in "AB"], [-1, -2], acc=0)
    task = RANKED | {"doc_to_text": "{{question}}\nA. {{choices[0]}}\nB. {{choices[1]}}\nAnswer:"}
    expected = AttemptText(question="Sky?", options=("red", "blue"), target="B", answer="A")
    assert texts(row, metrics=("acc",), task=task)["acc"] == expected


@pytest.mark.parametrize(("acc", "key"), [(1, "Ann"), (0, "Mary Ann")])
def test_options_that_lie_in_the_context_are_taken_from_it(texts, acc, key):
    doc = {"sentence": "Mary Ann beat Ann, so _ was sad.", "answer": "2"}
    contexts = [f"An example.\n\nMary Ann beat Ann, so {name}" for name in ("Mary Ann", "Ann")]
    row = ranked(doc, "was sad.", [(each, " was sad.") for each in contexts], [-2, -1], acc=acc)
    task = RANKED | {"doc_to_choice": "def choices(doc):\n    return split(doc['sentence'])"}
    assert texts(row, metrics=("acc",), task=task)["acc"] == AttemptText(
        question=doc["sentence"], options=("Mary Ann", "Ann"), target=key, answer="Ann"
    )


@pytest.mark.parametrize(("is_greedy", "answer"), [("True", "mat"), ("False", None)])
def test_a_continuation_is_the_answer_only_if_the_model_would_write_it(texts, is_greedy, answer):
    filtered = [["-1.0", is_greedy]]
    row = sample({"question": "On the"}, " mat", [("On the", " mat")], [filtered], filtered, acc=1)
    found = texts(row, metrics=("acc",), task={"output_type": "loglikelihood"})
    assert found["acc"] == AttemptText(question="On the", target="mat", answer=answer)


def test_the_array_of_old_releases_has_text_and_no_places(write, tmp_path):
    row = ranked({"question": "Sky?"}, 1, [], [-2, -1], acc=0.5)
    row["arguments"] = [["Sky?", " red"], ["Sky?", " blue"]]
    rows = [row | {"acc": 1.0}, row | {"doc_id": 1, "target": 0, "acc": 0.0}]
    log = write(metrics=("acc",), task=RANKED, config={"model": "hf", "model_args": "m"})
    log.companions[0].path.unlink()
    (tmp_path / "m_quiz.jsonl").write_text(json.dumps(rows, indent=2))
    (run,) = runs_of(log_at(log.file.path))
    found = [(each.place, each.text.target, each.text.answer) for each in run.attempts]
    assert found == [(None, "blue", "blue"), (None, "red", "blue")]


@pytest.mark.parametrize("template", ["Name the subject: {{ask}}", NO_SOURCE])
def test_no_form_of_the_question_options_or_key_is_a_field(write, template):
    rows = []
    for n in range(12):
        ask, options = f"Which is number {n % 2}?", ["the first", "the second", "the third"]
        forms = {"ask": ask, "label": n % 3, "right": options[n % 3], "letter": "ABC"[n % 3]}
        doc = forms | {"first": options[0], "gold_label": "x", "subject": "law", "level": n % 4}
        row = ranked(doc, str(n % 3), [(ask, f" {each}") for each in options], [-1, -2, -3], acc=0)
        rows.append(row | {"doc_id": n})
    (run,) = runs_of(write(*rows, metrics=("acc",), task=RANKED | {"doc_to_text": template}))
    assert shared_names([each.fields for each in run.attempts]) == {"subject", "level"}


@pytest.mark.parametrize(
    "dumps",
    [
        lambda row: json.dumps(row, sort_keys=True),
        lambda row: json.dumps(row, separators=(",", ":")),
        lambda row: json.dumps(row, separators=(" , ", " : ")),
        lambda row: json.dumps({"doc_id": 0, "doc": {}, "arguments": {}, "resps": []} | row),
        lambda row: json.dumps(row | {"extra": {"resps": float("nan")}}),
    ],
)
def test_the_order_and_spacing_of_a_line_change_nothing(write, dumps):
    row = written({"question": 'Is "resps": a key?', "resps": 1}, doc_hash="ab" * 32)
    log = replace(write(row), keeps_text=False)
    usual = runs_of(log)
    log.companions[0].path.write_text(dumps(row))
    assert runs_of(log) == usual
    assert usual[0].attempts[0].item_hash.startswith("abab")


@pytest.mark.parametrize("place", [0, 2_500, 4_999])
def test_one_letter_of_a_long_prompt_tells_a_line_from_an_earlier_logs(write, place):
    def prompt_hash(prompt):
        log = write(written({"question": "Why?"}, prompt, doc_hash="ab" * 32))
        (run,) = runs_of(replace(log, keeps_text=False))
        return run.attempts[0].prompt_hash

    usual = "a" * 5_000
    assert prompt_hash(usual) != prompt_hash(usual[:place] + "b" + usual[place + 1 :])
