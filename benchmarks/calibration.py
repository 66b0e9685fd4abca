"""Do the intervals cover, and how often is a verdict false? A seeded study on simulated models.

Each replicate is a benchmark in a score table. The table is built into a lake and every figure is
read from `Lake.compare`, so the study measures the product and not a copy of its formulas.

    python benchmarks/calibration.py [--replicates 1000]
"""

import argparse
import csv
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import scorelake

SEED = 2026
N_FOR_TRUTH = 2_000_000
OLD_ABILITY, GAIN, STRICTER = 0.5, 0.4, -0.5
"""In log-odds: the old model, the new model's gain, and the second version's harder scoring."""
EASIER_REMOVED, HARDER_ADDED, HARDER_EDITED = 1.0, -1.0, -0.7
LEAST_COVERAGE, MOST_FALSE_VERDICTS = 0.93, 0.06


@dataclass(frozen=True)
class Design:
    name: str
    n_items: int
    repeats: int = 1
    cluster_size: int = 1
    is_revised: bool = False
    """A fifth of the items are removed, as many added and a tenth edited, with a bridge run."""
    has_totals_only: bool = False
    effort: int = 1
    """Multiplies the replicates, where 1,000 cannot tell on which side of a limit a figure lies."""


DESIGNS = (
    Design("30 items", 30),
    Design("200 items", 200),
    Design("50 items, 4 repeats", 50, repeats=4, effort=4),
    Design("20 clusters of 5, 2 repeats", 100, repeats=2, cluster_size=5),
    Design("revised, 100 items, one bridge", 100, is_revised=True),
    Design("revised, 20 clusters of 5", 100, cluster_size=5, is_revised=True),
    Design("totals only, 200 items", 200, has_totals_only=True),
)


@dataclass(frozen=True)
class Result:
    design: Design
    coverage: dict[str, float]
    false_verdicts: float
    power: float


def ease(rng: np.random.Generator, n: int, cluster_size: int, spread: float) -> np.ndarray:
    """Normal with the given spread, half of whose variance a cluster's items share."""
    shared = np.repeat(rng.normal(size=-(-n // cluster_size)), cluster_size)[:n]
    return spread * (shared + rng.normal(size=n)) / np.sqrt(2)


def chance(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))


def true_effects(design: Design) -> dict[str, float]:
    rng = np.random.default_rng(SEED)
    population = ease(rng, N_FOR_TRUTH, 1, 1.2) + ease(rng, N_FOR_TRUTH, 1, 0.8)

    def mean(shift: float) -> float:
        return float(chance(population + OLD_ABILITY + shift).mean())

    if not design.is_revised:
        return {"model": mean(GAIN) - mean(0)}
    now = GAIN + STRICTER
    edited_share = 0.1 / 0.8
    kept_now = (1 - edited_share) * mean(now) + edited_share * mean(now + HARDER_EDITED)
    return {
        "removed": 0.2 * (mean(0) - mean(EASIER_REMOVED)),
        "added": 0.2 * (mean(now + HARDER_ADDED) - kept_now),
        "edited": edited_share * (mean(now + HARDER_EDITED) - mean(now)),
        "common": mean(now) - mean(0),
        "model": mean(now) - mean(STRICTER),
        "setup": mean(STRICTER) - mean(0),
    }


def simulate(rng: np.random.Generator, design: Design, name: str) -> Iterator[list[object]]:
    """Rows for `old`, for `new`, which is better, and for `twin`, which is not."""
    n, size = design.n_items, design.cluster_size
    n_moved = n // 5 if design.is_revised else 0
    total = n + n_moved
    # Shuffled, so that clusters straddle the removed, edited and added items.
    order = rng.permutation(total)
    removed, added = order[:n_moved], order[n_moved : 2 * n_moved]
    edited = order[2 * n_moved : 2 * n_moved + n_moved // 2]
    items = ease(rng, total, size, 1.2)
    items[removed] += EASIER_REMOVED
    items[added] += HARDER_ADDED
    newest = 2 if design.is_revised else 1
    for model, gain, versions in (
        ("old", 0, {1, newest}),
        ("new", GAIN, {newest}),
        ("twin", 0, {newest}),
    ):
        log_odds = items + ease(rng, total, size, 0.8) + OLD_ABILITY + gain
        for version in sorted(versions):
            is_edited = np.isin(np.arange(total), edited) & (version == 2)
            chances = chance(log_odds + STRICTER * (version == 2) + HARDER_EDITED * is_edited)
            present = np.setdiff1d(np.arange(total), removed if version == 2 else added)
            scores = rng.random((total, design.repeats)) < chances[:, None]
            run = [f"{model}-{name}", name, version, f"scorer {version}"]
            if design.has_totals_only:
                yield [*run, "", "", "", scores.mean(), n]
                continue
            for item in present.tolist():
                question = f"question {item}{' reworded' * int(is_edited[item])}"
                cluster = item // size if size > 1 else ""
                yield from ([*run, item, question, cluster, int(s), ""] for s in scores[item])


def study(design: Design, replicates: int) -> Result:
    rng = np.random.default_rng([SEED, DESIGNS.index(design)])
    names = [f"r{number}" for number in range(replicates)]
    header = "model benchmark benchmark_version scoring_method item input cluster score n"
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "simulated.csv")
        with table.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(header.split())
            for name in names:
                writer.writerows(simulate(rng, design, name))
        scorelake.build(folder, [table])
        with scorelake.Lake(folder) as lake:
            better, same = (
                [lake.compare(f"old-{n}", f"{model}-{n}", old_version="1")[0] for n in names]
                for model in ("new", "twin")
            )
    coverage = {
        term: float(
            np.mean(
                [getattr(r, f"{term}_low") <= truth <= getattr(r, f"{term}_high") for r in better]
            )
        )
        for term, truth in true_effects(design).items()
    }
    false_verdicts = float(np.mean([row.verdict in ("better", "worse") for row in same]))
    return Result(
        design,
        coverage,
        false_verdicts,
        float(np.mean([row.verdict == "better" for row in better])),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replicates", type=int, default=1000)
    replicates = parser.parse_args().replicates
    print("| Design | Model effect covered | Other terms, lowest | False verdicts | Gain found |")
    print("|---|---|---|---|---|")
    is_calibrated = True
    for design in DESIGNS:
        result = study(design, design.effort * replicates)
        others = [share for term, share in result.coverage.items() if term != "model"]
        lowest = f"{min(others):.1%}" if others else ""
        print(
            f"| {design.name} | {result.coverage['model']:.1%} | {lowest} "
            f"| {result.false_verdicts:.1%} | {result.power:.0%} |",
            flush=True,
        )
        is_calibrated &= min(result.coverage.values()) >= LEAST_COVERAGE
        is_calibrated &= result.false_verdicts <= MOST_FALSE_VERDICTS
    raise SystemExit(0 if is_calibrated else 1)


if __name__ == "__main__":
    main()
