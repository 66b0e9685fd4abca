import shlex
from pathlib import Path

import click

from scorelake.api.demos import create_demo
from scorelake.api.lake import Lake
from scorelake.cli.commands.build import show_report
from scorelake.cli.findings import show_findings
from scorelake.cli.item_layout import show_items
from scorelake.cli.leaderboards import show_leaderboard
from scorelake.cli.progress import ProgressDisplay
from scorelake.cli.terminal import heading, say, show_commands
from scorelake.lake.project import REPORT_FILE
from scorelake.readers.commands import command_line, flags_for
from scorelake.schemas import Severity

INDEX = "company"
OLD, NEW, RIVAL = "sim/aurora-1", "sim/aurora-2", "sim/borealis-1"
SUGGESTIONS = (
    f"compare {OLD} {NEW}",
    f"compare {OLD} {NEW} --index {INDEX} --old-version 1",
    f"explain {NEW} {RIVAL} --index {INDEX}",
    f"breakdown {OLD} {NEW} --benchmark contract_review",
    "drift",
    "trend sim/harbour-api",
    "trend sim/sapling-1",
    "decide decisions/support-agent.yaml",
    'sql "select model, benchmark, value from scores where is_headline"',
)


@click.command("demo")
@click.argument("folder", metavar="[DIR]", default="scorelake-demo", type=Path)
@click.option("--no-build", is_flag=True, help="Only write the logs and the project.")
def command(folder: Path, no_build: bool) -> None:
    """Write simulated logs of fictional models into DIR, build them, and write the report.

    \b
    Example:
      scorelake demo my-demo
    """
    with ProgressDisplay() as display:
        report = create_demo(folder, build=not no_build, progress=display.show)
    say(f"Wrote simulated logs of fictional models into {folder}.")
    if report is None:
        return
    show_report(report)
    with Lake(folder) as lake:
        heading("The leaderboard")
        show_leaderboard(lake.leaderboard(INDEX), top=None)
        heading(f"Why does the new model, {NEW}, not lead?")
        explanation = lake.explain(NEW, RIVAL, index=INDEX)
        say(explanation.summary)
        costliest = explanation.components[0].name
        (comparison,) = lake.compare(
            OLD, NEW, benchmark=costliest, old_version="1", new_version="2"
        )
        say(comparison.summary)
        heading(f"Replies of {NEW} that passed the old scorer, and fail the new one")
        rejected = lake.items(NEW, NEW, benchmark=costliest, show="lost", limit=2)
        say(rejected.summary)
        show_items(rejected, rejected.is_fraction)
    heading("What needs attention")
    show_findings([each for each in report.findings if each.severity != Severity.INFO], examples=2)
    heading("Try next")
    say(f"cd {shlex.quote(str(folder))}", first="  ")
    for suggestion in SUGGESTIONS:
        say(f"scorelake {suggestion}", first="  ")
    heading("In a browser")
    say(f"Open {folder / REPORT_FILE} for the report. To explore the lake, run:", first="  ")
    show_commands([command_line("ui", [], flags_for(project=str(folder)))])
