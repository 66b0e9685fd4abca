"""Tells whether a file of records holds scores, and where in it they are."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from scorelake.errors import LogError
from scorelake.readers.expressions import missing_field
from scorelake.readers.files import LogFile
from scorelake.readers.formats.score_table.documents import (
    KEY,
    WHOLE_DOCUMENT,
    Record,
    json_lines,
    places_of_records,
    read_document,
    records_at,
)
from scorelake.readers.formats.score_table.grid import Grid
from scorelake.readers.formats.score_table.header import ROLES_IN_ANY_TABLE, plain_name
from scorelake.readers.formats.score_table.mapping import apply_mapping, describes_scores
from scorelake.readers.formats.score_table.records import (
    FIRST_RECORDS,
    first_records,
    read_parquet,
    sheet_of,
    sheet_of_document,
)
from scorelake.readers.formats.score_table.sheet import Sheet
from scorelake.readers.formats.score_table.usual_names import are_scores
from scorelake.readers.formats.score_table.vote_columns import heading_of_votes
from scorelake.readers.mappings import KnownFormat, format_of
from scorelake.readers.reader import DOCUMENT_SUFFIXES, TableOptions


def holds_scores(file: LogFile) -> bool:
    if file.suffix in DOCUMENT_SUFFIXES:
        with suppress(LogError):
            document = read_document(file)
            return bool(format_of(document) or _usual_place(document))
        return False
    records = first_records(file)
    if not records:
        return False
    if _has_own_names(records[0]) or format_of(records[:1]):
        return True
    return bool(_usual_roles(sheet_of(dict(enumerate(records, start=1)))))


def known_format(document: object, options: TableOptions) -> KnownFormat | None:
    return None if describes_scores(options) else format_of(document)


def read_records(file: LogFile, options: TableOptions) -> Sheet:
    if file.suffix == ".parquet":
        return read_parquet(file, options)
    if file.suffix in DOCUMENT_SUFFIXES:
        document = read_document(file)
    elif options.records:
        document = [record for _, record in json_lines(file)]
    else:
        return sheet_of(dict(json_lines(file)))
    known = known_format(document, options)
    place = options.records or (known.records or "@" if known else _place(document, options))
    return replace(sheet_of_document(document, place, records_at(place, document)), known=known)


def _place(document: object, options: TableOptions) -> str:
    """Where the settings give no `records`, it is where their scores can be found."""
    if not describes_scores(options) and (usual := _usual_place(document)):
        return usual
    places = places_of_records(document)
    candidates = places | ({WHOLE_DOCUMENT: [document]} if isinstance(document, dict) else {})
    named = (options.metrics, options.benchmarks, options.models)
    scores = [
        options.columns.get("score"),
        *(each for by_name in named for each in by_name.values()),
    ]
    wanted = next(filter(None, scores), "score")
    fitting = [
        place
        for place, records in candidates.items()
        if any(wanted in each for each in records) or not missing_field(wanted, records)
    ]
    if len(rivals := [place for place in fitting if place in places]) > 1:
        choices = " or ".join(f"`records: {place}`" for place in rivals[:3])
        raise LogError("has scores in several places.", fix=f"Give this source {choices}.")
    return next(iter([*fitting, *candidates]), "@")


def _usual_place(document: object) -> str | None:
    """Items outrank the totals that are made of them. Of two like places, neither is chosen."""
    roles = {
        place: _usual_roles(sheet_of_document(document, place, records[:FIRST_RECORDS]))
        for place, records in places_of_records(document).items()
        if KEY not in records[0] or len({each.get(KEY) for each in records}) == len(records)
    }
    for wanted in ("item", "model"):
        if places := [place for place, found in roles.items() if wanted in found]:
            return places[0] if len(places) == 1 else None
    return None


def _usual_roles(sheet: Sheet) -> set[str]:
    """Those of `item` and `model` that stand beside a score. A vote is an item."""
    if len(sheet.rows) < 2:
        return set()
    if heading_of_votes(sheet, TableOptions()):
        return {"item"}
    grid = Grid(sheet, sheet.rows[0])
    terms = apply_mapping(grid, TableOptions(), None)
    if not (terms.metrics or (grid.heading("score") and are_scores(grid.cells("score")))):
        return set()
    return {role for role in ("item", "model") if grid.heading_of(role, terms)}


def _has_own_names(first: Record) -> bool:
    """Whether it has the columns of a long table, or the look of a wide one."""
    record = {plain_name(name): value for name, value in first.items()}
    if not isinstance(record.get("model"), str):
        return False
    if "score" in record:
        return not _is_nested(record["score"])
    if "benchmark" in record or "item" in record or any(map(_is_nested, record.values())):
        return False
    others = [value for name, value in record.items() if name not in ROLES_IN_ANY_TABLE]
    n_texts = sum(isinstance(value, str | bool) for value in others)
    return n_texts * 2 < len(others)


def _is_nested(value: object) -> bool:
    return isinstance(value, Mapping | list)
