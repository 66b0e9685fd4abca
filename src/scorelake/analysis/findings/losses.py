"""Runs that left the lake because their file was overwritten."""

from dataclasses import dataclass

from scorelake.analysis.problems import Problem
from scorelake.analysis.queries import query
from scorelake.lake.tables import Tables


@dataclass(frozen=True, kw_only=True)
class LostRuns(Problem):
    """Those of one overwriting. Withdrawing any of them accepts it, since a table holds many."""

    run_ids: list[str]
    superseded_in: int
    reason: str | None
    """The withdrawal's."""


def lost_runs(tables: Tables) -> list[LostRuns]:
    if not tables.column("select 1 from source_files where state = 'superseded' limit 1"):
        return []
    reasons = {each.run: each.reason for each in tables.settings.withdrawn if each.run}
    source = f"({query('findings/lost_run')})"
    return tables.fetch(LostRuns, source, withdrawn=list(reasons), reasons=list(reasons.values()))
