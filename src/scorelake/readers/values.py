"""Numbers and times as logs write them."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Annotated

import msgspec

MOST_COUNTED = 10**12
"""So that a sum of counts still fits a column of the lake."""
Count = Annotated[int, msgspec.Meta(ge=0, le=MOST_COUNTED)]


def finite(value: object) -> float | None:
    """The value as a number, or None for NaN, Infinity, `N/A` and anything that is no number."""
    if not isinstance(value, (int, float)):
        return None
    try:
        return float(value) if math.isfinite(value) else None
    except OverflowError:
        return None


def size_or_none(number: float | None) -> int | None:
    """A number of items. Logs write 0 or -1 where they do not know it."""
    return round(number) if number and 0 < number <= MOST_COUNTED else None


def in_utc(moment: datetime) -> datetime:
    """The lake keeps times in UTC, without a zone. A time that names no zone is taken as UTC."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def time_from_iso(text: str | None) -> datetime | None:
    try:
        return in_utc(datetime.fromisoformat(text)) if text else None
    except (ValueError, OverflowError):
        return None


def time_in_name(name: str) -> datetime | None:
    """From a stamp such as `20260129_212044`."""
    stamp = re.search(r"(?<!\d)(\d{8})_(\d{4}(\d\d)?)(?!\d)", name)
    return time_from_iso(f"{stamp[1]}T{stamp[2]}") if stamp else None


def time_from_unix(seconds: object) -> datetime | None:
    number = finite(seconds)
    try:
        return None if number is None else in_utc(datetime.fromtimestamp(number, UTC))
    except (ValueError, OverflowError, OSError):
        return None


def seconds_between(start: str | None, end: str | None) -> float | None:
    started, ended = time_from_iso(start), time_from_iso(end)
    return (ended - started).total_seconds() if started and ended and started <= ended else None


def total_if_known(counts: Sequence[int | None]) -> int | None:
    """One unknown count hides the sum."""
    return sum(filter(None, counts)) if counts and None not in counts else None


def total_tokens(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
