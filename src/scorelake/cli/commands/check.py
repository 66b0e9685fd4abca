import sys

import click

from scorelake.analysis.wording import count
from scorelake.api.lake import Lake
from scorelake.cli.findings import show_findings
from scorelake.cli.options import CONDITION_FAILED, format_option, reads_the_lake
from scorelake.cli.rows import print_records
from scorelake.cli.terminal import heading, say, table
from scorelake.schemas import Severity

EXAMPLES = 3
COMPLETENESS = """
    select
        reader,
        count(distinct run_id),
        avg((completeness.status in ('present', 'supplied'))::int),
        list(distinct field order by field)
            filter (completeness.status in ('missing', 'placeholder'))
    from completeness inner join runs using (run_id)
    group by reader
    order by reader
"""


@click.command("check")
@click.option("--all", "show_all", is_flag=True, help="List every finding, and not a few of each.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning"]),
    help="Exit with 1 if there is a finding of this severity or worse.",
)
@format_option()
@reads_the_lake
def command(lake: Lake, show_all: bool, fail_on: str | None, output: str) -> None:
    """Show how complete the runs' records are, and every problem that was found.

    \b
    Example:
      scorelake check --fail-on error
    """
    findings = lake.findings()
    if output == "table":
        tallies = [sum(each.severity == level for each in findings) for level in Severity]
        nouns = ("error", "warning", "note")
        say(", ".join(count(n, noun) for n, noun in zip(tallies, nouns, strict=True)) + ".")
        _show_completeness(lake)
        if findings:
            heading("Findings")
            show_findings(findings, None if show_all else EXAMPLES)
    else:
        print_records(output, "findings", findings)
    failing = {Severity.ERROR, fail_on} if fail_on else set()
    if any(each.severity in failing for each in findings):
        sys.exit(CONDITION_FAILED)


def _show_completeness(lake: Lake) -> None:
    rows = [
        [reader, f"{n_runs:,}", f"{share:.0%}", ", ".join(gaps or [])]
        for reader, n_runs, share, gaps in lake.tables.db.execute(COMPLETENESS).fetchall()
    ]
    if rows:
        heading("Completeness of the evaluation record")
        table(["format", "runs", "known", "left empty in some runs"], rows, indent="  ")
