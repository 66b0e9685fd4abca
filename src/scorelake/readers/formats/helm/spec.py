"""`run_spec.json`: what was run, and how."""

from typing import Any

import msgspec

from scorelake.readers.configs import describe, describe_call, text_or_none
from scorelake.readers.trials import unlogged_fields
from scorelake.readers.values import Count
from scorelake.schemas import Metadata

NOT_IN_FORMAT = unlogged_fields(
    "model_version",
    "benchmark_version",
    "tool_rules",
    "max_input_length",
    "max_execution_time",
    "failure_handling",
    "seed",
    "harness_version",
)


class ClassSpec(msgspec.Struct):
    class_name: str
    args: dict[str, Any] = {}

    def described(self) -> str:
        return describe_call(self.class_name.rpartition(".")[2], self.args)


class Adapter(msgspec.Struct):
    method: str = ""
    model: str | None = None
    model_deployment: str | None = None
    global_prefix: str = ""
    global_suffix: str = ""
    instructions: str = ""
    input_prefix: str = ""
    input_suffix: str = ""
    output_prefix: str = ""
    output_suffix: str = ""
    max_train_instances: int | None = None
    num_train_trials: Count | None = None
    num_outputs: int | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    stop_sequences: list[str] = []

    def pick(self, *names: str) -> dict[str, object]:
        return {name: getattr(self, name) for name in names}


class RunSpec(msgspec.Struct):
    """Run ids are made from these fields, so neither it nor its parts can gain one."""

    name: str
    scenario_spec: ClassSpec
    adapter_spec: Adapter
    metric_specs: list[ClassSpec] = []


def metadata_of(spec: RunSpec) -> Metadata:
    adapter = spec.adapter_spec
    prompt = adapter.pick(
        "method", "instructions", "input_prefix", "input_suffix", "output_prefix", "output_suffix"
    )
    sampling = adapter.pick("temperature", "max_tokens", "stop_sequences", "num_outputs")
    return Metadata(
        task_set=spec.scenario_spec.described(),
        prompt=describe(prompt),
        scoring_method="; ".join(each.described() for each in spec.metric_specs) or None,
        repeats=text_or_none(adapter.num_train_trials),
        sampling_settings=describe(sampling),
        harness="helm",
        shots=text_or_none(adapter.max_train_instances),
        system_prompt=describe(adapter.pick("global_prefix", "global_suffix")) or "none",
    )
