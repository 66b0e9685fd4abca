"""Replies that two scores share word for word. If those scored otherwise, the scorer changed."""

import re

import numpy as np
from msgspec import Struct

from scorelake.analysis.configuration import Configuration
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.scoring.metrics import AGREEMENT
from scorelake.analysis.series.item_sets import Hashes, mixed
from scorelake.analysis.series.loading import Series, load_series
from scorelake.stats.arrays import Floats
from scorelake.stats.distributions import ALPHA, sign_test

JUDGED_BY_A_MODEL = re.compile(r"graded|grader|judge|rubric", re.IGNORECASE)


class Rescored(Struct, frozen=True):
    n_rose: int = 0
    n_fell: int = 0

    @property
    def n_replies(self) -> int:
        return self.n_rose + self.n_fell


def is_judged_by_a_model(scorer: str | None, configuration: Configuration) -> bool:
    return any(map(JUDGED_BY_A_MODEL.search, [scorer or "", *configuration.scorer]))


def graded_replies(series: Series) -> tuple[Hashes, Floats]:
    """Each scored reply, together with its item, and the score that it got."""
    is_graded = (series.reply > 0) & ~np.isnan(series.value)
    return mixed(series.reply, series.key)[is_graded], series.value[is_graded]


def replies_behind(evidence: Evidence, score: ModelScore) -> tuple[Hashes, Floats]:
    """The graded replies of all its runs."""
    metrics = {run.run_id: str(run.metric) for run in evidence.runs_behind(score)}
    graded = [(np.zeros(0, np.uint64), np.zeros(0))]
    for run_id, by_metric in load_series(evidence.tables, metrics):
        graded.append(graded_replies(by_metric[metrics[run_id]]))
    replies, values = zip(*graded, strict=True)
    return np.concatenate(replies), np.concatenate(values)


def rescored_replies(evidence: Evidence, old: ModelScore, new: ModelScore) -> Rescored:
    before, after = (_Graded.of(*replies_behind(evidence, each)) for each in (old, new))
    _, was, now = np.intersect1d(before.reply, after.reply, assume_unique=True, return_indices=True)
    return Rescored(
        n_rose=int((after.lowest[now] - before.highest[was] > AGREEMENT).sum()),
        n_fell=int((before.lowest[was] - after.highest[now] > AGREEMENT).sum()),
    )


def known_rescorings(evidence: Evidence, old: ModelScore, new: ModelScore) -> Rescored:
    """The same, of a built lake. That has searched every headline, and seldom found any."""
    is_clear = old.is_headline and new.is_headline and not evidence.has_rescorings(new)
    return Rescored() if is_clear else rescored_replies(evidence, old, new)


def shows_another_scorer(rescored: Rescored, old: ModelScore, new: ModelScore) -> bool:
    """A judge has noise of its own, and one flaky test must not block a verdict on two models.

    In both cases the scores must have moved mostly one way.
    """
    if old.model == new.model and not is_judged_by_a_model(new.scorer, new.configured):
        return rescored.n_replies > 0
    return sign_test(rescored.n_rose, rescored.n_fell) < ALPHA


class _Graded(Struct, frozen=True):
    reply: Hashes
    lowest: Floats
    highest: Floats

    @classmethod
    def of(cls, reply: Hashes, value: Floats) -> "_Graded":
        order = np.lexsort((value, reply))
        distinct, first, n_times = np.unique(reply[order], return_index=True, return_counts=True)
        return cls(distinct, value[order][first], value[order][first + n_times - 1])
