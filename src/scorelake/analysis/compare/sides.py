"""Finds the two scores that a person means by OLD and NEW."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from msgspec import Struct

from scorelake.analysis.compare.pairs import (
    Choice,
    Pair,
    best_pair,
    latest_runs,
    newest_first,
    shipping_pair,
    two_of_one_model,
)
from scorelake.analysis.compare.rescored import require_rescored
from scorelake.analysis.evidence import OF_RUNS, Evidence, run_scores
from scorelake.analysis.grouping import grouped
from scorelake.analysis.items import SHARES
from scorelake.analysis.names import known_benchmark, model_named, revisions_named
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.scoring.metrics import find_metric, is_rescored
from scorelake.analysis.scoring.pooling import pool_again
from scorelake.analysis.set_aside import SetAside, refuse_any
from scorelake.errors import QueryError
from scorelake.readers.votes import WIN_RATE
from scorelake.wording import listing

if TYPE_CHECKING:
    from scorelake.analysis.itemwise.where import Where


class Pick(Struct, frozen=True):
    n_candidates: int
    picked_on: tuple[str, ...]
    """Benchmarks, or an index."""


@dataclass(frozen=True)
class Subject:
    """A model, or particular runs: one named by its id, or those of a log file."""

    typed: str
    model: str | None = None
    run_ids: tuple[str, ...] = ()
    step: int | None = None
    """None for the model's highest."""
    is_best: bool = False
    pick: Pick | None = None
    """Set with the step, once the best checkpoint has been picked."""


@dataclass(frozen=True)
class Scope:
    benchmark: str | None = None
    index: str | None = None
    old_version: str | None = None
    new_version: str | None = None
    metric: str | None = None
    margin: float | None = None
    is_release: bool = False
    """A release is judged on each model's latest run, under the set-up of the new one."""
    where: "Where | None" = None
    share: str | None = None
    """One of SHARES, which is then judged in place of the headline that it is a share of."""


def with_share(evidence: Evidence, scope: Scope) -> Scope:
    """A share is named as a metric is. A logged metric of that name comes first."""
    logged = "select 1 from scores where metric = $name limit 1"
    if scope.metric not in SHARES or evidence.tables.column(logged, name=scope.metric):
        return scope
    return replace(scope, metric=None, share=scope.metric)


def subject_named(evidence: Evidence, typed: str) -> Subject:
    tables = evidence.tables
    model = tables.settings.model_aliases().get(typed, typed)
    if evidence.all_scores_of(model):
        return Subject(typed, model=model)
    if tables.column("select run_id from runs where run_id = $typed", typed=typed):
        return Subject(typed, run_ids=(typed,))
    if evidence.set_aside.of(model):  # it has runs, and no score
        return Subject(typed, model=model)
    return model_subject(evidence, typed)


def model_subject(evidence: Evidence, typed: str) -> Subject:
    model, step, is_best = model_named(evidence.tables, typed, allows_best=True)
    return Subject(typed, model=model, step=step, is_best=is_best)


def set_aside_of(evidence: Evidence, subject: Subject) -> list[SetAside]:
    return evidence.set_aside.of(subject.model, subject.run_ids, subject.step)


def benchmarks_of(
    evidence: Evidence, subject: Subject, metric: str | None
) -> dict[str, str | None]:
    """Those on which it has a score, each with the group that it belongs to."""
    found = _scores(evidence, subject, Scope(metric=metric))
    return {name: scores[0].parent_group for name, scores in sorted(found.items())}


def scores_asked_for(
    evidence: Evidence, subject: Subject, metric: str | None, version: str | None
) -> dict[str, list[ModelScore]]:
    """By benchmark. One that lacks the version is left out."""
    found = {}
    for name, scores in _scores(evidence, subject, Scope(metric=metric)).items():
        with suppress(QueryError):
            found[name] = _standing_for(subject, _in_version(evidence, subject, scores, version))
    return found


def choose_pairs(evidence: Evidence, old: Subject, new: Subject, scope: Scope) -> list[Choice]:
    """One pair for each benchmark that both have. A group stands for its members."""
    before = _scores(evidence, old, scope, new, is_old=True)
    after = _scores(evidence, new, scope, old)
    shared = sorted(before.keys() & after.keys())
    if scope.benchmark:
        wanted = known_benchmark(evidence.tables, scope.benchmark)
        for subject, scores in ((old, before), (new, after)):
            if wanted not in scores:
                raise _no_score(evidence, subject, scores, wanted, scope.metric)
        shared = [wanted]
    else:
        shared = [name for name in shared if after[name][0].parent_group not in shared]
    if not shared:
        for subject, own, others in ((old, before, after), (new, after, before)):
            runs = set_aside_of(evidence, subject)
            refuse_any([run for run in runs if not own or run.benchmark in others])
        if scope.metric:
            what = (
                f"{old.typed} and {new.typed} share no benchmark with the metric {scope.metric!r}."
            )
            raise QueryError(what, fix="The table `scores` lists each run's metrics.")
        fix = "Where one benchmark goes by two names, declare an alias in the settings."
        raise QueryError(f"{old.typed} and {new.typed} share no benchmark.", fix=fix)

    pairs, problems = [], []
    for name in shared:
        try:
            olds = _in_version(evidence, old, before[name], scope.old_version)
            news = _in_version(evidence, new, after[name], scope.new_version)
            pairs.append(_choice(evidence, (old, new), olds, news, scope.is_release))
        except QueryError as problem:
            problems.append(problem)
    if not pairs:
        raise problems[0]
    return pairs


def _choice(
    evidence: Evidence,
    subjects: tuple[Subject, Subject],
    olds: list[ModelScore],
    news: list[ModelScore],
    is_release: bool,
) -> Choice:
    old, new = subjects
    is_one_model = old.model is not None and old.model == new.model
    if olds[0].name == news[0].name and olds[0].poll and news[0].poll:
        what = f"Votes on {news[0].benchmark} compare {news[0].name} with others, and not itself."
        raise QueryError(what, fix="Name two models.")
    if is_one_model and old.step == new.step and not (old.is_best or new.is_best):
        return Choice(two_of_one_model(evidence, olds, news, new.step))
    choose = shipping_pair if is_release else best_pair
    choice = choose(evidence, _standing_for(old, olds), _standing_for(new, news))
    before, after = choice.compared
    if is_one_model and before.run_ids == after.run_ids:
        best = ", which is its best checkpoint" if old.is_best or new.is_best else ""
        raise QueryError(f"Both sides stand for {after.name}{best}.", fix="Name another step.")
    return choice


def choose_one_pair(evidence: Evidence, old: Subject, new: Subject, scope: Scope) -> Pair:
    """For a question about items, which is of one benchmark."""
    pairs = [choice.compared for choice in choose_pairs(evidence, old, new, scope)]
    if len(pairs) > 1:
        names = listing((score.benchmark for _, score in pairs), 12)
        raise QueryError(
            f"{old.typed} and {new.typed} share {names}.", fix="Name one with --benchmark."
        )
    return pairs[0]


def choose_one_score(evidence: Evidence, subject: Subject, scope: Scope) -> ModelScore:
    """The one that counts: on the newest revision, unless a version is named."""
    found = _scores(evidence, subject, scope)
    names = [name for name in sorted(found) if found[name][0].parent_group not in found]
    if scope.benchmark:
        names = [known_benchmark(evidence.tables, scope.benchmark)]
    if len(names) > 1:
        raise QueryError(
            f"{subject.typed} has {listing(names, 12)}.", fix="Name one with --benchmark."
        )
    if not names or names[0] not in found:
        raise _no_score(evidence, subject, found, names[0] if names else None, scope.metric)
    scores = _in_version(evidence, subject, found[names[0]], scope.new_version)
    return newest_first(evidence, _standing_for(subject, scores))[0]


def _no_score(
    evidence: Evidence,
    subject: Subject,
    benchmarks: Collection[str],
    wanted: str | None,
    metric: str | None,
) -> QueryError:
    refuse_any([run for run in set_aside_of(evidence, subject) if wanted in (None, run.benchmark)])
    place = f" on {wanted}" if wanted else ""
    named = f" with the metric {metric!r}" if metric else ""
    fix = f"It has {listing(sorted(benchmarks), 12)}." if benchmarks else None
    return QueryError(f"{subject.typed} has no score{place}{named}.", fix=fix)


def _standing_for(subject: Subject, scores: list[ModelScore]) -> list[ModelScore]:
    """An experiment speaks for a model only where the model has nothing else."""
    regular = [score for score in scores if not score.is_experiment]
    return regular if regular and subject.model else scores


def _of_model(evidence: Evidence, model: str, other: Subject | None) -> list[ModelScore]:
    """Without the runs that the other side names, or they would be compared with themselves."""
    found = evidence.all_scores_of(model)
    named = set(other.run_ids) if other else set()
    if not any(named.intersection(score.run_ids) for score in found):
        return found
    runs = run_scores(evidence.tables, "model = $model and not is_outdated", model=model)
    return pool_again(evidence, [each for each in runs if each.run_ids[0] not in named]) or found


def _scores(
    evidence: Evidence,
    subject: Subject,
    scope: Scope,
    other: Subject | None = None,
    is_old: bool = False,
) -> dict[str, list[ModelScore]]:
    if subject.model is None:
        runs = run_scores(evidence.tables, OF_RUNS, run_ids=list(subject.run_ids))
        found = pool_again(evidence, runs)
    elif scope.is_release:
        named = other.run_ids if other else ()
        found = latest_runs(evidence, subject.model, named, needs_complete=is_old)
        found = found or latest_runs(evidence, subject.model)
    else:
        found = _of_model(evidence, subject.model, other)
    if subject.step is not None:
        found = [score for score in found if score.step == subject.step]
    models = sorted({score.model for score in found})
    if len(models) > 1:
        fix = "Build it into the lake, and compare two models by name."
        raise QueryError(f"{subject.typed} holds several models: {listing(models)}.", fix=fix)
    by_benchmark = grouped(found, lambda score: score.benchmark)
    # A model whose rating is undetermined can still be judged head to head.
    wanted = {
        name: with_metric(scores, scope.metric or (WIN_RATE if scores[0].poll else None))
        for name, scores in by_benchmark.items()
    }
    if scope.metric:
        aliases = evidence.tables.settings.benchmark_aliases()
        asked = scope.benchmark and aliases.get(scope.benchmark, scope.benchmark)
        for name in [asked] if asked else sorted(wanted):
            require_rescored(evidence, subject.typed, by_benchmark.get(name, []), scope.metric)
    return {name: scores for name, scores in wanted.items() if scores}


def with_metric(scores: list[ModelScore], metric: str | None) -> list[ModelScore]:
    """`choice` means the metric that `rescore` added, rather than `choice/accuracy`."""
    if metric is None:
        return [score for score in scores if score.is_headline]
    named = [score for score in scores if score.metric == metric and is_rescored(score.scorer)]
    return named or [score for score in scores if find_metric(metric, [score.metric])]


def _in_version(
    evidence: Evidence, subject: Subject, scores: list[ModelScore], version: str | None
) -> list[ModelScore]:
    if version is None:
        return scores
    benchmark = scores[0].benchmark
    named = {each.revision_id for each in revisions_named(evidence.histories[benchmark], version)}
    found = [score for score in scores if score.revision_id in named]
    if not found:
        versions = dict.fromkeys(score.benchmark_version or score.revision_id for score in scores)
        what = f"{subject.typed} has no score on version {version} of {benchmark}."
        raise QueryError(what, fix=f"It has {listing(sorted(versions), 12)}.")
    return found
