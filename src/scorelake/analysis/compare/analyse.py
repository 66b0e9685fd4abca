"""Works out why two scores differ: items, conditions or model."""

from dataclasses import replace

from scorelake.analysis.changes import Change, ItemsSelected
from scorelake.analysis.compare.bridging import Bridged, Bridging
from scorelake.analysis.compare.by_items import ItemComparison, Side
from scorelake.analysis.compare.caveats import caveats_on_items, caveats_on_runs, newer_runs
from scorelake.analysis.compare.conditions import (
    REVISION,
    Conditions,
    are_rescored,
    compare_conditions,
)
from scorelake.analysis.compare.corrected import with_labels
from scorelake.analysis.compare.declines import Declines, has_declined, is_share_right, shares_of
from scorelake.analysis.compare.facts import (
    Analysis,
    Caveat,
    Counts,
    Terms,
    add_counts,
    combine_terms,
    what_changed,
    with_other_policy,
)
from scorelake.analysis.compare.lens import Lens
from scorelake.analysis.compare.pairs import Choice
from scorelake.analysis.compare.reach import with_noise_and_reach
from scorelake.analysis.compare.rescored import under_one_scorer
from scorelake.analysis.compare.restated import restated_between
from scorelake.analysis.compare.sides import Scope, Subject, choose_pairs
from scorelake.analysis.compare.voted import analyse_votes, head_to_head
from scorelake.analysis.differences import aligned_parts, model_changes
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.items import WRONG
from scorelake.analysis.matching import match_items
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.run_noise import borrowed_noise
from scorelake.stats.comparisons import unpaired
from scorelake.stats.effects import NO_EFFECT, Effect, without_items

NOT_AT_RANDOM = 0.01
"""Below this p-value, the items that a revision kept are not taken for a blind draw."""


def analyse_subjects(
    evidence: Evidence, old: Subject, new: Subject, scope: Scope
) -> list[Analysis]:
    choices = choose_pairs(evidence, old, new, scope)
    evidence.load_parts(score for choice in choices for score in choice.compared)
    analyses = (analyse_choice(evidence, choice, scope.is_release) for choice in choices)
    return [replace(each, rescored=under_one_scorer(each, scope.is_release)) for each in analyses]


def analyse_choice(evidence: Evidence, choice: Choice, is_release: bool) -> Analysis:
    compared, latest = choice
    old, new = map(evidence.seen, compared)
    assert old and new
    if old.poll or new.poll:
        return head_to_head(analyse_votes(evidence, old, new))
    analysis = with_labels(_with_declines(analyse(evidence, old, new, is_release), is_release))
    if latest is None or latest == compared:
        return analysis
    analysis = analysis.with_caveats(newer_runs(analysis, latest))
    old, new = map(evidence.seen, latest)
    if is_release or not (old and new):
        return analysis
    return _beside_the_latest(analysis, analyse(evidence, old, new))


def _with_declines(analysis: Analysis, is_release: bool) -> Analysis:
    evidence, pair = analysis.evidence, (analysis.old, analysis.new)
    if not any(has_declined(evidence, score) for score in pair):
        return analysis
    lens = Lens.on_share(evidence, pair, WRONG)
    if not all(map(is_share_right, lens.pair)):
        return analysis
    before, after = (shares_of(evidence, score) for score in pair)
    old, new = map(lens.seen, lens.pair)
    wrong = analyse(lens, old, new, is_release).terms.judged if old and new else None
    figures = (wrong.value, wrong.low, wrong.high) if wrong else (None, None, None)
    declines = Declines(before, after, *figures)
    return replace(analysis, declines=declines, wrong_effect=wrong and without_items(wrong))


def _beside_the_latest(like: Analysis, latest: Analysis) -> Analysis:
    """A like-for-like pair may hold for an old set-up only. The latest runs and bridges tell."""
    named = [each for each in latest.changed_conditions if each.field != REVISION]
    if not (latest.bridges and named):
        return like
    found = latest.terms
    terms = replace(
        like.terms,
        model_old=found.model_old,
        model_new=found.model_new and like.terms.model,
        judged=found.model_new and like.terms.judged,
        interaction=found.interaction,
    )
    return replace(like, terms=terms, later_changes=named, latest=latest)


def analyse(
    evidence: Evidence, old: ModelScore, new: ModelScore, is_release: bool = False
) -> Analysis:
    if old.poll or new.poll:
        return analyse_votes(evidence, old, new)
    borrowed = borrowed_noise(evidence, old, new, is_release)
    analysis = with_noise_and_reach(_analyse(evidence, old, new), borrowed)
    if analysis.paired_by == "none" or not (old.n_failed or new.n_failed) or not new.scale:
        return analysis
    other = _analyse(evidence, with_other_policy(old), with_other_policy(new))
    return replace(analysis, under_other_policy=with_noise_and_reach(other, borrowed).terms)


def _analyse(evidence: Evidence, old: ModelScore, new: ModelScore) -> Analysis:
    conditions = compare_conditions(evidence, old, new)
    of_model = model_changes(old, new)
    parts = _item_comparisons(evidence, old, new) if old.scale == new.scale else []
    are_items_selected = _are_items_selected(evidence, old, new, parts)
    if are_items_selected:
        conditions.changes.append(Change(REVISION, setting="items", proof=ItemsSelected(old.model)))
    is_revised = old.revision_id != new.revision_id
    is_sliced = isinstance(evidence, Lens) and evidence.chosen is not None
    if is_revised and parts and (is_sliced or are_rescored(old, new)):
        is_revised = not all(part.matching.is_same_set for part in parts)
    shared = Analysis(
        old=old,
        new=new,
        what_changed=what_changed(bool(of_model), is_revised or bool(conditions.changes)),
        changes=[*(each for each in of_model if each.field != "model"), *conditions.changes],
        paired_by="none",
        terms=Terms(),
        counts=Counts(),
        method="not_identifiable",
        evidence=evidence,
        n_benchmark_items=evidence.n_items_of(new.revision_id),
        are_items_selected=are_items_selected,
        restated=restated_between(evidence, old, new),
    )
    shared = shared.with_caveats(caveats_on_runs(shared))
    if old.scale != new.scale:
        return shared

    split = _split_by_items(shared, parts) if parts else _totals_only(evidence, shared)
    found = _attribute(split, conditions, parts)
    attributed = {name: each for name, each in vars(found.terms).items() if each}
    terms = replace(split.terms, **attributed)
    if of_model:
        terms = replace(terms, judged=terms.model_new)
    elif not are_items_selected:
        terms = replace(terms, judged=terms.common)
    return replace(
        split,
        terms=terms,
        method=found.method,
        bridges=found.bridges,
        prediction=found.prediction,
        caveats=[*found.caveats, *split.caveats, *caveats_on_items(split)],
    )


def _item_comparisons(evidence: Evidence, old: ModelScore, new: ModelScore) -> list[ItemComparison]:
    across_harnesses = evidence.are_across_harnesses(old, new)
    settings = evidence.tables.settings
    return [
        ItemComparison(Side(old, before), Side(new, after), settings, across_harnesses)
        for before, after in aligned_parts(evidence, old, new)
    ]


def _are_items_selected(
    evidence: Evidence, old: ModelScore, new: ModelScore, parts: list[ItemComparison]
) -> bool:
    """Keeping what a run got wrong flatters every later run, even of an equal model."""
    if isinstance(evidence, Lens) and parts and not all(p.matching.is_same_set for p in parts):
        # A few of the items may not show what all of them do.
        whole, pair = evidence.whole, evidence.pair
        is_the_pair = [old.run_ids, new.run_ids] == [each.run_ids for each in pair]
        if is_the_pair and _are_items_selected(whole, *pair, _item_comparisons(whole, *pair)):
            return True
    if old.revision_id == new.revision_id or new.is_partial:
        # The first items of a dataset may be easier, so here only a rerun of the failures counts.
        parts = [part for part in parts if (part.common.old == old.worst_value).all()]
    else:
        began = evidence.revisions[new.revision_id].first_run_at
        if old.n_runs == 1 and old.started_at and began and old.started_at > began:
            return False
    p_values = (part.selection_p_value() for part in parts)
    return any(p_value is not None and p_value * len(parts) < NOT_AT_RANDOM for p_value in p_values)


def _split_by_items(analysis: Analysis, parts: list[ItemComparison]) -> Analysis:
    terms = combine_terms([part.terms for part in parts], [part.weight for part in parts])
    is_same_set = all(part.matching.is_same_set for part in parts)
    delta = terms.common if is_same_set else unpaired(analysis.old.estimate, analysis.new.estimate)
    paired = parts[0].paired if len(parts) == 1 else None
    return replace(
        analysis,
        paired_by=parts[0].matching.paired_by,
        terms=replace(terms, delta=delta),
        counts=add_counts([part.counts for part in parts]),
        exact_p_value=paired.exact_p_value if paired else None,
    )


def _totals_only(evidence: Evidence, analysis: Analysis) -> Analysis:
    old, new = analysis.old, analysis.new
    delta = unpaired(old.estimate, new.estimate)
    if counts := _other_items(evidence, old, new):
        changes = [
            replace(each, setting="items", proof=counts) if each.field == REVISION else each
            for each in analysis.changes
        ]
        return replace(analysis, terms=Terms(delta=delta), counts=counts, changes=changes)
    if old.revision_id != new.revision_id:
        return replace(analysis, terms=Terms(delta=delta))
    terms = Terms(delta=delta, removed=NO_EFFECT, added=NO_EFFECT, edited=NO_EFFECT, common=delta)
    return replace(analysis, terms=terms)


def _other_items(evidence: Evidence, old: ModelScore, new: ModelScore) -> Counts | None:
    """Totals such as perplexity have no item scores, yet their items show what they cover."""
    if old.is_group or new.is_group or old.run_ids[0] not in evidence.tables.readings:
        return None
    before, after = (evidence.items(each.run_ids[0]) for each in (old, new))
    are_known = (len(before), len(after)) == (old.n_items, new.n_items)
    if not (are_known and before.has_content and after.has_content):
        return None
    matching = match_items(before, after)
    is_telling = len(matching.common) and not matching.is_same_set
    return Counts(**vars(matching.counts)) if is_telling else None


def _attribute(split: Analysis, conditions: Conditions, parts: list[ItemComparison]) -> Bridged:
    """Shares the change on the common items between the model and the conditions."""
    old, new = split.old, split.new
    bridging = Bridging(split.evidence, old, new, conditions.changes, split.are_items_selected)
    shared_change = split.terms.common if parts else split.terms.delta
    if shared_change is None:  # no item is common, so only a run on the other's items can tell
        return bridging.by_totals() if split.what_changed == "both" else Bridged()
    if not conditions.changes:
        is_like_for_like = split.terms.common is not None
        return _same_conditions(conditions, shared_change) if is_like_for_like else Bridged()
    if not model_changes(old, new):
        return _same_model(old, new, shared_change)
    return bridging.by_items(parts, shared_change) if parts else bridging.by_totals()


def _same_conditions(conditions: Conditions, change: Effect) -> Bridged:
    terms = Terms(model=change, setup=NO_EFFECT, model_old=change, model_new=change)
    if not conditions.unrecorded:
        return Bridged("same_setup", terms)
    caveat = Caveat("assumed_same_setup", names=conditions.unrecorded)
    return Bridged("assumed_same_setup", terms, caveats=[caveat])


def _same_model(old: ModelScore, new: ModelScore, change: Effect) -> Bridged:
    terms = Terms(model=NO_EFFECT, setup=change, model_old=NO_EFFECT, model_new=NO_EFFECT)
    if old.model_version and old.model_version == new.model_version:
        return Bridged("same_model", terms)
    return Bridged("assumed_same_model", terms, caveats=[Caveat("assumed_same_model")])
