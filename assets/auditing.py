"""The audit of the finished tables: the project's own expectations, and every finding."""

import polars as pl

from scorelake.analysis.findings.gathering import find_problems, raised_findings, worst_first
from scorelake.lake.draft import Draft, Rows
from scorelake.lake.frames import frame_of
from scorelake.lake.index_files import IndexFile
from scorelake.lake.staged import Table
from scorelake.lake.suite_files import SuiteFile
from scorelake.lake.tables import public_tables
from scorelake.sentences.findings import about_problem

from .step import step
from .user_suites import audit_frame, audit_table

AUDITED = [table for table in public_tables() if table != "findings"]


@step("Applying the project's expectations", group="review", also_reads=AUDITED)
def expectation_findings(draft: Draft, suites: tuple[SuiteFile, ...], **tables: Table) -> Rows:
    audits = (
        audit_table(each, draft, tables[each.table]) for each in suites if each.table in tables
    )
    return [finding for audit in audits for finding in audit]


@step("Gathering findings", group="review")
def findings(
    draft: Draft,
    index_files: tuple[IndexFile, ...],
    suites: tuple[SuiteFile, ...],
    source_files: Table,
    current_runs: Table,
    runs: Table,
    run_settings: Table,
    attempts: Table,
    scores: Table,
    benchmark_revisions: Table,
    model_scores: Table,
    editions: Table,
    edition_changes: Table,
    edition_runs: Table,
    model_facts: Table,
    logged_findings: Table,
    file_findings: Table,
    record_findings: Table,
    run_findings: Table,
    drift_findings: Table,
    index_findings: Table,
    expectation_findings: Table,
) -> Rows:
    of_runs = (current_runs, runs, run_settings, attempts, scores, benchmark_revisions)
    of_logs = (source_files, logged_findings, file_findings, record_findings)
    of_results = (run_findings, drift_findings, index_findings, expectation_findings)
    of_models = (model_scores, editions, edition_changes, edition_runs, model_facts)
    tables = draft.over(*of_runs, *of_models, *of_logs, *of_results, index_files=index_files)
    worded = (each.as_finding(about_problem(each)) for each in find_problems(tables))
    found = worst_first(pl.concat([raised_findings(tables), frame_of("findings", worded)]))
    audits = (audit_frame(each, found) for each in suites if each.table == "findings")
    return worst_first(pl.concat([found, *(frame_of("findings", audit) for audit in audits)]))
