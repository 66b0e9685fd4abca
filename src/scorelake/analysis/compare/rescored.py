"""What a metric that `rescore` added says about a comparison of the headlines."""

from collections.abc import Sequence

from scorelake.analysis.changes import Change
from scorelake.analysis.compare.conditions import SCORING_FIELDS
from scorelake.analysis.compare.declines import is_share_right
from scorelake.analysis.compare.facts import Analysis, UnderOneScorer
from scorelake.analysis.differences import common_difference
from scorelake.analysis.evidence import OF_RUNS, Evidence, run_scores
from scorelake.analysis.rows import ITEMS, ModelScore
from scorelake.analysis.run_noise import borrowed_noise
from scorelake.analysis.scoring.metrics import RESCORED, find_metric, is_rescored
from scorelake.analysis.scoring.pooling import pool_again
from scorelake.errors import QueryError
from scorelake.readers.commands import command_line, flags_for
from scorelake.readers.roles import Role
from scorelake.stats.effects import with_run_noise

MOST_CREDIT_LOST = 0.05
"""A scorer that takes away more of a side's score has a format of its own."""
RESCORINGS = """
    select distinct metric, scorer from scores
    where model = $model and benchmark = $benchmark and starts_with(scorer, $prefix)
    order by all
"""


def require_rescored(
    evidence: Evidence, typed: str, scores: Sequence[ModelScore], metric: str
) -> None:
    """Of one side's scores on a benchmark. An earlier run must not stand in for its latest."""
    headlines = [each for each in scores if each.is_headline and each.has_items]
    if not headlines:
        return
    latest = max(headlines, key=lambda each: (not each.is_experiment, each.preference))
    names = {"model": latest.model, "benchmark": latest.benchmark, "prefix": RESCORED}
    added = dict(evidence.tables.execute(RESCORINGS, names).fetchall())
    name = find_metric(metric, list(added))
    of_latest = (each.metric for each in scores if each.run_ids == latest.run_ids)
    if name is None or any(find_metric(metric, [each]) for each in of_latest):
        return
    scorer = added[name].removeprefix(RESCORED).partition(",")[0]
    renamed = name if name != scorer else None
    flags = flags_for(benchmark=latest.benchmark, scorer=scorer, metric=renamed)
    raise QueryError(
        f"The latest score of {typed} on {latest.benchmark} rests on a run that lacks the metric "
        f"{name}, or has it from another version of the scorer.",
        fix=f"Rescore it: {command_line('rescore', [typed], flags)}",
    )


def under_one_scorer(analysis: Analysis, is_release: bool) -> UnderOneScorer | None:
    """Of several scorers that both sides have, the one that accepts most replies."""
    evidence, old, new = analysis.evidence, analysis.old, analysis.new
    if not can_be_rescored(analysis) or not (before := _rescored(evidence, old)):
        return None
    after = _rescored(evidence, new)
    pairs = [(before[key], after[key]) for key in sorted(before.keys() & after.keys())]
    if not pairs:
        return None
    was, now = max(pairs, key=lambda pair: pair[0].value + pair[1].value)
    across_harnesses = evidence.are_across_harnesses(old, new)
    effect = common_difference(evidence, was, now, across_harnesses=across_harnesses)
    common = analysis.terms.common
    if effect is None or common is None or not (common.n_moved or effect.n_moved):
        return None
    effect = with_run_noise(effect, borrowed_noise(evidence, was, now, is_release).noise)
    sides = ((old, was), (new, now))
    are_lenient = [keeps_the_credit(headline.value, own.value) for headline, own in sides]
    is_fair = any(are_lenient) if has_another_scorer(analysis) else all(are_lenient)
    is_fair = is_fair and all(headline.n_items == own.n_items for headline, own in sides)
    return UnderOneScorer(now.metric, effect, common.value - effect.value if is_fair else None)


def keeps_the_credit(headline: float, rescored: float) -> bool:
    return rescored >= (1 - MOST_CREDIT_LOST) * headline


def can_be_rescored(analysis: Analysis) -> bool:
    """Whether both sides are shares of right answers, on items that they have in common."""
    is_narrowed = analysis.asked.slice or analysis.asked.share or analysis.by_labels
    if is_narrowed or analysis.components or not analysis.counts.n_common:
        return False
    return all(
        score.basis == ITEMS and is_share_right(score) and not is_rescored(score.scorer)
        for score in (analysis.old, analysis.new)
    )


def has_another_scorer(analysis: Analysis) -> bool:
    return any(map(_is_of_scoring, analysis.changes))


def has_only_another_scorer(analysis: Analysis) -> bool:
    changes = analysis.changed_conditions
    return bool(changes) and all(map(_is_of_scoring, changes))


def _is_of_scoring(change: Change) -> bool:
    return change.role is Role.SCORER or change.field in SCORING_FIELDS


def _rescored(evidence: Evidence, score: ModelScore) -> dict[tuple[str, str], ModelScore]:
    """By metric and scorer, those that rest on the very runs of the score."""
    readings = evidence.tables.readings
    if not all("+" in readings[run.run_id] for run in evidence.runs_behind(score)):
        return {}  # no run with several logs, which spares nearly every comparison a query
    pooled = pool_again(evidence, run_scores(evidence.tables, OF_RUNS, run_ids=score.run_ids))
    return {
        (each.metric, str(each.scorer)): each
        for each in pooled
        if is_rescored(each.scorer) and set(each.run_ids) == set(score.run_ids)
    }
