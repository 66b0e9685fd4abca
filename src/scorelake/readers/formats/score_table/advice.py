"""For a file of records that cannot be read as it is, the settings that would read it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import yaml

from scorelake.errors import LogError, NeedsMapping
from scorelake.readers.files import LogFile
from scorelake.readers.formats.score_table.cells import UNIX_TIME, VERDICTS, is_blank, quoted
from scorelake.readers.formats.score_table.documents import (
    KEY,
    ROW,
    WHOLE_DOCUMENT,
    Record,
    as_field,
    places_of_records,
    read_document,
)
from scorelake.readers.formats.score_table.grid import Grid
from scorelake.readers.formats.score_table.header import ROW_NUMBERS, plain_name, widest_row
from scorelake.readers.formats.score_table.orientation import (
    OF_OTHER_COLUMNS,
    are_models,
    has_models_across,
    is_a_benchmark,
    names_no_model,
)
from scorelake.readers.formats.score_table.records import first_records
from scorelake.readers.formats.score_table.setting_columns import role_of
from scorelake.readers.formats.score_table.sheet import Sheet, as_cell
from scorelake.readers.formats.score_table.usual_names import (
    ANSWERS,
    INPUTS,
    OUTPUTS,
    TARGETS,
    are_right_or_wrong,
    are_scores,
)
from scorelake.readers.headings import (
    SIZES,
    is_of_results,
    is_of_spending,
    is_of_text,
    names_a_score,
    names_no_score,
)
from scorelake.readers.path_names import A_BENCHMARK, A_MODEL
from scorelake.readers.reader import DOCUMENT_SUFFIXES, RECORD_SUFFIXES, TABLE_COLUMNS, TableOptions
from scorelake.readers.roles import Role

Columns = Mapping[str, list[str]]
AN_ID = re.compile(r"(?i)(^|[^a-z])(q?id|idx|index|uu?id|key|no|num|number)\W*$")
OF_MODELS = re.compile(r"(?i)model|system|llm|engine|agent|method")
OF_BENCHMARKS = re.compile(r"(?i)bench|dataset|suite|task|eval")
OF_FAULTS = re.compile(r"(?i)error|fail|truncat|refus|retries|logprob|confidence")
A_COUNT = re.compile(r"((n|num|total)_)?(correct|right|passed|solved|resolved)(_count)?")
FIELD = r'[A-Za-z_]\w*|"(?:[^"\\]|\\.)*"'
NESTED_FIELD = re.compile(rf"(?:(?:{FIELD})\.)+({FIELD})")
"""As `_leaves` spells one. `gpt-3.5` is a heading."""
MOST_RECORDS = 5000
LONGEST_NAME = 80
DEEPEST_FIELD = 3


def needed_mapping(file: LogFile) -> LogError | None:
    """For a file that no reader claims. YAML is seldom results, so it must show its scores."""
    places: dict[str, list[Record]] = {}
    with suppress(LogError):
        if file.suffix in RECORD_SUFFIXES:
            places = {"@": first_records(file, MOST_RECORDS)}
        elif file.suffix in DOCUMENT_SUFFIXES:
            document = read_document(file)
            places = places_of_records(document)
            if isinstance(document, dict) and file.suffix == ".json":
                places[WHOLE_DOCUMENT] = [document]
    for place, records in places.items():
        if settings := _settings_for(records, is_yaml=file.suffix.startswith(".y")):
            where = {"records": place} if file.suffix in DOCUMENT_SUFFIXES else {}
            return _refusal_of_layout("holds records in no known layout.", where | settings)
    place, records = next(iter(places.items()), ("", []))
    if len(records) > 1 and not file.suffix.startswith(".y"):
        fields = ", ".join(list(_columns(records))[:12])
        where = {"records": place} if file.suffix in DOCUMENT_SUFFIXES else {}
        what = f"holds records, but none of their fields ({fields}) looks like a score."
        return refusal(what, where | {"columns": {"score": "FIELD"}})
    return None


def no_header(sheet: Sheet, options: TableOptions) -> LogError:
    if not sheet.rows:
        return LogError("is empty.")
    role = "score" if "model" in options.supplied else "model"
    heading = sheet.rows[0] if sheet.is_typed else widest_row(sheet.rows)
    shown = ", ".join(map(quoted, heading.cells[:8]))
    what = f"has no {role!r} column (it starts with {shown})."
    if len(heading.cells) == 1:
        return LogError(what, fix="If it has several columns, give this source their `separator:`.")
    return _advised(what, role, Grid(sheet, heading), options)


def no_score(grid: Grid, options: TableOptions) -> LogError:
    return _advised("has a benchmark or item column and no score column.", "score", grid, options)


def _advised(what: str, role: str, grid: Grid, options: TableOptions) -> LogError:
    is_unmapped = options == TableOptions() and not grid.is_document
    if is_unmapped and (settings := _settings_for(_own_records(grid))):
        return _refusal_of_layout(what, settings)
    fix = (
        f"Name the column in this source's settings, as in `columns: {{{role}: NAME}}`. "
        "If each model has a column, give `models: {NAME: HEADING}` and "
        "`columns: {benchmark: NAME}` or `{item: NAME}`."
    )
    return LogError(what, fix=fix)


def require_models_in_rows(grid: Grid, terms: TableOptions) -> None:
    """Over a column of benchmarks, `Model` labels the other headings."""
    label = grid.heading(terms.columns.get("model", "model"))
    if label is None:
        return
    headings = _of_models({name: grid.cells(name) for name in grid.names if name != label})
    if headings and has_models_across(headings, set(grid.cells(label))):
        raise refusal(
            f"seems to have a column for each model, and benchmarks under {quoted(label)}. "
            'If each row is a model after all, give this source `benchmarks: {"*": "@"}`.',
            {"columns": {"benchmark": label}, "models": _by_name(headings)},
        )


def _own_records(grid: Grid) -> list[Record]:
    return [{name: each.get(name) for name in grid.names} for each in grid.records]


def _refusal_of_layout(what: str, settings: Mapping[str, object]) -> NeedsMapping:
    if "models" in settings:
        what = (
            "may have a column for each model. If those columns are one "
            "model's metrics, write `metrics` in place of `models`."
        )
    return refusal(what, settings)


def refusal(what: str, settings: Mapping[str, object]) -> NeedsMapping:
    flow = yaml.safe_dump(
        dict(settings), default_flow_style=True, sort_keys=False, width=10**6, allow_unicode=True
    )
    error = NeedsMapping(what)
    error.settings = flow.strip()[1:-1]
    return error


def _settings_for(records: list[Record], is_yaml: bool = False) -> dict[str, object]:
    columns = _columns(records)
    numbers = [name for name, cells in columns.items() if _could_be_score(name, cells)]
    names = {name: cells for name, cells in columns.items() if _are_names(cells)}
    model, benchmark = _owners_among(names)
    size = next((name for name in columns if _is_size(name, columns[name])), None)
    if size and not (model or benchmark) and KEY in names:
        benchmark = KEY
    score = _score_among(columns, numbers)
    may_be_any_number = len(records) > 1 and not is_yaml
    if may_be_any_number and (across := _with_models_across(columns, model, benchmark, score)):
        return across
    item = _item_among(columns, [columns[name] for name in (model, benchmark) if name], score)
    if model and not item:
        numbers = [name for name in numbers if not _are_flags(columns[name])]
        score = _score_among(columns, numbers) if numbers else None
    is_wide = model and not (item or benchmark or (size and score))
    if is_wide and len(numbers) > 1 and may_be_any_number:
        return {"columns": {"model": model}, "benchmarks": _by_name(numbers)}
    if score is None and len(numbers) == 1 and may_be_any_number:
        score = numbers[0]
    if score is None or (is_yaml and item == ROW):
        return {}
    if size and not item and _is_a_count(score, columns[score]):
        score = f"share({_as_path(score)}, {_as_path(size)})"
    found = {"model": model, "benchmark": benchmark, "item": item, "n": None if item else size}
    renamed = {role: name for role, name in found.items() if name and name != role}
    return {"columns": renamed | {"score": score}}


def _with_models_across(
    columns: Columns, model: str | None, benchmark: str | None, score: str | None
) -> dict[str, object]:
    """Empty unless each column of scores is likely to be a model's."""
    headings = _of_models(columns)
    is_graded = score is not None and score not in columns  # as by `pred == gold`
    if not headings or is_graded or "score" in map(plain_name, columns):
        return {}
    if model and not has_models_across(headings, columns[model]):
        return {}
    known = (name for name, cells in columns.items() if any(map(is_a_benchmark, cells)))
    benchmark = model or benchmark or next(known, None)
    roles = _row_roles(columns, benchmark, headings)
    are_rows_known = benchmark or _is_an_id(roles.get("item", ""))
    others = [name for name in columns if name not in (*headings, *roles.values())]
    could_be_models = are_rows_known and _is_a_bare_matrix(headings, others)
    if not (roles and (could_be_models or are_models(headings))):
        return {}
    renamed = {role: name for role, name in roles.items() if name != role}
    return ({"columns": renamed} if renamed else {}) | {"models": _by_name(headings)}


def _is_a_bare_matrix(headings: list[str], others: list[str]) -> bool:
    """Among fields of many kinds, several numbers are seldom several models."""
    is_measure = (is_of_results(n) or names_a_score(n) or is_a_benchmark(n) for n in headings)
    is_expected = (
        plain_name(name) in (*TABLE_COLUMNS, *INPUTS, *TARGETS) or OF_OTHER_COLUMNS.fullmatch(name)
        for name in others
    )
    return len(headings) > 1 and not any(is_measure) and all(is_expected)


def _of_models(columns: Columns) -> list[str]:
    """The columns that could each hold the scores of a model."""
    return [
        name
        for name, cells in columns.items()
        if plain_name(name) not in TABLE_COLUMNS
        and not names_no_model(name)
        and role_of(plain_name(name)) is Role.UNKNOWN
        and _could_be_score(name, [cell for cell in cells if not is_blank(cell)])
    ]


def _row_roles(columns: Columns, benchmark: str | None, scores: list[str]) -> dict[str, str]:
    """Which columns say what a row is about, where it holds the scores of several models."""
    are_verdicts = all(are_right_or_wrong(columns[name]) for name in scores)
    owners = [
        cells
        for name, cells in columns.items()
        if name == benchmark or plain_name(name) == "metric"
    ]
    others = {name: cells for name, cells in columns.items() if name not in scores}
    item = _item_among(others, owners, None)
    if benchmark and item and (item != ROW or are_verdicts):
        return {"benchmark": benchmark, "item": item}
    label = benchmark or item
    if label is None:
        return {}
    is_of_items = label == ROW or are_verdicts or (_is_an_id(label) and label != KEY)
    return {"item" if is_of_items else "benchmark": label}


def _owners_among(names: Columns) -> tuple[str | None, str | None]:
    """The model and the benchmark. A key that holds a list of records is one of the two."""
    model = _model_among(names)
    fitting = (name for name in names if name != model and OF_BENCHMARKS.search(name))
    benchmark = min(fitting, key=lambda name: bool(AN_ID.search(name)), default=None)
    keys = names.get(KEY, [])
    if model != KEY and any(map(A_BENCHMARK.fullmatch, keys)):
        return model, benchmark or KEY
    if len(set(keys)) == len(keys) or model == KEY:
        return model, benchmark
    if model or all(map(A_BENCHMARK.search, keys)):
        return model, benchmark or KEY
    return KEY, benchmark


def _columns(records: list[Record]) -> dict[str, list[str]]:
    """By heading, or by JMESPath where the field is nested."""
    flat = [dict(_leaves(each, ())) for each in records[:MOST_RECORDS]]
    names = dict.fromkeys(name for each in flat for name in each if name)
    return {name: [each.get(name, "") for each in flat] for name in names}


def _leaves(record: Mapping[str, object], trail: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        path = (*trail, as_field(str(name)))
        if isinstance(value, dict):
            yield from _leaves(value, path) if len(path) < DEEPEST_FIELD else ()
        elif not isinstance(value, list):
            yield ".".join(path) if trail else str(name), as_cell(value)


def _last(path: str) -> str:
    nested = NESTED_FIELD.fullmatch(path)
    return nested[1].strip('"') if nested else path


def _by_name(paths: Sequence[str]) -> dict[str, str]:
    """Each goes by its last field, unless two would then share a name."""
    short = {_last(path): path for path in paths}
    return short if len(short) == len(paths) else {path: path for path in paths}


def _could_be_score(name: str, cells: list[str]) -> bool:
    is_other = AN_ID.search(name) or ROW_NUMBERS.fullmatch(name) or OF_FAULTS.search(name)
    is_text = plain_name(_last(name)) in (*ANSWERS, *OUTPUTS, *TARGETS, "answer", "target")
    is_time = all(map(UNIX_TIME.fullmatch, cells))
    is_quantity = is_of_spending(name) or names_no_score(_last(name)) or _is_size(name, cells)
    return not (is_other or is_text or is_time or is_quantity) and are_scores(cells)


def _is_size(name: str, cells: list[str]) -> bool:
    return plain_name(_last(name)) in SIZES and all(c.isdecimal() and int(c) > 0 for c in cells)


def _is_a_count(name: str, cells: list[str]) -> bool:
    return bool(A_COUNT.fullmatch(plain_name(_last(name)))) and all(map(str.isdecimal, cells))


def _are_flags(cells: list[str]) -> bool:
    return all(is_blank(cell) or cell.lower() in VERDICTS for cell in cells)


def _as_path(name: str) -> str:
    return name if NESTED_FIELD.fullmatch(name) else as_field(name)


def _are_names(cells: list[str]) -> bool:
    return all(0 < len(cell) <= LONGEST_NAME for cell in cells) and not are_scores(cells)


def _model_among(names: Columns) -> str | None:
    def is_model(name: str) -> bool:
        is_text = re.search(r"(?i)output|answer|response|prompt|pred|judge", name)
        n_like_models = sum(bool(A_MODEL.search(cell)) for cell in names[name])
        is_named_so = OF_MODELS.search(name) or name.lower() == "name"
        return not is_text and bool(is_named_so or n_like_models * 2 > len(names[name]))

    def doubt(name: str) -> tuple[bool, bool]:
        return name.lower() == "name", bool(AN_ID.search(name))

    return min(filter(is_model, names), key=doubt, default=None)


def _score_among(columns: Columns, numbers: list[str]) -> str | None:
    """`success` comes late, since it may say only that the call came back."""

    def doubt(name: str) -> tuple[bool, ...]:
        is_a_count = _is_a_count(name, columns[name]) and not are_right_or_wrong(columns[name])
        return name != "score", is_a_count, not is_of_results(_last(name))

    successes = [name for name in numbers if plain_name(_last(name)) == "success"]
    named = [name for name in numbers if is_of_results(name) or names_a_score(name)]
    verdicts = [name for name in numbers if _are_flags(columns[name]) and len(columns[name]) > 1]
    if others := [name for name in named if name not in successes]:
        return min(others, key=doubt)
    plain = {plain_name(_last(name)): name for name in columns}
    given = next((plain[name] for name in (*ANSWERS, *OUTPUTS, "output") if name in plain), None)
    key = next((plain[name] for name in ("target", *TARGETS, "answer") if name in plain), None)
    if (
        given
        and key
        and any(a == b != "" for a, b in zip(columns[given], columns[key], strict=True))
    ):
        return " == ".join(map(_as_path, (given, key)))
    return next(iter([*successes, *verdicts]), None)


def _item_among(columns: Columns, owners: list[list[str]], score: str | None) -> str | None:
    """One that tells apart the rows of a model and benchmark, where there are several."""
    n_rows = max(map(len, columns.values()), default=0)
    if n_rows < 2 or (owners and len(set(zip(*owners, strict=True))) == n_rows):
        return None
    unique = [
        name
        for name, cells in columns.items()
        if name != score
        and plain_name(name) not in (*INPUTS, "input", "prompt")  # ids are stored, and text is not
        and all(cells)
        and (_is_an_id(name) or _are_names(cells) and not is_of_text(name))
        and len(set(zip(cells, *owners, strict=True))) == n_rows
    ]
    return min(unique, key=lambda name: not _is_an_id(name), default=ROW)


def _is_an_id(name: str) -> bool:
    return plain_name(name) == "item" or bool(AN_ID.search(name))
