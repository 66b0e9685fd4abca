"""The results file, in the flat layout of mid-2025 and the nested one that followed."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import msgspec

from scorelake.readers.configs import MEMORY_ADDRESS, describe, describe_call, text_or_none
from scorelake.readers.item_checks import are_fractions
from scorelake.readers.trials import unlogged_fields
from scorelake.readers.values import Count, finite, size_or_none
from scorelake.schemas import LoggedMetric, LoggedRun, Metadata, fingerprint

AVERAGE = ":_average"
PASS_OR_FAIL = re.compile(r"acc(_norm.*)?|p?q?em|exact_match|extractive_match|truthfulqa_mc1")
FRACTIONS = re.compile(r"f1|truthfulqa_mc2|.+_acc|(.+_)?(pass|maj|avg)@.+")
PARAMETERS = re.compile(r"(:|_with_).*", re.DOTALL)
NOT_IN_FORMAT = unlogged_fields("tool_rules", "max_execution_time", "failure_handling")


class ModelConfig(msgspec.Struct):
    model_name: str | None = None
    revision: str | None = None
    dtype: str | None = None
    seed: int | None = None
    max_length: int | None = None
    system_prompt: str | None = None
    generation_parameters: dict[str, Any] | None = None


class General(msgspec.Struct):
    lighteval_sha: str | None = None
    num_fewshot_seeds: Count | None = None
    max_samples: Count | None = None
    start_time: float | None = None
    model_name: str | None = None
    model_sha: str | None = None
    model_dtype: str | None = None
    generation_parameters: dict[str, Any] | None = None
    model_config: ModelConfig | None = None


class MetricConfig(msgspec.Struct):
    """A family of metrics has a list of names, and a mapping in each other field."""

    metric_name: str | list[str]
    higher_is_better: bool | dict[str, Any] | None = None
    sample_level_fn: str | None = None
    corpus_level_fn: str | dict[str, Any] | None = None

    def covers(self, name: str) -> bool:
        names = self.metric_name
        return name == names if isinstance(names, str) else name in names


class TaskConfig(msgspec.Struct):
    prompt_function: str | None = None
    hf_repo: str | None = None
    hf_subset: str | None = None
    hf_revision: str | None = None
    evaluation_splits: list[str] | None = None
    generation_size: int | None = None
    stop_sequence: list[str] | None = None
    effective_num_docs: int | None = None
    version: Any = None
    metric: list[MetricConfig | str] = []
    metrics: list[MetricConfig | str] = []

    def metric_config(self, name: str) -> MetricConfig:
        listed = (each for each in self.metric + self.metrics if isinstance(each, MetricConfig))
        return next((each for each in listed if each.covers(name)), MetricConfig(name))


class Summary(msgspec.Struct):
    truncated: int = 0
    non_truncated: int = 0


class Results(msgspec.Struct):
    config_general: General
    results: dict[str, dict[str, Any]]
    config_tasks: dict[str, TaskConfig]
    versions: dict[str, Any] = {}
    summary_tasks: dict[str, Summary] = {}

    def tasks(self) -> list[str]:
        """Without `all`, which averages whatever happened to be run together."""
        named = (task for task in self.results if task != "all")
        return [task for task in named if AVERAGE not in task or self.members(task)]

    def config(self, task: str) -> TaskConfig:
        configs = self.config_tasks
        return configs.get(task) or configs.get(name_and_shots(task)[0]) or TaskConfig()

    def metric_names(self, task: str) -> list[str]:
        return [name for name in self.results[task] if not name.endswith("_stderr")]

    def item_means(self, task: str) -> list[str]:
        config = self.config(task)
        return [
            name
            for name in self.metric_names(task)
            if _of(config.metric_config(name).corpus_level_fn, name) == "mean"
        ]

    def members(self, task: str) -> list[str]:
        parent, is_average, shots = task.partition(AVERAGE)
        leaves = (each for each in self.results if is_average and AVERAGE not in each)
        return [
            leaf
            for leaf in leaves
            if name_and_shots(leaf)[0].partition(":")[0] == parent and leaf.endswith(shots)
        ]


def logged_run(results: Results, task: str, settings: Mapping[str, str]) -> LoggedRun:
    members = results.members(task)
    return LoggedRun(
        run_id=_run_id(results, task),
        model=_model(results.config_general),
        benchmark=name_and_shots(task)[0].removesuffix(AVERAGE),
        metadata=_metadata(results, task),
        metrics=[_metric(results, task, name) for name in results.metric_names(task)],
        n_planned=n_scored(results, task),
        attempts_per_item=results.config_general.num_fewshot_seeds or 1,
        n_dataset=size_or_none(results.config(task).effective_num_docs),
        members=[_run_id(results, member) for member in members],
        not_in_format=NOT_IN_FORMAT,
        settings=settings,
        prompts_vary=has_examples(task),
    )


def upgrade(run: LoggedRun) -> LoggedRun:
    """A stored metric keeps the address in its name, since its stored attempts go by that name."""
    metrics = [
        replace(_with_range(each, bool(run.members)), scorer=each.scorer and stable(each.scorer))
        for each in run.metrics
    ]
    method = run.metadata.scoring_method
    metadata = replace(run.metadata, scoring_method=method and stable(method))
    return replace(run, metrics=metrics, metadata=metadata)


def stable(name: str) -> str:
    """A metric's name holds its parameters, and with a function among them, its address."""
    return MEMORY_ADDRESS.sub("", name)


def has_examples(task: str) -> bool:
    return bool((name_and_shots(task)[1] or "").strip("0"))


def name_and_shots(task: str) -> tuple[str, str | None]:
    name, _, shots = task.rpartition("|")
    return (name, shots) if name and shots.isdigit() else (task, None)


def _run_id(results: Results, task: str) -> str:
    general = msgspec.to_builtins(results.config_general)
    return fingerprint("lighteval", general, task, results.results[task])


def _model(general: General) -> str | None:
    return general.model_name or (general.model_config or ModelConfig()).model_name


def n_scored(results: Results, task: str) -> int | None:
    """`effective_num_docs` is the size of the dataset, however few items were run."""
    summary, general = results.summary_tasks.get(task, Summary()), results.config_general
    count = (summary.truncated + summary.non_truncated) // (general.num_fewshot_seeds or 1)
    if not count and general.max_samples:
        count = min(general.max_samples, results.config(task).effective_num_docs or 0)
    return size_or_none(count)


def _metadata(results: Results, task: str) -> Metadata:
    general, config = results.config_general, results.config(task)
    model = general.model_config or ModelConfig()
    sampling = dict(model.generation_parameters or general.generation_parameters or {})
    seeds = {"generation": sampling.pop("seed", None), "model": model.seed}
    sampling |= {"generation_size": config.generation_size, "stop": config.stop_sequence}
    dataset = {
        "dataset": config.hf_repo,
        "name": config.hf_subset,
        "revision": config.hf_revision,
        "splits": config.evaluation_splits,
    }
    precision = general.model_dtype or model.dtype
    return Metadata(
        model_version=general.model_sha or model.revision,
        benchmark_version=text_or_none(results.versions.get(task, config.version)),
        task_set=describe(dataset),
        prompt=config.prompt_function,
        max_input_length=text_or_none(model.max_length),
        scoring_method=stable(", ".join(results.metric_names(task))),
        repeats=text_or_none(general.num_fewshot_seeds),
        seed=describe(seeds),
        sampling_settings=describe(sampling),
        harness="lighteval",
        harness_version=general.lighteval_sha,
        precision=precision and precision.removeprefix("torch."),
        shots=name_and_shots(task)[1],
        system_prompt=(model.system_prompt or "none") if general.model_config else None,
    )


def _metric(results: Results, task: str, name: str) -> LoggedMetric:
    members = results.members(task)
    config = results.config(members[0] if members else task).metric_config(name)
    direction = _of(config.higher_is_better, name)
    metric = LoggedMetric(
        metric=stable(name),
        reported_value=finite(results.results[task][name]),
        # An average's `_stderr` is the mean of its members' errors, which is not its own error.
        reported_se=None if members else finite(results.results[task].get(f"{name}_stderr")),
        higher_is_better=direction if isinstance(direction, bool) else None,
        scorer=_scorer(stable(name), config),
        is_item_mean=_of(config.corpus_level_fn, name) == "mean",
    )
    return _with_range(metric, bool(members))


def _with_range(metric: LoggedMetric, is_average: bool) -> LoggedMetric:
    """Parameters leave the range as it is: `em:strip_strings=False` is still `em`."""
    names = (metric.metric, PARAMETERS.sub("", metric.metric))
    is_binary = any(map(PASS_OR_FAIL.fullmatch, names))
    is_fraction = is_binary or any(map(FRACTIONS.fullmatch, names))
    if not (is_fraction and are_fractions([metric.reported_value])):
        return metric
    return replace(metric, range_low=0.0, range_high=1.0, is_binary=is_binary and not is_average)


def _scorer(name: str, config: MetricConfig) -> str | None:
    """Older releases name only a method, such as `compute`, which tells no scorer from another."""
    function = config.sample_level_fn or ""
    return describe_call(name, {"function": function}) if "(" in function else None


def _of(setting: object, name: str) -> object:
    return setting.get(name) if isinstance(setting, dict) else setting
