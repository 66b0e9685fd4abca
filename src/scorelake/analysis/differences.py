"""How the conditions of two scores differ, and how large the difference in score is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scorelake.analysis.evidence import Evidence, Part
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.wording import old_and_new
from scorelake.schemas import MODEL_FIELDS
from scorelake.stats.comparisons import paired, unpaired
from scorelake.stats.effects import Effect, combine


@dataclass(frozen=True)
class Change:
    field: str
    old: str
    new: str
    component: str | None = None
    """Where an index is compared, the component in which this changed."""

    def __str__(self) -> str:
        place = f" of {self.component}" if self.component else ""
        return f"{self.field}{place}: {old_and_new(self.old, self.new)}"


def known_changes(old: Mapping[str, str | None], new: Mapping[str, str | None]) -> list[Change]:
    """Unknown is not different, so only fields that both sides record can have changed."""
    return [
        Change(name, was, now)
        for name, was in old.items()
        if was is not None and (now := new.get(name)) is not None and was != now
    ]


def model_changes(old: ModelScore, new: ModelScore) -> list[Change]:
    if old.model != new.model:
        return [Change("model", old.model, new.model)]
    before, after = ({name: getattr(each, name) for name in MODEL_FIELDS} for each in (old, new))
    return known_changes(before, after)


def particular_changes(old: ModelScore, new: ModelScore) -> list[Change]:
    """Seeds, versions and switches. Here an option that only one side sets is worth naming."""
    before, after = old.particular_fields, new.particular_fields
    names = sorted(before.keys() | after.keys())
    return known_changes(
        *({name: side.get(name, "unset") for name in names} for side in (before, after))
    )


def aligned_parts(evidence: Evidence, old: ModelScore, new: ModelScore) -> list[tuple[Part, Part]]:
    """Empty unless both scores rest on items, in parts of the same names and weights."""
    old_parts, new_parts = evidence.parts(old), evidence.parts(new)
    if len(old_parts) != len(new_parts):
        return []
    pairs = list(zip(old_parts, new_parts, strict=True))
    are_alike = all(a.name == b.name and math.isclose(a.weight, b.weight) for a, b in pairs)
    return pairs if are_alike else []


def score_difference(evidence: Evidence, old: ModelScore, new: ModelScore) -> Effect:
    """New minus old: item by item where both have the very same items, else from the totals."""
    effects, weights = [], []
    for old_part, new_part in aligned_parts(evidence, old, new):
        before = old_part.items.scored(old.failure_value)
        after = new_part.items.scored(new.failure_value)
        if not np.array_equal(before.item, after.item):
            return unpaired(old.estimate, new.estimate)
        changes = after.values(new.failure_value) - before.values(old.failure_value)
        clusters = (after if after.cluster.any() else before).cluster_codes()
        effects.append(paired(changes, new.scale, clusters).effect)
        weights.append(new_part.weight)
    return combine(effects, weights) if effects else unpaired(old.estimate, new.estimate)
