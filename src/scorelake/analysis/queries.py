"""The queries in `sql/`. In them, `{IS_FRACTION}` stands for that condition."""

from functools import cache
from pathlib import Path

from scorelake.lake.views import IS_FRACTION

FOLDER = Path(__file__).parent / "sql"


@cache
def query(name: str) -> str:
    text = (FOLDER / f"{name}.sql").read_text(encoding="utf-8")
    return text.replace("{IS_FRACTION}", IS_FRACTION)
