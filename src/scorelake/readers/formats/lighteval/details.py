"""A details file: a row for each item, in flat columns or, in later releases, three structs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from scorelake.errors import LogError
from scorelake.readers.files import LogFile
from scorelake.readers.formats.lighteval.results import Results, stable
from scorelake.readers.item_fields import item_fields
from scorelake.readers.parquet import open_parquet
from scorelake.readers.text_hashes import pairing_hash, trimmed_hash
from scorelake.readers.transcripts import first_key, other_keys
from scorelake.readers.trees import as_tree, without
from scorelake.readers.trials import numbered, with_items_alone
from scorelake.readers.values import finite
from scorelake.schemas import Attempt, AttemptText, LoggedRun, Outcome, fingerprint

ROWS_AT_ONCE = 500
SPECIFIC = ("doc.specific", "specifics")
COLUMNS = {
    "item_id": ("doc.id",),
    "question": ("doc.query", "example"),
    "choices": ("doc.choices", "choices"),
    "gold_index": ("doc.gold_index", "gold_index"),
    "gold": ("gold",),
    "replies": ("model_response.text", "predictions"),
    "scores": ("metric", "metrics"),
    "input_tokens": ("model_response.input_tokens", "input_tokens"),
    "output_tokens": ("model_response.output_tokens", "cont_tokens"),
    "sent": ("model_response.input", "full_prompt"),
    "instruction": ("doc.instruction",),
    "examples": ("doc.fewshot_samples",),
    "methods": ("doc.sampling_methods",),
    "original_question": ("doc.original_query",),
    "logprobs": ("model_response.logprobs",),
    "specific": SPECIFIC,
}
"""For each field of `Detail`, where the later layout and the earlier one keep it."""
EXTRACTED = ("extracted_predictions", "extracted_golds")
"""Scorers that search a reply add these to the document's `specific`."""
EXTRACTS = re.compile(r"extractive|@")
SPECIAL_TOKEN = re.compile(r"<[|\uff5c][^<>\s]+>|\[INST\]|<start_of_turn>|<s>")


class Detail(msgspec.Struct):
    scores: dict[str, Any]
    item_id: str | int | None = None
    question: str | None = None
    choices: Any = None
    gold_index: Any = None
    gold: Any = None
    replies: Any = None
    input_tokens: Any = None
    output_tokens: Any = None
    sent: Any = None
    instruction: Any = None
    examples: Any = None
    methods: Any = None
    original_question: Any = None
    logprobs: Any = None
    specific: Any = None

    @property
    def is_ranked(self) -> bool:
        return "LOGPROBS" in _texts(self.methods) if self.methods else not self.gold

    @property
    def keys(self) -> list[str]:
        return _right_answers(self.choices, self.gold_index) or _texts(self.gold)


def with_details(
    run: LoggedRun, file: LogFile, results: Results, task: str, keeps_text: bool
) -> LoggedRun:
    model = results.config_general.model_config
    system_prompt = model.system_prompt if model else None
    means = {name: stable(name) for name in results.item_means(task)}
    rows = []
    for detail in _details(file):
        texts = {name: _text(detail, name) for name in ("", *means)} if keeps_text else {}
        item = _unscored(detail, system_prompt).replace(text=texts.get(""))
        rows.append((item, detail.scores, texts))
    n_items = max(len(rows) // run.attempts_per_item, 1)
    items = numbered(
        item.replace(item_id=item.item_id or str(position % n_items))
        for position, (item, _, _) in enumerate(rows)
    )
    attempts = []
    for item, (_, scores, texts) in zip(items, rows, strict=True):
        for written, metric in means.items():
            if isinstance(scores.get(written), int | float):
                value = finite(scores[written])
                outcome = Outcome.UNPARSED if value is None else Outcome.SCORED
                text = texts.get(written)
                attempts.append(
                    item.replace(metric=metric, value=value, outcome=outcome, text=text)
                )
    return with_items_alone(replace(run, attempts=attempts), items)


def _details(file: LogFile) -> Iterator[Detail]:

    wanted = [place for places in COLUMNS.values() for place in places if place not in SPECIFIC]
    with open_parquet(file) as parquet:
        # The lists in `specific`, such as a program's test cases, can be most of the file.
        wanted += [
            leaf.path
            for leaf in parquet.schema
            if leaf.path.startswith(SPECIFIC)
            and (not leaf.max_repetition_level or any(name in leaf.path for name in EXTRACTED))
        ]
        for batch in parquet.iter_batches(ROWS_AT_ONCE, columns=wanted):
            yield from map(_detail, batch.to_pylist())


def _detail(row: dict[str, Any]) -> Detail:
    fields = {name: _find(row, places) for name, places in COLUMNS.items()}
    try:
        return msgspec.convert(fields, Detail)
    except msgspec.ValidationError as error:
        raise LogError(f"does not have the columns of lighteval's details: {error}.") from None


def _find(row: dict[str, Any], places: Sequence[str]) -> object:
    for place in places:
        column, _, field = place.partition(".")
        value = row.get(column)
        if field:
            value = value.get(field) if isinstance(value, dict) else None
        if value is not None:
            return value
    return None


def _unscored(detail: Detail, system_prompt: str | None) -> Attempt:
    target = (detail.choices, detail.gold_index, detail.gold)
    answers, original = detail.keys, detail.original_question
    texts = _texts([detail.question, *target, detail.replies]) if detail.specific else []
    return Attempt(
        item_id="" if detail.item_id is None else str(detail.item_id),
        metric="",
        value=None,
        item_hash=fingerprint(detail.question, target) if detail.question else None,
        input_hash=fingerprint(detail.question) if detail.question else None,
        target_hash=fingerprint(target) if any(target) else None,
        output_hash=fingerprint(detail.replies) if detail.replies else None,
        trimmed_hash=trimmed_hash(detail.replies, fingerprint),
        input_tokens=_count(detail.input_tokens) or None,
        output_tokens=_count(detail.output_tokens) or None,
        prompt_hash=_prompt_hash(detail, system_prompt),
        bare_hash=pairing_hash(original, answers) if isinstance(original, str) else None,
        posed_hash=pairing_hash(detail.question, answers),
        fields=item_fields(without(as_tree(detail.specific), *EXTRACTED), texts) or None,
    )


def _text(detail: Detail, metric: str) -> AttemptText:
    # The earlier layout keeps likelihoods where it keeps replies.
    replies = _texts(detail.replies) if detail.methods or not detail.is_ranked else []
    options = _texts(detail.choices) if detail.is_ranked else []
    keys, answer = detail.keys, _chosen(detail, options, metric)
    found, golds = map(as_tree(detail.specific).get, EXTRACTED)
    if found is not None and EXTRACTS.search(metric):
        keys = _texts(golds) or keys
        # Of several samples, the log may keep only what was found in the last.
        answer = next(iter(_texts(found)), "") if len(replies) == 1 else None
    return AttemptText(
        question=detail.question,
        options=tuple(option.strip() for option in options),
        target=keys[0].strip() if keys and options else first_key(keys),
        other_targets=() if options else other_keys(keys),
        reply=next(iter(replies), None),
        is_one_of_several=len(set(replies)) > 1,
        answer=answer,
    )


def _chosen(detail: Detail, options: Sequence[str], metric: str) -> str | None:
    """The log does not name it, so it is worked out, and kept if it gives the logged score."""
    logged = detail.logprobs or detail.replies
    if metric not in ("acc", "acc_norm") or not options or not isinstance(logged, list):
        return None
    logprobs = [finite(each[0] if isinstance(each, list) and each else each) for each in logged]
    weights = [
        logprob / (max(len(option), 1) if metric == "acc_norm" else 1)
        for option, logprob in zip(options, logprobs, strict=False)
        if logprob is not None
    ]
    if len(weights) < len(options):
        return None
    chosen = options[weights.index(max(weights))]
    return chosen.strip() if (chosen in detail.keys) == detail.scores.get(metric) else None


def _count(token_ids: object) -> int:
    """The ids are nested by request and by sample."""
    if not isinstance(token_ids, list) or not token_ids:
        return 0
    return sum(map(_count, token_ids)) if isinstance(token_ids[0], list) else len(token_ids)


def _prompt_hash(detail: Detail, system_prompt: str | None) -> str | None:
    """Of what was sent, in a form that does not depend on the model or its back end.

    lighteval applies a model's chat template whenever it has one, and does not log that. So a
    prompt that is wrapped in one is taken as the plain text that the same document gives.
    """
    text = _plain_prompt(detail, system_prompt)
    return fingerprint(text, _texts(detail.choices) if detail.is_ranked else []) if text else None


def _right_answers(choices: object, gold_index: object) -> list[str]:
    if not isinstance(choices, list):
        return []
    positions = gold_index if isinstance(gold_index, list) else [gold_index]
    return _texts([choice for at, choice in enumerate(choices) if at in positions])


def _texts(nested: object) -> list[str]:
    if isinstance(nested, list):
        return [text for each in nested for text in _texts(each)]
    return [] if nested is None else [str(nested)]


def _plain_prompt(detail: Detail, system_prompt: str | None) -> str | None:
    sent, question = detail.sent, detail.question or ""
    if isinstance(sent, str) and not SPECIAL_TOKEN.search(sent.replace(question, "")):
        return sent
    rebuilt = _rebuilt(detail, system_prompt)
    if isinstance(sent, list) and sent:
        said = [str(each.get("content") if isinstance(each, dict) else each) for each in sent]
        if "".join("".join(said).split()) != "".join((rebuilt or "").split()):
            return "\n\n".join(said)
    return rebuilt


def _rebuilt(detail: Detail, system_prompt: str | None) -> str | None:
    """Only the later layout lists an item's examples."""
    if not isinstance(detail.examples, list) or not detail.question:
        return None
    parts = _texts([system_prompt, detail.instruction])
    for example in detail.examples:
        if isinstance(example, dict):
            question = _after(example.get("instruction"), str(example.get("query")))
            answers = _right_answers(example.get("choices"), example.get("gold_index"))
            parts.append(f"{question} {next(iter(answers), '').strip()}")
    return "\n\n".join([*parts, _after(detail.instruction, detail.question)])


def _after(instruction: object, query: str) -> str:
    if isinstance(instruction, str) and query.startswith(instruction):
        return query.removeprefix(instruction).strip()
    return query
