"""The scores, revisions and items behind comparisons, each loaded once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from hashlib import sha256
from operator import attrgetter
from typing import NamedTuple

import msgspec

from scorelake.analysis.changes import Change
from scorelake.analysis.grouping import grouped
from scorelake.analysis.items import Items
from scorelake.analysis.judging.benchmarks import labelled_benchmarks
from scorelake.analysis.launches import Launches
from scorelake.analysis.names import NamedModel
from scorelake.analysis.polls import Poll
from scorelake.analysis.queries import query
from scorelake.analysis.rows import (
    ITEMS,
    GroupMember,
    ModelScore,
    RepeatedRuns,
    Restatement,
    Revision,
    most_preferred_first,
)
from scorelake.analysis.selections import RunItems, Selection, load_items
from scorelake.analysis.set_aside import SetAsideRuns
from scorelake.lake.tables import Tables
from scorelake.schemas import Outcome
from scorelake.stats.estimates import Estimate, weighted_sum

OF_RUNS = "run_ids[1] in (select unnest($run_ids::varchar[]))"
OUTCOME_SHARES = """
    select metric, avg((outcome = $outcome)::int) from attempts
    where run_id in (select unnest($run_ids::varchar[]))
    group by metric order by 2, 1
"""
_HOW_ITEMS_COUNT = attrgetter(
    "basis", "metric", "failure_value", "range_low", "range_high", "run_ids"
)


class Part(NamedTuple):
    """Items that count equally. A score has one part, unless it is a group of weighted members."""

    name: str
    weight: float
    items: Items


def estimate_from(parts: Sequence[Part], score: ModelScore) -> Estimate:
    """On the score's scale, and under its failure policy."""
    failure_value, scale = score.failure_value, score.scale
    estimates = [part.items.scored(failure_value).estimate(failure_value, scale) for part in parts]
    weights = [part.weight for part in parts]
    return estimates[0] if len(parts) == 1 else weighted_sum(estimates, weights, scale)


def run_scores(tables: Tables, condition: str = "true", **parameters: object) -> list[ModelScore]:
    """Scores of single runs, the most preferred first."""
    found = tables.fetch(ModelScore, f"({query('run_scores')}) where {condition}", **parameters)
    return sorted(found, key=lambda score: (score.preference, score.metric), reverse=True)


class Evidence:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.launches = Launches(tables)
        self.set_aside = SetAsideRuns(tables)
        self._scores: dict[tuple[str | None, str | None], list[ModelScore]] = {}
        """By benchmark and model. None stands for all, and marks what has been loaded."""
        self._items: dict[Selection, Items] = {}
        self._of_runs: dict[tuple[str, ...], list[ModelScore]] = {}
        self._polls: dict[tuple[str, bool], Poll] = {}
        self.checkpoints: Sequence[NamedModel] = ()
        """Those that an index takes as entries of their own, beside the models."""
        self.revision_changes: dict[tuple[str, str], list[Change]] = {}
        """Kept here for `task_changes_between`, which many comparisons ask the same."""

    def with_checkpoints(self, named: Iterable[NamedModel]) -> "Evidence":
        """It shares what is loaded."""
        other = copy(self)
        other.checkpoints = [each for each in named if each.step is not None]
        return other if other.checkpoints else self

    @cached_property
    def revisions(self) -> dict[str, Revision]:
        """By id, each benchmark's in their order."""
        found = self.tables.fetch(Revision, "benchmark_revisions order by benchmark, position")
        return {revision.revision_id: revision for revision in found}

    @cached_property
    def histories(self) -> dict[str, list[Revision]]:
        return grouped(self.revisions.values(), lambda revision: revision.benchmark)

    @cached_property
    def restatements(self) -> dict[str, list[Restatement]]:
        """By benchmark, the earliest first."""
        in_order = "restatements order by date nulls first, edition, snapshot_number"
        return grouped(self.tables.fetch(Restatement, in_order), lambda each: each.benchmark)

    @cached_property
    def labelled_benchmarks(self) -> set[str]:
        return labelled_benchmarks(self.tables)

    def scores(self, benchmark: str) -> list[ModelScore]:
        """Every model, revision, set-up and metric, with the most preferred first."""
        self.load_scores([benchmark])
        return self._scores[benchmark, None]

    def scores_of(self, benchmark: str, model: str) -> list[ModelScore]:
        """To ask for many models, first load the benchmark's scores."""
        if (benchmark, None) not in self._scores:
            self.all_scores_of(model)
        return self._scores.get((benchmark, model), [])

    def all_scores_of(self, model: str) -> list[ModelScore]:
        self.load_models([model])
        return self._scores[None, model]

    def scores_of_runs(self, run_ids: list[str], metric: str) -> list[ModelScore]:
        if (key := (metric, *run_ids)) not in self._of_runs:
            condition = f"metric = $metric and {OF_RUNS}"
            self._of_runs[key] = run_scores(self.tables, condition, metric=metric, run_ids=run_ids)
        return list(self._of_runs[key])

    def seen(self, score: ModelScore) -> ModelScore | None:
        """The score itself. A `Lens` works it out again, where it can."""
        return score

    def n_items_of(self, revision_id: str) -> int | None:
        return self.revisions[revision_id].n_items

    def outcome_shares(self, score: ModelScore, outcome: Outcome) -> dict[str, float]:
        """By metric, the smallest first."""
        run_ids = [run.run_id for run in self.runs_behind(score)] or score.run_ids
        parameters = {"run_ids": run_ids, "outcome": outcome.value}
        return dict(self.tables.execute(OUTCOME_SHARES, parameters).fetchall())

    def standing(self, revision: Revision) -> tuple[bool, bool, int]:
        """The greatest is the benchmark's current revision, and those that led to it follow."""
        newest = (each.line for each in self.histories[revision.benchmark] if each.is_newest)
        return not revision.is_experiment, revision.line in newest, revision.position

    def members(self, group: Revision) -> dict[str, Revision]:
        members = (self.revisions[member] for member in group.member_revision_ids)
        return {member.benchmark: member for member in members}

    def are_across_harnesses(self, one: ModelScore, other: ModelScore) -> bool:
        first, second = (self.revisions[each.revision_id] for each in (one, other))
        return first.implementation != second.implementation

    def was_rescored_between(self, one: Revision, other: Revision) -> bool:
        """Whether identical outputs got different scores at some step from one to the other."""
        first, last = sorted((one.position, other.position))
        return any(first < step <= last for step in self._rescoring_steps[one.benchmark])

    def has_rescorings(self, score: ModelScore) -> bool:
        """Whether identical outputs got different scores anywhere in its benchmark or members."""
        revision = self.revisions[score.revision_id]
        return not self._rescored_benchmarks.isdisjoint([score.benchmark, *self.members(revision)])

    def repeated_runs(self, score: ModelScore) -> list[RepeatedRuns]:
        """Of every model, on the score's revision and metric."""
        return self._repeated_runs.get((score.revision_id, score.metric), [])

    def load_scores(self, benchmarks: Iterable[str]) -> None:
        wanted = [name for name in dict.fromkeys(benchmarks) if (name, None) not in self._scores]
        if not wanted:
            return
        found = self._fetch_scores("benchmark in (select unnest($names::varchar[]))", names=wanted)
        by_benchmark = grouped(found, lambda score: score.benchmark)
        self._scores.update({(name, None): by_benchmark.get(name, []) for name in wanted})

    def load_models(self, models: Iterable[str]) -> None:
        """A query for two models takes no longer than for one."""
        wanted = [name for name in dict.fromkeys(models) if (None, name) not in self._scores]
        if not wanted:
            return
        found = self._fetch_scores("list_contains($names, model)", names=wanted)
        by_model = grouped(found, lambda score: score.model)
        self._scores.update({(None, name): by_model.get(name, []) for name in wanted})

    def _fetch_scores(self, condition: str, **parameters: object) -> list[ModelScore]:
        found = self.tables.fetch(ModelScore, f"model_scores where {condition}", **parameters)
        found = most_preferred_first(found)
        self._scores.update(grouped(found, lambda each: (each.benchmark, each.model)).items())
        return found

    def headlines(self, revision: Revision) -> dict[str, list[ModelScore]]:
        """By model, its headline scores on a revision. The one that counts is first."""
        eligible = (
            score
            for score in self.scores(revision.benchmark)
            if score.is_headline and score.revision_id == revision.revision_id
            if revision.is_experiment or not score.is_experiment
        )
        return grouped(eligible, lambda score: score.model)

    def parts(self, score: ModelScore) -> list[Part]:
        """Empty where the score does not rest on items."""
        selections = self._selections(score)
        self._load(selection for _, _, selection in selections)
        return [Part(name, weight, self._items[each]) for name, weight, each in selections]

    def poll(self, score: ModelScore) -> Poll:
        assert score.poll
        if score.poll not in self._polls:
            self._polls[score.poll] = Poll.on(self.tables, score.benchmark, *score.poll)
        return self._polls[score.poll]

    def items(self, run_id: str) -> Items:
        """Only to tell which they are, whatever the metric."""
        selection = (RunItems(run_id),)
        self._load([selection])
        return self._items[selection]

    def runs_behind(self, score: ModelScore) -> list[RunItems]:
        """Those whose items it rests on: its own, or for a group those of its members."""
        return [run for _, _, selection in self._selections(score) for run in selection]

    def is_weighted_by_size(self, group: ModelScore) -> bool:
        members = (self._group_members[run_id, group.metric] for run_id in group.run_ids)
        return all(member.is_weighted_by_size for own in members for member in own)

    def load_parts(self, scores: Iterable[ModelScore]) -> None:
        """One query for many scores, which `parts` then finds ready."""
        self._load(selection for each in scores for _, _, selection in self._selections(each))

    def stamp(self, scores: Sequence[ModelScore]) -> str:
        """Of scores on one benchmark. It changes whenever what their items say might."""
        settings, readings = self.tables.settings, self.tables.readings
        terms: list[object] = [settings.benchmark(e.benchmark).fixed_clusters for e in scores[:1]]
        terms += map(_HOW_ITEMS_COUNT, scores)
        run_ids: list[str] = []
        for each in scores:
            run_ids += each.run_ids
            for _, weight, members in self._selections(each) if each.is_group else ():
                terms.append((weight, members))
                run_ids += (member.run_id for member in members)
        terms.append([readings[run_id] for run_id in run_ids])
        return sha256(msgspec.msgpack.encode(terms)).hexdigest()

    def forget_items(self) -> None:
        self._items.clear()

    def _load(self, selections: Iterable[Selection]) -> None:
        if wanted := list({each for each in selections if each not in self._items}):
            self._items.update(zip(wanted, load_items(self.tables, wanted), strict=True))

    def _selections(self, score: ModelScore) -> list[tuple[str, float, Selection]]:
        if not score.has_items:
            return []
        if not score.is_group:
            return [("", 1.0, tuple(RunItems(run_id, score.metric) for run_id in score.run_ids))]
        members = [each for run in score.run_ids for each in self._group_members[run, score.metric]]

        def selection(chosen: Iterable[GroupMember]) -> Selection:
            return tuple(
                RunItems(each.member_run_id, each.metric, f"{each.member_benchmark}/")
                for each in chosen
            )

        # A group averages its members' scores, which is not the score of their summed counts.
        if score.basis == ITEMS and self.is_weighted_by_size(score):
            return [("", 1.0, selection(members))]
        weights: dict[str, float] = defaultdict(float)
        for member in members:  # runs on other parts of a group may weigh its members otherwise
            weights[member.member_benchmark] += member.weight / len(score.run_ids)
        return [
            (name, weight, selection(each for each in members if each.member_benchmark == name))
            for name, weight in sorted(weights.items())
        ]

    @cached_property
    def _rescoring_steps(self) -> dict[str, list[int]]:
        found = self.tables.execute(
            "select benchmark, list(position) from drift where n_rescored_outputs > 0 group by all"
        )
        return defaultdict(list, found.fetchall())

    @cached_property
    def _rescored_benchmarks(self) -> set[str]:
        alerted = "select benchmark from drift_alerts where kind = 'rescored_output'"
        stepped = "select benchmark from drift where n_rescored_outputs > 0"
        return set(self.tables.column(f"{alerted} union {stepped}"))

    @cached_property
    def _repeated_runs(self) -> dict[tuple[str, str], list[RepeatedRuns]]:
        groups = self.tables.fetch(RepeatedRuns, "run_noise order by model, first_run_id")
        return grouped(groups, lambda group: (group.revision_id, group.metric))

    @cached_property
    def _group_members(self) -> dict[tuple[str, str], list[GroupMember]]:
        members = self.tables.fetch(GroupMember, "group_members")
        return defaultdict(list, grouped(members, lambda member: (member.run_id, member.metric)))
