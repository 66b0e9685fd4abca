"""A first build takes its checksums while it loads Dagster."""

import sys
from contextlib import closing

import loky
import psutil
import pytest

import scorelake
from scorelake.lake.ingest import workers
from scorelake.lake.ingest.identify import READING_MODULE


def children():
    return {
        each.pid for each in psutil.Process().children() if "LokyProcess" in str(each.cmdline())
    }


@pytest.mark.skipif(loky.cpu_count() < 2, reason="one core starts no workers")
@pytest.mark.slow
def test_the_workers_check_each_file_once_and_stay_to_read_it(project, monkeypatch):
    monkeypatch.setattr(workers, "BYTES_WORTH_A_POOL", 1)
    for number in range(2):
        project.log(f"log{number}", [1, 0], model=f"m{number}")
    heard = []
    report = scorelake.build(project.root, progress=lambda said: heard.append((said, children())))

    counted = [each for each in heard if isinstance(each[0], workers.FilesDone)]
    done = [(said.activity, alive) for said, alive in counted if said.n_done == said.n_files]
    (first, checkers), (second, readers) = done
    assert (first, second) == ("Checking", "Reading")
    assert heard[0] == counted[0]
    assert len(checkers) == 2 and readers == checkers
    assert report.n_runs == 2 and children() == set()


@pytest.mark.skipif(loky.cpu_count() < 2, reason="one core starts no workers")
def test_a_waiting_worker_loads_what_reading_needs():
    def has_polars(_):
        return "polars" in sys.modules

    with closing(workers.ProcessPool()) as pool:
        assert not any(pool.map(has_polars, range(2)))
        pool.preload(READING_MODULE)
        assert any(pool.map(has_polars, range(2)))
