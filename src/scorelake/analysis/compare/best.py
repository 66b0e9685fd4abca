"""`MODEL@best`: picks the checkpoint, and makes a comparison allow for which step it used."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from statistics import fmean

from scorelake.analysis.checkpoints import by_step
from scorelake.analysis.compare.facts import Analysis, Caveat, SideName
from scorelake.analysis.compare.sides import Pick, Scope, Subject, benchmarks_of, scores_asked_for
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.names import known_benchmark
from scorelake.errors import QueryError
from scorelake.lake.views import TIE_PLACES
from scorelake.stats.effects import Effect, as_best_of
from scorelake.wording import checkpoint_name

Merits = Mapping[int | None, float]
"""By step, with the greatest for the best."""


def with_best_steps(
    evidence: Evidence, old: Subject, new: Subject, scope: Scope
) -> tuple[Subject, Subject]:
    """One checkpoint stands for a side on all the benchmarks, since only one can be shipped."""
    return (
        _picked(evidence, old, new, scope, scope.old_version),
        _picked(evidence, new, old, scope, scope.new_version),
    )


def best_of(old: Subject, new: Subject) -> int:
    return (old.pick.n_candidates if old.pick else 1) * (new.pick.n_candidates if new.pick else 1)


def _picked(
    evidence: Evidence, subject: Subject, other: Subject, scope: Scope, version: str | None
) -> Subject:
    if not subject.is_best or subject.pick:
        return subject
    if scope.index:
        merits = _on_components(evidence, str(subject.model), scope.index, version)
    else:
        merits = _on_benchmarks(evidence, subject, other, scope, version)
    merits = {name: own for name, own in merits.items() if len(own) > 1} or merits
    if not merits:  # the comparison says what is lacking
        return subject
    steps = {step for own in merits.values() for step in own}
    covered = {step: [name for name, own in merits.items() if step in own] for step in steps}
    names = max(sorted(covered.values()), key=len)
    candidates = [step for step in steps if covered[step] == names]

    def standing(step: int | None) -> tuple[float, bool, int]:
        merit = fmean(merits[name][step] for name in names)
        return round(merit, TIE_PLACES), step is None, step or 0

    pick = Pick(len(candidates), (scope.index,) if scope.index else tuple(names))
    best = max(candidates, key=standing)
    # Commands to paste name the step, since on fewer benchmarks another may be the best.
    return replace(subject, typed=checkpoint_name(str(subject.model), best), step=best, pick=pick)


def _on_benchmarks(
    evidence: Evidence, subject: Subject, other: Subject, scope: Scope, version: str | None
) -> dict[str, Merits]:
    """Several are averaged as shares of their ranges, so only those with a range take part."""
    if scope.benchmark:
        names = [known_benchmark(evidence.tables, scope.benchmark)]
    else:
        own, others = (benchmarks_of(evidence, each, scope.metric) for each in (subject, other))
        shared = own.keys() & others.keys()
        names = [name for name in own if name in shared and own[name] not in shared]
    found = scores_asked_for(evidence, subject, scope.metric, version)
    lines = {name: by_step(found[name]) for name in names if found.get(name)}
    merits: dict[str, Merits] = {}
    for name, line in lines.items():
        first = next(iter(line.values()))
        if first.higher_is_better is not None and (first.scale or len(lines) == 1):
            unit = first.direction * (first.scale.width if first.scale else 1.0)
            merits[name] = {step: score.value / unit for step, score in line.items()}
    if lines and not merits:
        fix = "Name the step, or one benchmark whose `higher_is_better` is known or declared."
        raise QueryError(f"Nothing says which checkpoint of {subject.model} is the best.", fix=fix)
    return merits


def _on_components(
    evidence: Evidence, model: str, index: str, version: str | None
) -> dict[str, Merits]:
    from scorelake.analysis.index.columns import on_leaf  # only an index needs these
    from scorelake.analysis.index.leaderboard import additive_board

    board = additive_board(evidence, index)
    board = additive_board(evidence, version, board) if version else board
    merits: dict[str, Merits] = {}
    for name, weight in board.weights(model).items():
        column = board.columns[name]
        line = by_step(on_leaf(column.leaf, evidence.scores_of(column.leaf.benchmark, model)))
        scaled = ((step, column.normalise(score)) for step, score in line.items())
        merits[name] = {step: weight * each.value for step, each in scaled if each}
    return merits


def with_steps_allowed_for(analysis: Analysis, old: Subject, new: Subject) -> Analysis:
    sides: dict[SideName, Subject] = {"old": old, "new": new}
    components = [with_steps_allowed_for(each, old, new) for each in analysis.components]
    caveats = [
        replace(caveat, component=each)
        for each in components
        for caveat in each.caveats
        if caveat.code == "earlier_step"
    ]
    if not components:
        caveats += _earlier_steps(analysis, sides)
    caveats += (
        Caveat("picked_as_best", side, n=each.pick.n_candidates, names=each.pick.picked_on)
        for side, each in sides.items()
        if each.pick and each.pick.n_candidates > 1
    )
    if (n_candidates := best_of(old, new)) > 1:
        analysis = _widened(analysis, lambda effect: as_best_of(effect, n_candidates))
    return replace(analysis, components=components, caveats=[*caveats, *analysis.caveats])


def _earlier_steps(analysis: Analysis, sides: Mapping[SideName, Subject]) -> Iterator[Caveat]:
    """Where a model's name stands for its highest step, and this benchmark lags behind that."""
    for side, subject in sides.items():
        used = analysis.sides[side]
        is_its_own_past = side == "old" and subject == sides["new"]
        if subject.model and subject.step is None and used.step is not None and not is_its_own_past:
            own = analysis.evidence.all_scores_of(subject.model)
            highest = max((each.step or 0 for each in own if not each.is_experiment), default=0)
            if used.step < highest:
                yield Caveat("earlier_step", side, n=highest)


def _widened(analysis: Analysis, widen: Callable[[Effect], Effect]) -> Analysis:
    other, rescored, declines = analysis.under_other_policy, analysis.rescored, analysis.declines
    if declines and analysis.wrong_effect:
        wrong = widen(analysis.wrong_effect)
        declines = replace(declines, wrong_low=wrong.low, wrong_high=wrong.high)
    return replace(
        analysis,
        terms=analysis.terms.mapped(widen),
        exact_p_value=None,
        under_other_policy=other and other.mapped(widen),
        rescored=rescored and replace(rescored, effect=widen(rescored.effect)),
        declines=declines,
        latest=analysis.latest and _widened(analysis.latest, widen),
        caveats=[replace(c, effect=c.effect and widen(c.effect)) for c in analysis.caveats],
    )
