"""Derives `suspect_items`: items whose answer key looks wrong."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from scorelake.analysis.diagnosis.standing import over_current_scores
from scorelake.lake.tables import Tables
from scorelake.stats.discrimination import negative_correlation_q_values
from scorelake.stats.distributions import ALPHA

N_TOP = 10
LEAST_MODELS = 5
LEAST_MODELS_FOR_CORRELATION = 10
AGREEMENT = 0.9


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


def check_answer_keys(tables: Tables) -> KeyCheck:
    parameters = {"n_top": N_TOP, "least_models": LEAST_MODELS}
    found = tables.db.execute(f"from {over_current_scores('item_statistics')}", parameters)
    items = found.fetchnumpy()
    benchmarks = np.asarray(items["benchmark"])
    correlations = np.ma.filled(items["correlation"], np.nan)
    sizes, agreeing = np.asarray(items["n_models"]), np.asarray(items["n_top_agreeing"])
    is_testable = np.isfinite(correlations) & (sizes >= LEAST_MODELS_FOR_CORRELATION)
    q_values = np.full(len(sizes), np.nan)
    starts = np.flatnonzero(benchmarks[1:] != benchmarks[:-1]) + 1
    for rows in np.split(np.arange(len(sizes)), starts):
        if len(tested := rows[is_testable[rows]]):
            q_values[tested] = negative_correlation_q_values(correlations[tested], sizes[tested])
    is_agreed = agreeing >= np.maximum(AGREEMENT * np.asarray(items["n_top"]), LEAST_MODELS)

    def suspects() -> Iterator[SuspectItem]:
        rows = np.flatnonzero((q_values < ALPHA) | is_agreed)
        names = [each.name for each in fields(SuspectItem) if each.name in items]
        columns = {name: items[name][rows].tolist() for name in names}
        for at, q_value in enumerate(q_values[rows].tolist()):
            yield SuspectItem(
                **{name: values[at] for name, values in columns.items()},
                reason="favours_weak_models" if q_value < ALPHA else "same_wrong_answer",
                q_value=None if np.isnan(q_value) else q_value,
            )

    is_checked = is_testable | ((agreeing > 0) & (sizes >= LEAST_MODELS))
    return KeyCheck(list(suspects()), set(benchmarks[is_checked].tolist()))
