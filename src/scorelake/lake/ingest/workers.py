"""Spreads batches of files over processes, where there is enough work to repay starting them."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[str], None]

BYTES_WORTH_A_POOL = 24_000_000
BYTES_PER_BATCH = 256_000_000
COST_OF_A_FILE = 50_000
"""Opening a file takes about as long as parsing this many bytes."""


def map_batches(
    work: Callable[[list[Job]], Result],
    jobs: Sequence[tuple[Job, int]],
    activity: str,
    progress: Progress,
) -> Iterator[Result]:
    """Runs `work` on batches of the jobs, each given with its size, and yields in their order."""
    total = sum(n_bytes + COST_OF_A_FILE for _, n_bytes in jobs)
    if total < BYTES_WORTH_A_POOL:
        yield from map(work, _batches(jobs, total))
        return

    # Unlike the standard pool, loky neither forks a process that has threads nor runs the
    # caller's script again.
    import loky

    n_workers = min(loky.cpu_count(), len(jobs))
    batches = _batches(jobs, min(BYTES_PER_BATCH, total // (2 * n_workers)))
    progress(f"{activity} {len(jobs):,} files")
    if n_workers == 1:
        yield from map(work, batches)
        return
    with loky.ProcessPoolExecutor(
        n_workers, env={"POLARS_MAX_THREADS": "1"}, initializer=_end_with, initargs=(os.getpid(),)
    ) as pool:
        n_done = 0
        for batch, result in zip(batches, pool.map(work, batches), strict=True):
            n_done += len(batch)
            progress(f"{activity}: {n_done:,} of {len(jobs):,}")
            yield result


def _end_with(parent_id: int) -> None:
    """A build that is killed cannot stop its workers, so each one watches for that itself."""

    def watch() -> None:
        while os.getppid() == parent_id:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _batches(jobs: Sequence[tuple[Job, int]], bytes_per_batch: int) -> list[list[Job]]:
    batches: list[list[Job]] = []
    room = 0
    for job, n_bytes in jobs:
        if room <= 0:
            batches.append([])
            room = bytes_per_batch
        batches[-1].append(job)
        room -= n_bytes + COST_OF_A_FILE
    return batches
