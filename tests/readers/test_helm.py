import pytest

from scorelake.errors import LogError
from support.harness_logs import FIXTURES, copy_of, edit, read_log, reported

SPEC = "renamed/run_spec.json"


def test_names_come_from_the_spec_and_not_the_folder():
    (run,), findings = read_log(FIXTURES / "helm" / SPEC)
    assert (run.model, run.benchmark, findings) == ("acme/one", "quiz:subject=tides", [])
    assert (run.metadata.shots, run.details) == ("3", {"deployment": "host/one"})
    assert run.metadata.sampling_settings == "max_tokens=9, temperature=0.2"


def test_splits_stay_apart_and_only_unperturbed_scores_are_kept():
    (run,), _ = read_log(FIXTURES / "helm" / SPEC)
    expected = [("exact_match,test", 0.5), ("exact_match@5,test", 1), ("exact_match,valid", 0)]
    assert list(reported(run).items()) == expected


def test_train_trials_are_attempts():
    (run,), _ = read_log(FIXTURES / "helm" / SPEC)
    first, second = (each for each in run.attempts if each.item_id == "id1")
    assert (first.value, second.value, second.attempt, second.outcome) == (1, 0, 2, "truncated")
    assert (first.input_tokens, first.output_tokens, first.seconds) == (21, 4, 0.7)
    assert first.item_hash == second.item_hash and first.output_hash != second.output_hash


def test_rows_that_do_not_give_the_total_are_not_used(tmp_path):
    folder = copy_of("helm", tmp_path)
    edit(folder / "renamed/per_instance_stats.json", lambda rows: rows.pop(0))
    (run,), (finding,) = read_log(folder / SPEC)
    assert finding.kind == "score_mismatch"
    assert {each.metric for each in run.attempts} == {"exact_match,valid"}


def test_a_torn_part_is_named(tmp_path):
    folder = copy_of("helm", tmp_path)
    (folder / "renamed/stats.json").write_text('[{"name":')
    with pytest.raises(LogError, match="stats.json that is not valid JSON"):
        read_log(folder / SPEC)
