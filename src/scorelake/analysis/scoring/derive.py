"""Derives `runs`, `run_settings`, `scores`, `benchmark_revisions` and `group_members`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from scorelake.analysis.problems import Problem
from scorelake.analysis.rows import VOTES, GroupMember, Revision, Score
from scorelake.analysis.scaling import normalised, normaliser_for, rating_normaliser
from scorelake.analysis.scoring.catalog import Run, load_runs
from scorelake.analysis.scoring.groups import Groups
from scorelake.analysis.scoring.history import History, Placement, trace_history
from scorelake.analysis.scoring.measure import Measurement, measure_runs
from scorelake.analysis.scoring.metrics import RESCORING_READER
from scorelake.analysis.scoring.ratings import rate_polls
from scorelake.analysis.scoring.rescorings import by_replies, joined_run, rescored_runs
from scorelake.analysis.scoring.revision_ids import Holding, RevisionIds
from scorelake.analysis.scoring.run_findings import RunProblem, run_problems, set_aside
from scorelake.analysis.scoring.run_rows import runs_frame, settings_frame
from scorelake.analysis.scoring.withdrawals import Withdrawals, WithdrawnRun
from scorelake.lake.draft import Draft
from scorelake.lake.frames import columns_of
from scorelake.lake.settings import Scaling, Settings
from scorelake.lake.tables import Tables
from scorelake.readers.votes import RATING
from scorelake.stats.estimates import UNIT, Estimate

Measured = dict[str, list[Measurement]]


class Scoring(NamedTuple):
    runs: pl.DataFrame
    run_settings: pl.DataFrame
    scores: Iterator[Score]
    revisions: list[Revision]
    group_members: list[GroupMember]
    revision_holders: Iterator[Holding]
    set_aside: dict[str, RunProblem]
    withdrawn: dict[str, WithdrawnRun]
    problems: list[Problem]


def derive_scores(draft: Draft, tables: Tables) -> Scoring:
    listed = load_runs(tables)
    sets = by_replies(listed)
    runs = [joined_run(tables, alike) for alike in sets]
    problems: list[Problem] = list(rescored_runs(tables, listed, sets))
    tables.choose_readings(columns_of({"run_id": pl.String(), "reading_id": pl.String()}, runs))
    measured = measure_runs(tables, runs)
    groups = Groups({run.run_id: run for run in runs}, dict(measured))
    members = _derive_groups(runs, measured, groups)
    gaps = _gaps_in_required_fields(tables)
    faults = (set_aside(run, measured[run.run_id], gaps.get(run.run_id, [])) for run in runs)
    unusable = {fault.run.run_id: fault for fault in faults if fault}
    usable = [run for run in runs if run.run_id not in unusable]
    ids = RevisionIds(draft)
    history = trace_history(tables, usable, measured, groups, ids)
    withdrawals = Withdrawals(tables.settings.withdrawn, runs, ids)
    # A revision is known only once its runs are placed, and those that stay may settle otherwise.
    while withdrawals.apply(history):
        usable = [run for run in usable if run.run_id not in withdrawals.reasons]
        history = trace_history(tables, usable, measured, groups, ids)
    withdrawn = withdrawals.reasons

    rated, of_polls = rate_polls(tables, usable, measured, history)
    measured |= rated
    problems += [*unusable.values(), *of_polls]
    for run in runs:
        placement = history.placements.get(run.run_id)
        problems += run_problems(run, measured[run.run_id], placement, tables.settings)
    problems = [each for each in problems if each.run_id not in withdrawn]
    runs = [run for run in runs if run.reader != RESCORING_READER]  # one that was withdrawn
    return Scoring(
        runs=runs_frame(runs, history, unusable, withdrawals.named_ids, groups.outermost_groups()),
        run_settings=settings_frame(runs),
        scores=_score_rows(usable, measured, history, tables.settings),
        revisions=history.revisions,
        group_members=[member for member in members if member.run_id not in withdrawn],
        revision_holders=ids.rows(),
        set_aside=unusable,
        withdrawn=withdrawn,
        problems=[*problems, *withdrawals.problems()],
    )


def _derive_groups(runs: list[Run], measured: Measured, groups: Groups) -> list[GroupMember]:
    members = []
    for run in runs:
        if run.logged.members:
            derived = [groups.derive(run, own) for own in measured[run.run_id]]
            if derived and (of_headline := derived[0][1]):
                derived += groups.rescored(run, of_headline)
            measured[run.run_id] = [measurement for measurement, _ in derived]
            members += [member for _, of_metric in derived for member in of_metric]
    return members


def _gaps_in_required_fields(tables: Tables) -> dict[str, list[str]]:
    found = tables.execute(
        """
        select run_id, list(field order by field) from completeness
        where list_contains($required::varchar[], field) and status not in ('present', 'supplied')
        group by run_id
        """,
        {"required": list(tables.settings.required)},
    )
    return dict(found.fetchall())


def _score_rows(
    runs: list[Run], measured: Measured, history: History, settings: Settings
) -> Iterator[Score]:
    ratings: dict[str, dict[str, Estimate]] = defaultdict(dict)
    for run in runs:  # oldest first, so the latest rating stands
        estimate = measured[run.run_id][0].estimate
        if estimate:
            ratings[history.placements[run.run_id].revision.revision_id][str(run.model)] = estimate

    for run in runs:
        placement = history.placements[run.run_id]
        declared = settings.benchmark(str(run.benchmark))
        for position, each in enumerate(measured[run.run_id]):
            scaling: Scaling = declared
            if position > 0:
                is_of_all_items = each.is_rescored or not each.logged.is_auxiliary
                can_be_guessed = each.scale == UNIT and is_of_all_items
                scaling = Scaling(chance=declared.chance if can_be_guessed else None)
            rating_of = ratings[placement.revision.revision_id].get
            normaliser = normaliser_for(scaling, each.scale, each.higher_is_better, rating_of)
            if (each.basis, each.metric) == (VOTES, RATING):
                normaliser = rating_normaliser(scaling, normaliser)
            scaled = None
            if each.estimate and normaliser:
                scaled = normalised(each.estimate, normaliser, clip=False)
            yield _score(run, each, placement, scaled)


def _score(run: Run, each: Measurement, placement: Placement, scaled: Estimate | None) -> Score:
    estimate = each.estimate
    return Score(
        run_id=run.run_id,
        model=str(run.model),
        step=run.step,
        benchmark=str(run.benchmark),
        benchmark_version=run.metadata.benchmark_version,
        revision_id=placement.revision.revision_id,
        metric=each.metric,
        is_headline=each.metric == placement.headline,
        value=estimate.value if estimate else None,
        reported_value=each.logged.reported_value,
        reported_se=each.logged.reported_se,
        normalised=scaled.value if scaled else None,
        normalised_se=scaled.se if scaled else None,
        se=estimate.se if estimate else None,
        ci_low=estimate.low if estimate else None,
        ci_high=estimate.high if estimate else None,
        guarded_variance=estimate.guarded_variance if estimate else None,
        n_items=each.n_items,
        n_failed=each.n_failed,
        basis=each.basis,
        range_low=each.scale.low if each.scale else None,
        range_high=each.scale.high if each.scale else None,
        higher_is_better=each.higher_is_better,
        failure_value=each.failure_value,
        scorer=each.scorer,
        caveats=list(estimate.caveats) if estimate else [],
        source_path=run.source_path,
    )
