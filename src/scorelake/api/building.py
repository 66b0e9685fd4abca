"""Builds a project, and reports what came of it."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path

from scorelake.analysis.findings.losses import lost_runs
from scorelake.lake.build import Build
from scorelake.lake.ingest.identify import head_start
from scorelake.lake.project import Project
from scorelake.lake.tables import Tables, stored_query
from scorelake.notices.builds import open_reported_build
from scorelake.results.projects import BuildReport
from scorelake.schemas import Finding, finding_kinds


def build(
    project: str | os.PathLike[str] = ".",
    paths: Sequence[str | os.PathLike[str]] = (),
    progress: Callable[[str], None] = lambda message: None,
    scheduler: str | None = None,
) -> BuildReport:
    """Ingests the project's sources and `paths`, validates, derives every table and publishes.

    With the address of a Dask `scheduler`, that cluster's workers read the logs.
    """
    extra = [Path(os.path.abspath(path)) for path in paths]
    with open_reported_build(Project.at(project), extra, progress, scheduler) as opened:
        if not opened.is_up_to_date:
            # In a first build every file is new, and checksums take as long as loading Dagster.
            prepare = partial(_prepare, opened)
            with head_start(opened.logs, prepare) if opened.parent is None else nullcontext():
                from scorelake.pipelines import run_build

                run_build(opened)
        return _report(opened)


def _prepare(opened: Build) -> None:
    import_module("scorelake.pipelines.runner").prepare_build(opened)


def _report(finished: Build) -> BuildReport:
    snapshot, store = finished.snapshot, finished.project.store
    assert snapshot is not None
    earlier = finished.parent.contents.tables.get("runs", ()) if finished.parent else ()
    earlier_runs = stored_query("runs", [store.path_of(stored) for stored in earlier])
    with Tables.of(store, snapshot.contents, finished.engine) as tables:
        ((n_runs, n_new_runs, n_models, n_benchmarks),) = tables.execute(
            f"""
            select
                count(*),
                count(*) filter (run_id not in (select run_id from ({earlier_runs}))),
                count(distinct model),
                count(distinct benchmark)
            from runs
            """
        ).fetchall()
        findings = tables.fetch(Finding, "findings")
        drifted = _drifted(tables, findings)
    losses = [each for each in findings if each.kind == "lost_run"]
    if losses and finished.parent:
        with Tables.of(store, finished.parent.contents, finished.engine) as tables:
            known = {run_id for each in lost_runs(tables) for run_id in each.run_ids}
        losses = [each for each in losses if each.run_id not in known]
    return BuildReport(
        snapshot_id=snapshot.snapshot_id,
        snapshot_number=snapshot.number,
        is_new_snapshot=snapshot is not finished.parent,
        n_logs_read=finished.logs.n_read,
        n_runs=n_runs,
        n_new_runs=n_new_runs,
        n_models=n_models,
        n_benchmarks=n_benchmarks,
        findings=findings,
        new_losses=losses,
        drifted=drifted,
    )


def _drifted(tables: Tables, findings: list[Finding]) -> list[str]:
    """All such drift is a finding too, so most builds need not wait for the import."""
    kinds = (finding_kinds().get(kind) for kind in {each.kind for each in findings})
    if not any(kind and kind.is_undeclared_drift for kind in kinds):
        return []
    from scorelake.analysis.drift.audit import undeclared_drift

    return list(dict.fromkeys(each.subject for each in undeclared_drift(tables)))
