"""Why one model trails another on an index, in words."""

from collections.abc import Iterator, Sequence

from scorelake.analysis.grouping import grouped
from scorelake.analysis.index.causes.case import Case, Probe
from scorelake.analysis.index.causes.memory import LEAST_TASKS
from scorelake.analysis.index.causes.remarks import (
    Flagged,
    FollowUp,
    LongTasks,
    MemoryScores,
    NoLeakTest,
    Remark,
    Seen,
)
from scorelake.analysis.index.causes.verdicts import Judgement
from scorelake.analysis.index.explain import EQUAL_WEIGHTS, Diagnosis, GapFigures
from scorelake.readers.commands import command_line
from scorelake.schemas import MEMORY_PREFIX
from scorelake.sentences.diagnosis import SIGNALS, UNTESTED
from scorelake.sentences.indices import size
from scorelake.wording import LEAST_SHOWN, count, listing, number, span

CERTAINTY = {
    "unknown": ", with no known uncertainty",
    "beyond_noise": ", beyond noise",
    "could_be_noise": ", which could be noise",
}
SMALLER = ("One smaller cause is", "Two smaller causes are", "Three smaller causes are")
SUBJECTS = {
    "new_weights": "the change of weights",
    "weights": "the index's weighting",
    "revision": "the change to {names}",
    "harness": "the shared harness on {names}",
    "long_tasks": "its weakness on the long tasks of {names}",
    "leak": "a possible leak of {names} to {leader}",
}
SPENDING = "With their own harnesses, {trailer} takes {ratio:.2f} times the %s of {leader}."
SEEN = {
    "leads_nowhere": "{trailer} leads on no component, so no weights would put it ahead.",
    "trails_there_too": "{trailer} does not lead {on_other} either.",
    "weights_compared": "{trailer} leads {on_other}. This is what the weights do to that lead.",
    "weight_to_tie": "Moving {ratio:.1%} of all weight ties the two.",
    "no_errors": "Some scores have no standard error.",
    "beyond_noise": "The gap on {index} is beyond noise.",
    "could_be_zero": "The gap on {index} could be zero.",
    "other_beyond_noise": "Its lead {on_other} is beyond noise.",
    "other_could_be_zero": "Its lead {on_other} could be zero.",
    "revisions_compared": "This is how far the gap moved when {names} changed.",
    "changed": "What changed: {names}.",
    "no_like_runs": "Runs that are alike in version, items and set-up are missing.",
    "unlike_setups": "The scores that count were made under different set-ups.",
    "unrevised": "No component changed, and both models ran under the same conditions.",
    "all_adaptive": "Both models used their own harness on every component.",
    "one_track": "This needs runs of both models with the shared harness, and with their own.",
    "tracks_compared": "This is the gap on {names} in the shared harness, less that in their own.",
    "near_ceiling": "Their gains differ in points, but not clearly in log-odds, as near a ceiling.",
    "adaptive_cost_usd": SPENDING % "cost",
    "adaptive_tokens": SPENDING % "tokens",
    "adaptive_seconds": SPENDING % "time",
    "spending_unknown": "What their own harnesses spent is not recorded.",
    "no_long_tasks": "No task of the index outlasts a context window.",
    "no_known_long_tasks": "No task of the index is known to outlast a context window.",
    "too_few_tasks": "The two share too few long and short tasks of {names} to compare them.",
    "all_private": "Every component is declared private.",
    "not_flagged": "{leader} is not flagged on {names}. A leak that peers share would not show.",
    "trailer_flagged": "{trailer} is flagged on {names}.",
}
STEPS = {
    "try_weights": "Try weights that suit you: `{reweighting}`.",
    "supply_errors": "Supply item scores, or `n` or `stderr`, for every component.",
    "repeat_runs": "Repeat both models' runs of {names}, where whole runs vary more than items do.",
    "add_items": "Add items to {names}, which adds the most noise. Both models ran all of it.",
    "run_more_items": "Run both models on more items of {names}, which adds the most noise.",
    "one_setup": "Run both models on {names} under one set-up.",
    "same_items": "Run both models on the same items of {names}.",
    "record_version": "Run both models on {names} with the version or the items recorded.",
    "earlier_revision": "To test the change to {names}, run both on revision {revisions}.",
    "see_compare": "Both have run {names} under one set-up too: `{compare}`.",
    "see_drift": "See the change: `{drift}`.",
    "run_both_tracks": "Run both models on {names} with the shared harness and with their own, "
    "marked `track: adaptive`.",
    "see_tracks": "See each model's gain and cost: `scorelake tracks`.",
    "run_long_tasks": f"Run both models on at least {LEAST_TASKS} tasks of {{names}} that outlast "
    "a context window, and as many that fit in one.",
    "log_switches": "If some do, log their window switches. If only your own work has such tasks, "
    "give a benchmark of them weight in an index.",
    "see_agents": "See what each model forgets: `{agents}`.",
    "run_private_twin": "Run {leader} and at least five peers on a private twin of {names}.",
    "write_new_items": "Score both models on newly written items like those of {names}.",
}
THE_REST = {
    "inconclusive": "Inconclusive, with little or no cost seen",
    "untested": "Untested",
    "ruled_out": "Ruled out",
}


def summary(found: Diagnosis) -> str:
    case, gap, index = found.case, found.case.gap, found.figures.index_name
    if found.certainty == "level":
        return " ".join([f"{case.trailer} and {case.leader} are level on {index}.", *doubts(case)])
    n_all = len(gap.weights)
    wins = f", although it wins {gap.n_won} of {count(n_all, 'component')}"
    trails = f"{case.trailer} trails {case.leader} by {size(gap.total.value)} on {index}"
    opening = f"{trails}{CERTAINTY[found.certainty]}{wins if 2 * gap.n_won > n_all else ''}."
    return " ".join([opening, *reasons(found), *doubts(case)])


def reasons(found: Diagnosis, trailer: str | None = None) -> Iterator[str]:
    """Why the trailing model trails. Without its name, the first sentence calls it `it`."""
    case = found.case
    yield from _costs(case, found.costs, trailer)
    if not found.costs and found.heaviest_loss:
        name, loss = found.heaviest_loss
        yield f"{trailer or 'It'} loses most on {name}: {size(loss)}."
    if not found.costs and found.most_moved and case.other_board:
        other, (name, shift) = case.other_board.definition, found.most_moved
        is_a_version = other.name == found.figures.index_name
        view = f"version {other.version}" if is_a_version else other.name
        yield f"It led on {view}, and {name} moved the gap most, by {size(shift)}."


def _costs(
    case: Case, largest_first: Sequence[tuple[Judgement, Probe]], trailer: str | None
) -> Iterator[str]:
    for place, (cause, probe) in enumerate(largest_first[:2]):
        name, cost = subject(case, probe) or "", size(cause.effect or 0.0)
        who = trailer if place == 0 else None
        if place == 0 and cause.is_sufficient:
            yield f"{who or 'It'} would lead but for {name}, which costs it {cost}."
        else:
            yield f"{name[:1].upper()}{name[1:]} costs {who or 'it'} {cost}."
    if smaller := largest_first[2:]:
        yield f"{SMALLER[len(smaller) - 1]} below."


def doubts(case: Case) -> Iterator[str]:
    for model in (case.trailer, case.leader):
        scores = [case.board.columns[name].scores[model] for name in case.gap.weights]
        steps = sorted({each.step for each in scores if each.step is not None})
        if steps and model == scores[0].model:
            yield f"{model} is at {'steps' if steps[1:] else 'step'} {listing(map(str, steps))}."
    if case.unlike:
        settings = dict.fromkeys(each.name for own in case.unlike.values() for each in own)
        yield (
            f"The two ran {listing(case.unlike, 3)} under different conditions "
            f"({listing(settings, 3)}), so the gap may not be the models' alone."
        )
    for model in (case.trailer, case.leader):
        failed = case.failures(model)
        fates = {0: "left out", failed.n_attempts: "given the worst score"}
        fate = fates.get(failed.n_counted, f"{failed.n_counted:,} of them given the worst score")
        if failed.n_attempts:
            attempts = count(failed.n_attempts, "failed attempt")
            yield f"{model} had {attempts} on {listing(failed.components, 3)}, {fate}."


def subject(case: Case, probe: Probe) -> str | None:
    """The cause in this case, as a singular noun phrase."""
    if probe.subject is None:
        return None
    names = listing(probe.subject.names, 3)
    return SUBJECTS[probe.subject.code].format(names=names, leader=case.leader)


def evidence(case: Case, probe: Probe) -> str:
    return " ".join(_remark(case, each) for each in probe.remarks)


def _remark(case: Case, remark: Remark) -> str:
    match remark:
        case Seen(code, names, ratio):
            other = case.other_board and case.other_board.label
            return SEEN[code].format(
                names=listing(names),
                ratio=ratio,
                trailer=case.trailer,
                leader=case.leader,
                index=case.board.label,
                on_other=f"on {other}" if other else f"with {EQUAL_WEIGHTS}",
            )
        case LongTasks(component, n_tasks, gap, gap_on_short, share):
            return (
                f"On the {count(n_tasks, 'task')} of {component} that outlast a context window, "
                f"the gap is {_signed(gap)} points. On the others it is {_signed(gap_on_short)}. "
                f"Long tasks make up {share:.1%} of the index."
            )
        case MemoryScores(scores):
            both = (
                f"{name.removeprefix(MEMORY_PREFIX)} {number(own, is_fraction, decimals=1)} to "
                + number(other, is_fraction, decimals=1)
                for name, own, other, is_fraction in scores
            )
            return f"Memory, {case.trailer} to {case.leader}: {', '.join(both)}."
        case Flagged(signals):
            places = listing(f"{name} ({SIGNALS[signal]})" for name, signal in signals.items())
            return (
                f"{case.leader} scores more than its peers predict on {places}. This is consistent "
                "with contamination, and no proof."
            )
        case NoLeakTest(names, reason):
            why = UNTESTED[reason] if reason else "one needs private, later or reworded items"
            return f"There is no contamination test of {case.leader} on {listing(names)}: {why}."


def next_step(case: Case, probe: Probe) -> str | None:
    """Like steps on several components are one sentence."""
    alike = grouped(probe.steps, lambda step: step.code)
    return " ".join(_step(case, steps) for steps in alike.values()) or None


def _step(case: Case, steps: Sequence[FollowUp]) -> str:
    names = [name for step in steps for name in step.names]
    return STEPS[steps[0].code].format(
        names=listing(names),
        revisions=listing(str(step.revision_id) for step in steps),
        leader=case.leader,
        drift=command_line("drift", names, []),
        agents=command_line("agents", names, []),
        reweighting=command_line("index", [case.board.label], ["--weight", "NAME=NUMBER"]),
        compare=command_line("compare", [case.leader, case.trailer], []),
    )


def about_flip(found: GapFigures) -> str:
    if found.flip_weight is None:
        return "No weights reverse the order."
    if not found.flip_changes:
        return "The two are tied."
    givers = listing(name for name, change in found.flip_changes.items() if change < 0)
    taker = max(found.flip_changes, key=found.flip_changes.__getitem__)
    moved = f"{found.flip_weight:.1%}" if found.flip_weight >= LEAST_SHOWN else "under 0.1%"
    return f"Moving {moved} of all weight from {givers} to {taker} ties the two."


def about_weights(found: GapFigures) -> str:
    of_categories = f", and {found.share_of_category_weightings_won:.1%} of those of the categories"
    view = f"{'With' if found.other_view == EQUAL_WEIGHTS else 'On'} {found.other_view}"
    return (
        f"{view} the gap is {_signed(found.other_gap)} points. {about_flip(found)} {found.model_a} "
        f"wins {found.share_of_weightings_won:.1%} of all weightings of the components"
        f"{of_categories if found.has_categories else ''}."
    )


def about_cause(cause: Judgement) -> str:
    if (cause.cause, cause.verdict) == ("noise", "supported"):
        return "noise: not ruled out"
    text = f"{cause.cause}: {cause.verdict}".replace("_", " ")
    if cause.effect:
        spread = span(cause.low, cause.high, signed=True)
        text += f", {number(cause.effect, True, True)} points" + (f" ({spread})" if spread else "")
    return text + ("; without it the order reverses" if cause.is_sufficient else "")


def about_the_rest(causes: Sequence[Judgement]) -> str:
    """Only their names, by verdict."""
    names = {
        label: [each.cause.replace("_", " ") for each in causes if each.verdict == verdict]
        for verdict, label in THE_REST.items()
    }
    return " ".join(f"{label}: {listing(own, len(own))}." for label, own in names.items() if own)


def _signed(gap: float) -> str:
    return number(gap, is_fraction=True, signed=True, decimals=1)
