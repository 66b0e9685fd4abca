"""The item file. `is_correct` is never read: converters get it wrong for runs with epochs."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Generator, Sequence
from itertools import takewhile
from string import ascii_uppercase
from typing import Any

import msgspec

from scorelake.errors import LogError
from scorelake.readers.files import LogFile, decode_json
from scorelake.readers.formats.every_eval_ever.exported import (
    UNSCORED,
    ExportedItem,
    UnscoredAttempts,
    from_detail,
)
from scorelake.readers.formats.every_eval_ever.record import ItemFile, Record
from scorelake.readers.item_fields import item_fields
from scorelake.readers.parts import unreadable_lines
from scorelake.readers.text_hashes import pairing_hash, trimmed_hash
from scorelake.readers.transcripts import as_words, first_key, last_said_by, other_keys
from scorelake.readers.trees import as_list, as_tree
from scorelake.readers.trials import numbered
from scorelake.readers.values import Count, finite
from scorelake.schemas import Attempt, AttemptText, Finding, ItemField, Outcome, fingerprint

CHAT_TOKEN = re.compile(r"<[|｜]|\[INST\]|<start_of_turn>|<s>|\[gMASK\]")
LETTERS = {letter: at for at, letter in enumerate(ascii_uppercase)}
OF_THE_RUN = re.compile(
    r"(?i)(^|_)(epoch|trial|attempt|filter|hash|metric|score|reward|correct|passed|success|status"
    r"|(stop|finish)_reason|error|token|turn|step|time|duration|latency|cost|judge|model)s?(_|$)"
)
"""A row's `metadata` is free-form, and converters put there what the run made of the item."""


class Input(msgspec.Struct):
    raw: Any = None
    formatted: Any = None
    reference: str | list[str] | None = None
    choices: Any = None


class Output(msgspec.Struct):
    raw: str | list[str] | None = None


class Message(msgspec.Struct):
    role: Any = None
    content: Any = None


class Evaluation(msgspec.Struct):
    score: float | bool | None = None


class Usage(msgspec.Struct):
    input_tokens: Count | None = None
    output_tokens: Count | None = None


class Performance(msgspec.Struct):
    latency_ms: float | None = None
    generation_time_ms: float | None = None


class Row(msgspec.Struct):
    sample_id: str | int
    evaluation: Evaluation
    evaluation_name: str | None = None
    evaluation_result_id: str | None = None
    input: Input = msgspec.field(default_factory=Input)
    output: Output | None = None
    messages: list[Message] | None = None
    token_usage: Usage | None = None
    performance: Performance | None = None
    error: str | None = None
    metadata: dict[str, Any] | None = None
    interactions: Any = None
    """The name of `messages` in 0.2.0."""
    answer_attribution: Any = None


class ExportedRow(ExportedItem, kw_only=True):
    is_scored: bool


def read_items(
    record: Record, files: Sequence[LogFile], keeps_text: bool
) -> Generator[Finding, None, dict[int, list[Attempt]]]:
    """By the result's position in the record."""
    link = record.detailed_evaluation_results
    if link is None or not link.file_path:
        return {}
    if not files:
        message = "The linked item file was not found, so only totals are used."
        yield Finding(kind="missing_items", message=message)
        return {}
    file = files[0]
    if not _has_checksum(file, link):
        message = f"{file.name} does not match its record's checksum."
        yield Finding(kind="checksum_mismatch", message=message)
    items, unused = defaultdict(list), []
    for number, line in file.lines():
        try:
            row = decode_json(line, Row)
            attempt = _exported(row) if record.is_own else _attempt(row)
            if not record.is_own:
                attempt = attempt.replace(
                    fields=_fields(row), text=_text(row) if keeps_text else None
                )
        except (LogError, msgspec.ValidationError):
            unused.append(number)
            continue
        if (position := _result_of(row, record)) is None:
            unused.append(number)
        else:
            items[position].append(attempt)
    for position, result in enumerate(record.evaluation_results if record.is_own else ()):
        for item_id, kept in from_detail(result.score_details.details, UNSCORED, UnscoredAttempts):
            items[position].append(Attempt(item_id, "", None, **msgspec.structs.asdict(kept)))
    if unused:
        yield unreadable_lines(file, unused, "could not be read, or tied to one result")
    return {position: numbered(attempts) for position, attempts in items.items()}


def _has_checksum(file: LogFile, link: ItemFile) -> bool:
    if not link.checksum or link.hash_algorithm not in ("sha256", "md5"):
        return True
    digest = hashlib.new(link.hash_algorithm, usedforsecurity=False)
    with file.open() as stream:
        while chunk := stream.read(2**20):
            digest.update(chunk)
    return digest.hexdigest() == link.checksum.lower()


def _result_of(row: Row, record: Record) -> int | None:
    results = record.evaluation_results
    if len(results) == 1 and not (row.evaluation_result_id and results[0].evaluation_result_id):
        return 0
    key = "evaluation_result_id" if row.evaluation_result_id else "evaluation_name"
    fits = [at for at, result in enumerate(results) if getattr(result, key) == getattr(row, key)]
    return fits[0] if len(fits) == 1 else None


def _attempt(row: Row) -> Attempt:
    value = finite(row.evaluation.score)
    outcome = Outcome.SCORED if value is not None else Outcome.UNPARSED
    if row.error:
        # The schema demands a number, so a failed attempt is written as 0.
        outcome, value = Outcome.ERROR, value or None
    target = (as_list(row.input.reference), row.input.choices or [])
    output = as_list(row.output.raw) if row.output else []
    usage, times = row.token_usage or Usage(), row.performance or Performance()
    milliseconds = [finite(times.latency_ms), finite(times.generation_time_ms)]
    return Attempt(
        item_id=str(row.sample_id),
        metric="",
        value=value,
        outcome=outcome,
        item_hash=fingerprint(row.input.raw, target) if row.input.raw else None,
        input_hash=fingerprint(row.input.raw) if row.input.raw else None,
        target_hash=fingerprint(target) if any(target) else None,
        output_hash=fingerprint(output) if output else None,
        trimmed_hash=trimmed_hash(output, fingerprint),
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        # Some converters write a latency that leaves the generation out.
        seconds=max((each / 1000 for each in milliseconds if each is not None), default=None),
        prompt_hash=_prompt_hash(row),
        bare_hash=_bare_hash(row.input),
    )


def _text(row: Row) -> AttemptText:
    keys, choices = as_list(row.input.reference), row.input.choices
    # HELM's converter lists an open question's keys as its choices.
    has_options = isinstance(choices, list) and choices != keys
    options = [str(each) for each in choices] if has_options else []
    output = next(iter(as_list(row.output.raw) if row.output else []), None)
    said = last_said_by("assistant", row.interactions or msgspec.to_builtins(row.messages))
    attributions = row.answer_attribution if isinstance(row.answer_attribution, list) else []
    final = [each for each in map(as_tree, attributions) if each.get("is_terminal")]
    answer = as_words(final[-1].get("extracted_value")) if final else None
    if answer is None and said and options and output in LETTERS:
        answer = output  # Inspect's converter writes the scorer's answer over the output
    return AttemptText(
        question=last_said_by("user", row.input.raw) or as_words(row.input.raw),
        options=tuple(options),
        target=_as_letter(keys[0].strip(), options) if keys and options else first_key(keys),
        other_targets=() if options else other_keys(keys),
        reply=output if said is None else said,
        answer=_as_letter(answer, options),
    )


def _as_letter(named: str | None, options: Sequence[str]) -> str | None:
    """Converters name an option by its letter, its words or its position, even within one row."""
    words = [option.strip() for option in options]
    for names in (words, [str(at) for at in range(len(options))]):
        if named in names[: len(LETTERS)]:
            return ascii_uppercase[names.index(named)]
    return named


def _fields(row: Row) -> tuple[ItemField, ...] | None:
    metadata = row.metadata or {}
    values = {name: value for name, value in metadata.items() if not OF_THE_RUN.search(name)}
    if not values:
        return None
    text = _text(row)
    keys = (text.target, *as_list(row.input.reference))
    return (
        item_fields(values, (text.question, *text.options, *keys, text.reply, text.answer)) or None
    )


def _prompt_hash(row: Row) -> str | None:
    """A record names no chat template, so text inside one would pass for another prompt."""
    formatted = row.input.formatted
    if formatted and not CHAT_TOKEN.search(str(formatted)):
        return fingerprint(formatted)
    opening = takewhile(lambda message: message.role != "assistant", row.messages or ())
    sent = [(message.role, message.content) for message in opening]
    return fingerprint(sent) if sent else None


def _bare_hash(asked: Input) -> str | None:
    choices = asked.choices if isinstance(asked.choices, list) else []
    answers = []
    for reference in as_list(asked.reference):
        at = LETTERS.get(reference, len(choices))
        is_a_letter = at < len(choices) and reference not in choices
        answers.append(str(choices[at]) if is_a_letter else reference)
    return pairing_hash(asked.raw, answers) if isinstance(asked.raw, str) else None


def _exported(row: Row) -> Attempt:
    kept = msgspec.structs.asdict(msgspec.convert(row.metadata, ExportedRow, strict=False))
    value = finite(row.evaluation.score) if kept.pop("is_scored") else None
    return _attempt(row).replace(value=value, **kept)
