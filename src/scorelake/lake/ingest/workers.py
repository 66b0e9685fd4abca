"""Spreads batches of files over processes, where there is enough work to repay starting them."""

import gc
import math
import os
import signal
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol, TypeVar

from scorelake.wording import count

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[str], None]

BYTES_WORTH_A_POOL = 24_000_000
BYTES_PER_BATCH = 256_000_000
COST_OF_A_FILE = 50_000
"""Opening a file takes about as long as parsing this many bytes."""
ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
NO_LEAK_WATCH = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
"""Otherwise loky takes a large log for a leak, restarts the worker and prints a warning."""
OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""Readers make many small objects and no cycles, so frequent collections would find nothing."""


class FilesDone(str):
    """A message of progress that also gives its numbers, for whoever draws a bar."""

    activity: str
    n_done: int
    n_files: int

    def __new__(cls, activity: str, n_done: int, n_files: int) -> "FilesDone":
        done = f": {n_done:,} of {n_files:,}" if n_done else f" {count(n_files, 'file')}"
        message = super().__new__(cls, activity + done)
        message.activity, message.n_done, message.n_files = activity, n_done, n_files
        return message


class Workers(Protocol):
    """Processes that see the logs and the lake: this machine's, or a cluster's."""

    def count_for(self, n_bytes: int) -> int:
        """How many would share this much work. With 0, the caller does it itself."""

    def map(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
        """The results, in the order of the jobs."""


class ProcessPool:
    """Starts no more processes than it has jobs for, and keeps them for the later steps."""

    def __init__(self) -> None:
        self._executor: Any = None
        self._n_processes = 0

    def count_for(self, n_bytes: int) -> int:
        if n_bytes < BYTES_WORTH_A_POOL:
            return 0
        import loky

        n_cores: int = loky.cpu_count()
        return n_cores if n_cores > 1 else 0

    def map(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
        if len(jobs) == 1 and not self._executor:
            return map(work, jobs)
        # Unlike the standard pool, loky neither forks a process that has threads nor runs the
        # caller's script again.
        import loky

        n_wanted = min(loky.cpu_count(), len(jobs))
        if n_wanted > self._n_processes:
            self.close()
            self._n_processes = n_wanted
            self._executor = loky.ProcessPoolExecutor(
                n_wanted,
                env=ONE_THREAD | NO_LEAK_WATCH,
                initializer=_prepare_worker,
                initargs=(os.getpid(),),
            )
        with _interrupts_held():
            results: Iterator[Result] = self._executor.map(work, jobs)
        return results

    def preload(self, module: str) -> None:
        """For workers that would otherwise wait. A failed import shows when its work is due."""
        for _ in range(self._n_processes):
            self._executor.submit(_load, module)

    def close(self) -> None:
        """Work that is left after a failure or an interrupt is not waited for."""
        if self._executor:
            self._executor.shutdown(kill_workers=True)
        self._executor, self._n_processes = None, 0


@dataclass(frozen=True)
class WorkersWithChore:
    """The caller does the chore while the workers are busy, if they are given any work."""

    workers: Workers
    chore: Callable[[], object]

    def count_for(self, n_bytes: int) -> int:
        return self.workers.count_for(n_bytes)

    def map(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
        results = self.workers.map(work, jobs)
        self.chore()
        return results


def map_batches(
    workers: Workers,
    work: Callable[[list[Job]], Result],
    jobs: Sequence[tuple[Job, int]],
    activity: str,
    progress: Progress,
) -> Iterator[Result]:
    """Runs `work` on batches of the jobs, each given with its size, and yields in a fixed order."""
    if not jobs:
        return
    total = sum(n_bytes + COST_OF_A_FILE for _, n_bytes in jobs)
    n_workers = workers.count_for(total)
    if n_workers == 0:
        yield work([job for job, _ in jobs])
        return
    n_rounds = max(math.ceil(total / (n_workers * BYTES_PER_BATCH)), 2)
    batches = _batches(jobs, total / (n_workers * n_rounds))
    progress(FilesDone(activity, 0, len(jobs)))
    n_done = 0
    for batch, result in zip(batches, workers.map(work, batches), strict=True):
        n_done += len(batch)
        progress(FilesDone(activity, n_done, len(jobs)))
        yield result


def _batches(jobs: Sequence[tuple[Job, int]], bytes_per_batch: float) -> list[list[Job]]:
    """A job goes to the batch in which its middle falls, which keeps their sizes nearly even.

    The largest come first, or one worker would be left with one while the others have finished.
    """
    batches: dict[int, list[Job]] = defaultdict(list)
    costs: Counter[int] = Counter()
    start = 0
    for job, n_bytes in jobs:
        cost = n_bytes + COST_OF_A_FILE
        position = int((start + cost / 2) // bytes_per_batch)
        batches[position].append(job)
        costs[position] += cost
        start += cost
    return [batches[position] for position, _ in costs.most_common()]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers that start here never see Ctrl-C, at which each would print a traceback."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # its first start would let the signal through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _load(module: str) -> None:
    import_module(module)


def _prepare_worker(parent_id: int) -> None:
    """A build that is killed cannot stop its workers, so each one watches for that itself."""

    def watch() -> None:
        while os.getppid() == parent_id:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
