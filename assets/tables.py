"""One asset per table, made from the stages and the contracts, and the snapshot at the end."""

from collections.abc import Iterator

import dagster as dg

from scorelake.analysis.notices import report_new_drift, reporting_failure
from scorelake.errors import ContractError
from scorelake.schemas import contract

from .metadata import snapshot_metadata, table_metadata, table_schema
from .names import Names
from .stages import STAGES, Stage

CONTRACT_CHECK = "meets_contract"
VIEWS = ("attempts",)
"""Their rows were checked as they were read."""

Results = Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]


def lake_assets(names: Names, freshness: dg.FreshnessPolicy | None) -> list[dg.AssetsDefinition]:
    stages = [_stage_assets(stage, names, freshness) for stage in STAGES]
    return [*stages, _snapshot_asset(names, freshness)]


def _stage_assets(
    stage: Stage, names: Names, freshness: dg.FreshnessPolicy | None
) -> dg.AssetsDefinition:
    stored = [table for table in stage.tables if table not in VIEWS]

    @dg.multi_asset(
        name=names.of(stage.name),
        specs=[_spec(stage, table, names, freshness) for table in stage.tables],
        check_specs=[_contract_check(names.key(table)) for table in stored],
        required_resource_keys={names.resource},
        can_subset=True,
    )
    def derive(context: dg.AssetExecutionContext) -> Results:
        build = names.build_in(context)
        checked = {key.asset_key for key in context.selected_asset_check_keys}
        try:
            if not build.is_up_to_date:
                build.progress(stage.activity)
                with reporting_failure(build.project, build.progress):
                    stage.run(build)
        except ContractError as breach:
            if (key := names.key(str(breach.where))) in checked:
                yield _contract_result(key, breach)
            raise
        for table in stage.tables:
            key = names.key(table)
            if key in context.selected_asset_keys:
                with reporting_failure(build.project, build.progress):
                    metadata = table_metadata(build, table)
                yield dg.MaterializeResult(asset_key=key, metadata=metadata)
            if key in checked:
                yield _contract_result(key, None)

    return derive


def _snapshot_asset(names: Names, freshness: dg.FreshnessPolicy | None) -> dg.AssetsDefinition:
    tables = [names.key(table) for stage in STAGES for table in stage.tables]

    @dg.asset(
        key=names.key("snapshot"),
        deps=tables,
        group_name=names.of("publishing"),
        kinds={"duckdb"},
        description="The tables, published together under one manifest and as a DuckDB file.",
        freshness_policy=freshness,
        required_resource_keys={names.resource},
    )
    def snapshot(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        build = names.build_in(context)
        if not build.is_up_to_date:
            build.progress("Publishing")
            with reporting_failure(build.project, build.progress):
                build.publish()
        assert build.snapshot is not None
        report_new_drift(build)
        metadata = snapshot_metadata(build.snapshot)
        if not build.is_up_to_date:
            for table in tables:
                context.log_event(dg.AssetObservation(table, metadata=metadata))
        return dg.MaterializeResult(metadata=metadata)

    return snapshot


def _spec(
    stage: Stage, table: str, names: Names, freshness: dg.FreshnessPolicy | None
) -> dg.AssetSpec:
    return dg.AssetSpec(
        names.key(table),
        deps=[names.key(upstream) for upstream in stage.tables[table]],
        description=contract(table).grain,
        group_name=names.of(stage.name),
        kinds={"parquet"},
        skippable=True,
        freshness_policy=freshness,
        metadata={"dagster/column_schema": table_schema(table)},
    )


def _contract_check(key: dg.AssetKey) -> dg.AssetCheckSpec:
    description = "Columns, types, required values and key are as schemas/tables says."
    return dg.AssetCheckSpec(CONTRACT_CHECK, asset=key, description=description, blocking=True)


def _contract_result(key: dg.AssetKey, breach: ContractError | None) -> dg.AssetCheckResult:
    """The breach may quote a log, so it is no description, which Dagster reads as Markdown."""
    return dg.AssetCheckResult(
        asset_key=key,
        check_name=CONTRACT_CHECK,
        passed=breach is None,
        metadata={"breach": dg.MetadataValue.text(str(breach))} if breach else None,
    )
