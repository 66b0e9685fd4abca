"""The tables of one snapshot, as DuckDB views over its Parquet files."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import duckdb

from scorelake.lake.snapshots import Contents
from scorelake.lake.store import Store, require_intact
from scorelake.schemas import contract, table_names

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Row = TypeVar("Row", bound="DataclassInstance")

CONNECTION = {"autoinstall_known_extensions": "false", "python_enable_replacements": "false"}
UNREADABLE = (duckdb.Error, duckdb.IOException, duckdb.InvalidInputException)


class Tables:
    """Reads no `.duckdb` file, so it takes no lock and works wherever the project has moved."""

    def __init__(self, contents: Contents, files: Mapping[str, Sequence[Path]]) -> None:
        self.settings = contents.settings
        self.indices = contents.indices
        self.files = {table: list(paths) for table, paths in files.items()}
        self.db = duckdb.connect(config=dict(CONNECTION))
        self.db.execute("set enable_progress_bar = false; set parquet_metadata_cache = true")
        for table in table_names():
            if table != "attempts":
                self.define(table)
        self.define_attempts("runs")

    @classmethod
    def of(cls, store: Store, contents: Contents) -> Self:
        return cls(contents, files_of(store, contents))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.db.close()
        self.blame_damage(error)

    def blame_damage(self, error: BaseException | None) -> None:
        """Where a damaged file may be behind an error of DuckDB's, finds it and raises that."""
        if type(error) in UNREADABLE:
            require_intact(path for paths in self.files.values() for path in paths)

    def define(self, table: str) -> None:
        try:
            query = stored_query(table, self.files.get(table, []))
            self.db.execute(f"create or replace view {table} as {query}")
        except duckdb.Error:
            require_intact(self.files.get(table, []))
            raise

    def define_attempts(self, readings: str) -> None:
        query = attempts_query("logged_attempts", readings)
        self.db.execute(f"create or replace view attempts as {query}")

    def fetch(self, row: type[Row], source: str, **parameters: object) -> list[Row]:
        """Rows of `source` (a table, with any clauses after it) as instances of a dataclass."""
        names = [each.name for each in fields(row)]
        columns = ", ".join(f'"{name}"' for name in names)
        found = self.db.execute(f"select {columns} from {source}", parameters).fetchall()
        return [row(**dict(zip(names, values, strict=True))) for values in found]

    def column(self, query: str, **parameters: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, parameters).fetchall()]


def public_tables() -> list[str]:
    return [table for table in table_names() if not contract(table).is_internal]


def files_of(store: Store, contents: Contents) -> dict[str, list[Path]]:
    return {
        table: [store.path_of(stored) for stored in objects]
        for table, objects in contents.tables.items()
    }


def stored_query(table: str, paths: Sequence[Path]) -> str:
    """Has every column of today's contract, with nulls where an older file has no such column."""
    columns = contract(table).columns.items()
    typed = ", ".join(f'null::{column.type} as "{name}"' for name, column in columns)
    empty = f"(select {typed} where false)"
    if not paths:
        return empty
    listed = ", ".join(quoted(_without_wildcards(path)) for path in paths)
    scan = f"read_parquet([{listed}], union_by_name = true, hive_partitioning = false)"
    return f"{empty} union all by name select * from {scan}"


def attempts_query(logged_attempts: str, readings: str = "runs") -> str:
    """The lake also keeps the attempts of superseded runs. These are the ones that count."""
    columns = ", ".join(f'"{name}"' for name in contract("attempts").columns)
    return (
        f"select {columns} from {logged_attempts} semi join {readings} using (run_id, reading_id)"
    )


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _without_wildcards(path: Path) -> str:
    return "".join(f"[{letter}]" if letter in "*?[" else letter for letter in path.as_posix())
