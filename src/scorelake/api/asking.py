"""Words a question about two scores so that, pasted, it arrives at the same two."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from scorelake.analysis.compare.sides import Scope, Subject, choose_one_pair
from scorelake.analysis.rows import ModelScore
from scorelake.errors import QueryError
from scorelake.lake.history import find_snapshot
from scorelake.readers.commands import flags_for
from scorelake.sentences.pasting import Asking

if TYPE_CHECKING:
    from scorelake.api.sides import Sides

OPTIONS = ("benchmark", "old_version", "new_version", "metric")


def asking_about(sides: "Sides", old: ModelScore, new: ModelScore) -> Asking | None:
    """None where no arguments lead to them, as for a gate's choice among pooled runs."""
    for before, after, scope in _ways_to_ask(sides, old, new):
        try:
            found = choose_one_pair(sides.evidence, before, after, scope)
        except QueryError:
            continue
        if list(map(_identity, found)) == [_identity(old), _identity(new)]:
            return asking_as(sides, before, after, scope)
    return None


def asking_as(sides: "Sides", old: Subject, new: Subject, scope: Scope) -> Asking:
    options = {name: getattr(scope, name) for name in OPTIONS}
    options["project"] = sides.project.folder_to_name
    if sides.as_of is not None:
        asked, newest = (find_snapshot(sides.project.store, each) for each in (sides.as_of, None))
        options["as_of"] = str(asked.number) if asked.number != newest.number else None
    return Asking(old.typed, new.typed, flags_for(**options))


def _ways_to_ask(
    sides: "Sides", old: ModelScore, new: ModelScore
) -> Iterator[tuple[Subject, Subject, Scope]]:
    """The plainest first. A gate and an index choose their scores by rules of their own."""
    typed = Scope() if sides.scope.index else sides.scope
    metric = typed.metric or (None if old.is_headline and new.is_headline else new.metric)
    plain = Scope(new.benchmark, None, typed.old_version, typed.new_version, metric)
    yield sides.old, sides.new, plain
    versions = replace(plain, old_version=old.revision_id, new_version=new.revision_id)
    yield sides.old, sides.new, versions
    yield _by_run(sides.old, old), _by_run(sides.new, new), plain
    yield _by_run(sides.old, old), _by_run(sides.new, new), versions


def _by_run(subject: Subject, score: ModelScore) -> Subject:
    if subject.model is None or len(score.run_ids) > 1:
        return subject
    return Subject(score.run_ids[0], run_ids=(score.run_ids[0],))


def _identity(score: ModelScore) -> tuple[str, list[str]]:
    return score.metric, sorted(score.run_ids)
