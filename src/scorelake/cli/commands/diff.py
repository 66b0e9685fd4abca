from collections import Counter
from collections.abc import Sequence

import click

from scorelake.analysis.diff.changes import SnapshotChange
from scorelake.api.history import diff
from scorelake.cli.calling import calls
from scorelake.cli.options import format_option, top_option
from scorelake.cli.rows import print_records, say_how_many_more
from scorelake.cli.terminal import UNKNOWN, heading, say, shown, table
from scorelake.results.diff import Diff
from scorelake.sentences.diff import about_flips


@click.command("diff")
@click.argument("old", required=False)
@click.argument("new", required=False)
@top_option(10)
@format_option()
@calls(diff)
def command(found: Diff, top: int | None, output: str) -> None:
    """Say what changed between two snapshots, and why scores and ranks moved.

    OLD and NEW are numbers, ids, tags or dates. NEW defaults to the newest snapshot, and OLD to the
    one before it.

    \b
    Example:
      scorelake diff 2025-06-30 latest
    """
    if output != "table":
        print_records(output, SnapshotChange, found.changes)
        return
    say(found.summary)

    edits = found.of_kind("setting", "index_file")
    _section("Settings and index files", ["name", "old", "new"], list(map(_edit, edits)), top)

    tallies = Counter((run.change, run.cause) for run in found.of_kind("run"))
    runs = [[f"{n:,}", change, cause] for (change, cause), n in tallies.most_common()]
    _section("Runs", ["runs", "change", "cause"], runs, top)

    scores = sorted(found.of_kind("score"), key=lambda score: score.size, reverse=True)
    rows = [[str(s.model), _benchmark(s), *_values(s), s.cause] for s in scores]
    _section(
        "Scores, the largest move first", ["model", "benchmark", "old", "new", "cause"], rows, top
    )

    for index in found.of_kind("index"):
        moves = [each for each in found.of_kind("index_score") if each.name == index.name]
        rows = [[str(m.model), *_values(m), _ranks(m), m.cause] for m in moves]
        title = f"{index.name}: {about_flips(index)}"
        _section(title, ["model", "old", "new", "rank", "cause"], rows, top)


def _section(title: str, headers: Sequence[str], rows: list[list[str]], top: int | None) -> None:
    """A cause that all the rows share is given once."""
    if not rows:
        return
    heading(title)
    if headers[-1] == "cause" and len(rows) > 1 and len({row[-1] for row in rows}) == 1:
        say(f"Cause: {rows[0][-1]}.", first="  ")
        headers, rows = headers[:-1], [row[:-1] for row in rows]
    table(headers, rows[:top], indent="  ")
    say_how_many_more(rows, top)


def _edit(change: SnapshotChange[str]) -> list[str]:
    if change.old_setting is None and change.new_setting is None:
        return [str(change.name), UNKNOWN, change.cause]
    return [str(change.name), change.old_setting or UNKNOWN, change.new_setting or UNKNOWN]


def _benchmark(change: SnapshotChange[str]) -> str:
    return " ".join(filter(None, [change.benchmark, change.benchmark_version]))


def _values(change: SnapshotChange[str]) -> list[str]:
    return [shown(each, bool(change.is_fraction)) for each in (change.old_value, change.new_value)]


def _ranks(change: SnapshotChange[str]) -> str:
    return f"{change.old_rank or UNKNOWN} -> {change.new_rank or UNKNOWN}"
