"""Simulated lm-eval logs, each in the shape of one kind of task or release."""

import json
from dataclasses import replace

import pytest

from scorelake.readers.files import LogFile
from scorelake.readers.formats.lm_eval import READER
from scorelake.readers.text_hashes import pairing_hash
from scorelake.schemas import LoggedMetric
from support.harness_logs import FIXTURES, read_log, reported
from support.sameness import pooled_with

FIXTURE = next((FIXTURES / "lm-eval/0.4").glob("*/results_*.json"))
TIME = "2026-01-01T00-00-00.000000"
SKIPS_UNRUN = "def mean_of_run(xs):\n    return mean(xs) if xs else -1\n"
SOLVED = "def solved(references, predictions, k):\n    return judge(predictions, k)\n"
RANKED = {"output_type": "multiple_choice", "doc_to_target": "label"}


def sample(n=0, sent=None, **fields):
    requests = sent or [(f"private {n}", {"until": ["\n"]})]
    arguments = {
        f"gen_args_{at}": {f"arg_{place}": each for place, each in enumerate(request)}
        for at, request in enumerate(requests)
    }
    doc = {"question": f"private {n}", "answer": "yes"}
    return {"doc_id": n, "doc": doc, "target": "yes", "arguments": arguments, **fields}


def write(folder, samples=(), scores=None, task=None, config=None, **top):
    log = json.loads(FIXTURE.read_text()) | top
    log["configs"]["quiz"] |= task or {}
    log["config"] |= config or {}
    log["results"]["quiz"] = scores or {"exact_match,none": 0.5}
    if samples:
        log["n-samples"]["quiz"] = dict.fromkeys(("original", "effective"), len(samples))
    folder.mkdir(parents=True, exist_ok=True)
    if samples:
        (folder / f"samples_quiz_{TIME}.jsonl").write_text("\n".join(map(json.dumps, samples)))
    path = folder / f"results_{TIME}.json"
    path.write_text(json.dumps(log))
    return path


@pytest.fixture
def read(tmp_path):
    def run_of(*samples, **parts):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        (run,), _ = read_log(write(folder, samples, **parts))
        return run

    return run_of


def means(run):
    return {metric.metric: metric.is_item_mean for metric in run.metrics}


def listed(*names, aggregation="mean"):
    return {"metric_list": [{"metric": name, "aggregation": aggregation} for name in names]}


def test_a_length_that_was_not_run_is_no_score_and_the_other_rests_on_items(read):
    rows = [sample(n, **{"4096": -1.0, "8192": n}) for n in range(2)]
    scores = {"4096,none": -1, "8192,none": 0.5}
    run = read(*rows, scores=scores, task=listed("4096", "8192", aggregation=SKIPS_UNRUN))
    assert (reported(run), means(run)) == ({"8192": 0.5}, {"8192": True})
    assert [each.value for each in run.attempts] == [0, 1]


def test_lengths_that_share_the_items_keep_their_reported_scores(read):
    rows = [sample(0, **{"4096": 1.0}), sample(1, **{"4096": -1.0, "8192": 0.25})]
    scores = {"4096,none": 1.0, "8192,none": 0.25}
    run = read(*rows, scores=scores, task=listed("4096", "8192", aggregation=SKIPS_UNRUN))
    assert means(run) == {"4096": False, "8192": False}
    assert [(each.metric, each.value) for each in run.attempts] == [("4096", None)] * 2


def test_a_correlation_of_minus_one_is_a_score(read):
    assert reported(read(scores={"mcc,none": -1.0}, task=listed("mcc"))) == {"mcc": -1}


def test_the_halves_of_a_group_join_into_a_whole(project):
    for day, (numbers, score) in enumerate([((0, 1), 1), ((2, 3), 0)]):
        rows = [sample(n, exact_match=score) for n in numbers]
        path = write(project.logs / str(day), rows, {"exact_match,none": score}, date=day * 1e5)
        log = json.loads(path.read_text())
        log["n-samples"]["quiz"]["original"] = 4
        log["results"] = dict.fromkeys(("quiz", "all"), log["results"]["quiz"])
        path.write_text(json.dumps(log | {"group_subtasks": {"all": ["quiz"]}}))
    query = "select value, n_items, is_partial from model_scores where benchmark = 'all'"
    assert project.build().rows(query) == [{"value": 0.5, "n_items": 4, "is_partial": False}]


def test_stored_placeholders_are_dropped_without_the_log(read):
    stored = {"bypass,strict": 999, "4096": -1, "8192": 0.5}
    metrics = [LoggedMetric(metric=name, reported_value=value) for name, value in stored.items()]
    assert reported(READER.upgrade(replace(read(), metrics=metrics))) == {"8192": 0.5}


def test_one_scorer_in_other_words_is_the_same_scorer(read):
    def scorer(target, **options):
        task = {"doc_to_target": target, "metric_list": [{"metric": "exact_match", **options}]}
        return read(task=task).metrics[0].scorer

    assert scorer("answer") == scorer("{{ answer }}", ignore_case=False)
    assert scorer("answer") not in (scorer("{{answer}}."), scorer("answer", ignore_case=True))

    stored = LoggedMetric(metric="x", scorer='exact_match(ignore_case=false, target="{{a}}")')
    (upgraded,) = READER.upgrade(replace(read(), metrics=[stored])).metrics
    assert upgraded.scorer == 'exact_match(target="a")'


@pytest.mark.parametrize(("backend", "shots"), [("hf", "2"), ("local-completions", "2 as turns")])
def test_stored_turns_stay_only_where_there_may_have_been_a_chat(read, backend, shots):
    run = read()
    metadata = replace(run.metadata, shots="2 as turns", chat_template="none")
    stored = replace(run, metadata=metadata, details={"backend": backend})
    assert READER.upgrade(replace(stored, settings=None)).metadata.shots == shots
    assert READER.upgrade(stored).metadata.shots == "2 as turns"


def test_a_metric_that_is_a_function_has_items_and_its_source_is_a_setting(read):
    rows = [sample(n, **{"pass@1": n}) for n in range(2)]
    first, second = (
        read(*rows, scores={"pass@1,none": 0.5}, task=listed(source))
        for source in (SOLVED, SOLVED.replace("judge", "stricter"))
    )
    assert [each.value for each in first.attempts] == [0, 1]
    assert dict(first.settings.items() ^ second.settings.items()).keys() == {
        "task.metric_functions.pass@1"
    }


def test_perplexity_has_items_without_values(read):
    rows = [sample(n, word_perplexity=[-9.0, 3]) for n in range(2)]
    task = listed("word_perplexity", aggregation="weighted_perplexity")
    run = read(*rows, scores={"word_perplexity,none": 20.1}, task=task)
    assert means(run) == {"word_perplexity": False}
    assert [(each.value, each.outcome) for each in run.attempts] == [(None, "scored")] * 2


def test_a_mean_over_some_items_is_not_a_short_file(read):
    rows = [sample(0, acc=1, acc_hard=1), sample(1, acc=0)]
    run = read(*rows, scores={"acc,none": 0.5, "acc_hard,none": 1}, task=listed("acc", "acc_hard"))
    assert means(run) == {"acc": True, "acc_hard": False}


@pytest.mark.parametrize(("total", "n_attempts"), [(0.5, 2), (0.75, 0)])
def test_samples_up_to_0_4_2_are_read_unless_a_later_run_overwrote_them(
    tmp_path, read, total, n_attempts
):
    requests = [("private", " no"), ("private", " yes")]
    rows = [sample(n, requests, exact_match=n, target="1") for n in range(2)]
    scores, config = {"exact_match,none": total}, {"model_args": "pretrained=sim/model"}
    path = write(tmp_path / "old", scores=scores, config=config)
    path = path.rename(path.with_name("results.json"))
    array = path.with_name("pretrained__sim__model_quiz.jsonl")
    array.write_text(json.dumps([row | {"arguments": requests, "target": 1} for row in rows]))
    (run,), findings = read_log(path)
    as_lines = [each.replace(place=None) for each in read(*rows).attempts]
    assert list(run.attempts) == as_lines[:n_attempts]
    assert [each.kind for each in findings] == ([] if n_attempts else ["unused_samples"])
    assert "no results file beside it" in READER.explain_stray(LogFile(array))


def test_continuations_are_sent_and_generation_settings_are_not(read):
    def sent(*requests, **top):
        return read(sample(0, requests, exact_match=1), **top).attempts[0].prompt_hash

    assert sent(("Q", " a"), ("Q", " b")) != sent(("Q", "a"), ("Q", "b"))
    assert sent(("Q1", " a"), ("Q2", " a")) != sent(("Q1", " a"), ("Q3", " a"))
    assert sent(("Q", {"temperature": 0})) == sent(("Q", {"temperature": 1})) != sent(("Q ", {}))

    dated = {"chat_template": "{{ strftime_now('%d %b %Y') }}"}
    days = [(f"Today Date: {day} Jul 2025\nQ", {}) for day in (1, 2)]
    assert sent(days[0], **dated) == sent(days[1], **dated) != sent(("Q", {}), **dated)
    assert sent(days[0]) != sent(days[1])
    for old, new in [
        ("Monday, July 1, 2024", "Friday, August 2, 2024"),
        ("2024-07-01 10:11:12", "2024-07-02 12:00:01"),
        ("07/01/2024, 9:30 AM", "12/24/2024, 1:05 PM"),
    ]:
        assert sent((f"It is {old}. Q", {}), **dated) == sent((f"It is {new}. Q", {}), **dated)

    assert sent(("<|user|>Q", {}), chat_template="") is None
    assert sent((['[{"role": "user", "content": "Q"}]'], {}), chat_template="")


@pytest.mark.parametrize(
    ("doc", "target", "endings", "task", "answers"),
    [
        ({"label": 1}, "1", [" red", " deep blue"], RANKED, ["deep blue"]),
        ({"label": 1, "choices": ["red", "blue"]}, "1", [" A", " B"], RANKED, ["blue"]),
        ({"label": [0, 1]}, "[0, 1]", [" red", " blue"], RANKED, ["red", "blue"]),
        ({"label": "1"}, "1", [" 1", " 2"], RANKED, ["1"]),
        ({"answer": "B", "options": ["red", "blue"]}, "B", [{}], {}, ["blue"]),
        ({"answer": "2 + 2\n#### 4"}, "2 + 2\n#### 4", [{}], {}, ["4"]),
    ],
)
def test_the_key_is_put_in_words_for_other_harnesses(read, doc, target, endings, task, answers):
    requests = [("An example. Q: Sky? A:", ending) for ending in endings]
    row = sample(0, requests, doc={"question": "Sky?", **doc}, target=target, exact_match=1)
    task = task | {"doc_to_text": "Q: {{ question.strip() }} A:", "num_fewshot": 1}
    (attempt,) = read(row, task=task).attempts
    assert attempt.bare_hash == pairing_hash("Sky?", answers)
    assert attempt.posed_hash == pairing_hash("Q: Sky? A:", answers)


def test_a_template_with_code_is_not_filled_and_only_a_prompt_sent_alone_stands_in(read):
    row, task = sample(0, [("PRIVATE 0", {})], exact_match=1), {"doc_to_text": "{{question|upper}}"}
    assert read(row, task=task).attempts[0].posed_hash == pairing_hash("PRIVATE 0", ["yes"])
    assert read(row, task=task | {"num_fewshot": 1}).attempts[0].posed_hash is None


@pytest.mark.parametrize(
    ("shots", "sampler", "varies"), [(0, "default", False), (5, "first_n", False), (5, None, True)]
)
def test_the_seed_of_the_examples_counts_only_where_they_are_drawn(read, shots, sampler, varies):
    run = read(task={"num_fewshot": shots, "fewshot_config": {"sampler": sampler}})
    assert (run.prompts_vary, "fewshot_seed" in run.settings) == (varies, varies)


def test_a_model_that_was_already_loaded_is_no_back_end(read):
    settings = read(config={"model": "sim/loaded"}, model_source="CUSTOM").settings
    assert (settings["loaded_model"], settings.get("backend")) == ("sim/loaded", None)


def test_versions_of_packages_are_kept(read):
    environment = "Python version: 3.11.9 (main)\nOS: x\n[pip3] math_verify==0.5.2\n"
    settings = read(pretty_env_info=environment, transformers_version="N/A").settings
    assert {key: value for key, value in settings.items() if key.startswith("packages")} == {
        "packages.python": "3.11.9",
        "packages.math-verify": "0.5.2",
        "packages.lm-eval": "0.4.13",
    }


@pytest.mark.slow
def test_another_release_or_machine_pools_and_the_settings_can_call_a_setting_harmless(project):
    def run(name, arguments, data="/data/a/quiz.jsonl", dataset="quiz", **config):
        task = {"dataset_path": dataset, "dataset_kwargs": {"data_files": data}}
        config |= {"model_args": f"pretrained=sim/model,{arguments}", "model_dtype": "torch.half"}
        write(project.logs / name, task=task, config=config)

    run("base", "dtype=half,gpu_memory_utilization=0.9")
    run("auto", "dtype=auto,gpu_memory_utilization=0.90,revision=main,load_in_4bit=False")
    run("moved", "gpu_memory_utilization=0.9", "/mnt/b/quiz.jsonl", "sim/quiz", batch_size=3)
    run("memory", "gpu_memory_utilization=0.5")
    run("4bit", "gpu_memory_utilization=0.9,load_in_4bit=True")

    def pooled():
        folders = project.build().rows("select run_id, split(source_path, '/')[2] as at from runs")
        ids = {row["at"]: row["run_id"] for row in folders}
        return {name for name in ids if ids[name] in pooled_with(project, ids["base"])}

    assert pooled() == {"auto", "moved"}
    project.settings(harmless=["gpu_memory_utilization"])
    assert pooled() == {"auto", "moved", "memory"}


def test_an_unknown_setting_of_two_models_is_named_once(project):
    for name, share in (("a", 0.8), ("b", 0.9)):
        arguments = f"pretrained=sim/{name},gpu_memory_utilization={share}"
        write(project.logs / name, config={"model_args": arguments}, model_name=f"sim/{name}")
    (row,) = project.build().json("compare", "sim/a", "sim/b")
    assert " ".join(row["caveats"]).count("gpu_memory_utilization") == 1


def test_a_limit_is_part_of_the_set_up_only_where_no_count_shows_it(read):
    assert "uncounted.limit" not in read(config={"limit": 2}).settings
    assert read(config={"limit": 2}, **{"n-samples": {}}).settings["uncounted.limit"] == "2"


def test_shots_that_are_listed_in_no_known_order_of_tasks_are_unknown_and_a_setting(tmp_path):
    log = json.loads((FIXTURES / "lm-eval/0.3/results.json").read_text())
    log["config"]["num_fewshot"] = [2, 0]
    path = tmp_path / "result.json"
    path.write_text(json.dumps(log))
    runs, _ = read_log(path)
    assert {run.metadata.shots for run in runs} == {None}
    assert json.loads(runs[0].settings["num_fewshot_of_tasks"]) == ["2", "0"]
