"""A comparison in up to three short sentences that need no statistics to read."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from scorelake.analysis.changes import Change
from scorelake.analysis.compare.facts import Analysis
from scorelake.analysis.compare.figures import Figures, names_in
from scorelake.analysis.compare.rescored import has_only_another_scorer
from scorelake.analysis.compare.verdicts import Judged, main_cause
from scorelake.analysis.configuration import UNSET
from scorelake.readers.roles import Role
from scorelake.sentences.changes import how_it_changed, identical_replies
from scorelake.sentences.compare.declines import describe_declines
from scorelake.sentences.compare.phrases import (
    NO_DIRECTION,
    failures,
    narrowed,
    place_of,
    points,
    when_restated,
)
from scorelake.sentences.votes import summarise_meeting
from scorelake.stats.distributions import ALPHA
from scorelake.wording import LEAST_SHOWN, count, listing, shorten

LONGEST_DETAIL = 100
MOST_DETAILS = 3
PARTS_OF_A_TEST = {
    "scorer": "the scorer",
    "scorer_version": "the scorer",
    "metric": "the metric",
    "prompt": "the prompt",
    "revision": "the benchmark",
    "task": "the task",
    "variant": "the task's arguments",
    "definition": "the index's definition",
}
SWITCHES = {
    ("false", "true"): "switched on",
    (UNSET, "true"): "switched on",
    ("true", "false"): "switched off",
}
TALLIES = {
    "restated": "restated",
    "better": "better",
    "worse": "worse",
    "identical": "identical",
    "equivalent": "equivalent",
    "inconclusive": "not clearly different",
    "no_interval": "of unknown standing (no interval is known)",
    "no_direction": "different in an unknown direction",
    "not_comparable": "not comparable",
}


def summarise(judged: Judged, tells_declines: bool = True) -> str:
    said = _of_the_score(judged.analysis, judged.row) + _of_the_labels(judged.analysis)
    declines = judged.analysis.declines if tells_declines else None
    return f"{said} {describe_declines(declines, judged.analysis)}" if declines else said


def _of_the_labels(analysis: Analysis) -> str:
    if (found := analysis.by_labels) is None:
        return ""
    alone = points(found.of_the_judge.value, analysis.new.is_fraction, signed=True)
    return (
        f" That is corrected by people's labels on {found.difference.n_labels:,} items a side; "
        f"the judge alone gives {alone}."
    )


def _of_the_score(analysis: Analysis, row: Figures) -> str:
    if analysis.meeting:
        return summarise_meeting(row, analysis, analysis.meeting)
    if row.delta is None:
        return f"The two scores on {place_of(row)} are on different scales and cannot be compared."
    opening = _opening(row, analysis, row.delta)
    codes = {caveat.code for caveat in analysis.caveats}
    if codes.isdisjoint(("failures_decide", "failures_in_the_change")):
        return _summary(row, analysis, opening) + _as_a_ratio(analysis)
    failed = failures(analysis)
    if row.method == "failed_attempts":
        return f"{opening}, but {failed}."
    if row.method == "unexplained":
        return f"{opening}: {failed}. Nothing recorded explains the rest."
    if row.what_changed == "benchmark":
        return f"{opening}: {_causes(analysis)} changed, but also {failed}."
    return f"{_summary(row, analysis, opening)} But {failed}."


def summarise_several(rows: Sequence[Figures], shared_changes: Sequence[str]) -> str:
    benchmarks = defaultdict(list)
    for row in rows:
        standing = "no_direction" if row.lacks_direction else row.verdict
        if standing == "inconclusive" and row.judged_effect and row.judged_low is None:
            standing = "no_interval"
        benchmarks["restated" if row.is_restatement else standing].append(row.benchmark)
    tallies = (
        f"{words} on {names[0] if len(names) == 1 else len(names)}"
        for verdict, words in TALLIES.items()
        if (names := benchmarks[verdict])
    )
    old, new = names_in(rows)
    rival = old if old != new else "its earlier runs"
    over = narrowed(count(len(rows), "benchmark"), rows[0].slice, rows[0].new_metric)
    said = f"Against {rival}, over {over}, {new} is {listing(tallies, len(TALLIES))}."
    if old == new and shared_changes:
        shared = listing(map(shorten, shared_changes), MOST_DETAILS)
        said += f" What changed on all of them: {shared}."
    return said


def _opening(row: Figures, analysis: Analysis, delta: float) -> str:
    if not analysis.is_same_model:
        gap = "level with" if _is_nil(row, delta) else f"{_gap(row, delta)} than"
        return f"{row.new_name} looks {gap} {_rival(analysis)} on {place_of(row)}"
    move = f"{'up' if delta > 0 else 'down'} {points(abs(delta), row.is_fraction)}"
    return f"{row.new_name} is {'unchanged' if _is_nil(row, delta) else move} on {place_of(row)}"


def _rival(analysis: Analysis) -> str:
    if analysis.old.name != analysis.new.name:
        return analysis.old.name
    of_model = (change for change in analysis.changes if change.role is Role.MODEL)
    return f"its earlier version{_in_brackets(of_model)}"


def _summary(row: Figures, analysis: Analysis, opening: str) -> str:
    if row.n_common == 0 and not row.n_edited and row.model_effect is None:
        shared = "item id" if row.paired_by == "id" else "item"
        return f"{opening}, but the two runs share no {shared}, so they cannot be compared."
    if analysis.are_items_selected and row.judged_effect is None:
        return (
            f"{opening}, but there is no verdict. The items that were kept look chosen by how "
            f"{row.old_name} did on them, which would move even an equal model."
        )
    if row.verdict == "identical" and not row.delta:
        others = "" if analysis.is_same_model else f" and {_rival(analysis)}"
        despite = f", although {_causes(analysis)} changed" if row.did_conditions_change else ""
        identical = f"gave identical results on {place_of(row)}, item for item"
        return f"{row.new_name}{others} {identical}{despite}."
    if analysis.is_same_model:
        return _of_one_model(row, analysis, opening)
    if analysis.later_changes and (row.model_effect_new is None or row.depends_on_conditions):
        causes = _causes(analysis, analysis.later_changes)
        since = (
            f"Between the current scores of {row.old_name} and {row.new_name} on {place_of(row)}"
        )
        return f"{since}, {causes} changed. {_by_conditions(row, analysis, row.new_name)}"
    if row.what_changed == "model" and row.judged_effect is not None and not row.definition_effect:
        return _on_one_test(row, analysis, opening)
    return _on_two_tests(row, analysis, opening)


def _of_one_model(row: Figures, analysis: Analysis, opening: str) -> str:
    changes = analysis.changes
    if row.method == "unexplained" and (restated := analysis.restated) and restated.is_own:
        others = f", with {count(restated.n_models - 1, 'other')}" * (restated.n_models > 1)
        mean = points(restated.mean_shift, row.is_fraction, signed=True)
        together = f" Together they moved by {mean} on average." if others else ""
        return (
            f"{opening}: its score was restated{when_restated(restated)}{others}.{together} "
            "Nothing shows that the model changed."
        )
    if row.method == "unexplained":
        return f"{opening}, and nothing recorded explains it. It cannot be put down to the model."
    if row.do_items_differ and not changes:
        shared = "on the common ones the change is within noise"
        if row.common_effect is None:
            shared = "totals cannot be split by item" if row.n_common else "none is common"
        elif row.verdict == "identical":
            shared = "on the common ones the results are identical"
        elif row.verdict in ("better", "worse"):
            shared = f"on the common ones it is {_gap(row, row.common_effect)}"
        return f"{opening}, but the items differ, and {shared}."
    if row.what_changed == "neither":
        return f"{opening}, which is within noise."
    said = f"{opening}, and the model did not change: {_causes(analysis)} did."
    if changes and all(change.role is Role.UNKNOWN for change in changes):
        cause = "The likely cause is a change to" if row.delta else "All that changed is"
        said = f"{opening}. {cause} {_causes(analysis)}."
    for caveat in analysis.caveats:
        if caveat.code == "rescored_replies" and not row.slice:
            said += f" {identical_replies(caveat.n)} scored otherwise."
    return said + " The move could be noise." * row.could_move_be_noise


def _on_one_test(row: Figures, analysis: Analysis, opening: str) -> str:
    rival = f"{_rival(analysis)} on {place_of(row)}"
    if row.verdict in ("better", "worse"):
        size = points(abs(row.judged_effect or 0.0), row.is_fraction)
        aside = ", which is too little to matter" if row.is_negligible else ""
        return f"{row.new_name} is {row.verdict} than {rival}, by {size}{aside}."
    if row.verdict == "equivalent":
        return f"{row.new_name} is equivalent to {rival}."
    if row.verdict == "identical":
        return f"{opening}, but on the items that both ran the results are identical."
    if row.lacks_direction:
        return f"{opening}{_doubt(row)}."
    if row.model_p_value is None:
        return f"{opening}, but nothing shows how much of that is noise."
    if not row.delta and not row.judged_effect:
        return f"{opening}, but noise could hide a difference."
    return f"{opening}, but that could be noise."


def _on_two_tests(row: Figures, analysis: Analysis, opening: str) -> str:
    with_causes = f"{opening}, but {_causes(analysis)} changed too"
    if row.model_effect_old is None and row.model_effect_new is None:
        if analysis.rescored and has_only_another_scorer(analysis):
            return f"{with_causes}."
        return f"{with_causes}, so these runs cannot tell which is better."
    if row.judged_effect is not None and not row.depends_on_conditions:
        is_bridged = row.bridge_run_ids or row.model_effect_old != row.model_effect_new
        like = f"On the new {_conditions(analysis)}" if is_bridged else "Like for like"
        return f"{with_causes}. {like} {_standing(row, row.judged_effect)}."
    both_ways, cause = _by_conditions(row, analysis, "it"), main_cause(analysis)
    if cause is None or not (analysis.components or row.do_items_differ):
        return f"{with_causes}. {both_ways}"
    what = "the items" if cause.is_of_items else _causes(cause.analysis, has_items=False)
    where = f" in {cause.analysis.new.benchmark}" if analysis.components else ""
    kind = "gain" if (cause.size > 0) != (row.higher_is_better is False) else "loss"
    return (
        f"{opening}, but the {_conditions(analysis)} changed. {both_ways} "
        f"Most of the {kind} comes from the change to {what}{where}."
    )


def _by_conditions(row: Figures, analysis: Analysis, subject: str) -> str:
    conditions, measured = _conditions(analysis), analysis.terms.model_old
    said = f"On the old {conditions} {subject} is {_gap(row, row.model_effect_old or 0.0)}"
    if row.model_effect_new is not None:
        return f"{said}, and on the new one {_standing(row, row.model_effect_new)}."
    if row.model_effect_old and measured and (measured.p_value or 0.0) >= ALPHA:
        said += ", which could be noise"
    return f"{said}. Nothing measures it on the new one."


def _conditions(analysis: Analysis) -> str:
    changes = analysis.later_changes or analysis.changed_conditions
    is_test = analysis.counts.do_items_differ or any(c.field in PARTS_OF_A_TEST for c in changes)
    return "test" if is_test else "set-up"


def _standing(row: Figures, effect: float) -> str:
    if row.verdict in ("identical", "equivalent"):
        return f"the results are {row.verdict}"
    if _is_nil(row, effect):
        return "it is level, but noise could hide a difference"
    return f"it is {_gap(row, effect)}{_doubt(row) if row.verdict == 'inconclusive' else ''}"


def _doubt(row: Figures) -> str:
    if row.lacks_direction:
        return f", which is beyond noise, but {NO_DIRECTION}"
    return ", which could be noise"


def _is_nil(row: Figures, size: float) -> bool:
    return abs(size) < LEAST_SHOWN / 10 if row.is_fraction else size == 0


def _gap(row: Figures, size: float) -> str:
    if _is_nil(row, size):
        return "level"
    way = "higher" if size > 0 else "lower"
    if row.higher_is_better is not None:
        way = "better" if (size > 0) == row.higher_is_better else "worse"
    return f"{points(abs(size), row.is_fraction)} {way}"


def _as_a_ratio(analysis: Analysis) -> str:
    effect = analysis.terms.judged
    if not (effect and effect.in_logs and effect.n_moved) or None in (effect.low, effect.high):
        return ""
    ratio, low, high = (
        effect.in_logs.ratio(x or 0.0) for x in (effect.value, effect.low, effect.high)
    )
    decimals = max(3, 1 - math.floor(math.log10(high - low or 1.0)))
    is_whole = effect.value == (analysis.terms.delta or effect).value
    return (
        f" {'The' if is_whole else 'Like for like, the'} ratio of new to old perplexity is "
        f"{ratio:.{decimals}f} (95% interval {low:.{decimals}f} to {high:.{decimals}f})."
    )


def _causes(analysis: Analysis, changes: Sequence[Change] = (), has_items: bool = True) -> str:
    """A setting goes by its own name, and a part of the test by what it is."""
    by_name: dict[str, list[Change]] = defaultdict(list)
    if has_items and analysis.counts.do_items_differ:
        by_name["the items"] = []
    for change in changes or analysis.changed_conditions:
        if change.field != "revision" or "the items" not in by_name:
            name = PARTS_OF_A_TEST.get(change.field, f"`{change.name.rpartition('.')[2]}`")
            by_name[name].append(change)
    if analysis.asked.slice:  # what shows such a change is counted over all the items
        by_name = {name: [each for each in own if not each.proof] for name, own in by_name.items()}
    causes = (name + _in_brackets(own) for name, own in by_name.items())
    return listing(causes, MOST_DETAILS + 1) or "the benchmark's version"


def _in_brackets(changes: Iterable[Change]) -> str:
    """What is short enough for a sentence. The rest is in the evidence below it."""
    shown = listing(dict.fromkeys(filter(None, map(_detail, changes))), MOST_DETAILS)
    return f" ({shown})" if shown else ""


def _detail(change: Change) -> str | None:
    if change.field in ("revision", "definition"):
        return None
    if change.component:
        return f"in {change.component}"
    how = SWITCHES.get((change.old.lower(), change.new.lower())) or how_it_changed(change)
    is_named = change.name not in PARTS_OF_A_TEST and (
        change.field in PARTS_OF_A_TEST or change.role is Role.MODEL
    )
    name = change.name.rpartition(".")[2] if is_named else None
    is_shown = change.proof or len(how) <= LONGEST_DETAIL
    return ": ".join(filter(None, [name, how if is_shown else None]))
