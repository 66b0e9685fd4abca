"""A review's queue and its log. The log is all the state there is, so a restart loses nothing."""

import os
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import msgspec

from scorelake import __version__
from scorelake.analysis.itemwise.texts import Texts
from scorelake.analysis.judging.draw import Drawn, drawn_items
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.scoring.rescored_replies import current_replies_ids
from scorelake.api.lake import Lake
from scorelake.errors import LogError, QueryError
from scorelake.lake.project import REVIEWS_FOLDER, Project
from scorelake.lake.whole_files import write_whole
from scorelake.readers.files import LogFile
from scorelake.readers.formats.review import (
    FORMAT,
    Header,
    Label,
    Reply,
    Review,
    ReviewedRun,
    Task,
    Undo,
    review_in,
)
from scorelake.schemas import AttemptText, hash_text

USUAL_METRIC = "human"
ITEMS_AHEAD = 50
"""A page may still show a turn that others have since moved back from."""
ANOTHER_REVIEW = "Its labels are kept. Start another review."
NAMES = """
    select distinct unnest([model, logged_model]) from runs
    where model in (select model from runs where run_id in (select unnest($run_ids::varchar[])))
"""


@dataclass(frozen=True)
class Turn:
    """What one page asks about."""

    place: int
    """Of its item in the draw, from 1."""
    token: str
    shown: Sequence[Drawn]

    @property
    def replies(self) -> tuple[Reply, ...]:
        return tuple(Reply(each.run, each.item_id, each.attempt) for each in self.shown)


def reviews_in(project: Project) -> dict[str, Review]:
    """By name. A file that cannot be read is a finding of the next build."""
    found = {}
    for path in sorted((project.root / REVIEWS_FOLDER).glob("*.jsonl")):
        with suppress(LogError):
            found[path.stem] = review_in(LogFile(path))
    return found


def start_review(lake: Lake, scores: Sequence[ModelScore], reviewer: str, task: Task) -> str:
    """Gives its name. A review of the same runs by the same person is taken up again."""
    benchmark = scores[0].benchmark
    models = {run_id: score.model for score in scores for run_id in score.run_ids}
    replies = current_replies_ids(lake.tables, list(models))
    runs = [ReviewedRun(model, replies[run_id]) for run_id, model in sorted(models.items())]
    for name, review in reviews_in(lake.project).items():
        known = review.header
        if (known.reviewer, known.task, list(known.runs)) == (reviewer, task, runs):
            return name
    header = Header(
        format=FORMAT,
        reviewer=reviewer,
        task=task,
        benchmark=benchmark,
        metric=lake.tables.settings.benchmark(benchmark).human_metric or USUAL_METRIC,
        started_at=_now(),
        scorelake_version=__version__,
        shuffle=secrets.token_hex(8),
        runs=runs,
    )
    name = f"{header.started_at[:10]}-{secrets.token_hex(4)}"
    queue = Queue(lake, name, Review(header, [], []))
    queue.require_replies()
    write_whole(queue.path, msgspec.json.encode(header) + b"\n")
    return name


@dataclass(frozen=True)
class Queue:
    """No error that it raises names a model or a log, since the reviewer would read it."""

    lake: Lake
    name: str
    review: Review

    @classmethod
    def named(cls, lake: Lake, name: str) -> "Queue":
        if (review := reviews_in(lake.project).get(name)) is None:
            raise QueryError("There is no such review.", fix="Start one under Review.")
        runs = review.header.runs
        replies = current_replies_ids(lake.tables, [run.run_id for run in runs])
        if any(replies.get(run.run_id) != run.replies_id for run in runs):
            what = "The lake no longer holds all the replies that this review is of."
            raise QueryError(what, fix=ANOTHER_REVIEW)
        return cls(lake, name, review)

    @property
    def path(self) -> Path:
        return self.lake.project.root / REVIEWS_FOLDER / f"{self.name}.jsonl"

    def next_turn(self) -> Turn | None:
        """A reply that any reviewer has marked is passed over, so that their work adds up."""
        own = {label.replies for label in self.review.labels}
        for turn in self._turns():
            first = turn.shown[0]
            if turn.replies not in own and (first.run_id, first.item_id) not in self._marked:
                return turn
        return None

    def label(self, token: str, merit: float, seconds: float) -> None:
        """`merit` is 1 for right or for the first of two, and 0 for wrong or the second."""
        turn = next((each for each in self._turns() if each.token == token), None)
        if turn is None:
            raise QueryError("That reply is not in this review.", fix="Open the review again.")
        is_reversed = self.review.header.task == "mark" and turn.shown[0].higher_is_better is False
        self._append(Label(turn.replies, 1 - merit if is_reversed else merit, seconds, _now()))

    def undo(self, n_labels: int) -> None:
        """The latest, if there are as many as the page showed: a double click undoes only one."""
        if len(self.review.labels) == n_labels > 0:
            self._append(Undo(self.review.labels[-1].replies, _now()))

    def texts(self, shown: Sequence[Drawn]) -> list[AttemptText]:
        texts = Texts(self.lake.project, self.lake.tables)
        found = [texts.of(e.run_id, e.metric, {(e.item_id, e.attempt)}) for e in shown]
        if texts.lost:
            what = "A log that holds replies for this review is gone or was changed."
            raise QueryError(what, fix="`scorelake items` names it, for a model that it is of.")
        return [text for each in found for text in each.values()]

    def require_replies(self) -> None:
        firsts: dict[str, list[Drawn]] = {}
        for item in self._items:
            for each in item:
                firsts.setdefault(each.model, []).append(each)
        has_replies = (any(text.reply for text in self.texts(own[:3])) for own in firsts.values())
        if not all(has_replies) or self.next_turn() is None:
            what = "There is nothing to review: the logs hold no replies, or all are labelled."
            raise QueryError(what, fix="A table of items needs an `output` column.")

    def blinded(self, text: str) -> str:
        """A reply may sign itself. A short plain word, such as `base`, is left as it is."""
        names = {*self._models, *(model.rpartition("/")[2] for model in self._models)}
        telling = [name for name in names if len(name) > (5 if name.isalpha() else 2)]
        pattern = "|".join(map(re.escape, sorted(telling, key=len, reverse=True)))
        return re.sub(rf"(?i)(?<!\w)(?:{pattern})(?!\w)", "[model]", text) if telling else text

    @cached_property
    def _models(self) -> set[str]:
        """By every name that they go by, since a reply knows nothing of the lake's aliases."""
        runs = self.review.header.runs
        in_the_lake = self.lake.tables.column(NAMES, run_ids=[run.run_id for run in runs])
        return {*(run.model for run in runs), *filter(None, in_the_lake)}

    @cached_property
    def _marked(self) -> set[tuple[str, str]]:
        if self.review.header.task != "mark":
            return set()
        ids = {run.replies_id for run in self.review.header.runs}
        return {
            (run.run_id, label.replies[0].item)
            for review in reviews_in(self.lake.project).values()
            if review.header.task == "mark"
            for label in review.labels
            if (run := review.header.runs[label.replies[0].run]).replies_id in ids
        }

    @cached_property
    def _items(self) -> list[list[Drawn]]:
        """Marks follow one draw for the benchmark, so that all models' labels come in pairs."""
        header = self.review.header
        is_of_two = header.task == "prefer"
        return drawn_items(
            self.lake.tables,
            [run.run_id for run in header.runs],
            draw=header.shuffle if is_of_two else header.benchmark,
            shuffle=header.shuffle,
            fewest=2 if is_of_two else 1,
            limit=max(len(self._marked), len(self.review.labels)) + ITEMS_AHEAD,
        )

    def _turns(self) -> Iterator[Turn]:
        header = self.review.header
        for place, item in enumerate(self._items, start=1):
            for shown in [[each] for each in item] if header.task == "mark" else [item[:2]]:
                tries = [(each.run_id, each.item_id) for each in shown]
                yield Turn(place, hash_text(f"{header.shuffle} {tries}"), shown)

    def _append(self, entry: Label | Undo) -> None:
        try:
            with self.path.open("a+b") as log:
                log.seek(-1, os.SEEK_END)
                mending = b"" if log.read() == b"\n" else b"\n"
                log.write(mending + msgspec.json.encode(entry) + b"\n")
                log.flush()
                os.fsync(log.fileno())
        except OSError as error:
            what = f"was not written, so that is not saved: {error.strerror}."
            raise QueryError(what, self.lake.project.show(self.path)) from None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
