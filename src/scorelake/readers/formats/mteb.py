"""MTEB: a file for each task, with `model_meta.json` beside it."""

from collections.abc import Generator, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from msgspec import Struct

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.configs import text_or_none
from scorelake.readers.files import Listing, LogFile, decode_json
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.parts import unreadable_part
from scorelake.readers.path_names import name_after_path, own_parts
from scorelake.readers.reader import Log, Reader
from scorelake.readers.trees import Tree, as_tree
from scorelake.readers.values import finite, time_from_unix
from scorelake.schemas import Finding, LoggedMetric, LoggedRun, Metadata, fingerprint

NAME = "mteb"
MAIN = "main_score"
MODEL_META, RUN_SETTINGS = "model_meta.json", "run_settings.jsonl"
UNNAMED = ("no_model_name_available", "no_model_name/available", "no_revision_available")
SPLITS = ("test", "dev", "validation")
USUAL_MAIN = ("ndcg_at_10", "v_measure", "map", "cos_sim.spearman", "cos_sim.ap", "accuracy", "f1")
"""Old files may not say which figure leads. The first of these that is there stands in."""
GROUPS_OF_FIGURES = ("v_measures", "cos_sim", "euclidean", "manhattan", "dot", "max", "similarity")
SIGNED = ("spearman", "pearson", "p-MRR")
OF_THE_MODEL = ("loader_kwargs", "experiment_kwargs", "similarity_fn_name", "output_dtypes")
FACTS = {
    "license": "licence",
    "open_weights": "open_weights",
    "max_tokens": "context",
    "release_date": "released",
    "n_parameters": "parameters",
    "embed_dim": "dimensions",
}
NOT_IN_FORMAT = trials.all_fields_but(
    "model_version", "benchmark_version", "harness", "harness_version"
)

Scores = dict[str, dict[str, dict[str, float]]]
"""By split, subset and name."""


class Task(Struct):
    task_name: str | None = None
    mteb_dataset_name: str | None = None
    dataset_revision: str | None = None
    mteb_version: str | None = None
    date: Any = None
    scores: dict[str, list[Tree]] = {}


class Encoding(Struct):
    task: str
    encode_kwargs: Tree = {}


def recognises(file: LogFile) -> bool:
    keys = file.json_keys
    return "mteb_dataset_name" in keys or {"task_name", "dataset_revision", "scores"} <= keys


def companions(path: Path, listing: Listing) -> list[Path]:
    return listing.named(path.parent, MODEL_META, RUN_SETTINGS)


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    task = log.file.read_json(Task)
    benchmark = task.task_name or task.mteb_dataset_name
    scores = _scores(task) if task.scores else _old_scores(log.file.read_json(Tree))
    if not (benchmark and scores):
        raise LogError("holds no scores of a task.")
    # The leaderboard judges MS MARCO on `dev`, since its `test` has few queries.
    preferred = ("dev", *SPLITS) if benchmark.startswith("MSMARCO") else SPLITS
    split = next((each for each in preferred if each in scores), min(scores))
    meta, encoding = yield from _beside(log, benchmark)
    model, revision = _in_path(log.file)
    stated = {key: text_or_none(each) for key, each in meta.items() if each not in UNNAMED}
    names = name_after_path(log, model=stated.get("name"), benchmark=benchmark, model_in_path=model)
    yield from names.findings
    revision = stated.get("revision") or revision
    settings = flatten_settings(
        {"split": split, "subsets": sorted(scores[split]), "encode_kwargs": encoding}
        | {key: meta.get(key) for key in OF_THE_MODEL}
    )
    metrics = _metrics(scores, split)
    values = [(each.metric, each.reported_value) for each in metrics]
    facts = flatten_settings({fact: meta.get(key) for key, fact in FACTS.items()})
    yield LoggedRun(
        run_id=fingerprint(NAME, names.model, revision, benchmark, task.date, values),
        model=names.model,
        benchmark=benchmark,
        metadata=Metadata(
            model_version=revision,
            benchmark_version=task.dataset_revision,
            harness=NAME,
            harness_version=task.mteb_version,
        ),
        metrics=metrics,
        started_at=time_from_unix(task.date),
        not_in_format=NOT_IN_FORMAT,
        settings=settings,
        model_facts=facts or None,
    )


def _beside(log: Log, task: str) -> Generator[Finding, None, tuple[Tree, Tree]]:
    """What is said of the model, and the arguments with which it encoded this task."""
    meta: Tree = {}
    encoding: Tree = {}
    for file in log.companions:
        try:
            if file.name == MODEL_META:
                meta = file.read_json(Tree)
                continue
            for each in (decode_json(line, Encoding) for _, line in file.lines()):
                encoding |= each.encode_kwargs if each.task == task else {}
        except LogError as error:
            yield unreadable_part(file.name, error)
    return meta, encoding


def _in_path(file: LogFile) -> tuple[str | None, str | None]:
    """The model and its revision, from `ORG__MODEL/REVISION`."""
    folders = own_parts(file)[:-1]
    for at, folder in reversed(list(enumerate(folders))):
        if "__" in folder:
            below = "/".join(each for each in folders[at + 1 :] if each not in UNNAMED)
            return folder.replace("__", "/"), below or None
    return None, None


def _scores(task: Task) -> Scores:
    return {
        split: {str(each.get("hf_subset", "default")): _figures(each) for each in entries}
        for split, entries in task.scores.items()
        if entries
    }


def _old_scores(document: Tree) -> Scores:
    scores = {}
    for split, written in document.items():
        subsets = {
            name: _figures(figures)
            for name, figures in as_tree(written).items()
            if isinstance(figures, dict) and name not in GROUPS_OF_FIGURES
        }
        if as_tree(written):
            scores[split] = subsets or {"default": _figures(written)}
    return scores


def _figures(written: Tree) -> dict[str, float]:
    flat = dict(written)
    for group in GROUPS_OF_FIGURES:
        flat |= {f"{group}.{name}": each for name, each in as_tree(written.get(group)).items()}
    return {name: value for name, each in flat.items() if (value := finite(each)) is not None}


def _metrics(scores: Scores, split: str) -> list[LoggedMetric]:
    """The mean over one split's subsets, as MTEB takes it, and then each subset of each split."""
    names = {name for figures in scores[split].values() for name in figures}
    main = next((name for name in (MAIN, *USUAL_MAIN) if name in names), MAIN)
    if main == "accuracy" and {"precision", "recall", "f1"} <= names:  # bitext mining
        main = "f1"
    low = -1.0 if any(word in name for name in names for word in SIGNED) else 0.0

    def metric(name: str, value: float | None) -> LoggedMetric:
        return LoggedMetric(
            metric=name,
            reported_value=value,
            range_low=low,
            range_high=1.0,
            is_headline=name == main,
        )

    values = [figures[main] for figures in scores[split].values() if main in figures]
    is_whole = len(values) == len(scores[split])
    parts = [
        metric(f"{each}/{subset}", figures[main])
        for each, subsets in scores.items()
        for subset, figures in subsets.items()
        if main in figures and (each != split or len(subsets) > 1)
    ]
    return [metric(main, fmean(values) if is_whole else None), *parts]


READER = Reader(
    name=NAME,
    version=2,
    recognises=recognises,
    read=read,
    companions=companions,
    facts_in_path=lambda file: own_parts(file)[:-1],
    uses_table_options=True,
)
