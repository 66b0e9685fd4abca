"""Lists the files in a project's sources, without opening any. Buckets are mirrored first."""

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from scorelake.errors import SettingsError
from scorelake.lake.ingest.buckets import Mirror, require_usable
from scorelake.lake.ingest.workers import ProcessPool, Progress
from scorelake.lake.project import (
    DEFAULT_SOURCE,
    EXPECTATIONS_FOLDER,
    INDEX_FOLDER,
    METRICS_FILE,
    OWN_SOURCES,
    REPORT_FILE,
    SETTINGS_FILE,
    Project,
)
from scorelake.lake.settings import Settings, Source
from scorelake.readers.files import LogFile
from scorelake.schemas import fingerprint

NOT_LOGS = ("__pycache__", "node_modules", "dvc.yaml", "dvc.lock", SETTINGS_FILE, "Thumbs.db")
HIDDEN_PREFIXES = (".", "~$")
DEEPEVAL_FOLDER = ".deepeval"
"""A file of this name holds DeepEval's keys, and is never listed."""
HIDDEN_LOGS = (DEEPEVAL_FOLDER, ".latest_test_run.json", ".latest_run_full.json")


class Stamp(NamedTuple):
    """What changes when a file does. The change time also catches a copy that keeps its date."""

    n_bytes: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


NOT_FETCHED = Stamp(0, 0, 0)


def stamp_of(path: Path) -> Stamp | None:
    try:
        return Stamp.of(path.stat())
    except OSError:
        return None


class Sources:
    """The configured sources. A file takes the settings of the nearest one that holds it."""

    def __init__(self, project: Project, settings: Settings) -> None:
        self.project = project
        listed = settings.sources or (Source(DEFAULT_SOURCE),)
        listed = (*(Source(own) for own in OWN_SOURCES if (project.root / own).is_dir()), *listed)
        for source in listed:
            require_usable(source.path)
        self.by_path = {project.locate(source.path): source for source in listed}
        self.overridden = [
            source
            for source in settings.sources
            if self.by_path[project.locate(source.path)] != source
        ]
        """Those whose place is listed again further down."""
        self._by_parts = {path.parts: (path, source) for path, source in self.by_path.items()}
        self._depths = sorted(set(map(len, self._by_parts)), reverse=True)
        self.is_default = not settings.sources
        self.limits = settings.limits
        self.cluster_keys = settings.cluster_keys()
        self.human_metrics = settings.human_metrics()
        declared = (project.root / name for name in (INDEX_FOLDER, EXPECTATIONS_FOLDER))
        self._own_folders = {project.store.folder, *declared}
        self.unfetched: dict[Path, str] = {}
        """Why a folder, a link or a bucket's object that `list_files` met is out of reach."""

    def holding(self, path: Path) -> Source | None:
        _, source = self._nearest(path)
        return source and source.at(path)

    def file_at(self, path: Path) -> LogFile:
        """Names come only from the part of a path that is the same on every machine."""
        if _is_within(path, self.project.root) and not _is_within(path, self.project.mirror):
            return LogFile(path, self.limits, self.project.root)
        folder, _ = self._nearest(path)
        return LogFile(path, self.limits, folder.parent if folder != path else None)

    def _nearest(self, path: Path) -> tuple[Path, Source | None]:
        """The source that holds it, after its place. A file outside all stands for itself."""
        for depth in self._depths:
            if found := self._by_parts.get(path.parts[:depth]):
                return found
        return path, None

    def missing(self) -> list[Source]:
        absent = [path for path in self.by_path if not os.path.exists(path)]
        unexplained = [self.by_path[path] for path in absent if path not in self.unfetched]
        return [] if self.is_default else unexplained

    def are_empty(self) -> bool:
        """Rescorings and reviews do not count: they only add to runs from elsewhere."""
        listed = (path for path, source in self.by_path.items() if source.path not in OWN_SOURCES)
        return not any(next(self._files_at(path, visited=set()), None) for path in listed)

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
        roots = extra if only_extra else [*self.by_path, *extra]
        found = dict(each for root in roots for each in self._files_at(root, visited=set()))
        for name in (METRICS_FILE, REPORT_FILE):
            found.pop(self.project.root / name, None)
        in_order = dict(sorted(found.items(), key=lambda each: each[0].parts))
        return in_order | dict.fromkeys(self.unfetched, NOT_FETCHED)

    def _files_at(self, path: Path, visited: set[str]) -> Iterator[tuple[Path, Stamp]]:
        try:
            status = path.stat()
            if stat.S_ISREG(status.st_mode) and path.name != DEEPEVAL_FOLDER:
                yield path, Stamp.of(status)
            elif stat.S_ISDIR(status.st_mode):
                yield from self._files_in(path, visited)
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                self.unfetched[path] = f"cannot be opened: {error.strerror}."
            elif os.path.islink(path):
                self.unfetched[path] = "is a link that leads nowhere. Mend it or remove it."

    def _files_in(self, folder: Path, visited: set[str]) -> Iterator[tuple[Path, Stamp]]:
        real_folder = os.path.realpath(folder)
        if folder in self._own_folders or real_folder in visited:
            return
        visited.add(real_folder)
        for name in sorted(filter(may_hold_logs, os.listdir(folder))):
            yield from self._files_at(folder / name, visited)


@dataclass
class Logs:
    """The files that a build takes in, listed when they are first asked for."""

    sources: Sources
    extra: Sequence[Path] = ()
    progress: Progress = lambda _: None
    scheduler: str | None = None
    """The address of a Dask scheduler whose workers read them."""
    only_extra: bool = False
    n_read: int = 0
    pool: ProcessPool = field(default_factory=ProcessPool)

    @cached_property
    def files(self) -> dict[Path, Stamp]:
        return self.sources.list_files(self.extra, self.only_extra)

    @property
    def fetched(self) -> dict[Path, Stamp]:
        return {path: at for path, at in self.files.items() if path not in self.sources.unfetched}

    @cached_property
    def stamp(self) -> str:
        stamps = [(str(path), *stamp) for path, stamp in self.files.items()]
        return fingerprint(stamps, [source.path for source in self.sources.missing()])


def _is_within(path: Path, folder: Path) -> bool:
    """Every build asks this of every log, and `is_relative_to` takes ten times as long."""
    return path.parts[: len(folder.parts)] == folder.parts


def may_hold_logs(name: str) -> bool:
    is_pointer = name.endswith(".dvc")
    is_hidden = name.startswith(HIDDEN_PREFIXES) and name not in HIDDEN_LOGS
    return not (is_hidden or name in NOT_LOGS or is_pointer)
