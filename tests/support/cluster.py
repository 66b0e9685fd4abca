"""A Dask scheduler and its workers as real processes, on loopback. `make bench` uses it too."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from distributed import Client

SECONDS_TO_START = 120


class LoopbackCluster:
    def __init__(self, folder):
        self._folder = Path(folder)
        self._processes = []
        self.address = None

    def start_scheduler(self):
        card = self._folder / "scheduler.json"
        self._start(
            "scheduler",
            *("--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", card),
        )
        deadline = time.monotonic() + SECONDS_TO_START
        while not (card.exists() and card.read_text().rstrip().endswith("}")):
            assert time.monotonic() < deadline, "The scheduler did not start."
            time.sleep(0.1)
        self.address = json.loads(card.read_text())["address"]

    def add_workers(self, count, env=None):
        """Without a nanny, a worker that is killed stays dead."""
        options = ("--no-nanny", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0")
        with self.client() as client:
            n_wanted = len(client.nthreads()) + count
            workers = [
                self._start(
                    "worker", self.address, *options, "--local-directory", self._folder, env=env
                )
                for _ in range(count)
            ]
            client.wait_for_workers(n_wanted, timeout=SECONDS_TO_START)
        return workers

    def client(self):
        return Client(self.address, set_as_default=False)

    def stop(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def _start(self, role, *options, env=None):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *map(str, options)]
        command += ["--host", "127.0.0.1", "--no-dashboard"]
        with (self._folder / f"{role}-{len(self._processes)}.log").open("w") as log:
            self._processes.append(subprocess.Popen(command, stdout=log, stderr=log, env=env))
        return self._processes[-1]


@contextmanager
def loopback_cluster(folder):
    cluster = LoopbackCluster(folder)
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        cluster.stop()
