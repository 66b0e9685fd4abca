"""The current runs with their records, in which `set:` has filled the gaps."""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec
import polars as pl

from scorelake.analysis.configuration import CHAT_TEMPLATE, Configuration
from scorelake.analysis.scoring.checkpoints import with_step_of_the_model
from scorelake.analysis.scoring.configuring import Configurer
from scorelake.analysis.scoring.label_tables import with_labels_marked
from scorelake.analysis.scoring.listing import AGE, logged_runs
from scorelake.analysis.scoring.metrics import LABELS, RESCORING_READER
from scorelake.lake.settings import PUBLIC_SHARES, BenchmarkSettings
from scorelake.lake.tables import Tables
from scorelake.readers.reader import TABLE_READER
from scorelake.readers.step_names import step_of_number
from scorelake.schemas import METADATA_FIELDS, UNKNOWN_WORDS, LoggedRun, Metadata

Description = tuple[Metadata, frozenset[str], frozenset[str]]
"""A run's `metadata`, `supplied` and `overruled`. Runs that are described alike share one."""


@dataclass(kw_only=True)
class ListedRun:
    """The columns of `current_runs` that scoring reads."""

    run_id: str
    reading_id: str
    reader: str
    reader_version: int
    source_path: str
    source_sha256: str
    arrived_in: int
    read_in: int
    n_items: int
    item_set_hash: str | None
    prompt_set_hash: str | None
    model: str | None
    step: int | None
    benchmark: str | None
    started_at: datetime | None
    is_experiment: bool
    first_run_id: str
    recency: int
    board: str | None
    is_outdated: bool


@dataclass(kw_only=True)
class Run(ListedRun):
    logged: LoggedRun
    metadata: Metadata
    """What is known: placeholders are null, and supplied values fill the gaps."""
    supplied: frozenset[str]
    overruled: frozenset[str]
    """Fields that `set:` gives and the log gives otherwise. The log wins."""
    configuration: Configuration
    configurer: Configurer

    @cached_property
    def setup(self) -> dict[str, str]:
        configuration = self.configuration
        template = {CHAT_TEMPLATE: "applied"} if configuration.uses_chat_template else {}
        return {**configuration.setup, **template, **configuration.unknown}

    @cached_property
    def task(self) -> Configuration:
        """The part of its configuration that belongs to the benchmark."""
        whole = self.configuration
        of_task = {*whole.task, *whole.scorer}
        unsure = tuple(key for key in whole.not_always_logged if key in of_task)
        return msgspec.structs.replace(
            whole, model={}, setup={}, unknown={}, behind_fields={}, not_always_logged=unsure
        )

    @cached_property
    def prompt_context(self) -> str:
        model = str(self.model)
        return self.configurer.prompt_context(model, self.logged, self.metadata, self.supplied)

    @cached_property
    def template(self) -> str | None:
        return self.configurer.template(self.logged, self.metadata, self.supplied)

    @property
    def is_from_table(self) -> bool:
        return self.reader == TABLE_READER

    @property
    def holds_only_labels(self) -> bool:
        return {metric.scorer for metric in self.logged.metrics} == {LABELS}

    @property
    def is_added(self) -> bool:
        """Its log only adds a metric to another's run."""
        return self.reader == RESCORING_READER or self.holds_only_labels

    @property
    def age(self) -> tuple[datetime, int, str, str]:
        """Later runs are greater. Without dates, that is the later build and then the file name."""
        return self.started_at or datetime.min, self.arrived_in, self.source_path, self.run_id


def load_runs(tables: Tables, listed: pl.DataFrame | None = None) -> list[Run]:
    """The rows of `current_runs`, or of a list like it, with their records. The oldest is first."""
    listed = (tables.frame("from current_runs") if listed is None else listed).sort(AGE)
    formats = listed["settings_format", "harmless_in_format"].unique("settings_format")
    harmless = tables.settings.harmless
    configurers = {name: Configurer(name, harmless, keys) for name, keys in formats.iter_rows()}
    descriptions: dict[object, Description] = {}

    def resolve(row: dict[str, Any], logged: LoggedRun, of_source: str, format_name: str) -> Run:
        offered: dict[str, str] = json.loads(of_source)
        declared = tables.settings.benchmark(row["benchmark"] or "")
        if row["n_items"]:
            logged = with_labels_marked(logged, row["reader"], declared)
        alike = logged.metadata, tuple(logged.defaulted), of_source, row["benchmark"]
        if (description := descriptions.get(alike)) is None:
            description = descriptions[alike] = _describe(logged, offered, declared)
        metadata, supplied, overruled = description
        own_model = None if "model" in logged.defaulted else logged.model
        names = {"model": own_model, "benchmark": logged.benchmark}
        renamed = {key for key, name in names.items() if name and offered.get(key, name) != name}
        if "step" in offered and step_of_number(offered["step"]) != row["step"]:
            renamed.add("step")
        configurer, has_prompts = configurers[format_name], row["prompt_set_hash"] is not None
        configuration = configurer.configure(logged, metadata, supplied, has_prompts)
        return Run(
            **row,
            logged=logged,
            metadata=metadata,
            supplied=supplied,
            overruled=overruled | renamed,
            configuration=with_step_of_the_model(configuration, row["step"]),
            configurer=configurer,
        )

    rows = listed.select(*ListedRun.__dataclass_fields__).iter_rows(named=True)
    sources = listed["supplied"], listed["settings_format"]
    return list(map(resolve, rows, logged_runs(tables, listed), *sources))


def _describe(
    logged: LoggedRun, offered: dict[str, str], declared: BenchmarkSettings
) -> Description:
    of_benchmark = {
        "task_category": declared.category,
        "public_share": declared.visibility and f"{PUBLIC_SHARES[declared.visibility]:g}",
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
    return Metadata(**values), frozenset(supplied), frozenset(overruled)


def _known(text: str | None) -> str | None:
    return None if text is None or text.strip().lower() in UNKNOWN_WORDS else text
