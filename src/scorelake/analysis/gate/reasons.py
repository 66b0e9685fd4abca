"""Why a check comes out as it does, and what keeps it from passing however narrow its interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from scorelake.analysis.compare.facts import Analysis, LeftOut, SideName
from scorelake.analysis.compare.next_steps import in_full, lacks_new_items
from scorelake.analysis.compare.steps import NextStep
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.set_aside import SetAside
from scorelake.schemas import Outcome

MOST_UNPARSED = 0.75
MOST_UNJUDGED = 0.5
ReasonCode = Literal[
    "ruled_out",
    "established",
    "not_ruled_out",
    "no_interval",
    "average",
    "failures",
    "partial_run",
    "earlier_step",
    "outage",
    "few_common_items",
    "unscored",
    "unparsed",
    "no_credit",
    "other_scales",
    "no_direction",
    "no_common_item",
    "selected_items",
    "no_run_under_setup",
    "confounded",
    "set_aside",
    "no_run",
    "left_out",
]


@dataclass(frozen=True)
class Reason:
    """Each code sets only the figures that it needs."""

    code: ReasonCode
    steps: Sequence[NextStep] = ()
    side: SideName = "new"
    size: float = 0.0
    """The largest drop that is still possible."""
    share: float = 0.0
    is_unseen: bool = False
    """The size lies beyond the interval: it is what these items could have missed."""
    n: int = 0
    component: Analysis | None = None
    """Where an index is judged, the component that blocks it."""
    set_aside: SetAside | None = None
    left_out: LeftOut | None = None
    like: ModelScore | None = None
    """The baseline's run, where the candidate has none."""

    @property
    def lacks_items(self) -> bool:
        return self.code in ("partial_run", "few_common_items")


def block_on_passing(analysis: Analysis, limit: float) -> Reason | None:
    """`limit` is a share of the metric's range."""
    old, new = analysis.old, analysis.new
    sides = list(reversed(analysis.sides.items()))
    for caveat in analysis.caveats:
        if caveat.code == "earlier_step" and caveat.side == "new":
            return Reason("earlier_step", n=caveat.n)
        if caveat.code == "outage" and (caveat.size * new.direction > 0) == (caveat.side == "new"):
            return Reason("outage", side=caveat.side)
    for side, score in sides:
        if score.is_partial:
            return Reason("partial_run", in_full(analysis), side, n=score.n_items or 0)
    n_common, n_items = analysis.counts.n_common or 0, new.n_items or 0
    is_mostly_new = n_common and n_items - n_common > MOST_UNJUDGED * n_items
    if is_mostly_new and analysis.terms.judged and lacks_new_items(analysis):
        return Reason("few_common_items", in_full(analysis), n=n_common)
    if reason := _unscored(analysis, limit):
        return reason
    shares = {side: analysis.evidence.outcome_shares(run, Outcome.UNPARSED) for side, run in sides}
    for side, score in sides:
        if (share := shares[side].get(score.metric, 0.0)) > MOST_UNPARSED:
            step = _to_parse_more(analysis, *shares.values())
            return Reason("unparsed", [step], side, share=share)
    if old.value == new.value == new.worst_value:
        return Reason("no_credit", [NextStep("check_scorer", analysis)])
    return None


def _unscored(analysis: Analysis, limit: float) -> Reason | None:
    """Replies that break the scorer may be the candidate's worst, and so hide a drop."""
    before, after = (
        analysis.evidence.outcome_shares(score, Outcome.UNSCORED).get(score.metric, 0.0)
        for score in (analysis.old, analysis.new)
    )
    if after - before <= limit and max(before, after) <= MOST_UNJUDGED:
        return None
    side: SideName = "new" if after >= before else "old"
    step = NextStep("mend_scorer", analysis, sides=[analysis.sides[side]])
    return Reason("unscored", [step], side, share=max(before, after))


def _to_parse_more(analysis: Analysis, one: dict[str, float], other: dict[str, float]) -> NextStep:
    """Another metric must serve both sides."""
    for metric, share in one.items():
        if max(share, other.get(metric, 1.0)) <= MOST_UNPARSED:
            return NextStep("judge_another_metric", analysis, metric=metric)
    return NextStep("mend_pattern", analysis)
