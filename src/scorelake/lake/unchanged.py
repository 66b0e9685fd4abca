"""The part of the lake that new logs cannot have affected, whose rows a step takes over.

Both functions take `current_runs` as it was published and as it is now.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import UUID, uuid4

import polars as pl

from scorelake.schemas import contract

RUN_COLUMNS = ("run_id", "first_run_id", "holder")
"""The first of these that a table has names the run that a row belongs to."""


@dataclass(frozen=True)
class Unchanged:
    by: str
    """`benchmark` or `source_path`. A row goes by this column, or where it has none by its run."""
    runs: pl.DataFrame
    """With that column and `run_id`."""
    id: UUID = field(default_factory=uuid4)

    def columns_in(self, table: str) -> list[tuple[str, str]]:
        """Each column that places a row of the table, with the one of `runs` that it matches."""
        columns = contract(table).columns
        of_runs = [(name, "run_id") for name in RUN_COLUMNS if name in columns][:1]
        return [(self.by, self.by), *of_runs] if self.by in columns else of_runs

    def holds(self, table: str) -> pl.Expr:
        columns = self.columns_in(table)
        tests = (pl.col(name).is_in(self.runs[own].implode()) for name, own in columns)
        return pl.coalesce(*tests, False)

    def holds_in_sql(self, table: str, runs: str) -> str:
        tests = (f"{name} in (select {own} from {runs})" for name, own in self.columns_in(table))
        return f"coalesce({', '.join([*tests, 'false'])})"


def unchanged_files(before: pl.DataFrame, now: pl.DataFrame) -> Unchanged:
    of_others = ("recency", "is_outdated", "editions_hash")
    changed = differing_rows(before.drop(of_others), now.drop(of_others))["source_path"]
    return _apart_from("source_path", changed, now)


def unchanged_benchmarks(
    before: pl.DataFrame, now: pl.DataFrame, with_withdrawals: Iterable[str]
) -> Unchanged:
    """A withdrawn id whose holders are out of sight would fall to runs that held it earlier."""
    changed = {None, *with_withdrawals, *differing_rows(before, now)["benchmark"]}
    links = pl.concat([_links(before), _links(now)]).unique()
    while True:
        is_changed = pl.col("benchmark").is_in(list(changed), nulls_equal=True)
        reached = links.join(links.filter(is_changed), on="link", how="semi")["benchmark"]
        if changed.issuperset(reached):
            return _apart_from("benchmark", changed, now)
        changed.update(reached)


def differing_rows(before: pl.DataFrame, now: pl.DataFrame) -> pl.DataFrame:
    both = pl.concat([before, now])
    return both.filter(both.hash_rows().is_unique())


def _links(runs: pl.DataFrame) -> pl.DataFrame:
    """Benchmarks that share a link are derived together.

    A group is its members' mean, and a rerun that disagrees on one benchmark pools on no other.
    """
    members = runs.select("benchmark", link="members").explode("link").drop_nulls("link")
    of_groups = runs.select("benchmark", link="run_id").join(members, on="link", how="semi")
    repeated = runs.filter(pl.len().over("model", "benchmark") > 1)
    logs = repeated.select("benchmark", link=pl.concat_str("model", "source_path", separator=" "))
    return pl.concat([members, of_groups, logs])


def _apart_from(by: str, changed: Iterable[str | None], runs: pl.DataFrame) -> Unchanged:
    is_changed = pl.col(by).is_in(list(changed), nulls_equal=True)
    return Unchanged(by, runs.filter(~is_changed).select("run_id", by))
