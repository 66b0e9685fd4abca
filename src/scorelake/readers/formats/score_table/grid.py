"""A sheet under its headings, to which a mapping can add the columns that it works out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from scorelake.readers.formats.score_table.documents import Record
from scorelake.readers.formats.score_table.header import plain_name
from scorelake.readers.formats.score_table.sheet import (
    Row,
    Sheet,
    as_cell,
    is_note,
    require_whole,
    tidy,
)
from scorelake.readers.reader import TableOptions

UNNAMED_INDEX = "Unnamed: 0"
"""As pandas calls a first column without a heading, so that a setting can name it."""


class Grid:
    def __init__(self, sheet: Sheet, heading: Row) -> None:
        self._sheet, self._heading = sheet, heading
        below = (row for row in sheet.rows if row.line > heading.line)
        self._below = [row for row in below if row.cells != heading.cells]
        if not heading.cells[0]:
            self._heading = heading._replace(cells=[UNNAMED_INDEX, *heading.cells[1:]])
        self.rows = [row for row in self._below if not is_note(row, len(heading.cells))]
        self._added: dict[str, list[str]] = {}

    @property
    def names(self) -> list[str]:
        return [*self._heading.cells, *self._added]

    @property
    def is_document(self) -> bool:
        return self._sheet.is_document

    @cached_property
    def records(self) -> list[Record]:
        """Each also holds what its document says outside the records."""
        if self._sheet.records is not None:
            own = [self._sheet.records[row.line] for row in self.rows]
        else:
            own = [dict(zip(self._heading.cells, row.cells, strict=False)) for row in self.rows]
            own = [{plain_name(name): cell for name, cell in each.items()} | each for each in own]
        outer = {k: v for k, v in self._sheet.outer.items() if k not in self._heading.cells}
        return [outer | each for each in own] if outer else own

    def first_record(self) -> list[Record]:
        """In a list, as a format's test takes it."""
        return Grid(replace(self._sheet, rows=self.rows[:1]), self._heading).records

    @property
    def outer(self) -> Mapping[str, object]:
        return self._sheet.outer

    def heading(self, *wanted: str) -> str | None:
        """The first of these that the table has, as it spells it."""
        names = self.names
        plain = {plain_name(name): name for name in names}
        found = (name if name in names else plain.get(plain_name(name)) for name in wanted)
        return next(filter(None, found), None)

    def heading_of(self, role: str, options: TableOptions) -> str | None:
        """The one that the options name for it, or else the role's own name."""
        return options.columns.get(role) or self.heading(role)

    def cells(self, heading: str) -> list[str]:
        heading = self.heading(heading) or heading
        if heading in self._added:
            return [tidy(cell) for cell in self._added[heading]]
        position = self._heading.cells.index(heading)
        return [row.cell(position) for row in self.rows]

    def add(self, heading: str, values: Iterable[object]) -> str:
        self._added[heading] = [as_cell(value) for value in values]
        return heading

    def keep(self, rows: Sequence[Row]) -> None:
        """Before any column is added."""
        require_whole(self._sheet, self._heading, self._below)
        self.rows = self._below = list(rows)
        vars(self).pop("records", None)

    def finished(self) -> tuple[Sheet, Row]:
        """The sheet below its headings, and the row of those."""
        require_whole(self._sheet, self._heading, self._below)
        heading = Row(self._heading.line, self.names, self.names)
        if not self._added:
            return replace(self._sheet, rows=self._below), heading
        width = len(self._heading.cells)
        wider = {}
        for row, added in zip(self.rows, zip(*self._added.values(), strict=True), strict=True):
            gap = [""] * (width - len(row.cells))
            cells = [*row.cells[:width], *gap, *map(tidy, added)]
            wider[row.line] = Row(row.line, cells, [*row.as_written[:width], *gap, *added])
        return replace(self._sheet, rows=[wider.get(r.line, r) for r in self._below]), heading
