"""An evaluation's whole configuration, under the keys of a trial's `config.json`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from scorelake.readers.files import shaped
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.formats.harbor.evaluation import Evaluation
from scorelake.readers.formats.harbor.shapes import AgentChoice, LockedFile, LockedTrial
from scorelake.readers.roles import Role, meaning_in
from scorelake.readers.trees import Tree

READER_NAME = "harbor"
UNKNOWN_VERSION = "unknown"
NAMES_A_MODEL = re.compile(r"(\w+_)?MODEL(_NAME|_ID)?")


def settings_of(evaluation: Evaluation) -> tuple[dict[str, str], list[str]]:
    """Also the keys that matter and in which the trials differ. Those hold all of their values."""
    if not evaluation.trial_configs:
        return {}, []
    each_trial = [_trial_settings(evaluation, config) for config in evaluation.trial_configs]
    settings, mixed = _merged(each_trial)
    versions = sorted({trial.agent_info.version or "" for trial in evaluation.files})
    release = evaluation.lock.harbor
    shared = {
        "agent": {"version": ", ".join(v for v in versions if v not in ("", UNKNOWN_VERSION))},
        "dataset": _dataset(evaluation),
        "packages": {"harbor": release.version, "harbor_commit": release.git_commit_hash},
    }
    return settings | flatten_settings(shared), mixed


def _trial_settings(evaluation: Evaluation, written: Tree) -> dict[str, str]:
    agent, environment = written.get("agent", {}), written.get("environment") or {}
    choice = shaped(agent, AgentChoice)
    agent = agent | _model_settings(evaluation, choice)
    agent |= {
        "name": choice.name or evaluation.names.agent,
        "mcp_servers": _keyed(agent.get("mcp_servers"), "name"),
    }
    environment = shaped(environment, Tree)
    environment |= {"mounts": _keyed(environment.get("mounts"), "target")}
    settings = flatten_settings(written | {"agent": agent, "environment": environment})
    settings |= _models_in_variables(written)
    locked = next((each for each in evaluation.lock.trials if each.agent == choice), None)
    return _with_contents(settings, locked) if locked else settings


def _model_settings(evaluation: Evaluation, agent: AgentChoice) -> Tree:
    """The name is the run's model, which an alias may join to another. The rest is a setting."""
    asked_for, model = agent.model_name or "", evaluation.names.model or ""
    info = evaluation.files[0].agent_info.model_info if evaluation.files else None
    provider = info.provider if info else None
    if asked_for.endswith(f"/{model}"):
        return {"model_name": None, "provider": asked_for.removesuffix(f"/{model}")}
    return {"model_name": None if asked_for == model else asked_for, "provider": provider}


def _models_in_variables(written: Tree) -> dict[str, str]:
    """Other variables are hashed, as they could be secrets. A judge that changed is to be named."""
    models: Tree = {}
    for part in ("agent", "verifier"):
        match written.get(part):
            case {"env": dict(variables)}:
                names = filter(NAMES_A_MODEL.fullmatch, variables)
                models |= {f"{part}.env.{name}": variables[name] for name in names}
    return flatten_settings(models)


def _keyed(records: object, name: str) -> object:
    """So that each part of a record has its own role, and their order does not count."""
    if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
        return records
    keyed = {str(each.get(name)): each for each in records}
    return keyed if len(keyed) == len(records) else records


def _with_contents(settings: dict[str, str], locked: LockedTrial) -> dict[str, str]:
    """A file that moved is the same, and one that was edited in place is not."""
    files: dict[str, Sequence[LockedFile | None] | None] = {
        "agent.skills": locked.skills,
        "extra_instructions": locked.extra_instructions,
        "environment.extra_docker_compose": locked.extra_docker_compose,
        "user_agent.user_persona_path": [locked.user_persona],
        "user_agent.user_prompt_template_path": [locked.user_prompt_template],
    }
    contents = {key: _digests(each or ()) for key, each in files.items()}
    if contents["extra_instructions"]:
        settings.pop("extra_instruction_paths", None)
    return settings | flatten_settings(contents)


def _digests(files: Iterable[LockedFile | None]) -> str:
    shown = ((each.name, each.digest.rpartition(":")[2]) for each in files if each and each.digest)
    return ", ".join(f"{name or 'content'} {digest[:12]}" for name, digest in shown)


def _dataset(evaluation: Evaluation) -> Tree:
    name = evaluation.names.dataset
    written = evaluation.written_config.get("datasets", ())
    for dataset, whole in zip(evaluation.config.datasets, written, strict=True):
        if name and name == (dataset.name or PurePosixPath(dataset.path or "").name):
            return {**whole, "name": name}
    return {"name": name}


def _merged(each_trial: Sequence[dict[str, str]]) -> tuple[dict[str, str], list[str]]:
    settings = dict(each_trial[0])
    mixed: list[str] = []
    if len(each_trial) == 1:
        return settings, mixed
    for key in sorted({key for each in each_trial for key in each}):
        meaning = meaning_in(READER_NAME, key)
        values = {each.get(key, meaning.default or "unset") for each in each_trial}
        if len(values) > 1 and meaning.role is not Role.HARMLESS:
            settings |= flatten_settings({key: sorted(values)})
            mixed.append(key)
    return settings, mixed
