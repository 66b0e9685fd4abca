"""One version of an index with every model on it: what all index questions start from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from scorelake.analysis.index.definitions import find_index, index_files
from scorelake.analysis.judging.benchmarks import labelled_benchmarks
from scorelake.analysis.versions import version_order
from scorelake.errors import QueryError, SettingsError
from scorelake.lake.index_files import IndexDefinition, IndexFile
from scorelake.lake.tables import Tables

if TYPE_CHECKING:
    from scorelake.analysis.evidence import Evidence
    from scorelake.analysis.index.columns import Column
    from scorelake.analysis.index.latent_scale import LatentScale
    from scorelake.analysis.index.narrowing import Narrowing
    from scorelake.analysis.index.overlaps import Overlaps
    from scorelake.analysis.index.table_rows import RowChoice
    from scorelake.analysis.index.tree import Tree
    from scorelake.analysis.rows import Edition
    from scorelake.stats.estimates import Estimate

OF_INDEX = "index_name = $name and index_version = $version"


@dataclass(frozen=True, kw_only=True)
class IndexScore:
    index_name: str
    index_version: str
    model: str
    value: float | None
    se: float | None
    ci_low: float | None
    ci_high: float | None
    rank: int | None
    rank_low: int | None
    rank_high: int | None
    coverage: float
    value_min: float | None
    value_max: float | None
    is_renormalised: bool
    n_partial_runs: int
    missing_components: list[str]
    published_value: float | None
    residual: float | None
    partial_value: float | None = None
    step: int | None = None
    lowest_step: int | None = None


@dataclass(frozen=True)
class Visibility:
    """Shares of an index's weight. What is left of 1 is not declared."""

    private_share: float
    public_share: float


@dataclass(init=False)
class Leaderboard:
    """The fields are the answer. The workings behind them are loaded on first use, each with its
    own code, so that reading a stored leaderboard imports no statistics.
    """

    definition: IndexDefinition
    scores: list[IndexScore]
    """The best first, and the unranked last. Empty until they are read or worked out."""
    undeclared_edit: str | None = None
    setup: str | None = None
    """The set-up that was asked for, in words."""
    is_reweighted: bool = False
    left_out: Sequence[str] = ()
    """Components of the default index that nothing ran under that set-up."""

    absent: Sequence[str] = ()
    """Components whose benchmark has no runs at all."""
    uncorrected: Sequence[str] = ()
    """Its benchmarks that have people's labels, which an index does not use."""
    visibility: Visibility | None = None
    earlier_visibility: tuple[str, Visibility] | None = None
    """The version before, and its shares."""
    narrowing: "Narrowing | None" = None
    """Which models were asked for by their facts, and how many were left out."""

    day: date | None = None
    """The day that was asked for, whose scores it has."""
    editions: Sequence["Edition"] = ()
    """Each board's last edition by that day."""
    n_undated: int = 0
    """Runs that were left out, since they have no date."""

    def __init__(self, source: IndexFile, evidence: Callable[[], "Evidence"]) -> None:
        self.source, self.definition, self._evidence = source, source.definition, evidence
        self.scores = []

    def __getstate__(self) -> dict[str, object]:
        """A copy or a pickle has the answer, without the open lake."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def label(self) -> str:
        under = f" under {self.setup}" if self.setup else ""
        return self.definition.label + under + (f" on {self.day}" if self.day else "")

    @property
    def is_fraction(self) -> bool:
        return self.definition.method != "latent"

    @property
    def ranked(self) -> list[IndexScore]:
        return [score for score in self.scores if score.rank]

    @property
    def unranked(self) -> list[IndexScore]:
        return [score for score in self.scores if not score.rank and score.coverage]

    @property
    def evidence(self) -> "Evidence":
        return self._evidence()

    @cached_property
    def tree(self) -> "Tree":
        from scorelake.analysis.index.tree import resolve_tree

        return resolve_tree(self.evidence, self.source)

    @cached_property
    def columns(self) -> dict[str, "Column"]:
        from scorelake.analysis.index.columns import build_columns

        return build_columns(self.evidence, self.source, self.tree.leaves, self.rows)

    @cached_property
    def rows(self) -> "RowChoice":
        from scorelake.analysis.index.columns import rows_read

        return rows_read(self.evidence, self.tree.leaves.values())

    @cached_property
    def overlaps(self) -> "Overlaps":
        from scorelake.analysis.index.overlaps import find_overlaps

        return find_overlaps(self.evidence, self.columns)

    @cached_property
    def latent_scale(self) -> "LatentScale | None":
        from scorelake.analysis.index.frozen import latent_scale

        return None if self.is_fraction else latent_scale(self)

    @cached_property
    def values(self) -> dict[str, "Estimate"]:
        """Of each model that has one, the best first."""
        from scorelake.analysis.index.latent_scale import latent_values
        from scorelake.analysis.index.means import weighted_means

        scale = self.latent_scale
        values = latent_values(self, scale) if scale else weighted_means(self)
        return dict(sorted(values.items(), key=lambda pair: (-pair[1].value, pair[0])))

    @cached_property
    def all_weights(self) -> dict[str, float]:
        """Those of a model that has every component."""
        return self.tree.weights([*self.columns, *self.tree.absent])

    @cached_property
    def nominal_weights(self) -> dict[str, float]:
        """The same, without the components that have no runs."""
        return {name: weight for name, weight in self.all_weights.items() if name in self.columns}

    @property
    def without_runs(self) -> list[str]:
        return [name for name in self.all_weights if name in self.tree.absent]

    @cached_property
    def benchmarks(self) -> set[str]:
        """Those that have weight."""
        return {self.columns[name].leaf.benchmark for name in self.nominal_weights}

    @cached_property
    def models(self) -> list[str]:
        return sorted(self._estimates)

    def estimates(self, model: str) -> dict[str, "Estimate"]:
        """Its normalised scores, on the components that have weight."""
        return self._estimates.get(model, {})

    def missing(self, model: str) -> list[str]:
        estimates = self.estimates(model)
        return [name for name in self.all_weights if name not in estimates]

    def weights(self, model: str) -> dict[str, float]:
        """Empty for a model that the rule on missing scores leaves unranked."""
        return self.tree.weights(self.estimates(model))

    def varied(
        self, tree: "Tree | None" = None, columns: Mapping[str, "Column"] | None = None
    ) -> "Leaderboard":
        """With other weights or other scores, on the same scales."""
        other = Leaderboard(self.source, self._evidence)
        other.tree, other.columns = tree or self.tree, {**self.columns, **(columns or {})}
        other.overlaps, other.latent_scale = self.overlaps, self.latent_scale
        return other

    @cached_property
    def _estimates(self) -> dict[str, dict[str, "Estimate"]]:
        by_model: dict[str, dict[str, Estimate]] = defaultdict(dict)
        for name in self.nominal_weights:
            for model, estimate in self.columns[name].estimates.items():
                by_model[model][name] = estimate
        return dict(by_model)


def leaderboard_of(evidence: "Evidence", source: IndexFile) -> Leaderboard:
    return Leaderboard(source, lambda: evidence)


def leaderboards_of(evidence: "Evidence") -> list[Leaderboard]:
    return [leaderboard_of(evidence, source) for source in index_files(evidence.tables)]


def additive_board(
    evidence: "Evidence", index: str | None, beside: Leaderboard | None = None
) -> Leaderboard:
    """Of a typed name, for a question that takes the index apart."""
    board = leaderboard_of(
        evidence, find_index(evidence.tables, index, beside.source if beside else None)
    )
    if not board.is_fraction:
        what = f"{board.label} is a latent index, which is no sum of components."
        raise QueryError(what, fix="See a model's residuals with `scorelake index --model`.")
    return board


def stored_leaderboard(
    tables: Tables, source: IndexFile, evidence: Callable[[], "Evidence"]
) -> Leaderboard:
    board = Leaderboard(source, evidence)
    board.undeclared_edit = stored_edit(tables, source)
    scores = tables.fetch(IndexScore, f"index_scores where {OF_INDEX}", **key_of(source))
    board.scores = best_first(scores)
    board.uncorrected = labelled_components(tables, source)
    _add_make_up(tables, board)
    return board


def labelled_components(tables: Tables, source: IndexFile) -> list[str]:
    if not (labelled := labelled_benchmarks(tables)):
        return []
    query = f"select distinct benchmark from index_contributions where {OF_INDEX}"
    return sorted(labelled.intersection(tables.column(query, **key_of(source))))


def _add_make_up(tables: Tables, board: Leaderboard) -> None:
    """Reads what `indices` says of this version, and of the one before."""
    found = tables.execute(
        """
        select index_version, absent_components, private_share, public_share
        from indices where index_name = $name
        """,
        {"name": board.definition.name},
    ).fetchall()
    earlier = None
    for version, absent, private, public in sorted(found, key=lambda row: version_order(row[0])):
        visibility = None if private is None else Visibility(private, public)
        if version == board.definition.version:
            board.absent, board.visibility = absent or (), visibility
            board.earlier_visibility = earlier
        earlier = (version, visibility) if visibility else None


def best_first(scores: Iterable[IndexScore]) -> list[IndexScore]:
    def place(each: IndexScore) -> tuple[float, float, float, str]:
        return each.rank or float("inf"), -each.coverage, -(each.partial_value or 0.0), each.model

    return sorted(scores, key=place)


def key_of(source: IndexFile) -> dict[str, str]:
    return {"name": source.definition.name, "version": source.definition.version}


def stored_edit(tables: Tables, source: IndexFile) -> str | None:
    """Raises the problem that kept the index from being built, if there was one."""
    ((problem, edit),) = tables.execute(
        f"select problem, undeclared_edit from indices where {OF_INDEX}", key_of(source)
    ).fetchall()
    if problem:
        raise SettingsError(problem, source.place)
    return str(edit) if edit else None
