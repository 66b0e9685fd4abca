"""Gathers a table's entries into runs, and settles each benchmark's scale."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from msgspec import structs

from scorelake.errors import LogError
from scorelake.readers.formats.score_table.layout import Entry
from scorelake.readers.formats.score_table.numbers import Number
from scorelake.readers.formats.score_table.setting_columns import PREFIX, role_of
from scorelake.readers.formats.score_table.terms import Terms, by_pattern
from scorelake.readers.formats.score_table.wordings import (
    are_prompts_sent,
    by_wording,
    doubtful_wordings,
    prompt_of,
    with_own_ids,
)
from scorelake.readers.headings import names_an_expense
from scorelake.readers.own_records import (
    item_hash_of,
    pairing_hash_of,
    settings_of,
    with_first_as_headline,
)
from scorelake.readers.roles import Role
from scorelake.readers.text_hashes import trimmed_hash
from scorelake.schemas import (
    MODEL_FIELDS,
    SETUP_FIELDS,
    Attempt,
    AttemptText,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    Outcome,
    fingerprint,
    hash_text,
)

RUN_FIELDS = (*MODEL_FIELDS, *SETUP_FIELDS, "benchmark_version", "scoring_method", "scorer_version")
"""Rows that differ in these are different runs. Other fields, such as a seed, may vary by item."""
TASK_FIELDS = ("task_set", "prompt")
"""These may vary by item, but one item under two of them is in two runs."""
LEAST_LIKELY_POINTS = 0.1
"""A standard error of fewer points would take some 200,000 items."""


@dataclass(frozen=True)
class Scale:
    is_fraction: bool
    is_percent: bool = False
    is_declared: bool = False
    lowest: float = 0.0
    out_of: float = 1.0

    def apply(self, number: Number | None) -> float | None:
        if number is None:
            return None
        if number.is_percent or self.is_percent or self.out_of == 100:
            return number.hundredth()
        return number.value / self.out_of


Scales = dict[tuple[str, str], Scale]


def runs_from(entries: list[Entry], terms: Terms) -> Iterator[LoggedRun | Finding]:
    by_series = defaultdict(list)
    by_run = defaultdict(list)
    for entry in entries:
        by_series[entry.benchmark, entry.metric].append(entry)
        identity = tuple(pair for pair in entry.metadata if pair[0] in RUN_FIELDS)
        by_run[entry.model, entry.benchmark, identity].append(entry)
    scales = {series: _scale(found, terms) for series, found in by_series.items()}
    for alike in by_run.values():
        groups = [
            with_own_ids(run_entries)
            for same_settings in _by_settings(alike)
            for same_day in _separate_runs(same_settings)
            for run_entries in by_wording(same_day)
            if any(entry.score or entry.item for entry in run_entries)
        ]
        runs = _with_distinct_ids([_run(each, scales, terms) for each in groups])
        for run, run_entries in zip(runs, groups, strict=True):
            yield run
            yield from doubtful_wordings(run_entries, run.run_id)


def doubtful_scales(entries: list[Entry], terms: Terms) -> Iterator[Finding]:
    """Beside totals that end in %, a bare 0.8 may be 0.8% with its sign left off."""
    totals = defaultdict(list)
    for entry in entries:
        if entry.score and entry.is_score and not entry.item:
            totals[entry.benchmark].append(entry.score)
    signed = {name for name, scores in totals.items() if any(each.is_percent for each in scores)}
    small = [
        name
        for name, scores in totals.items()
        if name not in signed and 0 < max(each.value for each in scores) <= 1
    ]
    if signed and small and terms.scale is None:
        yield Finding(
            kind="unknown_scale",
            message=f"Other scores end in %, but the scores on {', '.join(small)} are read as "
            "fractions, so a bare 0.8 means 80%. Add the % sign, or give the source "
            "`scale: percent` or `scale: fraction`.",
        )


def _scale(entries: list[Entry], terms: Terms) -> Scale:
    if declared := by_pattern(terms.ranges, entries[0].metric, entries[0].benchmark):
        low, high = declared
        return Scale(is_fraction=True, is_declared=True, lowest=low / high, out_of=high)
    scored = [(entry, entry.score) for entry in entries if entry.score]
    bare = [(entry, score.value) for entry, score in scored if not score.is_percent]
    if not entries[0].is_score:
        return Scale(is_fraction=False)
    if terms.scale == "percent" and _are_percentages([value for _, value in bare]):
        return Scale(is_fraction=True, is_percent=True, is_declared=True)
    outside = [(entry, value) for entry, value in bare if not 0 <= value <= 1]
    if outside and len(bare) < len(scored):
        entry, value = outside[0]
        raise LogError(
            f"line {entry.line}: {entry.benchmark} is {value:g}, while other rows end in %.",
            fix="Add the % sign, or give this source `scale: percent`.",
        )
    is_declared = terms.scale == "fraction"
    return Scale(is_fraction=is_declared or not outside, is_declared=is_declared)


def _are_percentages(values: list[float]) -> bool:
    """A column of ratings beside the percentages is none, but one slip of 712 for 71.2 is."""
    return sum(value > 100 for value in values) * 2 <= len(values)


def _by_settings(entries: list[Entry]) -> list[list[Entry]]:
    """A setting that each item has one value of, such as a budget by task, separates no runs."""
    if not any(map(_conditions, entries)):
        return [entries]
    first_seen: dict[tuple[str | None, str], set[tuple[str, str]]] = {}
    varied = set()
    for entry in entries:
        first = first_seen.setdefault((entry.item, entry.metric), set(_conditions(entry)))
        varied |= {name for name, _ in first.symmetric_difference(_conditions(entry))}
    telling = {name for name in varied if role_of(name) is not Role.HARMLESS}
    if "prompt" in telling and are_prompts_sent(entries):
        telling.remove("prompt")
    groups = defaultdict(list)
    for entry in entries:
        groups[tuple(pair for pair in _conditions(entry) if pair[0] in telling)].append(entry)
    return list(groups.values())


def _conditions(entry: Entry) -> list[tuple[str, str]]:
    return [*entry.settings, *(pair for pair in entry.metadata if pair[0] in TASK_FIELDS)]


def _with_distinct_ids(runs: list[LoggedRun]) -> Iterator[LoggedRun]:
    """Stored ids do not rest on columns such as `temperature`, so only a clash brings them in."""
    first_with_id: dict[str, LoggedRun] = {}
    for run in runs:
        first = first_with_id.setdefault(run.run_id, run)
        if first.settings != run.settings:
            run = replace(run, run_id=fingerprint(run.run_id, run.settings))
            first = first_with_id.setdefault(run.run_id, run)
        if first is not run and _prompts(first) != _prompts(run):
            run = replace(run, run_id=fingerprint(run.run_id, _prompts(run)))
        yield run


def _prompts(run: LoggedRun) -> list[str | None]:
    return [attempt.prompt_hash for attempt in run.attempts]


def _separate_runs(entries: list[Entry]) -> list[list[Entry]]:
    """Tells apart the runs of one model, benchmark and set-up."""
    items = {entry.item for entry in entries if entry.item}
    by_date = defaultdict(list)
    for entry in entries:
        by_date[entry.date].append(entry)
    if items:
        # A date that covers only a few items is when those were asked, and not a run of its own.
        sizes = (len({entry.item for entry in dated}) for dated in by_date.values())
        return list(by_date.values()) if min(sizes) * 2 > len(items) else [entries]
    runs = defaultdict(list)
    times_seen: Counter[object] = Counter()
    for entry in entries:
        times_seen[entry.date, entry.metadata, entry.metric] += 1
        repeat = times_seen[entry.date, entry.metadata, entry.metric]
        runs[entry.date, entry.metadata, repeat].append(entry)
    return list(runs.values())


def _run(entries: list[Entry], scales: Scales, terms: Terms) -> LoggedRun:
    first = entries[0]
    shared = set(first.metadata).intersection(*(entry.metadata for entry in entries))
    metadata = Metadata(**dict(shared))
    stated = [pair for pair in first.settings if all(pair in each.settings for each in entries)]
    of_items = [entry for entry in entries if entry.item]
    attempts = _attempts(of_items, scales) if of_items else []
    totals = {entry.metric: entry for entry in entries if not entry.item and entry.score}
    names = dict.fromkeys(entry.metric for entry in entries if entry.item or entry.score)
    metrics = [
        _metric(name, scales[first.benchmark, name], totals.get(name), terms) for name in names
    ]
    started_at = min((entry.date for entry in entries if entry.date), default=None)
    n_planned = next((entry.n for entry in totals.values() if entry.n), None)
    tries = [(each.item_id, each.item_hash, each.metric, each.value) for each in attempts]
    # An unchanged score in a later release is a run of its own, so the settings take part.
    content = (sorted(shared), started_at, n_planned, _values(metrics), tries, terms.supplied)
    declared = sorted(pair for pair in stated if pair[0].startswith(PREFIX))
    own = {name.removeprefix(PREFIX): text for name, text in stated}
    return LoggedRun(
        run_id=fingerprint("table", first.model, first.benchmark, *content, *declared),
        model=first.model,
        benchmark=first.benchmark,
        metadata=metadata,
        metrics=with_first_as_headline(metrics),
        attempts=attempts,
        started_at=started_at,
        n_planned=n_planned,
        settings=settings_of(metadata, own),
        board=terms.board,
        model_facts={name: text for entry in entries for name, text in entry.facts} or None,
    )


def _metric(name: str, scale: Scale, total: Entry | None, terms: Terms) -> LoggedMetric:
    low, high = map(scale.apply, total.interval if total and total.interval else (None, None))
    is_expense = total and not total.is_score and names_an_expense(total.benchmark)
    return LoggedMetric(
        metric=name,
        reported_value=scale.apply(total.score) if total else None,
        reported_se=scale.apply(_stderr(total, scale)) if total else None,
        range_low=scale.lowest if scale.is_fraction else None,
        range_high=1.0 if scale.is_fraction else None,
        higher_is_better=False if is_expense else by_pattern(terms.higher_is_better, name),
        reported_interval=None if low is None or high is None else (low, high),
    )


def _stderr(total: Entry, scale: Scale) -> Number | None:
    """Beside 71.5%, a bare 1.2 is in points. A bare 0.012 could be either."""
    stderr = total.stderr
    if stderr and stderr.value < 0:
        raise LogError(f"line {total.line}: stderr is {stderr.value:g}, which is below zero.")
    if not (stderr and total.score and total.score.is_percent) or stderr.is_percent:
        return stderr
    if 0 < stderr.value < LEAST_LIKELY_POINTS and not scale.is_declared:
        raise LogError(
            f"line {total.line}: stderr is {stderr.value:g} beside a score in %, "
            "so it could be a fraction or points.",
            fix="Add a % sign, or give this source `scale: fraction` or `scale: percent`.",
        )
    return stderr if scale.is_declared else Number(stderr.value, is_percent=True)


def _values(metrics: Iterable[LoggedMetric]) -> list[tuple[str, float | None, float | None]]:
    return sorted((each.metric, each.reported_value, each.reported_se) for each in metrics)


def _attempts(entries: list[Entry], scales: Scales) -> list[Attempt]:
    """Attempts are numbered from 1, in the order of their labels and then of their rows."""
    attempts = []
    times_seen: Counter[tuple[str | None, str]] = Counter()
    in_order = sorted(entries, key=lambda e: (e.item, e.metric, (e.attempt or "").zfill(12)))
    for entry, prompt_hash in zip(in_order, _prompt_hashes(in_order), strict=True):
        times_seen[entry.item, entry.metric] += 1
        value = scales[entry.benchmark, entry.metric].apply(entry.score)
        input_hash, target_hash = _hash(entry.input), _hash(entry.target)
        pairing = pairing_hash_of(entry.input, entry.target)
        attempts.append(
            Attempt(
                item_id=str(entry.item),
                metric=entry.metric,
                value=value,
                outcome=entry.outcome or (Outcome.UNPARSED if value is None else Outcome.SCORED),
                attempt=times_seen[entry.item, entry.metric],
                item_hash=input_hash and item_hash_of(input_hash, target_hash),
                input_hash=input_hash,
                target_hash=target_hash,
                output_hash=_hash(entry.output),
                trimmed_hash=trimmed_hash(entry.output, hash_text),
                cluster=_hash(entry.cluster),
                item_date=entry.item_date,
                prompt_hash=prompt_hash,
                bare_hash=pairing,
                posed_hash=pairing,
                fields=entry.fields,
                cost_usd=entry.spending.cost_usd,
                seconds=entry.spending.seconds,
                input_tokens=entry.spending.input_tokens,
                output_tokens=entry.spending.output_tokens,
                is_declined=entry.is_declined,
                text=_with_question(entry) if prompt_hash else entry.text,
            )
        )
    return attempts


def _with_question(entry: Entry) -> AttemptText | None:
    """Without an `input`, the prompt that was sent is all that there is of the question."""
    if entry.text is None or entry.input:
        return entry.text
    return structs.replace(entry.text, question=prompt_of(entry))


def _prompt_hashes(entries: list[Entry]) -> list[str | None]:
    """A prompt that differs between an item's attempts says nothing about another run."""
    if not are_prompts_sent(entries):
        return [None] * len(entries)
    by_item = defaultdict(set)
    for entry in entries:
        by_item[entry.item].add(prompt_of(entry))
    return [_hash(prompt_of(each)) if len(by_item[each.item]) == 1 else None for each in entries]


def _hash(text: str | None) -> str | None:
    return None if text is None else hash_text(text)
