"""Patterns such as `{benchmark}/{model}.json`, which say what the end of a path holds."""

import re
from functools import cache
from pathlib import Path

from scorelake.errors import SettingsError, suggest
from scorelake.readers.files import LogFile, name_as_text
from scorelake.readers.values import time_from_iso

PLACEHOLDER = re.compile(r"(\{[^{}]*\}|\*\*/|\*)")
FIELDS = {
    "model": r"[^/]+?",
    "benchmark": r"[^/]+?",
    "step": r"\d+",
    "date": r"\d{4}[-_]?\d\d[-_]?\d\d(?:[T_ -]\d\d[-_:]?\d\d[-_:]?\d\d)?",
}
WILDCARDS = {"*": r"[^/]*?", "**/": r"(?:[^/]+/)*?"}


def names_in_path(pattern: str, path: Path) -> dict[str, str] | None:
    """None where the path does not fit. A compressed file fits with or without its `.gz`."""
    for spelling in (path.with_name(LogFile(path).name), path):
        if found := compiled(pattern).fullmatch(name_as_text(spelling.as_posix())):
            names = found.groupdict()
            if "date" not in names:
                return names
            date = iso_date(names["date"])
            return names | {"date": date} if date else None
    return None


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    pieces, seen = [], set()
    for position, piece in enumerate(PLACEHOLDER.split(pattern.removeprefix("./"))):
        field = piece.strip("{}")
        if position % 2 == 0:
            pieces.append(re.escape(piece))
        elif piece in WILDCARDS:
            pieces.append(WILDCARDS[piece])
        elif field not in FIELDS:
            what = f"from_path {pattern!r} has the unknown field {piece}."
            raise SettingsError(what, fix=suggest(field, FIELDS, "fields"))
        else:
            pieces.append(f"(?P={field})" if field in seen else f"(?P<{field}>{FIELDS[field]})")
            seen.add(field)
    if not seen:
        fix = 'Write it as "{benchmark}/{model}.json", in quotes.'
        raise SettingsError(f"from_path {pattern!r} names no field.", fix=fix)
    return re.compile("(?:.*/)?" + "".join(pieces), re.DOTALL)


def iso_date(text: str) -> str | None:
    """None where the digits make no date."""
    digits = re.sub(r"\D", "", text)
    day = f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}"
    moment = f"{day}T{digits[8:10]}:{digits[10:12]}:{digits[12:]}" if digits[8:] else day
    return moment if time_from_iso(moment) else None
