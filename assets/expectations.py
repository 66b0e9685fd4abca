"""Runs a suite from `schemas/suites` through Great Expectations."""

import os
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

import polars as pl

from scorelake.errors import ContractError
from scorelake.schemas import Rule, Suite


def great_expectations() -> ModuleType:
    """Takes seconds, which loading the definitions must not."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    return import_module("great_expectations")


def failures(suite: Suite, frame: pl.DataFrame) -> Iterator[tuple[Rule, list[int]]]:
    """Each rule with the positions of the rows that fail it."""
    if frame.is_empty():
        return
    gx = great_expectations()
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    asset = context.data_sources.add_pandas("scorelake").add_dataframe_asset("runs")
    batch = asset.add_batch_definition_whole_dataframe("all").get_batch(
        {"dataframe": frame.to_pandas().astype(object)}
    )
    rules = suite.rules
    expectations = [
        getattr(gx.expectations, rule.expectation)(
            column=rule.column, meta={"rule": number}, **rule.kwargs
        )
        for number, rule in enumerate(rules)
    ]
    validation = batch.validate(
        gx.ExpectationSuite(suite.name, expectations), result_format="COMPLETE"
    )
    for result in validation.results:  # not in the suite's order
        rule = rules[result.expectation_config.meta["rule"]]
        rows = result.result.get("unexpected_index_list")
        if rows is None and not result.success:  # such as a missing column, which names no rows
            what = f"could not apply {rule.expectation} to {rule.column}."
            raise ContractError(what, where="completeness")
        yield rule, sorted(rows or [])
