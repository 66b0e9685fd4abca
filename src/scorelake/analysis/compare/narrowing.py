"""Comparisons on some of the items or on a share, and the benchmarks on which there is none."""

from dataclasses import replace
from typing import TYPE_CHECKING

from scorelake.analysis.compare.analyse import analyse_choice
from scorelake.analysis.compare.declines import is_share_right, shares_of
from scorelake.analysis.compare.facts import Analysis, Asked, Caveat, LeftOut
from scorelake.analysis.compare.lens import Lens
from scorelake.analysis.compare.pairs import Pair
from scorelake.analysis.compare.sides import Scope, Subject, choose_pairs
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.itemwise.unlisted import why_no_items, without_item_scores
from scorelake.analysis.rows import ModelScore
from scorelake.errors import QueryError

if TYPE_CHECKING:
    from scorelake.analysis.compare.slices import Slice
    from scorelake.analysis.itemwise.texts import Texts


def analyse_narrowed(
    evidence: Evidence, old: Subject, new: Subject, scope: Scope, texts: "Texts | None"
) -> list[Analysis]:
    """Of the same runs as a comparison of the whole."""
    choices = choose_pairs(evidence, old, new, scope)
    pairs = [choice.compared for choice in choices]
    evidence.load_parts(score for pair in pairs for score in pair)
    slices: list[Slice | None] = [None] * len(pairs)
    if scope.where:
        from scorelake.analysis.compare.slices import slices_of  # which loads the readers

        assert texts is not None
        slices = slices_of(evidence, texts, pairs, scope.where)
    analyses, left_out = [], []
    for choice, chosen in zip(choices, slices, strict=True):
        lens = Lens(evidence, choice.compared, chosen, scope.share)
        if lacking := _what_is_lacking(lens, choice.compared):
            left_out.append(lacking)
            continue
        analysis = analyse_choice(lens, choice, scope.is_release)
        if chosen and chosen.n_unplaced:
            analysis = analysis.with_caveats([Caveat("unplaced_items", n=chosen.n_unplaced)])
        analyses.append(analysis)
    if not analyses:
        raise _refusal(evidence, max(left_out, key=lambda each: each.is_one_sided), scope)
    wanted = next((each.wanted for each in slices if each), {})
    conditions = [f"{name}={value}" for name, values in wanted.items() for value in values]
    asked = Asked(slice=conditions, share=scope.share, left_out=left_out)
    return [replace(each, asked=asked) for each in analyses]


def _what_is_lacking(lens: Lens, pair: Pair) -> LeftOut | None:
    if lens.chosen and lens.chosen.is_empty:
        return LeftOut("no_such_items", pair[1], is_one_sided=False)
    lacking = [score for score in pair if not _is_seen(lens, score)]
    if not lacking:
        return None
    score, is_one_sided = lacking[-1], len(lacking) == 1
    if not score.has_items:
        is_one_sided = is_one_sided or lens.chosen is not None
        if why_no_items(lens.tables, score) == "not_logged":
            return LeftOut("no_items", score, is_one_sided)
        return LeftOut("no_item_scores", score, is_one_sided)
    if lens.share and not (is_share_right(score) and shares_of(lens.whole, score)):
        return LeftOut("no_marks", score, is_one_sided)
    return LeftOut("none_scored", score, is_one_sided=True)


def _is_seen(lens: Lens, score: ModelScore) -> bool:
    return (is_share_right(score) or not lens.share) and lens.seen(score) is not None


def _refusal(evidence: Evidence, left_out: LeftOut, scope: Scope) -> QueryError:
    score = left_out.score
    model, benchmark = score.model, score.benchmark
    if score.poll or left_out.code == "no_item_scores":
        return without_item_scores(evidence.tables, score)
    match left_out.code:
        case "no_items":
            needs = "--where" if scope.where else scope.share
            what = f"The lake has only the total of {model} on {benchmark}. {needs} needs items."
            return QueryError(what, fix="Run it again with its samples logged.")
        case "no_marks" if not is_share_right(score):
            return QueryError(f"On {benchmark}, {score.metric} is no share of right answers.")
        case "no_marks":
            what = f"The log of {model} on {benchmark} does not say which replies were declined."
            return QueryError(what, fix="Log `declined` for each attempt, whether true or false.")
        case "none_scored":
            return QueryError(f"The run of {model} on {benchmark} has no score on those items.")
    return QueryError("No item meets all of those conditions.", fix="Leave out a --where.")
