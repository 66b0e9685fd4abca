"""What each diagnosis comes to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scorelake.analysis.diagnosis.answer_keys import SuspectItem
from scorelake.analysis.diagnosis.checkpoint_signals import CheckpointSignal
from scorelake.analysis.diagnosis.health import Health
from scorelake.analysis.diagnosis.peers import Signal, SignalName, Untested, untested_leaders
from scorelake.analysis.diagnosis.reliability import Reliability, least_steady
from scorelake.analysis.diagnosis.tracks import TrackGap, TrackVerdict, largest_gain
from scorelake.analysis.grouping import grouped
from scorelake.wording import amount, checkpoint_name, count, listing, number

N_CLEAREST = 3
NO_CHECKPOINTS = "No training run has enough checkpoints: that takes six on one benchmark."
SIGNALS: dict[SignalName, str] = {
    "private_twin": "private twin",
    "time_split": "time split",
    "perturbation": "perturbed",
}
TRACK_VERDICTS: dict[TrackVerdict, str] = {
    "harness_limited": "the fixed harness never measured what it can do",
    "weak": "it trails the best rival on either track, so its own harness does not rescue it",
    "both": "it gains with its own harness, and still trails the best rival",
    "no_gain": "its own harness adds less than the margin",
    "inconclusive": "more items are needed to tell",
}
UNTESTED: dict[Untested, str] = {
    "too_few_peers": "there are fewer than five peers outside its family",
    "peers_alike": "the peers' scores are too alike to predict from",
    "beyond_peers": "on the unseen items it lies below all its peers, or far above them",
    "outside_scale": "a score lies outside the metric's range",
}
LIMITS_OF_SIGNALS = (
    "A fall alone may only mean harder items; the excess is the score beyond what peers predict. "
    "Contamination that the peers share cannot show."
)


def about_tracks(gaps: Sequence[TrackGap]) -> str:
    if not gaps:
        return (
            "No model ran on both tracks, so a weak model cannot be told from one that the harness "
            "holds back. Mark runs with a model's own scaffolding by `set: {track: adaptive}`."
        )
    said = "No model gains beyond noise with its own harness."
    if most := largest_gain(gaps):
        gain = amount(abs(most.gap), most.is_fraction, decimals=1)
        said = (
            f"The fixed harness understates {sum(each.is_gain for each in gaps):,} of "
            f"{count(len(gaps), 'score')}, by up to {gain} ({most.model} on {most.benchmark})."
        )
    if weak := _by_model(each for each in gaps if each.verdict in ("weak", "both")):
        said += f" Behind the best rival with either harness: {weak}."
    return said


def about_reliability(rows: Sequence[Reliability]) -> str:
    if not rows:
        return "No score has repeats. Run several epochs, or the same set-up again."
    row = least_steady(rows)
    mean = number(row.mean, row.is_fraction, decimals=1)
    if row.k > 1 and row.pass_at_k:
        spread = f"passes {row.pass_all_k:.1%} of items in all of {row.k} tries"
    elif row.worst_run is None:
        spread = f"the worst of its {row.n_repeats} repeats is unknown"
    else:
        worst = number(row.worst_run, row.is_fraction, decimals=1)
        spread = f"the worst of its {row.n_repeats} repeats is {worst}"
    name = checkpoint_name(row.model, row.step)
    is_measured = row.worst_run is not None or (row.k > 1 and row.pass_at_k)
    if is_measured and len({each.run_ids[0] for each in rows}) > 1:
        return f"{name} on {row.benchmark} is least steady: it averages {mean}, and {spread}."
    return f"{name} averages {mean} on {row.benchmark}, and {spread}."


def about_contamination(signals: Sequence[Signal]) -> str:
    if not signals:
        return (
            "Contamination is untested. It needs a benchmark's `private_twin` or `perturbed_twin` "
            "in the settings, or a model's `training_cutoff` and dated items on both sides of it."
        )
    n_tested = sum(each.is_flagged is not None for each in signals)
    if not n_tested:
        return f"None of {count(len(signals), 'signal')} could be tested against peers."
    said = f"No model stands out from its peers in {count(n_tested, 'test')}."
    if flagged := [each for each in signals if each.is_flagged]:
        most = amount(max(each.effect or 0.0 for each in flagged), is_fraction=True, decimals=1)
        said = (
            f"Test items may have leaked: {_by_model(flagged)}. On items that may have been seen, "
            f"the score is {'up to ' * (len(flagged) > 1)}{most} higher than peers predict. "
            "That is consistent with contamination, and no proof of it."
        )
    if leaders := _by_model(untested_leaders(signals)):
        said += f" The best score could not be tested: {leaders}."
    return said


def signal_in_words(signal: Signal) -> Signal:
    """A time split comes with its bare date."""
    if signal.signal != "time_split":
        return signal
    return replace(signal, held_against=f"items from {signal.held_against} on")


def about_signal(signal: Signal) -> str:
    return f"{signal.benchmark} against {signal.held_against} ({SIGNALS[signal.signal]})"


def about_untested(signals: Sequence[Signal]) -> Iterator[str]:
    for reason, n in Counter(each.untested_reason for each in signals).items():
        if reason:
            yield f"Untested for {count(n, 'model')}: {UNTESTED[reason]}."


def about_health(rows: Sequence[Health]) -> str:
    judged = [each for each in rows if each.verdict != "unknown"]
    if not judged:
        return "No benchmark can be judged: that takes three models with items or standard errors."
    n_sound = sum(each.verdict == "discriminating" for each in judged)
    share = f"{n_sound:,} of {count(len(judged), 'benchmark')}"
    said = [f"The best models can be told apart on {share}."]
    for verdict, words in (("saturated", "Saturated"), ("low_resolution", "Too noisy")):
        if names := listing(each.benchmark for each in judged if each.verdict == verdict):
            said.append(f"{words}: {names}.")
    if len(judged) < len(rows):
        said.append(f"{len(rows) - len(judged):,} more cannot be judged.")
    if n_suspects := sum(each.n_suspect_items or 0 for each in rows):
        said.append(f"The answer key looks wrong on {count(n_suspects, 'item')}.")
    return " ".join(said)


def about_checkpoints(rows: Sequence[CheckpointSignal]) -> str:
    """`rows` have the highest signal-to-noise first."""
    told = grouped((each for each in rows if each.has_signal is not None), lambda e: e.benchmark)
    moving = list(dict.fromkeys(each.benchmark for each in rows if each.has_signal))
    flat = sorted(told.keys() - set(moving))
    said = []
    if moving and len(told) > 1:
        said.append(
            f"Training shows on {len(moving):,} of {count(len(told), 'benchmark')}, "
            f"most clearly on {listing(moving[:N_CLEAREST])}."
        )
    elif moving:
        said.append(f"Training shows on {moving[0]}.")
    if flat:
        said.append(f"No signal over the checkpoints: {listing(flat)}.")
    if n_unknown := len({each.benchmark for each in rows}) - len(told):
        said.append(f"On {count(n_unknown, 'benchmark')}, nothing says whether higher is better.")
    return " ".join(said)


def why_suspect(item: SuspectItem) -> str:
    if item.reason == "favours_weak_models":
        return f"weaker models do better (correlation {item.correlation:.2f})"
    return f"{item.n_top_agreeing} of the best {item.n_top} give one reply, marked wrong"


def _by_model(rows: Iterable[TrackGap | Signal]) -> str:
    """Each model once, with its benchmarks."""
    return listing(
        f"{model} (on {listing(dict.fromkeys(each.benchmark for each in own), 3)})"
        for model, own in grouped(rows, lambda each: each.model).items()
    )
