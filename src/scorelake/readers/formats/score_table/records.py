"""Parquet, JSON Lines and documents, whose rows are records with named and typed fields."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from scorelake.errors import LogError
from scorelake.readers.files import LogFile
from scorelake.readers.formats.score_table.documents import KEY, Record, json_lines
from scorelake.readers.formats.score_table.sheet import Sheet, as_cell, filled_rows
from scorelake.readers.parquet import open_parquet
from scorelake.readers.reader import TableOptions
from scorelake.readers.trees import as_tree

FIRST_RECORDS = 50
"""By so many, a file is recognised."""


def sheet_of(records: Mapping[int, Record]) -> Sheet:
    """The header is row 0, so that a record's number is its line in the file."""
    names = list(dict.fromkeys(name for record in records.values() for name in record))
    rows = [(line, [as_cell(each.get(name)) for name in names]) for line, each in records.items()]
    return Sheet(filled_rows([(0, names), *rows]), is_typed=True, records=records)


def sheet_of_document(document: object, place: str, records: list[Record]) -> Sheet:
    holds_only_records = place == "@" and KEY in records[0]
    outer = {} if holds_only_records else as_tree(document)
    sheet = sheet_of(dict(enumerate(records, start=1)))
    return replace(sheet, is_document=True, outer={str(name): each for name, each in outer.items()})


def first_records(file: LogFile, most: int = FIRST_RECORDS) -> list[Record]:
    if file.suffix == ".jsonl":
        records: list[Record] = []
        with suppress(LogError):
            for _, record in islice(json_lines(file), most):
                records.append(record)
        return records
    with open_parquet(file) as parquet:
        batches = parquet.iter_batches(batch_size=most)
        return next((batch.to_pylist() for batch in batches), [])


def read_parquet(file: LogFile, options: TableOptions) -> Sheet:
    import pyarrow

    with open_parquet(file) as parquet:
        table = parquet.read()
        flat = [at for at, each in enumerate(table.schema) if not each.type.num_fields]
        # Arrow's own text for a 32-bit 0.7 is 0.7, where Python's would be 0.699999988.
        columns = [table[at].cast(pyarrow.large_string()).fill_null("").to_pylist() for at in flat]
        names = [table.column_names[at] for at in flat]
        is_mapped = any(
            (options.columns, options.metrics, options.models, options.facts, options.records)
        )
        records = dict(enumerate(table.to_pylist(), start=1)) if is_mapped else None
    rows = filled_rows(enumerate([names, *zip(*columns, strict=True)]))
    return Sheet(rows, is_typed=True, records=records)
