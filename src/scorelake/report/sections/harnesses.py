"""What a model's own harness adds to its score, and what its score costs."""

from collections import defaultdict
from dataclasses import dataclass

from scorelake.analysis.diagnosis.tracks import TrackGap, largest_gain, load_spending, per_attempt
from scorelake.analysis.diagnosis.views import Diagnoses
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import ModelScore, most_preferred_first
from scorelake.report.charts.changes import track_dumbbells
from scorelake.report.charts.drawing import Chart
from scorelake.report.charts.standings import Offer, score_against_cost
from scorelake.report.snapshot import LakeAtSnapshot
from scorelake.sentences.diagnosis import TRACK_VERDICTS, about_tracks

MOST_BENCHMARKS = 6
MOST_MODELS = 12

WITH_A_COST = """
    model_scores
    semi join (from benchmark_revisions where is_newest) using (revision_id)
    where is_headline and not is_partial and run_ids[1] in (
        select run_id from attempts where cost_usd is not null
    )
"""


@dataclass(frozen=True)
class TrackPanel:
    benchmark: str
    version: str | None
    gaps: list[TrackGap]
    chart: Chart


@dataclass(frozen=True)
class Tracks:
    summary: str
    largest_gain: TrackGap | None
    """Of those beyond noise. It is first in the first panel."""
    panels: list[TrackPanel]
    n_left_out: int

    def meaning_of(self, gap: TrackGap) -> str:
        return TRACK_VERDICTS[gap.verdict]


@dataclass(frozen=True)
class CostPanel:
    benchmark: str
    offers: list[Offer]
    """The best score first."""
    chart: Chart


@dataclass(frozen=True)
class Costs:
    panels: list[CostPanel]
    n_left_out: int
    command: str


def tracks(lake: LakeAtSnapshot) -> Tracks | None:
    gaps = Diagnoses(lake.tables).track_gaps()
    if not gaps:
        return None
    largest = largest_gain(gaps)
    largest_first = sorted(gaps, key=lambda gap: gap is not largest)
    by_revision = grouped(largest_first, lambda gap: (gap.revision_id, gap.is_fraction))
    panels = []
    for own in list(by_revision.values())[:MOST_BENCHMARKS]:
        revision, shown = lake.evidence.revisions[own[0].revision_id], own[:MOST_MODELS]
        chart = track_dumbbells(shown)
        panels.append(TrackPanel(revision.benchmark, revision.benchmark_version, shown, chart))
    return Tracks(
        summary=about_tracks(gaps),
        largest_gain=largest,
        panels=panels,
        n_left_out=len(gaps) - sum(len(panel.gaps) for panel in panels),
    )


def costs(lake: LakeAtSnapshot) -> Costs | None:
    """On the newest revisions, each model's latest complete run on each track."""
    scores = most_preferred_first(lake.tables.fetch(ModelScore, WITH_A_COST))
    spending = load_spending(lake.tables, scores)
    offers: dict[tuple[str, bool], dict[tuple[str, str | None], Offer]] = defaultdict(dict)
    for score in scores:
        if (dollars := per_attempt(score, spending, "cost_usd")) is not None:
            alike = offers[score.benchmark, score.is_fraction]
            alike.setdefault((score.model, score.track), Offer(score, dollars))
    contests = [list(own.values()) for _, own in sorted(offers.items()) if len(own) > 1]
    if not contests:
        return None
    panels = [_cost_panel(own) for own in contests[:MOST_BENCHMARKS]]
    n_left_out = sum(map(len, contests)) - sum(len(panel.offers) for panel in panels)
    query = (
        "select model, benchmark, run_id, avg(cost_usd) as cost_usd "
        "from attempts join runs using (run_id) group by all"
    )
    return Costs(panels, n_left_out, lake.command("sql", query))


def _cost_panel(offers: list[Offer]) -> CostPanel:
    shown = sorted(offers, key=lambda each: -each.score.direction * each.score.value)[:MOST_MODELS]
    return CostPanel(shown[0].score.benchmark, shown, score_against_cost(shown))
