"""Turns a harness's configuration into readable text that is safe to store and stable to hash.

Credentials are dropped. So is whatever differs between two honest runs of one benchmark:
paths, memory addresses, and the difference between `0` and `0.0`.
"""

import json
import re
from collections.abc import Mapping

CREDENTIAL_NAME = re.compile(
    r"(?i)api.?key|secret|passw|credential|authori[sz]|cookie|header|signature|connection.?string"
    r"|(^|(?<!bos|eos|pad)[_.-])(key|token|auth|pwd|bearer)$|(access|auth|api|session|hf)token$"
)
# Only a whole word with a long unbroken tail, or names such as sk-llama-3-instruct and
# preview-hf_bfloat16_<commit> would be hidden too, and their models merged.
CREDENTIAL_IN_TEXT = re.compile(
    r"(?<![\w.-])(?:(?:sk|pk|rk|xai|pplx)-|github_pat_)[\w-]*[A-Za-z0-9]{20}[\w-]*"
    r"|(?<![\w.-])(?:hf|gsk|ghp|gho)_[A-Za-z0-9]{20,}"
    r"|\bAKIA[0-9A-Z]{16}\b|\bAIza[\w-]{30,}|(?<=Bearer )[\w.~+/=-]{12,}"
)
CREDENTIAL_ASSIGNMENT = re.compile(
    r"(?i)((?:(?:api|access|subscription|private).?key|secret(?:.?key)?|password|authorization"
    r"|cookie|(?<!bos|eos|pad)[_-]token|(?:access|auth|api)token|\b(?:token|key|auth)(?==))"
    r"\\?[\"']?\s*[=:]\s*\\?[\"']?(?:(?:Basic|Bearer|Token) )?)[^\s\"'\\,;<>(){}\[\]]{8,}"
)
URL_LOGIN = re.compile(r"(?<=://)[^/\s]+@")
URL_QUERY = re.compile(r"(://[^\s?#\"']+)[?#][^\s\"']*")
MEMORY_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
WHOLE_PATH = re.compile(r"(~|\.{1,2}|[A-Za-z]:)?[/\\][^\s/\\]+[/\\][^\n\"{}()|*?]+")
HIDDEN = "<hidden>"


def redact(text: str) -> str:
    """The text without anything that looks like a credential."""
    if "://" in text:
        text = URL_QUERY.sub(r"\1", URL_LOGIN.sub("", text))
    text = CREDENTIAL_ASSIGNMENT.sub(rf"\1{HIDDEN}", text)
    return CREDENTIAL_IN_TEXT.sub(HIDDEN, text)


def describe(config: Mapping[str, object]) -> str | None:
    """`a=1, b="x"` in the order of the names, leaving out what is unset."""
    described = [
        f"{name}={json.dumps(value, ensure_ascii=False, sort_keys=True)}"
        for name, value in sorted(_clean_mapping(config).items())
    ]
    return ", ".join(described) or None


def describe_call(name: str, arguments: Mapping[str, object]) -> str:
    described = describe(arguments)
    return f"{name}({described})" if described else name


def harmless(arguments: Mapping[str, object]) -> dict[str, str]:
    """The numbers and switches among a model's arguments. Any text there could be a secret."""
    return {
        name: str(value)
        for name, value in _clean_mapping(arguments).items()
        if re.fullmatch(r"(?i)true|false|-?\d{1,7}(\.\d+)?", str(value))
    }


def text_or_none(value: object) -> str | None:
    return None if value is None else str(value)


def _clean_mapping(config: Mapping[str, object]) -> dict[str, object]:
    cleaned = {
        str(name): _clean(value)
        for name, value in config.items()
        if not CREDENTIAL_NAME.search(str(name))
    }
    return {name: value for name, value in cleaned.items() if value not in (None, "", [], {})}


def _clean(value: object) -> object:
    match value:
        case Mapping():
            return _clean_mapping(value)
        case list() | tuple():
            return [_clean(element) for element in value]
        case str():
            is_path = WHOLE_PATH.fullmatch(value)
            return "<path>" if is_path else redact(MEMORY_ADDRESS.sub("", value))
        case float() if value.is_integer():
            return int(value)
        case _:
            return value
