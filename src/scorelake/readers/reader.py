"""What a log format must provide, and what it is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from scorelake.readers.commands import Command, Rerun
from scorelake.readers.files import Listing, LogFile
from scorelake.readers.shares import Share
from scorelake.schemas import METADATA_FIELDS, Attempt, Finding, LoggedRun

TABLE_READER = "table"
UNNAMED_METRIC = "score"

SCORE_COLUMNS = ("model", "benchmark", "score", "metric", "n", "stderr", "date")
ITEM_COLUMNS = ("item", "attempt", "cluster", "item_date", "input", "target", "output")
REPLY_COLUMNS = ("answer", "declined")
"""Outside a table of items, these are headings like any other, such as a benchmark's."""
TABLE_COLUMNS = (*SCORE_COLUMNS, *ITEM_COLUMNS, *REPLY_COLUMNS, *METADATA_FIELDS)
"""The columns that have a meaning in a score table."""
MAPPED_COLUMNS = ("interval", "cost_usd", "seconds", "input_tokens", "output_tokens")
"""A source's `columns` may name these too. In a wide table such a heading is a benchmark's."""
VOTE_COLUMNS = ("model_a", "model_b", "winner")
DOCUMENT_SUFFIXES = (".json", ".yaml", ".yml")
RECORD_SUFFIXES = (".parquet", ".jsonl")
"""Harnesses write these too, so only their columns tell whether they are score tables."""

Piece = TypeVar("Piece")


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """How a source's settings say to read a file that does not describe itself."""

    scale: Literal["fraction", "percent"] | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    benchmarks: Mapping[str, str] = field(default_factory=dict)
    date_order: Literal["day_first", "month_first"] | None = None
    decimal: Literal["point", "comma"] | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    supplied: Mapping[str, str] = field(default_factory=dict)
    records: str | None = None
    metrics: Mapping[str, str] = field(default_factory=dict)
    facts: Mapping[str, str] = field(default_factory=dict)
    ranges: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    unscored: tuple[str, ...] = ()
    models: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Log:
    """A file that a reader claimed, with the files that belong to it."""

    file: LogFile
    companions: Sequence[LogFile] = ()
    table_options: TableOptions = field(default_factory=TableOptions)
    cluster_keys: Mapping[str, str] = field(default_factory=dict)
    """For a benchmark, as logged, the item field that groups its items."""
    keeps_text: bool = False
    """Whether attempts are to carry their `text`. Nothing else in the records may differ."""
    human_metrics: Sequence[str] = ()
    """The names that the settings give to people's labels."""


@dataclass(frozen=True, kw_only=True)
class Splitting(Generic[Piece]):
    """Reading in two steps, which must give what `read` gives for any number of shares."""

    suits: Callable[[Log], bool]
    read_share: Callable[[Log, Share], Piece]
    """What it returns is pickled."""
    join: Callable[[Log, Sequence[Piece]], Iterator[LoggedRun | Finding]]
    """It is given the pieces in the order of their shares."""


@dataclass(frozen=True, kw_only=True)
class Reader:
    name: str
    version: int
    """Raise it when the same file would now give other records: lakes then read it again."""
    recognises: Callable[[LogFile], bool]
    read: Callable[[Log], Iterator[LoggedRun | Finding]]
    """Yields runs, and findings about what it could not use. Raises `LogError` to refuse."""
    companions: Callable[[Path, Listing], Sequence[Path]] = lambda path, listing: ()
    """The other files of a log, told by name alone. They are not read as logs themselves."""
    is_side_file: Callable[[LogFile], bool] = lambda file: False
    """Whether the harness writes this file beside its logs, with no results in it."""
    explain_stray: Callable[[LogFile], str | None] = lambda file: None
    """Why a file that looks like part of a log cannot be read alone."""
    facts_in_path: Callable[[LogFile], Sequence[str]] = lambda file: ()
    """What is read from a file's name or folder. Equal bytes are no copy where this differs."""
    uses_table_options: bool = False
    """Whether a source's settings change what is read, and so are part of a run's identity."""
    is_last_resort: bool = False
    """It gives way to a reader that claims the file, or knows it as a side file or a stray."""
    may_be_empty: bool = False
    """A log of it without runs is no mistake, and takes away those that the file had."""
    splitting: Splitting[Any] | None = None
    """Lets several processes read one large log."""
    roles: Path | None = None
    """A plug-in's table of what its settings mean."""
    upgrade: Callable[[LoggedRun], LoggedRun] = lambda run: run
    """Corrects, as far as it can without the log, a run that an earlier version of it read."""
    command: Callable[[Rerun], Command] | None = None
    """Writes the harness's command for a run that a next step asks for."""
    read_at: Callable[[Log, str | None, Sequence[int]], Iterable[Attempt]] | None = None
    """Of a benchmark as logged, the attempts at these rising places, each with its text.

    It spares reading a large log whole. Where one text holds for every metric, `metric` is empty,
    and where it holds for those that begin alike, `metric` is that beginning up to a slash.
    """


@lru_cache(maxsize=256)
def names_covering(metric: str) -> tuple[str, ...]:
    """Those under which `read_at` may give a metric's text, the closest first."""
    beginnings = [metric[: at + 1] for at, sign in enumerate(metric) if sign == "/"]
    return metric, *reversed(beginnings), ""
