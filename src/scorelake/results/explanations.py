"""The answer of `explain`."""

from dataclasses import dataclass, replace

from scorelake.analysis.compare.best import best_of, with_best_steps
from scorelake.analysis.compare.sides import Scope, model_subject
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.causes.verdicts import Judgement
from scorelake.analysis.index.definitions import find_index
from scorelake.analysis.index.explain import Diagnosis, GapFigures, diagnose_gap
from scorelake.analysis.index.leaderboard import additive_board
from scorelake.analysis.names import NamedModel
from scorelake.errors import QueryError
from scorelake.sentences import explanations as words
from scorelake.sentences.compare.phrases import picked_as_best


@dataclass(frozen=True, kw_only=True)
class Cause(Judgement):
    subject: str | None
    evidence: str
    next_step: str | None


@dataclass(frozen=True, kw_only=True)
class Explanation(GapFigures):
    summary: str
    causes: list[Cause]
    """All six. Those that bear on this gap come first, the largest first."""


def explain(
    evidence: Evidence, a: str, b: str, index: str | None, against: str | None = None
) -> Explanation:
    scope = Scope(index=find_index(evidence.tables, index).definition.label)
    sides = with_best_steps(evidence, model_subject(evidence, a), model_subject(evidence, b), scope)
    named = [NamedModel(str(each.model), each.step) for each in sides]
    evidence, a, b = evidence.with_checkpoints(named), named[0].name, named[1].name
    if a == b:
        raise QueryError(f"Both names stand for {a}.", fix="Name two models.")
    board = additive_board(evidence, index)
    found = explanation_of(diagnose_gap(board, a, b, against, best_of(*sides)))
    picks = (
        picked_as_best(each.typed, each.pick.n_candidates, [board.definition.name])
        for each in sides
        if each.pick and each.pick.n_candidates > 1
    )
    return replace(found, summary=" ".join([found.summary, *picks]))


def explanation_of(found: Diagnosis) -> Explanation:
    causes = [
        Cause(
            **vars(judgement),
            subject=words.subject(found.case, probe),
            evidence=words.evidence(found.case, probe),
            next_step=words.next_step(found.case, probe),
        )
        for judgement, probe in found.causes
    ]
    return Explanation(**vars(found.figures), summary=words.summary(found), causes=causes)
