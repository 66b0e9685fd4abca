"""A project on disk, driven as a user would drive it."""

import json
from contextlib import chdir
from functools import cache
from pathlib import Path

import yaml
from click.testing import CliRunner

from scorelake import build
from scorelake.cli import main
from scorelake.demo import run_from_scores, write_inspect_log
from scorelake.lake.history import find_snapshot
from scorelake.lake.project import Project
from scorelake.lake.tables import Tables, start_engine
from scorelake.lake.user_sql import running

# Starting DuckDB takes longer than most queries, and the tests ask hundreds.
shared_engine = cache(start_engine)


class TestProject:
    __test__ = False

    def __init__(self, root):
        self.root = Path(root)
        self.logs = self.root / "logs"
        self.logs.mkdir(parents=True, exist_ok=True)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def settings(self, **settings):
        self.write("scorelake.yaml", yaml.safe_dump(json.loads(json.dumps(settings, default=str))))

    def index(self, name, version, components, **rest):
        definition = {"name": name, "version": str(version), "components": components, **rest}
        return self.write(f"indices/{name}-{version}.yaml", yaml.safe_dump(definition))

    def log(self, name, scores, items=None, **fields):
        """An Inspect log with these item scores; see `run_from_scores`."""
        return write_inspect_log(
            self.logs / f"{name}.eval", run_from_scores(scores, items, **fields)
        )

    def build(self, *paths):
        build(self.root, paths)
        return self

    def materialise(self, selection, *own_assets, resources=None, **options):
        """A selection of the project's assets and of these, as a run of Dagster's would."""
        import dagster as dg

        from scorelake.pipelines import definitions_for

        job = dg.define_asset_job("selected", selection=selection)
        own = dg.Definitions(assets=own_assets, jobs=[job], resources=resources)
        definitions = dg.Definitions.merge(definitions_for(self.root), own)
        return definitions.resolve_job_def("selected").execute_in_process(**options)

    def run(self, *arguments, exit_code=0):
        """A command, in this process. An exception that escapes it fails the test."""
        with chdir(self.root):
            result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    def says(self, *arguments, exit_code=0):
        """All that a command prints, with its line breaks undone."""
        return " ".join(self.run(*arguments, exit_code=exit_code).output.split())

    def json(self, *arguments, exit_code=0):
        at = arguments.index("--") if "--" in arguments else len(arguments)
        asked = (*arguments[:at], "--format", "json", *arguments[at:])
        return json.loads(self.run(*asked, exit_code=exit_code).stdout)

    def rows(self, query, **parameters):
        store = Project.at(self.root).store
        with (
            Tables.of(store, find_snapshot(store, None).contents, shared_engine()) as tables,
            running(tables, query, parameters) as result,
        ):
            names = [column[0] for column in result.description]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def row(self, query, **parameters):
        (only,) = self.rows(query, **parameters)
        return only

    def column(self, query, **parameters):
        return [next(iter(row.values())) for row in self.rows(query, **parameters)]

    def findings(self, kind):
        return self.rows("from findings where kind = $kind", kind=kind)
