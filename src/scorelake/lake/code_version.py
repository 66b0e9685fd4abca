"""A hash of the installed code, so that results cached by other code are not trusted."""

from functools import cache

from scorelake.lake.source_version import source_version
from scorelake.readers.registry import readers
from scorelake.schemas import fingerprint


@cache
def code_version() -> str:
    of_readers = {name: reader.version for name, reader in readers().items()}
    return fingerprint(source_version(), of_readers)
