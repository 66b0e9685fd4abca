"""Scores that look wrong. A rule is a file in `sql/findings/`, and the class of its rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import duckdb

from scorelake.analysis.problems import Problem
from scorelake.analysis.queries import query
from scorelake.analysis.rows import LEAST_RATIO_OF_MIXED_SCALES
from scorelake.lake.tables import Tables
from scorelake.readers.headings import names_no_score


@dataclass(frozen=True, kw_only=True)
class BelowChance(Problem):
    kind: str = "below_chance"
    metric: str
    value: float
    by_guessing: float
    is_fraction: bool


@dataclass(frozen=True, kw_only=True)
class HighFailureShare(Problem):
    kind: str = "high_failure_share"
    n_attempts: int
    n_by_outcome: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class MixedScales(Problem):
    kind: str = "mixed_scales"
    fraction: float
    fraction_path: str
    percentage: float


@dataclass(frozen=True, kw_only=True)
class OutOfRange(Problem):
    kind: str = "out_of_range"
    metric: str
    outlier: float
    is_of_an_item: bool
    range_low: float
    range_high: float


@dataclass(frozen=True, kw_only=True)
class UnknownScale(Problem):
    kind: str = "unknown_scale"
    n_benchmarks: int
    lowest: float
    highest: float
    read_as_fractions: list[str] | None
    """Benchmarks beside them, where these scores could be percentages."""


BENCHMARKS = "select distinct benchmark from scores"
NARROWEST_RANGE = "select max(range_low), min(range_high) from scores"
RULES = (BelowChance, HighFailureShare, MixedScales, OutOfRange, UnknownScale)


def broken_rules(tables: Tables) -> Iterator[Problem]:
    definitions = (each.definition for each in tables.indices)
    benchmarks = tables.settings.benchmarks
    chances = {name: each.chance for name, each in benchmarks.items() if each.chance}
    ((highest_low, lowest_high),) = tables.execute(NARROWEST_RANGE).fetchall()
    offered = {
        "highest_low": highest_low,
        "lowest_high": lowest_high,
        "published_indices": [d.published.benchmark for d in definitions if d.published],
        "quantities": list(filter(names_no_score, tables.column(BENCHMARKS))),
        "benchmarks_with_chance": list(chances),
        "benchmarks_with_range": [name for name, each in benchmarks.items() if each.range],
        "chances": list(chances.values()),
        "least_ratio": LEAST_RATIO_OF_MIXED_SCALES,
    }
    for problem in RULES:
        rule = query(f"findings/{problem.kind}")
        (statement,) = duckdb.extract_statements(rule, connection=tables.db_for(rule))
        result = tables.execute(rule, {name: offered[name] for name in statement.named_parameters})
        names = [column[0] for column in result.description]
        yield from (problem(**dict(zip(names, row, strict=True))) for row in result.fetchall())
