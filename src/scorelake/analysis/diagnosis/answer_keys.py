"""Derives `suspect_items`: items whose answer key looks wrong."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scorelake.analysis.diagnosis.current_scores import over_current_scores
from scorelake.analysis.grouping import grouped
from scorelake.analysis.queries import query
from scorelake.analysis.series.item_sets import Hashes, item_names
from scorelake.analysis.series.loading import Series, load_series
from scorelake.analysis.series.scanning import Columns
from scorelake.lake.tables import Tables
from scorelake.stats.arrays import Floats
from scorelake.stats.discrimination import negative_correlation_q_values
from scorelake.stats.distributions import ALPHA

N_TOP = 10
LEAST_MODELS = 5
LEAST_MODELS_FOR_CORRELATION = 10
LEAST_SHARE_AGREEING = 0.9


@dataclass(frozen=True, kw_only=True)
class SuspectItem:
    benchmark: str
    revision_id: str
    item_id: str
    item_hash: str | None
    reason: str
    n_models: int
    solve_rate: float
    correlation: float | None
    q_value: float | None
    n_top: int
    n_top_agreeing: int


@dataclass(frozen=True)
class KeyCheck:
    suspects: list[SuspectItem]
    checked_benchmarks: set[str]
    """Those with enough models, or enough replies, for a wrong key to show."""


@dataclass
class Contender:
    benchmark: str
    revision_id: str
    metric: str
    run_ids: list[str]
    place: float
    is_top: bool
    worst: float
    best: float


def check_answer_keys(tables: Tables) -> KeyCheck:
    source = over_current_scores("contenders")
    found = tables.fetch(Contender, source, n_top=N_TOP, least_models=LEAST_MODELS)
    by_benchmark = grouped(found, lambda each: each.benchmark)
    checks = [_check(tables, contenders) for contenders in by_benchmark.values()]
    return KeyCheck(
        [item for each in checks for item in each.suspects],
        {name for each in checks for name in each.checked_benchmarks},
    )


def _check(tables: Tables, contenders: list[Contender]) -> KeyCheck:
    benchmark, revision_id = contenders[0].benchmark, contenders[0].revision_id
    metrics = {run_id: each.metric for each in contenders for run_id in each.run_ids}
    series = {run_id: found[metrics[run_id]] for run_id, found in load_series(tables, metrics)}
    with tables.lent("answers", **_all_answers(contenders, series)):
        items = tables.execute(query("diagnosis/item_statistics")).fetchnumpy()
    correlations = np.ma.filled(items["correlation"], np.nan)
    sizes, agreeing = np.asarray(items["n_models"]), np.asarray(items["n_top_agreeing"])
    is_testable = np.isfinite(correlations) & (sizes >= LEAST_MODELS_FOR_CORRELATION)
    is_agreed = agreeing >= np.maximum(LEAST_SHARE_AGREEING * items["n_top"], LEAST_MODELS)
    q_values = np.full(len(sizes), np.nan)
    tested = correlations[is_testable], sizes[is_testable]
    q_values[is_testable] = negative_correlation_q_values(*tested)

    rows = np.flatnonzero((q_values < ALPHA) | is_agreed)
    by_item_set = {series[run_id].item_set_id: run_id for run_id in sorted(series)}
    names = item_names(tables, by_item_set.values(), items["item"][rows].tolist())
    suspects = [
        SuspectItem(
            benchmark=benchmark,
            revision_id=revision_id,
            item_id=item_id,
            item_hash=item_hash,
            reason="favours_weak_models" if q_values[at] < ALPHA else "same_wrong_answer",
            n_models=int(sizes[at]),
            solve_rate=float(items["solve_rate"][at]),
            correlation=_known(correlations[at]),
            q_value=_known(q_values[at]),
            n_top=int(items["n_top"][at]),
            n_top_agreeing=int(agreeing[at]),
        )
        for at, (item_id, item_hash) in zip(rows, names, strict=True)
    ]
    is_checked = is_testable | ((agreeing > 0) & (sizes >= LEAST_MODELS))
    return KeyCheck(suspects, {benchmark} if is_checked.any() else set())


def _known(number: float) -> float | None:
    return None if np.isnan(number) else float(number)


def _all_answers(contenders: list[Contender], series: Mapping[str, Series]) -> Columns:
    """The columns of `answers`: one row for each model and item."""
    answers = [_answers(each, [series[run_id] for run_id in each.run_ids]) for each in contenders]
    item, earned, reply = map(np.concatenate, zip(*answers, strict=True))
    sizes = [len(items) for items, _, _ in answers]
    return {
        "item": item,
        "earned": earned,
        "reply": reply,
        "place": np.repeat([each.place for each in contenders], sizes),
        "is_top": np.repeat([each.is_top for each in contenders], sizes),
    }


def _answers(contender: Contender, repeats: list[Series]) -> tuple[Hashes, Floats, Hashes]:
    """Each item, the share of its marks that was earned, and the reply if it never varied."""
    key = np.concatenate([each.key for each in repeats])
    value = np.concatenate([each.value for each in repeats])
    reply = np.concatenate([each.trimmed_reply for each in repeats])
    is_scored = np.concatenate([each.ended_normally for each in repeats]) & ~np.isnan(value)
    shares = (value - contender.worst) / (contender.best - contender.worst)
    rows = np.flatnonzero(is_scored)
    if len(repeats) == 1 and repeats[0].items.has_distinct_attempts:
        return key[rows], shares[rows], reply[rows]
    rows = rows[np.argsort(key[rows], kind="stable")]
    item, starts, n_tries = np.unique(key[rows], return_index=True, return_counts=True)
    least, most = (extreme.reduceat(reply[rows], starts) for extreme in (np.minimum, np.maximum))
    return item, np.add.reduceat(shares[rows], starts) / n_tries, np.where(least == most, most, 0)
