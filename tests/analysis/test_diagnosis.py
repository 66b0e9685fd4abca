import json
from dataclasses import replace
from hashlib import sha256
from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from scorelake import Recorder
from scorelake.analysis.diagnosis.reliability import Reliability, least_steady
from scorelake.stats.discrimination import negative_correlation_q_values
from scorelake.stats.repeats import pass_rates
from scorelake.stats.retention import retention_interval
from support.tables import csv_text, item_table

MODELS = [f"m{number:02}" for number in range(25)]
LEAKED, MISKEYED = "m12", 7


def first(n, of=200):
    return [1] * n + [0] * (of - n)


def simulated_board():
    """Every set of unseen items is harder for all models, and one model has seen the others."""
    rng = np.random.default_rng(7)
    ease, rows = rng.normal(size=300), []
    for model, ability in zip(MODELS, np.linspace(-2, 2.5, 25), strict=True):
        leak = 2.0 * (model == LEAKED)
        for name, shift in (("public", leak), ("private", -0.9), ("reworded", -0.4)):
            solved = rng.random(300) < 1 / (1 + np.exp(-ease - ability - shift))
            if name == "public":
                solved[MISKEYED] = ability < 0
            rows += [(model, name, item, int(s), "") for item, s in enumerate(solved)]
        is_early = np.arange(300) < 150
        solved = rng.random(300) < 1 / (1 + np.exp(-ease - ability - np.where(is_early, leak, -1)))
        days = np.where(is_early, "2024-12-31", "2025-01-01")
        rows += [(model, "dated", item, int(s), days[item]) for item, s in enumerate(solved)]
    return csv_text("model benchmark item score item_date", rows)


def priced_run(track, costs):
    run = {"type": "run", "format": "scorelake/1", "model": "r", "benchmark": "priced"}
    attempts = [
        {"type": "attempt", "item": str(n), "scores": {"solved": 1, "tidy": 0}, "cost_usd": cost}
        for n, cost in enumerate(costs)
    ]
    attempts[0]["seconds"] = 2.0
    lines = [run | {"record": {"track": track}}, *attempts, {"type": "end", "status": "finished"}]
    return "".join(json.dumps(line) + "\n" for line in lines)


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    project.write("logs/board.csv", simulated_board())
    tries = {"x": [1, 1, 1, 1], "y": [1, 0, "", 1], "z": [0, 0, 0, 0]}
    rows = [("r", "ten", item, n, s) for item, each in tries.items() for n, s in enumerate(each)]
    project.write("logs/ten.csv", csv_text("model benchmark item attempt score", rows))
    for day, scores in (("01", [1, 0.5, 0, 0.5]), ("02", [1, 0.5, 0.5, 1])):
        graded = {("r", "graded", f"2026-01-{day}"): scores}
        project.write(f"logs/graded{day}.csv", item_table(graded, "model benchmark date"))

    solved = {"top": (150, 151), "caged": (80, 152), "poor": (60, 61), "rising": (20, 70)}
    rows = [
        (model, "agent", track, item, score)
        for model, counts in solved.items()
        for track, n in zip(("", "adaptive"), counts, strict=True)
        for item, score in enumerate(first(n))
    ]
    project.write("logs/agent.csv", csv_text("model benchmark track item score", rows))
    project.write("logs/cheap.jsonl", priced_run("fixed", [0.1, 0.3]))
    project.write("logs/dear.jsonl", priced_run("adaptive", [0.5, 0.7]))
    full = {(m, "easy"): np.roll(first(196 + n % 2), 9 * n) for n, m in enumerate(MODELS[:4])}
    project.write("logs/easy.csv", item_table(full))
    replies = [
        (m, "quiz", item, 0, reply)
        for m in MODELS[:5]
        for item, reply in (("agreed", "B"), ("hard", m))
    ]
    project.write("logs/quiz.csv", csv_text("model benchmark item score output", replies))
    for model, space in zip(MODELS, ("", " ", "\n", " \n", "\t"), strict=False):
        keep_text = "\n" in space
        with Recorder(
            project.root / "logs", model=model, benchmark="spaced", keep_text=keep_text
        ) as run:
            run.add("padded", 0, output=f"{space}C{space}")
            run.add("blank", 0, output=f" {space}")
            run.add("fussy", int(not space), output=f"D{space}")
    project.settings(
        benchmarks={
            "public": {"private_twin": "private", "perturbed_twin": "reworded"},
            "easy": {"private_twin": "privat"},
        },
        models={
            LEAKED: {"training_cutoff": "2025-01-01"},
            "m10": {"training_cutoff": "2025-01-01", "family": "kin"},
            "m11": {"succeeds": "m10"},
            "m13": {"training_cutoff": "2026-01-01"},
        },
    )
    return project.build()


def test_pass_rates_match_the_worked_example(project):
    rows = project.json("reliability", "ten")
    assert [row["k"] for row in rows] == [1, 2, 3, 4]
    assert (rows[1]["pass_at_k"], rows[1]["pass_all_k"]) == approx((11 / 18, 7 / 18))
    counts = [rows[0][name] for name in ("n_wrong", "n_unparsed", "n_flaky", "n_never_passed")]
    assert counts == [5, 1, 1, 1]
    assert (rows[0]["worst_run"], rows[0]["best_run"]) == approx((1 / 3, 2 / 3))


def test_pass_rates_are_the_combinatorial_ones_for_uneven_tries():
    rng = np.random.default_rng(1)
    tries = rng.integers(5, 12, size=30)
    passes = rng.integers(0, tries + 1)
    rates = list(pass_rates(passes, tries))
    assert len(rates) == tries.min()
    for k, (once, always) in enumerate(rates, start=1):
        pairs = list(zip(passes, tries, strict=True))
        assert once == approx([1 - comb(n - c, k) / comb(n, k) for c, n in pairs])
        assert always == approx([comb(c, k) / comb(n, k) for c, n in pairs])


def test_the_failing_items_are_listed_worst_first(project):
    items = project.json("reliability", "ten", "--items")
    assert [(each["item_id"], each["n_passed"]) for each in items] == [("z", 0), ("y", 2)]
    assert "2 failing items, of which 1 never passed" in project.says("reliability", "ten")


def test_pooled_runs_of_a_graded_metric_have_a_worst_run_and_no_pass_rate(project):
    (row,) = project.json("reliability", "graded")
    found = [row[name] for name in ("n_repeats", "mean", "worst_run", "pass_at_k")]
    assert found == [2, 0.625, 0.5, None]


def test_a_score_whose_worst_run_is_unknown_is_not_the_least_steady(project):
    graded = Reliability(**project.row("from reliability where benchmark = 'graded'"))
    assert least_steady([replace(graded, worst_run=None), graded]) is graded


def test_a_weak_model_is_told_from_one_that_the_harness_holds_back(project):
    rows = {row["model"]: row for row in project.json("tracks", "agent")}
    assert {model: row["verdict"] for model, row in rows.items()} == {
        "caged": "harness_limited",
        "rising": "both",
        "poor": "weak",
        "top": "inconclusive",
    }
    caged = rows["caged"]
    # Paired t on 72 wins and 128 ties, with one whole item counted twice more.
    spread = (stats.sem(first(72)) ** 2 + 2 / 200**2) ** 0.5
    p_value = 2 * stats.t.sf(0.36 / spread, 199)
    assert (caged["gap"], caged["p_value"] / p_value) == approx((0.36, 1))
    assert (caged["is_fixed_assumed"], caged["adaptive_cost_usd"]) == (True, None)


def test_spending_is_per_attempt_and_unknown_unless_every_attempt_has_it(project):
    (row,) = project.json("tracks", "priced")
    spent = [row[name] for name in ("fixed_cost_usd", "adaptive_cost_usd", "fixed_seconds")]
    assert spent == approx([0.2, 0.6, None])
    assert "3.0x dollars" in project.says("tracks", "priced")


def test_the_spread_over_setups_is_tested_against_noise(project):
    rows = {row["model"]: row for row in project.json("tracks", "--setups")}
    assert (rows["caged"]["spread"], rows["caged"]["varied"]) == (approx(0.36), ["track"])
    assert (rows["caged"]["is_beyond_noise"], rows["top"]["is_beyond_noise"]) == (True, False)


@pytest.mark.parametrize("signal", ["private_twin", "perturbation", "time_split"])
def test_every_model_falls_and_only_the_contaminated_one_is_flagged(project, signal):
    rows = project.rows("from contamination_signals where signal = $signal", signal=signal)
    assert len(rows) == (2 if signal == "time_split" else 25)
    assert all(row["peer_fall"] > 0.05 for row in rows)
    assert [row["model"] for row in rows if row["is_flagged"]] == [LEAKED]


def test_a_family_is_one_peer_and_a_model_beyond_its_peers_is_untested(project):
    rows = project.rows("from contamination_signals where signal = 'private_twin'")
    assert {row["n_peers"] for row in rows} == {23}
    weakest = min(rows, key=lambda row: row["unexposed_value"])
    assert (weakest["is_flagged"], weakest["untested_reason"]) == (None, "beyond_peers")


def test_retention_has_an_interval_where_item_ids_pair(project):
    row = project.row(
        "from contamination_signals where signal = 'perturbation' and model = $m", m=LEAKED
    )
    assert row["retention"] == approx(row["unexposed_value"] / row["exposed_value"])
    assert row["retention_low"] < row["retention"] < row["retention_high"] < 1


def test_the_retention_interval_ends_where_the_paired_test_turns():
    original, perturbed = np.array(first(40, 60)), np.roll(first(30, 60), 14)
    for ratio in retention_interval(original, perturbed, 0.25):
        u = np.append(perturbed, [0, 1]) - 0.25 - ratio * (np.append(original, [1, 0]) - 0.25)
        assert abs(u.mean()) / (u.std() / 62**0.5) == approx(1.959964)
    assert retention_interval(np.array(first(16, 60)), perturbed, 0.25) is None


def test_a_twin_that_the_lake_lacks_is_a_finding(project):
    (finding,) = project.findings("missing_twin")
    assert "Did you mean 'private'" in finding["message"]


def test_health_tells_a_saturated_benchmark_from_a_sound_one(project):
    rows = {row["benchmark"]: row for row in project.json("health")}
    found = {name: (rows[name]["verdict"], rows[name]["n_tiers"]) for name in ("easy", "agent")}
    assert found == {"easy": ("saturated", 1), "agent": ("discriminating", 4)}
    assert (rows["easy"]["headroom"], rows["ten"]["verdict"]) == (approx(0.0175), "unknown")
    assert rows["easy"]["n_suspect_items"] is None


def test_only_the_items_with_a_planted_wrong_key_are_suspect(project):
    items = project.json("health", "--items")
    assert [(each["benchmark"], each["item_id"], each["reason"]) for each in items] == [
        ("public", str(MISKEYED), "favours_weak_models"),
        ("quiz", "agreed", "same_wrong_answer"),
        ("spaced", "padded", "same_wrong_answer"),
    ]


def test_a_scorer_that_minds_white_space_has_rescored_nothing(project):
    assert not project.rows("from drift_alerts where benchmark = 'spaced'")
    hashes = project.column("select distinct output_hash from attempts where item_id = 'fussy'")
    assert len(hashes) == 5 and sha256(b"D ").hexdigest()[:16] in hashes


@pytest.mark.parametrize("seed", range(5))
def test_q_values_match_scipy(seed):
    chance = np.random.default_rng(seed)
    sizes, tests = chance.choice([10, 12, 60, 1000], 40), []
    for size in sizes:
        x, noise = chance.normal(size=(2, size))
        tests.append(stats.pearsonr(x, chance.normal(0, 0.5) * x + noise, alternative="less"))
    sizes, tests = np.append(sizes, sizes[:5]), tests + tests[:5]  # ties
    found = negative_correlation_q_values(np.array([t.statistic for t in tests]), sizes)
    expected = stats.false_discovery_control([t.pvalue for t in tests])
    assert found == approx(expected, rel=1e-8, abs=0)


def test_models_whose_means_differ_only_by_rounding_share_a_place(new_project):
    """Simulated grades in tenths. The last item favours weak models."""
    noise = np.random.default_rng(0).normal(0, 1.5, (20, 12, 5))
    trend = np.outer(np.arange(12), [0.5, 0.5, 0.5, 0.5, -0.8]) + np.array([2, 2, 2, 2, 10])
    grades = {f"b{n}": np.clip(trend + each, 0, 10).round() for n, each in enumerate(noise)}
    runs = {(f"m{m}", name): row / 10 for name in grades for m, row in enumerate(grades[name])}
    project = new_project()
    project.write("logs/grades.csv", item_table(runs))
    suspects = project.build().rows("from suspect_items where item_id = '4'")
    assert len(suspects) >= 5
    for suspect in suspects:
        own = grades[suspect["benchmark"]]
        expected = stats.pearsonr(own[:, 4], stats.rankdata(own.sum(axis=1))).statistic
        assert suspect["correlation"] == approx(expected, abs=1e-8)


def test_a_benchmark_without_the_evidence_says_what_is_needed(project):
    assert "track: adaptive" in project.says("tracks", "easy")
    assert "private_twin" in project.says("contamination", "easy")
    assert "No score has repeats" in project.says("reliability", "easy")
    assert "Did you mean 'easy'" in project.says("health", "esy", exit_code=2)


@pytest.mark.parametrize(
    ("arguments", "opening"),
    [
        (
            ("tracks", "agent"),
            "The fixed harness understates 2 of 4 scores, by up to 36.0 points (caged on agent). "
            "Behind the best rival with either harness: rising (on agent) and poor (on agent).",
        ),
        (("contamination",), f"Test items may have leaked: {LEAKED} (on "),
        (("health", "easy"), "The best models can be told apart on 0 of 1 benchmark. Saturated:"),
        (("reliability", "ten"), "r averages 50.0 on ten, and passes 33.3% of items in all of 4"),
    ],
)
def test_each_command_opens_with_its_answer(project, arguments, opening):
    assert project.says(*arguments).startswith(opening)
