"""The scores that count, as a model's page and a benchmark's page both list them."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from scorelake.analysis.rows import COUNTS, ITEMS
from scorelake.errors import QueryError
from scorelake.explorer.tables import Cell, Columns, day, figure, interval, tally
from scorelake.explorer.visit import Queried, Visit
from scorelake.results.judging import CorrectedScore, JudgeReport
from scorelake.wording import checkpoint_name, span

Judgements = dict[str, JudgeReport]
"""By benchmark, where people have labelled replies."""

DIRECTIONS = {True: None, False: "lower is better", None: "higher may not be better"}
CURRENT = """
    with ranked as (
        select *, count(*) over (partition by benchmark) as n_ranked from current_scores
    )
    select ranked.model, ranked.benchmark, ranked.metric, ranked.value, ranked.ci_low,
        ranked.ci_high, rank, n_ranked, ranked.n_items, n_runs, is_partial, parent_group, date,
        ranked.step, ranked.higher_is_better, run_id, basis,
        coalesce(range_low = 0 and range_high = 1, false) as is_fraction
    from ranked inner join scores using (run_id, metric)
    where ranked.{column} = $name
    order by parent_group nulls first, ranked.benchmark, rank, ranked.model
"""
AT_A_STEP = """
    select model, benchmark, metric, value, ci_low, ci_high, null as rank, null as n_ranked,
        n_items, n_runs, is_partial, parent_group, started_at::date as date, step,
        higher_is_better, run_ids[1] as run_id, basis,
        coalesce(range_low = 0 and range_high = 1, false) as is_fraction
    from model_scores
    where model = $name and step = $step::bigint and is_headline and $benchmark in ('', benchmark)
    order by parent_group nulls first, benchmark, recency desc
"""


@dataclass(frozen=True, kw_only=True)
class CurrentScore:
    model: str
    benchmark: str
    metric: str
    value: float
    ci_low: float | None
    ci_high: float | None
    rank: int | None
    """None for a checkpoint that was asked for by its step."""
    n_ranked: int | None
    n_items: int | None
    n_runs: int
    is_partial: bool
    parent_group: str | None
    date: date | None
    step: int | None
    higher_is_better: bool | None
    run_id: str
    basis: str
    is_fraction: bool

    @property
    def has_items(self) -> bool:
        return self.basis in (ITEMS, COUNTS)

    @property
    def whose(self) -> str:
        return self.model if self.rank else checkpoint_name(self.model, self.step)

    @property
    def own_run(self) -> str | None:
        """One step can have several scores on a benchmark, which only their runs tell apart."""
        return self.run_id if self.rank is None and self.n_runs == 1 else None


def scores_where(visit: Visit, column: str, name: str) -> Queried[CurrentScore]:
    return visit.query(CurrentScore, CURRENT.format(column=column), name=name)


def scores_at(visit: Visit, model: str, step: int, benchmark: str | None) -> Queried[CurrentScore]:
    asked = {"name": model, "step": str(step), "benchmark": benchmark or ""}
    return visit.query(CurrentScore, AT_A_STEP, **asked)


def judgements(visit: Visit, scores: list[CurrentScore]) -> Judgements:
    labelled = visit.lake.evidence.labelled_benchmarks & {score.benchmark for score in scores}
    found = {}
    for benchmark in sorted(labelled):
        with suppress(QueryError):  # the labels are of earlier runs, and today's have no items
            found[benchmark] = visit.lake.judge(benchmark)
    return found


def corrected(score: CurrentScore, judged: Judgements) -> CorrectedScore | None:
    """`judge` speaks of the score that counts, and a checkpoint's page may list others."""
    own = checkpoint_name(score.model, score.step), score.value
    rows = judged.get(score.benchmark, ())
    return next((row for row in rows if (row.model, row.judge_value) == own), None)


def about_metric(metric: str | None, higher_is_better: bool | None) -> str:
    named = None if metric == "score" else metric
    return ", ".join(filter(None, [named, DIRECTIONS[higher_is_better]]))


def score_columns(
    visit: Visit, judged: Judgements, is_of_one_benchmark: bool
) -> Columns[CurrentScore]:
    def made_of(score: CurrentScore) -> str:
        if score.own_run:
            return visit.link_to("runs", score.own_run)
        return visit.link_to("models", score.whose, benchmark=score.benchmark)

    def items(score: CurrentScore) -> Cell:
        side = score.own_run or score.whose
        href = visit.link("/items", new=side, benchmark=score.benchmark, show="all")
        cell = tally(score.n_items, href if score.has_items else None)
        return cell._replace(note="a subset" if score.is_partial else None)

    def spread(score: CurrentScore) -> Cell:
        is_drawn = is_of_one_benchmark or score.is_fraction
        return interval(
            score.value, score.ci_low, score.ci_high, score.is_fraction, False, is_drawn
        )

    def by_people(score: CurrentScore) -> Cell:
        row = corrected(score, judged)
        if row is None:
            return Cell()
        note = span(row.ci_low, row.ci_high, score.is_fraction)
        return figure(row.value, score.is_fraction)._replace(note=note)

    return {
        "Score": lambda score: figure(score.value, score.is_fraction, made_of(score)),
        "95% interval": spread,
        "Corrected": by_people,
        "Items": items,
        "Runs": lambda score: tally(score.n_runs, made_of(score)),
        "Step": lambda score: tally(score.step),
        "Date": lambda score: day(score.date),
    }
