"""A build on a two-worker Dask cluster that loses a worker, held against a local build."""

from pathlib import Path

import duckdb

from tests.support.cluster import loopback_cluster

from .measure import Run, require_equal
from .projects import Project


def build_losing_a_worker(project: Project, scratch: Path) -> Run:
    """The worker is killed once the first batch is read. Only the command is measured."""
    scratch.mkdir()
    with loopback_cluster(scratch) as cluster:
        doomed, _ = cluster.add_workers(2)

        def kill_once_reading(line: str) -> None:
            if line.startswith("Reading: "):
                doomed.kill()

        run = project.build_afresh("--scheduler", cluster.address, on_progress=kill_once_reading)
        with cluster.client() as client:
            require_equal(len(client.nthreads()), 1, "surviving workers")
    return run


def differing_tables(one: Project, other: Project) -> list[str]:
    """By their rows' count and hashes, without the time at which a file was read."""
    ours, theirs = _digests(one), _digests(other)
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def _digests(project: Project) -> dict[str, object]:
    with duckdb.connect(project.database, read_only=True) as db:
        names = [name for (name,) in db.execute("show tables").fetchall()]
        return {
            name: db.execute(
                f"select count(*), sum(hash(kept)) "
                f"from (select columns(lambda name: name <> 'read_at') from {name}) as kept"
            ).fetchall()
            for name in names
        }
