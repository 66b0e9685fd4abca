"""Declared versions are labels. These rules say when two are the same, and which is later."""

import re
from functools import lru_cache

DIGEST = re.compile(r"(sha\d+:)?(?=\d*[a-f])[0-9a-f]{7,}")


@lru_cache(maxsize=4096)
def version_key(version: str | None) -> str | None:
    """Harnesses write one version as `1` and as `1.0`."""
    return version and re.sub(r"^(\d+)\.0$", r"\1", version)


def version_order(version: str | None) -> tuple[tuple[float, str], ...]:
    """Runs of digits count as numbers, so 1.10 follows 1.9. A commit hash has no order."""
    key = (version_key(version) or "").lower()
    if DIGEST.fullmatch(key):
        return ()
    parts = re.findall(r"[0-9]+|[a-z+]+", re.sub(r"^v(?=\d)", "", key))
    return tuple((float(part), "") if part.isdigit() else (float("inf"), part) for part in parts)
