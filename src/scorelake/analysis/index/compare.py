"""Carries each component's split of a change up to the index."""

from dataclasses import dataclass, replace
from functools import partial

from scorelake.analysis.changes import Change
from scorelake.analysis.compare.analyse import analyse
from scorelake.analysis.compare.caveats import newer_runs
from scorelake.analysis.compare.corrected import beside_an_index
from scorelake.analysis.compare.facts import (
    Analysis,
    Caveat,
    Method,
    Terms,
    WhatChanged,
    add_counts,
    combine_terms,
    what_changed,
)
from scorelake.analysis.compare.pairs import latest_beside, latest_runs, shipping_pair
from scorelake.analysis.compare.reach import about_clusters
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.columns import Column, ShareBeaten, leaf_scores
from scorelake.analysis.index.leaderboard import Leaderboard
from scorelake.analysis.rows import ModelScore
from scorelake.errors import QueryError
from scorelake.stats.arrays import TIE_TOLERANCE
from scorelake.stats.effects import NO_EFFECT, Effect
from scorelake.stats.estimates import Estimate
from scorelake.wording import listing


@dataclass(frozen=True)
class _Component:
    name: str
    weight: float
    analysis: Analysis
    old: Estimate
    new: Estimate


def compare_on_index(
    old_board: Leaderboard, new_board: Leaderboard, old: str, new: str, is_release: bool
) -> list[Analysis]:
    """Of the index, and then of each component."""
    weights = new_board.weights(new)
    if not weights:
        missing = listing(new_board.missing(new))
        raise QueryError(f"{new} is not ranked on {new_board.label}: it lacks {missing}.")
    components = [_component(name, old_board, new_board, old, new, is_release) for name in weights]
    total = _total(components, old_board, new_board, old)
    total = replace(total, caveats=[*_uneven(components, new_board, old), *total.caveats])
    return [total, *(each.analysis for each in components)]


def _uneven(components: list[_Component], board: Leaderboard, old: str) -> list[Caveat]:
    """The comparison covers the new model's components, which need not be the old model's."""
    differing = {each.name for each in components} ^ board.weights(old).keys()
    if old not in board.values or not differing:
        return []
    return [Caveat("uneven_components", names=sorted(differing), size=board.values[old].value)]


def _component(
    name: str, old_board: Leaderboard, board: Leaderboard, old: str, new: str, is_release: bool
) -> _Component:
    evidence, column, weight = board.evidence, board.columns[name], board.weights(new)[name]
    if isinstance(column.normaliser, ShareBeaten):
        what = f"{name} is scored by standing in a pool, which has no uncertainty to carry up."
        raise QueryError(what, fix="Compare its benchmarks instead, without --index.")
    before = _old_score(evidence, old_board.columns.get(name, column), old)
    after = column.scores[new]
    if is_release:
        olds = _runs(evidence, old, before, is_old=True)
        news = _runs(evidence, new, after, is_old=False)
        before, after = shipping_pair(evidence, _like(before, olds), _like(after, news)).compared
    was, now = column.normalise(before), column.normalise(after)
    if was is None or now is None or before.scale != after.scale:
        raise QueryError(f"The score of {old} on {name} is not on the scale that the index needs.")
    # Normalised change per raw change. Through both ends, so that the sum is exact.
    step = after.value - before.value
    if abs(now.value - was.value) > TIE_TOLERANCE:
        slope = (now.value - was.value) / step
    elif abs(step) > TIE_TOLERANCE:
        slope = 0.0  # both scores are clipped
    else:
        slope = column.normaliser.slope(after.value)
    analysis = beside_an_index(analyse(evidence, before, after, is_release))
    analysis = replace(analysis, weight=weight * slope)
    if is_release:
        latest = latest_beside(before, olds), latest_beside(after, news)
        analysis = analysis.with_caveats(newer_runs(analysis, latest))
    return _Component(name, weight, analysis, was, now)


def _runs(evidence: Evidence, entry: str, score: ModelScore, is_old: bool) -> list[ModelScore]:
    """The model's single runs of the component's benchmark, on any revision."""
    return [
        run
        for run in latest_runs(evidence, score.model, needs_complete=is_old)
        if run.benchmark == score.benchmark and entry in (run.model, run.name)
        if run.metric == score.metric or (run.is_headline and score.is_headline)
    ]


def _like(score: ModelScore, runs: list[ModelScore]) -> list[ModelScore]:
    """Those that could have given the component its score."""
    place = (score.revision_id, score.metric, score.assumed_track)
    return [
        run
        for run in runs
        if (run.revision_id, run.metric, run.assumed_track) == place and not run.is_experiment
    ]


def _old_score(evidence: Evidence, column: Column, model: str) -> ModelScore:
    """On the index's revision, or where the model was never run on that, on its newest."""
    if model in column.scores:
        return column.scores[model]
    history = evidence.histories[column.leaf.benchmark]
    for revision in sorted(history, key=evidence.standing, reverse=True):
        scores = leaf_scores(evidence, replace(column.leaf, revision=revision))
        if model in scores:
            return scores[model]
    raise QueryError(
        f"{model} has no score on {column.leaf.benchmark}, which the index needs.",
        fix="Run it there, or compare the shared components with `scorelake explain`.",
    )


def _total(
    components: list[_Component], old_board: Leaderboard, board: Leaderboard, old: str
) -> Analysis:
    analyses = [each.analysis for each in components]
    factors = [each.weight for each in analyses]
    add = partial(board.overlaps.combine, [each.name for each in components])
    terms = combine_terms(_terms(analyses), factors, add)
    other_terms = [each.under_other_policy or each.terms for each in analyses]
    has_failures = any(each.under_other_policy for each in analyses)
    old_value = sum(each.weight * each.old.value for each in components)
    new_value = sum(each.weight * each.new.value for each in components)
    changes = [
        replace(change, component=each.name)
        for each in components
        for change in each.analysis.changes
    ]
    definition_effect = None
    if old_board.label != board.label:
        if old not in old_board.values:
            raise QueryError(f"{old} is not ranked on {old_board.label}.")
        definition_effect = old_value - old_board.values[old].value
        old_value -= definition_effect
        changes.insert(0, Change("definition", old_board.label, board.label))
        terms = replace(terms, delta=Effect(new_value - old_value))
    return Analysis(
        old=_as_score(old_board, [each.old for each in analyses], old_value),
        new=_as_score(board, [each.new for each in analyses], new_value),
        what_changed=_what_changed(analyses, definition_effect is not None),
        changes=changes,
        paired_by=_paired_by(analyses),
        terms=terms,
        counts=add_counts([each.counts for each in analyses]),
        method=_method(analyses),
        bridges=[bridge for each in analyses for bridge in each.bridges],
        components=analyses,
        evidence=analyses[0].evidence,
        definition_effect=definition_effect,
        caveats=[*_warnings(analyses), *_reach(components, terms)],
        are_items_selected=any(each.are_items_selected for each in analyses),
        under_other_policy=combine_terms(other_terms, factors, add) if has_failures else None,
    )


def _warnings(analyses: list[Analysis]) -> list[Caveat]:
    return [
        replace(caveat, component=each)
        for each in analyses
        for caveat in each.caveats
        if caveat.is_warning
    ]


def _reach(components: list[_Component], terms: Terms) -> list[Caveat]:
    if terms.judged is None or terms.judged.p_value is None:
        return []
    effects = {each.name: each.analysis.terms.judged for each in components}
    unknown = [name for name, effect in effects.items() if effect and not effect.run_noise]
    of_noise = Caveat("unknown_run_noise", names=unknown if len(unknown) < len(components) else ())
    return about_clusters(terms.judged) + ([of_noise] if unknown else [])


def _terms(analyses: list[Analysis]) -> list[Terms]:
    """A component whose conditions stayed has no interaction, and must not hide another's."""
    if not any(each.terms.interaction for each in analyses):
        return [each.terms for each in analyses]
    return [
        replace(each.terms, interaction=NO_EFFECT) if each.terms.setup == NO_EFFECT else each.terms
        for each in analyses
    ]


def _as_score(board: Leaderboard, scores: list[ModelScore], value: float) -> ModelScore:
    return replace(
        max(scores, key=lambda score: score.n_failed or 0),
        benchmark=board.definition.name,
        benchmark_version=board.definition.version,
        step=scores[0].step if len({score.step for score in scores}) == 1 else None,
        revision_id="",
        metric="",
        value=value,
        run_ids=[run_id for score in scores for run_id in score.run_ids],
        n_runs=min(score.n_runs for score in scores),
        is_partial=any(score.is_partial for score in scores),
        n_failed=sum(score.n_failed or 0 for score in scores),
        range_low=0.0,
        range_high=1.0,
        higher_is_better=True,
    )


def _what_changed(analyses: list[Analysis], is_redefined: bool) -> WhatChanged:
    found = {each.what_changed for each in analyses}
    return what_changed(
        has_model_changed=bool(found & {"model", "both"}),
        has_benchmark_changed=is_redefined or bool(found & {"benchmark", "both"}),
    )


def _paired_by(analyses: list[Analysis]) -> str:
    """The weakest pairing among the components."""
    return min((each.paired_by for each in analyses), key=("none", "id", "content").index)


def _method(analyses: list[Analysis]) -> Method:
    methods = {each.method for each in analyses}
    for weak in ("not_identifiable", "assumed_transfer"):
        if weak in methods:
            return weak
    return methods.pop() if len(methods) == 1 else "mixed"
