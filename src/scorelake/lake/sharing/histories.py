"""Compares two copies of a lake, and adds to one what only the other has."""

from dataclasses import dataclass
from pathlib import Path

from scorelake.errors import LakeError
from scorelake.lake.care import verify_lake
from scorelake.lake.history import tag_paths, tagged_snapshot
from scorelake.lake.sharing.shared_copy import copy_whole
from scorelake.lake.snapshots import Snapshot
from scorelake.lake.store import Store


@dataclass(frozen=True)
class Added:
    n_snapshots: int
    n_tags: int
    n_objects: int


def require_sound(store: Store, whose: str, fix: str) -> None:
    if store.manifest_paths() and (damage := verify_lake(store).damage):
        raise LakeError(f"In {whose}, {damage[0].path} {damage[0].problem}", fix=fix)


def fork_of(ours: Store, theirs: Store) -> int | None:
    """The number of our first snapshot that cannot belong to their history."""
    their_ids = {each.number: each.snapshot_id for each in _snapshots(theirs)}
    for each in _snapshots(ours):
        is_another = their_ids.get(each.number, each.snapshot_id) != each.snapshot_id
        follows_another = their_ids.get(each.number - 1, each.parent_id) != each.parent_id
        if is_another or follows_another:
            return each.number
    return None


def disputed_tags(ours: Store, theirs: Store) -> list[Path]:
    """Our tags whose names they use otherwise. Some file systems ignore case."""
    taken = {
        name.lower(): (name, tagged_snapshot(theirs, path).snapshot_id)
        for name, path in tag_paths(theirs).items()
    }
    return [
        path
        for name, path in tag_paths(ours).items()
        if name.lower() in taken
        and taken[name.lower()] != (name, tagged_snapshot(ours, path).snapshot_id)
    ]


def add_missing(source: Store, target: Store) -> Added:
    """Objects go first and manifests in order, so an interruption leaves whole snapshots."""
    used = {path for each in _snapshots(source) for path in source.paths_of(each.contents.tables)}
    n_objects = _copy_missing(sorted(used), target.objects)
    n_snapshots = _copy_missing(source.manifest_paths(), target.manifests)
    n_tags = _copy_missing(list(tag_paths(source).values()), target.tags)
    return Added(n_snapshots, n_tags, n_objects)


def set_aside(ours: Store, aside: Store, fork: int | None, disputed: list[Path]) -> None:
    """Copies the whole lake, and only then takes from ours what stands in the way."""
    add_missing(ours, aside)
    manifests = [path for path in ours.manifest_paths() if fork and int(path.stem) >= fork]
    for path in tag_paths(ours).values():
        if path in disputed or ours.manifest_path(tagged_snapshot(ours, path).number) in manifests:
            path.unlink()
    for path in reversed(manifests):
        path.unlink()


def _snapshots(store: Store) -> list[Snapshot]:
    return [store.read_manifest(path) for path in store.manifest_paths()]


def _copy_missing(paths: list[Path], folder: Path) -> int:
    missing = [path for path in paths if not (folder / path.name).exists()]
    for path in missing:
        copy_whole(path, folder / path.name)
    return len(missing)
