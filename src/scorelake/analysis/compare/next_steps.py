"""The run that would tell the model from the conditions, or the change from an accident."""

from collections.abc import Iterator
from dataclasses import replace

from scorelake.analysis.compare.conditions import (
    REVISION,
    compare_conditions,
    has_conditions_of,
    is_same_model,
)
from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.compare.rescored import has_only_another_scorer
from scorelake.analysis.compare.steps import Goal, NextStep, Order, orders_of
from scorelake.analysis.differences import are_two_harnesses, model_changes, setup_changes
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.rows import ModelScore
from scorelake.readers.roles import Role


def to_tell_them_apart(analysis: Analysis) -> list[NextStep]:
    """Empty where nothing but the benchmark changed, so that no question is open."""
    if analysis.components:
        still_open = filter(is_open, analysis.components)
        return [step for each in still_open for step in to_tell_them_apart(each)]
    if analysis.meeting:
        return [NextStep("collect_votes", analysis)]
    if analysis.latest:
        return to_tell_them_apart(analysis.latest)
    if analysis.old.scale != analysis.new.scale:
        return [NextStep("declare_range", analysis)]
    if analysis.paired_by == "id" and not (analysis.counts.n_common or analysis.counts.n_edited):
        return [NextStep("match_ids", analysis), *_missing_run(analysis)]
    return _missing_run(analysis)


def is_open(analysis: Analysis) -> bool:
    """Whether the runs lack something for a verdict, however many items they have."""
    if analysis.components:
        return any(map(is_open, analysis.components))
    terms = analysis.terms
    is_put_down = analysis.is_same_model and terms.model and not analysis.are_items_selected
    return terms.judged is None and not is_put_down


def _missing_run(analysis: Analysis) -> list[NextStep]:
    old, new, changes = analysis.old, analysis.new, analysis.changed_conditions
    is_a_part = old.revision_id == new.revision_id and (old.is_partial or new.is_partial)
    if is_a_part and (analysis.are_items_selected or not changes):
        return in_full(analysis)
    if analysis.is_same_model:
        return to_release_the_setup(analysis)
    if analysis.are_items_selected:
        return ask(NextStep("run_kept_items", analysis, [Order(old, new, new)]))
    if _is_rescored(analysis):
        return _rescoring(analysis)
    # Always the old model under the new conditions, since the verdict speaks of those.
    setup = [each for each in changes if each.role is Role.SETUP and each.field != REVISION]
    orders = [Order(old, new, new, items="same")]
    steps = ask(NextStep("run_under_new_setup", analysis, orders, changes=setup))
    return [*steps, *_other_version(analysis)] if orders_of(steps) else steps


def _other_version(analysis: Analysis) -> list[NextStep]:
    """A run that looks like the missing one must not seem to have been overlooked."""
    evidence, old, new = analysis.evidence, analysis.old, analysis.new
    for score in evidence.scores_of(old.benchmark, old.model) if old.model != new.model else ():
        changes = model_changes(old, score)
        is_placed = score.is_headline == new.is_headline and score.revision_id == new.revision_id
        is_other_version = changes and score.step == old.step
        if is_other_version and is_placed and has_conditions_of(evidence, score, new, []):
            step = NextStep("name_other_version", analysis, sides=[old], run=score, changes=changes)
            return [step]
    return []


def _is_rescored(analysis: Analysis) -> bool:
    return bool(analysis.counts.n_common) and has_only_another_scorer(analysis)


def _rescoring(analysis: Analysis) -> list[NextStep]:
    if analysis.rescored:
        return [NextStep("judge_the_rescored", analysis, metric=analysis.rescored.metric)]
    order = Order(analysis.old, analysis.new, analysis.new, "rescore", "same")
    return ask(NextStep("rescore", analysis, [order], changes=analysis.changed_conditions))


def to_release_the_setup(analysis: Analysis) -> list[NextStep]:
    """One model on two benchmarks: what is left to judge is its set-up, on the new of them."""
    old, new = analysis.old, analysis.new
    if are_two_harnesses(old, new):
        return []
    if changes := setup_changes(old, new):
        order = Order(old, old, new)
        return ask(NextStep("run_under_old_setup", analysis, [order], changes=changes))
    has_other_replies = analysis.is_same_model and old.started_at != new.started_at
    if analysis.asked.is_release and has_other_replies and _is_rescored(analysis):
        return _rescoring(analysis)
    return []


def in_full(
    analysis: Analysis, n_needed: int | None = None, goal: Goal | None = None
) -> list[NextStep]:
    """Each side that lacks some of the new side's items."""
    orders = [order_for(analysis, score) for score in lacking_items(analysis)]
    step = NextStep("run_all_items", analysis, orders, n_needed=n_needed, goal=goal)
    is_moved = any(order.model_of is not order.setup_of for order in orders)
    if is_moved and (analysis.changed_conditions or lacks_new_items(analysis)):
        step = replace(step, code="run_all_items_like_new")
    return ask(step)


def lacking_items(analysis: Analysis) -> list[ModelScore]:
    """The old side also lacks them where it ran them under other conditions only."""
    old, new, rival = analysis.old, analysis.new, rival_of(analysis)
    is_unlike = any(change.field != REVISION for change in analysis.changed_conditions)
    needs_a_bridge = is_unlike and rival is old and not analysis.is_same_model
    is_old_short = rival.is_partial or needs_a_bridge or lacks_new_items(analysis)
    return [score for score, is_short in ((old, is_old_short), (new, new.is_partial)) if is_short]


def lacks_new_items(analysis: Analysis) -> bool:
    """Whether the old side is on a revision without them, and has something to show on them."""
    old, new = analysis.old, analysis.new
    if rival_of(analysis).revision_id == new.revision_id:
        return False
    if analysis.is_same_model and (are_two_harnesses(old, new) or not setup_changes(old, new)):
        return False
    return (analysis.counts.n_common or 0) < (new.n_items or 1)


def rival_of(analysis: Analysis) -> ModelScore:
    """What the new side is held against: the old model's run under the new conditions."""
    own = (each for each in analysis.bridges if not model_changes(analysis.old, each))
    return next(own, analysis.old)


def order_for(analysis: Analysis, score: ModelScore) -> Order:
    """Two models meet under the new conditions. Of one model, each side keeps its own."""
    new = analysis.new
    if not analysis.is_same_model:
        return Order(score, new, new)
    return Order(score, score, new if lacks_new_items(analysis) else score)


def to_explain_the_change(analysis: Analysis) -> list[NextStep]:
    """Of one model under one set-up. Its runs so far cannot show what no log records."""
    old, new, judged = analysis.old, analysis.new, analysis.terms.judged
    if new.is_from_table or old.run_ids[0] == new.run_ids[0]:
        return [NextStep("trace_figures", analysis)]
    step = NextStep("repeat_twice", analysis, [Order(new, new, new, "repeat", "same")])
    if judged and judged.run_noise:
        step = NextStep("look_beyond_logs", analysis)
    return [step] if new.model_version else [step, NextStep("pin_model_version", analysis)]


def retry_failures(analysis: Analysis) -> list[NextStep]:
    if analysis.components:
        return [step for each in analysis.components for step in retry_failures(each)]
    failed = (score for score in (analysis.old, analysis.new) if score.n_failed)
    orders = [Order(each, each, each, "retry", "same") for each in failed]
    return ask(NextStep("retry_failures", analysis, orders))


def ask(step: NextStep) -> list[NextStep]:
    """Only for the runs that the lake lacks, and in a way that gets them judged."""
    analysis, steps, wanted = step.analysis, [], []
    for order in step.orders:
        if held := _held(analysis, order):
            steps.append(NextStep("name_held_run", analysis, sides=[order.model_of], run=held))
        else:
            wanted.append(order)
    if wanted:
        steps.append(replace(step, orders=wanted))
    if unnamed := [order.model_of for order in wanted if _must_be_named(analysis, order)]:
        steps.append(NextStep("name_new_runs", analysis, sides=unnamed))
    return steps


def _must_be_named(analysis: Analysis, order: Order) -> bool:
    """A model's name finds a new run by itself, unless it names both sides, or pools repeats."""
    asked = analysis.asked
    is_named = asked.names_new_runs if order.model_of is analysis.new else asked.names_old_runs
    is_pooled = order.action == "retry" and not asked.is_release
    is_one_name = analysis.old.name == analysis.new.name
    return not asked.is_of_an_index and (is_named or is_pooled or is_one_name)


def _held(analysis: Analysis, order: Order) -> ModelScore | None:
    evidence = analysis.evidence
    if analysis.asked.is_of_an_index:
        return None
    compared = (analysis.old, analysis.new, *analysis.bridges)
    for score in _candidates(evidence, order):
        is_used = any(
            score.metric == each.metric and set(each.run_ids) <= set(score.run_ids)
            for each in compared
        )
        if not is_used and _covers(score, order) and _is_as_ordered(evidence, score, order):
            return score
    return None


def _candidates(evidence: Evidence, order: Order) -> Iterator[ModelScore]:
    task = order.task_of
    for score in evidence.scores_of(task.benchmark, order.model_of.model):
        if (score.revision_id, score.metric) != (task.revision_id, task.metric):
            continue
        if order.action == "retry" and score.n_failed and score.n_runs > 1:
            yield from evidence.scores_of_runs(score.run_ids, score.metric)
        else:
            yield score


def _covers(score: ModelScore, order: Order) -> bool:
    if order.action == "retry" and score.n_failed:
        return False
    if order.action == "log" and not score.has_items:
        return False
    wanted = order.task_of.n_items if order.items == "same" else order.items
    return not score.is_partial or (isinstance(wanted, int) and (score.n_items or 0) >= wanted)


def _is_as_ordered(evidence: Evidence, score: ModelScore, order: Order) -> bool:
    like = order.setup_of
    if not is_same_model(order.model_of, score, []):
        return False
    if like.revision_id != score.revision_id:  # then only the set-up is to be like its own
        return score.setup_id == like.setup_id
    return not compare_conditions(evidence, like, score).changes
