"""A log's header: the task, the plan that solved it, and the scores that Inspect reported."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from scorelake.readers.configs import describe, describe_call, harmless, text_or_none
from scorelake.readers.values import time_from_iso
from scorelake.schemas import Attempt, Ending, LoggedMetric, LoggedRun, Metadata, fingerprint

PROMPT_SOLVERS = (
    "system_message",
    "user_message",
    "assistant_message",
    "prompt_template",
    "chain_of_thought",
    "multiple_choice",
)
PLAIN_SOLVERS = (*PROMPT_SOLVERS, "generate", "use_tools")
SAMPLING_KEYS = (
    "temperature",
    "top_p",
    "top_k",
    "max_tokens",
    "stop_seqs",
    "best_of",
    "num_choices",
    "frequency_penalty",
    "presence_penalty",
    "logit_bias",
    "effort",
    "reasoning_effort",
    "reasoning_tokens",
    "verbosity",
)
ENDINGS = {"success": Ending.FINISHED, "error": Ending.ERROR, "cancelled": Ending.CANCELLED}
NOT_IN_FORMAT = (
    "task_category",
    "public_share",
    "max_input_length",
    "scorer_version",
    "context_strategy",
)


class Dataset(msgspec.Struct):
    name: str | None = None
    samples: int | None = None
    sample_ids: list[int | str] | None = None


class DeclaredScorer(msgspec.Struct):
    name: str
    options: dict[str, Any] | None = None
    metrics: Any = None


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
    task_id: str | None = None
    created: str | None = None
    task_version: int | float | str = 0
    task_args: dict[str, Any] = {}
    dataset: Dataset = msgspec.field(default_factory=Dataset)
    model_args: dict[str, Any] = {}
    model_generate_config: dict[str, Any] = {}
    model_roles: dict[str, Any] | None = None
    config: RunConfig = msgspec.field(default_factory=RunConfig)
    packages: dict[str, str] = {}
    metadata: dict[str, Any] | None = None
    scorers: list[DeclaredScorer] | None = None
    metrics: Any = None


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
    config: dict[str, Any] = {}


class ReportedMetric(msgspec.Struct):
    value: Any = None
    params: dict[str, Any] = {}


class ReportedScore(msgspec.Struct):
    name: str
    scorer: str | None = None
    reducer: str | None = None
    params: dict[str, Any] = {}
    metrics: dict[str, ReportedMetric] = {}


class Headline(msgspec.Struct):
    score: str | None = None
    metric: str | None = None


class Results(msgspec.Struct):
    total_samples: int | None = None
    scores: list[ReportedScore] = []
    headline: Headline | None = None


class Header(msgspec.Struct):
    eval: Eval
    status: str | None = None
    plan: Plan = msgspec.field(default_factory=Plan)
    results: Results | None = None

    def reported_scores(self) -> list[ReportedScore]:
        return self.results.scores if self.results else []

    def cluster_key(self) -> str | None:
        """The metadata field by which the task asked for clustered standard errors."""
        reported = [score.metrics.get("stderr") for score in self.reported_scores()]
        declared = [self.eval.metrics, *(scorer.metrics for scorer in self.eval.scorers or [])]
        options = [metric.params for metric in reported if metric] + list(_mappings_in(declared))
        keys = (option.get("cluster") for option in options)
        return next((key for key in keys if isinstance(key, str)), None)


def logged_run(
    header: Header,
    metrics: Sequence[LoggedMetric],
    attempts: Sequence[Attempt],
    served_model: str | None,
) -> LoggedRun:
    spec = header.eval
    epochs = max(spec.config.epochs or 1, 1)
    total = header.results.total_samples if header.results else None
    metadata = _metadata(header, metrics, served_model)
    # The scores take part, so that a log which is scored again becomes a run of its own.
    scores = [(metric.metric, metric.reported_value) for metric in metrics]
    values = [attempt.value for attempt in attempts]
    defaults = {
        "benchmark_version": spec.task_version == 0,
        "sampling_settings": metadata.sampling_settings == "provider defaults",
    }
    task_args = {f"task_args.{name}": value for name, value in harmless(spec.task_args).items()}
    return LoggedRun(
        run_id=fingerprint(
            "inspect",
            spec.task_id,
            spec.created,
            spec.model,
            spec.task,
            header.status,
            scores,
            values,
        ),
        model=spec.model,
        benchmark=spec.task,
        metadata=metadata,
        metrics=metrics,
        attempts=attempts,
        ending=ENDINGS.get(header.status or "", Ending.KILLED),
        started_at=time_from_iso(spec.created),
        n_planned=total // epochs if total else len(spec.dataset.sample_ids or []) or None,
        attempts_per_item=epochs,
        n_dataset=spec.dataset.samples,
        defaulted=[name for name, is_default in defaults.items() if is_default],
        not_in_format=NOT_IN_FORMAT,
        details=harmless(spec.model_args) | task_args,
    )


def _metadata(header: Header, metrics: Sequence[LoggedMetric], served: str | None) -> Metadata:
    spec, config, steps = header.eval, header.eval.config, header.plan.steps
    generation = spec.model_generate_config | header.plan.config
    sampling = {key: generation.get(key) for key in SAMPLING_KEYS}
    for step in steps:
        if step.name in PLAIN_SOLVERS:
            sampling |= {key: value for key, value in step.chosen().items() if key in SAMPLING_KEYS}
    failures = {"fail_on_error": config.fail_on_error, "retry_on_error": config.retry_on_error}
    times = {"time_limit": config.time_limit, "working_limit": config.working_limit}
    limits = {
        "message_limit": config.message_limit,
        "token_limit": config.token_limit,
        "cost_limit": config.cost_limit,
    }
    scorers = dict.fromkeys(metric.scorer for metric in metrics if metric.scorer)
    return Metadata(
        model_version=served,
        benchmark_version=str(spec.task_version),
        task_set=describe({"dataset": spec.dataset.name}),
        prompt=_prompt(steps),
        tool_rules=_tools(steps),
        max_execution_time=describe(times) or "unlimited",
        failure_handling=describe(failures),
        scoring_method="; ".join(scorers) or None,
        repeats=str(config.epochs or 1),
        seed=text_or_none(generation.get("seed")),
        sampling_settings=describe(sampling) or "provider defaults",
        harness="inspect",
        harness_version=spec.packages.get("inspect_ai"),
        context_strategy=text_or_none((spec.metadata or {}).get("context_strategy")),
        scaffold=_scaffold(steps),
        system_prompt=text_or_none(generation.get("system_message")) or "none",
        limits=describe(limits) or "none",
    )


def _prompt(steps: list[Step]) -> str | None:
    """A custom solver may hold a prompt of its own, so with only those the prompt is unknown."""
    calls = []
    for step in steps:
        if step.name in PROMPT_SOLVERS:
            wording = {k: v for k, v in step.chosen().items() if k not in SAMPLING_KEYS}
            calls.append(describe_call(step.name, wording))
    if calls:
        return " > ".join(calls)
    return "the input as it is" if steps and _are_plain(steps) else None


def _scaffold(steps: list[Step]) -> str | None:
    custom = [step for step in steps if step.name not in PLAIN_SOLVERS]
    calls = [describe_call(step.name, _without_tools(step.chosen())) for step in custom]
    return " > ".join(calls) or ("generate" if steps else None)


def _without_tools(params: dict[str, Any]) -> dict[str, Any]:
    """A tool's own parameters hold ids that differ on every run. Tools are compared by name."""
    return {name: value for name, value in params.items() if not _tool_names(value)}


def _tools(steps: list[Step]) -> str | None:
    names = _tool_names([step.params for step in steps])
    if names:
        return ", ".join(sorted(names))
    return "no tools" if steps and _are_plain(steps) else None


def _tool_names(value: object) -> set[str]:
    return {str(entry.get("name")) for entry in _mappings_in(value) if entry.get("type") == "tool"}


def _are_plain(steps: list[Step]) -> bool:
    return all(step.name in PLAIN_SOLVERS for step in steps)


def _mappings_in(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for element in value:
            yield from _mappings_in(element)
