"""Tells a table of votes by its headings, and says who won in each of its rows."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from scorelake.errors import LogError
from scorelake.readers.formats.score_table.cells import FAILED, PASSED, is_blank, is_error, quoted
from scorelake.readers.formats.score_table.grid import Grid
from scorelake.readers.formats.score_table.header import ROWS_ABOVE_HEADER, plain_name
from scorelake.readers.formats.score_table.mapping import describes_scores
from scorelake.readers.formats.score_table.sheet import Row, Sheet
from scorelake.readers.formats.score_table.usual_names import MODELS, are_scores
from scorelake.readers.reader import VOTE_COLUMNS, TableOptions

ENDINGS = (("a", "b"), ("1", "2"), ("left", "right"), ("first", "second"))
NOUNS = ("model_{}", "{}_model", "model_{}_name", "model_name_{}", "system_{}", "player_{}")
GENERATORS = ("generator_1", "generator_2")
"""AlpacaEval's. Its judge saw them in a random order, and prefers by a number from 1 to 2."""
TWO_MODELS = [*(tuple(map(noun.format, ends)) for noun in NOUNS for ends in ENDINGS), GENERATORS]
SIDES = [
    *TWO_MODELS,
    ("left", "right"),
    ("first", "second"),
    ("model_x", "model_y"),
    ("a", "b"),
]
"""In order of preference: LLMFAO has names under left and right, and ids under model_x."""
WINNERS = ("winner", "winning_model", "preferred", "preference", "vote", "choice", "verdict")
GAMES = ("g1_winner", "g2_winner")
"""MT-Bench judges each pair twice, the second time with the sides swapped."""
FLAGS = ("winner_model_a", "winner_model_b")
UNORDERED = ("winner", "loser")
TIE_FLAGS = ("winner_tie", "is_tie", "tie", "draw")
TIES = (
    *("tie", "ties", "tied", "draw", "equal", "same", "both", "neither", "both_good", "both_bad"),
    *("tie (bothbad)", "tie (both bad)", "tie (inconsistent)", "both are bad", "no preference"),
    *("tievote", "bothbad_vote", "equally good", "equally bad", "="),
)
NO_VOTE = ("error", "skip", "skipped", "invalid", "unknown", "abstain")
RESULTS = ("result", "outcome", "verdict")
"""Beside `winner` and `loser`, such a column says which rows are ties."""
RAISED = (*PASSED, *TIES, "1", "1.0", "y", "t", "x")
LOWERED = (*FAILED, "0", "0.0", "n", "f")


def squeezed(text: str) -> str:
    """`Model A`, `model_a` and `modelA` are one word, while -1 is not 1."""
    return re.sub(r"(?<=.)[\s_()-]+", "", text.lower().removesuffix(".0"))


OUTCOMES = {
    squeezed(form.format(end)): value
    for form in ("{}", "model {}", "response {}", "assistant {}", "{} wins", "{} vote", "{} better")
    for ends in ENDINGS
    for end, value in zip(ends, (1.0, 0.0), strict=True)
} | dict.fromkeys(map(squeezed, TIES), 0.5)


@dataclass(frozen=True)
class VoteColumns:
    """By their headings."""

    sides: tuple[str, ...]
    winners: tuple[str, ...] = ()
    """One for each vote in a row."""
    flags: tuple[str, ...] = ()
    """In place of `winners`. With neither, the winner's name comes first."""

    @property
    def are_alpaca_evals(self) -> bool:
        headings = map(squeezed, (*self.sides, *self.winners))
        return list(headings) == [*map(squeezed, GENERATORS), "preference"]


def heading_of_votes(sheet: Sheet, options: TableOptions) -> Row | None:
    """Also where no column gives the winner, since a score of two models is of neither."""
    if describes_scores(options):
        return None
    if options.columns.keys() >= set(VOTE_COLUMNS) and sheet.is_typed:
        return sheet.rows[0]
    for row in sheet.rows[: 1 if sheet.is_typed else ROWS_ABOVE_HEADER]:
        is_unscored = "score" not in map(plain_name, row.cells) or "winner" in options.columns
        if is_unscored and find_columns(row.cells, options.columns):
            return row
        if _is_of_two_models(sheet, row, options):
            return row
    return None


def _is_of_two_models(sheet: Sheet, heading: Row, options: TableOptions) -> bool:
    """A wide table may have the scores of two models that go by such names."""
    sides = next(filter(None, (_among(heading.cells, *each) for each in TWO_MODELS)), None)
    if sides is None or "model" in (*options.columns, *options.supplied):
        return False
    # Below a heading such as `model`, the two would be names in a row of scores.
    so_far = (cell for row in sheet.rows if row.line <= heading.line for cell in row.cells)
    if {"model", *MODELS} & set(map(plain_name, so_far)):
        return False
    return not any(map(are_scores, map(Grid(sheet, heading).cells, sides)))


def _among(names: Sequence[str], *wanted: str) -> tuple[str, ...]:
    """As the table spells them, if it has them all."""
    headings = {squeezed(name): name for name in reversed(names)}
    own = [name if name in names else headings.get(squeezed(name), "") for name in wanted]
    return tuple(own) if all(own) else ()


def find_columns(names: Sequence[str], stated: Mapping[str, str]) -> VoteColumns | None:
    found = partial(_among, names)
    usual = (found(stated.get("model_a", a), stated.get("model_b", b)) for a, b in SIDES)
    sides = next(filter(None, usual), None)
    if sides is None:
        return VoteColumns(found(*UNORDERED)) if found(*UNORDERED) else None
    if "winner" in stated:
        return VoteColumns(sides, found(stated["winner"]) or (stated["winner"],))
    if winners := found(*GAMES) or next(filter(None, map(found, WINNERS)), ()):
        return VoteColumns(sides, winners)
    return VoteColumns(sides, flags=found(*FLAGS)) if found(*FLAGS) else None


def outcomes_in(grid: Grid, columns: VoteColumns) -> list[list[float | None]]:
    """For each vote of a row, a column: 1 where the first side won, and None for no vote."""
    if columns.are_alpaca_evals:
        return [_by_preferences(grid, *columns.winners)]
    found = [_by_winner(grid, columns.sides, heading) for heading in columns.winners]
    heading = grid.heading(*TIE_FLAGS)
    if columns.flags:
        flags = zip(*(_raised(grid, each) for each in columns.flags), strict=True)
        found = [[_by_flags(first, second, bool(heading)) for first, second in flags]]
    if not found:
        results = grid.cells(own) if (own := grid.heading(*RESULTS)) else [""] * len(grid.rows)
        found = [[0.5 if OUTCOMES.get(squeezed(cell)) == 0.5 else 1.0 for cell in results]]
    if heading:
        ties = _raised(grid, heading)
        return [
            [0.5 if tie else each for each, tie in zip(own, ties, strict=True)] for own in found
        ]
    return found


def _by_preferences(grid: Grid, heading: str) -> list[float | None]:
    cells = grid.cells(heading)
    outcomes = list(map(_by_preference, grid.rows, cells))
    given = {float(cell) for cell, each in zip(cells, outcomes, strict=True) if each is not None}
    if 0 in given and given <= {0, 1}:
        what = "has no preference above 1, so 0 could be a tie or a win for either model."
        raise LogError(what, fix="Write 1 or 2 for the winner, and 1.5 for a tie.")
    return outcomes


def _by_preference(row: Row, cell: str) -> float | None:
    """Between 1 and 2 it is the judge's chance of choosing the second. Old files tie with 0."""
    if is_blank(cell) or is_error(cell):
        return None
    with suppress(ValueError):
        if 1 <= (preference := float(cell) or 1.5) <= 2:
            return 2 - preference
    what = f"line {row.line}: the preference {quoted(cell)} is no number from 1 to 2."
    raise LogError(what, fix="Leave it empty where the judge failed.")


def _raised(grid: Grid, heading: str) -> list[bool | None]:
    """None where it is blank."""
    flags: list[bool | None] = []
    for row, cell in zip(grid.rows, grid.cells(heading), strict=True):
        is_empty = is_blank(cell) or is_error(cell)
        if not is_empty and cell.lower() not in (*RAISED, *LOWERED):
            what = f"line {row.line}: {heading} is {quoted(cell)}, which is neither yes nor no."
            raise LogError(what, fix="Write a row for each vote, with 1 or 0 there.")
        flags.append(None if is_empty else cell.lower() in RAISED)
    return flags


def _by_flags(first: bool | None, second: bool | None, has_tie_column: bool) -> float | None:
    """Without a column of their own, ties are the rows in which both won or neither did."""
    if bool(first) != bool(second):
        return float(bool(first))
    return None if has_tie_column or None in (first, second) else 0.5


def _by_winner(grid: Grid, sides: Sequence[str], heading: str) -> list[float | None]:
    words = OUTCOMES | {squeezed(sides[0]): 1.0, squeezed(sides[1]): 0.0}
    rows = zip(grid.rows, *map(grid.cells, (*sides, heading)), strict=True)
    outcomes = []
    for row, first, second, cell in rows:
        try:
            outcomes.append(_outcome(cell, first, second, words.get) if first and second else None)
        except LogError as error:
            raise LogError(f"line {row.line}: {error.what}", fix=error.fix) from None
    if 0.5 not in outcomes and "none" in map(str.lower, grid.cells(heading)):
        what = "has the winner 'none', which may be a tie or a missing vote."
        raise LogError(what, fix="Write `tie`, or leave the cell empty.")
    return outcomes


def _outcome(
    cell: str, first: str, second: str, as_word: Callable[[str], float | None]
) -> float | None:
    by_word = as_word(squeezed(cell))
    by_name = {first: 1.0, second: 0.0}.get(cell)
    if by_name is None and first.lower() != second.lower():
        by_name = {first.lower(): 1.0, second.lower(): 0.0}.get(cell.lower())
    if None not in (by_word, by_name) and by_word != by_name and first != second:
        what = f"the winner {quoted(cell)} is the name of one model, and the side of the other."
        raise LogError(what, fix="Write `left` or `right`, or give the models other names.")
    if by_word is None and by_name is None:
        if is_blank(cell) or is_error(cell) or cell.lower() in NO_VOTE:
            return None
        raise LogError(
            f"the winner {quoted(cell)} is neither {quoted(first)} nor {quoted(second)}.",
            fix="Write the model's name, `model_a`, `model_b` or `tie`.",
        )
    return by_word if by_name is None else by_name
