from datetime import UTC, datetime

import pytest

from scorelake.demo import make_items
from support.groups import write_group


@pytest.fixture(scope="module")
def lake(new_project):
    """Snapshot 1 has undeclared drift, 2 withdraws three things, and 3 only the group."""
    project = new_project()
    write_group(project.logs, {"maths": [1, 1, 1, 0], "law": [1, 0, 0, 0]})
    project.log("a", [1, 1, 0, 0], model="a")
    project.log("b", [1, 1, 1, 0], model="b")
    later = datetime(2026, 2, 1, tzinfo=UTC)
    project.log("leaked", [1, 1, 1, 1], make_items(4, start=2), model="a", started_at=later)
    project.build()
    runs = {row["benchmark"]: row["run_id"] for row in project.rows("from runs")}
    withdrawn = [
        {"revision": project.row("from drift")["new_revision_id"], "reason": "answers leaked"},
        {"run": runs["law"], "reason": "wrong key"},
        {"run": "no-such-run", "reason": "a slip"},
    ]
    project.settings(withdrawn=withdrawn)
    project.build()
    project.settings(withdrawn=[{"run": runs["exam"], "reason": "wrong checkpoint"}])
    return project.build()


def column(lake, query, as_of):
    return [next(iter(row.values())) for row in lake.json("sql", query, "--as-of", as_of)]


def test_a_withdrawn_revision_ends_its_drift_alarm(lake):
    lake.run("drift", "--fail-on", "undeclared", "--as-of", 1, exit_code=1)
    lake.run("drift", "--fail-on", "any", "--as-of", 2)
    assert column(lake, "select value from ranking('quiz')", 2) == [0.75, 0.5]


def test_withdrawn_runs_stay_in_the_lake_with_their_reasons(lake):
    query = "select withdrawn_reason from runs where status = 'withdrawn' order by benchmark"
    assert column(lake, query, 2) == ["along with law: wrong key", "wrong key", "answers leaked"]
    assert column(lake, "select count(*) from attempts", 2) == [20]
    assert "answers leaked" in lake.says("check", "--fail-on", "error", "--as-of", 2)


def test_a_leaf_takes_its_group_along_and_a_group_its_leaves(lake):
    scored = "select distinct benchmark from scores order by 1"
    assert column(lake, scored, 1) == ["exam", "law", "maths", "quiz"]
    assert column(lake, scored, 2) == ["maths", "quiz"]
    assert column(lake, scored, 3) == ["quiz"]


def test_an_entry_that_matches_nothing_is_reported(lake):
    (message,) = column(lake, "select message from findings where kind = 'unused_setting'", 2)
    assert "'no-such-run'" in message and "withdraws nothing" in message


def test_diff_gives_the_reason_and_tells_when_a_run_is_back(lake):
    assert "3 runs were withdrawn" in lake.says("diff", 1, 2)
    (score,) = (row for row in lake.json("diff", 1, 2) if row["kind"] == "score")
    assert (score["old_value"], score["new_value"]) == (1.0, 0.5)
    assert score["cause"] == "withdrawn: answers leaked"
    assert "1 run was reinstated" in lake.says("diff", 2, 3)
