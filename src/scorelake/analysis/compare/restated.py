"""The restatements that lie between two figures from tables or boards."""

from datetime import date
from math import fsum

from msgspec import Struct

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.rows import ModelScore, Restatement


class RestatedBetween(Struct, frozen=True):
    first_date: date | None
    date: date | None
    """That of the last of them."""
    n_models: int
    mean_shift: float
    is_own: bool
    """Whether the two figures are one model's, whose score is among them."""
    is_general: bool
    """Whether they reached most of the benchmark's models, which no change to one model could."""


def restated_between(
    evidence: Evidence, old: ModelScore, new: ModelScore
) -> RestatedBetween | None:
    if old.revision_id != new.revision_id:
        return None
    known = evidence.restatements.get(new.benchmark, [])
    if not (old.is_from_table and new.is_from_table):
        known = [each for each in known if each.board]
    found = _of_that_step(known, old, new) or _by_date(known, old, new)
    if not found:
        return None
    models, days = {each.model for each in found}, [each.date for each in found if each.date]
    return RestatedBetween(
        first_date=min(days, default=None),
        date=max(days, default=None),
        n_models=len(models),
        mean_shift=fsum(each.new_value - each.old_value for each in found) / len(models),
        is_own=old.model == new.model and new.model in models,
        is_general=len(models) > max(1, evidence.revisions[new.revision_id].n_models / 2),
    )


def _of_that_step(known: list[Restatement], old: ModelScore, new: ModelScore) -> list[Restatement]:
    runs = old.run_ids[0], new.run_ids[0]
    own = next((each for each in known if (each.old_run_id, each.new_run_id) == runs), None)
    return [each for each in known if own and each.event == own.event]


def _by_date(known: list[Restatement], old: ModelScore, new: ModelScore) -> list[Restatement]:
    """The rows of one file stand side by side, whatever their dates."""
    if old.source_paths == new.source_paths or not (old.started_at and new.started_at):
        return []
    if not (old.is_from_table and new.is_from_table):
        return []
    first, last = sorted((old.started_at.date(), new.started_at.date()))
    return [each for each in known if each.date and first < each.date <= last]
