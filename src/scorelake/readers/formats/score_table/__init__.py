"""Score tables, long or wide, and any file of records that a mapping makes into one."""

import re
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace

from scorelake.errors import LogError
from scorelake.readers.files import LogFile
from scorelake.readers.formats.score_table.advice import no_header, no_score, require_models_in_rows
from scorelake.readers.formats.score_table.grid import Grid
from scorelake.readers.formats.score_table.header import Header, heading_row, widest_row
from scorelake.readers.formats.score_table.label_columns import label_columns, with_scores_named
from scorelake.readers.formats.score_table.layout import read_entries
from scorelake.readers.formats.score_table.mapping import (
    apply_mapping,
    describes_scores,
    unread_scores,
    with_names,
)
from scorelake.readers.formats.score_table.recognition import (
    holds_scores,
    known_format,
    read_records,
)
from scorelake.readers.formats.score_table.runs import doubtful_scales, runs_from
from scorelake.readers.formats.score_table.sheet import Sheet, read_text_sheet
from scorelake.readers.formats.score_table.vote_columns import heading_of_votes
from scorelake.readers.formats.score_table.votes import read_votes
from scorelake.readers.formats.score_table.workbook import read_workbook
from scorelake.readers.mappings import known_formats
from scorelake.readers.own_records import upgrade
from scorelake.readers.path_names import telling_parts
from scorelake.readers.reader import DOCUMENT_SUFFIXES, RECORD_SUFFIXES, TABLE_READER, Log, Reader
from scorelake.schemas import Finding, LoggedRun

TEXT_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIX = ".xlsx"
MODEL_HEADING = re.compile(rb'(?im)(^|[,;|\t"\xbf\xfe\xff]) *model *($|[,;|\t"\r])')


def recognises(file: LogFile) -> bool:
    if file.suffix in (*RECORD_SUFFIXES, *DOCUMENT_SUFFIXES):
        return not is_side_file(file) and holds_scores(file)
    return file.suffix in (*TEXT_SUFFIXES, WORKBOOK_SUFFIX)


def is_side_file(file: LogFile) -> bool:
    patterns = (each.side_files for each in known_formats().values())
    path = file.path.with_name(file.name).as_posix()
    return any(re.search(pattern, path) for pattern in patterns if pattern)


def explain_stray(file: LogFile) -> str | None:
    return "is in Excel's old format. Save it as xlsx or CSV." if file.suffix == ".xls" else None


def facts_in_path(file: LogFile) -> list[str]:
    """Two models with the same results write the same bytes, if nothing there names them."""
    if file.suffix in DOCUMENT_SUFFIXES:
        return telling_parts(file)
    with suppress(LogError, OSError):  # reading it will say what is wrong
        is_text = file.suffix in (*TEXT_SUFFIXES, ".jsonl")
        if is_text and not MODEL_HEADING.search(file.head.replace(b"\0", b"")):
            return telling_parts(file)
    return []


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    sheets = [sheet for sheet in _sheets(log) if sheet.rows]
    if len(sheets) == 1:
        yield from _read_alone(sheets[0], log)
        return
    unused = [sheet for sheet in sheets if not _has_header(sheet, log)]
    if len(unused) == len(sheets):
        raise no_header(sheets[0] if sheets else Sheet([]), log.table_options)
    for sheet in sheets:
        try:
            yield from _read_sheet(sheet, log) if sheet not in unused else ()
        except LogError as error:
            fix = f"{error.fix or ''} To read one sheet alone, give this source `sheet: NAME`."
            what = f"cannot be read in sheet {sheet.name!r}: {error.what}"
            raise LogError(what, fix=fix.strip()) from None
    if unused:
        names = ", ".join(str(sheet.name) for sheet in unused)
        message = f"These sheets have no model column and were left out: {names}."
        yield Finding(kind="unused_sheets", message=message)


def _has_header(sheet: Sheet, log: Log) -> bool:
    options = log.table_options
    return bool(heading_row(sheet.rows, options) or heading_of_votes(sheet, options))


def _sheets(log: Log) -> list[Sheet]:
    if log.file.suffix == WORKBOOK_SUFFIX:
        return read_workbook(log.file, log.table_options.sheet)
    if log.file.suffix in (*RECORD_SUFFIXES, *DOCUMENT_SUFFIXES):
        return [read_records(log.file, log.table_options)]
    return [read_text_sheet(log.file, log.table_options)]


def _read_alone(sheet: Sheet, log: Log) -> Iterator[LoggedRun | Finding]:
    """A document's rows are numbered as records, since they have no lines of their own."""
    try:
        yield from _read_sheet(sheet, log)
    except LogError as error:
        if sheet.is_document and error.what.startswith("line "):
            what = error.what.replace("line", "cannot be read at record", 1)
            raise LogError(what, fix=error.fix) from None
        raise


def _read_sheet(sheet: Sheet, log: Log) -> Iterator[LoggedRun | Finding]:
    yield from sheet.findings
    if heading := heading_of_votes(sheet, log.table_options):
        yield from read_votes(sheet, heading, log)
        return
    sheet, header = yield from _mapped(sheet, log)
    entries = yield from read_entries(sheet, header, log)
    yield from doubtful_scales(entries, header.terms)
    n_listings: Counter[tuple[str | None, str]] = Counter()
    for found in runs_from(entries, header.terms):
        if isinstance(found, LoggedRun) and found.board:
            n_listings[found.model, found.run_id] += 1
        yield found
    if twice := sorted({str(model) for (model, _), n in n_listings.items() if n > 1}):
        message = f"Rows that repeat another row of the board count once: {', '.join(twice[:10])}."
        yield Finding(kind="unused_rows", message=message)


def _mapped(sheet: Sheet, log: Log) -> Generator[Finding, None, tuple[Sheet, Header]]:
    options = log.table_options
    heading = None if sheet.is_typed else heading_row(sheet.rows, options)
    grid = Grid(sheet, heading or (sheet.rows[0] if sheet.is_typed else widest_row(sheet.rows)))
    known = sheet.known if sheet.is_document else known_format(grid.first_record(), options)
    named = options if known else with_scores_named(grid, options, log.human_metrics)
    terms = apply_mapping(grid, named, known)
    terms = replace(
        terms, metrics={**terms.metrics, **label_columns(grid, terms, log.human_metrics)}
    )
    yield from unread_scores(grid, terms, options, known)
    terms = yield from with_names(grid, terms, log, known)
    has_scores = describes_scores(terms) or grid.heading("score")
    has_model = terms.models or grid.heading_of("model", terms)
    if not has_model and not (has_scores and terms.constant("model")):
        raise no_header(sheet, options)
    if not has_scores and any(grid.heading_of(role, terms) for role in ("benchmark", "item")):
        raise no_score(grid, options)
    if not has_scores:
        require_models_in_rows(grid, terms)
    sheet, heading = grid.finished()
    return sheet, Header(heading, terms)


READER = Reader(
    name=TABLE_READER,
    version=13,
    recognises=recognises,
    read=read,
    is_side_file=is_side_file,
    explain_stray=explain_stray,
    facts_in_path=facts_in_path,
    uses_table_options=True,
    is_last_resort=True,
    upgrade=upgrade,
)
