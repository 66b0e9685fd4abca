"""What is remembered of items takes bounded room."""

from scorelake.readers.memo import ItemMemo


def test_a_memo_keeps_its_values_until_their_sizes_fill_it():
    memo = ItemMemo(room=10)
    assert memo.get("a", lambda: "first", size=6) == "first"
    assert memo.get("b", lambda: "first", size=6) == "first"
    assert memo.get("a", lambda: "again", size=6) == "first"

    memo.get("c", lambda: "first", size=6)
    assert memo.get("a", lambda: "again", size=1) == "again"
    assert memo.get("c", lambda: "again", size=6) == "first"
