"""Reads people's labels from a column of their own, beside the judge's scores."""

from collections.abc import Sequence
from dataclasses import replace

from scorelake.readers.formats.score_table.grid import Grid
from scorelake.readers.formats.score_table.mapping import describes_scores
from scorelake.readers.formats.score_table.usual_names import ITEMS, are_scores, usual_scores
from scorelake.readers.reader import TableOptions

JUDGES = ("judge", "judge_score", "judge_label", "judge_verdict", "llm_judge")


def with_scores_named(
    grid: Grid, options: TableOptions, human_metrics: Sequence[str]
) -> TableOptions:
    """In a table with labels and no `score`, they are the judge's, or else the labels alone."""
    labels = {name: heading for name in human_metrics if (heading := grid.heading(name))}
    if not labels or describes_scores(options) or grid.heading("score"):
        return options
    # `judge` mostly heads a model's name.
    if (judge := grid.heading(*JUDGES)) and are_scores(grid.cells(judge)):
        return replace(options, metrics={judge: judge})
    has_items = "item" in options.columns or grid.heading("item", *ITEMS)
    return replace(options, metrics=labels) if has_items and not usual_scores(grid) else options


def label_columns(grid: Grid, terms: TableOptions, human_metrics: Sequence[str]) -> dict[str, str]:
    """By metric, the headings that the settings name as a `human_metric`, in a table of items."""
    has_items = grid.heading_of("item", terms)
    if terms.models or not (has_items and (describes_scores(terms) or grid.heading("score"))):
        return {}
    taken = set(map(grid.heading, [*terms.columns.values(), *terms.metrics.values()]))
    headings = {name: grid.heading(name) for name in human_metrics if name not in terms.metrics}
    return {
        name: heading
        for name, heading in headings.items()
        if heading and heading not in taken and heading != grid.heading("score")
    }
