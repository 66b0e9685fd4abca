"""The methods of `Lake` that read indices. Each imports its own code, as the others do."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from scorelake.analysis.index.definitions import find_index
from scorelake.analysis.index.leaderboard import Leaderboard, stored_leaderboard
from scorelake.lake.tables import Tables

if TYPE_CHECKING:
    import polars as pl

    from scorelake.analysis.evidence import Evidence
    from scorelake.results.agreements import Agreement


class IndexQuestions:
    tables: Tables

    @cached_property
    def evidence(self) -> "Evidence":
        from scorelake.analysis.evidence import Evidence

        return Evidence(self.tables)

    def leaderboard(
        self,
        index: str | None = None,
        weights: Mapping[str, float] | None = None,
        *,
        setup: Mapping[str, object] | None = None,
        where: str | Sequence[str] = (),
        frontier: str | None = None,
        on: date | str | None = None,
    ) -> "Leaderboard":
        """`index` is `NAME` or `NAME@VERSION`. `weights` replaces those of named components.

        With `setup`, such as `{"scaffold": "react"}`, only scores made under it count.
        `where`, such as `"open_weights and price < 5"`, keeps the models whose facts meet it.
        `frontier`, such as `"price"`, keeps those that none beats on both that and the index.
        `on`, such as `"2026-08-07"`, takes the scores and facts of that day.
        """
        source = find_index(self.tables, index)
        if not weights and not setup and on is None:
            board = stored_leaderboard(self.tables, source, lambda: self.evidence)
        else:
            from scorelake.analysis.editions.on_day import evidence_on
            from scorelake.results.indices import on_the_spot

            board = on_the_spot(evidence_on(self.evidence, on), source, weights or {}, setup)
        if where or frontier:
            from scorelake.analysis.facts.stated import by_name, stated_facts, stored_facts
            from scorelake.analysis.index.narrowing import narrow_as_typed

            tables, day = self.tables, board.day
            facts = by_name(stated_facts(tables, day)) if day else stored_facts(tables)
            narrow_as_typed(board, facts, where, frontier)
        return board

    def index(
        self,
        index: str | None = None,
        weights: Mapping[str, float] | None = None,
        *,
        setup: Mapping[str, object] | None = None,
        where: str | Sequence[str] = (),
        frontier: str | None = None,
        on: date | str | None = None,
    ) -> "pl.DataFrame":
        """The leaderboard, with the columns of `index_scores` and one for each fact asked about."""
        import polars as pl

        from scorelake.analysis.index.narrowing import fact_columns
        from scorelake.lake.frames import frame_of

        board = self.leaderboard(index, weights, setup=setup, where=where, frontier=frontier, on=on)
        facts = [pl.Series(name, values) for name, values in fact_columns(board).items()]
        return frame_of("index_scores", board.scores).hstack(facts)

    def contributions(
        self,
        model: str,
        index: str | None = None,
        weights: Mapping[str, float] | None = None,
        *,
        setup: Mapping[str, object] | None = None,
        on: date | str | None = None,
    ) -> "pl.DataFrame":
        """One model's arithmetic, with the columns of `index_contributions`."""
        from scorelake.analysis.editions.on_day import evidence_on
        from scorelake.lake.frames import frame_of
        from scorelake.results.indices import arithmetic

        found = arithmetic(evidence_on(self.evidence, on), index, model, weights or {}, setup)
        return frame_of("index_contributions", found.contributions)

    def index_revisions(
        self, index: str | None, against: str, model: str | None = None
    ) -> "pl.DataFrame":
        """Each model's change since the version `against`, as in `index_revisions`."""
        from scorelake.lake.frames import frame_of
        from scorelake.results.indices import revisions_since

        return frame_of("index_revisions", revisions_since(self.evidence, index, against, model))

    def agreement(self, index: str | None, against: str) -> "Agreement":
        """The rank correlation of two indices or benchmarks, and where they differ most."""
        from scorelake.results.agreements import agreement

        return agreement(self.evidence, index, against, self.leaderboard)

    def inversions(self, index: str | None = None, model: str | None = None) -> "pl.DataFrame":
        """Those among the highest ranks first, with the columns of `inversions`."""
        from scorelake.analysis.index.inversions import stored_inversions
        from scorelake.lake.frames import frame_of

        return frame_of("inversions", stored_inversions(self.tables, index, model))
