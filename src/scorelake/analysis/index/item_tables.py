"""A component's item scores, as one matrix for each set of models that answered the same items."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.columns import Column
from scorelake.lake.cache import Shelf
from scorelake.schemas import fingerprint
from scorelake.stats.ranks import ItemTable


@dataclass(frozen=True)
class _Matrix:
    models: list[str]
    scores: bytes
    clusters: bytes | None


MATRICES = Shelf("item matrices", list[_Matrix])


def item_tables(evidence: Evidence, column: Column, models: Sequence[str]) -> Iterator[ItemTable]:
    """Of these models, which are known by their positions."""
    leaf, names = column.leaf, sorted(column.scores)
    slot = fingerprint(leaf.revision.revision_id, leaf.metric, leaf.track)
    stamp = fingerprint(names, evidence.stamp(column.scores[name] for name in names))
    matrices = evidence.tables.cache.one(MATRICES, slot, stamp, lambda: _matrices(evidence, column))
    for matrix in matrices:
        rows = {model: row for row, model in enumerate(matrix.models)}
        positions = [at for at, model in enumerate(models) if model in rows]
        if len(positions) > 1:
            scores = np.frombuffer(matrix.scores).reshape(len(rows), -1)
            yield ItemTable(
                models=np.array(positions),
                scores=scores[[rows[models[at]] for at in positions]],
                clusters=np.frombuffer(matrix.clusters, np.int64) if matrix.clusters else None,
            )


def _matrices(evidence: Evidence, column: Column) -> list[_Matrix]:
    evidence.load_parts(column.scores.values())
    alike, clusters = defaultdict(list), {}
    for model, score in sorted(column.scores.items()):
        parts = evidence.parts(score)
        if len(parts) == 1:
            items = parts[0].items.scored(score.failure_value)
            item_set = items.item.tobytes()
            alike[item_set].append((model, items.values(score.failure_value).tobytes()))
            if item_set not in clusters and (codes := items.cluster_codes()) is not None:
                clusters[item_set] = codes.tobytes()
    evidence.forget_items()
    return [
        _Matrix(
            models=[model for model, _ in rows],
            scores=b"".join(values for _, values in rows),
            clusters=clusters.get(item_set),
        )
        for item_set, rows in alike.items()
        if len(rows) > 1
    ]
