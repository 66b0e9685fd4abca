"""Why a model trails on an index: a verdict on each cause, and the measurement that comes next.

The causes overlap, so their effects are never added up. Each effect is what the cause adds to
the trailing model's gap: negative where it counts against that model.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from scorelake.analysis.compare.conditions import compare_conditions
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.board import Board
from scorelake.analysis.index.columns import Column, leaf_scores
from scorelake.analysis.index.gaps import Gap, leaf_difference
from scorelake.analysis.rows import Revision
from scorelake.analysis.wording import listing
from scorelake.stats.distributions import ALPHA
from scorelake.stats.effects import NO_EFFECT, Effect, combine, holm, scaled, sum_of_dependent

CauseVerdict = Literal["supported", "ruled_out", "inconclusive", "untested"]


@dataclass(frozen=True, kw_only=True)
class Case:
    """One pair on one index, and the other view that it is held against."""

    evidence: Evidence
    board: Board
    trailer: str
    leader: str
    gap: Gap
    """Trailer minus leader."""
    other_label: str
    other_gap: Gap
    other_board: Board | None
    margin: float


@dataclass(frozen=True, kw_only=True)
class Probe:
    """What was measured about one cause. With no effect, it is untested."""

    effect: Effect | None = None
    is_complete: bool = True
    """Whether everything that could show this cause was looked at."""
    verdict: CauseVerdict | None = None
    """Set where the cause is settled without a test of the effect."""
    evidence: str
    next_step: str | None


@dataclass(frozen=True, kw_only=True)
class Cause:
    cause: str
    verdict: CauseVerdict
    effect: float | None
    low: float | None
    high: float | None
    adjusted_p_value: float | None
    is_sufficient: bool
    """Whether the order would reverse without the effect."""
    evidence: str
    next_step: str | None


def weighting(case: Case) -> Probe:
    here, there = case.gap, case.other_gap
    if all(difference.value <= 0 for difference in here.differences.values()):
        evidence = f"{case.trailer} leads on no component, so no weights would put it ahead."
        return Probe(verdict="ruled_out", evidence=evidence, next_step=None)
    effects, weights = [], []
    for name in here.weights | there.weights:
        # A component that one view lacks has no weight there, and keeps its only difference.
        differences = [gap.differences[name] for gap in (here, there) if name in gap.differences]
        is_same = differences[0] == differences[-1]
        halves = [scaled(each, 0.5) for each in differences]
        effects.append(differences[0] if is_same else sum_of_dependent(halves))
        weights.append(here.weights.get(name, 0.0) - there.weights.get(name, 0.0))
    return Probe(
        effect=combine(effects, [round(weight, 12) for weight in weights]),
        evidence=f"The weights of {case.board.label}, against those of {case.other_label}.",
        next_step="Decide which weights fit your work, and try them: `scorelake index --weight`.",
    )


def noise(case: Case) -> Probe:
    gaps = {case.board.label: case.gap.total}
    if case.other_gap.total.value > 0:
        gaps[case.other_label] = case.other_gap.total
    if any(gap.p_value is None for gap in gaps.values()):
        return Probe(
            evidence="Some sub-scores have no standard error.",
            next_step="Supply item scores, or `n` or `stderr`, for every component.",
        )
    unsure = [label for label, gap in gaps.items() if (gap.p_value or 0.0) >= ALPHA]
    if not unsure:
        evidence = f"The gap is beyond noise on {listing(gaps)}."
        return Probe(verdict="ruled_out", evidence=evidence, next_step=None)
    noisiest = max(
        case.gap.weights, key=lambda name: case.gap.contribution(name).guarded_variance or 0.0
    )
    return Probe(
        verdict="supported",
        evidence=f"Noise cannot be excluded: the gap on {listing(unsure)} could be zero.",
        next_step=f"Run both models on more items of {noisiest}, which adds the most noise.",
    )


def version_drift(case: Case) -> Probe:
    """How far the gap moved when components were revised, and whether the set-ups are alike."""
    effects, weights, revised, unknown = [], [], [], []
    for name, weight in case.gap.weights.items():
        column = case.board.columns[name]
        leader, trailer = column.scores[case.leader], column.scores[case.trailer]
        if compare_conditions(case.evidence, leader, trailer).changes:
            unknown.append(f"{name} under one set-up")
        earlier = _earlier_revision(case, name)
        if earlier is None:
            revision = column.leaf.revision
            if not (revision.benchmark_version or revision.item_set_hash):
                unknown.append(f"{name} with its version or items recorded")
            continue
        before = _on_revision(case.evidence, column, earlier)
        if not {case.leader, case.trailer} <= before.estimates.keys():
            unknown.append(f"{name} as it was in revision {earlier.revision_id}")
            continue
        was = leaf_difference(case.evidence, before, case.trailer, case.leader)
        effects += [case.gap.differences[name], was]
        weights += [weight, -weight]
        revised.append(name)

    next_step = f"Run both models on {listing(unknown)}." if unknown else None
    if revised:
        return Probe(
            effect=combine(effects, weights),
            is_complete=not unknown,
            evidence=f"The gap on the present and the earlier revision of {listing(revised)}.",
            next_step=next_step or f"See what changed with `scorelake drift {revised[0]}`.",
        )
    if unknown:
        return Probe(evidence="The runs or versions to compare are missing.", next_step=next_step)
    evidence = "No component was revised, and both models ran under the same conditions."
    return Probe(effect=NO_EFFECT, evidence=evidence, next_step=None)


def _earlier_revision(case: Case, name: str) -> Revision | None:
    """The one that the other view uses, or else the one before."""
    revision = case.board.columns[name].leaf.revision
    other = case.other_board.columns.get(name) if case.other_board else None
    if other and other.leaf.revision != revision:
        return other.leaf.revision
    history = case.evidence.histories[revision.benchmark][: revision.position - 1]
    alike = [each for each in history if each.implementation == revision.implementation]
    return alike[-1] if alike else None


def _on_revision(evidence: Evidence, column: Column, revision: Revision) -> Column:
    leaf = replace(column.leaf, revision=revision)
    scale = next(iter(column.scores.values())).scale
    scores = {
        name: each for name, each in leaf_scores(evidence, leaf).items() if each.scale == scale
    }
    return replace(column, leaf=leaf, scores=scores)


def harness_coupling(case: Case) -> Probe:
    return Probe(
        evidence="This needs both models on a fixed and on an adaptive track.",
        next_step="Run both models with their own scaffolding, as `track: adaptive`.",
    )


def cross_context_memory(case: Case) -> Probe:
    return Probe(
        evidence="This needs tasks with recorded switches of the context window.",
        next_step="Run both models on tasks that outlast one context window.",
    )


def contamination(case: Case) -> Probe:
    return Probe(
        evidence="This needs a private, later or perturbed set of items.",
        next_step=f"Run {case.leader} and at least five peers on a private twin of a component.",
    )


PROBES: Sequence[Callable[[Case], Probe]] = (
    weighting,
    noise,
    version_drift,
    harness_coupling,
    cross_context_memory,
    contamination,
)


def diagnose(case: Case) -> list[Cause]:
    probes = {probe.__name__: probe(case) for probe in PROBES}
    tested = [each.effect if each.effect != NO_EFFECT else None for each in probes.values()]
    adjusted = holm([effect.p_value if effect else None for effect in tested])
    causes = []
    for (name, probe), p_value in zip(probes.items(), adjusted, strict=True):
        effect, said = probe.effect, _verdict(probe, p_value, case.margin)
        causes.append(
            Cause(
                cause=name,
                verdict=said,
                effect=effect.value if effect else None,
                low=effect.low if effect else None,
                high=effect.high if effect else None,
                adjusted_p_value=p_value,
                is_sufficient=bool(effect and effect.value < case.gap.total.value),
                evidence=probe.evidence,
                next_step=None if said == "ruled_out" else probe.next_step,
            )
        )
    return causes


def _verdict(probe: Probe, adjusted_p: float | None, margin: float) -> CauseVerdict:
    effect = probe.effect
    if probe.verdict or effect is None:
        return probe.verdict or "untested"
    if adjusted_p is not None and adjusted_p < ALPHA and effect.value < 0:
        return "supported"
    # Only harm to the trailing model needs bounding: an effect in its favour explains nothing.
    is_bounded = effect.equivalence is not None and effect.equivalence[0] > -margin
    return "ruled_out" if is_bounded and probe.is_complete else "inconclusive"
