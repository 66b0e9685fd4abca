"""An index version's recipe as the lake stores it."""

import re
from ast import literal_eval
from collections.abc import Iterable
from typing import Self

import msgspec

from scorelake.lake.index_files import RULES, Component

_RULE = rf"(?:{'|'.join(RULES)})="
_COMPONENT_LINE = re.compile(rf"(.+?)(?:\(({_RULE}.*)\))? at weight ([\d.e+-]+)", re.DOTALL)
_ANCHOR_LINE = re.compile(r"anchor (.+) at (-?\d[\d.e+-]*)", re.DOTALL)
_PYTHON_LITERALS = ("chance", "range", "higher_is_better", "log", "clip")


class Recipe(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that decides an index's values. Order, comments and descriptions are no part."""

    method: str | None
    components: tuple[Component, ...]
    """Each benchmark with the rules that it inherits, and its share of the whole weight."""
    groups_that_skip: tuple[str, ...] = ()
    anchor_models: tuple[tuple[str, float], ...] = ()
    anchor_benchmark: str | None = None

    @classmethod
    def of(
        cls,
        method: str | None,
        components: Iterable[Component],
        groups_that_skip: Iterable[str],
        anchor_models: Iterable[tuple[str, float]],
        anchor_benchmark: str | None,
    ) -> Self:
        in_order = tuple(sorted(components, key=lambda each: each.full_name))
        groups, anchors = tuple(sorted(groups_that_skip)), tuple(sorted(anchor_models))
        return cls(method, in_order, groups, anchors, anchor_benchmark)

    def without(self, other: "Recipe") -> "Recipe":
        return Recipe.of(
            None if self.method == other.method else self.method,
            {*self.components} - {*other.components},
            {*self.groups_that_skip} - {*other.groups_that_skip},
            {*self.anchor_models} - {*other.anchor_models},
            None if self.anchor_benchmark == other.anchor_benchmark else self.anchor_benchmark,
        )


def rounded(number: float) -> float:
    """So that weights which are written in another way, and round otherwise, are no edit."""
    return float(f"{number:.6g}")


def stored_recipe(as_json: str | None, lines: list[str]) -> Recipe:
    return msgspec.json.decode(as_json, type=Recipe) if as_json else _from_format_1(lines)


def _from_format_1(lines: list[str]) -> Recipe:
    """The first release stored only lines of text, in these five forms."""
    method = anchor_benchmark = None
    components, groups, anchors = [], [], []
    for line in lines:
        if found := _COMPONENT_LINE.fullmatch(line):
            components.append(_component(found[1], found[2], float(found[3])))
        elif found := _ANCHOR_LINE.fullmatch(line):
            anchors.append((found[1], float(found[2])))
        elif line.startswith("anchor "):
            anchor_benchmark = line.removeprefix("anchor ")
        elif line.startswith("method "):
            method = line.removeprefix("method ")
        else:
            groups.append(line.removeprefix("missing scores skipped in "))
    return Recipe.of(method, components, groups, anchors, anchor_benchmark)


def _component(benchmark: str, rules: str | None, weight: float) -> Component:
    pairs = (rule.split("=", 1) for rule in re.split(f", (?={_RULE})", rules)) if rules else ()
    stated = {key: literal_eval(text) if key in _PYTHON_LITERALS else text for key, text in pairs}
    return msgspec.convert({"benchmark": benchmark, "weight": weight, **stated}, Component)
