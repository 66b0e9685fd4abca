"""A log gives the same rows, or the same refusal, however many workers share it."""

import json
import zipfile
from pathlib import Path

import polars as pl
import pytest

from scorelake.demo import run_from_scores, write_inspect_log, write_lm_eval_log
from scorelake.lake.ingest import read, splitting
from scorelake.lake.ingest.splitting import ReadJob, with_shares_read
from scorelake.lake.store import Store
from scorelake.readers import registry
from scorelake.readers.archive import Archive
from scorelake.readers.files import Listing, LogFile
from scorelake.readers.reader import Log

FIXTURES = Path(__file__).parents[1] / "fixtures"


class InTurn:
    def __init__(self, n_workers):
        self.n_workers = n_workers

    def count_for(self, n_bytes):
        return self.n_workers

    def map(self, work, jobs):
        return map(work, jobs)


@pytest.fixture
def reading(tmp_path, monkeypatch):
    monkeypatch.setattr(splitting, "BYTES_WORTH_A_SHARE", 1)
    store = Store(tmp_path / "lake")

    def with_workers(path, n_workers):
        reader = registry.reader_for(LogFile(path))
        log = Log(LogFile(path), [LogFile(each) for each in reader.companions(path, Listing())])
        jobs = [ReadJob("reading", reader.name, log, n_bytes=1000)]
        [job] = with_shares_read(InTurn(n_workers), jobs, lambda _: None)
        batch = read.read_batch(store, [job])
        rows = {
            table: pl.read_parquet([store.path_of(each) for each in objects]).to_dicts()
            for table, objects in batch.objects.items()
        }
        return len(job.pieces), rows, batch.refusals

    with store.locked():
        yield with_workers


def entries_of(path):
    with path.open("rb") as stream:
        archive = Archive(stream)
        return {name: archive.read(name) for name in archive.entries}


def write_archive(path, entries):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)


@pytest.mark.parametrize("n_workers", [2, 3, 8])
def test_every_fixture_that_can_be_split_gives_the_same_rows(reading, n_workers):
    paths = [*FIXTURES.rglob("*.eval"), *(FIXTURES / "lm-eval").rglob("results_*.json")]
    assert {path.suffix for path in paths} == {".eval", ".json"}
    for path in paths:
        _, whole, _ = reading(path, 1)
        assert whole["logged_attempts"]
        assert reading(path, n_workers) == (n_workers, whole, {})


def test_a_tool_call_in_one_share_makes_all_of_the_run_an_agents(reading, tmp_path):
    path = write_inspect_log(tmp_path / "a.eval", run_from_scores([[1, 0], [None, 1], [0, 0]]))
    entries = entries_of(path)
    last = [name for name in entries if name.startswith("samples/")][-1]
    entries[last] = json.dumps(json.loads(entries[last]) | {"events": [{"event": "tool"}]})
    write_archive(path, entries)
    _, whole, _ = reading(path, 1)
    assert [row["n_tool_calls"] for row in whole["logged_attempts"]] == [0, 0, 0, 0, 0, 1]
    assert reading(path, 3) == (3, whole, {})


def test_lines_keep_their_numbers_and_the_filters_that_their_order_implies(reading, tmp_path):
    run = run_from_scores([1, 0, 1, 1, 0], scorers=("strict-match", "flexible-extract"))
    results = write_lm_eval_log(tmp_path, run)
    [samples] = results.parent.glob("samples_*")
    rows = [json.loads(line) for line in samples.read_text().splitlines()]
    scores = [1, 1, 1, 1, 1, 0, 0, 0, 0, 0]
    lines = [
        json.dumps(row | {"filter": None, "exact_match": score})
        for row, score in zip(rows, scores, strict=True)
    ]
    samples.write_text("\n".join([*lines[:3], "", "{torn", *lines[3:], "{torn"]))
    _, whole, _ = reading(results, 1)
    assert {(row["metric"], row["value"]) for row in whole["logged_attempts"]} == {
        ("exact_match,strict-match", 1),
        ("exact_match,flexible-extract", 0),
    }
    assert "line 5 and 1 more" in whole["logged_findings"][0]["message"]
    for n_workers in (2, 3, 7):
        assert reading(results, n_workers) == (n_workers, whole, {})


def test_a_fault_in_one_share_refuses_the_whole_log(reading, tmp_path):
    path = write_inspect_log(tmp_path / "a.eval", run_from_scores([1, 0, 1, 1]))
    write_archive(path, entries_of(path) | {"samples/torn_epoch_1.json": "{"})
    _, rows, refusals = reading(path, 2)
    assert not rows and "not valid JSON" in refusals["reading"].reason
    assert refusals == reading(path, 1)[2]


def test_a_json_document_is_read_whole(reading):
    path = FIXTURES / "inspect/simulated.json"
    assert reading(path, 2) == reading(path, 1)


def test_a_batch_is_cut_into_files_that_need_no_merging(tmp_path, monkeypatch):
    monkeypatch.setattr(read, "ROWS_OF_A_LARGE_FILE", 5)
    runs = [run_from_scores([1, 0, 1], model=f"m{number}") for number in range(7)]
    logs = [Log(LogFile(write_inspect_log(tmp_path / f"{run.model}.eval", run))) for run in runs]
    store = Store(tmp_path / "lake")
    with store.locked():
        batch = read.read_batch(store, [ReadJob(log.file.name, "inspect", log, 1) for log in logs])
    assert [stored.n_rows for stored in batch.objects["logged_attempts"]] == [6, 6, 9]
