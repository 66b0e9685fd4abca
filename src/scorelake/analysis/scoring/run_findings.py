"""What a person should know about one run before trusting its scores, and why one is set aside."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from scorelake.analysis.findings.rules import OutOfRange
from scorelake.analysis.problems import Problem
from scorelake.analysis.rows import VOTES
from scorelake.analysis.scoring.catalog import Run
from scorelake.analysis.scoring.history import Placement
from scorelake.analysis.scoring.measure import Measurement
from scorelake.analysis.scoring.metrics import AGREEMENT, find_metric, rounding_error
from scorelake.lake.settings import Settings
from scorelake.schemas import Ending

Unscored = Literal["unfinished", "all_unscored", "all_failed", "no_worst_value", "no_score"]
SetAsideCause = Literal["no_model", "no_benchmark", Unscored, "out_of_range", "lacks_fields"]


@dataclass(frozen=True, kw_only=True)
class RunProblem(Problem):
    run: Run
    measurements: Sequence[Measurement] = ()
    """Those that it concerns."""
    placement: Placement | None = None
    names: Sequence[str] = ()
    """Of the fields or the metric that it concerns."""
    cause: SetAsideCause | None = None


def problem_of(
    run: Run,
    kind: str,
    *measurements: Measurement,
    placement: Placement | None = None,
    names: Sequence[str] = (),
    cause: SetAsideCause | None = None,
) -> RunProblem:
    return RunProblem(
        kind=kind,
        source_path=run.source_path,
        run_id=run.run_id,
        model=run.model,
        benchmark=run.benchmark,
        run=run,
        measurements=measurements,
        placement=placement,
        names=names,
        cause=cause,
    )


def set_aside(run: Run, measurements: list[Measurement], gaps: list[str]) -> RunProblem | None:
    """`gaps` are the required fields that the run lacks."""
    cause: SetAsideCause
    if not run.model or not run.benchmark:
        cause = "no_benchmark" if run.model else "no_model"
    elif not any(each.estimate for each in measurements):
        cause = _why_unscored(run, measurements)
        measurements = [each for each in measurements if each.n_attempts]
    elif measurements[0].is_out_of_range:
        cause = "out_of_range"
    elif gaps:
        cause = "lacks_fields"
    else:
        return None
    return problem_of(run, "set_aside", *measurements[:1], names=gaps, cause=cause)


def _why_unscored(run: Run, measurements: list[Measurement]) -> Unscored:
    if run.logged.ending is not Ending.FINISHED:
        return "unfinished"
    attempted = [each for each in measurements if each.n_attempts]
    if not attempted:
        return "all_unscored" if any(each.n_unscored for each in measurements) else "no_score"
    if all(each.n_failed == each.n_attempts for each in attempted):
        return "all_failed"
    first = attempted[0]
    lacks_worst_value = first.n_failed and first.failure_value is None and not first.is_short
    return "no_worst_value" if lacks_worst_value else "no_score"


def run_problems(
    run: Run, measurements: Sequence[Measurement], placement: Placement | None, settings: Settings
) -> Iterator[Problem]:
    """A run that is set aside has no placement."""
    if run.overruled:
        yield problem_of(run, "set_overruled", names=sorted(run.overruled))
    short = [each for each in measurements if each.is_short]
    if short and run.logged.ending is Ending.FINISHED:
        yield problem_of(run, "missing_items", *short)
    if refused := [each for each in measurements if each.are_counts_refused]:
        yield problem_of(run, "unreproduced_total", *refused)
    if unscored := [each for each in measurements if each.n_unscored]:
        yield problem_of(run, "unscored_attempts", *unscored)
    if placement:
        yield from _of_its_scores(run, measurements, placement, settings)
    elif measurements and measurements[0].is_out_of_range:
        yield _out_of_range(run, measurements[0])


def _out_of_range(run: Run, headline: Measurement) -> OutOfRange:
    assert headline.estimate and headline.scale
    return OutOfRange(
        source_path=run.source_path,
        run_id=run.run_id,
        model=run.model,
        benchmark=run.benchmark,
        metric=headline.metric,
        outlier=headline.estimate.value,
        is_of_an_item=False,
        range_low=headline.scale.low,
        range_high=headline.scale.high,
    )


def _of_its_scores(
    run: Run, measurements: Sequence[Measurement], placement: Placement, settings: Settings
) -> Iterator[RunProblem]:
    if run.logged.ending is not Ending.FINISHED:
        yield problem_of(run, "unfinished_run")
    if placement.is_ambiguous:
        yield problem_of(run, "ambiguous_revision", placement=placement)
    wanted = settings.benchmark(str(run.benchmark)).metric
    own = [each for each in measurements if not each.is_rescored]
    if wanted and not find_metric(wanted, [each.metric for each in own]):
        yield problem_of(run, "unknown_metric", *own, placement=placement, names=[wanted])
    for each in (each for each in measurements if each.basis != VOTES):
        if each.estimate is None:
            yield problem_of(run, "no_value", each)
        elif each.n_failed and not run.logged.members:
            yield problem_of(run, "failed_attempts", each)
        elif _disagrees(run, each, each.estimate.value):
            yield problem_of(run, "score_mismatch", each)


def _disagrees(run: Run, measurement: Measurement, value: float) -> bool:
    reported = measurement.logged.reported_value
    if reported is None or run.logged.members or measurement.n_unscored:
        return False
    tolerance = rounding_error(reported) if run.is_from_table else AGREEMENT * max(1, abs(value))
    tolerance += measurement.logged.rounding or 0
    # A harness may divide a partial run's total by the size of the whole benchmark.
    of_whole = value * run.n_items / run.logged.n_dataset if run.logged.n_dataset else value
    return min(abs(value - reported), abs(of_whole - reported)) > tolerance
