"""What a gate decided, and why."""

from collections.abc import Iterator, Sequence
from functools import partial

from scorelake.analysis.compare.facts import Asked
from scorelake.analysis.compare.sizing import rounded_up
from scorelake.analysis.gate.checks import AVERAGE, Check
from scorelake.analysis.gate.gate import GateFacts
from scorelake.readers import Command
from scorelake.sentences.compare.phrases import (
    NO_DIRECTION,
    all_left_out,
    failures,
    narrowed,
    points,
    to_rerun,
    why_left_out,
    why_set_aside,
)
from scorelake.sentences.compare.steps import describe_steps, with_notes
from scorelake.wording import count, listing

MOST_BENCHMARKS_NAMED = 12
SIDES = {"old": "baseline", "new": "candidate"}
REASONS = {
    "ruled_out": "a larger {drop} is ruled out",
    "established": "the {drop} is beyond noise, and may be as large as {size}",
    "not_ruled_out": "a {drop} of up to {size} is not ruled out{unseen}",
    "no_interval": "the change has no interval",
    "average": "over {n} benchmarks, the drop may be up to {size}",
    "failures": "the outcome depends on the failed attempts{failures}",
    "partial_run": "the {side}'s run is partial{items}",
    "earlier_step": "the candidate is step {n}, and its run here is of {name}",
    "outage": "the {side}'s run lies far from its own repeats, and could hide a {drop}",
    "few_common_items": "the baseline ran only {n:,} of the candidate's {n_items:,} items",
    "unscored": "{share:.1%} of the {side}'s attempts are unscored, and could hide a drop",
    "unparsed": "{metric} parsed {rest:.0%} of the {side}'s replies",
    "no_credit": "{metric} gave neither run any credit, so it could show no drop",
    "other_scales": "the scores are on different scales",
    "no_direction": NO_DIRECTION,
    "no_common_item": "the two runs have no item in common",
    "selected_items": "the items look chosen by how the baseline did on them",
    "no_run_under_setup": "the baseline has no run under the set-up that ships",
    "confounded": "the change cannot be told apart from a change to the benchmark or set-up",
    "no_run": "the candidate has no run to compare",
}
WAYS_ON = {
    "no_items": "Run it again, and log the samples.",
    "no_item_scores": "If it has a metric that is, choose that with --metric.",
    "no_marks": "Log whether each reply was declined.",
    "none_scored": "Run it on those items.",
}


def describe_reason(check: Check, asked: Asked) -> str:
    reason = check.reason
    if reason.left_out:
        return why_left_out(reason.left_out, asked)
    if reason.set_aside:
        return why_set_aside(reason.set_aside)
    whole = check.judged.analysis if check.judged else None
    analysis = reason.component or whole
    score = analysis.sides[reason.side] if analysis else None
    is_fraction = whole is None or whole.new.is_fraction
    said = REASONS[reason.code].format(
        drop=_worsening(check),
        size=points(rounded_up(reason.size, is_fraction), is_fraction),
        unseen=", as so few items can miss a rare failure" if reason.is_unseen else "",
        side=SIDES[reason.side],
        share=reason.share,
        rest=1 - reason.share,
        n=reason.n,
        items=f" ({count(reason.n, 'item')})" if reason.n else "",
        n_items=score and score.n_items,
        name=score and score.name,
        metric=score and score.metric,
        failures=f": {failures(whole)}" if whole else "",
    )
    return f"on {reason.component.new.benchmark}, {said}" if reason.component else said


def describe_way_on(check: Check, commands: Sequence[Command]) -> str | None:
    reason = check.reason
    if reason.set_aside:
        return with_notes(to_rerun(reason.set_aside), commands)
    if reason.left_out:
        return WAYS_ON[reason.left_out.code]
    if reason.code == "earlier_step" and check.judged:
        earlier = (reason.component or check.judged.analysis).new
        return f"Run step {reason.n} on {earlier.benchmark}, or name {earlier.name}."
    if reason.code == "outage" and check.judged:
        score = (reason.component or check.judged.analysis).sides[reason.side]
        return f"Run {score.name} on {score.benchmark} again, or withdraw run {score.run_ids[0]}."
    if reason.code == "no_run":
        like = f" as in {reason.like.source_paths[0]}" if reason.like else ""
        return with_notes(f"Run it on {check.benchmark}{like}.", commands)
    return describe_steps(reason.steps, commands)


def summarise_gate(facts: GateFacts) -> str:
    excused = sorted(check.benchmark for check in facts.checks if check.is_excused)
    run = "second run" if facts.old == facts.new else "run"
    asides = [
        (f"Not judged, since {facts.new} has no {run} there", facts.lacking),
        ("Not proven one by one", excused),
    ]
    named = (f"{what}: {listing(names, MOST_BENCHMARKS_NAMED)}." for what, names in asides if names)
    left_out = (each for each in facts.asked.left_out if not each.is_one_sided)
    return " ".join([_ruling(facts), *named, *all_left_out("judged", left_out, facts.asked)])


def _ruling(facts: GateFacts) -> str:
    outcome, new = facts.outcome, facts.new
    baseline = facts.old if facts.old != new else "its baseline"
    deciding = [check for check in facts.blocking if check.outcome == outcome]
    names = [check.benchmark for check in deciding]
    on = partial(narrowed, conditions=facts.asked.slice, metric=facts.asked.share)
    where = on(listing("the average" if name == AVERAGE else name for name in names))
    if outcome == "fail":
        change, judged = deciding[0].change, deciding[0].judged
        if change and len(deciding) == 1:
            where += f", by {points(abs(change.value), not judged or judged.row.is_fraction)}"
        return f"Fail: {new} is worse than {baseline} on {where}."
    if outcome == "pass" and AVERAGE in names:
        deciding = [deciding[names.index(AVERAGE)]]
    limits = {_limit(facts, check) for check in deciding}
    limit = limits.pop() if len(limits) == 1 else "its limit"
    drop = f"a {min(map(_worsening, deciding))} of more than {limit} from {baseline} to {new}"
    if outcome == "cannot_tell":
        return f"Cannot tell: {drop} is neither ruled out nor established on {where}."
    if AVERAGE in names:
        return f"Pass: {drop} is ruled out on {on('average')}, and no benchmark fails."
    if len(names) > 1:
        which = "that are judged" if facts.asked.left_out else "that both have"
        where = on(f"the {len(names)} benchmarks {which}")
    return f"Pass: {drop} is ruled out on {where}."


def _worsening(check: Check) -> str:
    return "rise" if check.judged and check.judged.row.higher_is_better is False else "drop"


def _limit(facts: GateFacts, check: Check) -> str:
    limit = facts.rules.limits.get(check.benchmark, facts.rules.max_drop)
    if check.judged and not check.judged.row.is_fraction:
        return f"{limit:g} (in the units of {check.judged.row.new_metric or 'its metric'})"
    if check.benchmark == AVERAGE:
        limit = round(100 * (check.limit or 0.0), 2)
    return f"{limit:g} {'point' if limit == 1 else 'points'}"


def about_the_rules(facts: GateFacts) -> Iterator[str]:
    yield from (f"Not judged: {why_set_aside(run)}." for run in facts.unjudged)
    for each in facts.vacuous_limits:
        whole = "its whole range" if each.analysis.new.scale else "the baseline's whole score"
        yield (
            f"{each.row.benchmark}: the limit of {facts.rules.limit_for(each):g} is in the units "
            f"of {each.row.new_metric}, not in points, and is as large as {whole}."
        )
    if unused := facts.unused_limits:
        yield f"The limit for {listing(unused)} is not used, since that is not judged by itself."
    if facts.outcome == "cannot_tell" and facts.chance is not None and not facts.rules.suite:
        yield (
            f"A model that is truly equal passes on all of them {facts.chance:.0%} of the time. "
            "With --suite, the average must pass and no benchmark may fail."
        )
