"""Reads zip entries, including the Zstandard ones that `zipfile` only lists before Python 3.14."""

import struct
import zipfile
import zlib
from typing import IO

import zstandard

from scorelake.errors import LogError

ZSTANDARD = 93
LOCAL_HEADER = struct.Struct("<26xHH")
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    zstandard.ZstdError,
    struct.error,
    EOFError,
    NotImplementedError,
)


class Archive:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._zstandard = zstandard.ZstdDecompressor()
        try:
            self._zip = zipfile.ZipFile(stream)
        except DAMAGE as error:
            raise _damaged(error) from None
        # A name can occur twice, when a sample was logged again. The later entry is the valid one.
        self.entries = {entry.filename: entry for entry in self._zip.infolist()}

    def read(self, name: str) -> bytes:
        entry = self.entries[name]
        try:
            if entry.compress_type == ZSTANDARD:
                return self._read_zstandard(entry)
            return self._zip.read(entry)
        except DAMAGE as error:
            raise _damaged(error) from None

    def _read_zstandard(self, entry: zipfile.ZipInfo) -> bytes:
        self._stream.seek(entry.header_offset)
        name_length, extra_length = LOCAL_HEADER.unpack(self._stream.read(LOCAL_HEADER.size))
        self._stream.seek(name_length + extra_length, 1)
        packed = self._stream.read(entry.compress_size)
        data = self._zstandard.stream_reader(packed, read_across_frames=True).read(entry.file_size)
        if zlib.crc32(data) != entry.CRC:
            raise zipfile.BadZipFile(f"Bad CRC-32 for file {entry.filename!r}")
        return data


def _damaged(error: Exception) -> LogError:
    return LogError(
        f"is a damaged or unfinished zip archive ({error}).",
        fix="If it is still being written or copied, build again once that has finished.",
    )
