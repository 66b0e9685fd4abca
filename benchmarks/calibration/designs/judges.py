"""A judge that errs, and people's labels on some of the items."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from scorelake.lake.settings import BenchmarkSettings
from scorelake.stats.arrays import Flags, Floats, Integers

from ..trials import NEW, OLD, Case, Compare, Figure, Judge, Run, Table, Trial, covers, is_one_of

N_ITEMS, LEAST_COVERAGE = 1_000, 0.935
SETTINGS = BenchmarkSettings(human_metric="human")
Draw = Callable[..., Trial]


def _judged(rng: np.random.Generator, is_right: Flags, too_kind: float, too_harsh: float) -> Floats:
    """The judge passes a share of the wrong replies, and fails a share of the right ones."""
    is_passed = rng.random(N_ITEMS) < np.where(is_right, 1 - too_harsh, too_kind)
    return is_passed.astype(float)[:, None]


def _labels(truth: Floats | Flags, chosen: Integers) -> Floats:
    labels = np.full(N_ITEMS, np.nan)
    labels[chosen] = truth[chosen]
    return labels


def one_model(
    rng: np.random.Generator, n_labels: int, *, rate: float, too_kind: float, failing: float = 0.0
) -> Trial:
    """Failed attempts score nothing, and nobody labels them."""
    is_right = rng.random(N_ITEMS) < rate / (1 - failing)
    scores = _judged(rng, is_right, too_kind, 0.03)
    scores[rng.random(N_ITEMS) < failing] = np.nan
    chosen = rng.choice(np.flatnonzero(np.isfinite(scores)), n_labels, replace=False)
    return [Run(NEW, scores, labels=_labels(is_right, chosen))]


def in_clusters(rng: np.random.Generator, n_labels: int, *, rate: float) -> Trial:
    clusters = np.arange(N_ITEMS) // 25
    is_right = rng.random(N_ITEMS) < rng.beta(2 * rate, 2 * (1 - rate), 40)[clusters]
    labels = _labels(is_right, rng.choice(N_ITEMS, n_labels, replace=False))
    return [Run(NEW, _judged(rng, is_right, 0.15, 0.03), labels=labels, clusters=clusters)]


def equal_models(rng: np.random.Generator, n_labels: int, *, are_paired: bool) -> Trial:
    """The judge passes a tenth of the old model's wrong replies, and a third of the new one's."""
    chances, chosen, runs = rng.beta(1.4, 0.6, N_ITEMS), rng.permutation(N_ITEMS), []
    for model, too_kind in ((OLD, 0.1), (NEW, 1 / 3)):
        is_right = rng.random(N_ITEMS) < chances
        chosen = chosen if are_paired else rng.permutation(N_ITEMS)
        labels = _labels(is_right, chosen[:n_labels])
        runs.append(Run(model, _judged(rng, is_right, too_kind, 0.03), labels=labels))
    return runs


def mostly_failures(rng: np.random.Generator, n_labels: int) -> Trial:
    """What the judge failed is five times as likely to be looked at."""
    is_right = rng.random(N_ITEMS) < 0.7
    scores = _judged(rng, is_right, 0.2, 0.03)
    weights = 5 - 4 * scores[:, 0]
    chosen = rng.choice(N_ITEMS, n_labels, replace=False, p=weights / weights.sum())
    return [Run(NEW, scores, labels=_labels(is_right, chosen))]


SCORES: dict[str, tuple[Draw, float]] = {
    "rate 70%": (partial(one_model, too_kind=0.2), 0.7),
    "rate 90%": (partial(one_model, too_kind=0.4), 0.9),
    "rate 97%": (partial(one_model, too_kind=0.1), 0.97),
    "rate 60%, a fifth failed": (partial(one_model, too_kind=0.4, failing=0.2), 0.6),
    "rate 70%, 40 sampled clusters": (in_clusters, 0.7),
}
PAIRS = {"favours new, same items": True, "favours new, other items": False}


def _cases(n_labels: int) -> Iterator[Case]:
    def case(name: str, draw: Draw, question: Judge | Compare, figure: Figure) -> Case:
        draw = partial(draw, n_labels=n_labels)
        return Case(f"Labels: {name}", f"{n_labels} labels", draw, question, [figure], SETTINGS)

    def coverage(truth: float, term: str) -> Figure:
        return Figure(f"Coverage, {n_labels} labels", covers(truth, term), LEAST_COVERAGE)

    for name, (draw, rate) in SCORES.items():
        yield case(name, partial(draw, rate=rate), Judge(), coverage(rate, "corrected"))
    for name, are_paired in PAIRS.items():
        yield case(
            name, partial(equal_models, are_paired=are_paired), Compare(), coverage(0.0, "judged")
        )


def _judge_alone() -> Iterator[Case]:
    def without_labels(rng: np.random.Generator, draw: Draw) -> Trial:
        return [replace(run, labels=None) for run in draw(rng)]

    truths = [rate for _, rate in SCORES.values()] + [0.0] * len(PAIRS)
    for case, truth in zip(_cases(30), truths, strict=True):
        term = "alone" if isinstance(case.question, Judge) else "judged"
        figure = Figure("Judge alone", covers(truth, term))
        draw = partial(without_labels, draw=case.draw)
        yield replace(case, truth="no labels", draw=draw, figures=[figure])


def _refusals() -> Iterator[Case]:
    draws = {
        "drawn at random": (partial(one_model, rate=0.7, too_kind=0.2), 0.005),
        "mostly on failures": (mostly_failures, 1.0),
    }
    for name, (draw, most) in draws.items():
        for n_labels in (30, 100):
            figure = Figure(f"Refused, {n_labels} labels", is_one_of("refused"), at_most=most)
            own = partial(draw, n_labels=n_labels)
            yield Case(f"Labels: {name}", f"{n_labels} labels", own, Judge(), [figure], SETTINGS)


TABLES = (
    Table("Corrected judges", [*_cases(30), *_cases(100), *_judge_alone()]),
    Table("Refused labels", list(_refusals())),
)
