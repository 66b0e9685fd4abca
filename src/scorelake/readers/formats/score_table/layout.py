"""Finds a table's header, and turns its rows into one entry per score, long or wide."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from scorelake.errors import LogError, suggest
from scorelake.readers.formats.score_table.cells import Number, is_blank, parse_date, parse_number
from scorelake.readers.formats.score_table.sheet import Row
from scorelake.readers.reader import TABLE_COLUMNS, TableOptions
from scorelake.schemas import METADATA_FIELDS, Finding, Severity

ROWS_ABOVE_HEADER = 20


class Entry(NamedTuple):
    """One score as the table gives it: a run's total, or with `item` one attempt."""

    line: int
    model: str
    benchmark: str
    metric: str
    score: Number | None
    metadata: tuple[tuple[str, str], ...]
    date: datetime | None = None
    n: int | None = None
    stderr: Number | None = None
    item: str | None = None
    attempt: str | None = None
    cluster: str | None = None
    item_date: datetime | None = None
    input: str | None = None
    target: str | None = None
    output: str | None = None


@dataclass
class Table:
    entries: list[Entry] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


class Header:
    """Which column holds what."""

    def __init__(self, row: Row, options: TableOptions) -> None:
        self.names = row.cells
        self.options = options
        self.positions = {role: self.find(name) for role, name in options.columns.items()}
        taken = set(self.positions.values())
        for role in TABLE_COLUMNS:
            found = self._matches(role)
            if role not in self.positions and found and not taken.issuperset(found):
                self.positions[role] = self.find(role)
        self.metadata_roles = [role for role in METADATA_FIELDS if role in self.positions]

    def find(self, name: str) -> int:
        found = self._matches(name)
        if not found:
            fix = suggest(name, filter(None, self.names), "columns")
            raise LogError(f"has no column {name!r}.", fix=fix)
        if len(found) > 1:
            raise LogError(f"has {len(found)} columns named {name!r}.", fix="Rename all but one.")
        return found[0]

    def text(self, row: Row, role: str) -> str | None:
        position = self.positions.get(role)
        return None if position is None else _cell(row, position) or None

    def name(self, row: Row, role: str) -> str:
        name = self.text(row, role) or self.options.supplied.get(role)
        if name is None:
            raise LogError(f"the {role} is blank.", fix="Fill it in, or remove the row.")
        return name

    def number(self, row: Row, role: str) -> Number | None:
        return _number(self.text(row, role) or "", role)

    def date(self, row: Row, role: str) -> datetime | None:
        text = self.text(row, role) or ""
        return None if is_blank(text) else parse_date(text, self.options.date_order)

    def _matches(self, name: str) -> list[int]:
        """An exact spelling wins, so that `model` and `Model` can stand side by side."""
        exact = [position for position, cell in enumerate(self.names) if cell == name]
        wanted = _plain(name)
        return exact or [at for at, cell in enumerate(self.names) if _plain(cell) == wanted]


def read_entries(
    rows: Iterator[Row], options: TableOptions, cluster_keys: Mapping[str, str]
) -> Table:
    header = _find_header(rows, options)
    body = [row for row in rows if row.cells != header.names]
    for row in body:
        if any(row.cells[len(header.names) :]):
            raise LogError(
                f"line {row.line} has {len(row.cells)} cells under {len(header.names)} headings.",
                fix="Put quotes around a cell that holds the separator.",
            )
    is_long = "score" in header.positions
    table = _long_table(header, body, cluster_keys) if is_long else _wide_table(header, body)
    if not any(entry.score for entry in table.entries):
        raise LogError("has a header and no scores.")
    return table


def _find_header(rows: Iterator[Row], options: TableOptions) -> Header:
    role = "score" if "model" in options.supplied else "model"
    wanted = _plain(options.columns.get(role, role))
    widest: list[str] = []
    for row in islice(rows, ROWS_ABOVE_HEADER):
        if wanted in map(_plain, row.cells):
            return Header(row, options)
        widest = max(widest, row.cells, key=len)
    shown = ", ".join(name[:30] for name in widest[:8])
    raise LogError(
        f"has no {wanted!r} column (it starts with: {shown}).",
        fix=f"Name the column in this source's settings, as in `columns: {{{role}: NAME}}`.",
    )


def _long_table(header: Header, body: list[Row], cluster_keys: Mapping[str, str]) -> Table:
    if "benchmark" not in header.positions and "benchmark" not in header.options.supplied:
        raise LogError(
            "has a score column and no benchmark column.",
            fix="Give this source `columns: {benchmark: NAME}` or `set: {benchmark: NAME}`.",
        )
    table = Table()
    for row in body:
        try:
            table.entries.append(_long_entry(header, row, cluster_keys))
        except LogError as error:
            raise LogError(f"line {row.line}: {error.what}", fix=error.fix) from None
    return table


def _long_entry(header: Header, row: Row, cluster_keys: Mapping[str, str]) -> Entry:
    benchmark = header.name(row, "benchmark")
    cluster = header.text(row, "cluster")
    if benchmark in cluster_keys and cluster_keys[benchmark] in header.names:
        cluster = _cell(row, header.find(cluster_keys[benchmark])) or None
    return _row_entry(header, row)._replace(
        benchmark=benchmark,
        score=header.number(row, "score"),
        stderr=header.number(row, "stderr"),
        item=header.text(row, "item"),
        attempt=header.text(row, "attempt"),
        cluster=cluster,
        item_date=header.date(row, "item_date"),
        input=header.text(row, "input"),
        target=header.text(row, "target"),
        output=header.text(row, "output"),
    )


def _row_entry(header: Header, row: Row) -> Entry:
    """What every score in a row shares."""
    metadata = ((role, header.text(row, role)) for role in header.metadata_roles)
    count = header.number(row, "n")
    if count and (count.value < 1 or not count.value.is_integer()):
        raise LogError(f"n is {count.value:g}, which is not a count of items.")
    return Entry(
        line=row.line,
        model=header.name(row, "model"),
        benchmark="",
        metric=header.text(row, "metric") or header.options.supplied.get("metric", "score"),
        score=None,
        metadata=tuple((role, text) for role, text in metadata if text),
        date=header.date(row, "date"),
        n=int(count.value) if count else None,
    )


def _wide_table(header: Header, body: list[Row]) -> Table:
    if "benchmark" in header.positions or "item" in header.positions:
        raise LogError(
            "has a benchmark or item column and no score column.",
            fix="Name the column in this source's settings, as in `columns: {score: NAME}`.",
        )
    table = Table()
    columns = _benchmark_columns(header, body, table.findings)
    for row in body:
        try:
            scores = {name: _number(_cell(row, at), name) for name, at in columns.items()}
            if any(scores.values()):
                shared = _row_entry(header, row)
                table.entries += [
                    shared._replace(benchmark=benchmark, score=score)
                    for benchmark, score in scores.items()
                    if score
                ]
        except LogError as error:
            raise LogError(f"line {row.line}: {error.what}", fix=error.fix) from None
    return table


def _benchmark_columns(header: Header, body: list[Row], findings: list[Finding]) -> dict[str, int]:
    if header.options.benchmarks:
        return {name: header.find(column) for name, column in header.options.benchmarks.items()}
    columns, text_columns = {}, []
    for position, name in enumerate(header.names):
        if not name or position in header.positions.values():
            continue
        filled = [cell for row in body if not is_blank(cell := _cell(row, position))]
        if sum(parse_number(cell) is None for cell in filled) * 2 > len(filled):
            text_columns.append(name)
        else:
            columns[name] = header.find(name)
    if text_columns:
        message = f"These columns hold text and were left out: {', '.join(text_columns)}."
        findings.append(Finding(kind="unused_columns", severity=Severity.INFO, message=message))
    return columns


def _number(cell: str, column: str) -> Number | None:
    if is_blank(cell):
        return None
    number = parse_number(cell)
    if number is None:
        raise LogError(
            f"{column} is {cell[:40]!r}, which is not a number.",
            fix="Write a number such as 0.712 or 71.2%, or leave the cell empty.",
        )
    return number


def _cell(row: Row, position: int) -> str:
    return row.cells[position] if position < len(row.cells) else ""


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.lower())
