"""JSON and YAML documents, and the records in them."""

from collections.abc import Iterator, Mapping
from typing import Any

from scorelake.errors import LogError
from scorelake.readers.expressions import evaluate
from scorelake.readers.files import BEFORE_JSON, JSON_LINES, LogFile, decode_json
from scorelake.readers.yaml_logs import read_yaml

Record = dict[str, Any]
KEY = "_key"
"""The field for a record's key, where the records are the values of an object."""
ROW = "_row"
"""As an `item`, a row's place among those of its model and benchmark."""
WHOLE_DOCUMENT = "[@]"
"""As `records`, it makes the document itself the one record."""
DEEPEST_RECORDS = 3


def read_document(file: LogFile) -> Any:
    if file.suffix == ".json" and JSON_LINES.match(file.head.lstrip(BEFORE_JSON)):
        return [record for _, record in json_lines(file)]
    if file.suffix == ".json":
        return file.read_json(object)
    return read_yaml(file)


def json_lines(file: LogFile) -> Iterator[tuple[int, Record]]:
    if file.head.lstrip(BEFORE_JSON).startswith(b"["):
        yield from enumerate(file.read_json(list[dict[str, Any]]), start=1)
        return
    for number, line in file.lines():
        try:
            yield number, decode_json(line, dict[str, Any])
        except LogError as error:
            raise LogError(f"line {number} {error.what}", fix=error.fix) from None


def records_at(expression: str, document: object) -> list[Record]:
    found = as_records(evaluate(expression, document))
    if not found:
        places = [f"`records: {place}`" for place in places_of_records(document)]
        fix = f"Try {' or '.join(places[:3])}." if places else None
        raise LogError(f"has no records at `{expression}`.", fix=fix)
    return found


def as_records(value: object) -> list[Record]:
    """A list of objects, an object of objects or of such lists, or one object alone."""
    if isinstance(value, list):
        filled = [each for each in value if each is not None]
        return list(map(_named, filled)) if all(isinstance(e, dict) for e in filled) else []
    if not (value and isinstance(value, dict)):
        return []
    if all(isinstance(each, dict) for each in value.values()):
        return [{KEY: key, **_named(each)} for key, each in value.items()]
    if len(value) > 1 and all(
        isinstance(each, list) and as_records(each) for each in value.values()
    ):
        return [{KEY: key, **record} for key, each in value.items() for record in as_records(each)]
    return [_named(value)]


def places_of_records(document: object) -> dict[str, list[Record]]:
    """By JMESPath, with the most records first."""
    found = dict(_places(document, (), DEEPEST_RECORDS))
    return dict(sorted(found.items(), key=lambda place: -len(place[1])))


def as_field(name: str) -> str:
    """As JMESPath must spell it."""
    is_plain = name.isascii() and name.isidentifier()
    return name if is_plain else '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _places(
    value: object, trail: tuple[str, ...], depth: int
) -> Iterator[tuple[str, list[Record]]]:
    records = as_records(value)
    if records and (isinstance(value, list) or _are_alike(records)):
        yield ".".join(trail) or "@", records
    elif depth and isinstance(value, dict):
        for name, each in value.items():
            yield from _places(each, (*trail, as_field(str(name))), depth - 1)


def _are_alike(records: list[Record]) -> bool:
    """Unlike the sections of a document, such as its `config` and its `summary`."""
    shared = set(records[0]).intersection(*records) - {KEY}
    return len(records) > 1 and len(shared) * 2 >= max(map(len, records)) - 1 and bool(shared)


def _named(record: Mapping[Any, Any]) -> Record:
    return {str(name): value for name, value in record.items()}
