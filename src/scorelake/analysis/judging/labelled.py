"""A score's items beside people's labels of them, and whether those can correct it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from msgspec import Struct

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.fixed_clusters import sampled_clusters
from scorelake.analysis.grouping import grouped
from scorelake.analysis.items import Items
from scorelake.analysis.rows import ITEMS, ModelScore
from scorelake.analysis.scoring.metrics import LABELS, OF_LABELS, REVIEW_READER
from scorelake.analysis.selections import load_items, rows_of_ids
from scorelake.stats.arrays import Floats
from scorelake.stats.estimates import UNIT, Scale
from scorelake.stats.labels import (
    FEWEST_LABELS,
    Sample,
    Tally,
    corrected,
    for_all_attempts,
    is_against_the_judge,
    is_chosen_by_score,
    most_lopsided,
)

MOST_LEVELS = 50
USUAL_TOPS = (2, 3, 4, 5, 7, 10, 20)
"""Of the scales on which people grade."""
HIGH_SHARE = 0.25
"""With so many of the judge's grades in the upper half, some label should be there too."""
OF_ITEMS = """
    with own as (
        select run_id, item_id, attempt, metric, value, seconds from attempts
        where run_id in (select unnest($run_ids::varchar[]))
    ),
    judged as (
        select run_id, item_id, count(value) > 0 as is_open, avg(value) as score,
            list(seconds) as times
        from own where metric = $metric group by all
    ),
    labels as (
        from own semi join (from scores where scorer = $labels) using (run_id, metric)
        left join (
            select run_id, item_id, attempt, value as verdict from own where metric = $metric
        ) using (run_id, item_id, attempt)
        where value is not null
    ),
    items as (
        select run_id, item_id, score, count(value) as n_labels, sum(value) as total,
            sum(coalesce(verdict, score)) filter (value is not null) as judges_total,
            -- A table with a column for each metric repeats the model's time beside the label.
            list(seconds) filter (not list_contains(times, seconds)) as seconds
        from judged left join labels using (run_id, item_id) where is_open group by all
    )
"""
LABELLED = f"""(
    {OF_ITEMS}
    select run_id, hash(item_id) as id, n_labels, total, judges_total, seconds,
        row_number() over (partition by run_id order by length(item_id), item_id) as position
    from items qualify n_labels > 0 order by run_id, position
)"""
LEVELS = f"""(
    {OF_ITEMS},
    drawn as (
        select item_id, bool_or(n_labels > 0) as is_labelled, avg(score) as score
        from items group by item_id
    ),
    -- Two models are often labelled on the same items, so one's scores may have chosen both's.
    rivals as (
        select model, item_id, avg(coalesce(attempts.value, failure_value, 0)) as rival
        from attempts inner join scores using (run_id, metric)
        where is_headline and run_id in (
            select run_id from scores where scorer = $labels and revision_id = $revision_id
                and run_id not in (select unnest($run_ids::varchar[]))
        )
        group by all
    ),
    beside_rivals as (
        select model, item_id, rival > avg(rival) over own as is_high,
            abs(rival - score) > avg(abs(rival - score)) over own as is_apart
        from rivals inner join drawn using (item_id) window own as (partition by model)
    ),
    traits as (
        select 'by_field' as code, field as name, min(value) as value, item_id from item_fields
        where run_id in (select unnest($run_ids::varchar[])) group by field, item_id
        union all
        select 'by_rival', model, is_high::varchar, item_id from beside_rivals
        union all
        select 'by_difference', model, is_apart::varchar, item_id from beside_rivals
    )
    select code, name, value, count(*) as n_items, count(*) filter (is_labelled) as n_labels
    from traits inner join drawn using (item_id)
    group by code, name, value
    qualify count(*) over (partition by code, name) between 2 and {MOST_LEVELS}
    order by code, name, value
)"""
FILES = f"""(
    with labelled as (
        select run_id as first_run_id, metric as labels_metric from scores
        where scorer = $labels and revision_id = $revision_id
    )
    select min(value) as low, max(value) as high,
        bool_or(first_run_id in (select unnest($run_ids::varchar[]))) as is_own,
        bool_or(reader = '{REVIEW_READER}') as is_a_review
    from labelled inner join current_runs using (first_run_id)
    inner join logged_attempts using (run_id, reading_id)
    where value is not null and (
        metric = labels_metric or reader = '{REVIEW_READER}'
            or starts_with(replies_id, '{OF_LABELS}')
    )
    group by reading_id
)"""

OfScale = Literal[
    "no_range", "other_scale", "outside_range", "two_scales", "shorter_scale", "reversed"
]
Selection = Literal["by_score", "by_field", "by_rival", "by_difference"]


class Refusal(Struct, frozen=True):
    """Why labels cannot correct a score. Each code sets only the figures that it needs."""

    code: Literal["too_few", Selection, OfScale, "no_items"]
    score: ModelScore
    n_labels: int = 0
    name: str = ""
    """Of the FIELD=VALUE or the other model that the labels follow."""
    labelled: float = 0.0
    overall: float = 0.0
    """What the labelled items show, and what all of them do."""


@dataclass(frozen=True)
class _Labelled:
    run_id: str
    id: int
    n_labels: int
    total: float
    judges_total: float
    seconds: list[float] | None
    position: int


@dataclass(frozen=True)
class _File:
    """The ends of the labels that it holds for a revision."""

    low: float
    high: float
    is_own: bool
    """Some are of the score at hand."""
    is_a_review: bool

    @property
    def holds_marks(self) -> bool:
        return UNIT.contains(self.low) and UNIT.contains(self.high)


@dataclass(frozen=True)
class _Level:
    code: Selection
    name: str
    value: str
    n_items: int
    n_labels: int


@dataclass(frozen=True)
class Labels:
    """Of the items of one score."""

    score: ModelScore
    items: Items
    values: Floats
    """The mean label of each item, on the judge's scale. NaN where it has none."""
    verdicts: Floats
    """The judge's, on the very attempts that were labelled."""
    seconds: float | None = None
    """That a label took, as a median."""
    own_scale: Scale | None = None
    """Where they were given on another scale, whose ends stand for the judge's."""
    are_the_first: bool = False
    """By id, which is a random draw only if that order is."""
    fault: Refusal | None = None

    @property
    def n(self) -> int:
        return int(np.isfinite(self.values).sum())

    @property
    def refusal(self) -> Refusal | None:
        too_few = Refusal("too_few", self.score, self.n) if self.n < FEWEST_LABELS else None
        return self.fault or too_few

    def stretched(self, own_scale: Scale) -> "Labels":
        scale = self.score.scale
        assert scale
        if own_scale == scale:
            return self
        shares = (self.values - own_scale.low) / own_scale.width
        return replace(self, values=scale.low + scale.width * shares, own_scale=own_scale)

    def refused(self, code: OfScale, label: float = 0.0) -> "Labels":
        return replace(self, fault=Refusal(code, self.score, labelled=label))

    def sample(self, evidence: Evidence, score: ModelScore, items: Items) -> Sample:
        """On some of its items, under the score's failure policy. A label speaks of replies."""
        of_all = self.items.total / np.maximum(self.items.n_scored, 1)
        labels = for_all_attempts(self.values, self.verdicts, of_all)
        labels = labels[np.searchsorted(self.items.item, items.item)]
        as_labelled = replace(items, total=labels * items.n_scored)
        return Sample(
            judged=items.values(score.failure_value),
            labels=as_labelled.values(score.failure_value),
            is_certain=items.n_scored == 0,
            clusters=sampled_clusters(evidence, score, items),
        )

    def whole_sample(self, evidence: Evidence, score: ModelScore) -> Sample:
        """On all the items that the evidence has for it."""
        items = evidence.parts(score)[0].items.scored(score.failure_value)
        return self.sample(evidence, score, items)

    def corrected(self, evidence: Evidence, score: ModelScore) -> ModelScore:
        assert score.scale
        correction = corrected(self.whole_sample(evidence, score), score.scale.width)
        found = correction.estimate(score.scale)
        return replace(score.with_uncertainty_of(found), value=found.value)


def is_reviewed(evidence: Evidence, score: ModelScore) -> bool:
    """Whether it is a judge's, on a benchmark that has labels or is declared to."""
    is_declared = evidence.tables.settings.benchmark(score.benchmark).human_metric is not None
    return score.is_headline and (is_declared or score.benchmark in evidence.labelled_benchmarks)


def labels_of(evidence: Evidence, score: ModelScore) -> Labels:
    """`evidence` is of whole scores, and no lens."""
    if score.basis != ITEMS or score.is_group:
        (no_items,) = load_items(evidence.tables, [()])
        return Labels(score, no_items, np.zeros(0), np.zeros(0), fault=Refusal("no_items", score))
    items, runs = evidence.parts(score)[0].items, evidence.runs_behind(score)
    asked = {"run_ids": score.run_ids, "metric": score.metric, "labels": LABELS}
    found = evidence.tables.fetch(_Labelled, LABELLED, **asked)
    by_run = grouped(found, lambda each: each.run_id)
    of_runs = [by_run.get(run.run_id, []) for run in runs]
    ids = [np.array([each.id for each in own], np.uint64) for own in of_runs]
    rows = np.concatenate(rows_of_ids(evidence.tables, items, runs, ids))
    in_order = [each for own in of_runs for each in own]
    counts = np.bincount(rows, [each.n_labels for each in in_order], len(items))

    def means(totals: list[float]) -> Floats:
        sums = np.bincount(rows, totals, len(items))
        return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan)

    values = means([each.total for each in in_order])
    verdicts = means([each.judges_total for each in in_order])
    seconds = [took for each in found for took in each.seconds or ()]
    labels = Labels(score, items, values, verdicts, float(np.median(seconds)) if seconds else None)
    if score.scale is None:
        return labels.refused("no_range")
    if not found:
        return labels
    labels = _on_the_judges_scale(evidence, labels, score.scale)
    sample = labels.whole_sample(evidence, score)
    if labels.fault or labels.n == sample.n_open:
        return labels
    levels = evidence.tables.fetch(_Level, LEVELS, **asked, revision_id=score.revision_id)
    return replace(
        labels,
        fault=_chosen_by_score(sample, score) or _chosen_by_trait(sample, score, levels),
        are_the_first=labels.n > 2 and max(each.position for each in found) == labels.n,
    )


def _on_the_judges_scale(evidence: Evidence, labels: Labels, scale: Scale) -> Labels:
    score, tables = labels.score, evidence.tables
    declared = tables.settings.benchmark(score.benchmark).human_range
    if declared or scale != UNIT:
        of_revision = {"run_ids": score.run_ids, "revision_id": score.revision_id}
        files = tables.fetch(_File, FILES, labels=LABELS, **of_revision)
        if declared:
            labels = _as_declared(labels, Scale(*declared), files)
        else:
            labels = _as_grades(labels, scale, files)
    if labels.fault:
        return labels
    ends = float(np.nanmin(labels.values)), float(np.nanmax(labels.values))
    if outside := [end for end in ends if not scale.contains(end)]:
        return labels.refused("other_scale", outside[-1])
    if is_against_the_judge(labels.values, labels.verdicts):
        return labels.refused("reversed")
    return labels


def _as_declared(labels: Labels, declared: Scale, files: list[_File]) -> Labels:
    """A review's marks are 0 or 1, whatever the settings say of the tables."""
    own = [each for each in files if each.is_own]
    if declared != UNIT and any(each.is_a_review for each in own):
        if all(each.is_a_review for each in own):
            return labels.stretched(UNIT)
        return labels.refused("two_scales", declared.high)
    ends = (end for each in own for end in (each.low, each.high))
    if outside := [end for end in ends if not declared.contains(end)]:
        return labels.refused("outside_range", outside[-1])
    return labels.stretched(declared)


def _as_grades(labels: Labels, scale: Scale, files: list[_File]) -> Labels:
    """Every model's labels tell the scale, since a poor one's may all be the lowest grade."""
    if all(each.holds_marks for each in files):
        return labels.stretched(UNIT)
    top = max((each.high for each in files), default=scale.high)
    if any(each.holds_marks and each.is_own for each in files):
        return labels.refused("two_scales", top)
    middle, verdicts = scale.low + scale.width / 2, labels.verdicts[np.isfinite(labels.values)]
    is_short = top in USUAL_TOPS and top <= middle and (verdicts > middle).mean() >= HIGH_SHARE
    if is_short and labels.n >= FEWEST_LABELS:
        return labels.refused("shorter_scale", top)
    return labels


def _chosen_by_score(sample: Sample, score: ModelScore) -> Refusal | None:
    if not is_chosen_by_score(sample):
        return None
    chosen = (sample.is_labelled, ~sample.is_certain)
    labelled, overall = (float(sample.judged[each].mean()) for each in chosen)
    return Refusal("by_score", score, sample.n_labels, labelled=labelled, overall=overall)


def _chosen_by_trait(sample: Sample, score: ModelScore, found: list[_Level]) -> Refusal | None:
    whole = Tally(sample.n_open, sample.n_labels)
    traits = grouped(found, lambda level: (level.code, level.name)).values()
    levels = [level for own in traits if _describes_items(own, whole) for level in own]
    at = most_lopsided([Tally(each.n_items, each.n_labels) for each in levels], whole)
    if at is None:
        return None
    level = levels[at]
    return Refusal(
        level.code,
        score,
        whole.n_labels,
        name=f"{level.name}={level.value}" if level.code == "by_field" else level.name,
        labelled=level.n_labels / whole.n_labels,
        overall=level.n_items / whole.n_items,
    )


def _describes_items(levels: list[_Level], whole: Tally) -> bool:
    """A column such as `reviewer` or `sampled` only says which items were labelled."""
    counted = Tally(sum(each.n_items for each in levels), sum(each.n_labels for each in levels))
    is_a_marker = len(levels) == 2 and all(each.n_labels in (0, each.n_items) for each in levels)
    return counted == whole and not (is_a_marker and levels[0].code == "by_field")
