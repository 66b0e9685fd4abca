"""What a table of items holds beside its scores: their text, and the items' fields."""

from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from typing import NamedTuple

from scorelake.readers.formats.score_table.cells import DECLINED, as_setting, quoted
from scorelake.readers.formats.score_table.grid import UNNAMED_INDEX
from scorelake.readers.formats.score_table.header import Header, plain_name
from scorelake.readers.formats.score_table.setting_columns import PREFIX, role_of
from scorelake.readers.formats.score_table.sheet import Row
from scorelake.readers.formats.score_table.usual_names import INPUTS, OUTPUTS, TARGETS
from scorelake.readers.headings import describes_items
from scorelake.readers.item_fields import item_fields
from scorelake.readers.roles import Role
from scorelake.schemas import AttemptText, Finding, ItemField

TEXT_ROLES = ("input", "prompt", "target", "output", "answer")
YES = ("true", "yes", "y", "1", "x", "✓", "✅", *DECLINED)
NO = ("false", "no", "n", "0", "none", "")
GROUPING_ROLES = ("task_category", "task_set", "cluster")


class Item(NamedTuple):
    benchmark: str
    item_id: str


RowsByItem = Mapping[Item, Sequence[Row]]


def answer_column(header: Header, rows: RowsByItem) -> Generator[Finding, None, int | None]:
    """People also head the key `answer`. A key is the same wherever one question is asked."""
    position = header.positions.get("answer")
    if position is None or "target" in header.positions or "answer" in header.terms.columns:
        return position
    for of_item in rows.values():
        given = {(header.text(row, "input"), row.cell(position)) for row in of_item}
        if len(given) > len({question for question, _ in given}):
            return position
    heading = header.names[position]
    yield Finding(
        kind="unused_columns",
        message=f"The column {heading} was left out, since it could hold the key or what the "
        f"scorer extracted. Give the source `columns: {{target: {heading}}}` or "
        f"`columns: {{answer: {heading}}}`.",
    )
    return None


def declined_marks(
    header: Header, body: Sequence[Row]
) -> Generator[Finding, None, Mapping[int, bool]]:
    """By line. A table that marks any reply as declined, or could, says so of all its replies."""
    marks = {row.line: (header.text(row, "score") or "").lower() in DECLINED for row in body}
    position = header.positions.get("declined")
    if position is not None:
        cells = {row.line: as_setting(row.cell(position)).lower() for row in body}
        strange = [line for line, cell in cells.items() if cell not in YES + NO]
        if strange:
            yield Finding(
                kind="unused_columns",
                message=f"The column {header.names[position]} was left out, since line "
                f"{strange[0]} has {quoted(cells[strange[0]])} there. Write true or false.",
            )
        elif any(cells.values()):
            return {line: marks[line] or cell in YES for line, cell in cells.items()}
    return marks if any(marks.values()) else {}


def text_columns(header: Header) -> dict[str, int]:
    """By role. A usual name that gave no role is only shown, so that stored hashes stay."""
    taken = {*header.positions.values(), *header.scores.values(), *header.facts.values()}
    free = {plain_name(name): at for at, name in enumerate(header.names) if at not in taken}
    usual = {"input": INPUTS, "target": TARGETS, "output": OUTPUTS}
    found = {role: free[name] for role in usual for name in usual[role][::-1] if name in free}
    return found | header.positions


def text_of(columns: Mapping[str, int], row: Row, answer_position: int | None) -> AttemptText:
    target, answer = row.written(columns.get("target")), row.written(answer_position)
    question = row.written(columns.get("input"))
    return AttemptText(
        question=question if question and question.strip() else None,
        target=target and target.strip() or None,
        reply=row.written(columns.get("output")),
        answer=answer and answer.strip(),
    )


def fields_by_item(header: Header, rows: RowsByItem) -> dict[Item, tuple[ItemField, ...]]:
    values: dict[Item, dict[str, str]] = defaultdict(dict)
    for name, position in _other_columns(header).items():
        for item, value in _value_by_item(rows, position).items():
            values[item][name] = value
    texts = [header.positions[role] for role in TEXT_ROLES if role in header.positions]
    return {
        item: item_fields(own, (row.cell(at) for row in rows[item] for at in texts))
        for item, own in values.items()
    }


def _other_columns(header: Header) -> dict[str, int]:
    """By plain heading. A cluster is stored as a hash, unless its heading says what it is."""
    roles = dict.fromkeys([*header.scores.values(), *header.facts.values()], "")
    roles |= {position: role for role, position in header.positions.items()}
    return {
        name: position
        for position, name in enumerate(map(plain_name, header.names))
        if name not in ("", "cluster", plain_name(UNNAMED_INDEX))
        and describes_items(name)
        and (roles[position] in GROUPING_ROLES if position in roles else _is_no_setting(name))
    }


def _is_no_setting(name: str) -> bool:
    return not name.startswith(PREFIX) and role_of(name) is Role.UNKNOWN


def _value_by_item(rows: RowsByItem, position: int) -> dict[Item, str]:
    """A column is about runs where it differs within an item, or is the same for every item."""
    by_benchmark: dict[str, dict[Item, set[str]]] = defaultdict(dict)
    for item, of_item in rows.items():
        stated = {as_setting(row.cell(position)) for row in of_item} - {""}
        by_benchmark[item.benchmark][item] = stated
    values = {
        item: min(stated, default="")
        for by_item in by_benchmark.values()
        if max(map(len, by_item.values())) == 1
        for item, stated in by_item.items()
    }
    return values if len(set(values.values())) > 1 else {}
