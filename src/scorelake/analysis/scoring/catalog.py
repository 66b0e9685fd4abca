"""The current runs, with the settings applied: aliases resolved and gaps filled by `set:`."""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import msgspec

from scorelake.analysis.queries import query
from scorelake.lake.settings import BenchmarkSettings, Settings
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


@dataclass
class _Stored:
    run_id: str
    reading_id: str
    reader: str
    source_path: str
    snapshot_number: int
    reader_version: int
    source_sha256: str
    read_in: int
    supplied: str
    n_attempts: int
    n_items: int
    item_set_hash: str | None
    run: str


@dataclass(frozen=True)
class Description:
    """A run's metadata with the settings applied. Runs that are described alike share one."""

    metadata: Metadata
    """What is known: placeholders are null, and supplied values fill the gaps."""
    supplied: frozenset[str]
    overruled: frozenset[str]
    of_model: frozenset[str]

    @cached_property
    def setup(self) -> dict[str, str]:
        of_model = self.of_model - self.supplied
        values = {name: getattr(self.metadata, name) for name in SETUP_FIELDS}
        return {name: value for name, value in values.items() if value and name not in of_model}

    @cached_property
    def setup_id(self) -> str:
        return fingerprint(self.setup)


@dataclass(kw_only=True)
class Run:
    run_id: str
    logged: LoggedRun
    model: str | None
    benchmark: str | None
    metadata: Metadata
    supplied: frozenset[str]
    overruled: frozenset[str]
    """Fields that `set:` gives and the log gives otherwise. The log wins."""
    setup: dict[str, str]
    setup_id: str
    started_at: datetime | None
    reading_id: str
    reader: str
    reader_version: int
    source_path: str
    source_sha256: str
    snapshot_number: int
    """When its file got its content."""
    read_in: int
    n_attempts: int
    n_items: int
    item_set_hash: str | None

    @property
    def is_from_table(self) -> bool:
        return self.reader == TABLE_READER

    @property
    def age(self) -> tuple[datetime, int, str, str]:
        """Later runs are greater. Without dates, that is the later build and then the file name."""
        return self.started_at or datetime.min, self.snapshot_number, self.source_path, self.run_id


def current_runs(tables: Tables) -> list[Run]:
    return tables.once(_current_runs, of=("source_files", "logged_runs"))


def _current_runs(tables: Tables) -> list[Run]:
    resolver = _Resolver(tables.settings)
    return [resolver.resolve(each) for each in tables.fetch(_Stored, f"({query('current_runs')})")]


class _Resolver:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._models, self._benchmarks = settings.model_aliases(), settings.benchmark_aliases()
        self._decoder = msgspec.json.Decoder(LoggedRun)
        self._descriptions: dict[object, Description] = {}

    def resolve(self, stored: _Stored) -> Run:
        logged = self._decoder.decode(stored.run)
        offered: dict[str, str] = json.loads(stored.supplied)
        model = logged.model or offered.get("model")
        benchmark = logged.benchmark or offered.get("benchmark")
        benchmark = benchmark and self._benchmarks.get(benchmark, benchmark)
        as_logged = logged.metadata, tuple(logged.defaulted), tuple(logged.of_model)
        alike = as_logged, stored.supplied, benchmark
        description = self._descriptions.get(alike)
        if description is None:
            declared = self._settings.benchmark(benchmark or "")
            description = self._descriptions[alike] = _describe(logged, offered, declared)
        names = {"model": logged.model, "benchmark": logged.benchmark}
        renamed = {key for key, name in names.items() if name and offered.get(key, name) != name}
        return Run(
            run_id=stored.run_id,
            logged=logged,
            model=model and self._models.get(model, model),
            benchmark=benchmark,
            metadata=description.metadata,
            supplied=description.supplied,
            overruled=description.overruled | renamed,
            setup=description.setup,
            setup_id=description.setup_id,
            started_at=logged.started_at or time_from_iso(offered.get("date")),
            reading_id=stored.reading_id,
            reader=stored.reader,
            reader_version=stored.reader_version,
            source_path=stored.source_path,
            source_sha256=stored.source_sha256,
            snapshot_number=stored.snapshot_number,
            read_in=stored.read_in,
            n_attempts=stored.n_attempts,
            n_items=stored.n_items,
            item_set_hash=stored.item_set_hash,
        )


def _describe(
    logged: LoggedRun, offered: dict[str, str], declared: BenchmarkSettings
) -> Description:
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
    return Description(
        Metadata(**values), frozenset(supplied), frozenset(overruled), frozenset(logged.of_model)
    )


def _known(text: str | None) -> str | None:
    return None if text is None or text.strip().lower() in UNKNOWN_WORDS else text
