"""Derives `contamination_signals`: scores on items that a model may have seen, and on others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from scorelake.analysis.designs import step_of
from scorelake.analysis.diagnosis.current_scores import current_scores, over_current_scores
from scorelake.analysis.diagnosis.peers import Signal, SignalName, against_peers, flagged
from scorelake.analysis.differences import model_changes
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import ModelScore
from scorelake.lake.settings import Settings
from scorelake.stats.arrays import Floats
from scorelake.stats.comparisons import Design, paired
from scorelake.stats.estimates import UNIT
from scorelake.stats.retention import retention, retention_interval

LEAST_ITEMS_A_SIDE = 10
NAMED = "range_high > range_low and benchmark in (select unnest($names::varchar[]))"


@dataclass(frozen=True)
class Twin:
    benchmark: str
    signal: SignalName
    name: str


@dataclass(frozen=True, kw_only=True)
class Split:
    model: str
    benchmark: str
    cutoff: date
    n_before: int
    n_after: int
    mean_before: float
    mean_after: float


def declared_twins(settings: Settings) -> list[Twin]:
    aliases = settings.benchmark_aliases()
    twins = []
    for benchmark, declared in settings.benchmarks.items():
        named: dict[SignalName, str | None] = {
            "private_twin": declared.private_twin,
            "perturbation": declared.perturbed_twin,
        }
        twins += [Twin(benchmark, kind, aliases.get(n, n)) for kind, n in named.items() if n]
    return twins


def declared_visibility(settings: Settings, benchmark: str) -> str | None:
    """A private twin is private unless its own entry says otherwise."""
    twins = (each.name for each in declared_twins(settings) if each.signal == "private_twin")
    return settings.benchmark(benchmark).visibility or ("private" if benchmark in twins else None)


def find_signals(evidence: Evidence) -> Iterator[Signal]:
    yield from _twin_signals(evidence)
    yield from _time_signals(evidence)


def _twin_signals(evidence: Evidence) -> Iterator[Signal]:
    settings = evidence.tables.settings
    twins = declared_twins(settings)
    if not twins:
        return
    names = [name for twin in twins for name in (twin.benchmark, twin.name)]
    scores = current_scores(evidence.tables, NAMED, names=names)
    for twin in twins:
        pairs = _on_both(scores.get(twin.benchmark, []), scores.get(twin.name, []))
        panel = [
            _signal(public, twin.signal, twin.name, public.value, _share(other, other.value))
            for public, other in pairs
        ]
        if twin.signal == "perturbation":
            evidence.load_parts(score for pair in pairs for score in pair)
            panel = [_retained(evidence, e, *pair) for e, pair in zip(panel, pairs, strict=True)]
        yield from flagged(list(against_peers(settings, panel, range(len(panel)))))


def _on_both(
    public: Sequence[ModelScore], twin: Sequence[ModelScore]
) -> list[tuple[ModelScore, ModelScore]]:
    """Another checkpoint or track on the twin would show as a fall, so such pairs are left out."""
    on_twin = {score.model: score for score in twin}
    return [
        (score, other)
        for score in public
        if (other := on_twin.get(score.model))
        and score.is_adaptive == other.is_adaptive
        and not model_changes(score, other)
    ]


def _share(score: ModelScore, value: float) -> float:
    return float(_shares(score, np.array(value)))


def _shares(score: ModelScore, values: Floats) -> Floats:
    assert score.scale is not None
    shares = (values - score.scale.low) / score.scale.width
    return 1 - shares if score.higher_is_better is False else shares


def _signal(
    score: ModelScore, kind: SignalName, held_against: str, exposed: float, unexposed_share: float
) -> Signal:
    return Signal(
        model=score.model,
        step=score.step,
        benchmark=score.benchmark,
        signal=kind,
        revision_id=score.revision_id,
        held_against=held_against,
        exposed_value=_share(score, exposed),
        unexposed_value=unexposed_share,
    )


def _retained(
    evidence: Evidence, signal: Signal, original: ModelScore, perturbed: ModelScore
) -> Signal:
    """A reworded item has new content, so only equal ids can pair it with its original."""
    chance = evidence.tables.settings.benchmark(original.benchmark).chance or 0.0
    kept = retention(signal.exposed_value, signal.unexposed_value, chance)
    signal = replace(signal, retention=kept)
    parts = [evidence.parts(score) for score in (original, perturbed)]
    if kept is None or any(len(each) != 1 for each in parts):
        return signal
    before = parts[0][0].items.scored(original.failure_value)
    after = parts[1][0].items.scored(perturbed.failure_value)
    before, after = before[np.argsort(before.id)], after[np.argsort(after.id)]
    if not np.array_equal(before.id, after.id):
        return signal
    old = _shares(original, before.values(original.failure_value))
    new = _shares(perturbed, after.values(perturbed.failure_value))
    clusters = before.cluster_codes()
    low, high = retention_interval(old, new, chance, clusters) or (None, None)
    step = step_of(original.scale, before, after) / (original.scale or UNIT).width
    p_value = paired(new - old, Design(UNIT, step, clusters)).effect.p_value
    return replace(signal, retention_low=low, retention_high=high, fall_p_value=p_value)


def _time_signals(evidence: Evidence) -> Iterator[Signal]:
    tables, settings = evidence.tables, evidence.tables.settings
    cutoffs = {name: e.training_cutoff for name, e in settings.models.items() if e.training_cutoff}
    if not cutoffs:
        return
    days = sorted(set(cutoffs.values()))
    source = over_current_scores("time_split")
    found = tables.fetch(Split, source, cutoffs=days, least_items=LEAST_ITEMS_A_SIDE)
    splits = grouped(found, lambda split: split.benchmark)
    for benchmark, scores in current_scores(tables, NAMED, names=list(splits)).items():
        by_model = {score.model: score for score in scores}
        signals: list[Signal] = []
        for cutoff, sides in grouped(splits[benchmark], lambda split: split.cutoff).items():
            panel = [_dated(by_model[e.model], e) for e in sides if e.model in by_model]
            targets = [at for at, each in enumerate(panel) if cutoffs.get(each.model) == cutoff]
            signals += against_peers(settings, panel, targets)
        yield from flagged(signals)


def _dated(score: ModelScore, split: Split) -> Signal:
    later = split.cutoff.isoformat()
    signal = _signal(score, "time_split", later, split.mean_before, _share(score, split.mean_after))
    return replace(signal, exposed_share=split.n_before / (split.n_before + split.n_after))
