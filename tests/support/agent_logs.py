"""Reads a folder of logs as a build would, without the cost of a lake."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

from scorelake.readers import Listing, Log, LogFile, registry
from scorelake.readers.reader import TableOptions
from scorelake.schemas import Finding, LoggedRun

FIXTURES = Path(__file__).parents[1] / "fixtures"


def copy_of(reader, folder):
    return Path(shutil.copytree(FIXTURES / reader, folder / reader))


def records_in(folder, **supplied):
    listing = Listing()
    files = [LogFile(path) for path in sorted(folder.rglob("*")) if path.is_file()]
    claims = {file: reader for file in files if (reader := registry.reader_for(file))}
    parts = {file: reader.companions(file.path, listing) for file, reader in claims.items()}
    taken = {path for paths in parts.values() for path in paths}
    options = TableOptions(supplied=supplied)
    return [
        record
        for file, reader in claims.items()
        if file.path not in taken
        for record in reader.read(Log(file, [LogFile(path) for path in parts[file]], options))
    ]


def runs_in(folder, **supplied):
    return [each for each in records_in(folder, **supplied) if isinstance(each, LoggedRun)]


def run_in(folder, **supplied):
    (run,) = runs_in(folder, **supplied)
    return run


def kinds_in(folder):
    return [each.kind for each in records_in(folder) if isinstance(each, Finding)]


def results_of(run):
    return [(each.item_id, each.attempt, each.value, each.outcome) for each in run.attempts]


def usage_of(attempt):
    return attempt.input_tokens, attempt.output_tokens, attempt.seconds, attempt.cost_usd


@contextmanager
def editing(path):
    document = json.loads(path.read_text())
    yield document
    path.write_text(json.dumps(document))
