"""Tells from its names whether a table has its models across the top, and not down the side."""

import re
from collections.abc import Collection

from scorelake.readers.formats.score_table.header import plain_name
from scorelake.readers.formats.score_table.usual_names import TARGETS
from scorelake.readers.headings import SIZES, names_no_score
from scorelake.readers.path_names import A_BENCHMARK, A_MODEL

OF_A_JUDGE_OR_RIVAL = re.compile(r"(?i)judge|grade[rd]|rater|(?<![a-z])(vs|win|as)(?![a-z])")
OF_OTHER_COLUMNS = re.compile(
    r"(?i)((%|rel(ative|\.)?|abs(olute|\.)?) ?)?(overall|all|totals?|sum|average|avg\.?|mean|median"
    r"|delta|δ|∆|diff(erence)?|change|gain|improvement|gap)( ?(%|[(\[].*))?"
)
"""A column that is worked out from those of the models."""
OF_A_ROW = re.compile(r"(?i)#.*|difficulty|level|weight|year")
IN_BRACKETS = re.compile(r"[(\[].*")


def has_models_across(headings: Collection[str], labels: Collection[str]) -> bool:
    """One side must show it, and neither may speak against it. `labels` are those of the rows."""
    n_like_models = sum(bool(A_MODEL.search(label)) for label in labels)
    if n_like_models * 2 >= len(labels) or any(map(is_a_benchmark, headings)):
        return False
    return any(map(is_a_benchmark, labels)) or (len(headings) > 1 and are_models(headings))


def names_no_model(heading: str) -> bool:
    """`Delta`, `acme (CI)`, `# examples` and `label` stand beside the columns of models."""
    is_of_the_row = OF_A_ROW.fullmatch(heading) or plain_name(heading) in (*SIZES, *TARGETS)
    is_of_no_score = names_no_score(heading) or names_no_score(heading.replace("(", " "))
    return bool(OF_OTHER_COLUMNS.fullmatch(heading) or is_of_the_row or is_of_no_score)


def are_models(names: Collection[str]) -> bool:
    fitting = (A_MODEL.search(name) and not OF_A_JUDGE_OR_RIVAL.search(name) for name in names)
    return sum(map(bool, fitting)) * 2 > len(names)


def is_a_benchmark(name: str) -> bool:
    """`MMLU (5-shot)` is. `mmlu-tuned` could be a model."""
    return bool(A_BENCHMARK.fullmatch(IN_BRACKETS.sub("", name)))
