"""Derives `reliability`: what repeats show that their mean hides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.grouping import grouped
from scorelake.analysis.items import Items
from scorelake.analysis.queries import query
from scorelake.analysis.rows import ITEMS, ModelScore
from scorelake.analysis.series.item_sets import item_labels
from scorelake.lake.tables import Tables
from scorelake.stats.arrays import TIE_TOLERANCE, Integers
from scorelake.stats.estimates import UNIT, from_items, item_moments
from scorelake.stats.repeats import pass_rates

REPEATED_SCORES = """
    model_scores where is_headline and (
        n_runs > 1 or run_ids[1] in (select distinct run_id from attempts where attempt > 1)
    )
"""


@dataclass(frozen=True, kw_only=True)
class Reliability:
    model: str
    benchmark: str
    revision_id: str
    setup_id: str
    track: str | None
    is_chosen: bool
    metric: str
    recency: int
    k: int = 1
    n_repeats: int
    n_items: int | None
    mean: float
    se: float | None
    ci_low: float | None
    ci_high: float | None
    worst_run: float | None
    best_run: float | None
    is_fraction: bool
    pass_at_k: float | None = None
    pass_at_k_low: float | None = None
    pass_at_k_high: float | None = None
    pass_all_k: float | None = None
    pass_all_k_low: float | None = None
    pass_all_k_high: float | None = None
    n_never_passed: int | None = None
    n_flaky: int | None = None
    n_wrong: int | None = None
    n_error: int | None = None
    n_timeout: int | None = None
    n_truncated: int | None = None
    n_unparsed: int | None = None
    run_ids: list[str]
    step: int | None = None


@dataclass(frozen=True, kw_only=True)
class FailingItem:
    model: str
    benchmark: str
    setup_id: str
    item_id: str
    n_passed: int
    n_attempts: int
    step: int | None = None


@dataclass(frozen=True, kw_only=True)
class Repeat:
    run_id: str
    n_items: int
    value: float | None
    is_binary: bool
    n_wrong: int
    n_error: int
    n_timeout: int
    n_truncated: int
    n_unparsed: int


def find_reliability(evidence: Evidence) -> Iterator[Reliability]:
    tables = evidence.tables
    scores = tables.fetch(ModelScore, REPEATED_SCORES)
    if not scores:
        return
    itemised = [score for score in scores if _has_own_items(score)]
    run_ids = [run_id for score in itemised for run_id in score.run_ids]
    passes = tables.fetch(Repeat, f"({query('diagnosis/repeats')})", run_ids=run_ids)
    repeats = grouped(passes, lambda repeat: repeat.run_id)
    totals = dict(tables.execute("select run_id, value from scores where is_headline").fetchall())
    evidence.load_parts(itemised)
    for score in scores:
        if _has_own_items(score):
            own = [repeat for run_id in score.run_ids for repeat in repeats.get(run_id, ())]
            yield from _from_items(score, evidence.parts(score)[0].items, own)
        elif score.n_runs > 1:
            yield _summary(score, score.n_runs, [totals[run_id] for run_id in score.run_ids])


def least_steady(rows: Sequence[Reliability]) -> Reliability:
    """By how many items pass only at times, or without pass rates by how far the worst run lies."""
    if rated := [row for row in rows if row.k > 1 and row.pass_at_k]:
        return max(rated, key=lambda row: ((row.pass_at_k or 0) - (row.pass_all_k or 0), row.k))
    known = [row for row in rows if row.worst_run is not None] or rows
    return max(known, key=lambda row: (row.is_fraction, abs(row.mean - (row.worst_run or 0.0))))


def failing_items(tables: Tables, rows: Sequence[Reliability]) -> list[FailingItem]:
    """The items that failed at least once, those that passed least often first."""
    first_runs = list({row.run_ids[0] for row in rows if row.pass_at_k is not None})
    source = "model_scores where is_headline and run_ids[1] in (select unnest($runs::varchar[]))"
    scores = tables.fetch(ModelScore, source, runs=first_runs)
    evidence = Evidence(tables)
    evidence.load_parts(scores)
    labels = item_labels(tables, (run_id for each in scores for run_id in each.run_ids))
    found = []
    for score in scores:
        items = evidence.parts(score)[0].items.scored(score.failure_value)
        passes, tries = _passes_and_tries(score, items)
        found += [
            FailingItem(
                model=score.model,
                benchmark=score.benchmark,
                setup_id=score.setup_id,
                item_id=labels[int(items.id[at])],
                n_passed=int(passes[at]),
                n_attempts=int(tries[at]),
                step=score.step,
            )
            for at in np.flatnonzero(passes < tries)
        ]
    return sorted(found, key=lambda e: (e.n_passed / e.n_attempts, len(e.item_id), e.item_id))


def _has_own_items(score: ModelScore) -> bool:
    return score.basis == ITEMS and not score.is_group


def _summary(score: ModelScore, n_repeats: int, values: Sequence[float]) -> Reliability:
    ordered = sorted(values)[:: score.direction]
    return Reliability(
        model=score.model,
        benchmark=score.benchmark,
        revision_id=score.revision_id,
        setup_id=score.setup_id,
        track=score.track,
        is_chosen=score.is_chosen,
        metric=score.metric,
        recency=score.recency,
        step=score.step,
        n_repeats=n_repeats,
        n_items=score.n_items,
        mean=score.value,
        se=score.se,
        ci_low=score.ci_low,
        ci_high=score.ci_high,
        worst_run=ordered[0] if ordered else None,
        best_run=ordered[-1] if ordered else None,
        is_fraction=score.is_fraction,
        run_ids=score.run_ids,
    )


def _from_items(score: ModelScore, logged: Items, repeats: list[Repeat]) -> Iterator[Reliability]:
    logged = logged[logged.n_attempts > 0]
    n_repeats = int(logged.n_attempts.min())
    if n_repeats < 2:
        return
    complete = [e.value for e in repeats if e.n_items == len(logged) and e.value is not None]
    row = replace(
        _summary(score, n_repeats, complete),
        n_error=sum(each.n_error for each in repeats),
        n_timeout=sum(each.n_timeout for each in repeats),
        n_truncated=sum(each.n_truncated for each in repeats),
        n_unparsed=sum(each.n_unparsed for each in repeats),
    )
    if score.scale is None or not all(each.is_binary for each in repeats):
        yield row
        return
    items = logged.scored(score.failure_value)
    passes, tries = _passes_and_tries(score, items)
    row = replace(
        row,
        n_wrong=sum(each.n_wrong for each in repeats),
        n_never_passed=int((passes == 0).sum()),
        n_flaky=int(((passes > 0) & (passes < tries)).sum()),
    )
    clusters = items.cluster_codes()
    for k, rates in enumerate(pass_rates(passes, tries), start=1):
        once, always = (from_items(item_moments(each, clusters), UNIT) for each in rates)
        yield replace(
            row,
            k=k,
            pass_at_k=once.value,
            pass_at_k_low=once.low,
            pass_at_k_high=once.high,
            pass_all_k=always.value,
            pass_all_k_low=always.low,
            pass_all_k_high=always.high,
        )


def _passes_and_tries(score: ModelScore, items: Items) -> tuple[Integers, Integers]:
    """For a metric whose every score lies at one end of its scale."""
    assert score.scale is not None and score.worst_value is not None
    earned = np.abs(items.total - items.n_scored * score.worst_value) / score.scale.width
    tries = items.n_scored if score.failure_value is None else items.n_attempts
    return (earned + TIE_TOLERANCE).astype(np.int64), tries
