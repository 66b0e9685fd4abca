"""A document may state its total and list only some of its items, such as the mistakes."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from scorelake.readers.formats.score_table.advice import refusal
from scorelake.readers.formats.score_table.cells import as_mark
from scorelake.readers.formats.score_table.documents import WHOLE_DOCUMENT, as_field
from scorelake.readers.formats.score_table.grid import Grid
from scorelake.readers.formats.score_table.header import plain_name
from scorelake.readers.formats.score_table.numbers import POINT, readings
from scorelake.readers.formats.score_table.sheet import as_cell
from scorelake.readers.formats.score_table.terms import Terms
from scorelake.readers.formats.score_table.usual_names import are_right_or_wrong
from scorelake.readers.headings import SIZES
from scorelake.schemas import Finding

TOTALS = ("accuracy", "acc", "overall_accuracy", "pass_rate", "success_rate", "pass@1", "score")
SECTIONS = ("summary", "metrics", "overall", "stats", "statistics", "totals", "meta", "metadata")
ROUNDING = 0.0051


def check_stated_total(grid: Grid, terms: Terms) -> Iterator[Finding]:
    """For items that were found by their usual names, and are each right or wrong."""
    score = grid.heading("score") or next(iter(terms.metrics.values()), None)
    if not (score and are_right_or_wrong(grid.cells(score))):
        return
    numbers = dict(_numbers(grid.outer))
    place, total = next((numbers[name] for name in TOTALS if name in numbers), (None, 0.0))
    marks = [as_mark(cell) for cell in grid.cells(score)]
    values = [float(mark) for mark in marks if readings(mark)]
    means = (fmean(values), sum(values) / len(marks))
    stated = (total, total / 100, total / len(marks))
    if place is None or any(abs(one - mean) <= ROUNDING for one in stated for mean in means):
        return
    said = f"{place} is {total:g}, but {sum(values):,.0f} of its {len(marks):,} items are right"
    size_place, size = next((numbers[name] for name in SIZES if name in numbers), (None, 0.0))
    if size > len(marks) or not any(values):
        columns = {"score": place} | ({"n": size_place} if size_place else {})
        scale = {"scale": "percent"} if total > 1 else {}
        settings = {"records": WHOLE_DOCUMENT, "columns": columns, **scale}
        raise refusal(f"seems to list only some items: its {said}.", settings)
    message = f"The file's {said}. The score is that of the items."
    yield Finding(kind="score_mismatch", message=message)


def _numbers(outer: Mapping[str, object]) -> Iterator[tuple[str, tuple[str, float]]]:
    """By plain name, each with its JMESPath. Those at the top level come last, and so win."""
    sections = {f"{name}.": outer.get(name) for name in SECTIONS} | {"": outer}
    for prefix, section in sections.items():
        for name, value in section.items() if isinstance(section, Mapping) else ():
            is_scalar = isinstance(value, int | float | str)
            if is_scalar and (number := readings(as_cell(value)).get(POINT)):
                yield plain_name(str(name)), (prefix + as_field(str(name)), number.value)
