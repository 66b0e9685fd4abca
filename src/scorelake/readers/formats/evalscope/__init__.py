"""EvalScope: `reports/MODEL/DATASET.json`, with the `reviews` and `configs` of its run."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.configs import describe, text_or_none
from scorelake.readers.files import Listing, LogFile, name_as_text
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.formats.evalscope.report import ROUNDING, Metric, Report
from scorelake.readers.formats.evalscope.reviews import Reviewed, read_reviews
from scorelake.readers.item_checks import gives_total
from scorelake.readers.parts import readable_parts
from scorelake.readers.reader import Log, Reader
from scorelake.readers.trees import Tree, as_tree, without
from scorelake.readers.values import finite, time_in_name
from scorelake.readers.yaml_logs import read_yaml
from scorelake.schemas import Attempt, Finding, LoggedRun, Metadata, Outcome, fingerprint

NAME = "evalscope"
OF_THE_CONNECTION = ("batch_size", "timeout", "stream", "retries", "retry_interval")
NOT_SETTINGS = (
    *("model_id", "datasets", "dataset_args", "work_dir", "use_cache"),
    *("resolved_benchmarks", "evaluation_identity"),
)
NOT_IN_FORMAT = trials.unlogged_fields(
    *("model_version", "benchmark_version", "tool_rules", "max_input_length"),
    *("max_execution_time", "failure_handling"),
)


def recognises(file: LogFile) -> bool:
    return {"dataset_name", "model_name", "metrics"} <= file.json_keys and b'"num"' in file.head


def companions(path: Path, listing: Listing) -> list[Path]:
    if path.parent.parent.name != "reports":
        return []
    run, start = path.parents[2], Path(LogFile(path).name).stem + "_"
    reviews = listing.in_folder(run / "reviews" / path.parent.name)
    return [
        *(each for each in reviews if each.name.startswith(start)),
        *(each for each in listing.in_folder(run / "configs") if "task_config" in each.name),
    ]


def is_side_file(file: LogFile) -> bool:
    """The reviews repeat the predictions."""
    folder = file.path.parent
    is_of_predictions = folder.parent.name == "predictions"
    return is_of_predictions and (folder.parents[1] / "reports" / folder.name).is_dir()


def explain_stray(file: LogFile) -> str | None:
    if file.suffix == ".jsonl" and b'"sample_score": {"score"' in file.head:
        return "holds EvalScope reviews. Add the `reports` folder of its run, beside `reviews`."
    return None


def facts_in_path(file: LogFile) -> list[str]:
    """The model's folder, and the stamp of the run's folder if it has one."""
    if file.path.parent.parent.name != "reports":
        return ["", ""]
    started = time_in_name(file.path.parents[2].name)
    return [name_as_text(file.path.parent.name), f"{started:%Y%m%d_%H%M%S}" if started else ""]


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    report = log.file.read_json(Report)
    listed = report.in_order()
    if not listed:
        raise LogError("holds no scores.")
    folder, stamp = facts_in_path(log.file)
    model, version = yield from _model(log, report, folder)
    config = yield from _config(log, report, folder)
    items = yield from read_reviews(log, report.dataset_name, listed[0].subsets)
    metrics, attempts = [], []
    for each in listed:
        own = _attempts(each, items)
        metrics.append(each.logged(own, is_headline=each is listed[0], n_all=listed[0].num))
        attempts += own
    repeats = config.get("repeats")
    repeats = repeats if isinstance(repeats, int) and 0 < repeats <= listed[0].num else 1
    repeats = max([repeats, *(each.attempt for each in attempts)])
    of_dataset = as_tree(config.get("dataset"))
    scores = [(each.label, each.score, each.num) for each in listed]
    run = LoggedRun(
        run_id=fingerprint(NAME, report.model_name, report.dataset_name, folder, stamp, scores),
        model=model,
        benchmark=report.dataset_name,
        metadata=Metadata(
            model_version=version,
            repeats=str(repeats) if config else None,
            seed=text_or_none(config.get("seed")),
            sampling_settings=describe(
                without(as_tree(config.get("generation_config")), *OF_THE_CONNECTION)
            ),
            harness=NAME,
            harness_version=text_or_none(config.get("evalscope_version")),
            shots=text_or_none(of_dataset.get("few_shot_num")),
        ),
        metrics=metrics,
        attempts=attempts,
        started_at=time_in_name(stamp),
        n_planned=listed[0].num // repeats or None,
        attempts_per_item=repeats,
        may_be_any_subset=bool(config.get("limit")),
        not_in_format=NOT_IN_FORMAT,
        settings=flatten_settings(config | {"subsets": sorted(listed[0].subsets)}),
    )
    yield trials.with_items_alone(run, trials.numbered(each.item for each in items))


def _model(
    log: Log, report: Report, folder: str
) -> Generator[Finding, None, tuple[str, str | None]]:
    """With its version. Folders of different models can share a name, as an API's aliases do."""
    if folder in ("", report.model_name):
        return report.model_name, None
    if supplied := log.table_options.supplied.get("model"):
        return supplied, folder
    message = (
        f"The folder {folder} was taken as a version of {report.model_name}, and only a model's "
        "newest version is ranked. To rank each folder, give the source "
        '`from_path: "reports/{model}/*"`.'
    )
    yield Finding(kind="named_after_path", message=message)
    return report.model_name, folder


def _config(log: Log, report: Report, folder: str) -> Generator[Finding, None, Tree]:
    """A folder that was used again holds a file for each time, perhaps of other models."""
    fitting = {}
    files = (each for each in log.companions if each.suffix == ".yaml")
    configs = yield from readable_parts(files, read_yaml)
    for config in map(as_tree, configs):
        datasets = config.get("datasets")
        is_of_dataset = isinstance(datasets, list) and report.dataset_name in datasets
        if is_of_dataset and config.get("model_id") in (report.model_name, folder):
            own = as_tree(config.get("dataset_args")).get(report.dataset_name)
            config = without(config, *NOT_SETTINGS) | {"dataset": own}
            fitting[fingerprint(flatten_settings(config))] = config
    if len(fitting) > 1:
        return {"one_of_several_configs": sorted(fitting)}
    return next(iter(fitting.values()), {})


def _attempts(metric: Metric, items: Sequence[Reviewed]) -> list[Attempt]:
    """Empty unless the metric is the mean of one of the reviews' values."""
    for name in metric.names_in_reviews:
        found = [(each.item, finite(each.values[name])) for each in items if name in each.values]
        attempts = trials.numbered(
            item.replace(
                metric=metric.label,
                value=value,
                outcome=Outcome.UNSCORED if value is None else Outcome.SCORED,
            )
            for item, value in found
        )
        is_cut_short = 0 < len(items) < metric.num
        if attempts and (is_cut_short or gives_total(attempts, metric.score, ROUNDING)):
            return attempts
    return []


READER = Reader(
    name=NAME,
    version=2,
    recognises=recognises,
    read=read,
    companions=companions,
    is_side_file=is_side_file,
    explain_stray=explain_stray,
    facts_in_path=facts_in_path,
    uses_table_options=True,
)
