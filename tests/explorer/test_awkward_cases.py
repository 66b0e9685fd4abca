"""Checkpoints, votes, groups and uneven indices: a link opens the figure that it stands for."""

import json

import pytest
from bs4 import BeautifulSoup

from scorelake.demo import run_from_scores, write_lm_eval_log
from support.exploring import Visitor, rows_of, words
from support.tables import csv_text

N_ITEMS = 10
SOLVED = {
    ("base", None): {"quiz": 5, "sums": 5},
    ("tuned", 100): {"quiz": 9, "sums": 1},
    ("tuned", 200): {"quiz": 8, "sums": 8},
    ("tuned", 300): {"quiz": 4, "sums": 6},
    ("lone-logged", None): {"quiz": 10},
}


def write_items(project, name, solved, **more):
    header = " ".join(["model step benchmark item question gold response score", *more])
    rows = [
        (model, step, benchmark, n, f"{benchmark} {n}?", "yes", f"say {n}", int(n < k))
        for (model, step), own in solved.items()
        for benchmark, k in own.items()
        for n in range(N_ITEMS)
    ]
    project.write(f"logs/{name}.csv", csv_text(header, [(*row, *more.values()) for row in rows]))


def write_group(project, model, **scores):
    runs = [run_from_scores(own, model=model, benchmark=name) for name, own in scores.items()]
    write_lm_eval_log(project.logs / model, runs)
    (path,) = (project.logs / model).rglob("results_*.json")
    log = json.loads(path.read_text())
    metric = next(key for key in log["results"]["law"] if "," in key and "stderr" not in key)
    log["results"]["exam"] = {"alias": "exam", metric: sum(map(sum, scores.values())) / 8}
    groups = {"groups": {"exam": log["results"]["exam"]}, "group_subtasks": {"exam": [*scores]}}
    path.write_text(json.dumps(log | groups))


def write_judged(project):
    """Owl's replies all have a label: people pass 30 of 60, and the judge 12 more."""
    scores = [("owl", "judge", 42), ("owl", "human", 30), ("wren", "judge", 36)]
    rows = [(who, "essay", n, metric, int(n < k)) for who, metric, k in scores for n in range(60)]
    project.write("logs/essay.csv", csv_text("model benchmark item metric score", rows))


@pytest.fixture(scope="module")
def visitor(new_project):
    project = new_project()
    write_items(project, "items", SOLVED)
    write_items(project, "again", {("tuned", 300): {"quiz": 2}}, seed=2)
    votes = [(n, "base", "lone", "model_a" if n < 9 else "model_b") for n in range(12)]
    project.write("logs/arena.csv", csv_text("question_id model_a model_b winner", votes))
    gaps = [("base", "bias", "gap", 340), ("lone", "bias", "gap", 120)]
    project.write("logs/bias.csv", csv_text("model benchmark metric score", gaps))
    write_group(project, "owl", law=[1, 0, 0, 0], art=[1, 1, 0, 0])
    write_group(project, "wren", law=[1, 1, 1, 0], art=[1, 1, 0, 0])
    write_judged(project)
    for seed, solved in enumerate((2, 4)):
        write_items(
            project, f"own{seed}", {("base", None): {"tools": solved}}, seed=seed, track="adaptive"
        )
    write_items(project, "shared", {("base", None): {"tools": 9}}, track="fixed")
    project.index("own", 1, [{"benchmark": "tools", "track": "adaptive"}])
    project.settings(
        models={"lone": {"aliases": ["lone-logged"]}, "base": {"succeeds": "tuned@100"}},
        benchmarks={"essay": {"human_metric": "human"}},
    )
    components = [{"benchmark": "quiz", "weight": 3}, {"benchmark": "sums"}]
    project.index("mix", 1, components, missing="skip")
    return Visitor(project.build())


def tiles(page):
    return [words(tile) for tile in page.select(".tiles b")[:2]]


def test_a_checkpoint_has_a_page_with_its_own_scores_and_runs(visitor):
    page = visitor.follow(visitor.page("/search", q="tuned@100"), "tuned@100")
    scores = {row["Benchmark"]: row["Score"] for row in rows_of(page, "scores")}
    assert scores == {"quiz": "90.00", "sums": "10.00"}
    assert [row["value"] for row in visitor.answer_of_command(page, "sql")] == [0.9, 0.1]
    assert {row["Step"] for row in rows_of(page, "runs")} == {"100"}
    assert "scores 70.0" in words(visitor.follow(page, "On mix@1").select_one(".answer"))
    assert "step 150" in words(visitor.page("/models/tuned@150", status=404).main)


def test_a_checkpoints_index_opens_its_own_arithmetic(visitor):
    page = visitor.page("/compare", old="tuned@200", new="base", index="mix")
    parts = rows_of(visitor.follow(page, "80.00"), "parts")
    assert [part["Adds"] for part in parts] == ["60.00", "20.00"]


def test_a_benchmarks_link_keeps_the_checkpoint_that_was_best_on_all(visitor):
    page = visitor.page("/compare", old="tuned@best", new="base")
    assert tiles(visitor.follow(page, "quiz")) == ["80.00", "50.00"]


def test_a_repeated_step_of_a_trend_opens_all_its_repeats(visitor):
    page = visitor.page("/models/tuned", benchmark="quiz")
    (row,) = (each for each in page.select("#points tbody tr") if words(each).startswith("300"))
    score, change = (visitor.page(link["href"]) for link in row.select("a"))
    assert [(row["Score"], row["Runs"]) for row in rows_of(score, "scores")] == [("30.00", "2")]
    assert tiles(change) == ["80.00", "30.00"]


def test_votes_are_compared_head_to_head(visitor):
    page = visitor.follow(visitor.page("/benchmarks/arena"), "compare")
    assert tiles(page) == ["75.00", "25.00"]


@pytest.mark.parametrize("column", ["model", "run_id"])
def test_a_subtask_opens_its_own_comparison(visitor, column):
    sides = f"select {column} from runs where benchmark = 'exam' order by model"
    old, new = visitor.project.column(sides)
    page = visitor.page("/compare", old=old, new=new, benchmark="exam")
    assert tiles(visitor.follow(page, "law")) == ["25.00", "75.00"]


def test_an_index_of_only_some_components_says_so_and_is_not_offered_for_comparing(visitor):
    assert "only 75%" in words(visitor.page("/models/lone").select_one(".tiles"))
    assert "* averages only" in words(visitor.page("/index").main)
    assert "On mix@1" not in words(visitor.page("/compare", old="lone", new="base").main)
    assert "Compare it with tuned" in words(visitor.page("/index/mix", model="base").main)


def test_the_highest_score_is_not_called_best_where_no_direction_is_known(visitor):
    assert "has the highest score" in words(visitor.page("/benchmarks/bias").main)
    assert "has the best score" in words(visitor.page("/benchmarks/quiz").main)


@pytest.mark.parametrize(
    ("query", "shares"),
    [
        ("", ["75%", "25%"]),
        ("weight.sums=9", ["25%", "75%"]),
        ("weight.sums=0&weight.quiz=0", ["", ""]),
    ],
)
def test_a_weight_has_its_share_beside_it(visitor, query, shares):
    assert list(map(words, visitor.page(f"/index/mix?{query}").select(".weight small"))) == shares


def test_a_pinned_component_opens_its_own_score_and_not_the_one_that_counts(visitor):
    assert tiles(visitor.page("/models/base", benchmark="tools"))[0] == "90.00"
    page = visitor.follow(visitor.page("/index/own", model="base"), "0.3")
    assert [row["Pooled"] for row in rows_of(page, "metrics")] == ["30.00"]


def test_a_successor_is_held_against_the_checkpoint_that_it_follows(visitor):
    for address, link in (("/", "See why"), ("/models/base", "See what changed, and why")):
        rows = rows_of(visitor.follow(visitor.page(address), link), "benchmarks")
        assert {row["Benchmark"]: row["Old"] for row in rows} == {"quiz": "90.00", "sums": "10.00"}


def test_a_judges_score_has_the_corrected_one_beside_it(visitor):
    page = visitor.page("/benchmarks/essay")
    ranking = [(row["Model"], row["Score"], row["Corrected"]) for row in rows_of(page, "ranking")]
    assert ranking == [("owl", "70.00", "50.00"), ("wren", "60.00", "")]
    assert "owl scores 50.0" in words(page.select_one("#labelled"))
    scores = {
        row["Benchmark"]: row["Corrected"] for row in rows_of(visitor.page("/models/owl"), "scores")
    }
    assert scores == {"essay": "50.00", "exam": "", "law": "", "art": ""}
    assert tiles(visitor.page("/models/owl", benchmark="essay")) == ["70.00", "50.00"]
    assert "Not corrected" in words(visitor.page("/models/wren", benchmark="essay").main)


@pytest.mark.slow
def test_the_report_says_which_scores_are_the_judges_own(visitor):
    visitor.project.run("report")
    page = BeautifulSoup((visitor.project.root / "report.html").read_bytes(), "html.parser")
    assert "On essay, these are the judge's own scores" in words(page.select_one("#scores"))


def test_a_condition_that_a_page_cannot_apply_is_refused(visitor):
    pair = {"old": "base", "new": "tuned", "benchmark": "sums"}
    assert "item_id=7" in words(visitor.page("/breakdown", 404, **pair, where="item_id=7").main)
    assert "FIELD=VALUE" in words(visitor.page("/items", 404, **pair, where="item_id").main)
    arithmetic = visitor.page("/index/mix", model="base", where="price < 5")
    assert "does not choose among models" in words(arithmetic.select_one("[role=alert]"))


def test_a_margin_in_the_address_reaches_the_verdict(visitor):
    page = visitor.page("/compare", old="base", new="tuned@300", benchmark="sums", margin=99)
    assert visitor.answer_of_command(page, "compare")[0]["verdict"] == "equivalent"
    assert words(page.select_one(".tiles .badge")) == "equivalent"


def test_the_search_knows_aliases_and_the_start_of_a_run_id(visitor):
    assert rows_of(visitor.page("/search", q="logged"), "models") == [{"Name": "lone"}]
    run_id = visitor.project.column("select run_id from runs")[0]
    assert rows_of(visitor.page("/search", q=run_id[:8]), "runs") == [{"Name": run_id}]


def test_a_tables_texts_are_shown_under_their_usual_headings(visitor):
    page = visitor.page("/items", new="base", benchmark="sums", where="item_id=7")
    assert list(map(words, page.select(".item pre"))) == ["sums 7?", "yes", "say 7"]
