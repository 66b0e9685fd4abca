import click

from scorelake.api.comparing import breakdown
from scorelake.cli.calling import calls
from scorelake.cli.options import all_option, format_option, metric_option
from scorelake.cli.rows import print_records
from scorelake.cli.screen import MOST_NOTES, MOST_ROWS, Screen, cut_to_a_screen
from scorelake.cli.terminal import complain, say, show_commands, shown, table
from scorelake.results.breakdowns import Breakdown, BreakdownRow, is_telling, level_text


@click.command("breakdown")
@click.argument("old")
@click.argument("new")
@click.option("--benchmark", metavar="NAME", help="Needed where there is more than one.")
@click.option("--old-version", metavar="VERSION", help="The benchmark version for OLD.")
@click.option("--new-version", metavar="VERSION", help="The same for NEW.")
@metric_option
@all_option
@format_option()
@calls(breakdown)
def command(found: Breakdown, output: str, show_all: bool) -> None:
    """Say where a change lies: in which slices, and with which kinds of reply.

    It looks at the items that both sides ran, and reads their replies from the logs. OLD and NEW
    are as for `compare`.

    \b
    Examples:
      scorelake breakdown acme-1 acme-2 --benchmark qa
      scorelake breakdown monday.eval tuesday.eval --all
    """
    if output == "table":
        with cut_to_a_screen(show_all) as screen:
            _show(found, screen)
    else:
        print_records(output, BreakdownRow, found)
        for warning in found.warnings:
            complain(warning)


def _show(found: Breakdown, screen: Screen) -> None:
    say(found.summary)
    for warning in found.warnings:
        say(warning)
    notable = [row for row in found if row.is_notable]
    for row in screen.first(notable, MOST_NOTES, "notable row"):
        if row is not notable[0]:
            say(row.summary or "")
        show_commands([row.example or ""])
    if telling := screen.only(found, is_telling, "row"):
        say()
        _show_rows(telling, found.is_fraction, screen)
    if found.notes:
        say()
        say(" ".join(found.notes))


def _show_rows(found: list[BreakdownRow], is_fraction: bool, screen: Screen) -> None:
    """The largest effects are kept, and a field's slices stand together."""
    largest = sorted(found, key=lambda row: (not row.is_notable, -abs(row.effect or 0.0)))
    kept = screen.first(largest, MOST_ROWS, "row")
    groups = {group: at for at, group in enumerate(dict.fromkeys(map(_group, found)))}
    cells = [_cells(row, is_fraction) for row in sorted(kept, key=lambda r: groups[_group(r)])]
    unit = "points" if is_fraction else "change"
    table(["kind", "name", "items", "old", "new", unit, ""], cells, indent="  ")
    if any(row.kind == "length" and not row.is_notable for row in kept):
        say(
            "For length, old and new are the medians of all replies, and the other figures are of "
            "the items whose reply halved or doubled.",
            first="  ",
        )


def _group(row: BreakdownRow) -> tuple[str, str]:
    return row.kind, row.name.partition("=")[0] if row.kind == "slice" else ""


def _cells(row: BreakdownRow, is_fraction: bool) -> list[str]:
    old, new = (level_text(row, level, is_fraction) for level in (row.old, row.new))
    effect = shown(row.effect, is_fraction, signed=True)
    mark = "notable" if row.is_notable else ""
    return [row.kind, row.name, f"{row.n_items:,}", old, new, effect, mark]
