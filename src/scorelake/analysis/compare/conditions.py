"""The conditions under which a score was earned: set-up, task prompt and scorer."""

from dataclasses import dataclass

from scorelake.analysis.differences import Change, known_changes, model_changes
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.rows import ITEMS, ModelScore
from scorelake.analysis.scoring.metrics import UNNAMED_METRIC
from scorelake.analysis.versions import version_key

SCORING_FIELDS = ("scorer", "scorer_version", "metric")
ALWAYS_RELEVANT = ("harness", "sampling_settings", "prompt", "scorer")
REVISION = "revision"


@dataclass(frozen=True)
class Conditions:
    changes: list[Change]
    """What is known to differ. `revision` stands for a change whose nature no log shows."""
    unrecorded: list[str]

    @property
    def is_scoring_only(self) -> bool:
        return all(change.field in SCORING_FIELDS for change in self.changes)


def conditions_of(evidence: Evidence, score: ModelScore) -> dict[str, str | None]:
    revision = evidence.revisions[score.revision_id]
    is_metric_all_we_know = score.scorer is None and score.metric != UNNAMED_METRIC
    return {
        **score.setup_fields,
        "prompt": revision.prompt,
        "scorer": score.scorer,
        "scorer_version": revision.scorer_version if score.is_headline else None,
        "metric": score.metric if is_metric_all_we_know else None,
    }


def compare_conditions(evidence: Evidence, old: ModelScore, new: ModelScore) -> Conditions:
    before, after = conditions_of(evidence, old), conditions_of(evidence, new)
    changes = known_changes(before, after)
    if _hides_a_change(evidence, old, new, changes):
        names = (evidence.revisions[each.revision_id] for each in (old, new))
        changes.append(Change(REVISION, *(f"{each.name} ({each.revision_id})" for each in names)))
    known_once = {
        name for name in before | after if bool(before.get(name)) != bool(after.get(name))
    }
    relevant = ALWAYS_RELEVANT[:2] if new.is_group else ALWAYS_RELEVANT
    never_known = {name for name in relevant if not before.get(name)}
    return Conditions(changes, sorted((known_once | never_known) - {"metric"}))


def _hides_a_change(
    evidence: Evidence, old: ModelScore, new: ModelScore, changes: list[Change]
) -> bool:
    """Whether two revisions may treat the same item differently, in a way that is not recorded."""
    if old.revision_id == new.revision_id:
        return False
    if old.basis != ITEMS or new.basis != ITEMS:
        return True
    if not all(part.items.has_content for each in (old, new) for part in evidence.parts(each)):
        return True
    if old.is_group or new.is_group:
        return _members_differ_beyond_items(evidence, old, new)
    was, now = evidence.revisions[old.revision_id], evidence.revisions[new.revision_id]
    is_relabelled = version_key(was.benchmark_version) != version_key(now.benchmark_version)
    if is_relabelled and not (was.prompt and now.prompt and was.scorer and now.scorer):
        return True
    is_scorer_named = any(change.field in SCORING_FIELDS for change in changes)
    return not is_scorer_named and evidence.was_rescored_between(was, now)


def _members_differ_beyond_items(evidence: Evidence, old: ModelScore, new: ModelScore) -> bool:
    before, after = (evidence.members(evidence.revisions[each.revision_id]) for each in (old, new))
    return any(
        (was.prompt, was.scorer) != (after[name].prompt, after[name].scorer)
        for name, was in before.items()
        if name in after
    )


def find_bridges(
    evidence: Evidence, model_of: ModelScore, conditions_like: ModelScore, changes: list[Change]
) -> list[ModelScore]:
    """Scores of one side's model under the other side's conditions, the most preferred first."""
    return [
        score
        for score in evidence.scores_of(model_of.benchmark, model_of.model)
        if not model_changes(model_of, score)
        and has_conditions_of(evidence, score, conditions_like, changes)
    ]


def has_conditions_of(
    evidence: Evidence, score: ModelScore, target: ModelScore, changes: list[Change]
) -> bool:
    """Nothing may differ, and whatever changed must be seen to match, not merely be unrecorded."""
    own, wanted = conditions_of(evidence, score), conditions_of(evidence, target)
    own[REVISION], wanted[REVISION] = score.revision_id, target.revision_id
    if any(own.get(change.field) != wanted.get(change.field) for change in changes):
        return False
    is_same_metric = score.metric == target.metric or (score.is_headline and target.is_headline)
    if not (score.scorer and target.scorer) and not is_same_metric:
        return False
    return all(change.field == REVISION for change in known_changes(own, wanted))
