"""Reads the project's own fixtures as a build would, without a lake."""

import json
import shutil
from pathlib import Path

from scorelake.readers.files import Listing, LogFile
from scorelake.readers.reader import Log
from scorelake.readers.registry import reader_for
from scorelake.schemas import Finding, LoggedRun

FIXTURES = Path(__file__).parents[1] / "fixtures"


def copy_of(reader_name, folder):
    return Path(shutil.copytree(FIXTURES / reader_name, folder / reader_name))


def read_log(path):
    """Its runs and its findings. Fixtures mark what must never be kept with `private`."""
    reader = reader_for(LogFile(path))
    companions = [LogFile(each) for each in reader.companions(path, Listing())]
    found = list(reader.read(Log(LogFile(path), companions)))
    runs = [each for each in found if isinstance(each, LoggedRun)]
    assert "private" not in repr(runs)
    return runs, [each for each in found if isinstance(each, Finding)]


def edit(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


def reported(run):
    return {metric.metric: metric.reported_value for metric in run.metrics}
