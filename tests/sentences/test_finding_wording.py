from typing import get_args

import pytest

from scorelake.analysis.drift.restatements import Restated
from scorelake.analysis.findings.losses import LostRuns
from scorelake.analysis.findings.rules import BelowChance
from scorelake.analysis.findings.unused_settings import Named, UnusedSetting
from scorelake.analysis.rows import Restatement
from scorelake.analysis.scoring.run_findings import SetAsideCause
from scorelake.schemas import contract
from scorelake.sentences.drift_findings import about_sign
from scorelake.sentences.findings import about_problem
from scorelake.sentences.runs import SET_ASIDE


def restatement(model, old, new):
    return Restatement(
        model=model,
        benchmark="quiz",
        benchmark_version=None,
        metric="score",
        old_run_id="old",
        new_run_id="new",
        old_value=old,
        new_value=new,
        is_fraction=True,
        old_source_path="board.csv",
        new_source_path="board.csv",
        snapshot_number=2,
    )


@pytest.mark.parametrize(
    ("moves", "said"),
    [
        ([("a", 0.4001, 0.4004)], "(snapshot 2). a went from 40.01 to 40.04."),
        (
            [("a", 0.4, 0.5), ("b", 0.2, 0.5)],
            "They moved by +20.0 points on average, and at the most b went from 20.0 to 50.0.",
        ),
    ],
)
def test_a_restatement_shows_as_many_decimals_as_its_move_needs(moves, said):
    scores = [restatement(*move) for move in moves]
    assert said in about_sign(Restated(benchmark="quiz", scores=scores))


def test_a_score_below_chance_is_only_blamed_where_it_has_an_interval():
    facts = {"metric": "acc", "value": 0.1, "by_guessing": 0.25, "is_fraction": True}
    sure, unsure = (about_problem(BelowChance(**facts, severity=s)) for s in (None, "info"))
    assert sure.startswith("acc is 10.0 points, where guessing gives 25.0. That is beyond noise.")
    assert unsure.endswith("that may be noise.")


@pytest.mark.parametrize("named", get_args(Named))
def test_an_unused_setting_is_quoted_as_it_was_typed(named):
    problem = UnusedSetting(named=named, typed="{sparre}", known=["spare"], benchmark="quiz")
    assert "'{sparre}'" in about_problem(problem)


def test_an_accepted_loss_gives_its_reason():
    loss = LostRuns(
        kind="withdrawn", model="a", run_ids=["1", "2"], superseded_in=3, reason="a test"
    )
    assert about_problem(loss) == (
        "Overwriting this file took 2 runs out of the lake in snapshot 3: a and 1 more. "
        "The settings accept that: a test"
    )


def test_every_cause_for_setting_a_run_aside_has_words_and_is_in_the_contract():
    stored = contract("runs").columns["set_aside_cause"].values
    assert set(get_args(SetAsideCause)) == set(SET_ASIDE) == set(stored)
