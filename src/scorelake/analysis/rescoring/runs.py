"""Finds the runs that `rescore` is asked for, and scores their replies."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import structs

from scorelake.analysis.evidence import run_scores
from scorelake.analysis.itemwise.texts import Texts
from scorelake.analysis.itemwise.unlisted import why_no_items
from scorelake.analysis.names import model_named
from scorelake.analysis.rescoring.scorers import Grade, Scorer
from scorelake.analysis.rows import ModelScore
from scorelake.errors import QueryError
from scorelake.lake.ingest.owners import owner_of
from scorelake.lake.project import Project
from scorelake.lake.tables import Tables
from scorelake.readers.formats.rescoring import Verdict, kept_answer
from scorelake.schemas import AttemptText, Outcome

Obstacle = Literal["no_items", "no_mean", "no_replies", "several_replies", "no_keys", "not_judged"]

FAILURES = (Outcome.ERROR, Outcome.TIMEOUT, Outcome.TRUNCATED)
HEADLINES = "is_headline and run_ids[1] in (select unnest($run_ids::varchar[]))"
ATTEMPTS = "attempts where run_id = $run_id and metric = $metric order by item_id, attempt"
MEMBERS = """
    select member_run_id from group_members where run_id = $run_id
    union
    select run_id from runs
    where parent_group = $benchmark and source_path = $path and model = $model and not is_group
"""


@dataclass(frozen=True)
class StoredAttempt:
    item_id: str
    attempt: int
    value: float | None
    outcome: str


@dataclass(frozen=True)
class Graded:
    run: ModelScore
    """Its headline."""
    verdicts: list[Verdict]
    obstacle: Obstacle | None = None
    """Why none of its replies could be scored."""
    unread_key: str | None = None
    """One of those on which the scorer gave no verdict."""


def runs_named(tables: Tables, project: Project, typed: str, benchmark: str) -> list[ModelScore]:
    """The headlines of a model's runs, of one run, or of the runs in a file or folder."""
    name = tables.settings.model_aliases().get(typed, typed)
    run_ids = tables.column("select run_id from runs where $name in (model, run_id)", name=name)
    run_ids = run_ids or (_held_at(tables, project, Path(typed)) if typed else [])
    if not run_ids and os.path.exists(typed):
        fix = "Take it in first, with `scorelake build PATH`."
        raise QueryError("holds no run that is in the lake.", typed, fix)
    if not run_ids:
        model, step, _ = model_named(tables, typed)
        of_step = "select run_id from runs where model = $model and step = $step"
        run_ids = tables.column(of_step, model=model, step=step)
    on_it = f"{HEADLINES} and benchmark = $benchmark"
    if found := run_scores(tables, on_it, run_ids=run_ids, benchmark=benchmark):
        return found
    raise QueryError(f"{typed} has no score on {benchmark}.")


def with_replies_of(tables: Tables, run: ModelScore) -> list[ModelScore]:
    """The run itself, or for a group its members."""
    if not run.is_group:
        return [run]
    group = {"benchmark": run.benchmark, "path": run.source_paths[0], "model": run.model}
    members = tables.column(MEMBERS, run_id=run.run_ids[0], **group)
    return run_scores(tables, HEADLINES, run_ids=members) or [run]


def stored_attempts(tables: Tables, run_id: str, metric: str | None) -> list[StoredAttempt]:
    return tables.fetch(StoredAttempt, ATTEMPTS, run_id=run_id, metric=metric)


def grade_run(tables: Tables, texts: Texts, run: ModelScore, scorer: Scorer) -> Graded:
    """Where a log is lost, `texts` says so, and the verdicts are worth nothing."""
    if run.is_group or not run.has_items:
        return Graded(run, [], "no_mean" if why_no_items(tables, run) == "no_mean" else "no_items")
    attempts = stored_attempts(tables, run.run_ids[0], run.metric)
    found = texts.of(run.run_ids[0], run.metric, {(a.item_id, a.attempt) for a in attempts})
    verdicts, unread_key = [], None
    obstacles: Counter[Obstacle] = Counter()
    for each in attempts:
        text = found.get((each.item_id, each.attempt), AttemptText())
        try:
            verdict = _verdict(each, text, scorer)
        except QueryError as error:
            where = f"item {each.item_id} of {run.model} on {run.benchmark}"
            raise QueryError(error.what, where, error.fix) from error.__cause__
        if isinstance(verdict, str):
            obstacles[verdict] += 1
            unread_key = unread_key or (text.target if verdict == "not_judged" else None)
            verdict = Verdict(each.item_id, each.attempt, outcome=Outcome.UNSCORED)
        verdicts.append(verdict)
    if obstacles["several_replies"]:  # the others are those on which the model did not waver
        return Graded(run, [], "several_replies")
    if any(each.value is not None for each in verdicts):
        return Graded(run, verdicts, unread_key=unread_key)
    commonest: Obstacle = obstacles.most_common(1)[0][0] if obstacles else "no_replies"
    return Graded(run, [], commonest, unread_key)


def _verdict(stored: StoredAttempt, text: AttemptText, scorer: Scorer) -> Verdict | Obstacle:
    """An attempt that failed or was struck out stays so, whatever it had written by then."""
    outcome = Outcome(stored.outcome)
    has_failed = outcome in FAILURES and (stored.value is None or text.reply is None)
    if has_failed or outcome is Outcome.UNSCORED:
        return Verdict(stored.item_id, stored.attempt, outcome=outcome)
    if text.reply is None:
        return "no_replies"
    if text.is_one_of_several:
        return "several_replies"
    if scorer.needs_a_key and not (text.target or "").strip():
        return "no_keys"
    grade = _best_grade(scorer, text.reply, text)
    if grade is None:
        return "not_judged"
    if outcome not in FAILURES:
        outcome = Outcome.UNPARSED if grade.answer == "" else Outcome.SCORED
    answer = kept_answer(grade.answer, text)
    return Verdict(stored.item_id, stored.attempt, float(grade.value), outcome, answer)


def _best_grade(scorer: Scorer, reply: str, text: AttemptText) -> Grade | None:
    by_key = (text, *(structs.replace(text, target=key) for key in text.other_targets))
    grades = filter(None, (scorer.grade(reply, each) for each in by_key))
    return max(grades, key=lambda grade: grade.value, default=None)


def _held_at(tables: Tables, project: Project, typed: Path) -> list[str]:
    """Whether or not the logs are still there."""
    root = Path(os.path.abspath(typed))
    if root.is_file():
        root = owner_of(root, tables.settings.limits)
    root = Path(os.path.realpath(root))
    held = "select source_path, list(run_id) from runs group by source_path"
    return [
        run_id
        for path, run_ids in tables.execute(held).fetchall()
        if Path(os.path.realpath(project.locate(path))).is_relative_to(root)
        for run_id in run_ids
    ]
