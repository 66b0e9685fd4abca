"""A harness's whole configuration as flat text: equal settings give equal text, and no secret."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from scorelake.readers.configs import MEMORY_ADDRESS
from scorelake.readers.credentials import NUMBER_OR_SWITCH, Secrecy, in_snake_case, secrecy_of
from scorelake.readers.redaction import HIDDEN, redact
from scorelake.schemas import hash_text

LONGEST_VALUE = 120
HOME_FOLDER = re.compile(r"(?<![\w.])(?:/home|/Users|[A-Za-z]:\\Users)[/\\][^/\\\s]+(?=[/\\])")
WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
HASH = re.compile(r"<hash [0-9a-f]{16}>")
WORDS = {"True": "true", "False": "false", "None": ""}

HEADERS = re.compile(r"(^|_)headers?$")
ENVIRONMENT = re.compile(r"(^|_)(envs?|environ|env(ironment)?_?var(iable)?s)$")
READABLE_HEADER = re.compile(r".*_(beta|version)|accept|content_type|user_agent")
HEADER_OF_ONE_REQUEST = re.compile(r".*(request|trace|correlation)_id|traceparent|x_irid")
VARIABLE = re.compile(r"([\w.-]+)(?:=|:\s*)(.*)", re.DOTALL)
ASSIGNMENT = re.compile(r"(?<![\w.-])(?:(?P<name>[\w.-]+)=|--(?P<option>[\w-]+) ++(?!-))")
ASSIGNED_VALUE = re.compile(r"\"[^\"]*\"|'[^']*'|[^\s,;&\"']+")
# Were each value followed to its end, a long chain of `name=` would be read once for every name.
START_OF_VALUE = re.compile(rf"\"[^\"]*\"|'[^']*'|[^\s,;&\"']{{1,{LONGEST_VALUE}}}")


def flatten_settings(config: Mapping[str, object]) -> dict[str, str]:
    """Nested keys are joined with dots. Credentials are left out, as is what is null or empty.

    A long value is kept as a hash, and so is a list of records, since either may hold examples.
    So is text that could be a credential, such as that of an unfamiliar header.
    """
    return {key: text for key, text in _leaves(config) if text}


def flatten_recurring(config: Mapping[str, object]) -> Mapping[str, str]:
    """The same, for a part of a configuration that thousands of logs may repeat."""
    return _flattened_json(json.dumps(config))


@lru_cache(maxsize=2048)
def _flattened_json(text: str) -> Mapping[str, str]:
    return flatten_settings(json.loads(text))


def _leaves(
    config: Mapping[str, object], *, are_variables: bool = False
) -> Iterator[tuple[str, str]]:
    is_credential_record = _is_credential(str(config.get("name", "")), config.get("value"))
    for key, value in config.items():
        name = str(key)
        if is_credential_record and name == "value":
            continue
        words = in_snake_case(name)
        secrecy = secrecy_of(name, value, is_variable=are_variables)
        if secrecy is Secrecy.CERTAIN or (are_variables and HEADER_OF_ONE_REQUEST.fullmatch(words)):
            continue
        holds_variables = bool(HEADERS.search(words) or ENVIRONMENT.search(words))
        if holds_variables:
            value = _variables(value) or value
        is_doubtful = secrecy is Secrecy.POSSIBLE
        if isinstance(value, Mapping):
            below = _leaves(value, are_variables=are_variables or holds_variables or is_doubtful)
            yield from ((f"{name}.{inner}", text) for inner, text in below)
            continue
        text = _as_text(value)
        is_unfamiliar = are_variables and not READABLE_HEADER.fullmatch(words)
        could_be_secret = is_doubtful or is_unfamiliar or HEADERS.search(words)
        is_safe = not text or NUMBER_OR_SWITCH.fullmatch(text) or HASH.fullmatch(text)
        is_hashed = could_be_secret and not is_safe
        yield name, _hashed(text) if is_hashed else text


def _variables(value: object) -> Mapping[str, object] | None:
    """Headers and environments also come as JSON, `NAME=value` lines, pairs and records."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            return dict(json.loads(value))
        except ValueError:
            return None
    entries = value.splitlines() if isinstance(value, str) else value
    if not isinstance(entries, list | tuple):
        return None
    variables: dict[str, object] = {}
    for entry in entries:
        match entry:
            case str() if "://" not in entry.partition("=")[0] and (
                written := VARIABLE.fullmatch(entry)
            ):
                name, content = written.groups()
            case [str(name), content] | {"name": str(name), "value": content}:
                pass
            case _:
                return None
        variables[name] = [variables[name], content] if name in variables else content
    return variables


def _as_text(value: object) -> str:
    if not isinstance(value, list | tuple):
        text = _scalar_text(str(value))
        return _hashed(text) if len(text) > LONGEST_VALUE else text
    elements = [
        flatten_settings(each) if isinstance(each, Mapping) else _as_text(each)
        for each in _without_credentials(value)
    ]
    if not elements:
        return ""
    text = json.dumps(elements, ensure_ascii=False, sort_keys=True)
    holds_records = any(isinstance(each, Mapping | list | tuple) for each in value)
    # Quoted and joined, elements can read as an assignment, which the lake would then hide.
    is_altered = redact(text) != text
    return _hashed(text) if holds_records or is_altered or len(text) > LONGEST_VALUE else text


def _without_credentials(elements: Sequence[object]) -> Iterator[object]:
    """Leaves out `KEY=value`, and what follows an option such as `--api-key`."""
    for before, element in zip([None, *elements], elements, strict=False):
        if isinstance(element, str):
            name, equals, value = element.partition("=")
            if equals and VARIABLE.fullmatch(f"{name}=") and _is_credential(name, value):
                continue
            is_option = isinstance(before, str) and re.fullmatch(r"--[\w-]+", before)
            if is_option and not element.startswith("--") and _is_credential(str(before), element):
                continue
        yield element


@lru_cache(maxsize=4096)
def _scalar_text(written: str) -> str:
    """A command line gives `True` and `1.0` as text, where a file gives `true` and `1`."""
    text = WORDS.get(written, written)
    if whole := WHOLE_NUMBER.fullmatch(text):
        return whole[1]
    return _without_assigned_credentials(redact(HOME_FOLDER.sub("~", MEMORY_ADDRESS.sub("", text))))


def _without_assigned_credentials(text: str) -> str:
    """In a setting, unlike in prose, any `NAME=value` or `--name value` is an assignment."""
    kept, end = "", 0
    for found in ASSIGNMENT.finditer(text):
        name = found["name"] or found["option"]
        if found.start() < end or secrecy_of(name, None) is Secrecy.NONE:
            continue
        start = START_OF_VALUE.match(text, found.end())
        is_credential = start and _is_credential(name, start[0][:LONGEST_VALUE])
        if is_credential and (value := ASSIGNED_VALUE.match(text, found.end())):
            kept += text[end : found.end()] + HIDDEN
            end = value.end()
    return kept + text[end:]


def _is_credential(name: str, value: object) -> bool:
    return secrecy_of(name, value) is Secrecy.CERTAIN


def _hashed(text: str) -> str:
    return f"<hash {hash_text(text)}>"
