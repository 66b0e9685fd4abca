import os
from pathlib import Path

import pytest

from scorelake.errors import SettingsError
from scorelake.lake.settings import Source
from scorelake.readers import Log, LogFile
from scorelake.readers.path_names import name_after_path
from scorelake.readers.path_patterns import names_in_path

ROOT = Path("/project")


def named(path, source=None, **stated):
    options = (source or Source("logs")).at(ROOT / path).table_options()
    return name_after_path(Log(LogFile(ROOT / path, root=ROOT), table_options=options), **stated)


@pytest.mark.parametrize(
    ("path", "model", "benchmark"),
    [
        ("logs/results/mgsm/04_llama_3_1_8b.jsonl", "04_llama_3_1_8b", "mgsm"),
        ("logs/support/acme.jsonl.gz", "acme", "support"),
        ("logs/acme/gsm8k_results.jsonl", "acme", "gsm8k"),
        ("logs/gsm8k_acme.jsonl", "acme", "gsm8k"),
        ("logs/qwen-7b/support.csv", "qwen-7b", "support"),
        ("logs/app/evaluation_results/test_run_20260723.json", "test_run_20260723", "app"),
        ("logs/acme/results.json", "acme", "unnamed"),
        ("logs/results.json", "results", "unnamed"),
        ("logs/quiz/gpt-4o-latest_results.csv", "gpt-4o-latest", "quiz"),
        ("logs/quiz/latest_gpt-4o.csv", "gpt-4o", "quiz"),
        ("logs/甲/acme.csv", "acme", "甲"),
    ],
)
def test_a_path_gives_the_names_that_a_file_lacks(path, model, benchmark):
    names = named(path)
    assert (names.model, names.benchmark) == (model, benchmark)
    assert [each.kind for each in names.findings] == ["named_after_path"]


def test_files_in_two_folders_never_pass_for_one_model():
    assert named("logs/a/quiz/acme.json").model != named("logs/b/quiz/acme.json").model


def test_the_file_outranks_the_settings_and_they_outrank_the_guess():
    source = Source("logs", from_path="{model}/*.json", supplied={"benchmark": "quiz"})
    names = named("logs/acme/x.json", source)
    assert (names.model, names.benchmark, names.findings) == ("acme", "quiz", ())
    assert named("logs/acme/x.json", source, model="own").model == "own"


@pytest.mark.parametrize(
    ("pattern", "path", "names"),
    [
        ("{benchmark}/{model}.json", "/a/quiz/m.1.json.gz", {"benchmark": "quiz", "model": "m.1"}),
        ("{model}/step-{step}/**/*.json", "/m/step-20/x/y/z.json", {"model": "m", "step": "20"}),
        (
            "{model}_{date}.csv",
            "/a_b_20250630_101500.csv",
            {"model": "a_b", "date": "2025-06-30T10:15:00"},
        ),
        ("{date}.csv", "/2025-13-40.csv", None),
        ("{model}.json", "/a/b.csv", None),
    ],
)
def test_a_pattern_is_fitted_to_the_end_of_a_path(pattern, path, names):
    assert names_in_path(pattern, Path(path)) == names


@pytest.mark.parametrize("pattern", ["{modle}.json", "results.json"])
def test_a_pattern_without_a_known_field_is_an_error(pattern):
    with pytest.raises(SettingsError):
        Source("logs", from_path=pattern)


@pytest.mark.skipif(os.name != "posix", reason="other systems have no such names")
@pytest.mark.parametrize("source", [None, Source("logs", from_path="{benchmark}.csv")])
@pytest.mark.parametrize(
    ("name", "encoding", "benchmark"),
    [
        ("règle", "latin-1", r"r\xe8gle"),
        ("тест", "cp1251", r"\xf2\xe5\xf1\xf2"),
        ("物理", "gbk", r"\xce\xef\xc0\xed"),
        ("物理", "utf-8", "物理"),
    ],
)
def test_a_name_in_another_encoding_keeps_every_byte(source, name, encoding, benchmark):
    path = f"logs/{os.fsdecode(name.encode(encoding))}.csv"
    assert named(path, source, model="owl").benchmark == benchmark
