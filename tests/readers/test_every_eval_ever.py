from datetime import datetime

import pytest

from support.harness_logs import FIXTURES, copy_of, edit, read_log, reported

RECORD = "data/sums/acme/one/record.json"
OWN = FIXTURES / "every-eval-ever"


def test_a_converted_run_is_named_by_its_dataset_and_dated_by_its_run():
    (run,), findings = read_log(OWN / RECORD)
    assert (run.model, run.benchmark, findings) == ("acme/one", "sums", [])
    assert (reported(run), run.metrics[0].reported_se) == ({"match/accuracy": 0.75}, 0.25)
    assert (run.n_planned, run.n_dataset) == (2, 40)
    assert run.started_at == datetime(2025, 6, 15, 15, 6, 40)
    assert run.metadata.sampling_settings == "temperature=0.3"
    assert run.metadata.max_execution_time == "90 s"


def test_epochs_are_attempts_and_is_correct_is_not_believed():
    (run,), _ = read_log(OWN / RECORD)
    tries = [(each.item_id, each.attempt, each.value) for each in run.attempts]
    assert tries == [("a", 1, 1), ("b", 1, 0), ("a", 2, 1), ("b", 2, 1)]
    first = run.attempts[0]
    assert (first.input_tokens, first.output_tokens, first.seconds) == (11, 3, 1.5)


def test_a_leaderboard_loses_its_summary_and_its_missing_scores():
    runs, (finding,) = read_log(OWN / "board.json")
    scores = {run.benchmark: reported(run)["score"] for run in runs}
    assert scores == {"board/Logic": 0.4, "board/Poetry": 0.62}
    assert "board/Chess" in finding.message
    assert (runs[0].started_at, runs[0].metadata.scaffold) == (None, "planner")
    assert runs[0].metadata.sampling_settings == 'effort="high"'


def test_a_copy_under_a_new_id_is_the_same_run(tmp_path):
    path = copy_of("every-eval-ever", tmp_path) / "board.json"
    edit(path, lambda record: record.update(evaluation_id="board/Two/9"))
    assert read_log(path)[0] == read_log(OWN / "board.json")[0]


def test_slices_are_metrics_of_their_total(tmp_path):
    path = copy_of("every-eval-ever", tmp_path) / "board.json"
    edit(path, lambda record: record["evaluation_results"][0].update(evaluation_name="Board"))
    (run,), _ = read_log(path)
    assert reported(run) == {"score": 0.9, "score,Logic": 0.4, "score,Poetry": 0.62}


@pytest.mark.parametrize(
    ("link", "score", "kind", "n_attempts"),
    [
        ({}, 0.5, "score_mismatch", 0),
        ({"file_path": "gone.jsonl"}, 0.75, "missing_items", 0),
        ({"file_path": "../../../../items/sums.jsonl"}, 0.75, "missing_items", 0),
        ({"hash_algorithm": "sha256", "checksum": "00"}, 0.75, "checksum_mismatch", 4),
    ],
)
def test_items_that_do_not_fit_their_record_are_a_finding(tmp_path, link, score, kind, n_attempts):
    path = copy_of("every-eval-ever", tmp_path) / RECORD
    edit(path, lambda record: record["detailed_evaluation_results"].update(link))
    edit(path, lambda record: record["evaluation_results"][0]["score_details"].update(score=score))
    (run,), (finding,) = read_log(path)
    assert (finding.kind, len(run.attempts)) == (kind, n_attempts)
