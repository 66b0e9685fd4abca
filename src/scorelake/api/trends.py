"""`trend`, of models in the lake or of logs outside it."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path

from scorelake.analysis.compare.analyse import analyse
from scorelake.analysis.compare.sides import Scope, Subject
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.definitions import find_index
from scorelake.analysis.index.leaderboard import labelled_components
from scorelake.analysis.trends.curves import Curve
from scorelake.analysis.trends.following import follow
from scorelake.api.leads import leads_of
from scorelake.api.sides import Side, Sides, open_sides
from scorelake.errors import QueryError
from scorelake.lake.project import Project
from scorelake.results.comparisons import Lead
from scorelake.results.trends import Trend, trend_of
from scorelake.sentences.trends import about_other_training_runs
from scorelake.sentences.uncorrected import about_uncorrected

ON_A_BOARD = "select 1 from runs where model = $model and is_outdated limit 1"
OTHER_TRAINING_RUNS = """
    select distinct model from current_runs
    where own_model in (select unnest($models::varchar[])) and starts_with(model, own_model || ':')
        and not list_contains($models::varchar[], model)
    order by model
"""


def trend(
    project: Project,
    snapshot: int,
    evidence: Evidence,
    models: Sequence[Side],
    scope: Scope,
    chart: str | os.PathLike[str] | None,
) -> Trend:
    def open_model(typed: Side) -> AbstractContextManager[Sides]:
        """As both sides of a question. One that has left its board still has a past."""
        name = os.fspath(typed)
        model = evidence.tables.settings.model_aliases().get(name, name)
        if evidence.tables.column(ON_A_BOARD, model=model):
            subject = Subject(name, model=model)
            return nullcontext(Sides(evidence, subject, subject, scope, project, snapshot))
        return open_sides(project, snapshot, lambda: evidence, typed, typed, scope)

    if not models:
        raise QueryError("Name at least one model.")
    with ExitStack() as stack:
        opened = [stack.enter_context(open_model(each)) for each in models]
        followed = [(each, follow(each.evidence, each.new, each.scope)) for each in opened]
        curves = list(_named_apart(followed))
        unread = list(dict.fromkeys(note for each in opened for note in each.unread))
        found = trend_of(curves, list(_leads(followed)), unread)
        names = sorted({curve.label.model for curve in curves})
        if others := opened[0].evidence.tables.column(OTHER_TRAINING_RUNS, models=names):
            found.notes.append(about_other_training_runs(others))
        found.notes += about_uncorrected(_labelled(opened[0].evidence, curves, scope))
        if chart:
            from scorelake.report.charts.trends import save_trend

            save_trend(opened[0].evidence.tables, found, Path(chart))
    return found


def _labelled(evidence: Evidence, curves: Sequence[Curve], scope: Scope) -> Collection[str]:
    if scope.index:
        return labelled_components(evidence.tables, find_index(evidence.tables, scope.index))
    return [] if scope.metric else evidence.labelled_benchmarks & {c.label.name for c in curves}


def _named_apart(followed: Sequence[tuple[Sides, list[Curve]]]) -> Iterator[Curve]:
    """Two folders of logs may name one model, and are then called as they were typed."""
    n_sides = Counter(curves[0].label.model for _, curves in followed)
    for sides, curves in followed:
        for curve in curves:
            label = replace(curve.label, model=sides.new.typed)
            yield replace(curve, label=label) if n_sides[curve.label.model] > 1 else curve


def _leads(followed: Sequence[tuple[Sides, list[Curve]]]) -> Iterator[Lead]:
    """Of the shift that the summary tells."""
    shifts = [(sides, curve, e) for sides, own in followed for curve in own for e in curve.shifts]
    if not shifts:
        return
    sides, curve, position = max(shifts, key=lambda each: each[1].prominence(each[2]))
    if curve.label.metric and not sides.loose_store:
        old, new = curve.shifts[position].typical_runs
        before, after = (Subject(run.run_ids[0], run_ids=(run.run_ids[0],)) for run in (old, new))
        asked = replace(sides, old=before, new=after)
        yield from leads_of(asked, [analyse(sides.evidence, old, new)], is_of_several=False)
