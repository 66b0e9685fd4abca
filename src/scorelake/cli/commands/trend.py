from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from statistics import fmean

import click

from scorelake.api.lake import Lake
from scorelake.cli.calling import calls
from scorelake.cli.leads import show_way_to_items
from scorelake.cli.options import all_option, chart_option, format_option, metric_option
from scorelake.cli.rows import print_records, show_rows
from scorelake.cli.screen import MOST_ROWS, Screen, cut_to_a_screen
from scorelake.cli.terminal import complain, interval, say, shown
from scorelake.results.trends import Trend, TrendCurve, TrendPoint

BARS = "▁▂▃▄▅▆▇█"
BREAK = "¦"
WIDEST_ALONE, WIDEST_IN_A_ROW = 90, 28


@click.command("trend")
@click.argument("model", nargs=-1, required=True)
@click.option("--benchmark", metavar="NAME", help="Default: each of the model's benchmarks.")
@click.option("--index", metavar="NAME[@VERSION]", help="Follow this index instead.")
@metric_option
@chart_option
@all_option
@format_option()
@calls(Lake.trend)
def command(found: Trend, output: str, show_all: bool) -> None:
    """Follow a model over its checkpoints, or else from day to day.

    It marks dips, lasting shifts, the peak, and each change of the benchmark or the set-up.

    \b
    Examples:
      scorelake trend acme-2
      scorelake trend acme-1 acme-2 --benchmark qa --chart qa.png
    """
    if output != "table":
        print_records(output, TrendPoint, found)
        for note in found.notes:
            complain(note)
        return
    with cut_to_a_screen(show_all) as screen:
        say(found.summary)
        say()
        if len(found.curves) == 1:
            _show_points(found.curves[0], screen)
        else:
            _show_curves(found.curves, screen)
        for note in found.notes:
            say(note)
    show_way_to_items(found.leads)


def _show_points(curve: TrendCurve, screen: Screen) -> None:
    """The ends and the events are kept, and then points at even distances."""
    say(sparkline(curve.points, WIDEST_ALONE), first="  ")
    say()
    last = len(curve.points) - 1
    spaced = (round(last * share / (MOST_ROWS - 1)) for share in range(MOST_ROWS))
    marked = [at for at, point in enumerate(curve.points) if point.note][::-1]
    ranked = [0, last, *marked, *(at - 1 for at in marked if at), *spaced, *range(last)]
    kept = sorted(screen.first(list(dict.fromkeys(ranked)), MOST_ROWS, "row"))
    show_rows(
        [curve.points[at] for at in kept],
        {
            "step" if curve.is_by_step else "date": lambda point: _place(curve, point),
            "score": lambda point: shown(point.value, curve.is_fraction),
            "95% interval": lambda each: interval(each.ci_low, each.ci_high, curve.is_fraction),
            "": lambda point: point.note or "",
        },
    )


def _place(curve: TrendCurve, point: TrendPoint) -> int | date | None:
    return point.step if curve.is_by_step else point.date


def _show_curves(curves: Sequence[TrendCurve], screen: Screen) -> None:
    """Those in which something happened come first."""
    in_order = sorted(curves, key=lambda curve: (not curve.summary, curve.benchmark))
    has_models, has_benchmarks = (
        len({getattr(curve, name) for curve in curves}) > 1 for name in ("model", "benchmark")
    )
    show_rows(
        screen.first(in_order, MOST_ROWS, "curve"),
        {
            "benchmark": lambda curve: curve.benchmark if has_benchmarks else None,
            "model": lambda curve: curve.model if has_models else None,
            "trend": lambda curve: sparkline(curve.points, WIDEST_IN_A_ROW),
            "first": lambda curve: shown(curve.points[0].value, curve.is_fraction),
            "last": lambda curve: shown(curve.points[-1].value, curve.is_fraction),
            "": lambda curve: curve.summary,
        },
    )


def sparkline(points: Sequence[TrendPoint], widest: int) -> str:
    """It is at least as high as an interval, so that noise does not look like a climb."""
    n_bars = min(len(points), widest)
    edges = [len(points) * bar // n_bars for bar in range(n_bars + 1)]
    bins = [points[start:end] for start, end in pairwise(edges)]
    values = list(map(_height_of, bins))
    last = points[-1]
    noise = 0.0 if last.ci_low is None or last.ci_high is None else last.ci_high - last.ci_low
    height = max(max(values) - min(values), noise) or 1.0
    bottom = (max(values) + min(values) - height) / 2
    line = ""
    for own, value in zip(bins, values, strict=True):
        line += BREAK * any(point.event == "revision" for point in own)
        line += BARS[min(int((value - bottom) / height * len(BARS)), len(BARS) - 1)]
    return line


def _height_of(points: Sequence[TrendPoint]) -> float:
    """A dip must not vanish in the mean of its neighbours."""
    dips = [point for point in points if point.event == "dip"]
    return fmean(point.value for point in dips or points)
