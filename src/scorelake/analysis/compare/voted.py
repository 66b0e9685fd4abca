"""Two models whose scores rest on the same votes, and so are never independent."""

from dataclasses import replace

from scorelake.analysis.changes import Change
from scorelake.analysis.compare.conditions import REVISION
from scorelake.analysis.compare.facts import Analysis, Counts, Meeting, Terms, what_changed
from scorelake.analysis.differences import gap_in_a_poll, model_changes
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.rows import ModelScore
from scorelake.readers.votes import RATING
from scorelake.stats.effects import NO_EFFECT, Effect
from scorelake.stats.votes import lead, lead_implied_by

FEWEST_PROMPTS = 10
"""Where two models met on fewer, their votes against other models tell more."""


def analyse_votes(evidence: Evidence, old: ModelScore, new: ModelScore) -> Analysis:
    """Of the scores as they stand. Those of two polls have no common origin."""
    is_one_poll = old.poll is not None and old.poll == new.poll
    unjudged = Analysis(
        old=old,
        new=new,
        what_changed=what_changed(bool(model_changes(old, new)), not is_one_poll),
        changes=[] if is_one_poll else [Change(REVISION, old.revision_id, new.revision_id)],
        paired_by="none",
        terms=Terms(),
        counts=Counts(),
        method="not_identifiable",
        evidence=evidence,
        meeting=Meeting("other_polls"),
    )
    if not is_one_poll:
        return unjudged
    votes = evidence.poll(new).between(new.name, old.name)
    meeting = Meeting(
        "ratings" if new.metric == RATING else "win_rates",
        n_wins=int((votes.value > 0.5).sum()),
        n_ties=int((votes.value == 0.5).sum()),
        n_losses=int((votes.value < 0.5).sum()),
        n_prompts=votes.n_prompts,
    )
    return _judged(replace(unjudged, meeting=meeting), gap_in_a_poll(evidence, old, new))


def head_to_head(analysis: Analysis) -> Analysis:
    """Win rates against all rivals give way to those against each other, which add up to 1."""
    old, new, meeting = analysis.old, analysis.new, analysis.meeting
    if meeting is None or meeting.judged_by != "win_rates":
        return analysis
    poll = analysis.evidence.poll(new)
    votes, gap = poll.between(new.name, old.name), poll.gap(old.name, new.name)
    has_third_parties = gap is not None and poll.ratings.is_rated.sum() > 2
    meeting = replace(meeting, gap=gap if has_third_parties else None)
    if meeting.gap and votes.n_prompts < FEWEST_PROMPTS:
        effect, meeting = lead_implied_by(meeting.gap), replace(meeting, judged_by="implied")
    elif len(votes):
        found = lead(votes)
        effect, meeting = found.effect, replace(meeting, judged_by="direct")
        if effect.n_moved == 0:  # replies that tie are not the same replies
            effect = replace(effect, n_moved=None)
        counts = Counts(n_common=votes.n_pairs, n_wins=found.wins, n_losses=found.losses)
        analysis = replace(analysis, counts=counts)
    else:
        unmet = replace(meeting, judged_by="unconnected")
        return replace(analysis, terms=Terms(), method="not_identifiable", meeting=unmet)
    old, new = (
        replace(side, value=(1 + sign * effect.value) / 2) for side, sign in ((old, -1), (new, 1))
    )
    return _judged(replace(analysis, old=old, new=new, meeting=meeting), effect)


def _judged(analysis: Analysis, effect: Effect) -> Analysis:
    terms = Terms(
        **dict.fromkeys(("removed", "added", "edited", "setup"), NO_EFFECT),
        **dict.fromkeys(("delta", "common", "model", "model_old", "model_new", "judged"), effect),
    )
    return replace(analysis, terms=terms, method="votes", paired_by="id")
