"""One run for each agent, model and dataset of a job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scorelake.errors import LogError
from scorelake.readers import trials
from scorelake.readers.configs import describe, describe_call
from scorelake.readers.formats.harbor.attempts import attempts_of
from scorelake.readers.formats.harbor.shapes import NO_DATASET, Eval, Job, JobConfig, Lock, Trial
from scorelake.readers.reader import Log
from scorelake.readers.values import finite, time_from_iso
from scorelake.schemas import (
    Attempt,
    Ending,
    Finding,
    LoggedMetric,
    LoggedRun,
    Metadata,
    fingerprint,
)

NOT_IN_FORMAT = (
    *("model_version", "task_category", "public_share", "prompt", "max_input_length"),
    *("scorer_version", "seed", "sampling_settings", "context_strategy"),
)


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    job_id: str
    key: str
    files: Sequence[Trial]
    job: Job | None
    config: JobConfig
    lock: Lock

    @property
    def summary(self) -> Eval:
        return self.job.stats.evals.get(self.key, Eval()) if self.job else Eval()


def records_of(evaluation: Evaluation, log: Log) -> Iterator[LoggedRun | Finding]:
    attempts = attempts_of(evaluation.summary, evaluation.files)
    agent, model, dataset = _names(evaluation)
    run_id = fingerprint("harbor", evaluation.job_id, evaluation.key)
    item_ids = {attempt.item_id for attempt in attempts}
    unnamed_tasks = trials.name_for_items(NO_DATASET, item_ids)
    most_tries = max((attempt.attempt for attempt in attempts), default=1)
    per_task = max(evaluation.config.n_attempts or 1, most_tries)
    job = evaluation.job
    n_in_job = job.n_total_trials // per_task if job and len(job.stats.evals) == 1 else 0
    setups = list(dict.fromkeys(_setup(trial) for trial in evaluation.files))
    # Trial times are in UTC. A job's own are local, with no zone.
    starts = filter(None, (time_from_iso(trial.started_at) for trial in evaluation.files))
    yield LoggedRun(
        run_id=run_id,
        model=model or trials.stand_in(log, "model", trials.name_for_unknown_model(agent, run_id)),
        benchmark=dataset or trials.stand_in(log, "benchmark", unnamed_tasks),
        metadata=replace(
            setups[0] if setups else Metadata(scaffold=agent),
            benchmark_version=_dataset_version(evaluation.config, dataset),
            task_set=dataset,
            scoring_method="the task's verifier",
            repeats=str(per_task),
            harness="harbor",
            harness_version=evaluation.lock.harbor.version,
        ),
        metrics=_metrics(evaluation.summary, attempts),
        attempts=attempts,
        ending=_ending(evaluation),
        started_at=min(starts, default=time_from_iso(job.started_at) if job else None),
        n_planned=max(len(item_ids), n_in_job) or None,
        may_be_any_subset=True,
        attempts_per_item=per_task,
        not_in_format=(*NOT_IN_FORMAT, "failure_handling"),
        details=_details(evaluation.files),
    )
    if len(setups) > 1:
        message = f"The trials of {evaluation.key} ran under {len(setups)} different set-ups"
        yield trials.warning("mixed_setups", f"{message}, and Harbor reports them as one score.")


def _names(evaluation: Evaluation) -> tuple[str, str | None, str | None]:
    """Agent, model and dataset. The model has no provider, as in the job file."""
    if evaluation.files:
        trial = evaluation.files[0]
        info = trial.agent_info.model_info
        model = info.name if info else trial.config.agent.model_name
        return trial.agent_info.name, model, trial.source
    agent, _, rest = evaluation.key.partition("__")
    model, _, dataset = rest.rpartition("__")
    if not dataset:
        raise LogError(f"has results under {evaluation.key!r}, which names no dataset.")
    return agent, model or None, None if dataset == NO_DATASET else dataset


def _dataset_version(config: JobConfig, name: str | None) -> str | None:
    versions = (each.version or each.ref for each in config.datasets if name and each.name == name)
    return next((version for version in versions if version != "latest"), None)


def _metrics(summary: Eval, attempts: list[Attempt]) -> list[LoggedMetric]:
    """With one reward key Harbor calls its mean `mean`; with several, each goes by its key."""
    keys = list(dict.fromkeys(attempt.metric for attempt in attempts)) or ["reward"]
    written = {name: value for each in summary.metrics for name, value in each.items()}
    if len(keys) == 1:
        means = {keys[0]: written.get("mean")}
    else:  # a mean and a maximum would have the same names, so only a lone entry is the mean
        means = {key: written.get(key) if len(summary.metrics) == 1 else None for key in keys}
    others = [
        LoggedMetric(metric=name, reported_value=finite(value))
        for name, value in written.items()
        if name not in (*keys, "mean") and finite(value) is not None
    ]
    return [
        *(trials.mean_metric(key, attempts, mean) for key, mean in means.items()),
        *trials.pass_at_k_metrics(summary.pass_at_k),
        *others,
    ]


def _ending(evaluation: Evaluation) -> Ending:
    failures = [trial.exception_info for trial in evaluation.files if trial.exception_info]
    exceptions = {*evaluation.summary.exception_stats, *(each.exception_type for each in failures)}
    if "CancelledError" in exceptions:
        return Ending.CANCELLED
    return Ending.KILLED if evaluation.job and not evaluation.job.is_finished else Ending.FINISHED


def _setup(trial: Trial) -> Metadata:
    config = trial.config
    agent, environment = config.agent, config.environment
    tools = {
        "mcp_servers": [server.name for server in agent.mcp_servers],
        "skills": len(agent.skills) or None,
        "extra_hosts": len({*agent.extra_allowed_hosts, *environment.extra_allowed_hosts}) or None,
    }
    timeouts = {
        "timeout_multiplier": config.agent_timeout_multiplier or config.timeout_multiplier,
        "timeout_sec": agent.override_timeout_sec,
        "max_timeout_sec": agent.max_timeout_sec,
    }
    resources = {
        "cpus": environment.override_cpus,
        "memory_mb": environment.override_memory_mb,
        "storage_mb": environment.override_storage_mb,
        "gpus": environment.override_gpus,
    }
    return Metadata(
        scaffold=describe_call(trial.agent_info.name, agent.kwargs),
        tool_rules=describe(tools) or "the agent's own tools",
        max_execution_time=describe(timeouts),
        limits=describe(resources),
    )


def _details(files: Sequence[Trial]) -> dict[str, str]:
    agents = [trial.agent_info for trial in files]
    found = {
        "agent_version": {agent.version for agent in agents},
        "provider": {agent.model_info.provider for agent in agents if agent.model_info},
    }
    listed = {name: ", ".join(sorted(filter(None, values))) for name, values in found.items()}
    return {name: text for name, text in listed.items() if text}
