"""Takes credentials out of text. Text that has been through it comes through again unchanged."""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import unquote

from scorelake.readers.credentials import (
    NAME_OF_TEXT,
    NUMBER_OR_SWITCH,
    Secrecy,
    in_snake_case,
    is_credential_in_text,
    looks_random,
    secrecy_of,
)
from scorelake.schemas import METADATA_FIELDS, hash_text

HIDDEN = "<hidden>"
# Only a whole word with a long unbroken tail, or names such as sk-llama-3-instruct and
# preview-hf_bfloat16_<commit> would be hidden too, and their models merged.
CREDENTIAL_IN_TEXT = re.compile(
    r"(?<![\w.-])(?:(?:(?:sk|pk|rk|csk|xai|pplx|nvapi|xox[a-z])-|github_pat_|lsv2_|tgp_v1_)"
    r"[\w-]*[A-Za-z0-9]{20}[\w-]*"
    r"|(?:hf|gsk|gh[opsur]|r8|npm|[sr]k_(?:live|test))_[A-Za-z0-9]{20,}"
    r"|nvapi-[\w-]{60,}|(?:xox[a-z]|xapp)-\d+-[\w-]{10,}|(?:glpat-|ya29\.|pypi-AgE)[\w-]{20,}"
    r"|ASIA[0-9A-Z]{16}\b|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)"
    r"|(?<=hooks\.slack\.com/services/)T\w+/B\w+/\w+"
    r"|\bAKIA[0-9A-Z]{16}\b|\bAIza[\w-]{30,}|(?<=Bearer )[\w.~+/=-]{12,}"
)
CREDENTIAL_ASSIGNMENT = re.compile(
    r"(?i)((?:(?:api|access|subscription|private).?key|secret(?:.?key)?|password|authorization"
    r"|cookie|(?<!bos|eos|pad)[_-]token|(?:access|auth|api)token|\b(?:token|key|auth)(?==))"
    r"\\?[\"']?\s*[=:]\s*\\?[\"']?(?:(?:Basic|Bearer|Token) )?)[^\s\"'\\,;<>(){}\[\]]{8,}"
)
# A block that was cut short has no last line, and ends where its Base64 does.
PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
    r"(?:(?:[\w\s+/=:,.\\]|-(?!-))*+-----END [A-Z ]+-----|(?:(?:\s|\\+[nr])*+[\w+/=]{16,})+)"
)
# The value is only looked at, since it may hold the next name.
NAMED_VALUE = re.compile(
    r"""(?<![\w.-])(?P<name>[\w.-]++)
    (?: (?P<record>\\?["']?,?\s*+\\?["']?[Vv]alue)? \\?["']?[ ]*+(?P<sign>[=:])[ ]*+
      | (?P<space>[ ]++|\\?["'],\s*+(?=\\?["'])) )
    (?P<quote>\\?["'])?
    (?=(?P<value>(?(quote)[^"'\\\n]{1,500}+(?=\\?["'])|[^\s"'`\\,;&<>(){}\[\]]{1,500}+)))""",
    re.VERBOSE,
)
WORD_OF_A_SECRET = re.compile(r"key|token|secret|pass|pw|pat|credential")
# Digits before the slash are a port.
LOGIN_WITH_A_SLASH = re.compile(
    r"(?P<scheme>\w{0,20})://[\w.%+~-]*:(?!\d+[/?#]|\$?\{|\$[A-Z_]+/|port/)"
    r"[^\s\"'@/]*/(?:(?!://)[^\s\"'@]){0,200}@(?=(?P<host>[\w.:\[-]+))"
)
URL_LOGIN = re.compile(r"(?<=://)[^/\s]+@")
# Were the query required, each URL of a long list without one would be searched to the list's end.
URL_QUERY = re.compile(r"(://[^\s?#\"']+)(?:[?#][^\s\"']*)?")

BEFORE_AN_AT = re.compile(r"(?P<scheme>\w{0,20})://(?P<login>[^/\s]+)@(?=(?P<host>[\w.:\[-]*))")
SCHEME_WITH_LOGINS = re.compile(
    r"(?i)https?|wss?|s?ftps?|ssh|git|s3a?|gc?s|az|azure|oss|webdavs?|hdfs|tcp|tls|grpcs?|socks\w*"
    r"|postgres\w*|psycopg\d?|\w*mysql|mssql|mongodb|srv|rediss?|amqps?|smtps?|ldaps?"
)
HOST = re.compile(r"(?i)localhost|\[.*|[\w.-]+:\d+|([\w-]+\.)+[a-z]{2,}|\d+(\.\d+){3}")
QUERY_WITHOUT_A_PATH = re.compile(r"[\w.-]+(:\d+)?[?#]")
MODEL_TAG = re.compile(r"(?i)latest|v\d[\d.]*|(\d+x)?[\d.]+[bm]([-_][\w.-]+)?")
PARAMETER = re.compile(r"([?#&])([^?#&]*)")
SECRET_PARAMETER = re.compile(r"sig|code|session(_?id)?|sid|pw|ticket|hmac|x_(amz|goog)_.*")
PART_OF_A_SIGNATURE = re.compile(r"s[a-z]{1,4}|expires|policy|key_pair_id|google_access_id")
PARAMETER_THAT_NAMES = re.compile(
    r"(.*_)?(model|revision|rev|version|checkpoint|adapter|deployment|variant|split|subset)"
)
SHORT_WORD = re.compile(r"[A-Z]?[a-z]{0,14}|[A-Za-z0-9]{1,6}")
DIGEST = re.compile(r"<hash:[0-9a-f]+>")


def redact(text: str) -> str:
    """The text without credentials. Texts that differ in anything else still differ."""
    if "://" in text:
        text = LOGIN_WITH_A_SLASH.sub(_unless_name, text)
        text = URL_QUERY.sub(_with_safe_query, BEFORE_AN_AT.sub(_without_login, text))
    return _without_keys(text, _unless_text)


@lru_cache(maxsize=4096)
def redact_description(text: str) -> str:
    """Also drops the whole query of a URL, and all that could be a login.

    Stored prompts, scorers and item ids are compared with new ones, so text that holds no
    credential must always come out the same.
    """
    if "://" in text:
        text = LOGIN_WITH_A_SLASH.sub(_unless_name, text)
        text = URL_QUERY.sub(r"\1", URL_LOGIN.sub("", text))
    return _without_keys(text, lambda assignment: assignment[1] + HIDDEN)


def redact_field(name: str, text: str) -> str:
    """One field of a run or of a metric, as lakes hold it."""
    is_description = name == "scorer" or (name in METADATA_FIELDS and name != "model_version")
    return redact_description(text) if is_description else redact(text)


def _without_keys(text: str, hide_assignment: Callable[[re.Match[str]], str]) -> str:
    text = CREDENTIAL_ASSIGNMENT.sub(hide_assignment, PRIVATE_KEY.sub(HIDDEN, text))
    text = CREDENTIAL_IN_TEXT.sub(HIDDEN, text)
    return _without_named_values(text) if WORD_OF_A_SECRET.search(text.lower()) else text


def _without_named_values(text: str) -> str:
    """`NAME=value`, `"name": "value"`, `--name value` and `{name: NAME, value: value}`."""
    kept, end = [], 0
    for found in NAMED_VALUE.finditer(text):
        name, value = found["name"], found["value"]
        is_prose = found["space"] and (not name.startswith("--") or value.startswith("--"))
        if is_prose or found.start() < end:
            continue
        is_assigned = found["sign"] == "=" or bool(found["quote"] or found["record"])
        if is_credential_in_text(name, value, is_assigned=is_assigned):
            kept += [text[end : found.end()], HIDDEN]
            end = found.end("value")
    return "".join([*kept, text[end:]])


def _unless_text(assignment: re.Match[str]) -> str:
    """`stop_token=` and its like name a piece of text."""
    start = assignment.start()
    name = assignment.string[max(start - 20, 0) : start] + assignment[1]
    return assignment[0] if NAME_OF_TEXT.search(in_snake_case(name)) else assignment[1] + HIDDEN


def _is_address(url: re.Match[str]) -> bool:
    return bool(SCHEME_WITH_LOGINS.fullmatch(url["scheme"]) or HOST.fullmatch(url["host"]))


def _unless_name(url: re.Match[str]) -> str:
    return f"{url['scheme']}://" if _is_address(url) else url[0]


def _without_login(url: re.Match[str]) -> str:
    """A registry's `models://name@alias` has the shape of a login, and is none."""
    scheme, login = url["scheme"], url["login"]
    if QUERY_WITHOUT_A_PATH.match(login):
        return url[0]
    if _is_address(url) or CREDENTIAL_IN_TEXT.search(login):
        return f"{scheme}://"
    if DIGEST.fullmatch(login):
        return url[0]
    name, _, tag = login.partition(":")
    could_be_login = looks_random(name) or (tag and not MODEL_TAG.fullmatch(tag))
    return f"{scheme}://{_digest(login)}@" if could_be_login else url[0]


def _with_safe_query(url: re.Match[str]) -> str:
    parameters = PARAMETER.findall(url[0], len(url[1]))
    names = [in_snake_case(unquote(parameter.partition("=")[0])) for _, parameter in parameters]
    is_signed = "sig" in names or "signature" in names
    kept, opening = url[1], ""
    for (mark, parameter), name in zip(parameters, names, strict=True):
        if mark != "&":
            opening = mark
        if is_signed and PART_OF_A_SIGNATURE.fullmatch(name) and name not in ("split", "step"):
            continue
        if (safe := _safe_parameter(parameter)) is not None:
            kept += (opening or mark) + safe
            opening = ""
    return kept


def _safe_parameter(parameter: str) -> str | None:
    """None for a credential, and a hash for a value that could be one."""
    name, equals, value = parameter.partition("=")
    if not value.strip("="):
        name, equals, value = "", "", parameter
    words = in_snake_case(unquote(name))
    secrecy = secrecy_of(words, value, is_variable=True)
    if secrecy is Secrecy.CERTAIN or SECRET_PARAMETER.fullmatch(words):
        return None
    if CREDENTIAL_IN_TEXT.match(value) or value == HIDDEN:
        return None
    if DIGEST.fullmatch(value) or NUMBER_OR_SWITCH.fullmatch(value):
        return parameter
    value = redact(unquote(value)) if re.search("=|%3D|://|%3A%2F", value) else value
    pieces = re.split(r"[^A-Za-z0-9]+", value)
    is_plain = secrecy is Secrecy.NONE and all(map(SHORT_WORD.fullmatch, pieces))
    names_something = PARAMETER_THAT_NAMES.fullmatch(words) is not None
    is_readable = (is_plain or names_something) and parameter.endswith(value)
    return parameter if is_readable else f"{name}{equals}{_digest(value)}"


def _digest(text: str) -> str:
    return f"<hash:{hash_text(text)}>"
