"""Which replies bear a label, and whether that changed between two sides."""

import numpy as np
import pytest
from scipy.stats import binomtest

from scorelake.analysis.breakdown.observed import Observed
from scorelake.analysis.breakdown.tallies import Tally
from scorelake.analysis.itemwise.pairs import Replies
from scorelake.analysis.itemwise.score_items import ItemAttempt
from scorelake.schemas import AttemptText, Outcome
from scorelake.stats.comparisons import Design

N_ITEMS = 120


def tally_of(old, new, clusters=None):
    """Each side has a row for each item, which says of each reply whether it is fenced."""

    def attempts(row):
        texts = (AttemptText(reply="fenced" if each else "") for each in row)
        return [ItemAttempt("run", 1, 0.0, Outcome.SCORED, text) for text in texts]

    zeros = np.zeros(len(old))
    observed = Observed(
        old=zeros,
        new=zeros,
        weights=zeros,
        design=Design(clusters=clusters),
        fields=[],
        replies=[Replies(*map(attempts, rows)) for rows in zip(old, new, strict=True)],
    )
    return Tally.of(observed, lambda _: lambda attempt: attempt.text.reply.split())


@pytest.mark.parametrize("seed", range(20))
def test_with_one_reply_each_a_shift_gets_mcnemars_test_on_the_items_that_are_left(seed):
    random = np.random.default_rng(seed)
    old, new = (random.random(N_ITEMS) < random.uniform(0.1, 0.6) for _ in range(2))
    left = np.flatnonzero(random.random(N_ITEMS) < 0.7)
    tally = tally_of(old[:, None], new[:, None])

    came, changed = (new & ~old)[left].sum(), (new ^ old)[left].sum()
    expected = [binomtest(came, changed).pvalue, 1.0]
    assert tally.p_of_shifts(["fenced", "unseen"], left) == pytest.approx(expected)
    assert tally.n_changed("fenced") == (new ^ old).sum()


def test_with_several_replies_an_item_changes_only_if_their_share_does():
    old = [[True, False], [True, False], [True], [False]]
    new = [[False, True], [True, True], [True, True], [False, True]]
    assert tally_of(old, new).n_changed("fenced") == 2


def test_a_shift_in_a_few_of_many_clusters_counts_for_less_than_its_items():
    clusters = np.arange(10 * N_ITEMS) // 10
    old, new = np.zeros((len(clusters), 1), bool), (clusters < 3)[:, None]
    everything = np.arange(len(clusters))
    assert tally_of(old, new).p_of_shifts(["fenced"], everything) == pytest.approx([2 * 0.5**30])
    assert tally_of(old, new, clusters).p_of_shifts(["fenced"], everything)[0] > 0.05
