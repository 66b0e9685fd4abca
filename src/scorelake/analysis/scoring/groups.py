"""A group's score, derived from its leaves.

No log says how a group is weighted. The weighting used here is the one, by size or equal, that
reproduces the value that the harness reported. Where neither does, the reported value stands.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from scorelake.analysis.rows import GroupMember
from scorelake.analysis.scoring.catalog import Run
from scorelake.analysis.scoring.measure import Measurement
from scorelake.analysis.scoring.metrics import AGREEMENT
from scorelake.stats.estimates import weighted_sum

BY_SIZE, EQUAL = "by size", "equally"


@dataclass(frozen=True)
class _Leaf:
    run: Run
    measurement: Measurement
    weight: float


class Groups:
    def __init__(self, runs: Mapping[str, Run], measured: Mapping[str, list[Measurement]]) -> None:
        self.runs = runs
        self.measured = measured

    def leaves(self, run: Run) -> list[Run]:
        members = [self.runs[member] for member in run.logged.members if member in self.runs]
        return [leaf for member in members for leaf in self.leaves(member) or [member]]

    def outermost_groups(self) -> dict[str, str]:
        """By run id, the benchmark of the widest group that holds the run."""
        parents = {member: run for run in self.runs.values() for member in run.logged.members}
        outermost = {}
        for member, group in parents.items():
            while group.run_id in parents:
                group = parents[group.run_id]
            outermost[member] = str(group.benchmark)
        return outermost

    def derive(self, run: Run, own: Measurement) -> tuple[Measurement, list[GroupMember]]:
        own = self._with_weighting(run, own)
        return self._mean(run, own, self._weighted_leaves(run, own.metric))

    def rescored(
        self, run: Run, members: list[GroupMember]
    ) -> Iterator[tuple[Measurement, list[GroupMember]]]:
        """What `rescore` gave all the `members` of the group's headline, weighted as that is."""
        for own in self.measured[members[0].member_run_id]:
            if not own.is_rescored or self._measurement(run.run_id, own.metric):
                continue
            found = self._measured((each.member_run_id for each in members), own.metric)
            if [each.scorer for _, each in found] != [own.scorer] * len(members):
                continue
            weights = [each.weight for each in members]
            if members[0].is_weighted_by_size:
                weights = [each.n_items or 0 for _, each in found]
            shares = (weight / sum(weights) for weight in weights)
            leaves = [_Leaf(*each, share) for each, share in zip(found, shares, strict=True)]
            yield self._mean(run, replace(own, n_attempts=0, n_unscored=0), leaves)

    @staticmethod
    def _mean(
        run: Run, own: Measurement, leaves: list[_Leaf]
    ) -> tuple[Measurement, list[GroupMember]]:
        estimates = [leaf.measurement.estimate for leaf in leaves if leaf.measurement.estimate]
        if not leaves or len(estimates) < len(leaves):
            return own, []
        sizes = [leaf.measurement.n_items or 0 for leaf in leaves]
        failures = [leaf.measurement.n_failed for leaf in leaves]
        derived = replace(
            own,
            estimate=weighted_sum(estimates, [leaf.weight for leaf in leaves], own.scale),
            is_from_items=all(leaf.measurement.is_from_items for leaf in leaves),
            is_from_counts=any(leaf.measurement.is_from_counts for leaf in leaves),
            n_items=sum(sizes) if all(sizes) else None,
            n_failed=None if None in failures else sum(filter(None, failures)),
        )
        is_weighted_by_size = all(sizes) and all(
            math.isclose(leaf.weight, size / sum(sizes))
            for leaf, size in zip(leaves, sizes, strict=True)
        )
        members = [
            GroupMember(
                run_id=run.run_id,
                metric=own.metric,
                member_run_id=leaf.run.run_id,
                member_benchmark=str(leaf.run.benchmark),
                weight=leaf.weight,
                is_weighted_by_size=is_weighted_by_size,
            )
            for leaf in leaves
        ]
        return derived, members

    def _weighted_leaves(self, run: Run, metric: str) -> list[_Leaf]:
        own = self._measurement(run.run_id, metric)
        if own is None or own.logged.reported_value is None:
            return []
        if not run.logged.members:
            return [_Leaf(run, own, 1.0)]
        branches = [self._weighted_leaves(member, metric) for member, _ in self._members(run, own)]
        fitting = self._fitting_weights(run, own)
        if not fitting or not all(branches):
            return []
        # Where the members score alike both fit, and the group's other runs decide.
        preferred = EQUAL if run.benchmark in self._weighted(EQUAL) else BY_SIZE
        return _merged(branches, fitting.get(preferred) or next(iter(fitting.values())))

    def _with_weighting(self, run: Run, own: Measurement) -> Measurement:
        """Where a group's runs are weighted in both ways, those are two scorers."""
        if not all(run.benchmark in self._weighted(each) for each in (BY_SIZE, EQUAL)):
            return own
        fitting = list(self._fitting_weights(run, own))
        if own.scorer or len(fitting) != 1:
            return own
        return replace(own, scorer=f"mean of {own.metric}, weighted {fitting[0]}")

    def _weighted(self, weighting: str) -> set[str | None]:
        """The benchmarks with a run that only this weighting reproduces."""
        return self._by_weightings.get((weighting,), set())

    @cached_property
    def _by_weightings(self) -> dict[tuple[str, ...], set[str | None]]:
        found = defaultdict(set)
        for run in self.runs.values():
            if run.logged.members:
                for own in self.measured[run.run_id]:
                    found[tuple(self._fitting_weights(run, own))].add(run.benchmark)
        return found

    def _fitting_weights(self, run: Run, own: Measurement) -> dict[str, list[float]]:
        """The members' shares under each weighting that gives the reported value."""
        return self._fits([found for _, found in self._members(run, own)], own)

    @staticmethod
    def _fits(members: list[Measurement], own: Measurement) -> dict[str, list[float]]:
        values = [each.logged.reported_value or 0.0 for each in members]
        sizes = [each.n_items or 0 for each in members]
        fitting = {}
        for weighting, weights in ((BY_SIZE, sizes), (EQUAL, [1] * len(members))):
            if weights and all(weights) and own.logged.reported_value is not None:
                shares = [weight / sum(weights) for weight in weights]
                mean = sum(share * value for share, value in zip(shares, values, strict=True))
                if abs(mean - own.logged.reported_value) <= AGREEMENT:
                    fitting[weighting] = shares
        return fitting

    def _members(self, run: Run, own: Measurement) -> list[tuple[Run, Measurement]]:
        """What the group averages: its members or, as lm-eval does, the tasks of its subgroups."""
        members = self._measured(run.logged.members, own.metric)
        if self._fits([found for _, found in members], own):
            return members
        return self._measured(dict.fromkeys(leaf.run_id for leaf in self.leaves(run)), own.metric)

    def _measured(self, run_ids: Iterable[str], metric: str) -> list[tuple[Run, Measurement]]:
        found = ((member, self._measurement(member, metric)) for member in run_ids)
        return [(self.runs[member], measurement) for member, measurement in found if measurement]

    def _measurement(self, run_id: str, metric: str) -> Measurement | None:
        return next((each for each in self.measured.get(run_id, []) if each.metric == metric), None)


def _merged(branches: list[list[_Leaf]], shares: list[float]) -> list[_Leaf]:
    """A leaf that two subgroups share counts once, with both its weights."""
    by_run: dict[str, _Leaf] = {}
    for branch, share in zip(branches, shares, strict=True):
        for leaf in branch:
            earlier = by_run[leaf.run.run_id].weight if leaf.run.run_id in by_run else 0.0
            by_run[leaf.run.run_id] = replace(leaf, weight=earlier + share * leaf.weight)
    return list(by_run.values())
