"""Makes an expectation of an entry in a suite, unless it would be misapplied and so could pass."""

from collections.abc import Iterator
from typing import Any

from scorelake.errors import SettingsError, suggest
from scorelake.lake.suite_files import ExpectationEntry, SuiteFile
from scorelake.readers.values import time_from_iso
from scorelake.schemas import contract

from .expectations import great_expectations

BOUNDS = ("min_value", "max_value")
FOR_LISTS = ("_null", "_to_exist")
IN_SETS = {"VARCHAR": str, "BIGINT": int | float, "DOUBLE": int | float, "BOOLEAN": int}


def expectation_of(suite: SuiteFile, entry: ExpectationEntry) -> Any:
    """Great Expectations itself would leave a faulty one out of the suite."""
    registry = great_expectations().expectations.registry
    known = registry.list_registered_expectation_implementations()
    if entry.type not in known:
        fix = suggest(entry.type, known, "expectations")
        raise SettingsError(f"has the unknown expectation {entry.type!r}.", suite.path, fix)
    types = {name: column.type for name, column in contract(suite.table).columns.items()}
    kind = types.get(str(entry.column).lower())
    try:
        _refuse_misfits(entry, kind, types)
        kwargs = entry.kwargs | (_as_times(entry.kwargs) if kind == "TIMESTAMP" else {})
        return registry.get_expectation_impl(entry.type)(**kwargs)
    except Exception as error:
        what = f"{entry.type} cannot be used: {' '.join(str(error).split())}"
        raise SettingsError(what, suite.path, "Mend its `kwargs`.") from None


def _as_times(kwargs: dict[str, Any]) -> dict[str, object]:
    """The tables hold times in UTC with no zone, and cannot compare them with others."""
    written = {name: kwargs[name] for name in BOUNDS if isinstance(kwargs.get(name), str)}
    return {name: time_from_iso(text) or text for name, text in written.items()}


def _refuse_misfits(entry: ExpectationEntry, kind: str | None, types: dict[str, Any]) -> None:
    if kind and kind.endswith("[]") and not entry.type.endswith(FOR_LISTS):
        raise ValueError(f"{entry.column} holds lists, which can only be tested for null.")
    values = entry.kwargs.get("value_set")
    if kind and isinstance(values, list):
        for value in values:
            if value is not None and not isinstance(value, IN_SETS.get(kind, ())):
                raise ValueError(f"{value!r} cannot be matched in {entry.column}, which is {kind}.")
    condition = entry.kwargs.get("row_condition")
    if isinstance(condition, str) and condition.count("col(") > 1:
        raise ValueError("only the first col(...) would apply. Use the condition_parser pandas.")
    for column, operator in _comparisons(condition):
        if types.get(column) == "TIMESTAMP" and operator not in ("<", "<=", ">", ">="):
            raise ValueError(f"a condition can compare {column} only with < and >.")


def _comparisons(condition: Any) -> Iterator[tuple[str, str]]:
    if isinstance(condition, dict):
        if "operator" in condition:
            yield condition["column"]["name"], condition["operator"]
        for part in condition.get("conditions", ()):
            yield from _comparisons(part)
