"""A run's metrics and attempts: which figure is the headline, and which the samples add up to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from scorelake.readers.configs import describe_call
from scorelake.readers.formats.inspect.header import Header, Headline, unnumbered
from scorelake.readers.formats.inspect.sample_shapes import NO_ANSWER, NOTHING_TO_SCORE
from scorelake.readers.formats.inspect.samples import ScoredSample, with_answer
from scorelake.readers.formats.inspect.scorer_options import without_idle_options
from scorelake.readers.formats.inspect.series import GRADES, MEANS, SPREADS, Figure, Series
from scorelake.readers.item_checks import gives_total
from scorelake.readers.values import finite
from scorelake.schemas import Attempt, LoggedMetric, Outcome

MODEL_GRADED = "model_graded"
SCORER_AT_FAULT = ("grader_failed", "scoring_failed", "excluded")
NOT_ANSWERED = ("refusal", "no_response")
MODEL_AT_FAULT = (*NOTHING_TO_SCORE, "refusal")


def metrics_and_attempts(
    header: Header, all_series: Sequence[Series], samples: list[ScoredSample]
) -> tuple[list[LoggedMetric], list[Attempt]]:
    """The headline comes first."""
    headline = headline_of(header, all_series)
    metrics: dict[str, LoggedMetric] = {}
    attempts: list[Attempt] = []
    for series in all_series:
        for metric in _metrics(header, series, samples):
            if metric.metric in metrics:
                continue
            is_headline = headline is not None and metric.metric == headline.metric
            metrics[metric.metric] = replace(metric, is_headline=is_headline)
            if metric.is_item_mean and series.is_in_samples:
                attempts += _attempts(series, samples, metric.metric)
    ordered = sorted(metrics.values(), key=lambda metric: not metric.is_headline)
    if ordered and samples and not attempts:
        ordered[0] = replace(ordered[0], is_item_mean=False)
        attempts = [_without_value(sample, ordered[0].metric) for sample in samples]
    if samples and all(sample.is_invalidated for sample in samples):
        ordered = [replace(each, reported_value=None, reported_se=None) for each in ordered]
    return ordered, attempts


def headline_of(header: Header, all_series: Sequence[Series]) -> Figure | None:
    """The one that the log names, or in older logs the first score's first. No spread is one."""
    figures = [each for series in all_series for each in series.figures if not is_spread(each)]
    named = (header.results.headline if header.results else None) or Headline()

    def differences(figure: Figure) -> tuple[bool, ...]:
        score = figure.score
        return (
            named.scorer not in (None, score.scorer),
            named.score not in (None, score.name),
            named.reducer not in (None, score.reducer),
            named.metric not in (None, figure.written_name),
        )

    return min(figures, key=differences, default=None)


def is_spread(figure: Figure) -> bool:
    return figure.name in SPREADS or figure.function in (*SPREADS, "ci_wilson")


def _metrics(header: Header, series: Series, samples: list[ScoredSample]) -> Iterator[LoggedMetric]:
    scorer = _describe_scorer(header, series)
    for figure in series.figures:
        if is_spread(figure):
            continue
        described = scorer if figure.is_averaged else f"{scorer} reduced by {figure.score.reducer}"
        is_mean = figure.name in MEANS
        metric = LoggedMetric(
            metric=figure.metric,
            reported_value=finite(figure.reported.value),
            reported_se=_standard_error(figure) if is_mean else None,
            scorer=described if is_mean else f"{described} summed up by {figure.name}",
            is_item_mean=_is_item_mean(header, figure, series, samples),
        )
        function = figure.name if is_mean else figure.function
        if is_mean or (figure.is_over_all_groups and function in MEANS):
            # Values that the task converts in its own way say nothing of the metric's range.
            is_converted = figure.is_named_a_mean and not metric.is_item_mean
            numbers = [] if is_converted else series.numbers
            metric = _with_range(metric, numbers, function == "accuracy" or series.are_grades)
        yield metric
    if series.unreported_mean:
        metric = LoggedMetric(metric=series.unreported_mean, scorer=scorer)
        yield _with_range(metric, series.numbers, series.are_grades)


def _standard_error(figure: Figure) -> float | None:
    stderr = figure.score.metrics.get("stderr") or figure.score.metrics.get("bootstrap_stderr")
    return finite(stderr.value) if stderr else None


def _is_item_mean(
    header: Header, figure: Figure, series: Series, samples: list[ScoredSample]
) -> bool:
    """Inspect's own mean always is, so that a total which is out of date gets reported."""
    params = figure.reported.params
    if figure.is_named_a_mean:
        is_custom = bool(params) or figure.name in _custom_metrics(header)
        return not (is_custom and samples) or _adds_up(figure, series, samples)
    is_over_samples = params.get("all", "samples") == "samples"
    is_mean = figure.is_over_all_groups and figure.is_averaged and figure.function in MEANS
    return is_mean and is_over_samples and _adds_up(figure, series, samples)


def _custom_metrics(header: Header) -> set[str]:
    names = [str(each["name"]) for each in header.eval.metric_declarations() if "name" in each]
    return {name.split("/")[-1] for name in names if not name.startswith("inspect_ai/")}


def _adds_up(figure: Figure, series: Series, samples: list[ScoredSample]) -> bool:
    """As Inspect does it: the mean over samples of the mean over their scored epochs."""
    pairs = zip(samples, series.numbers, strict=True)
    scored = [each.attempt.replace(value=number) for each, number in pairs if number is not None]
    reported = finite(figure.reported.value)
    return reported is not None and gives_total(scored, reported)


def _with_range(
    metric: LoggedMetric, numbers: Sequence[float | None], is_share: bool
) -> LoggedMetric:
    """Inspect records no range. Small numbers alone could be low marks on a longer scale."""
    known = {metric.reported_value, *numbers}
    if is_share and all(0 <= number <= 1 for number in known if number is not None):
        return replace(metric, range_low=0.0, range_high=1.0)
    return metric


def _attempts(series: Series, samples: list[ScoredSample], metric: str) -> Iterator[Attempt]:
    for sample, logged, value in zip(samples, series.logged, series.numbers, strict=True):
        outcome = _outcome(sample, series.source.scorer, logged, value)
        attempt = sample.attempt
        if attempt.text and (mark := sample.marks.get(series.source.scorer)):
            attempt = with_answer(attempt, mark.answer)
        is_declined = _is_declined(sample, series, logged)
        yield msgspec.structs.replace(
            attempt, metric=metric, value=value, outcome=outcome, is_declined=is_declined
        )


def _is_declined(sample: ScoredSample, series: Series, logged: object) -> bool | None:
    """Letter grades have a letter for it. A number or a bool does not say why it is low."""
    mark = sample.marks.get(series.source.scorer)
    if logged == NO_ANSWER or (mark and mark.reason in NOT_ANSWERED):
        return True
    return False if isinstance(logged, str) and logged in GRADES else None


def _outcome(sample: ScoredSample, scorer: str, logged: object, value: float | None) -> Outcome:
    outcome, mark = sample.attempt.outcome, sample.marks.get(scorer)
    reason = mark.reason if mark else None
    if sample.is_invalidated or reason in SCORER_AT_FAULT:
        return Outcome.UNSCORED
    is_withheld = value is None and (logged is None or isinstance(logged, float))
    if is_withheld and reason not in MODEL_AT_FAULT and outcome is not Outcome.ERROR:
        # A sample that a limit ended may never have reached its scorer.
        was_asked = outcome is Outcome.SCORED or mark is not None or sample.has_error
        return Outcome.UNSCORED if was_asked else outcome
    is_unparsed = value is None or logged == NO_ANSWER or (reason in NOTHING_TO_SCORE and not value)
    return Outcome.UNPARSED if is_unparsed and outcome is Outcome.SCORED else outcome


def _without_value(sample: ScoredSample, metric: str) -> Attempt:
    outcome = Outcome.UNSCORED if sample.is_invalidated else sample.attempt.outcome
    return sample.attempt.replace(metric=metric, outcome=outcome)


def _describe_scorer(header: Header, series: Series) -> str:
    scorer, key = series.source
    declared = {each.short_name: each.options for each in header.eval.scorers or []}
    is_used_again = scorer not in declared and unnumbered(scorer) in declared
    name = unnumbered(scorer) if is_used_again else scorer
    options = dict(series.scores[0].params if series.scores else declared.get(name) or {})
    if name.startswith(MODEL_GRADED) and not options.get("model"):
        options["model"] = header.eval.grader_model
    described = without_idle_options(describe_call(name, options))
    return f"{described}[{key}]" if key else described
