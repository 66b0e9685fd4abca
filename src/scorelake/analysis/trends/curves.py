"""A series with what happened in it: changes of the test, dips, shifts and a peak."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from scorelake.analysis.changes import Change
from scorelake.analysis.configuration import known_changes
from scorelake.analysis.differences import model_changes, setup_changes
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.trends.points import Point, conditions_of, n_items_tried
from scorelake.analysis.trends.shifts import Shift, are_editions, in_components, shifts_in
from scorelake.readers.roles import Role
from scorelake.readers.step_names import OF_PRECISION
from scorelake.stats import checkpoints
from scorelake.stats.arrays import Floats

Event = Literal["dip", "shift", "revision"]
Reason = Literal["unplaced", "partial", "unlike", "incomplete"]
"""Why a run is left out: it has no step or date, it has other items than the rest, it ran under
other conditions, or the index lacks a component at its place."""


@dataclass(frozen=True, kw_only=True)
class Label:
    """What a curve shows."""

    model: str
    name: str
    """Of the benchmark or index."""
    metric: str | None
    is_fraction: bool
    higher_is_better: bool | None
    """Where that is unknown, nothing is a dip or a peak."""


@dataclass(frozen=True)
class Curve:
    label: Label
    points: Sequence[Point]
    left_out: dict[Reason, int]
    breaks: dict[int, list[Change]] = field(default_factory=dict)
    """By position, how a point's test or set-up differs from that of the one before."""
    shifts: dict[int, Shift] = field(default_factory=dict)
    dips: list[int] = field(default_factory=list)
    peak: int | None = None
    """Only where the end is clearly worse."""
    counting: ModelScore | None = None
    """The model's score in other answers, where the curve ends on another."""

    @property
    def is_by_step(self) -> bool:
        return not isinstance(self.points[0].place, date)

    @property
    def whose(self) -> str:
        """The model, with its step where the nights are those of one checkpoint."""
        last = self.points[-1].scores[0]
        return self.label.model if self.is_by_step or self.label.model != last.model else last.name

    @property
    def last_line(self) -> Sequence[Point]:
        """The points since the test or the set-up last changed."""
        return self.points[max(self.breaks, default=0) :]

    @property
    def is_restated(self) -> bool:
        """Whether it is one bare figure as several tables give it, and that moved."""
        scores = [score for point in self.points for score in point.scores]
        has_moved = len({point.value for point in self.points}) > 1
        return not self.is_by_step and has_moved and are_editions(scores)

    @cached_property
    def new_versions(self) -> dict[int, list[Change]]:
        """By position, where the name began to stand for another version of the model."""
        pairs = pairwise(point.scores[0] for point in self.points if not self.is_by_step)
        found = (model_changes(*pair) for pair in pairs)
        return {at: changes for at, changes in enumerate(found, 1) if changes}

    def prominence(self, position: int) -> tuple[date, bool, float]:
        """Of a shift. The latest is told first, and of those the largest."""
        shift = self.shifts[position]
        return shift.day, self.label.is_fraction, abs(shift.new - shift.old)

    def event(self, position: int) -> Event | None:
        if position in self.breaks:
            return "revision"
        return "shift" if position in self.shifts else "dip" if position in self.dips else None


def curve_of(label: Label, points: Sequence[Point], left_out: dict[Reason, int]) -> Curve:
    breaks = dict(_breaks(points))
    shifts = dict(_shifts(points)) if isinstance(points[0].place, date) else {}
    if label.higher_is_better is None:
        return Curve(label, points, left_out, breaks, shifts)
    dips, peak = [], None
    for start, end in pairwise(sorted({0, *breaks, *shifts, len(points)})):
        series = _series(points[start:end], 1 if label.higher_is_better else -1)
        dips += [start + each for each in checkpoints.dips(*series)]
        if end == len(points) and (top := checkpoints.peak_above_end(*series)) is not None:
            peak = start + top
    if len(points) - 1 in dips and isinstance(points[0].place, date):
        peak = None  # a bad last night makes no peak of an ordinary one
    return Curve(label, points, left_out, breaks, shifts, dips, peak)


def _series(points: Sequence[Point], direction: int) -> tuple[Floats, Floats, Floats]:
    """Nights have no warm-up, which counting them from the year 1 leaves out."""
    places = (each.place for each in points)
    return (
        np.array([each.toordinal() if isinstance(each, date) else each for each in places], float),
        direction * np.array([each.value for each in points]),
        np.array([each.se for each in points], float),
    )


def _shifts(points: Sequence[Point]) -> Iterator[tuple[int, Shift]]:
    positions = {point.place: at for at, point in enumerate(points)}
    for nights in grouped(points, lambda point: point.yardstick).values():
        yield from ((positions[shift.day], shift) for shift in shifts_in(nights))


def _breaks(points: Sequence[Point]) -> Iterator[tuple[int, list[Change]]]:
    conditions = [[conditions_of(score) for score in point.scores] for point in points]
    for at in range(1, len(points)):
        if conditions[at] != conditions[at - 1] and (found := _changes(*points[at - 1 : at + 1])):
            yield at, found


def _changes(old: Point, new: Point) -> list[Change]:
    before, after = ([score.benchmark for score in each.scores] for each in (old, new))
    if before != after:
        return [Change("components", ", ".join(before), ", ".join(after), Role.TASK)]
    return in_components(old, new, _between)


def _between(old: ModelScore, new: ModelScore) -> Iterator[Change]:
    is_declared = len({old.benchmark_version, new.benchmark_version} - {None}) == 2

    def test(score: ModelScore) -> dict[str, str]:
        n_tried = n_items_tried(score)
        version = score.benchmark_version if is_declared else None
        return {
            "version" if is_declared else "revision": version or score.revision_id,
            "metric": score.metric,
            "scorer": score.scorer or "unknown",
            "items": "all" if n_tried is None else f"{n_tried:,}",
        }

    yield from known_changes(test(old), test(new), Role.TASK)
    yield from setup_changes(old, new)
    if old.step != new.step:
        yield from (each for each in model_changes(old, new) if OF_PRECISION.search(each.name))
