"""An audit, and each step in it, in a sentence."""

from scorelake.analysis.drift.audit import DriftAudit
from scorelake.analysis.drift.steps import Step
from scorelake.analysis.wording import amount, count, listing, span


def about_drift(audit: DriftAudit) -> str:
    steps = audit.main_steps
    silent = dict.fromkeys(step.benchmark for step in steps if step.is_declared is False)
    others = dict.fromkeys(step.benchmark for step in steps if step.benchmark not in silent)

    def alerted(kind: str) -> list[str]:
        alerts = (each for each in audit.alerts if each.kind == kind)
        return list(dict.fromkeys(str(each.benchmark or each.source_path) for each in alerts))

    clauses = [
        (silent, "{} changed without a new version"),
        (alerted("restated"), "scores on {} were restated under an unchanged name"),
        (alerted("index_edited"), "{} was edited without a new version"),
        (alerted("rescored_output"), "identical outputs on {} got different scores"),
        (alerted("unstable_repeat"), "reruns on {} differ beyond noise"),
        (others, "{} got a new version"),
    ]
    found = [words.format(listing(names, 4)) for names, words in clauses if names]
    if found:
        lead = "Undeclared drift" if audit.has_undeclared_drift else "Drift"
        return f"{lead}: {'; '.join(found)}."
    benchmarks = {audit.benchmark or each.benchmark for each in audit.revisions}
    several = f"any of {count(len(benchmarks), 'benchmark')}"
    subject = min(benchmarks) if len(benchmarks) == 1 else audit.benchmark or several
    return f"No drift: nothing that the logs record has changed in {subject}."


def about_shift(step: Step) -> str:
    if not step.n_anchor_models:
        return "No model ran on both, so the effect on scores is unknown. Rerun one to measure it."
    anchors = count(step.n_anchor_models, "model")
    if step.mean_shift is None:
        return f"{anchors} ran on both, but on different scales."
    spread = span(step.shift_low, step.shift_high, step.is_fraction, signed=True)
    text = f"{anchors} ran on both, and moved by {amount(step.mean_shift, step.is_fraction, True)}"
    text += " on average" if step.n_anchor_models > 1 else ""
    text += "." if spread is None else f" (95% interval {spread})."
    if step.n_anchors_in_other_setup:
        text += " Their set-up or model version changed too, and the shift includes that."
    return text
