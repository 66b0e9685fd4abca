"""One pass over the sources: decides what must be read, reads it, and updates the ledger."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from scorelake.errors import LogError
from scorelake.lake.draft import Draft
from scorelake.lake.ingest import ledger
from scorelake.lake.ingest.advice import with_advice
from scorelake.lake.ingest.cluster import open_cluster
from scorelake.lake.ingest.identify import Identity, identify_files
from scorelake.lake.ingest.ledger import SourceFile
from scorelake.lake.ingest.read import read_batch
from scorelake.lake.ingest.refusals import KnownRefusals, refusal_for
from scorelake.lake.ingest.scan import Logs, Sources, Stamp, stamp_of
from scorelake.lake.ingest.splitting import ReadJob, with_shares_read
from scorelake.lake.ingest.twins import Twins
from scorelake.lake.ingest.workers import ProcessPool, Workers, WorkersWithChore, map_batches
from scorelake.lake.settings import Settings, Source
from scorelake.lake.snapshots import StoredObject
from scorelake.lake.staged import Table
from scorelake.readers.files import Listing, LogFile, name_as_text
from scorelake.readers.formats.score_table.documents import read_document, records_at
from scorelake.readers.path_patterns import names_in_path
from scorelake.readers.reader import (
    DOCUMENT_SUFFIXES,
    RECORD_SUFFIXES,
    TABLE_READER,
    Log,
    Reader,
    TableOptions,
)
from scorelake.readers.redaction import redact_field
from scorelake.readers.registry import readers
from scorelake.schemas import Finding, fingerprint

REFUSED = "refused_file"


@dataclass(slots=True)
class FoundLog:
    entry: SourceFile
    job: ReadJob | None = None
    """None where the ledger has it as it is."""
    facts_in_path: Sequence[str] = ()

    @property
    def refusal_key(self) -> str:
        """The path takes part, since a wrong name can be what is wrong with a file."""
        return f"{self.entry.reading_id} {self.entry.source_path}"


@dataclass(frozen=True)
class _Terms:
    """How one reader reads the logs of one source."""

    options: TableOptions
    options_hash: str
    supplied: str
    keeps_fields: bool


@dataclass(frozen=True)
class Intake:
    source_files: Table
    logged_runs: Table
    logged_attempts: Table
    logged_findings: Table
    findings: list[Finding]
    reading_ids: Mapping[Path, str]
    """For each log that the lake now holds, whether or not it was read this time."""


def take_in(draft: Draft, logs: Logs, chore: Callable[[], object] | None = None) -> Intake:
    """If other processes read the logs, this one does the `chore` meanwhile."""
    files = logs.fetched
    if logs.scheduler is None:
        with closing(logs.pool) as pool:
            return _take_in(draft, logs, files, pool, chore)
    with open_cluster(logs.scheduler, draft.store, files) as cluster:
        return _take_in(draft, logs, files, cluster, chore)


def _take_in(
    draft: Draft,
    listed: Logs,
    files: dict[Path, Stamp],
    workers: Workers,
    chore: Callable[[], object] | None,
) -> Intake:
    settings, sources, progress = draft.settings, listed.sources, listed.progress
    identities = identify_files(draft.store, files, settings.limits, workers, progress)
    companions = _companions(identities, Listing(settings.limits))
    parts = {part for paths in companions.values() for part in paths}
    unlisted = {path: stamp for path in parts - files.keys() if (stamp := stamp_of(path))}
    identities |= identify_files(draft.store, unlisted, settings.limits, workers, progress)
    for path, identity in identities.items():
        if _is_declared_table(path, identity, sources) and path not in parts:
            identities[path] = Identity(identity.stamp, identity.sha256, TABLE_READER)
            companions[path] = []
    before = draft.published.fetch(SourceFile, "source_files")
    twins = Twins(identities, before, draft.published)
    finder = _Finder(
        identities, ledger.current_files(before), twins, sources, settings, draft.number
    )
    logs = {
        path: finder.log_at(path, paths) for path, paths in companions.items() if path not in parts
    }

    known = KnownRefusals(draft.store, settings.limits)
    keys = {log.entry.reading_id: log.refusal_key for log in logs.values() if log.job}
    refusals = {reading: refusal for reading, key in keys.items() if (refusal := known.get(key))}
    settled = {*refusals, *(entry.reading_id for entry in before)}
    by_reading = {log.job.reading_id: log.job for log in logs.values() if log.job}
    jobs = [job for reading, job in by_reading.items() if reading not in settled]
    workers = WorkersWithChore(workers, chore) if chore else workers
    sized = [(job, job.n_bytes) for job in with_shares_read(workers, jobs, progress)]
    objects: dict[str, list[StoredObject]] = defaultdict(list)
    for batch in map_batches(workers, partial(read_batch, draft.store), sized, "Reading", progress):
        refusals |= batch.refusals
        for table, added in batch.objects.items():
            objects[table] += added
    known.keep({keys[reading]: refusal for reading, refusal in refusals.items()})

    taken = {path: log for path, log in logs.items() if log.entry.reading_id not in refusals}
    facts = {log.entry.source_path: log.facts_in_path for log in taken.values()}
    after = ledger.updated(before, [log.entry for log in taken.values()], facts, draft.number)
    supplied = {log.entry.source_path: log.entry.supplied for log in logs.values()}
    after = [_with_fresh_settings(entry, supplied, sources) for entry in after]

    refused = {path: refusals[logs[path].entry.reading_id] for path in logs.keys() - taken.keys()}
    loose = {path: identities[path] for path in identities.keys() - parts - logs.keys()}
    refused |= {path: each.refusal for path, each in loose.items() if each.refusal}
    reasons = with_advice(
        refused, sources, [path for path in taken if taken[path].entry.reader == TABLE_READER]
    )
    findings = _file_findings(sources, reasons | sources.unfetched, loose)
    findings += _standing_refusals(draft, sources, identities)
    findings += _unfitting_paths(sources, logs)
    current = ledger.current_files(after)
    reading_ids = {
        path: current.get(log.entry.source_path, log.entry).reading_id
        for path, log in taken.items()
    }
    listed.n_read = sum(job.reading_id not in refusals for job in jobs)
    return Intake(
        source_files=draft.write("source_files", after),
        logged_runs=draft.appended("logged_runs", objects),
        logged_attempts=draft.appended("logged_attempts", objects),
        logged_findings=draft.appended("logged_findings", objects),
        findings=findings,
        reading_ids=reading_ids,
    )


def files_of_logs(sources: Sources, files: dict[Path, Stamp]) -> list[Path]:
    """Those of the files that a build would read, as a log or as a part of one."""
    with closing(ProcessPool()) as pool:
        store = sources.project.store
        identities = identify_files(store, files, sources.limits, pool, lambda _: None)
    companions = _companions(identities, Listing(sources.limits))
    read = set(companions).union(*companions.values())
    return [
        path
        for path, identity in identities.items()
        if path in read or _is_declared_table(path, identity, sources)
    ]


def _companions(identities: dict[Path, Identity], listing: Listing) -> dict[Path, list[Path]]:
    """A log whose parts cannot be listed loses its reader in `identities`, and is refused."""
    companions = {}
    for path, identity in identities.items():
        if identity.reader:
            try:
                companions[path] = list(readers()[identity.reader].companions(path, listing))
            except Exception as error:  # one strange file must not hold back all the others
                refusal = refusal_for(error, LogFile(path), f"the {identity.reader} reader")
                identities[path] = Identity(identity.stamp, None, refusal=refusal)
    return companions


def _is_declared_table(path: Path, identity: Identity, sources: Sources) -> bool:
    """Where the settings name a table's columns, its own names need not be ones that are known."""
    is_free = identity.sha256 and not (identity.reader or identity.is_side_file)
    source = sources.holding(path) if is_free else None
    if source is None:
        return False
    suffix = LogFile(path).suffix
    is_mapped = any(
        (source.records, source.columns, source.benchmarks, source.metrics, source.models)
    )
    if suffix in DOCUMENT_SUFFIXES:
        return bool(is_mapped and (identity.refusal or _holds_records(path, source, sources)))
    return suffix in RECORD_SUFFIXES and bool(is_mapped or "model" in source.supplied)


def _holds_records(path: Path, source: Source, sources: Sources) -> bool:
    """Most YAML beside results is a configuration, which is no fault."""
    with suppress(LogError, OSError):
        return bool(records_at(source.records or "[*]", read_document(sources.file_at(path))))
    return False


class _Finder:
    """Every build describes every log, so what logs have in common is worked out once."""

    def __init__(
        self,
        identities: dict[Path, Identity],
        current: Mapping[str, SourceFile],
        twins: Twins,
        sources: Sources,
        settings: Settings,
        snapshot_number: int,
    ) -> None:
        self._identities = identities
        self._current = current
        self._twins = twins
        self._sources = sources
        self._limits = settings.limits
        self._without_fields = settings.without_item_fields()
        self._snapshot_number = snapshot_number
        self._now = datetime.now(UTC).replace(tzinfo=None)
        self._terms: dict[tuple[str, ...], _Terms] = {}

    def log_at(self, path: Path, companions: list[Path]) -> FoundLog:
        identity = self._identities[path]
        reader = readers()[str(identity.reader)]
        terms = self._terms_of(self._sources.holding(path) or Source(""), reader)
        parts = {part: self._identities[part] for part in companions if part in self._identities}
        checksums = sorted(
            f"{each.sha256}  {name_as_text(part.name)}" for part, each in parts.items()
        )
        entry = SourceFile(
            source_path=self._sources.project.show(path),
            reading_id="",
            sha256=str(identity.sha256),
            companions=checksums,
            reader=reader.name,
            reader_version=reader.version,
            options_hash=terms.options_hash,
            supplied=terms.supplied,
            snapshot_number=self._snapshot_number,
            read_at=self._now,
        )
        held = self._current.get(entry.source_path)
        if held and held.covers(entry):
            entry.reading_id = held.reading_id
            return FoundLog(entry)

        log = Log(
            self._sources.file_at(path),
            [LogFile(part, self._limits) for part in parts],
            terms.options,
            self._sources.cluster_keys,
            human_metrics=self._sources.human_metrics,
        )
        facts = _facts_in_path(reader, log)
        entry.reading_id = ledger.reading_id(
            identity.sha256, checksums, reader.name, reader.version, terms.options_hash, facts
        )
        if reader.name == TABLE_READER:
            entry.reading_id = self._twins.reading_id(entry, reader, log)
        return FoundLog(entry, self._job(entry, log, terms), facts)

    def _job(self, entry: SourceFile, log: Log, terms: _Terms) -> ReadJob:
        paths = (file.path for file in (log.file, *log.companions))
        stamps = {path: self._identities[path].stamp for path in paths}
        n_bytes = sum(stamp.n_bytes for stamp in stamps.values())
        return ReadJob(
            entry.reading_id,
            entry.reader,
            log,
            n_bytes,
            stamps=stamps,
            keeps_fields=terms.keeps_fields,
            without_fields=self._without_fields,
        )

    def _terms_of(self, source: Source, reader: Reader) -> _Terms:
        key = source.path, reader.name, *source.supplied.values()
        if key not in self._terms:
            options = source.table_options() if reader.uses_table_options else TableOptions()
            chosen = {name: value for name, value in asdict(options).items() if value}
            if reader.uses_table_options and self._sources.human_metrics:
                chosen["human_metrics"] = self._sources.human_metrics
            options_hash = fingerprint(chosen, self._sources.cluster_keys, *self._without_fields)
            keeps_fields = source.supplied.get("benchmark") not in self._without_fields
            self._terms[key] = _Terms(options, options_hash, _supplied(source), keeps_fields)
        return self._terms[key]


def _facts_in_path(reader: Reader, log: Log) -> Sequence[str]:
    file, options = log.file, log.table_options
    names_model = "model" in options.columns or "model" in options.supplied
    is_named = reader.name == TABLE_READER and names_model and file.suffix not in DOCUMENT_SUFFIXES
    return () if is_named else reader.facts_in_path(file)


def _with_fresh_settings(
    entry: SourceFile, supplied_by_path: dict[str, str], sources: Sources
) -> SourceFile:
    """`set:` also reaches logs that are gone. Where their source is gone too, it is kept."""
    if entry.state != ledger.CURRENT or entry.supplied == supplied_by_path.get(entry.source_path):
        return entry
    source = sources.holding(sources.project.locate(entry.source_path))
    return replace(entry, supplied=_supplied(source)) if source else entry


def _supplied(source: Source) -> str:
    supplied = {name: redact_field(name, text) for name, text in sorted(source.supplied.items())}
    return json.dumps(supplied | source.marks())


def _file_findings(
    sources: Sources, refusals: dict[Path, str], loose: dict[Path, Identity]
) -> list[Finding]:
    findings = []

    def add(kind: str, shown: str, what: str) -> None:
        message = f"{Path(shown).name} {what}" if not what.startswith("line ") else what
        findings.append(Finding(kind=kind, source_path=shown, message=message))

    for path, reason in refusals.items():
        add(REFUSED, sources.project.show(path), reason)
    for path, identity in loose.items():
        if not (identity.refusal or identity.is_side_file):
            add("ignored_file", sources.project.show(path), "is not a log.")
    for source in sources.missing():
        what = "is listed as a source and does not exist. Runs read from it earlier are kept."
        add("missing_source", source.path, what)
    for source in sources.overridden:
        what = "is listed twice under `sources:`, and only the last entry counts. Join the two."
        add("unused_setting", source.path, what)
    return findings


def _unfitting_paths(sources: Sources, logs: Iterable[Path]) -> Iterator[Finding]:
    if not any(source.from_path for source in sources.by_path.values()):
        return
    for path in logs:
        source = sources.holding(path)
        if source and source.from_path and not names_in_path(source.from_path, path):
            message = f"The path does not fit `from_path: {source.from_path}`, which gave no names."
            shown = sources.project.show(path)
            yield Finding(kind="unfitting_path", source_path=shown, message=message)


def _standing_refusals(draft: Draft, sources: Sources, seen: dict[Path, Identity]) -> list[Finding]:
    """Files that an earlier build was pointed at stay refused until they are mended or gone."""
    earlier = draft.published.fetch(
        Finding, f"findings where kind in ('{REFUSED}', 'ignored_file')"
    )
    located = ((finding, sources.project.locate(str(finding.source_path))) for finding in earlier)
    met = seen.keys() | sources.unfetched.keys()
    return [finding for finding, path in located if path not in met and os.path.isfile(path)]
