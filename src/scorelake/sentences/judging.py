"""What people's labels say of a judge, and what more of them would."""

from collections.abc import Iterator
from statistics import fmean

from scorelake.analysis.grouping import grouped
from scorelake.analysis.judging.labelled import Refusal
from scorelake.analysis.judging.standings import JudgeFacts, Standing
from scorelake.stats.estimates import Scale
from scorelake.stats.labels import ADVISED_LABELS, FEWEST_LABELS
from scorelake.wording import amount, count, listing, number, span

IN_THE_EXPLORER = "`scorelake ui` draws the items for you, under Review."
DECLARE_THE_SCALE = "give the labels' own scale as `human_range`"
FIRST_ITEMS = "The labels are on the first items. That is a random draw only if their order is."


def why_refused(refusal: Refusal) -> str:
    """A clause that starts with a word, and never with a name."""
    score = refusal.score
    not_random = f"the labels of {score.name} were not drawn at random"
    shares = f"{refusal.labelled:.0%} of the labelled items, and {refusal.overall:.0%} of all"
    match refusal.code:
        case "too_few":
            n_labels = f"only {refusal.n_labels}" if refusal.n_labels else "none"
            return f"it takes {FEWEST_LABELS} labelled items, and {score.name} has {n_labels}"
        case "by_score":
            labelled, overall = (
                number(each, score.is_fraction, decimals=1)
                for each in (refusal.labelled, refusal.overall)
            )
            return (
                f"{not_random}: they follow the judge's score, which is {labelled} on the "
                f"labelled items and {overall} on all"
            )
        case "by_difference":
            return f"{not_random}: they follow whether the judge tells it from {refusal.name}"
        case "by_rival":
            return f"{not_random}: they follow the judge's scores of {refusal.name}"
        case "by_field":
            return f"{not_random}: {refusal.name} holds {shares}"
        case "no_range":
            return f"the judge's scale is unknown; declare `range` for {score.benchmark}"
        case "other_scale":
            return (
                f"a label of {score.name} is {refusal.labelled:g}, and the judge's scores run "
                f"from {score.range_low:g} to {score.range_high:g}; {DECLARE_THE_SCALE}"
            )
        case "outside_range":
            return f"a label is {refusal.labelled:g}, outside the benchmark's `human_range`"
        case "two_scales":
            return (
                f"one file's labels of {score.name} are no higher than 1, as for right or wrong, "
                f"and another's are grades up to {refusal.labelled:g}; keep one of the two kinds"
            )
        case "shorter_scale":
            return (
                f"no label is above {refusal.labelled:g}, and the judge's scores run from "
                f"{score.range_low:g} to {score.range_high:g}; {DECLARE_THE_SCALE}"
            )
        case "reversed":
            return (
                f"the labels of {score.name} fall as the judge's scores rise; check that they "
                "run the same way, and that those which agree with it were kept"
            )
        case "no_items":
            return f"the score of {score.name} is no mean over its own logged items"


def review_time(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    return count(minutes, "minute") if minutes < 120 else f"{minutes / 60:,.1f} hours"


def summarise_judge(facts: JudgeFacts) -> str:
    known = [each for each in facts.standings if each.estimate]
    if not known:
        return _without_a_correction(facts)
    first, is_fraction = known[0], known[0].labels.score.is_fraction
    score, estimate = first.labels.score, first.estimate
    assert estimate
    agreement = fmean(each.agreement or 0.0 for each in known)
    figures = (
        f"{number(estimate.value, is_fraction, decimals=1)} "
        f"({span(estimate.low, estimate.high, is_fraction, decimals=1)}) on {facts.benchmark}, "
        "where the judge gives "
        f"{number(score.value, is_fraction, decimals=1)}"
    )
    said = (
        f"Corrected by people's labels, {score.name} {_place_of_the_first(facts)} {figures}. "
        f"The judge's agreement with them is {agreement:.0%}."
    )
    if favourite := facts.favourite:
        size = amount(abs(favourite.size), is_fraction, decimals=1)
        others = [
            each.labels.score.name for each in known if each.labels.score.name != favourite.model
        ]
        rest = "the other models" if others[1:] else others[0]
        how = (
            f"favours {favourite.model} over"
            if favourite.size > 0
            else f"is harder on {favourite.model} than on"
        )
        return f"{said} It {how} {rest} by {size}, which is beyond noise."
    return said + " They do not show that it favours a model." * (len(known) > 1)


def _place_of_the_first(facts: JudgeFacts) -> str:
    """A model without labels may be better still."""
    earlier = facts.on_earlier_revisions
    rivals = [each for each in facts.standings if each.labels.score.name not in earlier]
    n_known = sum(each.estimate is not None for each in rivals)
    if n_known < 2:
        return "scores"
    return "has the best score," if n_known == len(rivals) else f"has the best of {n_known} scores,"


def _without_a_correction(facts: JudgeFacts) -> str:
    opening = f"The judge's scores on {facts.benchmark} cannot be corrected"
    if fault := next((each.labels.fault for each in facts.standings if each.labels.fault), None):
        return f"{opening}: {why_refused(fault)}."
    most = max(each.labels.n for each in facts.standings)
    have = f"none has more than {most}" if most else "there are none"
    return f"{opening} yet: it takes {FEWEST_LABELS} labels for a model, and {have}."


def judge_notes(facts: JudgeFacts, human_metric: str | None) -> Iterator[str]:
    labels = [each.labels for each in facts.standings]
    faults = [each.fault for each in labels if each.fault]
    if not any(each.estimate for each in facts.standings):
        faults = faults[1:]
    for first, *alike in grouped(faults, lambda fault: fault.code).values():
        others = f" So it is with {listing(each.score.name for each in alike)}." if alike else ""
        yield f"Not corrected: {why_refused(first)}.{others}"
    if any(each.fault and each.fault.code.startswith("by_") for each in labels):
        yield f"Take those labels out, and label a random draw. {IN_THE_EXPLORER}"
    if any(each.are_the_first and not each.fault for each in labels):
        yield FIRST_ITEMS
    if earlier := facts.on_earlier_revisions:
        yield f"On other revisions of {facts.benchmark}, and so no fair rivals: {listing(earlier)}."
    for own, judges in dict.fromkeys((each.own_scale, each.score.scale) for each in labels):
        if own and judges:
            yield f"Labels of {_ends(own)} count as {_ends(judges)}."
    yield from _about_the_width(facts)
    if not any(each.n for each in labels):
        yield IN_THE_EXPLORER
        said = f"No label of the `human_metric`, {human_metric}, counts for these runs."
        if human_metric is None:
            said = "For labels in a table, name their metric as the benchmark's `human_metric`."
        others = listing(facts.other_metrics)
        yield f"{said} The other metrics are {others}." if others else said


def _ends(scale: Scale) -> str:
    return f"{scale.low:g} and {scale.high:g}"


def labels_to_add(standing: Standing) -> int | None:
    return None if standing.n_needed is None else standing.n_needed - standing.labels.n


def _about_the_width(facts: JudgeFacts) -> Iterator[str]:
    is_fraction = facts.standings[0].labels.score.is_fraction
    width = amount(facts.width or 0.0, is_fraction, decimals=1)
    if n_more := sum(labels_to_add(each) or 0 for each in facts.standings):
        said = f"For intervals {width} wide, it takes about {count(n_more, 'more label')}"
        if facts.seconds is not None:
            took = review_time(n_more * facts.seconds)
            said += f", or {took} at the {facts.seconds:.3g} seconds that one has taken"
        yield f"{said}."
    if beyond := [each for each in facts.standings if each.narrowest]:
        narrowest = amount(max(each.narrowest or 0.0 for each in beyond), is_fraction, decimals=1)
        yield (
            f"{listing(each.labels.score.name for each in beyond)}: an interval {width} wide "
            f"takes more items. With all of these labelled, it would be about {narrowest} wide."
        )
    if any(0 < each.labels.n < FEWEST_LABELS and not each.labels.fault for each in facts.standings):
        yield f"A model is corrected from {FEWEST_LABELS} labels, and {ADVISED_LABELS} are advised."
