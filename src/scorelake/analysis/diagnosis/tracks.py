"""Derives `track_gaps`: what each model gains when it brings its own harness."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from scorelake.analysis.checkpoints import at_named_steps
from scorelake.analysis.differences import model_changes, score_difference
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.grouping import grouped
from scorelake.analysis.queries import query
from scorelake.analysis.rows import ModelScore
from scorelake.lake.tables import Tables
from scorelake.stats.distributions import ALPHA
from scorelake.stats.effects import Effect, holm, scaled

TrackVerdict = Literal["harness_limited", "weak", "both", "no_gain", "inconclusive"]

ON_TWO_TRACKS = """
    model_scores where is_headline and is_experiment is not true and revision_id in (
        select revision_id from model_scores where track = 'adaptive'
    )
"""


@dataclass(frozen=True, kw_only=True)
class TrackGap:
    model: str
    benchmark: str
    revision_id: str
    fixed_value: float
    adaptive_value: float
    gap: float
    ci_low: float | None
    ci_high: float | None
    p_value: float | None
    adjusted_p_value: float | None
    is_paired: bool
    is_fraction: bool
    is_fixed_assumed: bool
    best_rival: str | None
    gap_to_rival: float | None
    verdict: TrackVerdict
    fixed_cost_usd: float | None
    adaptive_cost_usd: float | None
    fixed_tokens: float | None
    adaptive_tokens: float | None
    fixed_seconds: float | None
    adaptive_seconds: float | None
    fixed_setup_id: str
    adaptive_setup_id: str
    step: int | None = None

    @property
    def is_gain(self) -> bool:
        """Beyond noise."""
        return self.verdict in ("harness_limited", "both")


@dataclass(frozen=True, kw_only=True)
class Spending:
    run_id: str
    n_attempts: int
    cost_usd: float | None
    tokens: float | None
    seconds: float | None


class TwoTracks(NamedTuple):
    fixed: ModelScore
    adaptive: ModelScore


def largest_gain(gaps: Iterable[TrackGap]) -> TrackGap | None:
    gains = (gap for gap in gaps if gap.is_gain)
    return max(gains, key=lambda gap: (gap.is_fraction, abs(gap.gap)), default=None)


def adaptive_twin(fixed: ModelScore, scores: Iterable[ModelScore]) -> ModelScore | None:
    """The first of the scores that is this model on this revision, with its own harness."""
    for score in scores:
        test = (score.revision_id, score.metric, score.scale)
        is_same_test = test == (fixed.revision_id, fixed.metric, fixed.scale)
        if score.is_adaptive and is_same_test and not model_changes(fixed, score):
            return score
    return None


def fair_difference(evidence: Evidence, old: ModelScore, new: ModelScore) -> Effect:
    """A subset may be easier than the whole, so a partial run is tested only on the same items."""
    effect = score_difference(evidence, old, new)
    if effect.is_unpaired and (old.is_partial or new.is_partial):
        return Effect(effect.value, is_unpaired=True)
    return effect


def load_spending(tables: Tables, scores: Iterable[ModelScore]) -> dict[str, Spending]:
    run_ids = [run_id for score in scores for run_id in score.run_ids]
    spent = tables.fetch(Spending, f"({query('diagnosis/spending')})", run_ids=run_ids)
    return {each.run_id: each for each in spent}


def per_attempt(score: ModelScore, spending: Mapping[str, Spending], resource: str) -> float | None:
    runs = [spending[run_id] for run_id in score.run_ids if run_id in spending]
    totals = [getattr(run, resource) for run in runs]
    if not runs or None in totals:
        return None
    return float(sum(totals)) / sum(run.n_attempts for run in runs)


def find_track_gaps(evidence: Evidence) -> Iterator[TrackGap]:
    tables = evidence.tables
    found = at_named_steps(tables.fetch(ModelScore, ON_TWO_TRACKS), evidence.checkpoints)
    contests = [_contest(each) for each in grouped(found, lambda score: score.revision_id).values()]
    contests = [(pairs, rivals) for pairs, rivals in contests if pairs]
    if not contests:
        return
    sides = [score for pairs, _ in contests for pair in pairs for score in pair]
    evidence.load_parts([*sides, *(each for _, rivals in contests for each in rivals[:2])])
    spending = load_spending(tables, sides)
    for pairs, rivals in contests:
        gaps = [fair_difference(evidence, *pair) for pair in pairs]
        adjusted = holm([gap.p_value for gap in gaps])
        for pair, gap, p_value in zip(pairs, gaps, adjusted, strict=True):
            yield _row(evidence, pair, gap, p_value, rivals, spending)


def _contest(on_revision: list[ModelScore]) -> tuple[list[TwoTracks], list[ModelScore]]:
    """The models on both tracks, and the fixed track's complete scores, the best first."""
    pairs, rivals = [], []
    for scores in grouped(on_revision, lambda score: score.model).values():
        fixed = scores[0]
        if fixed.is_adaptive:
            continue
        if not fixed.is_partial:
            rivals.append(fixed)
        if adaptive := adaptive_twin(fixed, scores):
            pairs.append(TwoTracks(fixed, adaptive))
    return pairs, sorted(rivals, key=lambda each: (-each.direction * each.value, each.model))


def _row(
    evidence: Evidence,
    pair: TwoTracks,
    gap: Effect,
    adjusted_p: float | None,
    rivals: Sequence[ModelScore],
    spending: Mapping[str, Spending],
) -> TrackGap:
    fixed, adaptive, sign = pair.fixed, pair.adaptive, pair.fixed.direction
    rival = next((e for e in rivals[:2] if e.model != fixed.model and e.scale == fixed.scale), None)
    at_its_best = max(adaptive, fixed, key=lambda each: sign * each.value)
    to_rival = fair_difference(evidence, rival, at_its_best) if rival else None
    # The rival was picked for being the best of many, so its test is charged for all of them.
    is_weak = bool(
        to_rival
        and to_rival.p_value is not None
        and to_rival.p_value * max(len(rivals) - 1, 1) < ALPHA
        and sign * to_rival.value < 0
    )
    margin = evidence.tables.settings.margin / 100 * (fixed.scale.width if fixed.scale else 0)

    return TrackGap(
        model=fixed.model,
        benchmark=fixed.benchmark,
        revision_id=fixed.revision_id,
        fixed_value=fixed.value,
        adaptive_value=adaptive.value,
        gap=gap.value,
        ci_low=gap.low,
        ci_high=gap.high,
        p_value=gap.p_value,
        adjusted_p_value=adjusted_p,
        is_paired=not gap.is_unpaired,
        is_fraction=fixed.is_fraction,
        is_fixed_assumed=fixed.track != "fixed",
        best_rival=rival.model if rival else None,
        gap_to_rival=to_rival.value if to_rival else None,
        verdict=_verdict(scaled(gap, sign), adjusted_p, is_weak, margin),
        fixed_cost_usd=per_attempt(fixed, spending, "cost_usd"),
        adaptive_cost_usd=per_attempt(adaptive, spending, "cost_usd"),
        fixed_tokens=per_attempt(fixed, spending, "tokens"),
        adaptive_tokens=per_attempt(adaptive, spending, "tokens"),
        fixed_seconds=per_attempt(fixed, spending, "seconds"),
        adaptive_seconds=per_attempt(adaptive, spending, "seconds"),
        fixed_setup_id=fixed.setup_id,
        adaptive_setup_id=adaptive.setup_id,
        step=fixed.step,
    )


def _verdict(gain: Effect, adjusted_p: float | None, is_weak: bool, margin: float) -> TrackVerdict:
    if adjusted_p is not None and adjusted_p < ALPHA and gain.value > 0:
        return "both" if is_weak else "harness_limited"
    if is_weak:
        return "weak"
    is_bounded = gain.ceiling is not None and gain.ceiling < margin
    return "no_gain" if is_bounded else "inconclusive"
