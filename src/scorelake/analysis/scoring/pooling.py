"""Derives `model_scores`: which runs pool as repeats, and which score counts.

Runs of one model, revision and set-up pool, unless they differ beyond noise. Then something
unrecorded changed between them, their mean would describe neither, and the latest counts.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from scorelake.analysis.differences import score_difference
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.queries import query
from scorelake.analysis.rows import AGGREGATE, ITEMS, POINT_ONLY, ModelScore
from scorelake.analysis.scoring.metrics import rounding_error
from scorelake.lake.tables import Tables
from scorelake.stats.estimates import Estimate, from_items, item_moments, weighted_sum

BEYOND_NOISE = 0.001
"""Stricter than 5%, because every rerun of every benchmark is tested."""


@dataclass(frozen=True)
class Disagreement:
    earlier: ModelScore
    latest: ModelScore
    p_value: float | None
    """None where neither has any uncertainty, so that the figure itself was restated."""


def run_scores(tables: Tables, condition: str = "true", **parameters: object) -> list[ModelScore]:
    """Scores of single runs, the most preferred first."""
    found = tables.fetch(ModelScore, f"({query('run_scores')}) where {condition}", **parameters)
    return sorted(found, key=lambda score: (score.preference, score.metric), reverse=True)


def find_disagreements(evidence: Evidence, scores: Sequence[ModelScore]) -> list[Disagreement]:
    repeats = [runs for runs in _repeats(scores) if len(runs) > 1 and runs[0].is_headline]
    evidence.load_parts(score for runs in repeats for score in runs)
    found = []
    for latest, *earlier_runs in repeats:
        for earlier in earlier_runs:
            p_value = score_difference(evidence, earlier, latest).p_value
            if _is_restated(earlier, latest) or (p_value is not None and p_value < BEYOND_NOISE):
                found.append(Disagreement(earlier, latest, p_value))
    return found


def pool_scores(
    evidence: Evidence, scores: Sequence[ModelScore], disagreements: Sequence[Disagreement]
) -> list[ModelScore]:
    # What broke one benchmark of a log will have touched the others, even if too few items show it.
    at_odds = {_logs(each.earlier, each.latest) for each in disagreements}
    pools = [
        [runs[0], *(each for each in runs[1:] if _logs(each, runs[0]) not in at_odds)]
        for runs in _repeats(scores)
    ]
    evidence.load_parts(_joined(pool) for pool in pools if len(pool) > 1)
    pooled = [_pooled(evidence, pool) for pool in pools]

    chosen = set()
    marked = []
    # A model's own scaffolding answers another question, so it counts only if nothing else does.
    for score in sorted(pooled, key=lambda s: (s.track != "adaptive", s.preference), reverse=True):
        slot = (score.model, score.revision_id, None if score.is_headline else score.metric)
        marked.append(replace(score, is_chosen=False) if slot in chosen else score)
        chosen.add(slot)
    return marked


def _repeats(scores: Iterable[ModelScore]) -> list[list[ModelScore]]:
    alike = defaultdict(list)
    for score in scores:
        model = (score.model, score.model_version, score.precision, score.chat_template)
        metric = (score.metric, score.scorer, score.is_headline)
        alike[model, score.revision_id, score.setup_id, metric].append(score)
    return list(alike.values())


def _logs(earlier: ModelScore, latest: ModelScore) -> tuple[str, str, str]:
    return latest.model, earlier.source_paths[0], latest.source_paths[0]


def _is_restated(earlier: ModelScore, latest: ModelScore) -> bool:
    are_bare_figures = all(s.is_from_table and s.basis == POINT_ONLY for s in (earlier, latest))
    if not are_bare_figures or earlier.source_paths == latest.source_paths:
        return False
    tolerance = min(rounding_error(earlier.value), rounding_error(latest.value))
    return abs(latest.value - earlier.value) > tolerance


def _poolable(runs: list[ModelScore]) -> list[ModelScore]:
    """Repeats count only beside runs as complete, and as well documented, as the preferred one."""
    latest = runs[0]
    kind = (latest.is_partial, latest.basis, latest.n_items)
    alike = [each for each in runs if (each.is_partial, each.basis, each.n_items) == kind]
    if latest.basis == POINT_ONLY:  # nothing can show that bare figures of other days agree
        origin = (latest.source_paths, latest.started_at)
        return [each for each in alike if (each.source_paths, each.started_at) == origin]
    return alike


def _joined(runs: list[ModelScore]) -> ModelScore:
    runs = _poolable(runs)
    failures = [each.n_failed for each in runs if each.n_failed is not None]
    return replace(
        runs[0],
        run_ids=[each.run_ids[0] for each in runs],
        source_paths=list(dict.fromkeys(each.source_paths[0] for each in runs)),
        n_runs=len(runs),
        n_failed=sum(failures) if failures else None,
    )


def _pooled(evidence: Evidence, runs: list[ModelScore]) -> ModelScore:
    runs = _poolable(runs)
    if len(runs) == 1:
        return runs[0]
    score = _joined(runs)
    n_items = score.n_items
    if score.basis == ITEMS:
        parts = evidence.parts(score)
        estimates, n_items = [], 0
        for part in parts:
            items = part.items.scored(score.failure_value)
            moments = item_moments(items.values(score.failure_value), items.cluster_codes())
            estimates.append(from_items(moments, score.scale))
            n_items += len(items)
        weights = [part.weight for part in parts]
        estimate = (
            estimates[0] if len(parts) == 1 else weighted_sum(estimates, weights, score.scale)
        )
    else:
        estimate = _mean_of_totals(runs)
    return replace(
        score,
        value=estimate.value,
        se=estimate.se,
        ci_low=estimate.low,
        ci_high=estimate.high,
        guarded_variance=estimate.guarded_variance,
        n_items=n_items,
    )


def _mean_of_totals(runs: list[ModelScore]) -> Estimate:
    """Reruns share their items, so their mean is taken to be no surer than one of them."""

    def mean(column: str) -> float:
        return fmean(getattr(each, column) for each in runs)

    if runs[0].basis != AGGREGATE:
        return Estimate(mean("value"))
    return Estimate(
        mean("value"), mean("se"), mean("ci_low"), mean("ci_high"), mean("guarded_variance")
    )
