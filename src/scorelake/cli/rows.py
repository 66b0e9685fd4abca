"""Records as a table for reading, or as CSV or JSON for other programs."""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import fields
from typing import Any, TypeVar

from scorelake.cli.terminal import UNKNOWN, heading, say, table
from scorelake.lake.cells import for_csv, for_json
from scorelake.schemas import contract
from scorelake.wording import plain

Row = TypeVar("Row")
Columns = Mapping[str, Callable[[Row], object]]


def show_rows(
    rows: Sequence[Row], columns: Columns[Row], top: int | None = None, title: str | None = None
) -> None:
    """A column that is unknown throughout is left out. Without rows, so is the title."""
    if not rows:
        return
    if title:
        heading(title)
    cells = {name: [_text(cell(row)) for row in rows[:top]] for name, cell in columns.items()}
    known = {name: texts for name, texts in cells.items() if {*texts} != {UNKNOWN}}
    table(list(known), list(zip(*known.values(), strict=True)), indent="  ")
    say_how_many_more(rows, top)


def say_how_many_more(rows: Sized, top: int | None) -> None:
    if top and len(rows) > top:
        say(f"{len(rows) - top:,} more; --top 0 shows all.", first="  ")


def _text(value: object) -> str:
    return UNKNOWN if value is None else str(value)


def print_rows(output: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if output == "json":
        objects = [dict(zip(columns, map(for_json, row), strict=True)) for row in rows]
        print(json.dumps(objects, indent=2))
        return
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_for_csv, columns))
    writer.writerows(map(_for_csv, row) for row in rows)


def print_records(output: str, shape: str | type[Any], records: Iterable[object]) -> None:
    """`shape` is a table, whose contract gives the columns, or else the records' dataclass."""
    names = (
        [*contract(shape).columns] if isinstance(shape, str) else [f.name for f in fields(shape)]
    )
    print_rows(output, names, ([getattr(record, name) for name in names] for record in records))


def _for_csv(value: object) -> object:
    cell = for_csv(value)
    return plain(cell) if isinstance(cell, str) and sys.stdout.isatty() else cell
