"""Conditions on facts, such as `open_weights and price < 5`. They never become SQL."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches

from scorelake.analysis.facts.stated import TRUTHS, Fact, Facts, number_in, plain_value
from scorelake.errors import QueryError, suggest

Typed = str | Sequence[str]

ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
SPELLINGS = {"==": "=", "<>": "!=", "in": "=", "notin": "!="}
QUOTED = r"""'[^']*'|"[^"]*\""""
NAME = rf"(?P<fact>{QUOTED}|\w[\w./-]*(?:\s+(?!(?:not|in|is|or)\b)\w[\w./-]*)*)"
VALUE = rf"""{QUOTED}|[^\s'"<>=!(),;](?:(?!\sor\s)[^'"<>=!(),;])*"""
FLAG = re.compile(rf"(?P<not>not\s+)?{NAME}", re.IGNORECASE)
COMPARISON = re.compile(
    rf"{NAME}\s*(?P<sign>[<>=!]=|<>|[<>=])\s*(?P<values>\$?[\d,.]+|{VALUE})", re.IGNORECASE
)
CHOICE = re.compile(
    rf"{NAME}\s+(?P<sign>(?:not\s+)?in)\s*\((?P<values>\s*(?:{VALUE})(?:\s*,\s*(?:{VALUE}))*)\s*\)",
    re.IGNORECASE,
)
AND = re.compile(rf"{QUOTED}|(?P<and>\sand\s)", re.IGNORECASE)
LONGEST = 2000


@dataclass(frozen=True)
class Condition:
    fact: str
    sign: str
    """One of ORDERS, or `=` for any of the values, or `!=` for none of them."""
    values: tuple[str, ...]

    @property
    def has_one_answer(self) -> bool:
        """Whether the fact is the same for all that meet it."""
        return self.sign == "=" and len(self.values) == 1

    def holds_for(self, stated: Fact | None) -> bool | None:
        """None where the fact is unknown, or is no figure of the bound's kind."""
        if stated is None:
            return None
        if self.sign not in ORDERS:
            return any(_is_equal(stated, each) for each in self.values) == (self.sign == "=")
        read = day_in if number_in(self.values[0]) is None else number_in
        own, bound = read(stated.value), read(self.values[0])
        return None if own is None or bound is None else ORDERS[self.sign](own, bound)


def conditions_in(typed: Typed, facts: Facts) -> list[Condition]:
    """All must hold. Names are as the lake spells them."""
    texts = [typed] if isinstance(typed, str) else typed
    parsed = (_parsed(part.strip()) for text in texts for part in _parts(text))
    return list(dict.fromkeys(checked(each, facts) for each in parsed))


def checked(condition: Condition, facts: Facts) -> Condition:
    """Refuses what no model could answer, which is nearly always a slip."""
    condition = replace(condition, fact=known_fact(condition.fact, facts))
    name, first, stated = condition.fact, condition.values[0], facts[condition.fact].values()
    if condition.sign in ORDERS:
        if all(condition.holds_for(each) is None for each in stated):
            example = min(each.value for each in stated)
            fix = f"Write a number, or a date such as 2025-06-30. One model's is {example!r}."
            raise QueryError(f"No {name} can be compared with {first!r}.", fix=fix)
        return condition
    known = {each.value for each in stated}
    is_a_flag = first in TRUTHS and not known.isdisjoint(TRUTHS)
    is_a_figure = number_in(first) is not None and any(e.number is not None for e in stated)
    is_held = any(_is_equal(each, value) for each in stated for value in condition.values)
    is_doubtful = condition.sign == "=" or get_close_matches(first, known, cutoff=0.8)
    if is_doubtful and not (is_held or is_a_flag or is_a_figure):
        raise QueryError(f"No model has the {name} {first!r}.", fix=suggest(first, known, "values"))
    return condition


def known_fact(typed: str, facts: Facts) -> str:
    if typed in facts:
        return typed
    if len(alike := [name for name in facts if name.casefold() == typed.casefold()]) == 1:
        return alike[0]
    fix = (
        f"State it in the settings, as in `models: {{NAME: {{facts: {{{typed}: VALUE}}}}}}`, or "
        f"give a table's source `facts: {{{typed}: HEADING}}`. Then build."
    )
    nearest = f"{suggest(typed, facts, 'facts')}\n  " if facts else ""
    raise QueryError(f"No model has the fact {typed!r}.", fix=nearest + fix)


def day_in(text: str) -> float | None:
    try:
        return float(date.fromisoformat(text[:10]).toordinal())
    except ValueError:
        return None


def _parts(text: str) -> Iterator[str]:
    if len(text) > LONGEST:
        raise QueryError(f"A condition has over {LONGEST:,} characters.")
    start = 0
    for found in AND.finditer(text):
        if found["and"]:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]


def _parsed(text: str) -> Condition:
    if found := COMPARISON.fullmatch(text):
        values = [found["values"]]
    elif found := CHOICE.fullmatch(text):
        values = re.findall(VALUE, found["values"])
    elif found := FLAG.fullmatch(text):
        return Condition(_unquoted(found["fact"]), "=", ("false" if found["not"] else "true",))
    else:
        fix = (
            "Write such as `price < 5`, `open_weights`, `not deprecated` or "
            "`vendor in (Meta, Google)`, and join them with `and`."
        )
        raise QueryError(f"Cannot read the condition {text!r}.", fix=fix)
    sign = "".join(found["sign"].lower().split())
    plain = tuple(plain_value(_unquoted(each.strip())) for each in values)
    return Condition(_unquoted(found["fact"]), SPELLINGS.get(sign, sign), plain)


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


def _is_equal(stated: Fact, value: str) -> bool:
    if stated.number is not None and stated.number == number_in(value):
        return True
    return stated.value.casefold() == value.casefold()
