"""What `compare` and `gate` say of the items behind a change. None of it is stored."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scorelake.analysis.compare.explaining import (
    Workload,
    has_moved_items,
    is_beyond_noise,
    largest_changes,
    workload_of,
)
from scorelake.analysis.compare.facts import Analysis
from scorelake.api.asking import asking_about
from scorelake.results.comparisons import Lead
from scorelake.sentences.pasting import Asking

if TYPE_CHECKING:
    from scorelake.api.sides import Sides


def leads_of(sides: "Sides", analyses: Sequence[Analysis], is_of_several: bool) -> list[Lead]:
    """An index stands for its components. Of several benchmarks, the largest changes are taken."""
    candidates = [each for whole in analyses for each in whole.components or [whole]]
    chosen = largest_changes(candidates) if len(candidates) > 1 else candidates
    leads, spent = [], Workload()
    for analysis in filter(has_moved_items, chosen):
        asking = asking_about(sides, analysis.old, analysis.new)
        lead = Lead(analysis.new.benchmark, None, _listing(analysis, asking))
        is_wanted = is_beyond_noise(analysis) and not analysis.asked.slice
        scores = analysis.old, analysis.new
        work = workload_of(analysis.evidence, scores, sides.project) if is_wanted else None
        if work and (spent + work).is_light:
            spent += work
            lead = _looked_into(sides, analysis, asking, is_of_several)
        elif work and asking:
            lead = Lead(lead.benchmark, None, [asking.breakdown(), *lead.commands])
        leads.append(lead)
    return leads


def _listing(analysis: Analysis, asking: Asking | None) -> list[str]:
    common = analysis.terms.common
    gain = common.value * analysis.new.direction if common else 0.0
    way = "gained" if gain > 0 else "lost"
    show = way if is_beyond_noise(analysis) else "changed"
    return [asking.items(show, analysis.asked.slice)] if asking else []


def _looked_into(
    sides: "Sides", analysis: Analysis, asking: Asking | None, is_of_several: bool
) -> Lead:
    from scorelake.analysis.breakdown.breakdown import break_down  # only text needs the readers
    from scorelake.analysis.itemwise.pairs import ItemPairs
    from scorelake.results.breakdowns import breakdown_of, example_of
    from scorelake.sentences.breakdown import lead_under
    from scorelake.sentences.items import why_replies_went_unread

    pairs = ItemPairs(sides.evidence, sides.texts, analysis.old, analysis.new)
    facts = break_down(sides.evidence, pairs, analysis)
    commands = _listing(analysis, asking)
    if asking and facts.parts.notable:
        commands = [] if is_of_several else [asking.breakdown()]
        commands.append(example_of(facts, facts.parts.notable[0], asking))
    said = lead_under(analysis, facts, is_of_several)
    if said and facts.lost_files:
        said = f"{said} {why_replies_went_unread(facts.lost_files[0])}"
    breakdown = breakdown_of(facts, asking, sides.unread) if asking else None
    return Lead(analysis.new.benchmark, said, commands, breakdown)
