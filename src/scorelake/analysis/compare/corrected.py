"""A comparison of a judge's scores, as people's labels correct it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from scorelake.analysis.compare.facts import (
    Analysis,
    ByLabels,
    Caveat,
    SideName,
    Terms,
    with_other_policy,
)
from scorelake.analysis.compare.lens import Lens
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.judging.labelled import Labels, Refusal, is_reviewed, labels_of
from scorelake.analysis.matching import match_items
from scorelake.analysis.rows import ModelScore
from scorelake.stats.comparisons import unpaired
from scorelake.stats.effects import NO_EFFECT, Effect, with_run_noise
from scorelake.stats.labels import Difference, difference


def with_labels(analysis: Analysis) -> Analysis:
    """Where the labels cannot be used, a warning says that the judge stands alone, and why."""
    evidence, terms = analysis.evidence, analysis.terms
    is_of_a_share = isinstance(evidence, Lens) and evidence.share
    if is_of_a_share or not all(is_reviewed(evidence, side) for side in analysis.sides.values()):
        return analysis
    whole = evidence.whole if isinstance(evidence, Lens) else evidence
    labels = [labels_of(whole, side) for side in analysis.sides.values()]
    if refusals := [each.refusal for each in labels if each.refusal]:
        alone = _judge_alone(analysis, min(refusals, key=lambda each: each.code == "too_few"))
        return alone.with_caveats(_misjudged(whole, dict(zip(analysis.sides, labels, strict=True))))
    if terms.judged is None or terms.common is None or analysis.bridges:
        return _judge_alone(analysis, None)
    found = _difference(evidence, labels, analysis.old, analysis.new)
    if isinstance(found, Refusal):
        return _judge_alone(analysis, found)

    old, new = (own.corrected(evidence, own.score) for own in labels)
    other = analysis.under_other_policy
    if other:
        sides = map(with_other_policy, analysis.sides.values())
        under_other = _difference(evidence, labels, *sides)
        other = Terms() if isinstance(under_other, Refusal) else _in_place(other, under_other)
    corrected = _in_place(terms, found)
    if analysis.counts.do_items_differ:
        corrected = replace(corrected, delta=unpaired(old.estimate, new.estimate))
    caveats = [
        replace(c, effect=None) if c.code == "fixed_clusters" else c for c in analysis.caveats
    ]
    if any(each.are_the_first for each in labels):
        caveats.append(Caveat("first_items_labelled"))
    seconds = [each.seconds for each in labels if each.seconds is not None]
    return replace(
        analysis,
        old=old,
        new=new,
        terms=corrected,
        under_other_policy=other,
        counts=replace(analysis.counts, n_wins=None, n_losses=None),
        exact_p_value=None,
        caveats=[Caveat("corrected_scores"), *caveats],
        by_labels=ByLabels(found, terms.judged, fmean(seconds) if seconds else None),
    )


def beside_an_index(analysis: Analysis) -> Analysis:
    """An index is made of the judge's own scores, so the correction is only a warning there."""
    found = with_labels(analysis)
    if found.by_labels is None:
        return found
    return analysis.with_caveats([Caveat("uncorrected_index", effect=found.terms.judged)])


def _judge_alone(analysis: Analysis, refusal: Refusal | None) -> Analysis:
    return analysis.with_caveats([Caveat("judge_alone", refusal=refusal)])


def _misjudged(evidence: Evidence, sides: Mapping[SideName, Labels]) -> list[Caveat]:
    """One side's labels correct no change, but may show that the judge is wrong about it."""
    caveats = []
    for side, labels in sides.items():
        if labels.refusal is None:
            judged, found = labels.score.value, labels.corrected(evidence, labels.score)
            assert found.ci_low is not None and found.ci_high is not None
            if not found.ci_low <= judged <= found.ci_high:
                caveats.append(Caveat("misjudged_side", side, size=found.value - judged))
    return caveats


def _difference(
    evidence: Evidence, labels: Sequence[Labels], old: ModelScore, new: ModelScore
) -> Difference | Refusal:
    """On the items that both have."""
    assert new.scale
    before, after = (evidence.parts(s)[0].items.scored(s.failure_value) for s in (old, new))
    common = match_items(before, after, evidence.are_across_harnesses(old, new)).common
    was = labels[0].sample(evidence, old, before[common[:, 0]])
    now = labels[1].sample(evidence, new, after[common[:, 1]])
    found = difference(was, now, new.scale.width)
    if found is None:
        fewer, side = min((was.n_labels, old), (now.n_labels, new), key=lambda pair: pair[0])
        return Refusal("too_few", side, fewer)
    return found


def _in_place(terms: Terms, found: Difference) -> Terms:
    """Each term that is the change on the common items. Others are unknown, unless they are nil."""
    assert terms.common
    common = with_run_noise(found.effect, next(iter(terms.common.run_noise), None))

    def corrected(term: Effect | None) -> Effect | None:
        if term == NO_EFFECT:
            return term
        return common if term == terms.common else None

    return Terms(**{name: corrected(term) for name, term in vars(terms).items()})
