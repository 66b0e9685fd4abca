"""Repeats and a time split whose right answers follow from published item scores."""

import json
from datetime import UTC, datetime

import pytest
from pytest import approx

from support.tables import csv_text

DEEPSEEK, GPT = "DeepSeek-V3", "GPT-4O-2024-08-06"


@pytest.fixture(scope="module")
def project(corpus, new_project):
    project, published = new_project(), corpus / "published"
    trials = json.loads((published / "tau-bench/gpt-4o-airline.json").read_text())
    rows = [("gpt-4o", "airline", t["task_id"], t["trial"], t["reward"]) for t in trials]
    project.write("logs/airline.csv", csv_text("model benchmark item attempt score", rows))

    april = published / "livecodebench/performances_generation_2025-04-22.json"
    rows = [
        (
            each["model"],
            "livecodebench",
            each["question_id"],
            datetime.fromtimestamp(each["date"] / 1000, UTC).date(),
            each["pass@1"] / 100,
        )
        for each in json.loads(april.read_text())["performances"]
    ]
    project.write("logs/code.csv", csv_text("model benchmark item item_date score", rows))
    project.settings(models={row[0]: {"training_cutoff": "2024-07-01"} for row in rows})
    return project.build()


def test_tau_bench_pass_rates(project):
    rows = project.json("reliability", "airline")
    assert [row["pass_all_k"] for row in rows] == approx([0.420, 0.273, 0.220, 0.200], abs=5e-4)
    assert rows[0]["se"] == approx(0.0522, abs=5e-5)


def test_every_model_falls_on_livecodebench_so_a_fall_alone_raises_no_flag(project):
    rows = {row["model"]: row for row in project.json("contamination")}
    found = [
        rows[m][side] for m in (DEEPSEEK, GPT) for side in ("exposed_value", "unexposed_value")
    ]
    assert found == approx([0.68192, 0.29024, 0.45895, 0.29940], abs=5e-6)
    assert len(rows) == 16 and all(row["fall"] > 0 for row in rows.values())
    assert [model for model, row in rows.items() if row["is_flagged"]] == [DEEPSEEK]
