"""Turns a table's rows into one entry per score, whether the table is long or wide."""

import re
from collections import defaultdict
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from scorelake.errors import LogError
from scorelake.readers.formats.score_table.cells import (
    DASHES,
    as_mark,
    as_setting,
    has_value,
    is_blank,
    is_error,
    parse_date,
    quoted,
)
from scorelake.readers.formats.score_table.header import ROW_NUMBERS, Header
from scorelake.readers.formats.score_table.item_columns import (
    Item,
    answer_column,
    declined_marks,
    fields_by_item,
    text_columns,
    text_of,
)
from scorelake.readers.formats.score_table.left_out import tell_apart
from scorelake.readers.formats.score_table.numbers import (
    FOOTNOTES,
    Notation,
    Number,
    notation_of,
    readings,
)
from scorelake.readers.formats.score_table.setting_columns import (
    PREFIX,
    setting_columns,
)
from scorelake.readers.formats.score_table.sheet import SUMMARY_ROWS, Row, Sheet, is_note
from scorelake.readers.headings import names_no_score
from scorelake.readers.reader import UNNAMED_METRIC, Log
from scorelake.schemas import METADATA_FIELDS, AttemptText, Finding, ItemField, Outcome

WHOLE_AS_DECIMAL = re.compile(r"^(\d+)\.0$")
"""A column of whole numbers with one gap in it is often saved as 0.0, 1.0 and so on."""
SPREADS = ("stderr", "interval")
"""They speak of a total's first metric. Beside an item, `stderr` is what a program printed."""
LONG_FRACTION = re.compile(r"-?\d+\.\d{12,}")


class Spending(NamedTuple):
    cost_usd: float | None = None
    seconds: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


OF_ONE_MODEL = ("model", "score", *SPREADS, "output", "declined", *Spending._fields)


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
    settings: tuple[tuple[str, str], ...] = ()
    """By plain heading."""
    fields: tuple[ItemField, ...] | None = None
    text: AttemptText | None = None
    is_declined: bool | None = None
    outcome: Outcome | None = None
    """None where the score alone says."""
    interval: tuple[Number, Number] | None = None
    facts: tuple[tuple[str, str], ...] = ()
    spending: Spending = Spending()
    is_score: bool = True
    """False under a wide table's heading such as `price`. That has no range, whatever its size."""


def read_entries(sheet: Sheet, header: Header, log: Log) -> Generator[Finding, None, list[Entry]]:
    if header.terms.models:
        _require_shared_columns(header)
    body = yield from _body(sheet, header)
    is_long = bool(header.scores) or "score" in header.positions
    columns = _long_columns(header) if is_long else (yield from _wide_columns(header, body))
    settings = setting_columns(header, is_long)
    results = [*columns.values(), *header.facts.values()]
    apart = yield from tell_apart(header, body, settings.values(), results)
    errors = [header.positions["stderr"]] if "stderr" in header.positions else []
    numeric = [*columns.values(), *errors]
    cells = {row.cell(position) for row in apart.body for position in numeric}
    notation = notation_of(cells, header.terms.decimal, sheet.separator, sheet.is_typed)
    yield from _marked_cells(cells)
    has_items = "item" in header.positions
    entries = []
    for row in apart.body:
        try:
            if is_long:
                own = _long_entries(header, row, notation, columns, log.cluster_keys)
            else:
                own = _wide_entries(header, row, notation, columns)
        except LogError as error:
            raise LogError(f"line {row.line}: {error.what}", fix=error.fix) from None
        if settings or apart.settings:
            own = _with_settings(own, row, settings, apart.settings.get(row.line, ()))
        if part := apart.slices.get(row.line):
            own = [_of_slice(entry, part, has_items) for entry in own]
        entries += own
    if not any(entry.score for entry in entries):
        raise LogError("has a header and no scores.")
    listed = {
        *header.terms.models,
        *(header.text(row, "model") for row in apart.body if not has_items),
    }
    for model in sorted(filter(None, listed - {each.model for each in entries if each.score})):
        yield Finding(kind="unscored_model", model=model, message=f"{model} has no score.")
    if has_items:
        return (yield from _with_item_columns(entries, apart.body, header, log.keeps_text))
    return entries


def _require_shared_columns(header: Header) -> None:
    """Where a row holds the scores of several models, nothing else in it can be of one."""
    for role in OF_ONE_MODEL:
        if role in header.positions:
            raise LogError(
                f"has a column for each model, and {quoted(header.names[header.positions[role]])}, "
                f"which cannot be the {role} of them all.",
                fix="Rename or remove that column, or give each model its own rows.",
            )


def _marked_cells(cells: Collection[str]) -> Iterator[Finding]:
    if errors := sorted(filter(is_error, cells)):
        message = f"Cells that hold {', '.join(errors)} give no score."
        yield Finding(kind="spreadsheet_errors", message=message)
    marked = sorted(cell for cell in cells if cell != cell.rstrip(FOOTNOTES) and readings(cell))
    if marked:
        message = f"Scores were read without their footnote marks: {', '.join(marked[:10])}."
        yield Finding(kind="footnoted_scores", message=message)


def _of_slice(entry: Entry, part: str, has_items: bool) -> Entry:
    if has_items and entry.item:
        return entry._replace(item=f"{part}/{entry.item}")
    return entry._replace(benchmark=f"{entry.benchmark}/{part}")


def _with_item_columns(
    entries: list[Entry], body: list[Row], header: Header, keeps_text: bool
) -> Generator[Finding, None, list[Entry]]:
    rows = defaultdict(list)
    by_line = {row.line: row for row in body}
    paired = [(entry, by_line[entry.line]) for entry in entries]
    for entry, row in paired:
        if entry.item:
            rows[Item(entry.benchmark, entry.item)].append(row)
    answer_position = yield from answer_column(header, rows)
    fields = fields_by_item(header, rows)
    marks = yield from declined_marks(header, [row for row in body if header.text(row, "item")])
    tells_unparsed = header.terms.is_mapped and answer_position is not None
    if not (fields or marks or keeps_text or tells_unparsed):
        return entries
    texts = text_columns(header)
    return [
        entry._replace(
            fields=fields.get(Item(entry.benchmark, entry.item or "")) or None,
            text=text_of(texts, row, answer_position) if keeps_text else None,
            is_declined=marks.get(row.line),
            outcome=entry.outcome or (_unparsed(entry, header, row) if tells_unparsed else None),
        )
        for entry, row in paired
    ]


def _unparsed(entry: Entry, header: Header, row: Row) -> Outcome | None:
    is_miss = entry.score is not None and entry.score.value == 0
    return Outcome.UNPARSED if is_miss and not header.text(row, "answer") else None


def _with_settings(
    entries: list[Entry], row: Row, columns: Mapping[str, int], more: Iterable[tuple[str, str]]
) -> list[Entry]:
    cells = ((name, row.cell(position)) for name, position in columns.items())
    stated = tuple((name, as_setting(cell)) for name, cell in cells if as_setting(cell))
    return [entry._replace(settings=(*stated, *more)) for entry in entries]


def _body(sheet: Sheet, header: Header) -> Generator[Finding, None, list[Row]]:
    body: list[Row] = []
    left_out: list[Row] = []
    labelled_by = "model"
    if header.terms.models:
        labelled_by = "item" if "item" in header.positions else "benchmark"
    for row in sheet.rows:
        is_summary = (header.text(row, labelled_by) or "").lower() in SUMMARY_ROWS or (
            row is sheet.rows[-1] and _sums_up_items(header, row)
        )
        (left_out if is_summary or is_note(row, len(header.names)) else body).append(row)
    if left_out:
        lines = ", ".join(str(row.line) for row in left_out[:10])
        message = f"Lines that hold a note, a summary or no score were left out: {lines}."
        yield Finding(kind="unused_rows", message=message)
    return body


def _sums_up_items(header: Header, row: Row) -> bool:
    label = header.text(row, "input") or header.text(row, "item") or ""
    has_text = header.text(row, "output") or header.text(row, "target")
    return header.terms.is_mapped and label.lower() in SUMMARY_ROWS and not has_text


def _long_columns(header: Header) -> dict[str, int]:
    """By metric or model. The name is empty for the score column."""
    own = {"": header.positions["score"]} if "score" in header.positions else {}
    return own | header.scores


def _long_entries(
    header: Header,
    row: Row,
    notation: Notation,
    columns: Mapping[str, int],
    cluster_keys: Mapping[str, str],
) -> list[Entry]:
    benchmark = header.name(row, "benchmark")
    cluster = header.text(row, "cluster")
    if benchmark in cluster_keys and cluster_keys[benchmark] in header.names:
        cluster = row.cell(header.find(cluster_keys[benchmark])) or None
    item = header.text(row, "item")
    shared = _row_entry(header, row, notation)._replace(
        benchmark=benchmark,
        item=item and WHOLE_AS_DECIMAL.sub(r"\1", item),
        attempt=header.text(row, "attempt"),
        cluster=cluster,
        item_date=_date(header, row, "item_date"),
        input=header.text(row, "input"),
        target=header.text(row, "target"),
        output=header.as_written(row, "output"),
        spending=_spending(header, row, notation),
    )
    if header.terms.models:
        return list(_of_each_model(shared, header, row, notation))
    is_named = len(columns) == 1 and shared.metric != UNNAMED_METRIC
    entries: list[Entry] = []
    for metric, position in columns.items():
        cell = row.cell(position)
        is_unscored = is_error(cell) or _is_among(cell, header.terms.unscored)
        mark = as_mark(cell) if item else cell
        score = None if is_unscored else notation.number(mark, metric or "score")
        has_spread = not (entries or item)
        stderr, interval = (has_spread and header.text(row, role) or "" for role in SPREADS)
        entries.append(
            shared._replace(
                metric=shared.metric if is_named else metric or shared.metric,
                score=score,
                stderr=notation.number(stderr, "stderr"),
                interval=notation.interval(interval, score),
                outcome=Outcome.UNSCORED if is_unscored else None,
            )
        )
    return entries


def _of_each_model(shared: Entry, header: Header, row: Row, notation: Notation) -> Iterator[Entry]:
    """A blank says that the model was not run, as in any wide table, and is no failed attempt."""
    shared = shared._replace(is_score=bool(shared.item) or not names_no_score(shared.benchmark))
    for model, position in header.scores.items():
        cell = row.cell(position)
        if is_error(cell) or _is_among(cell, header.terms.unscored):
            if shared.item:
                yield shared._replace(model=model, outcome=Outcome.UNSCORED)
        elif score := notation.number(as_mark(cell) if shared.item else cell, model):
            yield shared._replace(model=model, score=score)


def _is_among(cell: str, marks: Collection[str]) -> bool:
    """`-1.0` is `-1`, and `NaN` is a blank."""
    return any(as_setting(cell.removesuffix(".0")) == as_setting(mark) for mark in marks)


def _spending(header: Header, row: Row, notation: Notation) -> Spending:
    if header.positions.keys().isdisjoint(Spending._fields):
        return Spending()
    cells = {role: (header.text(row, role) or "").removeprefix("$") for role in Spending._fields}
    numbers = (notation.amount(cell, role) for role, cell in cells.items())
    cost, seconds, n_in, n_out = numbers
    return Spending(
        cost, seconds, *(None if each is None else round(each) for each in (n_in, n_out))
    )


def _facts(header: Header, row: Row) -> tuple[tuple[str, str], ...]:
    cells = ((name, row.cell(position)) for name, position in header.facts.items())
    return tuple((name, _as_fact(cell)) for name, cell in cells if has_value(cell))


def _as_fact(cell: str) -> str:
    """A price that was worked out must not end in 0.8999999999999999."""
    if LONG_FRACTION.fullmatch(cell):
        return f"{float(cell):.10g}"
    return cell.lower() if cell.lower() in ("true", "false") else cell


def _row_entry(header: Header, row: Row, notation: Notation) -> Entry:
    """What every score in a row shares."""
    metadata = ((role, header.text(row, role)) for role in header.metadata_roles)
    stated = {role: text for role, text in metadata if text and text not in DASHES}
    constants = {
        role: text for role, text in header.terms.constants.items() if role in METADATA_FIELDS
    }
    return Entry(
        line=row.line,
        model="" if header.terms.models else header.name(row, "model"),
        benchmark="",
        metric=header.text(row, "metric") or header.terms.constant("metric") or UNNAMED_METRIC,
        score=None,
        metadata=tuple((constants | stated).items()),
        date=_date(header, row, "date"),
        n=notation.count(header.text(row, "n") or "", "n"),
        facts=_facts(header, row) if header.facts else (),
    )


def _date(header: Header, row: Row, role: str) -> datetime | None:
    text = header.text(row, role) or header.terms.constants.get(role, "")
    return None if is_blank(text) else parse_date(text, header.terms.date_order)


def _wide_entries(
    header: Header, row: Row, notation: Notation, columns: Mapping[str, int]
) -> list[Entry]:
    cells = {name: row.cell(at) for name, at in columns.items()}
    marks = header.terms.unscored
    scores = {
        name: notation.number(cell, name)
        for name, cell in cells.items()
        if not _is_among(cell, marks)
    }
    if not any(scores.values()):
        return []
    shared = _row_entry(header, row, notation)
    is_chosen = bool(header.terms.benchmarks)
    return [
        shared._replace(benchmark=name, score=score, is_score=is_chosen or not names_no_score(name))
        for name, score in scores.items()
        if score
    ]


def _wide_columns(header: Header, body: list[Row]) -> Generator[Finding, None, dict[str, int]]:
    if header.terms.benchmarks:
        return {name: header.find(column) for name, column in header.terms.benchmarks.items()}
    columns, text_columns = {}, []
    taken = {*header.positions.values(), *header.facts.values()}
    for position, name in enumerate(header.names):
        is_taken = position in taken or name.lower().startswith(PREFIX)
        if is_taken or ROW_NUMBERS.fullmatch(name):
            continue
        if _is_mostly_text(row.cell(position) for row in body):
            text_columns.append(name)
        else:
            columns[name] = header.find(name)
    if text_columns:
        message = f"These columns hold text and were left out: {', '.join(text_columns)}."
        yield Finding(kind="unused_columns", message=message)
    if others := [name for name in columns if names_no_score(name)]:
        message = (
            f"These columns seem to hold no scores, so they get no range: {', '.join(others)}. "
            "To choose models by one, give the source `facts: {NAME: HEADING}`."
        )
        yield Finding(kind="unused_columns", message=message)
    return columns


def _is_mostly_text(cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if has_value(cell)]
    return sum(not readings(cell) for cell in filled) * 2 > len(filled)
