import pytest

from scorelake.errors import LogError
from support.harness_logs import FIXTURES, copy_of, edit, read_log, reported

OUTPUT = FIXTURES / "promptfoo/output.json"


def passes(run):
    return [each for each in run.attempts if each.metric == "pass_rate"]


def test_each_prompt_is_a_set_up_and_sums_become_rates():
    (say, tell), _ = read_log(OUTPUT)
    assert (say.model, say.benchmark) == ("acme:one", "greetings")
    assert reported(say) == pytest.approx({"pass_rate": 1 / 3, "mean_score": 1.4 / 3})
    assert say.metadata.scaffold != tell.metadata.scaffold
    assert say.metadata.sampling_settings == "temperature=0.6"


def test_a_failed_assertion_is_no_error():
    (say, _), _ = read_log(OUTPUT)
    outcomes = [(each.value, each.outcome) for each in passes(say)]
    assert outcomes == [(1, "scored"), (0, "scored"), (None, "error")]


def test_a_repeat_is_an_attempt_and_a_cached_one_has_only_a_cost():
    (_, tell), _ = read_log(OUTPUT)
    usage = [(a.attempt, a.input_tokens, a.seconds, a.cost_usd) for a in passes(tell)]
    assert usage == [(1, None, None, 0.002), (2, 12, 0.25, 0.002)]
    assert (tell.n_planned, tell.attempts_per_item) == (1, 2)


def test_a_test_without_assertions_is_a_finding(tmp_path):
    path = copy_of("promptfoo", tmp_path) / "output.json"
    edit(path, lambda output: output["results"]["results"][2]["testCase"].pop("assert"))
    assert [each.kind for each in read_log(path)[1]] == ["no_assertions"]


def test_a_field_of_the_wrong_type_is_named(tmp_path):
    path = copy_of("promptfoo", tmp_path) / "output.json"
    edit(path, lambda output: output["results"]["results"][0].update(score="high"))
    with pytest.raises(LogError, match="score"):
        read_log(path)
