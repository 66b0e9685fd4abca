"""Answers a trial with the product's statistics, without the cost of a lake.

This holds no formula. It only picks the runs and hands them on as a lake would, which `in_lake`
checks.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import variance

import numpy as np

from scorelake.analysis.breakdown.observed import Observed
from scorelake.analysis.breakdown.parts import parts_of
from scorelake.analysis.compare.analyse import NOT_AT_RANDOM
from scorelake.analysis.compare.by_items import ItemComparison, Side
from scorelake.analysis.designs import design_of
from scorelake.analysis.evidence import Part
from scorelake.analysis.gate.checks import AVERAGE, ruling_on
from scorelake.analysis.items import HASHES, SUMS, Items
from scorelake.analysis.itemwise.pairs import Replies
from scorelake.analysis.itemwise.score_items import ItemAttempt
from scorelake.analysis.scoring.pooling import BEYOND_NOISE
from scorelake.lake.settings import BenchmarkSettings, Settings
from scorelake.schemas import AttemptText, Outcome
from scorelake.stats.checkpoints import dips
from scorelake.stats.comparisons import paired, unpaired
from scorelake.stats.effects import (
    Effect,
    as_best_of,
    combine,
    holm,
    suite_average,
    verdict,
    with_run_noise,
)
from scorelake.stats.estimates import UNIT, Estimate, Scale, from_aggregate
from scorelake.stats.labels import Sample, corrected, difference, is_chosen_by_score
from scorelake.stats.nights import find_shifts
from scorelake.stats.run_noise import Repeats, RunNoise, item_variance, pooled_noise

from .trials import (
    NEW,
    OLD,
    Answer,
    BreakDown,
    Case,
    Compare,
    FindDips,
    Gate,
    Judge,
    Run,
    Term,
    Trial,
    Watch,
)

REWORDED = 1 << 32


@dataclass(frozen=True)
class Scoring:
    """What the product's statistics read of a `ModelScore`, and the settings."""

    benchmark: str
    scale: Scale
    failure_value: float | None
    settings: Settings

    @classmethod
    def of(cls, benchmark: str, declared: BenchmarkSettings) -> "Scoring":
        scale = Scale(*declared.range) if declared.range else UNIT
        return cls(benchmark, scale, scale.low, Settings(benchmarks={benchmark: declared}))


def answer(case: Case, trial: Trial) -> Answer:
    benchmarks = [
        (Scoring.of(name, case.settings), [run for run in trial if run.benchmark == name])
        for name in dict.fromkeys(run.benchmark for run in trial)
    ]
    if isinstance(case.question, BreakDown):
        return _break_down(benchmarks[0][0], *trial)
    if isinstance(case.question, FindDips):
        return _find_dips(benchmarks[0][0], trial)
    if isinstance(case.question, Watch):
        (nights,) = trial
        return Answer.of_shifts(find_shifts(nights.scores[:, 0], 1 / nights.n_nightly_items))
    if isinstance(case.question, Judge):
        return _judge(benchmarks[0][0], *trial)
    if isinstance(case.question, Gate):
        return _gate(case.question, benchmarks)
    return _compare(case.question, benchmarks)


def latest_difference(scoring: Scoring, runs: Trial) -> Effect:
    """A candidate that fell stays out of the run noise, where enough others remain."""
    old, new = (_runs_of(model, runs)[-1] for model in (OLD, NEW))
    noise = _noise(runs)
    if noise and new.scores.mean() < np.mean([run.scores.mean() for run in _runs_of(NEW, runs)]):
        noise = _noise([run for run in runs if run is not new]) or noise
    effect = _difference(scoring, _items(old), _items(new))
    return with_run_noise(effect, noise and noise.between(1, 1))


def _break_down(scoring: Scoring, old: Run, new: Run) -> Answer:
    n_items = len(new.scores)
    values = zip(*(each.tolist() for each in new.fields.values()), strict=True)
    observed = Observed(
        old=old.scores.mean(axis=1),
        new=new.scores.mean(axis=1),
        weights=np.full(n_items, 1 / n_items),
        design=design_of(scoring.settings, scoring, _items(old), _items(new)),
        fields=[dict(zip(new.fields, own, strict=True)) for own in values],
        replies=list(map(Replies, _attempts(old), _attempts(new))),
    )
    return Answer.of_breakdown(parts_of(observed).notable)


def _find_dips(scoring: Scoring, runs: Trial) -> Answer:
    totals = [_total(scoring, run) for run in runs]
    columns = ([run.step for run in runs], [e.value for e in totals], [e.se for e in totals])
    found = dips(*(np.array(each, float) for each in columns))
    return Answer.of_dips([runs[position].step for position in found])


def _judge(scoring: Scoring, run: Run) -> Answer:
    if run.labels is None or is_chosen_by_score(sample := _sample(scoring, run)):
        alone = _items(run).estimate(scoring.failure_value, scoring.scale)
        return Answer("refused", {"alone": _term(alone)})
    found = corrected(sample, scoring.scale.width).estimate(scoring.scale)
    return Answer("corrected", {"corrected": _term(found)})


def _sample(scoring: Scoring, run: Run) -> Sample:
    items = _items(run)
    return Sample(
        judged=items.values(scoring.failure_value),
        labels=run.labels,
        is_certain=items.n_scored == 0,
        clusters=design_of(scoring.settings, scoring, items, items).sampled_clusters,
    )


def _by_labels(scoring: Scoring, runs: Trial) -> Effect | None:
    old, new = (_sample(scoring, run) for run in runs)
    is_refused = is_chosen_by_score(old) or is_chosen_by_score(new)
    return None if is_refused else difference(old, new, scoring.scale.width).effect


def _total(scoring: Scoring, run: Run) -> Estimate:
    return from_aggregate(float(run.scores.mean()), scoring.scale, len(run.scores), None, False)


def _attempts(run: Run) -> list[list[ItemAttempt]]:
    return [
        [ItemAttempt(run.model, 1, score, Outcome.SCORED, AttemptText(reply=reply))]
        for score, reply in zip(run.scores[:, 0].tolist(), run.replies, strict=False)
    ]


def _compare(question: Compare, benchmarks: Sequence[tuple[Scoring, Trial]]) -> Answer:
    terms_of = _terms_of_the_best if question.picks_best else _terms
    found = [terms_of(scoring, runs) for scoring, runs in benchmarks]
    terms = found[0]
    if question.on_index:
        weights = [1 / len(found)] * len(found)
        terms = {"judged": combine([each["judged"] for each in found], weights)}
    if "judged" not in terms:
        return Answer("not_comparable")
    scoring, judged = benchmarks[0][0], terms["judged"]
    said = verdict(judged, judged.p_value, scoring.settings.margin / 100 * scoring.scale.width)
    return Answer(said, {name: _term(each) for name, each in terms.items()}, judged.p_value)


def _terms_of_the_best(scoring: Scoring, runs: Trial) -> dict[str, Effect]:
    checkpoints = _runs_of(NEW, runs)
    best = max(checkpoints, key=lambda run: (run.scores.sum(), run.step))
    judged = _terms(scoring, [*_runs_of(OLD, runs), best])["judged"]
    return {"judged": as_best_of(judged, len(checkpoints))}


def _terms(scoring: Scoring, runs: Trial) -> dict[str, Effect]:
    olds, news = _runs_of(OLD, runs), _runs_of(NEW, runs)
    if news[0].has_total_only:
        return {"judged": unpaired(_total(scoring, olds[0]), _total(scoring, news[0]))}
    if news[0].labels is not None and (effect := _by_labels(scoring, runs)):
        return {"judged": effect}
    if olds[0].version != news[0].version:
        return _across_revisions(scoring, olds, news[0])
    before, after = _agreeing(scoring, olds), _agreeing(scoring, news)
    effect, noise = _difference(scoring, _joined(before), _joined(after)), _noise(runs)
    return {"judged": with_run_noise(effect, noise and noise.between(len(before), len(after)))}


def _across_revisions(scoring: Scoring, olds: Trial, new: Run) -> dict[str, Effect]:
    """A second run of the old model is a bridge."""
    sides = (Side(scoring, Part("", 1.0, _items(run))) for run in (olds[0], new))
    comparison = ItemComparison(*sides, scoring.settings, across_harnesses=False)
    p_value = comparison.selection_p_value()
    are_items_selected = p_value is not None and p_value < NOT_AT_RANDOM
    terms = {name: effect for name, effect in vars(comparison.terms).items() if effect}
    if not are_items_selected and olds[0].scorer == new.scorer:
        return terms | {"judged": terms["common"]}
    if len(olds) == 1:
        return terms
    bridge = comparison.on_common_items(scoring, [Part("", 1.0, _items(olds[1]))])
    shares = comparison.attribute(bridge, None)
    return terms | {"judged": shares.model_new, "setup": shares.setup}


def _gate(question: Gate, benchmarks: Sequence[tuple[Scoring, Trial]]) -> Answer:
    effects = _released(question, benchmarks)
    outcomes = other_outcomes = _outcomes(question, effects)
    if any(np.isnan(run.scores).any() for _, runs in benchmarks for run in runs):
        left_out = [(replace(scoring, failure_value=None), runs) for scoring, runs in benchmarks]
        other_outcomes = _outcomes(question, _released(question, left_out))
    blocking = {
        own if own == other else "cannot_tell"
        for name, own, other in zip(effects, outcomes, other_outcomes, strict=True)
        if not question.suite or name == AVERAGE or "fail" in (own, other)
    }
    outcome = next(each for each in ("fail", "cannot_tell", "pass") if each in blocking)
    return Answer(outcome, {name: _term(effect) for name, effect in effects.items()})


def _released(question: Gate, benchmarks: Sequence[tuple[Scoring, Trial]]) -> dict[str, Effect]:
    effects = {scoring.benchmark: latest_difference(scoring, runs) for scoring, runs in benchmarks}
    if question.suite:
        effects[AVERAGE] = suite_average(list(effects.values()))
    return effects


def _outcomes(question: Gate, effects: dict[str, Effect]) -> list[str]:
    adjusted = holm([effect.p_value for effect in effects.values()])
    return [
        ruling_on(effect, p_value, question.max_drop / 100)
        for effect, p_value in zip(effects.values(), adjusted, strict=True)
    ]


def _difference(scoring: Scoring, old: Items, new: Items) -> Effect:
    """Of two sides that ran the same items."""
    failure_value = scoring.failure_value
    if failure_value is None:
        is_common = (old.n_scored > 0) & (new.n_scored > 0)
        old, new = old[is_common], new[is_common]
    changes = new.values(failure_value) - old.values(failure_value)
    return paired(changes, design_of(scoring.settings, scoring, old, new)).effect


def _agreeing(scoring: Scoring, runs: Trial) -> list[Items]:
    """The latest run, and the earlier ones that a build would pool with it."""
    *earlier, latest = map(_items, runs)
    return [
        latest,
        *(each for each in earlier if _difference(scoring, each, latest).p_value >= BEYOND_NOISE),
    ]


def _joined(runs: Sequence[Items]) -> Items:
    return replace(runs[0], **{name: sum(getattr(run, name) for run in runs) for name in SUMS})


def _noise(runs: Trial) -> RunNoise | None:
    groups = []
    for model in dict.fromkeys(run.model for run in runs):
        if len(own := _runs_of(model, runs)) > 1:
            scores = np.array([run.scores.mean(axis=1) for run in own])
            of_runs = variance(scores.mean(axis=1).tolist())
            groups.append(Repeats(len(own), of_runs, item_variance(scores)))
    return pooled_noise(groups)


def _runs_of(model: str, runs: Trial) -> list[Run]:
    return [run for run in runs if run.model == model]


def _items(run: Run) -> Items:
    """Numbers stand in for hashes, and start at 1 since 0 means unknown."""
    n_items, n_repeats = run.scores.shape
    ids = (run.numbers + 1).astype(np.uint64)
    texts = ids if run.is_reworded is None else np.where(run.is_reworded, ids + REWORDED, ids)
    hashes = dict.fromkeys(HASHES, np.zeros(n_items, np.uint64))
    hashes |= {"item": texts, "id": ids, "content": texts, "question": texts}
    if run.clusters is not None:
        hashes["cluster"] = (run.clusters + 1).astype(np.uint64)
    return Items(
        **hashes,
        total=np.nansum(run.scores, axis=1),
        n_scored=np.isfinite(run.scores).sum(axis=1),
        n_attempts=np.full(n_items, n_repeats),
    )


def _term(effect: Effect | Estimate) -> Term:
    return Term(effect.value, effect.low, effect.high)
