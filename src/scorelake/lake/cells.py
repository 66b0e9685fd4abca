"""Values as JSON, CSV and spreadsheets hold them."""

import json
import math
from dataclasses import asdict, is_dataclass
from datetime import date
from decimal import Decimal
from itertools import count

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def for_json(value: object) -> object:
    match value:
        case None | bool() | int() | str():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case date():
            return value.isoformat()
        case list() | tuple():
            return [for_json(each) for each in value]
        case dict():
            return {str(key): for_json(each) for key, each in value.items()}
        case _ if is_dataclass(value) and not isinstance(value, type):
            return for_json(asdict(value))
        case _:
            return str(value)


def for_csv(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula. An apostrophe keeps it text."""
    if isinstance(value, str):
        return "'" + value if value.startswith(FORMULA_STARTS) else value
    simple = for_json(value)
    return json.dumps(simple) if isinstance(simple, bool | list | dict) else simple


def distinct(columns: list[str]) -> list[str]:
    """A join can give two columns one name, and most programs would keep only one."""
    names: list[str] = []
    for name in columns:
        free = (f"{name}_{n}" for n in count(1) if f"{name}_{n}" not in (*names, *columns))
        names.append(next(free) if name in names else name)
    return names
