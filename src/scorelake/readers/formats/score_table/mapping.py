"""Applies a source's mapping, or that of a known format, so that any file reads as a table."""

import re
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace

from scorelake.errors import LogError, suggest
from scorelake.readers.expressions import compares_text_with_number, evaluate, missing_field
from scorelake.readers.formats.score_table.cells import has_value, is_blank
from scorelake.readers.formats.score_table.documents import ROW, records_at
from scorelake.readers.formats.score_table.grid import Grid
from scorelake.readers.formats.score_table.header import ROW_NUMBERS, plain_name
from scorelake.readers.formats.score_table.orientation import names_no_model
from scorelake.readers.formats.score_table.outer import with_outer_fields
from scorelake.readers.formats.score_table.setting_columns import PREFIX, role_of
from scorelake.readers.formats.score_table.sheet import as_cell
from scorelake.readers.formats.score_table.stated_totals import check_stated_total
from scorelake.readers.formats.score_table.terms import Terms
from scorelake.readers.formats.score_table.usual_names import (
    ANY_IDS,
    ITEMS,
    are_scores,
    score_like,
    with_usual_names,
)
from scorelake.readers.headings import is_of_spending
from scorelake.readers.mappings import KnownFormat
from scorelake.readers.path_names import name_after_path, own_parts
from scorelake.readers.path_patterns import iso_date
from scorelake.readers.reader import TABLE_COLUMNS, Log, TableOptions
from scorelake.readers.roles import Role
from scorelake.schemas import Finding

EVERY = "*"
"""As the name of a benchmark, metric or model: each number in what the expression gives."""
EXPRESSIONS = ("columns", "benchmarks", "metrics", "models", "facts")


def describes_scores(options: TableOptions) -> bool:
    """Such settings stand in place of a known format's."""
    return bool(
        options.benchmarks or options.metrics or options.models or "score" in options.columns
    )


def apply_mapping(grid: Grid, options: TableOptions, known: KnownFormat | None) -> Terms:
    """Adds the columns that expressions give. The terms then speak of headings alone."""
    terms = Terms(**vars(options), is_mapped=bool(known or options.records or grid.is_document))
    if options.records and not grid.is_document:
        _keep_records(grid, options.records)
    if known is None:
        with_outer_fields(grid)
    n_headings = len(grid.names)
    headings = {
        key: _known_headings(grid, getattr(known, key, {}))
        | {name: _heading(grid, each) for name, each in getattr(options, key).items()}
        for key in EXPRESSIONS
    }
    terms = replace(
        terms,
        columns=headings["columns"],
        facts=headings["facts"],
        is_mapped=terms.is_mapped or len(grid.names) > n_headings,
    )
    terms = replace(
        terms,
        benchmarks=_spread(grid, headings["benchmarks"], terms, takes_verdicts=False),
        metrics=_spread(grid, headings["metrics"], terms, takes_verdicts=True),
        models=_models(grid, headings["models"], terms),
    )
    if known:
        terms = replace(
            terms,
            metrics=_in_order(terms.metrics, known.headlines),
            ranges={**known.ranges, **options.ranges},
            unscored=(*known.unscored, *options.unscored),
            board=known.board,
            higher_is_better=known.higher_is_better,
        )
    return terms if terms.board else with_usual_names(grid, terms)


def _in_order(metrics: Mapping[str, str], headlines: Sequence[str]) -> Mapping[str, str]:
    def place(name: str) -> tuple[list[bool], str]:
        return [not plain_name(name).startswith(each) for each in headlines], name

    return {name: metrics[name] for name in sorted(metrics, key=place)} if headlines else metrics


def with_names(
    grid: Grid, terms: Terms, log: Log, known: KnownFormat | None
) -> Generator[Finding, None, Terms]:
    """Takes from the path what neither the table nor the settings say."""
    in_path = _in_path(log, known) if known else {}
    defaults = known.supplied if known else {}
    constants = {k: v for k, v in {**defaults, **in_path}.items() if k not in terms.supplied}

    def stated(role: str) -> str | None:
        if grid.heading_of(role, terms) or (role == "model" and terms.models):
            return role
        return None if role in in_path else constants.get(role)

    is_long = terms.metrics or terms.models or grid.heading_of("score", terms)
    if is_long and (stated("model") or "model" in terms.supplied or _is_of_one_model(grid, terms)):
        names = name_after_path(
            log,
            model=stated("model"),
            benchmark=stated("benchmark"),
            model_in_path=in_path.get("model"),
            benchmark_in_path=in_path.get("benchmark"),
            last_resort=defaults.get("harness", "unnamed"),
        )
        yield from names.findings
        found = {"model": names.model, "benchmark": names.benchmark}
        constants |= {role: name for role, name in found.items() if stated(role) != role}
    board = terms.board and terms.board.format(benchmark=constants.get("benchmark"))
    return replace(terms, constants=constants, board=board)


def unread_scores(
    grid: Grid, terms: Terms, options: TableOptions, known: KnownFormat | None
) -> Iterator[Finding]:
    """Where no setting chose the scores, nothing else that looks like one goes unmentioned."""
    if known:
        yield from _empty_metrics(grid, terms, known)
    if terms.models:
        yield from _unlisted_models(grid, terms)
    if known or describes_scores(options) or not (terms.metrics or grid.heading("score")):
        return
    used = {grid.heading("score"), *terms.metrics.values(), *terms.columns.values()}
    used.update(terms.facts.values())
    if others := [name for name in score_like(grid) if name not in used]:
        message = (
            f"These columns look like scores and were left out: {', '.join(others)}. To read "
            "them, give the source `metrics: {NAME: HEADING}`, with the headline first."
        )
        yield Finding(kind="unused_columns", message=message)
    owners = (grid.heading_of(role, terms) for role in ("model", "benchmark"))
    is_of_one_run = all(len(set(grid.cells(heading))) == 1 for heading in filter(None, owners))
    if grid.outer and is_of_one_run and not options.records:
        yield from check_stated_total(grid, terms)


def _unlisted_models(grid: Grid, terms: Terms) -> Iterator[Finding]:
    """A table gains a column with each new model."""
    listed = set(map(grid.heading, terms.models.values()))
    free = (name for name in grid.names if _is_free_score(grid, name, terms))
    if others := [name for name in free if name not in listed]:
        message = f"These columns are not under `models` and were left out: {', '.join(others)}."
        yield Finding(kind="unused_columns", message=message)


def _empty_metrics(grid: Grid, terms: Terms, known: KnownFormat) -> Iterator[Finding]:
    """Where every further column is a metric, one that failed on every item has no number."""
    if known.metrics.get(EVERY) == "@":
        others = (name for name in grid.names if name and name not in terms.columns.values())
        if empty := [name for name in others if all(map(is_blank, grid.cells(name)))]:
            message = f"These columns are empty and were left out: {', '.join(empty)}."
            yield Finding(kind="unused_columns", message=message)


def _is_of_one_model(grid: Grid, terms: Terms) -> bool:
    """Several totals for one benchmark are of models whose column has an unusual name."""
    if grid.heading_of("item", terms):
        return True
    headings = [grid.heading_of(role, terms) for role in ("benchmark", "metric")]
    series = set(zip(*map(grid.cells, filter(None, headings)), strict=True))
    return max(len(series), 1) == len(grid.rows)


def _in_path(log: Log, known: KnownFormat) -> dict[str, str]:
    path = "/".join(own_parts(log.file))
    matches = filter(None, (re.search(pattern, path) for pattern in reversed(known.in_path)))
    found = {role: text for each in matches for role, text in each.groupdict().items() if text}
    date = iso_date(found.pop("date", ""))
    return found | {"date": date} if date else found


def _keep_records(grid: Grid, expression: str) -> None:
    numbered = [each | {ROW: at} for at, each in enumerate(grid.records)]
    places = [each.get(ROW) for each in records_at(expression, numbered)]
    if None in places:
        fix = "Write a filter, such as `records: \"[?split == 'test']\"`."
        raise LogError("is a table, so `records` can only pick among its rows.", fix=fix)
    grid.keep([grid.rows[at] for at in places if at is not None])


def _heading(grid: Grid, typed: str) -> str:
    if typed in ("@", ROW) or grid.heading(typed):
        return typed
    if missing := missing_field(typed, grid.records):
        known = filter(None, [*grid.names, *grid.outer, *_nested_fields(grid)])
        raise LogError(f"has no column {missing!r}.", fix=suggest(missing, known, "columns"))
    if compares_text_with_number(typed, grid.records):
        fix = "Put both sides in to_string() or to_number()."
        raise LogError(f"has text on one side of `{typed}` and a number on the other.", fix=fix)
    return grid.add(typed, (evaluate(typed, each) for each in grid.records))


def _nested_fields(grid: Grid) -> Iterator[str]:
    for name, value in grid.records[0].items() if grid.records else ():
        yield from (f"{name}.{inner}" for inner in value) if isinstance(value, dict) else ()


def _known_headings(grid: Grid, expressions: Mapping[str, str]) -> dict[str, str]:
    """A format lists every field that its files may have, and one file has only some."""
    headings = {}
    for name, expression in expressions.items():
        if heading := expression if name == EVERY else grid.heading(*expression.split(" || ")):
            headings[name] = heading
            continue
        values = [evaluate(expression, each) for each in grid.records]
        if any(value is not None for value in values):
            headings[name] = grid.add(expression, values)
    return headings


def _spread(
    grid: Grid, headings: Mapping[str, str], terms: Terms, takes_verdicts: bool
) -> dict[str, str]:
    spread = {}
    for name, heading in headings.items():
        if name != EVERY:
            spread[name] = heading
        elif heading == "@":
            spread |= {each: each for each in grid.names if _is_free_score(grid, each, terms)}
        else:
            spread |= _spread_object(grid, heading, takes_verdicts)
    if headings and not spread:
        raise LogError(f"has no numbers at `{headings[EVERY]}`.")
    return spread


def _models(grid: Grid, headings: Mapping[str, str], terms: Terms) -> dict[str, str]:
    """A column such as `Average` is a model only if it is listed by name."""
    return {
        name: heading
        for name, heading in _spread(grid, headings, terms, takes_verdicts=True).items()
        if name in headings or not names_no_model(name)
    }


def _spread_object(grid: Grid, expression: str, takes_verdicts: bool) -> Iterator[tuple[str, str]]:
    found = (evaluate(expression, each) for each in grid.records)
    objects = [each if isinstance(each, dict) else {} for each in found]
    for key in dict.fromkeys(key for each in objects for key in each):
        values = [each.get(key) for each in objects]
        is_flag = not takes_verdicts and any(isinstance(value, bool) for value in values)
        if not is_flag and _are_mostly_scores([as_cell(value) for value in values]):
            yield str(key), grid.add(f"{expression}.{key}", values)


def _is_free_score(grid: Grid, heading: str, terms: Terms) -> bool:
    name = plain_name(heading)
    is_taken = heading in (*terms.columns.values(), *terms.facts.values()) or any(
        name in re.findall(r"\w+", expression) for expression in terms.columns.values()
    )
    is_setting = name.startswith(PREFIX) or role_of(name) is not Role.UNKNOWN
    is_other = name in (*TABLE_COLUMNS, *ITEMS, *ANY_IDS) or ROW_NUMBERS.fullmatch(heading)
    is_free = not (is_taken or is_setting or is_other or is_of_spending(heading))
    return is_free and _are_mostly_scores(grid.cells(heading))


def _are_mostly_scores(cells: list[str]) -> bool:
    """One strange cell is then refused by name, and takes no whole metric away unseen."""
    filled = [cell for cell in cells if has_value(cell)]
    return sum(are_scores([cell]) for cell in filled) * 2 > len(filled)
