"""The tables of one snapshot, as DuckDB views over its Parquet files."""

import glob
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields
from functools import cached_property
from itertools import count, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import duckdb

from scorelake.errors import QueryError
from scorelake.lake.cache import Cache
from scorelake.lake.integrity import require_checked, require_intact
from scorelake.lake.snapshots import Contents
from scorelake.lake.store import Store
from scorelake.lake.views import VIEWS, column_list, view_query
from scorelake.schemas import contract, fingerprint, table_names
from scorelake.wording import UNDECODED_BYTE

if TYPE_CHECKING:
    import polars as pl
    from _typeshed import DataclassInstance
    from numpy.typing import NDArray

    from scorelake.lake.unchanged import Unchanged

Row = TypeVar("Row", bound="DataclassInstance")

CONNECTION = {"autoinstall_known_extensions": "false", "python_enable_replacements": "false"}
UNREADABLE = (duckdb.Error, duckdb.IOException, duckdb.InvalidInputException)
_NUMBERS = count()


def start_engine() -> duckdb.DuckDBPyConnection:
    engine = duckdb.connect(config=dict(CONNECTION))
    return _quiet(engine).execute("set global parquet_metadata_cache = true")


def _quiet(db: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """In Jupyter without ipywidgets, DuckDB draws no progress bar, and refuses the setting."""
    with suppress(duckdb.InvalidInputException):
        db.execute("set enable_progress_bar = false")
    return db


class Tables:
    """Reads no `.duckdb` file, so it takes no lock and works wherever the project has moved."""

    def __init__(
        self,
        contents: Contents,
        files: Mapping[str, Sequence[Path]],
        cache: Cache,
        only: Iterable[str] | None = None,
        engine: duckdb.DuckDBPyConnection | None = None,
    ) -> None:
        """Starting DuckDB takes a while, so several can share an `engine`, a schema each."""
        self.cache = cache
        self.settings = contents.settings
        self.indices = contents.indices
        self.files = {table: list(paths) for table, paths in files.items()}
        self._schema = f"tables_{next(_NUMBERS)}" if engine else "main"
        self._db = _quiet(engine.cursor()) if engine else start_engine()
        if engine:
            self._db.execute(f"create schema {self._schema}; use {self._schema}")
        self._undefined = set(table_names() if only is None else only)
        self._readings_table = "runs"
        self._left_out: Unchanged | None = None

    @property
    def db(self) -> duckdb.DuckDBPyConnection:
        """The connection, with every table in it."""
        return self.db_for(" ".join(self._undefined))

    def db_for(self, query: str) -> duckdb.DuckDBPyConnection:
        """The connection, with the tables that a query names. Defining all slows every command."""
        for table in self._undefined.intersection(re.findall(r"\w+", query.lower())):
            if table in self._undefined:
                self._define(table)
        return self._db

    def cursor_for(self, query: str) -> duckdb.DuckDBPyConnection:
        """Another connection, so that other things can be asked while its rows are fetched."""
        return _quiet(self.db_for(query).cursor()).execute(f"use {self._schema}")

    def execute(
        self, query: str, parameters: Mapping[str, object] | None = None
    ) -> duckdb.DuckDBPyConnection:
        try:
            return self.db_for(query).execute(query, parameters)
        except duckdb.InvalidInputException:
            require_utf8(list((parameters or {}).values()))
            raise

    @classmethod
    def of(
        cls, store: Store, contents: Contents, engine: duckdb.DuckDBPyConnection | None = None
    ) -> Self:
        return cls(contents, files_of(store, contents), Cache(store.local), engine=engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.close()
        self.blame_damage(error)

    def close(self) -> None:
        self._db.close()
        self.cache.close()

    def blame_damage(self, error: BaseException | None) -> None:
        """Where a damaged file may be behind an error of DuckDB's, finds it and raises that."""
        if type(error) in UNREADABLE:
            require_intact(path for paths in self.files.values() for path in paths)

    def add(self, table: str, paths: Iterable[Path]) -> None:
        self.files[table] = list(paths)
        self._undefined.add(table)

    def leave_out(self, unchanged: "Unchanged") -> None:
        """Of the derived tables. What was logged is reached through those."""
        self._db.register("unchanged_runs", unchanged.runs)
        self._left_out = unchanged

    def choose_readings(self, chosen: "pl.DataFrame") -> None:
        """Points `attempts` at these runs and readings, since `runs` is derived from it."""
        self._db.register("chosen_readings", chosen)
        self._readings_table = "chosen_readings"
        self._undefined.add("attempts")
        vars(self).pop("readings", None)

    def _define(self, table: str) -> None:
        paths = self.files.get(table, [])
        try:
            if table in VIEWS:
                query = view_query(table, "logged_attempts", self._readings_table)
                self.db_for(query)
                self._db.execute(f"create or replace view {table} as {query}")
            else:
                try:
                    self._define_stored(table, paths, may_lack_columns=False)
                except duckdb.BinderException:
                    self._define_stored(table, paths, may_lack_columns=True)
        except duckdb.Error:
            require_intact(paths)
            raise
        self._undefined.discard(table)

    def _define_stored(self, table: str, paths: Sequence[Path], may_lack_columns: bool) -> None:
        if self._left_out and not table.startswith("logged_"):
            is_left_out = self._left_out.holds_in_sql(table, "unchanged_runs")
            changed = stored_query(table, paths, f"not {is_left_out}", may_lack_columns)
            # Picked out once, for every query of every step that shares the engine.
            name = f"memory.main.changed_{fingerprint(changed, self._left_out.id)}"
            self._db.execute(f"create table if not exists {name} as {changed}")
            query = f"from {name}"
        else:
            query = stored_query(table, paths, may_lack_columns=may_lack_columns)
        self._db.execute(f"create or replace view {table} as {query}")

    @cached_property
    def readings(self) -> dict[str, str]:
        """By run id, the reading whose attempts count."""
        found = self.execute(f"select run_id, reading_id from {self._readings_table}")
        return dict(zip(*found.fetchnumpy().values(), strict=True))

    @contextmanager
    def lent(self, name: str, **columns: "NDArray[Any] | pl.Series") -> Iterator[None]:
        """Lets queries read these arrays as a table."""
        import polars as pl

        self._db.register(name, pl.DataFrame(columns))
        try:
            yield
        finally:
            self._db.unregister(name)

    def fetch(self, row: type[Row], source: str, **parameters: object) -> list[Row]:
        """Rows of `source` (a table, with any clauses after it) as instances of a dataclass."""
        names = [each.name for each in fields(row) if each.metadata.get("is_column", True)]
        columns = ", ".join(f'"{name}"' for name in names)
        found = self.execute(f"select {columns} from {source}", parameters).fetchall()
        if not any(each.kw_only for each in fields(row)):
            return list(starmap(row, found))
        return [row(**dict(zip(names, values, strict=True))) for values in found]

    def frame(self, query: str, **parameters: object) -> "pl.DataFrame":
        rows: pl.DataFrame = self.db_for(query).sql(query, params=parameters or None).pl()
        return rows

    def n_attempts(self) -> int:
        """Without a look at them."""
        counted = "logged_runs semi join runs using (run_id, reading_id)"
        return int(self.column(f"select coalesce(sum(n_attempts), 0) from {counted}")[0])

    def column(self, query: str, **parameters: object) -> list[Any]:
        return [row[0] for row in self.execute(query, parameters).fetchall()]


def public_tables() -> list[str]:
    return [table for table in table_names() if not contract(table).is_internal]


def files_of(store: Store, contents: Contents) -> dict[str, list[Path]]:
    return {
        table: [store.path_of(stored) for stored in objects]
        for table, objects in contents.tables.items()
    }


def stored_query(
    table: str, paths: Sequence[Path], where: str | None = None, may_lack_columns: bool = True
) -> str:
    """Has every column of today's contract, with nulls where an older file has no such column.

    Allowing for a column that no file has doubles the time to plan each query of the table.
    """
    require_checked(paths)
    terms = contract(table)
    columns = terms.columns.items()
    typed = ", ".join(f'null::{column.type} as "{name}"' for name, column in columns)
    empty = f"(select {typed} where false)"
    if not paths:
        return empty
    listed = ", ".join(quoted(glob.escape(path.as_posix())) for path in paths)
    scan = f"read_parquet([{listed}], union_by_name = true, hive_partitioning = false)"
    if may_lack_columns:
        rows = f"{empty} union all by name select * from {scan}"
    else:
        rows = f"select {column_list(table)} from {scan}"
    if where:
        rows = f"from ({rows}) where {where}"
    if len(paths) == 1 or terms.is_internal or not terms.key:
        return rows
    # How rows are spread over files depends on the lake's history, and their order must not.
    return f"from ({rows}) order by {', '.join(f'{name} nulls first' for name in terms.key)}"


def require_utf8(typed: object) -> None:
    """Python lets other bytes through from a command line, and DuckDB takes none."""
    if isinstance(typed, list | tuple):
        for each in typed:
            require_utf8(each)
    elif isinstance(typed, str) and UNDECODED_BYTE.search(typed):
        raise QueryError(f"{typed!r} is not UTF-8 text.", fix="Set the terminal to UTF-8.")


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
