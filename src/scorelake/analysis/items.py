"""The items of chosen runs as arrays, with repeats averaged."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np

from scorelake.analysis.series.item_sets import TRAITS, Hashes, mixed
from scorelake.analysis.series.loading import Series, load_series
from scorelake.lake.tables import Tables
from scorelake.schemas import hash_text
from scorelake.stats.arrays import Flags, Floats, Integers

HASHES = ("item", *TRAITS)
SUMS = ("total", "n_scored", "n_attempts")


class RunItems(NamedTuple):
    run_id: str
    metric: str | None = None
    """None where only the identity of the items is wanted."""
    prefix: str = ""
    """Keeps the items of a group's members apart."""


Selection = tuple[RunItems, ...]


@dataclass(slots=True)
class Items:
    """In the order of `item`, so equal item sets line up. In a hash, 0 means unknown."""

    item: Hashes
    id: Hashes
    content: Hashes
    question: Hashes
    answer_key: Hashes
    cluster: Hashes
    total: Floats
    n_scored: Integers
    n_attempts: Integers

    @classmethod
    def of(cls, series: Series) -> "Items":
        items, values = series.items, series.value
        failed = np.isnan(values)
        n_scored = items.n_attempts
        if failed.any():
            n_scored = n_scored - np.bincount(items.positions[failed], minlength=len(n_scored))
            values = np.where(failed, 0.0, values)
        return cls(
            item=items.item,
            id=items.id,
            content=items.content,
            question=items.question,
            answer_key=items.answer_key,
            cluster=items.cluster,
            total=np.asarray(np.bincount(items.positions, weights=values), np.float64),
            n_scored=n_scored,
            n_attempts=items.n_attempts,
        )

    def __len__(self) -> int:
        return len(self.item)

    def __getitem__(self, rows: slice | Flags | Integers) -> "Items":
        return Items(*(getattr(self, each.name)[rows] for each in fields(self)))

    @property
    def has_content(self) -> bool:
        return bool(self.content.all())

    def scored(self, failure_value: float | None) -> "Items":
        """Where failures are left out, so is an item that has nothing else."""
        return self if failure_value is not None else self[self.n_scored > 0]

    def values(self, failure_value: float | None) -> Floats:
        """The failure policy: a failed attempt scores `failure_value`, or with None is left out."""
        if failure_value is None:
            return self.total / self.n_scored
        return (self.total + (self.n_attempts - self.n_scored) * failure_value) / self.n_attempts

    def cluster_codes(self) -> Integers | None:
        if not self.cluster.any():
            return None
        return np.where(self.cluster > 0, self.cluster, self.item).view(np.int64)


def load_items(tables: Tables, selections: Sequence[Selection]) -> list[Items]:
    run_ids = {run.run_id for selection in selections for run in selection}
    by_run = dict(load_series(tables, run_ids))
    return [
        _pooled(
            [
                _prefixed(Items.of(series), run.prefix)
                for run in sorted(selection)
                for metric, series in by_run[run.run_id].items()
                if run.metric in (None, metric)
            ]
        )
        for selection in selections
    ]


def _prefixed(items: Items, prefix: str) -> Items:
    if not prefix:
        return items
    salt = np.uint64(int(hash_text(prefix), 16))
    salted: dict[str, Any] = {name: mixed(getattr(items, name), salt) for name in HASHES}
    return replace(items, **salted)[np.argsort(salted["item"])]


def _pooled(repeats: list[Items]) -> Items:
    if len(repeats) == 1:
        return repeats[0]
    if not repeats:
        hashes, counts = np.zeros(0, np.uint64), np.zeros(0, np.int64)
        return Items(hashes, hashes, hashes, hashes, hashes, hashes, np.zeros(0), counts, counts)
    joined = {
        name: np.concatenate([getattr(each, name) for each in repeats]) for name in HASHES + SUMS
    }
    order = np.argsort(joined["item"], kind="stable")
    _, starts = np.unique(joined["item"][order], return_index=True)
    return Items(
        **{name: np.maximum.reduceat(joined[name][order], starts) for name in HASHES},
        **{name: np.add.reduceat(joined[name][order], starts) for name in SUMS},
    )
