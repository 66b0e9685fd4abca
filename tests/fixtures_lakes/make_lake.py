"""Writes a small lake of simulated runs in today's format, and the answers that it gives.

    python tests/fixtures_lakes/make_lake.py

Once a release has written a format, its folder here must never be made again.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from scorelake import Lake, build
from scorelake.api.history import tag
from scorelake.demo import run_from_scores, write_inspect_log
from scorelake.lake.snapshots import FORMAT_VERSION
from scorelake.lake.tables import public_tables

SETTINGS = """\
# Every model and score in this lake is simulated.
models:
  sim/b: {succeeds: sim/a, training_cutoff: 2025-06-01}
benchmarks:
  quiz: {chance: 0.25}
"""
INDEX = "name: mix\nversion: '1'\ncomponents: [{benchmark: quiz}, {benchmark: board, weight: 3}]\n"


def publish_two_snapshots(root):
    def log(name, scores, **fields):
        write_inspect_log(root / "logs" / f"{name}.eval", run_from_scores(scores, **fields))

    (root / "indices").mkdir()
    (root / "indices" / "mix-1.yaml").write_text(INDEX)
    (root / "scorelake.yaml").write_text(SETTINGS)
    log("a", [1, 1, 0, 0], model="sim/a")
    log("b", [1, 1, 1, 0], model="sim/b")
    board = root / "logs" / "board.csv"
    board.write_text("model,benchmark,score\nsim/a,board,0.6\nsim/b,board,0.4\n")
    build(root)
    tag("first", project=root)
    board.write_text("model,benchmark,score\nsim/a,board,0.6\nsim/b,board,0.8\n")
    build(root)


def row_counts(root, number):
    with Lake(root, as_of=number) as lake:
        return {table: lake.table(table).height for table in public_tables()}


if __name__ == "__main__":
    target = Path(__file__).parent / f"format-{FORMAT_VERSION}"
    with TemporaryDirectory() as folder:
        root = Path(folder)
        publish_two_snapshots(root)
        counts = {number: row_counts(root, number) for number in (1, 2)}
        (root / "row_counts.json").write_text(json.dumps(counts, indent=2) + "\n")
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(root, target, ignore=shutil.ignore_patterns("logs", ".local", "*.duckdb"))
