"""An index for reading: its leaderboard, one model's arithmetic, and a revision's split."""

from collections.abc import Sequence

from scorelake.analysis.index.leaderboard import IndexScore
from scorelake.analysis.index.revisions import IndexRevision
from scorelake.analysis.index.sentences import about_leader, about_revision
from scorelake.analysis.index.views import Arithmetic, Leaderboard
from scorelake.analysis.wording import amount, count, listing
from scorelake.cli.terminal import UNKNOWN, heading, interval, say, shown, table
from scorelake.stats.revisions import FACTORS

MOST_UNRANKED_SHOWN = 10


def show_leaderboard(board: Leaderboard, top: int | None, is_reweighted: bool = False) -> None:
    is_fraction = board.definition.method != "latent"
    ranked = [score for score in board.scores if score.rank]
    unranked = [score for score in board.scores if not score.rank]
    label = board.definition.label + (" with these weights" if is_reweighted else "")
    say(about_leader(label, ranked, is_fraction))
    if board.undeclared_edit:
        say(f"Warning: {board.undeclared_edit}")
    if ranked:
        say()
        _show_ranked(ranked[:top], is_fraction)
    if top is not None and len(ranked) > top:
        say(f"and {len(ranked) - top:,} more; --top 0 shows all", first="  ")
    if any(score.is_renormalised for score in ranked[:top]):
        say("* averages only the components that the model has", first="  ")
    if any(score.n_partial_runs for score in ranked[:top]):
        partial = listing(score.model for score in ranked[:top] if score.n_partial_runs)
        say(f"Some scores of {partial} come from a subset of the items.", first="  ")
    if unranked:
        heading(f"Not ranked: {count(len(unranked), 'model')}")
        rows = [
            [
                score.model,
                f"{score.coverage:.0%}",
                interval(score.value_min, score.value_max),
                listing(score.missing_components, 3),
            ]
            for score in unranked[:MOST_UNRANKED_SHOWN]
        ]
        table(["model", "coverage", "could be", "lacks"], rows, indent="  ")


def _show_ranked(scores: Sequence[IndexScore], is_fraction: bool) -> None:
    columns = {
        "rank": [str(score.rank) for score in scores],
        "model": [score.model for score in scores],
        "index": [shown(s.value, is_fraction) + "*" * s.is_renormalised for s in scores],
        "95% interval": [interval(score.ci_low, score.ci_high, is_fraction) for score in scores],
        "rank range": [f"{s.rank_low} to {s.rank_high}" if s.rank_low else UNKNOWN for s in scores],
        "coverage": [f"{score.coverage:.0%}" for score in scores],
        "published": [shown(score.published_value, is_fraction) for score in scores],
    }
    telling = {name: cells for name, cells in columns.items() if {*cells} - {UNKNOWN, "100%"}}
    table(list(telling), list(zip(*telling.values(), strict=True)), indent="  ")


def show_arithmetic(found: Arithmetic) -> None:
    score, label = found.score, found.definition.label
    is_latent = found.definition.method == "latent"
    if score.value is None:
        say(
            f"{score.model} is not ranked on {label}: it lacks {listing(score.missing_components)}."
        )
    else:
        value = shown(score.value, not is_latent)
        say(f"{score.model} scores {value} on {label}, and ranks {score.rank}.")
    say()
    last = ["residual"] if is_latent else ["weight", "adds"]
    rows = [
        [
            each.component,
            f"{each.raw_value:.6g}",
            each.formula,
            shown(each.normalised),
            *(
                [shown(each.fit_residual, signed=True)]
                if is_latent
                else [f"{each.weight or 0:.2%}", f"{100 * (each.contribution or 0):.4f}"]
            ),
        ]
        for each in found.contributions
    ]
    if score.value is not None and not is_latent:
        rows.append(["index", "", "", "", "100.00%", f"{100 * score.value:.4f}"])
    table(["component", "raw x", "scaled by", "points", *last], rows, indent="  ")
    if score.residual is not None:
        published = shown(score.published_value, not is_latent)
        say(f"Published: {published}, a residual of {amount(score.residual, not is_latent, True)}.")
    if score.value_min is not None:
        say(f"With the missing scores it could be {interval(score.value_min, score.value_max)}.")


def show_revisions(rows: Sequence[IndexRevision], top: int | None) -> None:
    split = [row for row in rows if row.note is None]
    if split:
        say(about_revision(split))
        say()
        cells = [
            [row.model, shown(row.old_value), shown(row.new_value), shown(row.change, signed=True)]
            + [shown(getattr(row, f"{name}_effect"), signed=True) for name in FACTORS]
            for row in split[:top]
        ]
        headers = ["model", "old", "new", "change", "members", "weights", "scaling", "version"]
        table(headers, cells, indent="  ")
    unsplit = [row for row in rows if row.note]
    if unsplit:
        heading(f"Not identifiable: {count(len(unsplit), 'model')}")
        for row in unsplit[:MOST_UNRANKED_SHOWN]:
            say(f"{row.model}: {row.note}", first="  - ")
