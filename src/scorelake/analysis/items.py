"""The items of chosen runs as arrays, with repeats averaged."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorelake.analysis.queries import query
from scorelake.lake.tables import Tables
from scorelake.stats.arrays import Flags, Floats, Integers

Hashes = NDArray[np.uint64]


class RunItems(NamedTuple):
    run_id: str
    metric: str | None = None
    """None where only the identity of the items is wanted."""
    prefix: str = ""
    """Keeps the items of a group's members apart."""


Selection = tuple[RunItems, ...]


@dataclass(frozen=True)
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
    label: NDArray[np.object_]
    """The ids as text, where they were asked for."""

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
        return item_means(self.total, self.n_scored, self.n_attempts, failure_value)

    def cluster_codes(self) -> Integers | None:
        if not self.cluster.any():
            return None
        return np.where(self.cluster > 0, self.cluster, self.item).view(np.int64)


def item_means(
    total: Floats, n_scored: Integers, n_attempts: Integers, failure_value: float | None
) -> Floats:
    """The failure policy: a failed attempt scores `failure_value`, or with None is left out."""
    if failure_value is None:
        return total / n_scored
    return (total + (n_attempts - n_scored) * failure_value) / n_attempts


def load_items(
    tables: Tables, selections: Sequence[Selection], with_labels: bool = False
) -> list[Items]:
    if not selections:
        return []
    wanted = [(number, run) for number, runs in enumerate(selections) for run in runs]
    parameters = {
        "selections": [number for number, _ in wanted],
        "run_ids": [run.run_id for _, run in wanted],
        "metrics": [run.metric for _, run in wanted],
        "prefixes": [run.prefix for _, run in wanted],
    }
    shown = "*" if with_labels else "* replace (false as label)"
    statement = f"select {shown} from ({query('selected_items')})"
    columns = tables.db.execute(statement, parameters).fetchnumpy()
    ends = np.searchsorted(np.asarray(columns.pop("selection")), np.arange(len(selections) + 1))
    everything = Items(**{name: np.asarray(values) for name, values in columns.items()})
    return [everything[start:end] for start, end in zip(ends, ends[1:], strict=False)]
