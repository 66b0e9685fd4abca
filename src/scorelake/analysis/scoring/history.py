"""Every benchmark's revisions, named and put in order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from scorelake.analysis.configuration import Configuration
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import VOTES, Revision
from scorelake.analysis.scoring.catalog import Run
from scorelake.analysis.scoring.groups import Groups
from scorelake.analysis.scoring.logged_items import LoggedItems
from scorelake.analysis.scoring.measure import Measurement
from scorelake.analysis.scoring.metrics import find_metric
from scorelake.analysis.scoring.revision_ids import Claim, Naming, RevisionIds
from scorelake.analysis.scoring.revisions import Candidate, Cohort, form_cohorts
from scorelake.analysis.task_changes import Witness, argument_changes
from scorelake.analysis.versions import version_order
from scorelake.lake.tables import Tables
from scorelake.schemas import fingerprint, hash_text

Line = tuple[str, str | None]


@dataclass(frozen=True)
class Placement:
    revision: Revision
    headline: str
    is_ambiguous: bool


@dataclass
class History:
    revisions: list[Revision] = field(default_factory=list)
    placements: dict[str, Placement] = field(default_factory=dict)
    """By run id."""


def trace_history(
    tables: Tables,
    runs: Sequence[Run],
    measured: Mapping[str, list[Measurement]],
    groups: Groups,
    ids: RevisionIds,
) -> History:
    by_benchmark = grouped(runs, lambda run: str(run.benchmark))
    parents = groups.outermost_groups()

    history, taken = History(), ids.retired | ids.out_of_sight
    # Groups come last: a group's revision is the revisions of its leaves.
    for benchmark in sorted(by_benchmark, key=lambda name: (_has_groups(by_benchmark[name]), name)):
        wanted = tables.settings.benchmark(benchmark).metric
        candidates = [
            Candidate(run, _headlines(measured[run.run_id], wanted), _members(run, groups, history))
            for run in by_benchmark[benchmark]
        ]
        cohorts = _in_order(form_cohorts(candidates, _items(tables, candidates)), history)
        namings = ids.name([_claim(benchmark, cohort) for cohort in cohorts], taken)
        _record(cohorts, namings, parents, history)
    return history


def _has_groups(runs: list[Run]) -> bool:
    return any(run.logged.members for run in runs)


def _items(tables: Tables, candidates: list[Candidate]) -> LoggedItems:
    """Where the runs do not all have the same items, one of each set is sure to be needed."""
    items = LoggedItems(tables)
    sets = {each.run.item_set_hash: each.run for each in candidates if each.run.item_set_hash}
    if len(sets) > 1:
        items.load(list(sets.values()))
    return items


def _headlines(measurements: list[Measurement], wanted: str | None) -> list[Measurement]:
    if measurements[0].basis == VOTES:  # it is rated once the revisions are known
        return measurements[:1]
    usable = [each for each in measurements if each.estimate and not each.is_added]
    is_named = wanted and find_metric(wanted, [usable[0].metric])
    return usable[:1] if is_named else usable


def _members(run: Run, groups: Groups, history: History) -> tuple[str, ...]:
    placed = (history.placements.get(leaf.run_id) for leaf in groups.leaves(run))
    return tuple(sorted({each.revision.revision_id for each in placed if each}))


def _in_order(cohorts: list[Cohort], history: History) -> list[Cohort]:
    member_versions = {}
    if any(cohort.founder.member_revisions for cohort in cohorts):
        member_versions = {each.revision_id: each.benchmark_version for each in history.revisions}

    def order(cohort: Cohort) -> tuple[object, ...]:
        members = (member_versions[member] for member in cohort.founder.member_revisions)
        of_members = max(map(version_order, members), default=())
        began = min(run.age for run in cohort.shaping_runs)
        return cohort.is_experiment, version_order(_version(cohort)), of_members, began

    return sorted(cohorts, key=order)


def _claim(benchmark: str, cohort: Cohort) -> Claim:
    founder = cohort.founder
    items = founder.run.item_set_hash if _has_all_items(cohort) else None
    scorer = cohort.scorer or cohort.headline.metric
    content_id = fingerprint(benchmark, founder.run.reader, cohort.facets, scorer, items)
    placed_by_date = {run.run_id for run in cohort.ambiguous}
    ranks = {run_id: (run_id in placed_by_date, *rank) for run_id, rank in cohort.ranks.items()}
    return Claim(content_id, ranks)


def _record(
    cohorts: list[Cohort], namings: list[Naming], parents: Mapping[str, str], history: History
) -> None:
    variants = _variants(cohorts)
    lines = [(each.founder.run.reader, name) for each, name in zip(cohorts, variants, strict=True)]
    models: dict[Line, set[str]] = defaultdict(set)
    for cohort, line in zip(cohorts, lines, strict=True):
        models[line] |= {str(run.model) for run in cohort.runs if not run.is_experiment}
    newest = _newest(cohorts, lines, models)
    for at, cohort in enumerate(cohorts):
        revision = _revision(
            cohort,
            namings[at],
            position=at + 1,
            variant=variants[at],
            is_newest=at == newest,
            all_models=set() if cohort.is_experiment else models[lines[at]],
            parents=parents,
        )
        history.revisions.append(revision)
        ambiguous = {run.run_id for run in cohort.ambiguous}
        for run_id, headline in cohort.headlines.items():
            history.placements[run_id] = Placement(revision, headline, run_id in ambiguous)


def _variants(cohorts: Sequence[Cohort]) -> list[str | None]:
    """Other task arguments make a variant: the same name, with a history of its own.

    It is None where the task ran with its defaults.
    """
    named: list[tuple[Configuration, str | None]] = []
    variants: dict[int, str | None] = {}
    tasks = [(task, at) for at, cohort in enumerate(cohorts) for task in cohort.tasks]
    # An argument can be passed with its default value, so the barest call names the variant.
    for task, at in sorted(tasks, key=lambda pair: (len(pair[0].passed_arguments), pair[1])):
        if at not in variants:
            alike = (name for known, name in named if _is_same_variant(known, task))
            variants[at] = next(alike, _arguments(task))
            named.append((task, variants[at]))
    # A run whose settings were never stored is not known to differ from the barest.
    barest = {task.format: name for task, name in reversed(named)}
    return [
        variants.get(at, barest.get(cohort.founder.run.reader)) for at, cohort in enumerate(cohorts)
    ]


def _is_same_variant(one: Configuration, other: Configuration) -> bool:
    return one.format == other.format and not argument_changes(one, other)


def _arguments(task: Configuration) -> str | None:
    passed = (f"{key.partition('.')[2] or key}={task.task[key]}" for key in task.passed_arguments)
    return ", ".join(passed) or None


def _newest(
    cohorts: list[Cohort], lines: list[Line], models: Mapping[Line, set[str]]
) -> int | None:
    """Of two implementations or variants neither is newer. The one with more models stands."""

    def standing(at: int) -> tuple[int, bool, int, int]:
        line = lines[at]
        is_default = line[1] is None
        # A further variant must not take the name from one that has as many models.
        return len(models[line]), is_default, 0 if is_default else -lines.index(line), at

    eligible = (at for at, cohort in enumerate(cohorts) if not cohort.is_experiment)
    return max(eligible, key=standing, default=None)


def _version(cohort: Cohort) -> str | None:
    versions = (run.metadata.benchmark_version for run in cohort.shaping_runs)
    return next((version for version in versions if version), None)


def _has_all_items(cohort: Cohort) -> bool:
    run = cohort.founder.run
    is_size_unstated = run.logged.n_dataset is None and run.n_items >= (run.logged.n_planned or 1)
    return cohort.founder.has_all_items or (is_size_unstated and not run.logged.may_be_any_subset)


def _revision(
    cohort: Cohort,
    naming: Naming,
    *,
    position: int,
    variant: str | None,
    is_newest: bool,
    all_models: set[str],
    parents: Mapping[str, str],
) -> Revision:
    founder = cohort.founder
    runs = cohort.shaping_runs
    models = {str(run.model) for run in runs}
    stated = [run.logged.n_dataset for run in runs if run.logged.n_dataset]
    seen = [max(run.n_items, run.logged.n_planned or 0) for run in runs]
    witnesses = {
        context: Witness(run.run_id, run.logged.prompts_vary)
        for context, run in cohort.witnesses.items()
    }
    item_runs = [founder.run] if founder.has_all_items else list(cohort.item_sets.values())
    prompt = _text(cohort, "prompt")
    parent_groups = (parents[run.run_id] for run in cohort.runs if run.run_id in parents)
    return Revision(
        revision_id=naming.revision_id,
        former_ids=naming.former_ids,
        benchmark=str(founder.run.benchmark),
        benchmark_version=_version(cohort),
        implementation=founder.run.reader,
        position=position,
        is_newest=is_newest,
        n_items=max(stated or seen) or None,
        n_runs=len(cohort.runs),
        n_models=len(models),
        first_run_at=cohort.first_run_at,
        metric=cohort.headline.metric,
        prompt=prompt,
        scorer=cohort.scorer,
        scorer_version=_text(cohort, "scorer_version"),
        prompt_hash=prompt and hash_text(prompt),
        scorer_hash=cohort.scorer and hash_text(cohort.scorer),
        item_set_hash=founder.run.item_set_hash if _has_all_items(cohort) else None,
        has_all_items=_has_all_items(cohort),
        item_run_ids=[run.run_id for run in item_runs if run.n_items],
        member_revision_ids=list(founder.member_revisions),
        parent_group=next(parent_groups, None),
        missing_models=sorted(all_models - models),
        variant=variant,
        is_experiment=cohort.is_experiment,
        configuration=cohort.tasks[0].as_json() if cohort.tasks else None,
        prompt_runs=msgspec.json.encode(witnesses).decode() if witnesses else None,
    )


def _text(cohort: Cohort, facet: str) -> str | None:
    return str(cohort.facets[facet]) if facet in cohort.facets else None
