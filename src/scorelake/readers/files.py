"""The one way in which readers get at a file's bytes."""

import json
import os
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar

import msgspec

from scorelake.errors import LogError
from scorelake.readers.limits import DEFAULT_LIMITS, MEGABYTE, Limits
from scorelake.readers.shares import WHOLE, Share

HEAD_BYTES = 65_536
BUFFER_BYTES = 65_536
CODECS = {".gz": "gzip", ".zst": "zstd"}
UNPACKED_IN_MEMORY = 64 * MEGABYTE
BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"
"""White space and byte-order marks, in UTF-8 and UTF-16."""
JSON_LINES = re.compile(rb"\{.*\}\s*\n\{")
"""In one document, a comma would stand between the two objects."""
STILL_WRITING = "If it is still being written or copied, build again once that has finished."

Shape = TypeVar("Shape")
KeyOf = Callable[[Path], str | None]


def name_as_text(name: str) -> str:
    """A byte that is not UTF-8 is written as an escape, which `Project.locate` undoes."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "backslashreplace")


@dataclass(frozen=True)
class LogFile:
    """A file as if it had never been compressed: its name and its bytes are the plain ones."""

    path: Path
    limits: Limits = DEFAULT_LIMITS
    root: Path | None = None
    """No name is taken from this folder or from those above it."""

    @property
    def name(self) -> str:
        return self.path.stem if self._codec else self.path.name

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def open(self) -> IO[bytes]:
        """A stream that can seek, which is why a compressed file is first unpacked."""
        with self._named_in_errors():
            self.limits.check_file(self.path.stat().st_size)
            if not self._codec:
                return self.path.open("rb", buffering=BUFFER_BYTES)
            with ExitStack() as on_failure:
                unpacked = on_failure.enter_context(SpooledTemporaryFile(UNPACKED_IN_MEMORY))
                for piece in self._unpack(MEGABYTE):
                    unpacked.write(piece)
                unpacked.seek(0)
                on_failure.pop_all()
            return unpacked

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    @cached_property
    def head(self) -> bytes:
        if self._codec:
            with self._named_in_errors():
                return next(self._unpack(HEAD_BYTES), b"")
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def json_keys(self) -> frozenset[str]:
        """The top-level keys of a JSON document, and none for any other kind of file."""
        start = self.head.lstrip(BEFORE_JSON)
        if self.suffix == ".jsonl" or not start.startswith(b"{") or JSON_LINES.match(start):
            return frozenset()
        return frozenset(self.read_json(dict[str, msgspec.Raw], lenient=dict))

    def read_json(self, shape: type[Shape], lenient: type[Any] | None = None) -> Shape:
        with self._named_in_errors():
            document = self.read_bytes()
            self.limits.check_nesting(document)
            return decode_json(document, shape, lenient)

    def lines(self, share: Share = WHOLE) -> Iterator[tuple[int, bytes]]:
        """Each line that is not blank, with its number."""
        return ((number, line) for number, _, line in self.placed_lines(share))

    def placed_lines(self, share: Share = WHOLE) -> Iterator[tuple[int, int, bytes]]:
        """The same, with the place of its first byte after the number."""
        longest = self.limits.line_bytes
        with self.open() as stream, self._named_in_errors():
            next_line = partial(stream.readline, longest + 1)
            for number, place, line in share.turns_in(_placed(iter(next_line, b""))):
                if len(line) > longest:
                    self.limits.check_line(number, len(line))
                if not line.isspace():
                    self.limits.check_nesting(line)
                    yield number, place, line

    def lines_at(self, places: Iterable[int]) -> Iterator[tuple[int, bytes]]:
        longest = self.limits.line_bytes
        with self.open() as stream:
            for place in places:
                stream.seek(place)
                yield place, stream.readline(longest + 1)

    @property
    def _codec(self) -> str | None:
        return CODECS.get(self.path.suffix.lower())

    def _unpack(self, piece_bytes: int) -> Iterator[bytes]:
        # Unlike zstandard's own reader, Arrow's notices a stream that was cut short.
        import pyarrow

        n_unpacked = 0
        with self.path.open("rb") as packed:
            try:
                stream = pyarrow.input_stream(packed, compression=self._codec)
                while piece := stream.read(piece_bytes):
                    n_unpacked += len(piece)
                    self.limits.check_unpacked(n_unpacked, packed.tell())
                    yield piece
            except OSError as error:
                what = f"is a damaged or unfinished {self._codec} file ({error})."
                raise LogError(what, fix=STILL_WRITING) from None

    @contextmanager
    def _named_in_errors(self) -> Iterator[None]:
        """A log can span many files, and a refusal must say which of them is at fault."""
        try:
            yield
        except LogError as error:
            raise LogError(error.what, self.path.name, error.fix) from None


def _placed(lines: Iterable[bytes]) -> Iterator[tuple[int, int, bytes]]:
    """Asking the stream for its place would take a system call for each line."""
    place = 0
    for number, line in enumerate(lines, start=1):
        yield number, place, line
        place += len(line)


def decode_json(data: bytes, shape: type[Shape], lenient: type[Any] | None = None) -> Shape:
    """Decodes only the fields that `shape` names, and checks their types.

    Harnesses write bare NaN and Infinity, which only the slower standard decoder accepts.
    `lenient` stands in for a shape that only the fast decoder can fill.
    """
    try:
        try:
            decoded: Shape = _decoder(shape).decode(data)  # type: ignore[arg-type]
        except msgspec.ValidationError:
            raise
        except (msgspec.DecodeError, UnicodeDecodeError):
            decoded = msgspec.convert(json.loads(data), lenient or shape)
    except msgspec.ValidationError as error:
        raise LogError(f"does not have the expected shape: {error}.") from None
    except RecursionError:
        raise LogError("is JSON nested too deeply to be a log.") from None
    except ValueError as error:
        raise LogError(f"is not valid JSON: {error}.", fix=STILL_WRITING) from None
    return decoded


def shaped(written: object, shape: type[Shape]) -> Shape:
    """The known parts of a configuration that is also kept whole."""
    try:
        return msgspec.convert(written, shape)
    except msgspec.ValidationError as error:
        raise LogError(f"does not have the expected shape: {error}.") from None


@cache
def _decoder(shape: Hashable) -> msgspec.json.Decoder[Any]:
    """Preparing to decode a union or a generic costs more than decoding a short line."""
    return msgspec.json.Decoder(shape)


class Listing:
    """Folder contents, read once each, for readers whose logs span several files."""

    def __init__(self, limits: Limits = DEFAULT_LIMITS) -> None:
        self.limits = limits
        self._folders: dict[Path, list[Path]] = {}
        self._groups: dict[tuple[Path, KeyOf], dict[str | None, list[Path]]] = {}

    def in_folder(self, folder: Path) -> list[Path]:
        if folder not in self._folders:
            self._folders[folder] = sorted(folder.iterdir()) if folder.is_dir() else []
        return self._folders[folder]

    def named(self, folder: Path, *names: str) -> list[Path]:
        """The files that have one of these names, compressed or not."""
        return [path for path in self.in_folder(folder) if LogFile(path).name in names]

    def with_key(self, folder: Path, key_of: KeyOf, key: str) -> list[Path]:
        """The files for which `key_of` gives `key`. It is asked once for each file."""
        if (folder, key_of) not in self._groups:
            groups = self._groups[folder, key_of] = {}
            for path in self.in_folder(folder):
                groups.setdefault(key_of(path), []).append(path)
        return self._groups[folder, key_of].get(key, [])
