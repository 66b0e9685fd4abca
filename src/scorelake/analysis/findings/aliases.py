"""Names that probably mean the same model or benchmark. They are suggested, and never merged."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from scorelake.analysis.problems import Problem
from scorelake.lake.tables import Tables

Spelling = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True)
class LikelyAlias(Problem):
    kind: str = "likely_alias"
    names: list[str]
    """The one to keep first."""


def likely_aliases(tables: Tables) -> Iterator[LikelyAlias]:
    declared = {"model": set(tables.settings.models), "benchmark": set(tables.settings.benchmarks)}
    for column, settled in declared.items():
        names = tables.column(f"select distinct {column} from scores")
        for alike in alike_names(names):
            if all(name in settled for name in alike):
                continue  # An entry for each says that they are different.
            alike.sort(key=lambda name: (name not in settled, len(name), name))
            yield LikelyAlias(names=alike, **{column: alike[0]})


def alike_names(names: Iterable[str]) -> list[list[str]]:
    """Groups that differ only in case, punctuation or a leading provider.

    `a/llama` and `b/llama` are two publishers' models, and a date or a size is never dropped.
    """
    spellings = {name: _spelling(name) for name in sorted(names)}
    known = set(spellings.values())
    groups = defaultdict(list)
    for name, spelling in spellings.items():
        endings = (spelling[start:] for start in reversed(range(len(spelling))))
        groups[next(ending for ending in endings if ending in known)].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _spelling(name: str) -> Spelling:
    parts = re.split("/|__", name.casefold())
    return tuple(tuple(re.findall(r"\d+|[^\W\d_]+|[+#]", part)) for part in parts)
