import pytest

from scorelake.readers.configs import redact

COMMIT = "08e1e1ab428a591e74d849ff30bd8766474205bf"


@pytest.mark.parametrize(
    "name",
    [
        f"org/preview-hf_bfloat16_{COMMIT}",
        f"org/llama-sk-7b_float16_{COMMIT}",
        "sk-llama-3-instruct",
    ],
)
def test_a_model_name_that_resembles_a_key_is_kept(name):
    assert redact(name) == name


@pytest.mark.parametrize("prefix", ["sk-", "sk-proj-", "hf_", "ghp_"])
def test_a_key_is_hidden(prefix):
    assert redact(f"use {prefix}{'aB3' * 10} here") == "use <hidden> here"
