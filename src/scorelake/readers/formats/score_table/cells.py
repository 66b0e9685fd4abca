"""What the text of one cell means."""

import re
from datetime import datetime
from functools import lru_cache

from dateutil import parser

from scorelake.errors import LogError
from scorelake.readers.redaction import redact
from scorelake.readers.values import in_utc, time_from_iso, time_from_unix

DASHES = ("-", "--", "–", "—")
BLANKS = ("", *DASHES, "n/a", "n.a.", "na", "<na>", "nan", "null", "none", "#n/a")
UNIX_TIME = re.compile(r"(?P<seconds>\d{10})(\d{3})?(\.\d+)?")
DECIMAL = re.compile(r"0[.,]\d+|\d+\.0+|\d+,\d\d?")
YEAR_FIRST = re.compile(r"\d{4}\D")
PASSED = ("true", "pass", "passed", "yes", "correct", "right", "resolved", "success", "✓", "✅")
FAILED = ("false", "fail", "failed", "no", "incorrect", "wrong", "unresolved", "failure", "✗", "❌")
DECLINED = ("declined", "not_attempted", "not attempted", "not-attempted", "abstained")
VERDICTS = dict.fromkeys(PASSED, "1") | dict.fromkeys(FAILED + DECLINED, "0")
LONGEST_QUOTE = 40
SPREADSHEET_ERROR = re.compile(r"(?i)#(n/a|nv|n/d|[^\W\d_][\w/¡]*[!?])|Err:\d+")


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


def is_error(cell: str) -> bool:
    """What a spreadsheet shows where a formula failed."""
    return cell.startswith(("#", "Err:")) and bool(SPREADSHEET_ERROR.fullmatch(cell))


def has_value(cell: str) -> bool:
    return not (is_blank(cell) or is_error(cell))


def as_mark(cell: str) -> str:
    """A verdict such as `pass` becomes 1 or 0."""
    return VERDICTS.get(cell.lower(), cell)


@lru_cache(maxsize=4096)
def as_setting(cell: str) -> str:
    """Spelt the same however a spreadsheet saved it. For an effort, say, `none` is a value."""
    if cell.lower() in ("true", "false", "none"):
        return cell.lower()
    if DECIMAL.fullmatch(cell):
        return cell.replace(",", ".").rstrip("0").removesuffix(".")
    return "" if is_blank(cell) else cell


def quoted(cell: str) -> str:
    """For a message. A credential is hidden first, since half of one would not be noticed."""
    return repr(redact(cell)[:LONGEST_QUOTE])


@lru_cache(maxsize=4096)
def parse_date(cell: str, date_order: str | None) -> datetime:
    unix = UNIX_TIME.fullmatch(cell)
    moment = time_from_unix(int(unix["seconds"])) if unix else time_from_iso(cell)
    if moment:
        return moment
    spelled = cell.replace("_", "-")
    try:
        month_first, day_first = (
            in_utc(parser.parse(spelled, dayfirst=order, default=datetime(1, 1, 1)))
            for order in (False, not YEAR_FIRST.match(cell))
        )
    except (ValueError, ArithmeticError):
        month_first = day_first = datetime.min
    if month_first.year == 1:
        raise LogError(f"{quoted(cell)} is not a date.", fix="Write it as 2025-06-30.")
    if month_first != day_first and date_order is None:
        raise LogError(
            f"{quoted(cell)} could be {month_first:%B} or {day_first:%B}.",
            fix="Give the source `date_order: day_first` or `date_order: month_first`.",
        )
    return day_first if date_order == "day_first" else month_first
