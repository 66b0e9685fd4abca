"""Outputs that were given word for word in different runs, and got different headline scores."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scorelake.analysis.grouping import grouped
from scorelake.analysis.queries import query
from scorelake.analysis.replies import graded_replies
from scorelake.analysis.series.item_sets import Hashes, mixed
from scorelake.analysis.series.loading import load_series
from scorelake.lake.tables import Tables


class Rescoring(NamedTuple):
    one_revision: str
    other_revision: str
    n_outputs: int
    run_ids: list[str]
    """Two runs that scored one of the outputs differently."""


@dataclass
class Headline:
    benchmark: str
    run_id: str
    metric: str
    revision_id: str


def count_rescored_outputs(tables: Tables) -> dict[tuple[str, str], Rescoring]:
    """By pair of revisions, which may be one revision twice."""
    scores = tables.fetch(Headline, "scores where is_headline order by all")
    by_benchmark = grouped(scores, lambda each: each.benchmark)
    rivals = (headlines for headlines in by_benchmark.values() if len(headlines) > 1)
    found = sorted(row for headlines in rivals for row in _rescored(tables, headlines))
    return {(each.one_revision, each.other_revision): each for each in found}


def _rescored(tables: Tables, headlines: list[Headline]) -> list[Rescoring]:
    numbers = {each.run_id: number for number, each in enumerate(headlines)}
    runs, outputs, values = [], [], []
    for run_id, by_metric in load_series(tables, numbers):
        series = by_metric.get(headlines[numbers[run_id]].metric)
        if series and series.reply.any():
            replies, scores = graded_replies(series)
            runs.append(numbers[run_id])
            outputs.append(replies)
            values.append(scores)
    if len(runs) < 2:
        return []
    sizes = [len(each) for each in values]
    output, value = np.concatenate(outputs), np.concatenate(values)
    del outputs, values

    # Nearly every output always gets the same score, and so need not be looked at further.
    if _n_repeated(output) == _n_repeated(mixed(output, value.view(np.uint64))):
        return []
    order = np.argsort(output)
    differs = (np.diff(output[order]) == 0) & (np.diff(value[order]) != 0)
    rows = np.isin(output, output[order[1:][differs]])
    run = np.repeat(np.array(runs, np.int32), sizes)
    with tables.lent("contested", run=run[rows], output=output[rows], value=value[rows]):
        revisions = {"revision_ids": [each.revision_id for each in headlines]}
        found = tables.execute(query("rescored_outputs"), revisions).fetchall()
    return [
        Rescoring(one, other, n_outputs, [headlines[number].run_id for number in example])
        for one, other, n_outputs, example in found
    ]


def _n_repeated(hashes: Hashes) -> int:
    """Sorting them takes a tenth as long as finding their order."""
    in_order = np.sort(hashes)
    return int(np.count_nonzero(in_order[1:] == in_order[:-1]))
