"""Why a file was not read, remembered so that it is not parsed again while nothing has changed."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from scorelake.errors import LogError, NeedsMapping
from scorelake.lake.code_version import code_version
from scorelake.lake.ingest.spellings import as_stored
from scorelake.lake.store import Store
from scorelake.readers.files import STILL_WRITING, LogFile
from scorelake.readers.limits import Limits
from scorelake.schemas import fingerprint

CACHE = "refusals.json"


@dataclass(frozen=True)
class Refusal:
    reason: str
    """The rest of a sentence that starts with the file's name."""
    is_lasting: bool = True
    """False where the machine is at fault, so that another try may succeed."""
    settings: str | None = None
    """Those of a source that would read it, as the inside of a YAML flow mapping."""


CHANGED = Refusal(f"changed while it was being read. {STILL_WRITING}", is_lasting=False)


def refusal_for(error: Exception, file: LogFile, culprit: str) -> Refusal:
    """An unexpected error's own message is left out, since it could quote anything in the file."""
    match error:
        case LogError():
            is_elsewhere = error.where not in (None, file.path.name)
            lead = f"needs {error.where}, which " if is_elsewhere else ""
            settings = as_stored(error.settings) if isinstance(error, NeedsMapping) else None
            return Refusal(as_stored(lead + error.as_sentences()), settings=settings)
        case MemoryError():
            return Refusal("needs more memory than this build may use.", is_lasting=False)
        case OSError(strerror=str(cause)):
            return Refusal(f"cannot be opened: {cause}.", is_lasting=False)
        case _:
            return Refusal(
                f"stopped {culprit} with {type(error).__name__}. "
                "If the file is sound, please report this as a fault."
            )


def reading_conditions(limits: Limits) -> str:
    """What decides, besides a file and its source's settings, whether it can be read."""
    return fingerprint(code_version(), msgspec.to_builtins(limits))


@dataclass(frozen=True)
class _Cache:
    conditions: str
    refusals: dict[str, Refusal]


class KnownRefusals:
    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._conditions = reading_conditions(limits)
        cache = store.read_local(CACHE, _Cache)
        self._refusals = cache.refusals if cache and cache.conditions == self._conditions else {}

    def get(self, key: str) -> Refusal | None:
        return self._refusals.get(key)

    def keep(self, refusals: Mapping[str, Refusal]) -> None:
        lasting = {key: refusal for key, refusal in refusals.items() if refusal.is_lasting}
        if lasting != self._refusals:
            self._store.write_local(CACHE, msgspec.json.encode(_Cache(self._conditions, lasting)))
