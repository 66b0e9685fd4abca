"""Log files and folders as the sides of a comparison, read into a throw-away snapshot."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from scorelake.analysis.compare.sides import Subject, subject_named
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.names import known_benchmark
from scorelake.analysis.scoring.listing import list_runs, sharing_replies, with_recency
from scorelake.analysis.scoring.rescored_replies import IS_ADDED
from scorelake.analysis.scoring.rescorings import store_joined_readings
from scorelake.errors import LogError, QueryError
from scorelake.lake.draft import Draft
from scorelake.lake.history import AsOf, find_snapshot
from scorelake.lake.ingest.intake import REFUSED, Intake, take_in
from scorelake.lake.ingest.owners import benchmarks_in, owner_of
from scorelake.lake.ingest.scan import Logs, Sources
from scorelake.lake.project import OWN_SOURCES, Project
from scorelake.lake.snapshots import Contents
from scorelake.lake.store import Store
from scorelake.lake.tables import Tables, start_engine
from scorelake.results.drift_tables import drift_tables
from scorelake.results.scoring import scoring_tables
from scorelake.schemas import Finding, table_names
from scorelake.wording import count, listing

MOST_MODELS_NAMED = 12


@dataclass(frozen=True)
class _Run:
    run_id: str
    model: str | None
    benchmark: str | None


@dataclass(frozen=True)
class LooseLogs:
    evidence: Evidence
    run_ids: Mapping[str, tuple[str, ...]]
    """By the path as it was typed."""
    unread: list[str]
    store: Store

    def subjects(self, old: str, new: str, benchmark: str | None) -> tuple[Subject, Subject]:
        """Of logs with several models, the one that the benchmark or the other side leaves."""
        runs = {typed: self._runs(typed) for typed in (old, new)}
        if benchmark:
            wanted = known_benchmark(self.evidence.tables, benchmark)
            runs = {typed: _of_models_on({wanted}, each) for typed, each in runs.items()}
        return (
            self._subject(old, _settled(runs[old], runs[new])),
            self._subject(new, _settled(runs[new], runs[old])),
        )

    def _runs(self, typed: str) -> list[_Run]:
        side = Subject(typed, run_ids=self.run_ids.get(typed, ()))
        if typed not in self.run_ids:
            side = subject_named(self.evidence, typed)
        of_model = "model = $model and ($step::bigint is null or step = $step)"
        source = f"runs where {of_model} or run_id in (select unnest($ids::varchar[]))"
        named = {"model": side.model, "step": side.step, "ids": list(side.run_ids)}
        return self.evidence.tables.fetch(_Run, source, **named)

    def _subject(self, typed: str, runs: list[_Run]) -> Subject:
        if typed not in self.run_ids:
            return subject_named(self.evidence, typed)
        models = sorted(_models(runs))
        if len(models) > 1:
            raise QueryError(
                f"{typed} holds several models: {listing(models, MOST_MODELS_NAMED)}.",
                fix="Name one model's own file or folder, or build the logs into a lake and "
                "compare two models by name.",
            )
        return Subject(typed, run_ids=tuple(sorted(run.run_id for run in runs)))


def _settled(runs: list[_Run], others: list[_Run]) -> list[_Run]:
    """Logs that take in the other side stand for the rest. Otherwise a model meets itself."""
    rest = [run for run in runs if run not in others]
    if rest and set(others) <= set(runs):
        runs = rest
    if len(_models(runs)) < 2 or len(_models(others)) != 1:
        return runs
    is_apart = set(others).isdisjoint(runs)
    candidates = _of_models_on({run.benchmark for run in others}, rest)
    same = [run for run in candidates if run.model in _models(others)]
    return same if same and is_apart else candidates


def _of_models_on(benchmarks: set[str | None], runs: list[_Run]) -> list[_Run]:
    """All the runs of the models that ran one of these, or of every model if none did."""
    models = {run.model for run in runs if run.benchmark in benchmarks}
    return [run for run in runs if run.model in models] or runs


def _models(runs: Sequence[_Run]) -> set[str]:
    return {run.model for run in runs if run.model}


@contextmanager
def read_loose_logs(
    project: Project, as_of: AsOf, paths: Mapping[str, Path], is_alone: bool
) -> Iterator[LooseLogs]:
    """Logs that are compared alone take only the project's settings, if there is a project."""
    parent = None if is_alone else find_snapshot(project.store, as_of)
    if parent:
        wanted = parent.contents
    elif as_of is None:
        wanted = Contents(project.read_settings())
    else:
        wanted = Contents(find_snapshot(project.store, as_of).contents.settings)
    limits = wanted.settings.limits
    roots = {
        typed: path if path.is_dir() else owner_of(path, limits) for typed, path in paths.items()
    }
    with (
        TemporaryDirectory() as folder,
        (store := Store(Path(folder))).locked(),
        start_engine() as engine,
        Draft(store, parent, wanted.settings, engine, parent_store=project.store) as draft,
    ):
        sources = Sources(project, wanted.settings)
        added = (project.root / name for name in OWN_SOURCES if is_alone)
        paths_to_read = [*roots.values(), *filter(Path.is_dir, added)]
        intake = take_in(draft, Logs(sources, paths_to_read, only_extra=True))
        tables = draft.over(*map(draft.inherited, table_names()), index_files=wanted.indices)
        for table in (intake.source_files, intake.logged_runs, intake.logged_attempts):
            draft.add(table, to=tables)
        run_ids, unread = {}, []
        for typed, root in roots.items():
            own = [each for path, each in intake.reading_ids.items() if path.is_relative_to(root)]
            problems = _findings_under(root, project, intake.findings)
            if not own:
                raise _no_logs(root, project, problems)
            is_part = root != paths[typed]
            benchmarks = benchmarks_in(paths[typed], root, limits) if is_part else set()
            run_ids[typed] = _run_ids(tables, own, benchmarks)
            unread += _about_refusals(typed, problems)
        named = {run_id for ids in run_ids.values() for run_id in ids}
        _derive(draft, tables, intake, None if is_alone else named)
        yield LooseLogs(Evidence(tables), run_ids, unread, store)


def _derive(draft: Draft, tables: Tables, intake: Intake, sides: set[str] | None) -> None:
    """The tables that a comparison reads, as a build derives them."""
    runs = list_runs(tables)
    if sides is None or not sides.isdisjoint(sharing_replies(runs.filter(~IS_ADDED))["run_id"]):
        # Joined with another scoring of its replies, a log would have no score of its own.
        first = pl.when(IS_ADDED).then("first_run_id").otherwise("run_id")
        runs = with_recency(runs.with_columns(first_run_id=first))
    joined_runs, joined_attempts = store_joined_readings(draft.store, tables, runs)
    draft.add(intake.logged_runs.plus(joined_runs), to=tables)
    draft.add(intake.logged_attempts.plus(joined_attempts), to=tables)
    draft.add(draft.write("current_runs", runs), to=tables)
    for derive in (scoring_tables, drift_tables):
        for name, rows in derive(draft, tables)._asdict().items():
            draft.add(draft.write(name, rows), to=tables)


def _run_ids(tables: Tables, readings: list[str], benchmarks: set[str | None]) -> tuple[str, ...]:
    """Those on the benchmarks, or else all."""
    query = """
        select distinct run_id, run ->> 'benchmark' from logged_runs
        where reading_id in (select unnest($readings::varchar[]))
    """
    found = tables.execute(query, {"readings": readings}).fetchall()
    chosen = tuple(run_id for run_id, benchmark in found if benchmark in benchmarks)
    return chosen or tuple(run_id for run_id, _ in found)


def _findings_under(root: Path, project: Project, findings: Sequence[Finding]) -> list[Finding]:
    return [
        each
        for each in findings
        if each.source_path and project.locate(each.source_path).is_relative_to(root)
    ]


def _no_logs(root: Path, project: Project, problems: Sequence[Finding]) -> LogError:
    if root.is_file():
        return LogError(
            problems[0].message if problems else "is part of another log.", project.show(root)
        )
    refusals = (each.message for each in problems if each.kind == REFUSED)
    return LogError("holds no log that can be read.", project.show(root), next(refusals, None))


def _about_refusals(typed: str, problems: Sequence[Finding]) -> list[str]:
    refused = [each for each in problems if each.kind == REFUSED]
    if not refused:
        return []
    names = listing(Path(str(each.source_path)).name for each in refused)
    return [
        f"Left out of {typed}: {count(len(refused), 'file')} that could not be read ({names}). "
        f"{refused[0].message}"
    ]
