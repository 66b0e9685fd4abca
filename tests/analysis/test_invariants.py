"""What must hold for any logs, on a lake of seeded random ones."""

import random
from dataclasses import replace

import pytest
from pytest import approx

from scorelake import Lake
from scorelake.demo import make_items

SEEDS = range(12)
MODELS = ("a", "b")
TERMS = ("removed_effect", "added_effect", "edited_effect", "common_effect")


def write_benchmark(project, seed):
    """Two versions with every kind of item change, each also written in a shuffled order."""
    rng = random.Random(seed)
    old = make_items(rng.randint(8, 30), cluster_size=rng.choice([None, 3]))
    kept = [
        replace(i, question=f"{i.question}?") if rng.random() < 0.2 else i
        for i in old[rng.randint(0, 3) :]
    ]
    new = kept + make_items(
        rng.randint(0, 5), start=100, cluster_size=3 if old[0].cluster else None
    )
    n_attempts = rng.randint(1, 3)
    for model in MODELS:
        for version, items in ((1, old), (2, new)):
            scored = [
                ([rng.choice([0, 0.5, 1, 1, None]) for _ in range(n_attempts)], i) for i in items
            ]
            for name in (f"b{seed}", f"shuffled{seed}"):
                scores, in_order = zip(*scored, strict=True)
                fields = {"model": model, "benchmark": name, "version": version}
                project.log(
                    f"{name}{model}{version}",
                    scores,
                    in_order,
                    prompt=f"{version} {{question}}",
                    **fields,
                )
                rng.shuffle(scored)


def write_index(project, seed):
    rng = random.Random(seed)
    for version in (1, 2):
        leaves = [
            {
                "benchmark": f"b{number}",
                "version": rng.choice("12"),
                "weight": rng.uniform(0.1, 3),
                "chance": rng.choice([0, 0.25, 0.55]),
                "clip": rng.random() < 0.5,
            }
            for number in rng.sample(SEEDS, 6)
        ]
        project.index(
            f"i{seed}", version, [{"name": "group", "components": leaves[:3]}, *leaves[3:]]
        )


@pytest.fixture(scope="module")
def lake(new_project):
    project = new_project()
    for seed in SEEDS:
        write_benchmark(project, seed)
    for seed in SEEDS[:6]:
        write_index(project, seed)
    with Lake(project.build().root) as opened:
        yield opened


def across(lake, benchmark, old=("a", "1"), new=("b", "2")):
    return lake.compare(
        old[0], new[0], benchmark=benchmark, old_version=old[1], new_version=new[1]
    )[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_terms_add_up_swapping_negates_and_order_is_irrelevant(lake, seed):
    row = across(lake, f"b{seed}")
    assert sum(getattr(row, term) for term in TERMS) == approx(row.new_value - row.old_value)
    assert row.delta == approx(row.new_value - row.old_value)
    assert row.model_effect + row.setup_effect == approx(row.common_effect)

    swapped = across(lake, f"b{seed}", old=("b", "2"), new=("a", "1"))
    found = (swapped.delta, swapped.added_effect, swapped.model_effect, swapped.model_high)
    assert found == approx((-row.delta, -row.removed_effect, -row.model_effect, -row.model_low))
    assert swapped.p_value == approx(row.p_value)

    shuffled = vars(across(lake, f"shuffled{seed}"))
    numbers = {name: value for name, value in vars(row).items() if isinstance(value, int | float)}
    assert {name: shuffled[name] for name in numbers} == approx(numbers)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_an_index_adds_up(lake, seed):
    found = lake.explain("a", "b", index=f"i{seed}")
    assert found.gap == approx(found.value_a - found.value_b)
    assert sum(part.contribution for part in found.components) == approx(found.gap)
    assert sum(part.contribution for part in found.categories) == approx(found.gap)

    own = [part for part in found.components if part.weight]
    moved = {part.name: part.weight + found.flip_changes.get(part.name, 0) for part in own}
    assert found.flip_weight is not None
    assert sum(moved[part.name] * (part.score_a - part.score_b) for part in own) == approx(
        0, abs=1e-12
    )

    for row in lake.index_revisions(f"i{seed}", "1").to_dicts():
        shares = [value for name, value in row.items() if name.endswith("_effect")]
        assert sum(shares) == approx(row["new_value"] - row["old_value"])

    total = lake.compare("a", "b", index=f"i{seed}", old_version="1")[0]
    values = {v: dict(lake.index(f"i{seed}@{v}").select("model", "value").rows()) for v in "12"}
    assert total.delta == approx(values["2"]["b"] - values["1"]["a"])
    assert total.definition_effect + sum(getattr(total, term) for term in TERMS) == approx(
        total.delta
    )
