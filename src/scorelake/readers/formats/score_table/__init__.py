"""Score tables: long (a row per score or attempt) and wide (a column per benchmark)."""

from collections.abc import Iterator

from scorelake.readers.files import LogFile
from scorelake.readers.formats.score_table.layout import read_entries
from scorelake.readers.formats.score_table.runs import runs_from
from scorelake.readers.formats.score_table.sheet import SUFFIXES, read_rows
from scorelake.readers.reader import Log, Reader
from scorelake.schemas import Finding, LoggedRun


def recognises(file: LogFile) -> bool:
    return file.suffix in SUFFIXES


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    table = read_entries(read_rows(log.file), log.table_options, log.cluster_keys)
    yield from table.findings
    yield from runs_from(table.entries, log.table_options)


READER = Reader(name="table", version=1, recognises=recognises, read=read, uses_table_options=True)
