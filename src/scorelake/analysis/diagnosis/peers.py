"""Whether a model does better on items that it may have seen than its peers lead one to expect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from scorelake.lake.settings import Settings
from scorelake.stats.arrays import Integers
from scorelake.stats.distributions import ALPHA
from scorelake.stats.effects import holm
from scorelake.stats.estimates import UNIT
from scorelake.stats.linking import Link, Refusal, excess, fit_link

SignalName = Literal["private_twin", "time_split", "perturbation"]

UNTESTED: dict[Refusal, str] = {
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
    untested_reason: str | None = None

    @property
    def fall(self) -> float:
        return self.exposed_value - self.unexposed_value


def family_of(settings: Settings, model: str) -> str:
    """The declared family; else that of the model which it succeeds; else its own name."""
    seen = set()
    while model not in seen and (declared := settings.models.get(model)):
        seen.add(model)
        if declared.family:
            return declared.family
        if declared.succeeds:
            model = settings.model_aliases().get(declared.succeeds, declared.succeeds)
    return model


def against_peers(
    settings: Settings, panel: Sequence[Signal], targets: Sequence[int]
) -> Iterator[Signal]:
    """Judges the targets, given by position, against those of the panel in other families."""
    exposed = np.array([each.exposed_value for each in panel])
    unexposed = np.array([each.unexposed_value for each in panel])
    names = [family_of(settings, each.model) for each in panel]
    families: Integers = np.unique(names, return_inverse=True)[1]
    n_families = len(set(names))
    for at in targets:
        is_peer = families != families[at]
        falls = (exposed - unexposed)[is_peer]
        peer_fall = float(falls.mean()) if len(falls) else None
        link = fit_link(unexposed[is_peer], exposed[is_peer], UNIT, families[is_peer])
        yield _judged(replace(panel[at], peer_fall=peer_fall, n_peers=n_families - 1), link)


def flagged(signals: Sequence[Signal]) -> Iterator[Signal]:
    """The signals of one benchmark and kind are one family of tests."""
    for signal, p_value in zip(signals, holm([each.p_value for each in signals]), strict=True):
        is_flagged = None if p_value is None else p_value < ALPHA
        yield replace(signal, adjusted_p_value=p_value, is_flagged=is_flagged)


def _judged(signal: Signal, link: Link | Refusal) -> Signal:
    if not isinstance(link, Link):
        return replace(signal, untested_reason=UNTESTED[link])
    found = excess(link, signal.unexposed_value, signal.exposed_value)
    if found is None:
        return replace(signal, untested_reason="outside_scale")
    return replace(
        signal,
        effect=found.effect.value,
        ci_low=found.effect.low,
        ci_high=found.effect.high,
        p_value=found.one_sided_p,
        untested_reason="beyond_peers" if found.one_sided_p is None else None,
    )
