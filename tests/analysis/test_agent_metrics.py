import json
from dataclasses import fields

import pytest

from scorelake import Recorder
from scorelake.analysis.agents import AgentMetrics
from scorelake.schemas import contract


def call(**verdicts):
    return {"type": "tool_call", "tool": "refund", **verdicts}


def write_thorough_run(folder):
    """Four attempts under two metrics: two solved, one half right, and one that timed out."""
    watched = ["tool_call", "checkpoint", "retry", "human_intervention", "window_switch"]
    good, bad = call(succeeded=True, authorised=True), call(succeeded=False, authorised=False)
    missed = {"type": "checkpoint", "name": "paid", "reached": False}
    attempts = [
        (1, {"events": [good, good], "transcript": "traces/1"}),
        (1, {"events": [good, {"type": "retry"}, {"type": "human_intervention"}]}),
        (0.5, {"events": [bad, missed], "failure_type": "wrong_tool"}),
        (None, {"outcome": "timeout", "failure_type": "looped"}),
    ]
    with Recorder(folder, model="thorough", benchmark="support", event_types=watched) as run:
        for item, (score, more) in enumerate(attempts, start=1):
            usage = {"seconds": 10 * item, "cost_usd": item / 10, "input_tokens": 100 * item}
            scores = {"solved": score, "polite": 1}
            run.add(item, scores, completed=score is not None, turns=item, **usage, **more)


@pytest.fixture(scope="module")
def lake(new_project):
    project = new_project()
    write_thorough_run(project.logs)
    write_thorough_run(project.logs)
    recalled = [{"type": "window_switch"}, {"type": "recall", "correct": True}]
    first_attempts = {
        "patchy": {"cost_usd": 1.0, "completed": True, "events": [call(authorised=False)]},
        "eventless": {"turns": 3},
        "remembering": {"events": recalled},
        "plain": {"cost_usd": 1.0},
    }
    for model, first in first_attempts.items():
        with Recorder(project.logs, model=model, benchmark="support") as run:
            for item in range(1, 5):
                run.add(item, {"solved": 1}, **(first if item == 1 else {}))
    return project.build()


def test_repeats_are_pooled_and_each_attempt_counts_once(lake):
    row = lake.row("from agent_metrics where model = 'thorough'")
    expected = {
        "n_attempts": 8,
        "n_solved": 4,
        "completion_rate": 3 / 4,
        "n_checkpoints_missed": 2,
        "tool_call_success": 3 / 4,
        "n_unauthorised": 2,
        "n_interventions": 2,
        "n_retries": 2,
        "mean_turns": 2.5,
        "mean_seconds": 25,
        "p95_seconds": 40,
        "mean_input_tokens": 250,
        "mean_output_tokens": None,
        "mean_cost_usd": 0.25,
        "cost_per_solved_usd": 0.5,
        "auditable_share": 1 / 4,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert json.loads(row["failure_types"]) == {"looped": 2, "wrong_tool": 2}
    assert row["partly_recorded"] == []


def test_a_total_over_some_attempts_does_not_pass_for_the_whole(lake):
    row = lake.row("from agent_metrics where model = 'patchy'")
    for name in ("completion_rate", "mean_cost_usd", "cost_per_solved_usd", "n_unauthorised"):
        assert row[name] is None
    assert row["n_unauthorised_seen"] == 1
    assert row["partly_recorded"] == ["is_completed", "n_tool_calls", "n_unauthorised", "cost_usd"]


def test_memory_is_untested_without_a_switch_and_unknown_without_events(lake):
    tested = {row["model"]: row["tested_memory"] for row in lake.json("agents")}
    assert tested == {"thorough": False, "patchy": False, "eventless": None, "remembering": True}


def test_the_command_leads_with_a_sentence_and_names_what_did_not_test_memory(lake):
    said = lake.says("agents")
    assert said.startswith(
        "Of 4 agent results, 1 tested memory across context windows, and 2 made unauthorised "
        "calls (2 cannot tell)."
    )
    assert "no window switch is recorded: patchy on support and thorough on support." in said
    assert "memory/retrieval 100.00" in said and "at least 1" in said
    assert max(map(len, lake.run("agents").output.splitlines())) <= 100


def test_the_command_says_when_there_is_no_record_or_no_such_model(lake):
    assert "holds an agent's record" in lake.says("agents", "support", "--model", "plain")
    assert "thorough" in lake.says("agents", "--model", "thorogh", exit_code=2)


def test_a_row_has_the_columns_of_its_table():
    assert [each.name for each in fields(AgentMetrics)] == list(contract("agent_metrics").columns)
