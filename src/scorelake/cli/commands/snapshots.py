import click

from scorelake.api.history import SnapshotSummary, snapshots
from scorelake.cli.options import as_of_option, format_option, project_option, top_option
from scorelake.cli.rows import print_records
from scorelake.cli.terminal import say, table


@click.command("snapshots")
@top_option(30)
@format_option()
@project_option
@as_of_option
def command(top: int | None, output: str, project: str, as_of: str | None) -> None:
    """List the snapshots, oldest first. A number, id or tag from here works in --as-of.

    \b
    Example:
      scorelake snapshots --as-of 2025-06-30
    """
    found = snapshots(project, as_of=as_of)
    if output != "table":
        print_records(output, SnapshotSummary, found)
        return
    latest = found[-top:] if top else found
    table(["number", "id", "published (UTC)", "runs", "tags"], list(map(_cells, latest)))
    if len(latest) < len(found):
        say(f"These are the last {len(latest):,} of {len(found):,}. --top 0 lists all.")


def _cells(each: SnapshotSummary) -> list[str]:
    published = f"{each.created_at:%Y-%m-%d %H:%M:%S}"
    return [str(each.number), each.snapshot_id, published, f"{each.n_runs:,}", " ".join(each.tags)]
