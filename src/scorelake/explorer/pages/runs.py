"""A run: its scores, its record and its whole configuration."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from scorelake.errors import QueryError
from scorelake.explorer.tables import Cell, Table, day, figure, interval, table_of, tally
from scorelake.explorer.visit import Visit
from scorelake.schemas import Finding

MOST_RUNS = 10
RUN = """
    select run_id, model, benchmark, benchmark_version, harness, harness_version, status,
        started_at, step, source_path, coalesce(withdrawn_reason, set_aside_reason) as reason
    from runs where run_id = $run_id
"""
METRICS = """
    select metric, is_headline, value, reported_value, ci_low, ci_high, n_items, n_failed,
        basis in ('items', 'counts') as has_items,
        coalesce(range_low = 0 and range_high = 1, false) as is_fraction, pooled_value, n_runs
    from scores left join (
        select metric, value as pooled_value, n_runs from model_scores
        where list_contains(run_ids, $run_id) and n_runs > 1
    ) using (metric)
    where run_id = $run_id order by is_headline desc, metric
"""
SETTINGS = """
    select key, value, role from run_settings where run_id = $run_id
    order by role = 'harmless', role, key
"""


@dataclass(frozen=True, kw_only=True)
class RunScore:
    run_id: str
    benchmark: str
    benchmark_version: str | None
    status: str
    started_at: datetime | None
    step: int | None
    setup: str | None
    track: str | None
    source_path: str
    value: float | None
    is_fraction: bool
    is_counted: bool


def runs_table(visit: Visit, runs: list[RunScore]) -> Table:
    def link(run: RunScore) -> str:
        return visit.link_to("runs", run.run_id)

    def status(run: RunScore) -> Cell:
        if run.is_counted:
            return Cell("counts", badge="better")
        return Cell(None if run.status == "complete" else run.status.replace("_", " "), badge="")

    columns = {
        "Run": lambda run: Cell(run.run_id, link(run), note=run.source_path),
        "Benchmark": lambda run: Cell(run.benchmark, note=run.track and f"{run.track} track"),
        "Version": lambda run: Cell(run.benchmark_version),
        "Score": lambda run: figure(run.value, run.is_fraction, link(run)),
        "Step": lambda run: tally(run.step),
        "Date": lambda run: day(run.started_at),
        "Status": status,
    }
    return table_of(visit, "runs", runs, columns, MOST_RUNS)


@dataclass(frozen=True, kw_only=True)
class Record:
    run_id: str
    model: str
    benchmark: str
    benchmark_version: str | None
    harness: str | None
    harness_version: str | None
    status: str
    started_at: datetime | None
    step: int | None
    source_path: str
    reason: str | None
    """Why it does not count."""


@dataclass(frozen=True, kw_only=True)
class Metric:
    metric: str
    is_headline: bool
    value: float | None
    reported_value: float | None
    ci_low: float | None
    ci_high: float | None
    n_items: int | None
    n_failed: int | None
    has_items: bool
    is_fraction: bool
    pooled_value: float | None
    n_runs: int | None
    """These two are None where the run is pooled with no other."""


@dataclass(frozen=True)
class Setting:
    key: str
    value: str
    role: str


@dataclass(frozen=True, kw_only=True)
class Run:
    template: ClassVar[str] = "run.html"
    run: Record
    metrics: Table
    metrics_command: str
    settings: Table
    settings_command: str
    findings: list[Finding]


def run_page(visit: Visit, run_id: str) -> Run:
    records = visit.query(Record, RUN, run_id=run_id).rows
    if not records:
        fix = "If its log was replaced, an earlier snapshot has it."
        raise QueryError(f"This snapshot has no run {run_id!r}.", fix=fix)
    metrics = visit.query(Metric, METRICS, run_id=run_id)
    settings = visit.query(Setting, SETTINGS, run_id=run_id)
    columns = {
        "Setting": lambda setting: Cell(setting.key),
        "Value": lambda setting: Cell(setting.value),
        "Role": lambda setting: Cell(setting.role, badge=""),
    }
    return Run(
        run=records[0],
        metrics=_metrics_table(visit, run_id, metrics.rows),
        metrics_command=metrics.command,
        settings=table_of(visit, "settings", settings.rows, columns),
        settings_command=settings.command,
        findings=[finding for finding in visit.lake.findings() if finding.run_id == run_id],
    )


def _metrics_table(visit: Visit, run_id: str, metrics: list[Metric]) -> Table:
    def items(row: Metric) -> str | None:
        href = visit.link("/items", new=run_id, metric=row.metric, show="all")
        return href if row.has_items else None

    def spread(row: Metric) -> Cell:
        return interval(row.value, row.ci_low, row.ci_high, row.is_fraction, is_drawn=False)

    def pooled(row: Metric) -> Cell:
        note = f"of {row.n_runs:,} runs" if row.n_runs else None
        return figure(row.pooled_value, row.is_fraction)._replace(note=note)

    columns = {
        "Metric": lambda row: Cell(row.metric, note="the headline" if row.is_headline else None),
        "Score": lambda row: figure(row.value, row.is_fraction, items(row)),
        "95% interval": spread,
        "Pooled": pooled,
        "As reported": lambda row: figure(row.reported_value, row.is_fraction),
        "Items": lambda row: tally(row.n_items, items(row)),
        "Attempts without a score": lambda row: tally(row.n_failed or None),
    }
    return table_of(visit, "metrics", metrics, columns)
