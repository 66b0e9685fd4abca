"""One run for each agent, model and dataset of a job."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scorelake.readers import trials
from scorelake.readers.agents.arguments import with_arguments_sorted
from scorelake.readers.configs import describe, describe_call
from scorelake.readers.files import shaped
from scorelake.readers.formats.harbor.attempts import attempts_of
from scorelake.readers.formats.harbor.evaluation import Evaluation
from scorelake.readers.formats.harbor.settings import READER_NAME, settings_of
from scorelake.readers.formats.harbor.shapes import NO_DATASET, Eval, Trial, TrialConfig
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

NOT_IN_FORMAT = trials.unlogged_fields(
    "model_version", "prompt", "max_input_length", "seed", "sampling_settings"
)


def records_of(evaluation: Evaluation, log: Log) -> Iterator[LoggedRun | Finding]:
    agent, model, dataset = evaluation.names
    settings, mixed = settings_of(evaluation)
    is_verified = "true" not in (settings.get("verifier.disable"), settings.get("install_only"))
    attempts = attempts_of(evaluation.summary, evaluation.files, is_verified)
    run_id = fingerprint("harbor", evaluation.job_id, evaluation.key)
    item_ids = {attempt.item_id for attempt in attempts}
    unnamed_tasks = trials.name_for_items(NO_DATASET, item_ids)
    most_tries = max((attempt.attempt for attempt in attempts), default=1)
    per_task = max(evaluation.config.n_attempts or 1, most_tries)
    job = evaluation.job
    n_in_job = job.n_total_trials // per_task if job and len(job.stats.evals) == 1 else 0
    configs = evaluation.trial_configs
    # Trial times are in UTC. A job's own are local, with no zone.
    starts = filter(None, (time_from_iso(trial.started_at) for trial in evaluation.files))
    run = LoggedRun(
        run_id=run_id,
        model=model or trials.stand_in(log, "model", trials.name_for_unknown_model(agent, run_id)),
        benchmark=dataset or trials.stand_in(log, "benchmark", unnamed_tasks),
        metadata=replace(
            _setup(agent, shaped(configs[0], TrialConfig)) if configs else Metadata(scaffold=agent),
            benchmark_version=_dataset_version(evaluation, dataset),
            task_set=dataset,
            scoring_method="the task's verifier",
            repeats=str(per_task),
            harness="harbor",
            harness_version=evaluation.lock.harbor.version,
        ),
        # Where nothing was verified, Harbor's mean of 0 is a placeholder.
        metrics=_metrics(evaluation.summary if is_verified else Eval(), attempts),
        attempts=attempts,
        ending=_ending(evaluation),
        started_at=min(starts, default=time_from_iso(job.started_at) if job else None),
        n_planned=max(len(item_ids), n_in_job) or None,
        may_be_any_subset=True,
        attempts_per_item=per_task,
        not_in_format=(*NOT_IN_FORMAT, "failure_handling"),
        details=_details(evaluation.files),
        settings=settings or None,
        replies_id=_replies_id(evaluation.files),
    )
    yield upgrade(run)
    if mixed:
        message = f"The trials of {evaluation.key} differ in {', '.join(mixed)}"
        yield Finding(
            kind="mixed_setups", message=f"{message}, and Harbor reports them as one score."
        )


def upgrade(run: LoggedRun) -> LoggedRun:
    run = with_arguments_sorted(run, "scaffold", READER_NAME, "agent.kwargs.{}".format)
    return trials.with_headline(run, _headline(run.metrics))


def _headline(metrics: Sequence[LoggedMetric]) -> str:
    """The mean reward, unless the job asked for another figure in its place."""
    reported = (each.metric for each in metrics if each.reported_value is not None)
    return next((name for name in reported if not name.startswith("pass_at_")), metrics[0].metric)


def _replies_id(files: Sequence[Trial]) -> str | None:
    """A regrade verifies another trial's work again. Where tasks were edited, it is a new run."""
    works = []
    for trial in files:
        source = trial.config.source_trial
        origin = source.trial_id if source else trial.id
        if origin is None:
            return None
        works.append((origin, trial.task_checksum))
    return fingerprint("harbor", sorted(works)) if works else None


def _dataset_version(evaluation: Evaluation, name: str | None) -> str | None:
    datasets = evaluation.config.datasets
    versions = (each.version or each.ref for each in datasets if name and each.name == name)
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
        LoggedMetric(metric=name, reported_value=finite(value), is_item_mean=False)
        for name, value in written.items()
        if name not in (*keys, "mean") and finite(value) is not None
    ]
    return [
        *(trials.mean_metric(key, attempts, mean) for key, mean in means.items()),
        *trials.pass_at_k_metrics(summary.pass_at_k),
        *others,
    ]


def _ending(evaluation: Evaluation) -> Ending:
    of_files = (name for trial in evaluation.files for name in trial.exceptions)
    exceptions = {*evaluation.summary.exception_stats, *of_files}
    if "CancelledError" in exceptions:
        return Ending.CANCELLED
    return Ending.KILLED if evaluation.job and not evaluation.job.is_finished else Ending.FINISHED


def _setup(agent_name: str, config: TrialConfig) -> Metadata:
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
        scaffold=describe_call(agent_name, agent.kwargs),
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
