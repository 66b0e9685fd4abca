"""Tells the webhook once of each shift in a nightly series. It fails no build."""

from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING

from scorelake.analysis.evidence import Evidence
from scorelake.errors import QueryError
from scorelake.lake.build import Build
from scorelake.lake.project import Project
from scorelake.lake.snapshots import Snapshot
from scorelake.lake.store import Store
from scorelake.lake.tables import Tables
from scorelake.notices.delivery import MOST_LINES, chat_text, deliver, report_news
from scorelake.notices.webhook import Notice
from scorelake.results.shifts import ScoreShift
from scorelake.schemas import fingerprint

if TYPE_CHECKING:
    from scorelake.analysis.itemwise.texts import Texts

TOLD_SHIFTS = "told-shifts"


def report_new_shifts(build: Build) -> None:
    report_news(build, "shifts", _report_new_shifts)


def _report_new_shifts(build: Build, snapshot: Snapshot, variable: str) -> None:
    store, name = build.project.store, build.project.root.name
    told = _told(store, build.parent)
    with Tables.of(store, snapshot.contents) as tables:
        shifts = tables.fetch(ScoreShift, "shifts order by date desc, model, benchmark")
        new = [shift for shift in shifts if told.isdisjoint(_marks(shift))]
        messages = _with_breakdowns(build.project, tables, new[:MOST_LINES]) if new else []
        messages += (shift.as_finding().message for shift in new[MOST_LINES:])
    if new:
        headline = f"A nightly score shifted in {name}, snapshot {snapshot.number}."
        notice = Notice(
            event="score_shift",
            project=name,
            snapshot_id=snapshot.snapshot_id,
            messages=messages,
            text=chat_text(headline, messages, "scorelake check --kind score_shift"),
        )
        if deliver(notice, variable, build.progress):
            told.update(mark for shift in new for mark in _marks(shift))
    store.write_local(TOLD_SHIFTS, "\n".join(sorted(told)).encode())


def _marks(shift: ScoreShift) -> Iterator[str]:
    """One for each day until it was found, since a late or withdrawn log can move its date."""
    has_fallen = shift.new_value < shift.old_value
    for n_days in range((shift.found_on - shift.date).days + 1):
        day = shift.date + timedelta(n_days)
        yield fingerprint(shift.model, shift.benchmark, has_fallen, day.isoformat())


def _told(store: Store, parent: Snapshot | None) -> set[str]:
    """Without a record, the shifts from before this build count as told."""
    if (record := store.local / TOLD_SHIFTS).exists():
        return set(record.read_text().split())
    if parent is None:
        return set()
    with Tables.of(store, parent.contents) as tables:
        return {mark for shift in tables.fetch(ScoreShift, "shifts") for mark in _marks(shift)}


def _with_breakdowns(project: Project, tables: Tables, shifts: list[ScoreShift]) -> list[str]:
    from scorelake.analysis.itemwise.texts import Texts  # most builds have no shift

    evidence, texts = Evidence(tables), Texts(project, tables)
    return [_with_breakdown(evidence, texts, shift) for shift in shifts]


def _with_breakdown(evidence: Evidence, texts: "Texts", shift: ScoreShift) -> str:
    from scorelake.analysis.breakdown.breakdown import break_down
    from scorelake.analysis.itemwise.pairs import ItemPairs
    from scorelake.sentences.breakdown import lead_of

    if not shift.has_items:
        return shift.summary
    old, new = (
        evidence.scores_of_runs([run_id], shift.metric)[0]
        for run_id in (shift.old_run_id, shift.new_run_id)
    )
    try:
        pairs = ItemPairs(evidence, texts, old, new)
        lead = lead_of(break_down(evidence, pairs), names_the_change=True)
    except QueryError:  # the two nights have no item in common
        return shift.summary
    where = f" Between a night on each side: {lead}" if lead else ""
    return f"{shift.summary}{where} To see more: `{shift.breakdown_command}`"
