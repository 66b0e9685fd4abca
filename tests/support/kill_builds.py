"""Kills builds at seeded random moments, then starts two at once, and checks the lake each time.

    python tests/support/kill_builds.py EMPTY_FOLDER --kills 100 --seed 1

This process only imports and forks. So each build starts at once, and no fork inherits a thread.
"""

import argparse
import json
import multiprocessing
import random
import time
from collections import Counter
from gc import freeze as gc_freeze
from pathlib import Path

import duckdb
import great_expectations  # noqa: F401

import scorelake.pipelines  # noqa: F401
from scorelake import Lake, build
from scorelake.api.history import gc, verify
from scorelake.demo import run_from_scores, write_inspect_log

FORK = multiprocessing.get_context("fork")
SCORES = [1, 0, 1, 1]
COUNTS = """
    select (select count(*) from runs), (select count(*) from scores where is_headline),
        (select count(*) from attempts), (select count(*) from index_scores)
"""


def start(work, *arguments):
    process = FORK.Process(target=work, args=arguments)
    process.start()
    return process


def finish(*processes):
    for process in processes:
        process.join()
    assert all(process.exitcode == 0 for process in processes)


def add_log(root, number):
    run = run_from_scores(SCORES, model=f"sim/model-{number}")
    write_inspect_log(root / "logs" / f"{number}.eval", run)


def check(root, *allowed_runs):
    """Both ways to read the lake show a whole snapshot, with nothing lost or doubled."""
    whole = [(n, n, n * len(SCORES), n) for n in allowed_runs]
    with Lake(root) as lake:
        assert lake.tables.db.execute(COUNTS).fetchone() in whole
        stored = lake.snapshot.contents.n_rows("logged_attempts")
        assert stored == lake.snapshot.contents.n_rows("runs") * len(SCORES)
    with duckdb.connect(root / "lake" / "scorelake.duckdb", read_only=True) as client:
        assert client.execute(COUNTS).fetchone() in whole


def start_build(root):
    """The process, and a pipe that has something to read once the build is publishing."""
    receiver, sender = FORK.Pipe(duplex=False)

    def progress(message):
        if message == "Publishing":
            sender.send(message)

    process = start(build, root, (), progress)
    sender.close()
    return process, receiver


def timed_build(root):
    """The seconds until it began to publish, and those from then on."""
    began = time.monotonic()
    process, publishing = start_build(root)
    publishing.poll(None)
    middle = time.monotonic()
    finish(process)
    return middle - began, time.monotonic() - middle


def kill_builds(root, n_kills, seed):
    chance = random.Random(seed)
    add_log(root, 1)
    deriving_time, publishing_time = timed_build(root)
    tally = Counter()
    n_runs = 1
    while tally["killed"] < n_kills:
        n_runs += 1
        add_log(root, n_runs)
        process, publishing = start_build(root)
        if chance.random() < 0.5:  # publishing is brief, and is where most could go wrong
            publishing.poll(None)
            time.sleep(chance.random() * publishing_time / 2)
        else:
            time.sleep(chance.random() * deriving_time)
        process.kill()
        process.join()
        if process.exitcode:
            is_published = (root / "lake" / "snapshots" / f"{n_runs:08}.json").exists()
            tally["killed"] += 1
            tally["after the manifest" if is_published else "before the manifest"] += 1
        finish(start(check, root, n_runs - 1, n_runs))
        finish(start(recover, root, n_runs))

    add_log(root, n_runs + 1)
    finish(start(build, root), start(build, root), start(gc, root))
    finish(start(check, root, n_runs + 1))
    found = verify(root)
    assert (found.n_snapshots, found.damage) == (n_runs + 1, [])
    return tally


def recover(root, n_runs):
    build(root)
    check(root, n_runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    gc_freeze()  # or each fork would copy every page that the imports filled
    print(json.dumps(kill_builds(options.folder, options.kills, options.seed)))
