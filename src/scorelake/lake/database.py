"""`lake/scorelake.duckdb`: a disposable copy of the newest snapshot for any DuckDB client."""

from scorelake.lake.snapshots import Snapshot
from scorelake.lake.store import Store
from scorelake.lake.tables import Tables, attempts_query, quoted, stored_query
from scorelake.schemas import contract, table_names

OLDEST_CLIENT = "v1.0.0"
MOST_ATTEMPTS_COPIED = 500_000
"""Up to here the file stands alone. Beyond, copying would slow every build, so `attempts` is a
view of the Parquet files by their full paths."""


def write_database(store: Store, snapshot: Snapshot) -> None:
    """Built beside the old file and swapped in, so clients that hold that one open go on."""
    with store.scratch_file() as scratch, Tables.of(store, snapshot.contents) as tables:
        db = tables.db
        db.execute(f"attach {quoted(str(scratch))} as lake (storage_version '{OLDEST_CLIENT}')")
        db.execute("use lake; begin")
        public = [table for table in table_names() if not contract(table).is_internal]
        is_large = snapshot.contents.n_rows("logged_attempts") > MOST_ATTEMPTS_COPIED
        views = {"attempts"} if is_large else set()
        for table in public:
            if table not in views:
                db.execute(f"create table {table} as from memory.{table}")
        if is_large:
            logged = stored_query("logged_attempts", tables.files["logged_attempts"])
            db.execute(f"create view attempts as {attempts_query(f'({logged})')}")
        for table in public:
            db.execute(_comments(table, "view" if table in views else "table"))
        db.execute("commit; use memory; detach lake")
        # A log left by a client that crashed would not match the new file, and would block it.
        store.database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        scratch.replace(store.database)


def _comments(table: str, kind: str) -> str:
    terms = contract(table)
    statements = [f"comment on {kind} {table} is {quoted(terms.grain)}"]
    for name, column in terms.columns.items():
        statements.append(f'comment on column {table}."{name}" is {quoted(column.doc)}')
    return "; ".join(statements)
