"""Checkpoints and nights of simulated models, in one lake."""

import re
from datetime import date, timedelta
from statistics import fmean, variance

import pytest
import vl_convert

from scorelake import Lake
from scorelake.errors import QueryError
from scorelake.report.charts.series import series_of
from scorelake.report.charts.trends import trend_panel
from support.facts import gated, judged, warnings

FIRST_NIGHT = date(2026, 3, 1)
SWAPPED = [0.70, 0.71] * 10 + [0.66, 0.67, 0.66, 0.67]
STEADY = [0.70, 0.71] * 12
STEPS = range(1000, 21000, 1000)
HEADER = "model,benchmark,score,n,date,step,benchmark_version,model_version,shots"


def day(night):
    return FIRST_NIGHT + timedelta(night)


def nights(model, values, benchmark="qa", first=0, version=1, served="a", shots=0):
    return [
        f"{model},{benchmark},{value},500,{day(night)},,{version},{served},{shots}"
        for night, value in enumerate(values, first)
    ]


def checkpoints(model, benchmark, values):
    """They were evaluated from the last to the first."""
    return [
        f"{model},{benchmark},{value:.4f},5000,{day(-at)},{step},1,a,0"
        for at, (step, value) in enumerate(zip(STEPS, values, strict=True))
    ]


FLAKY = [value - 0.2 * (at % 5 == 2) for at, value in enumerate(STEADY)]
RISING = [0.3 + 0.01 * at for at in range(20)]
DIPPING = [value - 0.15 * (at == 12) for at, value in enumerate(RISING)]
FADING = [0.5 - 0.001 * (at - 8) ** 2 for at in range(20)]
ROWS = [
    *nights("swapped", SWAPPED),
    *nights("swapped", STEADY, "calm"),
    *nights("steady", STEADY),
    *nights("announced", SWAPPED[:20]),
    *nights("announced", SWAPPED[20:], first=20, served="b"),
    *nights("retuned", SWAPPED[:20]),
    *nights("retuned", SWAPPED[20:], first=20, shots=5),
    *nights("revised", SWAPPED[:20], "quiz"),
    *nights("revised", SWAPPED[20:], "quiz", first=20, version=2),
    *nights("twofold", STEADY),
    *nights("twofold", [value - 0.2 for value in SWAPPED[1:]], first=1, shots=5),
    *checkpoints("run", "rising", DIPPING),
    *checkpoints("run", "fading", FADING),
    *checkpoints("rival", "rising", RISING),
    *(f"served,qa,0.7,500,{day(night)},{1 + (night >= 0)},1,a,0" for night in range(-1, 10)),
    *checkpoints("finished", "curve", RISING),
    f"finished,curve,0.44,5000,{day(1)},,1,a,0",
    *nights("finished", [0.5, 0.51], "late"),
    *checkpoints("finished", "watched", RISING),
    *nights("finished", STEADY, "watched"),
    f"once,curve,0.3,5000,{day(0)},1000,1,a,0",
    f"once,curve,0.6,5000,{day(0)},,1,a,0",
    *nights("bridged", [0.7, 0.6], "quiz", version=2, first=21),
    *nights("bridged", [0.8], "quiz", first=30),
    *nights("paused", SWAPPED[:20], "rest"),
    *nights("paused", SWAPPED[20:], "rest", first=80),
    *nights("outage", [*STEADY, 0.01], "down"),
    *nights("restored", [*STEADY[:6], 0.01, *STEADY[6:]], "up"),
    *nights("flaky", FLAKY, "split"),
    *nights("unlucky", [0.5], "split"),
    *nights("poorer", [0.5], "down"),
    *nights("twice", [0.74, 0.50], "apart"),
    *nights("same", [0.69, 0.69], "apart"),
    *nights("weak", [0.3], "apart"),
    *nights("early", [0.9, 0.91, 0.9, *STEADY[:10]], "soon"),
    *checkpoints("run-b", "errors", [1 - value for value in FADING]),
    "undated,qa,0.5,500,,,1,a,0",
]


@pytest.fixture(scope="module")
def project(new_project):
    made = new_project()
    made.write("logs/simulated.csv", "\n".join([HEADER, *ROWS]))
    made.settings(
        sources=[{"path": "logs"}, {"path": "boards", "editions": True}],
        benchmarks={"errors": {"higher_is_better": False}},
    )
    for month, score in enumerate([0.61, 0.61, 0.52], 1):
        rows = f"listed,2025-12-01,{score}\nnew-{month},2026-0{month}-01,0.4\n"
        made.write(f"boards/{month}.csv", f"model,date,board\n{rows}")
    made.index("both", 1, [{"benchmark": "rising", "weight": 3}, {"benchmark": "fading"}])
    made.index("nightly", 1, [{"benchmark": "qa"}, {"benchmark": "calm"}])
    return made.build()


@pytest.fixture(scope="module")
def lake(project):
    with Lake(project.root) as opened:
        yield opened


def events(trend):
    return [(point.step or point.date, point.event) for point in trend if point.event]


def test_checkpoints_stand_in_the_order_of_their_steps_with_the_dip_and_the_peak(lake):
    fading, rising = lake.trend("run").curves
    assert [point.step for point in rising.points] == list(STEPS)
    assert [point.value for point in rising.points] == pytest.approx(DIPPING)
    assert all(point.ci_low < point.value < point.ci_high for point in rising.points)
    assert events(rising.points) == [(13000, "dip")] and rising.peak is None
    assert fading.peak.step == 9000 and fading.peak.event is None


def test_a_named_step_ends_the_curve_unless_that_checkpoint_runs_nightly(lake):
    assert [point.step for point in lake.trend("rival@5000")] == list(STEPS[:5])
    assert [point.step for point in lake.trend("served")] == [1, 2]
    nightly = [(point.step, point.date) for point in lake.trend("served@2")]
    assert nightly == [(2, day(night)) for night in range(10)]


def test_an_index_is_worked_out_at_each_step_and_ends_on_the_leaderboard(lake):
    trend = lake.trend("run", index="both")
    expected = [0.75 * one + 0.25 * other for one, other in zip(DIPPING, FADING, strict=True)]
    assert [point.value for point in trend] == pytest.approx(expected)
    (ranked,) = lake.leaderboard("both").ranked
    assert (trend[-1].value, trend[-1].ci_low) == pytest.approx((ranked.value, ranked.ci_low))


def test_a_shift_is_dated_and_sized_alike_in_the_trend_and_the_table(lake, project):
    assert events(lake.trend("swapped", benchmark="qa")) == [(day(20), "shift")]
    assert events(lake.trend("swapped", index="nightly")) == [(day(20), "shift")]
    assert events(lake.trend("steady")) == []
    assert lake.trend("announced")[20].note.startswith("model_version: a -> b")
    shift = project.row("from shifts where model = 'swapped'")
    assert (shift["date"], shift["found_on"], shift["changes"]) == (day(20), day(22), [])
    assert (shift["old_value"], shift["new_value"]) == pytest.approx((0.705, 0.665))


def test_each_shift_is_one_finding_and_says_what_was_recorded(project):
    changes = {row["model"]: row["changes"] for row in project.rows("from shifts")}
    assert changes == {
        "swapped": [],
        "announced": ["model_version: a -> b"],
        "retuned": ["shots: 0 -> 5"],
        "twofold": [],
        "paused": [],
    }
    assert sorted(each["model"] for each in project.findings("score_shift")) == sorted(changes)


def test_nights_on_two_sides_of_a_shift_are_neither_pooled_nor_taken_for_noise(lake, project):
    counting = "select value, n_runs from model_scores where model = $model and benchmark = 'qa'"
    swapped, steady = (project.row(counting, model=each) for each in ("swapped", "steady"))
    assert swapped == {"value": pytest.approx(fmean(SWAPPED[20:])), "n_runs": 4}
    assert steady["n_runs"] == 24
    variances = lake.tables.column("select run_variance from run_noise where model = 'swapped'")
    assert 0 < max(variances) < 0.006**2


@pytest.mark.parametrize(
    ("model", "change"), [("retuned", "shots: 0 -> 5"), ("revised", "version: 1 -> 2")]
)
def test_no_line_is_drawn_across_a_change_of_benchmark_or_setup(lake, tmp_path, model, change):
    trend = lake.trend(model, chart=tmp_path / "trend.svg")
    assert events(trend) == [(day(20), "revision")] and trend[20].note.startswith(change)
    lines = re.findall(r'class="mark-line.*?<path d="(.*?)"', (tmp_path / "trend.svg").read_text())
    assert [line.count("L") + 1 for line in lines] == [20, 4]


def test_of_two_setups_that_run_side_by_side_one_is_followed_and_the_other_named(lake):
    trend = lake.trend("twofold")
    assert [point.value for point in trend] == STEADY and "23 scores" in trend.notes[0]


def test_editions_of_a_board_are_a_series_though_a_row_keeps_its_date_or_is_dropped(lake):
    points = [(point.date.month, point.value) for point in lake.trend("listed")]
    assert points == [(1, 0.61), (2, 0.61), (3, 0.52)]
    assert [point.value for point in lake.trend("new-1")] == [0.4]


@pytest.mark.parametrize(
    ("model", "benchmark", "said"),
    [
        ("finished", "curve", "counts elsewhere is 44.0, from a run without a step"),
        ("bridged", "quiz", "counts elsewhere is 60.0, on version 2"),
        ("twofold", "qa", "counts elsewhere is 46.5, from another run"),
        ("once", "curve", "only one score, 60.0"),
        ("paused", "rest", f"fell 4.0 points between {day(19)} and {day(80)}"),
        ("run-b", "errors", "Lower is better. It was lowest at 50.0 at step 9000"),
        ("listed", "board", "may be the publisher's rescoring"),
        (["listed", "new-1"], "board", "It takes 10 dates"),
    ],
)
def test_the_summary_says_what_the_points_alone_would_hide(lake, model, benchmark, said):
    assert said in lake.trend(model, benchmark=benchmark).summary


def test_the_summary_neither_denies_a_fall_nor_gives_a_second_score_needlessly(lake):
    assert "No sudden" in lake.trend("steady").summary
    assert "No sudden" not in lake.trend("early").summary
    assert "elsewhere" not in lake.trend(["swapped", "run", "listed", "revised"]).summary


def test_a_benchmark_that_only_the_finished_model_runs_or_runs_nightly_goes_by_date(lake):
    curves = {e.benchmark: (e.is_by_step, len(e.points)) for e in lake.trend("finished").curves}
    assert curves == {"curve": (True, 20), "late": (False, 2), "watched": (False, 24)}


def test_two_curves_of_one_model_are_called_as_they_were_typed(lake):
    assert [e.model for e in lake.trend(["rival@5000", "rival"]).curves] == ["rival@5000", "rival"]


def test_one_bad_night_is_one_finding(project):
    (found,) = (each for each in project.findings("unstable_repeat") if each["model"] == "outage")
    assert "from 71.0 to 1.0" in found["message"]


@pytest.mark.parametrize("model", ["outage", "restored"])
def test_an_outage_among_many_runs_is_no_run_noise(project, model):
    noise = project.row(f"from run_noise where model = '{model}'")
    assert (len(noise["run_ids"]), noise["run_variance"]) == (24, pytest.approx(variance(STEADY)))


def test_bad_runs_that_keep_coming_are_run_noise(project, lake):
    noise = project.row("from run_noise where model = 'flaky'")
    assert noise["run_variance"] == pytest.approx(variance(FLAKY))
    assert judged(lake, "flaky", "unlucky", benchmark="split").row.verdict == "inconclusive"


def test_an_outage_is_named_where_it_is_compared_and_lets_no_candidate_pass(lake):
    (warning,) = warnings(judged(lake, "outage", "poorer", benchmark="down"))
    assert (warning.code, warning.side) == ("outage", "old")
    assert warning.size == pytest.approx(0.01 - fmean(STEADY))
    (check,) = gated(lake, "outage", "poorer", benchmark="down").checks
    assert (check.outcome, check.reason.code) == ("cannot_tell", "outage")
    assert gated(lake, "poorer", "outage", benchmark="down").outcome == "fail"


def test_two_repeats_that_lie_far_apart_are_named_where_they_widen_an_interval(lake):
    found = judged(lake, "weak", "same", benchmark="apart")
    (warning,) = warnings(found)
    assert warning.code == "unlike_repeats" and found.row.verdict == "inconclusive"
    assert [(run.model, run.value) for run in warning.runs] == [("twice", 0.5), ("twice", 0.74)]
    assert warnings(judged(lake, "swapped", "steady", benchmark="qa")) == []


def test_no_effect_beyond_the_range_of_the_score_is_called_detectable(lake):
    (row,) = lake.compare("weak", "twice")
    assert row.judged_high - row.judged_low > 1.4 and row.detectable_effect is None


def test_a_point_on_no_line_is_drawn_with_its_interval(lake):
    curves = lake.trend("bridged").curves
    chart = trend_panel(curves, series_of(lake.tables, ["bridged"]))
    drawn = vl_convert.vegalite_to_svg(chart.to_dict())
    intervals = re.findall(r'<line [^>]*y2="-?[\d.]+"[^>]*stroke-width="1.5"', drawn)
    assert len(intervals) == 1


def test_the_command_gives_several_models_as_rows_and_as_sparklines(project):
    asked = ("trend", "run", "rival", "--benchmark", "rising")
    rows = project.json(*asked)
    assert [*rows[0]][:7] == ["benchmark", "step", "date", "value", "ci_low", "ci_high", "event"]
    assert [row["model"] for row in rows] == ["run"] * 20 + ["rival"] * 20
    dipping, rising = re.findall("[▁-█]+", project.says(*asked))
    assert rising == "".join(sorted(rising)) and rising[::19] == "▁█" and dipping[12] == "▁"


@pytest.mark.parametrize(
    ("model", "asked", "cause"),
    [
        ("undated", {}, "has a step or a date"),
        ("rival", {"index": "both"}, "all that both needs"),
        ("rival", {"benchmark": "qa"}, "no score on qa"),
        ("rival", {"metric": "f1"}, "with the metric 'f1'"),
        ("run", {"benchmark": "qa", "index": "both"}, "its own benchmarks"),
        ([], {}, "at least one model"),
    ],
)
def test_a_question_without_an_answer_names_the_cause(lake, model, asked, cause):
    with pytest.raises(QueryError, match=cause):
        lake.trend(model, **asked)
