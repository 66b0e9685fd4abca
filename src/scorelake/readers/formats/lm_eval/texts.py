"""A sample's text as a person would read it, and those of its document's values that are none."""

import ast
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from string import ascii_uppercase

from msgspec import Struct
from msgspec.structs import replace

from scorelake.readers.formats.lm_eval.questions import (
    FINAL_ANSWER,
    LETTERS,
    QUESTION_FIELDS,
    Questions,
    listed_options,
    used_fields,
)
from scorelake.readers.formats.lm_eval.ranking import (
    MUTUAL_INFORMATION,
    Ranking,
    agrees,
    ranking_of,
)
from scorelake.readers.formats.lm_eval.results import Results
from scorelake.readers.formats.lm_eval.sample_parts import (
    NOTHING_EXTRACTED,
    Doc,
    Item,
    Request,
    Response,
)
from scorelake.readers.item_fields import SHORTEST_QUOTE, item_fields
from scorelake.schemas import AttemptText, ItemField

LONGEST_WORDING = 300
"""A template that adds more than this to the question has examples or long instructions in it."""
BETWEEN_KEYS = " | "
VOTE, TAKE_FIRST = "majority_vote", "'take_first'"
NAMES_A_KEY = re.compile(r"(answer|label|target|solution)s?[_ ]?(index|idx|key)?$", re.IGNORECASE)
QUOTED_WORD = re.compile(r"['\"](\w+)['\"]")


class SampleText(Struct, frozen=True):
    text: AttemptText
    answers: Mapping[str, str]
    """By metric, where each chooses its own among the options."""

    def under(self, metric: str) -> AttemptText:
        return replace(self.text, answer=self.answers.get(metric, self.text.answer))


TextOfResponse = Callable[[Response], SampleText]


class Texts:
    """For the samples of one task."""

    def __init__(self, results: Results, task: str) -> None:
        config = self._config = results.task_config(task)
        self._questions = Questions(results, task)
        self._is_doubled = bool(results.metric_config(task, MUTUAL_INFORMATION))
        self._is_scored_by_likelihood = str(config.output_type).startswith(("log", "multiple"))
        self._in_question = used_fields(config.doc_to_text)
        self._in_options = used_fields(config.doc_to_choice)
        self._in_key = used_fields(config.doc_to_target)
        self._in_any_template = {
            *self._in_question,
            *self._in_options,
            *self._in_key,
            *QUOTED_WORD.findall(str(config.process_results)),
        }

    def of(self, item: Item) -> TextOfResponse:
        """What depends on the item alone is worked out here, once for all that answered it."""
        requests = item.requests()
        match requests:
            case [Request(continuation=str()), _, *_]:
                return self._to_rank(item, requests)
            case [Request(continuation=str()) as request]:
                question = self._question(item.doc, request.context)
                asked = AttemptText(question=question, target=request.continuation.strip())
                return partial(_completed, asked)
            case _ if self._config.output_type == "loglikelihood_rolling":
                return partial(_without_reply, AttemptText(question=_text_or_none(item.target)))
        return partial(self._generated, self._to_generate(item, requests))

    def fields(self, item: Item) -> tuple[ItemField, ...] | None:
        unused = {
            name: value
            for name, value in item.doc.items()
            if name not in self._in_any_template and not NAMES_A_KEY.search(name)
        }
        return (item_fields(unused, self._spellings(item)) or None) if unused else None

    def _spellings(self, item: Item) -> Iterator[str | None]:
        """Of the question, the options and the key, which a document may hold in several forms."""
        text = self.of(item)(Response()).text
        yield from (
            text.question,
            text.target,
            *text.other_targets,
            str(item.target),
            *text.options,
        )
        yield from (each.continuation for each in item.requests() if type(each.continuation) is str)
        at = text.options.index(text.target) if text.target in text.options else None
        at = LETTERS.get(text.target or "", at)
        if at is not None:
            yield from (str(at), ascii_uppercase[at : at + 1])

    def _to_generate(self, item: Item, requests: list[Request]) -> AttemptText:
        context = requests[0].context if requests else None
        options, keys = self._options_in(item.doc, context), self._written_keys(item)
        return AttemptText(
            question=self._question(item.doc, context, options),
            options=options,
            target=next(iter(keys), None),
            other_targets=keys[1:],
        )

    def _generated(self, asked: AttemptText, response: Response) -> SampleText:
        reply, answer = _first(response.resps), _only(response.filtered_resps)
        if answer == reply and self._config.process_results:
            answer = None  # the task's own code took it out of the reply, and did not log it
        if self._is_scored_by_likelihood:
            reply = answer = None
        is_one_of_several = self._weighs_several(response)
        text = replace(
            asked, reply=reply, answer=_extracted(answer), is_one_of_several=is_one_of_several
        )
        return SampleText(text, {})

    def _weighs_several(self, response: Response) -> bool:
        """Without a filter of its own, a task scores only the first of its repeats."""
        if not (filters := self._config.filter_list):
            return False
        match response.resps:
            case [[str() as first, *others]] if others.count(first) < len(others):
                steps = [each.filter for each in filters if each.name == response.filter]
                written = str(steps or [each.filter for each in filters])
                return VOTE in written or TAKE_FIRST not in written
        return False

    def _to_rank(self, item: Item, requests: list[Request]) -> TextOfResponse:
        ranking = ranking_of(requests, self._config.target_delimiter, self._is_doubled)
        names = tuple(option.strip() for option in ranking.options)
        logged_target = str(item.target)
        is_in_words = isinstance(item.doc.get(str(self._config.doc_to_target)), str)
        question, options = self._question_and_options(item.doc, requests[0], ranking, names)

        def ranked(response: Response) -> SampleText:
            chosen, scores = ranking.chosen(response.filtered_resps), response.scores()
            right = ranking.right_ones(logged_target, is_in_words, chosen, scores)
            target = BETWEEN_KEYS.join(names[at] for at in right) if right else None
            answers = {
                metric: names[at]
                for metric, at in chosen.items()
                if agrees(metric, at, right, scores)
            }
            text = AttemptText(question=question, options=options, target=target)
            return SampleText(text, answers)

        return ranked

    def _question_and_options(
        self, doc: Doc, request: Request, ranking: Ranking, names: tuple[str, ...]
    ) -> tuple[str | None, tuple[str, ...]]:
        """Where only letters were ranked, the options are the words that they stand for."""
        if ranking.is_in_context:
            texts = (text for name, text in _texts_in(doc) if name in self._in_any_template)
            longest = max(texts, key=len, default=None)
            return (request.continuation.strip() if longest in (None, *names) else longest), names
        if all(LETTERS.get(name) == at for at, name in enumerate(names)):
            words = self._options_in(doc, request.context)
            if len(words) == len(names):
                return self._question(doc, request.context, words), words
        return self._question(doc, request.context), names

    def _options_in(self, doc: Doc, context: object) -> tuple[str, ...]:
        """The document's, if the prompt lists them in that order."""
        if not (listed := listed_options(doc)):
            return ()
        options, prompt = tuple(str(each).strip() for each in listed), _prompt(context)
        end = len(prompt)
        for option in reversed(options):
            if (end := prompt.rfind(option, 0, end)) < 0:
                return ()
        return options

    def _question(self, doc: Doc, context: object, options: Sequence[str] = ()) -> str | None:
        """In the template's words, unless those hold the `options` or much else."""
        if self._config.doc_to_text == "":
            return None
        posed = self._questions.posed(doc, context)
        if posed and not options and len(posed) <= LONGEST_WORDING:
            return posed
        parts = self._parts_of_question(doc, posed or _prompt(context), options)
        if posed and not (parts and options):
            n_added = len(posed) - sum(map(len, parts))
            if n_added <= LONGEST_WORDING or not parts:
                return posed
        return "\n\n".join(parts) or None

    def _parts_of_question(self, doc: Doc, prompt: str, options: Sequence[str]) -> list[str]:
        """The document's texts that the prompt holds, in its order.

        A function that is logged without its source mentions none, so usual names come next.
        """
        texts = {name: text for name, text in _texts_in(doc) if text not in options}
        mentioned = [text for name, text in texts.items() if name in self._in_question]
        if sent := _in_order_sent(mentioned, prompt):
            return sent
        usual = [text for name, text in texts.items() if name.lower() in QUESTION_FIELDS]
        others = [
            text
            for name, text in texts.items()
            if name not in self._in_key and len(text) >= SHORTEST_QUOTE
        ]
        return _in_order_sent(usual, prompt) or _in_order_sent(others, prompt) or mentioned or usual

    def _written_keys(self, item: Item) -> tuple[str, ...]:
        written, choices = str(item.target), self._config.doc_to_choice
        key = item.doc.get(str(self._config.doc_to_target))
        if choices is not None and written.isdecimal():
            return _keys_among(_choice_at(item.doc.get(str(choices), choices), int(written)))
        if key is None and written.startswith(("['", '["')):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                key = ast.literal_eval(written)
        if isinstance(key, list):
            return _keys_among(*key)
        final = written.rpartition(FINAL_ANSWER)[2].strip()
        return () if item.target is None else _keys_among(final)


def _completed(asked: AttemptText, response: Response) -> SampleText:
    """The log says whether the model would have written the key, but not what else."""
    match response.filtered_resps:
        case [[_, True | "True"]]:
            return SampleText(replace(asked, answer=asked.target), {})
    return SampleText(asked, {})


def _without_reply(asked: AttemptText, _: Response) -> SampleText:
    return SampleText(asked, {})


def _in_order_sent(texts: list[str], prompt: str) -> list[str]:
    places = {text: place for text in texts if (place := prompt.rfind(text)) >= 0}
    return sorted(places, key=places.__getitem__)


def _keys_among(*values: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_text_or_none, values))))


def _choice_at(choices: object, position: int) -> str | None:
    listed = list(choices.values()) if isinstance(choices, dict) else choices
    return str(listed[position]) if isinstance(listed, list) and position < len(listed) else None


def _texts_in(doc: Doc) -> Iterator[tuple[str, str]]:
    for name, value in doc.items():
        if isinstance(value, str) and (text := value.strip()):
            yield name, text


def _prompt(context: object) -> str:
    """For a chat API, lm-eval logs the messages as JSON, alone in a list."""
    if isinstance(context, list):
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            return "\n".join(message["content"] for message in json.loads(context[0]))
    return "" if context is None else str(context)


def _first(replies: object) -> str | None:
    """Of several repeats, the first is the one that most filters score."""
    while isinstance(replies, list) and replies:
        replies = replies[0]
    return replies if isinstance(replies, str) else None


def _only(filtered: object) -> str | None:
    while isinstance(filtered, list) and len(filtered) == 1:
        filtered = filtered[0]
    return str(filtered) if isinstance(filtered, str | int | float) else None


def _extracted(answer: str | None) -> str | None:
    return "" if answer == NOTHING_EXTRACTED else answer


def _text_or_none(value: object) -> str | None:
    return None if value is None or not str(value).strip() else str(value)
