"""A setting that matches nothing is usually a slip, and would otherwise pass in silence."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from scorelake.analysis.diagnosis.contamination import declared_twins
from scorelake.analysis.names import predecessors
from scorelake.analysis.problems import Problem
from scorelake.analysis.scoring.configuring import names_setting
from scorelake.lake.project import SETTINGS_FILE
from scorelake.lake.tables import Tables
from scorelake.schemas import METADATA_FIELDS

Named = Literal["model", "benchmark", "setting", "run", "revision", "cluster", "twin"]

WITHOUT_CLUSTERS = """
    select benchmark from attempts inner join runs using (run_id)
    where benchmark in (select unnest($benchmarks::varchar[]))
    group by benchmark having count(cluster) = 0
"""


@dataclass(frozen=True, kw_only=True)
class UnusedSetting(Problem):
    kind: str = "unused_setting"
    source_path: str | None = SETTINGS_FILE
    named: Named
    typed: str
    known: Collection[str] = ()


def unused_settings(tables: Tables, lost_run_ids: Collection[str]) -> Iterator[UnusedSetting]:
    yield from _models_and_benchmarks(tables)
    yield from _harmless_names(tables)
    yield from _withdrawals(tables, lost_run_ids)
    yield from _cluster_fields(tables)
    yield from _twins(tables)


def _models_and_benchmarks(tables: Tables) -> Iterator[UnusedSetting]:
    settings = tables.settings
    declared: dict[Named, list[str]] = {
        "model": [*settings.models, *(each.model for each in predecessors(tables).values())],
        "benchmark": list(settings.benchmarks),
    }
    for column, names in declared.items():
        in_runs = f"select distinct {column} from runs where {column} is not null"
        if names and (known := tables.column(in_runs)):
            for name in set(names) - set(known):
                yield UnusedSetting(named=column, typed=name, known=known)


def _harmless_names(tables: Tables) -> Iterator[UnusedSetting]:
    if not tables.settings.harmless:
        return
    keys = [*tables.column("select distinct key from run_settings"), *METADATA_FIELDS]
    for typed in tables.settings.harmless:
        if not any(names_setting(typed, key) for key in keys):
            endings = {key.rpartition(".")[2] for key in keys}
            yield UnusedSetting(named="setting", typed=typed, known=endings)


def _withdrawals(tables: Tables, lost_run_ids: Collection[str]) -> Iterator[UnusedSetting]:
    if not tables.settings.withdrawn:
        return
    used = {*tables.column("select distinct unnest(withdrawn_by) from runs"), *lost_run_ids}
    used |= {*tables.column("select run_id from current_runs where reader = 'rescoring'")}
    for entry in tables.settings.withdrawn:
        named: Named = "revision" if entry.run is None else "run"
        if (typed := str(entry.run or entry.revision)) not in used:
            known = tables.column(f"select distinct {named}_id from runs where {named}_id not null")
            yield UnusedSetting(named=named, typed=typed, known=known)


def _cluster_fields(tables: Tables) -> Iterator[UnusedSetting]:
    declared = tables.settings.benchmarks
    if fields := {name: each.cluster for name, each in declared.items() if each.cluster}:
        for name in tables.column(WITHOUT_CLUSTERS, benchmarks=list(fields)):
            yield UnusedSetting(named="cluster", typed=fields[name], benchmark=name)


def _twins(tables: Tables) -> Iterator[UnusedSetting]:
    known = tables.column("select distinct benchmark from benchmark_revisions")
    for twin in declared_twins(tables.settings):
        if twin.benchmark in known and twin.name not in known:
            yield UnusedSetting(
                kind="missing_twin",
                source_path=None,
                benchmark=twin.benchmark,
                named="twin",
                typed=twin.name,
                known=known,
            )
