"""A series is one run's attempts on one metric."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scorelake.analysis.series.item_sets import TRAITS, Hashes, ItemSet, item_labels
from scorelake.analysis.series.scanning import Columns, scan_runs
from scorelake.lake.cache import CacheSection
from scorelake.lake.tables import Tables
from scorelake.schemas import Formula
from scorelake.stats.arrays import Flags, Floats

ARRAYS = {
    "value": np.float64,
    "reply": np.uint64,
    "trimmed_reply": np.uint64,
    "ended_normally": np.bool_,
    "is_left_out": np.bool_,
    "counts": np.float64,
    "mark": np.uint8,
}
NO_GRADE, NOT_SAID, ANSWERED, DECLINED = range(4)
Cached = tuple[str, Formula | None, dict[str, bytes]]
"""A series as the cache holds it: the id of its item set, its formula and its arrays."""

RUNS = CacheSection("series", dict[str, Cached])
ITEM_SETS = CacheSection("item sets", dict[str, bytes])
ITEM_SETS_HELD = 256


class Series(Struct, kw_only=True):
    items: ItemSet
    item_set_id: str
    value: Floats
    """NaN where the attempt got no score."""
    reply: Hashes
    trimmed_reply: Hashes
    """Without the white space around it, which a scorer may mind. A blank one is 0."""
    ended_normally: Flags
    is_left_out: Flags
    formula: Formula | None
    """Where there is one, the attempts have counts and no values."""
    counts: Floats | None = None
    """Those of one attempt after another."""
    mark: NDArray[np.uint8] | None = None
    """From NO_GRADE to DECLINED. None where the log says of no attempt whether it was declined."""

    @property
    def key(self) -> Hashes:
        """The item of each attempt, by its content where that is known."""
        return self.items.key[self.items.positions]


def load_series(tables: Tables, run_ids: Iterable[str]) -> Iterator[tuple[str, dict[str, Series]]]:
    """Each run with its series by metric, one at a time and in any order."""
    stamps = {run_id: tables.readings[run_id] for run_id in run_ids}
    loader = _Loader(tables)
    for run_id, by_metric in tables.cache.each(RUNS, stamps, loader.scan):
        if not all(loader.find(item_set_id) for item_set_id, _, _ in by_metric.values()):
            ((_, by_metric),) = loader.scan([run_id])  # the cache has lost one of its item sets
        yield run_id, {metric: loader.series(*cached) for metric, cached in by_metric.items()}
        if len(loader.item_sets) >= ITEM_SETS_HELD:
            loader.item_sets.clear()


class _Loader:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.item_sets: dict[str, ItemSet] = {}
        """The latest few, by a hash of what they were made from."""

    def scan(self, run_ids: list[str]) -> Iterator[tuple[str, dict[str, Cached]]]:
        for run_id, by_metric in scan_runs(self._tables, run_ids):
            yield run_id, {metric: self._cached(run_id, each) for metric, each in by_metric.items()}

    def series(self, item_set_id: str, formula: Formula | None, arrays: dict[str, bytes]) -> Series:
        own: dict[str, Any] = {name: np.frombuffer(arrays[name], ARRAYS[name]) for name in arrays}
        items = self.item_sets[item_set_id]
        return Series(items=items, item_set_id=item_set_id, formula=formula, **own)

    def find(self, item_set_id: str) -> ItemSet | None:
        if item_set_id not in self.item_sets:
            for _, columns in self._tables.cache.recall(ITEM_SETS, {item_set_id: ""}):
                self.item_sets[item_set_id] = ItemSet.from_bytes(columns)
        return self.item_sets.get(item_set_id)

    def _cached(self, run_id: str, columns: Columns) -> Cached:
        traits = np.array([columns[name] for name in TRAITS])
        item_set_id = sha256(traits.data).hexdigest()
        if not self.find(item_set_id):
            items = ItemSet.of_attempts(traits, lambda: item_labels(self._tables, [run_id]))
            self._tables.cache.keep(ITEM_SETS, item_set_id, "", items.to_bytes())
            self.item_sets[item_set_id] = items
        formula = Formula(columns["formula"][0]) if "formula" in columns else None
        arrays = {name: columns[name].tobytes() for name in ARRAYS if name in columns}
        if columns["mark"].max() <= NOT_SAID:
            del arrays["mark"]
        return item_set_id, formula, arrays
