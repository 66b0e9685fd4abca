"""Of all the scores that two sides have on a benchmark, the two that are compared."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from scorelake.analysis.compare.conditions import compare_conditions, has_conditions_of
from scorelake.analysis.differences import model_changes, setup_changes
from scorelake.analysis.evidence import Evidence, run_scores
from scorelake.analysis.rows import POINT_ONLY, ModelScore, Restatement
from scorelake.analysis.scoring.metrics import differ_beyond_rounding
from scorelake.analysis.versions import version_order
from scorelake.errors import QueryError
from scorelake.stats.estimates import Estimate

Pair = tuple[ModelScore, ModelScore]


class Choice(NamedTuple):
    compared: Pair
    latest: Pair | None = None
    """The scores that count for two models, which need not be like for like."""


def best_pair(evidence: Evidence, olds: Sequence[ModelScore], news: Sequence[ModelScore]) -> Choice:
    """On the newest revision that both have, or else each on its own newest.

    Two models meet under a set-up that both ran, where there is one.
    """
    olds, news = newest_first(evidence, olds), newest_first(evidence, news)
    before_by_revision = _by_revision(olds)
    on_revisions = [
        (before_by_revision[revision_id], after)
        for revision_id, after in _by_revision(news).items()
        if revision_id in before_by_revision
    ]
    latest = olds[0], news[0]
    fallback = next(((before[0], after[0]) for before, after in on_revisions), latest)
    if olds[0].model == news[0].model:
        return Choice(fallback)
    like = (_like_for_like(evidence, before, after) for before, after in on_revisions)
    return Choice(next(filter(None, like), fallback), latest)


def shipping_pair(
    evidence: Evidence, olds: Sequence[ModelScore], news: Sequence[ModelScore]
) -> Choice:
    """The new side's first score on the highest version, and the old side's nearest to it.

    An earlier version of the new model never stands in for the one that ran last.
    """

    def standing(score: ModelScore) -> tuple[object, ...]:
        """Not the revision's position, since an edit under one version may have been reverted."""
        is_regular, is_current_line, _ = evidence.standing(evidence.revisions[score.revision_id])
        return is_regular, is_current_line, version_order(score.benchmark_version)

    new = max((each for each in news if not model_changes(news[0], each)), key=standing)
    olds = sorted(olds, key=standing, reverse=True)
    rivals = [old for old in olds if old.revision_id == new.revision_id] or olds
    like = None if olds[0].model == new.model else _like_for_like(evidence, rivals, [new])
    old, new = like or (rivals[0], new)
    return Choice((old, new), (latest_beside(old, olds), latest_beside(new, news)))


def latest_beside(used: ModelScore, scores: Sequence[ModelScore]) -> ModelScore:
    full_runs = (each for each in scores if not each.is_partial and not each.is_bare)
    return max([used, *full_runs], key=attrgetter("progress", "recency"))


def latest_runs(
    evidence: Evidence, model: str, without: Collection[str] = (), needs_complete: bool = False
) -> list[ModelScore]:
    """A model's single runs, the latest of the highest step first. Parts of a whole are one run."""
    wholes = {
        (run_id, score.metric): score
        for score in evidence.all_scores_of(model)
        if not score.is_partial
        for run_id in score.run_ids
    }
    runs = [
        wholes.get((run.run_ids[0], run.metric), run) if run.is_partial else run
        for run in run_scores(evidence.tables, "model = $model and not is_outdated", model=model)
        if run.run_ids[0] not in without
    ]

    def standing(run: ModelScore) -> tuple[object, ...]:
        is_usable = not (needs_complete and run.is_partial)
        # A total that was copied into a table must not hide the log that it came from.
        return not run.is_adaptive, is_usable, run.progress, not run.is_bare, run.recency

    return sorted(runs, key=standing, reverse=True)


def _by_revision(scores: Sequence[ModelScore]) -> dict[str, list[ModelScore]]:
    return {at: list(own) for at, own in groupby(scores, attrgetter("revision_id"))}


def _like_for_like(
    evidence: Evidence, olds: list[ModelScore], news: list[ModelScore]
) -> Pair | None:
    changes = compare_conditions(evidence, olds[0], news[0]).changes
    pairs = [
        (old, new)
        for new in _stand_ins(news)
        for old in _stand_ins(olds)
        if has_conditions_of(evidence, old, new, changes)
    ]

    def is_only_one_templated(pair: Pair) -> bool:
        return {each.configured.uses_chat_template for each in pair} == {True, False}

    return min(pairs, key=is_only_one_templated, default=None)


def _stand_ins(scores: list[ModelScore]) -> list[ModelScore]:
    """The first, and those of the same model version that cover as much."""
    first = scores[0]
    return [
        each
        for each in scores
        if each.is_partial <= first.is_partial and not model_changes(first, each)
    ]


def newest_first(evidence: Evidence, scores: Sequence[ModelScore]) -> list[ModelScore]:
    def standing(score: ModelScore) -> tuple[object, ...]:
        return evidence.standing(evidence.revisions[score.revision_id])

    return sorted(scores, key=standing, reverse=True)


def two_of_one_model(
    evidence: Evidence, olds: Sequence[ModelScore], news: Sequence[ModelScore], step: int | None
) -> Pair:
    """Its two newest revisions; else the two sides of a restatement; else its two latest runs.

    Runs are in the order of their steps first, and are only those of `step` if that is given.
    Where its latest run is an experiment, that is compared with its score.
    """
    latest = max(news, key=lambda score: score.recency)
    regular = [score for score in newest_first(evidence, olds) if not score.is_experiment]
    if latest.is_experiment and regular:
        return regular[0], latest
    news = [score for score in news if not score.is_experiment] or news
    new = newest_first(evidence, news)[0]
    olds = regular or olds
    if old := _before(evidence, new, olds):
        return old, new
    if new.step is None and (pair := _across_a_restatement(evidence, new)):
        return pair
    same = "model = $model and revision_id = $revision and is_headline = $is_headline"
    runs = run_scores(
        evidence.tables,
        same,
        model=new.model,
        revision=new.revision_id,
        is_headline=new.is_headline,
    )
    runs = [
        run
        for run in sorted(runs, key=attrgetter("progress", "recency"))
        if step in (None, run.step)
        if run.is_experiment == new.is_experiment and (run.is_headline or run.metric == new.metric)
    ]
    if len(runs) > 1:
        return runs[-2], runs[-1]
    for other in newest_first(evidence, news):  # another harness or variant
        if old := _before(evidence, other, olds):
            return old, other
    if old := next((each for each in olds if each.revision_id != new.revision_id), None):
        return (old, new) if old.recency < new.recency else (new, old)
    source = "restatements where new_run_id = $run_id order by snapshot_number desc"
    for restated in evidence.tables.fetch(Restatement, source, run_id=new.run_ids[0]):
        return _as_it_was(new, restated), new
    raise QueryError(f"{new.name} has only one run on {new.benchmark}.", fix="Name two models.")


def _before(evidence: Evidence, new: ModelScore, olds: Sequence[ModelScore]) -> ModelScore | None:
    """On the first other revision of its line, under its own set-up if there is such a run."""
    line = evidence.revisions[new.revision_id].line
    for revision_id, scores in _by_revision(olds).items():
        if revision_id != new.revision_id and evidence.revisions[revision_id].line == line:
            return min(
                scores, key=lambda old: bool(model_changes(old, new) or setup_changes(old, new))
            )
    return None


def _across_a_restatement(evidence: Evidence, score: ModelScore) -> Pair | None:
    """The one that gave a table's figure its value, however many files have repeated it since."""
    is_figure = score.is_from_table and not score.has_items
    for restated in reversed(evidence.restatements.get(score.benchmark, [])):
        is_its_value = not differ_beyond_rounding(restated.new_value, score.value)
        is_its_own = (restated.model, restated.metric) == (score.model, score.metric)
        if is_its_own and is_its_value and (is_figure or restated.board):
            run_ids = [restated.old_run_id, restated.new_run_id]
            runs = {
                each.run_ids[0]: each for each in evidence.scores_of_runs(run_ids, score.metric)
            }
            old, new = map(runs.get, run_ids)
            if old and new and not model_changes(new, score):
                return replace(old, model=new.model), new
    return None


def _as_it_was(score: ModelScore, restated: Restatement) -> ModelScore:
    bare = score.with_uncertainty_of(Estimate(restated.old_value))
    return replace(bare, value=restated.old_value, run_ids=[restated.old_run_id], basis=POINT_ONLY)
