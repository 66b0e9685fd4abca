"""The ruling on each benchmark, and on the average of a suite."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Literal

from scorelake.analysis.compare import next_steps, sizing
from scorelake.analysis.compare.facts import Analysis, Terms
from scorelake.analysis.compare.steps import NextStep
from scorelake.analysis.compare.verdicts import Judged
from scorelake.analysis.gate.reasons import Reason, ReasonCode, block_on_passing
from scorelake.errors import QueryError
from scorelake.stats.distributions import ALPHA
from scorelake.stats.effects import Effect, holm, scaled, suite_average
from scorelake.stats.planning import chance_to_pass

Ruling = Literal["pass", "fail", "cannot_tell"]
BENCHMARK_FIELDS = ("scorer", "scorer_version", "metric", "revision", "variant")
AVERAGE = "(average)"


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Limits are in points, or for a metric that is no fraction in its own units."""

    max_drop: float
    limits: Mapping[str, float] = field(default_factory=dict)
    """By benchmark, where it has a limit of its own."""
    suite: bool = False
    require: bool = False

    def __post_init__(self) -> None:
        for limit in (self.max_drop, *self.limits.values()):
            if not 0 <= limit < math.inf:
                fix = "Give the largest drop that you accept, in points, such as 2."
                raise QueryError(f"The limit is {limit:g}.", fix=fix)

    def limit_for(self, judged: Judged) -> float:
        """In the units of the score."""
        limit = self.limits.get(judged.row.benchmark, self.max_drop)
        return limit / 100 if judged.row.is_fraction else limit


@dataclass(frozen=True)
class Check:
    benchmark: str
    outcome: Ruling
    reason: Reason
    change: Effect | None = None
    """What is being released, like for like: new minus old."""
    limit: float | None = None
    judged: Judged | None = None
    """None for a suite's average, and where the candidate has no score."""
    is_excused: bool = False
    """Under the suite rule, a benchmark that is unproven and blocks nothing."""


@dataclass(frozen=True)
class _Trial:
    """Effects are signed so that a drop is negative: under the lake's policy, then the other."""

    effects: tuple[Effect | None, Effect | None]
    limit: float


def check_all(judged: Sequence[Judged], rules: Rules) -> list[Check]:
    trials = [_trial(each, rules) for each in judged]
    averaged = [
        at for at, each in enumerate(judged) if rules.suite and _can_be_averaged(each, trials[at])
    ]
    if len(averaged) > 1:
        trials.append(_average([(judged[at], trials[at]) for at in averaged], rules))
    outcomes = list(zip(*(_outcomes(trials, policy) for policy in (0, 1)), strict=True))
    blocks = [_block(each, rules) for each in judged]
    checks = list(map(_check, judged, trials, outcomes, blocks))
    if len(averaged) > 1:
        members = [judged[at].analysis for at in averaged]
        checks.append(_check_of_average(trials[-1], outcomes[-1], members))
        for at in averaged:
            if checks[at].outcome != "pass" and "fail" not in outcomes[at] and not blocks[at]:
                checks[at] = replace(checks[at], is_excused=True)
    return checks


def chance_to_pass_all(judged: Sequence[Judged], rules: Rules) -> float | None:
    """That a model which is truly equal passes on every one of several benchmarks."""
    chances = [
        chance_to_pass(effect, rules.limit_for(each))
        for each in judged
        if (effect := _released(each.analysis)) and effect.floor is not None
    ]
    return math.prod(chances) if len(chances) == len(judged) > 1 else None


def _block(judged: Judged, rules: Rules) -> Reason | None:
    """An index cannot pass where one of its components could not."""
    analysis, limit = judged.analysis, rules.max_drop / 100
    if not analysis.components:
        scale = analysis.new.scale
        return block_on_passing(analysis, rules.limit_for(judged) / scale.width if scale else limit)
    found = ((each, block_on_passing(each, limit)) for each in analysis.components)
    blocks = [replace(block, component=each) for each, block in found if block]
    steps = [step for block in blocks for step in block.steps]
    return replace(blocks[0], steps=steps) if blocks else None


def _trial(judged: Judged, rules: Rules) -> _Trial:
    analysis = judged.analysis
    effects = _released(analysis), _released(analysis, analysis.under_other_policy)
    return _Trial(effects, rules.limit_for(judged))


def _released(analysis: Analysis, terms: Terms | None = None) -> Effect | None:
    """The model effect. Under one model, it is the set-up or the prompt that is being released."""
    terms = terms or analysis.terms
    is_other_test = any(change.field in BENCHMARK_FIELDS for change in analysis.changes)
    direction = analysis.new.higher_is_better
    if terms.judged is None or direction is None or (analysis.is_same_model and is_other_test):
        return None
    return terms.judged if direction else scaled(terms.judged, -1)


def _can_be_averaged(judged: Judged, trial: _Trial) -> bool:
    is_tested = all(effect and effect.floor is not None for effect in trial.effects)
    return is_tested and judged.analysis.new.scale is not None


def _average(members: list[tuple[Judged, _Trial]], rules: Rules) -> _Trial:
    """Of shares of each benchmark's range.

    The general limit counts as the least share that it is of any: 2 is a fifth of a judge's scale,
    and must not loosen what it means for the accuracies beside it.
    """
    widths = [scale.width for judged, _ in members if (scale := judged.analysis.new.scale)]
    trials = [trial for _, trial in members]

    def under(policy: int) -> Effect:
        effects = zip((trial.effects[policy] for trial in trials), widths, strict=True)
        return suite_average([scaled(effect, 1 / width) for effect, width in effects if effect])

    own: list[float] = []
    general: list[float] = []
    for (judged, trial), width in zip(members, widths, strict=True):
        (own if judged.row.benchmark in rules.limits else general).append(trial.limit / width)
    limit = fmean(own + [min(general) for _ in general])
    return _Trial((under(0), under(1)), limit)


def _outcomes(trials: Sequence[_Trial], policy: int) -> list[Ruling]:
    effects = [trial.effects[policy] for trial in trials]
    adjusted = holm([effect.p_value if effect else None for effect in effects])
    return list(map(ruling_on, effects, adjusted, (trial.limit for trial in trials)))


def ruling_on(effect: Effect | None, adjusted_p: float | None, limit: float) -> Ruling:
    if effect is None or effect.floor is None or effect.low is None or adjusted_p is None:
        return "cannot_tell"
    if effect.floor >= -limit:
        return "pass"
    is_drop = effect.value < 0 and adjusted_p < ALPHA
    return "fail" if is_drop and effect.low < -limit else "cannot_tell"


def _check(
    judged: Judged, trial: _Trial, outcomes: tuple[Ruling, ...], block: Reason | None
) -> Check:
    analysis, effect = judged.analysis, trial.effects[0]
    outcome, reason = outcomes[0], Reason("ruled_out")
    if outcome != outcomes[1]:
        steps = block.steps if block and block.lacks_items else next_steps.retry_failures(analysis)
        outcome, reason = "cannot_tell", Reason("failures", steps)
    elif effect and outcome == "fail":
        reason = Reason("established", size=-(effect.low or 0.0))
    elif block:
        beyond = (
            sizing.beyond_a_full_run(analysis, effect, trial.limit) if block.lacks_items else []
        )
        outcome, reason = "cannot_tell", replace(block, steps=[*block.steps, *beyond])
    elif effect is None:
        reason = _without_an_effect(judged)
    elif outcome == "cannot_tell":
        steps = sizing.to_settle_the_gate(analysis, effect, trial.limit)
        reason = Reason("no_interval", steps)
        if effect.floor is not None:
            is_unseen = effect.low is not None and effect.floor < effect.low
            reason = Reason("not_ruled_out", steps, size=-effect.floor, is_unseen=is_unseen)
    change = analysis.terms.judged if effect else None
    return Check(judged.row.benchmark, outcome, reason, change, trial.limit, judged)


def _without_an_effect(judged: Judged) -> Reason:
    analysis, row = judged.analysis, judged.row
    code: ReasonCode = "confounded"
    if row.delta is None:
        code = "other_scales"
    elif row.higher_is_better is None:
        return Reason("no_direction", [NextStep("declare_direction", analysis)])
    elif row.n_common == 0:
        code = "no_common_item"
    elif analysis.are_items_selected:
        code = "selected_items"
    elif row.model_effect_old is not None and not analysis.is_same_model:
        code = "no_run_under_setup"
    return Reason(code, _to_get_an_effect(analysis))


def _to_get_an_effect(analysis: Analysis) -> list[NextStep]:
    if analysis.components:
        blocking = (each for each in analysis.components if not _released(each))
        return [step for each in blocking for step in _to_get_an_effect(each)]
    if next_steps.is_open(analysis):
        steps = next_steps.to_tell_them_apart(analysis)
    else:
        steps = next_steps.to_release_the_setup(analysis)
    return steps or [NextStep("take_new_baseline", analysis)]


def _check_of_average(
    trial: _Trial, outcomes: tuple[Ruling, ...], members: list[Analysis]
) -> Check:
    outcome, effect = outcomes[0], trial.effects[0]
    assert effect is not None and effect.floor is not None
    reason = Reason("average", size=-effect.floor, n=len(members))
    if outcome != outcomes[1]:
        steps = [step for each in members for step in next_steps.retry_failures(each)]
        outcome, reason = "cannot_tell", Reason("failures", steps)
    elif outcome == "cannot_tell":
        reach = sizing.limits_within_reach(effect, trial.limit, is_fraction=True)
        reason = replace(reason, steps=[NextStep("reach_of_average", members[0], reach=reach)])
    return Check(AVERAGE, outcome, reason, effect, trial.limit)
