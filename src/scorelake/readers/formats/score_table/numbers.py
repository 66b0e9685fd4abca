"""Numbers as people write them, with a point or a comma before the decimals."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from scorelake.errors import LogError
from scorelake.readers.formats.score_table.cells import has_value, is_blank, quoted

POINT, COMMA = "point", "comma"
WITH_POINT = re.compile(r"[-+]?(([1-9]\d{0,2}([, '’]\d{3})+|\d+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
SWAPPED_MARKS = str.maketrans(".,", ",.")
TYPOGRAPHY = str.maketrans("−\u202f\u2009", "-  ")
FOOTNOTES = "*†‡ "
OFFSETS = re.compile(r"\+ *([\d.,]+) *[/,]? *[-−] *([\d.,]+)|(?:±|\+/?-)? *([\d.,]+)")
ENDS = re.compile(r"[\[(]? *(\S+?) *(?:, |;|–| - | to ) *(\S+?) *[\])]?")
GROUPING = re.compile(r"[, '’]")


class Number(NamedTuple):
    value: float
    is_percent: bool

    def hundredth(self) -> float:
        """71.2 gives the very 0.712 that would have been typed, which a division does not."""
        return float(Decimal(repr(self.value)).scaleb(-2))


@lru_cache(maxsize=4096)
def readings(cell: str) -> dict[str, Number]:
    """What the cell means under each decimal mark that it can be read with."""
    text = cell.translate(TYPOGRAPHY).rstrip(FOOTNOTES).removesuffix("%").rstrip()
    spellings = {POINT: text, COMMA: text.translate(SWAPPED_MARKS)}
    values = {
        mark: float(GROUPING.sub("", spelling))
        for mark, spelling in spellings.items()
        if WITH_POINT.fullmatch(spelling)
    }
    is_percent = cell.rstrip(FOOTNOTES).endswith("%")
    return {mark: Number(each, is_percent) for mark, each in values.items() if math.isfinite(each)}


@dataclass(frozen=True)
class Notation:
    """How one table's numbers are read. Only a cell such as 1,234 or 1.234 is ever in doubt."""

    decimal: str | None
    is_point_decimal: bool
    """Whether 1.234 is a little over one, even where 1,234 is in doubt."""

    def number(self, cell: str, column: str) -> Number | None:
        if not has_value(cell):
            return None
        found = readings(cell)
        if not found:
            raise LogError(
                f"{column} is {quoted(cell)}, which is not a number.",
                fix="Write a number such as 0.712 or 71.2%, or leave the cell empty.",
            )
        if len(set(found.values())) == 1:
            return next(iter(found.values()))
        mark = POINT if self.is_point_decimal and "." in cell else self.decimal
        if mark is None:
            low, high = sorted(number.value for number in found.values())
            raise LogError(
                f"{column} is {quoted(cell)}, which could be {low:g} or {high:g}.",
                fix="Give the source `decimal: comma` or `decimal: point`.",
            )
        return found[mark]

    def interval(self, cell: str, score: Number | None) -> tuple[Number, Number] | None:
        """From `+5/-4`, `±5` or `[1466, 1475]`."""
        if score is None or is_blank(cell):
            return None
        if offsets := OFFSETS.fullmatch(cell):
            up, down = (
                self.number(text or offsets[3], "interval") for text in offsets.groups()[:2]
            )
            if up and down:
                low, high = score.value - down.value, score.value + up.value
                return score._replace(value=low), score._replace(value=high)
        elif ends := ENDS.fullmatch(cell):
            first, last = (self.number(text, "interval") for text in ends.groups())
            if first and last and first.value <= score.value <= last.value:
                return score._replace(value=first.value), score._replace(value=last.value)
        raise LogError(
            f"the interval is {quoted(cell)}, which is no interval around {score.value:g}.",
            fix="Write it as +5/-4, ±5 or [1466, 1475].",
        )

    def amount(self, cell: str, column: str) -> float | None:
        """Of money, time or tokens. A doubt about 1,234 must not cost the table its scores."""
        found = readings(cell)
        if len(found) < 2:
            number = self.number(cell, column)
        elif column.endswith("tokens"):
            number = min(found.values(), key=lambda each: not each.value.is_integer())
        else:
            number = found[self.decimal or (POINT if self.is_point_decimal else COMMA)]
        return number.value if number else None

    def count(self, cell: str, column: str) -> int | None:
        whole = {each for each in readings(cell).values() if each.value.is_integer()}
        number = whole.pop() if len(whole) == 1 else self.number(cell, column)
        if number and not (1 <= number.value < 2**53 and number.value.is_integer()):
            raise LogError(f"{column} is {quoted(cell)}, which is not a count of items.")
        return int(number.value) if number else None


def notation_of(
    cells: Iterable[str], declared: str | None, separator: str | None, is_typed: bool
) -> Notation:
    """A cell that can be read in one way only, such as 0,71, shows how the others are meant."""
    shown = {mark for cell in set(cells) if len(readings(cell)) == 1 for mark in readings(cell)}
    decimal = declared or (min(shown) if len(shown) == 1 else None)
    is_comma_likely = separator == ";" or COMMA in (declared, *shown)
    return Notation(decimal, is_point_decimal=is_typed or not is_comma_likely)
