"""Opens a log again for its text, and only if its bytes are the ones that the lake read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from scorelake.errors import LogError
from scorelake.lake.ingest.identify import Checksums
from scorelake.lake.ingest.ledger import SourceFile
from scorelake.lake.ingest.scan import Sources, Stamp, stamp_of
from scorelake.lake.ingest.spellings import as_stored, stored_id
from scorelake.readers.files import Listing, LogFile, name_as_text
from scorelake.readers.reader import Log, Reader, TableOptions
from scorelake.readers.registry import reader_named
from scorelake.schemas import Attempt, LoggedRun

Cause = Literal["gone", "changed", "unreadable"]
AttemptKey = tuple[str, int, str]
"""The item's id, the attempt's number and the metric, as the lake spells them."""


@dataclass(frozen=True)
class LostFile:
    """A file whose text cannot be shown."""

    path: str
    cause: Cause
    sha256: str

    @classmethod
    def of(cls, entry: SourceFile, cause: Cause) -> "LostFile":
        return cls(entry.source_path, cause, entry.sha256)


@dataclass
class ReopenedLog:
    entry: SourceFile
    reader: Reader | None = None
    log: Log | None = None
    lost: list[LostFile] = field(default_factory=list)
    """Its other files may still be read."""
    _stamps: dict[Path, Stamp | None] = field(default_factory=dict)
    _runs: dict[str, Sequence[Attempt]] | None = None

    def attempts(
        self, run_id: str, benchmark: str | None, places: Sequence[int | None]
    ) -> dict[AttemptKey, Attempt]:
        """At least those at the places, with their text. Without places, the log is read whole."""
        try:
            found = {
                (stored_id(each.item_id), each.attempt, as_stored(each.metric)): each
                for each in self._read(run_id, benchmark, places)
            }
        except (LogError, OSError):
            return self._given_up("unreadable")
        if any(stamp_of(path) != stamp for path, stamp in self._stamps.items()):
            return self._given_up("changed")
        return found

    def _read(
        self, run_id: str, benchmark: str | None, places: Sequence[int | None]
    ) -> Iterable[Attempt]:
        if self.reader is None or self.log is None:
            return ()
        is_same_reader = self.reader.version == self.entry.reader_version
        if self.reader.read_at and is_same_reader and None not in places:
            rising = sorted({place for place in places if place is not None})
            return self.reader.read_at(self.log, benchmark, rising)
        if self._runs is None:
            runs = (each for each in self.reader.read(self.log) if isinstance(each, LoggedRun))
            self._runs = {run.run_id: run.attempts for run in runs}
        return self._runs.get(run_id, ())

    def _given_up(self, cause: Cause) -> dict[AttemptKey, Attempt]:
        self.log = None
        self.lost.append(LostFile.of(self.entry, cause))
        return {}


def reopen(entry: SourceFile, sources: Sources, checksums: Checksums) -> ReopenedLog:
    path, reader = sources.project.locate(entry.source_path), reader_named(entry.reader)
    stamps = {path: stamp_of(path)}
    if reader is None:
        return ReopenedLog(entry, lost=[LostFile.of(entry, "unreadable")])
    if checksums.of(path) != entry.sha256:
        return ReopenedLog(entry, lost=[LostFile.of(entry, "changed" if path.exists() else "gone")])

    parts = reader.companions(path, Listing(sources.limits))
    stamps |= {part: stamp_of(part) for part in parts}
    listed = {part: f"{checksums.of(part)}  {name_as_text(part.name)}" for part in parts}
    stored = set(entry.companions)
    intact = [LogFile(part, sources.limits) for part in parts if listed[part] in stored]
    source = sources.holding(path)
    options = source.table_options() if source and reader.uses_table_options else TableOptions()
    log = Log(
        sources.file_at(path),
        intact,
        options,
        sources.cluster_keys,
        keeps_text=True,
        human_metrics=sources.human_metrics,
    )
    return ReopenedLog(entry, reader, log, list(_lost_parts(entry, listed, sources)), stamps)


def _lost_parts(entry: SourceFile, listed: dict[Path, str], sources: Sources) -> Iterator[LostFile]:
    stored, folder = set(entry.companions), sources.project.locate(entry.source_path).parent
    changed = {name_as_text(part.name): part for part in listed if listed[part] not in stored}
    for each in sorted(stored - set(listed.values())):
        sha256, _, name = each.partition("  ")
        path = sources.project.show(changed.get(name, folder / name))
        yield LostFile(path, "changed" if name in changed else "gone", sha256)
