"""What Dagster shows beside a table: its size, its first rows and its snapshot."""

import dagster as dg
import polars as pl

from scorelake.lake.build import Build
from scorelake.lake.snapshots import Snapshot
from scorelake.lake.staged import Staged, staged_tables
from scorelake.lake.views import VIEWS
from scorelake.schemas import contract

PREVIEW_ROWS = 5
PREVIEW_CHARACTERS = 200

Metadata = dict[str, str | int | dg.TableMetadataValue]


def table_metadata(build: Build, staged: Staged, table: str) -> Metadata:
    """A table is derived before its snapshot exists, so it names the snapshot before."""
    store = build.project.store
    metadata: Metadata = {"parent_snapshot_id": staged.parent_id} if staged.parent_id else {}
    if table == "attempts":
        with staged_tables(store, build.engine) as tables:
            return metadata | {"dagster/row_count": tables.n_attempts()}
    if table in VIEWS:  # counting its rows would read every attempt
        return metadata
    objects = staged.tables[table]
    metadata["dagster/row_count"] = sum(each.n_rows for each in objects)
    if not contract(table).is_internal and objects[0].n_rows:
        first = store.path_of(objects[0])
        metadata["preview"] = _preview(pl.read_parquet(first, n_rows=PREVIEW_ROWS, glob=False))
    return metadata


def snapshot_metadata(snapshot: Snapshot) -> Metadata:
    return {"snapshot_id": snapshot.snapshot_id, "snapshot_number": snapshot.number}


def table_schema(table: str) -> dg.TableSchema:
    columns = contract(table).columns.items()
    return dg.TableSchema([dg.TableColumn(name, each.type, each.doc) for name, each in columns])


def _preview(head: pl.DataFrame) -> dg.TableMetadataValue:
    """Records and not Markdown, in which a model's name could be a link or an image."""
    records = [
        dg.TableRecord({name: _cell(value) for name, value in row.items()})
        for row in head.iter_rows(named=True)
    ]
    return dg.MetadataValue.table(records, dg.TableSchema(list(map(dg.TableColumn, head.columns))))


def _cell(value: object) -> str | None:
    return None if value is None else str(value)[:PREVIEW_CHARACTERS]
