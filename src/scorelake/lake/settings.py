"""`scorelake.yaml`: where the logs are, and what the logs do not say."""

import math
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any, Literal

import msgspec

from scorelake.errors import SettingsError, suggest
from scorelake.lake.automation import Automation
from scorelake.readers.limits import DEFAULT_LIMITS, Limits
from scorelake.readers.path_patterns import compiled, names_in_path
from scorelake.readers.reader import MAPPED_COLUMNS, TABLE_COLUMNS, VOTE_COLUMNS, TableOptions
from scorelake.schemas import METADATA_FIELDS, RECORD_FIELDS

FailurePolicy = Literal["minimum", "exclude"]
EXPERIMENT = "experiment"
PUBLIC_SHARES = {"public": 1.0, "private": 0.0}
"""By `visibility`."""
MOST_ITEMS = 10**15
SUPPLIABLE = ("model", "benchmark", "metric", "date", "step", *METADATA_FIELDS)


class Source(msgspec.Struct, frozen=True, omit_defaults=True):
    path: str
    scale: Literal["fraction", "percent"] | None = None
    columns: dict[str, str] = {}
    benchmarks: dict[str, str] = {}
    date_order: Literal["day_first", "month_first"] | None = None
    decimal: Literal["point", "comma"] | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    supplied: dict[str, str] = msgspec.field(name="set", default={})
    experiment: bool = False
    from_path: str | None = None
    records: str | None = None
    metrics: dict[str, str] = {}
    facts: dict[str, str] = {}
    ranges: dict[str, tuple[float, ...]] = {}
    unscored: tuple[str, ...] = ()
    mapping: str | None = None
    """A YAML file that holds any of these settings, for several sources or projects to share."""
    editions: bool | None = None
    """Whether each file is the whole board on its date. By default, those of known boards are."""
    board: str | None = None
    """The board of which they are editions, to join sources or to keep them apart."""
    models: dict[str, str] = {}
    """By name, the heading of each model, in a table that has a column for each."""

    def __post_init__(self) -> None:
        roles = [role for role in self.columns if not role.startswith("settings.")]
        _require_among(
            roles, (*TABLE_COLUMNS, *MAPPED_COLUMNS, *VOTE_COLUMNS), f"`columns` of {self.path}"
        )
        if self.models and (self.benchmarks or self.metrics or self.facts):
            what = f"{self.path} has `models` together with `benchmarks`, `metrics` or `facts`."
            raise SettingsError(what, fix="Keep the one that says what the table's columns are.")
        if self.records is not None:
            _require_expression(self.records, f"`records` of {self.path}")
        for name, ends in self.ranges.items():
            if len(ends) != 2 or ends[1] <= max(ends[0], 0):
                what = f"the range of {name} in {self.path} is {list(ends)}."
                raise SettingsError(what, fix="Write [lowest, highest], with the highest above 0.")
        _require_among(list(self.supplied), SUPPLIABLE, f"`set` of {self.path}")
        if self.from_path is not None:
            compiled(self.from_path)
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            what = f"the separator of {self.path} is {self.separator!r}."
            raise SettingsError(what, fix='Write one character, such as ";" or "\\t".')
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            what = f"the encoding of {self.path} is {self.encoding!r}, which is not known."
            raise SettingsError(what, fix="Write a name such as windows-1251 or gbk.") from None
        if "date" in self.supplied:
            try:
                date.fromisoformat(self.supplied["date"][:10])
            except ValueError:
                what = f"the date set for {self.path} is {self.supplied['date']!r}."
                raise SettingsError(what, fix="Write it as 2025-06-30.") from None

    def over(self, shared: "Source") -> "Source":
        """Its own settings, and those of its `mapping` where it has none."""
        own = {name: getattr(self, name) for name in self.__struct_fields__}
        stated: dict[str, Any] = {
            name: getattr(shared, name) | value if isinstance(value, dict) else value
            for name, value in own.items()
            if value or (name == "editions" and value is False)
        }
        return Source(**msgspec.structs.asdict(shared) | stated)

    def at(self, path: Path) -> "Source":
        """As it holds for one file: what `from_path` finds there is as if `set:` had said it."""
        found = self.from_path and names_in_path(self.from_path, path)
        return msgspec.structs.replace(self, supplied=self.supplied | found) if found else self

    def marks(self) -> dict[str, str]:
        """What the ledger keeps beside `set:`, since it too outlasts the file."""
        marks = {EXPERIMENT: "true"} if self.experiment else {}
        if self.editions is False:
            return marks | {"editions": ""}
        if self.editions or self.board:
            marks["editions"] = self.path
        return marks | ({"board": self.board} if self.board else {})

    def table_options(self) -> TableOptions:
        return TableOptions(
            **{each.name: getattr(self, each.name) for each in fields(TableOptions)}
        )


class SharedMapping(Source, frozen=True, omit_defaults=True):
    path: str = "this mapping"


class ModelSettings(msgspec.Struct, frozen=True, omit_defaults=True):
    aliases: tuple[str, ...] = ()
    succeeds: str | None = None
    training_cutoff: date | None = None
    family: str | None = None
    facts: dict[str, str] = {}


class Scaling(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a raw score maps to 0..1. Benchmarks have it, and index components can override it."""

    chance: float | None = None
    range: tuple[float, ...] | None = None
    higher_is_better: bool | None = None
    log: bool | None = None
    elo_anchor: str | None = None

    def __post_init__(self) -> None:
        if self.range is not None and (len(self.range) != 2 or self.range[0] >= self.range[1]):
            raise SettingsError(
                f"range is {list(self.range)}.",
                fix="Write [lowest, highest]. Where less is better, add `higher_is_better: false`.",
            )
        if self.chance is not None and not 0 <= self.chance < 1:
            raise SettingsError(
                f"chance is {self.chance:g}.", fix="Write a fraction below 1, such as 0.25."
            )
        if self.log and (self.range is None or self.range[0] <= 0):
            raise SettingsError("`log` needs a range above zero.", fix="Add `range: [0.1, 100]`.")


class BenchmarkSettings(Scaling, frozen=True, kw_only=True, omit_defaults=True):
    aliases: tuple[str, ...] = ()
    category: str | None = None
    metric: str | None = None
    cluster: str | None = None
    fixed_clusters: bool | None = None
    failures: FailurePolicy | None = None
    visibility: Literal["public", "private"] | None = None
    private_twin: str | None = None
    perturbed_twin: str | None = None
    item_fields: bool = True
    n: int | None = None
    human_metric: str | None = None
    human_range: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.n is not None and not 2 <= self.n <= MOST_ITEMS:
            raise SettingsError(f"n is {self.n}.", fix="Write the number of items, 2 or more.")
        if (ends := self.human_range) and not 0 < ends[1] - ends[0] < math.inf:
            raise SettingsError(f"human_range is {list(ends)}.", fix="Write [lowest, highest].")
        if self.human_metric is not None and self.human_metric == self.metric:
            what = f"{self.metric} is both the `metric` and the `human_metric`."
            raise SettingsError(what, fix="Give the judge's scores as `metric`, or leave that out.")


class Withdrawal(msgspec.Struct, frozen=True, omit_defaults=True):
    reason: str
    run: str | None = None
    revision: str | None = None

    def __post_init__(self) -> None:
        if (self.run is None) == (self.revision is None):
            raise SettingsError(
                "an entry under `withdrawn` must name one run or one revision.",
                fix="Write `{run: ID, reason: ...}` or `{revision: ID, reason: ...}`.",
            )


class Settings(msgspec.Struct, frozen=True, omit_defaults=True):
    sources: tuple[Source, ...] = ()
    models: dict[str, ModelSettings] = {}
    benchmarks: dict[str, BenchmarkSettings] = {}
    failures: FailurePolicy = "minimum"
    required: tuple[str, ...] = ()
    harmless: tuple[str, ...] = ()
    withdrawn: tuple[Withdrawal, ...] = ()
    limits: Limits = DEFAULT_LIMITS
    automation: Automation = Automation()
    margin: float = 1.0
    """In points. Two models are called equivalent once their difference is shown to be smaller."""

    def __post_init__(self) -> None:
        _require_among(list(self.required), RECORD_FIELDS, "`required`")
        self.model_aliases()
        self.benchmark_aliases()
        if self.margin <= 0:
            raise SettingsError(f"margin is {self.margin:g}.", fix="Write points above zero.")

    def without_automation(self) -> "Settings":
        """The settings on which tables depend."""
        return msgspec.structs.replace(self, automation=Automation())

    def benchmark(self, name: str) -> BenchmarkSettings:
        return self.benchmarks.get(name, _NO_BENCHMARK_SETTINGS)

    def failure_policy(self, benchmark: str) -> FailurePolicy:
        return self.benchmark(benchmark).failures or self.failures

    def model_aliases(self) -> dict[str, str]:
        return _alias_map({name: model.aliases for name, model in self.models.items()})

    def benchmark_aliases(self) -> dict[str, str]:
        return _alias_map({name: each.aliases for name, each in self.benchmarks.items()})

    def human_metrics(self) -> list[str]:
        return sorted({each.human_metric for each in self.benchmarks.values() if each.human_metric})

    def cluster_keys(self) -> dict[str, str]:
        """By each name under which a benchmark may be logged."""
        return {
            logged_name: benchmark.cluster
            for name, benchmark in self.benchmarks.items()
            for logged_name in (name, *benchmark.aliases)
            if benchmark.cluster
        }

    def without_item_fields(self) -> list[str]:
        """Each name under which such a benchmark may be logged."""
        aliases = self.benchmark_aliases().items()
        return sorted(alias for alias, name in aliases if not self.benchmarks[name].item_fields)


_NO_BENCHMARK_SETTINGS = BenchmarkSettings()


def _alias_map(aliases_by_name: dict[str, tuple[str, ...]]) -> dict[str, str]:
    names = {name: name for name in aliases_by_name}
    for name, aliases in aliases_by_name.items():
        for alias in aliases:
            if names.setdefault(alias, name) != name:
                raise SettingsError(
                    f"{alias!r} stands for both {names[alias]!r} and {name!r}.",
                    fix="Keep it in one place.",
                )
    return names


def _require_expression(text: str, where: str) -> None:
    from scorelake.readers.expressions import parsed

    if parsed(text) is None:
        what = f"{where} is {text!r}, which is not JMESPath."
        raise SettingsError(what, fix="Write a path such as results or runs[].items[].")


def _require_among(typed: list[str], known: tuple[str, ...], place: str) -> None:
    for name in typed:
        if name not in known:
            fix = suggest(name, known, "fields")
            raise SettingsError(f"unknown field {name!r} in {place}.", fix=fix)
