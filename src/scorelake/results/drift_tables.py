"""The tables of drift, with their changes, alerts and findings in words."""

from typing import NamedTuple

from scorelake.analysis.drift.alerts import Sign, UnstableRepeat
from scorelake.analysis.drift.derive import derive_drift
from scorelake.analysis.drift.restatements import Restated
from scorelake.analysis.rows import Alert
from scorelake.lake.draft import Draft, Rows
from scorelake.lake.staged import Table
from scorelake.lake.tables import Tables
from scorelake.results.shifts import shift_rows
from scorelake.schemas import Finding
from scorelake.sentences.drift import about_undeclared
from scorelake.sentences.drift_findings import about_sign, both_scores, step_in_words


class DriftTables(NamedTuple):
    model_scores: Table
    run_noise: Table
    drift: Rows
    restatements: Rows
    drift_alerts: Rows
    drift_findings: Rows
    current_scores: Rows
    shifts: Rows


def drift_tables(draft: Draft, tables: Tables) -> DriftTables:
    found = derive_drift(draft, tables)
    steps = list(map(step_in_words, found.steps))
    findings = [each.as_finding(about_sign(each)) for each in (*found.signs, *found.mismatches)]
    findings += [
        Finding(kind="undeclared_drift", benchmark=step.benchmark, message=about_undeclared(step))
        for step in steps
        if step.is_undeclared
    ]
    shifts = list(shift_rows(found.shifts))
    findings += (each.as_finding() for each in shifts)
    return DriftTables(
        model_scores=found.model_scores,
        run_noise=found.run_noise,
        drift=steps,
        restatements=found.restatements,
        drift_alerts=list(map(_alert, found.signs)),
        drift_findings=findings,
        current_scores=Table("current_scores", {}),
        shifts=shifts,
    )


def _alert(sign: Sign) -> Alert:
    return Alert(
        kind=sign.kind,
        is_undeclared=sign.is_undeclared,
        message=about_sign(sign),
        benchmark=sign.benchmark,
        model=sign.model,
        source_path=sign.source_path,
        run_id=sign.run_id,
        scores=both_scores(sign) if isinstance(sign, UnstableRepeat) else None,
        event_id=sign.scores[0].event_id if isinstance(sign, Restated) else None,
    )
