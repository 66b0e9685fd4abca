"""What each file is: its checksum and its reader. Remembered until the file changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import msgspec

from scorelake.errors import LogError
from scorelake.lake.ingest.refusals import Refusal, reading_conditions, refusal_for
from scorelake.lake.ingest.scan import Logs, Stamp, stamp_of
from scorelake.lake.ingest.workers import Progress, Workers, WorkersWithChore, map_batches
from scorelake.lake.store import Store, sha256_of
from scorelake.readers import registry
from scorelake.readers.files import STILL_WRITING, LogFile, name_as_text
from scorelake.readers.limits import Limits

CACHE = "identities.json"
READING_MODULE = "scorelake.lake.ingest.read"
"""It imports Polars and PyArrow, which commands that only check a file must not wait for."""
DATA_SUFFIXES = (".json", ".jsonl", ".eval", ".csv", ".tsv", ".xlsx", ".xls", ".parquet")


class Identity(msgspec.Struct, frozen=True, array_like=True, gc=False):
    stamp: Stamp
    sha256: str | None
    reader: str | None = None
    refusal: Refusal | None = None
    """Why a file that looks like results has no reader."""
    is_side_file: bool = False

    @property
    def is_lasting(self) -> bool:
        return self.refusal is None or self.refusal.is_lasting


@dataclass(frozen=True)
class _Cache:
    conditions: str
    identities: dict[str, Identity]


class Checksums:
    """Of files as they are now. One that a build has seen unchanged is not read again."""

    def __init__(self, stores: Sequence[Store], limits: Limits) -> None:
        self._stores, self._limits = stores, limits

    def of(self, path: Path) -> str | None:
        stamp = stamp_of(path)
        if stamp is None:
            return None
        known = self._known.get(name_as_text(str(path)))
        if known is None or known.stamp != stamp or known.sha256 is None:
            known = _identify(LogFile(path, self._limits), stamp)
        return known.sha256

    @cached_property
    def _known(self) -> dict[str, Identity]:
        """Unlike a file's reader, its checksum outlasts an upgrade or a change of the limits."""
        return {name: each for at in self._stores for name, each in _cache(at).identities.items()}


def identify_files(
    store: Store, files: dict[Path, Stamp], limits: Limits, workers: Workers, progress: Progress
) -> dict[Path, Identity]:
    if not files:
        return {}
    conditions = reading_conditions(limits)
    remembered = _remembered(store, conditions)
    known, jobs = {}, []
    for path, stamp in files.items():
        identity = remembered.get(name_as_text(str(path)))
        if identity is None or identity.stamp != stamp:
            identity = Identity(stamp, None)  # it keeps the file's place in the order
            jobs.append(((path, stamp), stamp.n_bytes))
        known[path] = identity
    for batch in map_batches(workers, partial(_identify_batch, limits), jobs, "Checking", progress):
        known |= batch
        remembered |= {name_as_text(str(at)): e for at, e in batch.items() if e.is_lasting}
    if jobs:
        store.write_local(CACHE, msgspec.json.encode(_Cache(conditions, remembered)))
    return known


@contextmanager
def head_start(logs: Logs, chore: Callable[[], object]) -> Iterator[None]:
    """This machine's workers identify the files during the chore, and stay to read them."""

    def get_ready() -> None:
        logs.pool.preload(READING_MODULE)
        chore()

    with closing(logs.pool):
        if logs.scheduler is None:
            store, workers = logs.sources.project.store, WorkersWithChore(logs.pool, get_ready)
            try:
                identify_files(store, logs.fetched, logs.sources.limits, workers, logs.progress)
            except Exception:  # the step that takes the logs in meets it again, and reports it
                logs.pool.close()
        yield


def _cache(store: Store) -> _Cache:
    return store.read_local(CACHE, _Cache) or _Cache("", {})


def _remembered(store: Store, conditions: str) -> dict[str, Identity]:
    cache = _cache(store)
    return cache.identities if cache.conditions == conditions else {}


def _identify_batch(limits: Limits, files: list[tuple[Path, Stamp]]) -> dict[Path, Identity]:
    return {path: _identify(LogFile(path, limits), stamp) for path, stamp in files}


def _identify(file: LogFile, stamp: Stamp) -> Identity:
    from scorelake.readers.formats.score_table.advice import needed_mapping

    is_data = file.suffix in DATA_SUFFIXES
    sha256 = None
    try:
        file.limits.check_file(stamp.n_bytes)
        sha256 = sha256_of(file.path)
        reader = registry.reader_for(file) if file.head else None
        if reader:
            return Identity(stamp, sha256, reader=reader.name)
        if registry.is_side_file(file):
            return Identity(stamp, sha256, is_side_file=True)
        if not file.head:
            raise LogError("is empty.", fix=STILL_WRITING)
        if reason := registry.explain_stray(file):
            raise LogError(reason)
        raise needed_mapping(file) or LogError("is in no format that scorelake reads.")
    except Exception as error:  # one strange file must not hold back all the others
        refusal = refusal_for(error, file, "a reader that was looking at it")
    is_named = is_data or refusal.settings or not refusal.is_lasting
    return Identity(stamp, sha256, refusal=refusal if is_named else None)
