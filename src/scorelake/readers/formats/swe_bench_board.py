"""SWE-bench's site: `leaderboards.json`, in which each board is a benchmark."""

from collections.abc import Iterator

from msgspec import Struct, field

from scorelake.readers import trials
from scorelake.readers.files import LogFile
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.formats.swe_bench.names import SPLITS, fields_of
from scorelake.readers.item_checks import gives_total
from scorelake.readers.reader import Log, Reader
from scorelake.readers.values import Count, finite, time_from_iso
from scorelake.schemas import (
    Attempt,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    fingerprint,
)

NAME = "swe-bench-board"
METRIC = "resolved"
ROUNDING = 0.00005
SIZES = {name: split.size for name, split in SPLITS.items()}
SIZES |= {"bash-only": SIZES["verified"], "multimodal": 517}
TAGS = {"Model: ": "models", "Org: ": "submitter", "System: Attempts - ": "attempts"}
NOT_IN_FORMAT = trials.all_fields_but("model_version", "harness")


class Instance(Struct):
    resolved: bool | None = None
    cost: float | None = None
    api_calls: Count | None = None


class Entry(Struct):
    name: str
    resolved: float | None
    folder: str | None = None
    date: str | None = None
    cost: float | None = None
    instance_cost: float | None = None
    os_model: bool | None = None
    checked: object = None
    """As text, it says that the entry is not checked, and how to have that done."""
    tags: list[str] | None = None
    agent_version: str | None = field(name="mini-swe-agent_version", default=None)
    per_instance_details: dict[str, Instance] | None = None


class Board(Struct):
    name: str
    results: list[Entry]


class Site(Struct):
    leaderboards: list[Board]


def recognises(file: LogFile) -> bool:
    return "leaderboards" in file.json_keys and b'"resolved"' in file.head


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    contradicted: dict[str, str] = {}
    unscored = []
    for board in log.file.read_json(Site).leaderboards:
        for entry in board.results:
            if (percent := finite(entry.resolved)) is None:
                unscored.append(entry.name)
                continue
            rate, attempts = round(percent / 100, 10), _attempts(entry)
            if attempts and not gives_total(attempts, rate, ROUNDING):
                n_resolved = sum(bool(each.value) for each in attempts)
                contradicted[entry.name] = f"{percent:g}%, but {n_resolved} of {len(attempts)}"
                attempts = []
            yield _run(board.name, entry, rate, attempts)
    if unscored:
        message = f"These entries have no rate and were left out: {', '.join(unscored)}."
        yield Finding(kind="unused_rows", message=message)
    if contradicted:
        listed = "; ".join(f"{name} ({figures})" for name, figures in contradicted.items())
        message = f"The published rate stands where its instances give another: {listed}."
        yield Finding(kind="score_mismatch", message=message)


def _attempts(entry: Entry) -> list[Attempt]:
    return [
        Attempt(
            instance_id,
            METRIC,
            float(bool(each.resolved)),
            cost_usd=finite(each.cost),
            n_turns=each.api_calls,
            fields=fields_of(instance_id),
        )
        for instance_id, each in (entry.per_instance_details or {}).items()
    ]


def _run(benchmark: str, entry: Entry, rate: float, attempts: list[Attempt]) -> LoggedRun:
    """Entries can share a name, and their folders keep them apart."""
    return LoggedRun(
        run_id=fingerprint(NAME, benchmark, entry.name, entry.folder, entry.date, rate),
        model=entry.name,
        benchmark=benchmark,
        metadata=Metadata(model_version=entry.folder, harness="swe-bench"),
        metrics=[
            LoggedMetric(
                metric=METRIC,
                reported_value=rate,
                range_low=0.0,
                range_high=1.0,
                is_binary=True,
                is_headline=True,
                rounding=ROUNDING,
            )
        ],
        attempts=attempts,
        started_at=time_from_iso(entry.date),
        n_planned=len(attempts) or SIZES.get(benchmark.lower()),
        not_in_format=NOT_IN_FORMAT,
        settings=flatten_settings({"packages": {"mini-swe-agent": entry.agent_version}}),
        board="swe-bench",
        model_facts=_facts(entry),
    )


def _facts(entry: Entry) -> dict[str, str]:
    """A cost of 0 is written where the price was not known."""
    tagged = {
        fact: ", ".join(
            tag.removeprefix(start) for tag in entry.tags or () if tag.startswith(start)
        )
        for start, fact in TAGS.items()
    }
    stated = {
        "cost": finite(entry.cost) or None,
        "instance_cost": finite(entry.instance_cost) or None,
        "open_weights": entry.os_model,
        "checked": None if entry.checked is None else entry.checked is True,
    }
    return flatten_settings(stated) | {fact: text for fact, text in tagged.items() if text}


READER = Reader(name=NAME, version=2, recognises=recognises, read=read)
