"""A training run is one model, whose highest step counts and whose steps can be named."""

import json
from types import SimpleNamespace

import pytest

from scorelake import Lake, Recorder, ScorelakeError
from scorelake.analysis.diagnosis.peers import family_of
from scorelake.analysis.scoring.checkpoints import checkpoint_of
from scorelake.schemas import Metadata

N_ITEMS = 200
SUMS = {500: 150, 300: 170, 400: 140, 100: 60}
"""Items solved by step, in the order in which they were run."""
CURVE = [0.25, 0.31, 0.39, 0.51, 0.59, 0.71, 0.79]
IN_FOLDERS = {
    ("swept", "sweep/a-fast/quiz", 0): {10: 0.31, 20: 0.41, 30: 0.51},
    ("swept", "sweep/b-slow/quiz", 0): {10: 0.32, 20: 0.33},
    ("swept", "sweep/c-new/quiz", 0): {10: 0.34},
    ("resumed", "job-1", 0): {10: 0.31, 20: 0.41},
    ("resumed", "job-2", 0): {20: 0.411, 30: 0.51},
    ("shots", "zero-shot", 0): {10: 0.31, 20: 0.41},
    ("shots", "five-shot", 5): {10: 0.36, 20: 0.46, 30: 0.56},
    ("phased", "stage1", 0): {900: 0.31},
    ("phased", "stage2", 0): {10: 0.41},
}


def record(project, model, benchmark, n_solved, step=None, **fields):
    names = {"model": model, "benchmark": benchmark, "step": step}
    metrics = {"score": {"range": [0, 1], "higher_is_better": True}}
    with Recorder(project.logs, **names, **fields, metrics=metrics) as run:
        for item in range(N_ITEMS):
            run.add(item, item < n_solved, input=f"{benchmark} {item}")


def lm_eval_results(model_args, value, shots=0):
    results = {"quiz": {"acc": value, "acc_stderr": 0.01}}
    config = {"model": "hf-causal", "model_args": model_args, "num_fewshot": shots}
    return json.dumps({"results": results, "versions": {"quiz": 0}, "config": config})


@pytest.fixture(scope="module")
def training(new_project):
    project = new_project()
    record(project, "base", "sums", 160)
    record(project, "base", "words", 100)
    for step, n_solved in SUMS.items():
        record(project, "tuned", "sums", n_solved, step)
    record(project, "tuned", "words", 100, 300)
    record(project, "tuned", "words", 150, 400)
    record(project, "tuned", "sums", 190, 300, track="adaptive")
    record(project, "vendor@2024", "sums", 100)
    rows = [
        f"sheet,{benchmark},{100 * at},{value},1000"
        for at, rising in enumerate(CURVE, 1)
        for benchmark, value in (("rising", rising), ("flat", 0.5 + at % 2 / 100))
    ]
    project.write("logs/sheet.csv", "\n".join(["model,benchmark,step,score,n", *rows]))
    for path, model_args in {
        "a.json": "pretrained=org/hub,revision=step1000-tokens4B",
        "b.json": "pretrained=org/hub,revision=step2000-tokens8B",
        "c.json": "pretrained=out/sft/checkpoint-500",
        "d.json": "pretrained=out/sft/checkpoint-1000",
        "kept.json": "pretrained=out/sft/checkpoint-700",
        "early.json": "pretrained=org/staged,revision=stage1-step9000",
        "after.json": "pretrained=org/staged,revision=stage2-step100",
        "plain.json": "pretrained=org/annealed,revision=step9000",
        "then.json": "pretrained=org/annealed,revision=stage2-step100",
        "global_step_70/e.json": "pretrained=org/folder",
        "by-name/40.json": "pretrained=org/pattern",
    }.items():
        project.write(f"logs/{path}", lm_eval_results(model_args, len(model_args) / 100))
    for (model, folder, shots), values in IN_FOLDERS.items():
        for step, value in values.items():
            results = lm_eval_results(f"pretrained={model}", value, shots)
            project.write(f"logs/{folder}/step_{step}/results.json", results)
    for step, value in zip((10, 20, 30), (0.41, 0.42, 0.23), strict=True):
        model_args = f"pretrained=out/small/checkpoint-{step}" + ",load_in_4bit=True" * (step == 30)
        project.write(f"logs/small/{step}.json", lm_eval_results(model_args, value))
    models = {
        "rc": {"aliases": ["out/sft/checkpoint-700"]},
        "base": {"succeeds": "tuned@300"},
        "org/hub": {"succeeds": "out/sft/checkpoint-500"},
        "sheet": {"succeeds": "vendor@2024"},
    }
    pattern = {"path": "logs/by-name", "from_path": "{step}.json"}
    project.settings(sources=[pattern, {"path": "logs"}], models=models)
    project.index("both", 1, [{"benchmark": "sums"}, {"benchmark": "words"}])
    return project.build()


@pytest.fixture(scope="module")
def lake(training):
    with Lake(training.root) as opened:
        yield opened


def test_every_source_of_a_step_gives_one_model_for_a_training_run(training):
    rows = training.rows(
        "select model, list(distinct step order by step) as steps from runs group by 1"
    )
    assert {row["model"]: row["steps"] for row in rows} == {
        "base": [None],
        "vendor@2024": [None],
        "tuned": [100, 300, 400, 500],
        "sheet": [100, 200, 300, 400, 500, 600, 700],
        "org/hub": [1000, 2000],
        "out/sft": [500, 1000],
        "rc": [700],
        "org/staged": [100],
        "org/staged:stage1": [9000],
        "org/annealed": [100],
        "org/annealed:checkpoint": [9000],
        "swept": [10, 20, 30],
        "swept:b-slow": [10, 20],
        "swept:c-new": [10],
        "resumed": [10, 20, 30],
        "shots": [10, 20, 30],
        "phased": [10],
        "phased:stage1": [900],
        "out/small": [10, 20, 30],
        "org/folder": [70],
        "org/pattern": [40],
    }


def test_two_training_runs_in_sibling_folders_are_not_spliced_into_one_curve(lake):
    trend = lake.trend("swept")
    assert [point.value for point in trend] == [0.31, 0.41, 0.51]
    assert "swept:b-slow and swept:c-new" in trend.notes[-1]


def test_a_quantised_checkpoint_is_no_point_on_the_line_of_the_others(lake):
    last = lake.trend("out/small")[-1]
    assert last.event == "revision" and "load_in_4bit" in last.note
    assert lake.compare("org/hub", "out/small@best")[0].best_of == 2


def test_a_model_may_succeed_a_checkpoint(training, lake):
    stored = "select new_model, old_step, old_value from comparisons where benchmark != 'words'"
    assert {tuple(row.values()) for row in training.rows(stored)} == {
        ("base", 300, 0.85),
        ("org/hub", 500, len("pretrained=out/sft/checkpoint-500") / 100),
    }
    assert not training.findings("unused_setting")
    known = ["tuned", "out/sft", "vendor@2024"]
    families = [family_of(lake.tables.settings, e, known) for e in ("base", "org/hub", "sheet")]
    assert families == known


def test_the_tracks_of_an_earlier_checkpoint_are_worked_out_when_asked_for(lake):
    (gap,) = lake.tracks(model="tuned@300").gaps
    assert (gap.step, gap.fixed_value, gap.adaptive_value) == (300, 0.85, 0.95)
    assert lake.tracks(model="tuned").gaps == lake.tracks("words", "tuned@300").gaps == []


def test_an_earlier_step_is_read_under_the_setup_that_counts_at_the_highest(lake):
    scores = lake.evidence.scores_of("quiz", "shots")
    highest, earlier = (next(e for e in scores if e.step == step) for step in (30, 10))
    assert highest.value - earlier.value == pytest.approx(0.2)


def test_a_step_may_stand_in_the_metadata_of_an_evaluation():
    logged = SimpleNamespace(
        settings={"metadata.step": "200"}, metadata=Metadata(), board=None, benchmark="quiz"
    )
    assert checkpoint_of(logged, "vllm/tuned", "inspect", {}, "a.eval")[:2] == ("vllm/tuned", 200)


def test_the_highest_step_counts_although_an_early_one_ran_last(training, lake):
    counting = (
        "select step, value, n_runs from current_scores where model = 'tuned' order by benchmark"
    )
    assert [tuple(row.values()) for row in training.rows(counting)] == [
        (500, 0.75, 1),
        (400, 0.75, 1),
    ]
    gate = lake.gate("tuned", baseline="base", benchmark="sums", max_drop=10)
    assert (gate.outcome, gate.checks[0].comparison.new_step) == ("pass", 500)
    assert "tuned@500" in gate.summary
    (own,) = lake.compare("tuned", "tuned", benchmark="sums")
    assert (own.old_step, own.new_step) == (400, 500)


@pytest.mark.parametrize("typed", ["tuned@300", "tuned@step300"])
def test_two_steps_are_compared_as_two_models(lake, typed):
    (row,) = lake.compare(typed, "tuned", benchmark="sums")
    assert (row.old_step, row.new_step, row.what_changed, row.verdict) == (
        300,
        500,
        "model",
        "worse",
    )
    assert row.delta == pytest.approx(-0.1)
    assert row.summary.startswith("tuned@500 is worse than tuned@300")
    assert len(lake.items(typed, "tuned", benchmark="sums")) == 20


def test_a_name_with_an_at_and_the_logged_name_of_a_checkpoint_still_work(lake):
    assert lake.compare("vendor@2024", "base")[0].old_model == "vendor@2024"
    (row,) = lake.compare("out/sft/checkpoint-500", "out/sft/checkpoint-1000")
    assert (row.old_step, row.new_step) == (500, 1000)


def test_the_best_checkpoint_is_judged_as_one_of_so_many(lake):
    (named,), (best,) = (
        lake.compare("base", new, benchmark="sums") for new in ("tuned@300", "tuned@best")
    )
    assert (best.new_step, best.best_of, best.delta) == (300, 4, named.delta)
    assert best.model_p_value == pytest.approx(4 * named.model_p_value)
    assert best.judged_low < named.judged_low
    gate = lake.gate("tuned@best", baseline="base", benchmark="sums", max_drop=1)
    assert gate.checks[0].low == pytest.approx(best.judged_low)


def test_one_checkpoint_is_the_best_for_all_the_benchmarks(lake):
    assert [(row.new_step, row.best_of) for row in lake.compare("base", "tuned@best")] == [
        (400, 2)
    ] * 2
    on_index = lake.compare("base", "tuned@best", index="both")[0]
    assert (on_index.new_step, on_index.best_of, on_index.new_value) == (
        400,
        2,
        pytest.approx(0.725),
    )


def test_an_earlier_checkpoint_cannot_pass_the_gate_for_the_highest(lake):
    gate = lake.gate("tuned", baseline="base", max_drop=10)
    assert {c.benchmark: c.outcome for c in gate.checks} == {"sums": "pass", "words": "cannot_tell"}
    assert lake.gate("tuned", baseline="base", index="both", max_drop=10).outcome == "cannot_tell"
    for index in (None, "both"):
        assert lake.gate("tuned@400", baseline="base", index=index, max_drop=20).outcome == "pass"


def test_an_index_names_its_steps_and_takes_a_checkpoint_as_an_entry(training, lake):
    first = lake.leaderboard("both").ranked[0]
    assert (first.model, first.lowest_step, first.step) == ("tuned", 400, 500)
    parts = training.json("index", "both", "--model", "tuned@300")
    assert [(each["step"], each["raw_value"]) for each in parts] == [(300, 0.85), (300, 0.5)]
    assert lake.explain("tuned@300", "tuned@400", index="both").gap == pytest.approx(-0.05)


def test_explain_picks_the_best_checkpoint_and_allows_for_it_as_compare_does(lake):
    best, named = (lake.explain(each, "base") for each in ("tuned@best", "tuned@400"))
    compared = lake.compare("base", "tuned@best", index="both")[0]
    assert (best.model_a, best.gap) == ("tuned@400", named.gap)
    assert (best.gap_low, best.gap_high) == pytest.approx((compared.delta_low, compared.delta_high))
    assert best.gap_low < named.gap_low and best.components[0].low < named.components[0].low
    assert "the best of 2 checkpoints" in best.summary and "the best of" not in named.summary


def test_a_decision_takes_checkpoints_as_candidates(training, lake):
    rules = {
        "name": "ship",
        "candidates": ["tuned@100", "tuned@300", "tuned"],
        "screen": {"index": "both", "top": 5},
        "accept": [{"benchmark": "sums", "at_least": 60}],
    }
    found = lake.decide(training.write("ship.yaml", json.dumps(rules)))
    outcomes = {each.model: each.outcome for each in found.decisions}
    assert outcomes == {"tuned@100": "rejected", "tuned@300": "accepted", "tuned": "accepted"}
    assert found.recommended == "tuned@300"
    assert any("tuned at steps 400 and 500" in note for note in found.notes)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda lake: lake.compare("base", "tuned@250"), "no run at step 250"),
        (lambda lake: lake.compare("base", "tuned@soon"), "is no step"),
        (lambda lake: lake.compare("base@best", "tuned"), "No run of base has a step"),
        (lambda lake: lake.gate("tuned", baseline="tuned@500", max_drop=1), "Both sides"),
        (lambda lake: lake.contamination(model="tuned@best"), "having been picked"),
        (lambda lake: lake.contamination(model="tuned@300"), "only for the highest step"),
    ],
)
def test_a_step_that_cannot_be_used_is_refused_with_the_cause(lake, ask, cause):
    with pytest.raises(ScorelakeError, match=cause):
        ask(lake)


def test_health_says_on_which_benchmarks_training_shows(training, lake):
    rising, flat = lake.health().checkpoints
    assert (rising.benchmark, rising.has_signal, flat.has_signal) == ("rising", True, False)
    assert rising.gain == pytest.approx((2.09 - 0.95) / 3)
    assert flat.noise == pytest.approx(0.01 / 1.5**0.5)
    assert lake.health("rising").benchmarks[0].signal_to_noise == rising.signal_to_noise
    assert "No signal over the checkpoints: flat." in training.says("health")
