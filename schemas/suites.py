"""The rules on which a run's evaluation record is judged, kept as data."""

from dataclasses import dataclass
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
class Check:
    """An expectation that is applied to every field of its suite."""

    expectation: str
    means: str
    kwargs: dict[str, object]


@dataclass(frozen=True)
class Suite:
    name: str
    blocks: dict[str, str]
    """Each judged field, with the claim that a gap in it blocks."""
    every_field: tuple[Check, ...] = ()
    single_field: tuple[Rule, ...] = ()

    @property
    def rules(self) -> list[Rule]:
        spread = [
            Rule(check.expectation, column, check.means, check.kwargs)
            for column in self.blocks
            for check in self.every_field
        ]
        return [*spread, *self.single_field]


@cache
def suite(name: str) -> Suite:
    written = yaml.safe_load((SUITE_FOLDER / f"{name}.yaml").read_text(encoding="utf-8"))
    return msgspec.convert({"name": name, **written}, Suite)
