"""All by which the scores of a model that no index ranks can reach another model's rows.

A column takes its scale from its first score, and its items from its widest. So boards of the
few models that have such scores stand on the same terms as boards of all, and still do when
first scores are added to both. Code that draws on all of a column's scores must be named here.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.columns import Column
from scorelake.analysis.index.leaderboard import Leaderboard
from scorelake.analysis.index.overlaps import benchmarks_within, widest_score
from scorelake.analysis.index.visibility import visibility_of
from scorelake.analysis.names import predecessors
from scorelake.analysis.rows import ModelScore
from scorelake.errors import SettingsError
from scorelake.lake.tables import Tables
from scorelake.schemas import fingerprint

_KIND = attrgetter("revision_id", "metric", "is_headline", "track", "is_experiment")


@dataclass(frozen=True)
class Footing:
    terms: str
    """A hash of the boards' components, scales, overlaps and run noise."""
    models: list[str]
    """Those from whose scores the terms come."""
    benchmarks: list[str]
    """Those whose scores or items the boards read."""


class OfModels(Evidence):
    """The scores of these models, as if the lake had no others."""

    def __init__(self, tables: Tables, models: Iterable[str]) -> None:
        super().__init__(tables)
        self._models = list(models)

    def _fetch_scores(self, condition: str, **parameters: object) -> list[ModelScore]:
        of_models = f"{condition} and model in (select unnest($models::varchar[]))"
        return super()._fetch_scores(of_models, models=self._models, **parameters)


def footing_of(evidence: Evidence, boards: Sequence[Leaderboard]) -> Footing | None:
    """None where every score bears on all others, as in a fit, or where an index is broken."""
    try:
        columns = [column for board in boards for column in board.columns.values()]
    except SettingsError:
        return None
    is_voted = any(score.poll for column in columns for score in column.scores.values())
    if is_voted or not all(board.is_fraction for board in boards):
        return None

    revisions = [
        (each.ids, each.benchmark, each.name, each.member_revision_ids, evidence.standing(each))
        for each in evidence.revisions.values()
    ]
    terms = fingerprint(revisions, predecessors(evidence.tables), list(map(_terms, boards)))
    models = {model for column in columns for model in _telling_models(evidence, column)}
    models.update(model for board in boards for model in board.rows.chosen)
    benchmarks = {name for e in columns for name in benchmarks_within(evidence, e.leaf.revision)}
    published = filter(None, (board.definition.published for board in boards))
    benchmarks.update(each.benchmark for each in published)
    return Footing(terms, sorted(models), sorted(benchmarks))


def _terms(board: Leaderboard) -> list[object]:
    rows = board.rows
    choices = {model: (row, sorted(rows.passed_over[model])) for model, row in rows.chosen.items()}
    terms: list[object] = [board.source, board.overlaps, visibility_of(board), choices]
    for column in board.columns.values():
        by_metric = {score.metric: score for score in column.scores.values()}
        noise = {metric: board.evidence.repeated_runs(each) for metric, each in by_metric.items()}
        terms.append((column.normaliser, column.pool, column.scale, noise))
    return terms


def _telling_models(evidence: Evidence, column: Column) -> Iterator[str]:
    """A component's metric is chosen among all of its benchmark's."""
    for scores in ([*column.scores.values()], evidence.scores(column.leaf.benchmark)):
        first_of_each_kind = {_KIND(score): score for score in reversed(scores)}
        yield from (score.model for score in first_of_each_kind.values())
    if widest := widest_score(column):
        yield widest.model
    if anchor := column.leaf.rules.elo_anchor:
        yield anchor
