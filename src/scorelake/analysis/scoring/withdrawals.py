"""The runs that the settings withdraw. They stay in the lake, and count for nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from scorelake.analysis.problems import Problem
from scorelake.analysis.scoring.catalog import Run
from scorelake.analysis.scoring.history import History
from scorelake.analysis.scoring.revision_ids import RevisionIds
from scorelake.lake.project import SETTINGS_FILE
from scorelake.lake.settings import Withdrawal


@dataclass(frozen=True, kw_only=True)
class Withdrawn(Problem):
    kind: str = "withdrawn"
    entry: Withdrawal
    n_runs: int
    metric: str | None = None
    """Where the entry names a rescoring or labels."""


@dataclass(frozen=True)
class WithdrawnRun:
    reason: str
    along_with: str | None = None
    """The benchmark of the group or member that the entry names."""


class Withdrawals:
    """A group takes its members along. A member takes the groups above it, which average it in."""

    def __init__(
        self, entries: Sequence[Withdrawal], runs: Sequence[Run], ids: RevisionIds
    ) -> None:
        self._ids = ids
        self.reasons: dict[str, WithdrawnRun] = {}
        """By run id."""
        self.named_ids: dict[str, list[str]] = defaultdict(list)
        """By run id, the runs and revisions whose entries take it out."""
        self._entries = list(dict.fromkeys(entries))
        self._matches: dict[Withdrawal, list[str]] = {}
        self._runs = {run.run_id: run for run in runs}
        self._members = {run.run_id: run.logged.members for run in runs}
        self._groups = defaultdict(list)
        for run in runs:
            for member in run.logged.members:
                self._groups[member].append(run.run_id)

    def apply(self, history: History) -> bool:
        """Applies the entries that have matched nothing so far, and says whether any did now."""
        found = {
            entry: named
            for entry in self._entries
            if entry not in self._matches and (named := self._named_by(entry, history))
        }
        for entry, named in found.items():
            self.reasons |= dict.fromkeys(named, WithdrawnRun(entry.reason))
            if entry.revision:
                self._ids.retired.add(entry.revision)
        for entry, named in found.items():
            below = self._reached(named, self._members)
            self._matches[entry] = self._reached(below, self._groups)
            along = WithdrawnRun(entry.reason, str(self._runs[named[0]].benchmark))
            for run_id in self._matches[entry]:
                self.reasons.setdefault(run_id, along)
                self.named_ids[run_id].append(str(entry.run or entry.revision))
        return bool(found)

    def problems(self) -> Iterator[Withdrawn]:
        for entry, run_ids in self._matches.items():
            first = self._runs[run_ids[0]]
            yield Withdrawn(
                source_path=SETTINGS_FILE,
                run_id=first.run_id if entry.run and not first.is_added else None,
                model=first.model if entry.run else None,
                benchmark=first.benchmark,
                entry=entry,
                n_runs=len(run_ids),
                metric=first.logged.metrics[0].metric if first.is_added else None,
            )

    def _named_by(self, entry: Withdrawal, history: History) -> list[str]:
        if entry.run is not None:
            return [entry.run] if entry.run in self._runs else []
        placements = history.placements.items()
        placed = [run_id for run_id, at in placements if at.revision.revision_id == entry.revision]
        held = self._ids.runs_that_held(str(entry.revision), self._runs)
        return list(dict.fromkeys(placed + held))

    def _reached(self, start: Sequence[str], links: Mapping[str, Sequence[str]]) -> list[str]:
        reached = dict.fromkeys(start)
        pending = list(start)
        while pending:
            for run_id in links.get(pending.pop(), ()):
                if run_id in self._runs and run_id not in reached:
                    reached[run_id] = None
                    pending.append(run_id)
        return list(reached)
