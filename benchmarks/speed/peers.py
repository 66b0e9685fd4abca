"""What scorelake is timed against. Each is a whole Python process, and prints what it read."""

from pathlib import Path

from .data import Logs
from .measure import Run, require_equal, run_python

SAMPLES_DF = """
import sys
from inspect_ai.analysis import samples_df
unused = {{"messages", "events", "store", "attachments"}}
table = samples_df(sys.argv[1], quiet=True, full={full}, parallel={parallel}, exclude_fields=unused)
print(len(table))
"""
JSON_LOADS = """
import json, pathlib, sys
n_lines = 0
for path in pathlib.Path(sys.argv[1]).rglob("samples_*.jsonl"):
    with path.open("rb") as lines:
        for line in lines:
            json.loads(line)
            n_lines += 1
print(n_lines)
"""
COUNT_SCORES = """
import duckdb, sys
database = duckdb.connect(sys.argv[1], read_only=True)
print(database.execute("select count(*) from scores").fetchall()[0][0])
"""


def samples_df(logs: Logs, full: bool) -> Run:
    """`parallel` gives each log a process, so it speeds up many logs and slows down one.

    Leaving out the transcripts takes as long as reading them, in a third of the memory.
    """
    parallel = len(list(logs.folder.iterdir())) > 1
    return _counting(SAMPLES_DF.format(full=full, parallel=parallel), logs.folder, logs.n_attempts)


def json_loads(logs: Logs) -> Run:
    return _counting(JSON_LOADS, logs.folder, logs.n_attempts)


def count_scores(database: Path, n_scores: int) -> Run:
    return _counting(COUNT_SCORES, database, n_scores)


def import_engines() -> Run:
    return run_python("-c", "import duckdb, polars")


def _counting(script: str, path: Path, expected: int) -> Run:
    run = run_python("-c", script, path)
    require_equal(int(run.output), expected, "rows from the peer")
    return run
