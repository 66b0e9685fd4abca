"""Lists the files in a project's sources, without opening any."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from scorelake.errors import SettingsError
from scorelake.lake.project import DEFAULT_SOURCE, INDEX_FOLDER, SETTINGS_FILE, Project
from scorelake.lake.settings import Settings, Source

NOT_LOGS = ("__pycache__", "node_modules", "dvc.yaml", "dvc.lock", SETTINGS_FILE, "Thumbs.db")
HIDDEN_PREFIXES = (".", "~$")


@dataclass(frozen=True)
class Stamp:
    """What changes when a file does. The change time also catches a copy that keeps its date."""

    n_bytes: int
    modified_ns: int
    changed_ns: int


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
        self.by_path = {project.locate(source.path): source for source in listed}
        self.is_default = not settings.sources

    def holding(self, path: Path) -> Source | None:
        places = (path, *path.parents)
        return next((self.by_path[place] for place in places if place in self.by_path), None)

    def missing(self) -> list[Source]:
        absent = [source for path, source in self.by_path.items() if not path.exists()]
        return [] if self.is_default else absent

    def list_files(self, extra: Sequence[Path] = (), only_extra: bool = False) -> dict[Path, Stamp]:
        for path in extra:
            if not path.exists():
                raise SettingsError("does not exist.", str(path), "Check the path.")
        roots = extra if only_extra else [*self.by_path, *extra]
        own_folders = {self.project.store.folder, self.project.root / INDEX_FOLDER}
        paths = sorted({path for root in roots for path in _files_under(root, own_folders)})
        return {path: stamp for path in paths if (stamp := stamp_of(path))}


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
        subfolders[:] = sorted(filter(_may_hold_logs, subfolders))
        candidates = (folder / file for file in files if _may_hold_logs(file))
        yield from (path for path in candidates if path.is_file())


def _may_hold_logs(name: str) -> bool:
    is_pointer = name.endswith(".dvc")
    return not (name.startswith(HIDDEN_PREFIXES) or name in NOT_LOGS or is_pointer)
