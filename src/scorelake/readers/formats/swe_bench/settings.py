"""What little is written of a run's configuration, from whichever of three files are there."""

import re

from scorelake.errors import LogError
from scorelake.readers.configs import without_folders
from scorelake.readers.files import LogFile
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.trees import Tree
from scorelake.readers.yaml_logs import read_yaml

METADATA, RUN_RECORD = "metadata.yaml", "run.json"
NAMES_A_RESULT = re.compile(
    r"(.*[_.])?(instances?|ids|resolved|rate|accuracy|score|percent(age)?|cost|calls|count"
    r"|(input|output|total)_tokens|duration|results|failure_reasons)(\..*)?"
)
"""Tools that wrap the harness add both settings and figures of their own to its files."""
NAMES_OF_THE_RUN = ("name", "info.name")
SOURCES = ("dataset", "task_repo")


def read_metadata(file: LogFile) -> Tree:
    try:
        written = read_yaml(file, as_text=True)
    except LogError:
        written = None
    if not isinstance(written, dict):
        raise LogError(f"needs {file.name}, which is not YAML with a `name`.")
    return written


def settings_of(report: Tree, beside: Tree) -> dict[str, str]:
    """`beside` is a run's `run.json`, or a submission's metadata."""
    of_report = {
        key: value
        for key, value in report.items()
        if not isinstance(value, list) and not NAMES_A_RESULT.fullmatch(key)
    }
    sources = {key: without_folders(beside[key]) for key in SOURCES if key in beside}
    return {
        key: value
        for key, value in flatten_settings(of_report | beside | sources).items()
        if key not in NAMES_OF_THE_RUN and not NAMES_A_RESULT.fullmatch(key) and value != "null"
    }
