"""The findings about one run, and why a run has no scores."""

from scorelake.analysis.problems import Problem
from scorelake.analysis.scoring.label_tables import UnplacedLabels
from scorelake.analysis.scoring.measure import Measurement
from scorelake.analysis.scoring.ratings import FirstPosition, Unrated
from scorelake.analysis.scoring.run_findings import RunProblem, SetAsideCause
from scorelake.analysis.scoring.withdrawals import Withdrawn, WithdrawnRun
from scorelake.schemas import LoggedRun, finding_kinds
from scorelake.sentences.findings import about_problem
from scorelake.sentences.polls import about_poll
from scorelake.stats.estimates import UNIT
from scorelake.wording import amount, count, listing, number, version_name

SET_ASIDE: dict[SetAsideCause, str] = {
    "no_model": "it names no model; give its source `set: {{model: NAME}}`",
    "no_benchmark": "it names no benchmark; give its source `set: {{benchmark: NAME}}`",
    "unfinished": "it ended as {ending} after {items}, with no score",
    "all_unscored": "every attempt was left unscored",
    "all_failed": "every attempt failed",
    "no_worst_value": "{first.n_failed:,} of {first.n_attempts:,} attempts failed, and "
    "{first.metric} has no worst value to give them; declare its `range`, or `failures: exclude`",
    "no_score": "it has no usable score",
    "out_of_range": "its {first.metric} lies outside the range that a score can have",
    "lacks_fields": "it lacks {fields}, which the settings require",
}


def why_set_aside(problem: RunProblem) -> str:
    assert problem.cause
    return SET_ASIDE[problem.cause].format(
        first=next(iter(problem.measurements), None),
        ending=problem.run.logged.ending,
        items=count(problem.run.n_items, "item"),
        fields=listing(problem.names),
    )


def why_withdrawn(run: WithdrawnRun) -> str:
    return f"along with {run.along_with}: {run.reason}" if run.along_with else run.reason


def set_aside_as_withdrawn(run: WithdrawnRun) -> str:
    return f"it is withdrawn ({why_withdrawn(run)})"


def about_scoring(problem: Problem) -> str:
    match problem:
        case Withdrawn(entry=entry, metric=str()):
            return (
                f"The log {entry.run} is withdrawn, which takes the metric {problem.metric} "
                f"from a run on {problem.benchmark}: {entry.reason}"
            )
        case Withdrawn(entry=entry):
            subject = f"Run {entry.run}" if entry.run else f"Revision {entry.revision}"
            return (
                f"{subject} of {problem.benchmark} is withdrawn, which takes out "
                f"{count(problem.n_runs, 'run')}: {entry.reason}"
            )
        case UnplacedLabels():
            return (
                f"The labels of {problem.model} on {problem.benchmark} (id {problem.labels_id}) do "
                f"not count: {_why_unplaced(problem)}."
            )
        case Unrated() | FirstPosition():
            return about_poll(problem)
        case RunProblem(cause=str()):
            return f"The run is set aside: {why_set_aside(problem)}."
        case RunProblem(measurements=[first, *_]):
            return _about_scores(problem, first)
        case RunProblem():
            return _about_run(problem)
    return about_problem(problem)


def _why_unplaced(problem: UnplacedLabels) -> str:
    if problem.is_of_a_review:
        return "the lake no longer has the replies and keys that were reviewed"
    if not problem.fits:
        return "that model has no run there with a judge's scores"
    suited = [fit.run_id for fit in problem.fits if fit.is_suited]
    if len(suited) == 1:
        return (
            f"the run that they came with has given way to {suited[0]}. If that has the very "
            "replies that were labelled, write its id in place of the model"
        )
    if suited:
        return (
            f"they could be of the runs {listing(suited)}. Write that run's id in place of the "
            "model, or add the replies as `output`"
        )
    if all(strays := [fit.stray_item for fit in problem.fits]):
        return f"its run has no item {strays[-1]}"
    return "its run has other replies than their `output`"


def _about_run(problem: RunProblem) -> str:
    match problem.kind, problem.placement:
        case "unfinished_run", _:
            return f"The run ended as {problem.run.logged.ending}, though it reports scores."
        case "set_overruled", _:
            fields = listing(problem.names)
            return (
                f"`set:` gives {fields}, but the log says otherwise, and the log's value is used."
            )
        case "rescored_run", _:
            return (
                f"This log scores the replies of {problem.run.source_path} again, so it is part of "
                f"run {problem.run_id}. Scores that differ are further metrics of that run."
            )
        case "added_metric", _:
            logged = problem.run.logged
            return (
                f"{_rescoring(logged)} was added to run {problem.run_id} by scorelake "
                f"{logged.metadata.harness_version}."
            )
        case "added_labels", _:
            logged = problem.run.logged
            by = f" by {logged.details['reviewer']}" if "reviewer" in logged.details else ""
            return f"Labels{by} (id {logged.run_id}) were added to run {problem.run_id}."
        case "stale_rescoring", _:
            return (
                f"{_rescoring(problem.run.logged)} does not count, since {problem.model} on "
                f"{problem.benchmark} no longer has the replies and keys that it scored."
            )
        case "ambiguous_revision", placement if placement:
            remedy = finding_kinds()[problem.kind].remedy
            return (
                "The run fits several revisions. By its date it was put with "
                f"{version_name(placement.revision.benchmark_version)} "
                f"({placement.revision.revision_id}). "
                + ("Nothing that it logs tells them apart." if problem.run.n_items else remedy)
            )
    raise NotImplementedError(problem.kind)


def _rescoring(logged: LoggedRun) -> str:
    (metric,), details = logged.metrics, logged.details
    return (
        f"The metric {metric.metric} (scorer {metric.scorer}; made from {details['log']} at "
        f"{details['rescored_at']}; id {logged.run_id})"
    )


def _about_scores(problem: RunProblem, first: Measurement) -> str:
    metrics = listing(each.metric for each in problem.measurements)
    match problem.kind:
        case "missing_items":
            return (
                f"The log holds {first.n_attempts:,} of {first.n_attempts_planned:,} attempts, so "
                "the reported score is used and nothing can be paired. Restore the full samples."
            )
        case "unreproduced_total":
            return (
                f"The usual formula does not give the reported {metrics} from the items. "
                "The reported score is used, and cannot be paired."
            )
        case "unscored_attempts":
            return (
                f"{first.n_unscored:,} of {first.n_attempts + first.n_unscored:,} attempts are "
                f"left out of {first.metric}, since the scorer failed on them or they were "
                "invalidated. Score them again to count them."
            )
        case "unknown_metric" if problem.placement:
            return (
                f"The settings ask for the metric {problem.names[0]!r}. The run has {metrics}, "
                f"and {problem.placement.headline} is its headline."
            )
        case "no_value":
            return f"{first.metric} has no finite value."
        case "failed_attempts" if first.estimate:
            return _about_failures(first, first.estimate.value)
        case "score_mismatch" if first.estimate:
            return (
                f"{first.metric} is reported as {first.logged.reported_value:.6g}, "
                f"but its items give {first.estimate.value:.6g}, which is used."
            )
    raise NotImplementedError(problem.kind)


def _about_failures(measurement: Measurement, value: float) -> str:
    is_fraction, reported = measurement.scale == UNIT, measurement.logged.reported_value
    score = amount(value, is_fraction, decimals=1)
    failed = f"{measurement.n_failed:,} of {measurement.n_attempts:,} attempts got no score"
    if not measurement.is_from_items:
        return f"{failed} on {measurement.metric}. The reported score stands: {score}."
    worst = measurement.failure_value
    policy = "left out" if worst is None else f"counted as {worst:g}"
    said = f"{failed}. With failures {policy}, {measurement.metric} is {score}"
    if reported is None:
        return f"{said}."
    return f"{said}; the harness reported {number(reported, is_fraction, decimals=1)}."
