"""Joins the scores that Inspect reported to the values that its samples hold.

A metric is named `<score>/<metric>`, with `,<reducer>` added where epochs were not averaged.
"""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

from scorelake.readers.configs import describe_call
from scorelake.readers.formats.inspect.header import Header, ReportedScore
from scorelake.readers.formats.inspect.samples import ScoredSample
from scorelake.readers.values import finite
from scorelake.schemas import Attempt, LoggedMetric, Outcome

NO_ANSWER = "N"
GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, NO_ANSWER: 0.0}
WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
MEANS = ("accuracy", "mean")
SPREADS = ("stderr", "std", "var", "bootstrap_stderr", "bootstrap_std", "ci")


class Series(NamedTuple):
    """One number per sample: a scorer's value, or one key of it where that is a dictionary."""

    scorer: str
    key: str | None

    def logged_in(self, sample: ScoredSample) -> Any:
        value = sample.scores.get(self.scorer)
        if self.key is None:
            return value
        return value.get(self.key) if isinstance(value, dict) else None


def metrics_and_attempts(
    header: Header, samples: list[ScoredSample]
) -> tuple[list[LoggedMetric], list[Attempt]]:
    metrics: dict[str, LoggedMetric] = {}
    attempts: list[Attempt] = []
    in_samples = _series_in(samples) or _series_lost(header, samples)
    reported: dict[Series, list[ReportedScore]] = {}
    for score in header.reported_scores():
        reported.setdefault(_series_of(score, in_samples), []).append(score)
    all_series = list(dict.fromkeys([*reported, *in_samples]))
    uses_of_name = Counter(series.key or series.scorer for series in all_series)

    for series in all_series:
        name = series.key or series.scorer
        label = f"{series.scorer}.{name}" if series.key and uses_of_name[name] > 1 else name
        scores = reported.get(series, [])
        logged = [series.logged_in(sample) for sample in samples]
        scorer = _describe_scorer(header, series, scores)
        means = []
        for score in scores:
            for metric, is_item_mean in _reported_metrics(score, label, scorer, logged):
                metrics.setdefault(metric.metric, metric)
                means += [metric.metric] if is_item_mean else []
        if series not in in_samples:
            continue
        if not means:
            unreported = _unreported_mean(label, scorer, logged)
            metrics.setdefault(unreported.metric, unreported)
            means = [unreported.metric]
        for mean in dict.fromkeys(means):
            attempts += [_attempt(s, mean, value) for s, value in zip(samples, logged, strict=True)]
    return _headline_first(header, list(metrics.values())), attempts


def to_number(value: object) -> float | None:
    if not isinstance(value, str):
        return finite(value)
    if value in GRADES:
        return GRADES[value]
    try:
        return finite(float(value))
    except ValueError:
        return WORDS.get(value.lower())


def _series_in(samples: list[ScoredSample]) -> list[Series]:
    found: dict[Series, None] = {}
    for sample in samples:
        for scorer, value in sample.scores.items():
            parts = value.items() if isinstance(value, dict) else [(None, value)]
            for key, part in parts:
                if to_number(part) is not None:
                    found[Series(scorer, key)] = None
    return list(found)


def _series_lost(header: Header, samples: list[ScoredSample]) -> list[Series]:
    """Where every sample ended in an error, only the header names what would have scored them."""
    if {sample.attempt.outcome for sample in samples} != {Outcome.ERROR}:
        return []
    return [Series(scorer.name.split("/")[-1], None) for scorer in header.eval.scorers or []]


def _series_of(score: ReportedScore, in_samples: list[Series]) -> Series:
    scorer = score.scorer or score.name
    keyed = Series(scorer, score.name)
    return keyed if score.name != scorer or keyed in in_samples else Series(scorer, None)


def _reported_metrics(
    score: ReportedScore, label: str, scorer: str, logged: list[Any]
) -> list[tuple[LoggedMetric, bool]]:
    """Each reported metric, and whether it is a plain mean of the samples' values."""
    is_averaged = score.reducer in (None, "mean")
    stderr = score.metrics.get("stderr") or score.metrics.get("bootstrap_stderr")
    found = []
    for written_name, reported in score.metrics.items():
        name = written_name.removeprefix("inspect_ai/")
        if name in SPREADS:
            continue
        is_mean = name in MEANS
        metric = LoggedMetric(
            metric=f"{label}/{name}" if is_averaged else f"{label}/{name},{score.reducer}",
            reported_value=finite(reported.value),
            reported_se=finite(stderr.value) if stderr and is_mean else None,
            scorer=scorer if is_averaged else f"{scorer} reduced by {score.reducer}",
        )
        if is_mean:
            metric = _with_range(metric, logged, is_accuracy=name == "accuracy")
        else:
            metric = replace(metric, scorer=f"{metric.scorer} summed up by {name}")
        found.append((metric, is_mean and is_averaged))
    return found


def _unreported_mean(label: str, scorer: str, logged: list[Any]) -> LoggedMetric:
    name = "accuracy" if _are_grades(logged) else "mean"
    return _with_range(LoggedMetric(metric=f"{label}/{name}", scorer=scorer), logged, False)


def _with_range(metric: LoggedMetric, logged: list[Any], is_accuracy: bool) -> LoggedMetric:
    """Inspect records no range. Small numbers alone could be low marks on a longer scale."""
    numbers = [metric.reported_value, *map(to_number, logged)]
    fits = all(0 <= number <= 1 for number in numbers if number is not None)
    if fits and (is_accuracy or _are_grades(logged)):
        return replace(metric, range_low=0.0, range_high=1.0)
    return metric


def _are_grades(logged: list[Any]) -> bool:
    given = [value for value in logged if to_number(value) is not None]
    return bool(given) and all(isinstance(value, bool) or value in GRADES for value in given)


def _attempt(sample: ScoredSample, metric: str, logged: object) -> Attempt:
    value = to_number(logged)
    outcome = sample.attempt.outcome
    if outcome is Outcome.SCORED and (value is None or logged == NO_ANSWER):
        outcome = Outcome.UNPARSED
    return sample.attempt.replace(metric=metric, value=value, outcome=outcome)


def _describe_scorer(header: Header, series: Series, scores: list[ReportedScore]) -> str:
    declared = {scorer.name.split("/")[-1]: scorer.options for scorer in header.eval.scorers or []}
    # A scorer that is used twice gets a number after its name.
    unnumbered = series.scorer.rstrip("0123456789")
    name = unnumbered if series.scorer not in declared and unnumbered in declared else series.scorer
    options = dict(scores[0].params if scores else declared.get(name) or {})
    grader = (header.eval.model_roles or {}).get("grader")
    if name.startswith("model_graded") and isinstance(grader, dict) and not options.get("model"):
        options["model"] = grader.get("model")
    described = describe_call(name, options)
    return f"{described}[{series.key}]" if series.key else described


def _headline_first(header: Header, metrics: list[LoggedMetric]) -> list[LoggedMetric]:
    headline = header.results.headline if header.results else None
    wanted = f"{headline.score}/{headline.metric}" if headline else None
    return sorted(metrics, key=lambda metric: metric.metric != wanted)
