"""The text of attempts, read from their logs and held against what the lake stored."""

import copy
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from msgspec import structs

from scorelake.errors import QueryError
from scorelake.lake.ingest.identify import Checksums
from scorelake.lake.ingest.ledger import SourceFile
from scorelake.lake.ingest.reopening import AttemptKey, LostFile, ReopenedLog, reopen
from scorelake.lake.ingest.scan import Sources
from scorelake.lake.project import Project
from scorelake.lake.store import Store
from scorelake.lake.tables import Tables
from scorelake.readers.formats import rescoring
from scorelake.readers.reader import names_covering
from scorelake.schemas import Attempt, AttemptText

Try = tuple[str, int]
"""An item's id and the number of the attempt."""

NUMBERED = re.compile(r"(?P<metric>.+) \((?P<number>\d+)\)")
STORED = """
    logged_attempts
    where run_id = $run_id and reading_id = $reading_id and metric = coalesce($metric, metric)
        and item_id in (select unnest(from_json($item_ids, '["varchar"]')))
"""
SCORINGS = """
    (
        select run_id, reading_id, run ->> 'benchmark' as benchmark,
            run ->> '$.metrics[*].metric' as metrics
        from logged_runs where list_contains($reading_ids, reading_id)
    )
    where run_id = $run_id
        or run_id in (select run_id from current_runs where first_run_id = $run_id)
    order by list_position($reading_ids, reading_id)
"""


@dataclass(frozen=True)
class _Scoring:
    """One of the logs that scored a run's replies. Most runs have only one."""

    run_id: str
    reading_id: str
    benchmark: str | None
    metrics: list[str]


@dataclass(slots=True)
class _Stored:
    item_id: str
    attempt: int
    metric: str
    place: int | None
    input_hash: str | None
    target_hash: str | None
    output_hash: str | None


class Texts:
    def __init__(self, project: Project, tables: Tables, loose_store: Store | None = None) -> None:
        """The stores remember the checksums of files that have not changed since."""
        self._project, self._tables = project, tables
        stores = [project.store, loose_store] if loose_store else [project.store]
        self._checksums = Checksums(stores, tables.settings.limits)
        self._logs: dict[str, ReopenedLog] = {}
        self.lost: dict[LostFile, None] = {}
        """The files that held text which was asked for, and cannot give it."""

    def for_another_question(self) -> "Texts":
        """It reads no log twice, and names only the lost files that its own question needs."""
        other = copy.copy(self)
        other.lost = {}
        return other

    def of(self, run_id: str, metric: str, tries: Collection[Try]) -> dict[Try, AttemptText]:
        """A log that scored the replies again gives the answers, and the first log the rest."""
        reading_ids = self._tables.readings[run_id].split("+")
        scorings = self._tables.fetch(_Scoring, SCORINGS, run_id=run_id, reading_ids=reading_ids)
        own, own_metric = _scoring_with(metric, scorings)
        texts = self._read(own, own_metric, tries)
        if own is scorings[0]:
            return texts
        is_by_rescore = self._reopened(own.reading_id).entry.reader == rescoring.READER.name
        for each, text in self._read(scorings[0], None, tries).items():
            answer = texts[each].answer if each in texts else None
            if is_by_rescore:
                answer = rescoring.answer_in(text, answer)
            texts[each] = structs.replace(text, answer=answer)
        return texts

    def require_all(self, field: str) -> None:
        """Items that are chosen by their text would otherwise be fewer, without a word."""
        for lost in self.lost:
            what = f"{field} is read from the logs, and {lost.path} is {lost.cause}."
            raise QueryError(what, fix="Restore that file.")

    def _read(
        self, scoring: _Scoring, metric: str | None, tries: Collection[Try]
    ) -> dict[Try, AttemptText]:
        of_items = self._tables.fetch(
            _Stored,
            STORED,
            run_id=scoring.run_id,
            reading_id=scoring.reading_id,
            metric=metric,
            item_ids=json.dumps([item_id for item_id, _ in tries]),
        )
        wanted = [each for each in of_items if (each.item_id, each.attempt) in tries]
        log = self._reopened(scoring.reading_id)
        logged = log.attempts(scoring.run_id, scoring.benchmark, [each.place for each in wanted])
        texts = {}
        for stored in wanted:
            found = _covering(logged, stored)
            if found is None or not _is_as_stored(found, stored):
                self.lost |= dict.fromkeys(log.lost or [LostFile.of(log.entry, "unreadable")])
            else:
                texts[stored.item_id, stored.attempt] = found.text or AttemptText()
        return texts

    def _reopened(self, reading_id: str) -> ReopenedLog:
        if reading_id not in self._logs:
            source = "source_files where reading_id = $reading_id order by state"
            entry = self._tables.fetch(SourceFile, source, reading_id=reading_id)[0]
            self._logs[reading_id] = reopen(entry, self._sources, self._checksums)
        return self._logs[reading_id]

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self._project, self._tables.settings)


def _scoring_with(metric: str, scorings: list[_Scoring]) -> tuple[_Scoring, str]:
    """With the metric's name in that log. Where two logs share a name, the later has a number."""
    if own := next((each for each in scorings if metric in each.metrics), None):
        return own, metric
    if numbered := NUMBERED.fullmatch(metric):
        return scorings[int(numbered["number"]) - 1], numbered["metric"]
    return scorings[0], metric


def _covering(logged: Mapping[AttemptKey, Attempt], stored: _Stored) -> Attempt | None:
    for name in names_covering(stored.metric):
        if found := logged.get((stored.item_id, stored.attempt, name)):
            return found
    return None


def _is_as_stored(found: Attempt, stored: _Stored) -> bool:
    """An earlier release stored fewer hashes."""
    return (
        stored.input_hash in (None, found.input_hash)
        and stored.target_hash in (None, found.target_hash)
        and stored.output_hash in (None, found.output_hash)
    )
