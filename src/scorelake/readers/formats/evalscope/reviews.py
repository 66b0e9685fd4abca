"""A dataset's reviews: a file for each subset, and a line for each reply."""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from scorelake.readers.files import decode_json
from scorelake.readers.item_fields import item_fields
from scorelake.readers.parts import readable_lines
from scorelake.readers.plain_items import prompted_item
from scorelake.readers.reader import Log
from scorelake.readers.transcripts import as_words
from scorelake.readers.trees import Tree
from scorelake.schemas import Attempt, AttemptText, Finding

USER_TURN = "**User**: \n"


class Score(Struct):
    value: Tree = {}
    prediction: str | None = None
    extracted_prediction: str | None = None


class SampleScore(Struct):
    score: Score
    sample_id: int | str | None = None
    group_id: int | str | None = None
    sample_metadata: Tree | None = None


class Message(Struct):
    role: str
    content: str | list[Tree] | None = None

    @property
    def words(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(str(part["text"]) for part in self.content if "text" in part)
        return self.content or ""


class Review(Struct):
    index: int
    sample_score: SampleScore
    input: str | None = None
    messages: list[Message] = []
    target: Any = None


class Reviewed(NamedTuple):
    item: Attempt
    values: Tree


def read_reviews(
    log: Log, dataset: str, subsets: Sequence[str]
) -> Generator[Finding, None, list[Reviewed]]:
    """Only of the report's subsets: `mmlu_pro_law` also begins like a file of `mmlu`."""
    files = {file.name: file for file in log.companions}
    reviewed: list[Reviewed] = []
    for subset in subsets:
        if not (file := files.get(f"{dataset}_{subset}.jsonl")):
            continue
        lines = yield from readable_lines(file, lambda line: decode_json(line, Review))
        reviews = {review.index: review for review in lines}
        reviewed += (_reviewed(log, subset, reviews[index]) for index in sorted(reviews))
    return reviewed


def _reviewed(log: Log, subset: str, review: Review) -> Reviewed:
    """Ids start again in each subset, and the repeats of an item share a group."""
    sample, score = review.sample_score, review.sample_score.score
    number = next(
        each for each in (sample.group_id, sample.sample_id, review.index) if each is not None
    )
    asked = [each.words for each in review.messages if each.role in ("system", "user")]
    prompt = review.input.removeprefix(USER_TURN) if review.input else "\n".join(asked)
    is_one_key = isinstance(review.target, list) and len(review.target) == 1
    text = AttemptText(
        question=(asked[-1] if asked else prompt.rpartition(USER_TURN)[2]) or None,
        target=as_words(review.target[0] if is_one_key else review.target),
        reply=score.prediction,
        answer=score.extracted_prediction,
    )
    described = (sample.sample_metadata or {}) | {"subset": subset}
    fields = item_fields(described, (text.question, text.target, text.reply))
    item = prompted_item(log, f"{subset}/{number}", text, prompt)
    return Reviewed(item.replace(fields=fields or None), score.value)
