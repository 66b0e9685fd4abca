"""The scores that counted on an earlier day, by the dates in the data."""

from dataclasses import replace
from datetime import date, datetime
from functools import cached_property

from scorelake.analysis.editions.holdings import counting_runs
from scorelake.analysis.evidence import Evidence, run_scores
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import Edition, ModelScore, Revision
from scorelake.analysis.scoring.pooling import pool_again
from scorelake.errors import QueryError

FIRST_DAY = """
    select min(date) from (
        select date from editions union select started_at::date from runs where board is null
    )
"""


class OnDay(Evidence):
    """Each board's last edition by that day, and the other runs that had begun by its end."""

    def __init__(self, whole: Evidence, day: date) -> None:
        super().__init__(whole.tables)
        self.whole, self.day = whole, day
        of_boards = counting_runs(self.tables.frame("from edition_runs"), day)
        begun = "select run_id from runs where board is null and started_at::date <= $day"
        self._run_ids = [*of_boards, *self.tables.column(begun, day=day)]
        if not self._run_ids:
            (first,) = self.tables.column(FIRST_DAY)
            fix = "No run has a date. For the lake as it was built on a day, use --as-of."
            raise QueryError(
                f"The lake has no scores from {day} or earlier.",
                fix=f"The first are from {first}." if first else fix,
            )

    @property
    def editions(self) -> list[Edition]:
        last = "qualify edition = max(edition) over (partition by board) order by board"
        return self.tables.fetch(Edition, f"editions where date <= $day {last}", day=self.day)

    @property
    def n_undated(self) -> int:
        """The runs that count today, and that no date places before or after the day."""
        undated = """
            select count(*) from runs
            where status in ('complete', 'partial') and is_outdated is not true and if(
                board is null, started_at is null,
                run_id not in (select run_id from edition_runs where date is not null)
            )
        """
        return int(self.tables.column(undated)[0])

    @cached_property
    def revisions(self) -> dict[str, Revision]:
        in_use = "select revision_id from runs where run_id in (select unnest($run_ids))"
        ids = set(self.tables.column(in_use, run_ids=self._run_ids))
        known = [each for each in self.whole.revisions.values() if each.revision_id in ids]
        by_benchmark = grouped((e for e in known if not e.is_experiment), lambda e: e.benchmark)
        newest = {max(own, key=self.whole.standing).revision_id for own in by_benchmark.values()}
        return {e.revision_id: replace(e, is_newest=e.revision_id in newest) for e in known}

    def _fetch_scores(self, condition: str, **parameters: object) -> list[ModelScore]:
        of_the_day = f"{condition} and run_ids[1] in (select unnest($run_ids::varchar[]))"
        runs = run_scores(self.tables, of_the_day, run_ids=self._run_ids, **parameters)
        found = pool_again(self.whole, runs)
        self._scores.update(grouped(found, lambda each: (each.benchmark, each.model)).items())
        return found


def evidence_on(evidence: Evidence, typed: date | str | None) -> Evidence:
    if typed is None:
        return evidence
    try:
        day = datetime.fromisoformat(str(typed)).date()
    except ValueError:
        raise QueryError(f"{typed!r} is no date.", fix="Write it as 2026-08-07.") from None
    return OnDay(evidence, day)
