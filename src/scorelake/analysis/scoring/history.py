"""Every benchmark's revisions, named and put in order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scorelake.analysis.items import Items, RunItems, load_items
from scorelake.analysis.rows import Revision
from scorelake.analysis.scoring.catalog import Run
from scorelake.analysis.scoring.groups import Groups
from scorelake.analysis.scoring.measure import Measurement
from scorelake.analysis.scoring.metrics import find_metric
from scorelake.analysis.scoring.revisions import Candidate, Cohort, form_cohorts
from scorelake.analysis.versions import version_order
from scorelake.lake.tables import Tables
from scorelake.schemas import fingerprint, hash_text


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
    tables: Tables, runs: Sequence[Run], measured: Mapping[str, list[Measurement]], groups: Groups
) -> History:
    by_benchmark = defaultdict(list)
    for run in runs:
        by_benchmark[str(run.benchmark)].append(run)
    item_sets = _item_sets(tables, list(by_benchmark.values()))
    parents = groups.outermost_groups()

    history = History()
    # Groups come last: a group's revision is the revisions of its leaves.
    for benchmark in sorted(by_benchmark, key=lambda name: _has_groups(by_benchmark[name])):
        wanted = tables.settings.benchmark(benchmark).metric
        candidates = [
            Candidate(run, _headlines(measured[run.run_id], wanted), _members(run, groups, history))
            for run in by_benchmark[benchmark]
        ]
        _record(benchmark, form_cohorts(candidates, item_sets), parents, history)
    return history


def _has_groups(runs: list[Run]) -> bool:
    return any(run.logged.members for run in runs)


def _item_sets(tables: Tables, benchmarks: list[list[Run]]) -> dict[str, Items]:
    """Items are loaded only where a benchmark's runs do not all have the same ones."""
    wanted: dict[str, str] = {}
    for runs in benchmarks:
        sets = {run.item_set_hash: run.run_id for run in runs if run.item_set_hash}
        if len(sets) > 1:
            wanted |= sets
    loaded = load_items(tables, [(RunItems(run_id),) for run_id in wanted.values()])
    return dict(zip(wanted, loaded, strict=True))


def _headlines(measurements: list[Measurement], wanted: str | None) -> list[Measurement]:
    usable = [each for each in measurements if each.estimate]
    is_named = wanted and find_metric(wanted, [usable[0].metric])
    return usable[:1] if is_named else usable


def _members(run: Run, groups: Groups, history: History) -> tuple[str, ...]:
    placed = (history.placements.get(leaf.run_id) for leaf in groups.leaves(run))
    return tuple(sorted({each.revision.revision_id for each in placed if each}))


def _record(
    benchmark: str, cohorts: list[Cohort], parents: Mapping[str, str], history: History
) -> None:
    member_versions = {}
    if any(cohort.founder.member_revisions for cohort in cohorts):
        member_versions = {each.revision_id: each.benchmark_version for each in history.revisions}

    def order(cohort: Cohort) -> tuple[object, ...]:
        members = (member_versions[member] for member in cohort.founder.member_revisions)
        of_members = max(map(version_order, members), default=())
        return version_order(_version(cohort)), of_members, min(run.age for run in cohort.runs)

    cohorts = sorted(cohorts, key=order)
    models: dict[str, set[str]] = defaultdict(set)
    for cohort in cohorts:
        models[cohort.founder.run.reader] |= {str(run.model) for run in cohort.runs}
    # Of two implementations neither is newer, so the one with more models stands for the name.
    newest = max(reversed(cohorts), key=lambda cohort: len(models[cohort.founder.run.reader]))
    taken: set[str] = set()
    for position, cohort in enumerate(cohorts, start=1):
        revision = _revision(
            benchmark,
            cohort,
            revision_id=_revision_id(benchmark, cohort, taken),
            position=position,
            is_newest=cohort is newest,
            all_models=models[cohort.founder.run.reader],
            parents=parents,
        )
        history.revisions.append(revision)
        ambiguous = {run.run_id for run in cohort.ambiguous}
        for run_id, headline in cohort.headlines.items():
            history.placements[run_id] = Placement(revision, headline, run_id in ambiguous)


def _version(cohort: Cohort) -> str | None:
    versions = (run.metadata.benchmark_version for run in cohort.runs)
    return next((version for version in versions if version), None)


def _revision_id(benchmark: str, cohort: Cohort, taken: set[str]) -> str:
    """From what the revision is, so that it stays the same as runs are added."""
    founder = cohort.founder
    items = founder.run.item_set_hash if _has_all_items(cohort) else None
    scorer = cohort.scorer or cohort.headline.metric
    revision_id = fingerprint(benchmark, founder.run.reader, cohort.facets, scorer, items)
    if revision_id in taken:
        revision_id = fingerprint(revision_id, founder.run.run_id)
    taken.add(revision_id)
    return revision_id


def _has_all_items(cohort: Cohort) -> bool:
    run = cohort.founder.run
    is_size_unstated = run.logged.n_dataset is None and run.n_items >= (run.logged.n_planned or 1)
    return cohort.founder.has_all_items or (is_size_unstated and not run.logged.may_be_any_subset)


def _revision(
    benchmark: str,
    cohort: Cohort,
    *,
    revision_id: str,
    position: int,
    is_newest: bool,
    all_models: set[str],
    parents: Mapping[str, str],
) -> Revision:
    founder = cohort.founder
    models = {str(run.model) for run in cohort.runs}
    stated = [run.logged.n_dataset for run in cohort.runs if run.logged.n_dataset]
    seen = [max(run.n_items, run.logged.n_planned or 0) for run in cohort.runs]
    item_runs = [founder.run] if founder.has_all_items else list(cohort.item_sets.values())
    prompt, scorer_version = (_text(cohort, facet) for facet in ("prompt", "scorer_version"))
    return Revision(
        revision_id=revision_id,
        benchmark=benchmark,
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
        scorer_version=scorer_version,
        prompt_hash=prompt and hash_text(prompt),
        scorer_hash=cohort.scorer and hash_text(cohort.scorer),
        item_set_hash=founder.run.item_set_hash if _has_all_items(cohort) else None,
        has_all_items=_has_all_items(cohort),
        item_run_ids=[run.run_id for run in item_runs if run.n_items],
        member_revision_ids=list(founder.member_revisions),
        parent_group=next(
            (parents[run.run_id] for run in cohort.runs if run.run_id in parents), None
        ),
        missing_models=sorted(all_models - models),
    )


def _text(cohort: Cohort, facet: str) -> str | None:
    return str(cohort.facets[facet]) if facet in cohort.facets else None
