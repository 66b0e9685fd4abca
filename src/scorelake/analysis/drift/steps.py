"""The steps between a benchmark's revisions: what changed, and what it did to the scores."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scorelake.analysis.changes import Change, ItemCounts, ItemsDisagree, MembersChanged
from scorelake.analysis.configuration import UNSET, known_changes
from scorelake.analysis.differences import (
    model_changes,
    score_difference,
    setup_changes,
    task_changes_between,
)
from scorelake.analysis.drift.rescoring import Rescoring
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.grouping import grouped
from scorelake.analysis.matching import match_items
from scorelake.analysis.rows import ModelScore, Revision
from scorelake.analysis.selections import RunItems, Selection, load_items
from scorelake.analysis.versions import version_key
from scorelake.schemas import fingerprint
from scorelake.stats.estimates import from_items, item_moments
from scorelake.stats.flips import count_flips, flipped_pairs

MOST_ANCHORS_NAMED = 4
MOST_FLIPS_NAMED = 20
LEADERS_SEARCHED_FOR_FLIPS = 200


@dataclass(frozen=True, kw_only=True)
class ItemChanges(ItemCounts):
    paired_by: str | None = None
    n_renumbered: int | None = None


@dataclass(frozen=True, kw_only=True)
class AnchorShift:
    n_anchor_models: int
    n_anchors_in_other_setup: int
    is_fraction: bool
    mean_shift: float | None = None
    shift_low: float | None = None
    shift_high: float | None = None
    anchor_models: list[str] | None = None
    anchor_shifts: list[float] | None = None
    n_flipped_pairs: int | None = None


@dataclass(frozen=True, kw_only=True)
class DriftStep(ItemChanges, AnchorShift):
    benchmark: str
    old_version: str | None
    new_version: str | None
    old_revision_id: str
    new_revision_id: str
    position: int
    is_declared: bool | None
    changed: list[str]
    changes: list[str] = field(default_factory=list)
    flipped_pairs: list[str] = field(default_factory=list)
    n_rescored_outputs: int
    missing_models: list[str]
    parent_group: str | None
    is_experiment: bool | None = None

    @property
    def is_undeclared(self) -> bool:
        return self.is_declared is False

    @property
    def subject(self) -> str:
        return self.benchmark

    @property
    def drift_id(self) -> str:
        return fingerprint(["step", self.benchmark, self.old_revision_id, self.new_revision_id])

    @property
    def changes_besides_version(self) -> list[str]:
        """A change of version comes first."""
        is_same_version = version_key(self.old_version) == version_key(self.new_version)
        return self.changes if is_same_version else self.changes[1:]


Flips = list[tuple[str, str]]
"""Each model with one that it overtook."""


class FoundStep(NamedTuple):
    step: DriftStep
    """Without its `changes` and `flipped_pairs`, which are the two below in words."""
    changes: list[Change]
    flips: Flips


def adjacent_revisions(history: list[Revision]) -> Iterator[tuple[Revision, Revision]]:
    """Each revision with the one before it, and each experiment with the current revision."""
    lines = grouped((each for each in history if not each.is_experiment), lambda each: each.line)
    for line in lines.values():
        yield from pairwise(line)
    for experiment in (each for each in history if each.is_experiment):
        alike = [line[-1] for (reader, _), line in lines.items() if reader == experiment.line[0]]
        alike.sort(key=lambda current: (current.line == experiment.line, current.is_newest))
        if alike:
            yield alike[-1], experiment


def anchor_scores(
    evidence: Evidence, old: Revision, new: Revision
) -> list[tuple[ModelScore, ModelScore]]:
    """Each model that was scored on both revisions: under one set-up, wherever it has one."""
    before, after = evidence.headlines(old), evidence.headlines(new)
    anchors = []
    for model in sorted(before.keys() & after.keys()):
        pairs = [(was, now) for now in after[model] for was in before[model]]
        best = min(pairs, key=lambda pair: _is_confounded(*pair))
        rivals = [] if _is_confounded(*best) else [p for p in pairs if _may_be_alike(*p)]
        # Where the logs cannot say which pair is like for like, the least move is no false alarm.
        anchors.append(min([best, *rivals], key=lambda pair: abs(pair[1].value - pair[0].value)))
    return anchors


def _may_be_alike(old: ModelScore, new: ModelScore) -> bool:
    """What one release of a harness must be told, another may do by default."""
    releases = {each.particular_fields.get("harness_version") for each in (old, new)}
    if len(releases) == 1 or model_changes(old, new):
        return False
    changes = setup_changes(old, new)
    return bool(changes) and all(UNSET in (change.old, change.new) for change in changes)


def item_selection(revision: Revision) -> Selection:
    return tuple(RunItems(run_id) for run_id in revision.item_run_ids)


def find_steps(
    evidence: Evidence, rescored: Mapping[tuple[str, str], Rescoring]
) -> Iterator[FoundStep]:
    pairs = [pair for each in evidence.histories.values() for pair in adjacent_revisions(each)]
    evidence.load_scores(old.benchmark for old, _ in pairs)
    for old, new in pairs:
        items = _item_changes(evidence, old, new)
        rescoring = rescored.get((old.revision_id, new.revision_id))
        changes = _changes(evidence, old, new, items)
        shift, flips = _shift(evidence, anchor_scores(evidence, old, new))
        step = DriftStep(
            **vars(items),
            **vars(shift),
            benchmark=new.benchmark,
            old_version=old.benchmark_version,
            new_version=new.benchmark_version,
            old_revision_id=old.revision_id,
            new_revision_id=new.revision_id,
            position=new.position,
            is_declared=new.is_experiment or _is_declared(evidence, old, new),
            is_experiment=new.is_experiment,
            changed=list(dict.fromkeys(change.field for change in changes)),
            n_rescored_outputs=rescoring.n_outputs if rescoring else 0,
            missing_models=new.missing_models,
            parent_group=new.parent_group,
        )
        yield FoundStep(step, changes, flips)


def _is_confounded(old: ModelScore, new: ModelScore) -> bool:
    return bool(model_changes(old, new) or setup_changes(old, new))


def _revised_members(
    evidence: Evidence, old: Revision, new: Revision
) -> list[tuple[Revision, Revision]]:
    before, after = evidence.members(old), evidence.members(new)
    return [(was, after[name]) for name, was in before.items() if after.get(name, was) != was]


def _is_declared(evidence: Evidence, old: Revision, new: Revision) -> bool | None:
    """None where only one side has a version. A group is declared through its members too."""
    versions = {version_key(old.benchmark_version), version_key(new.benchmark_version)}
    if len(versions) == 2 and None not in versions:
        return True
    revised = _revised_members(evidence, old, new)
    has_same_members = evidence.members(old).keys() == evidence.members(new).keys()
    if revised and has_same_members and all(_is_declared(evidence, *pair) for pair in revised):
        return True
    return None if len(versions) == 2 else False


def _item_changes(evidence: Evidence, old: Revision, new: Revision) -> ItemChanges:
    if not old.item_run_ids or not new.item_run_ids:
        return ItemChanges()
    before, after = load_items(evidence.tables, [item_selection(old), item_selection(new)])
    matching = match_items(before, after)
    changes = ItemChanges(
        **vars(matching.counts), paired_by=matching.paired_by, n_renumbered=len(matching.renumbered)
    )
    if old.has_all_items and new.has_all_items:
        return changes
    # An item that a partial run lacks may still be in the benchmark.
    return replace(changes, n_removed=None, n_added=None)


def _changes(evidence: Evidence, old: Revision, new: Revision, items: ItemChanges) -> list[Change]:
    changes = []
    if version_key(old.benchmark_version) != version_key(new.benchmark_version):
        labels = (old.benchmark_version or "none", new.benchmark_version or "none")
        changes.append(Change("version", *labels))
    if items.n_edited or items.n_removed or items.n_added:
        changes.append(Change("items", proof=items))
    elif old.n_items and new.n_items and old.n_items != new.n_items:
        changes.append(Change("items", f"{old.n_items:,}", f"{new.n_items:,}"))
    changes += task_changes_between(evidence, old, new)
    fields = ("scorer", "scorer_version")
    before, after = ({name: getattr(each, name) for name in fields} for each in (old, new))
    changes += known_changes(before, after)
    if old.metric != new.metric and not (old.scorer and new.scorer):
        changes.append(Change("metric", old.metric, new.metric))
    if old.member_revision_ids and new.member_revision_ids:
        changes += _member_changes(evidence, old, new)
    return changes or [Change("items", proof=ItemsDisagree())]


def _member_changes(evidence: Evidence, old: Revision, new: Revision) -> list[Change]:
    before, after = evidence.members(old), evidence.members(new)
    revised = [was.benchmark for was, _ in _revised_members(evidence, old, new)]
    members = MembersChanged(revised, before.keys() - after.keys(), after.keys() - before.keys())
    return [Change("members", proof=members)] if any(vars(members).values()) else []


def _shift(
    evidence: Evidence, anchors: list[tuple[ModelScore, ModelScore]]
) -> tuple[AnchorShift, Flips]:
    """Only models scored on both count, or a stronger crop would look like an easier benchmark.

    For a like reason, one whose set-up changed too counts only where there is no other.
    """
    alike = [pair for pair in anchors if not _is_confounded(*pair)]
    anchors = alike or [pair for pair in anchors if _may_be_alike(*pair)] or anchors
    shift = AnchorShift(
        n_anchor_models=len(anchors),
        n_anchors_in_other_setup=sum(_is_confounded(*pair) for pair in anchors),
        is_fraction=all(was.is_fraction and now.is_fraction for was, now in anchors),
    )
    if not anchors or any(was.scale != now.scale for was, now in anchors):
        return shift, []
    direction = anchors[0][1].direction
    anchors = sorted(anchors, key=lambda pair: -max(direction * each.value for each in pair))
    before, after = (np.array([pair[side].value for pair in anchors]) for side in (0, 1))
    mean = from_items(item_moments(after - before), None)
    low, high = (mean.low, mean.high) if mean.se else (None, None)
    if len(anchors) == 1:
        alone = score_difference(evidence, *anchors[0])
        low, high = alone.low, alone.high
    widest = max(now.scale.width if now.scale else math.inf for _, now in anchors)
    if low is not None and high is not None and abs(mean.value) <= widest:
        low, high = max(low, -widest), min(high, widest)

    models = [now.model for _, now in anchors]
    if len(anchors) <= MOST_ANCHORS_NAMED:
        shift = replace(shift, anchor_models=models, anchor_shifts=(after - before).tolist())
    leaders = slice(LEADERS_SEARCHED_FOR_FLIPS)
    flips = flipped_pairs(direction * before[leaders], direction * after[leaders])
    named = [(models[ahead], models[behind]) for behind, ahead in flips[:MOST_FLIPS_NAMED]]
    shift = replace(shift, mean_shift=mean.value, shift_low=low, shift_high=high)
    return replace(shift, n_flipped_pairs=count_flips(before, after)), named
