"""An audit of drift, and each step in it."""

from collections.abc import Iterator, Sequence

from scorelake.analysis.drift.audit import DriftAudit
from scorelake.analysis.drift.steps import DriftStep
from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import Alert
from scorelake.sentences.editions import about_rescorings
from scorelake.wording import amount, count, listing, number, span, version_name

MOST_FLIPS_SHOWN = 3
ALERTS = {
    "restated": "scores on {} were restated under an unchanged name",
    "index_edited": "{} was edited without a new version",
    "rescored_output": "identical outputs on {} got different scores",
    "unstable_repeat": "reruns on {} differ beyond noise",
}
CHANGED = {
    "items": "other items",
    "prompt": "another prompt",
    "task": "other task settings",
    "scorer": "another scorer",
    "scorer_version": "another version of the scorer",
    "metric": "another metric",
    "members": "a change among its tasks",
}
DECLARED = {True: "declared", False: "UNDECLARED", None: "version known on one side only"}


def about_drift(audit: DriftAudit) -> str:
    steps = [step for step in audit.main_steps if not step.is_experiment]
    silent = [step for step in steps if step.is_undeclared]
    causes = listing(dict.fromkeys(CHANGED.get(each, each) for s in silent for each in s.changed))
    undeclared = [
        *_clause("{} changed without a new version", silent, f" ({causes})"),
        *about_rescorings(audit.editions),
        *_alerted([each for each in audit.other_alerts if each.is_undeclared]),
    ]
    other = _alerted([each for each in audit.alerts if not each.is_undeclared])
    named = {step.benchmark for step in silent}
    for is_declared, words in (
        (True, "{} got a new version"),
        (None, "{} changed, with a version on one side only"),
    ):
        own = [s for s in steps if s.is_declared is is_declared and s.benchmark not in named]
        other += _clause(words, own)
        named |= {step.benchmark for step in own}
    if undeclared:
        rest = f" Other drift: {'; '.join(other)}." if other else ""
        return f"Undeclared drift: {'; '.join(undeclared)}.{rest}"
    if other:
        return f"{'Undeclared drift' if audit.undeclared else 'Drift'}: {'; '.join(other)}."
    benchmarks = {audit.benchmark or each.benchmark for each in audit.revisions}
    several = f"any of {count(len(benchmarks), 'benchmark')}"
    subject = min(benchmarks) if len(benchmarks) == 1 else audit.benchmark or several
    aside = ", outside experiments" if audit.steps else ""
    if audit.editions:
        return f"No drift: no edition changed a figure on {subject}."
    return f"No drift: nothing that the logs record has changed in {subject}{aside}."


def _alerted(alerts: Sequence[Alert]) -> list[str]:
    by_kind = ((words, [a for a in alerts if a.kind == kind]) for kind, words in ALERTS.items())
    return [clause for words, own in by_kind for clause in _clause(words, own)]


def _clause(words: str, drifts: Sequence[DriftStep | Alert], cause: str = "") -> list[str]:
    names = listing(dict.fromkeys(each.subject for each in drifts), 4)
    return [words.format(names) + cause] if drifts else []


def about_undeclared(drift: DriftStep | Alert) -> str:
    if isinstance(drift, Alert):
        return drift.message
    return (
        f"{drift.benchmark} changed, and still has {version_name(drift.new_version)}. "
        f"What changed is its {'; its '.join(drift.changes)}."
    )


def about_versions(step: DriftStep) -> str:
    kind = "an experiment" if step.is_experiment else DECLARED[step.is_declared]
    return f"{version_name(step.old_version)} -> {version_name(step.new_version)}: {kind}"


def about_step(step: DriftStep) -> Iterator[str]:
    yield from step.changes_besides_version
    if step.paired_by is None and "members" not in step.changed:
        yield "The items are not logged on both sides, so they could not be compared."
    elif step.paired_by and "items" not in step.changed:
        known = "same ids; content not recorded" if step.paired_by == "id" else "unchanged"
        yield f"items: {step.n_common:,} common ({known})"
    if step.n_rescored_outputs:
        yield f"{count(step.n_rescored_outputs, 'identical output')} got different scores."
    yield about_shift(step)
    if step.n_flipped_pairs:
        swapped = f"{count(step.n_flipped_pairs, 'pair')} swapped places"
        named = step.flipped_pairs[:MOST_FLIPS_SHOWN]
        rest = "; ..." if step.n_flipped_pairs > len(named) else "."
        yield f"{swapped}: {'; '.join(named)}{rest}" if named else f"{swapped}."


def how_to_settle(steps: Sequence[DriftStep]) -> str:
    """For undeclared steps."""
    revision = steps[0].new_revision_id if len(steps) == 1 else "ID"
    return (
        "To declare a change, give the new runs another version. To take them out, add this to "
        f'scorelake.yaml: withdrawn: [{{revision: "{revision}", reason: ...}}]'
    )


def about_shift(step: DriftStep) -> str:
    if not step.n_anchor_models:
        return "No model ran on both, so the effect on scores is unknown. Rerun one to measure it."
    moves = [
        f"{model} {number(shift, step.is_fraction, signed=True, decimals=1)}"
        for model, shift in zip(step.anchor_models or (), step.anchor_shifts or (), strict=True)
    ]
    anchors = count(step.n_anchor_models, "model")
    if step.mean_shift is None:
        return f"{anchors} ran on both, but on different scales."
    shift = amount(step.mean_shift, step.is_fraction, signed=True, decimals=1)
    text = f"{anchors} ran on both, and moved by {shift}"
    text += " on average" if step.n_anchor_models > 1 else ""
    spread = span(step.shift_low, step.shift_high, step.is_fraction, signed=True, decimals=1)
    if len(moves) > 1:
        text += f": {listing(moves)}."
    else:
        text += "." if spread is None else f" (95% interval {spread})."
    if step.n_anchors_in_other_setup:
        text += " Their set-up or model version changed too, and the shift includes that."
    return text


def about_alerts(alerts: Sequence[Alert]) -> Iterator[str]:
    """One log that went wrong does so on many benchmarks, and is worth one paragraph."""
    paragraphs = grouped(
        alerts, lambda a: (a.model, a.source_path) if a.kind == "unstable_repeat" else a
    )
    for first, *others in paragraphs.values():
        more = ", ".join(f"{each.benchmark} ({each.scores})" for each in others)
        also = f" The earlier run's log also stands out on {more}." if others else ""
        yield first.message + also + (f" [{first.source_path}]" if first.scores else "")
