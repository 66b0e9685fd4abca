"""How a run was configured: `tb.lock`, and `run_metadata.json`, which repeats much of it."""

from collections.abc import Generator
from typing import Any

from msgspec import Struct, field

from scorelake.errors import LogError
from scorelake.readers.configs import describe, describe_call
from scorelake.readers.files import shaped
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.parts import unreadable_part
from scorelake.readers.reader import Log
from scorelake.readers.trees import Tree, without
from scorelake.readers.values import Count
from scorelake.schemas import Finding, Metadata

LOCK = "tb.lock"
RUN_METADATA = "run_metadata.json"
NOT_OF_THE_AGENT = ("model_name", "no_rebuild")
PLACES_IN_LOCK = {
    "agent_name": ("agent", "name"),
    "model_name": ("agent", "model_name"),
    "agent_kwargs": ("agent", "extra_kwargs"),
    "dataset_name": ("dataset", "name"),
    "dataset_version": ("dataset", "version"),
    "dataset_path": ("dataset", "local_path"),
    "run_id": ("local_config", "run_id"),
    "output_path": ("local_config", "output_path"),
    "n_attempts": ("run_config", "n_attempts"),
    "n_concurrent_trials": ("run_config", "n_concurrent_trials"),
    "no_rebuild": ("run_config", "no_rebuild"),
    "cleanup": ("run_config", "cleanup"),
    "log_level": ("run_config", "log_level"),
}
NO_SETTINGS = ("invocation", "username", "accuracy", "pass_at_k", "task_ids")
"""The command line only repeats the rest, and may hold credentials."""


class Harness(Struct):
    version: str | None = None


class Agent(Struct):
    name: str | None = None
    model_name: str | None = None
    extra_kwargs: dict[str, Any] | None = None


class RunConfig(Struct):
    n_attempts: Count | None = None
    global_timeout_multiplier: float | None = None
    global_agent_timeout_sec: float | None = None
    global_test_timeout_sec: float | None = None


class Dataset(Struct):
    name: str | None = None
    version: str | None = None
    task_ids: list[str] | None = None


class Lock(Struct):
    harness: Harness = field(default_factory=Harness)
    agent: Agent = field(default_factory=Agent)
    run_config: RunConfig = field(default_factory=RunConfig)
    dataset: Dataset = field(default_factory=Dataset)


def read_lock(log: Log) -> Generator[Finding, None, tuple[Lock, dict[str, str] | None]]:
    """The parts that the reader knows, and all settings."""
    files = {file.name: file for file in log.companions}
    written: Tree = {}
    lock = Lock()
    for name in (name for name in (LOCK, RUN_METADATA) if name in files):
        try:
            own = files[name].read_json(Tree)
            if name == LOCK:
                written = own
            elif LOCK in files:
                written = {key: own[key] for key in own.keys() - PLACES_IN_LOCK} | written
            else:
                written = _as_lock(own)
            lock = shaped(written, Lock)
        except LogError as error:
            if name == LOCK or LOCK not in files:
                raise LogError(f"needs {name}, which {error.what}", fix=error.fix) from None
            yield unreadable_part(name, error)
    return lock, _settings(written, lock) if files else None


def _as_lock(metadata: Tree) -> Tree:
    sections: dict[str, Tree] = {}
    for key, (section, name) in PLACES_IN_LOCK.items():
        sections.setdefault(section, {})[name] = metadata.get(key)
    return without(metadata, *PLACES_IN_LOCK) | sections


def _settings(written: Tree, lock: Lock) -> dict[str, str]:
    """The model's name is the run's own, which an alias may join to another."""
    configured = without(written, *NO_SETTINGS)
    configured["dataset"] = written.get("dataset", {}) | {"task_ids": None}
    settings = flatten_settings(configured | {"packages": {"terminal-bench": lock.harness.version}})
    model = settings.pop("agent.model_name", None)
    if settings.get("agent.extra_kwargs.model_name") == model:
        settings.pop("agent.extra_kwargs.model_name", None)
    settings.pop("harness.version", None)
    return settings


def metadata_of(lock: Lock, per_task: int) -> Metadata:
    agent, config = lock.agent, lock.run_config
    options = without(agent.extra_kwargs or {}, *NOT_OF_THE_AGENT)
    timeouts = {
        "timeout_multiplier": config.global_timeout_multiplier,
        "agent_timeout_sec": config.global_agent_timeout_sec,
        "test_timeout_sec": config.global_test_timeout_sec,
    }
    return Metadata(
        benchmark_version=lock.dataset.version,
        task_set=lock.dataset.name,
        max_execution_time=describe(timeouts),
        failure_handling="a trial with no verdict counts as a miss",
        scoring_method="the task's tests",
        repeats=str(per_task),
        harness="terminal-bench",
        harness_version=lock.harness.version,
        scaffold=agent.name and describe_call(agent.name, options),
    )
