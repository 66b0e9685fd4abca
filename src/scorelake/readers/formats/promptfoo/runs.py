"""A run for each column of the grid."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from scorelake.readers.configs import describe, text_or_none
from scorelake.readers.formats.promptfoo.output import (
    Case,
    Column,
    Config,
    Output,
    Provider,
    Response,
    Row,
    Totals,
    Usage,
)
from scorelake.readers.item_checks import are_fractions
from scorelake.readers.trials import essentials
from scorelake.readers.values import finite, time_from_iso
from scorelake.schemas import (
    Attempt,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    Outcome,
    Severity,
    fingerprint,
)

PASS, SCORE = "pass_rate", "mean_score"
PROVIDER_ERROR = 2
NOT_MODELS = ("http", "ws:", "wss:", "file:", "exec:", "python:", "webhook:")
SAMPLING = (
    "temperature",
    "top_p",
    "top_k",
    "max_tokens",
    "max_completion_tokens",
    "max_output_tokens",
    "reasoning_effort",
    "reasoning",
    "thinking",
    "stop",
    "frequency_penalty",
    "presence_penalty",
)
"""Only these are kept of a provider's `config`, which also holds keys and request bodies."""
NOT_IN_FORMAT = (
    "model_version",
    "benchmark_version",
    "task_category",
    "public_share",
    "max_input_length",
    "max_execution_time",
    "failure_handling",
    "scorer_version",
    "context_strategy",
)


def runs_from(output: Output) -> Iterator[LoggedRun | Finding]:
    columns = [(column, rows) for column, rows in output.results.columns() if rows]
    every_row = [row for _, rows in columns for row in rows]
    tests = fingerprint(sorted({fingerprint(*_content(row)) for row in every_row}))
    benchmark = (output.config or Config()).description or f"promptfoo-{tests[:8]}"
    for position, (column, rows) in enumerate(columns):
        yield _run(output, benchmark, position, column, rows)
    n_unchecked = sum(bool(row.success) and _asserts_nothing(row) for row in every_row)
    if n_unchecked:
        message = (
            f"{n_unchecked:,} of {len(every_row):,} results have no assertion, "
            "and so pass whatever the model said."
        )
        yield Finding(kind="no_assertions", severity=Severity.WARNING, message=message)


def _run(
    output: Output, benchmark: str, position: int, column: Column, rows: Sequence[Row]
) -> LoggedRun:
    items = _items(rows)
    tries = Counter(item.item_id for item in items)
    repeats = min(tries.values())
    values = _values(rows, items)
    totals = column.metrics or Totals()
    n_absent = max(totals.n_rows - len(rows), 0)
    model, config = _provider(output, column, rows[0].provider or Provider())
    kinds = {str(each.get("type")) for row in rows for each in _content(row)[1]}
    return LoggedRun(
        run_id=fingerprint(
            "promptfoo",
            output.eval_id or output.results.timestamp or [essentials(items), values],
            position,
            msgspec.to_builtins(column),
            model,
        ),
        model=model,
        benchmark=benchmark,
        metadata=Metadata(
            scoring_method=", ".join(sorted(kinds)) or None,
            repeats=str(repeats),
            seed=text_or_none(config.get("seed")),
            sampling_settings=describe({name: config.get(name) for name in SAMPLING}),
            harness="promptfoo",
            harness_version=output.metadata.promptfoo_version if output.metadata else None,
            # Prompts are what promptfoo compares, so one is a set-up and not a new revision.
            # It can hold the question itself, so only its hash is kept.
            scaffold=f"prompt {fingerprint(column.raw)}",
        ),
        metrics=[_metric(name, found, totals) for name, found in values.items()],
        attempts=[
            item.replace(metric=name, value=value)
            for name, found in values.items()
            for item, value in zip(items, found, strict=True)
        ],
        started_at=time_from_iso(output.results.timestamp),
        n_planned=len(tries) + n_absent // repeats,
        attempts_per_item=repeats,
        not_in_format=NOT_IN_FORMAT,
        details={"column": str(position)},
    )


def _content(row: Row) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Variables that begin with an underscore are promptfoo's own, and differ between runs."""
    case = row.test_case or Case()
    variables = case.vars or row.vars or {}
    own = {name: value for name, value in variables.items() if not name.startswith("_")}
    return own, case.assertions or []


def _asserts_nothing(row: Row) -> bool:
    """A default test adds assertions that the case may not list, but the grading shows them."""
    grading = row.grading_result if isinstance(row.grading_result, dict) else {}
    is_listed_empty = row.test_case is not None and not row.test_case.assertions
    return is_listed_empty and not grading.get("componentResults")


def _items(rows: Sequence[Row]) -> list[Attempt]:
    """A repeat gets a `testIdx` of its own, so only its content shows that it is one."""
    ids: dict[str, str] = {}
    tries: Counter[str] = Counter()
    items = []
    for row in rows:
        variables, assertions = _content(row)
        item_hash = fingerprint(variables, assertions)
        tries[item_hash] += 1
        response = row.response or Response()
        # A cached reply logs the cache's time and no prompt tokens.
        usage = Usage() if response.cached else response.token_usage or Usage()
        milliseconds = None if response.cached else finite(row.latency_ms)
        items.append(
            Attempt(
                item_id=ids.setdefault(item_hash, str(len(ids))),
                metric="",
                value=None,
                outcome=_outcome(row, response),
                attempt=tries[item_hash],
                item_hash=item_hash,
                input_hash=fingerprint(variables) if variables else None,
                target_hash=fingerprint(assertions),
                output_hash=None if response.output is None else fingerprint(response.output),
                input_tokens=usage.prompt,
                output_tokens=usage.completion,
                seconds=None if milliseconds is None else milliseconds / 1000,
                cost_usd=finite(row.cost),
            )
        )
    return items


def _outcome(row: Row, response: Response) -> Outcome:
    """`error` is no guide, since an ordinary failed assertion fills it too."""
    is_ungraded = row.failure_reason is None and not row.success and row.grading_result is None
    has_no_verdict = is_ungraded and (response.output is None or row.test_case is not None)
    if row.failure_reason == PROVIDER_ERROR or has_no_verdict:
        return Outcome.ERROR
    return Outcome.TRUNCATED if response.finish_reason == "length" else Outcome.SCORED


def _values(rows: Sequence[Row], items: Sequence[Attempt]) -> dict[str, list[float | None]]:
    """By metric, a value for each row. A named score counts only where every test has it."""
    scores = [
        None
        if item.outcome is Outcome.ERROR
        else {**(row.named_scores or {}), PASS: row.success, SCORE: row.score}
        for row, item in zip(rows, items, strict=True)
    ]
    graded = [set(each) for each in scores if each]
    named = sorted(set.intersection(*graded) - {PASS, SCORE}) if graded else []
    return {
        name: [finite(each[name]) if each else None for each in scores]
        for name in (PASS, SCORE, *named)
    }


def _metric(name: str, values: Sequence[float | None], totals: Totals) -> LoggedMetric:
    total = finite({PASS: totals.test_pass_count, SCORE: totals.score}.get(name))
    is_fraction = are_fractions(values)
    return LoggedMetric(
        metric=name,
        reported_value=total / totals.n_rows if total is not None and totals.n_rows else None,
        range_low=0.0 if is_fraction else None,
        range_high=1.0 if is_fraction else None,
        is_binary=name == PASS,
    )


def _provider(
    output: Output, column: Column, logged: Provider
) -> tuple[str | None, Mapping[str, object]]:
    """The model's name and settings. A script or an address goes by its label, if it has one."""
    listed = (output.config or Config()).providers
    entries = [
        entry if isinstance(entry, dict) else {"id": entry}
        for entry in (listed if isinstance(listed, list) else [listed])
    ]
    shown = logged.label or column.provider or logged.id
    fits = [entry for entry in entries if (entry.get("label") or entry.get("id")) == shown]
    candidates = fits or entries
    entry = candidates[0] if len(candidates) == 1 else {}
    name = logged.id or text_or_none(entry.get("id") if fits or not shown else None) or shown
    config = entry.get("config")
    is_labelled_program = name and name.startswith(NOT_MODELS) and shown
    return shown if is_labelled_program else name, config if isinstance(config, dict) else {}
