"""The rows of `index_scores` and `index_contributions` for one index version."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from scorelake.analysis.index.gap_variances import index_gap_variances
from scorelake.analysis.index.latent_scale import expected_scores
from scorelake.analysis.index.leaderboard import IndexScore, Leaderboard, best_first
from scorelake.analysis.index.tree import pinned_revision
from scorelake.stats.estimates import UNIT, Estimate, Scale
from scorelake.stats.ranks import rank_intervals, ranks

Place = tuple[int | None, int | None, int | None]
UNRANKED: Place = (None, None, None)


@dataclass(kw_only=True, slots=True)
class Contribution:
    index_name: str
    index_version: str
    model: str
    component: str
    category: str
    benchmark: str
    benchmark_version: str | None
    metric: str
    raw_value: float
    formula: str
    normalised: float
    normalised_se: float | None
    weight: float | None
    contribution: float | None
    fit_residual: float | None
    run_ids: list[str]
    step: int | None = None


@dataclass(frozen=True)
class GroupScore:
    name: str
    weight: float
    value: float | None


def group_scores(board: Leaderboard, of_model: Sequence[Contribution]) -> list[GroupScore]:
    """On each top-level component, where any is a group."""
    tops = [top for top in board.tree.root.children if top.weight]
    if not board.is_fraction or not any(top.children for top in tops):
        return []
    values = {each.component: each.normalised for each in of_model}
    total = sum(top.weight for top in tops)

    def value_of(shares: Mapping[str, float]) -> float | None:
        return sum(share * values[name] for name, share in shares.items()) if shares else None

    return [GroupScore(e.name, e.weight / total, value_of(e.weights(values))) for e in tops]


def index_scores(
    board: Leaderboard, published: Mapping[str, float], absent: Sequence[str] = ()
) -> list[IndexScore]:
    """`absent` are models that have scores only under other set-ups than the board's."""
    places = places_among(board, list(board.values), "ranks")
    return best_first(
        index_score(board, model, published.get(model), places.get(model, UNRANKED))
        for model in dict.fromkeys([*board.values, *board.models, *absent])
    )


def index_score(
    board: Leaderboard, model: str, published: float | None, place: Place = UNRANKED
) -> IndexScore:
    value, estimates = board.values.get(model), board.estimates(model)
    missing = board.missing(model)
    rank, rank_low, rank_high = place
    bounds = _bounds(board, estimates) if missing and board.is_fraction else None
    scores = [board.columns[name].scores[model] for name in estimates]
    steps = [score.step for score in scores if score.step is not None]
    return IndexScore(
        index_name=board.definition.name,
        index_version=board.definition.version,
        model=model,
        value=value.value if value else None,
        se=value.se if value else None,
        ci_low=value.low if value else None,
        ci_high=value.high if value else None,
        rank=rank,
        rank_low=rank_low,
        rank_high=rank_high,
        coverage=sum(board.nominal_weights[name] for name in estimates) if missing else 1.0,
        value_min=bounds[0] if bounds else None,
        value_max=bounds[1] if bounds else None,
        is_renormalised=bool(value and missing and board.is_fraction),
        n_partial_runs=sum(score.is_partial for score in scores),
        missing_components=missing,
        published_value=published,
        residual=published - value.value if value and published is not None else None,
        partial_value=None if value else _partial_value(board, estimates),
        step=max(steps, default=None),
        lowest_step=min(steps, default=None),
    )


def contributions(
    board: Leaderboard, formulas: Mapping[str, str], models: Iterable[str]
) -> Iterator[Contribution]:
    scale, categories = board.latent_scale, board.tree.categories
    expected = expected_scores(board, scale) if scale else {}
    for model in models:
        weights = board.weights(model) or board.nominal_weights
        for name, estimate in board.estimates(model).items():
            score = board.columns[name].scores[model]
            weight = None if scale else weights.get(name, 0.0)
            fitted = expected.get((model, name))
            yield Contribution(
                index_name=board.definition.name,
                index_version=board.definition.version,
                model=model,
                component=name,
                category=categories[name],
                benchmark=score.benchmark,
                benchmark_version=score.benchmark_version,
                metric=score.metric,
                raw_value=score.value,
                formula=formulas[name],
                normalised=estimate.value,
                normalised_se=estimate.se,
                weight=weight,
                contribution=None if weight is None else weight * estimate.value,
                fit_residual=None if fitted is None else estimate.value - fitted,
                run_ids=score.run_ids,
                step=score.step,
            )


def places_among(
    board: Leaderboard, models: Sequence[str], use: str
) -> dict[str, tuple[int, int | None, int | None]]:
    """Each one's rank, and the best and the worst that it could be."""
    values = np.array([board.values[model].value for model in models])
    has_interval = [board.values[model].low is not None for model in models]
    places = ranks(values).tolist()
    best = worst = places
    if any(has_interval):
        ends = rank_intervals(values, index_gap_variances(board, models, use))
        best, worst = (end.tolist() for end in ends)
    return {
        model: (place, low, high) if is_known else (place, None, None)
        for model, place, low, high, is_known in zip(
            models, places, best, worst, has_interval, strict=True
        )
    }


def _partial_value(board: Leaderboard, estimates: Mapping[str, Estimate]) -> float | None:
    if not estimates or not board.is_fraction:
        return None
    weights = [board.nominal_weights[name] for name in estimates]
    return fmean([each.value for each in estimates.values()], weights)


def _bounds(board: Leaderboard, estimates: Mapping[str, Estimate]) -> tuple[float, float] | None:
    """The index if every missing score were the worst, and the best, that is possible."""
    least = most = 0.0
    for name, weight in board.all_weights.items():
        if known := estimates.get(name):
            low = high = known.value
        elif extremes := _extremes(board, name):
            low, high = extremes.low, extremes.high
        else:
            return None
        least += weight * low
        most += weight * high
    return least, most


def _extremes(board: Leaderboard, name: str) -> Scale | None:
    """Of a benchmark without runs, only what its rules imply."""
    if name in board.columns:
        return board.columns[name].extremes
    rules = board.tree.absent[name]
    if rules.clip or rules.elo_anchor or board.definition.method == "mean_win_rate":
        return UNIT
    if rules.pool or rules.range:
        return None
    chance = rules.chance or 0.0
    return Scale(-chance / (1 - chance), 1.0)


def published_values(board: Leaderboard) -> dict[str, float]:
    """A published mean on no declared scale is taken to be in points."""
    definition, source, evidence = board.definition, board.source, board.evidence
    if definition.published is None:
        return {}
    version = definition.published.version or definition.benchmark_version
    revision = pinned_revision(evidence, definition.published.benchmark, version, source.path)
    return {
        model: score.value if score.is_fraction or board.latent_scale else score.value / 100
        for model, scores in evidence.headlines(revision).items()
        if (score := next(filter(board.rows.counts, scores), None))
    }


def off_published(board: Leaderboard) -> list[IndexScore]:
    """The scores that differ from the publisher's by more than the tolerance."""
    published = board.definition.published
    tolerance = published.tolerance / (100 if board.is_fraction else 1) if published else 0.0
    return [score for score in board.scores if abs(score.residual or 0.0) > tolerance]
