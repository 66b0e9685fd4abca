"""Shares a project's logs and lake through its DVC remote. Neither direction loses anything."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from scorelake.errors import LakeError
from scorelake.lake.database import write_database
from scorelake.lake.ingest.intake import files_of_logs
from scorelake.lake.ingest.scan import Sources
from scorelake.lake.project import DEFAULT_SOURCE, INDEX_FOLDER, LAKE_FOLDER, Project
from scorelake.lake.sharing import dvc, histories
from scorelake.lake.sharing.logs import SharedLogs, is_log_path
from scorelake.lake.sharing.shared_copy import POINTER, SharedCopy
from scorelake.lake.store import Store
from scorelake.results.projects import Pulled, Pushed
from scorelake.wording import UNDECODED_BYTE, listing

Folder = str | os.PathLike[str]

RESTORE_SHARED = f"Delete {POINTER} in a copy that `scorelake verify` passes, and push from there."


def push(project: Folder = ".", *, on_wait: Callable[[], None] = lambda: None) -> Pushed:
    """Adds this copy's logs, snapshots and tags to what is shared, and updates `shared.dvc`."""
    shared = _shared_copy_of(project)
    store = shared.project.store
    sources = Sources(shared.project, shared.project.read_settings())
    shareable = [path for path in sources.by_path if _is_shareable(shared.project, path)]
    inside = [path for path in shareable if path.exists()]
    with store.locked(on_wait):
        histories.require_sound(store, "this lake", "Run `scorelake verify`. Nothing was pushed.")
        shared.fetch()
        logs = SharedLogs(shared)
        _require_agreement(shared, logs)
        added = histories.add_missing(store, shared.store)
        files = sources.list_files(inside, only_extra=True)
        own = {path: stamp for path, stamp in files.items() if _is_shareable(shared.project, path)}
        sent = files_of_logs(sources, own)
        _require_utf8_names(shared.project, sent)
        n_log_files = logs.pack([shared.project.show(path) for path in sent])
        shared.send()
        logs.remember()
    return Pushed(
        n_snapshots=added.n_snapshots,
        n_tags=added.n_tags,
        n_log_files=n_log_files,
        unshared_sources=[
            each.path for path, each in sources.by_path.items() if path not in shareable
        ],
        unshared_files=sorted(map(shared.project.show, files.keys() - sent)),
    )


def pull(
    project: Folder = ".", *, set_aside: bool = False, on_wait: Callable[[], None] = lambda: None
) -> Pulled:
    """Adds what `shared.dvc` names. With `set_aside`, what has diverged here makes way for it."""
    shared = _shared_copy_of(project)
    root, store = shared.project.root, shared.project.store
    if not shared.pointer.exists():
        fix = "`scorelake push` writes it. Get it from the copy that pushed, as with `git pull`."
        raise LakeError("is missing, so there is nothing to pull.", POINTER, fix)
    with store.locked(on_wait):
        shared.fetch()
        histories.require_sound(shared.store, "the shared lake", RESTORE_SHARED)
        logs = SharedLogs(shared)
        aside = store.folder / "set-aside" / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        if set_aside:
            _make_way(shared, aside)
        else:
            _require_agreement(shared, logs)
        # Logs go first: a build on new snapshots with outdated logs would restate their scores.
        n_log_files = logs.unpack(aside)
        logs.remember()
        added = histories.add_missing(shared.store, store)
        if newest := store.newest():
            if set_aside or newest.number >= store.newest_number():  # else one is still lost
                store.note_newest(newest)
            write_database(store, newest)
        n_ahead = len(store.manifest_paths()) - len(shared.store.manifest_paths())
    for folder in (DEFAULT_SOURCE, INDEX_FOLDER):  # dvc.yaml needs them, and git drops empty ones
        (root / folder).mkdir(exist_ok=True)
    return Pulled(
        n_snapshots=added.n_snapshots,
        n_tags=added.n_tags,
        n_objects=added.n_objects,
        n_log_files=n_log_files,
        n_snapshots_ahead=n_ahead,
        set_aside_in=store.show(aside) if aside.exists() else None,
    )


def _shared_copy_of(folder: Folder) -> SharedCopy:
    project = Project.at(folder)
    remote = dvc.choose_remote(project.root)
    dvc.configure(project.root)
    return SharedCopy(project, remote)


def _is_shareable(project: Project, path: Path) -> bool:
    """Both as it is named and where its links lead."""
    real_root, real_path = (Path(os.path.realpath(each)) for each in (project.root, path))
    return _is_place_for_logs(project.root, path) and _is_place_for_logs(real_root, real_path)


def _is_place_for_logs(root: Path, path: Path) -> bool:
    if not path.is_relative_to(root):
        return False
    return path == root or is_log_path(path.relative_to(root).as_posix())


def _require_utf8_names(project: Project, logs: list[Path]) -> None:
    if others := sorted(project.show(path) for path in logs if UNDECODED_BYTE.search(str(path))):
        what = f"A log's name must be UTF-8 to be shared, unlike {listing(others)}."
        raise LakeError(what, fix="Nothing was pushed. Rename each, build, and push again.")


def _require_agreement(shared: SharedCopy, logs: SharedLogs) -> None:
    ours, theirs = shared.project.store, shared.store
    disputes = []
    if fork := histories.fork_of(ours, theirs):
        disputes.append(f"each has its own history from snapshot {fork} on")
    if tags := histories.disputed_tags(ours, theirs):
        disputes.append(f"each has its own tag {listing([path.stem for path in tags])}")
    if logs.disputed:
        disputes.append(f"each has its own {listing(logs.disputed)}")
    if disputes:
        raise LakeError(
            f"This copy and the shared one have diverged: {'; '.join(disputes)}. "
            "Nothing was changed.",
            fix="Run `scorelake pull --set-aside`, which keeps yours under lake/set-aside/. "
            "Then `scorelake build` adds your logs to the shared history, and you can push.",
        )


def _make_way(shared: SharedCopy, aside: Path) -> None:
    ours = shared.project.store
    fork = histories.fork_of(ours, shared.store)
    tags = histories.disputed_tags(ours, shared.store)
    if fork or tags:
        histories.set_aside(ours, Store(aside / LAKE_FOLDER), fork, tags)
