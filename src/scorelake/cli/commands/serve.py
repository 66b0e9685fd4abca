import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

import click

from scorelake.api.serving import Services, serving
from scorelake.cli.options import project_option
from scorelake.cli.terminal import complain, say
from scorelake.lake.automation import Automation
from scorelake.lake.project import Project
from scorelake.lake.store import Store

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="PORT",
    default=3000,
    help="The web server's port on 127.0.0.1. Default: 3000.",
)
@project_option
def command(port: int, project: str) -> None:
    """Run Dagster's web server and daemon, which build on a schedule and when files change.

    The schedule is `automation.schedule` in scorelake.yaml, by default 03:00 UTC every day.
    Ctrl-C or SIGTERM stops everything, a build in progress too.

    \b
    Example:
      scorelake serve --port 3001
    """
    served = Project.at(project)
    automation = served.read_settings().automation
    with _until_stopped(), serving(served, port) as services:
        complain("Starting Dagster...")
        services.wait_until(services.is_listening)
        say(f"Dagster is at {services.url}, and logs to {served.show(services.log)}.")
        _describe(automation)
        say("Press Ctrl-C to stop.")
        _announce_snapshots(services, served.store)
    say("Stopped.")


def _describe(automation: Automation) -> None:
    schedule = f'"{automation.cron}" in {automation.timezone}' if automation.cron else "off"
    say(f"Schedule: {schedule}. Files are checked for changes every {automation.watch_seconds} s.")
    variable = automation.webhook_variable
    if variable and not os.environ.get(variable):
        complain(f"The variable {variable} is not set, so no webhook will be called.")


def _announce_snapshots(services: Services, store: Store) -> None:
    known = set(store.manifest_paths())
    while True:
        services.wait_until(lambda: not known.issuperset(store.manifest_paths()))
        for path in sorted(set(store.manifest_paths()) - known):
            say(f"Published snapshot {int(path.stem)}.")
            known.add(path)


@contextmanager
def _until_stopped() -> Iterator[None]:
    """The first signal leaves the block. Later ones must not cut the cleaning up short."""

    def stop(number: int, frame: object) -> None:
        for each in STOP_SIGNALS:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    earlier = {number: signal.signal(number, stop) for number in STOP_SIGNALS}
    try:
        yield
    except KeyboardInterrupt:
        pass
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
