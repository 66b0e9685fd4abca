"""Next steps in words. Each is something that the reader can do and has not done."""

import shlex
from collections.abc import Sequence

from scorelake.analysis.changes import Change
from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.compare.steps import NextStep
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import POINT_ONLY, ModelScore
from scorelake.readers import Command
from scorelake.sentences.changes import describe_change
from scorelake.sentences.compare.phrases import names_of, narrowed, points
from scorelake.sentences.judging import IN_THE_EXPLORER, review_time
from scorelake.wording import count, listing, shorten, version_name

SETTLING = ("run_under_new_setup", "run_under_old_setup", "run_kept_items", "rescore")
UNEXPLAINED = "Nothing recorded explains this difference."
TEMPLATES = {
    "name_held_run": "Run {run_id} ({run_path}) already has what is missing on {benchmark}. "
    "Name it as {sides}.",
    "take_new_baseline": "The model is the same, and these runs are of two tests. "
    "Take {new_path} as the baseline for later runs.",
    "repeat_twice": UNEXPLAINED + " Run {model} twice more, and compare the same two runs again. "
    "That shows whether whole runs vary this much.",
    "reach_of_all_items": "{those} has only {items}. They {reach}.",
    "reach_of_full_run": "Even so, its {items} {reach}.",
    "reach_of_index": "The items that were run for {benchmark} {reach}.",
    "reach_of_average": "On average, the items that were run {reach}.",
    "reach_of_all_labels": "Even with labels on all {items} of {those}, they {reach}.",
    "collect_votes": "Collect votes between {rival} and {model} on {benchmark}, on new prompts.",
    "add_items": "To settle this one, add items.",
    "add_independent_items": "Add items to {those}. A test needs several that are independent.",
    "add_clusters": "They are in {n:,} clusters, so it is new clusters that help. If only these "
    "matter, set `fixed_clusters: true` for {benchmark}.",
    "steady_the_runs": "That is mostly because repeated runs vary, which more items do not cure. "
    "Withdraw any repeat that was broken, whichever model it is of, or find out why runs vary.",
    "compare_alone": "These items are enough for one benchmark alone. Run both again, and compare "
    "only the new runs, with {options}.",
    "compare_members": "The two weigh the members of {benchmark} differently. Compare those.",
    "judge_a_paired_metric": "{metric} cannot be worked out from the logged items, so it has no "
    "paired test. Judge another metric, with --metric.",
    "mend_pattern": "Mend the answer pattern or the prompt, and score both again.",
    "match_ids": "If these are the same items, give them the same ids.",
    "declare_range": "The scores are on different scales. Declare one `range:` for {benchmark}.",
    "declare_direction": "Declare `higher_is_better` or `range` for {benchmark} in the settings.",
    "trace_figures": UNEXPLAINED + " Find out how the figures in {paths} were made, and declare "
    "that.",
    "look_beyond_logs": UNEXPLAINED + " It is more than repeated runs vary, so look at what the "
    "logs leave out: the served model, its server and the scorer's code.",
    "pin_model_version": "Log a pinned model version from here on.",
}


def describe_steps(steps: Sequence[NextStep], commands: Sequence[Command]) -> str | None:
    """A run that is wanted on several benchmarks is asked for once."""
    alike = grouped(steps, lambda step: _describe(step, "", bool(commands)))
    sentences = [_describe(own[0], _places(own), bool(commands)) for own in alike.values()]
    if steps and steps[0].code in SETTLING:
        sentences[0] = f"To settle it, {sentences[0][0].lower()}{sentences[0][1:]}"
    if len(steps) > 1 and steps[0].code == "match_ids":
        sentences[0] += " If not:"
    return with_notes(" ".join(sentences), commands) or None


def with_notes(said: str, commands: Sequence[Command]) -> str:
    """On what to fill in or check before pasting."""
    return " ".join([said, *dict.fromkeys(note for each in commands for note in each.notes)])


def _places(steps: Sequence[NextStep]) -> str:
    def place(step: NextStep) -> str:
        new = step.analysis.new
        is_revised = step.analysis.old.benchmark_version != new.benchmark_version
        if step.code in SETTLING and is_revised and new.benchmark_version:
            return f"{new.benchmark} ({version_name(new.benchmark_version)})"
        return new.benchmark

    return listing(dict.fromkeys(map(place, steps)), 12)


def _describe(step: NextStep, place: str, has_command: bool) -> str:
    old, new = step.analysis.old, step.analysis.new
    if step.code in TEMPLATES:
        return TEMPLATES[step.code].format(
            benchmark=new.benchmark,
            those=narrowed(new.benchmark, step.analysis.asked.slice),
            options=_options(step.analysis),
            model=new.name,
            rival=old.name,
            metric=new.metric,
            new_path=new.source_paths[0],
            paths=listing(dict.fromkeys([old.source_paths[0], new.source_paths[0]])),
            run_id=step.run and step.run.run_ids[0],
            run_path=step.run and step.run.source_paths[0],
            sides=_sides(step),
            n=step.n,
            items=count(step.n, "item"),
            reach=_reach(step),
        )
    if not step.orders or step.code == "repeat_runs":
        return _advice(step)
    tasks = (order.task_of for order in step.orders if order.task_of.revision_id != new.revision_id)
    as_it_was = (f"The task must be as it was in {task.source_paths[0]}." for task in tasks)
    return " ".join([_runs_to_make(step, place, has_command), *as_it_was])


def _options(analysis: Analysis) -> str:
    conditions = (word for each in analysis.asked.slice for word in ("--where", each))
    return shlex.join(["--benchmark", analysis.new.benchmark, *conditions])


def _runs_to_make(step: NextStep, place: str, has_command: bool) -> str:
    old, new, judged = step.analysis.old, step.analysis.new, step.analysis.terms.judged
    who = _who(step.analysis, [order.model_of for order in step.orders])
    as_new = f"as in {new.source_paths[0]}"
    gain = "A paired test on them finds smaller differences."
    if judged and judged.p_value is None:
        gain = "Bare totals cannot be tested."
    match step.code:
        case "run_under_new_setup":
            settings = listing((_setting(each) for each in step.changes if not each.proof), 3)
            how = f"with {settings}, {as_new}" if settings else as_new
            is_all_said = has_command and settings and step.changes == step.analysis.changes
            return f"Run {who} on {place} {f'with {settings}' if is_all_said else how}."
        case "run_under_old_setup":
            settings = f"the {names_of(step.changes)} of {old.source_paths[0]}"
            return f"Run {new.name} on {place} {as_new}, but with {settings}."
        case "run_kept_items":
            return (
                f"Run {who} again on the items that were kept. Its earlier run may have decided "
                "which those are, and is no fair rival on them."
            )
        case "run_all_items" | "run_all_items_like_new":
            like = f", {as_new}" if step.code == "run_all_items_like_new" else ""
            needed = narrowed(f"{step.n_needed or 0:,}", step.analysis.asked.slice)
            gain = f" It takes {needed}, which {_goal(step)}." if step.goal else ""
            return f"Run {who} on all the items of {place}{like}.{gain}"
        case "run_first_items":
            return (
                f"Run {who} on the first {step.n_needed:,} items of {place}, which {_goal(step)}."
            )
        case "retry_failures":
            return (
                f"Run the failed attempts of {who} on {place} again, into a log that has the "
                "others too, so that the failure policy plays no part."
            )
        case "rescore":
            scorer = new.scorer or new.metric
            if any(change.proof for change in step.changes):
                scorer = f"the code and packages that scored {new.source_paths[0]}"
            return f"Score the stored outputs of {who} in {old.source_paths[0]} with {scorer}."
        case "log_samples":
            return f"Run {who} on {place} again, and log the samples. {gain}"
        case "supply_item_scores":
            is_bare = any(order.model_of.basis == POINT_ONLY for order in step.orders)
            instead = ", or `n` or `stderr`" if is_bare else ""
            return f"Supply the item scores of {who} on {place}{instead}. {gain}"
    raise ValueError(step.code)


def _advice(step: NextStep) -> str:
    analysis, asked = step.analysis, step.analysis.asked
    in_the_index = "give the component another `metric:` in the index."
    match step.code:
        case "repeat_runs":
            more = listing(
                f"{_who(analysis, [side])} {count(n, 'more time')}"
                for side, n in zip(step.sides, step.n_missing, strict=True)
            )
            return (
                f"Whole runs vary more than items do. It takes {step.n_needed} runs a side, which "
                f"{_goal(step)}. {f'Run {more}.' if more else 'The lake holds that many.'}"
            )
        case "add_labels" if analysis.by_labels and step.n_needed:
            n_more, seconds = step.n_needed - step.n, analysis.by_labels.seconds
            time = (
                f" That is about {review_time(2 * n_more * seconds)} of review." if seconds else ""
            )
            return (
                f"Label both replies to {count(n_more, 'more item')} of {analysis.new.benchmark}, "
                f"which {_goal(step)}.{time} {IN_THE_EXPLORER}"
            )
        case "name_other_version" if step.run:
            return (
                f"Run {step.run.run_ids[0]} is of another version of {analysis.old.model} "
                f"({describe_change(step.changes[0])}). Name it as {_sides(step)} if that will do."
            )
        case "name_new_runs":
            return (
                f"Then name the new {'runs' if len(step.sides) > 1 else 'run'} as {_sides(step)}."
            )
        case "name_folders":
            why = ", since a model's name stands for its latest run" if asked.is_release else ""
            return f"Put each side's runs in a folder of its own, and name the two folders{why}."
        case "reach_of_seen_items":
            those = narrowed(analysis.new.benchmark, asked.slice)
            said = f"No log says how many items {those} has."
            if step.n_needed:
                said += f" If it has {step.n_needed:,}, run both on that many, which {_goal(step)}."
            return f"{said} The {count(step.n, 'item')} seen {_reach(step)}."
        case "judge_another_metric" if step.metric:
            how = f"judge it: --metric {shlex.quote(step.metric)}"
            return f"{step.metric} parses more, so {in_the_index if asked.is_of_an_index else how}"
        case "judge_the_rescored" if step.metric:
            return f"For a verdict under one scorer, add --metric {shlex.quote(step.metric)}."
        case "check_scorer":
            how = in_the_index if asked.is_of_an_index else "try another --metric."
            return f"Check the scorer, or {how}"
        case "mend_scorer":
            path = step.sides[0].source_paths[0]
            return f"See why the scorer failed in {path}, and score that run again."
    raise ValueError(step.code)


def _setting(change: Change) -> str:
    if change.field == "shots" and change.new.isdecimal():
        return count(int(change.new), "shot")
    return f"{change.name} {shorten(change.new, 40)}"


def _side(analysis: Analysis, score: ModelScore) -> str:
    if analysis.asked.is_release:
        return "the candidate" if score is analysis.new else "the baseline"
    return "the new side" if score is analysis.new else "the old side"


def _sides(step: NextStep) -> str:
    return listing(_side(step.analysis, score) for score in step.sides)


def _who(analysis: Analysis, scores: Sequence[ModelScore]) -> str:
    if analysis.old.name != analysis.new.name:
        return "both " * (len(scores) > 1) + listing(score.name for score in scores)
    if len(scores) > 1:
        return f"both sides of {analysis.new.name}"
    return f"{scores[0].name} ({_side(analysis, scores[0])})"


def _goal(step: NextStep) -> str:
    if step.goal and step.goal.code == "find_difference":
        size = points(step.goal.size, step.analysis.new.is_fraction)
        return f"finds a true difference of {size} four times in five"
    if step.goal and step.goal.code == "settle_drop":
        return "settles it four times in five, if the change is as large as it looks"
    return "passes an equal model four times in five"


def _reach(step: NextStep) -> str | None:
    if step.reach is None:
        return None
    is_fraction = step.analysis.new.is_fraction or step.code == "reach_of_average"
    size = step.reach.size and points(step.reach.size, is_fraction)
    passing = step.reach.passing and points(step.reach.passing, is_fraction)
    if step.reach.code == "difference" and size:
        return f"can show a difference of {size} or more"
    if step.reach.code == "difference":
        return "are too few to show a difference"
    supported = f"support a limit of {size} at best" if size else "are too few to support any limit"
    if not passing:
        return supported
    with_the_drop = f"pass only at {passing}, since the candidate did worse"
    return f"{supported}, and {with_the_drop}" if size else with_the_drop
