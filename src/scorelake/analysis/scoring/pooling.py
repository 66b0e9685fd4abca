"""Derives `model_scores`: which runs pool as repeats, and which score counts.

Runs of one model, step, revision and set-up pool, unless they differ beyond noise. Then something
unrecorded changed between them, their mean would describe neither, and the latest counts.
Nor do nights from before a shift pool with later ones.
Partial runs on other items join into one score.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from statistics import fmean

from msgspec import Struct

from scorelake.analysis.configuration import parse_configuration
from scorelake.analysis.differences import common_difference
from scorelake.analysis.evidence import Evidence, estimate_from
from scorelake.analysis.grouping import grouped
from scorelake.analysis.replies import rescored_replies, shows_another_scorer
from scorelake.analysis.rows import AGGREGATE, VOTES, ModelScore, most_preferred_first
from scorelake.analysis.scoring.metrics import differ_beyond_rounding, is_rescored
from scorelake.analysis.trends.shifts import split_at, watch_nights
from scorelake.stats.comparisons import unpaired
from scorelake.stats.estimates import Estimate

BEYOND_NOISE = 0.001
"""Stricter than 5%, because every rerun of every benchmark is tested."""


class Disagreement(Struct, frozen=True):
    earlier: ModelScore
    latest: ModelScore
    p_value: float | None
    """None where neither has any uncertainty, so that the figure itself was restated."""


def find_repeats(
    evidence: Evidence, scores: Iterable[ModelScore], rescored_revisions: Collection[str]
) -> list[list[ModelScore]]:
    """Runs between which nothing is seen to differ, each list in the order of the scores."""
    configured = cache(lambda text: parse_configuration(text).for_pooling.as_json())
    alike = defaultdict(list)
    for score in scores:
        run = (score.model, score.is_experiment, score.setup_id, configured(score.configuration))
        metric = (score.metric, score.scorer, score.is_headline)
        alike[run, score.step, score.revision_id, metric].append(score)
    repeats: list[list[ModelScore]] = []
    for runs in alike.values():
        is_in_doubt = runs[0].revision_id in rescored_revisions
        repeats += _by_scorer(evidence, runs) if is_in_doubt else [runs]
    return repeats


def find_disagreements(
    evidence: Evidence, repeats: Sequence[list[ModelScore]]
) -> list[Disagreement]:
    repeats = [runs for runs in repeats if len(runs) > 1 and runs[0].is_headline]
    evidence.load_parts(score for runs in repeats for score in runs)
    found = []
    for latest, *earlier_runs in repeats:
        for earlier in earlier_runs:
            p_value = _p_value(evidence, earlier, latest)
            if _is_restated(earlier, latest) or (p_value is not None and p_value < BEYOND_NOISE):
                found.append(Disagreement(earlier, latest, p_value))
    return found


def pool_scores(
    evidence: Evidence, repeats: Sequence[list[ModelScore]], disagreements: Sequence[Disagreement]
) -> list[ModelScore]:
    # What broke one benchmark of a log will have touched the others, even if too few items show it.
    at_odds = {_logs(each.earlier, each.latest) for each in disagreements}
    agreeing = [
        [runs[0], *(each for each in runs[1:] if _logs(each, runs[0]) not in at_odds)]
        for runs in repeats
        if runs[0].is_headline or not is_rescored(runs[0].scorer)
    ]
    pools = [_poolable(evidence, runs) for runs in agreeing]
    evidence.load_parts(_joined(pool) for pool in pools if len(pool) > 1)
    pooled = [_pooled(evidence, pool) for pool in pools]

    chosen = set()
    marked = []
    for score in _in_order_of_choice(pooled):
        slot = (score.model, score.revision_id, None if score.is_headline else score.metric)
        if slot in chosen or score.is_experiment:
            marked.append(replace(score, is_chosen=False))
        else:
            marked.append(score)
            chosen.add(slot)
    return [*marked, *_rescored(evidence, marked, (each for runs in repeats for each in runs))]


def _rescored(
    evidence: Evidence, pooled: Sequence[ModelScore], scores: Iterable[ModelScore]
) -> Iterator[ModelScore]:
    """A metric that `rescore` added rests on the very runs of a headline, or is left out."""
    added = (score for score in scores if is_rescored(score.scorer) and not score.is_headline)
    if not (by_run := grouped(added, lambda score: score.run_ids[0])):
        return
    for headline in (each for each in pooled if each.is_headline):
        of_its_runs = (score for run_id in headline.run_ids for score in by_run.get(run_id, ()))
        for runs in grouped(of_its_runs, lambda score: (score.metric, score.scorer)).values():
            if len(runs) == len(headline.run_ids):
                score = _pooled(evidence, runs)
                yield replace(score, is_chosen=headline.is_chosen, is_partial=headline.is_partial)


def _in_order_of_choice(scores: list[ModelScore]) -> list[ModelScore]:
    """A model's own scaffolding answers another question, so it counts only if nothing else does.

    No row of a table is later than another, so one and the same comes first on every benchmark.
    """

    def table_of(score: ModelScore) -> tuple[object, ...]:
        return score.model, score.revision_id, score.source_paths[0], score.started_at

    tables = grouped((each for each in scores if each.is_from_table), table_of)

    def standing(score: ModelScore) -> tuple[object, ...]:
        rows = tables[table_of(score)] if score.is_from_table else []
        if len(rows) < 2:
            return not score.is_adaptive, score.preference, ()
        row = (*sorted(score.configured.model.items()), *sorted(score.setup_fields.items()))
        preference = *score.preference[:-1], max(each.recency for each in rows)
        return not score.is_adaptive, preference, row, score.recency

    return sorted(scores, key=standing, reverse=True)


def pool_again(evidence: Evidence, scores: Sequence[ModelScore]) -> list[ModelScore]:
    """As a build would, had the lake held only these runs of their model."""
    rescored = {score.revision_id for score in scores if evidence.has_rescorings(score)}
    levels = split_at(watch_nights(scores), find_repeats(evidence, scores, rescored))
    repeats = [each[0] for each in levels]
    pooled = pool_scores(evidence, repeats, find_disagreements(evidence, repeats))
    return most_preferred_first(pooled)


def _by_scorer(evidence: Evidence, runs: list[ModelScore]) -> Iterator[list[ModelScore]]:
    while runs:
        latest, *earlier = runs
        runs = [
            each
            for each in earlier
            if shows_another_scorer(rescored_replies(evidence, each, latest), each, latest)
        ]
        yield [latest, *(each for each in earlier if each not in runs)]


def _p_value(evidence: Evidence, earlier: ModelScore, latest: ModelScore) -> float | None:
    """Two parts of a benchmark may well differ, so where items are known only common ones tell."""
    if earlier.has_items and latest.has_items:
        effect = common_difference(evidence, earlier, latest)
        return effect.p_value if effect else None
    if earlier.is_bare or latest.is_bare:
        return None
    return unpaired(earlier.estimate, latest.estimate).p_value


def _logs(earlier: ModelScore, latest: ModelScore) -> tuple[str, str, str]:
    return latest.model, earlier.source_paths[0], latest.source_paths[0]


def _is_restated(earlier: ModelScore, latest: ModelScore) -> bool:
    are_bare_figures = all(s.is_from_table and s.is_bare for s in (earlier, latest))
    if not are_bare_figures or earlier.source_paths == latest.source_paths:
        return False
    return differ_beyond_rounding(earlier.value, latest.value)


def _poolable(evidence: Evidence, runs: list[ModelScore]) -> list[ModelScore]:
    """Repeats count only beside runs as complete, and as well documented, as the preferred one."""
    latest = runs[0]
    kind = attrgetter("is_partial", "basis", "is_bare", "n_items")
    alike = [each for each in runs if kind(each) == kind(latest)]
    if latest.is_bare:  # nothing can show that bare figures of other days agree
        origin = (latest.source_paths, latest.started_at)
        return [each for each in alike if (each.source_paths, each.started_at) == origin]
    if len(alike) < len(runs) and _is_a_part(latest):
        return _with_other_parts(evidence, alike, [each for each in runs if _is_a_part(each)])
    return alike


def _is_a_part(score: ModelScore) -> bool:
    return score.is_partial and score.has_items and not score.is_group


def _with_other_parts(
    evidence: Evidence, pool: list[ModelScore], parts: list[ModelScore]
) -> list[ModelScore]:
    """A smaller part joins where it brings items that the others lack."""

    def n_items(runs: list[ModelScore]) -> int:
        return len(evidence.parts(_joined(runs))[0].items)

    for part in parts:
        if part not in pool and n_items([*pool, part]) > n_items(pool):
            pool = [*pool, part]
    return pool


def _joined(runs: list[ModelScore]) -> ModelScore:
    failures = [each.n_failed for each in runs if each.n_failed is not None]
    return replace(
        runs[0],
        run_ids=[each.run_ids[0] for each in runs],
        source_paths=list(dict.fromkeys(each.source_paths[0] for each in runs)),
        n_runs=len(runs),
        n_failed=sum(failures) if failures else None,
    )


def _pooled(evidence: Evidence, runs: list[ModelScore]) -> ModelScore:
    if len(runs) == 1:
        return runs[0]
    score = _joined(runs)
    n_items = score.n_items
    if score.basis == VOTES:  # each run already has the figure of all the model's votes
        return score
    if score.has_items:
        parts = evidence.parts(score)
        n_items = sum(len(part.items.scored(score.failure_value)) for part in parts)
        n_whole = evidence.revisions[score.revision_id].n_items
        n_covered = sum(len(part.items) for part in parts)
        if score.is_partial and n_items > (score.n_items or 0) and n_covered == n_whole:
            score = replace(score, is_partial=False)
        estimate = estimate_from(parts, score)
    else:
        estimate = _mean_of_totals(runs)
    return replace(score.with_uncertainty_of(estimate), value=estimate.value, n_items=n_items)


def _mean_of_totals(runs: list[ModelScore]) -> Estimate:
    """Reruns share their items, so their mean is taken to be no surer than one of them."""

    def mean(column: str) -> float:
        return fmean(getattr(each, column) for each in runs)

    if runs[0].basis != AGGREGATE:
        return Estimate(mean("value"))
    return Estimate(
        mean("value"), mean("se"), mean("ci_low"), mean("ci_high"), mean("guarded_variance")
    )
