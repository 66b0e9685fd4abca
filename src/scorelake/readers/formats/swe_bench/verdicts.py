"""What became of each instance, from the id lists of a report or from the instances' own files."""

from typing import NamedTuple

from msgspec import Struct

from scorelake.readers.values import Count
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
UNEXPLAINED_ERROR = Verdict(0.0, Outcome.ERROR)
"""A run report lists a patch that does not apply among its errors, so these are misses too."""
PATCH_TIMED_OUT = Verdict(0.0, Outcome.TIMEOUT)
ENVIRONMENT_FAILED = Verdict(None, Outcome.UNSCORED)
OUT_OF_MEMORY = "out_of_memory"
"""SWE-bench blames the environment for it, but a patch can use up memory too."""


class Report(Struct):
    """A run report, or a leaderboard submission's results."""

    total_instances: Count | None = None
    resolved_instances: Count | None = None
    submitted_instances: Count | None = None
    resolved_ids: list[str] = []
    unresolved_ids: list[str] = []
    empty_patch_ids: list[str] = []
    error_ids: list[str] = []
    incomplete_ids: list[str] = []
    infra_failure_ids: list[str] = []
    failure_reasons: dict[str, str] = {}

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

    def listed(self) -> dict[str, Verdict]:
        """Every instance, as the plain lists have it. A run's id rests on this.

        The lists overlap, and the later, more telling one wins. `submitted_ids` is not used:
        it also holds predictions for instances that were not in the run.
        """
        broken = [*self.no_logs, *self.install_fail, *self.reset_failed, *self.test_errored]
        lists = (
            (self.generated + self.unresolved_ids, UNRESOLVED),
            (self.incomplete_ids + self.error_ids + broken, NOT_EVALUATED),
            (self.test_timeout, TIMED_OUT),
            (self.empty_patch_ids + self.no_generation + self.no_apply, NO_USABLE_PATCH),
            (self.resolved_ids + self.resolved, RESOLVED),
        )
        return {instance: verdict for ids, verdict in lists for instance in ids}

    def verdicts(self, is_submission: bool) -> dict[str, Verdict]:
        """A run leaves out what was not submitted. An entry on a leaderboard missed it."""
        verdicts = self.listed()
        failed = [each for each in self.error_ids if verdicts[each] == NOT_EVALUATED]
        for instance in set(self.incomplete_ids).difference(failed):
            if verdicts[instance] == NOT_EVALUATED and is_submission:
                verdicts[instance] = NO_USABLE_PATCH
            elif verdicts[instance] == NOT_EVALUATED:
                del verdicts[instance]
        # Where no test ever ran, the evaluation as a whole is the likelier fault.
        if RESOLVED in verdicts.values() or UNRESOLVED in verdicts.values():
            for instance in failed:
                is_timeout = self.failure_reasons.get(instance) == "tests_timed_out"
                verdicts[instance] = PATCH_TIMED_OUT if is_timeout else UNEXPLAINED_ERROR
        for instance in () if is_submission else self.infra_failure_ids:
            is_miss = verdicts.get(instance, RESOLVED) != RESOLVED
            if is_miss and self.failure_reasons.get(instance) != OUT_OF_MEMORY:
                verdicts[instance] = ENVIRONMENT_FAILED
        return verdicts

    def n_unlisted(self, size: int) -> int:
        """Early reports only count the instances that were not submitted."""
        n_listed = len(self.listed())
        return max(size - n_listed, 0) if self.submitted_instances == n_listed else 0


class Instance(Struct):
    resolved: bool
    patch_exists: bool = True
    infra_failure: bool = False
    infra_failure_reason: str | None = None

    @property
    def listed(self) -> Verdict:
        return Verdict(float(self.resolved)) if self.patch_exists else NO_USABLE_PATCH

    @property
    def verdict(self) -> Verdict:
        is_blameless = self.infra_failure and self.infra_failure_reason != OUT_OF_MEMORY
        return ENVIRONMENT_FAILED if is_blameless and not self.resolved else self.listed
