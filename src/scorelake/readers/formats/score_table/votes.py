"""A table of two models and a winner."""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path

from scorelake.errors import LogError
from scorelake.readers.formats.score_table.cells import as_setting, is_blank
from scorelake.readers.formats.score_table.grid import Grid
from scorelake.readers.formats.score_table.header import ROW_NUMBERS
from scorelake.readers.formats.score_table.mapping import apply_mapping
from scorelake.readers.formats.score_table.sheet import Row, Sheet, tidy
from scorelake.readers.formats.score_table.usual_names import INPUTS, ITEMS
from scorelake.readers.formats.score_table.vote_columns import (
    GAMES,
    RAISED,
    RESULTS,
    TIE_FLAGS,
    VoteColumns,
    find_columns,
    outcomes_in,
)
from scorelake.readers.path_names import name_after_path, telling_parts
from scorelake.readers.reader import Log
from scorelake.readers.votes import Vote, runs_of_votes
from scorelake.schemas import Finding, LoggedRun, Metadata, fingerprint, hash_text
from scorelake.wording import count, listing

PAIR_IDS = ("pair_id", "battle_id", "comparison_id", "match_id")
STAMPS = ("vote_id", "tstamp", "timestamp", "created_at")
WEIGHTS = ("count", "n", "n_votes", "votes", "weight")
SWAPS = ("swapped", "is_swapped", "swap", "flipped", "is_flipped", "reversed", "is_reversed")


class _Columns:
    """The cells of a grid by role or by usual heading. It notes which headings were used."""

    def __init__(self, grid: Grid, stated: Mapping[str, str]) -> None:
        self.grid, self._stated = grid, stated
        self.used: set[str | None] = set()

    def take(self, *names: str) -> list[str] | None:
        heading = self.grid.heading(*(self._stated.get(name, name) for name in names))
        self.used.add(heading)
        return self.grid.cells(heading) if heading else None

    def labels(self, *names: str) -> list[str] | None:
        """Spelt the same however they were saved. None where all are blank."""
        cells = [as_setting(cell) for cell in self.take(*names) or ()]
        return cells if any(cells) else None


def read_votes(sheet: Sheet, heading: Row, log: Log) -> Iterator[LoggedRun | Finding]:
    grid, options = Grid(sheet, heading), log.table_options
    mapped = apply_mapping(grid, options, None).columns
    stated = {role: mapped[role] for role in options.columns}
    grid.finished()  # which refuses rows that are cut short
    found = find_columns(grid.names, stated)
    if found is None:
        raise LogError(
            "has two models in each row, and no column that says which won.",
            fix="Add a column `winner`, or name it with `columns: {winner: NAME}`. If the rows "
            "score one of the two, give this source `columns: {model: NAME, score: NAME}`.",
        )
    columns, blanks = _Columns(grid, stated), [""] * len(grid.rows)
    _refuse_weights(grid)
    _refuse_swaps(grid)
    benchmarks = columns.take("benchmark") or blanks
    versions = columns.labels("benchmark_version") or blanks
    annotators = ["annotator"] if found.are_alpaca_evals else []
    judges = columns.take("settings.judge_model", "judge_model", *annotators) or _judges(
        sheet, grid
    )
    groups: dict[tuple[str, str, str], list[Vote]] = defaultdict(list)
    lines = []
    for at, votes in enumerate(_votes(columns, found)):
        if votes:
            groups[benchmarks[at], versions[at], judges[at]] += votes
        else:
            lines.append(str(grid.rows[at].line))
    default = (yield from _benchmark(log)) if any(not name for name, _, _ in groups) else ""
    for (benchmark, version, judge), votes in groups.items():
        metadata = Metadata(benchmark_version=version or None)
        yield from runs_of_votes(votes, benchmark or default, metadata, judge or None)
    if lines:
        left_out = f"{count(len(lines), 'row')} without a winner or two different models"
        message = f"Left out: {left_out}, in line {listing(lines)}."
        yield Finding(kind="unused_rows", message=message)
    yield from _unused(columns, found)


def _votes(columns: _Columns, found: VoteColumns) -> Iterator[list[Vote]]:
    """Those of each row. A row with half of its votes would favour one position, so it has none."""
    grid = columns.grid
    row_ids = _row_ids(grid)
    items, prompts = _items_and_prompts(columns, row_ids)
    # With m1_score, FastChat graded each reply alone, and wrote the one result twice.
    is_reordered = found.are_alpaca_evals or grid.heading("m1_score")
    is_order_known = bool(found.winners or found.flags) and not is_reordered
    outcomes = outcomes_in(grid, found)[: len(GAMES) if is_order_known else 1]
    for at, (first, second) in enumerate(zip(*map(grid.cells, found.sides), strict=True)):
        values = [value for each in outcomes if (value := each[at]) is not None]
        if len(values) < len(outcomes) or first == second or is_blank(first) or is_blank(second):
            yield []
            continue
        shown = [(first, second, values[0]), *((second, first, 1 - each) for each in values[1:])]
        yield [
            Vote(fingerprint(row_ids[at], *game), *game, items[at], prompts[at], is_order_known)
            for game in shown
        ]


def _row_ids(grid: Grid) -> list[str]:
    """A later export that repeats the rows of an earlier one gives them the same ids.

    Without a time or an id, two people's equal votes look alike, so the rows above count too.
    """
    stamps = grid.cells(heading) if (heading := grid.heading(*STAMPS)) else [""] * len(grid.rows)
    named = [grid.cells(name) for name in sorted(grid.names) if not ROW_NUMBERS.fullmatch(name)]
    ids, above = [], ""
    n_alike: Counter[str] = Counter()
    for stamp, *cells in zip(stamps, *named, strict=True):
        own = fingerprint(cells)
        n_alike[own] += 1
        above = hash_text(above + own)
        ids.append(hash_text(f"{own} {n_alike[own]}") if stamp else above)
    return ids


def _items_and_prompts(columns: _Columns, row_ids: list[str]) -> tuple[list[str], list[str]]:
    """A row that names no prompt is taken to have one of its own."""
    ids = columns.labels("item", *ITEMS)
    texts = [text and hash_text(text) for text in columns.labels("input", "prompt", *INPUTS) or ()]
    items = ids or texts or columns.labels(*PAIR_IDS) or _if_repeated(columns.labels("id"))
    items = [item or row_id for item, row_id in zip(items or row_ids, row_ids, strict=True)]
    # Arena gives each battle an id of its own, so there only the text shows a repeated prompt.
    prompts = columns.labels("cluster") or _if_repeated(ids) or texts or items
    prompts = [prompt or item for prompt, item in zip(prompts, items, strict=True)]
    if turns := columns.labels("turn"):
        items = [f"{item}-{turn}" for item, turn in zip(items, turns, strict=True)]
    return items, prompts


def _if_repeated(ids: list[str] | None) -> list[str] | None:
    return ids if ids and len(set(ids)) < len(ids) else None


def _judges(sheet: Sheet, grid: Grid) -> list[str]:
    """MT-Bench lists the judging model and its prompt. A plain `judge` is one of many voters."""
    if sheet.records is None:
        return [""] * len(grid.rows)
    listed = (record.get("judge") for record in grid.records)
    return [tidy(str(each[0])) if each and isinstance(each, list) else "" for each in listed]


def _refuse_weights(grid: Grid) -> None:
    for heading in filter(None, map(grid.heading, WEIGHTS)):
        if set(map(as_setting, grid.cells(heading))) - {"1", ""}:
            what = f"has a column {heading!r}, so a row may stand for several votes."
            raise LogError(what, fix="Write a row for each vote, or rename that column.")


def _refuse_swaps(grid: Grid) -> None:
    """The names, the winner, both or neither may have been put back in their first order."""
    for heading in filter(None, map(grid.heading, SWAPS)):
        if any(cell.lower() in RAISED for cell in grid.cells(heading)):
            raise LogError(
                f"has a column {heading!r}, so a row's sides may not be those that were shown.",
                fix="Write the models and the winner as they were shown, and drop that column.",
            )


def _benchmark(log: Log) -> Generator[Finding, None, str]:
    """The whole path takes part, so that one judge's votes never join another's unasked."""
    in_path = "/".join(telling_parts(log.file)) or Path(log.file.name).stem
    names = name_after_path(log, model="both sides", benchmark_in_path=in_path)
    yield from names.findings
    return names.benchmark


def _unused(columns: _Columns, found: VoteColumns) -> Iterator[Finding]:
    grid = columns.grid
    used = {*columns.used, *found.sides, *found.winners, *found.flags, grid.heading(*TIE_FLAGS)}
    if not (found.winners or found.flags):
        used.add(grid.heading(*RESULTS))
    if others := [name for name in grid.names if not (name in used or ROW_NUMBERS.fullmatch(name))]:
        message = (
            f"The votes are counted without regard to {listing(others, 12)}. "
            "If one of those names the prompt, give this source `columns: {item: NAME}`."
        )
        yield Finding(kind="unused_columns", message=message)
