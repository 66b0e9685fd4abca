"""Judges each run's evaluation record, and fills `completeness`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from operator import attrgetter
from typing import NamedTuple

import polars as pl

from scorelake.analysis.grouping import grouped
from scorelake.analysis.scoring.catalog import Run, load_runs
from scorelake.lake.cache import Cache, CacheSection
from scorelake.lake.draft import Draft, Rows
from scorelake.lake.frames import schema_of
from scorelake.lake.staged import Table
from scorelake.readers.votes import is_of_votes
from scorelake.schemas import METADATA_FIELDS, Finding, Severity, fingerprint, suite
from scorelake.wording import count, listing

from .expectations import failures
from .step import step

HARNESS_DEFAULT = "default"
FILLABLE = ("missing", "placeholder")
_values = attrgetter(*METADATA_FIELDS)


@dataclass(frozen=True)
class Record:
    """A run's metadata as it was written. Thousands of runs share a few of these."""

    values: tuple[str | None, ...]
    supplied: frozenset[str]
    not_in_format: frozenset[str]


@dataclass(frozen=True)
class Judgement:
    """What Great Expectations found wrong with one record's values."""

    gaps: dict[str, str]
    """By field, `missing` or `placeholder`."""
    senseless: list[tuple[str, str]]
    """Each field whose value makes no sense, and why."""


JUDGEMENTS = CacheSection("judgements", Judgement)


class Validated(NamedTuple):
    completeness: Rows
    record_findings: Rows


@step("Validating metadata", leading="completeness")
def validation(draft: Draft, current_runs: Table, logged_runs: Table) -> Validated:
    draft.only_changed_files(current_runs)
    tables = draft.over(current_runs, logged_runs)
    firsts = (run for run in load_runs(tables) if run.run_id == run.first_run_id)
    runs_by_record = grouped(firsts, _record)
    records, runs = list(runs_by_record), list(runs_by_record.values())
    judgements = _judgements(tables.cache, records)

    statuses = list(map(_statuses, records, judgements))
    findings = [*_gaps(runs, statuses), *_invalid_values(runs, judgements)]
    return Validated(_completeness(runs, statuses), findings)


def _record(run: Run) -> Record:
    both = zip(METADATA_FIELDS, _values(run.metadata), _values(run.logged.metadata), strict=True)
    values = {field: known or logged for field, known, logged in both}
    for field in set(run.logged.defaulted).intersection(values) - run.supplied:
        values[field] = HARNESS_DEFAULT
    return Record(tuple(values.values()), run.supplied, frozenset(run.logged.not_in_format))


def _judgements(cache: Cache, records: list[Record]) -> list[Judgement]:
    """Great Expectations takes seconds to load, and so sees only values that it has not judged."""
    slots = [fingerprint(record.values) for record in records]
    values = {slot: record.values for slot, record in zip(slots, records, strict=True)}

    def judge(new: list[str]) -> Iterator[tuple[str, Judgement]]:
        schema = dict.fromkeys(METADATA_FIELDS, pl.String)
        frame = pl.DataFrame([values[slot] for slot in new], schema, orient="row")
        return zip(new, _judge(frame), strict=True)

    judged = dict(cache.each(JUDGEMENTS, dict.fromkeys(slots, ""), judge))
    return [judged[slot] for slot in slots]


def _judge(records: pl.DataFrame) -> list[Judgement]:
    judgements = [Judgement({}, []) for _ in range(records.height)]
    wholeness = suite("evaluation_record")
    cells = (
        records.select(*wholeness.blocks)
        .with_row_index("record")
        .unpivot(index="record", variable_name="field")
    )
    for rule, rows in failures(wholeness.name, cells):
        for record, field in cells[rows].select("record", "field").iter_rows():
            judgements[record].gaps[field] = rule.means
    for rule, rows in failures("record_values", records):
        for record in rows:
            judgements[record].senseless.append((rule.column, rule.means))
    return judgements


def _statuses(record: Record, judgement: Judgement) -> dict[str, str]:
    def status(field: str) -> str:
        gap = judgement.gaps.get(field)
        if gap == "missing" and field in record.not_in_format:
            return "not_in_format"
        return gap or ("supplied" if field in record.supplied else "present")

    return {field: status(field) for field in suite("evaluation_record").blocks}


def _completeness(runs: list[list[Run]], statuses: list[dict[str, str]]) -> pl.DataFrame:
    blocks = suite("evaluation_record").blocks
    schema = schema_of("completeness")
    by_record = pl.DataFrame(
        [
            (number, field, status, None if status in ("present", "supplied") else blocks[field])
            for number, by_field in enumerate(statuses)
            for field, status in by_field.items()
        ],
        {"record": pl.Int64, "field": pl.String, "status": pl.String, "blocks": pl.String},
        orient="row",
    )
    records = pl.DataFrame(
        [(number, run.run_id) for number, alike in enumerate(runs) for run in alike],
        {"record": pl.Int64, "run_id": pl.String},
        orient="row",
    )
    return records.join(by_record, on="record").select(schema.names())


def _gaps(runs: list[list[Run]], statuses: list[dict[str, str]]) -> Iterator[Finding]:
    """One finding per file and set of gaps. With no version and no items, drift is invisible."""
    alike = defaultdict(list)
    for same_record, by_field in zip(runs, statuses, strict=True):
        gaps = tuple(field for field, status in by_field.items() if status in FILLABLE)
        for run in same_record if gaps else ():
            is_identified = run.metadata.benchmark_version or run.n_items or run.logged.members
            is_blind = not (is_identified or any(map(is_of_votes, run.logged.metrics)))
            alike[run.source_path, gaps, is_blind].append(run)
    for (path, gaps, is_blind), found in alike.items():
        only = found[0] if len(found) == 1 else None
        stake = " With no version and no items, a change to the benchmark would go unseen."
        yield Finding(
            kind="incomplete_record",
            severity=Severity.WARNING if is_blind else Severity.INFO,
            source_path=path,
            run_id=only.run_id if only else None,
            model=only.model if only else None,
            benchmark=only.benchmark if only else None,
            message=f"{count(len(found), 'run lacks', 'runs lack')} {listing(gaps)}."
            f"{stake if is_blind else ''} Fill gaps with `set:` on the source.",
        )


def _invalid_values(runs: list[list[Run]], judgements: list[Judgement]) -> Iterator[Finding]:
    for same_record, judgement in zip(runs, judgements, strict=True):
        for run, (field, fault) in product(same_record, judgement.senseless):
            value = getattr(run.metadata, field)
            if value is not None:
                yield Finding(
                    kind="invalid_metadata",
                    source_path=run.source_path,
                    message=f"{field} is {value!r}, which {fault}.",
                )
