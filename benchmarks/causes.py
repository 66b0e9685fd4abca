"""Does `explain` find the cause that was planted, and no other? A seeded study on simulated models.

Each replicate has its own models, benchmarks and index, with the evidence to test all six causes.
Many are built into one lake, and every verdict is read from `Lake.explain`.

    python benchmarks/causes.py [--equal 200] [--weaker 50] [--planted 10]
"""

import argparse
import csv
import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

import scorelake

SEED = 2026
N_ITEMS, N_PEERS, N_FOR_TOTALS = 200, 8, 2000
WEIGHTS = {"heavy": 5, "agent": 2, "public": 2, "plain": 1}
STRUCTURAL = {
    "weighting",
    "version_drift",
    "harness_coupling",
    "cross_context_memory",
    "contamination",
}
MOST_FALSE_CAUSES = 0.06
HEADER = "model benchmark benchmark_version track item score n"


@dataclass(frozen=True)
class World:
    """Shifts in log-odds, for model A unless the name says otherwise."""

    everywhere: float = 0.0
    on_heavy: float = 0.0
    on_revised_heavy: float = 0.0
    in_fixed_harness: float = 0.0
    on_long_tasks: float = 0.0
    leak_to_b: float = 0.0


EQUAL, WEAKER = World(), World(everywhere=-0.4)
PLANTED = {
    "noise": EQUAL,
    "weighting": World(everywhere=1.2, on_heavy=-3.4),
    "version_drift": World(on_revised_heavy=-1.5),
    "harness_coupling": World(in_fixed_harness=-2.5),
    "cross_context_memory": World(everywhere=-0.4, on_long_tasks=2.5),
    "contamination": World(leak_to_b=2.0),
}


def chance(log_odds: np.ndarray | float) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))


def table_rows(rng: np.random.Generator, world: World, name: str) -> Iterator[list[object]]:
    ease = {part: rng.normal(size=N_ITEMS) for part in WEIGHTS}
    runs = [
        ("heavy", 1, "fixed", world.on_heavy),
        ("heavy", 2, "fixed", world.on_heavy + world.on_revised_heavy),
        ("agent", 1, "fixed", world.in_fixed_harness),
        ("agent", 1, "adaptive", 0.0),
        ("plain", 1, "fixed", 0.0),
    ]
    for part, version, track, shift in runs:
        for model, ability in (("a", world.everywhere + shift), ("b", 0.0)):
            solved = rng.random(N_ITEMS) < chance(ease[part] + ability + (track == "adaptive") / 2)
            run = [f"{model}-{name}", f"{part}-{name}", version, track]
            yield from ([*run, item, int(score), ""] for item, score in enumerate(solved))
    peers = {f"peer{n}": ability for n, ability in enumerate(np.linspace(-1.5, 2.5, N_PEERS))}
    for model, ability in ({"a": world.everywhere, "b": 0.0} | peers).items():
        for part, shift in (("public", world.leak_to_b * (model == "b")), ("private", -0.7)):
            score = rng.binomial(N_FOR_TOTALS, chance(0.8 * (ability + shift))) / N_FOR_TOTALS
            yield [f"{model}-{name}", f"{part}-{name}", 1, "fixed", "", score, N_FOR_TOTALS]


def write_long_tasks(rng: np.random.Generator, world: World, name: str, logs: Path) -> None:
    """A benchmark outside the index, half of whose tasks are harder and span two windows."""
    is_long = np.arange(N_ITEMS) % 2 == 1
    ease = rng.normal(size=N_ITEMS) - is_long
    for model, ability in (("a", world.everywhere + world.on_long_tasks * is_long), ("b", 0.0)):
        solved = rng.random(N_ITEMS) < chance(ease + ability)
        run = {"model": f"{model}-{name}", "benchmark": f"long-{name}"}
        lines = [{"type": "run", "format": "scorelake/1", "event_types": ["window_switch"], **run}]
        for item in range(N_ITEMS):
            events = [{"type": "window_switch"}] * int(is_long[item])
            scores = {"solved": bool(solved[item])}
            lines.append({"type": "attempt", "item": str(item), "scores": scores, "events": events})
        lines.append({"type": "end", "status": "finished"})
        text = "".join(json.dumps(line) + "\n" for line in lines)
        (logs / f"{model}-{name}.jsonl").write_text(text)


def write_project(folder: Path, worlds: Mapping[str, World]) -> None:
    logs, indices = folder / "logs", folder / "indices"
    logs.mkdir(exist_ok=True)
    indices.mkdir()
    with (logs / "simulated.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER.split())
        for name, world in worlds.items():
            rng = np.random.default_rng([SEED, *name.encode()])
            writer.writerows(table_rows(rng, world, name))
            write_long_tasks(rng, world, name, logs)
            parts = [{"benchmark": f"{part}-{name}", "weight": w} for part, w in WEIGHTS.items()]
            index = {"name": name, "version": "1", "components": parts}
            (indices / f"{name}.yaml").write_text(yaml.safe_dump(index))
    twins = {f"public-{name}": {"private_twin": f"private-{name}"} for name in worlds}
    (folder / "scorelake.yaml").write_text(yaml.safe_dump({"benchmarks": twins}))


def verdicts(lake: scorelake.Lake, name: str) -> dict[str, str]:
    found = lake.explain(f"a-{name}", f"b-{name}", index=name)
    return {cause.cause: cause.verdict for cause in found.causes}


def supported(said: Mapping[str, str]) -> set[str]:
    return {cause for cause, verdict in said.items() if verdict == "supported"}


def study(designs: Mapping[str, World], replicates: int) -> dict[str, list[dict[str, str]]]:
    names = {design: [f"{design}{n}" for n in range(replicates)] for design in designs}
    worlds = {name: designs[design] for design in designs for name in names[design]}
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder), worlds)
        scorelake.build(folder)
        with scorelake.Lake(folder) as lake:
            return {design: [verdicts(lake, name) for name in names[design]] for design in designs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--equal", type=int, default=200, help="replicates of two equal models")
    parser.add_argument("--weaker", type=int, default=50, help="where A is weaker throughout")
    parser.add_argument("--planted", type=int, default=10, help="for each cause")
    options = parser.parse_args()
    print("| Planted | Replicates | Found | Another structural cause | Some cause untested |")
    print("|---|---|---|---|---|")
    is_calibrated = True
    batches = [({"equal": EQUAL}, options.equal), (PLANTED, options.planted)]
    for designs, n in [*batches, ({"weaker": WEAKER}, options.weaker)]:
        for name, results in study(designs, n).items() if n else ():
            found = sum(name in supported(said) for said in results) if name in PLANTED else ""
            false = [supported(said) & STRUCTURAL - {name} for said in results]
            which = dict(Counter(cause for causes in false for cause in causes)) or ""
            n_false = sum(map(bool, false))
            n_untested = sum("untested" in said.values() for said in results)
            print(f"| {name} | {n} | {found} | {n_false} {which} | {n_untested} |", flush=True)
            is_calibrated &= name != "equal" or n_false / n <= MOST_FALSE_CAUSES
    raise SystemExit(0 if is_calibrated else 1)


if __name__ == "__main__":
    main()
