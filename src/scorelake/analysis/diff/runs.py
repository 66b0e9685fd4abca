"""The runs that differ between two snapshots."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from scorelake.analysis.diff.changes import Cause, SnapshotChange, Traced
from scorelake.analysis.diff.settings import settings_cause
from scorelake.analysis.grouping import grouped
from scorelake.lake.tables import Tables
from scorelake.stats.arrays import TIE_TOLERANCE

UNEXPLAINED = Cause("unexplained")
RUNS = """(
    select runs.*, metric, value, range_low = 0 and range_high = 1 as is_fraction
    from runs left join (from scores where is_headline) using (run_id)
) order by recency"""


@dataclass(frozen=True)
class _Run:
    run_id: str
    model: str | None
    benchmark: str | None
    benchmark_version: str | None
    logged_model: str | None
    logged_benchmark: str | None
    setup_id: str
    withdrawn_reason: str | None
    source_path: str
    source_sha256: str
    reading_id: str
    reader: str
    reader_version: int
    metric: str | None
    value: float | None
    is_fraction: bool | None


@dataclass(frozen=True)
class _Reading:
    source_path: str
    sha256: str
    companions: list[str]
    reader: str
    reader_version: int


def has_moved(old: float | None, new: float | None) -> bool:
    return old != new if old is None or new is None else abs(new - old) > TIE_TOLERANCE


def run_changes(old: Tables, new: Tables, settings: Sequence[Traced]) -> Iterator[Traced]:
    before, after = ({r.run_id: r for r in each.fetch(_Run, RUNS)} for each in (old, new))
    files = _Files(old, new)
    for was, now in _pairs(before, after):
        run = now or was
        assert run is not None
        path = run.source_path
        if was and now:
            verdict = _difference(was, now, files, settings)
        elif was:
            verdict = "removed", files.cause(path) or Cause("not_in_file", (path,))
        elif run.withdrawn_reason is not None:
            verdict = "withdrawn", Cause("new_and_withdrawn", (run.withdrawn_reason,))
        else:
            verdict = "added", files.cause(path) or Cause("new_file", (path,))
        if verdict:
            yield SnapshotChange(
                kind="run",
                change=verdict[0],
                cause=[verdict[1]],
                model=run.model,
                benchmark=run.benchmark,
                benchmark_version=run.benchmark_version,
                old_value=was.value if was else None,
                new_value=now.value if now else None,
                is_fraction=all(r.is_fraction for r in (was, now) if r and r.value is not None),
                old_run_id=was.run_id if was else None,
                new_run_id=now.run_id if now else None,
                source_path=path,
            )


class _Files:
    """What became of the file at each path."""

    def __init__(self, old: Tables, new: Tables) -> None:
        current = "source_files where state = 'current'"
        self.before, self.after = (
            {file.source_path: file for file in each.fetch(_Reading, current)}
            for each in (old, new)
        )

    def is_overwritten(self, path: str) -> bool:
        was, now = self.before.get(path), self.after.get(path)
        if was is None or now is None:
            return False
        return was.sha256 != now.sha256 or not {*now.companions} <= {*was.companions}

    def cause(self, path: str) -> Cause | None:
        was, now = self.before.get(path), self.after.get(path)
        if was is None or now is None:
            return None
        if self.is_overwritten(path):
            return Cause("overwritten" if was.sha256 != now.sha256 else "new_companions", (path,))
        if was.reader_version != now.reader_version:
            return Cause("new_reader", (now.reader, str(now.reader_version)))
        return Cause("other_options", (path,))


def _pairs(
    before: dict[str, _Run], after: dict[str, _Run]
) -> Iterator[tuple[_Run | None, _Run | None]]:
    """By id, and then by name within one file, since a run with new content has a new id."""
    old, new = dict(before), dict(after)
    keys: list[Callable[[_Run], Hashable]] = [
        lambda r: r.run_id,
        lambda r: (r.source_path, *_logged_names(r), r.benchmark_version, r.setup_id),
        lambda r: (r.source_sha256, *_logged_names(r), r.benchmark_version),
        lambda r: (r.source_sha256, *_logged_names(r)),
    ]
    for key in keys:
        waiting = grouped(old.values(), key)
        for run in list(new.values()):
            if partners := waiting.get(key(run)):
                yield old.pop(partners.pop(0).run_id), new.pop(run.run_id)
    yield from ((None, run) for run in new.values())
    yield from ((run, None) for run in old.values())


def _logged_names(run: _Run) -> tuple[str | None, str | None]:
    return run.logged_model, run.logged_benchmark


def _difference(
    was: _Run, now: _Run, files: _Files, settings: Sequence[Traced]
) -> tuple[str, Cause] | None:
    if now.withdrawn_reason is not None and was.withdrawn_reason is None:
        return "withdrawn", Cause("withdrawn", (now.withdrawn_reason,))
    if was.withdrawn_reason is not None and now.withdrawn_reason is None:
        return "reinstated", Cause("reinstated")
    is_rescored = has_moved(was.value, now.value) or was.metric != now.metric
    names = [(run.model, run.benchmark, run.benchmark_version) for run in (was, now)]
    if not is_rescored and names[0] == names[1] and was.run_id == now.run_id:
        return None
    if was.reading_id != now.reading_id:
        cause = files.cause(now.source_path) or Cause("read_again", (now.source_path,))
        if files.is_overwritten(now.source_path):
            return "restated" if is_rescored else "replaced", cause
        if was.reader_version != now.reader_version or is_rescored or was.run_id != now.run_id:
            return "reread", cause
    cause = settings_cause(settings, now.model, now.benchmark) or UNEXPLAINED
    return "rescored" if is_rescored else "renamed", cause
