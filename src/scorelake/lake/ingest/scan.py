"""Lists the files in a project's sources, without opening any. Buckets are mirrored first."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scorelake.errors import SettingsError
from scorelake.lake.ingest.buckets import Mirror, require_usable
from scorelake.lake.project import (
    DEFAULT_SOURCE,
    INDEX_FOLDER,
    METRICS_FILE,
    REPORT_FILE,
    SETTINGS_FILE,
    Project,
)
from scorelake.lake.settings import Settings, Source

NOT_LOGS = ("__pycache__", "node_modules", "dvc.yaml", "dvc.lock", SETTINGS_FILE, "Thumbs.db")
HIDDEN_PREFIXES = (".", "~$")


class Stamp(NamedTuple):
    """What changes when a file does. The change time also catches a copy that keeps its date."""

    n_bytes: int
    modified_ns: int
    changed_ns: int


NOT_FETCHED = Stamp(0, 0, 0)


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Sources:
    """The configured sources. A file takes the settings of the nearest one that holds it."""

    def __init__(self, project: Project, settings: Settings) -> None:
        self.project = project
        listed = settings.sources or (Source(DEFAULT_SOURCE),)
        for source in listed:
            require_usable(source.path)
        self.by_path = {project.locate(source.path): source for source in listed}
        self._by_parts = {path.parts: source for path, source in self.by_path.items()}
        self.is_default = not settings.sources
        self.limits = settings.limits
        self.unfetched: dict[Path, str] = {}
        """Why an object that `list_files` found in a bucket has no local copy."""

    def holding(self, path: Path) -> Source | None:
        parts = path.parts
        for length in range(len(parts), 0, -1):
            if source := self._by_parts.get(parts[:length]):
                return source
        return None

    def missing(self) -> list[Source]:
        absent = [source for path, source in self.by_path.items() if not path.exists()]
        return [] if self.is_default else absent

    def list_files(self, extra: Sequence[Path] = (), only_extra: bool = False) -> dict[Path, Stamp]:
        for path in extra:
            if not path.exists():
                is_url = "s3:" in path.parts
                fix = f"List s3:// folders under `sources:` in {SETTINGS_FILE}."
                raise SettingsError(
                    "does not exist.", str(path), fix if is_url else "Check the path."
                )
        buckets = [path for path in self.by_path if path.is_relative_to(self.project.mirror)]
        if buckets and not only_extra:
            self.unfetched = Mirror(self.project, self.limits).refresh(buckets, may_hold_logs)
        paths = self.files_under(extra if only_extra else [*self.by_path, *extra])
        stamps = {path: stamp for path in paths if (stamp := stamp_of(path))}
        return stamps | dict.fromkeys(self.unfetched, NOT_FETCHED)

    def files_under(self, roots: Sequence[Path]) -> list[Path]:
        own_folders = {self.project.store.folder, self.project.root / INDEX_FOLDER}
        paths = {path for root in roots for path in _files_under(root, own_folders)}
        own = {self.project.root / name for name in (METRICS_FILE, REPORT_FILE)}
        return sorted(paths - own, key=lambda path: path.parts)


def _files_under(root: Path, skipped: set[Path]) -> Iterator[Path]:
    if root.is_file():
        yield root
    else:
        yield from _files_in(root, skipped, visited=set())


def _files_in(folder: Path, skipped: set[Path], visited: set[str]) -> Iterator[Path]:
    """Unlike `os.walk`, a listing tells a file from a pipe without a look at each."""
    real_folder = os.path.realpath(folder)
    if folder in skipped or real_folder in visited:
        return
    visited.add(real_folder)
    try:
        entries = [entry for entry in os.scandir(folder) if may_hold_logs(entry.name)]
    except OSError:
        return
    for entry in sorted(entries, key=lambda entry: entry.name):
        with suppress(OSError):  # a link may lead in a circle
            if entry.is_file():
                yield folder / entry.name
            elif entry.is_dir():
                yield from _files_in(folder / entry.name, skipped, visited)


def may_hold_logs(name: str) -> bool:
    is_pointer = name.endswith(".dvc")
    return not (name.startswith(HIDDEN_PREFIXES) or name in NOT_LOGS or is_pointer)
