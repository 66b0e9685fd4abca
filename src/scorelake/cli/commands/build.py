import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import PurePath

import click

from scorelake.api.building import build
from scorelake.cli.options import CONDITION_FAILED, project_option
from scorelake.cli.progress import ProgressDisplay
from scorelake.cli.terminal import complain, say
from scorelake.errors import SettingsError
from scorelake.lake.ingest.advice import TRY_THESE, apart_from_settings
from scorelake.lake.ingest.scan import Sources
from scorelake.lake.project import SETTINGS_FILE, Project
from scorelake.results.projects import BuildReport
from scorelake.schemas import Finding, Severity, finding_kinds
from scorelake.wording import about_finding, count, listing, plain

MOST_FILES_NAMED = 20
MOST_LIKE_FILES = 3


@click.command("build")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--strict", is_flag=True, help="Exit with 1 if a file was refused or a run lost.")
@click.option("--scheduler", metavar="ADDRESS", help="Read the logs on this Dask cluster.")
@project_option
def command(paths: tuple[str, ...], strict: bool, scheduler: str | None, project: str) -> None:
    """Ingest new logs, validate them, derive the tables and publish a snapshot.

    It reads the project's sources (logs/ by default) and any PATH. A PATH is not remembered, so
    name it each time. A file that cannot be read is named, and the rest is published.

    \b
    Example:
      scorelake build ~/evals/results
    """
    with ProgressDisplay() as display:
        report = build(project, paths, progress=display.show, scheduler=scheduler)
    refused = [each for each in report.findings if each.kind == "refused_file"]
    _show_refusals(refused)
    for finding in report.new_losses[:MOST_FILES_NAMED]:
        complain(f"Lost: {about_finding(finding)}")
    show_report(report)
    if report.n_runs and not paths:
        _warn_of_empty_sources(Project.at(project))
    broken = [each for each in report.findings if each.kind == "broken_index"]
    if broken:
        problems = (f"{each.source_path}: {each.message}" for each in broken)
        raise SettingsError("\n".join([*problems, "Everything else was published."]))
    if strict and (refused or report.new_losses):
        sys.exit(CONDITION_FAILED)


def _warn_of_empty_sources(project: Project) -> None:
    """After a build of some PATH, "nothing new" would seem to speak of that folder too."""
    if Sources(project, project.read_settings()).are_empty():
        say(
            "No logs were looked at, since the project's sources hold none. Name their folder, as "
            f"in `scorelake build PATH`, or list it under `sources:` in {SETTINGS_FILE}."
        )


def _show_refusals(refused: list[Finding]) -> None:
    """The settings for them all come last and unwrapped, so that they can be pasted at once."""
    alike = defaultdict(list)
    settings = []
    for finding in refused:
        message, lines = apart_from_settings(finding.message)
        settings += lines
        name = PurePath(finding.source_path or "").name
        alike[message.removeprefix(name)].append(replace(finding, message=message))
    for findings in list(alike.values())[:MOST_FILES_NAMED]:
        are_many = len(findings) > MOST_LIKE_FILES
        lead = f"{len(findings):,} files alike, such as this: " if are_many else ""
        for finding in findings[:1] if are_many else findings:
            complain(f"Not read: {lead}{about_finding(finding)}")
    if settings:
        complain(f"To read such files, {TRY_THESE}")
    for line in list(dict.fromkeys(settings))[:MOST_FILES_NAMED]:
        click.echo(plain(line), err=True)


def show_report(report: BuildReport) -> None:
    holdings = (
        f"{count(report.n_runs, 'run')} of {count(report.n_models, 'model')} "
        f"on {count(report.n_benchmarks, 'benchmark')}"
    )
    name = f"snapshot {report.snapshot_number} ({report.snapshot_id})"
    if report.is_new_snapshot:
        news = f"{count(report.n_new_runs, 'new run')} from {count(report.n_logs_read, 'log')}"
        say(f"Published {name}: {news}. The lake holds {holdings}.")
    else:
        say(f"Nothing new: {name} holds {holdings}.")
    if not report.n_runs:
        say("No results were found. Put logs in logs/, or name a folder: scorelake build PATH")
    # Drift is what a person would least want to miss, so it is named, and the rest counted.
    if report.drifted:
        say(f"Changed without a new version: {listing(report.drifted)}. See `scorelake drift`.")
    of_drift = {name for name, kind in finding_kinds().items() if kind.is_undeclared_drift}
    kinds = Counter(
        each.kind
        for each in report.findings
        if each.severity != Severity.INFO
        and not (each.kind in of_drift and (each.benchmark or each.source_path) in report.drifted)
    )
    if kinds:
        tallies = [f"{kind} ({n:,})" for kind, n in kinds.items()]
        say(f"Needs attention: {listing(tallies)}. See `scorelake check`.")
