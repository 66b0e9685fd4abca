"""Judges each run's evaluation record, and fills `completeness`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from scorelake.analysis.scoring.catalog import Run, current_runs
from scorelake.analysis.wording import count, listing
from scorelake.lake.draft import Draft
from scorelake.lake.frames import schema_of
from scorelake.schemas import METADATA_FIELDS, Finding, Severity, suite

from .expectations import failures

HARNESS_DEFAULT = "default"
FILLABLE = ("missing", "placeholder")


@dataclass(frozen=True)
class Record:
    """A run's metadata as it was written. Thousands of runs share a few of these."""

    values: tuple[str | None, ...]
    supplied: frozenset[str]
    not_in_format: frozenset[str]


def derive_completeness(draft: Draft) -> None:
    runs_by_record = defaultdict(list)
    for run in current_runs(draft.tables):
        runs_by_record[_record(run)].append(run)
    records, runs = list(runs_by_record), list(runs_by_record.values())
    schema = dict.fromkeys(METADATA_FIELDS, pl.String)
    frame = pl.DataFrame([record.values for record in records], schema, orient="row")

    statuses = _statuses(records, frame)
    draft.put_frame("completeness", _completeness(runs, statuses))
    draft.findings += _gaps(runs, statuses)
    draft.findings += _invalid_values(runs, frame)


def _record(run: Run) -> Record:
    def as_written(field: str) -> str | None:
        if field in run.logged.defaulted and field not in run.supplied:
            return HARNESS_DEFAULT
        written: str | None = getattr(run.metadata, field) or getattr(run.logged.metadata, field)
        return written

    values = tuple(map(as_written, METADATA_FIELDS))
    return Record(values, run.supplied, frozenset(run.logged.not_in_format))


def _statuses(records: list[Record], frame: pl.DataFrame) -> list[dict[str, str]]:
    judged = suite("evaluation_record")
    statuses = [
        {field: "supplied" if field in record.supplied else "present" for field in judged.blocks}
        for record in records
    ]
    cells = (
        frame.select(*judged.blocks)
        .with_row_index("record")
        .unpivot(index="record", variable_name="field")
    )
    for rule, rows in failures(judged, cells):
        for record, field in cells[rows].select("record", "field").iter_rows():
            is_beyond_format = rule.means == "missing" and field in records[record].not_in_format
            statuses[record][field] = "not_in_format" if is_beyond_format else rule.means
    return statuses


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
            alike[run.source_path, gaps, not is_identified].append(run)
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


def _invalid_values(runs: list[list[Run]], frame: pl.DataFrame) -> Iterator[Finding]:
    for rule, rows in failures(suite("record_values"), frame):
        for run in (run for row in rows for run in runs[row]):
            value = getattr(run.metadata, rule.column)
            if value is not None:
                yield Finding(
                    kind="invalid_metadata",
                    severity=Severity.WARNING,
                    source_path=run.source_path,
                    message=f"{rule.column} is {value!r}, which {rule.means}.",
                )
