"""HELM's stats, in which scores lie among token counts, timings and perturbed copies."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from scorelake.readers.formats.helm.main_metric import MainMetric
from scorelake.readers.formats.helm.names import split_name
from scorelake.readers.item_checks import are_fractions
from scorelake.readers.values import finite, size_or_none
from scorelake.schemas import LoggedMetric

BOOKKEEPING = re.compile(
    r"(num|finish_reason|training|inference)_.+|batch_size|prompt_truncated|max_prob|logprob"
)
OF_LANGUAGE_MODELLING = ("bits_per_byte", "perplexity", "logprob_per_byte")
"""Every run has these, but in other runs they describe the model's own reply."""
OF_THE_PROCESS = re.compile(
    r"(.+_)?(annotat(or|ion)|judge|grader|parse|parsing|request)s?_"
    r"(success|failure|failed|error)(_rate|_frac)?|prompt_length"
)
"""They are kept, since they tell how far a score can be trusted, and are never the headline."""
LOWER_IS_BETTER = re.compile(
    r"bits_per_byte|perplexity|(platt_)?ece_.+|toxic_frac|error_rate|(chinese_)?[cmw]er(_score)?"
)
PASS_OR_FAIL = re.compile(
    r"(.+_)?exact_match(_indicator)?(@\d+)?|math_equiv.*|chain_of_thought_correctness"
)
FRACTIONS = re.compile(
    r"(squad_)?f1_score|f1_(set_match|micro|strings)|rouge_[12l]|rougeL|(chinese_)?bleu_[14]"
    r"|(.+_)?accuracy|classification_\w+_f1|adjusted_macro_f1_score|safety_(.+_)?score|air_score"
    r"|wildbench_score_rescaled|(RR|NDCG)@\d+|ruler_string_match_part"
    r"|earth_mover_similarity|float_equiv|test_avg|pass|refusal_rate|toxic_frac"
)
PREFERRED = (
    "safety_score",
    "execution_accuracy",
    "chain_of_thought_correctness",
    "ifeval_strict_accuracy",
    "final_number_exact_match",
    "math_equiv_chain_of_thought",
    "math_equiv",
    "f1_score",
    "exact_match",
    "quasi_exact_match",
    "bits_per_byte",
)


class StatName(msgspec.Struct):
    name: str
    split: str | None = None
    sub_split: str | None = None
    perturbation: Any = None

    @property
    def metric(self) -> str:
        return ",".join(filter(None, (self.name, self.split, self.sub_split)))


class Stat(msgspec.Struct):
    name: StatName
    mean: float | None = None


class _Named(NamedTuple):
    metric: str
    name: str
    split: str
    sub_split: str


def unperturbed(stats: Sequence[Stat]) -> list[Stat]:
    return [stat for stat in stats if not stat.name.perturbation and stat.mean is not None]


def scores_in(
    stats: Sequence[Stat], method: str, mains: Sequence[MainMetric]
) -> dict[str, float | None]:
    """By metric, its reported value."""
    named = {main.name for main in mains if main.name not in OF_LANGUAGE_MODELLING}
    return {
        stat.name.metric: finite(stat.mean)
        for stat in unperturbed(stats)
        if stat.name.name in named or _is_score(stat.name.name, method)
    }


def metrics_of(
    scores: Mapping[str, float | None], benchmark: str, mains: Sequence[MainMetric]
) -> list[LoggedMetric]:
    """The main metric comes first. Where none is known, the likeliest does."""
    scenario = split_name(benchmark)[0]
    names = sorted(map(_parsed, scores), key=lambda name: _preference(name, scenario))
    metrics = {name.metric: _metric(name, scores[name.metric]) for name in names}
    for main in mains:
        if found := [name for name in names if name.name == main.name]:
            closest = min(found, key=lambda name: (name.split != main.split, bool(name.sub_split)))
            headline = _as_main(metrics.pop(closest.metric), main)
            return [headline, *metrics.values()]
    if all(OF_THE_PROCESS.fullmatch(name.name) for name in names):
        return [replace(metric, is_auxiliary=True) for metric in metrics.values()]
    first, *others = metrics.values()
    return [replace(first, is_headline=_is_named_after(scenario, names[0].name)), *others]


def instance_counts(stats: Sequence[Stat]) -> list[int]:
    """One for each split. A stat's own `count` is the number of trials."""
    means = (stat.mean for stat in unperturbed(stats) if stat.name.name == "num_instances")
    return list(filter(None, map(size_or_none, means)))


def _is_score(name: str, method: str) -> bool:
    if name in OF_LANGUAGE_MODELLING:
        return method == "language_modeling"
    return not BOOKKEEPING.fullmatch(name)


def _parsed(metric: str) -> _Named:
    """A stat's own name can hold commas too, between `key=value` pairs."""
    name, split, sub_split = (*re.split(r",(?![^,]*=)", metric, maxsplit=2), "", "")[:3]
    return _Named(metric, name, split, sub_split)


def _is_named_after(scenario: str, name: str) -> bool:
    """Text is matched in nearly every run, even where the scenario brings its own scorer."""
    return name.startswith(f"{scenario}_") and name.endswith(("_accuracy", "_score", "_f1"))


def _preference(name: _Named, scenario: str) -> tuple[bool, bool, bool, bool, int]:
    return (
        bool(OF_THE_PROCESS.fullmatch(name.name)),
        name.split != "test",
        bool(name.sub_split),
        not _is_named_after(scenario, name.name),
        PREFERRED.index(name.name) if name.name in PREFERRED else len(PREFERRED),
    )


def _as_main(metric: LoggedMetric, main: MainMetric) -> LoggedMetric:
    """HELM ranks the highest first, unless a metric is marked otherwise."""
    is_lower_better = main.lower_is_better
    if is_lower_better is None:
        is_lower_better = metric.higher_is_better is False
    return replace(metric, is_headline=True, higher_is_better=not is_lower_better)


def _metric(stat: _Named, value: float | None) -> LoggedMetric:
    name = stat.name
    is_binary = bool(PASS_OR_FAIL.fullmatch(name)) and are_fractions([value])
    is_fraction = is_binary or (bool(FRACTIONS.fullmatch(name)) and are_fractions([value]))
    return LoggedMetric(
        metric=stat.metric,
        reported_value=value,
        range_low=0.0 if is_fraction else None,
        range_high=1.0 if is_fraction else None,
        higher_is_better=False if LOWER_IS_BETTER.fullmatch(name) else None,
        is_binary=is_binary,
    )
