"""Finds the readers, and decides which of them a file belongs to."""

import pkgutil
from functools import cache
from importlib import import_module

from scorelake.errors import LogError
from scorelake.readers import formats
from scorelake.readers.files import LogFile
from scorelake.readers.reader import Reader


@cache
def readers() -> dict[str, Reader]:
    modules = pkgutil.iter_modules(formats.__path__, prefix=f"{formats.__name__}.")
    found: list[Reader] = [import_module(module.name).READER for module in modules]
    return {reader.name: reader for reader in found}


def reader_for(file: LogFile) -> Reader | None:
    """Every reader is asked, so that no file's fate depends on their order."""
    claims = [reader for reader in readers().values() if reader.recognises(file)]
    if len(claims) > 1:
        names = " and ".join(reader.name for reader in claims)
        raise LogError(f"looks like both {names}, so it was not read as either.")
    return claims[0] if claims else None


def is_side_file(file: LogFile) -> bool:
    return any(reader.is_side_file(file) for reader in readers().values())


def explain_stray(file: LogFile) -> str | None:
    reasons = (reader.explain_stray(file) for reader in readers().values())
    return next((reason for reason in reasons if reason), None)
