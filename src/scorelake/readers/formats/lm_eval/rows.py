"""The lines of a samples file, read for their scores, and on request for their text."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from scorelake.errors import LogError
from scorelake.readers.files import LogFile, decode_json
from scorelake.readers.formats.lm_eval.counts import aggregation_of
from scorelake.readers.formats.lm_eval.items import Asked, ItemHasher, Unanswered
from scorelake.readers.formats.lm_eval.results import FUNCTION, MetricKey, Results
from scorelake.readers.formats.lm_eval.sample_files import is_undated
from scorelake.readers.formats.lm_eval.sample_parts import (
    NOTHING_EXTRACTED,
    SAMPLE_FIELDS,
    Item,
    Response,
    TextResponse,
    response_with,
)
from scorelake.readers.formats.lm_eval.texts import SampleText, Texts
from scorelake.readers.reader import Log
from scorelake.readers.shares import Share
from scorelake.readers.values import finite
from scorelake.schemas import Attempt, Outcome

START_OF_RESPONSE = b'"resps":'
SCORED, UNPARSED = Outcome.SCORED, Outcome.UNPARSED


class Row(msgspec.Struct, gc=False):
    """A line, cut down to what scores need. One that cannot be read has only its number."""

    number: int
    place: int | None = None
    doc_id: int | str = 0
    item: Attempt | None = None
    """Without its reply or score, and shared with other models' rows."""
    filter: str | None = None
    output_hash: str | None = None
    trimmed_hash: str | None = None
    is_extracted: bool = True
    values: dict[str, float | None] = {}
    """By metric, without those in which the item takes no part, or not as one number."""
    to_count: dict[str, Any] = {}
    """By metric that may be no mean, what was logged. It can be text, so only counts are kept."""
    text: SampleText | None = None

    def attempt(
        self, metric: str, base: str, value: float | None = None, is_parsed: bool = True
    ) -> Attempt:
        assert self.item is not None
        return msgspec.structs.replace(
            self.item,
            metric=metric,
            value=value,
            outcome=SCORED if is_parsed else UNPARSED,
            output_hash=self.output_hash,
            trimmed_hash=self.trimmed_hash,
            place=self.place,
            text=self.text and self.text.under(base),
        )


class RowReader:
    """For the samples of one task."""

    def __init__(self, log: Log, results: Results, task: str) -> None:
        self._keys = own_keys(results, task)
        self._filters = results.filters(task)
        self._counted = [key.base for key in self._keys if aggregation_of(results, task, key)]
        means = [key.base for key in possible_means(results, task)]
        metrics = tuple(dict.fromkeys([*means, *self._counted]))
        self._shape = response_with(metrics, Response)
        self._usual_shape = response_with(metrics, TextResponse)
        self._hasher = ItemHasher(results, task, log.cluster_keys.get(task))
        self._texts = Texts(results, task)
        self._keeps_text = log.keeps_text

    def rows(self, file: LogFile, share: Share) -> list[Row]:
        if is_undated(file):
            return self._array_rows(file) if share.position == 0 else []
        return [self._line_row(*each) for each in file.placed_lines(share)]

    def attempts_at(self, file: LogFile, places: Sequence[int]) -> Iterator[Attempt]:
        has_one_filter = len({key.filter for key in self._keys}) == 1
        for place, line in file.lines_at(places):
            (item, text_of), response = self._asked_and_answered(line)
            text = text_of(response)
            attempt = item.replace(output_hash=response.output_hash(), place=place, text=text.text)
            yield attempt
            if has_one_filter and not text.answers:
                continue  # that text holds for every metric
            filters = [response.filter] if response.filter else self._filters
            for key in self._keys:
                if [key.filter] == filters:
                    yield attempt.replace(metric=key.name, text=text.under(key.base))

    def _asked_and_answered(self, line: bytes) -> tuple[Asked, Response]:
        try:
            start, response = self._split(line)
            return self._hasher.asked_in(start), response
        except LogError:
            return self._hasher.asked(decode_json(line, Item)), decode_json(line, self._shape)

    def _split(self, line: bytes) -> tuple[bytes, Response]:
        """lm-eval writes the item first. Only a line of another form must be decoded whole."""
        start, _, rest = line.rpartition(START_OF_RESPONSE)
        return start, decode_json(b"{" + START_OF_RESPONSE + rest, self._usual_shape)

    def _line_row(self, number: int, place: int, line: bytes) -> Row:
        if not self._keeps_text:
            try:
                start, response = self._split(line)
                unanswered = self._hasher.of_line_start(start, response.doc_hash)
                return self._row(number, place, unanswered, response)
            except LogError:
                pass
        try:
            item, response = decode_json(line, Item), decode_json(line, self._shape)
        except LogError:
            return Row(number)
        return self._whole_row(number, place, item, response)

    def _array_rows(self, file: LogFile) -> list[Row]:
        """An array can be decoded only as a whole, so its samples have no places."""
        document = file.read_bytes()
        file.limits.check_nesting(document)
        try:
            items = decode_json(document, list[Item])
            responses = decode_json(document, list[self._shape])  # type: ignore[name-defined]
        except LogError:
            return []
        for item in items:
            item.target = str(item.target)  # as later releases write it
        samples = enumerate(zip(items, responses, strict=True), start=1)
        return [self._whole_row(number, None, *sample) for number, sample in samples]

    def _whole_row(self, number: int, place: int | None, item: Item, response: Response) -> Row:
        row = self._row(number, place, self._hasher.unanswered(item, response.doc_hash), response)
        if self._keeps_text:
            row.text = self._texts.of(item)(response)
        return row

    def _row(self, number: int, place: int | None, item: Unanswered, response: Response) -> Row:
        doc_id, attempt = item
        row = Row(number, place, doc_id, attempt, response.filter)
        row.output_hash, row.trimmed_hash = response.hashes()
        row.is_extracted = response.filtered_resps != [NOTHING_EXTRACTED]
        for base, logged in response.scores().items():
            if not isinstance(logged, list):
                row.values[base] = finite(logged)
            if base in self._counted:
                row.to_count[base] = logged
        return row


def own_keys(results: Results, task: str) -> list[MetricKey]:
    return [key for key in results.metric_keys(task) if key.base not in SAMPLE_FIELDS]


def possible_means(results: Results, task: str) -> list[MetricKey]:
    """Where the aggregation is a function, or is not stated, only the numbers can tell."""

    def could_be_mean(base: str) -> bool:
        aggregation = results.aggregation(task, base) or "mean"
        return aggregation in ("mean", "nanmean") or bool(FUNCTION.search(aggregation))

    return [key for key in own_keys(results, task) if could_be_mean(key.base)]
