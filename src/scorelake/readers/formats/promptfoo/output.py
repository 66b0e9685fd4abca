"""The output's shape. Version 3 lists rows; in version 2 only the table places them."""

import re
from collections import defaultdict
from typing import Any

import msgspec
from msgspec.structs import replace

from scorelake.readers.trees import as_tree
from scorelake.readers.values import Count

PROMPT_STRIPPED = "[prompt stripped]"
OUTPUT_STRIPPED = "[output stripped]"
FILE_BEFORE_LABEL = re.compile(r"^\S+\.\w+: ")


class Shape(msgspec.Struct, rename="camel"):
    pass


class Usage(Shape):
    prompt: Count | None = None
    completion: Count | None = None
    cached: Count | None = None


class Response(Shape):
    output: Any = None
    error: Any = None
    cached: bool | None = None
    token_usage: Usage | None = None
    finish_reason: str | None = None


class Provider(Shape):
    id: str | None = None
    label: str | None = None
    config: Any = None


class Case(Shape):
    vars: dict[str, Any] | None = None
    assertions: list[dict[str, Any]] | None = msgspec.field(name="assert", default=None)
    options: dict[str, Any] | None = None
    threshold: Any = None
    metadata: Any = None


class Graded(Shape):
    score: float | None = None
    named_scores: dict[str, float | None] | None = None
    failure_reason: int | None = None
    grading_result: Any = None
    latency_ms: float | None = None
    cost: float | None = None
    prompt: Any = None


class Row(Graded):
    success: bool | None = None
    prompt_idx: int | None = None
    test_idx: int = 0
    provider: Provider | None = None
    test_case: Case | None = None
    vars: dict[str, Any] | None = None
    response: Response | None = None

    @property
    def sent(self) -> str | None:
        """The rendered prompt."""
        text = self.prompt.get("raw") if isinstance(self.prompt, dict) else self.prompt
        return text if text and isinstance(text, str) and text != PROMPT_STRIPPED else None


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
    id: Any = None
    label: Any = None
    config: Any = None

    @property
    def template(self) -> str:
        """Where it was stripped, its label stands in, which by default repeats it."""
        if self.raw != PROMPT_STRIPPED:
            return self.raw
        if self.label and self.label != PROMPT_STRIPPED:
            return FILE_BEFORE_LABEL.sub("", str(self.label))
        return str(self.id or self.raw)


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


class About(Shape):
    promptfoo_version: str | None = None
    node_version: Any = None


class Output(Shape):
    results: Summary
    eval_id: str | None = None
    config: dict[str, Any] | None = None
    metadata: About | None = None
    runtime_options: dict[str, Any] | None = None
    vars: Any = None

    @property
    def repeat(self) -> int:
        config = self.config or {}
        places = (
            self.runtime_options,
            config.get("commandLineOptions"),
            config.get("evaluateOptions"),
        )
        counts = (as_tree(place).get("repeat") for place in places)
        return next((count for count in counts if isinstance(count, int) and count > 0), 1)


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
                response=Response(cell.text, cached=bool(usage.cached), token_usage=usage),
            )
            graded = {name: getattr(cell, name) for name in Graded.__struct_fields__}
            rows.append(replace(row, **graded))
    return rows
