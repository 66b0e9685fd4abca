"""The lake as one snapshot has it, which is where all of a report's figures come from."""

from dataclasses import dataclass
from functools import cached_property

from scorelake.analysis.evidence import Evidence
from scorelake.lake.history import numbered_snapshot
from scorelake.lake.project import Project
from scorelake.lake.snapshots import Snapshot
from scorelake.lake.tables import Tables
from scorelake.readers.commands import Option, command_line, flags_for


@dataclass(frozen=True)
class LakeAtSnapshot:
    project: Project
    snapshot: Snapshot
    evidence: Evidence

    @property
    def tables(self) -> Tables:
        return self.evidence.tables

    @cached_property
    def previous(self) -> Snapshot | None:
        if self.snapshot.parent_id is None:
            return None
        return numbered_snapshot(self.project.store, self.snapshot.number - 1)

    def command(self, verb: str, *arguments: str, **options: Option) -> str:
        """A command that answers from this snapshot, however many have been built since."""
        return command_line(verb, arguments, flags_for(**options, as_of=self.snapshot.number))
