"""The manifest of a snapshot: every table's files, and the settings that produced them."""

from datetime import UTC, datetime

import msgspec

from scorelake import __version__
from scorelake.errors import LakeError
from scorelake.lake.index_files import IndexFile
from scorelake.lake.settings import Settings
from scorelake.schemas import fingerprint

FORMAT_VERSION = 1


class StoredObject(msgspec.Struct, frozen=True):
    sha256: str
    n_rows: int
    n_bytes: int


class Contents(msgspec.Struct, frozen=True):
    settings: Settings = msgspec.field(default_factory=Settings)
    indices: tuple[IndexFile, ...] = ()
    tables: dict[str, tuple[StoredObject, ...]] = {}

    def n_rows(self, table: str) -> int:
        return sum(stored.n_rows for stored in self.tables.get(table, ()))


class Snapshot(msgspec.Struct, frozen=True):
    format_version: int
    snapshot_id: str
    number: int
    parent_id: str | None
    created_at: datetime
    scorelake_version: str
    contents: Contents


class _Format(msgspec.Struct):
    format_version: int


def snapshot_after(parent: Snapshot | None, contents: Contents) -> Snapshot:
    parent_id = parent.snapshot_id if parent else None
    created_at = datetime.now(UTC)
    return Snapshot(
        format_version=FORMAT_VERSION,
        snapshot_id=fingerprint(parent_id, created_at, msgspec.to_builtins(contents))[:12],
        number=parent.number + 1 if parent else 1,
        parent_id=parent_id,
        created_at=created_at,
        scorelake_version=__version__,
        contents=contents,
    )


def encode_manifest(snapshot: Snapshot) -> bytes:
    return msgspec.json.format(msgspec.json.encode(snapshot)) + b"\n"


def decode_manifest(data: bytes, where: str) -> Snapshot:
    try:
        written_in = msgspec.json.decode(data, type=_Format).format_version
        if written_in > FORMAT_VERSION:
            what = f"is in lake format {written_in}; this release reads up to {FORMAT_VERSION}."
            raise LakeError(what, where, "Upgrade scorelake.")
        return msgspec.json.decode(data, type=Snapshot)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise LakeError(f"is damaged: {error}.", where, "Restore it from a copy.") from None
