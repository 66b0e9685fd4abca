"""Loads a YAML file that a person typed into typed settings, or says what is wrong with it."""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect as shapes

from scorelake.errors import SettingsError, suggest

Shape = TypeVar("Shape")

PLAIN_WORDS = {
    "`array`": "a list",
    "`object`": "`key: value` pairs",
    "`str`": "text",
    "`float`": "a number",
    "`int`": "a whole number",
    "`bool`": "true or false",
    "Invalid RFC3339 encoded date": "Expected a date such as 2025-06-30",
    "Object missing required field": "Missing the key",
}


class _TextLoader(yaml.CSafeLoader):
    """Leaves every scalar as text. YAML's own guesses turn `1.10` into 1.1 and `2024_11` into
    202411, and both are version labels here."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
        """Settings are stored in every snapshot, so a pasted credential must stop here."""
        from scorelake.readers.redaction import redact

        return redact(str(super().construct_scalar(node)))

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"the key {key.value!r} appears twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def load_yaml(path: Path, shape: type[Shape], shown_as: str) -> Shape:
    try:
        written = yaml.load(path.read_bytes(), Loader=_TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        fix = "Indent with spaces, not tabs, and put a plain space after each colon."
        what = f"is not valid YAML: {error.problem}."
        raise SettingsError(what, f"{shown_as}{line}", fix) from None
    except yaml.YAMLError:
        raise SettingsError("is not UTF-8 text.", shown_as, "Save it as UTF-8.") from None
    try:
        tidied = _tidy(written or {}, shapes.type_info(shape), ())
        return msgspec.convert(tidied, shape, strict=False)
    except SettingsError as error:
        raise SettingsError(error.what, shown_as, error.fix) from None
    except msgspec.ValidationError as error:
        raise SettingsError(_in_plain_words(error), shown_as) from None


def _tidy(value: object, shape: shapes.Type, trail: tuple[str, ...]) -> object:
    """Checks keys and choices where their names are known, and drops keys that are left empty."""
    match shape, value:
        case shapes.UnionType(), _:
            return _tidy(value, shape.types[0], trail)
        case shapes.StructType(), dict() as mapping:
            fields = {field.encode_name: field.type for field in shape.fields}
            for key in mapping:
                _require_known(str(key), list(fields), "key", trail)
            filled = {key: each for key, each in mapping.items() if each is not None}
            return {key: _tidy(each, fields[key], (*trail, key)) for key, each in filled.items()}
        case shapes.StructType(), None:
            return {}
        case shapes.DictType(), dict() as mapping:
            return {
                key: _tidy(each, shape.value_type, (*trail, str(key)))
                for key, each in mapping.items()
            }
        case shapes.VarTupleType(), list() as elements:
            return [
                _tidy(each, shape.item_type, (*trail, f"item {number}"))
                for number, each in enumerate(elements, start=1)
            ]
        case shapes.VarTupleType(item_type=shapes.StrType()), str():
            return [value]
        case shapes.LiteralType(), str() as choice:
            _require_known(choice.lower(), [str(each) for each in shape.values], "value", trail)
            return choice.lower()
        case shapes.BoolType(), str() as word:
            return {"yes": True, "no": False}.get(word.lower(), word)
        case shapes.FloatType(), str() as number:
            return _number(number, trail)
        case _:
            return value


def _number(text: str, trail: tuple[str, ...]) -> float:
    if ratio := re.fullmatch(r"(\d{1,9}) ?/ ?([1-9]\d{0,8})", text):
        return int(ratio[1]) / int(ratio[2])
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", text):
        raise SettingsError(f"{' > '.join(trail)} is {text!r}, which is not a number.")
    return float(text)


def _require_known(typed: str, known: list[str], noun: str, trail: tuple[str, ...]) -> None:
    if typed not in known:
        place = f" under {' > '.join(trail)}" if trail else ""
        fix = suggest(typed, known, f"{noun}s")
        raise SettingsError(f"unknown {noun} {typed!r}{place}.", fix=fix)


def _in_plain_words(error: msgspec.ValidationError) -> str:
    message = str(error).replace(" | null", "").replace(" - at `$.", " at `").replace("[...]", ".*")
    for jargon, plain in PLAIN_WORDS.items():
        message = message.replace(jargon, plain)
    return f"{message}."
