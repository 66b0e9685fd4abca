"""The output's shape. Version 3 lists rows; in version 2 only the table places them."""

from collections import defaultdict
from typing import Any

import msgspec
from msgspec.structs import replace

from scorelake.readers.item_checks import Count


class Shape(msgspec.Struct, rename="camel"):
    pass


class Usage(Shape):
    prompt: Count | None = None
    completion: Count | None = None
    cached: Count | None = None


class Response(Shape):
    output: Any = None
    cached: bool | None = None
    token_usage: Usage | None = None
    finish_reason: str | None = None


class Provider(Shape):
    id: str | None = None
    label: str | None = None


class Case(Shape):
    vars: dict[str, Any] | None = None
    assertions: list[dict[str, Any]] | None = msgspec.field(name="assert", default=None)


class Graded(Shape):
    score: float | None = None
    named_scores: dict[str, float | None] | None = None
    failure_reason: int | None = None
    grading_result: Any = None
    latency_ms: float | None = None
    cost: float | None = None


class Row(Graded):
    success: bool | None = None
    prompt_idx: int | None = None
    test_idx: int = 0
    provider: Provider | None = None
    test_case: Case | None = None
    vars: dict[str, Any] | None = None
    response: Response | None = None


class Cell(Graded):
    passed: bool | None = msgspec.field(name="pass", default=None)
    text: Any = None
    token_usage: Usage | None = None


class Totals(Shape):
    score: float | None = None
    test_pass_count: Count = 0
    test_fail_count: Count = 0
    test_error_count: Count = 0

    @property
    def n_rows(self) -> int:
        return self.test_pass_count + self.test_fail_count + self.test_error_count


class Column(Shape):
    raw: str = ""
    provider: str | None = None
    metrics: Totals | None = None


class Head(Shape):
    prompts: list[Column]
    vars: list[str] = []


class TableRow(Shape):
    outputs: list[Cell | None]
    vars: list[Any] = []
    test: Case | None = None


class Table(Shape):
    head: Head
    body: list[TableRow]


class Summary(Shape):
    results: list[Row]
    timestamp: str | None = None
    prompts: list[Column] = []
    table: Table | None = None

    def columns(self) -> list[tuple[Column, list[Row]]]:
        """Each with its rows, in the order of the tests."""
        rows = defaultdict(list)
        listed = _rows_of(self.table) if self.table else self.results
        for row in sorted(listed, key=lambda row: row.test_idx):
            rows[row.prompt_idx].append(row)
        columns = self.table.head.prompts if self.table else self.prompts
        return [(column, rows[position]) for position, column in enumerate(columns)]


class Config(Shape):
    description: str | None = None
    providers: Any = None


class About(Shape):
    promptfoo_version: str | None = None


class Output(Shape):
    results: Summary
    eval_id: str | None = None
    config: Config | None = None
    metadata: About | None = None


def _rows_of(table: Table) -> list[Row]:
    rows = []
    for test_idx, line in enumerate(table.body):
        variables = dict(zip(table.head.vars, line.vars, strict=False))
        for prompt_idx, cell in enumerate(line.outputs):
            if cell is None:
                continue
            usage = cell.token_usage or Usage()
            row = Row(
                success=cell.passed,
                prompt_idx=prompt_idx,
                test_idx=test_idx,
                test_case=line.test,
                vars=variables,
                response=Response(cell.text, bool(usage.cached), usage),
            )
            graded = {name: getattr(cell, name) for name in Graded.__struct_fields__}
            rows.append(replace(row, **graded))
    return rows
