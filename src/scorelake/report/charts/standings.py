"""Charts of where models stand: across the versions of an index, and against their cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import altair as alt

from scorelake.report.charts.drawing import Chart, chart_of, version_axis
from scorelake.report.charts.series import Series
from scorelake.report.palette import colour

PLOT_WIDTH, PLOT_HEIGHT = 330, 200


@dataclass(frozen=True)
class _Rank:
    series: str
    place: int
    rank: int | None


@dataclass(frozen=True)
class PricedScore:
    key: int
    """The number that stands for the model, in the chart and in the table beside it."""
    dollars: float
    score: float
    low: float | None
    high: float | None


def rank_lines(
    versions: Sequence[str], ranks: Mapping[str, Sequence[int | None]], series: Series
) -> Chart:
    """`ranks` has each model's rank on each version."""
    marks = [
        _Rank(name, place, rank)
        for model, name in series.names.items()
        for place, rank in enumerate(ranks[model])
    ]
    worst = max(mark.rank or 1 for mark in marks)
    step = -(-worst // 6)
    base = chart_of(marks).encode(
        alt.X(
            "place:Q",
            scale=alt.Scale(domain=[-0.3, len(versions) - 0.7], nice=False, zero=False),
            axis=version_axis(versions),
        ),
        alt.Y(
            "rank:Q",
            scale=alt.Scale(domain=[worst, 1], nice=False, zero=False, padding=10),
            axis=alt.Axis(
                title="Rank", values=list(range(1, worst + 1, step)), tickCount=worst, format="d"
            ),
        ),
        series.colours,
    )
    points = base.mark_point(filled=True, opacity=1, size=70).encode(series.shapes)
    return alt.LayerChart(layer=[base.mark_line(), points], width=PLOT_WIDTH, height=PLOT_HEIGHT)


def score_against_cost(scores: Sequence[PricedScore], axis_title: str) -> Chart:
    dollars = alt.X("dollars:Q", scale=alt.Scale(zero=True), title="US dollars per attempt")
    y_scale = alt.Scale(zero=False, padding=12)
    base = chart_of(scores).encode(dollars, alt.Y("score:Q", scale=y_scale, title=axis_title))
    layers = [
        base.mark_rule(color=colour("grey"), strokeWidth=1.5).encode(
            alt.Y("low:Q", scale=y_scale, title=axis_title), y2=alt.Y2("high:Q")
        ),
        base.mark_circle(size=330, color=colour("blue"), opacity=1, stroke=colour("paper")),
        base.mark_text(color=colour("paper"), fontWeight="bold", fontSize=11).encode(
            text=alt.Text("key:N")
        ),
    ]
    return alt.LayerChart(layer=layers, width=PLOT_WIDTH, height=PLOT_HEIGHT)
