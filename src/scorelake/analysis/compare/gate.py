"""A release decision: it passes only on evidence, never on the lack of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from scorelake.analysis.compare.results import Comparison
from scorelake.analysis.wording import amount, count, listing
from scorelake.errors import QueryError
from scorelake.stats.distributions import ALPHA

Outcome = Literal["pass", "fail", "cannot_tell"]
BENCHMARK_FIELDS = ("scorer", "scorer_version", "metric", "revision")


@dataclass(frozen=True, kw_only=True)
class GateCheck:
    benchmark: str
    outcome: Outcome
    change: float | None
    """What is being released, like for like, signed so that a drop is negative."""
    low: float | None
    high: float | None
    max_drop: float
    reason: str
    next_step: str | None
    comparison: Comparison


@dataclass(frozen=True)
class Gate:
    outcome: Outcome
    summary: str
    checks: list[GateCheck]


@dataclass(frozen=True)
class _Change:
    value: float
    low: float | None
    high: float | None
    is_significant: bool


def decide(rows: Sequence[Comparison], max_drop_in_points: float) -> Gate:
    if not 0 <= max_drop_in_points < float("inf"):
        fix = "Give the largest drop that you accept, in points, such as 2."
        raise QueryError(f"The limit is {max_drop_in_points:g}.", fix=fix)
    checks = [_check(row, max_drop_in_points, len(rows)) for row in rows]
    failed = [each.benchmark for each in checks if each.outcome == "fail"]
    unsure = [each.benchmark for each in checks if each.outcome == "cannot_tell"]
    new, old = rows[0].new_model, rows[0].old_model
    baseline = old if old != new else "its baseline"
    limit = f"{max_drop_in_points:g} {'point' if max_drop_in_points == 1 else 'points'}"
    if failed:
        return Gate("fail", f"Fail: {new} is worse than {baseline} on {listing(failed)}.", checks)
    if unsure:
        summary = (
            f"Cannot tell: a drop of more than {limit} from {baseline} to {new} is neither ruled "
            f"out nor established on {listing(unsure)}."
        )
        return Gate("cannot_tell", summary, checks)
    where = (
        rows[0].benchmark
        if len(rows) == 1
        else f"the {count(len(rows), 'benchmark')} that both have"
    )
    summary = f"Pass: a drop of more than {limit} from {baseline} to {new} is ruled out on {where}."
    return Gate("pass", summary, checks)


def _check(row: Comparison, max_drop_in_points: float, n_checks: int) -> GateCheck:
    max_drop = max_drop_in_points / 100 if row.is_fraction else max_drop_in_points
    change = _released_change(row, n_checks)
    outcome: Outcome = "cannot_tell"
    if change is None:
        reason = "the change cannot be told apart from a change to the benchmark or set-up"
    elif change.low is None or change.high is None:
        reason = "the change has no interval"
    elif change.low >= -max_drop:
        outcome, reason = "pass", "a larger drop is ruled out"
    elif change.is_significant and change.value < 0:
        largest = amount(-change.low, row.is_fraction)
        outcome, reason = "fail", f"the drop is beyond noise, and may be as large as {largest}"
    else:
        reason = f"a drop of up to {amount(-change.low, row.is_fraction)} is not ruled out"
    next_step = row.next_step or "Run both on more items, or with more repeats."
    return GateCheck(
        benchmark=row.benchmark,
        outcome=outcome,
        change=change.value if change else None,
        low=change.low if change else None,
        high=change.high if change else None,
        max_drop=max_drop,
        reason=reason,
        next_step=next_step if outcome == "cannot_tell" else None,
        comparison=row,
    )


def _released_change(row: Comparison, n_checks: int) -> _Change | None:
    """The model effect. Under one model, it is the set-up or the prompt that is being released."""
    if row.higher_is_better is None or row.method == "assumed_transfer":
        return None
    if row.what_changed in ("model", "both"):
        value, low, high = row.model_effect, row.model_low, row.model_high
        p_value = row.adjusted_p_value
    else:
        if any(name in BENCHMARK_FIELDS for name in row.changed):
            return None
        value, low, high = row.common_effect, row.common_low, row.common_high
        p_value = None if row.p_value is None else row.p_value * n_checks
    if value is None:
        return None
    if not row.higher_is_better:
        value, low, high = -value, None if high is None else -high, None if low is None else -low
    return _Change(value, low, high, p_value is not None and p_value < ALPHA)
