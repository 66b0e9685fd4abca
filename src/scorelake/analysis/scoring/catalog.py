"""The current runs, with the settings applied: aliases resolved and gaps filled by `set:`."""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import msgspec

from scorelake.analysis.queries import query
from scorelake.lake.settings import Settings
from scorelake.lake.tables import Tables
from scorelake.readers.values import time_from_iso
from scorelake.schemas import (
    METADATA_FIELDS,
    SETUP_FIELDS,
    UNKNOWN_WORDS,
    LoggedRun,
    Metadata,
    fingerprint,
)

PUBLIC_SHARES = {"public": "1", "private": "0"}
TABLE_READER = "table"


@dataclass(frozen=True)
class _Stored:
    run_id: str
    reading_id: str
    reader: str
    source_path: str
    snapshot_number: int
    supplied: str
    n_attempts: int
    n_items: int
    item_set_hash: str | None
    run: str


@dataclass(frozen=True, kw_only=True)
class Run:
    run_id: str
    logged: LoggedRun
    model: str | None
    benchmark: str | None
    metadata: Metadata
    """What is known: placeholders are null, and supplied values fill the gaps."""
    supplied: frozenset[str]
    overruled: frozenset[str]
    """Fields that `set:` gives and the log gives otherwise. The log wins."""
    started_at: datetime | None
    reading_id: str
    reader: str
    source_path: str
    snapshot_number: int
    n_attempts: int
    n_items: int
    item_set_hash: str | None

    @cached_property
    def setup(self) -> dict[str, str]:
        of_model = set(self.logged.of_model) - self.supplied
        values = {name: getattr(self.metadata, name) for name in SETUP_FIELDS}
        return {name: value for name, value in values.items() if value and name not in of_model}

    @property
    def setup_id(self) -> str:
        return fingerprint(self.setup)

    @property
    def is_from_table(self) -> bool:
        return self.reader == TABLE_READER

    @property
    def age(self) -> tuple[datetime, int, str, str]:
        """Later runs are greater. Without dates, that is the later build and then the file name."""
        return self.started_at or datetime.min, self.snapshot_number, self.source_path, self.run_id


def current_runs(tables: Tables) -> list[Run]:
    settings = tables.settings
    models, benchmarks = settings.model_aliases(), settings.benchmark_aliases()
    decoder = msgspec.json.Decoder(LoggedRun)
    return [
        _resolve(stored, decoder.decode(stored.run), settings, models, benchmarks)
        for stored in tables.fetch(_Stored, f"({query('current_runs')})")
    ]


def _resolve(
    stored: _Stored,
    logged: LoggedRun,
    settings: Settings,
    models: dict[str, str],
    benchmarks: dict[str, str],
) -> Run:
    offered: dict[str, str] = json.loads(stored.supplied)
    model = logged.model or offered.get("model")
    benchmark = logged.benchmark or offered.get("benchmark")
    benchmark = benchmark and benchmarks.get(benchmark, benchmark)
    declared = settings.benchmark(benchmark or "")
    of_benchmark = {
        "task_category": declared.category,
        "public_share": PUBLIC_SHARES.get(declared.visibility or ""),
    }

    values, supplied, overruled = {}, set(), set()
    for name in METADATA_FIELDS:
        value = _known(getattr(logged.metadata, name))
        offer = _known(offered.get(name)) or of_benchmark.get(name)
        if offer and (value is None or name in logged.defaulted):
            value = offer
            supplied.add(name)
        elif offer and offer != value and name in offered:
            overruled.add(name)
        values[name] = value.lower() if value and name == "track" else value
    names = {"model": logged.model, "benchmark": logged.benchmark}
    overruled |= {key for key, name in names.items() if name and offered.get(key, name) != name}
    return Run(
        run_id=stored.run_id,
        logged=logged,
        model=model and models.get(model, model),
        benchmark=benchmark,
        metadata=Metadata(**values),
        supplied=frozenset(supplied),
        overruled=frozenset(overruled),
        started_at=logged.started_at or time_from_iso(offered.get("date")),
        reading_id=stored.reading_id,
        reader=stored.reader,
        source_path=stored.source_path,
        snapshot_number=stored.snapshot_number,
        n_attempts=stored.n_attempts,
        n_items=stored.n_items,
        item_set_hash=stored.item_set_hash,
    )


def _known(text: str | None) -> str | None:
    return None if text is None or text.strip().lower() in UNKNOWN_WORDS else text
