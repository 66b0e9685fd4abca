"""`lake/scorelake.duckdb`: a disposable copy of the newest snapshot for any DuckDB client."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from scorelake.errors import LakeError
from scorelake.lake.macros import MACROS
from scorelake.lake.snapshots import Snapshot
from scorelake.lake.store import Store
from scorelake.lake.tables import Tables, attempts_query, public_tables, quoted, stored_query
from scorelake.schemas import contract

OLDEST_CLIENT = "v1.0.0"
MOST_ATTEMPTS_COPIED = 500_000
"""Up to here the file stands alone. Beyond, copying would slow every build, so `attempts` is a
view of the Parquet files by their full paths."""


def write_database(store: Store, snapshot: Snapshot) -> None:
    """Built beside the old file and swapped in, so clients that hold that one open go on."""
    try:
        with store.scratch_file() as scratch, _attachable(scratch) as target:
            _copy_tables(store, snapshot, target)
            shutil.move(target, scratch)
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


@contextmanager
def _attachable(path: Path) -> Iterator[Path]:
    """DuckDB does not take a database's path literally if it holds a question mark."""
    if "?" not in str(path):
        yield path
        return
    with TemporaryDirectory() as folder:
        yield Path(folder) / path.name


def _copy_tables(store: Store, snapshot: Snapshot, target: Path) -> None:
    with Tables.of(store, snapshot.contents) as tables:
        db = tables.db
        db.execute(f"attach {quoted(str(target))} as lake (storage_version '{OLDEST_CLIENT}')")
        db.execute("use lake; begin")
        is_large = snapshot.contents.n_rows("logged_attempts") > MOST_ATTEMPTS_COPIED
        views = {"attempts"} if is_large else set()
        for table in public_tables():
            if table not in views:
                db.execute(f"create table {table} as from memory.{table}")
        if is_large:
            logged = stored_query("logged_attempts", tables.files["logged_attempts"])
            db.execute(f"create view attempts as {attempts_query(f'({logged})')}")
        for table in public_tables():
            db.execute(_comments(table, "view" if table in views else "table"))
        for macro in MACROS:
            db.execute(macro.definition)
            db.execute(f"comment on macro table {macro.name} is {quoted(macro.doc)}")
        # Detaching would pass over a failure to empty the log into the file; a checkpoint does not.
        db.execute("commit; checkpoint lake; use memory; detach lake")


def _comments(table: str, kind: str) -> str:
    terms = contract(table)
    statements = [f"comment on {kind} {table} is {quoted(terms.grain)}"]
    for name, column in terms.columns.items():
        statements.append(f'comment on column {table}."{name}" is {quoted(column.doc)}')
    return "; ".join(statements)
