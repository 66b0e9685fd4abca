"""Whether a comparison calls for `rescore`, and with which scorer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import Struct

from scorelake.analysis.compare.explaining import workload_of
from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.compare.rescored import can_be_rescored, has_only_another_scorer
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.selections import run_parameters
from scorelake.lake.project import Project
from scorelake.schemas import AttemptText

if TYPE_CHECKING:
    from scorelake.analysis.itemwise.texts import Texts

LEAST_UNPARSED = 0.01
N_SAMPLED = 20
WRONG_REPLIES = """
    (
        select run_id, metric, item_id, attempt, outcome = 'unparsed' as is_unparsed
        from logged_attempts semi join (
            select unnest($run_ids::varchar[]) as run_id, unnest($metrics::varchar[]) as metric,
                unnest($reading_ids::varchar[]) as reading_id
        ) using (run_id, reading_id, metric)
        where run_id in (select unnest($run_ids::varchar[])) and output_hash is not null
            and (outcome = 'unparsed' or (not $only_unparsed and outcome = 'scored' and value < 1))
    )
    order by all
"""


class CallForRescoring(Struct, frozen=True):
    scorer: str
    n_unparsed: dict[str, int]
    """By side. Empty where the reason is that the two were scored differently."""


@dataclass(frozen=True)
class _Wrong:
    run_id: str
    metric: str
    item_id: str
    attempt: int
    is_unparsed: bool


def call_for_rescoring(
    analysis: Analysis, project: Project, texts: Callable[[], "Texts"]
) -> CallForRescoring | None:
    """Only where the change is beyond noise, and a built-in scorer can read the keys."""
    evidence, common = analysis.evidence, analysis.terms.common
    if analysis.rescored or common is None or not can_be_rescored(analysis):
        return None
    is_open = has_only_another_scorer(analysis) and analysis.terms.model is None
    if not (is_open or common.is_beyond_noise):
        return None
    n_unparsed: dict[str, int] = {}
    sample: list[_Wrong] = []
    # A table marks no reply as unparsed: only its empty answers show that.
    of_tables = [score for score in analysis.sides.values() if score.is_from_table]
    work = workload_of(evidence, of_tables, project) if of_tables else None
    for side, score in analysis.sides.items():
        is_searched = score.is_from_table and work is not None and work.is_light
        wrong = _wrong_replies(evidence, score, only_unparsed=not (is_searched or is_open))
        unparsed = [each for each in wrong if each.is_unparsed]
        if is_searched and wrong:
            unparsed = [
                each
                for each, text in _read(texts(), wrong)
                if each.is_unparsed or text.answer == ""
            ]
        if unparsed and len(unparsed) >= LEAST_UNPARSED * (score.n_items or 0):
            n_unparsed[side] = len(unparsed)
        if (side in n_unparsed or is_open) and (is_searched or not score.is_from_table):
            sample += (unparsed or wrong)[:N_SAMPLED]
    if not sample:
        return None
    from scorelake.analysis.rescoring.scorers import scorer_for  # most comparisons need none

    scorer = scorer_for([text for _, text in _read(texts(), sample)])
    return CallForRescoring(scorer, n_unparsed) if scorer else None


def _wrong_replies(evidence: Evidence, score: ModelScore, only_unparsed: bool) -> list[_Wrong]:
    parameters = run_parameters(evidence.tables, evidence.runs_behind(score))
    return evidence.tables.fetch(_Wrong, WRONG_REPLIES, only_unparsed=only_unparsed, **parameters)


def _read(texts: "Texts", attempts: list[_Wrong]) -> Iterator[tuple[_Wrong, AttemptText]]:
    for (run_id, metric), own in grouped(attempts, lambda each: (each.run_id, each.metric)).items():
        by_try = {(each.item_id, each.attempt): each for each in own}
        yield from ((by_try[key], text) for key, text in texts.of(run_id, metric, by_try).items())
