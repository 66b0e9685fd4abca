from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.harness_logs import copy_of, read_log, reported

TIME = "2026-03-04T05-06-07.000008"
SCORES = [{"em": 1, "ter": 20.0}, {"em": 0, "ter": 50.0}]
FLAT = [
    {"example": f"private {n}", "metrics": each, "input_tokens": [[4, 5, 6]], "cont_tokens": [[7]]}
    for n, each in enumerate(SCORES)
]
NESTED = [
    {
        "doc": {"id": f"q{n}", "query": f"private {n}"},
        "metric": each,
        "model_response": {"input_tokens": [4, 5, 6], "output_tokens": [[7]]},
    }
    for n, each in enumerate(SCORES)
]


@pytest.fixture
def results(tmp_path):
    return copy_of("lighteval", tmp_path) / f"results/acme/one/results_{TIME}.json"


@pytest.fixture
def details(results):
    folder = results.parents[3] / "details/acme/one" / TIME
    folder.mkdir(parents=True)
    return folder / f"details_quiz:tides|3_{TIME}.parquet"


def test_an_average_is_a_group_and_all_is_left_out(results):
    (tides, stars, quiz), _ = read_log(results)
    assert (quiz.benchmark, quiz.members) == ("quiz", [tides.run_id, stars.run_id])
    assert (reported(quiz), quiz.metrics[0].reported_se) == ({"em": 0.375}, None)


def test_the_size_of_the_dataset_is_not_the_number_scored(results):
    (tides, stars, _), _ = read_log(results)
    assert (stars.n_planned, stars.n_dataset, tides.n_planned) == (4, 50, None)


def test_the_set_up_is_read_and_the_date_comes_from_the_name(results):
    (run, *_), _ = read_log(results)
    about = run.metadata
    assert (run.model, run.benchmark, about.shots) == ("acme/one", "quiz:tides", "3")
    assert (about.benchmark_version, about.model_version, about.precision) == ("4", "r7", "float16")
    assert (about.seed, about.sampling_settings) == ("generation=8", "temperature=0.4")
    assert run.started_at == datetime(2026, 3, 4, 5, 6, 7, 8)


@pytest.mark.parametrize(("rows", "ids"), [(FLAT, ["0", "1"]), (NESTED, ["q0", "q1"])])
def test_only_means_have_attempts_in_either_layout(results, details, rows, ids):
    pq.write_table(pa.Table.from_pylist(rows), details)
    (run, *_), _ = read_log(results)
    assert [(each.item_id, each.metric, each.value) for each in run.attempts] == [
        (ids[0], "em", 1),
        (ids[1], "em", 0),
    ]
    assert (run.attempts[0].input_tokens, run.attempts[0].output_tokens) == (3, 1)


def test_torn_details_leave_the_reported_scores(results, details):
    details.write_bytes(b"PAR1 and no more")
    (run, *_), (finding,) = read_log(results)
    assert "not a whole Parquet file" in finding.message
    assert reported(run) == {"em": 0.5, "ter": 31.0}
