"""Real replies whose changes are known. The figures were counted from the files themselves."""

import pytest

import scorelake

pytestmark = pytest.mark.slow

MARCH, JUNE = "gpt-4-0314", "gpt-4-0613"


@pytest.fixture(scope="module")
def lake(real_replies):
    with scorelake.Lake(real_replies.root) as opened:
        yield opened


def figures(row):
    return row.old, row.new, row.effect


def test_code_gained_a_fence(lake):
    (fence,) = (row for row in lake.breakdown(MARCH, JUNE, benchmark="code") if row.is_notable)
    assert (fence.name, fence.n_items) == ("code fence", 44)
    assert figures(fence) == pytest.approx((0.0, 44 / 50, -23 / 50))
    (lead,) = lake.gate(JUNE, baseline=MARCH, max_drop=2, benchmark="code").leads
    assert lead.summary == "44 of 50 replies gained a code fence, and that is the whole drop."


def test_the_survey_was_refused(lake):
    """Three ids stand for five questions each."""
    rows = lake.sql("select value, n_items from current_scores where benchmark = 'survey'").rows()
    assert sorted(rows) == [(pytest.approx(v, abs=5e-5), 1506) for v in (0.2470, 0.9794)]
    refusal = lake.breakdown(MARCH, JUNE, benchmark="survey")[0]
    assert (refusal.name, refusal.is_notable) == ('opens with "This"', True)
    assert (refusal.old, refusal.new) == pytest.approx((9 / 1506, 1151 / 1506))
    assert refusal.effect == pytest.approx(-0.731, abs=0.0005)


def test_every_number_became_composite(lake):
    found = lake.breakdown(MARCH, JUNE, benchmark="primes")
    rows = {row.name: row for row in found}
    bare = 'opens with "No"'
    notable = {name for name, row in rows.items() if row.is_notable}
    assert notable == {"no", "target=yes", "characters", bare}
    assert figures(rows["target=yes"]) == pytest.approx((0.976, 0.024, -0.476))
    assert figures(rows["target=no"]) == pytest.approx((0.704, 0.98, 0.138))
    assert "On the items with target=yes, the score went from 97.6 to 2.4." in found.summary
    assert figures(rows["no"])[:2] == pytest.approx((0.361, 0.934))
    assert figures(rows["characters"])[:2] == (527.5, 4)
    assert (rows[bare].n_items, rows[bare].effect) == (53, pytest.approx(-0.045))


def test_only_the_old_llama_was_left_without_answers(lake):
    row = lake.breakdown("Meta-Llama-3-8B", "Meta-Llama-3_1-8B")[0]
    assert (row.name, row.n_items, row.new, row.is_notable) == ("no answer", 308, 0.0, True)


def test_a_broken_pattern_loses_identical_replies(corpus, tmp_path):
    old, new = (corpus / "small-models" / name for name in ("ext_old", "ext_new"))
    (row,) = (each for each in scorelake.breakdown(old, new, project=tmp_path) if each.is_notable)
    assert (row.name, row.effect) == ("no answer", pytest.approx(-11 / 50))
    assert "word for word the same" in row.summary
