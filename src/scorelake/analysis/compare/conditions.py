"""The conditions under which a score was earned: set-up, task prompt and scorer."""

from dataclasses import replace

from msgspec import Struct

from scorelake.analysis.changes import Change, RepliesRescored
from scorelake.analysis.configuration import known_changes
from scorelake.analysis.differences import (
    are_two_harnesses,
    changed_packages,
    model_changes,
    private_changes,
    setup_changes,
    task_changes_between,
)
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.replies import known_rescorings, shows_another_scorer
from scorelake.analysis.rows import ModelScore, Revision
from scorelake.analysis.scoring.metrics import is_rescored
from scorelake.analysis.versions import version_key
from scorelake.readers.reader import UNNAMED_METRIC
from scorelake.readers.roles import Role
from scorelake.schemas import SETUP_FIELDS

SCORING_FIELDS = ("scorer", "scorer_version", "metric")
RELEVANT_TO_GROUPS = ("harness", "sampling_settings")
RELEVANT_TO_TASKS = (*RELEVANT_TO_GROUPS, "prompt", "scorer")
REVISION = "revision"


class Conditions(Struct, frozen=True):
    changes: list[Change]
    """What is known to differ. `revision` stands for a change whose nature no log shows."""
    unrecorded: list[str]


def compare_conditions(evidence: Evidence, old: ModelScore, new: ModelScore) -> Conditions:
    changes = _recorded_changes(evidence, old, new)
    if not are_two_harnesses(old, new):
        if not any(change.field in SCORING_FIELDS for change in changes):
            changes += _unrecorded_scorer(evidence, old, new)
        if _hides_a_change(evidence, old, new, changes):
            was, now = (evidence.revisions[each.revision_id] for each in (old, new))
            old_name, new_name = (f"{each.name} ({each.revision_id})" for each in (was, now))
            changes.append(Change(REVISION, old_name, new_name))
    before, after = _fields(evidence, old), _fields(evidence, new)
    known_once = {name for name in before if bool(before[name]) != bool(after[name])}
    if old.configured.format and old.configured.format == new.configured.format:
        known_once -= {change.field for change in changes}
    relevant = RELEVANT_TO_GROUPS if new.is_group else RELEVANT_TO_TASKS
    never_known = {name for name in relevant if not before[name]}
    return Conditions(changes, sorted((known_once | never_known) - {"metric"}))


def are_rescored(old: ModelScore, new: ModelScore) -> bool:
    """Then the benchmark's own scorer plays no part in either."""
    return is_rescored(old.scorer) and is_rescored(new.scorer)


def _fields(evidence: Evidence, score: ModelScore) -> dict[str, str | None]:
    revision, setup = evidence.revisions[score.revision_id], score.configured.setup
    is_metric_all_we_know = score.scorer is None and score.metric != UNNAMED_METRIC
    return {
        **{name: setup.get(name) for name in SETUP_FIELDS},
        "prompt": revision.prompt,
        "scorer": score.scorer,
        "scorer_version": revision.scorer_version if score.is_headline else None,
        "metric": score.metric if is_metric_all_we_know else None,
    }


def _recorded_changes(evidence: Evidence, old: ModelScore, new: ModelScore) -> list[Change]:
    """Another harness is another set-up, with all that it does to prompts and scoring."""
    changes = setup_changes(old, new)
    if are_two_harnesses(old, new):
        return changes
    was, now = (evidence.revisions[each.revision_id] for each in (old, new))

    def of_task(was: Revision, now: Revision) -> list[Change]:
        found = task_changes_between(evidence, was, now)
        return [
            each for each in found if each.role is not Role.SCORER or not are_rescored(old, new)
        ]

    changes += of_task(was, now)
    before, after = _fields(evidence, old), _fields(evidence, new)
    changes += known_changes({name: before[name] for name in SCORING_FIELDS}, after, Role.SCORER)
    earlier_members = evidence.members(was)
    for name, member in evidence.members(now).items() if was != now else ():
        if earlier := earlier_members.get(name):
            changes += (replace(change, component=name) for change in of_task(earlier, member))
    return changes


def _unrecorded_scorer(evidence: Evidence, old: ModelScore, new: ModelScore) -> list[Change]:
    rescored = known_rescorings(evidence, old, new)
    if not shows_another_scorer(rescored, old, new):
        return []
    proof = RepliesRescored(rescored.n_replies, tuple(changed_packages(old, new)))
    return [Change("scorer", role=Role.SCORER, proof=proof)]


def _hides_a_change(
    evidence: Evidence, old: ModelScore, new: ModelScore, changes: list[Change]
) -> bool:
    """Whether two revisions may treat the same item differently, in a way that is not recorded."""
    if old.revision_id == new.revision_id:
        return False
    if not (old.has_items and new.has_items):
        return True
    if not all(part.items.has_content for each in (old, new) for part in evidence.parts(each)):
        return True
    if old.is_group or new.is_group:
        return not are_rescored(old, new) and _members_differ_beyond_items(evidence, old, new)
    was, now = evidence.revisions[old.revision_id], evidence.revisions[new.revision_id]
    is_relabelled = version_key(was.benchmark_version) != version_key(now.benchmark_version)
    if are_rescored(old, new):
        return is_relabelled and not (was.prompt and now.prompt)
    if is_relabelled and not (was.prompt and now.prompt and was.scorer and now.scorer):
        return True
    is_scorer_named = any(change.field in SCORING_FIELDS for change in changes)
    return not is_scorer_named and evidence.was_rescored_between(was, now)


def _members_differ_beyond_items(evidence: Evidence, old: ModelScore, new: ModelScore) -> bool:
    before, after = (evidence.members(evidence.revisions[each.revision_id]) for each in (old, new))
    return any(was.scorer != after[name].scorer for name, was in before.items() if name in after)


def find_bridges(
    evidence: Evidence, model_of: ModelScore, conditions_like: ModelScore, changes: list[Change]
) -> list[ModelScore]:
    """Scores of one side's model under the other side's conditions, the most preferred first."""
    return [
        score
        for score in evidence.scores_of(model_of.benchmark, model_of.model)
        if is_same_model(model_of, score, changes)
        and has_conditions_of(evidence, score, conditions_like, changes)
    ]


def is_same_model(one: ModelScore, other: ModelScore, changes: list[Change]) -> bool:
    """With the settings that are its own, unless those are what changed."""
    changed = {change.name for change in changes}
    is_alike = all(change.name in changed for change in private_changes(one, other))
    return is_alike and not model_changes(one, other)


def has_conditions_of(
    evidence: Evidence, score: ModelScore, target: ModelScore, changes: list[Change]
) -> bool:
    """Nothing may differ, and whatever changed must be seen to match, not merely be unrecorded."""
    is_same_metric = score.metric == target.metric or (score.is_headline and target.is_headline)
    if not (score.scorer and target.scorer) and not is_same_metric:
        return False
    if not all(_is_seen_to_match(evidence, score, target, change) for change in changes):
        return False
    differences = _recorded_changes(evidence, score, target)
    return not (differences or _unrecorded_scorer(evidence, score, target))


def _is_seen_to_match(
    evidence: Evidence, score: ModelScore, target: ModelScore, change: Change
) -> bool:
    if change.role is Role.SCORER and change.proof:
        # Only the packages show which of the two scorers a third run had.
        return score.particulars == target.particulars
    if change.field == REVISION or change.proof:
        return score.revision_id == target.revision_id
    if change.field in SETUP_FIELDS or change.name in SCORING_FIELDS or change.name == "prompt":
        own, wanted = _fields(evidence, score), _fields(evidence, target)
        return own[change.field] == wanted[change.field] or change.component is not None
    return score.configured.format == target.configured.format
