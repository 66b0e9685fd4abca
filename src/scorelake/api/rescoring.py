"""Scores stored replies again, keeps the verdicts as logs in the project, and builds."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from scorelake import __version__
from scorelake.analysis.itemwise.texts import Texts
from scorelake.analysis.names import known_benchmark
from scorelake.analysis.rescoring.own_scorers import own_scorer
from scorelake.analysis.rescoring.runs import Graded, grade_run, runs_named, with_replies_of
from scorelake.analysis.rescoring.scorers import BUILT_IN, MATH, Scorer, math_scorer
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.scoring.metrics import is_rescored
from scorelake.analysis.scoring.rescored_replies import current_replies_ids
from scorelake.api.building import build
from scorelake.api.lake import File, Lake
from scorelake.errors import LogError, QueryError, suggest
from scorelake.lake.project import RESCORINGS_FOLDER
from scorelake.lake.whole_files import write_whole
from scorelake.readers.files import LogFile
from scorelake.readers.formats.rescoring import FORMAT, RescoringLog
from scorelake.results.rescorings import Rescoring, rescoring_of
from scorelake.sentences.rescoring import to_restore, why_not_rescored

METRIC_NAME = re.compile(r"\w[\w.:-]{0,99}")


def rescore(
    models: File | Sequence[File],
    *,
    benchmark: str,
    scorer: str,
    metric: str | None = None,
    project: File = ".",
    progress: Callable[[str], None] = lambda message: None,
) -> Rescoring:
    """Applies one scorer to the replies of these models, run ids or logs, and builds.

    `scorer` is `choice`, `yes-no`, `number`, `exact`, `math` or `module:function`. Each run gains a
    metric of that name, or of the name `metric`. After an error nothing has been written.
    """
    given = [models] if isinstance(models, str | os.PathLike) else models
    typed = [os.fspath(each) for each in given]
    if not typed:
        raise QueryError("There is no model to rescore.", fix="Name at least one.")
    with Lake(project) as lake, _scorer_named(scorer, lake.project.root) as chosen:
        metric = metric or chosen.name
        benchmark = known_benchmark(lake.tables, benchmark)
        named = {each: runs_named(lake.tables, lake.project, each, benchmark) for each in typed}
        graded = _graded(lake, named, chosen, metric, progress)
        logs = _logs(lake, [each for each in graded if not each.obstacle], chosen, metric)
    n_changed = sum(_keep(path, log) for path, log in logs.items())
    report = build(project, progress=progress)
    with Lake(project, report.snapshot_number) as lake:
        runs = list({run.run_ids[0]: run for own in named.values() for run in own}.values())
        return rescoring_of(lake.tables, runs, graded, chosen, metric, n_changed > 0, report)


def _scorer_named(typed: str, root: Path) -> AbstractContextManager[Scorer]:
    if ":" in typed:
        return own_scorer(typed, root)
    if typed == MATH:
        return nullcontext(math_scorer())
    if typed not in BUILT_IN:
        fix = suggest(typed, [*BUILT_IN, MATH, "module:function"], "scorers")
        raise QueryError(f"There is no scorer {typed!r}.", fix=fix)
    return nullcontext(BUILT_IN[typed])


def _graded(
    lake: Lake,
    named: dict[str, list[ModelScore]],
    scorer: Scorer,
    metric: str,
    progress: Callable[[str], None],
) -> list[Graded]:
    """A run that cannot be scored is passed over, unless that leaves a name with none."""
    graded: dict[str, Graded] = {}
    texts = Texts(lake.project, lake.tables)
    for typed, runs in named.items():
        progress(f"Scoring the replies of {typed}")
        own = {each.run_ids[0]: each for run in runs for each in with_replies_of(lake.tables, run)}
        _require_free_name(lake, metric, [*own, *(run.run_ids[0] for run in runs)])
        for run_id, run in own.items():
            if run_id not in graded:
                graded[run_id] = grade_run(lake.tables, texts, run, scorer)
            if texts.lost:
                raise QueryError(*to_restore(run, list(texts.lost)))
        if all(graded[run_id].obstacle for run_id in own):
            raise QueryError(why_not_rescored(graded[next(iter(own))], scorer.name))
    return list(graded.values())


def _require_free_name(lake: Lake, metric: str, run_ids: list[str]) -> None:
    if not METRIC_NAME.fullmatch(metric):
        fix = "Give --metric a short name of letters, digits, hyphens and full stops."
        raise QueryError(f"{metric!r} cannot be the name of a metric.", fix=fix)
    query = """
        select model, metric, scorer from scores
        where lower(metric) = lower($metric) and run_id in (select unnest($run_ids::varchar[]))
    """
    namesakes = lake.tables.execute(query, {"metric": metric, "run_ids": run_ids}).fetchall()
    for model, name, scorer in namesakes:
        # Names that differ only in case would share a file on some systems.
        if name != metric or not is_rescored(scorer):
            fix = "Give the new one another name, with --metric NAME."
            raise QueryError(f"A run of {model} already has a metric {name!r}.", fix=fix)


def _logs(
    lake: Lake, graded: list[Graded], scorer: Scorer, metric: str
) -> dict[Path, RescoringLog]:
    run_ids = [each.run.run_ids[0] for each in graded]
    replies = current_replies_ids(lake.tables, run_ids)
    checksums = dict(lake.tables.execute("select run_id, source_sha256 from runs").fetchall())
    folder = lake.project.root / RESCORINGS_FOLDER
    return {
        folder / f"{run_id}-{metric.replace(':', '+')}.json": RescoringLog(
            format=FORMAT,
            model=each.run.model,
            benchmark=each.run.benchmark,
            metric=metric,
            scorer=scorer.name,
            scorer_version=scorer.version,
            scorelake_version=__version__,
            rescored_at=datetime.now(UTC).isoformat(timespec="seconds"),
            log=each.run.source_paths[0],
            log_sha256=checksums[run_id],
            replies_id=replies[run_id],
            attempts=each.verdicts,
        )
        for run_id, each in zip(run_ids, graded, strict=True)
    }


def _keep(path: Path, log: RescoringLog) -> bool:
    """Whether it was written. A file with the same verdicts stays, and keeps its date."""
    with suppress(OSError, LogError):
        if LogFile(path).read_json(RescoringLog).own_id == log.own_id:
            return False
    write_whole(path, msgspec.json.encode(log) + b"\n")
    return True
