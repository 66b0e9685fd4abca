"""The opening: what changed, which differences are real, and what cannot be told yet."""

from collections.abc import Iterator
from dataclasses import dataclass

from scorelake.analysis.diagnosis.standing import current_scores
from scorelake.analysis.drift.sentences import about_drift
from scorelake.analysis.index.sentences import about_inversion
from scorelake.analysis.wording import amount, count, listing, span
from scorelake.report.contents import Sections
from scorelake.report.material import Material
from scorelake.report.sections.comparisons import Succession
from scorelake.report.sections.leaderboards import Standings

MOST_NAMES = 4
MOST_REGRESSIONS = 2
DECIDED = ("better", "worse", "equivalent")


@dataclass(frozen=True)
class Statement:
    text: str
    section: str | None = None
    """The id of the section that has the evidence."""


@dataclass(frozen=True)
class Brief:
    headlines: list[str]
    changed: list[Statement]
    real: list[Statement]
    open: list[Statement]


def brief(material: Material, sections: Sections) -> Brief:
    return Brief(
        headlines=_headlines(material, sections),
        changed=list(_changed(sections)),
        real=list(_real(sections)),
        open=list(_open(sections)),
    )


def _headlines(material: Material, sections: Sections) -> list[str]:
    size = sections.provenance.size
    if size.n_models == size.n_benchmarks == 1:
        for (score,) in current_scores(material.tables, "true").values():
            interval = span(score.ci_low, score.ci_high, score.is_fraction)
            return [
                f"{score.model} scores {amount(score.value, score.is_fraction)} on "
                f"{score.benchmark}"
                + (f", with a 95% interval of {interval}." if interval else ".")
            ]
    if not size.n_runs:
        return ["This snapshot holds no runs."]
    return [each.lead for each in sections.standings] or ["No index ranks these models."]


def _changed(sections: Sections) -> Iterator[Statement]:
    if since_last := sections.provenance.since_last:
        yield Statement(since_last)
    if sections.audit.revisions:
        yield Statement(about_drift(sections.audit), "drift" if sections.drift else None)
    if sections.moves and sections.moves.largest.delta:
        yield Statement(f"The largest move: {sections.moves.largest.summary}", "moves")
    for history in sections.rank_histories:
        if history.summary:
            yield Statement(f"The index {history.name} was revised. {history.summary}", "ranks")
    for standings in sections.standings:
        if standings.warning:
            yield Statement(standings.warning, "leaderboard")


def _real(sections: Sections) -> Iterator[Statement]:
    for standings in sections.standings:
        yield from _settled_ranks(standings)
    for succession in sections.successions.shown:
        yield from _settled_changes(succession)
    for inversions in sections.inversions:
        established = [row for row in inversions.rows if row.is_established]
        if established:
            yield Statement(about_inversion(established[0]), "inversions")
    if sections.tracks and sections.tracks.is_any_held_back:
        yield Statement(sections.tracks.summary, "tracks")


def _open(sections: Sections) -> Iterator[Statement]:
    if sections.provenance.size.n_models == 1:
        yield Statement("How this model compares: there is no other in the lake.")
    for standings in sections.standings:
        yield from _open_ranks(standings)
    for succession in sections.successions.shown:
        yield from _open_changes(succession)
    steps = sections.audit.main_steps
    unmeasured = dict.fromkeys(step.benchmark for step in steps if not step.n_anchor_models)
    if unmeasured:
        yield Statement(
            f"What the changes to {listing(unmeasured, MOST_NAMES)} did to scores: no model ran "
            "both before and after. Rerun one to measure it.",
            "drift",
        )
    if flagged := sections.problems.contamination:
        yield Statement(f"Whether test items have leaked. {flagged}", "problems")


def _settled_ranks(standings: Standings) -> Iterator[Statement]:
    ranked, label = standings.ranked, standings.label
    behind = [score.model for score in ranked if (score.rank_low or 1) > 1]
    if behind and ranked[0].rank_high == 1:
        yield Statement(
            f"{ranked[0].model} is ahead of every other ranked model on {label}.", "leaderboard"
        )
    elif behind:
        who = listing(behind) if len(behind) <= MOST_NAMES else count(len(behind), "model")
        verb = "is" if len(behind) == 1 else "are"
        yield Statement(
            f"{who} {verb} out of the running for first place on {label}.", "leaderboard"
        )


def _open_ranks(standings: Standings) -> Iterator[Statement]:
    ranked, label = standings.ranked, standings.label
    contenders = [score.model for score in ranked if score.rank_low == 1]
    unmeasured = [score.model for score in ranked if score.rank_low is None]
    if len(contenders) > 1:
        yield Statement(
            f"Which of {listing(contenders, MOST_NAMES)} is first on {label}: the runs do not "
            "rule out any of them.",
            "leaderboard",
        )
    if unmeasured and len(ranked) > 1:
        whose = "any" if len(unmeasured) == len(ranked) else f"{len(unmeasured):,}"
        yield Statement(
            f"Whether {whose} of the ranks on {label} would hold on other items: the scores come "
            "without their items, item counts or standard errors.",
            "leaderboard",
        )
    if standings.unranked:
        names = listing((score.model for score in standings.unranked), MOST_NAMES)
        yield Statement(
            f"Where {names} would rank on {label}: scores that it needs are missing.", "leaderboard"
        )


def _settled_changes(succession: Succession) -> Iterator[Statement]:
    for row in succession.on_indices:
        if row.verdict in DECIDED:
            yield Statement(row.summary, "successors")
    worse = [row for row in succession.rows if row.verdict == "worse"]
    for verdict, words in zip(DECIDED, ("better than", "worse than", "equivalent to"), strict=True):
        names = [row.benchmark for row in succession.rows if row.verdict == verdict]
        if verdict == "worse" and len(worse) <= MOST_REGRESSIONS:
            yield from (Statement(row.summary, "successors") for row in worse)
        elif names:
            where = listing(names, MOST_NAMES)
            text = f"{succession.new} is {words} {succession.old} on {where}."
            yield Statement(text, "successors")


def _open_changes(succession: Succession) -> Iterator[Statement]:
    for row in succession.on_indices:
        if row.verdict not in DECIDED:
            yield Statement(row.summary, "successors")
    names = [row.benchmark for row in succession.rows if row.verdict not in DECIDED]
    if names:
        yield Statement(
            f"Whether {succession.new} is better than {succession.old} on "
            f"{listing(names, MOST_NAMES)}.",
            "successors",
        )
