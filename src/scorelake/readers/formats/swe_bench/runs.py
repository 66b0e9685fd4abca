"""The run that a set of verdicts makes, and what casts doubt on it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from scorelake.readers.formats.swe_bench import names
from scorelake.readers.formats.swe_bench.verdicts import (
    RESOLVED,
    UNEXPLAINED_ERROR,
    Instance,
    Verdict,
)
from scorelake.readers.reader import Log
from scorelake.readers.trials import all_fields_but, stand_in, with_headline
from scorelake.readers.values import time_from_iso
from scorelake.schemas import (
    Attempt,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    fingerprint,
)

METRIC = "resolved"
FIXED_RECORD = Metadata(
    harness="swe-bench",
    scoring_method="the instance's tests",
    failure_handling="an instance with no verdict counts as unresolved",
    repeats="1",
)
NOT_IN_FORMAT = all_fields_but("harness", "scoring_method", "failure_handling", "repeats")


@dataclass(frozen=True, kw_only=True)
class Tally:
    model: str | None
    settings: Mapping[str, str]
    listed: Mapping[str, Verdict]
    """Every instance of the dataset that the log names."""
    verdicts: Mapping[str, Verdict]
    """Those that were submitted."""
    size: int
    n_submitted: int
    n_resolved: int | None
    """None where there is no report."""


def run_of(tally: Tally, log: Log) -> LoggedRun:
    n_resolved = tally.n_resolved
    of_all = None if n_resolved is None else n_resolved / tally.size
    rate = of_all if tally.n_submitted else None
    if n_resolved is not None and len(tally.verdicts) < tally.n_submitted:
        rate = n_resolved / tally.n_submitted  # it stands in for the instances that are not listed
    metric = LoggedMetric(
        metric=METRIC, reported_value=rate, range_low=0.0, range_high=1.0, is_binary=True
    )
    run = LoggedRun(
        run_id=fingerprint(
            "swe-bench", tally.model, tally.size, of_all, sorted(tally.listed.items())
        ),
        model=stand_in(log, "model", tally.model),
        benchmark=stand_in(log, "benchmark", names.benchmark_of(tally.listed)),
        metadata=FIXED_RECORD,
        metrics=[metric],
        attempts=[
            Attempt(name, METRIC, value, outcome, fields=names.fields_of(name))
            for name, (value, outcome) in sorted(tally.verdicts.items())
        ],
        started_at=time_from_iso(tally.settings.get("created_at")),
        n_planned=tally.n_submitted or None,
        n_dataset=None if n_resolved is None else tally.size,
        not_in_format=NOT_IN_FORMAT,
        settings=tally.settings,
    )
    return upgrade(run)


def upgrade(run: LoggedRun) -> LoggedRun:
    return with_headline(run, METRIC)


def doubts(tally: Tally, instances: Mapping[str, Instance]) -> Iterator[Finding]:
    verdicts = tally.verdicts
    if tally.model == names.REFERENCE_PATCHES:
        message = "`gold` is the reference patches, not a model: the run tests the harness."
        yield Finding(kind="reference_run", message=message)
    if tally.listed and all(verdict.value is None for verdict in verdicts.values()):
        message = "No instance was evaluated, so the reported 0 says nothing about the model."
        yield Finding(kind="nothing_evaluated", message=message)
    if tally.n_submitted < tally.size:
        yield Finding(
            kind="partial_submission",
            message=f"Only {tally.n_submitted:,} of {tally.size:,} instances were submitted, so "
            "the run is partial and is scored on those. Over all of them its rate would be "
            f"{(tally.n_resolved or 0) / tally.size:.3f}.",
        )
    if n_errors := list(verdicts.values()).count(UNEXPLAINED_ERROR):
        yield Finding(
            kind="errors_as_misses",
            message=f"Instances that ended in an error ({n_errors:,}) count as unresolved under "
            "every failure policy, since a patch that does not apply is listed as an error too. "
            "Each one's run_instance.log gives its cause.",
        )
    disputed = sorted(
        name
        for name, own in instances.items()
        if name in tally.listed and (own.listed == RESOLVED) != (tally.listed[name] == RESOLVED)
    )
    if disputed:
        yield Finding(
            kind="score_mismatch",
            message="The run report, which is used, contradicts the report.json of "
            f"{len(disputed):,} of its instances, such as {disputed[0]}.",
        )
