"""The hashes of a run's items are remembered from run to run, and never lent to a wrong one."""

from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorelake.lake.ingest.set_hashes import SetHashes, set_hashes_of
from scorelake.schemas import Attempt

HASHES = st.sampled_from([None, "a", "b"])
ATTEMPTS = st.builds(
    Attempt,
    item_id=st.sampled_from("12"),
    metric=st.sampled_from(["acc", "f1"]),
    value=st.sampled_from([None, 0.0, 1.0]),
    item_hash=HASHES,
    prompt_hash=HASHES,
    target_hash=HASHES,
    vote_id=st.sampled_from([None, None, "v"]),
)
SENT = Attempt("1", "acc", 1.0, item_hash="i", prompt_hash="p", target_hash="t")


def hashed(text):
    return sha256(text.encode()).hexdigest()[:16]


def test_the_recipes_are_those_of_stored_lakes():
    unhashed = SENT.replace(item_id="2", item_hash=None, target_hash=None)
    assert set_hashes_of([unhashed, SENT, SENT.replace(metric="f1")]) == SetHashes(
        n_items=2, item_set_hash=hashed("i\nid:2"), prompt_set_hash=hashed("2 p None\ni p t")
    )
    assert set_hashes_of([]) == SetHashes(0, None, None)


@pytest.mark.parametrize("field", ["item_hash", "prompt_hash", "target_hash", "vote_id"])
def test_a_run_that_differs_in_one_hash_is_not_taken_for_the_last(field):
    assert set_hashes_of([SENT]) != set_hashes_of([SENT.replace(**{field: "other"})])


@given(st.lists(ATTEMPTS, max_size=4))
def test_what_is_remembered_counts_the_runs_own_items_and_prompts(attempts):
    found = set_hashes_of(attempts)
    assert found.n_items == len({each.item_id for each in attempts if each.vote_id is None})
    assert (found.prompt_set_hash is None) == all(not each.prompt_hash for each in attempts)
