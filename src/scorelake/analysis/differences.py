"""How the conditions of two scores differ, and how large the difference in score is."""

import math
from dataclasses import replace

import msgspec
import numpy as np

from scorelake.analysis.changes import Change
from scorelake.analysis.configuration import (
    CHAT_TEMPLATE,
    UNSET,
    known_changes,
    parse_configuration,
    setting_changes,
)
from scorelake.analysis.designs import design_of
from scorelake.analysis.evidence import Evidence, Part
from scorelake.analysis.matching import match_items
from scorelake.analysis.rows import COUNTS, ModelScore, Revision
from scorelake.analysis.run_noise import borrowed_noise
from scorelake.analysis.task_changes import (
    SentPrompts,
    Witness,
    argument_changes,
    items_identify,
    prompt_change,
    sent_prompts,
    task_setting_changes,
)
from scorelake.readers.roles import PACKAGES, Role
from scorelake.readers.step_names import spells_step
from scorelake.readers.votes import RATING
from scorelake.stats.comparisons import paired_sides, unpaired
from scorelake.stats.effects import Effect, combine, symmetric_effect, with_run_noise

HARNESS = "harness"
STEP = "step"
IN_EVERY_HARNESS = (HARNESS, "shots", "scaffold", "track")
"""Other fields are in each harness's own words, so that unequal text shows nothing."""


def are_two_harnesses(old: ModelScore, new: ModelScore) -> bool:
    before, after = old.configured, new.configured
    names = {each.setup.get(HARNESS) for each in (before, after)}
    is_one_format = before.format is not None and before.format == after.format
    is_typed = old.is_from_table or new.is_from_table
    return len(names - {None}) == 2 and not (is_one_format or is_typed)


def model_changes(old: ModelScore, new: ModelScore) -> list[Change]:
    if old.model != new.model:
        return [Change("model", old.model, new.model, Role.MODEL)]
    changes = _changes_of_version(old, new)
    if old.step == new.step:
        return changes
    was, now = (UNSET if each.step is None else str(each.step) for each in (old, new))
    others = (
        each
        for each in changes
        if not spells_step(each.name, each.old, old.step)
        and not spells_step(each.name, each.new, new.step)
    )
    return [Change(STEP, was, now, Role.MODEL), *others]


def _changes_of_version(old: ModelScore, new: ModelScore) -> list[Change]:
    if are_two_harnesses(old, new):
        return []
    changes = setting_changes(old.configured, new.configured, Role.MODEL)
    is_template_setup = bool(_template_use(old, new))
    return [each for each in changes if not (each.field == CHAT_TEMPLATE and is_template_setup)]


def setup_changes(old: ModelScore, new: ModelScore) -> list[Change]:
    changes = setting_changes(old.configured, new.configured, Role.SETUP)
    if are_two_harnesses(old, new):
        return [change for change in changes if change.field in IN_EVERY_HARNESS]
    return [*private_changes(old, new), *changes] if old.model == new.model else changes


def private_changes(old: ModelScore, new: ModelScore) -> list[Change]:
    """What two models may each need in their own way. Under one name it is set-up."""
    unknown = setting_changes(old.configured, new.configured, Role.UNKNOWN)
    return [*unknown, *_template_use(old, new)]


def _template_use(old: ModelScore, new: ModelScore) -> list[Change]:
    words = {True: "applied", False: "not applied", None: None}
    before, after = (words[each.configured.uses_chat_template] for each in (old, new))
    return known_changes({CHAT_TEMPLATE: before}, {CHAT_TEMPLATE: after})


def particular_changes(old: ModelScore, new: ModelScore) -> list[Change]:
    """Seeds, versions and switches. Here an option that only one side sets is worth naming."""
    before, after = old.particular_fields, new.particular_fields
    names = sorted(
        name
        for name in before.keys() | after.keys()
        if not name.startswith(f"{PACKAGES}.") or (name in before and name in after)
    )
    was, now = ({name: side.get(name, UNSET) for name in names} for side in (before, after))
    return known_changes(was, now)


def changed_packages(old: ModelScore, new: ModelScore) -> list[Change]:
    return [
        replace(change, field=change.field.removeprefix(f"{PACKAGES}."))
        for change in particular_changes(old, new)
        if change.field.startswith(f"{PACKAGES}.") or change.field == "harness_version"
    ]


def task_changes_between(evidence: Evidence, old: Revision, new: Revision) -> list[Change]:
    """To the prompt, and the settings of task and scorer. `drift` and `compare` both ask here."""
    pair = old.revision_id, new.revision_id
    if old.revision_id != new.revision_id and pair not in evidence.revision_changes:
        evidence.revision_changes[pair] = _task_changes(evidence, old, new)
    return evidence.revision_changes.get(pair, [])


def _task_changes(evidence: Evidence, old: Revision, new: Revision) -> list[Change]:
    prompts = _sent_prompts(evidence, old, new)
    changes = prompt_change(old.prompt, new.prompt, prompts)
    if old.implementation != new.implementation:
        return changes
    before, after = (parse_configuration(each.configuration) for each in (old, new))

    def are_items_known() -> bool:
        are_logged = bool(old.item_run_ids and new.item_run_ids)
        return are_logged and items_identify(evidence.tables, old.item_run_ids + new.item_run_ids)

    of_settings = task_setting_changes(before, after, prompts, are_items_known)
    if any(change.field == "task" for change in of_settings):  # they explain the other prompts
        changes = [change for change in changes if not change.proof]
    return [*argument_changes(before, after), *changes, *of_settings]


def _sent_prompts(evidence: Evidence, old: Revision, new: Revision) -> SentPrompts:
    before, after = (
        msgspec.json.decode(each.prompt_runs or "{}", type=dict[str, Witness])
        for each in (old, new)
    )
    if not before or not after:
        return SentPrompts()
    shared = [(before[context], after[context]) for context in before if context in after]
    was, now = shared[0] if shared else (next(iter(before.values())), next(iter(after.values())))
    old_items, new_items = (evidence.items(each.run_id) for each in (was, now))
    return sent_prompts(
        old_items,
        new_items,
        match_items(old_items, new_items),
        should_agree=bool(shared),
        may_vary=was.prompts_vary or now.prompts_vary,
    )


def aligned_parts(evidence: Evidence, old: ModelScore, new: ModelScore) -> list[tuple[Part, Part]]:
    """Empty unless both scores rest on items, in parts of the same names and weights.

    Parts with counts are never merged, so there a partial run alone may shift the weights.
    """
    old_parts, new_parts = evidence.parts(old), evidence.parts(new)
    if len(old_parts) != len(new_parts):
        return []
    pairs = list(zip(old_parts, new_parts, strict=True))
    is_cut_short = (old.is_partial or new.is_partial) and old.revision_id == new.revision_id
    may_shift = is_cut_short and old.basis == new.basis == COUNTS
    weigh_alike = may_shift or all(math.isclose(a.weight, b.weight) for a, b in pairs)
    return pairs if weigh_alike and all(a.name == b.name for a, b in pairs) else []


def score_difference(evidence: Evidence, old: ModelScore, new: ModelScore) -> Effect:
    """New minus old: item by item where both have the very same items, else from the totals."""
    if old.poll and old.poll == new.poll:
        return gap_in_a_poll(evidence, old, new)
    by_items = common_difference(evidence, old, new, needs_all=True)
    effect = by_items or unpaired(old.estimate, new.estimate)
    return with_run_noise(effect, borrowed_noise(evidence, old, new).noise)


def gap_in_a_poll(evidence: Evidence, old: ModelScore, new: ModelScore) -> Effect:
    """One model's win is the other's loss, so the errors of two win rates add in full."""
    if new.metric == RATING and (gap := evidence.poll(new).gap(old.name, new.name)):
        return gap
    if old.guarded_variance is None or new.guarded_variance is None:
        return Effect(new.value - old.value)
    variance = (math.sqrt(old.guarded_variance) + math.sqrt(new.guarded_variance)) ** 2
    return symmetric_effect(new.value - old.value, variance, variance)


def common_difference(
    evidence: Evidence,
    old: ModelScore,
    new: ModelScore,
    needs_all: bool = False,
    across_harnesses: bool = False,
) -> Effect | None:
    """New minus old on the items that both have. None where there are none, or too few."""
    effects, weights = [], []
    for old_part, new_part in aligned_parts(evidence, old, new):
        before = old_part.items.scored(old.failure_value)
        after = new_part.items.scored(new.failure_value)
        if not np.array_equal(before.item, after.item):
            matching = match_items(before, after, across_harnesses)
            if not len(matching.common) or (needs_all and not matching.is_same_set):
                return None
            before, after = before[matching.common[:, 0]], after[matching.common[:, 1]]
        values = before.values(old.failure_value), after.values(new.failure_value)
        design = design_of(evidence.tables.settings, new, before, after)
        effects.append(paired_sides(*values, design).effect)
        weights.append(new_part.weight)
    return combine(effects, weights) if effects else None
