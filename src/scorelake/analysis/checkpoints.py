"""Lines up a training run's scores on a benchmark by step."""

from collections.abc import Iterable
from functools import lru_cache

from scorelake.analysis.configuration import parse_configuration
from scorelake.analysis.grouping import grouped
from scorelake.analysis.names import NamedModel
from scorelake.analysis.rows import ModelScore, most_preferred_first
from scorelake.readers.step_names import OF_PRECISION


def by_step(scores: Iterable[ModelScore]) -> dict[int | None, ModelScore]:
    """Of one model and benchmark, under the conditions that most of its steps ran."""

    def conditions(score: ModelScore) -> tuple[object, ...]:
        n_items = score.n_items if score.is_partial else None
        test = score.revision_id, score.metric, score.scorer, n_items
        return test, score.setup_id, score.is_experiment, precision_of(score)

    lines = [
        {step: own[0] for step, own in grouped(alike, lambda score: score.step).items()}
        for alike in grouped(most_preferred_first(scores), conditions).values()
    ]
    return max(lines, key=len, default={})


def at_named_steps(scores: Iterable[ModelScore], named: Iterable[NamedModel]) -> list[ModelScore]:
    """Without the other steps of the checkpoints that are named. The score that counts is first."""
    steps = {each.model: each.step for each in named}
    ordered = most_preferred_first(scores)
    return [score for score in ordered if score.step == steps.get(score.model, score.step)]


def precision_of(score: ModelScore) -> tuple[tuple[str, str], ...]:
    """Of a checkpoint. Its other settings of the model, such as a hash, change with each step."""
    return () if score.step is None or not score.configuration else _precision(score.configuration)


@lru_cache(maxsize=4096)
def _precision(configuration: str) -> tuple[tuple[str, str], ...]:
    settings = parse_configuration(configuration).model.items()
    return tuple(each for each in settings if OF_PRECISION.search(each[0]))
