"""One component of an index: each model's score on it, and that score normalised."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import msgspec
import numpy as np

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.table_rows import RowChoice, choose_rows
from scorelake.analysis.index.tree import Leaf
from scorelake.analysis.names import NamedModel
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.scaling import normalised, normaliser_for, rating_normaliser
from scorelake.analysis.scoring.metrics import find_metric
from scorelake.errors import SettingsError
from scorelake.lake.index_files import IndexDefinition, IndexFile
from scorelake.readers.votes import RATING
from scorelake.schemas import fingerprint
from scorelake.stats.estimates import UNIT, Estimate, Scale
from scorelake.stats.normalise import Elo, Linear, Normaliser, count_beaten, pool_normaliser
from scorelake.stats.votes import placed_at
from scorelake.wording import listing

Pool = Mapping[str, float]


@dataclass(frozen=True)
class ShareBeaten:
    """The share of a frozen pool that a score beats. In a win rate, no model meets itself."""

    pool: Pool
    direction: int
    is_win_rate: bool

    @cached_property
    def _ordered(self) -> np.ndarray:
        return np.sort(self.direction * np.array(list(self.pool.values())))

    def share(self, model: str, value: float) -> float | None:
        own = np.array([self.direction * value])
        beaten, rivals = float(count_beaten(own, self._ordered)[0]), len(self.pool)
        if self.is_win_rate and model in self.pool:
            beaten -= float(count_beaten(own, np.array([self.direction * self.pool[model]]))[0])
            rivals -= 1
        return beaten / rivals if rivals else None


class ItemRow(msgspec.Struct, array_like=True):
    """One model's items. A group of weighted members has no single set of them."""

    stamp: str
    fixed: Estimate | None
    """Its estimate where few clusters are held fixed."""
    item_set: str | None = None
    step: float = 0.0
    scores: bytes = b""
    dtype: str = ""
    clusters: bytes | None = None


@dataclass(frozen=True)
class Column:
    leaf: Leaf
    scores: Mapping[str, ModelScore]
    normaliser: Normaliser | ShareBeaten
    pool: Pool | None = None
    item_rows: dict[str, ItemRow] = field(default_factory=dict, init=False, repr=False)
    """By model. `item_tables` fills it on first use."""

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        found = ((model, self.normalise(score)) for model, score in self.scores.items())
        return {model: estimate for model, estimate in found if estimate}

    def normalise(self, score: ModelScore) -> Estimate | None:
        if isinstance(self.normaliser, ShareBeaten):
            share = self.normaliser.share(score.model, score.value)
            return None if share is None else Estimate(share)
        return normalised(score.estimate, self.normaliser, bool(self.leaf.rules.clip))

    @property
    def scale(self) -> Scale | None:
        """Of the raw scores."""
        return next((score.scale for score in self.scores.values()), None)

    @property
    def slope(self) -> float | None:
        """Only a straight line lets a paired difference in raw scores carry over."""
        return self.normaliser.slope(0.0) if isinstance(self.normaliser, Linear) else None

    @property
    def slope_of_share(self) -> float:
        """What the metric's whole range is worth. It is 0 without a range or a straight line."""
        return (self.slope or 0.0) * self.scale.width if self.scale else 0.0

    @cached_property
    def extremes(self) -> Scale | None:
        """The least and the greatest normalised score that a model could get."""
        if self.leaf.rules.clip or isinstance(self.normaliser, ShareBeaten | Elo):
            return UNIT
        if self.scale is None or not isinstance(self.normaliser, Linear):
            return None
        ends = [self.normaliser.apply(end) for end in (self.scale.low, self.scale.high)]
        return Scale(min(ends), max(ends))


def leaf_scores(
    evidence: Evidence, leaf: Leaf, is_wanted: Callable[[ModelScore], bool] = lambda _: True
) -> dict[str, ModelScore]:
    """By model, the score that counts."""
    chosen: dict[str, ModelScore] = {}
    for score in filter(is_wanted, on_leaf(leaf, evidence.scores(leaf.benchmark))):
        chosen.setdefault(score.model, score)
        if evidence.checkpoints and NamedModel(score.model, score.step) in evidence.checkpoints:
            chosen.setdefault(score.name, score)
    return chosen


def on_leaf(leaf: Leaf, scores: Iterable[ModelScore]) -> list[ModelScore]:
    """Those of its revision, track and metric."""
    on_revision = [
        score
        for score in scores
        if score.revision_id == leaf.revision.revision_id
        and not score.is_experiment
        and leaf.rules.track in (None, score.assumed_track)
    ]
    if not leaf.rules.metric:
        return [score for score in on_revision if score.is_headline]
    names = dict.fromkeys(each.metric for each in sorted(on_revision, key=_headline_first))
    metric = find_metric(leaf.rules.metric, list(names))
    return [score for score in on_revision if score.metric == metric]


def rows_read(
    evidence: Evidence,
    leaves: Iterable[Leaf],
    is_wanted: Callable[[ModelScore], bool] = lambda _: True,
) -> RowChoice:
    revisions = {leaf.revision.revision_id: leaf.benchmark for leaf in leaves}
    evidence.load_scores(revisions.values())
    return choose_rows(
        score
        for benchmark in set(revisions.values())
        for score in evidence.scores(benchmark)
        if score.revision_id in revisions and not score.is_experiment and is_wanted(score)
    )


def pool_keys(definition: IndexDefinition, leaf: Leaf) -> list[str]:
    """A pool stays frozen for as long as an index version reads the same scores."""
    rules = leaf.rules
    return [
        fingerprint(definition.label, id, rules.metric, rules.track) for id in leaf.revision.ids
    ]


def build_columns(
    evidence: Evidence, source: IndexFile, leaves: Mapping[str, Leaf], rows: RowChoice
) -> dict[str, Column]:
    definition = source.definition
    found = evidence.tables.execute(
        "select pool_key, models, raw_values from index_pools where index_name = $name",
        {"name": definition.name},
    ).fetchall()
    pools = {key: dict(zip(models, values, strict=True)) for key, models, values in found}

    def frozen(leaf: Leaf) -> Pool | None:
        return next((pools[key] for key in pool_keys(definition, leaf) if key in pools), None)

    is_win_rate = definition.method == "mean_win_rate"
    return {
        name: _column(evidence, leaf, rows, is_win_rate, frozen(leaf), source.place)
        for name, leaf in leaves.items()
    }


def _column(
    evidence: Evidence,
    leaf: Leaf,
    rows: RowChoice,
    is_win_rate: bool,
    frozen: Pool | None,
    where: str,
) -> Column:
    scores = leaf_scores(evidence, leaf, rows.counts)
    sample = next(iter((scores or leaf_scores(evidence, leaf)).values()), None)
    if sample is None:
        raise _no_scores(evidence, leaf, where)
    if (is_rising := leaf.rules.higher_is_better) is None:
        is_rising = sample.higher_is_better is not False
    if is_win_rate or leaf.rules.pool:
        pool = frozen or {model: score.value for model, score in scores.items()}
        of_pool = _pool_normaliser(leaf, pool, is_rising, is_win_rate, where)
        return Column(leaf, scores, of_pool, pool)

    is_rating = sample.poll is not None and sample.metric == RATING
    if is_rating and (anchor := scores.get(leaf.rules.elo_anchor or "")):
        scores = {entry: _against(evidence, anchor, score) for entry, score in scores.items()}

    def rating_of(model: str) -> Estimate | None:
        return scores[model].estimate if model in scores else None

    normaliser = normaliser_for(leaf.rules, sample.scale, is_rising, rating_of)
    if is_rating:
        normaliser = rating_normaliser(leaf.rules, normaliser)
    if normaliser is None:
        raise _no_scale(leaf, leaf_scores(evidence, leaf), where)
    return Column(leaf, scores, normaliser)


def _against(evidence: Evidence, anchor: ModelScore, score: ModelScore) -> ModelScore:
    """With the uncertainty of its gap to the anchor, which then has none of its own."""
    gap = evidence.poll(score).gap(anchor.name, score.name)
    return score.with_uncertainty_of(placed_at(anchor.value, gap)) if gap else score


def _headline_first(score: ModelScore) -> tuple[bool, str]:
    return not score.is_headline, score.metric


def _pool_normaliser(
    leaf: Leaf, pool: Pool, is_rising: bool, is_win_rate: bool, where: str
) -> Normaliser | ShareBeaten:
    kind = leaf.rules.pool
    if is_win_rate or kind == "percentile" or kind is None:
        return ShareBeaten(pool, 1 if is_rising else -1, is_win_rate)
    line = pool_normaliser(kind, list(pool.values()), is_rising)
    if line is None:
        what = f"cannot scale {leaf.benchmark} by `pool: {kind}`."
        fix = "It needs two different scores, and share_of_best needs higher to be better."
        raise SettingsError(what, where, fix)
    return line


def _no_scores(evidence: Evidence, leaf: Leaf, where: str) -> SettingsError:
    scores = evidence.scores(leaf.benchmark)
    metrics = listing(sorted({score.metric for score in scores}), 12)
    tracks = listing(sorted({score.assumed_track for score in scores}))
    fix = f"Its metrics are {metrics}, on the track {tracks}. Correct the pin, or add logs."
    return SettingsError(f"no model has a score on {leaf.rules.full_name}.", where, fix)


def _no_scale(leaf: Leaf, scores: Mapping[str, ModelScore], where: str) -> SettingsError:
    if leaf.rules.elo_anchor:
        what = f"the Elo anchor {leaf.rules.elo_anchor!r} has no rating on {leaf.benchmark}."
        return SettingsError(what, where, f"Choose one of {listing(sorted(scores))}.")
    values = [score.value for score in scores.values()]
    return SettingsError(
        f"{leaf.benchmark} has no range: its scores run from {min(values):g} to {max(values):g}.",
        where,
        "Give the component `range: [LOW, HIGH]`, or for an Elo `elo_anchor: MODEL`. "
        "If these are percentages, give their source `scale: percent`.",
    )
