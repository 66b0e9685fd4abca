"""The members of a group, each with what it adds to the group's change."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.selections import load_items
from scorelake.lake.views import TIE_PLACES

OF_TOTALS = """
    select member_benchmark, max(n_items), sum(weight * value) / sum(weight), sum(weight) / $n_runs
    from group_members as members
    inner join scores on (scores.run_id, scores.metric) = (member_run_id, members.metric)
    where members.run_id in (select unnest($run_ids::varchar[])) and members.metric = $metric
    group by member_benchmark
"""


@dataclass(frozen=True, kw_only=True)
class Subtask:
    benchmark: str
    n_items: int | None
    """On the new side, or on the old if only that has it."""
    old_value: float | None
    new_value: float | None
    effect: float
    """What it adds to the group's change. These sum to `delta`."""


class _Member(NamedTuple):
    n_items: int | None
    value: float
    weight: float


def subtasks_of(analysis: Analysis) -> list[Subtask]:
    """The largest effect first. Empty unless both sides are groups whose weighting is known."""
    old, new = analysis.old, analysis.new
    if not (old.is_group and new.is_group) or analysis.terms.delta is None:
        return []
    before, after = (_members(analysis.evidence, score) for score in (old, new))
    if not (before and after):
        return []

    def pull(member: _Member | None) -> float:
        """From the old score, so that a member which joins at that score adds nothing."""
        return member.weight * (member.value - old.value) if member else 0.0

    subtasks = [
        Subtask(
            benchmark=name,
            n_items=(after.get(name) or before[name]).n_items,
            old_value=before[name].value if name in before else None,
            new_value=after[name].value if name in after else None,
            effect=pull(after.get(name)) - pull(before.get(name)),
        )
        for name in sorted(before.keys() | after.keys())
    ]
    return sorted(subtasks, key=lambda each: -round(abs(each.effect), TIE_PLACES))


def _members(evidence: Evidence, group: ModelScore) -> dict[str, _Member]:
    if not group.has_items:
        parameters = {"run_ids": group.run_ids, "n_runs": group.n_runs, "metric": group.metric}
        totals = evidence.tables.execute(OF_TOTALS, parameters).fetchall()
        return {name: _Member(*figures) for name, *figures in totals}
    parts, failure_value = evidence.parts(group), group.failure_value
    if not parts[0].name:  # its items count equally, and lie together
        whole = parts[0].items.scored(failure_value)
        runs = grouped(evidence.runs_behind(group), lambda run: run.member)
        loaded = load_items(evidence.tables, list(map(tuple, runs.values())))
        owns = (whole[np.isin(whole.item, each.item)] for each in loaded)
        parts = [
            parts[0]._replace(name=name, weight=len(own) / len(whole), items=own)
            for name, own in zip(runs, owns, strict=True)
        ]
    return {
        name: _Member(len(scored), float(scored.values(failure_value).mean()), weight)
        for name, weight, items in parts
        if len(scored := items.scored(failure_value))
    }
