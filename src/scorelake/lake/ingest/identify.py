"""What each file is: its checksum and its reader. Remembered until the file changes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from scorelake.errors import LogError
from scorelake.lake.ingest.scan import Stamp
from scorelake.lake.ingest.workers import Progress, map_batches
from scorelake.lake.store import Store
from scorelake.readers import registry
from scorelake.readers.files import LogFile

CACHE = "identities.json"
DATA_SUFFIXES = (".json", ".jsonl", ".eval", ".csv", ".tsv", ".xlsx", ".xls", ".parquet")


@dataclass(frozen=True)
class Identity:
    stamp: Stamp
    sha256: str | None
    reader: str | None = None
    refusal: str | None = None
    """Why a file that looks like results has no reader."""
    is_side_file: bool = False


@dataclass(frozen=True)
class _Cache:
    code_version: str
    identities: dict[str, Identity]


def identify_files(
    store: Store, files: dict[Path, Stamp], code_version: str, progress: Progress
) -> dict[Path, Identity]:
    remembered = _remembered(store, code_version)
    known = {
        path: identity
        for path, stamp in files.items()
        if (identity := remembered.get(str(path))) and identity.stamp == stamp and identity.sha256
    }
    jobs = [((path, stamp), stamp.n_bytes) for path, stamp in files.items() if path not in known]
    for batch in map_batches(_identify_batch, jobs, "Checking", progress):
        known.update(batch)
    if jobs:
        cache = _Cache(code_version, remembered | {str(path): known[path] for path in files})
        store.write_local(CACHE, msgspec.json.encode(cache))
    return {path: known[path] for path in files}


def _remembered(store: Store, code_version: str) -> dict[str, Identity]:
    try:
        cache = msgspec.json.decode((store.local / CACHE).read_bytes(), type=_Cache)
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    return cache.identities if cache.code_version == code_version else {}


def _identify_batch(files: list[tuple[Path, Stamp]]) -> dict[Path, Identity]:
    return {path: _identify(LogFile(path), stamp) for path, stamp in files}


def _identify(file: LogFile, stamp: Stamp) -> Identity:
    try:
        with file.path.open("rb") as stream:
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        return Identity(stamp, None, refusal=f"cannot be opened: {error.strerror}.")
    is_data = file.suffix in DATA_SUFFIXES
    if stamp.n_bytes == 0:
        return Identity(stamp, sha256, refusal="is empty." if is_data else None)
    try:
        reader = registry.reader_for(file)
        if reader:
            return Identity(stamp, sha256, reader=reader.name)
        if registry.is_side_file(file):
            return Identity(stamp, sha256, is_side_file=True)
        refusal = registry.explain_stray(file) or "is in no format that scorelake reads."
    except LogError as error:
        refusal = error.as_sentences()
    return Identity(stamp, sha256, refusal=refusal if is_data else None)
