"""A samples file: one line per item and filter, with a key for each metric."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from typing import Any

import msgspec

from scorelake.errors import LogError
from scorelake.readers.files import LogFile, decode_json
from scorelake.readers.formats.lm_eval.results import NO_FILTER, MetricKey, Results
from scorelake.readers.shares import Share
from scorelake.readers.values import finite
from scorelake.schemas import (
    HASH_LENGTH,
    Attempt,
    Finding,
    Outcome,
    Severity,
    fingerprint,
    hash_text,
)

NOTHING_EXTRACTED = ["[invalid]"]


class Sample(msgspec.Struct, kw_only=True):
    doc_id: int | str
    doc: dict[str, Any]
    doc_hash: str | None = None
    target: Any = None
    resps: Any = None
    filtered_resps: Any = None
    filter: str | None = None


class Row(msgspec.Struct, gc=False):
    """A line, cut down to hashes and numbers. One that cannot be read has only its number."""

    number: int
    item: Attempt | None = None
    doc_id: int | str = 0
    filter: str | None = None
    values: dict[str, float | None] = {}
    """By metric, without those in which the item takes no part, or not as one number."""
    is_extracted: bool = True


@dataclass
class Samples:
    attempts: list[Attempt] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def read_rows(
    file: LogFile, share: Share, results: Results, task: str, cluster_key: str | None
) -> list[Row]:
    config = results.task_config(task)
    bases = tuple(dict.fromkeys(key.base for key in _mean_keys(results, task)))
    shape = _sample_with(bases)
    fields = {base: f"metric_{position}" for position, base in enumerate(bases)}
    question_words = _words(config.doc_to_text)
    choice_words = _words(config.doc_to_choice)
    rows = []
    for number, line in file.lines(share):
        try:
            sample = decode_json(line, shape)
        except LogError:
            rows.append(Row(number))
            continue
        item = _unscored(sample, question_words, choice_words, cluster_key)
        is_extracted = sample.filtered_resps != NOTHING_EXTRACTED
        values = _values(sample, fields)
        rows.append(Row(number, item, sample.doc_id, sample.filter, values, is_extracted))
    return rows


def join_rows(file: LogFile, rows: Iterable[Row], results: Results, task: str) -> Samples:
    keys = _mean_keys(results, task)
    filters = [entry.name for entry in results.task_config(task).filter_list or []] or [NO_FILTER]
    found = Samples()
    times_seen: dict[int | str, int] = {}
    unreadable_lines = []
    for row in sorted(rows, key=attrgetter("number")):
        if row.item is None:
            unreadable_lines.append(row.number)
            continue
        # Rows from 2024 do not name their filter. They come in one block per filter.
        n_earlier = times_seen.get(row.doc_id, 0)
        filter_name = row.filter or filters[n_earlier % len(filters)]
        times_seen[row.doc_id] = n_earlier + 1
        for key in keys:
            if key.filter == filter_name and key.base in row.values:
                value = row.values[key.base]
                is_parsed = value is not None and row.is_extracted
                outcome = Outcome.SCORED if is_parsed else Outcome.UNPARSED
                found.attempts.append(
                    row.item.replace(metric=key.name, value=value, outcome=outcome)
                )
    if unreadable_lines:
        found.findings.append(_unreadable(file, unreadable_lines))
    return found


def _mean_keys(results: Results, task: str) -> list[MetricKey]:
    return [key for key in results.metric_keys(task) if results.is_item_mean(task, key.base)]


def _values(sample: Sample, fields: dict[str, str]) -> dict[str, float | None]:
    values = {}
    for metric, name in fields.items():
        logged = getattr(sample, name)
        if logged is not msgspec.UNSET and not isinstance(logged, list):
            values[metric] = finite(logged)
    return values


def _unscored(
    sample: Sample, question_words: set[str], choice_words: set[str], cluster_key: str | None
) -> Attempt:
    """The logged prompt holds few-shot examples and a chat template, so it cannot name an item.

    The question is instead the fields of the document that the task's template mentions.
    """
    doc = sample.doc
    question = {name: value for name, value in doc.items() if name in question_words}
    choices = {name: value for name, value in doc.items() if name in choice_words}
    doc_hash = sample.doc_hash or hash_text(json.dumps(doc, indent=2, ensure_ascii=False))
    cluster = doc.get(cluster_key) if cluster_key else None
    return Attempt(
        item_id=str(sample.doc_id),
        metric="",
        value=None,
        item_hash=doc_hash[:HASH_LENGTH],
        input_hash=fingerprint(question) if question else None,
        target_hash=fingerprint(sample.target, choices),
        output_hash=fingerprint(sample.resps) if sample.resps else None,
        cluster=None if cluster is None else fingerprint(cluster),
    )


def _words(template: object) -> set[str]:
    """The field names that a template, a function's source or a bare name could refer to."""
    text = str(template)
    quoted = re.findall(r"\[['\"](.+?)['\"]\]", text)
    return {text, *quoted, *re.findall(r"\w+", text)}


@cache
def _sample_with(metrics: tuple[str, ...]) -> type[Sample]:
    """A metric's name can be any text, so each gets a numbered field that is read from it."""
    numbered = [
        (f"metric_{position}", Any, msgspec.field(name=metric, default=msgspec.UNSET))
        for position, metric in enumerate(metrics)
    ]
    return msgspec.defstruct("ScoredSample", numbered, bases=(Sample,), kw_only=True)  # type: ignore[return-value]


def _unreadable(file: LogFile, lines: list[int]) -> Finding:
    others = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    message = f"{file.name}: line {lines[0]}{others} could not be read. The other lines were kept."
    return Finding(kind="unreadable_lines", severity=Severity.WARNING, message=message)
