"""Who leads an index, and how sure that is. It loads no statistics."""

from collections.abc import Iterator

from scorelake.analysis.index.definitions import published_benchmark
from scorelake.analysis.index.lead import Claim, ClaimCode, LeadCode, lead_of
from scorelake.analysis.index.leaderboard import IndexScore, Leaderboard, Visibility
from scorelake.sentences.facts import about_narrowed, about_old_facts, among
from scorelake.sentences.uncorrected import about_uncorrected
from scorelake.wording import LEAST_SHOWN, checkpoint_name, count, listing, number

MOST_NAMES = 4
LEADS: dict[LeadCode, str] = {
    "alone": ", as the only ranked model.",
    "no_intervals": ". Some scores have no standard error, so the lead could be noise.",
    "contested": ", but {models} could be first too.",
    "partial": ", but that rests on a partial run of {models}.",
    "unlike": ", but on other components than {models}, which comes next.",
    "beyond_noise": ", beyond noise.",
    "plain": ".",
}
UNKNOWN_GAPS = "No uncertainty is known for {}, so a gap cannot be told from noise."
CLAIMS: dict[ClaimCode, tuple[str, str]] = {
    "clear_leader": (
        "A clear leader.",
        "{models} is ahead of every other ranked model on {index}.",
    ),
    "out": ("Out of the running.", "{few} cannot be first on {index}."),
    "too_close": ("Who is first on {index}?", "{models} are too close to call."),
    "none_measured": ("Are the gaps on {index} real?", UNKNOWN_GAPS.format("any model")),
    "unmeasured": ("Are the gaps on {index} real?", UNKNOWN_GAPS.format("{few}")),
    "uneven": ("Is {index} like for like?", "Only a part of it was run for {models}."),
    "unranked": (
        "Where do the others rank?",
        "Scores that {index} needs are missing for {models}.",
    ),
}


def steps_of(score: IndexScore) -> str | None:
    if score.step == score.lowest_step:
        return None if score.step is None else str(score.step)
    return f"{score.lowest_step} to {score.step}"


def entry_name(score: IndexScore) -> str:
    if score.step != score.lowest_step:
        return f"{score.model} (steps {steps_of(score)})"
    is_named = score.model.endswith(f"@{score.step}")
    return score.model if is_named else checkpoint_name(score.model, score.step)


def about_leader(board: Leaderboard) -> str:
    if opening := about_narrowed(board):
        return opening
    lead = lead_of(board)
    if lead.code == "nobody" and board.absent and board.unranked:
        return _about_part(board)
    if lead.code == "nobody" and board.narrowing:
        return f"{among(board)}none has every component of {board.label}."
    if lead.code == "nobody":
        return (
            f"No model has every component of {board.label}. Run the missing ones, or write an "
            "index file with fewer components or `missing: skip`."
        )
    first = board.ranked[0]
    value = number(first.value or 0.0, board.is_fraction, decimals=1)
    ending = LEADS[lead.code].format(models=listing(lead.models, MOST_NAMES))
    weights = "Under these weights, " if board.is_reweighted else ""
    which = among(board).replace("Of", "of", 1) if weights else among(board)
    return f"{weights}{which}{entry_name(first)} leads {board.label} with {value}{ending}"


def _about_part(board: Leaderboard) -> str:
    first = board.unranked[0]
    value = number(first.partial_value or 0.0, is_fraction=True, decimals=1)
    most = ", the highest of those with as much" if board.unranked[1:] else ""
    return (
        f"No model is ranked on {board.label}, since the lake has no runs of "
        f"{listing(board.absent, MOST_NAMES)}. {first.model} has {first.coverage:.0%} of the "
        f"weight, and scores {value} on that{most}."
    )


def about_day(board: Leaderboard) -> Iterator[str]:
    if earlier := [each for each in board.editions if each.date != board.day]:
        editions = listing(f"{each.board} of {each.date}" for each in earlier)
        yield f"The last edition by that day is {editions}."
    if board.n_undated:
        yield f"Left out, for want of a date: {count(board.n_undated, 'run')}."


def about_make_up(board: Leaderboard) -> Iterator[str]:
    if published := published_benchmark(board.definition):
        yield f"The default index is the board's own, {published}."
    if board.absent and board.ranked:
        yield f"The lake has no runs of {listing(board.absent)}, so no value includes them."
    if board.visibility:
        earlier = ""
        if board.earlier_visibility:
            version, before = board.earlier_visibility
            earlier = f" In version {version} it was {_private(before)}."
        yield f"The index's weight on private tasks is {_private(board.visibility)}.{earlier}"
    yield from about_uncorrected(board.uncorrected)


def _private(shares: Visibility) -> str:
    undeclared = 1 - shares.private_share - shares.public_share
    rest = f", with {undeclared:.1%} not declared either way" if undeclared > LEAST_SHOWN else ""
    return f"{shares.private_share:.1%}{rest}"


def about_private_change(old: Leaderboard, new: Leaderboard) -> str | None:
    if not (old.visibility and new.visibility):
        return None
    return (
        f"Its weight on private tasks was {_private(old.visibility)}, and is "
        f"{_private(new.visibility)}."
    )


def about_claim(board: Leaderboard, claim: Claim) -> tuple[str, str]:
    """Its topic and its text."""
    models = listing(claim.models, MOST_NAMES)
    few = models if len(claim.models) <= MOST_NAMES else count(len(claim.models), "model")
    name = board.definition.name
    topic, text = (e.format(index=name, models=models, few=few) for e in CLAIMS[claim.code])
    return topic, text


def about_setup(board: Leaderboard, most: int | None) -> Iterator[str]:
    if absent := [score.model for score in board.scores if not score.coverage]:
        yield f"No score under this set-up: {listing(absent, most or len(absent))}."
    if board.left_out:
        yield f"Left out of the index, since no model ran it so: {listing(board.left_out)}."


def footnotes(board: Leaderboard, most: int | None) -> Iterator[str]:
    """To a table of the first `most` models."""
    shown = board.ranked[:most]
    if any(score.is_renormalised for score in shown):
        yield "* averages only the components that the model has"
    if partial := [score.model for score in shown if score.n_partial_runs]:
        yield f"Some scores of {listing(partial)} come from a subset of the items."
    yield from about_old_facts(board, most)
