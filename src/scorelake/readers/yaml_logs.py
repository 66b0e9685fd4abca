"""Reads the YAML that comes with results, within limits on its depth and its aliases."""

from typing import Any

import yaml

from scorelake.errors import LogError
from scorelake.readers.files import STILL_WRITING, LogFile

DEEPEST_YAML = 100
MOST_ALIASED_VALUES = 1_000_000


def read_yaml(file: LogFile, *, as_text: bool = False) -> Any:
    """`as_text` leaves every scalar as it was written."""
    data = file.read_bytes()
    try:
        _require_modest(data)
        return yaml.load(data, yaml.CBaseLoader if as_text else yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise LogError(f"is not valid YAML{place}.", fix=STILL_WRITING) from None


def _require_modest(data: bytes) -> None:
    """The loader recurses without a limit, and a few aliases can stand for billions of values."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    n_values = n_aliased = 0
    for event in yaml.parse(data, yaml.CSafeLoader):
        n_values += 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, n_values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = n_values - start
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise LogError("is YAML in which a value holds itself.")
            n_values += sizes.get(event.anchor, 0)
            n_aliased += sizes.get(event.anchor, 0)
        if len(opened) > DEEPEST_YAML or n_aliased > MOST_ALIASED_VALUES:
            raise LogError("is YAML that is nested too deeply, or repeats too much, to be a log.")
