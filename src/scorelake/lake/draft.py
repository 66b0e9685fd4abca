"""The next snapshot, as a step sees it: the settings, what was published, and a place to write."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import duckdb
import polars as pl

from scorelake.lake.cache import Cache
from scorelake.lake.compaction import compacted
from scorelake.lake.frames import empty_frame, frame_of, read_frame, store_frame
from scorelake.lake.index_files import IndexFile
from scorelake.lake.rewriting import LEAST_ROWS, store_version
from scorelake.lake.settings import Settings
from scorelake.lake.snapshots import Contents, Objects, Snapshot, StoredObject
from scorelake.lake.staged import Staged, Table
from scorelake.lake.store import Store
from scorelake.lake.tables import Tables, stored_query
from scorelake.lake.unchanged import (
    Unchanged,
    differing_rows,
    unchanged_benchmarks,
    unchanged_files,
)
from scorelake.lake.views import VIEWS
from scorelake.schemas import contract

Rows = Iterable[object] | pl.DataFrame | Table
"""Objects with an attribute for each column, a frame, or a table that is already stored."""
Paths = tuple[Path, ...]


class Draft:
    """The caller holds the store's lock.

    `is_continuing` says that the parent was derived by this code, under these settings.
    `parent_store` lets a throw-away draft stand on a lake that it must not write to.
    """

    def __init__(
        self,
        store: Store,
        parent: Snapshot | None,
        settings: Settings,
        engine: duckdb.DuckDBPyConnection,
        *,
        is_continuing: bool = False,
        parent_store: Store | None = None,
    ) -> None:
        self.store = store
        self.parent = parent
        self.settings = settings
        self.number = parent.number + 1 if parent else 1
        self.is_continuing = is_continuing
        self._history = parent_store or store
        self._inherited = parent.contents.tables if parent else {}
        self._cache = Cache(self._history.local, is_writable=parent_store is None)
        self._engine = engine
        self._unchanged: Unchanged | None = None
        self._opened = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._opened.__exit__(type(error) if error else None, error, None)

    def only_changed_benchmarks(self, current_runs: Table) -> None:
        """From here on the step sees no other benchmarks, and their rows are taken over."""
        with_withdrawals = []
        if self.settings.withdrawn:
            withdrawn = "select distinct benchmark from runs where status = 'withdrawn'"
            with_withdrawals = self._open(self._inherited).column(withdrawn)
        now = self._paths(current_runs)
        self._unchanged = _unchanged(self._earlier_paths(), now, frozenset(with_withdrawals))

    def only_changed_files(self, current_runs: Table) -> None:
        now = current_runs_in(self._paths(current_runs))
        self._unchanged = unchanged_files(self.earlier_runs(), now)

    def earlier_runs(self) -> pl.DataFrame:
        """The published `current_runs`. It is empty if other code or settings derived it."""
        return current_runs_in(self._earlier_paths())

    def over(self, *tables: Table, index_files: tuple[IndexFile, ...] = ()) -> Tables:
        """DuckDB with these tables and no others, so that no step has a hidden input."""
        stored = {name: objects for table in tables for name, objects in table.stored.items()}
        return self._open(stored, index_files, {*stored, *(table.name for table in tables)})

    def add(self, table: Table, *, to: Tables) -> None:
        """For a step whose later tables follow from its earlier ones."""
        to.add(table.name, () if table.name in VIEWS else self._paths(table))

    @cached_property
    def published(self) -> Tables:
        """The tables of the parent snapshot, from which ids and scales are carried on."""
        return self._open(self._inherited)

    def inherited(self, name: str) -> Table:
        """The table as it was published, or empty."""
        return Staged.upon(self.parent).table(name)

    def published_rows(self, name: str) -> pl.DataFrame:
        return read_frame(name, self._paths(self.inherited(name)))

    def changed_rows(self, table: Table) -> pl.DataFrame:
        """Those that it has gained or lost since it was published. It must have a key."""
        before, now = (set(self._paths(each)) for each in (self.inherited(table.name), table))
        only_before, only_now = sorted(before - now), sorted(now - before)
        return differing_rows(read_frame(table.name, only_before), read_frame(table.name, only_now))

    def taken_over(self, name: str) -> pl.DataFrame:
        if self._unchanged is None or self._unchanged.runs.is_empty():
            return empty_frame(name)
        return self.published_rows(name).filter(self._unchanged.holds(name))

    def earlier_versions(self, table: str) -> Iterator[tuple[int, str]]:
        """Each snapshot in which the table changed, oldest first, with a query for its rows."""
        previous: Objects = ()
        for path in self._history.manifest_paths():
            snapshot = self._history.read_manifest(path)
            objects = snapshot.contents.tables.get(table, ())
            if snapshot.number < self.number and objects != previous:
                yield snapshot.number, stored_query(table, list(map(self._path_of, objects)))
            previous = objects

    def write(self, name: str, rows: Rows) -> Table:
        if isinstance(rows, Table):
            return rows
        frame = rows if isinstance(rows, pl.DataFrame) else frame_of(name, rows)
        inherited = self._inherited.get(name, ())
        n_rows = frame.height + sum(stored.n_rows for stored in inherited)
        if contract(name).key and n_rows > LEAST_ROWS:
            earlier = {stored: self._path_of(stored) for stored in inherited}
            is_taken_over = self._unchanged.holds(name) if self._unchanged else pl.lit(False)
            objects = store_version(self.store, name, frame, earlier, is_taken_over)
            return Table(name, {name: objects})
        if self._unchanged:
            # In an order that does not show which rows were taken over.
            order = frame.columns if contract(name).is_internal else self._unchanged.by
            frame = pl.concat([self.taken_over(name), frame])
            frame = frame if contract(name).key else frame.sort(order, maintain_order=True)
        return Table(name, {name: (store_frame(self.store, name, frame),)})

    def appended(self, name: str, added: Mapping[str, list[StoredObject]]) -> Table:
        """The published table with what was read for it. Small files are merged as they pile up."""
        inherited = self._inherited.get(name, ())
        if added and self._history is self.store:
            inherited = tuple(compacted(self.store, name, inherited))
        return Table(name, {name: (*inherited, *added.get(name, ()))})

    def _paths(self, table: Table) -> Paths:
        return tuple(map(self._path_of, table.stored[table.name]))

    def _earlier_paths(self) -> Paths:
        return self._paths(self.inherited("current_runs")) if self.is_continuing else ()

    def _open(
        self,
        stored: Mapping[str, Objects],
        index_files: tuple[IndexFile, ...] = (),
        only: set[str] | None = None,
    ) -> Tables:
        files = {  # DuckDB plans less where it knows a table to be empty
            name: [self._path_of(each) for each in objects if each.n_rows]
            for name, objects in stored.items()
        }
        declared = Contents(self.settings, index_files)
        tables = Tables(declared, files, self._cache, only, self._engine)
        if self._unchanged and self._unchanged.runs.height:
            tables.leave_out(self._unchanged)
        return self._opened.enter_context(tables)

    def _path_of(self, stored: StoredObject) -> Path:
        own = self.store.path_of(stored)
        return own if self._history is self.store or own.exists() else self._history.path_of(stored)


@lru_cache(maxsize=2)
def current_runs_in(paths: Paths) -> pl.DataFrame:
    """Several steps of a build ask the same, and an object's path names its content."""
    return read_frame("current_runs", paths)


@lru_cache(maxsize=1)
def _unchanged(before: Paths, now: Paths, with_withdrawals: frozenset[str]) -> Unchanged:
    return unchanged_benchmarks(current_runs_in(before), current_runs_in(now), with_withdrawals)
