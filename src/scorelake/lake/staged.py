"""The tables as the steps last wrote them. They are in no snapshot until one is published."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

import duckdb
import msgspec
import zstandard
from msgspec import Struct

from scorelake.lake.cache import Cache
from scorelake.lake.history import newest_snapshot, require_lake
from scorelake.lake.snapshots import Contents, Objects, Snapshot, StoredObject
from scorelake.lake.store import LAST_BUILD, STAGED, Store
from scorelake.lake.tables import Tables, files_of
from scorelake.lake.views import VIEWS
from scorelake.schemas import fingerprint


class Table(Struct, frozen=True):
    """A table's rows, by reference."""

    name: str
    stored: Mapping[str, Objects]
    """Its own objects under its name, or for a view those of the tables behind it."""

    @property
    def version(self) -> str:
        """A hash of its content."""
        return fingerprint([[each.sha256 for each in objects] for objects in self.stored.values()])

    def plus(self, objects: Iterable[StoredObject]) -> "Table":
        return Table(self.name, {self.name: (*self.stored[self.name], *objects)})


class StepResult(msgspec.Struct, frozen=True):
    step: str
    stamp: str
    """A hash of the code, the settings and the input tables."""
    tables: dict[str, Objects]
    logs_stamp: str | None = None
    """Logs arrive at any time. They give a step work to do, and leave its tables valid."""


class Staged(msgspec.Struct, frozen=True):
    parent_id: str | None
    """Steps carry ids and scales on from this snapshot, so under another they must run again."""
    published: dict[str, Objects]
    steps: dict[str, StepResult] = {}
    published_under: str | None = None
    """A hash of the code and the settings that derived the published tables."""

    @classmethod
    def upon(cls, parent: Snapshot | None) -> "Staged":
        return cls(parent.snapshot_id, parent.contents.tables) if parent else cls(None, {})

    @property
    def tables(self) -> dict[str, Objects]:
        tables = dict(self.published)
        for result in self.steps.values():
            tables |= result.tables
        return tables

    def table(self, name: str) -> Table:
        tables = self.tables
        return Table(name, {part: tables.get(part, ()) for part in VIEWS.get(name, (name,))})


def read_staged(store: Store) -> Staged:
    """It takes no lock, since the record is replaced whole."""
    with suppress(OSError, zstandard.ZstdError, msgspec.DecodeError):
        staged = _decoded((store.local / STAGED).read_bytes())
        if staged.parent_id == store.newest_id():
            return staged
    return Staged.upon(newest_snapshot(store) if store.newest_number() else None)


@lru_cache(maxsize=1)
def _decoded(packed: bytes) -> Staged:
    """A build reads the record for each input and output of each step."""
    return msgspec.json.decode(zstandard.decompress(packed), type=Staged)


def is_ahead(store: Store) -> bool:
    staged = read_staged(store)
    return staged.tables != staged.published


def staged_tables(store: Store, engine: duckdb.DuckDBPyConnection | None = None) -> Tables:
    """A table that was never derived is absent, so that it cannot pass for an empty one."""
    stored = read_staged(store).tables
    if not stored:
        require_lake(store)
    contents = Contents(tables=stored)
    views = [name for name, parts in VIEWS.items() if all(part in stored for part in parts)]
    only = None if store.newest_number() else [*stored, *views]
    return Tables(contents, files_of(store, contents), Cache(), only, engine)


def with_result(staged: Staged, result: StepResult) -> Staged:
    return msgspec.structs.replace(staged, steps=staged.steps | {result.step: result})


def stage(store: Store, result: StepResult) -> None:
    """The caller holds the lock."""
    before = read_staged(store)
    staged = with_result(before, result)
    if staged != before:
        (store.local / LAST_BUILD).unlink(missing_ok=True)
        write_staged(store, staged)


def write_staged(store: Store, staged: Staged) -> None:
    packer = zstandard.ZstdCompressor(write_checksum=True)  # so that damage reads as no record
    store.write_local(STAGED, packer.compress(msgspec.json.encode(staged)))
