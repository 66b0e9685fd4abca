"""Lists the files in a project's sources, without opening any. Buckets are mirrored first."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from scorelake.errors import SettingsError
from scorelake.lake.ingest.buckets import Mirror, require_usable
from scorelake.lake.project import (
    DEFAULT_SOURCE,
    INDEX_FOLDER,
    METRICS_FILE,
    SETTINGS_FILE,
    Project,
)
from scorelake.lake.settings import Settings, Source

NOT_LOGS = ("__pycache__", "node_modules", "dvc.yaml", "dvc.lock", SETTINGS_FILE, "Thumbs.db")
HIDDEN_PREFIXES = (".", "~$")


@dataclass(frozen=True)
class Stamp:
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
        self.is_default = not settings.sources
        self.limits = settings.limits
        self.unfetched: dict[Path, str] = {}
        """Why an object that `list_files` found in a bucket has no local copy."""

    def holding(self, path: Path) -> Source | None:
        places = (path, *path.parents)
        return next((self.by_path[place] for place in places if place in self.by_path), None)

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
        return sorted(paths - {self.project.root / METRICS_FILE})


def _files_under(root: Path, skipped: set[Path]) -> Iterator[Path]:
    if root.is_file():
        yield root
    visited = set()
    for name, subfolders, files in os.walk(root, followlinks=True):
        folder, real_folder = Path(name), os.path.realpath(name)
        if folder in skipped or real_folder in visited:
            subfolders.clear()
            continue
        visited.add(real_folder)
        subfolders[:] = sorted(filter(may_hold_logs, subfolders))
        candidates = (folder / file for file in files if may_hold_logs(file))
        yield from (path for path in candidates if path.is_file())


def may_hold_logs(name: str) -> bool:
    is_pointer = name.endswith(".dvc")
    return not (name.startswith(HIDDEN_PREFIXES) or name in NOT_LOGS or is_pointer)
