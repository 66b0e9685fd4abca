"""A group of processes that ends, with all that they started, when its owner does."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

SECONDS_TO_STOP = 8

# The group's leader waits on a pipe from the owner. However the owner ends, even by SIGKILL, the
# pipe closes and the leader kills the group.
LEADER = """
import os, signal, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdin.read()
os.killpg(0, signal.SIGKILL)
"""


@dataclass(frozen=True)
class ProcessGroup:
    group_id: int
    folder: Path
    environment: Mapping[str, str]
    log: IO[bytes]
    members: list[subprocess.Popen[bytes]] = field(default_factory=list)

    def start(self, module: str, *arguments: str) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-m", module, *arguments],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=self.log,
            stderr=self.log,
            process_group=self.group_id,
        )
        self.members.append(process)
        return process


@contextmanager
def process_group(
    folder: Path, environment: Mapping[str, str], log: IO[bytes]
) -> Iterator[ProcessGroup]:
    command = [sys.executable, "-I", "-c", LEADER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as leader:
        group = ProcessGroup(leader.pid, folder, environment, log)
        try:
            yield group
        finally:
            _stop(group)


def _stop(group: ProcessGroup) -> None:
    """Asks first, so that Dagster can record how its runs ended."""
    _signal(group, signal.SIGTERM)
    deadline = time.monotonic() + SECONDS_TO_STOP
    for member in group.members:
        with suppress(subprocess.TimeoutExpired):
            member.wait(max(0, deadline - time.monotonic()))
    _signal(group, signal.SIGKILL)
    for member in group.members:
        member.wait()


def _signal(group: ProcessGroup, number: signal.Signals) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
        os.killpg(group.group_id, number)
