"""Tells a copy of a table from a twin: the same bytes, to which another path gives other names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from scorelake.lake.cache import CacheSection
from scorelake.lake.ingest.identify import Identity
from scorelake.lake.ingest.ledger import SourceFile
from scorelake.lake.project import Project
from scorelake.lake.tables import Tables
from scorelake.readers.path_names import NAMED_AFTER_PATH
from scorelake.readers.reader import Log, Reader
from scorelake.schemas import Finding

NAMINGS = CacheSection("names from paths", list[str])


class Twins:
    """Only reading a table shows whether its path names it, so that waits until bytes recur."""

    def __init__(
        self,
        identities: Mapping[Path, Identity],
        ledger: Sequence[SourceFile],
        project: Project,
        published: Tables,
    ) -> None:
        self._identities = identities
        self._ledger = ledger
        self._project = project
        self._published = published

    def facts_in_path(self, entry: SourceFile, reader: Reader, log: Log) -> list[str]:
        """What keeps the table apart from others that would have its `reading_id`."""
        if self._paths_by_checksum[entry.sha256] == {log.file.path}:
            return []
        stored = self._stored_namings.get(entry.reading_id)
        if stored == set():
            return []
        namings = self._published.cache.one(
            NAMINGS, entry.source_path, entry.reading_id, lambda: _namings(reader, log)
        )
        return [] if set(namings) == stored else namings

    @cached_property
    def _paths_by_checksum(self) -> Mapping[str | None, set[Path]]:
        """Logs that are gone or overwritten count too, since their readings are used again."""
        paths: dict[str | None, set[Path]] = defaultdict(set)
        for path, identity in self._identities.items():
            paths[identity.sha256].add(path)
        for entry in self._ledger:
            paths[entry.sha256].add(self._project.locate(entry.source_path))
        return paths

    @cached_property
    def _stored_namings(self) -> Mapping[str, set[str]]:
        """For every reading in the lake."""
        namings: dict[str, set[str]] = {entry.reading_id: set() for entry in self._ledger}
        query = "select reading_id, message from logged_findings where kind = $kind"
        found = self._published.execute(query, {"kind": NAMED_AFTER_PATH})
        for reading, message in found.fetchall():
            namings.setdefault(reading, set()).add(message)
        return namings


def _namings(reader: Reader, log: Log) -> list[str]:
    """The findings that say which names the path gave."""
    try:
        findings = (each for each in reader.read(log) if isinstance(each, Finding))
        return sorted({each.message for each in findings if each.kind == NAMED_AFTER_PATH})
    except Exception:  # it is then read under its own path, and the refusal says why
        return [ascii(log.file.path)]
