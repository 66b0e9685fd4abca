"""HELM's stats, in which scores lie among token counts, timings and perturbed copies."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from scorelake.readers.item_checks import are_fractions
from scorelake.readers.values import finite
from scorelake.schemas import LoggedMetric

BOOKKEEPING = re.compile(
    r"(num|finish_reason|training|inference)_.+|batch_size|prompt_truncated|max_prob|logprob"
)
OF_LANGUAGE_MODELLING = ("bits_per_byte", "perplexity", "logprob_per_byte")
"""Every run has these, but in other runs they describe the model's own reply."""
LOWER_IS_BETTER = re.compile(r"bits_per_byte|perplexity|(platt_)?ece_.+|toxic_frac")
PASS_OR_FAIL = re.compile(
    r"(.+_)?exact_match(_indicator)?(@\d+)?|math_equiv.*|chain_of_thought_correctness"
)
FRACTIONS = re.compile(r"f1_score|rouge_[12l]|bleu_[14]|.+_accuracy|classification_m[ai]cro_f1")
PREFERRED = (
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


def unperturbed(stats: Sequence[Stat]) -> list[Stat]:
    return [stat for stat in stats if not stat.name.perturbation and stat.mean is not None]


def metrics_of(stats: Sequence[Stat], method: str) -> list[LoggedMetric]:
    scores = {
        stat.name.metric: stat for stat in unperturbed(stats) if _is_score(stat.name.name, method)
    }
    return [_metric(stat) for stat in sorted(scores.values(), key=_preference)]


def instance_counts(stats: Sequence[Stat]) -> list[int]:
    """One for each split. A stat's own `count` is the number of trials."""
    means = (stat.mean for stat in unperturbed(stats) if stat.name.name == "num_instances")
    return [round(mean) for mean in means if mean and 0 < mean < 2**53]


def _is_score(name: str, method: str) -> bool:
    if name in OF_LANGUAGE_MODELLING:
        return method == "language_modeling"
    return not BOOKKEEPING.fullmatch(name)


def _preference(stat: Stat) -> tuple[bool, bool, int]:
    name = stat.name
    rank = PREFERRED.index(name.name) if name.name in PREFERRED else len(PREFERRED)
    return name.split != "test", name.sub_split is not None, rank


def _metric(stat: Stat) -> LoggedMetric:
    name, value = stat.name.name, finite(stat.mean)
    is_binary = bool(PASS_OR_FAIL.fullmatch(name)) and are_fractions([value])
    is_fraction = is_binary or (bool(FRACTIONS.fullmatch(name)) and are_fractions([value]))
    return LoggedMetric(
        metric=stat.name.metric,
        reported_value=value,
        range_low=0.0 if is_fraction else None,
        range_high=1.0 if is_fraction else None,
        higher_is_better=False if LOWER_IS_BETTER.fullmatch(name) else None,
        is_binary=is_binary,
    )
