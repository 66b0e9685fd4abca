"""The items of one score, each with the attempts that went into it."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.grouping import grouped
from scorelake.analysis.itemwise.texts import Texts
from scorelake.analysis.queries import query
from scorelake.analysis.rows import ITEMS, ModelScore
from scorelake.analysis.selections import load_items, rows_of_ids, run_parameters
from scorelake.lake.views import SUBTASK
from scorelake.schemas import AttemptText, Outcome
from scorelake.stats.arrays import Flags, Floats, Integers

Fields = Mapping[str, str]


@dataclass(slots=True)
class ItemAttempt:
    run_id: str
    attempt: int
    value: float | None
    outcome: Outcome
    text: AttemptText | None
    """None where the log is gone or changed."""


class ScoreItems:
    """A row is a position in `items`."""

    def __init__(self, evidence: Evidence, texts: Texts, score: ModelScore) -> None:
        self.score = score
        self._tables, self._texts = evidence.tables, texts
        self._runs = sorted(evidence.runs_behind(score))
        self._part_weights = {part.name: part.weight for part in evidence.parts(score)}
        (self.items,) = load_items(self._tables, [tuple(self._runs)])

    @cached_property
    def values(self) -> Floats:
        """NaN where the item does not count, and throughout for a metric that is no mean."""
        values, failure_value = np.full(len(self.items), np.nan), self.score.failure_value
        if self.score.basis == ITEMS:
            n_counted = self.items.n_scored if failure_value is None else self.items.n_attempts
            values[n_counted > 0] = self.items.scored(failure_value).values(failure_value)
        return values

    @cached_property
    def ranks(self) -> Integers:
        """For each row, its first attempt. Sorting by it puts items in the order of their ids."""
        return self._by_row[self._starts[:-1]]

    def weights(self, rows: Integers) -> Floats:
        """What each of these items weighs in the score on them. A group may weigh by member."""
        if len(self._part_weights) == 1:
            return np.full(len(rows), 1 / max(len(rows), 1))
        runs = self._attempts["run"][self.ranks[rows]]
        members = np.array([each.member for each in self._runs])[runs]
        names, codes, sizes = np.unique(members, return_inverse=True, return_counts=True)
        shares = np.array([self._part_weights[name] for name in names])
        return np.asarray((shares / shares.sum() / sizes)[codes], np.float64)

    def ids(self, rows: Integers) -> list[str]:
        return list(self._attempts["item_id"][self.ranks[rows]])

    def logged_ids(self, is_wanted: Flags) -> tuple[list[str], list[str]]:
        """The run and the item id of each attempt at the wanted rows."""
        own = is_wanted[self._row_of_attempt]
        run_ids = [self._runs[run].run_id for run in self._attempts["run"][own]]
        return run_ids, list(self._attempts["item_id"][own])

    def fields(self, rows: Integers) -> list[Fields]:
        """Those that the lake stores. Items with equal fields share one mapping."""

        @cache
        def parsed(run: int, stored: str) -> Fields:
            member = self._runs[run].member
            return {**json.loads(stored), **({SUBTASK: member} if member else {})}

        first = self.ranks[rows]
        runs, stored = self._attempts["run"][first], self._attempts["fields"][first]
        return list(map(parsed, runs.tolist(), stored))

    def attempts(self, rows: Integers) -> list[Sequence[ItemAttempt]]:
        """For each row, all its attempts. This reads the logs."""
        bounds = zip(self._starts[rows].tolist(), self._starts[rows + 1].tolist(), strict=True)
        positions = [self._by_row[start:end].tolist() for start, end in bounds]
        found: dict[int, ItemAttempt] = {}
        for run, own in grouped(chain.from_iterable(positions), self._attempts["run"].item).items():
            found |= zip(own, self._read(run, own), strict=True)
        return [[found[at] for at in own] for own in positions]

    def _read(self, position: int, attempts: list[int]) -> list[ItemAttempt]:
        run = self._runs[position]
        names = ("item_id", "attempt", "value", "outcome")
        item_ids, numbers, values, outcomes = (self._attempts[n][attempts].tolist() for n in names)
        tries = list(zip(item_ids, numbers, strict=True))
        texts = self._texts.of(run.run_id, str(run.metric), set(tries))
        return [
            ItemAttempt(
                run.run_id,
                attempt=each[1],
                value=None if math.isnan(value) else value,
                outcome=Outcome(outcome),
                text=texts.get(each),
            )
            for each, value, outcome in zip(tries, values, outcomes, strict=True)
        ]

    @cached_property
    def _attempts(self) -> dict[str, NDArray[Any]]:
        parameters = run_parameters(self._tables, self._runs)
        columns = self._tables.execute(query("item_attempts"), parameters).fetchnumpy()
        return {name: np.asarray(column) for name, column in columns.items()}

    @cached_property
    def _row_of_attempt(self) -> Integers:
        starts = np.searchsorted(self._attempts["run"], np.arange(1, len(self._runs)))
        ids = np.split(self._attempts["id"], starts)
        return np.concatenate(rows_of_ids(self._tables, self.items, self._runs, ids))

    @cached_property
    def _by_row(self) -> Integers:
        return np.argsort(self._row_of_attempt, kind="stable")

    @cached_property
    def _starts(self) -> Integers:
        """Where each row begins in `_by_row`, and where the last one ends."""
        return np.searchsorted(self._row_of_attempt[self._by_row], np.arange(len(self.items) + 1))
