"""What became of each instance, from the id lists of a report or from the instances' own files."""

from typing import NamedTuple

from msgspec import Struct

from scorelake.errors import LogError
from scorelake.readers.files import LogFile
from scorelake.readers.trials import Count
from scorelake.schemas import Outcome


class Verdict(NamedTuple):
    value: float | None
    outcome: Outcome = Outcome.SCORED


RESOLVED = Verdict(1.0)
UNRESOLVED = Verdict(0.0)
NO_USABLE_PATCH = Verdict(0.0, Outcome.UNPARSED)
"""The model's own failure, so no failure policy may leave it out."""
NOT_EVALUATED = Verdict(None, Outcome.ERROR)
TIMED_OUT = Verdict(None, Outcome.TIMEOUT)


class Report(Struct):
    """A run report, or a leaderboard submission's results."""

    total_instances: Count | None = None
    resolved_instances: Count | None = None
    resolved_ids: list[str] = []
    unresolved_ids: list[str] = []
    empty_patch_ids: list[str] = []
    error_ids: list[str] = []
    incomplete_ids: list[str] = []

    resolved: list[str] = []
    generated: list[str] = []
    no_generation: list[str] = []
    no_apply: list[str] = []
    no_logs: list[str] = []
    install_fail: list[str] = []
    reset_failed: list[str] = []
    test_errored: list[str] = []
    test_timeout: list[str] = []

    @property
    def lists_its_misses(self) -> bool:
        return self.total_instances is not None or bool(self.generated)

    def verdicts(self) -> dict[str, Verdict]:
        """The lists overlap, and the later, more telling one wins. `submitted_ids` is not used:
        it also holds predictions for instances that were not in the run."""
        broken = [*self.no_logs, *self.install_fail, *self.reset_failed, *self.test_errored]
        lists = (
            (self.generated + self.unresolved_ids, UNRESOLVED),
            (self.incomplete_ids + self.error_ids + broken, NOT_EVALUATED),
            (self.test_timeout, TIMED_OUT),
            (self.empty_patch_ids + self.no_generation + self.no_apply, NO_USABLE_PATCH),
            (self.resolved_ids + self.resolved, RESOLVED),
        )
        return {instance: verdict for ids, verdict in lists for instance in ids}


class _Instance(Struct):
    resolved: bool
    patch_exists: bool = True


def instance_verdicts(file: LogFile) -> dict[str, Verdict]:
    try:
        instances = file.read_json(dict[str, _Instance])
    except LogError as error:
        raise LogError(error.what, f"{file.path.parent.name}/{file.name}", error.fix) from None
    return {
        instance: Verdict(float(found.resolved)) if found.patch_exists else NO_USABLE_PATCH
        for instance, found in instances.items()
    }
