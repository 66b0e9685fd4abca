"""Puts each candidate through the layers, and then in the order of what is preferred."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from scorelake.analysis.decide.acceptance import AcceptanceTest, acceptance_tests, leaf_named
from scorelake.analysis.decide.checks import Layer, Trial
from scorelake.analysis.decide.fact_limits import FactTest, fact_tests
from scorelake.analysis.decide.screening import CategoryTest, ScreeningTest
from scorelake.analysis.decide.yardsticks import Yardstick, of_benchmark, of_fact, of_index
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.facts.conditions import conditions_in
from scorelake.analysis.facts.preferences import direction_and_name, preference_in
from scorelake.analysis.facts.stated import Facts, stored_facts
from scorelake.analysis.index.columns import leaf_scores
from scorelake.analysis.index.definitions import find_index, index_files
from scorelake.analysis.index.leaderboard import Leaderboard, stored_leaderboard
from scorelake.analysis.index.narrowing import narrow
from scorelake.analysis.index.ranking import index_scores
from scorelake.analysis.names import model_named
from scorelake.errors import QueryError, SettingsError, suggest
from scorelake.lake.decision_files import Acceptance, DecisionRules

Ruling = Literal["accepted", "needs_more_evidence", "rejected"]
RULINGS: tuple[Ruling, ...] = get_args(Ruling)
COUNTING_STEPS = """
    select model, list(distinct step order by step) from model_scores
    where is_chosen and is_headline and step is not null
        and list_contains($models::varchar[], model)
    group by model order by model
"""


@dataclass(frozen=True)
class Candidate:
    model: str
    trials: list[Trial]

    @property
    def ruling(self) -> Ruling:
        """A failure in any layer rejects, since no further run in an earlier one could undo it."""
        results = {trial.result for trial in self.trials}
        if "failed" in results:
            return "rejected"
        return "needs_more_evidence" if "open" in results else "accepted"

    @property
    def deciding(self) -> list[Trial]:
        """The failed trials of the first layer that has any, or else the open ones."""
        result = "failed" if self.ruling == "rejected" else "open"
        found = [trial for trial in self.trials if trial.result == result]
        return [trial for trial in found if trial.layer == found[0].layer]

    @property
    def layer(self) -> Layer:
        return next((trial.layer for trial in self.deciding), "accept")


@dataclass(frozen=True)
class Choice:
    candidates: list[Candidate]
    """The accepted first and the rejected last, and within each the best first."""
    yardsticks: list[Yardstick]
    """The first orders them, and the others break its ties."""
    facts: Facts
    steps: dict[str, list[int]]
    """By candidate whose name gives none, the training steps that count for it."""

    def ruled(self, ruling: Ruling) -> list[Candidate]:
        return [each for each in self.candidates if each.ruling == ruling]

    @property
    def ranked(self) -> list[str]:
        """The accepted models that can be put in order. The first is the one to choose."""
        accepted = [each.model for each in self.ruled("accepted")]
        merits = self.yardsticks[0].merits if self.yardsticks else {}
        return [model for model in accepted if model in merits] if accepted[1:] else accepted

    @property
    def could_overtake(self) -> list[str]:
        """Those that would come first, if further evidence went their way."""
        if not (self.yardsticks and self.ranked):
            return []
        merits, best = self.yardsticks[0].merits, self.ranked[0]
        unsure = (each.model for each in self.ruled("needs_more_evidence") if each.model in merits)
        return [model for model in unsure if best in merits and merits[model] > merits[best]]


def choose(evidence: Evidence, rules: DecisionRules, where: str) -> Choice:
    try:
        return _choose(evidence, rules, where)
    except QueryError as error:
        raise SettingsError(error.what, where, error.fix) from None


def _choose(evidence: Evidence, rules: DecisionRules, where: str) -> Choice:
    named = [model_named(evidence.tables, name) for name in rules.candidates]
    evidence, facts = evidence.with_checkpoints(named), stored_facts(evidence.tables)
    for stated in facts.values():
        stated |= {each.name: stated[each.model] for each in named if each.model in stated}
    conditions = conditions_in(rules.where, facts)
    board, screens = None, []
    if rules.screen:
        board = _board(evidence, rules.screen.index)
        field = _board(evidence, rules.screen.index)  # a second one, which `narrow` changes
        narrow(field, facts, conditions)
        screens = [ScreeningTest(board, field.scores, rules.screen, where)]
    on_facts = [rule for rule in rules.accept if _is_on_a_fact(evidence, rule, facts)]
    acceptance = acceptance_tests(evidence, [e for e in rules.accept if e not in on_facts], where)
    tests: list[FactTest | ScreeningTest | CategoryTest | AcceptanceTest] = [
        *(FactTest("screen", each, facts) for each in conditions),
        *screens,
        *(CategoryTest(evidence, board, rule, where) for rule in rules.diagnose),
        *acceptance,
        *(test for rule in on_facts for test in fact_tests(rule, facts)),
    ]
    yardsticks = usual = _usual_yardsticks(evidence, board, acceptance)
    if rules.prefer:
        yardsticks = [_preferred(evidence, rules.prefer, acceptance, facts, where), *usual]
    models = [each.name for each in named]
    candidates = [
        Candidate(model, [trial for test in tests for trial in test.trials(model)])
        for model in dict.fromkeys(models or _all_models(evidence, board, acceptance))
    ]
    accepted = [each.model for each in candidates if each.ruling == "accepted"]
    yardsticks = [each.among(accepted) for each in yardsticks]

    def place(candidate: Candidate) -> tuple[int, list[tuple[bool, float]]]:
        """Of the rejected, the strongest are worth a look, and the cheapest are not."""
        order = usual if candidate.ruling == "rejected" else yardsticks
        return RULINGS.index(candidate.ruling), [each.place(candidate.model) for each in order]

    names = {"models": [each.model for each in candidates]}
    steps = dict(evidence.tables.execute(COUNTING_STEPS, names).fetchall())
    return Choice(sorted(candidates, key=place), yardsticks, facts, steps)


def _board(evidence: Evidence, index: str | None) -> Leaderboard:
    source = find_index(evidence.tables, index)
    board = stored_leaderboard(evidence.tables, source, lambda: evidence)
    if evidence.checkpoints:
        board.scores = index_scores(board, {})
    return board


def _is_benchmark(evidence: Evidence, typed: str) -> bool:
    return evidence.tables.settings.benchmark_aliases().get(typed, typed) in evidence.histories


def _is_on_a_fact(evidence: Evidence, rule: Acceptance, facts: Facts) -> bool:
    """A table's price column is a benchmark until the settings call it a fact, and then a rule
    that names it keeps working."""
    return bool(rule.fact) or (rule.subject in facts and not _is_benchmark(evidence, rule.subject))


def _all_models(
    evidence: Evidence, board: Leaderboard | None, acceptance: Sequence[AcceptanceTest]
) -> list[str]:
    if board:
        return [score.model for score in board.scores]
    if acceptance:
        return sorted(model for test in acceptance for model in test.scores)
    return evidence.tables.column("select distinct model from current_scores order by model")


def _usual_yardsticks(
    evidence: Evidence, board: Leaderboard | None, acceptance: Sequence[AcceptanceTest]
) -> list[Yardstick]:
    """A floor marks a score that the team cares for. A ceiling is more often a budget."""
    floors: list[Yardstick] = []
    others: list[Yardstick] = []
    for test in acceptance:
        kind = others if test.rule.at_least is None else floors
        kind.append(of_benchmark(evidence, test.place.name, test.scores))
    found = [*floors, *([of_index(board)] if board else []), *others]
    if found or len({each.definition.name for each in index_files(evidence.tables)}) != 1:
        return found
    return [of_index(_board(evidence, None))]


def _preferred(
    evidence: Evidence, typed: str, acceptance: Sequence[AcceptanceTest], facts: Facts, where: str
) -> Yardstick:
    direction, name = direction_and_name(typed)
    indices = {each.definition.name for each in index_files(evidence.tables)}
    if name.partition("@")[0] in indices:
        if direction == -1:
            raise QueryError(f"`prefer` asks for the lowest {name}, where higher is better.")
        return of_index(_board(evidence, name))
    if _is_benchmark(evidence, name):
        leaf = leaf_named(evidence, name, where)
        tested = (test.scores for test in acceptance if test.place.name == leaf.benchmark)
        scores = next(tested, None) or leaf_scores(evidence, leaf)
        return of_benchmark(evidence, leaf.benchmark, scores, direction)
    if name.casefold() not in map(str.casefold, facts):
        fix = suggest(name, [*facts, *indices, *evidence.histories])
        raise QueryError(f"`prefer` names {name!r}, which is no fact, index or benchmark.", fix=fix)
    return of_fact(preference_in(typed, facts), facts)
