"""One request for a page: its snapshot, what its address asks, and the addresses that follow."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import quote, urlencode

from starlette.datastructures import QueryParams

from scorelake.api.lake import Lake
from scorelake.errors import QueryError
from scorelake.lake.tables import quoted
from scorelake.readers.commands import command_line, flags_for

Row = TypeVar("Row")
Value = str | int | Sequence[str] | None

AS_OF = "as_of"


@dataclass(frozen=True)
class Queried(Generic[Row]):
    rows: list[Row]
    command: str


@dataclass(frozen=True)
class Visit:
    lake: Lake
    path: str
    parameters: QueryParams

    def get(self, name: str) -> str | None:
        """A form sends its empty fields too."""
        return self.parameters.get(name) or None

    def all(self, name: str) -> list[str]:
        return list(filter(None, self.parameters.getlist(name)))

    def whole_number(self, name: str, default: int) -> int:
        typed = self.get(name) or str(default)
        if not re.fullmatch(r"[1-9][0-9]{0,8}", typed):
            raise QueryError(f"{name} is {typed!r}.", fix="Give a whole number above zero.")
        return int(typed)

    @cached_property
    def pin(self) -> int | None:
        """An address without a snapshot follows the newest, and so do its links."""
        return self.lake.snapshot.number if self.get(AS_OF) else None

    @cached_property
    def newest(self) -> int:
        return self.lake.project.store.newest_number()

    def link(self, path: str, **parameters: Value) -> str:
        return _address(path, {**parameters, AS_OF: parameters.get(AS_OF, self.pin)})

    def link_to(self, kind: str, name: str, /, **parameters: Value) -> str:
        """A browser would tidy a name such as `./model` out of a path."""
        if name.isprintable() and {"", ".", ".."}.isdisjoint(name.split("/")):
            return self.link(f"/{kind}/{quote(name, safe='/@')}", **parameters)
        return self.link(f"/{kind}/", name=name, **parameters)

    def here(self, **changes: Value) -> str:
        kept = {name: self.all(name) for name in self.parameters}
        return _address(quote(self.path, safe="/@"), {**kept, **changes})

    @property
    def permalink(self) -> str:
        return self.here(as_of=self.lake.snapshot.number)

    def command(self, verb: str, *arguments: str | None, **options: Value) -> str:
        """It gives the same answer however many snapshots have been built since."""
        return self.command_as_typed(verb, *arguments, **options, as_of=self.lake.snapshot.number)

    def command_as_typed(self, verb: str, *arguments: str | None, **options: Value) -> str:
        flags = flags_for(**options, project=self.lake.project.folder_to_name)
        return command_line(verb, list(filter(None, arguments)), flags)

    def query(self, row: type[Row], text: str, **parameters: str) -> Queried[Row]:
        """The query's columns are the fields of `row`."""
        found = self.lake.sql(text, **parameters).iter_rows(named=True)
        one_line = " ".join(text.split())
        literal = re.sub(r"\$(\w+)", lambda name: quoted(parameters[name[1]]), one_line)
        return Queried([row(**each) for each in found], self.command("sql", literal))

    def column(self, text: str, **parameters: str) -> list[str]:
        return self.lake.sql(text, **parameters).to_series().to_list()


def _address(path: str, parameters: Mapping[str, Value]) -> str:
    given = {name: value for name, value in parameters.items() if value is not None}
    query = urlencode(given, doseq=True, safe="/@")
    return f"{path}?{query}" if query else path
