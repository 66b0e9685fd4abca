import json

import pytest
import yaml

from scorelake import Lake
from scorelake.analysis.findings.aliases import alike_names
from scorelake.analysis.findings.rules import broken_rules

SWE_BENCH_ROW = "20250720_mini-v0.0.0-claude-3-7-sonnet-20250219"
BOARD = """model,benchmark,score,n
broken,quiz,0.10,1000
unlucky,quiz,0.24,1000
tiny,quiz,0,3
Acme-1,sums,0.7,
vllm/acme_1,sums,71,
slip,graded,12,
"""


@pytest.fixture(scope="module")
def lake(new_project):
    project = new_project()
    project.write("logs/board.csv", BOARD)
    project.log("flaky", [1] * 14 + [None] * 6, model="flaky", benchmark="essay")
    project.log("clean", [1, 0] * 10, model="clean", benchmark="essay")
    project.settings(benchmarks={"quiz": {"chance": 0.25}, "graded": {"range": [0, 10]}})
    return project.build()


@pytest.mark.parametrize(
    ("kind", "column", "subject"),
    [
        ("below_chance", "model", "broken"),
        ("out_of_range", "model", "slip"),
        ("mixed_scales", "benchmark", "sums"),
        ("high_failure_share", "model", "flaky"),
        ("likely_alias", "model", "Acme-1"),
    ],
)
def test_a_rule_names_its_one_subject_and_no_other(lake, kind, column, subject):
    assert [each[column] for each in lake.json("check", "--kind", kind)] == [subject]


def test_publishers_sizes_and_variants_are_not_taken_for_aliases():
    names = ["a/llama", "b/llama", "humaneval", "humaneval+", "qwen-1.5b", "qwen-15b"]
    assert alike_names(names) == []


def test_the_suggested_lines_are_settings_for_the_fields_that_lack(lake):
    output = lake.run("check", "--completeness").stdout
    sources = {each["path"]: each["set"] for each in yaml.safe_load(output[output.index("  - ") :])}
    assert "harness" in sources["logs/board.csv"]
    assert "harness" not in sources["logs/clean.eval"]
    assert "so you cannot claim" in lake.says("check")


@pytest.mark.slow
def test_advice_names_a_source_as_it_is_listed_and_listing_it_twice_is_a_warning(project, tmp_path):
    project = type(project)(tmp_path / "inner")
    project.write("../boards/june.csv", "model,benchmark,score\nacme,quiz,0.5\n")
    project.write("../odd/june.csv", ",win_rate\nacme,0.5\nrival,0.6\n")
    project.write("../odd/july.csv", ",win_rate\nacme,0.5\nrival,0.7\n")
    boards = {"path": "../boards", "editions": True}
    project.settings(sources=[boards, {"path": "../odd"}])
    with Lake(project.build().root) as lake:
        assert [fill.path for fill in lake.check().fills] == ["../boards"]
    assert "{path: ../odd, " in project.findings("refused_file")[0]["message"]
    assert project.findings("unused_setting") == []

    project.settings(sources=[boards, {"path": str(tmp_path / "boards"), "set": {"seed": "1"}}])
    (finding,) = project.build().findings("unused_setting")
    assert finding["source_path"] == "../boards"


@pytest.mark.parametrize("items_file", ["total.csv", "items.csv"])
@pytest.mark.slow
def test_a_published_total_that_its_items_contradict_is_a_finding(project, corpus, items_file):
    boards = json.loads((corpus / "published/swe-bench/leaderboards.json").read_text())
    rows = (row for board in boards["leaderboards"] for row in board["results"])
    row = next(r for r in rows if r["folder"] == SWE_BENCH_ROW and r.get("per_instance_details"))
    files = {name: "model,benchmark,item,score\n" for name in ("total.csv", items_file)}
    files["total.csv"] += f"m,swe,,{row['resolved']}%\n"
    for item, details in row["per_instance_details"].items():
        files[items_file] += f"m,swe,{item},{details['resolved']}\n"
    for name, text in files.items():
        project.write(f"logs/{name}", text)
    (finding,) = project.build().findings("score_mismatch")
    assert "0.528" in finding["message"] or "52.8" in finding["message"]
    assert "0.102" in finding["message"] or "10.2" in finding["message"]


def test_a_kind_is_suggested_though_the_lake_has_none_of_it(lake):
    assert lake.json("check", "--kind", "lost_run", "--fail-on", "warning") == []
    assert "'lost_run'" in lake.says("check", "--kind", "lost_runs", exit_code=2)


def test_the_rules_give_their_figures(lake):
    with Lake(lake.root) as opened:
        found = {each.kind: each for each in broken_rules(opened.tables)}
    assert (found["below_chance"].value, found["below_chance"].by_guessing) == (0.1, 0.25)
    failures = found["high_failure_share"]
    assert (failures.n_attempts, failures.n_by_outcome) == (20, {"error": 6})
    assert (found["mixed_scales"].fraction, found["mixed_scales"].percentage) == (0.7, 71)
