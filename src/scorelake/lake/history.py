"""Finds a snapshot of a lake."""

from scorelake.errors import LakeError
from scorelake.lake.snapshots import Snapshot
from scorelake.lake.store import Store


def newest_snapshot(store: Store) -> Snapshot:
    snapshot = store.newest()
    if snapshot is None:
        fix = "Run `scorelake build` there first, or name another project with --project."
        raise LakeError("holds no lake yet.", str(store.folder.parent), fix)
    return snapshot
