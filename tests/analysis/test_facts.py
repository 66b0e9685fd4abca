"""Conditions on facts, and the frontier of score against one."""

import random

import numpy as np
import pytest
from pytest import approx
from scipy.stats import spearmanr

from scorelake.analysis.facts.conditions import conditions_in
from scorelake.analysis.facts.preferences import on_frontier, preference_in
from scorelake.analysis.facts.stated import Fact, by_name, number_in
from scorelake.analysis.index.agreement import Standings, near_names, rank_pairs
from scorelake.errors import QueryError
from scorelake.stats.ranks import rank_correlation

STATED = {
    "price": {"a": "$1", "b": "5", "c": "15.0"},
    "context": {"a": "128k", "b": "1,000,000"},
    "vendor": {"a": "Bread and Butter", "b": "Meta", "c": "Google", "d": "meta"},
    "open_weights": {"a": "true", "b": "false", "c": "true"},
    "released": {"a": "2024-12-31", "b": "2025-06-30"},
    "memory": {"a": "8"},
}
FACTS = by_name(
    Fact(model, name, value, number_in(value), None, "board.csv")
    for name, values in STATED.items()
    for model, value in values.items()
)


@pytest.mark.parametrize(
    ("typed", "meeting"),
    [
        ("price < 5", "a"),
        ("Price<=$5", "ab"),
        ("price == 15", "c"),
        ("price != 5", "ac"),
        ("context >= 128,000", "ab"),
        ("context > 0.5M", "b"),
        ("open_weights AND price < 20", "ac"),
        ("not open_weights", "b"),
        ("open_weights = yes", "ac"),
        ("vendor = META", "bd"),
        ("vendor = 'Bread and Butter' and price < 2", "a"),
        ("vendor not in (Meta, 'Bread and Butter')", "c"),
        ("released >= 2025-01-01", "b"),
    ],
)
def test_a_condition_holds_exactly_and_never_for_an_unknown_fact(typed, meeting):
    conditions = conditions_in(typed, FACTS)
    found = [m for m in "abcd" if all(e.holds_for(FACTS[e.fact].get(m)) for e in conditions)]
    assert "".join(found) == meeting


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("prize < 5", "Did you mean 'price'"),
        ("vendor = Gogle", "Did you mean 'Google'"),
        ("price < cheap", "No price can be compared"),
        ("price < 0,5", "No price can be compared"),
        ("vendor < 5", "No vendor can be compared"),
        ("price", "No model has the price"),
        ("price < 5 or open_weights", "Cannot read"),
        ("price < 5; drop table runs", "Cannot read"),
    ],
)
def test_a_condition_that_no_model_could_answer_is_refused(typed, said):
    with pytest.raises(QueryError) as refusal:
        conditions_in(typed, FACTS)
    assert said in str(refusal.value)


def test_a_fact_without_a_usual_direction_needs_one():
    assert preference_in("price", FACTS).merits(FACTS) == {"a": -1, "b": -5, "c": -15}
    assert preference_in("highest memory", FACTS).merits(FACTS) == {"a": 8}
    with pytest.raises(QueryError, match="lowest memory"):
        preference_in("memory", FACTS)


def test_the_frontier_is_those_that_no_other_model_dominates():
    draw = random.Random(3)
    for _ in range(200):
        points = {str(n): (draw.randint(0, 4), draw.randint(0, 4)) for n in range(8)}
        undominated = {
            model
            for model, own in points.items()
            if not any(e != own and e[0] >= own[0] and e[1] >= own[1] for e in points.values())
        }
        scores, merits = ({model: own[at] for model, own in points.items()} for at in (0, 1))
        assert on_frontier(scores | {"unpriced": 9}, merits) == undominated


def test_scores_that_differ_only_by_rounding_are_equal_on_the_frontier():
    scores = {"cheap": 0.3, "as_cheap": 0.1 + 0.2, "dear": 0.3 + 1e-15}
    assert on_frontier(scores, {"cheap": -1, "as_cheap": -1, "dear": -2}) == {"cheap", "as_cheap"}


def test_the_rank_correlation_is_spearmans_with_ties():
    one, other = np.random.default_rng(5).integers(0, 6, (2, 40)).astype(float)
    assert rank_correlation(one, other) == approx(spearmanr(one, other).statistic)
    assert rank_correlation(one, np.ones(40)) is None


def test_names_that_two_boards_spell_differently_are_pointed_out_and_not_joined():
    one = Standings("one", {"gpt-4.1": 3, "gpt-41": 2, "same": 1}, is_fraction=False)
    other = Standings("other", {"OpenAI/GPT 4.1": 1, "same": 2}, is_fraction=False)
    assert near_names(one, other) == [("gpt-4.1", "OpenAI/GPT 4.1")]
    assert [(e.model, e.rank_correlation) for e in rank_pairs(one, other)] == [("same", None)]
