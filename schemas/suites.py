"""The rules on which a run's evaluation record is judged, kept as data."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import msgspec
import yaml

SUITE_FOLDER = Path(__file__).parent / "suites"


@dataclass(frozen=True)
class Rule:
    """One Great Expectations expectation, and what it means for a run to fail it."""

    expectation: str
    column: str
    means: str
    kwargs: dict[str, object]


@dataclass(frozen=True)
class Suite:
    name: str
    rules: tuple[Rule, ...]
    blocks: dict[str, str] = field(default_factory=dict)
    """Each judged field, with the claim that a gap in it blocks."""


@cache
def suite(name: str) -> Suite:
    written = yaml.safe_load((SUITE_FOLDER / f"{name}.yaml").read_text(encoding="utf-8"))
    return msgspec.convert({"name": name, **written}, Suite)
