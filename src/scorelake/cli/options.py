"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from scorelake.api.conditions import item_conditions
from scorelake.api.lake import Lake

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

CONDITION_FAILED = 1
CANNOT_TELL = 3


def _project_folder(context: click.Context, option: click.Parameter, value: str | None) -> str:
    """The option may also stand before the command."""
    return value or context.find_root().params.get("project") or "."


project_option: Decorator = click.option(
    "--project",
    metavar="DIR",
    callback=_project_folder,
    help="The project folder. Default: the working folder.",
)

as_of_option: Decorator = click.option(
    "--as-of",
    metavar="SNAPSHOT",
    help="A snapshot's number, id or tag, or a date (its end, in UTC). Default: the newest.",
)

benchmark_argument: Decorator = click.argument("benchmark", required=False)
all_option: Decorator = click.option(
    "--all", "show_all", is_flag=True, help="Show every row and note."
)
model_option: Decorator = click.option("--model", metavar="NAME", help="Only this model.")
metric_option: Decorator = click.option(
    "--metric", metavar="NAME", help="Default: each run's headline metric."
)
chart_option: Decorator = click.option(
    "--chart",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also save the answer's chart, as .svg or .png.",
)
where_option: Decorator = click.option(
    "--where",
    metavar="FIELD=VALUE",
    multiple=True,
    callback=lambda context, option, typed: item_conditions(typed),
    help="Only these items. Repeat it for another field, or for another value of the same one.",
)


def format_option(*extra: str) -> Decorator:
    return click.option(
        "--format",
        "output",
        type=click.Choice(["table", "csv", "json", *extra], case_sensitive=False),
        default="table",
        is_eager=True,  # so that other options can depend on it
        help="table is for reading, in points. csv and json hold fractions.",
    )


def top_option(default: int) -> Decorator:
    return click.option(
        "--top",
        type=click.IntRange(min=0),
        metavar="N",
        default=default,
        callback=lambda context, option, value: value or None,
        help=f"The most rows in a table; 0 for all. Default: {default}. csv and json hold all.",
    )


def reads_the_lake(function: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the open lake, as its first argument."""

    @project_option
    @as_of_option
    @wraps(function)
    def with_lake(project: str, as_of: str | None, **options: Any) -> None:
        with Lake(project, as_of) as lake:
            function(lake, **options)

    return with_lake
