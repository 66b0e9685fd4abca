"""The one way in which readers get at a file's bytes."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec

from scorelake.errors import LogError

HEAD_BYTES = 65_536

Shape = TypeVar("Shape")


@dataclass(frozen=True)
class LogFile:
    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def open(self) -> IO[bytes]:
        return self.path.open("rb")

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def json_keys(self) -> frozenset[str]:
        """The top-level keys of a JSON document, and none for any other kind of file."""
        if self.suffix == ".jsonl" or not self.head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
            return frozenset()
        return frozenset(decode_json(self.read_bytes(), dict[str, msgspec.Raw], lenient=dict))

    def read_json(self, shape: type[Shape]) -> Shape:
        return decode_json(self.read_bytes(), shape)

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line that is not blank, with its number."""
        with self.open() as stream:
            for number, line in enumerate(stream, start=1):
                if not line.isspace():
                    yield number, line


def decode_json(data: bytes, shape: type[Shape], lenient: type[Any] | None = None) -> Shape:
    """Decodes only the fields that `shape` names, and checks their types.

    Harnesses write bare NaN and Infinity, which only the slower standard decoder accepts.
    `lenient` stands in for a shape that only the fast decoder can fill.
    """
    try:
        try:
            decoded: Shape = msgspec.json.decode(data, type=shape)
        except msgspec.ValidationError:
            raise
        except (msgspec.DecodeError, UnicodeDecodeError):
            decoded = msgspec.convert(json.loads(data), lenient or shape)
    except msgspec.ValidationError as error:
        raise LogError(f"does not have the expected shape: {error}.") from None
    except RecursionError:
        raise LogError("is JSON nested too deeply to be a log.") from None
    except ValueError as error:
        fix = "If the harness is still writing it, build again once it has finished."
        raise LogError(f"is not valid JSON: {error}.", fix=fix) from None
    return decoded


class Listing:
    """Folder contents, read once each, for readers whose logs span several files."""

    def __init__(self) -> None:
        self._folders: dict[Path, list[Path]] = {}

    def in_folder(self, folder: Path) -> list[Path]:
        if folder not in self._folders:
            self._folders[folder] = sorted(folder.iterdir()) if folder.is_dir() else []
        return self._folders[folder]
