"""Runs as a folder laid out like Every Eval Ever's datastore."""

import hashlib
import json
import time
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath

from scorelake.analysis.export.eee_records import item_row, record, record_path
from scorelake.analysis.export.table_files import ROWS_AT_ONCE
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import ITEMS, Score
from scorelake.analysis.scoring.catalog import Run, load_runs
from scorelake.analysis.scoring.listing import list_runs
from scorelake.lake.tables import Tables
from scorelake.schemas import Attempt, Outcome


def write_store(tables: Tables, run_ids: Collection[str], folder: Path) -> list[PurePosixPath]:
    """The records written, relative to the folder. A run without a score has none."""
    found = tables.fetch(Score, "scores where value is not null order by metric")
    scores = grouped(found, lambda score: score.run_id)
    written = []
    for run in load_runs(tables, list_runs(tables)):
        if run.run_id in run_ids and run.run_id in scores:
            headline_first = sorted(scores[run.run_id], key=lambda score: not score.is_headline)
            written.append(_write_run(tables, run, headline_first, folder))
    return written


def items_path(record: PurePosixPath) -> PurePosixPath:
    return record.with_name(f"{record.stem}_samples.jsonl")


def _write_run(tables: Tables, run: Run, scores: Sequence[Score], folder: Path) -> PurePosixPath:
    path = record_path(run)
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    from_items = {score.metric: score for score in scores if score.basis == ITEMS}
    unscored = []
    digest, n_rows = hashlib.sha256(), 0
    with (folder / items_path(path)).open("wb") as stream:
        for attempt in _attempts(tables, run, from_items):
            if attempt.outcome == Outcome.UNSCORED:
                unscored.append(attempt)
            elif row := item_row(run, from_items[attempt.metric], attempt):
                line = json.dumps(row, allow_nan=False).encode() + b"\n"
                stream.write(line)
                digest.update(line)
                n_rows += 1
    document = record(run, scores, unscored, time.time())
    if n_rows:
        document["detailed_evaluation_results"] = {
            "format": "jsonl",
            "file_path": str(items_path(path)),
            "hash_algorithm": "sha256",
            "checksum": digest.hexdigest(),
            "total_rows": n_rows,
        }
    else:
        (folder / items_path(path)).unlink()
    (folder / path).write_text(json.dumps(document, indent=2, allow_nan=False) + "\n")
    return path


def _attempts(tables: Tables, run: Run, metrics: Collection[str]) -> Iterator[Attempt]:
    """Only where a score rests on its items: rows that do not add up to it would mislead."""
    if not metrics:
        return
    exported = takewhile(lambda name: name != "place", Attempt.__struct_fields__)
    found = tables.execute(
        f"select {', '.join(exported)}, is_declined from logged_attempts "
        "where run_id = $run_id and reading_id = $reading_id order by metric, item_id, attempt",
        {"run_id": run.run_id, "reading_id": tables.readings[run.run_id]},
    )
    while batch := found.fetchmany(ROWS_AT_ONCE):
        attempts = (Attempt(*values).replace(is_declined=mark) for *values, mark in batch)
        yield from (attempt for attempt in attempts if attempt.metric in metrics)
