"""`lake/scorelake.duckdb`: a disposable copy of the newest snapshot for any DuckDB client."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from scorelake.errors import LakeError
from scorelake.lake.macros import MACROS
from scorelake.lake.snapshots import Contents, Snapshot
from scorelake.lake.source_version import source_version
from scorelake.lake.store import Store, sha256_of
from scorelake.lake.tables import (
    Tables,
    public_tables,
    quoted,
    start_engine,
    stored_query,
)
from scorelake.lake.views import (
    ATTEMPT_VIEWS,
    CURRENT_SCORES,
    OF_RUNS_IN_ATTEMPT_VIEWS,
    VIEWS,
    view_query,
)
from scorelake.schemas import contract

OLDEST_CLIENT = "v1.0.0"
MOST_ATTEMPTS_COPIED = 500_000
"""Up to here the file stands alone. Beyond, copying would slow every build, so `attempts` and
`item_fields` are views of the Parquet files by their full paths."""
LEAST_ATTEMPTS_COPIED_EARLY = 50_000
"""Fewer take less time to copy than a second round of writing does."""
WRITTEN = "database"


class EarlyCopy:
    """Copies the attempts on another thread, while a first build derives its later tables."""

    def __init__(self, store: Store, contents: Contents) -> None:
        self.contents = contents
        self._worker = ThreadPoolExecutor(1)
        self._database = self._worker.submit(_database_of, store, contents)

    @staticmethod
    def is_worth_making(contents: Contents) -> bool:
        n_attempts = contents.n_rows("logged_attempts") if contents.n_rows("runs") else 0
        return LEAST_ATTEMPTS_COPIED_EARLY <= n_attempts <= MOST_ATTEMPTS_COPIED

    def finished(self) -> bytes | None:
        """None after a failure, which writing the whole file meets again and reports."""
        return None if self._database.exception() else self._database.result()

    def close(self) -> None:
        self._worker.shutdown()


def write_database(
    store: Store, snapshot: Snapshot, parent: Snapshot | None = None, early: EarlyCopy | None = None
) -> None:
    """Built beside the old file and swapped in, so clients that hold that one open go on.

    If the old file is the `parent`'s, byte for byte, a copy of it is brought up to date.
    Otherwise the `early` one is, or a blank one is filled.
    """
    try:
        with store.scratch_file() as scratch, _attachable(scratch) as target:
            if parent and _copy_if_whole(store, parent, target):
                held = parent.contents
            elif early and (begun := early.finished()):
                held = early.contents
                target.write_bytes(begun)
            else:
                held = Contents()
                target.write_bytes(_blank_database())
            _write_tables(store, held, snapshot.contents, target)
            shutil.move(target, scratch)
            store.write_local(WRITTEN, _stamp(snapshot, scratch))
            # A log left by a client that crashed would not match the new file, and would block it.
            store.database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
            scratch.replace(store.database)
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).rpartition(": ")[2]
        raise LakeError(
            f"could not be written: {cause or error}.",
            store.show(store.database),
            f"Snapshot {snapshot.number} is published, and scorelake's commands read it. "
            "Mend that and build again to bring this file up to date.",
        ) from None


def _database_of(store: Store, contents: Contents) -> bytes:
    with store.scratch_file() as scratch, _attachable(scratch) as target:
        target.write_bytes(_blank_database())
        _write_tables(store, Contents(), contents, target)
        return target.read_bytes()


@contextmanager
def _attachable(path: Path) -> Iterator[Path]:
    """DuckDB does not take a database's path literally if it holds a question mark."""
    if "?" not in str(path):
        yield path
        return
    with TemporaryDirectory() as folder:
        yield Path(folder) / path.name


def _copy_if_whole(store: Store, snapshot: Snapshot, target: Path) -> bool:
    with suppress(FileNotFoundError):
        written = (store.local / WRITTEN).read_bytes()
        return _stamp(snapshot, shutil.copyfile(store.database, target)) == written
    return False


def _stamp(snapshot: Snapshot, database: Path) -> bytes:
    return f"{snapshot.snapshot_id} {source_version()} {sha256_of(database)}".encode()


@cache
def _blank_database() -> bytes:
    """The tables without rows, and the macros. Their comments take longer than most rows."""
    with TemporaryDirectory() as folder, start_engine() as db:
        path = Path(folder) / "blank.duckdb"
        with _editing(db, path):
            for table in (name for name in public_tables() if name != "current_scores"):
                columns = contract(table).columns.items()
                typed = ", ".join(f'"{name}" {column.type}' for name, column in columns)
                db.execute(f"create table {table} ({typed}); {_comments(table, 'table')}")
            db.execute(f"create view current_scores as {CURRENT_SCORES}")
            db.execute(_comments("current_scores", "view"))
            for macro in MACROS:
                db.execute(macro.definition)
                db.execute(f"comment on macro table {macro.name} is {quoted(macro.doc)}")
        return path.read_bytes()


@contextmanager
def _editing(db: duckdb.DuckDBPyConnection, path: Path) -> Iterator[None]:
    db.execute(f"attach {quoted(str(path))} as lake (storage_version '{OLDEST_CLIENT}')")
    db.execute("use lake; begin")
    yield
    # Detaching would pass over a failure to empty the log into the file; a checkpoint does not.
    db.execute("commit; checkpoint lake; use memory; detach lake")


def _write_tables(store: Store, held: Contents, wanted: Contents, target: Path) -> None:
    with Tables.of(store, wanted) as tables:
        statements: list[str] = []
        for table in (name for name in public_tables() if name not in VIEWS):
            before, now = (_files_with_rows(store, each, table) for each in (held, wanted))
            statements += _changes(table, before, now)
        if held.n_rows("runs") and _kind_of_views(held) == _kind_of_views(wanted) == "table":
            statements += _attempts_of_changed_runs(store, held, wanted)
        else:
            statements += _attempts_afresh(held, wanted, tables)
        with _editing(db := tables.db_for(""), target):
            for statement in statements:
                db.execute(statement)


def _files_with_rows(store: Store, contents: Contents, table: str) -> list[Path]:
    return [store.path_of(stored) for stored in contents.tables.get(table, ()) if stored.n_rows]


def _changes(table: str, before: list[Path], now: list[Path]) -> Iterator[str]:
    removed = [path for path in before if path not in now]
    if removed and removed == before:  # always so without a key, where a table has one object
        yield f"delete from {table}"
    elif removed:
        key = contract(table).key
        same_key = " and ".join(f"{table}.{name} is not distinct from old.{name}" for name in key)
        yield f"delete from {table} using ({stored_query(table, removed)}) as old where {same_key}"
    if added := [path for path in now if path not in before]:
        yield f"insert into {table} {stored_query(table, added)}"


def _kind_of_views(contents: Contents) -> str:
    return "view" if contents.n_rows("logged_attempts") > MOST_ATTEMPTS_COPIED else "table"


def _attempts_afresh(held: Contents, wanted: Contents, tables: Tables) -> Iterator[str]:
    logged = stored_query("logged_attempts", tables.files.get("logged_attempts", []))
    kind = _kind_of_views(wanted)
    all_count = kind == "table" and tables.n_attempts() == wanted.n_rows("logged_attempts")
    readings = None if all_count else "runs"  # without the join, DuckDB copies a third faster
    for view in ATTEMPT_VIEWS:
        yield f"drop {_kind_of_views(held)} {view}"
        yield f"create {kind} {view} as {view_query(view, f'({logged})', readings)}"
        yield _comments(view, kind)


def _attempts_of_changed_runs(store: Store, held: Contents, wanted: Contents) -> Iterator[str]:
    before, now = (set(_files_with_rows(store, each, "runs")) for each in (held, wanted))
    old, new = (
        f"select {OF_RUNS_IN_ATTEMPT_VIEWS} from ({stored_query('runs', sorted(paths))})"
        for paths in (before - now, now - before)
    )
    yield f"create temp table changed_runs as ({old} except {new}) union all ({new} except {old})"
    is_changed = "run_id in (select run_id from changed_runs)"
    files = _files_with_rows(store, wanted, "logged_attempts")
    logged = stored_query("logged_attempts", files, is_changed)
    for view in ATTEMPT_VIEWS:
        yield f"delete from {view} where {is_changed}"
        yield f"insert into {view} {view_query(view, f'({logged})', 'runs')}"


def _comments(table: str, kind: str) -> str:
    terms = contract(table)
    statements = [f"comment on {kind} {table} is {quoted(terms.grain)}"]
    for name, column in terms.columns.items():
        statements.append(f'comment on column {table}."{name}" is {quoted(column.doc)}')
    return "; ".join(statements)
