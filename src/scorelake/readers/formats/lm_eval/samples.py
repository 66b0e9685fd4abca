"""A samples file: one line per item and filter, with a key for each metric."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import msgspec

from scorelake.errors import LogError
from scorelake.readers.files import LogFile, decode_json
from scorelake.readers.formats.lm_eval.results import NO_FILTER, Results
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


@dataclass
class Samples:
    attempts: list[Attempt] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def read_samples(file: LogFile, results: Results, task: str, cluster_key: str | None) -> Samples:
    config = results.task_config(task)
    keys = [key for key in results.metric_keys(task) if results.is_item_mean(task, key.base)]
    bases = tuple(dict.fromkeys(key.base for key in keys))
    shape = _sample_with(bases)
    filters = [entry.name for entry in config.filter_list or []] or [NO_FILTER]
    question_words = _words(config.doc_to_text)
    choice_words = _words(config.doc_to_choice)

    found = Samples()
    times_seen: Counter[int | str] = Counter()
    unreadable_lines = []
    for number, line in file.lines():
        try:
            sample = decode_json(line, shape)
        except LogError:
            unreadable_lines.append(number)
            continue
        # Rows from 2024 do not name their filter. They come in one block per filter.
        filter_name = sample.filter or filters[times_seen[sample.doc_id] % len(filters)]
        times_seen[sample.doc_id] += 1
        item = _unscored(sample, question_words, choice_words, cluster_key)
        for key in keys:
            if key.filter != filter_name:
                continue
            logged = getattr(sample, f"metric_{bases.index(key.base)}")
            if logged is msgspec.UNSET or isinstance(logged, list):
                continue  # This item does not take part in the metric, or not as one number.
            value = finite(logged)
            is_parsed = value is not None and sample.filtered_resps != NOTHING_EXTRACTED
            outcome = Outcome.SCORED if is_parsed else Outcome.UNPARSED
            found.attempts.append(item._replace(metric=key.name, value=value, outcome=outcome))
    if unreadable_lines:
        found.findings.append(_unreadable(file, unreadable_lines))
    return found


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
