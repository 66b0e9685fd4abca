"""evalplus: `*eval_results.json`, which gives a run on the base tests and one on the plus tests."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.configs import describe
from scorelake.readers.files import LogFile
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.path_names import name_after_path, own_parts
from scorelake.readers.plain_items import plain_item
from scorelake.readers.reader import Log, Reader
from scorelake.readers.values import finite, time_from_iso
from scorelake.schemas import (
    Attempt,
    AttemptText,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    fingerprint,
)

NAME = "evalplus"
METRIC = "pass@1"
PASSED = ("pass", "success")
GENERATED = re.compile(
    r"(?P<model>[^/]+?)(_(?P<backend>vllm|hf|hf_gaudi|openai|anthropic|google|bedrock|ollama"
    r"|gptqmodel))?_temp_(?P<temperature>\d+(\.\d+)?)(?P<rest>[^/]*?)[_./]eval_results\.json$"
)
"""How evalplus names the samples that it generates itself."""
NOT_IN_FORMAT = trials.unlogged_fields(
    *("model_version", "prompt", "tool_rules", "max_input_length", "max_execution_time"),
    *("failure_handling", "seed", "harness_version"),
)


class Sample(Struct):
    base_status: str
    plus_status: str | None = None
    solution: str | None = None


class OldTask(Struct):
    base: list[tuple[str, Any]]
    plus: list[tuple[str, Any]] = []


class Results(Struct):
    eval: dict[str, list[Sample] | OldTask]
    hash: str | None = None
    date: str | None = None
    pass_at_k: dict[str, dict[str, float | None]] = {}


def recognises(file: LogFile) -> bool:
    return {"date", "hash", "eval"} <= file.json_keys


def is_side_file(file: LogFile) -> bool:
    """The samples that were evaluated, before and after they were sanitised."""
    stem = re.sub(r"(\.raw)?\.jsonl$", "", file.name)
    beside = (f"{stem}{joint}eval_results.json" for joint in ("_", ".", "-sanitized_"))
    return stem != file.name and any(file.path.with_name(name).exists() for name in beside)


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    results = log.file.read_json(Results)
    by_dataset: dict[str, dict[str, list[Sample]]] = defaultdict(dict)
    for task, written in sorted(results.eval.items()):
        if samples := _samples(written):
            by_dataset[task.partition("/")[0]][task] = samples
    if len(by_dataset) != 1:
        raise LogError(f"holds tasks of {len(by_dataset)} datasets, and evalplus runs one.")
    ((dataset, tasks),) = by_dataset.items()
    named = GENERATED.search("/".join(own_parts(log.file)))
    in_path = named.groupdict() if named else {}
    model = in_path.pop("model", "").replace("--", "/")
    names = name_after_path(log, benchmark=dataset, model_in_path=model or None)
    yield from names.findings
    settings = flatten_settings(in_path)
    has_plus = all(sample.plus_status for samples in tasks.values() for sample in samples)
    per_task = min(map(len, tasks.values()))
    for tests in ("base", "plus") if has_plus else ("base",):
        attempts = list(_attempts(log, tasks, tests))
        benchmark = dataset if tests == "base" else f"{dataset}+"
        essentials = trials.essentials(attempts)
        yield LoggedRun(
            run_id=fingerprint(NAME, names.model, benchmark, settings, results.date, essentials),
            model=names.model,
            benchmark=benchmark,
            metadata=Metadata(
                benchmark_version=results.hash,
                scoring_method=f"{tests} tests",
                repeats=str(per_task),
                sampling_settings=describe({"temperature": settings.get("temperature")}),
                harness=NAME,
            ),
            metrics=_metrics(attempts, results.pass_at_k.get(tests, {})),
            attempts=attempts,
            started_at=time_from_iso(results.date),
            n_planned=len(tasks),
            attempts_per_item=per_task,
            not_in_format=NOT_IN_FORMAT,
            settings=settings,
        )


def _samples(written: list[Sample] | OldTask) -> list[Sample]:
    if isinstance(written, list):
        return written
    plus = dict(enumerate(status for status, _ in written.plus))
    return [Sample(status, plus.get(at)) for at, (status, _) in enumerate(written.base)]


def _attempts(log: Log, tasks: dict[str, list[Sample]], tests: str) -> Iterator[Attempt]:
    """Code that runs out of time has failed its tests, so that is an ordinary miss."""
    for task, samples in tasks.items():
        for number, sample in enumerate(samples, start=1):
            passes_plus = tests == "base" or sample.plus_status in PASSED
            value = float(sample.base_status in PASSED and passes_plus)
            item = plain_item(log, task, AttemptText(reply=sample.solution))
            yield item.replace(metric=METRIC, value=value, attempt=number)


def _metrics(attempts: Sequence[Attempt], totals: dict[str, float | None]) -> list[LoggedMetric]:
    first = replace(trials.mean_metric(METRIC, attempts, totals.get(METRIC)), is_headline=True)
    others = (
        LoggedMetric(metric=name, reported_value=finite(total), range_low=0.0, range_high=1.0)
        for name, total in totals.items()
        if name != METRIC
    )
    return [first, *others]


READER = Reader(
    name=NAME,
    version=2,
    recognises=recognises,
    read=read,
    is_side_file=is_side_file,
    facts_in_path=own_parts,
    uses_table_options=True,
)
