import polars as pl
import pytest

from scorelake.errors import ContractError
from scorelake.lake.frames import schema_of, store_frame
from scorelake.lake.store import Store
from scorelake.schemas import RECORD_FIELDS, UNKNOWN_WORDS, contract, suite, table_names

GOOD = {
    "run_id": ["r", "r"],
    "field": ["seed", "prompt"],
    "status": ["present"] * 2,
    "blocks": [None] * 2,
}


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path)
    with store.locked():
        yield store


@pytest.mark.parametrize("table", table_names())
def test_every_column_is_documented_and_every_key_is_a_column(table):
    terms = contract(table)
    assert all(column.doc.endswith(".") for column in terms.columns.values())
    assert set(terms.key) <= terms.columns.keys()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"field": ["seed", "seed"]}, "share a key"),
        ({"run_id": ["r", None]}, "run_id is null in 1 rows"),
        ({"status": ["present", "fine"]}, "status holds values other than"),
    ],
)
def test_a_breach_is_refused_and_leaves_no_object(store, change, complaint):
    with pytest.raises(ContractError, match=complaint):
        store_frame(store, "completeness", pl.DataFrame(GOOD | change, schema_of("completeness")))
    assert list(store.objects.iterdir()) == []


def test_the_same_rows_in_any_order_are_the_same_object(store):
    frame = pl.DataFrame(GOOD, schema_of("completeness"))
    assert store_frame(store, "completeness", frame) == store_frame(
        store, "completeness", frame.reverse()
    )
    with pytest.raises(ContractError, match="its columns are"):
        store_frame(store, "completeness", frame.drop("blocks"))


def test_the_suite_judges_the_whole_record_and_knows_every_unknown_word():
    judged = suite("evaluation_record")
    assert tuple(judged.blocks) == RECORD_FIELDS
    (placeholder,) = [check for check in judged.rules if check.means == "placeholder"]
    assert pl.Series(UNKNOWN_WORDS).str.contains(placeholder.kwargs["regex"]).all()
