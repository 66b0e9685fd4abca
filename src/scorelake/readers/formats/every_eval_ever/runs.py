"""A record's results as runs, one for each benchmark and set-up."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from scorelake.readers.configs import describe, describe_call, text_or_none
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.formats.every_eval_ever.conditions import (
    NOT_IN_FORMAT,
    metadata_of,
    started_at,
)
from scorelake.readers.formats.every_eval_ever.exported import ORIGIN, Origin, from_detail
from scorelake.readers.formats.every_eval_ever.names import Named, named_results
from scorelake.readers.formats.every_eval_ever.record import Record, Result, Uncertainty
from scorelake.readers.formats.every_eval_ever.settings import settings_of
from scorelake.readers.formats.helm.main_metric import main_metrics
from scorelake.readers.item_checks import are_fractions, gives_total
from scorelake.readers.trees import Tree
from scorelake.readers.trials import with_headline
from scorelake.readers.values import finite, size_or_none
from scorelake.schemas import (
    Attempt,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    Outcome,
    Severity,
    fingerprint,
)

MISSING_SCORE = -1
ROUNDING = 5e-4
"""Leaderboards print three or four decimals."""
INSPECT = ("inspect", "inspect_ai")


def runs_from(
    record: Record, whole: Tree, items: Mapping[int, Sequence[Attempt]]
) -> Iterator[LoggedRun | Finding]:
    grouped: dict[tuple[str, Metadata], list[Named]] = defaultdict(list)
    for named in named_results(record):
        if _score(named.result) is None:
            message = f"The record has no score for {named.benchmark} ({named.metric})."
            yield Finding(kind="no_value", severity=Severity.INFO, message=message)
        else:
            conditions = replace(metadata_of(record, named.result), scoring_method=None)
            grouped[named.benchmark, conditions].append(named)
    for results in grouped.values():
        yield from _run(record, whole, _told_apart(results), items)


def _told_apart(results: list[Named]) -> list[Named]:
    """A repeated result counts once. Different scores under one name are numbered."""
    distinct: dict[tuple[str, float | None], Named] = {}
    uses: Counter[str] = Counter()
    for named in results:
        key = (named.metric, _score(named.result))
        if key not in distinct:
            uses[named.metric] += 1
            number = f",{uses[named.metric]}" if uses[named.metric] > 1 else ""
            distinct[key] = replace(named, metric=named.metric + number)
    return list(distinct.values())


def _run(
    record: Record, whole: Tree, results: list[Named], items: Mapping[int, Sequence[Attempt]]
) -> Iterator[LoggedRun | Finding]:
    first = results[0]
    metrics = [_metric(record, named) for named in results]
    n_planned = _n_planned(record, results, items)
    attempts: list[Attempt] = []
    for at, (named, metric) in enumerate(zip(results, metrics, strict=True)):
        found = _on_the_scale_of(named, items.get(named.position, ()))
        is_short = len({each.item_id for each in found}) < (n_planned or 0)
        is_taken_on_trust = is_short or record.is_own or not found
        if not (is_taken_on_trust or gives_total(found, metric.reported_value or 0.0, ROUNDING)):
            metrics[at] = replace(metric, is_item_mean=False)
            yield _mismatch(named, metric, len(found))
        attempts += found
    tries = Counter((each.metric, each.item_id) for each in attempts)
    model = record.model_info.id or record.model_info.name
    metadata, start = metadata_of(record, first.result), started_at(record, first.result)
    # Copies of a leaderboard get new ids, so what they say must identify them.
    scores = [(metric.metric, metric.reported_value) for metric in metrics]
    conditions = vars(replace(metadata, scoring_method=None))
    identity = record.evaluation_id if record.is_from_a_run else None
    run = LoggedRun(
        run_id=fingerprint("eee", identity, model, first.benchmark, scores, conditions, start),
        model=model,
        benchmark=first.benchmark,
        metadata=metadata,
        metrics=metrics,
        attempts=attempts,
        started_at=start,
        n_planned=n_planned,
        attempts_per_item=min(tries.values(), default=1),
        n_dataset=_n_dataset(record, first.result),
        not_in_format=NOT_IN_FORMAT,
        settings=settings_of(whole, first.position, record.is_own),
    )
    if record.is_own:
        yield with_headline(_with_exported_details(run, record), first.metric)
    else:
        yield with_harness_headline(run)


def with_harness_headline(run: LoggedRun) -> LoggedRun:
    """A converted record marks no headline, so the rule of its harness applies."""
    if any(metric.is_headline for metric in run.metrics):
        return run
    harness = (run.metadata.harness or "").lower()
    if harness in INSPECT:
        return with_headline(run, run.metrics[0].metric)
    if harness == "helm":
        names = [re.split("[,:]", metric.metric) for metric in run.metrics]
        for main in main_metrics(run.benchmark or ""):
            for wanted in ([main.name, main.split], [main.name]):
                if wanted in names:
                    return with_headline(run, run.metrics[names.index(wanted)].metric)
    return run


def _with_exported_details(run: LoggedRun, record: Record) -> LoggedRun:
    """A group and its members are separate records, which name each other by their old ids."""
    details = record.source_metadata.additional_details or {}
    members = str(details.get("member_run_ids", "")).split()
    about = record.dataset(record.evaluation_results[0]).additional_details or {}
    size = str(about.get("n_dataset"))
    origin = from_detail(details, ORIGIN, Origin)
    return replace(
        run,
        run_id=fingerprint("eee", details["run_id"]) if "run_id" in details else run.run_id,
        members=[fingerprint("eee", member) for member in members],
        n_dataset=int(size) if re.fullmatch(r"[0-9]{1,15}", size) else None,
        of_model=str(details.get("fields_of_model", "")).split(),
        settings={**flatten_settings(origin.settings), **(run.settings or {})},
        settings_format=origin.format,
        defaulted=origin.defaulted,
        prompts_vary=origin.prompts_vary,
        may_be_any_subset=origin.may_be_any_subset,
    )


def _score(result: Result) -> float | None:
    score, config = finite(result.score_details.score), result.metric_config
    low = finite(config.min_score)
    can_be_negative = not config.has_unknown_level and (low is None or low <= MISSING_SCORE)
    return None if score == MISSING_SCORE and not can_be_negative else score


def _is_percent(result: Result) -> bool:
    return result.metric_config.metric_unit in ("percent", "percentage")


def _metric(record: Record, named: Named) -> LoggedMetric:
    result, config = named.result, named.result.metric_config

    def scaled(written: object) -> float | None:
        number = finite(written)
        return number / 100 if number is not None and _is_percent(result) else number

    value, low, high = map(scaled, (_score(result), config.min_score, config.max_score))
    if config.score_type == "binary" and low is None and high is None:
        low, high = 0.0, 1.0
    # Converters write 0 to 1 for any metric, so a range counts only where the score fits it.
    if low is None or high is None or low == high or not low <= (value or 0.0) <= high:
        low = high = None
    error = (result.score_details.uncertainty or Uncertainty()).standard_error
    se = scaled(error.value) if error else None
    details = (config.additional_details or {}) if record.is_own else {}
    is_undirected = config.lower_is_better is None or details.get("direction") == "unknown"
    return LoggedMetric(
        metric=named.metric,
        reported_value=value,
        reported_se=se if se is not None and se >= 0 else None,
        range_low=low,
        range_high=high,
        higher_is_better=None if is_undirected else not config.lower_is_better,
        is_binary=config.score_type == "binary" and (low, high) == (0, 1),
        scorer=text_or_none(details.get("scorer")) or _judges(named),
    )


def _judges(named: Named) -> str | None:
    judging = named.result.metric_config.llm_scoring
    judges = {"judges": [judge.model_info.id for judge in judging.judges] if judging else None}
    return describe_call(named.metric, judges) if describe(judges) else None


def _on_the_scale_of(named: Named, attempts: Sequence[Attempt]) -> list[Attempt]:
    """Under a total in percent, items may be in percent too, or fractions already."""
    are_percent = _is_percent(named.result) and not are_fractions(each.value for each in attempts)
    divisor = 100 if are_percent else 1
    return [
        each.replace(metric=named.metric, value=each.value and each.value / divisor)
        for each in attempts
    ]


def _n_planned(
    record: Record, results: list[Named], items: Mapping[int, Sequence[Attempt]]
) -> int | None:
    """Unknown unless every metric has the same count: splits and slices each have their own."""
    if len({str(named.result.detail("split")) for named in results}) > 1:
        return None
    counts = {
        _n_samples(record, named.result) + _n_unscored_items(items.get(named.position, ()))
        for named in results
    }
    return (counts.pop() or None) if len(counts) == 1 else None


def _n_samples(record: Record, result: Result) -> int:
    stated = (result.score_details.uncertainty or Uncertainty()).num_samples
    return stated or len(record.dataset(result).sample_ids or ())


def _n_unscored_items(attempts: Sequence[Attempt]) -> int:
    counted = {each.item_id for each in attempts if each.outcome is not Outcome.UNSCORED}
    return len({each.item_id for each in attempts} - counted)


def _n_dataset(record: Record, result: Result) -> int | None:
    """Other converters put the size after the limit here."""
    is_whole = record.converted_from == "inspect_ai"
    return size_or_none(record.dataset(result).samples_number) if is_whole else None


def _mismatch(named: Named, metric: LoggedMetric, n_rows: int) -> Finding:
    message = (
        f"{named.benchmark} reports {metric.reported_value:.6g} for {metric.metric}, which is not "
        f"the mean of its item rows ({n_rows:,}). The reported score is used."
    )
    return Finding(kind="score_mismatch", message=message)
