"""What `rescore` returns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scorelake.analysis.compare.rescored import keeps_the_credit
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.rescoring.runs import Graded, with_replies_of
from scorelake.analysis.rescoring.scorers import Scorer
from scorelake.analysis.rows import ModelScore
from scorelake.lake.tables import Tables
from scorelake.results.projects import BuildReport
from scorelake.schemas import Outcome
from scorelake.sentences.rescoring import about_a_stricter_scorer, notes_on_rescoring


@dataclass(frozen=True, kw_only=True)
class RescoredRun:
    model: str
    benchmark: str
    run_id: str
    metric: str
    value: float
    headline_value: float
    is_headline_a_fraction: bool
    n_attempts: int
    n_unparsed: int
    """Those in which the scorer found no answer. They count as wrong."""
    n_unscored: int
    """Those that it could not judge, or that were struck out. They are left out."""
    n_failed: int
    """Those that had failed, and so fall under the failure policy."""
    step: int | None = None


@dataclass(frozen=True, kw_only=True)
class Rescoring:
    metric: str
    runs: list[RescoredRun]
    """A group stands for its members, unless only some of those could be scored."""
    warnings: list[str]
    is_changed: bool
    """False where the project already had these very verdicts."""
    build: BuildReport


def rescoring_of(
    tables: Tables,
    named: Sequence[ModelScore],
    graded: Sequence[Graded],
    scorer: Scorer,
    metric: str,
    is_changed: bool,
    build: BuildReport,
) -> Rescoring:
    by_run = {each.run.run_ids[0]: each for each in graded if not each.obstacle}
    run_ids = [*by_run, *(run.run_ids[0] for run in named if run.is_group)]
    scores = {each.run_ids[0]: each for each in Evidence(tables).scores_of_runs(run_ids, metric)}
    rows = []
    for run in named:
        members = with_replies_of(tables, run)
        for shown in [run] if run.run_ids[0] in scores else members:
            if score := scores.get(shown.run_ids[0]):
                ids = [each.run_ids[0] for each in (members if shown is run else [shown])]
                rows.append(_row(shown, score, [by_run[each] for each in ids if each in by_run]))
    runs = [*(each.run for each in by_run.values()), *(run for run in named if run.is_group)]
    without = [run for run in runs if run.run_ids[0] not in scores]
    warnings = notes_on_rescoring(graded, without, scorer.name)
    shares = (row for row in rows if row.is_headline_a_fraction)
    losers = [row.model for row in shares if not keeps_the_credit(row.headline_value, row.value)]
    if losers:
        warnings.append(about_a_stricter_scorer(list(dict.fromkeys(losers)), scorer.name))
    return Rescoring(
        metric=metric, runs=rows, warnings=warnings, is_changed=is_changed, build=build
    )


def _row(headline: ModelScore, score: ModelScore, graded: Sequence[Graded]) -> RescoredRun:
    verdicts = [verdict for each in graded for verdict in each.verdicts]
    outcomes = Counter(each.outcome for each in verdicts)
    return RescoredRun(
        model=score.model,
        step=score.step,
        benchmark=score.benchmark,
        run_id=score.run_ids[0],
        metric=score.metric,
        value=score.value,
        headline_value=headline.value,
        is_headline_a_fraction=headline.is_fraction,
        n_attempts=len(verdicts),
        n_unparsed=outcomes[Outcome.UNPARSED],
        n_unscored=outcomes[Outcome.UNSCORED],
        n_failed=score.n_failed or 0,
    )
