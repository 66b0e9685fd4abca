"""Whether the weights decide the order."""

from scorelake.analysis.index.causes.case import Case, Probe
from scorelake.stats.effects import combine, scaled, sum_of_dependent


def weighting(case: Case) -> Probe:
    here, there = case.gap, case.other_gap
    if all(difference.value <= 0 for difference in here.differences.values()):
        evidence = f"{case.trailer} leads on no component, so no weights would put it ahead."
        return Probe(verdict="ruled_out", evidence=evidence, next_step=None)
    effects, weights = [], []
    for name in here.weights | there.weights:
        # A component that one view lacks has no weight there, and keeps its only difference.
        differences = [gap.differences[name] for gap in (here, there) if name in gap.differences]
        is_same = differences[0] == differences[-1]
        halves = [scaled(each, 0.5) for each in differences]
        effects.append(differences[0] if is_same else sum_of_dependent(halves))
        weights.append(here.weights.get(name, 0.0) - there.weights.get(name, 0.0))
    # Any other cause that strikes a heavy component makes its weight count against the trailer.
    is_inverted = there.total.value > 0
    evidence = f"The weights of {case.board.label}, against {_other_weights(case)}."
    return Probe(
        effect=combine(effects, [round(weight, 12) for weight in weights]),
        can_be_supported=is_inverted,
        evidence=evidence if is_inverted else f"{evidence} {case.trailer} leads under neither.",
        next_step="Decide which weights fit your work, and try them: `scorelake index --weight`.",
    )


def _other_weights(case: Case) -> str:
    return f"those of {case.other_label}" if case.other_board else case.other_label
