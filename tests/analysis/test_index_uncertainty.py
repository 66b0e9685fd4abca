"""An index's intervals, ranks and decisions agree with the paired method of `compare`."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from scorelake import Lake
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.leaderboard import leaderboards_of
from scorelake.lake.cache import Cache
from scorelake.results.index_tables import index_tables
from support.tables import csv_text, item_table


def first(n, of=200):
    return [1] * n + [0] * (of - n)


def components(*names):
    return [{"benchmark": name} for name in names]


def repositories(benchmark):
    """`new` solves 60 more, and all of them in two of ten repositories."""
    for model in ("old", "new", "last"):
        for item in range(400):
            repository, place = divmod(item, 40)
            n_solved = {"old": 10, "new": 40 if repository < 2 else 10, "last": 1}[model]
            yield model, benchmark, item, repository, int(place < n_solved)


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    # 14 wins and 6 losses are noise, and would not be if they were counted twice.
    solved = {"old": first(100), "new": [0] * 6 + first(108, 194)}
    rows = [
        (model, benchmark, f"{benchmark}/{item}", f"question {item}", score)
        for benchmark in ("code", "code_plus")
        for model, scores in solved.items()
        for item, score in enumerate(scores)
    ]
    project.write("logs/code.csv", csv_text("model benchmark item input score", rows))
    project.index("once", 1, components("code"))
    project.index("twice", 1, components("code", "code_plus"))
    totals = [(m, "quiz", name, s, 500) for m, s in (("old", 0.5), ("new", 0.55)) for name in "ab"]
    project.write("logs/quiz.csv", csv_text("model benchmark metric score n", totals))
    project.index("metrics", 1, [{"benchmark": "quiz", "metric": name} for name in "ab"])

    rows = [*repositories("fixes"), *repositories("sampled")]
    project.write("logs/fixes.csv", csv_text("model benchmark item cluster score", rows))
    project.settings(benchmarks={"sampled": {"fixed_clusters": False}})

    nights = {"2026-01-01": 90, "2026-01-02": 100, "2026-01-03": 110}
    for day, n in nights.items():
        runs = {("other", "shaky", day): first(n)}
        project.write(f"logs/shaky-{day}.csv", item_table(runs, "model benchmark date"))
    runs = {(m, b): first(n) for b in ("shaky", "steady") for m, n in (("old", 100), ("new", 120))}
    project.write("logs/single.csv", item_table(runs))
    for name in ("fixes", "sampled", "shaky", "steady"):
        project.index(name, 1, components(name))
    return project.build()


@pytest.fixture(scope="module")
def lake(project):
    with Lake(project.root) as opened:
        yield opened


def row_of(lake, index, model):
    return next(row for row in lake.index(index).to_dicts() if row["model"] == model)


@pytest.mark.parametrize(
    ("index", "is_separated"),
    [
        ("twice", False),
        ("metrics", False),
        ("fixes", True),
        ("sampled", False),
        ("shaky", False),
        ("steady", True),
    ],
)
def test_ranks_explain_and_compare_agree(lake, index, is_separated):
    compared, explained = (
        lake.compare("old", "new", index=index)[0],
        lake.explain("new", "old", index=index),
    )
    assert (compared.verdict == "better") == (explained.gap_low > 0) == is_separated
    assert (row_of(lake, index, "old")["rank_low"] > 1) == is_separated


def test_items_that_an_index_counts_twice_add_no_certainty(lake):
    differences = np.array([1] * 14 + [-1] * 6 + [0] * 180)
    spread = (stats.sem(differences) ** 2 + 2 * (1.04 / 200) ** 2) ** 0.5
    found = lake.explain("new", "old", index="twice")
    assert found.gap_low == approx(0.04 - stats.t.ppf(0.975, 199) * spread)
    assert row_of(lake, "twice", "old")["se"] == approx(stats.sem(first(100)))


def test_two_metrics_of_one_total_add_no_certainty(lake):
    (compared, *_) = lake.compare("old", "new", index="metrics")
    se = ((0.5 * 0.5 + 0.55 * 0.45) / 499) ** 0.5
    assert compared.model_p_value == approx(2 * stats.norm.sf(0.05 / se), rel=0.01)


def test_health_holds_few_clusters_fixed(project):
    tiers = {row["benchmark"]: row["n_tiers"] for row in project.json("health")}
    assert (tiers["fixes"], tiers["sampled"]) == (3, 2)


@pytest.mark.parametrize(
    ("name", "outcome"), [("fixes", "accepted"), ("sampled", "needs_more_evidence")]
)
def test_a_decision_holds_few_clusters_fixed(project, name, outcome):
    """40 points are 35 to 45 on 400 items, and 18 to 62 on ten repositories."""
    rules = (
        f"candidates: [new]\nscreen: {{index: {name}, at_least: 32}}\n"
        f"diagnose: [{{category: {name}, at_least: 32}}]\n"
        f"accept: [{{benchmark: {name}, at_least: 32}}]\n"
    )
    project.write(f"decisions/{name}.yaml", rules)
    (decision,) = project.json("decide", f"decisions/{name}.yaml")
    assert decision["outcome"] == outcome


@pytest.mark.slow
def test_cached_variances_follow_every_change_that_bears_on_them(new_project):
    project = new_project()
    for model, n in (("old", 100), ("new", 108)):
        project.write(f"logs/{model}.csv", item_table({(model, b): first(n) for b in "xy"}))
    project.index("both", 1, components("x", "y"))
    project.build()
    tables = ("index_scores", "inversions")
    changes = [
        lambda: project.write("logs/part.csv", item_table({("newcomer", "x"): first(15)})),
        lambda: project.write("logs/rest.csv", item_table({("newcomer", "y"): first(9)})),
        # The same total on other items.
        lambda: project.write(
            "logs/new.csv", item_table({("new", b): first(108)[::-1] for b in "xy"})
        ),
        lambda: project.settings(benchmarks={"x": {"chance": 0.5}}),
    ]
    for number, change in enumerate(changes):
        change()
        warm = [project.build().rows(f"from {table}") for table in tables]
        with Lake(project.root) as lake:
            lake.tables.cache = Cache()
            boards = leaderboards_of(Evidence(lake.tables))
            cold = index_tables(lake.tables, boards, lake.snapshot.number)
        for table, rows in zip(tables, warm, strict=True):
            assert sorted(map(sorted_items, rows)) == sorted(
                sorted_items(vars(e)) for e in getattr(cold, table)
            ), number
        old = next(row for row in warm[0] if row["model"] == "old")
        assert (old["rank_low"] > 1) == (number < 2)


def sorted_items(row):
    return repr(sorted(row.items()))
