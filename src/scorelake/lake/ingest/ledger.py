"""The `source_files` table: every version of every log that the lake has taken in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from scorelake.schemas import fingerprint

CURRENT = "current"
SUPERSEDED = "superseded"


@dataclass(slots=True)
class SourceFile:
    source_path: str
    reading_id: str
    sha256: str
    companions: list[str]
    """Each as `sha256 name`, the way `sha256sum` prints it."""
    reader: str
    reader_version: int
    options_hash: str
    supplied: str
    snapshot_number: int
    read_at: datetime
    state: str = CURRENT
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

    def was_moved_to(self, found: "SourceFile", facts_in_path: Sequence[str]) -> bool:
        """Readers differ in which companions they take, so only a rival of one tells against it.

        Equal bytes are not enough: two runs of HELM, say, have the same `run_spec.json`.
        """
        own, other = set(self.companions), set(found.companions)
        are_rivals = _names(own - other) & _names(other - own)
        reading = (self.companions, self.reader, self.reader_version, self.options_hash)
        is_alike = self.reading_id == reading_id(found.sha256, *reading, facts_in_path)
        return is_alike and not are_rivals


def reading_id(
    sha256: str | None,
    companions: Sequence[str],
    reader: str,
    reader_version: int,
    options_hash: str,
    facts_in_path: Sequence[str],
) -> str:
    return fingerprint(sha256, companions, reader, reader_version, options_hash, *facts_in_path)


def _names(companions: Iterable[str]) -> set[str]:
    return {each.partition("  ")[2] for each in companions}


def current_files(ledger: Iterable[SourceFile]) -> dict[str, SourceFile]:
    """By path."""
    return {entry.source_path: entry for entry in ledger if entry.state == CURRENT}


def updated(
    ledger: list[SourceFile],
    found: Iterable[SourceFile],
    facts_by_path: Mapping[str, Sequence[str]],
    snapshot_number: int,
) -> list[SourceFile]:
    """The ledger after a scan that could read the logs in `found`. Nothing is ever dropped.

    New content at a path supersedes the old. Content that is current under another path is a
    copy, which adds nothing, or was moved, which changes its path. A log that was moved and is
    read by another version of its reader supersedes its earlier reading.
    """
    history = [entry for entry in ledger if entry.state != CURRENT]
    current = current_files(ledger)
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

    arrived = defaultdict(list)
    for each in arrivals:
        arrived[each.sha256].append(each)
    for path in current.keys() - found_by_path.keys():
        left = current[path]
        reread = (e for e in arrived[left.sha256] if e.reader_version != left.reader_version)
        if any(left.was_moved_to(each, facts_by_path[each.source_path]) for each in reread):
            del current[path]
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
