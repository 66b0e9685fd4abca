"""Tells a copy of a table from a twin: the same bytes, to which another path gives other runs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from scorelake.lake.cache import CacheSection
from scorelake.lake.ingest.identify import Identity
from scorelake.lake.ingest.ledger import SourceFile
from scorelake.lake.tables import Tables
from scorelake.readers.reader import Log, Reader
from scorelake.schemas import LoggedRun, fingerprint

RUNS_OF_TWINS = CacheSection("runs of twins", str)
STORED_RUNS = "select reading_id, list(run_id) from logged_runs group by all"


class Twins:
    """Only reading a table shows what its path adds, so that waits until its bytes recur."""

    def __init__(
        self,
        identities: Mapping[Path, Identity],
        ledger: Sequence[SourceFile],
        published: Tables,
    ) -> None:
        self._identities = identities
        self._ledger = ledger
        self._published = published

    def reading_id(self, entry: SourceFile, reader: Reader, log: Log) -> str:
        """The entry's own, unless that could stand for other runs than the table has here."""
        if not self._is_also_elsewhere(entry):
            return entry.reading_id
        runs = self._published.cache.one(
            RUNS_OF_TWINS, entry.source_path, entry.reading_id, lambda: _runs_in(reader, log)
        )
        if runs == _as_one(self._stored_runs.get(entry.reading_id, ())):
            return entry.reading_id
        return fingerprint(entry.reading_id, runs)

    def _is_also_elsewhere(self, entry: SourceFile) -> bool:
        """Logs that are gone or overwritten count too, since their readings are used again."""
        other_paths = self._stored_paths[entry.sha256] - {entry.source_path}
        return bool(other_paths) or self._n_files[entry.sha256] > 1

    @cached_property
    def _n_files(self) -> Counter[str | None]:
        return Counter(identity.sha256 for identity in self._identities.values())

    @cached_property
    def _stored_paths(self) -> Mapping[str, set[str]]:
        paths = defaultdict(set)
        for entry in self._ledger:
            paths[entry.sha256].add(entry.source_path)
        return paths

    @cached_property
    def _stored_runs(self) -> Mapping[str, list[str]]:
        return dict(self._published.execute(STORED_RUNS).fetchall())


def _runs_in(reader: Reader, log: Log) -> str:
    """A table's run ids hold the model, the benchmark and the date, wherever those came from."""
    try:
        return _as_one(each.run_id for each in reader.read(log) if isinstance(each, LoggedRun))
    except Exception:  # it is then read under its own path, and the refusal says why
        return ascii(log.file.path)


def _as_one(run_ids: Iterable[str]) -> str:
    return fingerprint(sorted(set(run_ids)))
