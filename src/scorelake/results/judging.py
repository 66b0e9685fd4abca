"""What `judge` returns."""

from dataclasses import dataclass

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.judging.standings import Standing, judge, unbuilt_reviews
from scorelake.lake.project import Project
from scorelake.sentences.judging import judge_notes, labels_to_add, summarise_judge, why_refused
from scorelake.wording import listing


@dataclass(frozen=True, kw_only=True)
class CorrectedScore:
    model: str
    judge_value: float
    value: float | None
    """The score that people would give. None where the labels cannot correct the judge's."""
    ci_low: float | None
    ci_high: float | None
    n_labels: int
    """The items that have one."""
    n_items: int | None
    agreement: float | None
    too_kind: float | None
    too_harsh: float | None
    """These three add up to 1. For pass or fail, they are shares of the labelled items."""
    labels_needed: int | None
    """Further ones, for the width that was asked. None where no number would do."""
    seconds_needed: float | None
    """None where no label was timed."""
    reason: str | None
    """Why there is no `value`."""


class JudgeReport(list[CorrectedScore]):
    """The best corrected score comes first."""

    benchmark: str
    is_fraction: bool
    summary: str
    notes: list[str]
    warnings: list[str]
    """Which reviews have labels that the snapshot lacks."""


def judge_report(
    evidence: Evidence, benchmark: str, width: float | None, project: Project | None
) -> JudgeReport:
    """With a `project`, it looks for labels that are not built yet."""
    facts = judge(evidence, benchmark, width)
    found = JudgeReport(_row(each, facts.seconds) for each in facts.standings)
    found.benchmark = facts.benchmark
    found.is_fraction = facts.standings[0].labels.score.is_fraction
    found.summary = summarise_judge(facts)
    human_metric = evidence.tables.settings.benchmark(facts.benchmark).human_metric
    found.notes = list(judge_notes(facts, human_metric))
    unbuilt = unbuilt_reviews(project, evidence.tables) if project else []
    behind = f"The lake lacks the latest labels in {listing(unbuilt)}. Run `scorelake build`."
    found.warnings = [behind] if unbuilt else []
    return found


def _row(standing: Standing, seconds: float | None) -> CorrectedScore:
    labels, estimate, n_more = standing.labels, standing.estimate, labels_to_add(standing)
    return CorrectedScore(
        model=labels.score.name,
        judge_value=labels.score.value,
        value=estimate.value if estimate else None,
        ci_low=estimate.low if estimate else None,
        ci_high=estimate.high if estimate else None,
        n_labels=labels.n,
        n_items=labels.score.n_items,
        agreement=standing.agreement,
        too_kind=standing.too_kind,
        too_harsh=standing.too_harsh,
        labels_needed=n_more,
        seconds_needed=None if n_more is None or seconds is None else n_more * seconds,
        reason=why_refused(labels.refusal) if labels.refusal else None,
    )
