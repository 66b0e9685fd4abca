"""Reads zip entries, including the Zstandard ones that `zipfile` only lists before Python 3.14."""

import os
import struct
import zipfile
import zlib
from typing import IO

import zstandard

from scorelake.errors import LogError
from scorelake.readers.files import STILL_WRITING
from scorelake.readers.limits import DEFAULT_LIMITS, Limits

ZSTANDARD = 93
LOCAL_HEADER = struct.Struct("<26xHH")
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    zstandard.ZstdError,
    struct.error,
    EOFError,
    NotImplementedError,
    ValueError,
    OverflowError,
    OSError,
)


class Archive:
    def __init__(self, stream: IO[bytes], limits: Limits = DEFAULT_LIMITS) -> None:
        self._limits = limits
        self._stream = stream
        self._zstandard = zstandard.ZstdDecompressor()
        try:
            listed = zipfile.ZipFile(stream).infolist()
        except DAMAGE as error:
            raise _damaged(error) from None
        self._n_bytes = stream.seek(0, os.SEEK_END)
        limits.check_unpacked(sum(entry.file_size for entry in listed), self._n_bytes)
        # A name can occur twice, when a sample was logged again. The later entry is the valid one.
        self.entries = {entry.filename: entry for entry in listed}

    def read(self, name: str) -> bytes:
        entry = self.entries[name]
        try:
            data = self._unpack(entry)
        except DAMAGE as error:
            raise _damaged(error) from None
        if len(data) != entry.file_size or zlib.crc32(data) != entry.CRC:
            raise _damaged(f"{name} does not have the size and checksum that are listed for it")
        if name.endswith(".json"):
            self._limits.check_nesting(data)
        return data

    def _unpack(self, entry: zipfile.ZipInfo) -> bytes:
        """Stops one byte past the listed size, which is enough to show that the list lies."""
        self._stream.seek(entry.header_offset)
        name_length, extra_length = LOCAL_HEADER.unpack(self._stream.read(LOCAL_HEADER.size))
        self._stream.seek(name_length + extra_length, os.SEEK_CUR)
        packed = self._stream.read(min(entry.compress_size, self._n_bytes))
        self._limits.check_unpacked(entry.file_size, len(packed))
        most = entry.file_size + 1
        if entry.compress_type == ZSTANDARD:
            return self._zstandard.stream_reader(packed, read_across_frames=True).read(most)
        if entry.compress_type == zipfile.ZIP_DEFLATED:
            return zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, most)
        if entry.compress_type == zipfile.ZIP_STORED:
            return packed
        raise LogError(
            f"is a zip archive packed by method {entry.compress_type}.",
            fix="Pack it again with Deflate or Zstandard.",
        )


def _damaged(cause: Exception | str) -> LogError:
    return LogError(f"is a damaged or unfinished zip archive ({cause}).", fix=STILL_WRITING)
