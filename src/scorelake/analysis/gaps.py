"""What the runs' evaluation records lack, by harness and field, and where to fill it in."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePath

from scorelake.lake.project import Project
from scorelake.lake.tables import Tables
from scorelake.schemas import RECORD_FIELDS

JUDGED = """
    select
        coalesce(harness, reader) as harness, source_path, run_id, field, blocks,
        completeness.status
    from completeness inner join runs using (run_id)
"""


@dataclass(frozen=True)
class FieldTally:
    """How the runs of one harness stand on one field."""

    harness: str
    field: str
    n_runs: int
    n_known: int
    n_placeholder: int
    n_missing: int
    n_not_in_format: int
    blocks: str | None

    @property
    def n_lacking(self) -> int:
        return self.n_runs - self.n_known


@dataclass(frozen=True)
class Fill:
    """A source entry whose `set:` would fill gaps."""

    path: str
    n_runs: int
    fields: list[str]


@dataclass(frozen=True)
class _File:
    harness: str
    source_path: str
    n_runs: int
    gaps: list[str] | None


def field_tallies(tables: Tables) -> list[FieldTally]:
    query = f"""(
        select
            harness,
            field,
            count(*) as n_runs,
            count(*) filter (blocks is null) as n_known,
            count(*) filter (status = 'placeholder') as n_placeholder,
            count(*) filter (status = 'missing') as n_missing,
            count(*) filter (status = 'not_in_format') as n_not_in_format,
            min(blocks) as blocks
        from ({JUDGED})
        group by harness, field
    )"""
    tallies = tables.fetch(FieldTally, query)
    return sorted(tallies, key=lambda each: (each.harness, RECORD_FIELDS.index(each.field)))


def fills(tables: Tables, project: Project) -> list[Fill]:
    """One for each widest folder that holds a single harness's logs, the largest first."""
    query = f"""(
        select
            harness,
            source_path,
            count(distinct run_id) as n_runs,
            list(distinct field) filter (blocks is not null) as gaps
        from ({JUDGED})
        group by harness, source_path
    )"""
    files = tables.fetch(_File, query)
    harnesses_under = defaultdict(set)
    for file in files:
        for folder in PurePath(file.source_path).parents:
            harnesses_under[folder].add(file.harness)
    # A file takes the settings of its nearest source alone, so no entry may reach past that.
    declared = {
        PurePath(project.show(project.locate(source.path))): source.path
        for source in tables.settings.sources
    }
    by_place = defaultdict(list)
    for file in files:
        place = PurePath(file.source_path)
        while place not in declared and place.parent.name:
            if len(harnesses_under[place.parent]) > 1:
                break
            place = place.parent
        by_place[place].append(file)
    found = [_fill(declared.get(place), alike) for place, alike in by_place.items()]
    return sorted((each for each in found if each.fields), key=lambda e: (-e.n_runs, e.path))


def _fill(declared_path: str | None, files: list[_File]) -> Fill:
    gaps = {field for file in files for field in file.gaps or ()}
    narrowest = PurePath(os.path.commonpath([file.source_path for file in files]))
    return Fill(
        path=declared_path or narrowest.as_posix(),
        n_runs=sum(file.n_runs for file in files if file.gaps),
        fields=[field for field in RECORD_FIELDS if field in gaps],
    )
