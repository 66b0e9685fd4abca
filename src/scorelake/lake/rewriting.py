"""Stores a table's new version in few new bytes: an object whose rows all remain is used again.

Otherwise every build would add a whole copy of each table, and a lake would grow quadratically.
"""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

from scorelake.lake.frames import read_frame, require_contract, scan_frame, store_frame
from scorelake.lake.snapshots import Objects, StoredObject
from scorelake.lake.store import Store
from scorelake.schemas import contract

LEAST_ROWS = 256
"""A smaller object is written again together with the new rows, so that files do not pile up."""
MOST_OBJECTS = 64
PARTS = 8
"""Many rows go into this many objects, so that a change to one row costs one of them."""


def store_version(
    store: Store,
    table: str,
    rows: pl.DataFrame,
    earlier: Mapping[StoredObject, Path],
    is_taken_over: pl.Expr,
) -> Objects:
    """The new version has these rows, and those of the `earlier` objects that are taken over."""
    require_contract(table, rows)
    objects = tuple(earlier)
    replaced = (
        scan_frame(table, [*earlier.values()]).with_row_index().filter(~is_taken_over).collect()
    )
    ends = np.cumsum([each.n_rows for each in objects], dtype=np.int64)
    owner = np.searchsorted(ends, replaced.drop_in_place("index").to_numpy(), side="right")
    hashes, former_hashes = rows.hash_rows(), replaced.hash_rows()
    broken = set(owner[~former_hashes.is_in(hashes.implode()).to_numpy()])
    if earlier and not broken and rows.height == replaced.height:
        return objects

    n_rows = sum(each.n_rows for each in objects) - replaced.height + rows.height
    least_rows = max(LEAST_ROWS, n_rows // MOST_OBJECTS)
    kept = {at: e for at, e in enumerate(objects) if at not in broken and e.n_rows >= least_rows}
    added = rows.filter(~hashes.is_in(former_hashes.filter(np.isin(owner, list(kept))).implode()))
    given_up = [path for at, path in enumerate(earlier.values()) if at not in kept]
    taken_over = read_frame(table, given_up).filter(is_taken_over)
    rest = pl.concat([added, taken_over]).sort(contract(table).key)
    rows_per_object = max(4 * LEAST_ROWS, math.ceil(n_rows / PARTS))
    parts = list(rest.iter_slices(rows_per_object)) or ([] if kept else [rest])
    return (*kept.values(), *(store_frame(store, table, part) for part in parts))
