"""The first two layers, which read indices: the whole board, and the use case's categories."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scorelake.analysis.decide.checks import (
    Lack,
    Mean,
    Need,
    Place,
    Rank,
    Result,
    Trial,
    require_points,
    score_limit,
    try_mean,
)
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.item_tables import board_with_fixed_clusters
from scorelake.analysis.index.leaderboard import IndexScore, Leaderboard, leaderboard_of
from scorelake.analysis.index.means import weighted_means
from scorelake.analysis.rows import POINT_ONLY
from scorelake.errors import SettingsError, suggest
from scorelake.lake.decision_files import Diagnosis, Screen
from scorelake.lake.index_files import Component, IndexDefinition, IndexFile
from scorelake.stats.estimates import Estimate


class ScreeningTest:
    """A screen only thins the field: a model stays in while it could be among the top.

    That is the top of `field`, the models whose facts allow them.
    """

    def __init__(
        self, board: Leaderboard, field: Sequence[IndexScore], rule: Screen, where: str
    ) -> None:
        self.board, self.field = board, {score.model: score for score in field}
        self.rule, self.place = rule, Place(board.label)
        self.scores = {score.model: score for score in board.scores}
        if board.is_fraction:
            require_points("at_least", rule.at_least, board.label, where)
            self.values = weighted_means(board_with_fixed_clusters(board))
        else:
            self.values = {
                each.model: Estimate(each.value, low=each.ci_low, high=each.ci_high)
                for each in board.scores
                if each.value is not None
            }

    def trials(self, model: str) -> Iterator[Trial]:
        rule, score, place = self.rule, self.scores.get(model), self.place
        if score is None or score.rank is None:
            missing = [*map(Place, score.missing_components)] if score else [place]
            yield Trial("screen", "open", place, Lack("rank"), Need("run", missing))
            return
        if rule.top is not None and (among := self.field.get(model)) and among.rank:
            rank = Rank(among.rank, among.rank_low or among.rank, rule.top)
            result: Result = "met" if rank.at_best <= rule.top else "failed"
            yield Trial("screen", result, place, rank, is_by_point_value=among.rank_low is None)
        if rule.at_least is not None:
            mean = Mean(score_limit(rule.at_least, self.board.is_fraction), self.values[model])
            yield try_mean("screen", place, mean, is_bare=_is_bare(self.board, model))


class CategoryTest:
    def __init__(
        self, evidence: Evidence, screening: Leaderboard | None, rule: Diagnosis, where: str
    ) -> None:
        self.board = _category_board(evidence, screening, rule.category, where)
        self.values = weighted_means(board_with_fixed_clusters(self.board))
        self.place, self.floor = Place(rule.category), score_limit(rule.at_least, is_fraction=True)
        require_points("at_least", rule.at_least, rule.category, where)

    def trials(self, model: str) -> Iterator[Trial]:
        if model in self.values:
            parts = [*map(Place, self.board.nominal_weights)]
            mean = Mean(self.floor, self.values[model])
            yield try_mean("diagnose", self.place, mean, parts, _is_bare(self.board, model))
        else:
            need = Need("run", [*map(Place, self.board.missing(model))])
            yield Trial("diagnose", "open", self.place, Lack("category_score"), need)


def _is_bare(board: Leaderboard, model: str) -> bool:
    """Whether only figures without a sample keep it from having an interval."""
    scores = (board.columns[name].scores[model] for name in board.estimates(model))
    return all(each.basis == POINT_ONLY for each in scores if each.estimate.low is None)


def _category_board(
    evidence: Evidence, screening: Leaderboard | None, category: str, where: str
) -> Leaderboard:
    """The screening index's component of that name, or else the benchmarks of that category."""
    nodes = screening.tree.nodes if screening else {}
    if screening and category in nodes:
        return screening.varied(replace(screening.tree, root=nodes[category]))
    found = evidence.tables.execute(
        """
        select task_category, list(distinct benchmark order by benchmark) from runs
        where revision_id is not null and task_category is not null and not is_group
        group by task_category
        """
    )
    benchmarks = dict(found.fetchall())
    if category not in benchmarks:
        fix = suggest(category, [*nodes, *benchmarks], "categories")
        raise SettingsError(
            f"no index component or benchmark has the category {category!r}.", where, fix
        )
    components = tuple(Component(benchmark=name) for name in benchmarks[category])
    definition = IndexDefinition("category", category, components)
    return leaderboard_of(evidence, IndexFile(where, definition))
