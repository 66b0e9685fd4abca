"""`compare`, on benchmarks or on an index."""

from dataclasses import replace
from typing import TYPE_CHECKING

from scorelake.analysis.compare.analyse import analyse_subjects
from scorelake.analysis.compare.best import best_of, with_best_steps, with_steps_allowed_for
from scorelake.analysis.compare.facts import Analysis, Asked, Caveat
from scorelake.analysis.compare.narrowing import analyse_narrowed
from scorelake.analysis.compare.sides import Scope, Subject, set_aside_of, with_share
from scorelake.analysis.compare.verdicts import Judged, judge
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.names import NamedModel
from scorelake.analysis.set_aside import SetAside, refuse_any
from scorelake.errors import QueryError

if TYPE_CHECKING:
    from scorelake.analysis.itemwise.texts import Texts


def compare(
    evidence: Evidence, old: Subject, new: Subject, scope: Scope, texts: "Texts | None" = None
) -> list[Judged]:
    """On an index, the first is the index itself. `texts` are needed only for `where`."""
    scope = with_share(evidence, scope)
    margin = evidence.tables.settings.margin if scope.margin is None else scope.margin
    if not 0 < margin < float("inf"):
        raise QueryError(f"The margin is {margin:g}.", fix="Give a number of points above zero.")
    old, new = with_best_steps(evidence, old, new, scope)
    passed_over = list(dict.fromkeys(set_aside_of(evidence, old) + set_aside_of(evidence, new)))
    if scope.index is not None:
        found = _on_index(evidence, old, new, scope)
    elif scope.where or scope.share:
        found = analyse_narrowed(evidence, old, new, scope, texts)
    else:
        found = analyse_subjects(evidence, old, new, scope)
    asked = replace(
        found[0].asked,
        is_release=scope.is_release,
        is_of_an_index=scope.index is not None,
        names_old_runs=old.model is None,
        names_new_runs=new.model is None,
        best_of=best_of(old, new),
    )
    analyses = [_warned(_as(asked, each), passed_over) for each in found]
    analyses = [with_steps_allowed_for(each, old, new) for each in analyses]
    if scope.index is None:
        return judge(analyses, margin)
    return judge(analyses[:1], margin) + judge(analyses[1:], margin)


def _as(asked: Asked, analysis: Analysis) -> Analysis:
    return replace(
        analysis,
        asked=asked,
        latest=analysis.latest and _as(asked, analysis.latest),
        components=[_as(asked, each) for each in analysis.components],
    )


def _warned(analysis: Analysis, passed_over: list[SetAside]) -> Analysis:
    benchmarks = {each.new.benchmark for each in analysis.components or [analysis]}
    own = [
        Caveat("set_aside_run", set_aside=run) for run in passed_over if run.benchmark in benchmarks
    ]
    return replace(analysis, caveats=[*own, *analysis.caveats])


def _on_index(evidence: Evidence, old: Subject, new: Subject, scope: Scope) -> list[Analysis]:
    from scorelake.analysis.index.compare import compare_on_index  # only an index needs these
    from scorelake.analysis.index.leaderboard import additive_board

    if scope.where:
        fix = "Leave out --index, to compare those items on each benchmark that has them."
        raise QueryError("An index is made of whole benchmarks, so it takes no --where.", fix=fix)
    if scope.benchmark or scope.metric or scope.share:
        raise QueryError("An index chooses its own benchmarks and metrics.", fix="Name only one.")
    if old.model is None or new.model is None:
        fix = "Build the logs into the lake, and name two models."
        raise QueryError("An index compares models, and not runs or files.", fix=fix)
    before, after = NamedModel(old.model, old.step), NamedModel(new.model, new.step)
    evidence = evidence.with_checkpoints([before, after])
    named = additive_board(evidence, scope.index)
    new_board = additive_board(evidence, scope.new_version, named) if scope.new_version else named
    old_board = new_board
    if scope.old_version:
        old_board = additive_board(evidence, scope.old_version, named)
    for subject, name, board in ((old, before.name, old_board), (new, after.name, new_board)):
        if name not in board.values:
            runs = set_aside_of(evidence, subject)
            refuse_any([run for run in runs if run.benchmark in board.benchmarks])
    return compare_on_index(old_board, new_board, before.name, after.name, scope.is_release)
