"""What the commands of diagnosis share."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import click

from scorelake.cli.options import Decorator
from scorelake.cli.terminal import UNKNOWN, say, table

Row = TypeVar("Row")

benchmark_argument: Decorator = click.argument("benchmark", required=False)
model_option: Decorator = click.option("--model", metavar="NAME", help="Only this model.")


def show_rows(
    rows: Sequence[Row], columns: Mapping[str, Callable[[Row], object]], top: int | None
) -> None:
    """A column that is unknown throughout is left out."""
    if not rows:
        return
    cells = {name: [_text(cell(row)) for row in rows[:top]] for name, cell in columns.items()}
    known = {name: texts for name, texts in cells.items() if {*texts} != {UNKNOWN}}
    table(list(known), list(zip(*known.values(), strict=True)), indent="  ")
    if top and len(rows) > top:
        say(f"{len(rows) - top:,} more; --top 0 shows all.", first="  ")


def _text(value: object) -> str:
    return UNKNOWN if value is None else str(value)
