"""Finds a table's header, and says which column holds what."""

import re
from collections.abc import Sequence

from scorelake.errors import LogError, suggest
from scorelake.readers.formats.score_table.cells import quoted
from scorelake.readers.formats.score_table.sheet import Row
from scorelake.readers.formats.score_table.terms import Terms
from scorelake.readers.reader import REPLY_COLUMNS, TABLE_COLUMNS, TableOptions
from scorelake.schemas import METADATA_FIELDS

ROWS_ABOVE_HEADER = 20
ROW_NUMBERS = re.compile(r"(?i)|#|rank|unnamed: \d+|__index_level_\d+__")
ROLES_IN_ANY_TABLE = tuple(role for role in TABLE_COLUMNS if role not in REPLY_COLUMNS)


class Header:
    def __init__(self, row: Row, terms: Terms) -> None:
        self.line = row.line
        self.names = row.cells
        self.terms = terms
        self.positions = {role: self.find(name) for role, name in terms.columns.items()}
        # By metric, or by model where each of those has a column.
        self.scores = {
            key: self.find(name) for key, name in (terms.models or terms.metrics).items()
        }
        self.facts = {fact: self.find(name) for fact, name in terms.facts.items()}
        taken = {*self.positions.values(), *self.scores.values()}
        for role in ROLES_IN_ANY_TABLE:
            found = self._matches(role)
            if role not in self.positions and found and not taken.issuperset(found):
                self.positions[role] = self.find(role)
        for role in REPLY_COLUMNS if "item" in self.positions else ():
            found = self._matches(role)
            if len(found) == 1 and found[0] not in taken:
                self.positions.setdefault(role, found[0])
        self.metadata_roles = [role for role in METADATA_FIELDS if role in self.positions]

    def find(self, name: str) -> int:
        found = self._matches(name)
        if not found:
            fix = suggest(name, filter(None, self.names), "columns")
            raise LogError(f"has no column {name!r}.", fix=fix)
        if len(found) > 1:
            spellings = " and ".join(quoted(self.names[position]) for position in found)
            raise LogError(
                f"has {len(found)} columns that could be {name!r}: {spellings}.",
                fix="Rename all but one, or choose by exact spelling in this source's `columns:`.",
            )
        return found[0]

    def text(self, row: Row, role: str) -> str | None:
        position = self.positions.get(role)
        return None if position is None else row.cell(position) or None

    def as_written(self, row: Row, role: str) -> str | None:
        return row.as_written[self.positions[role]] if self.text(row, role) else None

    def name(self, row: Row, role: str) -> str:
        name = self.text(row, role) or self.terms.constant(role)
        if name is None:
            raise LogError(f"the {role} is blank.", fix="Fill it in, or remove the row.")
        return name

    def _matches(self, name: str) -> list[int]:
        """An exact spelling wins, so that `model` and `Model` can stand side by side."""
        exact = [position for position, cell in enumerate(self.names) if cell == name]
        wanted = plain_name(name)
        return exact or [at for at, cell in enumerate(self.names) if plain_name(cell) == wanted]


def heading_row(rows: Sequence[Row], options: TableOptions) -> Row | None:
    """A line such as `Model: acme-1` above the table names the column too, and is narrower."""
    role = "score" if "model" in options.supplied else "model"
    roles = ("benchmark", "item") if options.models else (role,)
    headings = [*(options.columns.get(each, each) for each in roles), *options.models.values()]
    wanted = set(map(plain_name, headings))
    first = rows[:ROWS_ABOVE_HEADER]
    candidates = [row for row in first if not wanted.isdisjoint(map(plain_name, row.cells))]
    return widest_row(candidates) if candidates else None


def widest_row(rows: Sequence[Row]) -> Row:
    """The first heading may be blank, as that of an index is."""
    return max(rows[:ROWS_ABOVE_HEADER], key=lambda row: sum(map(bool, row.cells[1:])))


def plain_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())
