"""The shape of the results file: what was run, how, and the scores that the harness reported."""

import re
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from scorelake.readers.configs import text_or_none
from scorelake.readers.trees import as_list

NOT_METRICS = ("alias", "name", "sample_len", "sample_count", "samples")
NO_FILTER = "none"
PASS_OR_FAIL = re.compile(r"(.+_)?acc(_norm|_mutual_info)?|exact_match|em|mc1|math_verify")
FUNCTION = re.compile(r"\b(?:def|function) (\w+)")
NAMING_ARGUMENTS = ("peft", "delta", "pretrained", "model", "path", "engine")
LENGTH_ARGUMENTS = ("max_length", "max_model_len")
MADE_UP_NAME = re.compile(r"[a-z0-9]{8}")


class Filter(msgspec.Struct):
    name: str
    filter: Any = None


class TaskConfig(msgspec.Struct):
    group: str | list[str] | None = None
    dataset_path: str | None = None
    dataset_name: str | None = None
    test_split: str | None = None
    validation_split: str | None = None
    description: Any = None
    doc_to_text: Any = None
    doc_to_choice: Any = None
    doc_to_target: Any = None
    target_delimiter: str = " "
    gen_prefix: Any = None
    process_results: Any = None
    num_fewshot: int | None = None
    fewshot_config: Any = None
    output_type: str | None = None
    generation_kwargs: dict[str, Any] | None = None
    repeats: int | None = None
    metric_list: list[dict[str, Any]] | None = None
    filter_list: list[Filter] | None = None


class RunConfig(msgspec.Struct):
    model: Any = None
    model_args: str | dict[str, Any] | None = None
    model_sha: str | None = None
    model_revision: str | None = None
    model_dtype: str | None = None
    num_fewshot: int | list[int] | None = None
    """Stability AI's fork lists one for each task, in an order that the file does not keep."""
    limit: float | None = None
    batch_size: Any = None
    device: Any = None
    random_seed: int | None = None
    fewshot_seed: int | None = None

    def arguments(self) -> dict[str, Any]:
        if isinstance(self.model_args, dict):
            return self.model_args
        pairs = (pair.partition("=") for pair in (self.model_args or "").split(","))
        return {name.strip(): value.strip() for name, _, value in pairs if value}


class SampleCounts(msgspec.Struct):
    original: int | None = None
    effective: int | None = None


class MetricKey(NamedTuple):
    """`acc,none` in 0.4, and plain `acc` in 0.3."""

    as_written: str
    base: str
    filter: str

    @property
    def name(self) -> str:
        return self.base if self.filter == NO_FILTER else f"{self.base},{self.filter}"


class Results(msgspec.Struct, dict=True):
    results: dict[str, dict[str, Any]]
    versions: dict[str, Any]
    config: RunConfig
    configs: dict[str, TaskConfig] | None = None
    groups: dict[str, Any] = {}
    group_subtasks: dict[str, list[str]] = {}
    n_shot: dict[str, int | None] = msgspec.field(name="n-shot", default={})
    n_samples: dict[str, SampleCounts] = msgspec.field(name="n-samples", default={})
    higher_is_better: dict[str, dict[str, bool | None] | None] = {}
    model_name: str | None = None
    model_source: Any = None
    date: float | None = None
    lm_eval_version: str | None = None
    git_hash: str | None = None
    max_length: Any = None
    system_instruction: str | None = None
    fewshot_as_multiturn: bool | None = None
    chat_template: Any = None
    """Empty where a template was applied that the back end does not show."""
    chat_template_sha: str | None = None

    @cached_property
    def model(self) -> str | None:
        arguments = self.config.arguments()
        name = self.model_name or arguments.get("pretrained") or arguments.get("model")
        return text_or_none(name or self.config.model)

    @property
    def is_unnamed(self) -> bool:
        """lm-eval then makes a name up, from a seed that is the same for every model."""
        if self.config.arguments().keys() & set(NAMING_ARGUMENTS):
            return False
        return self.model_name == "" or bool(MADE_UP_NAME.fullmatch(self.model_name or ""))

    def shots(self, task: str) -> int | None:
        written = self.task_config(task).num_fewshot, self.n_shot.get(task), self.config.num_fewshot
        return next((count for count in written if isinstance(count, int)), None)

    def has_examples_as_turns(self, task: str) -> bool:
        """From Python the switch is on by default, and does nothing without a chat template."""
        is_chat = self.chat_template is not None
        return bool(self.shots(task) and self.fewshot_as_multiturn and is_chat)

    def draws_examples(self, task: str) -> bool:
        """From one stream of random numbers, so an item's depend on which were run before it."""
        examples = self.task_config(task).fewshot_config
        sampler = examples.get("sampler") if isinstance(examples, dict) else None
        return bool(self.shots(task)) and sampler != "first_n"

    def scored_tasks(self) -> list[str]:
        return [task for task in self.results if self.metric_keys(task)]

    def task_config(self, task: str) -> TaskConfig:
        return (self.configs or {}).get(task) or TaskConfig()

    def filters(self, task: str) -> list[str]:
        return [entry.name for entry in self.task_config(task).filter_list or []] or [NO_FILTER]

    def metric_keys(self, task: str) -> list[MetricKey]:
        return self._metric_keys.get(task, [])

    @cached_property
    def _metric_keys(self) -> dict[str, list[MetricKey]]:
        return {task: self._keys_in_row(task) for task in self.results}

    def _keys_in_row(self, task: str) -> list[MetricKey]:
        keys = []
        for key, value in self.results[task].items():
            base, _, filter_name = key.partition(",")
            is_metric = base not in NOT_METRICS and not base.endswith("_stderr")
            # One that the task lists stays a metric when its value is null, so that this shows.
            if is_metric and (isinstance(value, int | float) or self.metric_config(task, base)):
                keys.append(MetricKey(key, base, filter_name or NO_FILTER))
        return keys

    def metric_config(self, task: str, base: str) -> dict[str, Any]:
        listed = self.task_config(task).metric_list or []
        return next((entry for entry in listed if entry.get("metric") == base), {})

    def function_config(self, task: str, base: str) -> dict[str, Any]:
        """A metric that is a function is listed by its source, and names its own results."""
        if self.metric_config(task, base):
            return {}
        listed = self.task_config(task).metric_list or []
        functions = [entry for entry in listed if FUNCTION.search(str(entry.get("metric")))]
        mention = re.compile(rf"(def |[\"']){re.escape(base)}[(\"']")
        naming = [entry for entry in functions if mention.search(str(entry["metric"]))]
        return next(iter(naming or functions), {})

    def aggregation(self, task: str, base: str) -> str | None:
        """A name such as `mean` or `bleu`, or a function's source."""
        entry = self.metric_config(task, base) or self.function_config(task, base)
        implied = "mean" if PASS_OR_FAIL.fullmatch(base) else None
        return text_or_none(entry.get("aggregation") or implied)

    def members(self, task: str, ancestors: tuple[str, ...] = ()) -> list[str]:
        """A group's scored members. One that is only a heading gives way to its own members."""
        listed = self.group_subtasks.get(task) or self._tagged_with(task)
        found = []
        for member in listed:
            if member == task or member in ancestors:
                continue
            is_scored = bool(self.metric_keys(member))
            found += [member] if is_scored else self.members(member, (*ancestors, task))
        return found

    def leaves(self, task: str, ancestors: tuple[str, ...] = ()) -> list[str]:
        lineage = (*ancestors, task)
        members = self.members(task, ancestors)
        return [leaf for member in members for leaf in self.leaves(member, lineage)] or [task]

    def _tagged_with(self, group: str) -> list[str]:
        """Before `group_subtasks` existed, each task named its own groups."""
        if group not in self.groups:
            return []
        configs = (self.configs or {}).items()
        return [task for task, config in configs if group in as_list(config.group)]
