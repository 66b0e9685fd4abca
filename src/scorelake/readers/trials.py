"""What readers share in making a run of a list of trials, which are often unnamed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from scorelake.readers.reader import Log
from scorelake.readers.redaction import redact_description
from scorelake.readers.values import finite
from scorelake.schemas import RECORD_FIELDS, Attempt, LoggedMetric, LoggedRun, fingerprint

LONGEST_LABEL = 80
SELDOM_LOGGED = ("task_category", "public_share", "scorer_version", "context_strategy")


def unlogged_fields(*names: str) -> tuple[str, ...]:
    """These fields of the evaluation record, and those for which no harness has a place."""
    return tuple(sorted({*names, *SELDOM_LOGGED}, key=RECORD_FIELDS.index))


def all_fields_but(*logged: str) -> tuple[str, ...]:
    return tuple(name for name in RECORD_FIELDS if name not in logged)


def stand_in(log: Log, field: str, name: str | None) -> str | None:
    """A model or benchmark name that the log does not state. It gives way to `set:`."""
    return None if field in log.table_options.supplied else name


def name_for_items(family: str, item_ids: Iterable[str]) -> str:
    """Unnamed task sets get a name each, or their differences would pass for drift."""
    distinct = sorted(set(item_ids))
    return f"{family}-{len(distinct)}-{fingerprint(distinct)[:6]}"


def name_for_unknown_model(agent: str | None, run_id: str) -> str:
    """Two runs of one agent may have used two models, so they must not pool as repeats."""
    return f"unknown model ({agent or 'unknown agent'}, run {run_id[:6]})"


def numbered(attempts: Iterable[Attempt]) -> list[Attempt]:
    """Numbers the tries at each item from 1, in the order given."""
    seen: Counter[tuple[str, str]] = Counter()
    renumbered = []
    for attempt in attempts:
        seen[attempt.item_id, attempt.metric] += 1
        renumbered.append(attempt.replace(attempt=seen[attempt.item_id, attempt.metric]))
    return renumbered


def essentials(attempts: Iterable[Attempt]) -> list[tuple[object, ...]]:
    """What a run's id may rest on. With the whole attempt, a new column would change every id."""
    return [
        (each.item_id, each.item_hash, each.attempt, each.metric, each.value, each.output_hash)
        for each in attempts
    ]


def mean_metric(name: str, attempts: Sequence[Attempt], reported: object = None) -> LoggedMetric:
    """A mean over attempts. It is a fraction unless one of its values says otherwise."""
    values = {each.value for each in attempts if each.metric == name and each.value is not None}
    is_fraction = all(0 <= value <= 1 for value in values)
    return LoggedMetric(
        metric=name,
        reported_value=finite(reported),
        range_low=0.0 if is_fraction else None,
        range_high=1.0 if is_fraction else None,
        is_binary=bool(values) and values <= {0, 1},
    )


def with_headline(run: LoggedRun, name: str) -> LoggedRun:
    metrics = [replace(each, is_headline=each.metric == name) for each in run.metrics]
    return replace(run, metrics=metrics)


def with_items_alone(run: LoggedRun, items: Iterable[Attempt]) -> LoggedRun:
    """Where no metric has values for items, the first lists them, so that drift still shows."""
    if run.attempts or not run.metrics:
        return run
    first, *others = run.metrics
    attempts = [item.replace(metric=first.metric) for item in items]
    return replace(run, metrics=[replace(first, is_item_mean=False), *others], attempts=attempts)


def pass_at_k_metrics(by_k: dict[str, float | None]) -> list[LoggedMetric]:
    return [
        LoggedMetric(metric=f"pass_at_{k}", reported_value=rate, range_low=0.0, range_high=1.0)
        for k, rate in by_k.items()
        if finite(rate) is not None
    ]


def failure_label(text: str | None) -> str | None:
    """Fit to be stored, even where a harness put a whole error message in its place."""
    if not text or text.isspace():
        return None
    return redact_description(text.strip())[:LONGEST_LABEL].encode("utf-8", "replace").decode()
