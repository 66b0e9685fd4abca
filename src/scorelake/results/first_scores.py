"""A new model's logs arrive one by one, and until an index ranks it they change only its rows.

The rest of the index tables is then taken over, and the other models' scores are not loaded.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec
import polars as pl

from scorelake.analysis.index.footing import Footing, OfModels, footing_of
from scorelake.analysis.index.leaderboard import IndexScore, Leaderboard, leaderboards_of
from scorelake.analysis.index.ranking import (
    Contribution,
    contributions,
    index_score,
    published_values,
)
from scorelake.errors import SettingsError
from scorelake.lake.cache import CacheSection
from scorelake.lake.draft import Draft
from scorelake.lake.staged import Table
from scorelake.lake.tables import Tables
from scorelake.schemas import fingerprint
from scorelake.sentences.indices import formulas

FOOTING = CacheSection("index footing", Footing)


@dataclass(frozen=True)
class FirstScores:
    models: list[str]
    index_scores: list[IndexScore]
    index_contributions: list[Contribution]
    footing: Footing


def find_first_scores(draft: Draft, tables: Tables, inputs: Sequence[Table]) -> FirstScores | None:
    """None if more than the rows of unranked models may differ from what was published."""
    earlier = _published_footing(draft, tables, inputs)
    if earlier is None:
        return None
    changed = pl.concat(
        draft.changed_rows(table).select("model", "benchmark").drop_nulls()
        for table in inputs
        if table.name in ("runs", "model_scores")
    )
    changed = changed.filter(pl.col("benchmark").is_in(earlier.benchmarks))
    if _were_scored_before(draft.published, changed):
        return None

    models = sorted(set(changed["model"]))
    evidence = OfModels(tables, [*models, *earlier.models])
    boards = leaderboards_of(evidence)
    footing = footing_of(evidence, boards)
    if footing is None or footing.terms != earlier.terms:
        return None
    if any(board.weights(model) for board in boards for model in models):
        return None
    found = FirstScores(models, [], [], footing)
    for board in boards:
        _add_rows(found, board)
    return found


def keep_footing(tables: Tables, inputs: Sequence[Table], footing: Footing | None) -> None:
    if footing:
        tables.cache.keep(FOOTING, "", _stamp(tables, inputs), footing)


def _published_footing(draft: Draft, tables: Tables, inputs: Sequence[Table]) -> Footing | None:
    parent = draft.parent
    if not (draft.is_continuing and parent and parent.contents.indices == tables.indices):
        return None
    stamp = _stamp(tables, (draft.inherited(table.name) for table in inputs))
    return dict(tables.cache.recall(FOOTING, {"": stamp})).get("")


def _stamp(tables: Tables, inputs: Iterable[Table]) -> str:
    declared = msgspec.to_builtins((tables.settings.without_automation(), tables.indices))
    return fingerprint(declared, [table.version for table in inputs])


def _were_scored_before(published: Tables, changed: pl.DataFrame) -> bool:
    with published.lent("changed", model=changed["model"], benchmark=changed["benchmark"]):
        query = "select model from model_scores semi join changed using (model, benchmark) limit 1"
        return bool(published.column(query))


def _add_rows(found: FirstScores, board: Leaderboard) -> None:
    published = {}
    with suppress(SettingsError):  # the finding that says so is taken over
        published = published_values(board)
    models = [model for model in found.models if board.estimates(model)]
    found.index_scores.extend(index_score(board, model, published.get(model)) for model in models)
    found.index_contributions.extend(contributions(board, formulas(board), models))
