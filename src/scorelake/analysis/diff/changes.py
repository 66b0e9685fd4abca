"""The rows of a diff."""

from dataclasses import dataclass
from typing import Literal

from scorelake.lake.snapshots import Snapshot

Kind = Literal["setting", "index_file", "run", "score", "index_score", "index"]


@dataclass(frozen=True, kw_only=True)
class Change:
    kind: Kind
    change: str
    """What happened, such as added, restated, withdrawn or moved."""
    cause: str
    name: str | None = None
    """The setting, or the index as NAME@VERSION."""
    model: str | None = None
    benchmark: str | None = None
    benchmark_version: str | None = None
    old_value: float | None = None
    new_value: float | None = None
    is_fraction: bool | None = None
    old_rank: int | None = None
    new_rank: int | None = None
    old_setting: str | None = None
    new_setting: str | None = None
    n_shared_models: int | None = None
    n_pairs: int | None = None
    n_flipped_pairs: int | None = None
    old_run_id: str | None = None
    new_run_id: str | None = None
    source_path: str | None = None


@dataclass(frozen=True)
class Diff:
    old: Snapshot
    new: Snapshot
    summary: str
    changes: list[Change]

    def of_kind(self, *kinds: Kind) -> list[Change]:
        return [change for change in self.changes if change.kind in kinds]
