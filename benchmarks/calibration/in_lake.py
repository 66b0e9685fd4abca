"""Answers trials as a user would: from score tables, through a build and a question."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
import yaml

import scorelake
from scorelake.stats.nights import Shift

from .trials import (
    NEW,
    OLD,
    Answer,
    BreakDown,
    Case,
    Compare,
    FindDips,
    Gate,
    Judge,
    Run,
    Term,
    Trial,
    Watch,
)

FIRST_DAY = date(2025, 1, 1)
TERMS = ("judged", "removed", "added", "edited", "common", "setup")
SHIFTS = "select date - $first, found_on - $first from shifts where model = $model order by 1"
INTERVAL = "select ci_low, ci_high from current_scores where model = $model"


@dataclass(frozen=True)
class Sample:
    """A trial with models and benchmarks of its own, which all end in its tag."""

    case: Case
    number: int
    tag: str

    def name(self, of: str) -> str:
        return f"{of}-{self.tag}"


def answers(folder: Path, samples: Sequence[Sample]) -> list[Answer]:
    _write_project(folder, samples)
    scorelake.build(folder)
    with scorelake.Lake(folder) as lake:
        return [_ask(lake, sample) for sample in samples]


def is_confirmed(expected: Answer, found: Answer) -> bool:
    """The outcome must be the same, and every number but for rounding."""
    if expected.outcome != found.outcome or not expected.terms.keys() <= found.terms.keys():
        return False
    if (expected.notable, expected.shifts) != (found.notable, found.shifts):
        return False
    numbers = [(expected.p_value or 0.0, found.p_value or 0.0)]
    for name, term in expected.terms.items():
        numbers += zip(term, found.terms[name], strict=True)
    return all(math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9) for one, other in numbers)


def _ask(lake: scorelake.Lake, sample: Sample) -> Answer:
    old, new = sample.name(OLD), sample.name(NEW)
    match sample.case.question:
        case BreakDown():
            return Answer.of_breakdown([row for row in lake.breakdown(old, new) if row.is_notable])
        case FindDips():
            return Answer.of_dips([point.step for point in lake.trend(new) if point.event == "dip"])
        case Watch():
            found = lake.sql(SHIFTS, first=FIRST_DAY, model=new)
            return Answer.of_shifts([Shift(*row) for row in found.rows()])
        case Judge():
            return _judge(lake, sample)
        case Gate() as question:
            return _gate(lake, sample, question)
        case Compare() as question:
            return _compare(lake, sample, question)


def _judge(lake: scorelake.Lake, sample: Sample) -> Answer:
    (row,) = lake.judge(sample.name("task"))
    if row.value is not None:
        return Answer("corrected", {"corrected": Term(row.value, row.ci_low, row.ci_high)})
    ends = lake.sql(INTERVAL, model=sample.name(NEW)).row(0)
    return Answer("refused", {"alone": Term(row.judge_value, *ends)})


def _gate(lake: scorelake.Lake, sample: Sample, question: Gate) -> Answer:
    old, new = sample.name(OLD), sample.name(NEW)
    gate = lake.gate(new, baseline=old, max_drop=question.max_drop, suite=question.suite)
    terms = {
        check.benchmark.removesuffix(sample.name("")): Term(check.change, check.low, check.high)
        for check in gate.checks
    }
    return Answer(gate.outcome, terms)


def _compare(lake: scorelake.Lake, sample: Sample, question: Compare) -> Answer:
    old, new = sample.name(OLD), sample.name(NEW)
    if question.on_index:
        row = lake.compare(old, new, index=sample.name("index"))[0]
    else:
        (row,) = lake.compare(old, f"{new}@best" if question.picks_best else new, old_version="1")
    terms = {
        name: Term(*(getattr(row, f"{name}_{part}") for part in ("effect", "low", "high")))
        for name in TERMS
        if getattr(row, f"{name}_low") is not None
    }
    return Answer(row.verdict, terms, row.model_p_value)


def _write_project(folder: Path, samples: Sequence[Sample]) -> None:
    """A model's reruns go into separate files, since a build pools or parts whole files."""
    for name in ("logs", "indices"):
        (folder / name).mkdir()
    files, settings = defaultdict(list), {}
    for sample in samples:
        trial = sample.case.trial(sample.number)
        n_earlier: Counter[tuple[str, str]] = Counter()
        for position, run in enumerate(trial):
            if run.labels is not None:
                files["labels"].append(_labels(sample, run))
            name = f"{_kind_of_table(sample, run)}-{n_earlier[run.model, run.benchmark]}"
            files[name].append(_rows(sample, run, FIRST_DAY + timedelta(position)))
            n_earlier[run.model, run.benchmark] += 1
            settings[sample.name(run.benchmark)] = msgspec.to_builtins(sample.case.settings)
        if sample.case.question == Compare(on_index=True):
            _write_index(folder, sample, trial)
    for name, tables in files.items():
        pl.concat(tables).write_parquet(folder / "logs" / f"simulated-{name}.parquet")
    (folder / "scorelake.yaml").write_text(yaml.safe_dump({"benchmarks": settings}))


def _kind_of_table(sample: Sample, run: Run) -> str:
    """Runs with the same columns share a table, unless `breakdown` would read it whole."""
    if run.fields:
        return sample.tag
    if run.n_nightly_items:
        return "nights"
    kind = "totals" if run.has_total_only else "items"
    return kind if run.step is None else f"{kind}-by-step"


def _write_index(folder: Path, sample: Sample, trial: Trial) -> None:
    benchmarks = dict.fromkeys(sample.name(run.benchmark) for run in trial)
    components = [{"benchmark": name} for name in benchmarks]
    index = {"name": sample.name("index"), "version": "1", "components": components}
    (folder / "indices" / f"{sample.tag}.yaml").write_text(yaml.safe_dump(index))


def _labels(sample: Sample, run: Run) -> pl.DataFrame:
    labels = pl.DataFrame({"item": run.numbers, "score": run.labels}).drop_nans()
    return labels.with_columns(
        model=pl.lit(sample.name(run.model)),
        benchmark=pl.lit(sample.name(run.benchmark)),
        metric=pl.lit(sample.case.settings.human_metric),
    )


def _rows(sample: Sample, run: Run, day: date) -> pl.DataFrame:
    of_run = {
        "model": sample.name(run.model),
        "benchmark": sample.name(run.benchmark),
        "benchmark_version": run.version,
        "prompt": "Answer the question.",
        "scoring_method": run.scorer,
        "date": day.isoformat(),
    }
    if run.step is not None:
        of_run["step"] = str(run.step)
    if run.n_nightly_items:
        days = [(day + timedelta(night)).isoformat() for night in range(len(run.scores))]
        nights = {"date": days, "score": run.scores[:, 0], "n": run.n_nightly_items}
        return pl.DataFrame(of_run | nights)
    if run.has_total_only:
        return pl.DataFrame(of_run | {"score": run.scores.mean(), "n": len(run.scores)})
    constants = {name: pl.lit(value) for name, value in of_run.items()}
    return _attempts(sample, run).with_columns(**constants)


def _attempts(sample: Sample, run: Run) -> pl.DataFrame:
    """Questions have one length, which is then no field that memory would lack."""
    n_items, n_repeats = run.scores.shape
    is_reworded = np.zeros(n_items, bool) if run.is_reworded is None else run.is_reworded
    questions = [
        f"question {number:05} of {sample.tag}{', reworded' if reworded else ''}"
        for number, reworded in zip(run.numbers, is_reworded, strict=True)
    ]
    clusters = [None] * n_items if run.clusters is None else run.clusters
    items = pl.DataFrame(
        {"item": run.numbers, "input": questions, "cluster": pl.Series(clusters, dtype=pl.Int64)}
    )
    details = {**run.fields, **({"output": run.replies} if run.replies else {})}
    items = items.with_columns(pl.Series(name, values) for name, values in details.items())
    return items[np.repeat(np.arange(n_items), n_repeats)].with_columns(
        attempt=np.tile(np.arange(n_repeats) + 1, n_items),
        score=pl.Series(run.scores.ravel(), nan_to_null=True),
    )
