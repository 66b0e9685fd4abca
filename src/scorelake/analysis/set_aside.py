"""Runs that were made and gave no score. Passing over one would hide the worst kind of result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from scorelake.errors import QueryError
from scorelake.lake.tables import Tables

ANY_WITHOUT_A_SCORE = """
    select 1 from runs where status not in ('complete', 'partial', 'withdrawn') limit 1
"""
OUTSTANDING = """
(
    with own as (
        from runs
        where status <> 'withdrawn'
            and (model = $model and ($step::bigint is null or step = $step)
                or run_id in (select unnest($run_ids::varchar[])))
    )
    from own
    qualify status not in ('complete', 'partial')
        and row_number() over (
            partition by model, benchmark order by step desc nulls first, recency desc
        ) = 1
)
order by benchmark
"""


@dataclass(frozen=True, kw_only=True)
class SetAside:
    run_id: str
    model: str | None
    benchmark: str | None
    set_aside_reason: str
    source_path: str

    @property
    def subject(self) -> str:
        return " on ".join(filter(None, [self.model, self.benchmark])) or self.source_path


class SetAsideRuns:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def of(
        self, model: str | None, run_ids: Sequence[str] = (), step: int | None = None
    ) -> list[SetAside]:
        """Of a model, or among some runs: each benchmark's latest run, where that has no score.

        Of checkpoints, that is a run of `step`, or else of the highest one.
        """
        if not self._has_any:
            return []
        named = {"model": model, "run_ids": list(run_ids), "step": step}
        return self._tables.fetch(SetAside, OUTSTANDING, **named)

    @cached_property
    def _has_any(self) -> bool:
        """Most lakes have none, and any query that ranks runs takes far longer to show that."""
        return bool(self._tables.column(ANY_WITHOUT_A_SCORE))


def refuse_any(runs: Sequence[SetAside]) -> None:
    for run in runs:
        raise QueryError(
            f"The run of {run.subject} has no score: it is set aside, as {run.set_aside_reason}.",
            fix=f"See what went wrong in {run.source_path} (run {run.run_id}), and run it again.",
        )
