"""The curves that a person means by a model, and a benchmark, all of them, or an index."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from scorelake.analysis.compare.sides import Scope, Subject, with_metric
from scorelake.analysis.evidence import OF_RUNS, Evidence, run_scores
from scorelake.analysis.grouping import grouped
from scorelake.analysis.names import known_benchmark
from scorelake.analysis.rows import ModelScore
from scorelake.analysis.scoring.pooling import pool_again
from scorelake.analysis.trends.curves import Curve, Label, Reason, curve_of
from scorelake.analysis.trends.points import (
    Place,
    PlaceOf,
    Point,
    day_of,
    line_up,
    n_items_tried,
    step_of,
)
from scorelake.errors import QueryError
from scorelake.stats.nights import FEWEST_NIGHTS
from scorelake.wording import listing

EDITION_DAYS = """
    with last_of_day as (select board, max(edition) as edition from editions group by board, date)
    select run_id, list(distinct date::timestamp) filter (last_of_day.edition is not null)
    from edition_runs left join last_of_day using (board, edition)
    where date is not null and run_id in (select unnest($run_ids::varchar[]))
    group by run_id
"""


def follow(evidence: Evidence, subject: Subject, scope: Scope) -> list[Curve]:
    """By step where there are several, and else by date. A group stands for its members."""
    if scope.index and (scope.benchmark or scope.metric):
        raise QueryError("An index has its own benchmarks and metrics.", fix="Leave one out.")
    benchmark = scope.benchmark and known_benchmark(evidence.tables, scope.benchmark)
    scores, place_of = _scores_of(evidence, subject, scope, [benchmark] if benchmark else None)
    if scope.index:
        found = [_on_index(evidence, scope.index, scores, place_of)] if scores else []
    else:
        found = list(_on_benchmarks(evidence, subject, scope, scores, place_of))
    if not any(found):
        raise _nothing_to_follow(subject, scope, scores)
    return list(filter(None, found))


def _on_benchmarks(
    evidence: Evidence, subject: Subject, scope: Scope, scores: list[ModelScore], place_of: PlaceOf
) -> Iterator[Curve | None]:
    """One on which no checkpoint ran is followed by date, as is one that now runs nightly."""
    by_benchmark = grouped(scores, lambda score: score.benchmark)
    axes = dict.fromkeys(by_benchmark, place_of)
    finished = sorted({score.benchmark for score in scores if score.step is None})
    if place_of is step_of and finished:
        wanted, named = _wanted(subject, scope, finished)
        runs = run_scores(evidence.tables, wanted, **named)
        for name, own in grouped(runs, lambda run: run.benchmark).items():
            nights = {day_of(run) for run in own if run.step is None} - {None}
            if len(nights) >= FEWEST_NIGHTS or all(run.step is None for run in own):
                by_benchmark[name] = list(_on_the_days_of_editions(evidence, own))
                axes[name] = day_of
    counting = _counting(evidence, subject)
    for name, own in sorted(by_benchmark.items()):
        if own and own[0].parent_group not in by_benchmark:
            curve = _on_benchmark(with_metric(own, scope.metric), axes[name])
            yield curve and _with_counting(curve, counting.get(name))


def _counting(evidence: Evidence, subject: Subject) -> dict[str, ModelScore]:
    """By benchmark, the score on the newest revision that the model ran."""
    if subject.model is None or subject.step is not None:
        return {}
    chosen = "model_scores where model = $model and is_headline and is_chosen"
    scores = evidence.tables.fetch(ModelScore, chosen, model=subject.model)
    scores.sort(key=lambda score: evidence.standing(evidence.revisions[score.revision_id]))
    return {score.benchmark: score for score in scores}


def _with_counting(curve: Curve, counting: ModelScore | None) -> Curve:
    (last,) = curve.points[-1].scores
    if counting is None or not last.is_headline or set(last.run_ids) & set(counting.run_ids):
        return curve
    return replace(curve, counting=counting)


def _wanted(
    subject: Subject, scope: Scope, benchmarks: list[str] | None
) -> tuple[str, dict[str, object]]:
    """A condition on scores, and its parameters."""
    wanted = f"""
        (model = $model or {OF_RUNS})
        and coalesce(list_contains($benchmarks::varchar[], benchmark), true)
        and (is_headline or $any_metric)
    """
    named: dict[str, object] = {
        "model": subject.model,
        "run_ids": list(subject.run_ids),
        "benchmarks": benchmarks,
        "any_metric": bool(scope.metric or scope.index),
    }
    return wanted, named


def _scores_of(
    evidence: Evidence, subject: Subject, scope: Scope, benchmarks: list[str] | None
) -> tuple[list[ModelScore], PlaceOf]:
    """The repeats of a checkpoint are pooled as they are elsewhere. Nights are kept apart."""
    wanted, named = _wanted(subject, scope, benchmarks)
    if subject.step is not None:
        own = run_scores(evidence.tables, f"{wanted} and step = $step", step=subject.step, **named)
        if len({day_of(run) for run in own}) >= FEWEST_NIGHTS:
            return own, day_of
        wanted, named["step"] = f"{wanted} and step <= $step", subject.step
    if subject.model:
        pooled = evidence.tables.fetch(ModelScore, f"model_scores where {wanted}", **named)
        if _has_steps(pooled):
            return pooled, step_of
    runs = run_scores(evidence.tables, wanted, **named)
    if _has_steps(runs):
        return pool_again(evidence, runs), step_of
    return list(_on_the_days_of_editions(evidence, runs)), day_of


def _on_the_days_of_editions(evidence: Evidence, runs: list[ModelScore]) -> Iterator[ModelScore]:
    """A board's row may keep a date of its own through many editions, and be restated under it."""
    found = evidence.tables.execute(EDITION_DAYS, {"run_ids": [run.run_ids[0] for run in runs]})
    days: dict[str, list[datetime] | None] = dict(found.fetchall())
    for run in runs:
        if run.run_ids[0] in days:
            yield from (replace(run, started_at=day) for day in days[run.run_ids[0]] or ())
        else:
            yield run


def _has_steps(scores: Sequence[ModelScore]) -> bool:
    steps = {score.step for score in scores} - {None}
    return len(steps) > 1 or (bool(steps) and not any(map(day_of, scores)))


def _points(scores: list[ModelScore], place_of: PlaceOf) -> tuple[list[Point], Counter[Reason]]:
    """A run that was cut short is no point, unless most of the runs have as few items."""
    regular = [score for score in scores if not score.is_experiment] or scores
    regular = [score for score in regular if not score.is_adaptive] or regular
    if place_of is day_of:  # the date of an evaluation says nothing of how far training had got
        furthest = max((score.progress for score in regular), default=None)
        regular = [score for score in regular if score.progress == furthest]
    kept: list[ModelScore] = []
    for own in grouped(regular, lambda score: score.revision_id).values():
        sizes = Counter(map(n_items_tried, own))
        most = max(sizes.values())
        kept += (each for each in own if not each.is_partial or sizes[n_items_tried(each)] == most)
    points, others = line_up(kept, place_of)
    left_out: Counter[Reason] = Counter(
        "unplaced" if place_of(each) is None else "unlike" for each in others
    )
    left_out["unlike"] += len(scores) - len(regular)
    left_out["partial"] += len(regular) - len(kept)
    return points, +left_out


def _on_benchmark(scores: list[ModelScore], place_of: PlaceOf) -> Curve | None:
    points, left_out = _points(scores, place_of)
    if not points:
        return None
    last = points[-1].scores[0]
    label = Label(
        model=last.model,
        name=last.benchmark,
        metric=last.metric,
        is_fraction=all(point.scores[0].is_fraction for point in points),
        higher_is_better=last.higher_is_better,
    )
    return curve_of(label, points, left_out)


def _on_index(
    evidence: Evidence, index: str, scores: list[ModelScore], place_of: PlaceOf
) -> Curve | None:
    """Each step or day enters the index as a model would, on the scales that it has now."""
    from scorelake.analysis.index.columns import on_leaf
    from scorelake.analysis.index.definitions import find_index
    from scorelake.analysis.index.leaderboard import leaderboard_of

    board = leaderboard_of(evidence, find_index(evidence.tables, index))
    by_benchmark = grouped(scores, lambda score: score.benchmark)
    left_out: Counter[Reason] = Counter()
    columns, places = {}, set[Place]()
    for name in board.nominal_weights:
        column = board.columns[name]
        own = by_benchmark.get(column.leaf.benchmark, [])
        points, reasons = _points(on_leaf(column.leaf, own), place_of)
        on_other_revisions = (s for s in own if s.revision_id != column.leaf.revision.revision_id)
        reasons["unlike"] += sum(each.is_headline for each in on_other_revisions)
        left_out += reasons
        places.update(point.place for point in points)
        columns[name] = replace(column, scores={str(e.place): e.scores[0] for e in points})
    values = board.varied(columns=columns).values

    def index_points() -> Iterator[Point]:
        for place in sorted(places):
            behind = [e.scores[str(place)] for e in columns.values() if str(place) in e.scores]
            if value := values.get(str(place)):
                yield Point(place, value.value, value.se, value.low, value.high, behind)
            else:
                left_out["incomplete"] += len(behind)

    label = Label(
        model=scores[0].model,
        name=board.definition.label,
        metric=None,
        is_fraction=board.is_fraction,
        higher_is_better=True,
    )
    points = list(index_points())
    return curve_of(label, points, left_out) if points else None


def _nothing_to_follow(subject: Subject, scope: Scope, scores: Sequence[ModelScore]) -> QueryError:
    if scores and all(day_of(each) is None and each.step is None for each in scores):
        return QueryError(
            f"No run of {subject.typed} has a step or a date.",
            fix="Give one with `from_path` or `set:` in the settings, or in a column of the table.",
        )
    if scores and scope.index:
        what = f"At no step or date has {subject.typed} all that {scope.index} needs."
        return QueryError(what, fix="Leave out --index to follow each benchmark.")
    if scores and scope.metric:
        metrics = listing(sorted({score.metric for score in scores}), 12)
        what = f"{subject.typed} has no score with the metric {scope.metric!r}."
        return QueryError(what, fix=f"It has {metrics}.")
    return QueryError(f"{subject.typed} has no score on {scope.benchmark or 'any benchmark'}.")
