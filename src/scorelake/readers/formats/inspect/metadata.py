"""A run's evaluation record, in words. Stored lakes hold this text, so it must stay as it is."""

from collections.abc import Sequence
from typing import Any

from scorelake.readers.configs import describe, describe_call, text_or_none
from scorelake.readers.formats.inspect.header import (
    PLAIN_SOLVERS,
    PROMPT_SOLVERS,
    Header,
    Step,
    are_plain,
    tools_in,
)
from scorelake.schemas import LoggedMetric, Metadata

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


def run_metadata(header: Header, metrics: Sequence[LoggedMetric], served: str | None) -> Metadata:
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
    return Metadata(
        model_version=served,
        benchmark_version=str(spec.task_version),
        task_set=describe({"dataset": spec.dataset.name}),
        prompt=_prompt(steps),
        tool_rules=_tools(steps),
        max_execution_time=describe(times) or "unlimited",
        failure_handling=describe(failures),
        scoring_method=scoring_method(metrics),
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


def scoring_method(metrics: Sequence[LoggedMetric]) -> str | None:
    scorers = [metric.scorer for metric in metrics if metric.scorer and not metric.is_auxiliary]
    return "; ".join(dict.fromkeys(scorers)) or None


def _prompt(steps: list[Step]) -> str | None:
    """A custom solver may hold a prompt of its own, so with only those the prompt is unknown."""
    calls = []
    for step in steps:
        if step.name in PROMPT_SOLVERS:
            wording = {k: v for k, v in step.chosen().items() if k not in SAMPLING_KEYS}
            calls.append(describe_call(step.name, wording))
    if calls:
        return " > ".join(calls)
    return "the input as it is" if are_plain(steps) else None


def _scaffold(steps: list[Step]) -> str | None:
    custom = [step for step in steps if step.name not in PLAIN_SOLVERS]
    calls = [describe_call(step.name, without_tools(step.chosen())) for step in custom]
    return " > ".join(calls) or ("generate" if steps else None)


def without_tools(params: dict[str, Any]) -> dict[str, Any]:
    """A tool's own parameters hold ids that differ on every run. Tools are compared by name."""
    return {name: value for name, value in params.items() if not tools_in(value)}


def _tools(steps: list[Step]) -> str | None:
    if tools := tools_in([step.params for step in steps]):
        return ", ".join(sorted(tools))
    return "no tools" if are_plain(steps) else None
