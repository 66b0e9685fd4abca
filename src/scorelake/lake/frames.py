"""Rows into frames, frames past their contracts, and from there into Parquet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from io import BytesIO
from operator import attrgetter
from pathlib import Path

import msgspec
import polars as pl
import pyarrow.parquet as pq

from scorelake.errors import ContractError
from scorelake.lake.integrity import require_checked
from scorelake.lake.snapshots import StoredObject
from scorelake.lake.store import Store
from scorelake.schemas import Contract, contract

ROWS_PER_GROUP = 65_536
POLARS_TYPES: dict[str, pl.DataType] = {
    "VARCHAR": pl.String(),
    "BIGINT": pl.Int64(),
    "DOUBLE": pl.Float64(),
    "BOOLEAN": pl.Boolean(),
    "DATE": pl.Date(),
    "TIMESTAMP": pl.Datetime("us"),
    "VARCHAR[]": pl.List(pl.String()),
    "DOUBLE[]": pl.List(pl.Float64()),
}


@cache
def schema_of(table: str) -> pl.Schema:
    columns = contract(table).columns
    return pl.Schema({name: POLARS_TYPES[column.type] for name, column in columns.items()})


def frame_of(table: str, rows: Iterable[object]) -> pl.DataFrame:
    """Each column of the contract is taken from the attribute of the same name."""
    listed = list(rows)
    return columns_of(schema_of(table), listed) if listed else empty_frame(table)


def empty_frame(table: str) -> pl.DataFrame:
    return _empty_frame(table).clone()


@cache
def _empty_frame(table: str) -> pl.DataFrame:
    """Most tables of a small lake are empty, and a wide frame takes long to make."""
    return pl.DataFrame(schema=schema_of(table))


def columns_of(schema: Mapping[str, pl.DataType], rows: Iterable[object]) -> pl.DataFrame:
    listed = list(rows)
    values = {name: list(map(attrgetter(name), listed)) for name in schema}
    return pl.DataFrame([column_of(name, values[name], kind) for name, kind in schema.items()])


def column_of(name: str, values: Sequence[object], kind: pl.DataType) -> pl.Series:
    if not isinstance(kind, pl.List):
        return pl.Series(name, values, kind)
    # Given lists, Polars would make a series of each, which takes twenty times as long.
    as_json = pl.Series(name, list(map(msgspec.json.encode, values)), pl.Binary)
    return as_json.cast(pl.String).str.json_decode(kind)


def read_frame(table: str, paths: Sequence[Path]) -> pl.DataFrame:
    """With every column of today's contract, and nulls where an older file has no such column."""
    return scan_frame(table, paths).collect() if paths else empty_frame(table)


def scan_frame(table: str, paths: Sequence[Path]) -> pl.LazyFrame:
    """The same, for a caller that wants only some of the rows."""
    require_checked(paths)
    if not paths:
        return empty_frame(table).lazy()
    schema = schema_of(table)
    return pl.scan_parquet(list(paths), schema=schema, missing_columns="insert", glob=False)


def require_contract(table: str, frame: pl.DataFrame) -> None:
    if breaches := list(_breaches(contract(table), frame)):
        raise ContractError(
            f"breaks its contract: {'; '.join(breaches)}.",
            where=table,
            fix="Nothing was published. This is a fault in scorelake or in a reader: report it.",
        )


def store_frame(store: Store, table: str, frame: pl.DataFrame) -> StoredObject:
    """The only way into the lake, so no table gets there without meeting its contract."""
    require_contract(table, frame)
    terms = contract(table)
    # A fixed order gives the same bytes, and so no new object, for the same rows.
    if terms.key and frame.height > 1:
        frame = frame.sort(terms.key)
    with store.scratch_file() as scratch:
        if frame.is_empty():
            scratch.write_bytes(_without_rows(table))
        else:
            _write_parquet(frame, scratch)
        return store.add_object(scratch, frame.height)


def _write_parquet(frame: pl.DataFrame, target: Path | BytesIO) -> None:
    arrow = frame.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
    pq.write_table(arrow, target, compression="zstd", row_group_size=ROWS_PER_GROUP)


@cache
def _without_rows(table: str) -> bytes:
    _write_parquet(empty_frame(table), written := BytesIO())
    return written.getvalue()


def _breaches(terms: Contract, frame: pl.DataFrame) -> Iterator[str]:
    expected = schema_of(terms.name)
    if list(frame.schema.items()) != list(expected.items()):
        yield f"its columns are {dict(frame.schema)}, and should be {dict(expected)}"
        return
    if frame.is_empty():
        return
    for name, column in terms.columns.items():
        values = frame[name]
        if column.required and values.has_nulls():
            yield f"{name} is null in {values.null_count()} rows"
        if column.values and not values.is_in(column.values).all():
            yield f"{name} holds values other than {', '.join(column.values)}"
        if column.type == "DOUBLE" and not values.is_finite().all():
            yield f"{name} holds a number that is not finite"
    if terms.key and frame.select(terms.key).is_duplicated().any():
        yield f"several rows share a key ({', '.join(terms.key)})"
