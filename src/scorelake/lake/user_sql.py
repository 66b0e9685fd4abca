"""Runs a person's own query, read-only."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import duckdb

from scorelake.errors import QueryError, suggest
from scorelake.lake.cells import distinct
from scorelake.lake.macros import MACROS
from scorelake.lake.sql_help import explain_failure
from scorelake.lake.tables import Tables, public_tables, require_utf8

if TYPE_CHECKING:
    import polars as pl

CATALOGUE = re.compile(
    r"(?i)\b(show|information_schema|duckdb_|pg_|sqlite_|pragma|query|json_execute)"
)
"""A query with one of these may reach tables that it does not name."""


@contextmanager
def running(
    tables: Tables, text: str, parameters: Mapping[str, object] | None = None
) -> Iterator[duckdb.DuckDBPyConnection]:
    """The result, ready to fetch. A query can also fail while it is being fetched."""
    with _cleared_for(tables, text) as db:
        yield db.execute(text, parameters or {})


def query_frame(tables: Tables, text: str, parameters: Mapping[str, object]) -> "pl.DataFrame":
    import polars as pl

    with _cleared_for(tables, text) as db:
        rows = db.sql(text, params=parameters or None).to_arrow_table()
    return pl.DataFrame(rows.rename_columns(distinct(rows.column_names)))


def table_query(name: str) -> str:
    known = public_tables()
    if name not in known:
        raise QueryError(f"There is no table {name!r}.", fix=suggest(name, known, "tables"))
    return f"from {name}"


@contextmanager
def _cleared_for(tables: Tables, text: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """The connection, once the query is known only to read. Its errors become helpful ones."""
    require_utf8(text)
    try:
        db = tables.db if CATALOGUE.search(text) else tables.db_for(text)
        statements = db.extract_statements(text)
        if not statements:
            raise QueryError("The query is empty.", fix='Try "from current_scores limit 5".')
        if not all(map(_only_reads, statements)):
            fix = "The lake is read-only. To save a result, add --format csv and redirect it."
            raise QueryError("Only queries that read are allowed.", fix=fix)
        for macro in MACROS:
            if macro.name in text.lower():
                tables.execute(macro.definition)
        yield db
    except duckdb.Error as error:
        tables.blame_damage(error)
        raise explain_failure(text, error) from None


def _only_reads(statement: duckdb.Statement) -> bool:
    """`explain analyze` runs its statement, so there the rest must be a query too."""
    if statement.type == duckdb.StatementType.EXPLAIN:
        explained = re.sub(r"(?is)^\s*explain\s+(analy[sz]e\s+)?", "", statement.query)
        is_plain = explained != statement.query
        return is_plain and all(map(_only_reads, duckdb.extract_statements(explained)))
    return statement.type == duckdb.StatementType.SELECT
