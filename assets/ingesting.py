"""From the logs to the runs and attempts that they hold."""

from typing import NamedTuple

from scorelake.analysis.editions.holdings import find_holdings
from scorelake.analysis.scoring.listing import contested_names, indexed_benchmarks, list_runs
from scorelake.analysis.scoring.rescorings import store_joined_readings
from scorelake.lake.build import Build
from scorelake.lake.draft import Draft, Rows, current_runs_in
from scorelake.lake.frames import schema_of
from scorelake.lake.index_files import IndexFile
from scorelake.lake.ingest.intake import take_in
from scorelake.lake.ingest.scan import Logs
from scorelake.lake.staged import Staged

from .expectations import great_expectations
from .step import step


class Ingested(NamedTuple):
    source_files: Rows
    logged_runs: Rows
    logged_attempts: Rows
    logged_findings: Rows
    current_runs: Rows
    edition_runs: Rows
    file_findings: Rows


def _names_kept_by_indices(build: Build, staged: Staged) -> list[str]:
    """An index can decide which of a benchmark's names is kept. Nothing else in it matters here."""
    paths = build.project.store.paths_of(staged.table("current_runs").stored)
    runs = current_runs_in(tuple(paths))
    return sorted(contested_names(runs) & indexed_benchmarks(build.index_files))


@step("Looking for new logs", leading="source_files", of_declared=_names_kept_by_indices)
def ingest(draft: Draft, logs: Logs, index_files: tuple[IndexFile, ...]) -> Ingested:
    # Only a first build is sure to need Great Expectations, and so loads it while it waits.
    intake = take_in(draft, logs, chore=great_expectations if draft.parent is None else None)
    logged = (intake.source_files, intake.logged_runs, intake.logged_attempts)
    tables = draft.over(*logged, index_files=index_files)
    holdings = find_holdings(tables)
    listed = list_runs(tables, draft.earlier_runs(), holdings)
    runs, attempts = store_joined_readings(draft.store, tables, listed)
    return Ingested(
        source_files=intake.source_files,
        logged_runs=intake.logged_runs.plus(runs),
        logged_attempts=intake.logged_attempts.plus(attempts),
        logged_findings=intake.logged_findings,
        current_runs=listed,
        edition_runs=holdings.select(schema_of("edition_runs").names()),
        file_findings=intake.findings,
    )
