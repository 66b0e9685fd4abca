"""Resolves the names that people type, or says which they may have meant."""

from contextlib import suppress
from typing import NamedTuple

from scorelake.analysis.rows import Revision
from scorelake.analysis.versions import version_key
from scorelake.errors import QueryError, suggest
from scorelake.lake.tables import Tables
from scorelake.readers.step_names import step_in_revision, step_of_number
from scorelake.wording import checkpoint_name, listing

BEST = "best"
N_NEAREST_STEPS = 4
NAMED_RUNS = "runs where status <> 'withdrawn' and model is not null"
LAST_LISTING = """
    select runs.board, date, (
        select arg_max(model, edition) from edition_changes
        where change = 'renamed' and old_model = $model
    )
    from runs inner join edition_runs using (run_id)
    where model = $model and is_outdated
    order by edition desc limit 1
"""


class NamedModel(NamedTuple):
    model: str
    step: int | None = None
    """None for the checkpoint that counts, which is that of the highest step."""
    is_best: bool = False

    @property
    def name(self) -> str:
        return checkpoint_name(self.model, self.step)


def known_benchmark(tables: Tables, typed: str) -> str:
    name = tables.settings.benchmark_aliases().get(typed, typed)
    known = tables.column("select distinct benchmark from benchmark_revisions")
    if name not in known:
        fix = suggest(typed, known, "benchmarks")
        raise QueryError(f"The lake has no benchmark {typed!r}.", fix=fix)
    return name


def model_named(
    tables: Tables, typed: str, allows_best: bool = False, allows_outdated: bool = False
) -> NamedModel:
    """MODEL, MODEL@STEP, MODEL@best, or a checkpoint as its log names it. A name may hold an @."""
    aliases = tables.settings.model_aliases()
    known = tables.column("select distinct model from model_scores")
    if (name := aliases.get(typed, typed)) in known:
        return NamedModel(name)
    for board, day, successor in tables.execute(LAST_LISTING, {"model": name}).fetchall():
        if allows_outdated:
            return NamedModel(name)
        fix = f"For an earlier edition: scorelake index --on {day}" if day else None
        raise QueryError(
            f"The latest edition of {board} has no score for {name}.",
            fix=f"It was renamed {successor}." if successor else fix,
        )
    return _checkpoint_named(tables, typed, known, allows_best)


def predecessors(tables: Tables) -> dict[str, NamedModel]:
    """By model, what it `succeeds`. A name that means nothing here is left as it is."""
    aliases, found = tables.settings.model_aliases(), {}
    declared = {name: e.succeeds for name, e in tables.settings.models.items() if e.succeeds}
    known = tables.column("select distinct model from runs") if declared else []
    for name, typed in declared.items():
        found[name] = NamedModel(aliases.get(typed, typed))
        if found[name].model not in known:
            with suppress(QueryError):
                found[name] = _checkpoint_named(tables, typed, list(filter(None, known)), False)
    return found


def _checkpoint_named(
    tables: Tables, typed: str, known: list[str], allows_best: bool
) -> NamedModel:
    aliases = tables.settings.model_aliases()
    as_logged = f"select distinct model, step from {NAMED_RUNS} and logged_model = $name"
    found = tables.execute(as_logged, {"name": typed.rstrip("/")}).fetchall()
    if len(found) == 1 and found[0][1] is not None:
        return NamedModel(*found[0])
    name, _, suffix = typed.rpartition("@")
    if (model := aliases.get(name, name)) not in known:
        raise QueryError(f"The lake has no model {typed!r}.", fix=suggest(typed, known, "models"))
    return _checkpoint_of(tables, model, suffix, allows_best)


def _checkpoint_of(tables: Tables, model: str, typed: str, allows_best: bool) -> NamedModel:
    of_model = f"select distinct step from {NAMED_RUNS} and model = $model and step is not null"
    steps = sorted(tables.column(of_model, model=model))
    if not steps:
        fix = f"Leave out @{typed}, or give the steps with `from_path` or `set:` in the settings."
        raise QueryError(f"No run of {model} has a step.", fix=fix)
    if typed.lower() == BEST:
        if allows_best:
            return NamedModel(model, is_best=True)
        what = f"This question cannot allow for {model}@{typed} having been picked as the best."
        raise QueryError(what, fix="Name the step, or use `compare`, `gate` or `explain`.")
    in_revision = step_in_revision(typed)
    step = in_revision.step if in_revision else step_of_number(typed)
    if step is None:
        fix = f"Write a step such as {model}@{steps[-1]}."
        if allows_best:
            fix = f"Write a step such as {model}@{steps[-1]}, or {model}@{BEST}."
        raise QueryError(f"{typed!r} is no step of {model}.", fix=fix)
    if step not in steps:
        nearest = sorted(sorted(steps, key=lambda each: abs(each - step))[:N_NEAREST_STEPS])
        fix = f"The nearest that it has: {listing(map(str, nearest), N_NEAREST_STEPS)}."
        raise QueryError(f"{model} has no run at step {step}.", fix=fix)
    return NamedModel(model, step)


def known_model(tables: Tables, typed: str) -> str:
    """For a table that is worked out only for the checkpoints that count."""
    model, step, _ = model_named(tables, typed)
    counting = "select distinct step from model_scores where model = $model and is_chosen"
    if step is not None and tables.column(counting, model=model) != [step]:
        what = f"This is worked out only for the highest step of {model} on each benchmark."
        raise QueryError(what, fix=f"Name {model} without a step.")
    return model


def revisions_named(history: list[Revision], version: str) -> list[Revision]:
    """A declared version can cover several revisions. A revision id names exactly one."""
    return [
        revision
        for revision in history
        if version in revision.ids
        or version_key(version) == version_key(revision.benchmark_version)
    ]
