"""Verdict, interval, p-value and gate tell one story, on a lake of seeded random designs."""

import random
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import pytest
from pytest import approx

from scorelake import Lake
from support.projects import TestProject
from support.tables import csv_text

pytestmark = pytest.mark.slow

SEEDS = [pytest.param(range(14), id="few"), pytest.param(range(14, 60), id="many")]
MARGIN = 15
LIMITS = (2, 10, 30)
HEADER = "model benchmark scaffold date item input cluster attempt score"
OPPOSITE = {"better": "worse", "worse": "better"}


@dataclass(frozen=True)
class Study:
    old: str
    new: str
    index: str | None
    has_reruns: bool
    has_failures: bool
    changes_setup: bool
    n_bridges: int


def random_benchmark(rng, name, study, runs):
    """Its settings, and rows for each (model, scaffold, day) of `runs`."""
    n_items, cluster_size = rng.choice([4, 40, 120, 120]), rng.choice([None, None, 3, 10])
    is_graded, higher_is_better = rng.random() < 0.35, rng.random() < 0.7
    gain, of_setup = (rng.choice([-0.3, -0.2, -0.1, 0, 0, 0.03, 0.1, 0.3]) for _ in "ab")
    run_sd = rng.choice([0, 0.03]) if study.has_reruns else 0
    luck = rng.choice([0, 0.3, 1])
    lots = [rng.random() for _ in range(n_items)]
    first_day = min(day for _, _, day in runs)
    rows = {}
    for model, scaffold, day in runs:
        is_changed = day > first_day if study.old == study.new else model == study.new
        level = 0.5 + gain * is_changed + rng.gauss(0, run_sd)
        level += of_setup * (scaffold == "tools") * rng.choice([1, 1, -1])
        repeats = rng.choice([1, 1, 2, 5])
        failure_rate = rng.choice([0, 0.05, 0.25]) if study.has_failures else 0
        own = rows.setdefault(day, [])
        for item, lot in enumerate(lots):
            cluster = item // cluster_size if cluster_size else ""
            for attempt in range(1, repeats + 1):
                drawn = rng.random() if rng.random() < luck else lot
                grade = round(min(1, max(0, level + (drawn - 0.5) / 2)), 3)
                score = grade if is_graded else int(drawn < level)
                has_failed = item > 1 and rng.random() < failure_rate
                run = (model, name, scaffold, f"2025-01-{day:02}")
                own.append((*run, item, f"q{item}", cluster, attempt, "" if has_failed else score))
    settings = {"range": [0, 1], "higher_is_better": higher_is_better}
    settings["failures"] = rng.choice(["minimum", "exclude"])
    if cluster_size and rng.random() < 0.5:
        settings["fixed_clusters"] = rng.random() < 0.5
    return settings, rows


def random_runs(rng, study):
    """Bridges come first, so that each model's latest run is the one to be compared."""
    shipped = "tools" if study.changes_setup else "plain"
    runs = []
    if study.changes_setup and study.old != study.new:
        runs += rng.sample([(study.old, "tools"), (study.new, "plain")], study.n_bridges)
    if study.has_reruns:
        runs += [(f"other-{study.new}", shipped)] * rng.choice([0, 3])
    for run in ((study.old, "plain"), (study.new, shipped)):
        runs += [run] * (rng.randint(1, 3) if study.has_reruns else 1)
    return [(*run, day) for day, run in enumerate(runs, 1)]


def write_study(project, seed, settings, rows_by_day):
    rng = random.Random(seed)
    is_one_model, n_benchmarks = seed % 5 == 4, rng.choice([1, 1, 2, 3])
    study = Study(
        old=f"old{seed}",
        new=f"old{seed}" if is_one_model else f"new{seed}",
        index=f"index{seed}" if n_benchmarks > 1 and not is_one_model else None,
        has_reruns=rng.random() < 0.35,
        has_failures=rng.random() < 0.3,
        changes_setup=seed % 3 == 0,
        n_bridges=seed // 3 % 3,
    )
    names, runs = [f"b{seed}-{at}" for at in range(n_benchmarks)], random_runs(rng, study)
    for name in names:
        settings[name], rows = random_benchmark(rng, name, study, runs)
        for day, own in rows.items():
            rows_by_day.setdefault((seed, day), []).extend(own)
    if study.index:
        components = [{"benchmark": name, "weight": rng.randint(1, 3)} for name in names]
        project.index(study.index, 1, components)
    return study


@dataclass(frozen=True)
class Asked:
    study: Study
    rows: list
    swapped: list
    gates: list
    """One for each of the limits."""
    is_suite: bool


def ask(lake, study, index, is_suite):
    def gate(limit):
        return lake.gate(study.new, baseline=study.old, max_drop=limit, index=index, suite=is_suite)

    rows = lake.compare(study.old, study.new, index=index)
    swapped = lake.compare(study.new, study.old, index=index)
    return Asked(study, rows, swapped, list(map(gate, LIMITS)), is_suite)


@pytest.fixture(scope="module", params=SEEDS)
def asked(request, tmp_path_factory):
    project = TestProject(tmp_path_factory.mktemp("random"))
    settings, rows_by_day = {}, {}
    studies = [write_study(project, seed, settings, rows_by_day) for seed in request.param]
    for (seed, day), rows in rows_by_day.items():
        project.write(f"logs/{seed}-{day}.csv", csv_text(HEADER, rows))
    project.settings(benchmarks=settings, margin=MARGIN)
    with Lake(project.build().root) as lake:
        found = [ask(lake, study, None, seed % 2 == 0) for seed, study in enumerate(studies)]
        return found + [ask(lake, study, study.index, False) for study in studies if study.index]


def all_rows(asked):
    """Those of a gate too, which may rest on other runs."""
    for each in asked:
        yield from [*each.rows, *each.swapped]
        yield from (check.comparison for check in each.gates[0].checks if check.comparison)


def all_checks(asked):
    return [(each, check) for each in asked for gate in each.gates for check in gate.checks]


def as_gains(low, high, higher_is_better):
    return (low, high) if higher_is_better else (-high, -low)


def test_the_designs_reach_every_outcome(asked):
    rows = list(all_rows(asked))
    verdicts = {"better", "worse", "identical", "equivalent", "inconclusive", "not_comparable"}
    assert {row.verdict for row in rows} == verdicts
    assert {"one_bridge", "assumed_same_model"} <= {row.method for row in rows}
    outcomes = Counter(check.outcome for _, check in all_checks(asked))
    assert min(outcomes[name] for name in ("pass", "fail", "cannot_tell")) >= 5
    caveats = " ".join(caveat for row in rows for caveat in row.caveats)
    for words in ("runs that vary", "For new clusters", "failure policy"):
        assert words in caveats


def test_an_interval_excludes_zero_exactly_where_the_p_value_is_small(asked):
    for row in all_rows(asked):
        if row.judged_low is None:
            assert row.adjusted_p_value is None, row
            continue
        assert row.judged_low <= row.judged_effect <= row.judged_high, row
        assert (row.model_p_value < 0.05) == (row.judged_low > 0 or row.judged_high < 0), row
        assert row.model_p_value <= row.adjusted_p_value <= row.family_size * row.model_p_value


def test_a_verdict_says_what_its_interval_shows(asked):
    for row in all_rows(asked):
        if row.judged_low is None:
            assert row.verdict in ("inconclusive", "not_comparable", "identical"), row
            continue
        low, high = as_gains(row.judged_low, row.judged_high, row.higher_is_better)
        shown = "better" if low > 0 else "worse" if high < 0 else None
        if row.verdict in OPPOSITE:
            assert row.verdict == shown and row.adjusted_p_value < 0.05, row
        elif shown and row.adjusted_p_value < 0.05:
            assert row.method == "failed_attempts" and "failed" in row.summary, row
        elif shown:
            assert any("Holm" in warning for warning in row.warnings), row
        if row.verdict == "equivalent":
            assert low > -MARGIN / 100 and high < MARGIN / 100, row
        if row.verdict == "identical":
            assert row.judged_effect == 0, row


def test_a_gate_says_what_its_interval_and_verdict_show(asked):
    for each, check in all_checks(asked):
        row = check.comparison
        if check.low is None:
            assert check.outcome == "cannot_tell", check
            continue
        low, high = as_gains(check.low, check.high, row.higher_is_better if row else True)
        if check.outcome == "pass":
            assert low >= -check.max_drop, check
        if check.outcome == "fail":
            assert low < -check.max_drop and high < 0, check
        if row is None:
            continue
        assert (check.change, check.low, check.high) == judged(row)
        if check.outcome == "fail":
            assert row.verdict == "worse", check
        if check.outcome == "cannot_tell" and not each.study.has_failures:
            floor = min(
                low, -row.unseen_effect + check.change * (1 if row.higher_is_better else -1)
            )
            assert floor < -check.max_drop, check
            assert each.is_suite or row.verdict != "worse" or low >= -check.max_drop, check


def test_a_gate_is_as_bad_as_its_worst_check(asked):
    for each in asked:
        for gate in each.gates:
            outcomes = {check.outcome for check in gate.checks}
            assert (gate.outcome == "fail") == ("fail" in outcomes), gate
            averages = [check for check in gate.checks if check.comparison is None]
            if gate.outcome == "pass":
                assert all(check.outcome == "pass" for check in averages or gate.checks), gate
            assert gate.outcome == "pass" or outcomes != {"pass"}, gate


def test_a_wider_limit_never_gives_a_worse_outcome(asked):
    worst_first = ["fail", "cannot_tell", "pass"]
    for each in asked:
        for tight, wide in pairwise(each.gates):
            for before, after in [(tight, wide), *zip(tight.checks, wide.checks, strict=True)]:
                assert worst_first.index(before.outcome) <= worst_first.index(after.outcome), after


def judged(row):
    return row.judged_effect, row.judged_low, row.judged_high


def test_gate_and_compare_agree_where_nothing_was_run_twice(asked):
    for each in (each for each in asked if not each.study.has_reruns):
        by_benchmark = {row.benchmark: row for row in each.rows}
        for gated in filter(None, (check.comparison for check in each.gates[0].checks)):
            row = by_benchmark[gated.benchmark]
            assert judged(gated) == approx(judged(row)), (row, gated)
            assert gated.verdict == row.verdict, (row, gated)


def negated(number):
    return None if number is None else -number


def test_swapping_two_models_mirrors_the_answer(asked):
    """Where the set-up changed too, each direction speaks of its own new side's."""
    for each in (each for each in asked if each.study.old != each.study.new):
        for row, swapped in zip(each.rows, each.swapped, strict=True):
            if each.study.changes_setup and each.study.has_failures:
                continue  # a bridge then covers other items than a direct pair does
            if each.study.changes_setup:
                assert swapped.model_effect_new == approx(negated(row.model_effect_old)), row
                assert swapped.model_effect_old == approx(negated(row.model_effect_new)), row
                continue
            effect, low, high = map(negated, judged(row))
            assert judged(swapped) == approx((effect, high, low)), row
            assert swapped.model_p_value == approx(row.model_p_value), row
            assert swapped.verdict == OPPOSITE.get(row.verdict, row.verdict), row


def test_a_bridge_with_few_repeats_is_no_surer_than_the_same_pair_alone(project):
    """No pass in 50 tries is no evidence against a rate of 2%, however often the rival ran."""
    header = "model benchmark benchmark_version scoring_method item input attempt score"
    rows = [
        (model, "rare", version, scorer, item, f"q{item}", attempt, int(attempt == 50))
        for model, version, scorer, repeats in (
            ("old", 1, "loose", 50),
            ("old", 2, "strict", 1),
            ("new", 2, "strict", 50),
        )
        for item in range(50)
        for attempt in range(1, repeats + 1)
    ]
    project.write("logs/rare.csv", csv_text(header, rows))
    with Lake(project.build().root) as lake:
        (bridged,), (alone,) = (lake.compare("old", "new", old_version=v) for v in "12")
    assert (bridged.method, bridged.verdict) == ("one_bridge", "inconclusive")
    assert judged(bridged) == approx(judged(alone))
