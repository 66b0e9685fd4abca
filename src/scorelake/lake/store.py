"""The `lake/` folder. Objects never change, and a snapshot exists once its manifest does."""

import filecmp
import hashlib
import os
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from scorelake.errors import LakeError
from scorelake.lake.snapshots import (
    RESTORE,
    DamageError,
    Objects,
    Snapshot,
    StoredObject,
    decode_manifest,
    encode_manifest,
    id_in,
)
from scorelake.wording import UNDECODED_BYTE

Shape = TypeVar("Shape")

LAST_BUILD = "last-build"
NEWEST = "newest"
STAGED = "staged"


@dataclass(frozen=True)
class Store:
    folder: Path

    def __post_init__(self) -> None:
        if "\\" in self.folder.as_posix():
            what = "has a backslash in its path, which DuckDB takes for a folder separator."
            raise LakeError(what, str(self.folder.parent), "Rename the folder.")
        if UNDECODED_BYTE.search(str(self.folder)):
            fix = "Rename the folder. If its name is UTF-8, set PYTHONUTF8=1."
            raise LakeError("has a path that is not read as UTF-8.", str(self.folder.parent), fix)

    @cached_property
    def objects(self) -> Path:
        return self.folder / "objects"

    @cached_property
    def manifests(self) -> Path:
        return self.folder / "snapshots"

    @property
    def tags(self) -> Path:
        return self.manifests / "tags"

    @property
    def database(self) -> Path:
        return self.folder / "scorelake.duckdb"

    @cached_property
    def local(self) -> Path:
        """What only this copy of the lake needs: its lock, caches and unfinished files."""
        return self.folder / ".local"

    @cached_property
    def _unfinished(self) -> Path:
        return self.local / "unfinished"

    def path_of(self, stored: StoredObject) -> Path:
        return self.objects / f"{stored.sha256}.parquet"

    def paths_of(self, tables: Mapping[str, Objects]) -> list[Path]:
        return [self.path_of(stored) for objects in tables.values() for stored in objects]

    def manifest_paths(self) -> list[Path]:
        """Oldest first. A stray copy such as `00000002 (1).json` is no snapshot."""
        return sorted(self.manifests.glob("[0-9]" * 8 + ".json"))

    def manifest_path(self, number: int) -> Path:
        return self.manifests / f"{number:08}.json"

    def show(self, path: Path) -> str:
        return path.relative_to(self.folder.parent).as_posix()

    def read_manifest(self, path: Path) -> Snapshot:
        snapshot = decode_manifest(path.read_bytes(), self.show(path))
        if snapshot.number != int(path.stem):
            raise DamageError(f"holds snapshot {snapshot.number}.", self.show(path), RESTORE)
        return snapshot

    def newest(self) -> Snapshot | None:
        paths = self.manifest_paths()
        return self.read_manifest(paths[-1]) if paths else None

    def newest_id(self) -> str | None:
        """Quicker than reading the whole manifest, and it checks nothing."""
        number = self.newest_number()
        return id_in(self.manifest_path(number).read_bytes()) if number else None

    def newest_number(self) -> int:
        """Of the newest snapshot that this copy has held, even if its manifest is gone."""
        try:
            noted = int((self.local / NEWEST).read_bytes())
        except (OSError, ValueError):
            noted = 0
        return max([noted, *(int(path.stem) for path in self.manifest_paths()[-1:])])

    def note_newest(self, snapshot: Snapshot) -> None:
        """No manifest names the newest one, so only this note can show that it was lost."""
        self.write_local(NEWEST, str(snapshot.number).encode())

    @contextmanager
    def locked(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One writer at a time. The operating system frees the lock when its holder dies."""
        from filelock import FileLock, Timeout

        for folder in (self.objects, self.manifests, self.local):
            folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.local / "lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            shutil.rmtree(self._unfinished, ignore_errors=True)
            self._unfinished.mkdir(exist_ok=True)
            yield
        finally:
            lock.release()

    @contextmanager
    def scratch_file(self) -> Iterator[Path]:
        """A name on the lake's own file system, from which a finished file is moved into place."""
        path = self._unfinished / uuid.uuid4().hex
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)

    def add_object(self, finished: Path, n_rows: int) -> StoredObject:
        stored = StoredObject(sha256_of(finished), n_rows, finished.stat().st_size)
        target = self.path_of(stored)
        # Most tables come out of a build as they were, and each wait for the disk is long.
        with suppress(OSError):
            if filecmp.cmp(finished, target, shallow=False):
                return stored
        with finished.open("r+b") as stream:
            os.fsync(stream.fileno())
        finished.replace(target)
        return stored

    def add_manifest(self, snapshot: Snapshot) -> None:
        _sync_folder(self.objects)
        try:
            self.create(self.manifest_path(snapshot.number), encode_manifest(snapshot))
        except FileExistsError:
            what = f"snapshot {snapshot.number} was published by another process meanwhile."
            raise LakeError(what, str(self.folder), "Build again.") from None

    def create(self, target: Path, data: bytes) -> None:
        """The file appears whole or not at all, and never replaces another."""
        with self.scratch_file() as scratch:
            with scratch.open("wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            os.link(scratch, target)  # unlike a rename, this refuses to overwrite
        _sync_folder(target.parent)

    def read_local(self, name: str, shape: type[Shape]) -> Shape | None:
        """A JSON file that can be made again, so that one which is damaged counts as missing."""
        try:
            return msgspec.json.decode((self.local / name).read_bytes(), type=shape)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def write_local(self, name: str, data: bytes) -> None:
        with self.scratch_file() as scratch:
            scratch.write_bytes(data)
            scratch.replace(self.local / name)


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _sync_folder(folder: Path) -> None:
    """Without this a power cut could keep a manifest and lose the names of its objects."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
