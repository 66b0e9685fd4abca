from collections.abc import Sequence

import click

from scorelake.analysis.index.inversions import Inversion
from scorelake.analysis.index.views import stored_inversions
from scorelake.analysis.wording import amount, count
from scorelake.api.lake import Lake
from scorelake.cli.options import format_option, reads_the_lake, top_option
from scorelake.cli.rows import print_records
from scorelake.cli.terminal import heading, say, shown

TITLES = {
    "majority": "Wins most components, loses the index",
    "version": "Flipped between two versions of an index",
    "index": "Flipped between two indices",
}
EVIDENCE = {True: "Established", False: "Within noise", None: "Uncertainty unknown"}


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
    found = stored_inversions(lake.evidence, index, model)
    if output == "table":
        show_inversions(found, top)
    else:
        print_records(output, "inversions", found)


def show_inversions(found: Sequence[Inversion], top: int | None) -> None:
    if not found:
        say("No inversions: every view puts these models in the same order.")
        return
    n_established = sum(each.is_established is True for each in found)
    n_unknown = sum(each.is_established is None for each in found)
    say(
        f"{count(len(found), 'inversion')}: {n_established:,} established, "
        f"{len(found) - n_established - n_unknown:,} within noise"
        + (f", {n_unknown:,} with no known uncertainty." if n_unknown else ".")
    )
    for kind, title in TITLES.items():
        alike = [each for each in found if each.kind == kind]
        if alike:
            heading(f"{title} ({len(alike):,})")
        for each in alike[:top]:
            say(_describe(each), first="  - ")


def _describe(each: Inversion) -> str:
    elsewhere = f"wins {each.n_won} of {each.n_compared} {each.other_view} against {each.model_b}"
    if each.other_gap is not None:
        lead = amount(each.other_gap, each.is_other_gap_fraction)
        elsewhere = f"leads {each.model_b} by {lead} on {each.other_view}"
    cause = ""
    if each.largest_cause:
        effect = shown(each.largest_cause_effect, signed=True)
        cause = f" Largest cause: {each.largest_cause} ({effect})."
    return (
        f"{each.model_a} {elsewhere}, and trails by {amount(-each.gap, each.is_gap_fraction)} on "
        f"{each.index_name}@{each.index_version}.{cause} {EVIDENCE[each.is_established]}."
    )
