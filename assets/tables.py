"""One asset per table, made from the stages and the contracts, and the snapshot at the end."""

from collections.abc import Iterator

import dagster as dg

from scorelake.errors import ContractError
from scorelake.lake.build import Build
from scorelake.schemas import contract

from .stages import STAGES, Stage

CONTRACT_CHECK = "meets_contract"
VIEWS = ("attempts",)
"""Their rows were checked as they were read."""

Results = Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]


def stage_assets(stage: Stage) -> dg.AssetsDefinition:
    @dg.multi_asset(
        name=stage.name,
        specs=[_spec(stage, table) for table in stage.tables],
        check_specs=[_contract_check(table) for table in stage.tables if table not in VIEWS],
        can_subset=True,
    )
    def derive(context: dg.AssetExecutionContext, build: dg.ResourceParam[Build]) -> Results:
        checked = {key.asset_key.to_user_string() for key in context.selected_asset_check_keys}
        try:
            if not build.is_up_to_date:
                build.progress(stage.activity)
                stage.run(build)
        except ContractError as breach:
            if breach.where in checked:
                yield _contract_result(str(breach.where), breach)
            raise
        for table in stage.tables:
            if dg.AssetKey(table) in context.selected_asset_keys:
                (n_rows,) = build.draft.tables.column(f"select count(*) from {table}")
                yield dg.MaterializeResult(asset_key=table, metadata={"dagster/row_count": n_rows})
            if table in checked:
                yield _contract_result(table, None)

    return derive


@dg.asset(
    deps=[table for stage in STAGES for table in stage.tables],
    group_name="publishing",
    kinds={"duckdb"},
    description="The tables, published together under one manifest and as lake/scorelake.duckdb.",
)
def snapshot(build: dg.ResourceParam[Build]) -> dg.MaterializeResult[None]:
    if not build.is_up_to_date:
        build.progress("Publishing")
        build.publish()
    assert build.snapshot is not None
    return dg.MaterializeResult(
        metadata={"snapshot_id": build.snapshot.snapshot_id, "number": build.snapshot.number}
    )


def _spec(stage: Stage, table: str) -> dg.AssetSpec:
    terms = contract(table)
    columns = [
        dg.TableColumn(name, column.type, column.doc) for name, column in terms.columns.items()
    ]
    return dg.AssetSpec(
        table,
        deps=stage.tables[table],
        description=terms.grain,
        group_name=stage.name,
        kinds={"parquet"},
        skippable=True,
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
    )


def _contract_check(table: str) -> dg.AssetCheckSpec:
    description = "Columns, types, required values and key are as schemas/tables says."
    return dg.AssetCheckSpec(CONTRACT_CHECK, asset=table, description=description, blocking=True)


def _contract_result(table: str, breach: ContractError | None) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        asset_key=table,
        check_name=CONTRACT_CHECK,
        passed=breach is None,
        description=str(breach) if breach else None,
    )


ASSETS = [*map(stage_assets, STAGES), snapshot]
