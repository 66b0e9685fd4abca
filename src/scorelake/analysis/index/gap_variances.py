"""How sure the gap is between every two models of a board, with NaN for unknown.

These are bounds on what `compare --index` finds pair by pair, which a board is too large for.
"""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from operator import attrgetter

import msgspec
import numpy as np

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.columns import Column, ShareBeaten
from scorelake.analysis.index.item_tables import (
    board_with_fixed_clusters,
    column_with_fixed_clusters,
    item_tables,
)
from scorelake.analysis.index.leaderboard import Leaderboard
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.run_noise import noise_of
from scorelake.lake.cache import CacheSection
from scorelake.readers.votes import RATING
from scorelake.schemas import fingerprint
from scorelake.stats.arrays import TIE_TOLERANCE, Floats
from scorelake.stats.distributions import ALPHA, Z
from scorelake.stats.estimates import Estimate
from scorelake.stats.ranks import gap_variances

ITEM_VARIANCES = CacheSection("gap variances", bytes)
_FIGURES = attrgetter(*Estimate.__dataclass_fields__)


def index_gap_variances(board: Leaderboard, models: Sequence[str], use: str) -> Floats:
    """Models that have every component are paired, and any others add their own variances."""
    if board.latent_scale:
        ends = np.array([(board.values[m].low, board.values[m].high) for m in models], dtype=float)
        own = (np.ptp(ends.reshape(-1, 2), axis=1) / (2 * Z)) ** 2
        return np.asarray(np.add.outer(own, own))
    fullest = board.tree.weights(board.columns)
    whole = [at for at, name in enumerate(models) if board.weights(name) == fullest]
    paired = summed_gap_variances(board, fullest, [models[i] for i in whole], use)
    if len(whole) == len(models):
        return paired
    values = board_with_fixed_clusters(board).values
    own = np.array([values[model].guarded_variance for model in models], dtype=np.float64)
    for name in board.nominal_weights:
        weights = np.array([board.weights(model).get(name, 0.0) for model in models])
        own += weights**2 * _run_variances(board.evidence, board.columns[name], models)
    variances: Floats = np.add.outer(own, own)
    variances[np.ix_(whole, whole)] = paired
    np.fill_diagonal(variances, 0.0)
    return variances


def summed_gap_variances(
    board: Leaderboard, weights: Mapping[str, float], models: Sequence[str], use: str
) -> Floats:
    """Of a weighted sum of components. One that either model lacks adds nothing.

    The cache keeps the last answer for each `use`, since most new runs move no ranked model.
    """
    evidence, size = board.evidence, (len(models), len(models))
    if len(models) < 2:
        return np.zeros(size)
    scores = (score for name in weights for score in board.columns[name].scores.values())
    if any(score.has_items or score.poll for score in scores):
        slot, stamp = fingerprint(board.label, [*weights], use), _stamp(board, weights, models)
        packed = evidence.tables.cache.one(
            ITEM_VARIANCES, slot, stamp, lambda: _summed(board, weights, models).tobytes()
        )
        total = np.frombuffer(packed).reshape(size).copy()
    else:
        total = _summed(board, weights, models)
    of_runs = sum(
        weight**2 * _run_variances(evidence, board.columns[name], models)
        for name, weight in weights.items()
    )
    total += of_runs
    total += np.asarray(of_runs)[:, None]
    np.fill_diagonal(total, 0.0)
    return total


def _stamp(board: Leaderboard, weights: Mapping[str, float], models: Sequence[str]) -> str:
    """Of all that `_summed` reads."""
    terms: list[object] = [models, weights, board.overlaps.among(weights)]
    for column in map(board.columns.__getitem__, weights):
        scores = [column.scores[model] for model in models if model in column.scores]
        terms += [repr(column.normaliser), column.leaf.rules, board.evidence.stamp(scores)]
        estimates = map(column.estimates.get, models)
        terms.append([each and _FIGURES(each) for each in estimates])
    return sha256(msgspec.msgpack.encode(terms)).hexdigest()


def _summed(board: Leaderboard, weights: Mapping[str, float], models: Sequence[str]) -> Floats:
    total, overlaps = np.zeros((len(models), len(models))), board.overlaps.among(weights)
    overlapping = {name for pair in overlaps for name in (pair.one, pair.other)}
    spreads = {}
    for name, weight in weights.items():
        variances = _of_items(board.evidence, board.columns[name], models, len(weights) == 1)
        variances *= weight**2
        total += variances
        if name in overlapping:
            spreads[name] = np.sqrt(variances, out=variances)
    for pair in overlaps:
        total += 2 * pair.correlation * spreads[pair.one] * spreads[pair.other]
    return total


def _of_items(evidence: Evidence, column: Column, models: Sequence[str], is_alone: bool) -> Floats:
    by_model = column_with_fixed_clusters(evidence, column).estimates
    estimates = [by_model.get(model) for model in models]
    own = np.array([_own_variance(each, is_alone) for each in estimates], dtype=np.float64)
    if any(score.poll for score in column.scores.values()):
        variances = _of_votes(evidence, column, models, own)
    elif column.slope:
        tables = list(item_tables(evidence, column, models))
        variances = gap_variances(own / column.slope**2, tables)
        variances *= column.slope**2
    else:
        variances = gap_variances(own, [])
    lacking = [at for at, each in enumerate(estimates) if each is None]
    variances[lacking, :] = variances[:, lacking] = 0.0
    return variances


def _of_votes(evidence: Evidence, column: Column, models: Sequence[str], own: Floats) -> Floats:
    """Errors add in full, except that a gap of ratings has its own, on the line through both."""
    variances: Floats = np.add.outer(np.sqrt(own), np.sqrt(own)) ** 2
    rated = [at for at, model in enumerate(models) if model in column.estimates]
    scores = [column.scores[models[at]] for at in rated]
    if scores and scores[0].metric == RATING and not isinstance(column.normaliser, ShareBeaten):
        poll = evidence.poll(scores[0])
        of_gaps = poll.ratings.gap_variances([poll.places[score.name] for score in scores])
        raw = np.array([score.value for score in scores])
        mapped = np.array([column.estimates[models[at]].value for at in rated])
        slopes = np.outer([column.normaliser.slope(value) for value in raw], np.ones(len(raw)))
        rises, gaps = np.subtract.outer(mapped, mapped), np.subtract.outer(raw, raw)
        np.divide(rises, gaps, out=slopes, where=np.abs(rises) > TIE_TOLERANCE)
        variances[np.ix_(rated, rated)] = slopes**2 * of_gaps
    np.fill_diagonal(variances, 0.0)
    return variances


def _own_variance(estimate: Estimate | None, is_alone: bool) -> float | None:
    """With nothing added to it, a difference is judged by the scores' lopsided intervals."""
    if estimate is None or estimate.guarded_variance is None:
        return None
    if not is_alone or estimate.low is None or estimate.high is None:
        return estimate.guarded_variance
    reach = max(estimate.value - estimate.low, estimate.high - estimate.value)
    return max(estimate.guarded_variance, (reach / Z) ** 2)


def _run_variances(evidence: Evidence, column: Column, models: Sequence[str]) -> Floats:
    """What each model's own runs add to the variance of any of its gaps."""
    variances = np.zeros(len(models))
    by_metric = {score.metric: score for score in column.scores.values()}
    of_one_run = max((_run_variance(evidence, each) for each in by_metric.values()), default=0.0)
    if of_one_run and not isinstance(column.normaliser, ShareBeaten):
        for at, model in enumerate(models):
            if model in column.estimates:
                score = column.scores[model]
                variances[at] = column.normaliser.slope(score.value) ** 2 / score.n_runs
    return of_one_run * variances


def _run_variance(evidence: Evidence, score: ModelScore) -> float:
    """Paired scores borrow from the repeats with items, and others from all. The larger counts."""
    groups = evidence.repeated_runs(score)
    reaches = [0.0]
    for chosen in (groups, [group for group in groups if group.has_items]):
        if noise := noise_of(chosen):
            reaches.append(noise.squared_reach(ALPHA, None))
    return max(reaches) / Z**2
