"""Choosing among a board's models: by facts, on an index and in `decide`."""

import duckdb
import pytest
import yaml
from pytest import approx

from scorelake import Lake
from scorelake.analysis.index.visibility import LOGGED_SHARES
from scorelake.errors import QueryError

BOARD = """model,qa,code,exam,usd,open
giant,0.95,0.85,0.90,60,no
secret,0.85,0.85,0.89,,yes
mid,0.70,0.80,0.88,5,yes
small,0.573,0.627,0.40,1,yes
dud,0.40,0.50,0.60,2,yes
"""
TWO_ROWS = """model,precision,avg,b1,b2,b3
m,float16,0.9,0.9,0.9,0.9
m,bfloat16,0.1,0.1,0.1,0.1
gappy,float16,0.8,0.8,0.8,
gappy,bfloat16,0.2,,0.2,0.2
"""
OPEN = "needs_more_evidence"


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    project.write("board.csv", BOARD)
    project.write("logs/rows.csv", TWO_ROWS)
    project.write("logs/once.csv", "model,benchmark,item,score\nmid,trial,1,1\n")
    for name in ("host", "gear"):
        rows = f"model,benchmark,{name},score\nm,by_{name},a,0.1\nm,by_{name},b,0.3\n"
        project.write(f"logs/{name}.csv", rows.replace(f",{name},", f",{name}_used,"))
    project.write("logs/v1.csv", "model,benchmark,benchmark_version,item,score\nm,redone,1,7,0\n")
    project.write("logs/v2.csv", "model,benchmark,benchmark_version,score\nm,redone,2,0.5\n")
    project.write("days/1.csv", "date,model,tasks,wait\n2026-01-01,x,0.5,1\n2026-01-01,y,0.5,2\n")
    project.write("days/2.csv", "date,model,tasks,wait\n2026-02-01,x,0.5,\n2026-02-01,y,0.5,2\n")
    project.settings(
        harmless=["host_used"],
        sources=[
            {"path": "board.csv", "facts": {"price": "usd", "open_weights": "open"}},
            {"path": "logs"},
            {"path": "days", "editions": True, "facts": {"wait": "wait"}},
        ],
        models={"giant": {"facts": {"price": 15, "deprecated": True, "latency": "2 s"}}},
        benchmarks={"exam": {"n": 200}, "qa": {"visibility": "public"}},
    )
    for version, weight in ((1, 1 / 3), (2, 1)):
        code = {"benchmark": "code", "weight": weight, "visibility": "private"}
        project.index("main", version, [{"benchmark": "qa"}, code])
    parts = [{"benchmark": name} for name in ("b1", "b2", "b3")]
    project.index("rows", 1, parts, published={"benchmark": "avg"})
    unrun = {"benchmark": "unrun", "weight": 3}
    project.index("part", 1, [{"benchmark": "qa", "chance": 0.25}, unrun])
    return project.build()


@pytest.fixture(scope="module")
def lake(project):
    with Lake(project.root) as opened:
        yield opened


def decide(project, lake, **rules):
    return lake.decide(project.write("rules.yaml", yaml.safe_dump(rules)))


def outcomes(selection):
    return {each.model: each.outcome for each in selection.decisions}


def test_the_settings_have_the_last_word_on_a_fact(project):
    prices = project.rows("select model, number from model_facts where fact = 'price'")
    found = {row["model"]: row["number"] for row in prices}
    assert found == {"giant": 15, "mid": 5, "small": 1, "dud": 2}


def test_a_fact_that_should_be_a_number_and_is_none_is_named(project):
    (finding,) = project.findings("unreadable_fact")
    assert "giant ('2 s')" in finding["message"]


def test_rows_that_the_settings_pool_are_no_longer_said_to_be_apart(project):
    assert [e["source_path"] for e in project.findings("rows_kept_apart")] == ["logs/gear.csv"]
    (pooled,) = project.rows("from current_scores where benchmark = 'by_host'")
    assert pooled["value"] == approx(0.2)


def test_items_names_the_earlier_run_that_has_them(project, lake):
    (run,) = project.rows("from runs where benchmark = 'redone' and benchmark_version = '1'")
    with pytest.raises(QueryError) as refusal:
        lake.items("m", benchmark="redone")
    assert run["run_id"] in refusal.value.fix
    assert [each.item_id for each in lake.items(run["run_id"])] == ["7"]


def test_a_recommendation_on_a_fact_that_the_board_has_dropped_gives_its_date(project, lake):
    selection = decide(project, lake, candidates=["x", "y"], prefer="lowest wait")
    assert selection.recommended == "x"
    assert any("x (2026-01-01)" in note for note in selection.notes)


def test_where_ranks_anew_and_names_what_an_unknown_fact_left_out(project):
    command = "index", "main", "--where", "open_weights and price < 5"
    rows = [(e["rank"], e["model"], e["value"], e["price"]) for e in project.json(*command)]
    assert rows == [(1, "small", approx(0.6), 1), (2, "dud", approx(0.45), 2)]
    assert "secret would come first" in project.says(*command)


def test_the_frontier_leaves_out_what_costs_more_and_scores_less(lake):
    assert lake.index("main", frontier="price")["model"].to_list() == ["giant", "mid", "small"]


def test_an_index_reads_one_row_of_a_model_and_fills_no_gap_from_another(project):
    rows = {row["model"]: row for row in project.json("index", "rows")}
    assert round(rows["m"]["value"], 9) in (0.9, 0.1) and rows["m"]["residual"] == approx(0)
    assert rows["gappy"]["value"] is None and project.findings("several_rows")
    other, _ = project.json("index", "rows", "--setup", "precision=bfloat16")
    assert other["value"] == approx(0.1)


def test_an_index_with_a_benchmark_that_never_ran_shows_the_rest(project):
    first = project.json("index", "part")[0]
    assert (first["model"], first["rank"], first["missing_components"]) == (
        "giant",
        None,
        ["unrun"],
    )
    assert (first["coverage"], first["partial_value"]) == approx((0.25, 0.7 / 0.75))
    assert first["value_max"] - first["value_min"] == approx(0.75)
    assert len(project.findings("incomplete_index")) == 1


def test_the_private_share_is_told_with_that_of_the_version_before(project):
    said = project.says("index", "main")
    assert "private tasks is 50.0%. In version 1 it was 25.0%." in said
    assert "was 25.0%, and is 50.0%" in project.says("index", "main", "--against", "1")


def test_a_logged_public_share_may_be_a_percentage():
    runs = """
        with runs(revision_id, recency, public_share) as (
            values ('a', 1, '1'), ('a', 2, '40%'), ('b', 3, '0.25'), ('c', 4, '40'), ('d', 5, 'all')
        )
    """
    assert dict(duckdb.sql(runs + LOGGED_SHARES).fetchall()) == {"a": 0.4, "b": 0.25}


def test_against_another_board_gives_the_correlation_and_the_disagreements(project):
    rows = project.json("index", "main", "--against", "exam")
    assert [(e["model"], e["rank_difference"]) for e in rows[:2]] == [("small", 1), ("dud", -1)]
    assert rows[0]["rank_correlation"] == approx(1 - 6 * 2 / (5 * 24))


@pytest.mark.parametrize(
    "rules",
    [
        {"accept": [{"fact": "price", "at_most": 5}]},
        {"accept": [{"benchmark": "price", "at_most": 5}]},
        {"where": "price <= 5"},
    ],
)
def test_a_limit_on_a_fact_is_exact_and_an_unknown_fact_meets_none(project, lake, rules):
    found = decide(project, lake, candidates=["giant", "secret", "mid"], **rules)
    assert outcomes(found) == {"mid": "accepted", "secret": OPEN, "giant": "rejected"}
    assert found.recommended == "mid" and not found.decisions[0].is_by_point_values


def test_a_bare_score_goes_by_its_point_value_and_says_so(project, lake):
    found = decide(project, lake, accept=[{"benchmark": "qa", "at_least": 57.3}])
    ranks = [(each.model, each.rank) for each in found.decisions]
    assert ranks == [("giant", 1), ("secret", 2), ("mid", 3), ("small", 4), ("dud", None)]
    assert all(each.is_by_point_values for each in found.decisions)
    notes = " ".join(found.notes)
    assert "point values" in notes and "giant is deprecated" in notes


def test_with_n_noise_does_not_decide(project, lake):
    found = decide(project, lake, accept=[{"benchmark": "exam", "at_least": 58}])
    assert (outcomes(found)["dud"], outcomes(found)["small"]) == (OPEN, "rejected")
    assert "lead over secret (89.0) could be noise" in found.summary
    assert not any(each.is_by_point_values for each in found.decisions)


def test_one_item_is_no_bare_score_and_accepts_nothing(project, lake):
    found = decide(project, lake, accept=[{"benchmark": "trial", "at_least": 50}])
    assert (outcomes(found), found.recommended) == ({"mid": OPEN}, None)


def test_prefer_orders_the_accepted_and_an_unknown_fact_has_no_place(project, lake):
    found = decide(project, lake, accept=[{"benchmark": "qa", "at_least": 60}], prefer="price")
    ranks = [(each.model, each.rank) for each in found.decisions[:3]]
    assert ranks == [("mid", 1), ("giant", 2), ("secret", None)]


def test_a_screens_top_is_among_those_that_the_facts_allow(project, lake):
    found = decide(project, lake, where="price < 10", screen={"index": "main", "top": 1})
    assert [model for model, ruling in outcomes(found).items() if ruling != "rejected"] == [
        *("mid", "secret")
    ]
    assert found.notes[0].startswith("secret would come before it")


def test_two_rows_of_a_model_do_not_share_the_requirements(project, lake):
    rules = [{"benchmark": name, "at_least": 10} for name in ("b1", "b2", "b3")]
    assert outcomes(decide(project, lake, accept=rules)) == {"m": "accepted", "gappy": OPEN}


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({"where": "prize < 5"}, "Did you mean 'price'"),
        ({"prefer": "prize"}, "Did you mean 'price'"),
        ({"accept": [{"fact": "price", "max_seconds": 5}]}, "has no runs"),
        ({"accept": [{"at_most": 5}]}, "either a `benchmark` or a `fact`"),
    ],
)
def test_a_mistake_about_a_fact_is_named(project, rules, said):
    project.write("rules.yaml", yaml.safe_dump(rules))
    message = project.says("decide", "rules.yaml", exit_code=2)
    assert message.startswith("rules.yaml") and said in message
