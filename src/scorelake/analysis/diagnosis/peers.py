"""Whether a model does better on items that it may have seen than its peers lead one to expect."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from scorelake.lake.settings import Settings
from scorelake.readers.step_names import step_in_name
from scorelake.stats.arrays import Floats, Integers
from scorelake.stats.distributions import ALPHA, student_tail
from scorelake.stats.effects import Effect, holm
from scorelake.stats.estimates import UNIT
from scorelake.stats.linking import Excess, Link, Refusal, excess, fit_link, predict

SignalName = Literal["private_twin", "time_split", "perturbation"]
Untested = Literal["too_few_peers", "peers_alike", "beyond_peers", "outside_scale"]

FURTHEST_REACH = 0.5
"""How far above its peers a model can be tested, as a share of their range in log-odds."""
LEAST_SHARE = 0.005

UNTESTED: dict[Refusal, Untested] = {
    "too_few_anchors": "too_few_peers",
    "no_spread": "peers_alike",
    "perfect_fit": "peers_alike",
    "outside_scale": "outside_scale",
}


@dataclass(frozen=True, kw_only=True)
class Signal:
    """Values are shares of the metric's range, with 1 at the best."""

    model: str
    benchmark: str
    signal: SignalName
    revision_id: str
    held_against: str
    exposed_value: float
    unexposed_value: float
    exposed_share: float = 1.0
    step: int | None = None
    retention: float | None = None
    retention_low: float | None = None
    retention_high: float | None = None
    fall_p_value: float | None = None
    peer_fall: float | None = None
    n_peers: int = 0
    effect: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    p_value: float | None = None
    adjusted_p_value: float | None = None
    is_flagged: bool | None = None
    untested_reason: Untested | None = None

    @property
    def fall(self) -> float:
        return self.exposed_value - self.unexposed_value


def family_of(settings: Settings, model: str, others: Collection[str]) -> str:
    """The declared family; else that of the model which it succeeds; else its own name."""
    seen = set()
    while model not in seen and (declared := settings.models.get(model)):
        seen.add(model)
        if declared.family:
            return declared.family
        if declared.succeeds:
            model = _model_of(settings, declared.succeeds, {*others, *settings.models})
    return model


def _model_of(settings: Settings, typed: str, known: Collection[str]) -> str:
    """A checkpoint is of its model's family."""
    in_name, aliases = step_in_name(typed), settings.model_aliases()
    readings = [typed, typed.rpartition("@")[0], in_name.before if in_name else typed]
    names = [aliases.get(each, each) for each in readings]
    return next((name for name in names if name in known), names[0])


def against_peers(
    settings: Settings, panel: Sequence[Signal], targets: Sequence[int]
) -> Iterator[Signal]:
    """Judges the targets, given by position, against those of the panel in other families."""
    exposed = np.array([each.exposed_value for each in panel])
    unexposed = np.array([each.unexposed_value for each in panel])
    models = [each.model for each in panel]
    names = [family_of(settings, model, models) for model in models]
    families: Integers = np.unique(names, return_inverse=True)[1]
    n_families = len(set(names))
    for at in targets:
        is_peer = families != families[at]
        falls = (exposed - unexposed)[is_peer]
        peer_fall = float(falls.mean()) if len(falls) else None
        signal = replace(panel[at], peer_fall=peer_fall, n_peers=n_families - 1)
        yield _judged(signal, unexposed[is_peer], exposed[is_peer], families[is_peer])


def flagged(signals: Sequence[Signal]) -> Iterator[Signal]:
    """The signals of one benchmark and kind are one family of tests."""
    for signal, p_value in zip(signals, holm([each.p_value for each in signals]), strict=True):
        is_flagged = None if p_value is None else p_value < ALPHA
        yield replace(signal, adjusted_p_value=p_value, is_flagged=is_flagged)


def untested_leaders(signals: Sequence[Signal]) -> list[Signal]:
    """Each benchmark's best score, where none of its signals could be tested."""
    leaders = {e.benchmark: e for e in sorted(signals, key=lambda each: each.exposed_value)}
    tested = {(each.benchmark, each.model) for each in signals if each.is_flagged is not None}
    return [each for name, each in sorted(leaders.items()) if (name, each.model) not in tested]


def _judged(signal: Signal, unexposed: Floats, exposed: Floats, families: Integers) -> Signal:
    link = fit_link(unexposed, exposed, UNIT, families)
    if not isinstance(link, Link):
        return replace(signal, untested_reason=UNTESTED[link])
    found = excess(link, signal.unexposed_value, signal.exposed_value)
    if found is None:
        return replace(signal, untested_reason="outside_scale")
    effect, p_value = found.effect, found.one_sided_p
    if p_value is None and _is_just_above(signal.unexposed_value, link):
        in_odds = fit_link(_log_odds(unexposed), _log_odds(exposed), "identity", families)
        if isinstance(in_odds, Link):
            effect, p_value = _beyond_both_lines(signal, found, in_odds)
    return replace(
        signal,
        effect=effect.value,
        ci_low=effect.low,
        ci_high=effect.high,
        p_value=p_value,
        untested_reason="beyond_peers" if p_value is None else None,
    )


def _is_just_above(unexposed: float, link: Link) -> bool:
    least, greatest, own = _log_odds(np.array([*link.old_range, unexposed]))
    return bool(greatest < own <= greatest + FURTHEST_REACH * (greatest - least))


def _beyond_both_lines(signal: Signal, found: Excess, link: Link) -> tuple[Effect, float]:
    """No peer shows how the line bends above them, so an excess must hold on two scales."""
    unexposed, exposed = _log_odds(np.array([signal.unexposed_value, signal.exposed_value]))
    in_odds, line = excess(link, unexposed, exposed), predict(link, unexposed)
    assert in_odds and line and found.effect.low is not None and found.effect.high is not None
    predicted = 1 / (1 + np.exp(-np.array([line.value, line.high, line.low])))
    value, low, high = (signal.exposed_value - predicted).tolist()
    effect = Effect(
        min(value, found.effect.value),
        low=min(low, found.effect.low),
        high=max(high, found.effect.high),
    )
    return effect, student_tail(min(found.statistic, in_odds.statistic), link.n_anchors - 2)


def _log_odds(shares: Floats) -> Floats:
    inner = np.clip(shares, LEAST_SHARE, 1 - LEAST_SHARE)
    return np.asarray(np.log(inner / (1 - inner)))
