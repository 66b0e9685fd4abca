"""Lines up one model's scores on a benchmark, one for each step or day."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from statistics import fmean

from msgspec import Struct

from scorelake.analysis.checkpoints import precision_of
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import ModelScore
from scorelake.readers.step_names import spells_step

Place = int | date
PlaceOf = Callable[[ModelScore], Place | None]


class Point(Struct):
    place: Place
    value: float
    se: float | None
    ci_low: float | None
    ci_high: float | None
    scores: Sequence[ModelScore]
    """The one behind it, or for an index that of each component."""

    @classmethod
    def of(cls, place: Place, score: ModelScore) -> "Point":
        return cls(place, score.value, score.se, score.ci_low, score.ci_high, (score,))

    @property
    def day(self) -> date | None:
        return day_of(self.scores[0])

    @property
    def yardstick(self) -> Hashable:
        return tuple(map(yardstick_of, self.scores))


def step_of(score: ModelScore) -> int | None:
    return score.step


def day_of(score: ModelScore) -> date | None:
    return score.started_at.date() if score.started_at else None


def yardstick_of(score: ModelScore) -> Hashable:
    """Scores can be held against each other only where this is equal."""
    return score.revision_id, score.metric, score.scorer, n_items_tried(score)


def n_items_tried(score: ModelScore) -> int | None:
    """Of a run on only some of the items."""
    if not score.is_partial:
        return None
    n_left_out = (score.n_failed or 0) if score.failure_value is None else 0
    return (score.n_items or 0) + n_left_out


def conditions_of(score: ModelScore) -> Hashable:
    configured = score.configured
    settings = (*configured.setup.items(), *configured.unknown.items(), *precision_of(score))
    return yardstick_of(score), score.setup_id, score.is_experiment, settings


def weights_of(score: ModelScore) -> Hashable:
    """What is recorded of the model, but for its step."""
    settings = score.configured.model.items()
    return tuple(each for each in settings if not spells_step(*each, score.step))


def line_up(
    scores: Iterable[ModelScore], place_of: PlaceOf
) -> tuple[list[Point], list[ModelScore]]:
    """The points in order, and the scores that had to give way or have no place.

    Where a place has scores under several conditions, it takes those that reach the most places.
    """
    by_place = grouped(scores, place_of)
    others = by_place.pop(None, [])
    if any(len(own) > 1 for own in by_place.values()):
        others += _keep_the_commonest(by_place)
    places = sorted(place for place in by_place if place is not None)
    return [Point.of(place, _mean(by_place[place])) for place in places], others


def _keep_the_commonest(by_place: dict[Place | None, list[ModelScore]]) -> list[ModelScore]:
    strands = {
        place: grouped(own, lambda score: (conditions_of(score), weights_of(score)))
        for place, own in by_place.items()
    }
    n_places: Counter[Hashable] = Counter()
    latest: dict[Hashable, int] = {}
    for own in strands.values():
        n_places.update({*own, *(conditions for conditions, _ in own)})
        for strand, scores in own.items():
            for key in (strand, strand[0]):
                latest[key] = max(latest.get(key, 0), *(each.recency for each in scores))

    def standing(strand: tuple[Hashable, Hashable]) -> tuple[int, ...]:
        return n_places[strand[0]], latest[strand[0]], n_places[strand], latest[strand]

    others: list[ModelScore] = []
    for place, own in strands.items():
        by_place[place] = own.pop(max(own, key=standing))
        others += (score for scores in own.values() for score in scores)
    return others


def _mean(repeats: list[ModelScore]) -> ModelScore:
    """Reruns share their items, so their mean is taken to be no surer than one of them."""
    if len(repeats) == 1:
        return repeats[0]
    repeats = sorted(repeats, key=lambda score: score.recency, reverse=True)

    def mean(column: str) -> float | None:
        values = [getattr(each, column) for each in repeats]
        return None if None in values else fmean(values)

    return replace(
        repeats[0],
        value=fmean(each.value for each in repeats),
        se=mean("se"),
        ci_low=mean("ci_low"),
        ci_high=mean("ci_high"),
        run_ids=[run_id for each in repeats for run_id in each.run_ids],
    )
