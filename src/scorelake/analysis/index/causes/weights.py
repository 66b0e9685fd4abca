"""Whether the weights decide the order."""

from scorelake.analysis.index.causes.case import Case, Probe
from scorelake.analysis.index.causes.remarks import FollowUp, Seen, Subject
from scorelake.lake.views import TIE_PLACES
from scorelake.stats.effects import scaled, sum_of_dependent

MODEST_REWEIGHTING = 0.25
"""Weights are a choice. An order that moving this share of them can undo may rest on it."""


def weighting(case: Case) -> Probe:
    here, there, flip = case.gap, case.other_gap, case.gap.flip
    is_inverted = there.total.value > 0
    has_other_leads = any(
        each.value > 0 for name, each in there.differences.items() if name not in here.weights
    )
    if flip is None and not (is_inverted and has_other_leads):
        return Probe(verdict="ruled_out", remarks=[Seen("leads_nowhere")])
    to_tie = [Seen("weight_to_tie", ratio=flip.moved)] if flip and flip.moved else []
    # Any other cause that strikes a heavy component makes its weight count against the trailer.
    if flip and not is_inverted:
        return Probe(
            verdict="inconclusive" if flip.moved <= MODEST_REWEIGHTING else "ruled_out",
            remarks=[Seen("trails_there_too"), *to_tie],
            steps=[FollowUp("try_weights")],
        )
    effects, shifts = {}, {}
    for name in here.weights | there.weights:
        # A component that one view lacks has no weight there, and keeps its only difference.
        differences = [gap.differences[name] for gap in (here, there) if name in gap.differences]
        is_same = differences[0] == differences[-1]
        halves = [scaled(each, 0.5) for each in differences]
        effects[name] = differences[0] if is_same else sum_of_dependent(halves)
        shifts[name] = round(here.weights.get(name, 0.0) - there.weights.get(name, 0.0), TIE_PLACES)
    is_revised = case.other_board and case.other_board.definition.name == case.board.definition.name
    return Probe(
        effect=case.board.overlaps.sum_of(effects, shifts),
        is_complete=flip is None or flip.moved > MODEST_REWEIGHTING,
        subject=Subject("new_weights" if is_revised else "weights"),
        remarks=[Seen("weights_compared"), *to_tie],
        steps=[FollowUp("try_weights")],
    )
