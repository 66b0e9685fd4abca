"""The findings that show only in the finished tables."""

import json

from scorelake.analysis.editions.summaries import EditionProblem
from scorelake.analysis.findings.aliases import LikelyAlias
from scorelake.analysis.findings.facts import UnreadableFacts
from scorelake.analysis.findings.losses import LostRuns
from scorelake.analysis.findings.rules import (
    BelowChance,
    HighFailureShare,
    MixedScales,
    OutOfRange,
    UnknownScale,
)
from scorelake.analysis.findings.unused_settings import Named, UnusedSetting
from scorelake.analysis.problems import Problem
from scorelake.errors import suggest
from scorelake.schemas import Severity, finding_kinds
from scorelake.sentences.editions import about_edition_problem
from scorelake.wording import amount, count, listing, number

UNUSED: dict[Named, str] = {
    "model": "The settings name the model {!r}, which has no runs.",
    "benchmark": "The settings name the benchmark {!r}, which has no runs.",
    "setting": "`harmless` names the setting {!r}, which no run has.",
    "run": "`withdrawn` names the run {!r}, which is unknown, so it withdraws nothing.",
    "revision": "`withdrawn` names the revision {!r}, which is unknown, so it withdraws nothing.",
    "twin": "The settings name {!r} as a twin of {}, and the lake has no score on it.",
    "cluster": "No item of {1} has the cluster field {0!r}, so its items are taken as independent, "
    "and its intervals may be too narrow. Check the field's name.",
}


def about_problem(problem: Problem) -> str:
    remedy = finding_kinds()[problem.kind].remedy
    match problem:
        case EditionProblem():
            return about_edition_problem(problem)
        case BelowChance(is_fraction=is_fraction):
            value = amount(problem.value, is_fraction, decimals=1)
            by_guessing = number(problem.by_guessing, is_fraction, decimals=1)
            is_unsure = problem.severity == Severity.INFO
            return f"{problem.metric} is {value}, where guessing gives {by_guessing}. " + (
                "With no n or stderr, that may be noise."
                if is_unsure
                else f"That is beyond noise. {remedy}"
            )
        case HighFailureShare(n_attempts=n_attempts, n_by_outcome=outcomes):
            tallies = ", ".join(f"{n:,} {outcome}" for outcome, n in outcomes.items())
            return (
                f"{sum(outcomes.values()) / n_attempts:.0%} of {n_attempts:,} attempts did not end "
                f"normally ({tallies}). The score may reflect limits, the provider or the answer "
                "format."
            )
        case MixedScales():
            return (
                f"{problem.benchmark} has scores that look like fractions ({problem.fraction:g} in "
                f"{problem.fraction_path}) and like percentages ({problem.percentage:g}). {remedy}"
            )
        case OutOfRange():
            verb = "has an item that scores" if problem.is_of_an_item else "is"
            return (
                f"{problem.metric} {verb} {problem.outlier:g}, outside its range of "
                f"{problem.range_low:g} to {problem.range_high:g}. {remedy}"
            )
        case UnknownScale():
            return _about_unknown_scale(problem)
        case UnreadableFacts(facts=facts):
            shown = listing((f"{each.model} ({each.value!r})" for each in facts), 3)
            return f"The {facts[0].fact} of {shown} is no figure, so it meets no limit. {remedy}"
        case LostRuns():
            return _about_loss(problem)
        case UnusedSetting(named=named, typed=typed):
            nouns = "benchmarks" if named == "twin" else f"{named}s"
            hint = "" if named == "cluster" else f" {suggest(typed, problem.known, nouns)}"
            return UNUSED[named].format(typed, problem.benchmark) + hint
        case LikelyAlias(names=[kept, *others]):
            noun = "benchmark" if problem.model is None else "model"
            name, aliases = (json.dumps(each, ensure_ascii=False) for each in (kept, others))
            return (
                f"{listing(problem.names)} may be one {noun}. "
                f"If so, add under `{noun}s:` {name}: {{aliases: {aliases}}}"
            )
    raise NotImplementedError(problem.kind)


def _about_unknown_scale(problem: UnknownScale) -> str:
    subject = problem.benchmark or count(problem.n_benchmarks, "benchmark")
    said = (
        f"Scores on {subject} run from {problem.lowest:g} to {problem.highest:g} on no declared "
        "scale, so they are kept as written and not normalised. Give the source `scale: percent`, "
        "or the benchmark a `range:`."
    )
    if not problem.read_as_fractions:
        return said
    return (
        f"{said} Beside them, the scores on {listing(problem.read_as_fractions)} are read as "
        "fractions, so a bare 0.8 means 80%. If it means 0.8%, only `scale: percent` puts that "
        "right."
    )


def _about_loss(loss: LostRuns) -> str:
    label = " on ".join(filter(None, [loss.model, loss.benchmark]))
    more = f" and {len(loss.run_ids) - 1:,} more" if len(loss.run_ids) > 1 else ""
    said = (
        f"Overwriting this file took {count(len(loss.run_ids), 'run')} out of the lake in snapshot "
        f"{loss.superseded_in}: {label}{more}."
    )
    if loss.reason is not None:
        return f"{said} The settings accept that: {loss.reason}"
    return (
        f"{said} To undo that, put the earlier log back under another name. To accept it, add this "
        f'to scorelake.yaml: withdrawn: [{{run: "{loss.run_id}", reason: ...}}]'
    )
