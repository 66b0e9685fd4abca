"""The parts of Harbor's files that are read. Paths, tracebacks and variables are not among them."""

from typing import Any

from msgspec import Struct, field

from scorelake.readers.trials import Count

NO_DATASET = "adhoc"


class Eval(Struct):
    """What a job file says of one agent and model on one dataset."""

    metrics: list[dict[str, Any]] = []
    pass_at_k: dict[str, float | None] = {}
    reward_stats: dict[str, dict[str, list[str]]] = {}
    exception_stats: dict[str, list[str]] = {}


class Stats(Struct):
    evals: dict[str, Eval]
    n_completed_trials: Count | None = None
    n_trials: Count | None = None
    """The older name of `n_completed_trials`."""


class Job(Struct):
    id: str
    n_total_trials: Count
    stats: Stats
    started_at: str | None = None
    finished_at: str | None = None

    @property
    def is_finished(self) -> bool:
        n_done = self.stats.n_completed_trials or self.stats.n_trials or 0
        return self.finished_at is not None and n_done >= self.n_total_trials


class Dataset(Struct):
    name: str | None = None
    version: str | None = None
    ref: str | None = None


class JobConfig(Struct):
    n_attempts: Count | None = None
    datasets: list[Dataset] = []


class Named(Struct):
    name: str | None = None


class Release(Struct):
    version: str | None = None


class Lock(Struct):
    harbor: Release = field(default_factory=Release)


class AgentConfig(Struct):
    model_name: str | None = None
    kwargs: dict[str, Any] = {}
    mcp_servers: list[Named] = []
    skills: list[Any] = []
    extra_allowed_hosts: list[str] = []
    override_timeout_sec: float | None = None
    max_timeout_sec: float | None = None


class EnvironmentConfig(Struct):
    override_cpus: float | None = None
    override_memory_mb: float | None = None
    override_storage_mb: float | None = None
    override_gpus: float | None = None
    extra_allowed_hosts: list[str] = []


class TrialConfig(Struct):
    job_id: str | None = None
    timeout_multiplier: float | None = None
    agent_timeout_multiplier: float | None = None
    agent: AgentConfig = field(default_factory=AgentConfig)
    environment: EnvironmentConfig = field(default_factory=EnvironmentConfig)


class ModelInfo(Struct):
    name: str
    provider: str | None = None


class AgentInfo(Struct):
    name: str
    version: str | None = None
    model_info: ModelInfo | None = None


class Episodes(Struct):
    """What the Terminus agents add. Other agents keep what they like under the same key."""

    n_episodes: Count | None = None
    summarization_count: Count | None = None


class Usage(Struct):
    n_input_tokens: Count | None = None
    n_output_tokens: Count | None = None
    cost_usd: float | None = None
    metadata: Episodes | None = None


class Step(Struct):
    agent_result: Usage | None = None


class Verdict(Struct):
    rewards: dict[str, float | None] | None = None


class Failure(Struct):
    exception_type: str


class Phase(Struct):
    started_at: str | None = None
    finished_at: str | None = None


class Trial(Struct):
    trial_name: str
    task_name: str
    task_checksum: str
    agent_info: AgentInfo
    source: str | None = None
    config: TrialConfig = field(default_factory=TrialConfig)
    agent_result: Usage | None = None
    step_results: list[Step] | None = None
    verifier_result: Verdict | None = None
    reward_valid: bool = True
    exception_info: Failure | None = None
    started_at: str | None = None
    agent_execution: Phase | None = None

    @property
    def eval_key(self) -> str:
        model = self.agent_info.model_info
        parts = (self.agent_info.name, model and model.name, self.source or NO_DATASET)
        return "__".join(str(part) for part in parts if part)
