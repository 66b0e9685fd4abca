"""Results that a build may take over from the one before, so it derives only what is new.

The cache is no part of the lake. Without it every answer is the same, and only slower, so a cache
that cannot be read or written counts as empty.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import duckdb
import msgspec
import zstandard
from msgspec import Struct

from scorelake.lake.source_version import source_version
from scorelake.schemas import fingerprint

Value = TypeVar("Value")

SLOTS_PER_QUERY = 500
MOST_BYTES = 900_000_000
"""SQLite refuses a row of a gigabyte."""
CREATE = """
    create table if not exists entries (
        section text, slot text, stamp text, value blob, primary key (section, slot)
    )
"""


class CacheSection(Struct, Generic[Value], frozen=True):
    """Results of one kind. Each slot holds one, under a stamp of all that it depends on."""

    name: str
    kind: type[Value]


class Cache:
    """Only the holder of the lake's lock may write. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None = None, is_writable: bool = False) -> None:
        self._folder = folder
        self._is_writable = is_writable

    def each(
        self,
        section: CacheSection[Value],
        stamps: Mapping[str, str],
        work_out: Callable[[list[str]], Iterable[tuple[str, Value]]],
    ) -> Iterator[tuple[str, Value]]:
        """Each slot with its value, in any order. Those not found are worked out, and kept."""
        missing = dict(stamps)
        for slot, value in self.recall(section, stamps):
            del missing[slot]
            yield slot, value
        if missing:
            for slot, value in work_out(list(missing)):
                self.keep(section, slot, stamps[slot], value)
                yield slot, value

    def one(
        self, section: CacheSection[Value], slot: str, stamp: str, work_out: Callable[[], Value]
    ) -> Value:
        ((_, value),) = self.each(section, {slot: stamp}, lambda _: [(slot, work_out())])
        return value

    def recall(
        self, section: CacheSection[Value], stamps: Mapping[str, str]
    ) -> Iterator[tuple[str, Value]]:
        decoder, unpacker = msgspec.msgpack.Decoder(section.kind), zstandard.ZstdDecompressor()
        slots = list(stamps)
        for start in range(0, len(slots), SLOTS_PER_QUERY):
            some = slots[start : start + SLOTS_PER_QUERY]
            marks = ", ".join("?" * len(some))
            select = (
                f"select slot, stamp, value from entries where section = ? and slot in ({marks})"
            )
            for slot, stamp, packed in self._execute(select, section.name, *some):
                if stamp == stamps[slot]:
                    with suppress(zstandard.ZstdError, msgspec.DecodeError):
                        yield slot, decoder.decode(unpacker.decompress(packed))

    def keep(self, section: CacheSection[Value], slot: str, stamp: str, value: Value) -> None:
        if not self._is_writable:
            return
        packed = self._packer.compress(msgspec.msgpack.encode(value))
        if len(packed) < MOST_BYTES:
            self._execute(
                "replace into entries values (?, ?, ?, ?)", section.name, slot, stamp, packed
            )

    def close(self) -> None:
        if db := vars(self).pop("_db", None):
            with suppress(sqlite3.Error):
                db.commit()
            db.close()

    def _execute(self, statement: str, *values: object) -> list[tuple[str, str, bytes]]:
        try:
            return self._db.execute(statement, values).fetchall() if self._folder else []
        except sqlite3.Error as error:
            is_damaged = not isinstance(error, sqlite3.OperationalError)  # as opposed to busy
            self.close()
            if is_damaged and self._is_writable:
                self._path.unlink(missing_ok=True)
            self._folder = None
            return []

    @cached_property
    def _path(self) -> Path:
        """Other code may work a result out otherwise, and another DuckDB may hash otherwise."""
        assert self._folder is not None
        return self._folder / f"cache-{fingerprint(source_version(), duckdb.__version__)}.sqlite"

    @cached_property
    def _db(self) -> sqlite3.Connection:
        if not self._is_writable:
            address = f"{self._path.absolute().as_uri()}?mode=ro"
            return sqlite3.connect(address, uri=True, timeout=0, check_same_thread=False)
        for other in self._path.parent.glob("cache-*"):
            if not other.name.startswith(self._path.name):
                other.unlink()
        db = sqlite3.connect(self._path, check_same_thread=False)
        db.execute(CREATE)
        return db

    @cached_property
    def _packer(self) -> zstandard.ZstdCompressor:
        """With a checksum, so that damage is a miss and never a wrong number."""
        return zstandard.ZstdCompressor(level=1, write_checksum=True)
