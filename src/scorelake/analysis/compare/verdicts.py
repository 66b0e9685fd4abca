"""Turns analyses into verdicts, with their tests adjusted across the report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import Struct

from scorelake.analysis.compare import next_steps, sizing
from scorelake.analysis.compare.facts import Analysis, Caveat, Terms
from scorelake.analysis.compare.figures import Figures
from scorelake.analysis.compare.steps import NextStep
from scorelake.stats.arrays import TIE_TOLERANCE
from scorelake.stats.distributions import ALPHA
from scorelake.stats.effects import Effect, holm, is_within, verdict
from scorelake.stats.planning import detectable_effect

DIRECTIONS = ("better", "worse")
WITH_INTERVALS = ("removed", "added", "edited", "common", "model", "setup", "interaction", "judged")


class Judged(Struct, frozen=True):
    analysis: Analysis
    row: Figures
    steps: list[NextStep]


class Cause(NamedTuple):
    """What accounts for most of the way from the old like-for-like gap to the one seen."""

    analysis: Analysis
    is_of_items: bool
    size: float


def judge(analyses: Sequence[Analysis], margin_in_points: float) -> list[Judged]:
    """The analyses are one family: Holm's method keeps any false verdict among them to 5%."""
    p_values = [_p_value(each.terms.judged) for each in analyses]
    family_size = sum(p is not None for p in p_values)
    judged = []
    for analysis, adjusted_p in zip(analyses, holm(p_values), strict=True):
        scale = analysis.new.scale
        margin = margin_in_points / 100 * scale.width if scale else None
        said = _verdict(analysis, analysis.terms, adjusted_p, margin)
        if _is_unexplained(analysis, adjusted_p):
            analysis = _not_the_model(analysis)
            is_void = analysis.method == "failed_attempts" or analysis.restated
            said = "inconclusive" if is_void else said
        row = _figures(analysis, said, adjusted_p, family_size, margin)
        of_failures = _about_failures(analysis, row, margin)
        of_holm = _lost_to_holm(analysis, adjusted_p, family_size)
        analysis = replace(analysis, caveats=[*of_failures, *of_holm, *analysis.caveats])
        judged.append(Judged(analysis, row, _next_steps(analysis, said, margin, bool(of_failures))))
    return judged


def main_cause(analysis: Analysis) -> Cause | None:
    delta, before = analysis.terms.delta, analysis.terms.model_old
    causes = []
    for part in analysis.components or [analysis]:
        terms = part.terms
        if terms.delta and terms.common and terms.model_old:
            weight = part.weight if analysis.components else 1.0
            causes += [
                Cause(part, True, weight * (terms.delta.value - terms.common.value)),
                Cause(part, False, weight * (terms.common.value - terms.model_old.value)),
            ]
    if not (delta and before) or abs(whole := delta.value - before.value) <= TIE_TOLERANCE:
        return None
    major = [cause for cause in causes if cause.size / whole > 0.5]
    return major[0] if len(major) == 1 else None


def _p_value(effect: Effect | None) -> float | None:
    return effect.p_value if effect else None


def _verdict(analysis: Analysis, terms: Terms, p_value: float | None, margin: float | None) -> str:
    if terms.judged is None:
        is_partly_measured = terms.model is not None and not analysis.is_same_model
        return "inconclusive" if is_partly_measured else "not_comparable"
    higher_is_better = analysis.new.higher_is_better
    said = verdict(terms.judged, p_value, margin, higher_is_better is not False)
    return "inconclusive" if said in DIRECTIONS and higher_is_better is None else said


def _is_unexplained(analysis: Analysis, adjusted_p: float | None) -> bool:
    """One model under one set-up cannot differ from itself. Something unrecorded changed."""
    effect = analysis.terms.model
    if effect is None or not analysis.is_same_model or abs(effect.value) <= TIE_TOLERANCE:
        return False
    is_restated = analysis.restated is not None and analysis.restated.is_own
    return is_restated or adjusted_p is None or adjusted_p < ALPHA


def _not_the_model(analysis: Analysis) -> Analysis:
    terms = replace(analysis.terms, model=None, setup=None, model_old=None, model_new=None)
    other, are_counted = analysis.under_other_policy, analysis.new.failure_value is not None
    goes_without_failures = other is not None and are_counted and not _has_moved(other)
    if goes_without_failures and _has_moved(terms):
        return replace(analysis, terms=terms, method="failed_attempts")
    if analysis.restated and analysis.restated.is_own:
        terms = replace(terms, judged=None)
    if analysis.restated and analysis.restated.is_general:
        analysis = replace(analysis, what_changed="benchmark")
    return replace(analysis, terms=terms, method="unexplained")


def _has_moved(terms: Terms | None) -> bool:
    """Beyond noise, on the common items."""
    return bool(terms and terms.common and terms.common.is_beyond_noise)


def _next_steps(
    analysis: Analysis, said: str, margin: float | None, failures_decide: bool
) -> list[NextStep]:
    if analysis.method == "unexplained" and analysis.restated and analysis.restated.is_own:
        return []
    if analysis.method in ("failed_attempts", "unexplained"):
        return next_steps.retry_failures(analysis) or next_steps.to_explain_the_change(analysis)
    if next_steps.is_open(analysis):
        return next_steps.to_tell_them_apart(analysis)
    if failures_decide:
        return next_steps.retry_failures(analysis)
    is_settled = said != "inconclusive" or analysis.what_changed == "neither"
    if is_settled or analysis.terms.judged is None:
        return []
    if analysis.new.higher_is_better is None:
        return [NextStep("declare_direction", analysis)]
    return sizing.to_find_the_difference(analysis, analysis.terms.judged, margin)


def _about_failures(analysis: Analysis, row: Figures, margin: float | None) -> list[Caveat]:
    """With the effect under the other policy."""
    own, other = analysis.terms.judged, analysis.under_other_policy
    if analysis.is_same_model:  # there is no verdict on the model, so the change is in doubt
        caveat = Caveat("failures_in_the_change", effect=other.common if other else None)
        has_failures = analysis.old.n_failed or analysis.new.n_failed
        has_moved = _has_moved(analysis.terms) or _has_moved(other)
        return [caveat] if has_failures and has_moved else []
    if own is None or other is None or other.judged is None or other.judged.p_value is None:
        return []
    # The other policy's test is adjusted by as much as Holm's method adjusted this one.
    stretch = row.adjusted_p_value / own.p_value if row.adjusted_p_value and own.p_value else 1.0
    said = _verdict(analysis, other, min(1.0, stretch * other.judged.p_value), margin)
    caveat = Caveat("failures_decide", size=other.judged.value, verdict=said)
    return [] if said == row.verdict else [caveat]


def _lost_to_holm(analysis: Analysis, adjusted_p: float | None, n_tests: int) -> list[Caveat]:
    p_value = _p_value(analysis.terms.judged)
    is_lost = p_value is not None and adjusted_p is not None and p_value < ALPHA <= adjusted_p
    return [Caveat("lost_to_holm", n=n_tests)] if is_lost else []


def _term_columns(terms: Terms) -> dict[str, float | None]:
    columns = {}
    for name in ("delta", *WITH_INTERVALS):
        effect = getattr(terms, name)
        columns["delta" if name == "delta" else f"{name}_effect"] = effect.value if effect else None
        columns[f"{name}_low"] = effect.low if effect else None
        columns[f"{name}_high"] = effect.high if effect else None
    return columns


def _detectable(analysis: Analysis) -> float | None:
    """An unpaired effect does not know the range of its scores."""
    judged, scale = analysis.terms.judged, analysis.new.scale
    size = detectable_effect(judged) if judged else None
    return None if size and scale and size > scale.width else size


def _figures(
    analysis: Analysis, said: str, adjusted_p: float | None, family_size: int, margin: float | None
) -> Figures:
    old, new, terms, judged = analysis.old, analysis.new, analysis.terms, analysis.terms.judged
    is_open = said == "inconclusive"
    prediction, exact_p = analysis.prediction, analysis.exact_p_value
    return Figures(
        **vars(analysis.counts),
        **_term_columns(terms),  # type: ignore[arg-type]
        old_model=old.model,
        new_model=new.model,
        benchmark=new.benchmark,
        old_version=old.benchmark_version,
        new_version=new.benchmark_version,
        what_changed=analysis.what_changed,
        old_value=old.value,
        new_value=new.value,
        definition_effect=analysis.definition_effect,
        model_effect_old=terms.model_old.value if terms.model_old else None,
        model_effect_new=terms.model_new.value if terms.model_new else None,
        predicted_old_value=prediction.value if prediction else None,
        predicted_low=prediction.low if prediction else None,
        predicted_high=prediction.high if prediction else None,
        unseen_effect=(judged.unseen or None) if judged else None,
        p_value=_p_value(terms.common) if exact_p is None else exact_p,
        model_p_value=_p_value(judged if judged or analysis.is_same_model else terms.model),
        adjusted_p_value=adjusted_p,
        family_size=family_size,
        verdict=said,
        is_negligible=bool(said in DIRECTIONS and judged and margin and is_within(judged, margin)),
        method=analysis.method,
        paired_by=analysis.paired_by,
        detectable_effect=_detectable(analysis),
        items_needed=sizing.items_to_find(judged, margin, is_open) if judged else None,
        is_fraction=old.is_fraction and new.is_fraction,
        higher_is_better=new.higher_is_better,
        changed=list(dict.fromkeys(change.field for change in analysis.changes)),
        old_metric=analysis.asked.share or old.metric or None,
        new_metric=analysis.asked.share or new.metric or None,
        old_revision_id=old.revision_id or None,
        new_revision_id=new.revision_id or None,
        old_run_ids=old.run_ids,
        new_run_ids=new.run_ids,
        bridge_run_ids=[run_id for bridge in analysis.bridges for run_id in bridge.run_ids],
        slice=list(analysis.asked.slice) or None,
        n_labels=analysis.by_labels.difference.n_labels if analysis.by_labels else None,
        old_step=old.step,
        new_step=new.step,
        best_of=analysis.asked.best_of if analysis.asked.best_of > 1 else None,
        n_restated=analysis.restated.n_models if analysis.restated else None,
        restated_on=analysis.restated.date if analysis.restated else None,
    )
