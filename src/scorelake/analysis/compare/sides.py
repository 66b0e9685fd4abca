"""Finds the two scores that a person means by OLD and NEW."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scorelake.analysis.compare.set_aside import SetAside, refuse_any, set_aside_runs
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.names import known_benchmark, known_model, revisions_named
from scorelake.analysis.rows import POINT_ONLY, ModelScore, Restatement
from scorelake.analysis.scoring.metrics import find_metric
from scorelake.analysis.scoring.pooling import run_scores
from scorelake.analysis.wording import listing
from scorelake.errors import QueryError

Pair = tuple[ModelScore, ModelScore]


@dataclass(frozen=True)
class Subject:
    """A model, or particular runs: one named by its id, or those of a log file."""

    typed: str
    model: str | None = None
    run_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scope:
    benchmark: str | None = None
    index: str | None = None
    old_version: str | None = None
    new_version: str | None = None
    metric: str | None = None
    margin: float | None = None


def subject_named(evidence: Evidence, typed: str) -> Subject:
    tables = evidence.tables
    if tables.column("select run_id from runs where run_id = $typed", typed=typed):
        return Subject(typed, run_ids=(typed,))
    model = tables.settings.model_aliases().get(typed, typed)
    if set_aside_runs(tables, model):  # it may have no score at all
        return Subject(typed, model=model)
    return Subject(typed, model=known_model(tables, typed))


def set_aside_of(evidence: Evidence, subject: Subject) -> list[SetAside]:
    return set_aside_runs(evidence.tables, subject.model, subject.run_ids)


def benchmarks_of(evidence: Evidence, subject: Subject) -> dict[str, str | None]:
    """Those on which it has a score, each with the group that it belongs to."""
    found = _scores(evidence, subject, Scope())
    return {name: scores[0].parent_group for name, scores in sorted(found.items())}


def choose_pairs(evidence: Evidence, old: Subject, new: Subject, scope: Scope) -> list[Pair]:
    """One pair for each benchmark that both have. A group stands for its members."""
    before, after = _scores(evidence, old, scope), _scores(evidence, new, scope)
    shared = sorted(before.keys() & after.keys())
    if scope.benchmark:
        wanted = known_benchmark(evidence.tables, scope.benchmark)
        for subject, scores in ((old, before), (new, after)):
            if wanted not in scores:
                refuse_any(
                    [run for run in set_aside_of(evidence, subject) if run.benchmark == wanted]
                )
                metric = f" with the metric {scope.metric!r}" if scope.metric else ""
                fix = f"It has {listing(sorted(scores), 12)}." if scores else None
                raise QueryError(f"{subject.typed} has no score on {wanted}{metric}.", fix=fix)
        shared = [wanted]
    else:
        shared = [name for name in shared if after[name][0].parent_group not in shared]
    if not shared:
        for subject, own, others in ((old, before, after), (new, after, before)):
            runs = set_aside_of(evidence, subject)
            refuse_any([run for run in runs if not own or run.benchmark in others])
        fix = "Where one benchmark goes by two names, declare an alias in the settings."
        raise QueryError(f"{old.typed} and {new.typed} share no benchmark.", fix=fix)

    pairs, problems = [], []
    for name in shared:
        try:
            olds = _in_version(evidence, old, before[name], scope.old_version)
            news = _in_version(evidence, new, after[name], scope.new_version)
            is_one_model = old.model is not None and old.model == new.model
            choose = _two_of_one_model if is_one_model else best_pair
            pairs.append(choose(evidence, olds, news))
        except QueryError as problem:
            problems.append(problem)
    if not pairs:
        raise problems[0]
    return pairs


def best_pair(evidence: Evidence, olds: Sequence[ModelScore], news: Sequence[ModelScore]) -> Pair:
    """On the newest revision that both have, or else each on its own newest."""
    olds, news = _newest_first(evidence, olds), _newest_first(evidence, news)
    for new in news:
        for old in olds:
            if old.revision_id == new.revision_id:
                return old, new
    return olds[0], news[0]


def _scores(evidence: Evidence, subject: Subject, scope: Scope) -> dict[str, list[ModelScore]]:
    tables = evidence.tables
    if subject.model is None:
        wanted = "run_ids[1] in (select unnest($run_ids::varchar[]))"
        found = run_scores(tables, wanted, run_ids=list(subject.run_ids))
    else:
        found = evidence.all_scores_of(subject.model)
    models = sorted({score.model for score in found})
    if len(models) > 1:
        fix = "Build it into the lake, and compare two models by name."
        raise QueryError(f"{subject.typed} holds several models: {listing(models)}.", fix=fix)
    by_benchmark = defaultdict(list)
    for score in found:
        if find_metric(scope.metric, [score.metric]) if scope.metric else score.is_headline:
            by_benchmark[score.benchmark].append(score)
    return dict(by_benchmark)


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


def _newest_first(evidence: Evidence, scores: Sequence[ModelScore]) -> list[ModelScore]:
    return sorted(scores, key=lambda score: -evidence.revisions[score.revision_id].position)


def _two_of_one_model(
    evidence: Evidence, olds: Sequence[ModelScore], news: Sequence[ModelScore]
) -> Pair:
    """Its two newest revisions; else its two latest runs; else its score before a restatement."""
    new = _newest_first(evidence, news)[0]
    for old in _newest_first(evidence, olds):
        if old.revision_id != new.revision_id:
            return old, new
    same = "model = $model and revision_id = $revision and metric = $metric"
    runs = run_scores(
        evidence.tables, same, model=new.model, revision=new.revision_id, metric=new.metric
    )
    runs.sort(key=lambda score: score.recency)
    if len(runs) > 1:
        return runs[-2], runs[-1]
    source = "restatements where new_run_id = $run_id order by snapshot_number desc"
    for restated in evidence.tables.fetch(Restatement, source, run_id=new.run_ids[0]):
        return _as_it_was(new, restated), new
    raise QueryError(f"{new.model} has only one run on {new.benchmark}.", fix="Name two models.")


def _as_it_was(score: ModelScore, restated: Restatement) -> ModelScore:
    return replace(
        score,
        value=restated.old_value,
        run_ids=[restated.old_run_id],
        basis=POINT_ONLY,
        se=None,
        ci_low=None,
        ci_high=None,
        guarded_variance=None,
    )
