"""A verdict on each cause, allowing for the number of causes tested."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from scorelake.analysis.index.causes.case import Case, CauseVerdict, Probe
from scorelake.analysis.index.causes.chance import noise
from scorelake.analysis.index.causes.harness import harness_coupling
from scorelake.analysis.index.causes.leakage import contamination
from scorelake.analysis.index.causes.memory import cross_context_memory
from scorelake.analysis.index.causes.versions import version_drift
from scorelake.analysis.index.causes.weights import weighting
from scorelake.stats.distributions import ALPHA
from scorelake.stats.effects import NO_EFFECT, as_best_of, holm


@dataclass(frozen=True, kw_only=True)
class Judgement:
    cause: str
    verdict: CauseVerdict
    effect: float | None
    low: float | None
    high: float | None
    adjusted_p_value: float | None
    is_sufficient: bool
    """Whether the order would reverse without the effect."""
    bears_on_gap: bool
    """Whether it is supported, or is still open and seems to cost over a tenth of the gap."""


PROBES: Sequence[Callable[[Case], Probe]] = (
    weighting,
    noise,
    version_drift,
    harness_coupling,
    cross_context_memory,
    contamination,
)
SLIGHT = 0.1
IN_ORDER: Sequence[CauseVerdict] = ("supported", "inconclusive", "untested", "ruled_out")


def diagnose(case: Case) -> list[tuple[Judgement, Probe]]:
    """Those that bear on the gap come first: the supported, and then the open, largest first."""
    probes = {probe.__name__: _as_picked(probe(case), case) for probe in PROBES}
    tested = [each.effect if each.effect != NO_EFFECT else None for each in probes.values()]
    adjusted = holm([effect.p_value if effect else None for effect in tested])
    causes = []
    # What could undo the whole gap is never too small to matter.
    margin = case.evidence.tables.settings.margin / 100
    margin = min(margin, abs(case.gap.total.value)) or margin
    for (name, probe), p_value in zip(probes.items(), adjusted, strict=True):
        effect, said = probe.effect, _verdict(probe, p_value, margin)
        could_matter = effect is None or effect.value < SLIGHT * case.gap.total.value
        judged = Judgement(
            cause=name,
            verdict=said,
            effect=effect.value if effect else None,
            low=effect.low if effect else None,
            high=effect.high if effect else None,
            adjusted_p_value=p_value,
            is_sufficient=bool(
                effect and probe.can_be_supported and effect.value < case.gap.total.value
            ),
            bears_on_gap=said == "supported" or (said == "inconclusive" and could_matter),
        )
        causes.append((judged, replace(probe, steps=()) if said == "ruled_out" else probe))
    return sorted(causes, key=lambda each: _standing(each[0]))


def _as_picked(probe: Probe, case: Case) -> Probe:
    return replace(probe, effect=probe.effect and as_best_of(probe.effect, case.gap.best_of))


def _standing(cause: Judgement) -> tuple[bool, int, float]:
    return not cause.bears_on_gap, IN_ORDER.index(cause.verdict), min(cause.effect or 0.0, 0.0)


def _verdict(probe: Probe, adjusted_p: float | None, margin: float) -> CauseVerdict:
    effect = probe.effect
    if probe.verdict or effect is None:
        return probe.verdict or "untested"
    is_harm = adjusted_p is not None and adjusted_p < ALPHA and effect.value < 0
    if is_harm and probe.can_be_supported:
        return "supported"
    # Only harm to the trailing model needs bounding: an effect in its favour explains nothing.
    is_bounded = effect.floor is not None and effect.floor > -margin
    return "ruled_out" if is_bounded and probe.is_complete else "inconclusive"
