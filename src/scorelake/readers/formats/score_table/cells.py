"""What the text of one cell means."""

import math
import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

from scorelake.errors import LogError
from scorelake.readers.values import in_utc, time_from_iso, time_from_unix

BLANKS = ("", "-", "–", "—", "n/a", "na", "nan", "null", "none", "#n/a")
UNIX_TIME = re.compile(r"(?P<seconds>\d{10})(\d{3})?(\.\d+)?")
YEAR_FIRST = re.compile(r"\d{4}\D")


class Number(NamedTuple):
    value: float
    is_percent: bool


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


@lru_cache(maxsize=4096)
def parse_number(cell: str) -> Number | None:
    """None where the cell holds something other than a number."""
    try:
        value = float(cell.removesuffix("%"))
    except ValueError:
        return None
    return Number(value, cell.endswith("%")) if math.isfinite(value) and "_" not in cell else None


@lru_cache(maxsize=4096)
def parse_date(cell: str, date_order: str | None) -> datetime:
    unix = UNIX_TIME.fullmatch(cell)
    moment = time_from_unix(int(unix["seconds"])) if unix else time_from_iso(cell)
    if moment:
        return moment
    try:
        month_first, day_first = (
            parser.parse(cell.replace("_", "-"), dayfirst=order, default=datetime(1, 1, 1))
            for order in (False, not YEAR_FIRST.match(cell))
        )
    except (ValueError, OverflowError):
        month_first = day_first = datetime.min
    if month_first.year == 1:
        raise LogError(f"{cell!r} is not a date.", fix="Write it as 2025-06-30.")
    if month_first != day_first and date_order is None:
        raise LogError(
            f"{cell!r} could be {month_first:%B} or {day_first:%B}.",
            fix="Give the source `date_order: day_first` or `date_order: month_first`.",
        )
    return in_utc(day_first if date_order == "day_first" else month_first)
