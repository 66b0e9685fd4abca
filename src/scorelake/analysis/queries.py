"""The queries in `sql/`."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "sql"


@cache
def query(name: str) -> str:
    return (FOLDER / f"{name}.sql").read_text(encoding="utf-8")


def queries_in(folder: str) -> list[str]:
    return [query(f"{folder}/{path.stem}") for path in sorted((FOLDER / folder).glob("*.sql"))]
