"""Finds the readers, and decides which of them a file belongs to."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

from scorelake.errors import LogError, ScorelakeError
from scorelake.readers import formats
from scorelake.readers.files import LogFile
from scorelake.readers.reader import Reader

ENTRY_POINT_GROUP = "scorelake.readers"

Answer = TypeVar("Answer")


@cache
def readers() -> dict[str, Reader]:
    modules = pkgutil.iter_modules(formats.__path__, prefix=f"{formats.__name__}.")
    found: list[Reader] = [import_module(module.name).READER for module in modules]
    by_name = {reader.name: reader for reader in found}
    for entry_point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda each: each.name):
        reader = _load(entry_point)
        if reader.name in by_name:
            raise _broken(entry_point, f"is named {reader.name!r}, as another reader is.")
        by_name[reader.name] = reader
    return by_name


def reader_named(name: str) -> Reader | None:
    """It loads the others only where no module in `formats/` has that name."""
    for module in pkgutil.iter_modules(formats.__path__):
        if module.name.replace("_", "-") == name:
            reader: Reader = import_module(f"{formats.__name__}.{module.name}").READER
            if reader.name == name:
                return reader
    return readers().get(name)


def _load(entry_point: EntryPoint) -> Reader:
    """A build without one of its readers would quietly miss runs, so this failure stops it."""
    try:
        reader = entry_point.load()
    except Exception as error:
        raise _broken(entry_point, f"failed to load: {type(error).__name__}: {error}") from error
    if not isinstance(reader, Reader):
        found = type(reader).__name__
        raise _broken(entry_point, f"is a {found}, not a scorelake.readers.Reader.")
    return reader


def _broken(entry_point: EntryPoint, what: str) -> ScorelakeError:
    package = entry_point.dist.name if entry_point.dist else entry_point.module
    where = f"reader plug-in {entry_point.name} ({entry_point.value})"
    return ScorelakeError(what, where, f"Mend or uninstall the package {package}.")


def reader_for(file: LogFile) -> Reader | None:
    """Every reader is asked, so that no file's fate depends on their order."""
    claims = _claims(file, is_last_resort=False)
    if not claims and not is_side_file(file) and not _known_stray(file, is_last_resort=False):
        claims = _claims(file, is_last_resort=True)
    if len(claims) > 1:
        names = " and ".join(reader.name for reader in claims)
        raise LogError(f"looks like both {names}, so it was not read as either.")
    return claims[0] if claims else None


def is_side_file(file: LogFile) -> bool:
    return any(_ask(reader, reader.is_side_file, file) for reader in readers().values())


def explain_stray(file: LogFile) -> str | None:
    return _known_stray(file, is_last_resort=False) or _known_stray(file, is_last_resort=True)


def _claims(file: LogFile, is_last_resort: bool) -> list[Reader]:
    asked = (reader for reader in readers().values() if reader.is_last_resort == is_last_resort)
    return [reader for reader in asked if _ask(reader, reader.recognises, file)]


def _known_stray(file: LogFile, is_last_resort: bool) -> str | None:
    asked = (reader for reader in readers().values() if reader.is_last_resort == is_last_resort)
    reasons = (_ask(reader, reader.explain_stray, file) for reader in asked)
    return next((reason for reason in reasons if reason), None)


def _ask(reader: Reader, question: Callable[[LogFile], Answer], file: LogFile) -> Answer:
    """Every reader sees every file, and one that trips over a strange file must not end a build."""
    try:
        return question(file)
    except (LogError, OSError, MemoryError, RecursionError):  # of the file, not of the reader
        raise
    except Exception as error:
        what = f"stopped the {reader.name} reader with {type(error).__name__}."
        raise LogError(what, fix="Please report this to that reader's authors.") from error
