"""The monitor: finds where a nightly series moved to another level, and what changed then."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import cast

import numpy as np

from scorelake.analysis.changes import Change
from scorelake.analysis.differences import model_changes, particular_changes, setup_changes
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.scoring.metrics import rounding_error
from scorelake.analysis.trends.points import (
    Point,
    conditions_of,
    day_of,
    line_up,
    weights_of,
    yardstick_of,
)
from scorelake.stats.nights import FEWEST_NIGHTS, WINDOWS, find_shifts

DATING_ERROR = 2
"""In nights. A change that was recorded as near as this may be the cause."""
LEAST_ROUTINE_SHARE = 0.5

FindChanges = Callable[[ModelScore, ModelScore], Iterable[Change]]
Levels = list[list[ModelScore]]
"""Repeats, apart at each shift. Those with the run that counts are first."""


@dataclass(frozen=True)
class Shift:
    before: Sequence[Point]
    after: Sequence[Point]
    """Each as far as the next shift."""
    n_to_find: int
    """The nights on the new level that it took."""

    @property
    def day(self) -> date:
        return cast(date, self.after[0].place)

    @property
    def found_on(self) -> date:
        return cast(date, self.after[self.n_to_find - 1].place)

    @property
    def old(self) -> float:
        return fmean(each.value for each in self.before)

    @property
    def new(self) -> float:
        return fmean(each.value for each in self.after)

    @property
    def score(self) -> ModelScore:
        return self.after[0].scores[0]

    @property
    def typical_runs(self) -> tuple[ModelScore, ModelScore]:
        """On each side the middle one of the nearest nights, for a look at the items."""

        def middle(nights: Sequence[Point]) -> ModelScore:
            in_order = sorted(nights, key=lambda night: night.value)
            return in_order[len(nights) // 2].scores[0]

        return middle(self.before[-WINDOWS[0] :]), middle(self.after[: self.n_to_find])

    def is_near(self, other: "Shift") -> bool:
        """Whether the two may be one event, as they are no more surely dated."""
        return self.day <= other.found_on and other.day <= self.found_on

    @cached_property
    def routine_settings(self) -> list[str]:
        """Harmless ones that change on most nights, such as a seed."""
        pairs = list(pairwise(self.before[-WINDOWS[-1] :]))
        counts = Counter(
            name
            for pair in pairs
            for name in {each.name for each in in_components(*pair, particular_changes)}
        )
        least = max(LEAST_ROUTINE_SHARE * len(pairs), 2)
        return sorted(name for name, n in counts.items() if n >= least)

    @cached_property
    def changes(self) -> list[tuple[date, Change]]:
        """What was recorded on that night, or on one as near as the date is sure."""
        nights = [*self.before[-DATING_ERROR - 1 :], *self.after[: DATING_ERROR + 1]]
        return [
            (cast(date, new.place), change)
            for old, new in pairwise(nights)
            for find in (model_changes, setup_changes, particular_changes)
            for change in in_components(old, new, find)
            if find is not particular_changes or change.name not in self.routine_settings
        ]


def in_components(old: Point, new: Point, find: FindChanges) -> list[Change]:
    """A change that several components of an index share counts once."""
    pairs = zip(old.scores, new.scores, strict=True)
    return list(dict.fromkeys(change for pair in pairs for change in find(*pair)))


def watch_nights(scores: Iterable[ModelScore]) -> list[Shift]:
    """`scores` are of single runs. A series goes on across a change of model or set-up."""
    watched = (each for each in scores if each.is_headline and not each.is_experiment)
    shifts: list[Shift] = []
    series = grouped(watched, lambda run: (run.model, run.step, run.is_adaptive, yardstick_of(run)))
    for runs in series.values():
        if len(runs) < FEWEST_NIGHTS or are_editions(runs):
            continue
        main, others = line_up(runs, day_of)
        beside = grouped(others, lambda run: (conditions_of(run), weights_of(run)))
        for nights in (main, *(line_up(own, day_of)[0] for own in beside.values())):
            shifts += shifts_in(nights)
    return shifts


def are_editions(runs: Sequence[ModelScore]) -> bool:
    """Between bare figures in several files, every move is reported as a restatement."""
    are_bare = all(run.is_from_table and run.is_bare for run in runs)
    return are_bare and len({run.source_paths[0] for run in runs}) > 1


def shifts_in(nights: Sequence[Point]) -> Iterator[Shift]:
    """`nights` are of one test."""
    if len(nights) < FEWEST_NIGHTS:
        return
    found = find_shifts(np.array([night.value for night in nights]), _resolution(nights))
    starts = [0]
    for each in found:
        near = range(max(each.start - DATING_ERROR, starts[-1] + 1), each.alarm + 1)
        starts.append(_with_the_setup(nights, each.start, near))
    for at, each in enumerate(found):
        first, start, end = [*starts, len(nights)][at : at + 3]
        yield Shift(nights[first:start], nights[start:end], min(each.alarm + 1, end) - start)


def _with_the_setup(nights: Sequence[Point], estimate: int, allowed: range) -> int:
    """A change of set-up about that night dates it better than the scores do."""
    changed = [
        night
        for night in allowed[: estimate + DATING_ERROR + 1 - allowed.start]
        if in_components(nights[night - 1], nights[night], setup_changes)
    ]
    return min(
        changed, key=lambda night: abs(night - estimate), default=max(estimate, allowed.start)
    )


def _resolution(nights: Sequence[Point]) -> float:
    """What one item is worth, or else the last digit of the figures."""
    first = nights[0]
    n_items = sum(score.n_items or 0 for score in first.scores)
    if not n_items:
        return 2 * min(rounding_error(night.value) for night in nights[:FEWEST_NIGHTS])
    scale = first.scores[0].scale if len(first.scores) == 1 else None
    return (scale.width if scale else abs(first.value) or 1.0) / n_items


def split_at(shifts: Sequence[Shift], repeats: Iterable[list[ModelScore]]) -> list[Levels]:
    """What moved one benchmark of a log will have touched the others, so they are split too."""
    days_by_log: dict[tuple[str, str, date | None], set[date]] = {}
    for shift in shifts:
        for night in (*shift.before, *shift.after):
            days_by_log.setdefault(_log_of(night.scores[0]), set()).add(shift.day)

    def levels(runs: list[ModelScore]) -> Levels:
        days = {day for run in runs for day in days_by_log.get(_log_of(run), ())}
        by_level = grouped(runs, lambda run: sum(day <= (day_of(run) or date.min) for day in days))
        return list(by_level.values())

    return [levels(runs) if shifts else [runs] for runs in repeats]


def _log_of(run: ModelScore) -> tuple[str, str, date | None]:
    return run.model, run.source_paths[0], day_of(run)
