"""A log's header: the task, the plan that solved it, and the scores that Inspect reported."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from scorelake.readers.files import shaped

GRADER = "grader"
PROMPT_SOLVERS = (
    "system_message",
    "user_message",
    "assistant_message",
    "prompt_template",
    "chain_of_thought",
    "multiple_choice",
)
PLAIN_SOLVERS = (*PROMPT_SOLVERS, "generate", "use_tools")


class Dataset(msgspec.Struct):
    name: str | None = None
    samples: int | None = None
    sample_ids: list[int | str] | None = None


class DeclaredScorer(msgspec.Struct):
    name: str
    options: dict[str, Any] | None = None
    metrics: Any = None
    score_name: str | None = None

    @property
    def short_name(self) -> str:
        return self.name.split("/")[-1]


class RunConfig(msgspec.Struct):
    epochs: int | None = None
    fail_on_error: bool | float | None = None
    retry_on_error: int | None = None
    message_limit: int | None = None
    token_limit: Any = None
    cost_limit: float | None = None
    time_limit: float | None = None
    working_limit: float | None = None


class Eval(msgspec.Struct):
    task: str
    model: str
    run_id: str | None = None
    task_id: str | None = None
    created: str | None = None
    task_version: int | float | str = 0
    task_args: dict[str, Any] = {}
    task_args_passed: dict[str, Any] | None = None
    dataset: Dataset = msgspec.field(default_factory=Dataset)
    model_args: dict[str, Any] = {}
    model_generate_config: dict[str, Any] = {}
    model_roles: dict[str, Any] | None = None
    config: RunConfig = msgspec.field(default_factory=RunConfig)
    packages: dict[str, str] = {}
    metadata: dict[str, Any] | None = None
    scorers: list[DeclaredScorer] | None = None
    metrics: Any = None

    def metric_declarations(self) -> Iterator[dict[str, Any]]:
        return mappings_in([self.metrics, *(scorer.metrics for scorer in self.scorers or [])])

    @property
    def grader_model(self) -> object:
        grader = (self.model_roles or {}).get(GRADER)
        return grader.get("model") if isinstance(grader, dict) else None


class Step(msgspec.Struct):
    solver: str
    params: dict[str, Any] = {}
    params_passed: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        return self.solver.removeprefix("inspect_ai/")

    def chosen(self) -> dict[str, Any]:
        """Newer logs spell out every default in `params`, and older ones do not."""
        passed = self.params if self.params_passed is None else self.params_passed
        return {name: value for name, value in passed.items() if value is not False}


class Plan(msgspec.Struct):
    steps: list[Step] = []
    finish: Step | None = None
    config: dict[str, Any] = {}


class ReportedMetric(msgspec.Struct):
    name: str | None = None
    group: str | None = None
    """For one of several values that a metric returned, the metric's name."""
    value: Any = None
    params: dict[str, Any] = {}


class ReportedScore(msgspec.Struct):
    name: str
    scorer: str | None = None
    reducer: str | None = None
    params: dict[str, Any] = {}
    metrics: dict[str, ReportedMetric] = {}


class Headline(msgspec.Struct):
    scorer: str | None = None
    score: str | None = None
    metric: str | None = None
    reducer: str | None = None


class EarlyStop(msgspec.Struct):
    id: int | str


class EarlyStopping(msgspec.Struct):
    manager: str | None = None
    early_stops: list[EarlyStop] = []


class Results(msgspec.Struct):
    total_samples: int | None = None
    scores: list[ReportedScore] = []
    headline: Headline | None = None
    early_stopping: EarlyStopping | None = None


class Update(msgspec.Struct):
    config: str
    name: str
    value: Any = None
    cleared: bool = False


class ConfigUpdate(msgspec.Struct):
    """Settings that an operator changed while the run went on."""

    changes: list[Update] = []


class WrittenHeader(msgspec.Struct):
    """With every key of the configuration, known or not."""

    eval: dict[str, Any] = {}
    status: str | None = None
    plan: dict[str, Any] = {}
    results: dict[str, Any] | None = None
    config_updates: list[dict[str, Any]] | None = None


class Header(msgspec.Struct):
    eval: Eval
    status: str | None = None
    plan: Plan = msgspec.field(default_factory=Plan)
    results: Results | None = None
    config_updates: list[ConfigUpdate] | None = None
    written: WrittenHeader = msgspec.field(default_factory=WrittenHeader)

    def reported_scores(self) -> list[ReportedScore]:
        return self.results.scores if self.results else []

    def cluster_key(self) -> str | None:
        """The metadata field by which the task asked for clustered standard errors."""
        reported = [score.metrics.get("stderr") for score in self.reported_scores()]
        options = [*(each.params for each in reported if each), *self.eval.metric_declarations()]
        keys = (option.get("cluster") for option in options)
        return next((key for key in keys if isinstance(key, str)), None)


def header_of(written: WrittenHeader) -> Header:
    parts = {name: getattr(written, name) for name in WrittenHeader.__struct_fields__}
    return msgspec.structs.replace(shaped(parts, Header), written=WrittenHeader(**parts))


def are_plain(steps: Sequence[Step]) -> bool:
    return bool(steps) and all(step.name in PLAIN_SOLVERS for step in steps)


def tools_in(value: object) -> dict[str, dict[str, Any]]:
    """By name."""
    tools = (each for each in mappings_in(value) if each.get("type") == "tool")
    return {str(each.get("name")): each for each in tools}


def numbered(names: Sequence[str]) -> Iterator[str]:
    """As Inspect names a scorer that is used again: `match`, `match1`."""
    seen: Counter[str] = Counter()
    for name in names:
        yield f"{name}{seen[name] or ''}"
        seen[name] += 1


def unnumbered(name: str) -> str:
    return name.rstrip("0123456789")


def mappings_in(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for element in value:
            yield from mappings_in(element)
