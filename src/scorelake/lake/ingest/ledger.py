"""The `source_files` table: every version of every log that the lake has taken in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

CURRENT = "current"
SUPERSEDED = "superseded"


@dataclass(frozen=True, kw_only=True)
class SourceFile:
    source_path: str
    reading_id: str
    state: str = CURRENT
    sha256: str
    companions: list[str]
    """Each as `sha256 name`, the way `sha256sum` prints it."""
    reader: str
    reader_version: int
    options_hash: str
    supplied: str
    snapshot_number: int
    read_at: datetime
    superseded_in: int | None = None

    def covers(self, found: "SourceFile") -> bool:
        """Whether `found` holds nothing new. Companions that were deleted take nothing away."""
        is_read_alike = (self.reader, self.reader_version, self.options_hash) == (
            found.reader,
            found.reader_version,
            found.options_hash,
        )
        has_no_new_part = self.sha256 == found.sha256 and {*found.companions} <= {*self.companions}
        return is_read_alike and has_no_new_part


@dataclass(frozen=True)
class Intake:
    n_read: int
    reading_ids: Mapping[Path, str]
    """For each log that the lake now holds, whether or not it was read this time."""


def updated(
    ledger: list[SourceFile], found: Iterable[SourceFile], snapshot_number: int
) -> list[SourceFile]:
    """The ledger after a scan that could read the logs in `found`. Nothing is ever dropped.

    New content at a path supersedes the old. Content that is current under another path is a
    copy, which adds nothing, or was moved, which changes its path. A log that was moved and is
    read by another version of its reader supersedes its earlier reading.
    """
    history = [entry for entry in ledger if entry.state != CURRENT]
    current = {entry.source_path: entry for entry in ledger if entry.state == CURRENT}
    found_by_path = {each.source_path: each for each in found}

    arrivals = []
    for path, each in found_by_path.items():
        known = current.get(path)
        if known and known.covers(each):
            continue
        if known:
            del current[path]
            history.append(replace(known, state=SUPERSEDED, superseded_in=snapshot_number))
        arrivals.append(each)

    arrived = {each.sha256: each for each in arrivals}
    for path in current.keys() - found_by_path.keys():
        moved = arrived.get(current[path].sha256)
        if moved and moved.reader_version != current[path].reader_version:
            left = current.pop(path)
            history.append(replace(left, state=SUPERSEDED, superseded_in=snapshot_number))

    holders = {entry.reading_id: entry for entry in current.values()}
    for each in arrivals:
        holder = holders.get(each.reading_id)
        if holder and holder.source_path in found_by_path:
            continue
        if holder:
            del current[holder.source_path]
            each = replace(holder, source_path=each.source_path, supplied=each.supplied)
        current[each.source_path] = holders[each.reading_id] = each
    return [*history, *current.values()]
