"""Whether the leader's scores are consistent with its having seen the items."""

from collections.abc import Iterator
from dataclasses import dataclass

from scorelake.analysis.diagnosis.contamination import declared_visibility
from scorelake.analysis.diagnosis.peers import Signal
from scorelake.analysis.index.causes.case import Case, Probe
from scorelake.analysis.index.causes.remarks import (
    Flagged,
    FollowUp,
    NoLeakTest,
    Remark,
    Seen,
    Subject,
)
from scorelake.stats.effects import NO_EFFECT, Effect


@dataclass(frozen=True)
class Excess:
    """A tested signal on one component, with its effect on the trailing model's gap."""

    component: str
    signal: Signal
    p_value: float
    effect: float
    low: float
    high: float


def contamination(case: Case) -> Probe:
    public = [name for name in case.gap.weights if not _is_private(case, name)]
    if not public:
        return Probe(effect=NO_EFFECT, remarks=[Seen("all_private")])
    signals = _signals(case, case.leader, public)
    tested = [found for name, signal in signals if (found := _excess(case, name, signal))]
    unseen = [name for name in public if all(each.component != name for each in tested)]
    reasons = (each.untested_reason for name, each in signals if name in unseen)
    no_test = [NoLeakTest(unseen, next(filter(None, reasons), None))] if unseen else []
    to_run = FollowUp("run_private_twin", unseen)
    if not tested:
        return Probe(remarks=no_test, steps=[to_run])

    strongest: dict[str, Excess] = {}
    for each in sorted(tested, key=lambda e: (not e.signal.is_flagged, e.p_value)):
        strongest.setdefault(each.component, each)
    flagged = [each for each in strongest.values() if each.signal.is_flagged]
    counted = flagged or list(strongest.values())
    low, high = sum(each.low for each in counted), sum(each.high for each in counted)
    p_value = min(1.0, len(tested) * min(each.p_value for each in counted))
    value = sum(each.effect for each in counted)
    to_confirm = FollowUp("write_new_items", [counted[0].component])
    return Probe(
        effect=Effect(value, low=low, high=high, p_value=p_value),
        is_complete=not unseen and not flagged,
        can_be_supported=bool(flagged),
        subject=Subject("leak", [each.component for each in counted]),
        remarks=[
            *(_flags(case, flagged) if flagged else [Seen("not_flagged", [*strongest])]),
            *no_test,
        ],
        steps=[to_run if unseen and not flagged else to_confirm],
    )


def _is_private(case: Case, name: str) -> bool:
    settings, benchmark = case.evidence.tables.settings, case.board.columns[name].leaf.benchmark
    return declared_visibility(settings, benchmark) == "private"


def _signals(case: Case, model: str, names: list[str]) -> list[tuple[str, Signal]]:
    stored = case.evidence.tables.fetch(Signal, "contamination_signals where model = $m", m=model)
    read = {name: case.board.columns[name].scores[model] for name in names}
    return [
        (name, signal)
        for name, score in read.items()
        for signal in stored
        if signal.revision_id == score.revision_id and score.is_headline and score.is_chosen
    ]


def _excess(case: Case, name: str, signal: Signal) -> Excess | None:
    column = case.board.columns[name]
    scale = column.scores[case.leader].scale
    if signal.p_value is None or column.slope is None or scale is None:
        return None
    assert signal.effect is not None and signal.ci_low is not None and signal.ci_high is not None
    factor = -case.gap.weights[name] * abs(column.slope) * scale.width * signal.exposed_share
    effects = (factor * each for each in (signal.effect, signal.ci_high, signal.ci_low))
    return Excess(name, signal, signal.p_value, *effects)


def _flags(case: Case, flagged: list[Excess]) -> Iterator[Remark]:
    yield Flagged({each.component: each.signal.signal for each in flagged})
    own = _signals(case, case.trailer, list(case.gap.weights))
    if also := dict.fromkeys(name for name, signal in own if signal.is_flagged):
        yield Seen("trailer_flagged", [*also])
