"""A file's rows as text, whatever its separator."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple

from scorelake.errors import LogError
from scorelake.readers.files import LogFile

SUFFIXES = (".csv", ".tsv")
SEPARATORS = ",\t;"


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(file: LogFile) -> Iterator[Row]:
    """The rows that hold anything."""
    try:
        text = file.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise LogError("is not UTF-8 text.", fix="Save it as CSV UTF-8.") from None
    separator = max(SEPARATORS, key=text[:4096].count)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    try:
        for cells in rows:
            stripped = [cell.strip() for cell in cells]
            if any(stripped):
                yield Row(rows.line_num, stripped)
    except csv.Error as error:
        raise LogError(f"line {rows.line_num} is not valid CSV: {error}.") from None
