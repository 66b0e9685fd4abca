"""A query's result as CSV, Parquet or xlsx, a batch at a time. Each writer returns its rows."""

import csv
import json
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from scorelake.errors import QueryError
from scorelake.lake.cells import FORMULA_STARTS, distinct, for_csv, for_json

FORMATS = ("csv", "parquet", "xlsx")
ROWS_AT_ONCE = 20_000
MOST_XLSX_ROWS = 1_048_575
"""Below the header."""
MOST_XLSX_CHARACTERS = 32_767
OTHER_FORMATS = "Export to .csv or .parquet, or narrow the query."


def write_csv(result: DuckDBPyConnection, path: Path) -> int:
    n_rows = 0
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(for_csv, _columns(result)))
        for row in _rows(result):
            writer.writerow(map(for_csv, row))
            n_rows += 1
    return n_rows


def write_parquet(result: DuckDBPyConnection, query: str, path: Path) -> int:
    import pyarrow as pa
    import pyarrow.parquet as pq

    names, n_rows = _columns(result), 0
    result.abort()  # As Arrow, a started result is held whole in memory. A relation streams.
    batches: Any = result.sql(query).to_arrow_reader(ROWS_AT_ONCE)
    schema = batches.schema.empty_table().rename_columns(names).schema
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        try:
            for batch in batches:
                writer.write_batch(batch.rename_columns(names))
                n_rows += batch.num_rows
        except pa.ArrowException as error:
            raise QueryError(str(error)) from None
    return n_rows


def write_xlsx(result: DuckDBPyConnection, path: Path) -> int:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("scorelake")
    sheet.freeze_panes = "A2"
    cell, n_rows = _cell_maker(sheet), 0
    try:
        sheet.append([cell(name) for name in _columns(result)])
        for row in _rows(result):
            n_rows += 1
            sheet.append([cell(value) for value in row])
    finally:
        workbook.save(path)  # which also removes the sheet's own temporary file
    return n_rows


def check_fits_a_sheet(result: DuckDBPyConnection) -> None:
    """A pass of its own, since writing a million rows only to refuse them would take minutes."""
    if any(True for _ in islice(_rows(result), MOST_XLSX_ROWS, None)):
        what = f"The result has more than the {MOST_XLSX_ROWS:,} rows that an xlsx sheet holds."
        raise QueryError(what, fix=OTHER_FORMATS)


def _cell_maker(sheet: Any) -> Callable[[object], object]:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def cell(value: object) -> object:
        if isinstance(value, datetime) and value.tzinfo is None:
            return value
        simple = for_json(value)
        if not isinstance(simple, str | list | dict):
            return simple
        text = simple if isinstance(simple, str) else json.dumps(simple, ensure_ascii=False)
        if len(text) > MOST_XLSX_CHARACTERS:
            what = f"A value has more than the {MOST_XLSX_CHARACTERS:,} characters of an xlsx cell."
            raise QueryError(what, fix=OTHER_FORMATS)
        made = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\N{REPLACEMENT CHARACTER}", text))
        made.data_type = "s"
        if text.startswith(FORMULA_STARTS):
            made.quotePrefix = True  # so that it stays text when someone edits the cell
        return made

    return cell


def _columns(result: DuckDBPyConnection) -> list[str]:
    return distinct([column[0] for column in result.description])


def _rows(result: DuckDBPyConnection) -> Iterator[tuple[object, ...]]:
    while batch := result.fetchmany(ROWS_AT_ONCE):
        yield from batch
