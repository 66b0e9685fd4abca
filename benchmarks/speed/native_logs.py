"""Simulated native run logs, with the fields that `Recorder` writes, for the large lakes."""

import json
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from scorelake.schemas import hash_text

FIRST_DAY = date(2026, 1, 1)
N_ITEMS = 500
BENCHMARKS = [f"task_{number:02}" for number in range(20)]
RUNS_PER_FILE = 2
"""So that the lake of 1,000 models is also the lake of 10,000 files."""


def model_name(number: int) -> str:
    return f"sim/model-{number:04}"


def write_models(folder: Path, n_models: int) -> None:
    for model in range(n_models):
        model_folder = folder / f"model-{model:04}"
        model_folder.mkdir()
        for first in range(0, len(BENCHMARKS), RUNS_PER_FILE):
            tasks = range(first, first + RUNS_PER_FILE)
            runs = "".join(run_text(model, task) for task in tasks)
            (model_folder / f"{BENCHMARKS[first]}.jsonl").write_text(runs)


def run_text(model: int, task: int, night: int = 0) -> str:
    """A model's chance at an item is logistic in its ability less the item's difficulty."""
    ability = np.random.default_rng([0, model]).normal()
    difficulties = np.random.default_rng([1, task]).normal(size=N_ITEMS)
    random = np.random.default_rng([2 + night, model, task])
    are_right = random.logistic(size=N_ITEMS) < ability - difficulties
    outputs = random.integers(2**63, size=N_ITEMS)
    lengths = random.integers(20, 900, size=N_ITEMS)
    header = {
        "type": "run",
        "format": "scorelake/1",
        "model": model_name(model),
        "benchmark": BENCHMARKS[task],
        "started_at": f"{FIRST_DAY + timedelta(days=night)}T00:00:00Z",
        "n_planned": N_ITEMS,
        "record": {"benchmark_version": "1", "harness": "simulated", "prompt": "{question}"},
    }
    columns = (_items(task), are_right.tolist(), outputs.tolist(), lengths.tolist())
    attempts = [
        f'{{"type": "attempt", {item}, "scores": {{"score": {is_right:d}}}, '
        f'"output_hash": "{output:016x}", "output_tokens": {length}, "seconds": {length / 50}}}'
        for item, is_right, output, length in zip(*columns, strict=True)
    ]
    return "\n".join([json.dumps(header), *attempts, '{"type": "end", "status": "finished"}\n'])


@cache
def _items(task: int) -> list[str]:
    """The part of each line that is the same for every model."""
    return [
        f'"item": "q{item:03}", "input_hash": "{hash_text(f"Question {item} of {task}")}", '
        f'"target_hash": "{hash_text(f"Answer {item} of {task}")}"'
        for item in range(N_ITEMS)
    ]
