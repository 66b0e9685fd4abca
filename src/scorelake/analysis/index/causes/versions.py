"""Whether a revision of a component moved the gap."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from scorelake.analysis.compare.conditions import REVISION, compare_conditions, find_bridges
from scorelake.analysis.differences import aligned_parts
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.causes.case import Case, Probe
from scorelake.analysis.index.causes.remarks import FollowUp, Seen, Subject
from scorelake.analysis.index.columns import Column, leaf_scores
from scorelake.analysis.index.gaps import leaf_difference
from scorelake.analysis.replies import replies_behind
from scorelake.analysis.rows import ModelScore, Revision
from scorelake.stats.distributions import ALPHA
from scorelake.stats.effects import NO_EFFECT, Effect, combine, inferred, scaled

MOST_TESTS = 5
"""The causes that Holm's adjustment can run over."""


def version_drift(case: Case) -> Probe:
    """How far the gap moved when components were revised, and whether the set-ups are alike."""
    moves, changes, unknown, bridged = {}, {}, [], []
    for name in case.gap.weights:
        column = case.board.columns[name]
        trailer, leader = case.scores(name)
        if unlike := case.unlike.get(name):
            ways = ((leader, trailer), (trailer, leader))
            if any(find_bridges(case.evidence, *way, unlike) for way in ways):
                bridged.append(name)
            else:
                unknown.append(FollowUp("one_setup", [name]))
        if not _cover_the_same_items(case.evidence, leader, trailer):
            unknown.append(FollowUp("same_items", [name]))
        earlier = _earlier_revision(case, name)
        if earlier is None:
            revision = column.leaf.revision
            if not (revision.benchmark_version or revision.item_set_hash):
                unknown.append(FollowUp("record_version", [name]))
            continue
        before = _on_revision(case.evidence, column, earlier)
        if not {case.leader, case.trailer} <= before.estimates.keys():
            unknown.append(FollowUp("earlier_revision", [name], earlier.revision_id))
            continue
        was = leaf_difference(case.evidence, before, case.trailer, case.leader)
        moves[name] = combine([case.gap.differences[name], was], [1, -1])
        # Whatever befell a run befell both scorings of its replies.
        if moves[name].run_noise and _are_same_replies(case, before, column):
            moves[name] = inferred(replace(moves[name], run_noise=()))
        changes[name] = compare_conditions(case.evidence, before.scores[case.trailer], trailer)

    steps = [*unknown, FollowUp("see_compare", bridged)] if bridged else unknown
    if moves:
        revised, effect = _clearest_move(case, moves)
        against = [name for name in revised if moves[name].value < 0]
        found = (each.name for name in against for each in changes[name].changes)
        changed = list(dict.fromkeys(name for name in found if name != REVISION))
        benchmark = case.board.columns[revised[0]].leaf.benchmark
        compared = Seen("revisions_compared", revised)
        return Probe(
            effect=effect,
            is_complete=not steps,
            subject=Subject("revision", against),
            remarks=[compared, Seen("changed", changed)] if changed else [compared],
            steps=[FollowUp("see_drift", [benchmark]), *steps],
        )
    if steps:
        return Probe(remarks=[Seen("no_like_runs" if unknown else "unlike_setups")], steps=steps)
    return Probe(effect=NO_EFFECT, remarks=[Seen("unrevised")])


def _clearest_move(case: Case, moves: Mapping[str, Effect]) -> tuple[list[str], Effect]:
    """The sum, with its components worst first; or one whose move the others' noise would hide."""
    shares = {name: scaled(move, case.gap.weights[name]) for name, move in moves.items()}
    names = sorted(moves, key=lambda name: shares[name].value)
    total = case.gap.weighted(moves)
    if len(names) == 1 or total.value >= 0:
        return names, total
    tests = [(names, total), *(([name], shares[name]) for name in names)]
    harms = [
        (chosen, replace(effect, p_value=min(1.0, len(tests) * effect.p_value)))
        for chosen, effect in tests
        if effect.value < 0 and effect.p_value is not None
    ]
    clearest = min(harms, key=lambda each: each[1].p_value or 0.0, default=None)
    if clearest is None or (clearest[1].p_value or 0.0) >= ALPHA:
        return names, replace(total, p_value=total.p_value and min(1.0, len(tests) * total.p_value))
    # The sum speaks for all of them where it would stand among the causes too.
    is_sum_clear = total.p_value is not None and len(tests) * total.p_value < ALPHA / MOST_TESTS
    return harms[0] if is_sum_clear else clearest


def _are_same_replies(case: Case, before: Column, after: Column) -> bool:
    pairs = [(before.scores[model], after.scores[model]) for model in (case.trailer, case.leader)]
    both = ([np.sort(replies_behind(case.evidence, each)[0]) for each in pair] for pair in pairs)
    return all(len(old) and np.array_equal(old, new) for old, new in both)


def _cover_the_same_items(evidence: Evidence, one: ModelScore, other: ModelScore) -> bool:
    parts = aligned_parts(evidence, one, other)
    if not parts:
        return not (one.is_partial or other.is_partial)
    return all(np.array_equal(a.items.item, b.items.item) for a, b in parts)


def _earlier_revision(case: Case, name: str) -> Revision | None:
    """The one that the other view uses, or else the one before."""
    revision = case.board.columns[name].leaf.revision
    other = case.other_board.columns.get(name) if case.other_board else None
    if other and other.leaf.revision != revision:
        return other.leaf.revision
    history = case.evidence.histories[revision.benchmark][: revision.position - 1]
    alike = [each for each in history if each.line == revision.line]
    return alike[-1] if alike else None


def _on_revision(evidence: Evidence, column: Column, revision: Revision) -> Column:
    leaf = replace(column.leaf, revision=revision)
    found = leaf_scores(evidence, leaf)
    scores = {name: each for name, each in found.items() if each.scale == column.scale}
    return replace(column, leaf=leaf, scores=scores)
