"""The answer of `check`."""

from dataclasses import dataclass

from scorelake.analysis.gaps import FieldTally, Fill, field_tallies, fills
from scorelake.errors import QueryError, suggest
from scorelake.lake.project import Project
from scorelake.lake.tables import Tables
from scorelake.schemas import Finding, finding_kinds


@dataclass(frozen=True)
class CheckReport:
    kind: str | None
    findings: list[Finding]
    """The worst first."""
    completeness: list[FieldTally] | None = None
    fills: list[Fill] | None = None


def check_report(
    tables: Tables, project: Project, kind: str | None, completeness: bool
) -> CheckReport:
    """A plug-in reader's kinds are known only by the findings that it raised."""
    findings = tables.fetch(Finding, "findings")
    known = {*finding_kinds(), *(each.kind for each in findings)}
    if kind and kind not in known:
        fix = suggest(kind, known, "kinds")
        raise QueryError(f"There is no kind of finding called {kind!r}.", fix=fix)
    chosen = [each for each in findings if kind in (None, each.kind)]
    if not completeness:
        return CheckReport(kind, chosen)
    return CheckReport(kind, chosen, field_tallies(tables), fills(tables, project))
