import re
from pathlib import Path

import duckdb
import pytest

from scorelake.lake.macros import MACROS

COOKBOOK = (Path(__file__).parents[2] / "docs" / "sql.md").read_text()


@pytest.mark.parametrize("query", re.findall(r"```sql\n(.*?)```", COOKBOOK, re.DOTALL))
def test_each_query_of_the_cookbook_has_an_answer_in_the_lake_and_in_its_file(demo, query):
    with duckdb.connect(demo.root / "lake" / "scorelake.duckdb", read_only=True) as client:
        assert len(client.execute(query).fetchall()) == len(demo.json("sql", query)) > 0


def test_every_macro_is_listed_and_shown_in_the_cookbook(demo):
    listed = {row["name"]: row["doc"] for row in demo.json("sql", "--tables")}
    assert "scores" in listed and "logged_runs" not in listed
    for macro in MACROS:
        assert listed[macro.signature] == macro.doc
        assert f"from {macro.name}(" in COOKBOOK


def test_a_ranking_is_of_the_newest_revision_with_the_best_first(demo):
    rows = demo.rows("from ranking('contract_review')")
    stored = "select value from scores where benchmark = 'contract_review' and is_headline"
    assert [row["value"] for row in rows] == demo.column(
        f"{stored} and benchmark_version = '2' order by value desc"
    )


def test_a_ranking_lists_by_name_the_means_that_differ_only_by_rounding(project):
    project.write("logs/board.csv", f"model,benchmark,score\nb,quiz,{0.1 + 0.2}\na,quiz,0.3\n")
    rows = project.build().rows("from ranking('quiz')")
    assert [(row["model"], row["value"]) for row in rows] == [("a", 0.3), ("b", 0.1 + 0.2)]


def test_no_column_is_lost_to_another_of_its_name(demo):
    rows = demo.json("sql", "select 1 as a, 2 as a, 3 as a_1, 4 as a")
    assert rows == [{"a": 1, "a_2": 2, "a_1": 3, "a_3": 4}]


def test_columns_are_listed_with_their_docs(demo):
    assert "One of: items, counts, aggregate, point_only, votes." in demo.says(
        "sql", "--columns", "scores"
    )


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("from score", "Did you mean 'scores'"),
        ("from rankings('trivia')", "Did you mean 'ranking'"),
        ("select modle from scores", "Did you mean 'model'"),
        ("select s.harness from scores as s", "It is a column of runs"),
        ('from scores where model = "sim/dune-1"', "single quotes: 'sim/dune-1'"),
        ("delete from scores", "read-only"),
    ],
)
def test_a_mistaken_query_is_told_what_to_try(demo, query, said):
    assert said in demo.says("sql", query, exit_code=2)


def test_current_scores_are_the_rankings_of_all_benchmarks(demo):
    for benchmark in demo.column("select distinct benchmark from current_scores"):
        rows = demo.rows(f"from current_scores where benchmark = '{benchmark}'")
        ranking = demo.rows(f"from ranking('{benchmark}') where not is_partial")
        assert [(row["model"], row["value"]) for row in rows] == [
            (row["model"], row["value"]) for row in ranking
        ]
        values = [row["value"] for row in rows]
        assert [row["rank"] for row in rows] == [values.index(value) + 1 for value in values]
