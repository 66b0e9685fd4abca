"""What `gate` returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from scorelake.analysis.compare.verdicts import Judged
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.gate.checks import Check, Ruling
from scorelake.analysis.gate.gate import GateFacts, commands_to_settle
from scorelake.results.comparisons import Comparison, Lead, Offer, comparison_of, lines_of
from scorelake.sentences.compare.declines import describe_several_declines
from scorelake.sentences.compare.gate import (
    about_the_rules,
    describe_reason,
    describe_way_on,
    summarise_gate,
)
from scorelake.sentences.compare.phrases import folded
from scorelake.sentences.compare.rescored import describe_rescored
from scorelake.sentences.compare.summary import summarise


@dataclass(frozen=True, kw_only=True)
class GateCheck:
    benchmark: str
    outcome: Ruling
    change: float | None = None
    """What is being released, like for like: new minus old."""
    low: float | None = None
    high: float | None = None
    max_drop: float | None = None
    reason: str
    next_step: str | None = None
    next_commands: list[str] = field(default_factory=list)
    comparison: Comparison | None = None
    """None for a suite's average, and where the candidate has no score."""
    slice: list[str] | None = None
    """Each FIELD=VALUE of `where`."""


@dataclass(frozen=True)
class Gate:
    outcome: Ruling
    summary: str
    checks: list[GateCheck]
    notes: list[str]
    commands: list[str] = field(default_factory=list)
    """Those of the checks that block."""
    leads: list[Lead] = field(default_factory=list)
    """For the benchmarks that fail."""


def gate_of(
    evidence: Evidence, facts: GateFacts, unread: Sequence[str], offers: Mapping[str, Offer]
) -> Gate:
    """`unread` warns of files that were left out of a side."""
    checks = [_check_of(evidence, facts, each, offers.get(each.benchmark)) for each in facts.checks]
    pairs = zip(checks, facts.checks, strict=True)
    blocking = [each for each, own in pairs if each.outcome != "pass" and not own.is_excused]
    blocking.sort(key=lambda check: check.outcome != "fail")
    rows = [check.comparison for check in checks if check.comparison]
    notes = [
        *unread,
        *folded((c.benchmark, f"{c.reason}. {c.next_step or ''}".strip()) for c in blocking),
        *about_the_rules(facts),
        *folded((row.benchmark, warning) for row in rows for warning in row.warnings),
        *_summaries([check.judged for check in facts.checks if check.judged]),
    ]
    commands = dict.fromkeys(command for check in blocking for command in check.next_commands)
    return Gate(facts.outcome, summarise_gate(facts), checks, notes, list(commands))


def _summaries(judged: Sequence[Judged]) -> Iterator[str]:
    """Of the comparisons that have more to say than the table. Declines get one sentence in all."""
    declines = {e.row.benchmark: e.analysis.declines for e in judged if e.analysis.declines}
    for each in judged:
        tells_declines = len(declines) == 1 and each.row.benchmark in declines
        is_adjusted = each.analysis.rescored or each.row.n_labels
        if tells_declines or is_adjusted or each.row.did_conditions_change:
            said = (summarise(each, tells_declines), describe_rescored(each.analysis))
            yield " ".join(filter(None, said))
    if len(declines) > 1:
        yield describe_several_declines(declines)


def _check_of(evidence: Evidence, facts: GateFacts, check: Check, offer: Offer | None) -> GateCheck:
    commands, change = commands_to_settle(evidence, facts, check), check.change
    step, lines = describe_way_on(check, commands), lines_of(commands)
    if offer:
        step, lines = offer.before(step, lines)
    return GateCheck(
        benchmark=check.benchmark,
        outcome=check.outcome,
        change=change.value if change else None,
        low=change.low if change else None,
        high=change.high if change else None,
        max_drop=check.limit,
        reason=describe_reason(check, facts.asked),
        next_step=step,
        next_commands=lines,
        comparison=comparison_of(check.judged) if check.judged else None,
        slice=list(facts.asked.slice) or None,
    )
