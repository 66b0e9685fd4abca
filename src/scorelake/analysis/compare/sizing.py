"""The further items or runs that would settle an open comparison or gate, within what there is."""

import math
from dataclasses import replace

from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.compare.next_steps import (
    ask,
    in_full,
    lacking_items,
    lacks_new_items,
    order_for,
    rival_of,
)
from scorelake.analysis.compare.steps import Goal, NextStep, Order, Reach, orders_of
from scorelake.analysis.rows import ModelScore
from scorelake.stats import planning
from scorelake.stats.effects import Effect


def items_to_find(effect: Effect, margin: float | None, is_open: bool) -> int | None:
    """For a difference as large as the one seen, or as the margin if that is larger."""
    if planning.detectable_effect(effect) is None and not effect.width:
        return None
    room = _room_to_find(effect, margin) if is_open else max(abs(effect.value), margin or 0.0)
    return planning.items_needed(effect, room, rules_out=False)


def _room_to_find(effect: Effect, margin: float | None) -> float:
    """Where the items suffice for the margin, the difference lies too near both it and zero."""
    size = abs(effect.value)
    room = max(size, margin or 0.0)
    needed = planning.items_needed(effect, room, rules_out=False)
    return max(size, room - size) if _has(effect, needed) else room


def to_find_the_difference(
    analysis: Analysis, effect: Effect, margin: float | None
) -> list[NextStep]:
    if analysis.by_labels:
        goal = Goal("find_difference", max(abs(effect.value), margin or 0.0))
        return [_more_labels(analysis, effect, [goal])]
    if steps := _without_a_paired_test(analysis, effect):
        return steps
    needed = items_to_find(effect, margin, is_open=True)
    goal = Goal("find_difference", _room_to_find(effect, margin))
    if steps := _more_runs(analysis, effect, needed, goal):
        return steps
    if steps := _more_items(analysis, effect, needed, goal):
        return steps
    if _has(effect, needed) and not _is_short(analysis):
        return [NextStep("compare_alone", analysis)]
    reach = Reach("difference", planning.detectable_effect(effect, analysis.n_benchmark_items))
    steps = _all_there_is(analysis, effect, needed, goal, reach)
    is_exhausted = (analysis.components or _is_size_stated(analysis)) and not orders_of(steps)
    if is_exhausted and not planning.is_mostly_run_noise(effect):
        steps.append(NextStep("add_items", analysis))
    return steps


def to_settle_the_gate(analysis: Analysis, effect: Effect, limit: float) -> list[NextStep]:
    """`effect` is signed so that a drop is negative."""
    to_pass = Goal("pass_equal_model", limit)
    to_settle = Goal("settle_drop", max(limit + effect.value, -effect.value))
    if analysis.by_labels:
        return [_more_labels(analysis, effect, [to_pass, to_settle])]
    if steps := _without_a_paired_test(analysis, effect):
        return steps
    goal, needed = to_pass, planning.items_needed(effect, limit)
    if _has(effect, needed):
        # There are items enough for an equal model, and it is the drop that leaves too little room.
        goal, needed = to_settle, planning.items_needed(effect, to_settle.size)
    if steps := _more_runs(analysis, effect, needed, goal):
        return steps
    if steps := _more_items(analysis, effect, needed, goal):
        return steps
    is_fraction = analysis.new.is_fraction
    if _is_short(analysis):
        tightest = planning.tightest_limit(effect, analysis.n_benchmark_items)
        reach = _supported(effect, tightest, is_fraction)
    else:
        reach = limits_within_reach(effect, limit, is_fraction)
    return _all_there_is(analysis, effect, needed, goal, reach)


def _more_labels(analysis: Analysis, effect: Effect, goals: list[Goal]) -> NextStep:
    """For the first goal that the labels so far do not reach, and that more of them could."""
    assert analysis.by_labels
    found, is_of_a_gate = analysis.by_labels.difference, goals[0].code != "find_difference"
    for goal in goals:
        needed = found.labels_for(goal.size, effect, rules_out=is_of_a_gate)
        if needed and needed > found.n_labels:
            return NextStep("add_labels", analysis, n=found.n_labels, n_needed=needed, goal=goal)
    size = found.resolution(found.n_open, effect, rules_out=is_of_a_gate)
    size = rounded_up(size, analysis.new.is_fraction)
    reach = Reach("limit" if is_of_a_gate else "difference", size)
    return NextStep("reach_of_all_labels", analysis, n=found.n_open, reach=reach)


def beyond_a_full_run(analysis: Analysis, effect: Effect | None, limit: float) -> list[NextStep]:
    """So that nobody pays for a full run that cannot pass either."""
    n_all = analysis.n_benchmark_items
    if effect is None or n_all is None or not effect.residuals:
        return []
    tightest = planning.tightest_limit(effect, n_all)
    if tightest is None or tightest <= limit:
        return []
    reach = _supported(effect, tightest, analysis.new.is_fraction)
    return [NextStep("reach_of_full_run", analysis, n=n_all, reach=reach)]


def limits_within_reach(effect: Effect, limit: float, is_fraction: bool) -> Reach:
    """The tightest limit, and where these runs would not pass at it, the one at which they do."""
    tightest = rounded_up(planning.tightest_limit(effect), is_fraction)
    passing = rounded_up(-(effect.floor or 0.0), is_fraction)
    if passing <= tightest:
        return _supported(effect, tightest, is_fraction)
    if tightest <= limit or (effect.width and tightest >= effect.width):
        return Reach("passing_only", passing=passing)
    return Reach("limit", tightest, passing)


def _supported(effect: Effect, tightest: float | None, is_fraction: bool) -> Reach:
    if not tightest or (effect.width and tightest >= effect.width):
        return Reach("limit")
    return Reach("limit", rounded_up(tightest, is_fraction))


def _has(effect: Effect, n_items: int | None) -> bool:
    return n_items is not None and n_items <= (planning.n_items_of(effect) or 0)


def _is_size_stated(analysis: Analysis) -> bool:
    if analysis.asked.slice and analysis.n_benchmark_items is None:
        return False
    return analysis.new.revision_id in analysis.evidence.launches.of_stated_size


def _is_short(analysis: Analysis) -> bool:
    return any(lacking_items(each) for each in analysis.components or [analysis])


def _without_a_paired_test(analysis: Analysis, effect: Effect) -> list[NextStep]:
    if analysis.components:
        judged = ((each, each.terms.judged) for each in analysis.components)
        return [step for each, own in judged if own for step in _without_a_paired_test(each, own)]
    if analysis.meeting:
        return [NextStep("collect_votes", analysis)]
    if effect.residuals:
        return []
    old, new = analysis.old, analysis.new
    if analysis.paired_by != "none":
        if effect.p_value is not None:
            return []
        return in_full(analysis) or [NextStep("add_independent_items", analysis)]
    unlogged = [
        side
        for side, run in ((old, rival_of(analysis)), (new, new))
        if not (run.has_items or analysis.evidence.launches.has_samples(run.run_ids[0]))
    ]
    if unlogged:
        orders = [replace(order_for(analysis, each), action="log") for each in unlogged]
        is_typed = all(each.is_from_table for each in unlogged)
        return ask(NextStep("supply_item_scores" if is_typed else "log_samples", analysis, orders))
    have_items = new.has_items and old.has_items
    return [NextStep("compare_members" if have_items else "judge_a_paired_metric", analysis)]


def _more_runs(
    analysis: Analysis, effect: Effect, n_items: int | None, goal: Goal
) -> list[NextStep]:
    """Empty unless whole runs vary more than items do, and a few more of them would be enough."""
    if not planning.is_mostly_run_noise(effect) and n_items is not None:
        return []
    old, new, asked = analysis.old, analysis.new, analysis.asked
    if asked.is_release and asked.is_of_an_index:  # which can name no more than the latest runs
        return []
    is_in_folders = asked.is_release or asked.names_old_runs or asked.names_new_runs
    is_in_folders = is_in_folders or old.name == new.name
    n_runs = planning.runs_needed(effect, goal.size, min(old.n_runs, new.n_runs), is_in_folders)
    if n_runs is None:
        return []
    sides = [side for side in (old, new) if _n_runs_held(analysis, side) < n_runs]
    orders = [replace(order_for(analysis, side), action="repeat") for side in sides]
    step = NextStep(
        "repeat_runs",
        analysis,
        [] if analysis.components else orders,
        sides,
        n_needed=n_runs,
        n_missing=[n_runs - _n_runs_held(analysis, side) for side in sides],
        goal=goal,
    )
    return [step, NextStep("name_folders", analysis)] if is_in_folders else [step]


def _n_runs_held(analysis: Analysis, side: ModelScore) -> int:
    run = side if side is analysis.new else rival_of(analysis)
    pools = analysis.evidence.scores_of(run.benchmark, run.model)
    is_alone = analysis.old.model != analysis.new.model or analysis.what_changed != "neither"
    own = (each.n_runs for each in pools if is_alone and run.run_ids[0] in each.run_ids)
    return max([run.n_runs, *own])


def _more_items(
    analysis: Analysis, effect: Effect, needed: int | None, goal: Goal
) -> list[NextStep]:
    """Empty where the benchmark is not known to have that many."""
    n_all, sides = analysis.n_benchmark_items, lacking_items(analysis)
    if analysis.components or not sides or needed is None or n_all is None or needed > n_all:
        return []
    if _has(effect, needed):
        return in_full(analysis)
    # A gate passes no partial run, a group's limit is per member, and other items are anywhere.
    are_anywhere = lacks_new_items(analysis) or analysis.asked.slice
    if analysis.asked.is_release or analysis.new.is_group or are_anywhere or needed == n_all:
        return in_full(analysis, needed, goal)
    orders = [replace(order_for(analysis, side), items=needed) for side in sides]
    orders = [order for order in orders if not _is_long_enough(analysis, order, needed)] or orders
    return ask(NextStep("run_first_items", analysis, orders, n_needed=needed, goal=goal))


def _is_long_enough(analysis: Analysis, order: Order, needed: int) -> bool:
    """A run that includes the other side's items, and as many as are needed."""
    sizes = [each.n_items or 0 for each in (analysis.old, analysis.new)]
    is_nested = analysis.counts.n_common == min(sizes) and not analysis.bridges
    return is_nested and (order.model_of.n_items or 0) >= needed


def _all_there_is(
    analysis: Analysis, effect: Effect, needed: int | None, goal: Goal, reach: Reach
) -> list[NextStep]:
    """`reach` is that of all the known items."""
    to_run = [step for each in analysis.components or [analysis] for step in in_full(each)]
    cure = [NextStep("steady_the_runs", analysis)] if planning.is_mostly_run_noise(effect) else []
    if analysis.components:
        return to_run or [NextStep("reach_of_index", analysis, reach=reach), *cure]
    n_all = analysis.n_benchmark_items or planning.n_items_of(effect) or 0
    step = NextStep("reach_of_all_items", analysis, n=n_all, reach=reach)
    if not _is_size_stated(analysis):
        needed = needed if needed and needed > n_all else None
        step = replace(step, code="reach_of_seen_items", n_needed=needed, goal=goal)
    if not cure and (n_clusters := _n_sampled_clusters(effect)):
        cure = [NextStep("add_clusters", analysis, n=n_clusters)]
    return [*to_run, step, *cure]


def _n_sampled_clusters(effect: Effect) -> int | None:
    """None unless items share clusters that stand for further ones."""
    sampled = [
        part.clusters
        for part in effect.residuals
        if part.clusters is not None and not part.are_clusters_fixed
    ]
    n_clusters = sum(len(set(clusters.tolist())) for clusters in sampled)
    return n_clusters if 1 < n_clusters < sum(map(len, sampled)) else None


def rounded_up(size: float | None, is_fraction: bool) -> float:
    """To what is printed, so that the printed figure is enough."""
    if not size or size <= 0:
        return 0.0
    unit = 0.001 if is_fraction else 10.0 ** (math.floor(math.log10(size)) - 2)
    return math.ceil(size / unit - 1e-9) * unit
