import click

from scorelake.api.lake import Lake
from scorelake.cli.options import reads_the_lake
from scorelake.cli.terminal import say
from scorelake.lake.project import REPORT_FILE


@click.command("report")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    default=REPORT_FILE,
    help=f"The file to write. Default: {REPORT_FILE}.",
)
@click.option(
    "--index", metavar="NAME[@VERSION]", help="Default: the newest version of every index."
)
@click.option("--title", metavar="TEXT", help="The report's heading.")
@reads_the_lake
def command(lake: Lake, output: str, index: str | None, title: str | None) -> None:
    """Write one HTML file for whoever decides on a model. It works offline.

    \b
    Example:
      scorelake report -o june.html --title "Models for the June release"
    """
    lake.report(output, index=index, title=title)
    say(f"Wrote the report of snapshot {lake.snapshot.number} to {output}.")
