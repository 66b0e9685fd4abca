"""A category's score file: a line of totals, and then a line for each item that failed."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.files import BEFORE_JSON, Listing, LogFile, decode_json
from scorelake.readers.parts import readable_lines, unused_samples
from scorelake.readers.path_names import name_after_path, own_parts
from scorelake.readers.plain_items import plain_item
from scorelake.readers.reader import Log
from scorelake.readers.transcripts import as_words, said_by
from scorelake.readers.trees import as_tree
from scorelake.readers.values import Count
from scorelake.schemas import (
    Attempt,
    AttemptText,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    fingerprint,
)

METRIC = "accuracy"
TOTALS = re.compile(rb'\{\s*"accuracy":[^,]+,\s*"correct_count":[^,]+,\s*"total_count":')
GROUPS = ("non_live", "live", "multi_turn", "agentic", "memory", "kv", "vector", "rec_sum")
NUMBERED = {
    **dict.fromkeys(("simple", "simple_python"), 400),
    **dict.fromkeys(("java", "simple_java"), 100),
    **dict.fromkeys(("javascript", "simple_javascript"), 50),
    **dict.fromkeys(("multiple", "parallel", "parallel_multiple"), 200),
    **dict.fromkeys(("multi_turn_base", "multi_turn_long_context"), 200),
    **dict.fromkeys(("multi_turn_miss_func", "multi_turn_miss_param"), 200),
    "irrelevance": 240,
    "live_simple": 258,
    "live_multiple": 1053,
    "live_parallel": 16,
    "live_parallel_multiple": 24,
    "live_irrelevance": 884,
    "live_relevance": 16,
}
"""The sizes of the categories whose ids are their name and a number from 0."""
AFTER_THE_NUMBER = re.compile(r"-\d+-\d+$")
NOT_IN_FORMAT = trials.all_fields_but("harness")


class Totals(Struct):
    accuracy: float
    correct_count: Count
    total_count: Count


class Failure(Struct):
    id: str | int
    model_name: str | None = None
    prompt: Any = None
    possible_answer: Any = None
    model_result_raw: Any = None
    model_result: Any = None
    model_result_decoded: Any = None

    @property
    def reply(self) -> object:
        return self.model_result if self.model_result_raw is None else self.model_result_raw


class Reply(Struct):
    id: str
    result: Any = None


def recognises(file: LogFile) -> bool:
    """Home-made totals can have the same keys, so a file with no failure needs BFCL's name."""
    is_of_bfcl = file.name.endswith("_score.json") or b'"test_category"' in file.head
    return is_of_bfcl and bool(TOTALS.match(file.head.lstrip(BEFORE_JSON)))


def companions(path: Path, listing: Listing) -> list[Path]:
    """The replies lie under `result` as the scores do under `score`."""
    name = LogFile(path).name
    top = next((each for each in path.parents[:5] if each.name == "score"), None)
    if top is None or not name.endswith("_score.json"):
        return []
    folder = top.with_name("result") / path.parent.relative_to(top)
    return listing.named(folder, name.replace("_score.json", "_result.json"))


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    _, first = next(log.file.lines())
    totals = decode_json(first, Totals)
    listed = yield from readable_lines(log.file, lambda line: decode_json(line, Failure), skipped=1)
    failures = {_item_id(each.id): each for each in listed}
    *folders, name = own_parts(log.file)
    benchmark = Path(name).stem.removesuffix("_score")
    of_model = [folder for folder in folders if folder not in (*GROUPS, "format_sensitivity")]
    names = name_after_path(
        log,
        model=next((each.model_name for each in failures.values()), None),
        model_in_path=of_model[-1] if of_model else None,
        benchmark_in_path=benchmark,
    )
    yield from names.findings
    failed = [_failed(log, item_id, each) for item_id, each in failures.items()]
    replies = yield from _replies(log, totals, failures)
    replies = replies or _numbered(re.sub(r"^BFCL_v\d+_", "", benchmark), totals, failures)
    passed = [
        _item(log, item_id, AttemptText(reply=reply), 1.0)
        for item_id, reply in replies.items()
        if item_id not in failures
    ]
    # Alone, the failures would pass for a choice of items, which differs for each model.
    is_whole = bool(replies) and len(passed) == totals.correct_count
    content = totals.accuracy, totals.total_count, trials.essentials(failed)
    metric = LoggedMetric(
        metric=METRIC,
        reported_value=totals.accuracy,
        range_low=0.0,
        range_high=1.0,
        is_binary=True,
        is_headline=True,
    )
    yield LoggedRun(
        run_id=fingerprint("bfcl", names.model, names.benchmark, content),
        model=names.model,
        benchmark=names.benchmark,
        metadata=Metadata(harness="bfcl"),
        metrics=[metric],
        attempts=[*failed, *passed] if is_whole else [],
        n_planned=totals.total_count,
        not_in_format=NOT_IN_FORMAT,
        settings={},
    )


def _item_id(written: str | int) -> str:
    return AFTER_THE_NUMBER.sub("", str(written))


def _replies(
    log: Log, totals: Totals, failures: dict[str, Failure]
) -> Generator[Finding, None, dict[str, str | None]]:
    for file in log.companions:
        try:
            replies = [decode_json(line, Reply) for _, line in file.lines()]
        except LogError as error:
            yield unused_samples(file, f"it {error.what}")
            continue
        by_id = {_item_id(each.id): each.result for each in replies}
        are_scored = all(
            item_id in by_id and failure.reply in (None, by_id[item_id])
            for item_id, failure in failures.items()
        )
        if are_scored and len(by_id) == totals.total_count:
            return {item_id: as_words(reply) for item_id, reply in by_id.items()}
        yield unused_samples(file, "its replies are not those that were scored.")
    return {}


def _numbered(category: str, totals: Totals, failures: dict[str, Failure]) -> dict[str, str | None]:
    """The ids of a whole category, with no replies. The first releases counted from 1."""
    if any(isinstance(each.id, int) for each in failures.values()):
        n_items = min(totals.total_count, max(NUMBERED.values()))
        ids = dict.fromkeys(str(number + 1) for number in range(n_items))
    else:
        ids = dict.fromkeys(f"{category}_{number}" for number in range(NUMBERED.get(category, 0)))
    return ids if len(ids) == totals.total_count and failures.keys() <= ids.keys() else {}


def _failed(log: Log, item_id: str, failure: Failure) -> Attempt:
    question = as_tree(failure.prompt).get("question")
    turns = [question, *question] if isinstance(question, list) else []
    asked = "\n".join(words for turn in turns for words in said_by("user", turn))
    text = AttemptText(
        question=asked or as_words(question),
        target=as_words(failure.possible_answer),
        reply=as_words(failure.reply),
        answer=as_words(failure.model_result_decoded),
    )
    return _item(log, item_id, text, 0.0)


def _item(log: Log, item_id: str, text: AttemptText, value: float) -> Attempt:
    """Only a failure shows its question, so every item goes by its id."""
    item = plain_item(log, item_id, text)
    return item.replace(metric=METRIC, value=value, item_hash=None, bare_hash=None)
