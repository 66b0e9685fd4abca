"""Run-to-run noise, measured on the lake's repeats and borrowed by every comparison."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import compress
from statistics import fmean, median, variance
from typing import Literal

import numpy as np
from msgspec import Struct

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.rows import AGGREGATE, COUNTS, ITEMS, ModelScore, RepeatedRuns
from scorelake.stats.outages import FAR, rare_outages
from scorelake.stats.run_noise import Repeats, RunNoise, item_variance, pooled_noise


class BorrowedNoise(Struct, frozen=True):
    noise: RunNoise | None
    """None where too few runs were repeated."""
    groups: Sequence[RepeatedRuns]
    outages: Mapping[Literal["old", "new"], float]
    """For a side that is itself left out as an outage, how far it lies above its repeats."""


def find_repeated_runs(
    evidence: Evidence, repeats: Iterable[Sequence[ModelScore]]
) -> Iterator[RepeatedRuns]:
    """Runs that differ too much to pool count too, or the noise would look smaller than it is.

    Each list has its latest run first.
    """
    complete = ([run for run in runs if not run.is_partial] for runs in repeats if len(runs) > 1)
    groups = [
        alike
        for runs in complete
        for basis in (ITEMS, COUNTS, AGGREGATE)
        if len(alike := [run for run in runs if run.basis == basis]) > 1
    ]
    evidence.load_parts(run for runs in groups for run in runs)
    return (_measure_without_outages(evidence, runs) for runs in groups)


def _measure_without_outages(evidence: Evidence, runs: list[ModelScore]) -> RepeatedRuns:
    """No run counts as far from the others unless it is also far beyond its standard error."""
    error = median(run.se or 0.0 for run in runs)
    if not error:
        return measure_repeats(evidence, runs)
    is_out = rare_outages(np.array([run.value for run in reversed(runs)]), error)[::-1]
    outage_run_ids = [run.run_ids[0] for run in compress(runs, is_out)]
    return measure_repeats(evidence, list(compress(runs, ~is_out)), outage_run_ids)


def unlike_repeats(
    evidence: Evidence, groups: Sequence[RepeatedRuns], score: ModelScore
) -> list[ModelScore]:
    """The lowest and the highest run of a group that varies too much to pass for mere noise.

    Too few runs cannot show which is the outage, or what changed that no log records.
    """
    widest = max(groups, key=lambda group: group.run_variance)
    if not score.se or widest.run_variance <= (FAR * score.se) ** 2:
        return []
    runs = evidence.scores_of_runs(widest.run_ids, widest.metric)
    return [extreme(runs, key=lambda run: run.value) for extreme in (min, max)]


def borrowed_noise(
    evidence: Evidence, old: ModelScore, new: ModelScore, is_release: bool = False
) -> BorrowedNoise:
    """For the difference of two scores, from all the groups on their revisions.

    A run that is held against its own repeats is left out, or its move would pass for their noise.
    So is a candidate for release that fell, where enough runs remain. One that rose may be lucky.
    """
    is_paired = old.has_items and new.has_items
    found = {
        each.first_run_id: each for score in (old, new) for each in evidence.repeated_runs(score)
    }
    groups = [group for group in found.values() if group.has_items or not is_paired]
    is_among_its_own = any({old.run_ids[0], new.run_ids[0]} <= set(each.run_ids) for each in groups)
    if is_among_its_own or (is_release and _fell_below_its_repeats(evidence, new, groups)):
        others = [rest for group in groups if (rest := _without(evidence, group, new.run_ids))]
        groups = others if is_among_its_own or noise_of(others) else groups
    noise = noise_of(groups)
    outages = dict(_outages(evidence, old, new, found.values()))
    return BorrowedNoise(noise and noise.between(old.n_runs, new.n_runs), groups, outages)


def _outages(
    evidence: Evidence, old: ModelScore, new: ModelScore, groups: Iterable[RepeatedRuns]
) -> Iterator[tuple[Literal["old", "new"], float]]:
    """Where a run is held against its own repeats, its distance from them is the very answer."""
    sides: dict[Literal["old", "new"], ModelScore] = {"old": old, "new": new}
    for group in groups:
        if old.run_ids[0] in group.run_ids or new.run_ids[0] in group.run_ids:
            continue
        for side, score in sides.items():
            if set(score.run_ids) <= set(group.outage_run_ids or ()):
                yield side, score.value - _mean_of(evidence, group)


def _mean_of(evidence: Evidence, group: RepeatedRuns) -> float:
    return fmean(run.value for run in evidence.scores_of_runs(group.run_ids, group.metric))


def _fell_below_its_repeats(
    evidence: Evidence, score: ModelScore, groups: Sequence[RepeatedRuns]
) -> bool:
    own = next((group for group in groups if score.run_ids[0] in group.run_ids), None)
    if own is None or score.n_runs > 1:
        return False
    usual = _mean_of(evidence, own)
    return score.value > usual if score.higher_is_better is False else score.value < usual


def noise_of(groups: Sequence[RepeatedRuns]) -> RunNoise | None:
    return pooled_noise(
        [Repeats(len(each.run_ids), each.run_variance, each.item_variance) for each in groups]
    )


def _without(evidence: Evidence, group: RepeatedRuns, run_ids: list[str]) -> RepeatedRuns | None:
    others = [run_id for run_id in group.run_ids if run_id not in run_ids]
    if others == group.run_ids:
        return group
    if len(others) < 2:
        return None
    runs = evidence.scores_of_runs(others, group.metric)
    return measure_repeats(evidence, runs, group.outage_run_ids)


def measure_repeats(
    evidence: Evidence, runs: Sequence[ModelScore], outage_run_ids: list[str] | None = None
) -> RepeatedRuns:
    first, has_items = runs[0], runs[0].has_items
    of_totals = fmean((run.se or 0.0) ** 2 for run in runs)
    return RepeatedRuns(
        first_run_id=first.run_ids[0],
        metric=first.metric,
        model=first.model,
        revision_id=first.revision_id,
        run_ids=[run.run_ids[0] for run in runs],
        has_items=has_items,
        run_variance=variance(run.value for run in runs),
        item_variance=_of_items(evidence, runs) if has_items else of_totals,
        outage_run_ids=outage_run_ids or None,
    )


def _of_items(evidence: Evidence, runs: Sequence[ModelScore]) -> float:
    """On the items that every run scored."""
    failure_value, total = runs[0].failure_value, 0.0
    for parts in zip(*map(evidence.parts, runs), strict=False):
        sets = [part.items.scored(failure_value) for part in parts]
        shared = reduce(np.intersect1d, (items.item for items in sets))
        rows = [items[np.isin(items.item, shared)].values(failure_value) for items in sets]
        total += parts[0].weight ** 2 * item_variance(np.array(rows))
    return total
