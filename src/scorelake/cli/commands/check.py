import json
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import click

from scorelake.analysis.gaps import FieldTally, Fill
from scorelake.api.lake import Lake
from scorelake.cli.findings import show_findings
from scorelake.cli.options import CONDITION_FAILED, format_option, reads_the_lake
from scorelake.cli.rows import print_records
from scorelake.cli.terminal import heading, say, table
from scorelake.results.checks import CheckReport
from scorelake.schemas import RECORD_FIELDS, Finding, Severity
from scorelake.wording import count, listing, plain

MOST_HARNESSES = 10
MOST_FIELDS = 5
EXAMPLES = 3
FEW_FINDINGS = 12
"""Beyond this many, each kind gets one example and notes are only counted."""


@click.command("check")
@click.option("--all", "show_all", is_flag=True, help="List every finding, and not a few of each.")
@click.option("--kind", metavar="KIND", help="List every finding of one kind, and nothing else.")
@click.option(
    "--completeness", is_flag=True, help="List every gap by harness, with the lines that fill it."
)
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning"]),
    help="Exit with 1 if there is a finding of this severity or worse.",
)
@format_option()
@reads_the_lake
def command(
    lake: Lake,
    show_all: bool,
    kind: str | None,
    completeness: bool,
    fail_on: str | None,
    output: str,
) -> None:
    """Show every problem that was found, and how complete the runs' records are.

    \b
    Example:
      scorelake check --fail-on error
    """
    is_overview = output == "table" and not kind
    found = lake.check(kind, completeness=completeness or is_overview)
    if completeness and output == "table":
        _show_every_gap(found.completeness or (), found.fills or ())
    elif completeness:
        print_records(output, FieldTally, found.completeness or ())
    elif output == "table":
        show_check(found, show_all)
    else:
        print_records(output, "findings", found.findings)
    failing = {Severity.ERROR, fail_on} if fail_on else set()
    if any(each.severity in failing for each in found.findings):
        sys.exit(CONDITION_FAILED)


def show_check(found: CheckReport, show_all: bool = False) -> None:
    if found.kind:
        say(f"{count(len(found.findings), 'finding')} of the kind {found.kind}.")
        show_findings(found.findings, None)
        return
    _show_overview(found.findings, show_all)
    if found.completeness:
        _show_completeness(found.completeness, found.fills or ())


def _show_overview(findings: Sequence[Finding], show_all: bool) -> None:
    tallies = [sum(each.severity == level for each in findings) for level in Severity]
    nouns = ("error", "warning", "note")
    say(", ".join(count(n, noun) for n, noun in zip(tallies, nouns, strict=True)) + ".")
    if not findings:
        return
    heading("Findings")
    if show_all or len(findings) <= FEW_FINDINGS:
        show_findings(findings, None if show_all else EXAMPLES)
        return
    show_findings([each for each in findings if _is_worth_an_example(each)], examples=1)
    if others := Counter(each.kind for each in findings if not _is_worth_an_example(each)):
        say(", ".join(f"{kind} ({n:,})" for kind, n in others.items()), first="  other notes: ")
    say("Every finding of one kind: scorelake check --kind KIND", first="  ")


def _is_worth_an_example(finding: Finding) -> bool:
    return finding.severity != Severity.INFO or finding.kind == "likely_alias"


def _show_completeness(tallies: Sequence[FieldTally], fills: Sequence[Fill]) -> None:
    """It leads with gaps that the harness could have recorded, since those tell runs apart."""
    harnesses = sorted(_by_harness(tallies), key=lambda fields: -fields[0].n_runs)
    heading("Completeness of the evaluation record")
    rows = [_harness_row(fields) for fields in harnesses[:MOST_HARNESSES]]
    table(["harness", "runs", "known", "most often left empty"], rows, indent="  ")
    if len(harnesses) > MOST_HARNESSES:
        say(f"and {count(len(harnesses) - MOST_HARNESSES, 'more', 'more')}", first="  ")

    claims = {each.field: each.blocks for each in tallies if each.blocks}
    by_field = {field: [each for each in tallies if each.field == field] for field in claims}
    worst = sorted(by_field, key=lambda field: -sum(map(_n_left_empty, by_field[field])))
    worst = worst[:MOST_FIELDS]
    if worst:
        rows = [
            [field, f"{sum(each.n_lacking for each in by_field[field]):,}", claims[field]]
            for field in worst
        ]
        say()
        table(["field", "runs without", "so you cannot claim"], rows, indent="  ")
        _show_fills([each for each in fills if {*each.fields} & {*worst}][:1], worst)
        say("Every gap and its `set:` line: scorelake check --completeness", first="  ")


def _show_every_gap(tallies: Sequence[FieldTally], fills: Sequence[Fill]) -> None:
    for fields in _by_harness(tallies):
        heading(f"{fields[0].harness}: {count(fields[0].n_runs, 'run')}, {_known(fields)} known")
        rows = [[each.field, _causes(each), each.blocks] for each in fields if each.blocks]
        if rows:
            table(["field", "runs without", "so you cannot claim"], rows, indent="  ")
    _show_fills(fills, RECORD_FIELDS)


def _show_fills(fills: Sequence[Fill], fields: Sequence[str]) -> None:
    if not fills:
        return
    say()
    say(
        "To fill gaps, add `set:` to the source with this path in scorelake.yaml, and replace each "
        '"?" that you know. If there is none, list it under `sources:` beside your others, logs '
        "included. It takes no settings from a source around it.",
        first="  ",
    )
    for fill in fills:
        path = json.dumps(fill.path, ensure_ascii=False)
        click.echo(plain(f"  - path: {path}  # {count(fill.n_runs, 'run')}"))
        click.echo("    set:")
        for field in fill.fields:
            if field in fields:
                click.echo(f'      {field}: "?"')


def _by_harness(tallies: Sequence[FieldTally]) -> list[list[FieldTally]]:
    return [list(fields) for _, fields in groupby(tallies, lambda each: each.harness)]


def _harness_row(fields: list[FieldTally]) -> list[str]:
    empty = sorted(filter(_n_left_empty, fields), key=_n_left_empty, reverse=True)
    names = listing((each.field for each in empty), most=3)
    return [fields[0].harness, f"{fields[0].n_runs:,}", _known(fields), names]


def _known(fields: list[FieldTally]) -> str:
    return f"{sum(each.n_known for each in fields) / sum(each.n_runs for each in fields):.0%}"


def _n_left_empty(tally: FieldTally) -> int:
    return tally.n_missing + tally.n_placeholder


def _causes(tally: FieldTally) -> str:
    counts = {
        "missing": tally.n_missing,
        "placeholder": tally.n_placeholder,
        "not in format": tally.n_not_in_format,
    }
    return ", ".join(f"{n:,} {cause}" for cause, n in counts.items() if n)
