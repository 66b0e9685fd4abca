"""The Berkeley Function Calling Leaderboard: a score file per category, and `data_overall.csv`."""

import re
from collections.abc import Iterator

from scorelake.readers.files import LogFile
from scorelake.readers.formats.bfcl import categories, overall
from scorelake.readers.formats.score_table.summaries import has_headings
from scorelake.readers.path_names import own_parts
from scorelake.readers.reader import Log, Reader
from scorelake.schemas import Finding, LoggedRun

DETAILED_TABLE = re.compile(r"data_(non_live|live|multi_turn|agentic|format_sensitivity)\.csv")


def recognises(file: LogFile) -> bool:
    return categories.recognises(file) or has_headings(file, overall.HEADINGS)


def is_side_file(file: LogFile) -> bool:
    is_detail = DETAILED_TABLE.fullmatch(file.name)
    return bool(is_detail) and any(file.path.parent.glob("data_overall.csv*"))


def explain_stray(file: LogFile) -> str | None:
    if file.name.startswith("BFCL_v") and file.name.endswith("_result.json"):
        return "holds replies that BFCL has not scored. Run `bfcl evaluate`, and add its `score`."
    return None


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    return categories.read(log) if categories.recognises(log.file) else overall.read(log)


READER = Reader(
    name="bfcl",
    version=2,
    recognises=recognises,
    read=read,
    companions=categories.companions,
    is_side_file=is_side_file,
    explain_stray=explain_stray,
    facts_in_path=lambda file: own_parts(file) if file.suffix == ".json" else (),
    uses_table_options=True,
)
