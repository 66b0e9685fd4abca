"""Puts a log's header and its samples together as one run."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from scorelake.readers.agents.memory import with_memory_metrics
from scorelake.readers.configs import harmless
from scorelake.readers.formats.inspect.header import Header
from scorelake.readers.formats.inspect.metadata import run_metadata
from scorelake.readers.formats.inspect.samples import ScoredSample, agent_traces
from scorelake.readers.formats.inspect.scoring import metrics_and_attempts
from scorelake.readers.formats.inspect.series import SPREADS, Series, series_of
from scorelake.readers.formats.inspect.settings import default_arguments, run_settings
from scorelake.readers.trials import unlogged_fields
from scorelake.readers.values import finite, time_from_iso
from scorelake.schemas import Ending, Finding, LoggedMetric, LoggedRun, fingerprint, hash_text

ENDINGS = {"success": Ending.FINISHED, "error": Ending.ERROR, "cancelled": Ending.CANCELLED}
NOT_IN_FORMAT = unlogged_fields("max_input_length")


def run_and_findings(header: Header, samples: list[ScoredSample]) -> Iterator[LoggedRun | Finding]:
    if (header.eval.config.epochs or 1) > 1:
        samples = _without_unsteady_prompts(samples)
    traces = agent_traces(samples)
    if traces:
        pairs = zip(samples, traces, strict=True)
        samples = [msgspec.structs.replace(each, attempt=trace.attempt) for each, trace in pairs]
        pairs = zip(samples, traces, strict=True)
        traces = [trace for each, trace in pairs if not each.is_invalidated]
    run = with_memory_metrics(_logged_run(header, samples), traces)
    yield run
    n_invalidated = sum(sample.is_invalidated for sample in samples)
    if n_invalidated and run.metrics and _stands_as_reported(run.metrics[0]):
        yield _still_counted(run, n_invalidated, len(samples))


def _logged_run(header: Header, samples: list[ScoredSample]) -> LoggedRun:
    spec = header.eval
    all_series = series_of(header, samples)
    metrics, attempts = metrics_and_attempts(header, all_series, samples)
    metadata = run_metadata(header, metrics, _served_model(samples))
    gradings = {each for sample in samples for each in sample.gradings}
    settings = run_settings(header, all_series, gradings)
    n_planned, attempts_per_item = _planned(header)
    defaults = {
        "benchmark_version": spec.task_version == 0,
        "sampling_settings": metadata.sampling_settings == "provider defaults",
    }
    default_fields = [name for name, is_default in defaults.items() if is_default]
    task_args = {f"task_args.{name}": value for name, value in harmless(spec.task_args).items()}
    return LoggedRun(
        run_id=_run_id(header, all_series),
        replies_id=_replies_id(header, samples),
        model=spec.model,
        benchmark=spec.task,
        metadata=metadata,
        metrics=metrics,
        attempts=attempts,
        ending=ENDINGS.get(header.status or "", Ending.KILLED),
        started_at=time_from_iso(spec.created),
        n_planned=n_planned,
        attempts_per_item=attempts_per_item,
        n_dataset=spec.dataset.samples,
        defaulted=[*default_fields, *default_arguments(header, settings)],
        not_in_format=NOT_IN_FORMAT,
        details=harmless(spec.model_args) | task_args,
        settings=settings,
        prompts_vary=any(sample.prompt_may_vary for sample in samples),
    )


def _run_id(header: Header, all_series: Sequence[Series]) -> str:
    """Stored lakes hold these ids, so they rest on what the log says, unjudged.

    The scores take part, so that a log which is scored again is stored beside the first.
    """
    totals: dict[str, float | None] = {}
    values: list[float | None] = []
    for series in all_series:
        for figure in series.figures:
            if figure.name not in SPREADS:
                totals.setdefault(figure.metric, finite(figure.reported.value))
        if series.unreported_mean:
            totals.setdefault(series.unreported_mean, None)
        if series.is_in_samples:
            means = {figure.metric for figure in series.figures if figure.is_named_a_mean}
            values += series.numbers * max(len(means), 1)
    headline = header.results.headline if header.results else None
    first = f"{headline.score}/{headline.metric}" if headline else None
    scores = sorted(totals.items(), key=lambda total: total[0] != first)
    spec = header.eval
    return fingerprint(
        "inspect", spec.task_id, spec.created, spec.model, spec.task, header.status, scores, values
    )


def _replies_id(header: Header, samples: Sequence[ScoredSample]) -> str | None:
    """Scoring again keeps a log's ids. It may respell the time, and give an old log an eval_id."""
    spec = header.eval
    if not (spec.run_id or spec.task_id):
        return None
    replies = hash_text(" ".join([sample.attempt.output_hash or "" for sample in samples]))
    started = time_from_iso(spec.created)
    return fingerprint(
        "inspect", spec.run_id, spec.task_id, started, spec.model, spec.task, header.status, replies
    )


def _planned(header: Header) -> tuple[int | None, int]:
    """The items, and the attempts that each was sure of. Those stopped early were never due."""
    epochs, results = max(header.eval.config.epochs or 1, 1), header.results
    if not (results and results.total_samples):
        return len(header.eval.dataset.sample_ids or []) or None, epochs
    stops = results.early_stopping.early_stops if results.early_stopping else []
    left = [epochs - n_skipped for n_skipped in Counter(stop.id for stop in stops).values()]
    n_items = results.total_samples // epochs - sum(n <= 0 for n in left)
    return n_items, min((n for n in left if n > 0), default=epochs)


def _without_unsteady_prompts(samples: list[ScoredSample]) -> list[ScoredSample]:
    """A prompt that differs between the epochs of one run says nothing about another run."""
    sent = {(each.attempt.item_id, each.attempt.prompt_hash) for each in samples}
    n_prompts = Counter(item_id for item_id, prompt_hash in sent if prompt_hash)
    return [
        msgspec.structs.replace(
            sample, attempt=sample.attempt.replace(prompt_hash=None), prompt_may_vary=True
        )
        if n_prompts[sample.attempt.item_id] > 1
        else sample
        for sample in samples
    ]


def _served_model(samples: list[ScoredSample]) -> str | None:
    served = {sample.served_model for sample in samples if sample.served_model}
    return ", ".join(sorted(served)) or None


def _stands_as_reported(metric: LoggedMetric) -> bool:
    return not metric.is_item_mean and metric.reported_value is not None


def _still_counted(run: LoggedRun, n_invalidated: int, n_samples: int) -> Finding:
    return Finding(
        kind="invalidated_samples",
        message=f"{n_invalidated:,} of {n_samples:,} samples are marked as invalid, but "
        f"{run.metrics[0].metric} is Inspect's own figure and still counts them. "
        "Run them again with `inspect eval-retry`.",
        run_id=run.run_id,
        model=run.model,
        benchmark=run.benchmark,
    )
