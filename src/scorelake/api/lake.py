"""A published snapshot, and the questions that it answers."""

import json
import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from scorelake.api.indices import IndexQuestions
from scorelake.errors import QueryError
from scorelake.lake.history import AsOf, find_snapshot
from scorelake.lake.project import REPORT_FILE, Project
from scorelake.lake.sql_help import SchemaEntry, list_columns, list_tables
from scorelake.lake.staged import is_ahead
from scorelake.lake.tables import Tables
from scorelake.lake.user_sql import query_frame, table_query
from scorelake.schemas import Finding

if TYPE_CHECKING:
    import polars as pl

    from scorelake.analysis.compare.sides import Scope
    from scorelake.analysis.diagnosis.views import Diagnoses
    from scorelake.analysis.drift.audit import ChangedItem, DriftAudit
    from scorelake.analysis.itemwise.listing import Show
    from scorelake.analysis.itemwise.where import Where
    from scorelake.api.sides import Side, Sides
    from scorelake.results.agents import AgentReport
    from scorelake.results.breakdowns import Breakdown
    from scorelake.results.checks import CheckReport
    from scorelake.results.comparisons import Comparisons
    from scorelake.results.decisions import Selection
    from scorelake.results.diagnoses import (
        ContaminationReport,
        HealthReport,
        ReliabilityReport,
        TrackReport,
    )
    from scorelake.results.explanations import Explanation
    from scorelake.results.gates import Gate
    from scorelake.results.items import Items
    from scorelake.results.judging import JudgeReport
    from scorelake.results.trends import Trend

# Each question imports its own code, so that `scorelake sql` loads no statistics.

File = str | os.PathLike[str]

METRIC_DECIMALS = 6
"""Enough for any index, and too few for rounding noise to show as a change."""
READS_BEHIND = (
    "Lake reads snapshot {}, and newer tables are staged but not published. In a Dagster asset, "
    "depend on `snapshot`, or take the table as an argument or through LakeResource."
)


class Lake(IndexQuestions):
    """A project's newest snapshot, or that of a number, id, tag or date. It takes no lock."""

    def __init__(self, project: str | os.PathLike[str] = ".", as_of: AsOf = None) -> None:
        self.project = Project.at(project)
        self.snapshot = find_snapshot(self.project.store, as_of)
        self.tables = Tables.of(self.project.store, self.snapshot.contents)
        if as_of is None and "dagster" in sys.modules and is_ahead(self.project.store):
            warnings.warn(READS_BEHIND.format(self.snapshot.number), stacklevel=2)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.close()
        self.tables.blame_damage(error)

    def close(self) -> None:
        self.tables.close()

    def sql(self, query: str, **parameters: object) -> "pl.DataFrame":
        """Runs a read-only query, in which `$name` stands for a keyword argument."""
        return query_frame(self.tables, query, parameters)

    def table(self, name: str) -> "pl.DataFrame":
        return self.sql(table_query(name))

    def describe(self, table: str | None = None) -> list[SchemaEntry]:
        """The tables and macros that `sql` knows, or the columns of one table."""
        return list_tables() if table is None else list_columns(table)

    def findings(self) -> list[Finding]:
        """The worst first."""
        return self.tables.fetch(Finding, "findings")

    def check(self, kind: str | None = None, *, completeness: bool = True) -> "CheckReport":
        """The findings, of one kind or of all, and how complete the runs' records are."""
        from scorelake.results.checks import check_report

        return check_report(self.tables, self.project, kind, completeness)

    def drift(self, benchmark: str | None = None, *, chart: File | None = None) -> "DriftAudit":
        from scorelake.analysis.drift.audit import audit_drift

        audit = audit_drift(self.tables, benchmark)
        if chart:
            from scorelake.report.charts.answers import save_drift

            save_drift(self.evidence, audit, Path(chart))
        return audit

    def changed_items(self, benchmark: str | None = None) -> list["ChangedItem"]:
        from scorelake.analysis.drift.audit import changed_items

        return list(changed_items(self.tables, self.drift(benchmark)))

    def compare(
        self,
        old: "Side",
        new: "Side",
        *,
        benchmark: str | None = None,
        index: str | None = None,
        old_version: str | None = None,
        new_version: str | None = None,
        metric: str | None = None,
        margin: float | None = None,
        where: "Where | None" = None,
        chart: File | None = None,
    ) -> "Comparisons":
        """Two models, run ids or logs, on each benchmark that they share. `margin` is in points.

        With `index`, the first row is the index, and the versions are versions of the index.
        `where`, such as `{"subject": ["law", "history"]}`, narrows it to those items.
        """
        from scorelake.analysis.compare.sides import Scope

        scope = Scope(benchmark, index, old_version, new_version, metric, margin, where=where)
        with self._sides(old, new, scope) as sides:
            return sides.compare(chart)

    def gate(
        self,
        new: "Side",
        *,
        baseline: "Side",
        max_drop: float,
        benchmark: str | None = None,
        index: str | None = None,
        metric: str | None = None,
        where: "Where | None" = None,
        limits: Mapping[str, float] | None = None,
        suite: bool = False,
        require: bool = False,
    ) -> "Gate":
        """Whether a drop of more than `max_drop` points is ruled out, established, or open.

        `limits` gives benchmarks limits of their own. With `suite`, the average must pass and no
        benchmark may fail. With `require`, the candidate needs every benchmark of the baseline.
        """
        from scorelake.analysis.compare.sides import Scope
        from scorelake.analysis.gate.checks import Rules

        rules = Rules(max_drop=max_drop, limits=limits or {}, suite=suite, require=require)
        scope = Scope(benchmark, index, metric=metric, where=where)
        with self._sides(baseline, new, scope) as sides:
            return sides.gate(rules)

    def items(
        self,
        old: "Side",
        new: "Side | None" = None,
        *,
        benchmark: str | None = None,
        show: "Show | None" = None,
        where: "Where | None" = None,
        limit: int | None = None,
        old_version: str | None = None,
        new_version: str | None = None,
        metric: str | None = None,
    ) -> "Items":
        """The items that changed between two sides, or that one failed, with text from the logs.

        `show` is `lost`, `gained`, `changed`, `failed` or `all`. `where` is `{"subject": "law"}`.
        """
        from scorelake.analysis.compare.sides import Scope

        scope = Scope(benchmark, None, old_version, new_version, metric)
        with self._sides(old, new or old, scope) as sides:
            return sides.items(new is None, show, where, limit)

    def breakdown(
        self,
        old: "Side",
        new: "Side",
        *,
        benchmark: str | None = None,
        old_version: str | None = None,
        new_version: str | None = None,
        metric: str | None = None,
    ) -> "Breakdown":
        """The slices, traits of replies, answers and lengths that hold a change."""
        from scorelake.analysis.compare.sides import Scope

        scope = Scope(benchmark, None, old_version, new_version, metric)
        with self._sides(old, new, scope) as sides:
            return sides.breakdown()

    def trend(
        self,
        model: "Side | Sequence[Side]",
        *,
        benchmark: str | None = None,
        index: str | None = None,
        metric: str | None = None,
        chart: File | None = None,
    ) -> "Trend":
        """One model or several, by step or else by date: on one benchmark, each, or an index."""
        from scorelake.analysis.compare.sides import Scope
        from scorelake.api.trends import trend

        models = [model] if isinstance(model, str | os.PathLike) else dict.fromkeys(model)
        scope = Scope(benchmark, index, metric=metric)
        return trend(self.project, self.snapshot.number, self.evidence, list(models), scope, chart)

    def _sides(self, old: "Side", new: "Side", scope: "Scope") -> AbstractContextManager["Sides"]:
        from scorelake.api.sides import open_sides

        as_of = self.snapshot.number
        return open_sides(self.project, as_of, lambda: self.evidence, old, new, scope)

    def explain(
        self,
        a: str,
        b: str,
        *,
        index: str | None = None,
        against: str | None = None,
        chart: File | None = None,
    ) -> "Explanation":
        """Why two models rank as they do. `against` is another version or index to hold it to."""
        from scorelake.results.explanations import explain

        found = explain(self.evidence, a, b, index, against)
        if chart:
            from scorelake.report.charts.answers import save_explanation

            save_explanation(found, Path(chart))
        return found

    def decide(self, file: File) -> "Selection":
        """Applies a decision file. A relative path is looked for here, and then in the project."""
        from scorelake.lake.decision_files import DecisionRules
        from scorelake.lake.yaml_files import load_yaml
        from scorelake.results.decisions import decide

        path = Path(file) if Path(file).exists() else self.project.root / file
        if not path.is_file():
            raise QueryError("is not a file.", os.fspath(file), "Check the path.")
        rules = load_yaml(path, DecisionRules, os.fspath(file))
        return decide(self.evidence, rules, os.fspath(file))

    def judge(self, benchmark: str, *, width: float | None = None) -> "JudgeReport":
        """A judge's scores, corrected by people's labels on a random part of the items.

        It counts the labels still needed for an interval `width` points wide.
        """
        from scorelake.results.judging import judge_report

        is_newest = self.snapshot.number == self.project.store.newest_number()
        return judge_report(self.evidence, benchmark, width, self.project if is_newest else None)

    def health(self, benchmark: str | None = None, *, hardest: int = 0) -> "HealthReport":
        """Whether benchmarks still tell their best models apart, and which keys look wrong.

        `hardest` adds the slices of one benchmark, and so many of its hardest items.
        """
        from scorelake.analysis.diagnosis.difficulty import difficulty_of
        from scorelake.analysis.itemwise.texts import Texts
        from scorelake.results.diagnoses import HealthReport

        found = self._diagnoses(benchmark, None)
        texts = Texts(self.project, self.tables)
        difficulty = difficulty_of(self.evidence, texts, benchmark, hardest) if hardest else None
        return HealthReport(
            found.health(), found.suspect_items(), found.checkpoint_signals(), difficulty
        )

    def contamination(
        self, benchmark: str | None = None, model: str | None = None
    ) -> "ContaminationReport":
        """Whether models beat their peers on items that they may have seen."""
        from scorelake.results.diagnoses import ContaminationReport

        return ContaminationReport(self._diagnoses(benchmark, model).signals())

    def reliability(
        self, benchmark: str | None = None, model: str | None = None, *, items: bool = False
    ) -> "ReliabilityReport":
        """What repeats reveal: the worst run, pass@k and pass^k. `items` adds those that failed."""
        from scorelake.analysis.diagnosis.reliability import failing_items
        from scorelake.results.diagnoses import ReliabilityReport

        rows = self._diagnoses(benchmark, model).reliability()
        has_items = items or len({row.run_ids[0] for row in rows}) == 1
        return ReliabilityReport(rows, failing_items(self.tables, rows) if has_items else None)

    def tracks(self, benchmark: str | None = None, model: str | None = None) -> "TrackReport":
        """The gaps between fixed and adaptive harnesses, and the spread over set-ups."""
        from scorelake.results.diagnoses import TrackReport

        found = self._diagnoses(benchmark, model)
        return TrackReport(found.track_gaps(), found.sensitivity())

    def _diagnoses(self, benchmark: str | None, model: str | None) -> "Diagnoses":
        from scorelake.analysis.diagnosis.views import Diagnoses

        return Diagnoses(self.tables, benchmark, model)

    def agents(self, benchmark: str | None = None, model: str | None = None) -> "AgentReport":
        """How agents worked: completion, tool calls, cost per solved task, and memory."""
        from scorelake.results.agents import agent_report

        return agent_report(self.tables, benchmark, model)

    def metrics(self, output: File | None = None) -> dict[str, dict[str, float | None]]:
        """The value of each `INDEX@VERSION` for each model. `output` gets them as JSON."""
        query = "select index_name || '@' || index_version, model, value from index_scores"
        values: dict[str, dict[str, float | None]] = {}
        for index, model, value in self.tables.execute(f"{query} order by all").fetchall():
            values.setdefault(index, {})[model] = value and round(value, METRIC_DECIMALS)
        if output:
            Path(output).write_text(json.dumps(values, indent=2) + "\n", encoding="utf-8")
        return values

    def export(self, source: str, output: File, format: str | None = None) -> int:
        """Saves a table or query as `csv`, `parquet`, `xlsx` or `every-eval-ever`.

        It returns the number of rows or records. The file's suffix is the default format.
        """
        from scorelake.api import exporting

        if format == exporting.EVERY_EVAL_EVER:
            return exporting.export_every_eval_ever(self, source, output)
        return exporting.export_table(self, source, output, format)

    def report(
        self,
        output: File = REPORT_FILE,
        *,
        index: str | None = None,
        title: str | None = None,
        replies: bool = False,
    ) -> Path:
        """Writes one self-contained HTML file. It shows `index`, or else the newest of each.

        With `replies`, it also holds example questions and replies.
        """
        from scorelake.report.page import write_report
        from scorelake.report.snapshot import LakeAtSnapshot

        lake = LakeAtSnapshot(self.project, self.snapshot, self.evidence)
        write_report(lake, Path(output), index, title, replies)
        return Path(output)
