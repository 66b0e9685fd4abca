"""Rows as CSV or JSON, for other programs."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields, is_dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from scorelake.cli.terminal import plain
from scorelake.schemas import contract

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def print_rows(output: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if output == "json":
        objects = [dict(zip(columns, map(_for_json, row), strict=True)) for row in rows]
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


def _for_json(value: object) -> object:
    match value:
        case None | bool() | int() | str():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case date():
            return value.isoformat()
        case list() | tuple():
            return [_for_json(each) for each in value]
        case dict():
            return {str(key): _for_json(each) for key, each in value.items()}
        case _ if is_dataclass(value) and not isinstance(value, type):
            return _for_json(asdict(value))
        case _:
            return str(value)


def _for_csv(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula. An apostrophe keeps it text."""
    if isinstance(value, str):
        text = "'" + value if value.startswith(FORMULA_STARTS) else value
        return plain(text) if sys.stdout.isatty() else text
    simple = _for_json(value)
    return json.dumps(simple) if isinstance(simple, bool | list | dict) else simple
