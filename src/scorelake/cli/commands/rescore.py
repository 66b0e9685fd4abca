import click

from scorelake.api.rescoring import rescore
from scorelake.cli.options import format_option, project_option
from scorelake.cli.progress import ProgressDisplay
from scorelake.cli.rows import print_records, show_rows
from scorelake.cli.terminal import complain, say, show_commands, shown
from scorelake.lake.project import Project
from scorelake.readers.commands import command_line, flags_for
from scorelake.results.rescorings import RescoredRun, Rescoring
from scorelake.wording import count, listing

MOST_WARNINGS = 5


@click.command("rescore")
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@click.option("--benchmark", metavar="NAME", required=True, help="A group means its members.")
@click.option(
    "--scorer",
    metavar="NAME",
    required=True,
    help="choice, yes-no, number, exact, math, or module:function for one of your own.",
)
@click.option("--metric", metavar="NAME", help="What to call the result. Default: the scorer.")
@format_option()
@project_option
def command(
    models: tuple[str, ...],
    benchmark: str,
    scorer: str,
    metric: str | None,
    output: str,
    project: str,
) -> None:
    """Score logged replies again with one scorer, to tell format from substance.

    MODEL is a model, a run id, or a log file or folder that the lake holds. Each run gains a
    metric, and its headline stays. No model is called, and no reply is executed.

    \b
    Example:
      scorelake rescore acme-1 acme-2 --benchmark qa --scorer choice
    """
    with ProgressDisplay() as display:
        found = rescore(
            models,
            benchmark=benchmark,
            scorer=scorer,
            metric=metric,
            project=project,
            progress=display.show,
        )
    if output != "table":
        print_records(output, RescoredRun, found.runs)
        for warning in found.warnings:
            complain(warning)
        return
    show_rescoring(found)
    if len(models) == 2:
        say()
        say("To see how much of the change is format:")
        flags = flags_for(benchmark=benchmark, project=Project.at(project).folder_to_name)
        show_commands([command_line("compare", models, flags)])


def show_rescoring(found: Rescoring) -> None:
    runs, snapshot = found.runs, f"snapshot {found.build.snapshot_number}"
    benchmarks = dict.fromkeys(run.benchmark for run in runs)
    which = count(len(runs), "run") + (f" on {listing(benchmarks, 3)}" if runs else "")
    if found.is_changed or found.build.is_new_snapshot:
        say(f"The metric {found.metric} is now part of {which}, in {snapshot}.")
    else:
        say(f"Nothing new: {snapshot} has the same {found.metric} for {which}.")
    say()
    show_rows(
        runs,
        {
            "model": lambda run: run.model,
            "step": lambda run: run.step,
            "benchmark": lambda run: run.benchmark if len(benchmarks) > 1 else None,
            "run": lambda run: run.run_id,
            "headline": lambda run: shown(run.headline_value, run.is_headline_a_fraction),
            "rescored": lambda run: shown(run.value),
            "no answer": lambda run: f"{run.n_unparsed:,} of {run.n_attempts:,}",
            "failed": lambda run: run.n_failed if any(each.n_failed for each in runs) else None,
        },
    )
    if found.warnings:
        say()
    for warning in found.warnings[:MOST_WARNINGS]:
        say(warning, first="  - ")
    if len(found.warnings) > MOST_WARNINGS:
        say(f"{len(found.warnings) - MOST_WARNINGS:,} more; --format csv lists all.", first="  - ")
