"""A next step, the runs that it asks for, and the commands that would make them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from scorelake.analysis.changes import Change
from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.launches import Launches, command_writer
from scorelake.analysis.rows import ModelScore
from scorelake.readers import Command, Rerun
from scorelake.readers.commands import Action, Launch

StepCode = Literal[
    # Runs to make
    "run_under_new_setup",
    "run_under_old_setup",
    "run_kept_items",
    "run_all_items",
    "run_all_items_like_new",
    "run_first_items",
    "retry_failures",
    "rescore",
    "log_samples",
    "supply_item_scores",
    "repeat_runs",
    "repeat_twice",
    "collect_votes",
    # Runs to name
    "name_held_run",
    "name_other_version",
    "name_new_runs",
    "name_folders",
    "take_new_baseline",
    # What the items can do
    "reach_of_all_items",
    "reach_of_seen_items",
    "reach_of_full_run",
    "reach_of_index",
    "reach_of_average",
    "add_items",
    "add_labels",
    "reach_of_all_labels",
    "add_independent_items",
    "add_clusters",
    "steady_the_runs",
    # Another question to ask
    "compare_alone",
    "compare_members",
    "judge_a_paired_metric",
    "judge_another_metric",
    "judge_the_rescored",
    # Things to look into or declare
    "check_scorer",
    "mend_scorer",
    "mend_pattern",
    "match_ids",
    "declare_range",
    "declare_direction",
    "trace_figures",
    "look_beyond_logs",
    "pin_model_version",
]


@dataclass(frozen=True)
class Order:
    """A run of one score's model, under the set-up of a second, on the task of a third."""

    model_of: ModelScore
    setup_of: ModelScore
    task_of: ModelScore
    action: Action = "run"
    items: int | Literal["all", "same"] = "all"


class Goal(NamedTuple):
    """What further items or runs achieve four times in five."""

    code: Literal["find_difference", "pass_equal_model", "settle_drop"]
    size: float


class Reach(NamedTuple):
    """What the items can do, in the units of the score."""

    code: Literal["difference", "limit", "passing_only"]
    size: float | None = None
    """The smallest difference or the tightest limit. None where they are too few for any."""
    passing: float | None = None
    """The limit at which these runs would pass, where that is wider."""


@dataclass(frozen=True)
class NextStep:
    """Each code sets only the figures that it needs."""

    code: StepCode
    analysis: Analysis
    orders: Sequence[Order] = ()
    sides: Sequence[ModelScore] = ()
    run: ModelScore | None = None
    """One that the lake holds."""
    changes: Sequence[Change] = ()
    metric: str | None = None
    n: int = 0
    """Of the items, runs or clusters that there are."""
    n_needed: int | None = None
    n_missing: Sequence[int] = ()
    """Runs, for each of `sides`."""
    goal: Goal | None = None
    reach: Reach | None = None


def commands_for(launches: Launches, orders: Iterable[Order]) -> list[Command]:
    writable = [order for order in orders if command_writer(order.task_of.configured.format)]
    launches.load(
        run_id
        for order in writable
        for run_id in (*order.model_of.run_ids, order.setup_of.run_ids[0], order.task_of.run_ids[0])
    )
    return [command for order in writable for command in _commands(launches, order)]


def orders_of(steps: Iterable[NextStep]) -> list[Order]:
    return [order for step in steps for order in step.orders]


def commands_to_retry(launches: Launches, run_id: str) -> list[Command]:
    """For a run that has no score, and so can be in no order."""
    run = launches.of(run_id)
    write = command_writer(run.reader) if run else None
    if run is None or write is None:
        return []
    return [write(Rerun(action="retry", model=run, setup=run, task=run, private=run, items="same"))]


def _commands(launches: Launches, order: Order) -> Iterator[Command]:
    write = command_writer(order.task_of.configured.format)
    model_of = order.model_of
    setup, task = (launches.of(each.run_ids[0]) for each in (order.setup_of, order.task_of))
    if write is None or setup is None or task is None or setup.reader != task.reader:
        return
    run_ids = model_of.run_ids[:1]
    if order.action == "retry":
        run_ids = [each for each in model_of.run_ids if each in launches.with_failures] or run_ids
    for run_id in run_ids:
        model = launches.of(run_id) or _only_named(model_of, setup)
        # Under one name, what two models may each set their own way is set-up.
        is_setup = model_of.model == order.setup_of.model or model.reader != setup.reader
        yield write(
            Rerun(
                action=order.action,
                model=model,
                setup=setup,
                task=task,
                private=setup if is_setup else model,
                items=order.items,
            )
        )


def _only_named(score: ModelScore, beside: Launch) -> Launch:
    """A score from a table, say. Its new log goes where the other side's is."""
    return replace(beside, reader="", model=score.model, settings={}, roles={}, leaves=())
