"""Whether the trailing model loses most on the index's tasks that outlast a context window."""

from dataclasses import dataclass

import numpy as np

from scorelake.analysis.designs import design_of
from scorelake.analysis.evidence import Part
from scorelake.analysis.index.causes.case import Case, Probe
from scorelake.analysis.index.causes.odds import (
    Rates,
    beyond_equal_odds,
    harm_on_both_scales,
    rate_of,
)
from scorelake.analysis.index.causes.remarks import (
    FollowUp,
    LongTasks,
    MemoryScore,
    MemoryScores,
    Seen,
    Subject,
)
from scorelake.analysis.items import Items
from scorelake.analysis.matching import match_items
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.series.item_sets import Hashes
from scorelake.schemas import MEMORY_PREFIX
from scorelake.stats.arrays import Flags
from scorelake.stats.comparisons import paired
from scorelake.stats.effects import NO_EFFECT, Effect, combine, scaled

LEAST_TASKS = 10

RECORDING_RUNS = """
    select run_id, max(n_window_switches) > 0 from attempts
    where run_id in (select unnest($run_ids::varchar[])) and n_window_switches is not null
    group by run_id
"""
SWITCHES = """
    select hash(item_id) as id, max(n_window_switches) > 0 as is_long
    from attempts
    where run_id in (select unnest($run_ids::varchar[])) and n_window_switches is not null
    group by item_id
"""


@dataclass(frozen=True)
class Tasks:
    """Some of a component's tasks, with the gap on them in normalised score."""

    gap: Effect
    rates: Rates | None
    share: float
    n_tasks: int


def cross_context_memory(case: Case) -> Probe:
    has_switches = _components_that_record(case)
    names = [name for name, has_any in has_switches.items() if has_any]
    if not names:
        return _without_long_tasks(is_known=len(has_switches) == len(case.gap.weights))
    found = {name: tasks for name in names if (tasks := _long_and_short(case, name))}
    unpaired = [name for name in names if name not in found]
    to_run = FollowUp("run_long_tasks", unpaired)
    if not found:
        return Probe(remarks=[Seen("too_few_tasks", unpaired)], steps=[to_run])
    in_points, in_odds, weights = {}, {}, {}
    for name, (long, short) in found.items():
        in_points[name] = combine([long.gap, short.gap], [1, -1])
        in_odds[name] = in_points[name]
        if long.rates and short.rates:
            beyond = beyond_equal_odds(long.rates, short.rates)
            in_odds[name] = scaled(beyond, case.board.columns[name].slope_of_share)
        weights[name] = case.gap.weights[name] * long.share
    totals = (case.board.overlaps.sum_of(each, weights) for each in (in_points, in_odds))
    worst = min(found, key=lambda name: weights[name] * in_points[name].value)
    long, short = found[worst]
    seen = LongTasks(worst, long.n_tasks, long.gap.value, short.gap.value, sum(weights.values()))
    scores = _memory_scores(case, worst)
    return Probe(
        effect=harm_on_both_scales(*totals),
        is_complete=len(found) == len(names) and len(has_switches) == len(case.gap.weights),
        subject=Subject("long_tasks", [worst]),
        remarks=[seen, MemoryScores(scores)] if scores else [seen],
        steps=[to_run if unpaired else FollowUp("see_agents", [worst])],
    )


def _without_long_tasks(is_known: bool) -> Probe:
    """A lead on long tasks elsewhere may be a reason for another index, but moves no gap here."""
    if is_known:
        return Probe(effect=NO_EFFECT, remarks=[Seen("no_long_tasks")])
    return Probe(remarks=[Seen("no_known_long_tasks")], steps=[FollowUp("log_switches")])


def _components_that_record(case: Case) -> dict[str, bool]:
    """Whether each has a switch. One on which neither model has a record is left out."""
    runs = {
        name: [run.run_id for e in case.scores(name) for run in case.evidence.runs_behind(e)]
        for name in case.gap.weights
    }
    run_ids = [run_id for own in runs.values() for run_id in own]
    recorded = dict(case.evidence.tables.execute(RECORDING_RUNS, {"run_ids": run_ids}).fetchall())
    return {
        name: any(map(recorded.get, own))
        for name, own in runs.items()
        if any(run_id in recorded for run_id in own)
    }


def _long_and_short(case: Case, name: str) -> tuple[Tasks, Tasks] | None:
    """Within one benchmark, tasks differ in little but their length."""
    trailer, leader = case.scores(name)
    own_parts, other_parts = case.evidence.parts(trailer), case.evidence.parts(leader)
    if trailer.is_group or not (own_parts and other_parts and case.board.columns[name].slope):
        return None
    own = own_parts[0].items.scored(trailer.failure_value)
    other = other_parts[0].items.scored(leader.failure_value)
    common = match_items(own, other).common
    own, other = own[common[:, 0]], other[common[:, 1]]
    own_long, own_short = _by_length(case, trailer, own.id)
    other_long, other_short = _by_length(case, leader, other.id)
    is_long, is_short = own_long | other_long, own_short & other_short
    if min(is_long.sum(), is_short.sum()) < LEAST_TASKS:
        return None
    long, short = (
        _tasks(case, name, own[rows], other[rows], float(rows.mean()))
        for rows in (is_long, is_short)
    )
    return long, short


def _tasks(case: Case, name: str, own: Items, other: Items, share: float) -> Tasks:
    trailer, leader = case.scores(name)
    leads = own.values(trailer.failure_value) - other.values(leader.failure_value)
    gap = paired(leads, design_of(case.evidence.tables.settings, trailer, other, own)).effect
    own_rate = rate_of(case.evidence, trailer, [Part("", 1.0, own)])
    other_rate = rate_of(case.evidence, leader, [Part("", 1.0, other)])
    rates = Rates(own_rate, other_rate) if own_rate and other_rate else None
    return Tasks(scaled(gap, case.board.columns[name].slope or 0.0), rates, share, len(own))


def _by_length(case: Case, score: ModelScore, ids: Hashes) -> tuple[Flags, Flags]:
    """Which tasks had a switch, and which had none. Where nothing was recorded, neither."""
    found = case.evidence.tables.execute(SWITCHES, {"run_ids": score.run_ids}).fetchnumpy()
    recorded, is_long = np.asarray(found["id"]), np.asarray(found["is_long"], dtype=bool)
    return np.isin(ids, recorded[is_long]), np.isin(ids, recorded[~is_long])


def _memory_scores(case: Case, component: str) -> list[MemoryScore]:
    own, other = (
        {
            each.metric: each
            for each in case.evidence.scores_of(score.benchmark, score.model)
            if each.metric.startswith(MEMORY_PREFIX) and each.run_ids[0] in score.run_ids
        }
        for score in case.scores(component)
    )
    return [
        MemoryScore(name, own[name].value, other[name].value, own[name].is_fraction)
        for name in sorted(own.keys() & other.keys())
    ]
