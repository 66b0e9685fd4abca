"""`gate`: the comparisons that a release rests on, and those that could not be made."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from scorelake.analysis.compare.best import with_best_steps
from scorelake.analysis.compare.compare import compare
from scorelake.analysis.compare.explaining import is_beyond_noise
from scorelake.analysis.compare.facts import Analysis, Asked
from scorelake.analysis.compare.figures import names_in
from scorelake.analysis.compare.sides import Scope, Subject, benchmarks_of, set_aside_of, with_share
from scorelake.analysis.compare.steps import Order, commands_for, commands_to_retry, orders_of
from scorelake.analysis.compare.verdicts import Judged
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.gate.checks import Check, Rules, Ruling, chance_to_pass_all, check_all
from scorelake.analysis.gate.reasons import Reason
from scorelake.analysis.index.leaderboard import additive_board
from scorelake.analysis.names import known_benchmark
from scorelake.analysis.set_aside import SetAside
from scorelake.errors import QueryError
from scorelake.readers import Command

if TYPE_CHECKING:
    from scorelake.analysis.itemwise.texts import Texts

WORST_FIRST: tuple[Ruling, ...] = ("fail", "cannot_tell", "pass")


@dataclass(frozen=True, kw_only=True)
class GateFacts:
    old: str
    new: str
    rules: Rules
    asked: Asked
    checks: list[Check]
    lacking: list[str]
    """The baseline's benchmarks on which the candidate has no run."""
    unjudged: list[SetAside]
    """The baseline's runs that are set aside, where no other stands in."""
    vacuous_limits: list[Judged]
    chance: float | None
    """That a model which is truly equal passes on every benchmark."""

    @property
    def blocking(self) -> list[Check]:
        return [check for check in self.checks if not check.is_excused]

    @property
    def outcome(self) -> Ruling:
        return min((check.outcome for check in self.blocking), key=WORST_FIRST.index)

    @property
    def failing(self) -> list[Analysis]:
        """Where only a suite's average fails, all that went into it. Where nothing fails, those
        that are left open although the score clearly fell, as it does under a broken scorer.
        """
        failed = [check for check in self.checks if check.outcome == "fail"]
        if not failed:
            still_open = (check.judged for check in self.blocking if check.outcome != "pass")
            return [each.analysis for each in still_open if each and _fell(each.analysis)]
        is_on_average = not any(check.judged for check in failed)
        checks = self.checks if is_on_average else failed
        return [check.judged.analysis for check in checks if check.judged]

    @property
    def unused_limits(self) -> list[str]:
        judged = {check.benchmark for check in self.checks if check.judged}
        return sorted(self.rules.limits.keys() - judged)


def gate(
    evidence: Evidence,
    old: Subject,
    new: Subject,
    scope: Scope,
    rules: Rules,
    texts: "Texts | None" = None,
) -> GateFacts:
    """Where the candidate's latest run is set aside, no earlier run can let it pass."""
    scope = with_share(evidence, scope)
    old, new = with_best_steps(evidence, old, new, scope)
    benchmarks = _asked_about(evidence, old, scope)
    set_aside = [run for run in set_aside_of(evidence, new) if run.benchmark in benchmarks]
    still_open = {run.benchmark for run in set_aside}
    try:
        found = compare(evidence, old, new, replace(scope, is_release=True), texts)
    except QueryError:
        if not set_aside:
            raise
        found = []
    rules = _with_known_names(evidence, rules, scope)
    judged = [each for each in found if each.row.benchmark not in still_open]
    if scope.index:
        judged = [] if set_aside else found[:1]

    asked = found[0].analysis.asked if found else Asked()
    covered = still_open | {each.row.benchmark for each in found}
    covered |= {each.score.benchmark for each in asked.left_out}
    is_whole = not (scope.index or scope.benchmark)
    lacking = _lacking(evidence, old, scope, covered) if is_whole else []
    of_baseline = set_aside_of(evidence, old) if is_whole else []
    checks = [*check_all(judged, rules), *map(_without_a_score, set_aside)]
    checks += (
        Check(each.score.benchmark, "cannot_tell", Reason("left_out", left_out=each))
        for each in asked.left_out
        if each.is_one_sided
    )
    if rules.require:
        checks += (_without_a_run(evidence, name, old) for name in lacking)
    names = names_in([each.row for each in judged or found]) if found else (old.typed, new.typed)
    return GateFacts(
        old=names[0],
        new=names[1],
        rules=rules,
        asked=asked,
        checks=checks,
        lacking=lacking,
        unjudged=[run for run in of_baseline if run.benchmark not in covered],
        vacuous_limits=[each for each in judged if _is_vacuous(each, rules.limit_for(each))],
        chance=chance_to_pass_all(judged, rules),
    )


def commands_to_settle(evidence: Evidence, facts: GateFacts, check: Check) -> list[Command]:
    reason = check.reason
    if reason.set_aside:
        return commands_to_retry(evidence.launches, reason.set_aside.run_id)
    orders = orders_of(reason.steps)
    candidate = next((each.judged.analysis.new for each in facts.checks if each.judged), None)
    if reason.like and candidate:
        orders.append(Order(candidate, reason.like, reason.like))
    return commands_for(evidence.launches, orders)


def _asked_about(evidence: Evidence, baseline: Subject, scope: Scope) -> Set[str]:
    if scope.index:
        return additive_board(evidence, scope.index).benchmarks
    if scope.benchmark:
        return {known_benchmark(evidence.tables, scope.benchmark)}
    return benchmarks_of(evidence, baseline, scope.metric).keys()


def _with_known_names(evidence: Evidence, rules: Rules, scope: Scope) -> Rules:
    if scope.index and (rules.limits or rules.suite):
        fix = "Give one --max-drop, or leave out --index."
        raise QueryError("An index is judged as one figure.", fix=fix)
    limits = {known_benchmark(evidence.tables, name): each for name, each in rules.limits.items()}
    return replace(rules, limits=limits)


def _lacking(evidence: Evidence, old: Subject, scope: Scope, covered: Set[str | None]) -> list[str]:
    groups = benchmarks_of(evidence, old, scope.metric)
    lacking = [name for name in groups if not _is_covered(name, covered, groups)]
    return [name for name in lacking if groups[name] not in lacking]


def _is_covered(name: str, covered: Set[str | None], groups: Mapping[str, str | None]) -> bool:
    """A group stands for its members."""
    group = groups.get(name)
    return name in covered or (group is not None and _is_covered(group, covered, groups))


def _without_a_score(run: SetAside) -> Check:
    reason = Reason("set_aside", set_aside=run)
    return Check(run.benchmark or run.source_path, "cannot_tell", reason)


def _without_a_run(evidence: Evidence, benchmark: str, baseline: Subject) -> Check:
    own = (
        each
        for each in evidence.scores(benchmark)
        if (each.model == baseline.model and baseline.step in (None, each.step))
        or set(each.run_ids) & set(baseline.run_ids)
    )
    return Check(benchmark, "cannot_tell", Reason("no_run", like=next(own, None)))


def _is_vacuous(judged: Judged, limit: float) -> bool:
    """As where points were meant, and the metric is no fraction."""
    scale = judged.analysis.new.scale
    size = scale.width if scale else abs(judged.row.old_value)
    return not judged.row.is_fraction and limit >= size > 0


def _fell(analysis: Analysis) -> bool:
    common = analysis.terms.common
    return bool(common and common.value * analysis.new.direction < 0 and is_beyond_noise(analysis))
