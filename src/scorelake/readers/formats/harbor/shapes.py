"""The parts of Harbor's files that are read. Configurations are also kept whole, as written."""

from typing import Any

from msgspec import Struct, convert, field

from scorelake.readers.trees import Tree
from scorelake.readers.values import Count
from scorelake.schemas import AttemptText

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
    path: str | None = None


class Named(Struct):
    name: str | None = None


class Release(Struct):
    version: str | None = None
    git_commit_hash: str | None = None


class AgentChoice(Struct):
    name: str | None = None
    import_path: str | None = None
    model_name: str | None = None


class LockedFile(Struct):
    digest: str | None = None
    name: str | None = None


class LockedTrial(Struct):
    """The content of the files that a configuration names by their paths."""

    agent: AgentChoice = field(default_factory=AgentChoice)
    skills: list[LockedFile] | None = None
    extra_instructions: list[LockedFile] | None = None
    extra_docker_compose: list[LockedFile] | None = None
    user_persona: LockedFile | None = None
    user_prompt_template: LockedFile | None = None


class Lock(Struct):
    harbor: Release = field(default_factory=Release)
    trials: list[LockedTrial] = []


class AgentConfig(AgentChoice):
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


class SourceTrial(Struct):
    trial_id: str | None = None


class TrialConfig(Struct):
    job_id: str | None = None
    source_trial: SourceTrial | None = None
    timeout_multiplier: float | None = None
    agent_timeout_multiplier: float | None = None
    agent: AgentConfig = field(default_factory=AgentConfig)
    environment: EnvironmentConfig = field(default_factory=EnvironmentConfig)


class JobConfig(Struct):
    n_attempts: Count | None = None
    datasets: list[Dataset] = []
    agents: list[AgentConfig] = []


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


class Verdict(Struct):
    rewards: dict[str, float | None] | None = None


class Failure(Struct):
    exception_type: str


class Phase(Struct):
    started_at: str | None = None
    finished_at: str | None = None


class Step(Struct):
    agent_result: Usage | None = None
    exception_info: Failure | None = None
    agent_execution: Phase | None = None


class Trial(Struct, dict=True):
    trial_name: str
    task_name: str
    task_checksum: str
    agent_info: AgentInfo
    source: str | None = None
    id: str | None = None
    written_config: Tree = field(default_factory=dict, name="config")
    agent_result: Usage | None = None
    step_results: list[Step] | None = None
    verifier_result: Verdict | None = None
    reward_valid: bool = True
    exception_info: Failure | None = None
    started_at: str | None = None
    agent_execution: Phase | None = None

    def __post_init__(self) -> None:
        self.config = convert(self.written_config, TrialConfig)
        self.text: AttemptText | None = None

    @property
    def exceptions(self) -> list[str]:
        """A task with several steps records a failure on its step, and none on the trial."""
        failures = [self.exception_info, *(step.exception_info for step in self.step_results or ())]
        return [failure.exception_type for failure in failures if failure]

    @property
    def eval_key(self) -> str:
        model = self.agent_info.model_info
        parts = (self.agent_info.name, model and model.name, self.source or NO_DATASET)
        return "__".join(str(part) for part in parts if part)


def without_slashes(name: str) -> str:
    """How early releases wrote a name into the keys of a job file."""
    return name.replace("/", "-")
