from collections.abc import Sequence

import click

from scorelake.api.comparing import compare
from scorelake.cli.calling import calls
from scorelake.cli.leads import commands_of, later_leads, show_way_to_items, with_lead
from scorelake.cli.markdown import markdown_report
from scorelake.cli.options import (
    all_option,
    chart_option,
    format_option,
    metric_option,
    where_option,
)
from scorelake.cli.rows import print_records
from scorelake.cli.screen import MOST_NOTES, MOST_ROWS, Screen, cut_to_a_screen
from scorelake.cli.terminal import heading, interval, say, show_commands, shown, table
from scorelake.results.comparisons import Comparison, Comparisons, summarise_all, warnings_of
from scorelake.sentences.compare.caveats import describe_evidence
from scorelake.sentences.compare.phrases import folded
from scorelake.wording import count, version_name

MOST_SUBTASKS = 8
OVERVIEW = (
    "benchmark",
    "changed",
    "old",
    "new",
    "delta",
    "like for like",
    "95% interval",
    "verdict",
)


@click.command("compare")
@click.argument("old")
@click.argument("new")
@click.option("--benchmark", metavar="NAME", help="Default: every benchmark that both have.")
@click.option("--index", metavar="NAME[@VERSION]", help="Carry the split up to this index.")
@click.option(
    "--old-version",
    metavar="VERSION",
    help="The benchmark version or revision id for OLD; with --index, the index version.",
)
@click.option("--new-version", metavar="VERSION", help="The same for NEW.")
@metric_option
@where_option
@click.option("--margin", type=float, metavar="POINTS", help="What counts as equivalent.")
@all_option
@chart_option
@format_option("markdown")
@calls(compare)
def command(rows: Comparisons, output: str, show_all: bool) -> None:
    """Say why two scores differ: the items, the set-up, the model, or noise.

    OLD and NEW are models, checkpoints (MODEL@STEP or MODEL@best), run ids, or the files or folders
    of logs. Two logs need no project. Without versions, two models meet on their newest runs that
    are like for like.

    \b
    Examples:
      scorelake compare acme-1 acme-2 --benchmark qa --old-version 1 --new-version 2
      scorelake compare acme-1 acme-2 --benchmark qa --where subject=law
      scorelake compare monday.eval tuesday.eval
      scorelake compare results/main results/branch
    """
    if output == "table":
        with cut_to_a_screen(show_all) as screen:
            _show(rows, screen)
        show_way_to_items(rows.leads)
    elif output == "markdown":
        notes = later_leads(rows.leads)
        notes += folded((row.benchmark, row.next_step) for row in rows if row.next_step)
        notes += warnings_of(rows)
        commands = [command for row in rows for command in row.next_commands or ()]
        commands += commands_of(rows.leads)
        cells = list(map(_cells, rows))
        headline = with_lead(summarise_all(rows.leading), rows.leads)
        click.echo(markdown_report(headline, OVERVIEW, cells, notes, commands))
    else:
        print_records(output, "comparisons", rows)


def _show(rows: Comparisons, screen: Screen) -> None:
    is_index = rows.is_of_index
    say(with_lead(summarise_all(rows.leading), rows.leads))
    for lead in later_leads(rows.leads):
        say(lead)
    say()
    if is_index or len(rows) == 1:
        _show_comparison(rows[0], is_index, screen)
        if is_index:
            heading("By component, in each benchmark's own points")
            _show_overview(rows[1:], screen)
        return
    _show_overview(rows, screen)
    say()
    notable = [row for row in _telling_first(rows) if _needs_a_note(row)]
    for row in screen.first(notable, MOST_NOTES, "note"):
        say(f"{row.summary} {row.next_step or ''}", first="  - ")
        show_commands(row.next_commands)
    for warning in screen.first(warnings_of(rows), MOST_NOTES, "warning"):
        say(warning, first="  - ")
    say(f"Verdicts are Holm-adjusted over {count(rows[0].family_size, 'test')}; intervals are not.")
    say("Add --benchmark NAME for the evidence on one benchmark.")


def _needs_a_note(row: Comparison) -> bool:
    is_plain = row.model_effect is not None and row.model_effect_old == row.model_effect_new
    has_a_step = row.verdict in ("better", "worse") and bool(row.next_commands)
    return (
        bool(row.n_labels)
        or row.did_conditions_change
        or not is_plain
        or row.declines is not None
        or has_a_step
    )


def _telling_first(rows: Sequence[Comparison]) -> list[Comparison]:
    order = {"worse": 0, "not_comparable": 1, "better": 2, "inconclusive": 3}
    return sorted(rows, key=lambda row: order.get(row.verdict, len(order)))


def _show_comparison(row: Comparison, is_index: bool, screen: Screen) -> None:
    def place(version: str | None) -> str:
        """An index's bare version would be taken for that of a benchmark in it."""
        return f"{row.benchmark}@{version}" if is_index else version_name(version)

    sides = [
        ("old", row.old_name, row.old_version, row.old_value, row.old_run_ids),
        ("new", row.new_name, row.new_version, row.new_value, row.new_run_ids),
    ]
    table(
        ["", "model", "on", "score", "from"],
        [
            [side, model, place(version), shown(value, row.is_fraction), _runs(run_ids)]
            for side, model, version, value, run_ids in sides
        ],
        indent="  ",
    )
    say()
    unit = "points" if row.is_fraction else "change"
    table(["part of the change", "items", unit, "95% interval"], _terms(row), indent="  ")
    if row.subtasks:
        say()
        _show_subtasks(row, screen)
    subject = "model" if row.what_changed in ("model", "both") else "change"
    heading(f"Verdict on the {subject}: {row.verdict.replace('_', ' ')}")
    lines = [
        *(f"Changed {change}" for change in screen.first(row.changes, MOST_NOTES, "change")),
        *describe_evidence(row),
        *(f"Warning: {each}" for each in screen.first(row.warnings, MOST_NOTES, "warning")),
        *row.caveats[len(row.warnings) :],
    ]
    for line in lines:
        say(line, first="  ", rest="    ")
    if row.next_step:
        heading("Next step")
        say(row.next_step, first="  ")
        show_commands(row.next_commands)


def _show_subtasks(row: Comparison, screen: Screen) -> None:
    cells = [
        [
            each.benchmark,
            "" if each.n_items is None else f"{each.n_items:,}",
            shown(each.old_value, row.is_fraction),
            shown(each.new_value, row.is_fraction),
            shown(each.effect, row.is_fraction, signed=True),
        ]
        for each in screen.first(row.subtasks, MOST_SUBTASKS, "subtask")
    ]
    table(["subtask", "items", "old", "new", "adds to the change"], cells, indent="  ")


def _runs(run_ids: list[str]) -> str:
    return f"run {run_ids[0]}" if len(run_ids) == 1 else f"{len(run_ids)} runs"


def _terms(row: Comparison) -> list[list[str]]:
    def term(label: str, name: str, n_items: int | None = None) -> list[str]:
        value = row.delta if name == "delta" else getattr(row, f"{name}_effect")
        low, high = (getattr(row, f"{name}_{end}", None) for end in ("low", "high"))
        return [
            label,
            "" if n_items is None else f"{n_items:,}",
            shown(value, row.is_fraction, signed=True),
            "" if low == high == 0 else interval(low, high, row.is_fraction, signed=True),
        ]

    terms = [term("total", "delta")]
    if row.definition_effect is not None:
        terms.append(term("  the index's definition", "definition"))
    indent = "  "
    if row.n_removed or row.n_added or row.n_edited:
        terms += [
            term("  removed items", "removed", row.n_removed),
            term("  added items", "added", row.n_added),
            term("  edited items", "edited", row.n_edited),
        ]
    if row.n_common is not None:
        terms.append(term("  common items", "common", row.n_common))
        indent = "    "
    setup = "set-up, prompt and scorer" if row.common_effect is not None else "benchmark and set-up"
    is_mean = row.method == "both_bridges" or row.model_effect_new not in (None, row.model_effect)
    model = "model, over both set-ups" if is_mean else "model"
    terms += [term(f"{indent}{model}", "model"), term(f"{indent}{setup}", "setup")]
    if row.model_effect_old not in (None, row.model_effect_new):
        before = shown(row.model_effect_old, row.is_fraction, signed=True)
        terms.append(["model under the old set-up", "", before, ""])
    if row.model_effect_new not in (None, row.model_effect_old):
        terms.append(term("model under the new set-up", "judged"))
    return terms


def _show_overview(rows: Sequence[Comparison], screen: Screen) -> None:
    listed = screen.first(_telling_first(rows), MOST_ROWS, "row")
    table(OVERVIEW, [_cells(row) for row in listed], indent="  ")


def _cells(row: Comparison) -> list[str]:
    return [
        row.benchmark,
        "restated" if row.is_restatement else row.what_changed,
        shown(row.old_value, row.is_fraction),
        shown(row.new_value, row.is_fraction),
        shown(row.delta, row.is_fraction, signed=True),
        shown(row.judged_effect, row.is_fraction, signed=True),
        interval(row.judged_low, row.judged_high, row.is_fraction, signed=True),
        row.verdict,
    ]
