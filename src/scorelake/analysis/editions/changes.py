"""Derives `editions` and `edition_changes`: each edition against the one before it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from scorelake.analysis.grouping import grouped
from scorelake.analysis.rows import Edition
from scorelake.analysis.scoring.metrics import differ_beyond_rounding
from scorelake.lake.tables import Tables
from scorelake.lake.views import IS_FRACTION
from scorelake.readers.mappings import known_formats

SHORTEST_ID = 16
"""A shorter model version, such as `v1` or `2026-08`, does not tell which model it is of."""
LISTED = f"""(
    select edition_runs.*, runs.* exclude (run_id, board, source_path, reading_id), metric, value,
        {IS_FRACTION} as is_fraction
    from edition_runs
    inner join runs using (run_id)
    left join (from scores where is_headline) using (run_id)
) where model is not null and benchmark is not null order by board, edition, recency"""
UNSCORED = """
    select board, edition, list(distinct model)
    from (select distinct board, edition, reading_id from edition_runs)
    inner join logged_findings using (reading_id)
    where kind = 'unscored_model' group by all
"""


class Holder(NamedTuple):
    """A name can pass to another model, and a model can get another name."""

    model: str
    version: str | None


@dataclass(slots=True)
class ListedScore:
    board: str
    edition: int
    date: date | None
    source_path: str
    is_order_guessed: bool
    ends_version: bool
    run_id: str
    model: str
    model_version: str | None
    precision: str | None
    benchmark: str
    logged_benchmark: str | None
    benchmark_version: str | None
    setup_id: str
    metric: str | None
    value: float | None
    """None for a run that the settings withdraw, or that is set aside."""
    is_fraction: bool


ByHolder = dict[Holder, list[ListedScore]]


class Listing(NamedTuple):
    """What one edition holds."""

    scores: Sequence[ListedScore]
    unscored_models: Sequence[str] = ()

    def by_holder(self) -> ByHolder:
        scored = {each.model for each in self.scores}
        blank = (Holder(name, None) for name in self.unscored_models if name not in scored)
        found = grouped(self.scores, lambda each: Holder(each.model, each.model_version))
        return found | {holder: [] for holder in blank}


@dataclass(frozen=True, kw_only=True)
class EditionChange:
    board: str
    edition: int
    date: date | None
    change: str
    model: str
    old_source_path: str
    new_source_path: str
    old_model: str | None = None
    benchmark: str | None = None
    benchmark_version: str | None = None
    metric: str | None = None
    old_value: float | None = None
    new_value: float | None = None
    is_fraction: bool | None = None
    old_run_id: str | None = None
    new_run_id: str | None = None


def derive_editions(tables: Tables) -> tuple[list[Edition], list[EditionChange]]:
    editions: list[Edition] = []
    changes: list[EditionChange] = []
    aliases = tables.settings.model_aliases()
    unscored = {
        (board, edition): [aliases.get(model, model) for model in sorted(models)]
        for board, edition, models in tables.execute(UNSCORED).fetchall()
    }
    for listed in grouped(tables.fetch(ListedScore, LISTED), lambda each: each.board).values():
        before: Listing | None = None
        for key, scores in grouped(listed, lambda each: (each.board, each.edition)).items():
            listing = Listing(scores, unscored.get(key, ()))
            own = list(changes_between(before, listing)) if before else None
            editions.append(_edition(listing, own))
            changes += own or []
            before = listing
    return editions, changes


def changes_between(earlier: Listing, later: Listing) -> Iterator[EditionChange]:
    before, after = earlier.scores, later.scores
    olds, news = earlier.by_holder(), later.by_holder()
    formers = _former_holders(list(olds), list(news))
    old_names = {holder.model for holder in olds}
    revised = {score.benchmark for score in before if score.ends_version}

    def change(what: str, model: str) -> EditionChange:
        return EditionChange(
            board=after[0].board,
            edition=after[0].edition,
            date=after[0].date,
            change=what,
            model=model,
            old_source_path=before[0].source_path,
            new_source_path=after[0].source_path,
        )

    kept = set(formers.values())
    yield from (change("removed", holder.model) for holder in olds if holder not in kept)
    for holder, scores in news.items():
        former = formers.get(holder)
        if former is None:
            yield change("added", holder.model)
            if holder.model in old_names and _is_gone(holder.model, olds, news):
                yield change("reassigned", holder.model)
            continue
        if former.model != holder.model:
            yield replace(change("renamed", holder.model), old_model=former.model)
        for what, old, new in _score_changes(olds[former], scores):
            score = new or old
            if score and score.benchmark not in revised:
                yield replace(
                    change(what, holder.model),
                    old_model=former.model,
                    benchmark=score.benchmark,
                    benchmark_version=score.benchmark_version,
                    metric=score.metric,
                    is_fraction=all(each.is_fraction for each in (old, new) if each),
                    old_value=old.value if old else None,
                    new_value=new.value if new else None,
                    old_run_id=old.run_id if old else None,
                    new_run_id=new.run_id if new else None,
                )


def _is_gone(name: str, olds: ByHolder, news: ByHolder) -> bool:
    """Whether the name no longer stands for anything that it stood for."""
    return not any(holder in news for holder in olds if holder.model == name)


def _former_holders(olds: list[Holder], news: list[Holder]) -> dict[Holder, Holder]:
    """By name and version; else by an id; else by name, where one side gives no version."""
    formers = {holder: holder for holder in set(olds).intersection(news)}

    def pair_up(by: str) -> Iterator[tuple[Holder, Holder]]:
        taken = set(formers.values())
        left = grouped((each for each in olds if each not in taken), lambda e: getattr(e, by))
        come = grouped((each for each in news if each not in formers), lambda e: getattr(e, by))
        for key in left.keys() & come.keys():
            if len(left[key]) == len(come[key]) == 1:
                yield come[key][0], left[key][0]

    formers |= {
        new: old for new, old in pair_up("version") if len(new.version or "") >= SHORTEST_ID
    }
    formers |= {new: old for new, old in pair_up("model") if not (new.version and old.version)}
    return formers


def _score_changes(
    before: list[ListedScore], after: list[ListedScore]
) -> Iterator[tuple[str, ListedScore | None, ListedScore | None]]:
    """Of one model. Rows that are alike pair by their figures first, and then in order."""
    olds, news = (
        grouped(scores, lambda each: (each.benchmark, each.setup_id, each.precision))
        for scores in (before, after)
    )
    for key in {**olds, **news}:
        gone, come = [], list(news.get(key, []))
        for each in olds.get(key, []):
            if same := next((other for other in come if _agree(each, other)), None):
                come.remove(same)
            else:
                gone.append(each)
        for old, new in zip_longest(gone, come):
            if any(score and score.value is None for score in (old, new)):
                continue
            if old and new and old.metric == new.metric:
                yield "restated", old, new
                continue
            if old:
                yield "withdrawn", old, None
            if new:
                yield "scored", None, new


def _agree(old: ListedScore, new: ListedScore) -> bool:
    if old.value is None or new.value is None:
        return old.run_id == new.run_id
    return old.metric == new.metric and not differ_beyond_rounding(old.value, new.value)


def _edition(listing: Listing, changes: list[EditionChange] | None) -> Edition:
    scores = listing.scores
    first, counts = scores[0], Counter(each.change for each in changes or ())
    published = {each.index for each in known_formats().values() if each.index}
    indices = (each.benchmark for each in scores if each.logged_benchmark in published)

    def n_of(change: str) -> int | None:
        return None if changes is None else counts[change]

    return Edition(
        board=first.board,
        edition=first.edition,
        date=first.date,
        source_path=first.source_path,
        is_order_guessed=first.is_order_guessed,
        published_index=next(indices, None),
        n_models=len({holder.model for holder in listing.by_holder()}),
        n_added=n_of("added"),
        n_removed=n_of("removed"),
        n_renamed=n_of("renamed"),
        n_restated=n_of("restated"),
        n_withdrawn=n_of("withdrawn"),
    )
