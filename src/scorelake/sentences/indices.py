"""An index's arithmetic, its edits, its new versions and its inversions, in words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from statistics import fmean

from scorelake.analysis.index.columns import Column, ShareBeaten
from scorelake.analysis.index.frozen import Edit
from scorelake.analysis.index.inversions import LEADERS, MISSING_COMPONENTS, Inversion
from scorelake.analysis.index.leaderboard import IndexScore, Leaderboard
from scorelake.analysis.index.revisions import Obstacle, VersionChange
from scorelake.analysis.index.setups import Condition
from scorelake.lake.recipes import Recipe
from scorelake.sentences.leaderboards import entry_name
from scorelake.stats.normalise import Elo, Linear, Logarithmic
from scorelake.wording import LEAST_SHOWN, amount, count, listing, number, span

LIKE_A_SLIP = 0.75
FACTORS = {
    "membership": "components that were added or removed",
    "weights": "the new weights",
    "normalisation": "the new scaling",
    "version": "new versions of benchmarks",
}
SURENESS = {
    True: "Both are beyond noise.",
    False: "That could be noise.",
    None: "Whether that is noise is unknown.",
}


def size(value: float, is_fraction: bool = True) -> str:
    """Of a difference, without its sign."""
    if not is_fraction:
        return number(abs(value), False, decimals=1)
    return "under 0.1 points" if abs(value) < LEAST_SHOWN else f"{100 * abs(value):.1f} points"


def formula(column: Column) -> str:
    match column.normaliser:
        case Linear(zero=0, one=1):
            text = "x"
        case Linear(zero=zero, one=one):
            text = f"(x - {zero:.6g}) / {one - zero:.6g}"
        case Logarithmic(zero=zero, one=one):
            text = f"log(x / {zero:.6g}) / log({one / zero:.6g})"
        case Elo(anchor_rating=anchor):
            text = f"chance of beating Elo {anchor:.6g}"
        case ShareBeaten(pool=pool):
            text = f"share beaten in a pool of {len(pool)}"
    return f"clip({text})" if column.leaf.rules.clip else text


def formulas(board: Leaderboard) -> dict[str, str]:
    return {name: formula(column) for name, column in board.columns.items()}


def setup_label(matches: Mapping[Condition, Sequence[str]]) -> str:
    """With each value as the logs have it."""
    labels = [
        f"{each.key}={each.value} (as {listing(logged, 4)})"
        if logged[1:]
        else f"{each.key}={logged[0]}"
        for each, logged in matches.items()
    ]
    return listing(labels, len(labels))


def about_score(board: Leaderboard, score: IndexScore) -> str:
    if score.value is None:
        lacking = listing(score.missing_components)
        return f"{entry_name(score)} is not ranked on {board.label}: it lacks {lacking}."
    value = number(score.value, board.is_fraction, decimals=1)
    return f"{entry_name(score)} scores {value} on {board.label}, and ranks {score.rank}."


def beside_score(board: Leaderboard, score: IndexScore) -> Iterator[str]:
    if score.residual is not None and score.published_value is not None:
        residual = amount(score.residual, board.is_fraction, signed=True)
        published = number(score.published_value, board.is_fraction)
        yield f"Its publisher gives {published}, which differs by {residual}."
    if bounds := span(score.value_min, score.value_max):
        yield f"With the missing scores it could be {bounds}."


def about_residual(board: Leaderboard, score: IndexScore) -> str:
    published, recomputed = (
        number(value or 0.0, board.is_fraction, decimals=6)
        for value in (score.published_value, score.value)
    )
    return (
        f"{score.model} is published at {published} on {board.label}, and its components give "
        f"{recomputed}."
    )


def about_absent(board: Leaderboard, absent: Sequence[str]) -> str:
    share = sum(board.all_weights[name] for name in absent)
    unread = board.evidence.histories.keys() - board.benchmarks
    slips = [
        f" Is {name} meant to be {near}?"
        for name in absent
        for near in get_close_matches(name, unread, n=1, cutoff=LIKE_A_SLIP)
    ]
    return (
        f"{board.label} lacks {share:.0%} of its weight, since the lake has no runs of "
        f"{listing(absent)}.{''.join(slips[:2])}"
    )


def about_rows(board: Leaderboard) -> str:
    first, *others = sorted(board.rows.chosen)
    marks = listing(f"{key}={value}" for key, value in board.rows.marks(first).items())
    which = f"the one with {marks}" if marks else "the one with the fewest settings"
    rest = f" It also reads one row each for {listing(others, 3)}." if others else ""
    return f"{first} has several rows in a table, and {board.label} reads only {which}.{rest}"


def recipe_lines(recipe: Recipe) -> list[str]:
    lines = [f"{each.full_name} at weight {each.weight:g}" for each in recipe.components]
    lines += [f"method {recipe.method}"] if recipe.method else []
    lines += [f"missing scores skipped in {name}" for name in recipe.groups_that_skip]
    lines += [f"anchor {model} at {value:g}" for model, value in recipe.anchor_models]
    lines += [f"anchor {recipe.anchor_benchmark}"] if recipe.anchor_benchmark else []
    return sorted(lines)


def about_edit(index: str, edit: Edit) -> str:
    was, now = (listing(recipe_lines(each), 4) for each in (edit.dropped, edit.added))
    parts = filter(None, [was and f"had {was}", now and f"now has {now}"])
    return (
        f"{index} was edited after snapshot {edit.snapshot_number} published it. "
        f"It {', and '.join(parts) or 'has other groups'}. "
        "Restore it, and put the edit in a new version."
    )


def about_obstacle(obstacle: Obstacle) -> str:
    return {
        "unranked": f"Not ranked in {obstacle.label}: it lacks {listing(obstacle.missing, 3)}.",
        "latent": "A latent index has no weights to split by.",
        "unscalable": "A score cannot be normalised under the other version.",
    }[obstacle.code]


def about_new_version(split: Sequence[VersionChange]) -> str:
    """Of changes that could be split."""
    means = {name: fmean(getattr(row, f"{name}_effect") for row in split) for name in FACTORS}
    total, largest = sum(means.values()), max(means, key=lambda name: abs(means[name]))
    who = f"the average of {count(len(split), 'model')}" if split[1:] else split[0].model
    steps = f"From version {split[0].old_version} to {split[0].new_version}"
    if not any(means.values()):
        return f"{steps}, nothing changed for {who}."
    part = f"{'loss' if means[largest] < 0 else 'gain'} of {size(means[largest])}"
    return (
        f"{steps}, {who} {'lost' if total < 0 else 'gained'} {size(total)}. "
        f"The largest part is a {part} from {FACTORS[largest]}."
    )


def about_inversions(found: Sequence[Inversion], n_ranked: int = 0) -> str:
    if not found:
        return "No inversions: every view puts these models in the same order."
    n_pairs = len({frozenset([each.model_a, each.model_b]) for each in found})
    n_alike = Counter(each.is_established for each in found)
    kinds = {True: "beyond noise", False: "within noise", None: "of unknown uncertainty"}
    tallies = listing(
        f"{n_alike[sure]:,} {words}" for sure, words in kinds.items() if n_alike[sure]
    )
    searched = f" Only the {LEADERS} leaders and the models in the settings were searched."
    return (
        f"The order of {count(n_pairs, 'pair')} of models depends on how you look. That makes "
        f"{count(len(found), 'inversion')}: {tallies}." + (searched if n_ranked > LEADERS else "")
    )


def about_inversion(each: Inversion) -> str:
    elsewhere = f"beats {each.model_b} on {each.n_won} of {each.n_compared} {each.other_view}"
    if each.other_gap is not None:
        lead = size(each.other_gap, each.is_other_gap_fraction)
        elsewhere = f"leads {each.model_b} by {lead} on {each.other_view}"
    cause = ""
    if each.largest_cause and each.largest_cause_effect is not None:
        is_uneven = each.largest_cause == MISSING_COMPONENTS
        where = "through components that only one has" if is_uneven else f"on {each.largest_cause}"
        loses = "It loses most" if each.kind == "majority" else "Between the two, it loses most"
        cause = f" {loses} {where}: {size(each.largest_cause_effect)}."
    return (
        f"{each.model_a} {elsewhere}, but trails by {size(each.gap, each.is_gap_fraction)} on "
        f"{each.index_name}@{each.index_version}. {SURENESS[each.is_established]}{cause}"
    )
