"""Tells a credential from a setting that only sounds like one, by its name and its value."""

import re
from enum import Enum, auto
from functools import lru_cache

# Names are matched in snake case.
SECRET_NAME = re.compile(
    r"api_?key|connection_?string|access_?key"
    r"|(secrets?|passw(or)?ds?|passphrase|credentials?|authori[sz]ation|cookies?)$"
    r"|(^|_)(auth|pwd|bearer|jwt|creds)$|^(key|token|pass)$"
    r"|(^|_)(admin|database|db|mysql|pg|postgres|proxy|redis|root|smtp|user)_?(pass|pw)$"
    r"|(^|_)(access|account|admin|api|app|auth|bearer|bot|client|encryption|functions|id|licen[cs]e"
    r"|master|oauth|private|refresh|sas|secret|security|service|session|signing|ssh|subscription"
    r"|anthropic|aws|azure|cohere|gemini|gh|github|gitlab|google|groq|hf|hub|huggingface|mistral"
    r"|openai|openrouter|slack|together|wandb)_?(key|token)s?$"
)
NAME_OF_TEXT = re.compile(
    r"(^|_)(bos|eos|eot|eod|pad|unk|sep|cls|mask|stop|start|begin|end|think|thinking|prefix|suffix"
    r"|special|image|audio|video)_?token$"
    r"|(^|_)(answer|choices?|cluster|column|context|data|field|filter|gold|group|input|label"
    r"|metadata|metric|output|problem|prompt|question|response|result|score|solution|sort|target"
    r"|text)_key$"
)
DOUBTFUL_NAME = re.compile(r"secret|passw|credential|authori[sz]|cookie|signature|_(key|token)$")
VARIABLE_OF_A_SECRET = re.compile(
    r"secret|passw|credential|(^|_)auth_|(key|token|signature|_pass|_pat|_pw)(_?\d+)?$"
)
WORD_BREAK = re.compile(r"[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])")
NUMBER_OR_SWITCH = re.compile(r"(?i)true|false|-?\d{1,7}(\.\d+)?")
RANDOM_RUN = re.compile(
    r"(?=[A-Za-z]*\d+[A-Za-z]+\d)[A-Za-z0-9]{12,}|[A-Za-z0-9]{24,}|(-[0-9a-f]{4}){3}-"
)
LAST_WORD_OF_A_SECRET = re.compile(
    r"(?i)(key|token|secret|pass(w(or)?d|phrase)?|pwd?|pat|credentials?)(_?\d+)?$"
)
PASSWORD_OF_SOMETHING = re.compile(r"_(pass(w(or)?d|phrase)?|pwd?)$")
PLACEHOLDER = re.compile(r"(?i:none|null)|[$%<{].*|[A-Z]+(_[A-Z]+)+|[.*xX]+")
PLAIN_WORDS = re.compile(r"(?:(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15}|\d{1,7})(?:[\W_]+|$))+")


class Secrecy(Enum):
    NONE = auto()
    POSSIBLE = auto()
    """Kept as a hash, so that a difference still shows."""
    CERTAIN = auto()
    """Left out, so that a new key makes no new model or set-up."""


def secrecy_of(name: str, value: object, *, is_variable: bool = False) -> Secrecy:
    """In a header or an environment variable, anything called a key or a token is one."""
    words = in_snake_case(name)
    if NAME_OF_TEXT.search(words):
        return Secrecy.NONE
    if SECRET_NAME.search(words):
        return Secrecy.CERTAIN
    if (is_variable or name.isupper()) and VARIABLE_OF_A_SECRET.search(words):
        return Secrecy.CERTAIN
    if not DOUBTFUL_NAME.search(words):
        return Secrecy.NONE
    return Secrecy.CERTAIN if isinstance(value, str) and looks_random(value) else Secrecy.POSSIBLE


def is_credential_in_text(name: str, value: str, *, is_assigned: bool) -> bool:
    """Prose also names keys, so this asks for more than `secrecy_of` does of a setting."""
    words = in_snake_case(name)
    if NAME_OF_TEXT.search(words) or not LAST_WORD_OF_A_SECRET.search(words):
        return False
    if NUMBER_OR_SWITCH.fullmatch(value) or PLACEHOLDER.fullmatch(value):
        return False
    is_one_word = "_" not in words
    if not SECRET_NAME.search(words) or (is_one_word and words != "password"):
        is_variable = name.isupper() and "_" in words and VARIABLE_OF_A_SECRET.search(words)
        is_option = name.startswith("--") and is_one_word
        return bool(is_variable or is_option or words.endswith("_token")) and looks_random(value)
    if is_assigned and not is_one_word and (name.isupper() or PASSWORD_OF_SOMETHING.search(words)):
        return True
    return (name.startswith("--") or not is_one_word) and not PLAIN_WORDS.fullmatch(value)


def looks_random(text: str) -> bool:
    return " " not in text and RANDOM_RUN.search(text) is not None


@lru_cache(maxsize=4096)
def in_snake_case(name: str) -> str:
    return WORD_BREAK.sub("_", name).strip("_").lower()
