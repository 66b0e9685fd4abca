"""A latent index: one capability per model, on a scale that is fitted once per index version."""

from dataclasses import dataclass

import numpy as np

from scorelake.analysis.index.leaderboard import Leaderboard
from scorelake.errors import SettingsError, suggest
from scorelake.stats import latent
from scorelake.stats.arrays import Floats
from scorelake.stats.estimates import Estimate
from scorelake.stats.latent_intervals import capability_intervals
from scorelake.wording import listing


@dataclass(frozen=True)
class LatentScale:
    """What is frozen. A value is `offset + gain * capability`."""

    components: tuple[str, ...]
    revision_ids: tuple[str, ...]
    calibration: latent.Calibration
    offset: float
    gain: float


def score_table(board: Leaderboard, components: tuple[str, ...]) -> Floats:
    estimates = [board.columns[name].estimates for name in components]
    rows = [
        [column[model].value if model in column else np.nan for column in estimates]
        for model in board.models
    ]
    return np.array(rows, dtype=np.float64)


def revision_ids(board: Leaderboard) -> tuple[str, ...]:
    return tuple(board.columns[name].leaf.revision.revision_id for name in board.nominal_weights)


def is_on_revisions(board: Leaderboard, ids: tuple[str, ...]) -> bool:
    revisions = [board.columns[name].leaf.revision for name in board.nominal_weights]
    return len(ids) == len(revisions) and all(
        each in revision.ids for each, revision in zip(ids, revisions, strict=True)
    )


def fit_scale(board: Leaderboard) -> LatentScale:
    where = board.source.path
    table = score_table(board, tuple(board.nominal_weights))
    is_counted = latent.has_enough_scores(table)
    is_used = np.asarray(~np.isnan(table[is_counted]).all(axis=0))
    if is_counted.sum() < 2:
        what = f"fewer than two models have scores on {latent.MIN_BENCHMARKS} of its components."
        raise SettingsError(what, where, "Add components or runs, or use a weighted mean.")
    components = tuple(
        name for name, used in zip(board.nominal_weights, is_used, strict=True) if used
    )
    models = [model for model, counted in zip(board.models, is_counted, strict=True) if counted]
    table = table[np.ix_(is_counted, is_used)]
    groups = latent.connected_groups(table)
    if len(groups) > 1:
        apart = listing(model for model, is_in in zip(models, groups[-1], strict=True) if is_in)
        what = f"no shared benchmark links {apart} to the other models."
        raise SettingsError(what, where, "Run one of them on a benchmark that the others have.")

    most_scored = components[int(np.isnan(table).sum(axis=0).argmin())]
    anchor = board.definition.anchor_benchmark or most_scored
    if anchor not in components:
        what = f"the anchor benchmark {anchor!r} is not among its scored components."
        raise SettingsError(what, where, suggest(anchor, components, "components"))
    calibration = latent.calibrate(table, components.index(anchor))
    capabilities = dict(zip(models, latent.capabilities(table, calibration).tolist(), strict=True))
    return LatentScale(components, revision_ids(board), calibration, *_line(board, capabilities))


def _line(board: Leaderboard, capabilities: dict[str, float]) -> tuple[float, float]:
    anchors = board.definition.anchor_models
    if not anchors:
        return 0.0, 1.0
    for model in anchors:
        if model not in capabilities:
            what = f"the anchor model {model!r} has too few scores."
            raise SettingsError(what, board.source.path, suggest(model, capabilities, "models"))
    (low, low_value), (high, high_value) = sorted(anchors.items(), key=lambda pair: pair[1])
    if capabilities[high] <= capabilities[low]:
        what = f"gives {high} the higher value, but the fit does not put it above {low}."
        raise SettingsError(what, board.source.path, "Choose anchor models that lie far apart.")
    gain = (high_value - low_value) / (capabilities[high] - capabilities[low])
    return low_value - gain * capabilities[low], gain


def latent_values(board: Leaderboard, scale: LatentScale) -> dict[str, Estimate]:
    table = score_table(board, scale.components)
    capabilities = latent.capabilities(table, scale.calibration)
    lows, highs = capability_intervals(table, scale.calibration)
    values = {}
    for model, *raw in zip(board.models, capabilities, lows, highs, strict=True):
        value, low, high = (scale.offset + scale.gain * float(each) for each in raw)
        if np.isfinite(value):
            has_interval = bool(np.isfinite([low, high]).all())
            values[model] = Estimate(value, low=low, high=high) if has_interval else Estimate(value)
    return values


def expected_scores(board: Leaderboard, scale: LatentScale) -> dict[tuple[str, str], float]:
    """By model and component, the score that its capability predicts."""
    table = score_table(board, scale.components)
    expected = table - latent.residuals(table, scale.calibration)
    return {
        (board.models[row], scale.components[column]): float(expected[row, column])
        for row, column in zip(*np.nonzero(np.isfinite(expected)), strict=True)
    }
