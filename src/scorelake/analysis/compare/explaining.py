"""Which changes `compare` and `gate` break down unasked. They must stay quick, so few are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.queries import query
from scorelake.analysis.rows import ITEMS, ModelScore
from scorelake.analysis.selections import run_parameters
from scorelake.lake.project import Project

MOST_EXPLAINED = 3
MOST_ATTEMPTS = 30_000
MOST_BYTES = 32_000_000
"""Both limits hold for all that one answer explains."""
HEAD_BYTES = 65_536
MORE_THAN_HASHES = re.compile(rb'"(input|prompt|target|output|answer|fields)"\s*:\s*["{]')


class _Portion(NamedTuple):
    source_path: str
    benchmark: str | None
    """None for a log that is read whole, and so only once for all of its benchmarks."""


class _Size(NamedTuple):
    n_attempts: int
    n_bytes: float


@dataclass(frozen=True)
class Workload:
    sizes: Mapping[_Portion, _Size] = field(default_factory=dict)

    def __add__(self, other: "Workload") -> "Workload":
        return Workload({**self.sizes, **other.sizes})

    @property
    def is_light(self) -> bool:
        n_attempts = sum(size.n_attempts for size in self.sizes.values())
        n_bytes = sum(size.n_bytes for size in self.sizes.values())
        return n_attempts <= MOST_ATTEMPTS and n_bytes <= MOST_BYTES


@dataclass(frozen=True)
class _Reading:
    source_path: str
    companions: list[str]
    is_read_whole: bool
    n_attempts: int
    share_read: float
    has_details: bool


def has_moved_items(analysis: Analysis) -> bool:
    common = analysis.terms.common
    are_means = all(score.basis == ITEMS for score in analysis.sides.values())
    if analysis.asked.share:  # `items` knows only the score itself
        return False
    return bool(are_means and analysis.counts.n_common and common and common.n_moved)


def is_beyond_noise(analysis: Analysis) -> bool:
    common = analysis.terms.common
    if not (has_moved_items(analysis) and common and common.is_beyond_noise):
        return False
    return all(each.code != "lost_to_holm" for each in analysis.caveats)


def largest_changes(analyses: Sequence[Analysis]) -> list[Analysis]:
    """Of those beyond noise. Losses come before gains."""

    def standing(analysis: Analysis) -> tuple[bool, float]:
        score, common = analysis.new, analysis.terms.common
        width = score.scale.width if score.scale else abs(analysis.old.value) or 1.0
        gain = analysis.weight * score.direction * (common.value if common else 0.0) / width
        return gain > 0, -abs(gain)

    return sorted(filter(is_beyond_noise, analyses), key=standing)[:MOST_EXPLAINED]


def workload_of(
    evidence: Evidence, scores: Sequence[ModelScore], project: Project
) -> Workload | None:
    """None where the attempts have no text and no fields, so that there is nothing to find."""
    is_group, benchmark = scores[-1].is_group, scores[-1].benchmark
    if not is_group and all(_logs_only_hashes(each, project) for each in scores):
        return None
    runs = [run for score in scores for run in evidence.runs_behind(score)]
    parameters = run_parameters(evidence.tables, runs)
    readings = evidence.tables.fetch(_Reading, f"({query('workload')})", **parameters)
    if not is_group and not any(each.has_details for each in readings):
        return None
    sizes = {}
    for each in readings:
        portion = _Portion(each.source_path, None if each.is_read_whole else benchmark)
        sizes[portion] = _Size(each.n_attempts, each.share_read * _bytes_in(each, project))
    return Workload(sizes)


def _logs_only_hashes(score: ModelScore, project: Project) -> bool:
    """The lake holds the same hashes either way. A glance at the log costs less than a query."""
    if score.configured.format != "native":
        return False
    try:
        with project.locate(score.source_paths[0]).open("rb") as log:
            head = log.read(HEAD_BYTES)
    except OSError:
        return False
    attempts = [line for line in head.splitlines() if b'"item"' in line]
    return bool(attempts) and not MORE_THAN_HASHES.search(b"".join(attempts))


def _bytes_in(reading: _Reading, project: Project) -> int:
    main = project.locate(reading.source_path)
    paths: list[Path] = [main.with_name(each.partition("  ")[2]) for each in reading.companions]
    return sum(path.stat().st_size for path in (main, *paths) if path.is_file())
