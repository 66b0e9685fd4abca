"""The one job that every build runs, however it is started."""

import os
from collections.abc import Iterator
from pathlib import Path

import dagster as dg

from scorelake.assets import ASSETS, CHECKS
from scorelake.lake.build import Build, open_build
from scorelake.lake.project import Project

JOB = "build_lake"


def definitions_for(project: str | os.PathLike[str]) -> dg.Definitions:
    """The assets, checks and job of the project in a folder."""
    folder = Path(project).resolve()

    @dg.resource(description="The build under way. It holds the lake's lock until the run ends.")
    def build(context: dg.InitResourceContext) -> Iterator[Build]:
        assert context.log is not None
        with open_build(Project.at(folder), progress=context.log.info) as opened:
            yield opened

    return definitions_with(build)


def definitions_with(build: dg.ResourceDefinition) -> dg.Definitions:
    """The steps hand a draft snapshot to each other, so they run in one process."""
    job = dg.define_asset_job(
        JOB,
        selection=dg.AssetSelection.assets(*ASSETS),
        description="Ingests new logs, validates them, derives every table and publishes.",
        executor_def=dg.in_process_executor,
    )
    return dg.Definitions(
        assets=ASSETS,
        asset_checks=CHECKS,
        jobs=[job],
        resources={"build": build},
        executor=dg.in_process_executor,
    )
