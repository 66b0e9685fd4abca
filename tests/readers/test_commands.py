"""The words that a shell makes of a printed command, and the blanks that stop it."""

import json
import subprocess

import pytest

from scorelake.readers import Log, LogFile, Rerun, flatten_settings
from scorelake.readers.commands import Launch, command_line
from scorelake.readers.registry import readers
from scorelake.readers.roles import FOLDER, meaning_of, role_table

HF = {"backend": "hf", "num_fewshot": 0, "task": {"metadata": {"config_source": "t/quiz.yaml"}}}


def launch(reader, settings, model="org/m", **rest):
    flat, table = flatten_settings(settings), role_table(FOLDER / f"{reader}.yaml")
    roles = {key: meaning_of(table, key).role for key in flat}
    named = {"reader": reader, "model": model, "benchmark": "quiz", "source_path": "logs/a b.eval"}
    return Launch(**named, settings=flat, roles=roles, **rest)


def command(model, like=None, action="run", items="all"):
    like = like or model
    rerun = Rerun(action=action, model=model, setup=like, task=like, private=model, items=items)
    return readers()[like.reader].command(rerun)


def in_a_shell(line, folder):
    """Its words, or None where the shell refuses it."""
    script = f"words() {{ printf '%s\\0' \"$@\"; }}; words {line}"
    done = subprocess.run(
        ["/bin/bash", "-c", script], cwd=folder, env={"HOME": "/h"}, capture_output=True, text=True
    )
    return None if done.returncode else done.stdout.split("\0")[:-1]


@pytest.fixture
def options(tmp_path):
    def after_each_word(written):
        words = in_a_shell(written.lines[0], tmp_path)
        return dict(zip(words, words[1:], strict=False))

    return after_each_word


def test_the_model_comes_from_one_run_and_the_setup_from_the_other(options):
    own = {"load_in_4bit": True, "add_bos_token": False, "tokenizer": "/home/kim/tok"}
    old = HF | {"model_args": own, "model_sha": "a" * 40, "dtype": "bfloat16", "batch_size": 4}
    others = {"add_bos_token": True, "gguf_file": "q2.gguf"}
    new = HF | {"model_args": others, "num_fewshot": 5, "dtype": "float32", "limit": 7}
    found = options(command(launch("lm-eval", old), launch("lm-eval", new, "org/n"), items=300))
    assert set(found["--model_args"].split(",")) == {
        "pretrained=org/m",
        f"revision={'a' * 40}",
        "dtype=bfloat16",
        "load_in_4bit=true",
        "tokenizer=/h/tok",
        "add_bos_token=true",
    }
    assert [found[name] for name in ("--num_fewshot", "--limit", "--batch_size")] == [
        "5",
        "300",
        "4",
    ]


@pytest.mark.parametrize("argument", ["model", "peft", "path"])
def test_the_name_goes_back_into_the_argument_that_gave_it(options, argument):
    run = launch("lm-eval", HF | {"backend": "in-house", "named_by": argument})
    assert options(command(run))["--model_args"] == f"{argument}=org/m"


def test_a_log_gives_back_the_arguments_that_it_was_run_with(options, corpus):
    path = min((corpus.parent / "cases" / "lm-eval-4bit").rglob("results_*.json"))
    file = LogFile(path)
    (run,) = readers()["lm-eval"].read(Log(file))
    found = options(command(launch("lm-eval", run.settings, run.model)))
    logged = json.loads(path.read_text())["config"]
    assert found["--model"] == logged["model"]
    assert found["--model_args"].lower() == logged["model_args"].lower()


@pytest.mark.parametrize("text", ['it\'s $(touch x); `y` "z"', "two\nlines\\n 'é' \x1b[2J\u2028"])
def test_text_reaches_the_harness_unchanged(options, text):
    written = command(launch("lm-eval", HF | {"system_instruction": text}))
    assert written.lines[0].isprintable()
    assert options(written)["--system_instruction"] == text


def test_a_group_gets_only_the_settings_that_its_members_share(options):
    def member(name, stop):
        task = {"generation_kwargs": {"until": [stop], "temperature": 0.5}}
        return launch(
            "lm-eval", {"task": task | {"metadata": {"config_source": f"t/g/{name}.yaml"}}}
        )

    leaves = [member("a", "Q:"), member("b", "A:")]
    found = options(command(launch("lm-eval", HF | {"num_fewshot": [0, 5]}, leaves=leaves)))
    assert (found["--tasks"], found["--include_path"]) == ("quiz", "t/g")
    assert found["--gen_kwargs"] == "temperature=0.5" and "--num_fewshot" not in found


def test_inspect_gets_the_arguments_that_were_passed_with_their_types(options, tmp_path):
    arguments = {"level": 3, "subjects": ["law", "art"], "answer": "no", "shots": 0}
    settings = {"task_file": "my task.py", "task_args": arguments}
    (line,) = command(launch("inspect", settings, defaults=["task_args.shots"])).lines
    words = in_a_shell(line, tmp_path)
    passed = [
        value.split("=") for option, value in zip(words, words[1:], strict=False) if option == "-T"
    ]
    assert words[2] == "my task.py@quiz"
    assert {name: json.loads(value) for name, value in passed} | {"shots": 0} == arguments
    assert len(passed) == 3


@pytest.mark.parametrize(
    ("reader", "settings", "blank"),
    [
        ("lm-eval", HF | {"system_instruction": "Be brief. " * 20}, "<SYSTEM_INSTRUCTION>"),
        ("lm-eval", HF | {"model_args": {"extra": "token=hunter2hunter2"}}, "<EXTRA>"),
        ("lm-eval", HF | {"task": {}}, "<TASK_FOLDER>"),
        ("lm-eval", HF | {"backend": None}, "<BACKEND>"),
        ("inspect", {}, "<TASK_FILE>"),
        ("inspect", {"task_file": "t.py", "task_args": {"data": "rows.jsonl"}}, "<DATA>"),
        (
            "inspect",
            {"task_file": "t.py", "generate_config": {"logit_bias": {"1": 2}}},
            "<LOGIT_BIAS>",
        ),
    ],
)
def test_what_is_unknown_is_a_blank_that_stops_the_shell(tmp_path, reader, settings, blank):
    written = command(launch(reader, settings))
    assert blank in written.lines[0] and blank in " ".join(written.notes)
    assert in_a_shell(written.lines[0], tmp_path) is None
    assert not list(tmp_path.iterdir())


def test_a_model_of_another_harness_is_not_guessed():
    lm_eval, inspect = launch("lm-eval", HF), launch("inspect", {"task_file": "t.py"})
    assert "--model <MODEL>" in command(lm_eval, inspect).lines[0]
    assert "--model_args <MODEL_ARGS>" in command(inspect, lm_eval).lines[0]


def test_a_path_that_is_not_utf_8_is_pasted_as_its_bytes():
    line = command_line("items", [b"caf\xe9.csv".decode("utf-8", "surrogateescape")], [])
    assert (
        subprocess.check_output(["bash", "-c", f"echo {line}"]) == b"scorelake items caf\xe9.csv\n"
    )
