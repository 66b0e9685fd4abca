"""What is stored of an item: its hashes, those of what was sent for it, and its fields."""

import json

from xxhash import xxh3_64_intdigest

from scorelake.readers.circumstances import without_circumstances
from scorelake.readers.configs import MEMORY_ADDRESS
from scorelake.readers.files import decode_json
from scorelake.readers.formats.lm_eval.questions import Questions, mentioned_fields
from scorelake.readers.formats.lm_eval.results import Results
from scorelake.readers.formats.lm_eval.sample_parts import Doc, Item, ItemAlone, Request
from scorelake.readers.formats.lm_eval.texts import TextOfResponse, Texts
from scorelake.readers.memo import ItemMemo
from scorelake.readers.text_hashes import pairing_hash
from scorelake.schemas import HASH_LENGTH, Attempt, fingerprint, hash_text

Unanswered = tuple[int | str, Attempt]
"""An item's `doc_id`, and what every filter and model that was sent it has in common."""

Asked = tuple[Attempt, TextOfResponse]
"""The hashes by which an item's text is checked, and the way to that text."""

MOST_BYTES_OF_QUESTIONS = 200_000_000

_ITEMS = ItemMemo[Unanswered]()
_ASKED = ItemMemo[Asked](MOST_BYTES_OF_QUESTIONS)


class ItemHasher:
    """For the samples of one task."""

    def __init__(self, results: Results, task: str, cluster_key: str | None) -> None:
        config = results.task_config(task)
        self._question_fields = mentioned_fields(config.doc_to_text)
        self._choice_fields = mentioned_fields(config.doc_to_choice)
        self._cluster_key = cluster_key
        self._questions = Questions(results, task)
        self._texts = Texts(results, task)
        self._is_dated = "strftime_now" in str(results.chat_template)
        self._is_template_hidden = results.chat_template == ""
        self._task = fingerprint(
            repr(config),  # the order of a mapping of choices counts
            cluster_key,
            self._questions.is_sent_alone,
            self._is_dated,
            self._is_template_hidden,
        )

    def of_line_start(self, start: bytes, doc_hash: str | None) -> Unanswered:
        """The next model's line starts with the same bytes, which then need no decoding."""

        def work_out() -> Unanswered:
            return self.unanswered(_item_in(start), doc_hash)

        # Python's own hash of so many bytes would take a tenth of the line's time.
        return _ITEMS.get((self._task, xxh3_64_intdigest(start), doc_hash), work_out)

    def asked_in(self, start: bytes) -> Asked:
        """From the start of a line, with which the other side of a comparison starts too."""
        key = self._task, xxh3_64_intdigest(start)
        return _ASKED.get(key, lambda: self.asked(_item_in(start)), size=len(start))

    def asked(self, item: Item) -> Asked:
        return self._identified(item), self._texts.of(item)

    def _identified(self, item: Item) -> Attempt:
        """The logged prompt holds examples and a chat template, so it cannot name an item.

        The question is instead the fields of the document that the task's template mentions.
        """
        question = _only(self._question_fields, item.doc)
        return Attempt(
            item_id=str(item.doc_id),
            metric="",
            value=None,
            input_hash=fingerprint(question) if question else None,
            target_hash=fingerprint(item.target, _only(self._choice_fields, item.doc)),
        )

    def unanswered(self, item: Item, doc_hash: str | None) -> Unanswered:
        doc, requests = item.doc, item.requests()
        doc_hash = doc_hash or hash_text(json.dumps(doc, indent=2, ensure_ascii=False))
        cluster = doc.get(self._cluster_key) if self._cluster_key else None
        continuations = [each.continuation for each in requests]
        answers = self._questions.answers(doc, item.target, continuations)
        bare = self._questions.bare(_only(self._question_fields, doc))
        posed = self._questions.posed(doc, requests[0].context if requests else None)
        return item.doc_id, self._identified(item).replace(
            item_hash=doc_hash[:HASH_LENGTH],
            cluster=None if cluster is None else fingerprint(cluster),
            prompt_hash=self._prompt_hash(requests, doc),
            bare_hash=pairing_hash(bare, answers),
            posed_hash=pairing_hash(posed, answers),
            fields=self._texts.fields(item),
        )

    def _prompt_hash(self, requests: list[Request], doc: Doc) -> str | None:
        """The logged `prompt_hash` leaves out the continuations, and all contexts but the first."""
        if not requests or (self._is_template_hidden and isinstance(requests[0].context, str)):
            return None  # each model's own template would look like a change to the prompt
        parts, last_context = [], None
        for request in requests:
            if request.context != last_context:
                last_context = request.context
                context = str(last_context)
                parts.append(
                    without_circumstances(context, str(doc)) if self._is_dated else context
                )
            if not isinstance(request.continuation, dict | None):
                parts.append(str(request.continuation))
            if request.media:
                parts.append(MEMORY_ADDRESS.sub("", str(request.media)))
        return hash_text("\0".join(parts))


def _item_in(start: bytes) -> Item:
    return decode_json(start.rstrip(b", ") + b"}", ItemAlone)


def _only(names: set[str], doc: Doc) -> Doc:
    return {name: doc[name] for name in doc if name in names}
