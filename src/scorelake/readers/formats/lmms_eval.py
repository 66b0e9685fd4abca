"""lmms-eval: lm-eval's results with a date of their own, and leaner samples beside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.configs import text_or_none
from scorelake.readers.files import Listing, LogFile, decode_json, shaped
from scorelake.readers.formats.lm_eval import is_of_lmms_eval
from scorelake.readers.formats.lm_eval.results import Results, TaskConfig
from scorelake.readers.formats.lm_eval.runs import logged_run
from scorelake.readers.formats.lm_eval.settings import LogSettings
from scorelake.readers.item_checks import gives_total
from scorelake.readers.parts import readable_lines, unused_samples
from scorelake.readers.plain_items import prompted_item
from scorelake.readers.reader import Log, Reader
from scorelake.readers.roles import PACKAGES
from scorelake.readers.transcripts import as_words
from scorelake.readers.trees import Tree, as_tree, without
from scorelake.readers.values import finite, time_in_name
from scorelake.schemas import Attempt, AttemptText, Finding, LoggedMetric, LoggedRun, fingerprint

NAME = "lmms-eval"
SAMPLES_NAME = re.compile(r"(?P<stamp>\d{4,8}_\d{4,6})_samples_(?P<task>.+)\.jsonl")
NO_SCORE = re.compile(r".*_stderr_\w+(,.*)?|paired_.*")
OUTCOMES = ("throughput", "usage", "efficiency", "git_branch", "lmms_eval_version")
ROUNDING = 0.00001


def companions(path: Path, listing: Listing) -> list[Path]:
    return listing.with_key(path.parent, _stamp_of, path.name.partition("_results")[0])


def _stamp_of(path: Path) -> str | None:
    name = SAMPLES_NAME.fullmatch(LogFile(path).name)
    return name["stamp"] if name else None


def explain_stray(file: LogFile) -> str | None:
    stamp = _stamp_of(file.path)
    return stamp and f"holds lmms-eval samples, but no readable {stamp}_results.json is beside it."


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    written = log.file.read_json(Tree)
    stamp, document = str(written.get("date")), _as_of_lm_eval(written)
    results = shaped(document, Results)
    settings = LogSettings(document, results, bool(log.companions))
    version = text_or_none(written.get("lmms_eval_version"))
    packages = {f"{PACKAGES}.{NAME}": version} if version else {}
    samples = {file.name.partition("_samples_")[2]: file for file in log.companions}
    for task in results.scored_tasks():
        run = logged_run(results, task, settings.of(task) | packages)
        metadata = replace(run.metadata, harness=NAME, harness_version=version or results.git_hash)
        run = replace(
            run,
            run_id=fingerprint(NAME, stamp, run.run_id),
            members=[fingerprint(NAME, stamp, member) for member in run.members],
            metadata=metadata,
            metrics=_in_listed_order(run, results.task_config(task)),
            started_at=time_in_name(stamp),
            settings_format="lm-eval",
        )
        if file := samples.pop(f"{task}.jsonl", None):
            if len(results.filters(task)) == 1:
                rows = yield from readable_lines(file, _row)
                by_id = {str(row["doc_id"]): row for row in rows}
                run = _with_attempts(log, run, list(by_id.values()))
            else:
                yield unused_samples(file, "it does not say which filter scored each line.")
        yield run
    for file in samples.values():
        yield unused_samples(file, "the results file has no score for its task.")


def _as_of_lm_eval(written: Tree) -> Tree:
    rows = {
        task: {key: value for key, value in as_tree(row).items() if not NO_SCORE.fullmatch(key)}
        for task, row in as_tree(written.get("results")).items()
    }
    config = as_tree(written.get("config") or written.get("model_configs"))
    # The command line repeats the rest of the configuration, but for how replies are treated.
    arguments = as_tree(config.pop("resolved_cli_args", None))
    config["reasoning_tags"] = arguments.get("reasoning_tags")
    return without(written, "date", "model_configs", *OUTCOMES) | {
        "results": rows,
        "config": config,
    }


def _in_listed_order(run: LoggedRun, config: TaskConfig) -> list[LoggedMetric]:
    """The results are in the order in which samples first gave them, which may be any."""
    places = {str(each.get("metric")): at for at, each in enumerate(config.metric_list or [])}
    return sorted(
        run.metrics, key=lambda each: places.get(each.metric.partition(",")[0], len(places))
    )


def _row(line: bytes) -> Tree:
    row = decode_json(line, Tree)
    if "doc_id" not in row:
        raise LogError("has no doc_id.")
    return row


def _with_attempts(log: Log, run: LoggedRun, rows: Sequence[Tree]) -> LoggedRun:
    """A metric has items where their mean is its total. It may cover only some of them."""
    items = [_item(log, row) for row in rows]
    metrics, attempts = [], []
    for metric in run.metrics:
        values = [_value(row.get(metric.metric.partition(",")[0])) for row in rows]
        own = [
            item.replace(metric=metric.metric, value=value)
            for item, value in zip(items, values, strict=True)
            if value is not None
        ]
        total = metric.reported_value
        is_mean = total is not None and gives_total(own, total, ROUNDING)
        if is_mean or (own and metric.is_item_mean):
            seen = trials.mean_metric(metric.metric, own)
            metric = replace(
                metric,
                range_low=seen.range_low,
                range_high=seen.range_high,
                is_binary=seen.is_binary,
                is_item_mean=True,
                rounding=ROUNDING,
                is_auxiliary=is_mean and len(own) < len(rows),
            )
            attempts += own
        metrics.append(metric)
    if metrics and metrics[0].is_auxiliary:  # a headline on some of the items stands as reported
        metrics[0] = replace(metrics[0], is_auxiliary=False, is_item_mean=False)
    return trials.with_items_alone(replace(run, metrics=metrics, attempts=attempts), items)


def _value(logged: object) -> float | None:
    return finite(logged.get("score") if isinstance(logged, dict) else logged)


def _item(log: Log, row: Tree) -> Attempt:
    """`doc_hash` is mostly that of null, and so identifies nothing."""
    prompt, filtered = as_words(row.get("input")), _alone(row.get("filtered_resps"))
    text = AttemptText(
        question=prompt,
        target=as_words(row.get("target")),
        reply=_alone(row.get("resps")) or filtered,
        answer=filtered if "resps" in row else None,
    )
    return prompted_item(log, str(row["doc_id"]), text, prompt)


def _alone(replies: object) -> str | None:
    while isinstance(replies, list) and len(replies) == 1:
        replies = replies[0]
    return replies if isinstance(replies, str) else None


READER = Reader(
    name=NAME,
    version=1,
    recognises=is_of_lmms_eval,
    read=read,
    companions=companions,
    explain_stray=explain_stray,
)
