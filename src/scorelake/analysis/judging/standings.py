"""`judge`: each model's corrected score, how far the judge agrees, and whom it favours."""

import math
from hashlib import sha256

import numpy as np
from msgspec import Struct

from scorelake.analysis.compare.pairs import newest_first
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.judging.labelled import Labels, labels_of
from scorelake.analysis.names import known_benchmark
from scorelake.analysis.rows import ITEMS, ModelScore
from scorelake.analysis.scoring.metrics import LABELS
from scorelake.errors import QueryError
from scorelake.lake.project import REVIEWS_FOLDER, Project
from scorelake.lake.tables import Tables
from scorelake.stats.distributions import ALPHA, two_sided_tail
from scorelake.stats.estimates import Estimate
from scorelake.stats.labels import FEWEST_LABELS, Correction, corrected, planned

USUAL_WIDTH = 0.1
"""As a share of the judge's range."""


class Standing(Struct, frozen=True, kw_only=True):
    labels: Labels
    correction: Correction | None = None
    estimate: Estimate | None = None
    too_kind: float | None = None
    too_harsh: float | None = None
    """How far the judge lies above and below the labels on average, as shares of its range."""
    n_needed: int | None = None
    """Labels in all, for the width that was asked."""
    narrowest: float | None = None
    """The width with every item labelled, where that is not enough."""

    @property
    def agreement(self) -> float | None:
        if self.too_kind is None or self.too_harsh is None:
            return None
        return max(0.0, 1 - self.too_kind - self.too_harsh)

    @property
    def lean(self) -> float | None:
        return self.labels.score.value - self.estimate.value if self.estimate else None


class Favourite(Struct, frozen=True):
    model: str
    size: float
    """How much more the judge overrates it than it does the other models."""


class JudgeFacts(Struct, frozen=True):
    benchmark: str
    standings: list[Standing]
    width: float | None
    """In the units of the score."""
    favourite: Favourite | None
    seconds: float | None
    """That a label takes, where any was timed."""
    on_earlier_revisions: list[str]
    other_metrics: list[str]
    """Beside the headline. Without `human_metric`, labels would be among these."""


def reviewable_scores(evidence: Evidence, benchmark: str) -> list[ModelScore]:
    """Each model's current score, where that rests on a score for each item."""
    newest = max(evidence.histories.get(benchmark, []), key=evidence.standing, default=None)
    scores = [own[0] for own in evidence.headlines(newest).values()] if newest else []
    if any(score.is_group for score in scores):
        raise QueryError(f"{benchmark} is a group of benchmarks.", fix="Name one of its members.")
    if found := [score for score in scores if score.basis == ITEMS]:
        return sorted(found, key=lambda score: score.name)
    if any(score.poll for score in scores):
        what = f"{benchmark} holds votes, and no judge's scores that labels could correct."
        raise QueryError(what, fix="`scorelake compare` judges two models by their votes.")
    what = f"No model has a score for each item of {benchmark}, so there is nothing to label."
    raise QueryError(what, fix="Log the samples. `scorelake check` shows what was set aside.")


def judge(evidence: Evidence, typed: str, width: float | None) -> JudgeFacts:
    """`width` is in points, or for a metric that is no fraction in its own units."""
    if width is not None and not 0 < width < math.inf:
        raise QueryError(f"The width is {width:g}.", fix="Give a number of points above zero.")
    benchmark = known_benchmark(evidence.tables, typed)
    scores = reviewable_scores(evidence, benchmark)
    earlier = _labelled_earlier(evidence, benchmark, {score.model for score in scores})
    scores += earlier
    evidence.load_parts(scores)
    if width is None:
        width = next((USUAL_WIDTH * each.scale.width for each in scores if each.scale), None)
    elif scores[0].is_fraction:
        width /= 100
    standings = [_standing(evidence, labels_of(evidence, score), width) for score in scores]
    standings.sort(key=lambda each: (each.labels.score in earlier, *_order(each)))
    times = [each.labels.seconds for each in standings if each.labels.seconds is not None]
    current = scores[0].revision_id
    others = {each.metric for each in evidence.scores(benchmark) if each.revision_id == current}
    return JudgeFacts(
        benchmark,
        standings,
        width,
        _favourite(standings),
        seconds=float(np.median(times)) if times else None,
        on_earlier_revisions=[score.name for score in earlier],
        other_metrics=sorted(others - {score.metric for score in scores}),
    )


def _labelled_earlier(evidence: Evidence, benchmark: str, current: set[str]) -> list[ModelScore]:
    """Of other models, the newest score with labels."""
    scores = evidence.scores(benchmark)
    labelled = {run_id for each in scores if each.scorer == LABELS for run_id in each.run_ids}
    found: dict[str, ModelScore] = {}
    for score in newest_first(evidence, scores):
        if score.is_headline and score.model not in current and labelled & set(score.run_ids):
            found.setdefault(score.model, score)
    return list(found.values())


def unbuilt_reviews(project: Project, tables: Tables) -> list[str]:
    built = set(tables.column("select sha256 from source_files where state = 'current'"))
    logs = {path: path.read_bytes() for path in (project.root / REVIEWS_FOLDER).glob("*.jsonl")}
    with_labels = {path: log for path, log in logs.items() if log.count(b"\n") > 1}
    return sorted(
        project.show(path)
        for path, log in with_labels.items()
        if sha256(log).hexdigest() not in built
    )


def _order(standing: Standing) -> tuple[bool, float]:
    score = standing.labels.score
    return standing.estimate is None, -score.direction * (standing.estimate or score).value


def _standing(evidence: Evidence, labels: Labels, width: float | None) -> Standing:
    scale = labels.score.scale
    if labels.fault or scale is None or width is None:
        return Standing(labels=labels)
    sample = labels.whole_sample(evidence, labels.score)
    too_kind, too_harsh = _errors(labels, labels.score.direction / scale.width)
    if sample.n_open < FEWEST_LABELS:
        return Standing(labels=labels, too_kind=too_kind, too_harsh=too_harsh)
    correction = None if labels.refusal else corrected(sample, scale.width)
    plan = correction or planned(sample, scale.width)
    n_needed = plan.labels_for(width)
    return Standing(
        labels=labels,
        correction=correction,
        estimate=correction.estimate(scale) if correction else None,
        too_kind=too_kind,
        too_harsh=too_harsh,
        n_needed=n_needed,
        narrowest=None if n_needed else 2 * plan.reach(plan.n_open),
    )


def _errors(labels: Labels, factor: float) -> tuple[float, float] | tuple[None, None]:
    errors = factor * (labels.verdicts - labels.values)[np.isfinite(labels.values)]
    if not len(errors):
        return None, None
    return float(errors.clip(min=0).mean()), float((-errors).clip(min=0).mean())


def _favourite(standings: list[Standing]) -> Favourite | None:
    """The model whose lean differs most clearly from the others' mean, if that is beyond noise."""
    known = [(each, each.correction) for each in standings if each.correction]
    if len(known) < 2:
        return None
    leans = np.array([each.labels.score.direction * (each.lean or 0.0) for each, _ in known])
    variances = np.array([own.variance() for _, own in known])
    n_others = len(known) - 1
    gaps = leans - (leans.sum() - leans) / n_others
    statistics = gaps / np.sqrt(variances + (variances.sum() - variances) / n_others**2)
    at = int(np.argmax(gaps if n_others == 1 else np.abs(statistics)))
    n_tests = 1 if n_others == 1 else len(known)
    standing, correction = known[at]
    if two_sided_tail(abs(float(statistics[at])), correction.degrees()) * n_tests >= ALPHA:
        return None
    return Favourite(standing.labels.score.name, float(gaps[at]))
