"""Applies a suite from the project's `expectations/` to its table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec
import polars as pl

from scorelake.errors import SettingsError
from scorelake.lake.cache import CacheSection
from scorelake.lake.draft import Draft
from scorelake.lake.staged import Table
from scorelake.lake.suite_files import ExpectationEntry, FailedExpectation, SuiteFile
from scorelake.schemas import Finding, Severity, contract, fingerprint
from scorelake.sentences.expectations import about_failure

from .expectations import validate
from .user_expectations import expectation_of

MOST_ROWS = 2_000_000
"""Great Expectations needs the whole table in memory."""
MOST_EXAMPLES = 3
AUDITS = CacheSection("audits", list[Finding])


def audit_table(suite: SuiteFile, draft: Draft, table: Table) -> list[Finding]:
    """Great Expectations takes seconds to load, and so sees a table only once it has changed."""
    tables = draft.over(table)

    def audit() -> list[Finding]:
        (n_rows,) = tables.column(f"select count(*) from {table.name}")
        if n_rows <= MOST_ROWS:
            return audit_frame(suite, tables.frame(f"from {table.name}"))
        error = f"the table has more than {MOST_ROWS:,} rows"
        return [_finding(suite, FailedExpectation(each, error)) for each in suite.entries]

    stamp = fingerprint(msgspec.to_builtins(suite), table.version)
    return tables.cache.one(AUDITS, suite.table, stamp, audit)


def audit_frame(suite: SuiteFile, frame: pl.DataFrame) -> list[Finding]:
    expectations = [expectation_of(suite, entry) for entry in suite.entries]
    try:
        results = validate(expectations, frame.to_pandas(), suite.suite.suite_parameters)
    except Exception as error:  # such as a parameter with no value
        what = f"cannot be applied: {' '.join(str(error).split())}"
        raise SettingsError(what, suite.path, "Mend the suite.") from None
    return list(_failures(suite, frame, results))


def _failures(suite: SuiteFile, frame: pl.DataFrame, results: list[Any]) -> Iterator[Finding]:
    for entry, result in zip(suite.entries, results, strict=True):
        if result.success:
            continue
        failure = FailedExpectation(entry, _error_in(result))
        if rows := result.result.get("unexpected_index_list"):
            examples = _examples(suite.table, entry, frame[sorted(rows)[:MOST_EXAMPLES]])
            failure = replace(failure, n_failed=len(rows), n_rows=frame.height, examples=examples)
        elif (observed := result.result.get("observed_value")) is not None:
            failure = replace(failure, observed=str(observed))
        yield _finding(suite, failure)


def _error_in(result: Any) -> str | None:
    """Great Expectations gives it either directly or under the metric that raised it."""
    info = result.exception_info or {}
    raised = (each for each in (info, *info.values()) if hasattr(each, "get"))
    return next(filter(None, (each.get("exception_message") for each in raised)), None)


def _examples(table: str, entry: ExpectationEntry, rows: pl.DataFrame) -> list[dict[str, str]]:
    """Each row by its model and benchmark or else its key, with the value that was judged."""
    names = [name for name in ("model", "benchmark") if name in rows.columns]
    wanted = [*(names or contract(table).key), str(entry.column).lower()]
    shown = [name for name in wanted if name in rows.columns]
    return [{name: str(row[name]) for name in shown} for row in rows.iter_rows(named=True)]


def _finding(suite: SuiteFile, failure: FailedExpectation) -> Finding:
    return Finding(
        kind="failed_expectation",
        severity=Severity.ERROR if suite.blocks(failure.entry) else Severity.WARNING,
        source_path=suite.path,
        message=about_failure(suite.table, failure),
    )
