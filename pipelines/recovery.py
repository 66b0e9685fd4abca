"""Run by `serve` before its services: creates the instance, and closes the runs left open."""

import dagster as dg

from .triggers import UNFINISHED


def close_dead_runs(instance: dg.DagsterInstance) -> None:
    """No process of an earlier `serve` outlives it, so every unfinished run is dead."""
    for run in instance.get_runs(dg.RunsFilter(statuses=UNFINISHED)):
        instance.report_run_failed(run, "The server stopped before this run had finished.")
    instance.wipe_daemon_heartbeats()


if __name__ == "__main__":
    with dg.DagsterInstance.get() as served:
        close_dead_runs(served)
