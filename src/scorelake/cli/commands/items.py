import sys
from typing import get_args

import click

from scorelake.analysis.itemwise.listing import Item, Show
from scorelake.api.comparing import items
from scorelake.cli.calling import calls
from scorelake.cli.item_layout import items_as_markdown, show_items
from scorelake.cli.markdown import escaped
from scorelake.cli.options import format_option, metric_option, where_option
from scorelake.cli.rows import print_records
from scorelake.cli.terminal import complain, say
from scorelake.results.items import Items, dataset_lines
from scorelake.wording import listing

FOR_READING = ("table", "markdown")
ON_A_SCREEN = 5


def _limit(context: click.Context, option: click.Parameter, typed: int | None) -> int:
    if typed is None:
        return ON_A_SCREEN if context.params["output"] in FOR_READING else 0
    return typed


@click.command("items")
@click.argument("old", metavar="[OLD]")
@click.argument("new", metavar="NEW", required=False)
@click.option("--benchmark", metavar="NAME", help="Needed where there is more than one.")
@click.option(
    "--show",
    type=click.Choice(get_args(Show), case_sensitive=False),
    help="Default: changed, or with one side failed.",
)
@where_option
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    callback=_limit,
    help=f"The most items; 0 for all. Default: {ON_A_SCREEN}, and all in csv, json and jsonl.",
)
@click.option("--full", is_flag=True, help="Do not cut long questions and replies.")
@click.option("--old-version", metavar="VERSION", help="The benchmark version for OLD.")
@click.option("--new-version", metavar="VERSION", help="The same for NEW.")
@metric_option
@format_option("markdown", "jsonl")
@calls(items)
def command(found: Items, output: str, full: bool, limit: int | None) -> None:
    """Show the items that were lost, gained or failed, with their questions and replies.

    The text is read from the logs. --where also takes item_id, and the target, question_length,
    trait and answer that `breakdown` names. --format jsonl is a dataset for lm-eval and Inspect.

    \b
    Examples:
      scorelake items acme-1 acme-2 --benchmark qa --show lost --where subject=law
      scorelake items acme-2 --benchmark qa --format jsonl > regressions.jsonl
    """
    listed = found[: limit or None]
    if output == "table":
        for sentence in (found.summary, *found.warnings):
            say(sentence)
        show_items(listed, found.is_fraction, full)
        if ending := _ending(found, listed):
            say()
            say(" ".join(ending))
    elif output == "markdown":
        opening = [f"**{escaped(found.summary)}**", *map(escaped, found.warnings)]
        body = items_as_markdown(listed, found.is_fraction, full)
        click.echo("\n\n".join([*opening, *body, *map(escaped, _ending(found, listed))]))
    else:
        if output == "jsonl":
            sys.stdout.writelines(dataset_lines(found))
        else:
            print_records(output, Item, found)
        for warning in found.warnings:
            complain(warning)


def _ending(found: Items, listed: list[Item]) -> list[str]:
    paths = (path for each in listed for path in (each.old_source_path, each.new_source_path))
    logs = listing(dict.fromkeys(filter(None, paths)), 3)
    n_more = found.n_listed - len(listed)
    more = [f"Add --limit 0 for {n_more:,} more."] if n_more else []
    return [*found.notes, *([f"From {logs}."] if logs else []), *more]
