import click

from scorelake.api.history import tag
from scorelake.cli.options import as_of_option, project_option
from scorelake.cli.terminal import complain, say


@click.command("tag")
@click.argument("name")
@project_option
@as_of_option
def command(name: str, project: str, as_of: str | None) -> None:
    """Give a snapshot a name for --as-of and diff. A tag never moves.

    \b
    Example:
      scorelake tag june-board --as-of 2025-06-30
    """
    snapshot = tag(
        name, project=project, as_of=as_of, on_wait=lambda: complain("Waiting for a build...")
    )
    say(f"{name} names snapshot {snapshot.number} ({snapshot.snapshot_id}).")
