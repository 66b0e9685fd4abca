"""Checks objects against their names, since Parquet readers take a flipped bit for data."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scorelake.lake.snapshots import RESTORE, DamageError
from scorelake.lake.store import LAST_BUILD, STAGED, Store, sha256_of

MOST_BYTES_ALWAYS_CHECKED = 1_000_000
CHECKED = "checked"

_passed_in_build: dict[Path, dict[Path, bytes | None]] = {}
"""By the folder of objects of each build under way, the stamps with which they passed."""


def fault_of(path: Path) -> str | None:
    """What is wrong with an object, whose name is its checksum."""
    try:
        sha256 = sha256_of(path)
    except FileNotFoundError:
        return "is missing."
    except OSError as error:
        return f"cannot be read: {error.strerror}."
    if sha256 == path.stem:
        return None
    _withdraw_trust(path)
    return "does not match its checksum."


def require_intact(paths: Iterable[Path]) -> None:
    for path in paths:
        if fault := fault_of(path):
            fix = f"{RESTORE} `scorelake verify` lists all damage."
            raise DamageError(fault, "/".join(path.parts[-3:]), fix) from None


def require_checked(paths: Iterable[Path]) -> None:
    """As `require_intact`, but a large object is read only if it was touched since it passed."""
    for path in paths:
        passed, stamp = _passed_in_build.get(path.parent, {}), _stamp(path)
        if stamp is None or passed.get(path) != stamp:
            _check(path)
            passed[path] = stamp


@contextmanager
def checking_once(store: Store) -> Iterator[None]:
    """A build opens each small object a dozen times. One that is touched is checked again."""
    _passed_in_build[store.objects] = {}
    try:
        yield
    finally:
        del _passed_in_build[store.objects]


def are_intact(paths: Iterable[Path]) -> bool:
    try:
        require_checked(paths)
    except DamageError:
        return False
    return True


def _check(path: Path) -> None:
    stamp = _stamp_if_large(path)
    with suppress(OSError):
        if stamp and _record_of(path).read_bytes() == stamp:
            return
    require_intact([path])
    if stamp:
        with suppress(OSError):  # the lake may be read-only
            _record_of(path).parent.mkdir(parents=True, exist_ok=True)
            _record_of(path).write_bytes(stamp)


def _stamp(path: Path, more_bytes_than: int = -1) -> bytes | None:
    with suppress(OSError):
        status = path.stat()
        if status.st_size > more_bytes_than:
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()
    return None


def _stamp_if_large(path: Path) -> bytes | None:
    return _stamp(path, more_bytes_than=MOST_BYTES_ALWAYS_CHECKED)


def _record_of(path: Path) -> Path:
    return Store(path.parents[1]).local / CHECKED / path.stem


def _withdraw_trust(path: Path) -> None:
    """A disk can spoil an object and leave its stamp, so a build may have used it as it is."""
    local = Store(path.parents[1]).local
    with suppress(OSError):
        _record_of(path).unlink()
        for derived in (*local.glob("cache-*"), local / LAST_BUILD, local / STAGED):
            derived.unlink(missing_ok=True)
