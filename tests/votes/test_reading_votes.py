"""Tables of votes, as people save them."""

from pathlib import Path

import polars as pl
import pytest

from scorelake.errors import LogError
from scorelake.readers import registry
from scorelake.readers.files import LogFile
from support.tables import Reading, csv_text, written

FIXTURES = Path(__file__).parents[1] / "fixtures" / "table" / "votes"
SIDES = [("ash", "birch"), ("birch", "ash"), ("ash", "birch")]


def attempts_of(reading, model="ash"):
    (run,) = (each for each in reading.runs if each.model.startswith(model))
    return run.attempts


def outcomes(reading):
    return [(each.value, each.is_first) for each in attempts_of(reading)]


def table(folder, header, rows, name="poll.csv", **settings):
    return Reading(written(folder, name, csv_text(header, rows)), **settings)


@pytest.mark.parametrize(
    ("header", "winners"),
    [
        ("model_a model_b winner", ["model_a", "model_a", "tie (bothbad)"]),
        ("ModelA Model-B Winner", ["A", "Model A", "Draw"]),
        ("left right winner", ["left", "LEFT", "tie"]),
        ("model_1 model_2 preference", ["1", "1.0", "both_bad"]),
        ("first second vote", ["ash", "Birch", "neither"]),
    ],
)
def test_the_usual_headings_and_spellings_need_no_settings(tmp_path, header, winners):
    rows = [(*sides, winner) for sides, winner in zip(SIDES, winners, strict=True)]
    assert outcomes(table(tmp_path, header, rows)) == [(1, True), (0, False), (0.5, True)]


def test_a_column_for_each_outcome_is_read(tmp_path):
    flags = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    rows = [(*sides, *own) for sides, own in zip(SIDES, flags, strict=True)]
    reading = table(tmp_path, "model_a model_b winner_model_a winner_model_b winner_tie", rows)
    assert outcomes(reading) == [(1, True), (1, False), (0.5, True)]


@pytest.mark.parametrize(
    ("header", "ends"),
    [
        ("model_a model_b winner_model_a winner_model_b", [(1, 0), (0, 0), (1, 1)]),
        ("winner loser result", [("win",), ("Tie",), ("draw",)]),
        ("winner loser tie", [("N",), ("Y",), ("tie",)]),
    ],
)
def test_ties_are_neither_lost_nor_taken_for_wins(tmp_path, header, ends):
    rows = [(*sides, *own) for sides, own in zip(SIDES, ends, strict=True)]
    assert [each.value for each in attempts_of(table(tmp_path, header, rows))] == [1, 0.5, 0.5]


def test_a_winner_and_a_loser_say_nothing_of_position(tmp_path):
    assert outcomes(table(tmp_path, "winner loser", SIDES)) == [(1, None), (0, None), (1, None)]


@pytest.mark.parametrize("name", ["poll.jsonl", "poll.json", "poll.parquet"])
def test_records_give_what_the_csv_gives(tmp_path, name):
    frame = pl.read_csv(FIXTURES / "arena.csv")
    path = tmp_path / name
    frame.write_parquet(path) if "parquet" in name else written(tmp_path, name, frame.to_dicts())
    assert registry.reader_for(LogFile(path)).name == "table"
    assert attempts_of(Reading(path)) == attempts_of(Reading(FIXTURES / "arena.csv"))


def test_other_headings_can_be_named(tmp_path):
    rows = [("q7", "ash", "birch", "birch")]
    columns = {"model_a": "ours", "model_b": "theirs", "winner": "pick", "item": "ticket"}
    (vote,) = attempts_of(table(tmp_path, "ticket ours theirs pick", rows, columns=columns))
    assert (vote.item_id, vote.value) == ("q7", 0)


def test_mt_bench_gives_a_vote_for_each_order_and_none_where_one_failed():
    reading = Reading(FIXTURES / "referee_pair.jsonl")
    assert outcomes(reading) == [
        *[(1, True), (1, False)],
        *[(1, True), (0, False)],
        *[(0.5, True), (0, False)],
    ]
    votes = attempts_of(reading)
    assert [each.item_id for each in votes[::2]] == ["81-1", "81-2", "82-1"]
    assert votes[0].cluster == votes[2].cluster != votes[4].cluster
    assert reading.runs[0].metrics[0].scorer.endswith("referee")
    assert "line 4" in reading.findings["unused_rows"]


def test_rows_that_are_no_vote_are_named(tmp_path):
    rows = [("ash", "birch", "a"), ("ash", "birch", ""), ("ash", "ash", "a"), ("ash", "", "a")]
    reading = table(tmp_path, "model_a model_b winner", rows)
    assert outcomes(reading) == [(1, True)]
    assert "line 3, 4 and 5" in reading.findings["unused_rows"]


@pytest.mark.parametrize(
    ("header", "row", "said"),
    [
        ("model_a model_b winner", ("ash", "birch", "cedar"), "line 2: the winner 'cedar'"),
        ("model_a model_b winner", ("ash", "birch", "0"), "neither"),
        ("model_a model_b winner", ("ash", "birch", "-1"), "neither"),
        ("model_a model_b winner", ("B", "A", "A"), "name of one model, and the side"),
        ("model_a model_b winner count", ("ash", "birch", "ash", 12), "several votes"),
        ("model_a model_b winner", ("ash", "birch", "none"), "a tie or a missing vote"),
        ("model_a model_b winner swapped", ("ash", "birch", "a", "true"), "that were shown"),
        ("model_a model_b winner_model_a winner_model_b", ("ash", "birch", 0.6, 0.4), "yes nor"),
        ("question_id model_a model_b score", (7, "ash", "birch", 1), "says which won"),
        ("question_id model_a model_b correct", (7, "ash", "birch", "true"), "says which won"),
        ("model_1 model_2 score_1 score_2", ("ash", "birch", 7, 9), "says which won"),
        ("generator_1 generator_2 preference", ("ash", "birch", 0.3), "from 1 to 2"),
        ("Generator_1 Generator_2 Preference", ("ash", "birch", 0), "a tie or a win"),
    ],
)
def test_what_could_mean_two_things_is_refused(tmp_path, header, row, said):
    with pytest.raises(LogError, match=said):
        table(tmp_path, header, [row])


def test_a_score_beside_two_models_and_a_winner_is_of_neither(tmp_path):
    reading = table(
        tmp_path, "question_id model_a model_b winner score", [(7, *SIDES[0], "b", 0.9)]
    )
    assert outcomes(reading) == [(0, True)] and "score" in reading.findings["unused_columns"]


@pytest.mark.parametrize(
    ("header", "row", "settings", "models"),
    [
        ("model benchmark item model_a model_b score", ("cedar", "q", 7, *SIDES[0], 1), {}, 1),
        ("model benchmark score baseline", ("model-a", "q", 0.7, "model-b"), {}, 1),
        ("item model_a model_b score", (7, *SIDES[0], 1), {"columns": {"model": "model_b"}}, 1),
        ("item model_a model_b score", (7, *SIDES[0], "b"), {"columns": {"winner": "score"}}, 2),
    ],
)
def test_a_column_or_a_setting_can_say_whose_the_score_is(tmp_path, header, row, settings, models):
    assert len(table(tmp_path, header, [row], **settings).runs) == models


def test_alpaca_evals_preference_is_the_chance_of_the_second(tmp_path):
    pair = {"generator_1": "birch", "generator_2": "ash", "annotator": "referee"}
    records = [
        {"instruction": f"Question {at}", **pair, "preference": preference}
        for at, preference in enumerate([2, 1, 1.5, 0, 1.75, None])
    ]
    reading = Reading(written(tmp_path, "annotations.json", records))
    assert outcomes(reading) == [(value, None) for value in (1, 0, 0.5, 0.5, 0.75)]
    assert reading.runs[0].metrics[0].scorer.endswith("referee")


def test_the_text_shows_a_repeated_prompt_where_each_battle_has_its_own_id(tmp_path):
    rows = [(at, text, "ash", "birch", "a") for at, text in enumerate(["Hi", "Why?", "Hi"])]
    votes = attempts_of(table(tmp_path, "question_id prompt model_a model_b winner", rows))
    assert votes[0].cluster == votes[2].cluster != votes[1].cluster


def test_a_later_export_keeps_the_ids_of_the_votes_that_it_repeats(tmp_path):
    def ids(header, rows):
        return {each.vote_id for each in attempts_of(table(tmp_path, header, rows))}

    won, lost, header = ("ash", "birch", "a"), ("ash", "birch", "b"), "model_a model_b winner"
    assert ids(header, [won, won]) < ids(header, [won, won, won])
    assert ids(header, [won, won]).isdisjoint(ids(header, [lost, won, won]))
    header += " tstamp"
    assert ids(header, [(*won, 1)]) < ids(header, [(*won, 2), (*won, 1)])
