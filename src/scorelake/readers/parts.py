"""Reads what can be read of a log's further files and lines, and names the rest in findings."""

from collections.abc import Callable, Generator, Iterable, Sequence
from itertools import islice
from typing import TypeVar

from scorelake.errors import LogError
from scorelake.readers.files import LogFile
from scorelake.readers.reader import Log
from scorelake.schemas import Finding

Part = TypeVar("Part")


def named(log: Log, name: str) -> list[LogFile]:
    return [file for file in log.companions if file.name == name]


def readable_parts(
    files: Iterable[LogFile], read: Callable[[LogFile], Part], *, share_a_name: bool = False
) -> Generator[Finding, None, list[Part]]:
    """Files that share a name are shown with their folder."""
    parts = []
    for file in files:
        try:
            parts.append(read(file))
        except LogError as error:
            name = f"{file.path.parent.name}/{file.name}" if share_a_name else file.name
            yield unreadable_part(name, error)
    return parts


def readable_lines(
    file: LogFile, decode: Callable[[bytes], Part], *, skipped: int = 0
) -> Generator[Finding, None, list[Part]]:
    decoded, unreadable = [], []
    for number, line in islice(file.lines(), skipped, None):
        try:
            decoded.append(decode(line))
        except LogError:
            unreadable.append(number)
    if unreadable:
        yield unreadable_lines(file, unreadable, "could not be read")
    return decoded


def unreadable_part(name: object, error: LogError) -> Finding:
    return Finding(kind="unreadable_part", message=f"{name} {error.as_sentences()}")


def unused_samples(file: LogFile, reason: str) -> Finding:
    return Finding(kind="unused_samples", message=f"{file.name} was not read: {reason}")


def unreadable_lines(file: LogFile, lines: Sequence[int], problem: str) -> Finding:
    others = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    message = f"{file.name}: line {lines[0]}{others} {problem}. The other lines were kept."
    return Finding(kind="unreadable_lines", message=message)
