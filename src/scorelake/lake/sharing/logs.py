"""Tells, for each log that differs between the project and the parcel, which side changed it.

Logs can be overwritten, and an outdated one would restate its scores in the next build. So the
parcel lists the checksums that each path has had, and each copy remembers the list it last saw.
"""

import hashlib
from pathlib import Path

import msgspec

from scorelake.errors import LakeError
from scorelake.lake.ingest.scan import may_hold_logs
from scorelake.lake.project import INDEX_FOLDER, LAKE_FOLDER
from scorelake.lake.sharing.parcel import POINTER, Parcel, copy_whole

VERSIONS = "log-versions.json"

Versions = dict[str, list[str]]
"""For a path in the project, its checksums from the oldest to the newest."""


class SharedLogs:
    def __init__(self, parcel: Parcel) -> None:
        self._parcel = parcel
        self._root = parcel.project.root
        self._seen = _read_versions(parcel.project.store.local / VERSIONS)
        listed = _read_versions(parcel.folder / VERSIONS)
        for name in listed:
            _require_log_path(name)
        self._shared = {
            name: each for name, each in listed.items() if (parcel.files / name).exists()
        }
        self._here = {
            name: _checksum(self._root / name)
            for name in self._shared
            if (self._root / name).exists()
        }
        differing = [name for name, ours in self._here.items() if ours != self._shared[name][-1]]
        self.outdated = [name for name in differing if self._has_news(name)]
        """The logs here of which the parcel has a version that this copy has not seen."""
        self.disputed = [
            name for name in self.outdated if self._here[name] not in self._shared[name]
        ]
        """Those among them that were changed here too."""

    def pack(self, names: list[str]) -> int:
        changed = [name for name in names if self._is_changed_here(name)]
        for name in changed:
            copy_whole(self._root / name, self._parcel.files / name)
            earlier = max(self._shared.get(name, []), self._seen.get(name, []), key=len)
            self._shared[name] = [*earlier, _checksum(self._parcel.files / name)]
        with self._parcel.project.store.scratch_file() as scratch:
            scratch.write_bytes(msgspec.json.encode(self._shared, order="sorted"))
            copy_whole(scratch, self._parcel.folder / VERSIONS)
        return len(changed)

    def unpack(self, aside: Path) -> int:
        for name in self.outdated:
            copy_whole(self._root / name, aside / name)
        arriving = [*self.outdated, *(self._shared.keys() - self._here.keys())]
        for name in arriving:
            copy_whole(self._parcel.files / name, self._root / name)
        self._seen |= {name: self._shared[name] for name in arriving}
        self.outdated = []
        return len(arriving)

    def remember(self) -> None:
        """Called once the exchange has succeeded."""
        news = self._shared.keys() - self.outdated
        self._seen |= {name: self._shared[name] for name in news if self._has_news(name)}
        self._parcel.project.store.write_local(VERSIONS, msgspec.json.encode(self._seen))

    def _has_news(self, name: str) -> bool:
        shared = self._shared[name]
        return self._seen.get(name, [])[: len(shared)] != shared

    def _is_changed_here(self, name: str) -> bool:
        if name not in self._shared:
            return True
        return self._here[name] != self._shared[name][-1] and name not in self.outdated


def _read_versions(path: Path) -> Versions:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Versions)
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise LakeError(f"is damaged: {error}.", str(path), "Delete it and try again.") from None


def is_log_path(name: str) -> bool:
    """Whether a pull may write there: inside the project, and not among its own files."""
    path = Path(name)
    is_plain = bool(path.parts) and not path.anchor and all(map(may_hold_logs, path.parts))
    return is_plain and path.parts[0] not in (LAKE_FOLDER, INDEX_FOLDER)


def _require_log_path(name: str) -> None:
    if not is_log_path(name):
        what = f"names a log at {name!r}, which is no place for one."
        raise LakeError(what, POINTER, "Go back to an earlier version of this file.")


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
