"""Hashes of questions and replies. Stored lakes hold them, so their recipes must never change."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from scorelake.readers.memo import ItemMemo
from scorelake.schemas import BLANK_REPLY, fingerprint, hash_text

_PAIRINGS = ItemMemo[str | None]()
_encode = msgspec.json.Encoder().encode


def pairing_hash(question: str | None, answers: Iterable[str]) -> str | None:
    """By which an item is found again in another harness's log.

    `answers` are the right ones in words, and not an option's letter or number.
    """
    listed = tuple(answers)
    return _PAIRINGS.get((question, listed), lambda: _pairing_hash(question or "", listed))


def _pairing_hash(question: str, answers: Iterable[str]) -> str | None:
    words, answer_words = question.split(), sorted(answer.split() for answer in answers)
    return fingerprint_of_texts(words, answer_words) if words else None


def fingerprint_of_texts(*parts: object) -> str:
    """The `fingerprint` of texts and of lists of them, which must hold nothing else."""
    written = _plain_json(parts)
    return hash_text(written) if written else fingerprint(*parts)


def _plain_json(texts: object) -> str | None:
    """For printable ASCII, msgspec writes the JSON of `fingerprint`, and four times as fast."""
    try:
        written = _encode(texts).decode("ascii")
    except UnicodeError:
        return None
    return None if "\x7f" in written else written


def hashes_of_texts(replies: list[Any]) -> tuple[str, str | None]:
    """Their `fingerprint` and `trimmed_hash`, mostly without a walk through the lists."""
    match replies:
        case [[str(reply)]] if trimmed := reply.strip():
            whole = fingerprint_of_texts(replies)
            return whole, None if trimmed == reply else fingerprint_of_texts([[trimmed]])
    written = _plain_json((replies,))
    if written is None:
        return fingerprint(replies), trimmed_hash(replies, fingerprint)
    may_have_space = " " in written or "\\" in written
    may_be_blank = '""' in written or '"' not in written
    if may_have_space or may_be_blank:
        return hash_text(written), trimmed_hash(replies, fingerprint_of_texts)
    return hash_text(written), None


def trimmed_hash(reply: object, recipe: Callable[[Any], str]) -> str | None:
    """The output hash of the reply without the white space around it. None where it has none.

    `recipe` is the one that gives the output hash. A reply is text, or lists of texts.
    """
    is_blank, has_space = bool(reply), False
    parts = [reply]
    for part in parts:
        if isinstance(part, str):
            trimmed = part.strip()
            is_blank = is_blank and not trimmed
            has_space = has_space or len(trimmed) < len(part)
        elif isinstance(part, list):
            parts += part
        else:
            is_blank = False
    if is_blank:
        return BLANK_REPLY
    return recipe(_trimmed(reply)) if has_space else None


def _trimmed(reply: object) -> object:
    if isinstance(reply, list):
        return [_trimmed(each) for each in reply]
    return reply.strip() if isinstance(reply, str) else reply
