"""What the sentences of `compare` and `gate` are made of."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from scorelake.analysis.changes import Change
from scorelake.analysis.compare.facts import Analysis, Asked, LeftOut
from scorelake.analysis.compare.figures import Figures
from scorelake.analysis.compare.restated import RestatedBetween
from scorelake.analysis.grouping import grouped
from scorelake.analysis.items import SHARES
from scorelake.analysis.set_aside import SetAside
from scorelake.wording import LEAST_SHOWN, amount, count, listing

NO_DIRECTION = "nothing says whether higher is better"


def points(value: float, is_fraction: bool = True, signed: bool = False) -> str:
    """With one decimal, unless that would make it look like nothing."""
    decimals = 2 if LEAST_SHOWN / 10 <= abs(value) < LEAST_SHOWN else 1
    return amount(value, is_fraction, signed, decimals)


def narrowed(name: str, conditions: Sequence[str] | None, metric: str | None = None) -> str:
    """`qa (subject=law)`, so that a figure for some items does not pass for the benchmark's."""
    share = [metric] if metric in SHARES else []
    said = ", ".join([*share, *(conditions or ())])
    return f"{name} ({said})" if said else name


def place_of(row: Figures) -> str:
    return narrowed(row.benchmark, row.slice, row.new_metric)


def why_left_out(left_out: LeftOut, asked: Asked) -> str:
    model = left_out.score.name
    return {
        "no_such_items": f"no item there has {', '.join(asked.slice)}",
        "no_items": f"the lake has only the total of {model} there",
        "no_item_scores": f"the score of {model} there is not the mean of its logged items",
        "no_marks": f"the log of {model} there has no {asked.share}",
        "none_scored": f"{model} has no score on those items there",
    }[left_out.code]


def all_left_out(verb: str, left_out: Iterable[LeftOut], asked: Asked) -> Iterator[str]:
    for why, own in grouped(left_out, lambda each: why_left_out(each, asked)).items():
        yield f"Not {verb}, since {why}: {listing((each.score.benchmark for each in own), 12)}."


def picked_as_best(checkpoint: str, n_candidates: int, names: Collection[str]) -> str:
    basis = f"the mean of {len(names)} benchmarks" if len(names) > 1 else listing(names)
    return (
        f"{checkpoint} was picked as the best of {n_candidates:,} checkpoints on {basis}, which "
        "flatters its score. Intervals and verdicts allow for that."
    )


def names_of(changes: Iterable[Change]) -> str:
    return listing(dict.fromkeys(change.name for change in changes), 3)


def folded(remarks: Iterable[tuple[str, str]]) -> list[str]:
    """Of benchmarks and what is said of each. What holds for several is said once."""
    benchmarks = defaultdict(list)
    for benchmark, remark in remarks:
        benchmarks[remark].append(benchmark)
    return [f"{listing(names)}: {remark}" for remark, names in benchmarks.items()]


def failures(analysis: Analysis) -> str:
    failed = listing(
        f"{count(score.n_failed, 'attempt')} of the {side} run"
        for side, score in analysis.sides.items()
        if score.n_failed
    )
    if analysis.under_other_policy is None:
        return f"{failed} failed"
    if analysis.new.failure_value is None:
        return f"{failed} failed, and the failure policy leaves failures out"
    return f"{failed} failed, and the failure policy counts failures as the {_worst(analysis)}"


def other_policy(analysis: Analysis) -> str:
    is_counted = analysis.new.failure_value is not None
    return "left out" if is_counted else f"counted as the {_worst(analysis)}"


def _worst(analysis: Analysis) -> str:
    return "maximum" if analysis.new.higher_is_better is False else "minimum"


def why_set_aside(run: SetAside) -> str:
    return f"the run of {run.subject} is set aside, as {run.set_aside_reason}"


def to_rerun(run: SetAside) -> str:
    return f"See what went wrong in {run.source_path} (run {run.run_id}), and run it again."


def when_restated(restated: RestatedBetween) -> str:
    if restated.first_date != restated.date:
        return f" from {restated.first_date} to {restated.date}"
    return f" on {restated.date}" if restated.date else ""
