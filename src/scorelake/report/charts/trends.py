"""The chart that `trend` saves: a panel for each benchmark, and in it a line for each model."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import altair as alt

from scorelake.analysis.grouping import grouped
from scorelake.errors import QueryError
from scorelake.lake.tables import Tables
from scorelake.report.charts.drawing import (
    WIDTH,
    Chart,
    chart_of,
    ends_in_units,
    in_units,
    save_chart,
    titled,
)
from scorelake.report.charts.series import MOST_SERIES, Series, series_of
from scorelake.report.palette import colour
from scorelake.results.trends import Trend, TrendCurve
from scorelake.wording import count, listing

MOST_PANELS = 12
MOST_MARKERS = 60
HEIGHT = 200
EVENT_LABELS = {"revision": "test changed", "shift": "shift", "dip": "dip"}


def save_trend(tables: Tables, trend: Trend, path: Path) -> None:
    models = list(dict.fromkeys(curve.model for curve in trend.curves))
    if len(models) > MOST_SERIES:
        raise QueryError(f"A chart has room for {MOST_SERIES} models.", fix="Name fewer.")
    series = series_of(tables, models)
    eventful_first = sorted(trend.curves, key=lambda curve: not curve.summary)
    panels = list(grouped(eventful_first, lambda e: (e.benchmark, e.is_by_step)).values())
    if len(panels) == 1:
        chart = titled(trend_panel(panels[0], series), panels[0][0].benchmark, trend.summary)
    else:
        drawn = [
            titled(trend_panel(own, series), own[0].benchmark, "") for own in panels[:MOST_PANELS]
        ]
        n_more = len(panels) - len(drawn)
        summary = trend.summary + f" Not drawn: {count(n_more, 'more benchmark')}." * (n_more > 0)
        grid = alt.ConcatChart(concat=drawn, columns=2, spacing=36)
        chart = titled(grid, listing(models), summary)
    save_chart(chart, path)


def trend_panel(curves: Sequence[TrendCurve], series: Series) -> Chart:
    is_alone = len(curves) == 1
    marks = [mark for each in curves for mark in _marks(each, series.names[each.model], is_alone)]
    x = alt.X("at:Q", title="Step", axis=alt.Axis(format="~s", grid=False))
    if not curves[0].is_by_step:
        axis = alt.Axis(tickCount=4, grid=False)
        x = alt.X("at:T", title=None, scale=alt.Scale(type="utc"), axis=axis)
    title = "Score, in points" if curves[0].is_fraction else "Score"
    scale = alt.Scale(zero=False, padding=16)
    y, low, label = (
        alt.Y(f"{name}:Q", title=title, scale=scale) for name in ("score", "low", "label_at")
    )
    base, apart = chart_of(marks).encode(x, color=series.colours), alt.Detail("line:N")
    is_sparse = max(len(curve.points) for curve in curves) <= MOST_MARKERS
    dots = base if is_sparse else base.transform_filter("datum.event")
    changes = chart_of(each for each in marks if each["event"] == EVENT_LABELS["revision"])
    lone = base.transform_filter("datum.is_lone")
    layers = [
        base.mark_area(opacity=0.16).encode(low, apart, y2=alt.Y2("high:Q")),
        changes.mark_rule(color=colour("grey"), strokeDash=[4, 3]).encode(x),
        base.mark_line(strokeWidth=1.5).encode(y, apart),
        dots.mark_point(filled=True, opacity=1, size=22).encode(y, series.shapes),
        lone.mark_rule(strokeWidth=1.5).encode(low, y2=alt.Y2("high:Q")),
        lone.mark_point(filled=True, opacity=1, size=80).encode(y, series.shapes),
        chart_of(each for each in marks if each["event"])
        .mark_text(dy=alt.expr("datum.is_label_below ? 9 : -9"), fontWeight="bold")
        .encode(x, label, text="event:N"),
    ]
    return alt.LayerChart(layer=layers, width=WIDTH, height=HEIGHT)


def _marks(curve: TrendCurve, name: str, is_alone: bool) -> Iterator[dict[str, object]]:
    """A new line starts at each change of the test or set-up. Several peaks would run together."""
    line, peak = 0, curve.peak if is_alone else None
    is_first = [True, *(point.event == "revision" for point in curve.points[1:]), True]
    for at, point in enumerate(curve.points):
        line += point.event == "revision"
        low, high = ends_in_units(point.ci_low, point.ci_high, curve.is_fraction)
        score = in_units(point.value, curve.is_fraction)
        is_label_below = at > 0 and point.value < curve.points[at - 1].value  # clear of the line
        edge = low if is_label_below else high
        yield {
            "series": name,
            "line": line,
            "is_lone": is_first[at] and is_first[at + 1],
            "at": point.step if curve.is_by_step else str(point.date),
            "score": score,
            "low": low,
            "high": high,
            "label_at": score if edge is None else edge,
            "is_label_below": is_label_below,
            "event": EVENT_LABELS.get(point.event or "", "peak" if point is peak else None),
        }
