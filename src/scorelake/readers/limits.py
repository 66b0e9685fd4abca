"""How large a file may be before it is refused. The settings change these under `limits:`."""

from typing import NoReturn

import msgspec

from scorelake.errors import LogError, SettingsError

MEGABYTE = 1_000_000
SMALL_ENOUGH_FOR_ANY_RATIO = 256 * MEGABYTE
DEEPEST_DECODABLE = 400
"""The decoders recurse, and Python's stack ends not far beyond this."""
NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
SCAN_BYTES = 4 * MEGABYTE


class Limits(msgspec.Struct, frozen=True, omit_defaults=True):
    file_mb: float = 20_000
    unpacked_mb: float = 20_000
    compression_ratio: float = 500
    line_mb: float = 256
    nesting: int = 200

    def __post_init__(self) -> None:
        for name, value in msgspec.structs.asdict(self).items():
            if value <= 0:
                raise SettingsError(f"limits > {name} is {value:g}.", fix="Write more than zero.")
        if self.nesting > DEEPEST_DECODABLE:
            fix = f"Write at most {DEEPEST_DECODABLE}."
            raise SettingsError(f"limits > nesting is {self.nesting}.", fix=fix)

    @property
    def line_bytes(self) -> int:
        return int(min(self.line_mb, self.unpacked_mb + self.file_mb) * MEGABYTE)

    def check_file(self, n_bytes: int) -> None:
        if n_bytes > self.file_mb * MEGABYTE:
            self._refuse(f"is {n_bytes / MEGABYTE:,.6g} MB long", "file_mb")

    def check_unpacked(self, n_unpacked: int, n_packed: int) -> None:
        if n_unpacked > self.unpacked_mb * MEGABYTE:
            self._refuse(f"unpacks to {n_unpacked / MEGABYTE:,.6g} MB or more", "unpacked_mb")
        ratio = n_unpacked / max(n_packed, 1)
        if n_unpacked > SMALL_ENOUGH_FOR_ANY_RATIO and ratio > self.compression_ratio:
            self._refuse(f"unpacks to {ratio:,.0f} times its size", "compression_ratio")

    def check_line(self, number: int, length: int) -> None:
        if length > self.line_bytes:
            self._refuse(f"has too long a line (line {number:,})", "line_mb")

    def check_nesting(self, document: bytes) -> None:
        if _may_be_deeper(document, self.nesting) and _is_deeper(document, self.nesting):
            self._refuse("holds JSON that is nested too deeply", "nesting")

    def _refuse(self, what: str, name: str) -> NoReturn:
        raise LogError(
            f"{what}, past the limit `{name}: {getattr(self, name):g}`.",
            fix="If the file is sound, raise that under `limits:` in scorelake.yaml.",
        )


DEFAULT_LIMITS = Limits()


def _may_be_deeper(document: bytes, most: int) -> bool:
    """Whether it has enough brackets. Removing them is four times as fast as `count`."""
    if len(document) > SCAN_BYTES:
        return True
    return len(document) - len(document.replace(b"[", b"").replace(b"{", b"")) > most


def _is_deeper(document: bytes, most: int) -> bool:
    """Counts the brackets outside strings, a piece at a time, without decoding anything."""
    import numpy as np

    depth, is_in_string, open_escape = 0, False, b""
    for start in range(0, len(document), SCAN_BYTES):
        piece = open_escape + document[start : start + SCAN_BYTES]
        piece = piece.replace(b"\\\\", b"").replace(b'\\"', b"")
        open_escape = b"\\" if piece.endswith(b"\\") else b""
        marks = np.frombuffer(piece.translate(None, NOT_STRUCTURE), np.uint8)
        if not marks.size:
            continue
        in_string = np.logical_xor.accumulate(marks == ord('"')) ^ is_in_string
        opens = ((marks == ord("[")) | (marks == ord("{"))) & ~in_string
        closes = ((marks == ord("]")) | (marks == ord("}"))) & ~in_string
        depths = depth + opens.cumsum() - closes.cumsum()
        if depths.max() > most:
            return True
        depth, is_in_string = int(depths[-1]), bool(in_string[-1])
    return False
