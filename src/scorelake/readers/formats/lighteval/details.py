"""A details file: a row for each item, in flat columns or, in later releases, three structs."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from scorelake.errors import LogError
from scorelake.readers.files import LogFile
from scorelake.readers.values import finite
from scorelake.schemas import Attempt, Outcome, fingerprint

ROWS_AT_ONCE = 500
COLUMNS = {
    "item_id": ("doc.id",),
    "question": ("doc.query", "example"),
    "choices": ("doc.choices", "choices"),
    "gold_index": ("doc.gold_index", "gold_index"),
    "gold": ("gold",),
    "replies": ("model_response.text", "predictions"),
    "scores": ("metric", "metrics"),
    "input_tokens": ("model_response.input_tokens", "input_tokens"),
    "output_tokens": ("model_response.output_tokens", "cont_tokens"),
}
"""For each field of `Detail`, where the later layout and the earlier one keep it."""


class Detail(msgspec.Struct):
    scores: dict[str, Any]
    item_id: str | int | None = None
    question: str | None = None
    choices: Any = None
    gold_index: Any = None
    gold: Any = None
    replies: Any = None
    input_tokens: Any = None
    output_tokens: Any = None


def read_details(file: LogFile, metrics: Sequence[str], n_seeds: int) -> list[Attempt]:
    rows = [(_unscored(detail), detail.scores) for detail in _details(file)]
    n_items = max(len(rows) // n_seeds, 1)
    tries: Counter[str] = Counter()
    attempts = []
    for position, (item, scores) in enumerate(rows):
        item_id = item.item_id or str(position % n_items)
        tries[item_id] += 1
        item = item.replace(item_id=item_id, attempt=tries[item_id])
        for metric in metrics:
            if isinstance(scores.get(metric), int | float):
                value = finite(scores[metric])
                outcome = Outcome.UNPARSED if value is None else Outcome.SCORED
                attempts.append(item.replace(metric=metric, value=value, outcome=outcome))
    return attempts


def _details(file: LogFile) -> Iterator[Detail]:
    import pyarrow as pa  # here, so that commands which read no log do not load it
    import pyarrow.parquet as pq

    wanted = [place for places in COLUMNS.values() for place in places]
    try:
        parquet = pq.ParquetFile(io.BytesIO(file.read_bytes()))
        for batch in parquet.iter_batches(ROWS_AT_ONCE, columns=wanted):
            for row in batch.to_pylist():
                fields = {name: _find(row, places) for name, places in COLUMNS.items()}
                yield msgspec.convert(fields, Detail)
    except msgspec.ValidationError as error:
        raise LogError(f"does not have the columns of lighteval's details: {error}.") from None
    except (pa.ArrowException, OSError, ValueError):
        raise LogError("is not a whole Parquet file.") from None


def _find(row: dict[str, Any], places: Sequence[str]) -> object:
    for place in places:
        column, _, field = place.partition(".")
        value = row.get(column)
        if field:
            value = value.get(field) if isinstance(value, dict) else None
        if value is not None:
            return value
    return None


def _unscored(detail: Detail) -> Attempt:
    target = (detail.choices, detail.gold_index, detail.gold)
    return Attempt(
        item_id="" if detail.item_id is None else str(detail.item_id),
        metric="",
        value=None,
        item_hash=fingerprint(detail.question, target) if detail.question else None,
        input_hash=fingerprint(detail.question) if detail.question else None,
        target_hash=fingerprint(target) if any(target) else None,
        output_hash=fingerprint(detail.replies) if detail.replies else None,
        input_tokens=_count(detail.input_tokens) or None,
        output_tokens=_count(detail.output_tokens) or None,
    )


def _count(token_ids: object) -> int:
    """The ids are nested by request and by sample."""
    if not isinstance(token_ids, list) or not token_ids:
        return 0
    return sum(map(_count, token_ids)) if isinstance(token_ids[0], list) else len(token_ids)
