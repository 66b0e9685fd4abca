"""The steps as Dagster assets: one for each table, with its contract as a blocking check."""

from collections.abc import Iterator

import dagster as dg

from scorelake.errors import ContractError
from scorelake.lake.staged import StepResult, Table, read_staged, with_result
from scorelake.lake.views import VIEWS
from scorelake.notices.builds import reporting_failure
from scorelake.schemas import contract

from .auditing import expectation_findings, findings
from .comparing import comparisons
from .completeness import validation
from .diagnosing import agent_metrics, contamination_signals, diagnosis
from .drift import drift_audit, editions
from .indexing import indexing
from .ingesting import ingest
from .metadata import table_metadata, table_schema
from .names import Names
from .scoring import attempts, model_facts, scoring
from .step import Step

STEPS = (
    ingest,
    validation,
    scoring,
    attempts,
    model_facts,
    editions,
    drift_audit,
    comparisons,
    agent_metrics,
    indexing,
    diagnosis,
    contamination_signals,
    expectation_findings,
    findings,
)
CONTRACT_CHECK = "meets_contract"
TABLE = dg.PythonObjectDagsterType(Table, name="ScorelakeTable")


def step_assets(
    step: Step, names: Names, freshness: dg.FreshnessPolicy | None
) -> dg.AssetsDefinition:
    """Any one of its tables can be selected, and they are still written together."""
    named = [table for table in step.reads if table in step.parameters]
    others = [table for table in step.reads if table not in named]
    public = [table for table in step.writes if not contract(table).is_internal]

    @dg.multi_asset(
        name=names.of(step.name),
        ins={table: dg.AssetIn(names.key(table), dagster_type=TABLE) for table in named},
        deps=list(map(names.key, others)),
        outs={table: _out(step, table, names, freshness) for table in step.writes},
        internal_asset_deps={
            table: set(map(names.key, step.upstream_of(table))) for table in step.writes
        },
        check_specs=[_contract_check(names.key(table)) for table in public if table not in VIEWS],
        required_resource_keys={names.resource},
        can_subset=True,
    )
    def derive(
        context: dg.AssetExecutionContext, **inputs: Table
    ) -> Iterator[dg.MaterializeResult[StepResult] | dg.AssetCheckResult]:
        build = names.build_in(context)
        checked = {key.asset_key for key in context.selected_asset_check_keys}
        try:
            with reporting_failure(build.project, build.progress):
                staged = read_staged(build.project.store)
                inputs |= {table: staged.table(table) for table in others}
                result = step.result(build, staged, inputs)
        except ContractError as breach:
            if (key := names.key(str(breach.where))) in checked:
                yield _contract_result(key, breach)
            raise
        staged = with_result(staged, result)
        build.prepare_to_publish(staged)
        for table in step.writes:
            key = names.key(table)
            if key in context.selected_asset_keys:
                yield dg.MaterializeResult(
                    asset_key=key,
                    value=result,
                    data_version=dg.DataVersion(staged.table(table).version),
                    metadata=table_metadata(build, staged, table),
                )
            if key in checked:
                yield _contract_result(key, None)

    return derive


def _out(step: Step, table: str, names: Names, freshness: dg.FreshnessPolicy | None) -> dg.AssetOut:
    return dg.AssetOut(
        key=names.key(table),
        description=contract(table).grain,
        group_name=names.of(step.group),
        kinds={"parquet"},
        is_required=False,
        io_manager_key=names.io_manager,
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
