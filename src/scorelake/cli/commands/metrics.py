import json
from collections import defaultdict
from pathlib import Path

import click

from scorelake.api.lake import Lake
from scorelake.cli.options import reads_the_lake

DECIMALS = 6
"""Enough for any index, and too few for rounding noise to show as a change."""
INDEX_VALUES = """
    select index_name || '@' || index_version, model, value
    from index_scores
    order by all
"""


@click.command("metrics")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. Default: standard output.",
)
@reads_the_lake
def command(lake: Lake, output: Path | None) -> None:
    """Write each index's value for each model as JSON, for `dvc metrics`.

    Values are fractions, and null for an unranked model.

    \b
    Example:
      scorelake metrics --output metrics.json
    """
    values: dict[str, dict[str, float | None]] = defaultdict(dict)
    for index, model, value in lake.tables.execute(INDEX_VALUES).fetchall():
        values[index][model] = None if value is None else round(value, DECIMALS)
    text = json.dumps(values, indent=2)
    if output:
        output.write_text(text + "\n", encoding="utf-8")
    else:
        click.echo(text)
