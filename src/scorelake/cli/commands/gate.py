from dataclasses import fields

import click

from scorelake.analysis.gate.gate import WORST_FIRST
from scorelake.api.comparing import gate
from scorelake.cli.calling import calls
from scorelake.cli.leads import commands_of, later_leads, show_way_to_items, with_lead
from scorelake.cli.markdown import markdown_report
from scorelake.cli.options import (
    CANNOT_TELL,
    CONDITION_FAILED,
    all_option,
    format_option,
    metric_option,
    where_option,
)
from scorelake.cli.rows import print_rows
from scorelake.cli.screen import MOST_NOTES, MOST_ROWS, Screen, cut_to_a_screen
from scorelake.cli.terminal import interval, say, show_commands, shown, table
from scorelake.results.gates import Gate, GateCheck
from scorelake.schemas import contract

EXIT_CODES = {"pass": 0, "fail": CONDITION_FAILED, "cannot_tell": CANNOT_TELL}
HEADERS = ("benchmark", "baseline", "new", "like for like", "95% interval", "outcome")
OWN_COLUMNS = [each.name for each in fields(GateCheck) if each.name not in ("comparison", "slice")]


def _max_drop(context: click.Context, option: click.Parameter, typed: tuple[str, ...]) -> float:
    """Those with a name become `limits`. A benchmark's name may itself hold an equals sign."""
    limits = {}
    for each in typed:
        name, _, points = each.rpartition("=")
        try:
            limits[name] = float(points)
        except ValueError:
            problem = f"{each!r} is neither POINTS nor BENCHMARK=POINTS."
            raise click.BadParameter(problem, param_hint="--max-drop") from None
    if "" not in limits:
        problem = "give one limit without a name too, for the other benchmarks."
        raise click.BadParameter(problem, param_hint="--max-drop")
    context.params["limits"] = limits
    return limits.pop("")


@click.command("gate")
@click.argument("new")
@click.option(
    "--baseline", metavar="OLD", required=True, help="A model, run id, or log file or folder."
)
@click.option(
    "--max-drop",
    metavar="[BENCHMARK=]POINTS",
    multiple=True,
    callback=_max_drop,
    required=True,
    help="The largest drop to accept. Repeat it to give benchmarks their own.",
)
@click.option("--benchmark", metavar="NAME", help="Default: every benchmark that both have.")
@click.option("--index", metavar="NAME[@VERSION]", help="Decide on this index instead.")
@metric_option
@where_option
@click.option("--suite", is_flag=True, help="The average must pass, and no benchmark may fail.")
@click.option("--require", is_flag=True, help="NEW must have every benchmark that OLD has.")
@all_option
@format_option("markdown")
@calls(gate)
def command(decision: Gate, output: str, show_all: bool) -> int:
    """Decide on a release: exit 0 to pass, 1 on a regression, 3 if the runs cannot tell.

    It judges each model's latest run, and passes only if a larger drop is ruled out.

    \b
    Examples:
      scorelake gate acme-2 --baseline acme-1 --max-drop 2 --max-drop aime=10 --suite
      scorelake gate acme-2 --baseline acme-1 --max-drop 2 --format markdown
    """
    if output == "table":
        with cut_to_a_screen(show_all) as screen:
            _show(decision, screen)
        show_way_to_items(decision.leads)
    elif output == "markdown":
        rows = [_cells(check) for check in decision.checks]
        leads = decision.leads
        notes = [*later_leads(leads), *decision.notes]
        commands = [*decision.commands, *commands_of(leads)]
        click.echo(
            markdown_report(with_lead(decision.summary, leads), HEADERS, rows, notes, commands)
        )
    else:
        _print_checks(output, decision)
    return EXIT_CODES[decision.outcome]


def _show(decision: Gate, screen: Screen) -> None:
    say(with_lead(decision.summary, decision.leads))
    for lead in later_leads(decision.leads):
        say(lead)
    say()
    checks = sorted(
        decision.checks, key=lambda c: (bool(c.comparison), WORST_FIRST.index(c.outcome))
    )
    table(HEADERS, [_cells(check) for check in screen.first(checks, MOST_ROWS, "row")], indent="  ")
    for note in screen.first(decision.notes, 2 * MOST_NOTES, "note"):
        say(note, first="  - ")
    if decision.commands:
        say("To run:")
        show_commands(decision.commands)


def _cells(check: GateCheck) -> list[str]:
    row, outcome = check.comparison, check.outcome.replace("_", " ")
    is_fraction = row.is_fraction if row else True
    return [
        check.benchmark,
        shown(row.old_value if row else None, is_fraction),
        shown(row.new_value if row else None, is_fraction),
        shown(check.change, is_fraction, signed=True),
        interval(check.low, check.high, is_fraction, signed=True),
        outcome,
    ]


def _print_checks(output: str, decision: Gate) -> None:
    compared = [name for name in contract("comparisons").columns if name not in OWN_COLUMNS]

    def cell(check: GateCheck, name: str) -> object:
        return getattr(check if hasattr(check, name) else check.comparison, name, None)

    rows = ([cell(check, name) for name in OWN_COLUMNS + compared] for check in decision.checks)
    print_rows(output, [*OWN_COLUMNS, *compared], rows)
