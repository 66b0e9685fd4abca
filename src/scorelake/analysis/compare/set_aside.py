"""Runs that were made and gave no score. Passing over one would hide the worst kind of result."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorelake.errors import QueryError
from scorelake.lake.tables import Tables

OUTSTANDING = """
(
    with own as (
        from runs
        where status <> 'withdrawn'
            and (model = $model or run_id in (select unnest($run_ids::varchar[])))
    )
    from own
    qualify set_aside_reason is not null
        and recency = max(recency) over (partition by model, benchmark)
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
    def problem(self) -> str:
        whose = f" of {self.model}" if self.model else ""
        place = f" on {self.benchmark}" if self.benchmark else ""
        return f"the run{whose}{place} is set aside, as {self.set_aside_reason}"

    @property
    def next_step(self) -> str:
        return f"See what went wrong in {self.source_path} (run {self.run_id}), and run it again."


def set_aside_runs(
    tables: Tables, model: str | None, run_ids: Sequence[str] = ()
) -> list[SetAside]:
    """Of a model, or among some runs: each benchmark's latest run, where that has no score."""
    return tables.fetch(SetAside, OUTSTANDING, model=model, run_ids=list(run_ids))


def refuse_any(runs: Sequence[SetAside]) -> None:
    if runs:
        raise QueryError(f"Nothing to compare: {runs[0].problem}.", fix=runs[0].next_step)
