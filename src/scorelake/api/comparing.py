"""Comparisons whose sides may be log files that no lake holds."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from scorelake.analysis.compare.gate import Gate
from scorelake.analysis.compare.results import Comparison
from scorelake.analysis.compare.sides import Scope, Subject, subject_named
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.questions import answer
from scorelake.analysis.release import release
from scorelake.api.lake import Lake
from scorelake.errors import LogError, ScorelakeError
from scorelake.lake.history import AsOf, find_snapshot
from scorelake.lake.project import Project
from scorelake.lake.snapshots import Contents, Snapshot
from scorelake.lake.store import Store

Side = str | os.PathLike[str]
LOG_SUFFIXES = (".eval", ".json", ".jsonl", ".csv")


def compare(
    old: Side,
    new: Side,
    *,
    project: str | os.PathLike[str] = ".",
    as_of: AsOf = None,
    benchmark: str | None = None,
    index: str | None = None,
    old_version: str | None = None,
    new_version: str | None = None,
    metric: str | None = None,
    margin: float | None = None,
) -> list[Comparison]:
    """As `Lake.compare`, where a side may also be a log file. Nothing is stored.

    Two files are compared on their own and need no project. One file is compared within the lake.
    """
    scope = Scope(benchmark, index, old_version, new_version, metric, margin)
    sides = [os.fspath(old), os.fspath(new)]
    with _subjects(Project.at(project), as_of, sides) as (evidence, subjects):
        return answer(evidence, *subjects, scope=scope)


def gate(
    new: Side,
    *,
    baseline: Side,
    max_drop: float,
    project: str | os.PathLike[str] = ".",
    as_of: AsOf = None,
    benchmark: str | None = None,
    index: str | None = None,
) -> Gate:
    """As `Lake.gate`, where a side may also be a log file."""
    sides = [os.fspath(baseline), os.fspath(new)]
    with _subjects(Project.at(project), as_of, sides) as (evidence, (old, candidate)):
        return release(evidence, old, candidate, Scope(benchmark, index), max_drop)


@contextmanager
def _subjects(
    project: Project, as_of: AsOf, typed: list[str]
) -> Iterator[tuple[Evidence, list[Subject]]]:
    files = {each: Path(os.path.abspath(each)) for each in typed if os.path.isfile(each)}
    for each in typed:
        if os.path.isdir(each) and not _is_in_the_lake(project, as_of, each):
            fix = "Name one log file in it, or add it with `scorelake build` and name a model."
            raise LogError("is a folder.", each, fix)
        if each not in files and each.lower().endswith(LOG_SUFFIXES):
            raise LogError("is not a file.", each, "Check the path.")
    if not files:
        with Lake(project.root, as_of) as lake:
            yield lake.evidence, [subject_named(lake.evidence, each) for each in typed]
        return
    is_alone = all(each in files for each in typed)
    parent = None if is_alone else find_snapshot(project.store, as_of)
    if parent:
        wanted = parent.contents
    elif as_of is None:
        wanted = Contents(project.read_settings())
    else:
        wanted = Contents(find_snapshot(project.store, as_of).contents.settings)
    with _with_files(project, list(files.values()), parent, wanted) as (evidence, runs):
        yield (
            evidence,
            [
                Subject(each, run_ids=runs[files[each]])
                if each in files
                else subject_named(evidence, each)
                for each in typed
            ],
        )


def _is_in_the_lake(project: Project, as_of: AsOf, typed: str) -> bool:
    """A local model is often logged under the path of its folder."""
    try:
        with Lake(project.root, as_of) as lake:
            subject_named(lake.evidence, typed)
    except ScorelakeError:
        return False
    return True


@contextmanager
def _with_files(
    project: Project, paths: list[Path], parent: Snapshot | None, wanted: Contents
) -> Iterator[tuple[Evidence, dict[Path, tuple[str, ...]]]]:
    """A throw-away snapshot that holds the files, and the ids of each file's runs."""
    from scorelake.analysis.drift.derive import derive_drift
    from scorelake.analysis.scoring.derive import derive_scores
    from scorelake.lake.draft import Draft
    from scorelake.lake.ingest.intake import ingest
    from scorelake.lake.ingest.scan import Sources

    with TemporaryDirectory() as folder, (store := Store(Path(folder))).locked():
        draft = Draft(store, parent, wanted, parent_store=project.store)
        with draft.tables:
            sources = Sources(project, wanted.settings)
            intake = ingest(draft, sources, sources.list_files(paths, only_extra=True))
            for path in paths:
                if path not in intake.reading_ids:
                    shown = project.show(path)
                    reasons = (each.message for each in draft.findings if each.source_path == shown)
                    raise LogError(next(reasons, "is part of another log."), shown)
            derive_scores(draft)
            derive_drift(draft)
            evidence = Evidence(draft.tables)
            yield (
                evidence,
                {path: _runs_of(evidence, intake.reading_ids[path]) for path in paths},
            )


def _runs_of(evidence: Evidence, reading_id: str) -> tuple[str, ...]:
    query = "select run_id from logged_runs where reading_id = $reading_id"
    return tuple(evidence.tables.column(query, reading_id=reading_id))
