"""How a run was configured: the `info` of its results file."""

from typing import Any

from msgspec import Struct, field

from scorelake.readers.configs import describe, describe_call, text_or_none
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.values import Count
from scorelake.schemas import Metadata, fingerprint, hash_text

TEXTS = (
    ("environment_info", "policy"),
    ("environment_info", "tool_defs"),
    ("user_info", "global_simulation_guidelines"),
)
"""Kept as hashes, however short they are."""


class Party(Struct):
    implementation: str = "unknown"
    llm: str | None = None
    llm_args: dict[str, Any] | None = None


class Environment(Struct):
    domain_name: str
    policy: str | None = None


class Info(Struct):
    agent_info: Party
    environment_info: Environment
    user_info: Party = field(default_factory=Party)
    git_commit: str | None = None
    num_trials: Count = 1
    max_steps: int | None = None
    max_errors: int | None = None
    seed: int | None = None
    retrieval_config: str | None = None


def settings_of(written: dict[str, Any]) -> dict[str, str]:
    """The model's name is the run's own, which an alias may join to another."""
    info = dict(written)
    info["packages"] = {"tau2": info.pop("git_commit", None)}
    info["agent_info"] = info["agent_info"] | {"llm": None}
    for part, name in TEXTS:
        if text := info.get(part, {}).get(name):
            digest = hash_text(text) if isinstance(text, str) else fingerprint(text)
            info[part] = info[part] | {name: f"<hash {digest}>"}
    return flatten_settings(info)


def metadata_of(info: Info) -> Metadata:
    """The simulated customer is a second model that moves the score, so it is set-up."""
    user, policy = info.user_info, info.environment_info.policy
    around = {
        "user": user.implementation,
        "user_llm": user.llm,
        "user_llm_args": user.llm_args,
        "retrieval": info.retrieval_config,
    }
    return Metadata(
        task_set=info.environment_info.domain_name,
        prompt=policy and f"domain policy {hash_text(policy)}",
        failure_handling="infrastructure errors are left out",
        scoring_method="the task's evaluation criteria",
        repeats=str(info.num_trials),
        seed=text_or_none(info.seed),
        sampling_settings=describe(info.agent_info.llm_args or {}),
        harness="tau2-bench",
        harness_version=info.git_commit,
        scaffold=describe_call(info.agent_info.implementation, around),
        limits=describe({"max_steps": info.max_steps, "max_errors": info.max_errors}),
    )
