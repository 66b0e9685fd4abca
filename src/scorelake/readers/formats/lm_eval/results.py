"""The results file: what was run, how, and the scores that the harness reported."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from scorelake.readers.configs import describe, describe_call, harmless, text_or_none
from scorelake.readers.values import finite, time_from_unix
from scorelake.schemas import HASH_LENGTH, LoggedMetric, LoggedRun, Metadata, fingerprint

NOT_METRICS = ("alias", "name", "sample_len", "sample_count", "samples")
NO_FILTER = "none"
DEFAULT_MAX_GEN_TOKS = 256
PASS_OR_FAIL = re.compile(r"(.+_)?acc(_norm|_mutual_info)?|exact_match|em|mc1|math_verify")
FRACTIONS = re.compile(r"f1|mc2|pass(@|_at_)\d+")
OTHER_RANGES = {"mcc": (-1.0, 1.0), "chrf": (0.0, 100.0)}
PERPLEXITIES = re.compile(r"ppl|(.+_)?perplexity|bits_per_byte")
NOT_IN_FORMAT = (
    "task_category",
    "public_share",
    "tool_rules",
    "max_execution_time",
    "failure_handling",
    "scorer_version",
    "context_strategy",
)
NOT_IN_OLD_FORMAT = (
    *NOT_IN_FORMAT,
    "task_set",
    "prompt",
    "max_input_length",
    "scoring_method",
    "repeats",
    "seed",
    "sampling_settings",
    "harness_version",
)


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
    num_fewshot: int | None = None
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


class Results(msgspec.Struct):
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
    date: float | None = None
    lm_eval_version: str | None = None
    git_hash: str | None = None
    max_length: Any = None
    system_instruction: str | None = None
    fewshot_as_multiturn: bool | None = None
    chat_template_sha: str | None = None

    def scored_tasks(self) -> list[str]:
        return [task for task in self.results if self.metric_keys(task)]

    def task_config(self, task: str) -> TaskConfig:
        return (self.configs or {}).get(task) or TaskConfig()

    def metric_keys(self, task: str) -> list[MetricKey]:
        keys = []
        for key, value in self.results.get(task, {}).items():
            base, _, filter_name = key.partition(",")
            is_metric = base not in NOT_METRICS and not base.endswith("_stderr")
            # One that the task lists stays a metric when its value is null, so that this shows.
            if is_metric and (isinstance(value, int | float) or self.metric_config(task, base)):
                keys.append(MetricKey(key, base, filter_name or NO_FILTER))
        return keys

    def metric_config(self, task: str, base: str) -> dict[str, Any]:
        listed = self.task_config(task).metric_list or []
        return next((entry for entry in listed if entry.get("metric") == base), {})

    def is_item_mean(self, task: str, base: str) -> bool:
        aggregation = self.metric_config(task, base).get("aggregation")
        return aggregation == "mean" if aggregation else bool(PASS_OR_FAIL.fullmatch(base))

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
        return [task for task, config in configs if group in _as_list(config.group)]


def logged_run(results: Results, task: str) -> LoggedRun:
    counts = [results.n_samples.get(leaf, SampleCounts()) for leaf in results.leaves(task)]
    arguments = results.config.arguments()
    is_length_chosen = "max_length" in arguments or "max_model_len" in arguments
    return LoggedRun(
        run_id=_run_id(results, task),
        model=_model(results),
        benchmark=task,
        metadata=_metadata(results, task),
        metrics=[_metric(results, task, key) for key in results.metric_keys(task)],
        started_at=time_from_unix(results.date),
        n_planned=_total([count.effective for count in counts]),
        n_dataset=_total([count.original for count in counts]),
        members=[_run_id(results, member) for member in results.members(task)],
        of_model=() if is_length_chosen else ("max_input_length",),
        not_in_format=NOT_IN_OLD_FORMAT if results.configs is None else NOT_IN_FORMAT,
        details=_details(results.config),
    )


def _run_id(results: Results, task: str) -> str:
    # The old format has no date, so there the configuration alone tells two runs apart.
    config = msgspec.to_builtins(results.config)
    scores = results.results[task]
    return fingerprint("lm-eval", _model(results), task, results.date, config, scores)


def _model(results: Results) -> str | None:
    arguments = results.config.arguments()
    name = results.model_name or arguments.get("pretrained") or arguments.get("model")
    return text_or_none(name or results.config.model)


def _metadata(results: Results, task: str) -> Metadata:
    config = results.config
    arguments = config.arguments()
    task_config = results.task_config(task)
    is_old_format = results.configs is None

    def of_leaves(read: Callable[[str], object]) -> str | None:
        """A group's own entries can be wrong (0 shots over 5-shot members): ask its leaves."""
        found = {text_or_none(read(leaf)) for leaf in results.leaves(task)}
        return "; ".join(sorted(value for value in found if value)) or None

    template = (results.chat_template_sha or "none")[:HASH_LENGTH]
    revision = config.model_sha or arguments.get("revision") or config.model_revision
    precision = text_or_none(config.model_dtype or arguments.get("dtype"))
    return Metadata(
        model_version=text_or_none(revision),
        benchmark_version=text_or_none(results.versions.get(task)),
        task_set=_task_set(task_config) or of_leaves(lambda leaf: _dataset(results, leaf)),
        prompt=_prompt(task_config),
        max_input_length=text_or_none(results.max_length),
        scoring_method=of_leaves(lambda leaf: results.task_config(leaf).output_type),
        repeats=of_leaves(lambda leaf: results.task_config(leaf).repeats),
        seed=describe({"random": config.random_seed, "fewshot": config.fewshot_seed}),
        sampling_settings=of_leaves(lambda leaf: _sampling(results.task_config(leaf))),
        harness="lm-eval",
        harness_version=results.lm_eval_version or results.git_hash,
        precision=precision and precision.removeprefix("torch."),
        chat_template=None if is_old_format else template,
        shots=of_leaves(lambda leaf: _shots(results, leaf)),
        system_prompt=None if is_old_format else results.system_instruction or "none",
    )


def _dataset(results: Results, task: str) -> str | None:
    path = results.task_config(task).dataset_path
    return describe({"dataset": path})


def _task_set(config: TaskConfig) -> str | None:
    split = config.test_split or config.validation_split
    return describe({"dataset": config.dataset_path, "name": config.dataset_name, "split": split})


def _prompt(config: TaskConfig) -> str | None:
    parts = {
        "description": config.description,
        "doc_to_text": config.doc_to_text,
        "doc_to_choice": config.doc_to_choice,
        "gen_prefix": config.gen_prefix,
    }
    if config.target_delimiter != " ":
        parts["target_delimiter"] = repr(config.target_delimiter)
    return describe(parts)


def _shots(results: Results, task: str) -> str | None:
    written = (
        results.task_config(task).num_fewshot,
        results.n_shot.get(task),
        results.config.num_fewshot,
    )
    shots = next((count for count in written if count is not None), None)
    return f"{shots} as turns" if shots and results.fewshot_as_multiturn else text_or_none(shots)


def _sampling(config: TaskConfig) -> str | None:
    if config.output_type is None:
        return None
    if config.output_type != "generate_until":
        return "none (scored by likelihood)"
    settings = dict(config.generation_kwargs or {})
    if settings.get("max_gen_toks") == DEFAULT_MAX_GEN_TOKS:  # only newer releases spell it out
        del settings["max_gen_toks"]
    return describe(settings)


def _metric(results: Results, task: str, key: MetricKey) -> LoggedMetric:
    row = results.results[task]
    value = finite(row[key.as_written])
    stderr_key = key.as_written.replace(key.base, f"{key.base}_stderr", 1)
    low, high = _range(results.metric_config(task, key.base), key.base, value)
    higher_is_better = (results.higher_is_better.get(task) or {}).get(key.base)
    if higher_is_better is None and PERPLEXITIES.fullmatch(key.base):
        higher_is_better = False
    return LoggedMetric(
        metric=key.name,
        reported_value=value,
        reported_se=finite(row.get(stderr_key)),
        range_low=low,
        range_high=high,
        higher_is_better=higher_is_better,
        is_binary=high == 1 and bool(PASS_OR_FAIL.fullmatch(key.base)),
        scorer=_scorer(results, task, key),
    )


def _range(
    config: dict[str, Any], base: str, value: float | None
) -> tuple[float, float] | tuple[None, None]:
    """The file states no range, and a name alone can mislead: SQuAD's `f1` runs to 100."""
    if PASS_OR_FAIL.fullmatch(base) or FRACTIONS.fullmatch(base):
        low, high = 0.0, 1.0
    elif base == "bleu" and config.get("aggregation") == "bleu":
        low, high = 0.0, 100.0
    elif base in OTHER_RANGES:
        low, high = OTHER_RANGES[base]
    else:
        return None, None
    return (low, high) if value is None or low <= value <= high else (None, None)


def _scorer(results: Results, task: str, key: MetricKey) -> str | None:
    config = results.task_config(task)
    if config.output_type is None:
        return None
    options = dict(results.metric_config(task, key.base))
    for implied in ("metric", "higher_is_better"):
        options.pop(implied, None)
    if options.get("aggregation") in ("mean", key.base):
        del options["aggregation"]
    filters = {entry.name: entry.filter for entry in config.filter_list or []}
    options |= {
        "filter": filters.get(key.filter),
        "output_type": config.output_type,
        "target": config.doc_to_target,
        "process_results": config.process_results,
    }
    return describe_call(key.base, options)


def _details(config: RunConfig) -> dict[str, str]:
    details = harmless(config.arguments())
    particulars = {
        "backend": config.model,
        "batch_size": config.batch_size,
        "device": config.device,
    }
    return details | {name: str(value) for name, value in particulars.items() if value is not None}


def _total(counts: list[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if len(known) == len(counts) else None


def _as_list(names: str | list[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else names or []
