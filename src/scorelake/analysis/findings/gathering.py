"""Gathers what `findings` holds: those that other steps raised, and what the tables show."""

from collections.abc import Iterator

import polars as pl

from scorelake.analysis.editions.summaries import edition_problems
from scorelake.analysis.facts.stated import stored_facts
from scorelake.analysis.findings.aliases import likely_aliases
from scorelake.analysis.findings.facts import unreadable_facts
from scorelake.analysis.findings.losses import lost_runs
from scorelake.analysis.findings.rules import broken_rules
from scorelake.analysis.findings.unused_settings import unused_settings
from scorelake.analysis.problems import Problem
from scorelake.analysis.scoring.metrics import OF_LABELS
from scorelake.lake.tables import Tables
from scorelake.schemas import Severity

POOLED_AFTER_ALL = f"""
    select source_path from runs inner join run_settings using (run_id)
    where starts_with(key, 'settings.') group by all
    having bool_or(role = 'harmless') and not bool_or(role = 'unknown')
    union all
    select source_path from current_runs group by all
    having bool_and(starts_with(coalesce(replies_id, ''), '{OF_LABELS}'))
"""
"""Tables whose columns without a meaning are all listed under `harmless`, and tables of labels."""
RAISED = f"""
    from file_findings
    union all by name
    select kind, severity, message, source_path
    from logged_findings inner join source_files using (reading_id) where state = 'current'
        and not (kind = 'rows_kept_apart' and source_path in ({POOLED_AFTER_ALL}))
    union all by name from record_findings
    where run_id is null or run_id in (select run_id from runs where status <> 'withdrawn')
    union all by name from run_findings
    union all by name from drift_findings
    union all by name from index_findings
    union all by name from expectation_findings
"""


def raised_findings(tables: Tables) -> pl.DataFrame:
    return tables.frame(RAISED)


def find_problems(tables: Tables) -> Iterator[Problem]:
    losses = lost_runs(tables)
    yield from losses
    yield from broken_rules(tables)
    yield from unused_settings(tables, [run_id for each in losses for run_id in each.run_ids])
    yield from likely_aliases(tables)
    yield from edition_problems(tables)
    yield from unreadable_facts(stored_facts(tables))


def worst_first(findings: pl.DataFrame) -> pl.DataFrame:
    """The message only keeps the order the same from build to build."""
    severity = pl.col("severity").cast(pl.Enum(Severity))
    order = ("kind", "source_path", "benchmark", "model", "run_id", "message")
    return findings.unique().sort(severity, *order)
