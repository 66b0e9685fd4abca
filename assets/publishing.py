"""The asset that publishes the staged tables together, once they have passed their audit."""

import dagster as dg

from scorelake.errors import LakeError
from scorelake.lake.build import Build
from scorelake.lake.staged import Staged, read_staged, staged_tables
from scorelake.notices.builds import reporting_failure
from scorelake.notices.drift import report_new_drift
from scorelake.notices.shifts import report_new_shifts
from scorelake.schemas import Finding
from scorelake.wording import count, listing

from .checks import BLOCKS_PUBLISHING
from .graph import STEPS
from .metadata import snapshot_metadata
from .names import Names
from .step import stale_tables

TABLES = [table for step in STEPS for table in step.writes]
MOST_FAILURES_SHOWN = 5


def snapshot_asset(names: Names, freshness: dg.FreshnessPolicy | None) -> dg.AssetsDefinition:
    @dg.asset(
        key=names.key("snapshot"),
        deps=[names.key(table) for table in TABLES],
        group_name=names.of("publishing"),
        kinds={"duckdb"},
        description="The tables, published together under one manifest and as a DuckDB file.",
        freshness_policy=freshness,
        required_resource_keys={names.resource},
    )
    def snapshot(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        build = names.build_in(context)
        with reporting_failure(build.project, build.progress):
            staged = read_staged(build.project.store)
            _refuse_stale_tables(build, staged)
            _refuse_failed_expectations(build)
            published = build.publish(staged)
        report_new_drift(build)
        report_new_shifts(build)
        metadata = snapshot_metadata(published)
        if published is not build.parent:
            for table in TABLES:
                context.log_event(dg.AssetObservation(names.key(table), metadata=metadata))
        return dg.MaterializeResult(
            metadata=metadata, data_version=dg.DataVersion(published.snapshot_id)
        )

    return snapshot


def _refuse_stale_tables(build: Build, staged: Staged) -> None:
    if stale := stale_tables(STEPS, build, staged):
        named = [table for step in STEPS for table in step.shown_tables if table in stale]
        raise LakeError(
            f"Nothing was published, since these tables are stale: {listing(named, len(named))}.",
            fix="Materialise them first, or run the whole job.",
        )


def _refuse_failed_expectations(build: Build) -> None:
    if not build.suites:
        return
    with staged_tables(build.project.store, build.engine) as tables:
        failures = tables.fetch(Finding, f"findings where {BLOCKS_PUBLISHING}")
    if failures:
        lines = [f"{each.source_path}: {each.message}" for each in failures[:MOST_FAILURES_SHOWN]]
        raise LakeError(
            f"Nothing was published, since {count(len(failures), 'blocking expectation')} failed.",
            fix="\n  ".join([*lines, "Mend or remove the logs, or change the suite."]),
        )
