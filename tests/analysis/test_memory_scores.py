import pytest

from scorelake import Recorder

SWITCHED = [{"type": "window_switch"}, {"type": "recall", "correct": True}]


@pytest.fixture(scope="module")
def lake(new_project):
    project = new_project()
    for model, benchmark, score, n_switched in [
        ("owl-1", "support", 1, 0),
        ("owl-2", "support", 1, 2),
        ("owl-2", "unbounded", 40, 3),
        ("owl-2", "unscored", None, 3),
    ]:
        with Recorder(project.logs, model=model, benchmark=benchmark, n_planned=5) as run:
            for item in range(5):
                run.add(item, score, input=f"q{item}", events=SWITCHED if item < n_switched else [])
    return project.build()


def test_items_that_take_no_part_are_neither_missing_nor_failed(lake):
    score = lake.row("from scores where benchmark = 'support' and metric = 'memory/retrieval'")
    assert (score["value"], score["n_items"], score["n_failed"]) == (1, 2, 0)
    assert score["basis"] == "items"
    assert lake.findings("missing_items") == lake.findings("failed_attempts") == []
    assert lake.rows("from drift") == []


def test_memory_is_not_the_headline_even_of_a_run_with_no_better_score(lake):
    headlines = lake.rows("select distinct benchmark, metric from scores where is_headline")
    assert {tuple(row.values()) for row in headlines} == {
        ("support", "score"),
        ("unbounded", "score"),
    }
    assert lake.column("select status from runs where benchmark = 'unscored'") == ["set_aside"]
