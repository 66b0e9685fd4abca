import click

from scorelake.analysis.index.inversions import stored_inversions
from scorelake.api.lake import Lake
from scorelake.cli.options import format_option, reads_the_lake, top_option
from scorelake.cli.rows import print_records, say_how_many_more
from scorelake.cli.terminal import heading, say
from scorelake.sentences.indices import about_inversion, about_inversions

TITLES = {
    "majority": "Wins most components, loses the index",
    "version": "Flipped between two versions of an index",
    "index": "Flipped between two indices",
}


@click.command("inversions")
@click.argument("index", metavar="[NAME[@VERSION]]", required=False)
@click.option("--model", metavar="NAME", help="Only pairs with this model.")
@top_option(10)
@format_option()
@reads_the_lake
def command(lake: Lake, index: str | None, model: str | None, top: int | None, output: str) -> None:
    """List pairs of models whose order depends on the view, the highest ranks first.

    Pairs are searched among each view's 200 leaders and the models named in the settings.
    `scorelake explain` works on any pair.

    \b
    Example:
      scorelake inversions company --model acme-2
    """
    found = stored_inversions(lake.tables, index, model)
    if output != "table":
        print_records(output, "inversions", found)
        return
    say(about_inversions(found))
    for kind, title in TITLES.items():
        alike = [each for each in found if each.kind == kind]
        if alike:
            heading(f"{title} ({len(alike):,})")
        for each in alike[:top]:
            say(about_inversion(each), first="  - ")
        say_how_many_more(alike, top)
