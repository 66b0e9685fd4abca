"""One lake, with a benchmark for each way in which labels can come."""

import numpy as np
import pytest
from scipy.stats import t

from scorelake import Lake
from support.exploring import Visitor, words
from support.groups import write_group
from support.tables import csv_text

N_ITEMS = 400
ITEMS = np.arange(N_ITEMS)
RNG = np.random.default_rng(7)
DRAWN = RNG.permutation(N_ITEMS)[:120]
TRUTH = {"old": RNG.random(N_ITEMS) < 0.7}
TRUTH["new"] = TRUTH["old"] & (RNG.random(N_ITEMS) > 0.2)
JUDGED = {"old": TRUTH["old"], "new": TRUTH["new"] | (RNG.random(N_ITEMS) < 0.55)}
"""The new model is worse, and the judge takes it for better."""
GRADES = {model: 1 + 9 * own for model, own in JUDGED.items()}
SCALES = ("fives", "mixed", "lowest", "upturned", "declared", "beyond")
HEADER = "model benchmark item metric score"


def rows(benchmark, metric, scores, items=ITEMS):
    return [
        (model, benchmark, item, metric, int(own[item]))
        for model, own in scores.items()
        for item in items
    ]


def both(benchmark, labelled):
    return rows(benchmark, "human", TRUTH, labelled) + rows(benchmark, "judge", JUDGED)


def regression_estimate(judged, truth):
    """PPI++, written out."""
    j, y, n = judged[DRAWN] * 1.0, truth[DRAWN] * 1.0, len(DRAWN)
    slope = np.clip(np.cov(y, j)[0, 1] / np.var(judged * 1.0, ddof=1), 0, 1)
    errors = y - slope * j
    value = errors.mean() + slope * judged.mean()
    of_labels = (1 / n - 1 / N_ITEMS) * errors.var(ddof=2) + 2 / n**2
    reach = t.ppf(0.975, n - 2) * np.sqrt(y.var(ddof=1) / N_ITEMS + of_labels)
    return pytest.approx((value, value - reach, value + reach))


@pytest.fixture(scope="module")
def labelled(new_project):
    project, thousand = new_project(), np.arange(1000)
    example = rows("example", "judge", {"m": thousand < 700}, thousand)
    chosen = [*range(30), *range(700, 720)]
    example += rows("example", "human", {"m": (thousand < 24) | (thousand == 700)}, chosen)
    blanks = [
        (m, "blanks", item, "human", "") for m in TRUTH for item in np.setdiff1d(ITEMS, DRAWN)
    ]
    differs = JUDGED["old"] != JUDGED["new"]
    gained, lost = (np.flatnonzero(differs & side) for side in JUDGED.values())
    agreed = np.flatnonzero(~differs & JUDGED["old"])
    tables = {
        "together": example + both("blanks", DRAWN) + blanks + both("few", DRAWN[:12]),
        "chosen": both("picked", np.flatnonzero(~JUDGED["old"])[:40])
        + both("changed", [*gained[:15], *lost[:15], *agreed[:12]]),
        "judged": [
            row
            for name in ("apart", "stray", "twice", "column", "one_side", "people")
            for row in rows(name, "judge", JUDGED)
        ],
        "level": rows("level", "judge", JUDGED)
        + rows("level", "human", dict.fromkeys(TRUTH, TRUTH["old"]), DRAWN[:30]),
        "repeats": rows("repeats", "judge", {"old": TRUTH["old"]})
        + rows("repeats", "judge", {"old": TRUTH["new"][::-1]})
        + rows("repeats", "human", {"old": TRUTH["old"]}, DRAWN),
        "again": rows("twice", "judge", {"old": ~JUDGED["old"]}),
        "grades": rows("grades", "judge", {"old": 1 + 9 * JUDGED["new"]}),
        "scales": [
            *(row for name in SCALES for row in rows(name, "judge", GRADES)),
            *rows("fives", "human", {"old": 1 + 4 * TRUTH["old"]}, DRAWN),
            *rows("declared", "human", {"old": 1 + 4 * TRUTH["new"]}, DRAWN),
            *rows("beyond", "human", {"old": 5 * TRUTH["old"]}, DRAWN),
            *rows("mixed", "human", GRADES, DRAWN[:60]),
            *rows("lowest", "human", GRADES | {"new": np.ones(N_ITEMS)}, DRAWN),
            *rows("upturned", "human", {"old": 11 - GRADES["old"]}, DRAWN),
        ],
        "labels": [
            *rows("mixed", "human", {"old": TRUTH["old"]}, DRAWN[60:]),
            *(row for name in ("apart", "twice") for row in rows(name, "human", TRUTH, DRAWN)),
            *rows("grades", "human", {"old": TRUTH["new"]}, DRAWN),
            *rows("member", "human", TRUTH, range(40)),
            *rows("one_side", "human", {"new": TRUTH["new"]}, DRAWN),
            ("old", "stray", "q-17", "human", 1),
        ],
    }
    for name, own in tables.items():
        project.write(f"logs/{name}.csv", csv_text(HEADER, own))
    column = [(m, "column", item, int(own[item])) for m, own in TRUTH.items() for item in DRAWN]
    project.write("logs/column.csv", csv_text("model benchmark question_id human", column))
    people = [
        (*row, name)
        for name, own in (("ann", TRUTH["new"]), ("bo", JUDGED["new"]))
        for row in rows("people", "human", {"new": own}, DRAWN)
    ]
    project.write("logs/people.csv", csv_text(f"{HEADER} annotator", people))
    for model, own in JUDGED.items():
        scores = own[:40].astype(int).tolist()
        write_group(project.logs / model, {"member": scores, "other": scores}, model=model)
    steps = [(*row, step) for step in (1, 2) for row in both("steps", DRAWN) if row[0] == "new"]
    project.write("logs/steps.csv", csv_text(f"{HEADER} step", steps))
    by_subject = [(*row, "law" if row[2] < 100 else "art") for row in both("sorted", range(60))]
    project.write("logs/sorted.csv", csv_text(f"{HEADER} subject", by_subject))
    for name, own in (("first", JUDGED["new"]), ("second", ~JUDGED["new"])):
        replies = [(*row, f"{name} {row[2]}") for row in rows("named", "judge", {"old": own})]
        project.write(f"logs/named-{name}.csv", csv_text(f"{HEADER} output", replies))
    replies = [
        (*row, f"second {row[2]}") for row in rows("named", "human", {"old": ~TRUTH["new"]}, DRAWN)
    ]
    project.write("logs/named-labels.csv", csv_text(f"{HEADER} output", replies))
    for heading in ("score", "judge"):
        marks = np.where(np.isin(ITEMS, DRAWN), np.where(TRUTH["new"], "right", "wrong"), "")
        beside = [("new", f"beside_{heading}", n, int(JUDGED["new"][n]), marks[n]) for n in ITEMS]
        project.write(
            f"logs/{heading}.csv", csv_text(f"model benchmark item {heading} Human", beside)
        )
    names = {
        "sorted",
        "steps",
        "named",
        "beside_score",
        "beside_judge",
        *(row[1] for own in tables.values() for row in own),
    }
    benchmarks = {name: {"human_metric": "human"} for name in names}
    for name in ("grades", *SCALES):
        benchmarks[name]["range"] = [0 if name == "mixed" else 1, 10]
    for name in ("declared", "beyond"):
        benchmarks[name]["human_range"] = [1, 5]
    project.settings(benchmarks=benchmarks, models={"new": {"succeeds": "old"}})
    project.index("all", 1, [{"benchmark": "apart"}])
    return project.build()


@pytest.fixture(scope="module")
def lake(labelled):
    with Lake(labelled.root) as opened:
        yield opened


def by_model(lake, benchmark, **options):
    return {row.model: row for row in lake.judge(benchmark, **options)}


@pytest.mark.parametrize("benchmark", ["beside_score", "beside_judge"])
def test_labels_may_stand_in_a_column_beside_the_judges(lake, benchmark):
    (row,) = lake.judge(benchmark)
    assert (row.judge_value, row.n_labels) == (pytest.approx(JUDGED["new"].mean()), len(DRAWN))
    expected = regression_estimate(JUDGED["new"], TRUTH["new"])
    assert (row.value, row.ci_low, row.ci_high) == expected


def test_the_command_gives_the_worked_example(labelled):
    (row,) = labelled.json("judge", "example")
    assert list(row)[:6] == ["model", "judge_value", "value", "ci_low", "ci_high", "n_labels"]
    expected = ["m", 0.7, 0.587376, 0.470070, 0.704682, 50]
    assert list(row.values())[:6] == pytest.approx(expected, abs=5e-7)
    assert (row["agreement"], row["too_kind"], row["too_harsh"]) == pytest.approx(
        (0.86, 0.12, 0.02)
    )
    assert row["seconds_needed"] is None


@pytest.mark.parametrize("benchmark", ["apart", "blanks", "column"])
def test_labels_count_alike_in_a_file_of_their_own_or_among_blanks(lake, labelled, benchmark):
    for model, row in by_model(lake, benchmark).items():
        assert (row.value, row.ci_low, row.ci_high) == regression_estimate(
            JUDGED[model], TRUTH[model]
        )
    query = "select metric, is_headline, n_items, n_failed from scores where benchmark = $name"
    found = {tuple(row.values()) for row in labelled.rows(query, name=benchmark)}
    assert found == {("judge", True, N_ITEMS, 0), ("human", False, len(DRAWN), 0)}
    kinds = labelled.column("select kind from findings where benchmark = $name", name=benchmark)
    assert not {"failed_attempts", "high_failure_share", "set_aside"} & set(kinds)


def test_the_best_score_is_only_of_those_that_are_corrected(lake):
    assert "old has the best score," in lake.judge("apart").summary
    assert "new scores" in lake.judge("one_side").summary


def test_the_judges_favourite_is_named(lake):
    assert "It favours new over old" in lake.judge("apart").summary


def test_compare_and_gate_turn_the_judges_verdict_round(lake, labelled):
    (alone,) = lake.compare("old", "new", benchmark="few")
    assert (alone.verdict, alone.n_labels) == ("better", None)
    assert "judge alone" in alone.warnings[0] and "only 12" in alone.warnings[0]

    (row,) = lake.compare("old", "new", benchmark="apart")
    expected = regression_estimate(*(1.0 * side["new"] - side["old"] for side in (JUDGED, TRUTH)))
    assert (row.judged_effect, row.judged_low, row.judged_high) == expected
    assert (row.verdict, row.n_labels) == ("worse", len(DRAWN))
    assert row.new_value == by_model(lake, "apart")["new"].value
    stored = labelled.row("select delta, n_labels from comparisons where benchmark = 'apart'")
    assert stored == {"delta": pytest.approx(row.delta), "n_labels": len(DRAWN)}

    gate = ["gate", "new", "--baseline", "old", "--max-drop", 2, "--benchmark"]
    assert "corrected by people's labels" in labelled.says(*gate, "apart", exit_code=1)
    assert "judge alone" in labelled.says(*gate, "few")


def test_labels_on_one_side_correct_no_change_but_show_the_judges_error(lake):
    (row,) = lake.compare("old", "new", benchmark="one_side")
    assert (row.verdict, row.n_labels) == ("better", None)
    error = JUDGED["new"].mean() - regression_estimate(JUDGED["new"], TRUTH["new"]).expected[0]
    assert f"put new {100 * error:.1f} points lower" in " ".join(row.warnings)


def test_two_peoples_labels_of_an_item_are_averaged_and_are_no_two_setups(lake, labelled):
    row = by_model(lake, "people")["new"]
    means = (1.0 * TRUTH["new"] + JUDGED["new"]) / 2
    assert (row.value, row.ci_low, row.ci_high) == regression_estimate(JUDGED["new"], means)
    assert labelled.findings("rows_kept_apart") == []


def test_an_answer_that_keeps_the_judges_scores_says_so(lake, labelled):
    for weights in ([], ["--weight", "apart=2"]):
        assert "judge's own scores on apart" in labelled.says("index", "all", *weights)
    assert "judge alone" in lake.compare("old", "new", benchmark="exam")[0].warnings[0]
    assert "judge's own" in lake.trend("new", benchmark="steps").notes[-1]
    assert "judge's own" in lake.breakdown("old", "new", benchmark="apart").notes[-1]
    assert "judge's own" not in " ".join(lake.breakdown("old", "new", benchmark="stray").notes)


def test_an_open_comparison_asks_for_labels_and_not_for_items(lake):
    (check,) = lake.gate("new", baseline="old", max_drop=9, benchmark="level").checks
    assert check.outcome == "cannot_tell" and check.next_step.startswith("Label both replies")
    (row,) = lake.compare("old", "new", benchmark="level")
    assert row.verdict == "inconclusive" and row.next_step.startswith("Label both replies")
    (check,) = lake.gate("new", baseline="old", max_drop=0.5, benchmark="level").checks
    assert "labels on all 400 items" in check.next_step  # they could miss a collapse of 0.9 points


def test_an_index_keeps_the_judges_scores_and_warns_of_the_correction(lake):
    row = lake.compare("old", "new", index="all")[0]
    assert row.delta == pytest.approx(JUDGED["new"].mean() - JUDGED["old"].mean())
    assert any(
        "Corrected by people's labels, the change here is -" in each for each in row.warnings
    )


def test_decide_accepts_and_ranks_by_the_corrected_scores(lake, labelled):
    def decide(benchmark, floor):
        rules = f"accept: [{{benchmark: {benchmark}, at_least: {floor}}}]"
        return lake.decide(labelled.write("decision.yaml", rules))

    assert (decide("few", 30).recommended, decide("apart", 30).recommended) == ("new", "old")
    new = next(each for each in decide("apart", 75).decisions if each.model == "new")
    assert new.outcome == "rejected" and "corrected by 120 labels" in new.reason
    assert any("judge alone" in note for note in decide("few", 30).notes)


def test_too_few_labels_give_no_figure_and_say_how_many_to_add(lake):
    row = by_model(lake, "few", width=20)["old"]
    assert (row.value, row.ci_low, row.n_labels, row.agreement) == (None, None, 12, 1.0)
    assert 60 < row.labels_needed + 12 < 120  # a share near 70% takes 81 labels by itself


@pytest.mark.parametrize(
    ("benchmark", "model", "cause"),
    [
        ("picked", "old", "follow the judge's score, which is 0.0"),
        ("picked", "new", "follow"),
        ("changed", "old", "whether the judge tells it from new"),
        ("sorted", "old", "subject=law holds 100%"),
    ],
)
def test_labels_that_were_not_drawn_at_random_are_refused(lake, benchmark, model, cause):
    row = by_model(lake, benchmark)[model]
    assert row.value is None and "not drawn at random" in row.reason and cause in row.reason
    (compared,) = lake.compare("old", "new", benchmark=benchmark)
    assert compared.n_labels is None and "not drawn at random" in compared.warnings[0]


def test_labels_that_suit_no_run_or_several_are_named_and_count_for_none(lake, labelled):
    messages = {each["benchmark"]: each["message"] for each in labelled.findings("unplaced_labels")}
    assert messages.keys() == {"stray", "twice"}
    assert "no item q-17" in messages["stray"] and "could be of the runs" in messages["twice"]
    assert {model: row.n_labels for model, row in by_model(lake, "twice").items()} == {
        "old": 0,
        "new": 120,
    }


def test_their_replies_tell_which_run_labels_are_of(lake):
    (row,) = lake.judge("named")
    assert (row.value, row.ci_low, row.ci_high) == regression_estimate(
        ~JUDGED["new"], ~TRUTH["new"]
    )


def test_a_label_is_held_against_the_attempt_that_it_is_of(lake):
    (row,) = lake.judge("repeats")
    assert (row.agreement, row.value) == (1, pytest.approx(row.judge_value, abs=0.005))


def test_right_and_wrong_stand_for_the_ends_of_a_graded_judges_scale(lake):
    (row,) = lake.judge("grades")
    shares = tuple((each - 1) / 9 for each in (row.value, row.ci_low, row.ci_high))
    assert shares == regression_estimate(JUDGED["new"], TRUTH["new"])


@pytest.mark.parametrize(
    ("benchmark", "cause"),
    [
        ("fives", "no label is above 5"),
        ("mixed", "two kinds"),
        ("upturned", "fall as"),
        ("beyond", "a label is 0, outside"),
    ],
)
def test_labels_on_another_scale_are_refused(lake, benchmark, cause):
    row = by_model(lake, benchmark)["old"]
    assert row.value is None and cause in row.reason


def test_a_declared_scale_is_stretched_to_the_judges(lake):
    row = by_model(lake, "declared")["old"]
    shares = tuple((each - 1) / 9 for each in (row.value, row.ci_low, row.ci_high))
    assert shares == regression_estimate(JUDGED["old"], TRUTH["new"])


@pytest.mark.slow
def test_labels_pass_to_a_later_run_only_if_it_is_shown_to_have_their_replies(project):
    def write_logs(scores, replies, spelling):
        for name in ("rerun", "named", "added_to"):
            project.write(f"logs/{name}.csv", csv_text(HEADER, rows(name, "judge", {"m": scores})))
        respelt = rows("respelt", "judge", {spelling: scores})
        project.write("logs/respelt.csv", csv_text(HEADER, respelt))
        for name, own in replies.items():
            judged = [(*row, own[row[2]]) for row in rows(name, "judge", {"m": scores})]
            project.write(f"logs/{name}.csv", csv_text(f"{HEADER} output", judged))

    def write_labels(name, model="m", items=DRAWN):
        labels = rows(name, "human", {model: TRUTH["old"]}, items)
        project.write(f"logs/labels-{name}.csv", csv_text(HEADER, labels))

    def n_labels():
        with Lake(project.build().root) as lake:
            return {name: lake.judge(name)[0].n_labels for name in names}

    names = ("rerun", "named", "rejudged", "mostly_alike", "labelled_first", "added_to", "respelt")
    settings = {
        "benchmarks": {name: {"human_metric": "human"} for name in names},
        "models": {"m": {"aliases": ["org/m"]}},
    }
    project.settings(**settings)
    write_logs(JUDGED["old"], {"rejudged": ITEMS, "mostly_alike": ITEMS}, "org/m")
    for name in names:
        write_labels(name)
    project.build()
    replies = {"rejudged": ITEMS, "mostly_alike": ITEMS % 300, "labelled_first": ITEMS}
    write_logs(JUDGED["new"], replies, "m")
    kept = dict.fromkeys(names, 0) | {"rejudged": len(DRAWN), "labelled_first": len(DRAWN)}
    assert n_labels() == kept
    unplaced = [each["message"] for each in project.findings("unplaced_labels")]
    assert ["has given way to" in each for each in unplaced] == [True] * 5

    write_labels("added_to", items=np.union1d(DRAWN, range(5)))
    write_labels("named", *project.column("select run_id from runs where benchmark = 'named'"))
    (withdrawn,) = project.column("select run_id from runs where benchmark = 'labelled_first'")
    again = rows("labelled_first", "judge", {"m": TRUTH["new"]})
    project.write("logs/again.csv", csv_text(HEADER, again))
    judged_again = [
        (*row, row[2] % 300) for row in rows("mostly_alike", "judge", {"m": TRUTH["new"]})
    ]
    project.write("logs/mostly_alike.csv", csv_text(f"{HEADER} output", judged_again))
    project.settings(**settings, withdrawn=[{"run": withdrawn, "reason": "run again"}])
    assert n_labels() == kept | {"named": len(DRAWN), "labelled_first": 0}


def test_the_lowest_grade_is_not_taken_for_a_mark_of_right(lake):
    assert by_model(lake, "lowest")["new"].value == 1
    assert by_model(lake, "mixed")["new"].value == pytest.approx(GRADES["new"].mean())


def test_the_explorer_sets_the_corrected_score_beside_the_judges(labelled):
    visitor = Visitor(labelled)
    said = words(visitor.page("/benchmarks/apart").select_one("#labelled"))
    assert said.startswith("Corrected by people's labels") and "where the judge gives" in said
    assert not visitor.page("/benchmarks/stray").select("#labelled")


@pytest.mark.parametrize("width", ["0", "-3", "nan"])
def test_a_width_must_be_above_zero(labelled, width):
    assert "above zero" in labelled.says("judge", "apart", "--width", width, exit_code=2)
