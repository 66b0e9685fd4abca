"""One run of the pipeline over a project, from taking the lock to publishing."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import duckdb
import msgspec

from scorelake.errors import LakeError
from scorelake.lake.code_version import code_version
from scorelake.lake.database import EarlyCopy, write_database
from scorelake.lake.history import newest_snapshot
from scorelake.lake.ingest.scan import Logs, Sources, stamp_of
from scorelake.lake.ingest.workers import Progress
from scorelake.lake.integrity import checking_once, require_checked
from scorelake.lake.project import Project
from scorelake.lake.snapshots import Contents, Snapshot, snapshot_after
from scorelake.lake.staged import Staged, write_staged
from scorelake.lake.store import LAST_BUILD
from scorelake.lake.suite_files import read_suites
from scorelake.lake.tables import start_engine
from scorelake.schemas import fingerprint

OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Build:
    """Reads the project's files once, so that all the steps of a run see the same."""

    def __init__(
        self,
        project: Project,
        paths: Sequence[Path],
        progress: Progress,
        scheduler: str | None = None,
    ) -> None:
        self.project = project
        self.progress = progress
        self.settings = project.read_settings()
        self.index_files = project.read_indices()
        self.suites = read_suites(project)
        self.logs = Logs(Sources(project, self.settings), paths, progress, scheduler)
        self.parent = newest_snapshot(project.store) if project.store.newest_number() else None
        self.snapshot = self.parent
        self._early_copy: EarlyCopy | None = None

    @cached_property
    def engine(self) -> duckdb.DuckDBPyConnection:
        return start_engine()

    def close(self) -> None:
        if self._early_copy:
            self._early_copy.close()
        if engine := vars(self).pop("engine", None):
            engine.close()

    @cached_property
    def terms(self) -> str:
        """A hash of the code and the settings, on which every table depends."""
        return fingerprint(code_version(), msgspec.to_builtins(self.settings.without_automation()))

    @property
    def definitions_stamp(self) -> str:
        """A hash of all that the project declares."""
        return fingerprint(msgspec.to_builtins((self.settings, self.index_files, self.suites)))

    @property
    def is_up_to_date(self) -> bool:
        return self._is_published(self.logs.stamp)

    def prepare_to_publish(self, staged: Staged) -> None:
        """With the tables that are staged so far. Later builds copy only what has changed."""
        contents = Contents(tables=staged.tables)
        if not (self.parent or self._early_copy) and EarlyCopy.is_worth_making(contents):
            self._early_copy = EarlyCopy(self.project.store, contents)

    def publish(self, staged: Staged) -> Snapshot:
        """The staged tables as a new snapshot, or the parent where nothing differs from it.

        The caller has found that none is stale, and so that their objects are intact.
        """
        store, parent = self.project.store, self.parent
        (logs_stamp,) = (each.logs_stamp for each in staged.steps.values() if each.logs_stamp)
        if parent and self._is_published(logs_stamp):
            return parent
        self.progress("Publishing")
        contents = Contents(self.settings, self.index_files, staged.tables)
        if parent and parent.contents == contents:
            self.snapshot = parent
        else:
            self.snapshot = snapshot_after(parent, contents)
            store.add_manifest(self.snapshot)
        store.note_newest(self.snapshot)
        write_staged(
            store, Staged(self.snapshot.snapshot_id, contents.tables, staged.steps, self.terms)
        )
        write_database(store, self.snapshot, parent, self._early_copy)
        store.write_local(LAST_BUILD, self._stamp(self.snapshot, logs_stamp))
        return self.snapshot

    def _is_published(self, logs_stamp: str) -> bool:
        record = self.project.store.local / LAST_BUILD
        if self.parent is None or not record.exists():
            return False
        return record.read_bytes() == self._stamp(self.parent, logs_stamp)

    def _stamp(self, snapshot: Snapshot, logs_stamp: str) -> bytes:
        lake = snapshot.snapshot_id, str(self.project.root), stamp_of(self.project.store.database)
        return fingerprint(lake, code_version(), self.definitions_stamp, logs_stamp).encode()


@contextmanager
def open_build(
    project: Project,
    paths: Sequence[Path] = (),
    progress: Progress = lambda _: None,
    scheduler: str | None = None,
) -> Iterator[Build]:
    """Holds the lake's lock throughout, so that a second build starts from this one's snapshot."""
    try:
        with (
            project.store.locked(lambda: progress("Waiting for another build to finish")),
            checking_once(project.store),
            closing(Build(project, paths, progress, scheduler)) as build,
        ):
            if build.parent:  # a build does not read all that it carries on
                require_checked(project.store.paths_of(build.parent.contents.tables))
            yield build
    except (OSError, duckdb.IOException) as error:
        raise _failure(project, error) from None


def _failure(project: Project, error: OSError | duckdb.IOException) -> LakeError:
    where, what, mend = str(project.store.folder), str(error), "Mend that"
    if isinstance(error, OSError) and error.errno:
        what = os.strerror(error.errno)  # PyArrow wraps the cause in words of its own
        if error.errno in OUT_OF_ROOM:
            mend = "Free some space"
        elif error.filename:
            where = str(error.filename)
    return LakeError(f"{what}.", where, f"{mend} and build again. Every snapshot is intact.")
