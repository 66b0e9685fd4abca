"""The assumptions and limits of a comparison, and the evidence for its verdict."""

import math
from collections import Counter
from collections.abc import Iterator

from scorelake.analysis.compare.facts import Analysis, Caveat
from scorelake.analysis.compare.figures import Figures
from scorelake.sentences.changes import describe_change, identical_replies
from scorelake.sentences.compare.phrases import (
    failures,
    names_of,
    other_policy,
    picked_as_best,
    points,
    to_rerun,
    when_restated,
    why_set_aside,
)
from scorelake.sentences.judging import FIRST_ITEMS, why_refused
from scorelake.wording import count, listing, number, span

MOST_CHANGES = 6


def describe_caveat(caveat: Caveat, analysis: Analysis) -> str:
    if caveat.component:
        return f"In {caveat.component.new.benchmark}: {_warning(caveat, caveat.component)}"
    return _warning(caveat, analysis) if caveat.is_warning else _caveat(caveat, analysis)


def _warning(caveat: Caveat, analysis: Analysis) -> str:
    old, new, is_fraction = analysis.old, analysis.new, analysis.new.is_fraction
    match caveat.code:
        case "set_aside_run" if run := caveat.set_aside:
            return f"An earlier run stands in: {why_set_aside(run)}. {to_rerun(run)}"
        case "failures_decide":
            return (
                f"{failures(analysis)}. That decides the verdict: with them "
                f"{other_policy(analysis)}, the change is {points(caveat.size, is_fraction, True)} "
                f"and the verdict is {caveat.verdict}."
            )
        case "failures_in_the_change" if caveat.effect:
            size = points(caveat.effect.value, is_fraction, signed=True)
            return (
                f"{failures(analysis)}. With them {other_policy(analysis)}, the change is {size}."
            )
        case "failures_in_the_change":
            return f"{failures(analysis)}."
        case "lost_to_holm":
            return (
                "Taken alone, the interval excludes zero. That is too little to show a change, "
                f"since one in {caveat.n} comparisons can do so by chance (Holm's adjustment)."
            )
        case "partial_run":
            size = f" ({count(caveat.n, 'item')})" if caveat.n else ""
            return (
                f"The {caveat.side} run is partial{size}. Items that it lacks count as removed or "
                "added, and play no part in a paired verdict."
            )
        case "mixed_scales":
            small, large = sorted((old.value, new.value))
            return (
                f"One score looks like a fraction ({small:g}) and the other like a percentage "
                f"({large:g}). Write them one way, or give each source its `scale:`."
            )
        case "unscored_attempts":
            unscored = f"{caveat.share:.1%} of the {caveat.side} run's attempts are unscored"
            return f"{unscored}, and play no part in the verdict."
        case "newer_run" | "current_run":
            model = analysis.sides[caveat.side].model
            passed = f"A newer run of {model}"
            if caveat.code == "current_run":
                passed = f"The run behind {model}'s current score"
            differences = names_of(caveat.changes) or "its items"
            passed += f" was passed over, as it differs in {differences}."
            if math.isnan(caveat.size):
                return f"{passed} It is {caveat.run_id}, and has no such figure."
            score = number(caveat.size, is_fraction, decimals=1)
            return f"{passed} It scores {score}: name {caveat.run_id} to use it."
        case "earlier_step":
            used = analysis.sides[caveat.side]
            origin = f"The score of {used.model} is from step {used.step}"
            return f"{origin}, although its highest step is {caveat.n}."
        case "picked_as_best":
            return picked_as_best(analysis.sides[caveat.side].name, caveat.n, caveat.names)
        case "unlike_repeats":
            return _about_unlike_repeats(caveat)
        case "outage":
            far, size = analysis.sides[caveat.side], points(abs(caveat.size), is_fraction)
            return (
                f"Run {far.run_ids[0]} of {far.name} lies {size} "
                f"{'below' if caveat.size < 0 else 'above'} its own repeats, which the interval "
                "does not allow for. If it is broken, withdraw it."
            )
        case "restated_between" if restated := analysis.restated:
            return (
                f"Between the dates of the two figures, {count(restated.n_models, 'score')} on "
                f"{new.benchmark} changed{when_restated(restated)}, by "
                f"{points(restated.mean_shift, is_fraction, True)} on average, under unchanged "
                "names. Take both figures from one file."
            )
        case "unplaced_items":
            return (
                f"Left out: {count(caveat.n, 'item')} that only one side ran, and whose log does "
                "not give the field."
            )
        case "judge_alone":
            why = "no labelled pair of runs is like for like"
            why = why_refused(caveat.refusal) if caveat.refusal else why
            return f"This rests on the judge alone, whose bias is in no interval: {why}."
        case "misjudged_side":
            name, size = analysis.sides[caveat.side].name, points(abs(caveat.size), is_fraction)
            return (
                f"People's labels put {name} {size} {'lower' if caveat.size < 0 else 'higher'} "
                "than the judge does, which is beyond noise."
            )
        case "first_items_labelled":
            return FIRST_ITEMS
        case "uncorrected_index" if effect := caveat.effect:
            ends = span(effect.low, effect.high, is_fraction, signed=True, decimals=1)
            return (
                "An index uses the judge's own scores. Corrected by people's labels, the change "
                f"here is {points(effect.value, is_fraction, signed=True)} ({ends})."
            )
        case "uneven_components":
            shared = old.value + (analysis.definition_effect or 0.0)
            return (
                f"Only one of the two has {listing(caveat.names)} in {new.benchmark}, so they are "
                f"compared on the components of {new.model}. On those, {old.model} has "
                f"{points(shared)}, and on all of its own {points(caveat.size)}."
            )
    raise ValueError(caveat.code)


def _about_unlike_repeats(caveat: Caveat) -> str:
    scores = listing(
        f"{number(run.value, run.is_fraction, decimals=1)} (run {run.run_ids[0]})"
        for run in caveat.runs
    )
    names = listing((change.name for change in caveat.changes), MOST_CHANGES)
    clue = f"They differ in {names}." if names else "Nothing recorded differs."
    return (
        f"The interval is this wide because {caveat.runs[0].name} scored {scores} under one "
        f"recorded set-up, so these may be no true repeats. {clue} If one is broken, withdraw it."
    )


def _caveat(caveat: Caveat, analysis: Analysis) -> str:
    is_fraction = analysis.new.is_fraction
    changes = listing(map(describe_change, caveat.changes), MOST_CHANGES)
    match caveat.code:
        case "assumed_same_setup":
            return f"The set-ups are assumed alike. Not recorded: {listing(caveat.names)}."
        case "assumed_same_model":
            return "No model version is recorded, so one name is assumed to mean one model."
        case "assumed_transfer":
            return (
                f"The split assumes that the change moves these models as it moved {caveat.n} "
                "others. That can be far off, so it supports no verdict."
            )
        case "partial_bridge":
            return (
                f"The bridge covers {caveat.n:,} of the {analysis.counts.n_common:,} common items, "
                "so model and set-up need not add up to the common part."
            )
        case "prediction":
            return (
                f"The prediction comes from {caveat.n} other models scored both ways. Left out in "
                f"turn, they are missed by {points(caveat.size, is_fraction)} on average, and "
                f"{caveat.share:.0%} fall inside their intervals."
            )
        case "extrapolation":
            return f"{analysis.old.model} lies outside their range, so it is an extrapolation."
        case "other_setups":
            return (
                f"{analysis.sides[caveat.side].name} also ran under "
                f"{count(caveat.n, 'other set-up')}, as in run {caveat.run_id}. Name a run id to "
                "compare that instead."
            )
        case "independence_assumed":
            return f"The {caveat.side} score's uncertainty assumes independent pass-or-fail items."
        case "one_chat_template":
            return "Only one of the two runs used a chat template."
        case "unknown_settings":
            return f"Settings of unknown effect differ, and are counted with the model: {changes}."
        case "rescored_replies":
            whole = ", counting all their items" if analysis.asked.slice else ""
            return f"{identical_replies(caveat.n)} scored otherwise in the two runs{whole}."
        case "other_particulars":
            return f"Also different, and not counted as set-up: {changes}."
        case "corrected_scores" if analysis.by_labels and analysis.by_labels.difference.old:
            return (
                "The two sides are mostly labelled on other items. The same ones would tell more."
            )
        case "corrected_scores":
            return (
                "The change is corrected item by item, and need not be the gap between the scores."
            )
        case "paired_by_id":
            return "Items are paired by id, since their content is not recorded."
        case "fixed_clusters":
            said = f"This holds for further items from these {count(caveat.n, 'cluster')}."
            new = caveat.effect
            if ends := new and span(new.low, new.high, is_fraction, signed=True, decimals=1):
                said += f" For new clusters, the 95% interval is {ends}."
            return said
        case "run_noise":
            n_runs = Counter(group.model for group in caveat.repeats for _ in group.run_ids)
            sources = listing(f"{model} ({n} runs)" for model, n in n_runs.most_common())
            spread = points(caveat.size, is_fraction)
            said = f"The interval allows for runs that vary by {spread}, as in repeats of {sources}"
            n_out = sum(len(group.outage_run_ids or ()) for group in caveat.repeats)
            return (
                f"{said}, but not for {count(n_out, 'run')} far from those."
                if n_out
                else f"{said}."
            )
        case "unknown_run_noise" if caveat.names:
            return f"Run noise is unknown, and left out, for {listing(caveat.names)}."
        case "unknown_run_noise":
            return (
                "This holds for these runs only: run noise is unknown, since too few were repeated."
            )
    raise ValueError(caveat.code)


def describe_evidence(row: Figures) -> Iterator[str]:
    if row.method == "same_setup":
        yield "Both ran under the same recorded set-up."
    elif row.method == "same_model":
        yield "It is the same model version on both sides."
    elif row.method in ("one_bridge", "both_bridges"):
        runs = "a bridge run" if row.method == "one_bridge" else "bridge runs of both models"
        yield f"Model and set-up are told apart by {runs}: {listing(row.bridge_run_ids, 3)}."
    if row.n_edited_questions or row.n_edited_keys:
        questions = count(row.n_edited_questions or 0, "question")
        yield f"The edits are to {questions} and {count(row.n_edited_keys or 0, 'answer key')}."
    if row.n_wins is not None and row.method != "votes":
        yield f"Of the common items, {row.n_wins:,} rose and {row.n_losses:,} fell."
    elif row.p_value is not None and row.paired_by == "none":
        yield "Only totals are known, so the test is unpaired."
    if row.verdict == "identical" and row.unseen_effect:
        unseen = points(row.unseen_effect, row.is_fraction)
        yield f"A failure too rare to show in these items could still cost {unseen}."
    elif (p_value := row.adjusted_p_value) is not None:
        test = f"The test gives p {'< 0.001' if p_value < 0.001 else f'= {p_value:.3f}'}."
        if row.detectable_effect is not None:
            smallest = points(row.detectable_effect, row.is_fraction)
            test += f" These runs can detect an effect of {smallest} or more."
        yield test
    if row.predicted_old_value is not None:
        score = number(row.predicted_old_value, row.is_fraction, decimals=1)
        if ends := span(row.predicted_low, row.predicted_high, row.is_fraction, decimals=1):
            score += f" ({ends})"
        yield f"Prediction, not a measurement: on the new test {row.old_name} would score {score}."
