"""An index's leaderboard, for reading."""

from collections.abc import Mapping, Sequence

from scorelake.analysis.index.leaderboard import IndexScore, Leaderboard
from scorelake.analysis.index.narrowing import fact_columns
from scorelake.cli.rows import print_rows, say_how_many_more
from scorelake.cli.terminal import (
    UNKNOWN,
    complain,
    heading,
    interval,
    say,
    show_commands,
    shown,
    table,
)
from scorelake.readers.commands import command_line, flags_for
from scorelake.schemas import contract
from scorelake.sentences.facts import about_unknown, fact_text
from scorelake.sentences.leaderboards import (
    about_day,
    about_leader,
    about_make_up,
    about_setup,
    footnotes,
    steps_of,
)
from scorelake.wording import count, listing

MOST_RANKED_SHOWN = 100
MOST_UNRANKED_SHOWN = 10


def show_leaderboard(board: Leaderboard, top: int | None = MOST_RANKED_SHOWN) -> None:
    ranked, unranked = board.ranked, board.unranked
    say(about_leader(board))
    if board.undeclared_edit:
        say(f"Warning: {board.undeclared_edit}")
    left_out = (*about_day(board), *about_unknown(board), *about_setup(board, top))
    for note in (*left_out, *about_make_up(board)):
        say(note)
    if ranked:
        say()
        _show_ranked(ranked[:top], board.is_fraction, _fact_cells(board, ranked[:top]))
    say_how_many_more(ranked, top)
    for note in footnotes(board, top):
        say(note, first="  ")
    if unranked:
        heading(f"Not ranked: {count(len(unranked), 'model')}")
        rows = [
            [
                score.model,
                f"{score.coverage:.0%}",
                shown(score.partial_value),
                interval(score.value_min, score.value_max),
                listing(score.missing_components, 3),
            ]
            for score in unranked[:MOST_UNRANKED_SHOWN]
        ]
        table(["model", "coverage", "on that", "could be", "lacks"], rows, indent="  ")
    if unranked and not ranked and not board.setup:
        say("To see the arithmetic:")
        flags = flags_for(model=unranked[0].model)
        show_commands([command_line("index", [board.definition.label], flags)])


def print_leaderboard(board: Leaderboard, top: int | None, output: str) -> None:
    """What was left out goes to standard error, so that the rows stay data."""
    notes = [*about_day(board), *about_unknown(board), *about_setup(board, top)]
    if board.setup or notes:
        complain(" ".join([f"On {board.label}.", *notes]))
    names, facts = [*contract("index_scores").columns], fact_columns(board)
    rows = (
        [*(getattr(score, name) for name in names), *stated]
        for score, *stated in zip(board.scores, *facts.values(), strict=True)
    )
    print_rows(output, [*names, *facts], rows)


def _fact_cells(board: Leaderboard, scores: Sequence[IndexScore]) -> dict[str, list[str]]:
    """Without those that the conditions make the same for all."""
    if board.narrowing is None:
        return {}
    conditions = board.narrowing.conditions
    fixed = {each.fact for each in conditions if each.has_one_answer}
    bounds = [value for each in conditions for value in each.values]
    return {
        name: [fact_text(stated[score.model], bounds) for score in scores]
        for name, stated in board.narrowing.facts.items()
        if name not in fixed
    }


def _show_ranked(
    scores: Sequence[IndexScore], is_fraction: bool, facts: Mapping[str, list[str]]
) -> None:
    columns = {
        "rank": [str(score.rank) for score in scores],
        "model": [score.model for score in scores],
        "step": [steps_of(score) or UNKNOWN for score in scores],
        "index": [shown(s.value, is_fraction) + "*" * s.is_renormalised for s in scores],
        "95% interval": [interval(score.ci_low, score.ci_high, is_fraction) for score in scores],
        "rank range": [f"{s.rank_low} to {s.rank_high}" if s.rank_low else UNKNOWN for s in scores],
        "coverage": [f"{score.coverage:.0%}" for score in scores],
        "published": [shown(score.published_value, is_fraction) for score in scores],
    }
    telling = {name: cells for name, cells in columns.items() if {*cells} - {UNKNOWN, "100%"}}
    rows = list(zip(*telling.values(), *facts.values(), strict=True))
    table([*telling, *facts], rows, indent="  ")
