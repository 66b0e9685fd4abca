"""What a series did: how far it moved, its shifts, dips and peak, and where the test changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import cast

from scorelake.analysis.changes import Change
from scorelake.analysis.grouping import grouped
from scorelake.analysis.trends.curves import Curve, Reason
from scorelake.analysis.trends.points import Place, day_of
from scorelake.analysis.trends.shifts import DATING_ERROR, Shift
from scorelake.sentences.changes import describe_change
from scorelake.sentences.compare.phrases import points
from scorelake.stats.checkpoints import LEAST_RESIDUALS
from scorelake.stats.nights import FEWEST_NIGHTS
from scorelake.wording import count, from_and_to, listing, number, version_name

MOST_NAMED = 3
LOWER_IS_BETTER = "Lower is better."
REASONS: dict[Reason, str] = {
    "unplaced": "without a {axis}",
    "partial": "on only some of the items",
    "unlike": "of another model version, set-up or revision than those shown",
    "incomplete": "where the index lacks another component",
}


def at(place: Place) -> str:
    return f"on {place}" if isinstance(place, date) else f"at step {place}"


def about_shift(shift: Shift, whose: str, is_fraction: bool, higher_is_better: bool | None) -> str:
    """`whose` is such as `acme-2 on qa`."""
    verb = "fell" if shift.new < shift.old else "rose"
    size = points(abs(shift.new - shift.old), is_fraction)
    when = f"between {shift.before[-1].place} and" if _follows_a_gap(shift) else "on"
    return (
        f"{whose} {verb} {size} {when} {shift.day}, "
        f"{from_and_to(shift.old, shift.new, is_fraction)} "
        f"(means of {len(shift.before):,} and {count(len(shift.after), 'night')}). "
        + f"{LOWER_IS_BETTER} " * (higher_is_better is False)
        + _what_was_recorded(shift)
    )


def _follows_a_gap(shift: Shift) -> bool:
    return (shift.day - cast(date, shift.before[-1].place)).days > DATING_ERROR


def _what_was_recorded(shift: Shift) -> str:
    by_day = grouped(shift.changes, lambda each: each[0])
    then = "in between" if _follows_a_gap(shift) else "that night"
    said = [
        f"{then.capitalize() if day == shift.day else f'On {day}'} this changed: "
        f"{_described([change for _, change in changes])}."
        for day, changes in sorted(by_day.items(), key=lambda pair: abs(pair[0] - shift.day))
    ]
    if said:
        return " ".join(said[:2])
    routine = shift.routine_settings
    but = f" but {listing(routine)}, as on other nights" if routine else ""
    return f"Nothing recorded changed {then}{but}."


def _described(changes: Sequence[Change]) -> str:
    return listing(map(describe_change, changes), MOST_NAMED + 1)


def about_event(curve: Curve, position: int) -> str | None:
    """The note on a row."""
    said = []
    if changes := curve.breaks.get(position, []) + curve.new_versions.get(position, []):
        said.append(_described(changes))
    if shift := curve.shifts.get(position):
        said.append(f"shift of {points(shift.new - shift.old, curve.label.is_fraction, True)}")
    if position in curve.dips:
        said.append("dip")
    if position == curve.peak:
        said.append("peak")
    return "; ".join(said) or None


def events_in_brief(curve: Curve) -> str:
    kinds = {
        "shift": list(curve.shifts),
        "dip": curve.dips,
        "peak": [] if curve.peak is None else [curve.peak],
        "new version": list(curve.new_versions),
        "test change": list(curve.breaks),
    }
    return "; ".join(
        f"{kind} {at(curve.points[own[0]].place)}" if len(own) == 1 else count(len(own), kind)
        for kind, own in kinds.items()
        if own
    )


def about_curves(curves: Sequence[Curve], where: str | None) -> str:
    """`where` says what the items show of the shift that is told."""
    said = _about_one(curves[0], where) if len(curves) == 1 else _about_several(curves, where)
    return " ".join(filter(None, [*said, _about_restating(curves)]))


def _about_restating(curves: Sequence[Curve]) -> str | None:
    restated = list(dict.fromkeys(curve.label.name for curve in curves if curve.is_restated))
    if not restated:
        return None
    where = f" on {listing(restated, MOST_NAMED)}" if len(curves) > 1 else ""
    return (
        f"The figures{where} come from one table after another, so a move may be the publisher's "
        "rescoring and not the model's: see `scorelake drift`."
    )


def _about_counting(curve: Curve) -> str | None:
    """Where the curve ends on another score than the one that other answers use."""
    counting, last = curve.counting, curve.points[-1].scores[0]
    if counting is None:
        return None
    if counting.revision_id != last.revision_id:
        is_declared = counting.benchmark_version not in (None, last.benchmark_version)
        test = version_name(counting.benchmark_version) if is_declared else "a newer revision"
        why = f"on {test}"
    elif counting.step is None and last.step is not None:
        why = "from a run without a step, which is taken as the finished model"
    else:
        place = counting.step if curve.is_by_step else day_of(counting)
        why = "from another run" + ("" if place is None else f" {at(place)}")
    value = number(counting.value, counting.is_fraction, decimals=1)
    return f"The score that counts elsewhere is {value}, {why}."


def _about_one(curve: Curve, where: str | None) -> Iterator[str | None]:
    label, line = curve.label, curve.last_line
    whose = f"{curve.whose} on {label.name}"
    first, last = line[0], line[-1]
    if len(curve.points) == 1:
        value = number(last.value, label.is_fraction, decimals=1)
        yield f"{whose} has only one score, {value} {at(last.place)}, so there is no trend yet."
        yield _about_counting(curve)
        return
    if curve.shifts:
        *earlier, latest = (shift for _, shift in sorted(curve.shifts.items()))
        yield about_shift(latest, whose, label.is_fraction, label.higher_is_better)
        yield where
        if earlier:
            yield f"It also shifted on {listing(str(each.day) for each in earlier)}."
    elif len(line) == 1:
        value = number(last.value, label.is_fraction, decimals=1)
        yield f"{whose} last scored {value}, {at(last.place)}."
    else:
        yield _about_the_line(curve, whose)
    is_a_loss = label.higher_is_better is False
    if is_a_loss and not curve.shifts:
        yield LOWER_IS_BETTER
    if curve.peak is not None:
        top = curve.points[curve.peak]
        value, end = (number(each.value, label.is_fraction, decimals=1) for each in (top, last))
        best = "was lowest" if is_a_loss else "peaked"
        yield f"It {best} at {value} {at(top.place)}, and the end, at {end}, is clearly worse."
    if curve.dips:
        yield f"It {'spikes' if is_a_loss else 'dips'} {_places_of_dips(curve)}."
    if curve.new_versions and not curve.shifts:
        position = max(curve.new_versions)
        changes = _described(curve.new_versions[position])
        yield f"The model itself last changed {at(curve.points[position].place)} ({changes})."
    if curve.breaks and not set(curve.breaks) <= set(curve.shifts):
        changes = _described(curve.breaks[max(curve.breaks)])
        times = f" {len(curve.breaks):,} times, last" if len(curve.breaks) > 1 else ""
        yield (
            f"The test or set-up changed{times} {at(first.place)} ({changes}), so earlier scores "
            "are not like for like."
        )
    yield _about_counting(curve)


def _places_of_dips(curve: Curve) -> str:
    first, *others = (curve.points[each].place for each in curve.dips)
    return listing([at(first), *map(str, others)], MOST_NAMED + 1)


def _about_the_line(curve: Curve, whose: str) -> str:
    line, is_fraction = curve.last_line, curve.label.is_fraction
    first, last = line[0], line[-1]
    move = f"went {from_and_to(first.value, last.value, is_fraction)}"
    if first.value == last.value:
        move = f"began and ended at {number(last.value, is_fraction, decimals=1)}"
    if curve.is_by_step:
        over = f"{count(len(line), 'checkpoint')}, from step {first.place} to {last.place}"
        return f"{whose} {move} over {over}."
    said = f"{whose} {move} over {count(len(line), 'date')}, from {first.place} to {last.place}."
    if len(line) < FEWEST_NIGHTS:
        return f"{said} It takes {FEWEST_NIGHTS} to look for a shift."
    if curve.dips or curve.peak is not None:  # it may have shifted too early or too late to tell
        return said
    return f"{said} No sudden, lasting shift stands out from the noise."


def _about_several(curves: Sequence[Curve], where: str | None) -> Iterator[str | None]:
    models = list(dict.fromkeys(curve.whose for curve in curves))
    names = list(dict.fromkeys(curve.label.name for curve in curves))
    places = {point.place for curve in curves for point in curve.points}
    n_steps = sum(not isinstance(place, date) for place in places)
    spans = {"checkpoint": n_steps, "date": len(places) - n_steps}
    over = listing(count(n, noun) for noun, n in spans.items() if n)
    what = names[0] if len(names) == 1 else count(len(names), "benchmark")
    yield f"{listing(models)} on {what}, over {over}."

    def name(curve: Curve) -> str:
        parts = [curve.whose] * (len(models) > 1) + [curve.label.name] * (len(names) > 1)
        return " on ".join(parts)

    shifted = [(curve, position) for curve in curves for position in curve.shifts]
    if shifted:
        curve, position = max(shifted, key=lambda each: each[0].prominence(each[1]))
        label = curve.label
        yield about_shift(
            curve.shifts[position], name(curve), label.is_fraction, label.higher_is_better
        )
        yield where
        if len(shifted) > 1:
            yield f"The table has {count(len(shifted) - 1, 'more shift')}."
    kinds = {
        "Dips": [f"{name(curve)} {_places_of_dips(curve)}" for curve in curves if curve.dips],
        "Clearly worse at the end than at the peak": [
            f"{name(c)} (peak {at(c.points[c.peak].place)})" for c in curves if c.peak is not None
        ],
        "Not like for like throughout": [name(curve) for curve in curves if curve.breaks],
        "The score that counts elsewhere is not the last one shown": [
            name(curve) for curve in curves if curve.counting
        ],
    }
    yield from (f"{kind}: {listing(own, MOST_NAMED + 1)}." for kind, own in kinds.items() if own)
    if not shifted and not any(kinds.values()):
        yield f"{_about_no_events(curves)} No change of the test is recorded."


def _about_no_events(curves: Sequence[Curve]) -> str:
    longest = max(len(curve.points) for curve in curves)
    if any(curve.is_by_step for curve in curves):
        is_too_short = longest < LEAST_RESIDUALS + 2
        return "That is too few to look for a dip." if is_too_short else "No dip was found."
    if longest < FEWEST_NIGHTS:
        return f"It takes {FEWEST_NIGHTS} dates on a benchmark to look for a shift."
    return "No dip or shift was found."


def about_other_training_runs(models: Sequence[str]) -> str:
    return f"Logged under the same name, and kept as other training runs: {listing(models)}."


def what_is_left_out(curves: Sequence[Curve]) -> Iterator[str]:
    reasons: Counter[str] = Counter()
    for curve in curves:
        for reason, n in curve.left_out.items():
            reasons[REASONS[reason].format(axis="step" if curve.is_by_step else "date")] += n
    parts = [f"{count(n, 'score')} {reason}" for reason, n in reasons.items() if n]
    if parts:
        yield f"Left out: {'; '.join(parts)}."
    marked = (each.label for each in curves if each.dips or each.peak is not None)
    if losses := sorted({label.name for label in marked if label.higher_is_better is False}):
        yield f"On {listing(losses, 2)} a dip is a jump up, and the peak is the lowest score."
    unjudged = {each.label.name for each in curves if each.label.higher_is_better is None}
    if unjudged:
        yield (
            f"No dip or peak is looked for on {listing(sorted(unjudged), 2)}: set "
            "`higher_is_better` to say which way is better."
        )
