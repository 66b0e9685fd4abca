"""What Dagster shows beside a table: its size, its first rows and its snapshot."""

import dagster as dg

from scorelake.lake.build import Build
from scorelake.lake.snapshots import Snapshot
from scorelake.lake.tables import Tables
from scorelake.schemas import contract

PREVIEW_ROWS = 5
PREVIEW_CHARACTERS = 200
COUNT_ATTEMPTS = """
    select coalesce(sum(n_attempts), 0)::bigint from logged_runs
    semi join runs using (run_id, reading_id)
"""

Metadata = dict[str, str | int | dg.TableMetadataValue]


def table_metadata(build: Build, table: str) -> Metadata:
    """A table is derived before its snapshot exists, so a new one names the snapshot before."""
    tables = build.draft.tables
    (n_rows,) = tables.column(
        COUNT_ATTEMPTS if table == "attempts" else f"select count(*) from {table}"
    )
    metadata: Metadata = {"dagster/row_count": n_rows, "preview": _preview(tables, table)}
    if build.parent is None:
        return metadata
    if build.is_up_to_date:
        return metadata | snapshot_metadata(build.parent)
    return metadata | {"parent_snapshot_id": build.parent.snapshot_id}


def snapshot_metadata(snapshot: Snapshot) -> Metadata:
    return {"snapshot_id": snapshot.snapshot_id, "snapshot_number": snapshot.number}


def table_schema(table: str) -> dg.TableSchema:
    columns = contract(table).columns.items()
    return dg.TableSchema([dg.TableColumn(name, each.type, each.doc) for name, each in columns])


def _preview(tables: Tables, table: str) -> dg.TableMetadataValue:
    """Records and not Markdown, in which a model's name could be a link or an image."""
    names = list(contract(table).columns)
    cells = ", ".join(f'left("{name}"::varchar, {PREVIEW_CHARACTERS})' for name in names)
    result = tables.execute(f"select {cells} from {table} limit {PREVIEW_ROWS}")
    records = [dg.TableRecord(dict(zip(names, row, strict=True))) for row in result.fetchall()]
    return dg.MetadataValue.table(records, dg.TableSchema(list(map(dg.TableColumn, names))))
