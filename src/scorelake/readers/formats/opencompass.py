"""OpenCompass: `summary/summary_STAMP.csv`, with a column for each model."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.files import LogFile
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.formats.score_table.cells import is_blank
from scorelake.readers.formats.score_table.numbers import Number, readings
from scorelake.readers.formats.score_table.summaries import has_headings, summary_rows
from scorelake.readers.reader import Log, Reader
from scorelake.readers.values import time_in_name
from scorelake.schemas import Finding, LoggedMetric, LoggedRun, Metadata, fingerprint

NAME = "opencompass"
HEADINGS = ("dataset", "version", "metric", "mode")
NOT_MODELS = (*HEADINGS, "total_count")
"""AISBench, a fork, adds that column."""
IN_PERCENT = re.compile(
    r"(?i)acc|pass[@_]|^(naive|weighted)_average$|^harmonic_mean$|^score$|^auc|rouge|bleu|match"
    r"|(?<![a-z])(em|f1)(?![a-z])"
)
RATED_BY_A_JUDGE = re.compile(r"(?i)mt_?bench|align(ment)?_?bench|wildbench")
AVERAGES = ("naive_average", "weighted_average", "harmonic_mean")
ROUNDING = 0.000101
"""Of two figures with two decimals, in percent."""
WORK_FOLDER = re.compile(r"\d{8}_\d{6}")
NOT_IN_FORMAT = trials.all_fields_but("benchmark_version", "harness")


def is_side_file(file: LogFile) -> bool:
    """Predictions, results and logs lie in the folder of a run, beside its summary."""
    runs = (each for each in file.path.parents[:5] if WORK_FOLDER.fullmatch(each.name))
    return any(any(folder.glob("summary/summary_*.csv*")) for folder in runs)


def stamp_in_path(file: LogFile) -> list[str]:
    """That of the run's folder comes first, since each later summary has a stamp of its own."""
    return WORK_FOLDER.findall(f"{file.path.parent.parent.name} {file.name}")[:1]


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    found: dict[tuple[str, str, str, str], dict[str, LoggedMetric]] = defaultdict(dict)
    rows = list(summary_rows(log, HEADINGS))
    columns = [name for row in rows[:1] for name in row.cells if name not in NOT_MODELS]
    models = [name for name in columns if any(readings(row.cells[name]) for row in rows)]
    if unused := [name for name in columns if name not in models]:
        message = f"These columns hold no score and were left out: {', '.join(unused)}."
        yield Finding(kind="unused_columns", message=message)
    for row in rows:
        dataset, version, name, mode = (row.cells[heading] for heading in HEADINGS)
        for model in models if dataset and not is_blank(name) else ():
            if number := row.number(model):
                metric = _metric(dataset, name, number)
                if found[model, dataset, version, mode].setdefault(name, metric) != metric:
                    raise LogError(f"line {row.line} gives {dataset} a second, other {name}.")
    started_at = time_in_name("".join(stamp_in_path(log.file)))
    runs = []
    for key, metrics in found.items():
        model, dataset, version, mode = key
        first, *others = metrics.values()
        values = {name: metric.reported_value for name, metric in metrics.items()}
        run = LoggedRun(
            run_id=fingerprint(NAME, key, values, started_at),
            model=model,
            benchmark=dataset,
            metadata=Metadata(
                benchmark_version=None if is_blank(version) else version, harness=NAME
            ),
            metrics=[replace(first, is_headline=True), *others],
            started_at=started_at,
            not_in_format=NOT_IN_FORMAT,
            settings=flatten_settings({"mode": None if mode in ("-", "unknown") else mode}),
        )
        runs.append(run)
    yield from _with_members(runs)


def _with_members(runs: list[LoggedRun]) -> Iterator[LoggedRun | Finding]:
    """The file lists no members. Their names suggest them, and the figures must bear that out."""
    unlisted = set()
    for run in runs:
        own = [each for each in runs if each.model == run.model] if _is_group(run) else []
        members = _members(run, own) if own else []
        is_part = any(_is_part(run, each) for each in own if _is_group(each))
        if len(own) > 1 and not (members or is_part) and run.metrics[0].metric in AVERAGES:
            unlisted.add(str(run.benchmark))
        yield replace(run, members=tuple(each.run_id for each in members))
    if unlisted:
        message = (
            f"These rows are averages of datasets that the file does not name: "
            f"{', '.join(sorted(unlisted))}. If those are in it too, the default index counts them "
            "twice. Write an index with one or the other."
        )
        yield Finding(kind="unlisted_members", message=message)


def _is_group(run: LoggedRun) -> bool:
    return run.metadata.benchmark_version is None


def _is_part(run: LoggedRun, group: LoggedRun) -> bool:
    """As `mmlu-stem` is of `mmlu`, and `mmlu_pro` is not."""
    return _is_group(run) and str(run.benchmark).startswith(f"{group.benchmark}-")


def _members(group: LoggedRun, runs: list[LoggedRun]) -> list[LoggedRun]:
    def is_named_after(run: LoggedRun, other: LoggedRun) -> bool:
        return bool(
            re.search(rf"(^|[-_]){re.escape(str(other.benchmark))}[-_]", str(run.benchmark))
        )

    parts = [each for each in runs if _is_part(each, group)]
    datasets = [each for each in runs if not _is_group(each)]
    rivals = [each for each in runs if _is_group(each) and is_named_after(each, group)]
    rivals = [each for each in rivals if each not in parts]
    named = [
        each
        for each in datasets
        if is_named_after(each, group) and not any(is_named_after(each, rival) for rival in rivals)
    ]
    is_alone = sum(map(_is_group, runs)) == 1
    fitting = (each for each in (named, datasets if is_alone else []) if _is_mean(group, each))
    if group.metrics[0].metric == "weighted_average" and _is_within(group, named):
        return [*named, *parts]
    return [*parts, *(each for each in next(fitting, []) if each not in parts)]


def _is_mean(group: LoggedRun, runs: list[LoggedRun]) -> bool:
    return len(runs) > 1 and abs(fmean(map(_value, runs)) - _value(group)) <= ROUNDING


def _is_within(group: LoggedRun, runs: list[LoggedRun]) -> bool:
    return len(runs) > 1 and min(map(_value, runs)) <= _value(group) <= max(map(_value, runs))


def _value(run: LoggedRun) -> float:
    return run.metrics[0].reported_value or 0.0


def _metric(dataset: str, name: str, number: Number) -> LoggedMetric:
    is_usually_percent = IN_PERCENT.search(name) and not RATED_BY_A_JUDGE.search(dataset)
    if number.is_percent or (is_usually_percent and 0 <= number.value <= 100):
        fraction = number.hundredth()
        return LoggedMetric(metric=name, reported_value=fraction, range_low=0.0, range_high=1.0)
    return LoggedMetric(metric=name, reported_value=number.value)


READER = Reader(
    name=NAME,
    version=2,
    recognises=lambda file: has_headings(file, HEADINGS),
    read=read,
    is_side_file=is_side_file,
    facts_in_path=stamp_in_path,
    uses_table_options=True,
)
