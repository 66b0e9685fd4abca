"""Derives the tables of this package."""

from collections.abc import Iterator

from scorelake.analysis.diagnosis.answer_keys import check_answer_keys
from scorelake.analysis.diagnosis.contamination import declared_twins, find_signals
from scorelake.analysis.diagnosis.health import find_health
from scorelake.analysis.diagnosis.reliability import find_reliability
from scorelake.analysis.diagnosis.sensitivity import find_sensitivity
from scorelake.analysis.diagnosis.tracks import find_track_gaps
from scorelake.analysis.evidence import Evidence
from scorelake.errors import suggest
from scorelake.lake.draft import Draft
from scorelake.schemas import Finding, Severity


def derive_diagnosis(draft: Draft) -> None:
    evidence = Evidence(draft.tables)
    draft.put("track_gaps", find_track_gaps(evidence))
    draft.put("harness_sensitivity", find_sensitivity(evidence))
    draft.put("reliability", find_reliability(evidence))
    draft.put("contamination_signals", find_signals(evidence))
    keys = check_answer_keys(draft.tables)
    draft.put("suspect_items", keys.suspects)
    draft.put("benchmark_health", find_health(evidence, keys))
    draft.findings += _missing_twins(evidence)


def _missing_twins(evidence: Evidence) -> Iterator[Finding]:
    for twin in declared_twins(evidence.tables.settings):
        if twin.benchmark in evidence.histories and twin.name not in evidence.histories:
            yield Finding(
                kind="missing_twin",
                severity=Severity.WARNING,
                benchmark=twin.benchmark,
                message=f"The settings name {twin.name!r} as a twin of {twin.benchmark}, and the "
                f"lake has no score on it. {suggest(twin.name, evidence.histories, 'benchmarks')}",
            )
