"""DeepEval: a saved `test_run_*.json`, or the latest run in its hidden folder."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.configs import describe, text_or_none
from scorelake.readers.files import LogFile
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.item_fields import item_fields
from scorelake.readers.path_names import name_after_path, telling_parts
from scorelake.readers.plain_items import plain_item
from scorelake.readers.reader import Log, Reader
from scorelake.readers.values import finite, time_in_name
from scorelake.schemas import (
    Attempt,
    AttemptText,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    Outcome,
    fingerprint,
)

NAME = "deepeval"
SUCCESS = "success"
WRAPPER = "testRunData"
ONCE_LOWER_IS_BETTER = ("Bias", "Toxicity", "Hallucination", "Misuse")
NAMES_OF_THE_MODEL = ("model", "model_name", "llm")
NOT_IN_FORMAT = trials.unlogged_fields(
    *("model_version", "prompt", "tool_rules", "max_input_length", "max_execution_time"),
    *("failure_handling", "seed", "sampling_settings", "harness_version"),
)


class Verdict(Struct, rename="camel"):
    name: str
    score: float | None = None
    threshold: float | None = None
    success: bool | None = None
    strict_mode: bool | None = None
    evaluation_model: str | None = None
    error: str | None = None


class Turn(Struct):
    role: str = ""
    content: str = ""


class Case(Struct, rename="camel"):
    name: str = ""
    input: str | None = None
    actual_output: str | None = None
    expected_output: str | None = None
    scenario: str | None = None
    expected_outcome: str | None = None
    turns: list[Turn] = []
    success: bool | None = None
    metrics_data: list[Verdict] | None = None
    token_cost: float | None = None
    completion_time: float | None = None
    metadata: dict[str, Any] | None = None
    additional_metadata: dict[str, Any] | None = None

    @property
    def text(self) -> AttemptText:
        asked = "\n".join(turn.content for turn in self.turns if turn.role == "user")
        replies = [turn.content for turn in self.turns if turn.role == "assistant"]
        return AttemptText(
            question=self.input or self.scenario or asked or None,
            target=self.expected_output or self.expected_outcome,
            reply="\n".join(replies) if replies else self.actual_output,
        )


class TestRun(Struct, rename="camel"):
    test_cases: list[Case]
    conversational_test_cases: list[Case] = []
    hyperparameters: dict[str, Any] | None = None
    prompts: list[Any] | None = None
    dataset_alias: str | None = None
    dataset_version: str | None = None
    run_duration: float | None = None


class Wrapped(Struct, rename="camel"):
    test_run_data: TestRun


def recognises(file: LogFile) -> bool:
    return WRAPPER in file.json_keys or {"testCases", "metricsScores"} <= file.json_keys


def is_side_file(file: LogFile) -> bool:
    return file.json_keys == {"testRunLink"}


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    is_wrapped = WRAPPER in log.file.json_keys
    saved = log.file.read_json(Wrapped).test_run_data if is_wrapped else log.file.read_json(TestRun)
    cases = [*saved.test_cases, *saved.conversational_test_cases]
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in (verdict for case in cases for verdict in case.metrics_data or ()):
        verdicts[_metric_name(verdict)].append(verdict)
    if not verdicts:
        raise LogError("holds no test case that a metric scored.")
    attempts = trials.numbered(_attempts(log, cases))
    item_ids = {each.item_id for each in attempts}
    # Without the names, since the hidden file repeats a saved one under another path.
    run_id = fingerprint(NAME, saved.run_duration, trials.essentials(attempts))
    parameters = saved.hyperparameters or {}
    by_plain_name = {key.lower().replace(" ", "_"): value for key, value in parameters.items()}
    model = next(filter(None, map(by_plain_name.get, NAMES_OF_THE_MODEL)), None)
    names = name_after_path(
        log,
        model=text_or_none(model),
        benchmark=saved.dataset_alias,
        last_resort=trials.name_for_items(NAME, item_ids),
    )
    yield from names.findings
    scorers = {name: _scorer(found) for name, found in sorted(verdicts.items())}
    yield LoggedRun(
        run_id=run_id,
        model=names.model,
        benchmark=names.benchmark,
        metadata=Metadata(
            benchmark_version=saved.dataset_version,
            scoring_method=", ".join(scorers),
            harness=NAME,
        ),
        metrics=list(_metrics(attempts, verdicts)),
        attempts=attempts,
        started_at=time_in_name(log.file.name),
        n_planned=len(item_ids),
        not_in_format=NOT_IN_FORMAT,
        settings=flatten_settings(
            {"hyperparameters": parameters, "prompts": saved.prompts, "metrics": scorers}
        ),
    )


def _metric_name(verdict: Verdict) -> str:
    return f"{SUCCESS} (metric)" if verdict.name == SUCCESS else verdict.name


def _attempts(log: Log, cases: Sequence[Case]) -> Iterator[Attempt]:
    """A case's name is mostly its position, so an item goes by its question."""
    texts = [case.text for case in cases]
    n_keys = Counter(question for question, _ in {(each.question, each.target) for each in texts})
    for case, text in zip(cases, texts, strict=True):
        key = text.target if n_keys[text.question] > 1 else None
        described = case.metadata or case.additional_metadata or {}
        item_id = fingerprint(text.question, key) if text.question else case.name
        item = plain_item(log, item_id, text).replace(
            seconds=finite(case.completion_time),
            cost_usd=finite(case.token_cost),
            fields=item_fields(described, (text.question, text.target, text.reply)) or None,
        )
        verdicts = case.metrics_data or []
        is_judged = verdicts and not any(each.error for each in verdicts)
        yield _scored(item, SUCCESS, case.success if is_judged else None)
        for each in verdicts:
            yield _scored(item, _metric_name(each), None if each.error else each.score)


def _scored(item: Attempt, metric: str, score: float | None) -> Attempt:
    value = finite(score)
    outcome = Outcome.UNSCORED if value is None else Outcome.SCORED
    return item.replace(metric=metric, value=value, outcome=outcome)


def _metrics(
    attempts: Sequence[Attempt], verdicts: dict[str, list[Verdict]]
) -> Iterator[LoggedMetric]:
    n_items = Counter(each.metric for each in attempts if each.attempt == 1)
    yield replace(trials.mean_metric(SUCCESS, attempts), is_headline=True)
    for name, found in verdicts.items():
        yield replace(
            trials.mean_metric(name, attempts),
            is_binary=False,
            higher_is_better=_is_higher_better(found),
            scorer=describe(_scorer(found)),
            is_auxiliary=n_items[name] < n_items[SUCCESS],
        )


def _scorer(verdicts: Sequence[Verdict]) -> dict[str, object]:
    def distinct(values: Iterator[object]) -> str:
        return ", ".join(sorted({str(value) for value in values if value is not None}))

    return {
        "judge": distinct(each.evaluation_model for each in verdicts),
        "threshold": distinct(each.threshold for each in verdicts),
        "strict": any(each.strict_mode for each in verdicts) or None,
        "lower_is_better": not _is_higher_better(verdicts) or None,
    }


def _is_higher_better(verdicts: Sequence[Verdict]) -> bool:
    """Releases differ on Bias and its like, so the side of the threshold that passes decides."""
    for each in verdicts:
        if each.error or each.score is None or each.threshold is None or each.success is None:
            continue
        if each.score != each.threshold:
            return each.success == (each.score > each.threshold)
        if each.strict_mode:
            return each.threshold == 1
    return verdicts[0].name not in ONCE_LOWER_IS_BETTER


READER = Reader(
    name=NAME,
    version=2,
    recognises=recognises,
    read=read,
    is_side_file=is_side_file,
    facts_in_path=telling_parts,
    uses_table_options=True,
)
