"""Gives a run its training step, and the checkpoints of one training run one name."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import msgspec

from scorelake.analysis.configuration import Configuration
from scorelake.lake.settings import EXPERIMENT
from scorelake.readers.roles import Role, meaning_in
from scorelake.readers.step_names import (
    JOINTS,
    OF_PRECISION,
    STEP_KEY,
    NamedStep,
    is_a_step_setting,
    spells_step,
    step_in_name,
    step_in_path,
    step_in_revision,
    step_of_number,
)
from scorelake.schemas import SETUP_FIELDS, LoggedRun, fingerprint

OF_AN_ADAPTER = re.compile(r"peft|delta|lora|adapter")
OF_A_REVISION = re.compile(r"revision|version|subfolder|checkpoint$")
NOT_OF_THE_WEIGHTS = re.compile(r"tokenizer|processor|template|url")
IN_METADATA = re.compile(r"metadata\.((global|checkpoint|training)_)?step")
FIELDS_OF_TEST = (*SETUP_FIELDS, "benchmark_version", "precision")
UNNAMED_RUN = "checkpoint"


class Checkpoint(NamedTuple):
    model: str | None
    step: int | None = None
    training_run: str | None = None
    """What tells it from other training runs under the same name, such as `stage2`."""
    folder: str | None = None
    """What stands before the step, where only the log's path gives one."""


def checkpoint_of(
    logged: LoggedRun,
    model: str | None,
    settings_format: str,
    offered: Mapping[str, str],
    source_path: str,
) -> Checkpoint:
    """What the log says comes first, then `set:` and `from_path`, and then the log's path."""
    settings = {**(logged.settings or {})}
    if version := logged.metadata.model_version or offered.get("model_version"):
        settings["model_version"] = version
    keys = _telling_keys(settings_format, tuple(settings))
    in_settings = ((key, _in_setting(key, settings[key])) for key in keys)
    key, of_settings = next((each for each in in_settings if each[1]), ("", None))
    stated = of_settings if of_settings and not of_settings.before else None
    in_name = step_in_name(model) if model and logged.board is None else None
    if model and in_name and (settings_format != "table" or _is_a_path(model, in_name)):
        name = in_name.before or _folder_above(source_path, logged.benchmark)
        deciding = stated if stated and STEP_KEY.fullmatch(keys[0]) else in_name
        return Checkpoint(name + in_name.after, deciding.step)
    if of_settings:
        if stated and key.endswith("revision"):  # `step900` may be followed by `stage2-step100`
            return Checkpoint(model, stated.step, UNNAMED_RUN)
        is_its_name = (model or "").endswith(of_settings.before)
        return Checkpoint(model, of_settings.step, None if is_its_name else of_settings.before)
    benchmark = logged.benchmark or offered.get("benchmark")
    if "step" in offered:
        step = step_of_number(offered["step"])
        before, is_in_path, _ = source_path.partition(offered["step"])
        marked = step_in_path(source_path, model, benchmark)
        folder = marked.before if marked and marked.step == step else before.rpartition("/")[0]
        return Checkpoint(model, step, folder=folder if is_in_path and step is not None else None)
    in_path = step_in_path(source_path, model, benchmark)
    if in_path is None or logged.board is not None:
        return Checkpoint(model)
    return Checkpoint(model, in_path.step, folder=_folder_of(in_path, source_path, benchmark))


def conditions_hash(logged: LoggedRun, settings_format: str, offered: Mapping[str, str]) -> str:
    """Of all that its log says of how a checkpoint was evaluated."""
    settings = logged.settings or {}
    of_test = [(key, settings[key]) for key in _keys_of_test(settings_format, tuple(settings))]
    fields = [getattr(logged.metadata, name) or offered.get(name) for name in FIELDS_OF_TEST]
    return fingerprint(of_test, fields, EXPERIMENT in offered)


def with_step_of_the_model(configuration: Configuration, step: int | None) -> Configuration:
    """An unknown setting that only spells out the run's step is no other set-up."""
    if step is None:
        return configuration
    unknown = configuration.unknown
    moved = {key: value for key, value in unknown.items() if spells_step(key, value, step)}
    if not moved:
        return configuration
    rest = {key: value for key, value in unknown.items() if key not in moved}
    return msgspec.structs.replace(
        configuration, model={**configuration.model, **moved}, unknown=rest
    )


@lru_cache(maxsize=1024)
def _telling_keys(settings_format: str, keys: tuple[str, ...]) -> list[str]:
    """A stated step comes first. An adapter was trained after the weights that it sits on."""
    of_weights = [
        key
        for key in keys
        if (key == "model_version" or meaning_in(settings_format, key).role is Role.MODEL)
        and not NOT_OF_THE_WEIGHTS.search(key)
    ]
    of_weights += filter(IN_METADATA.fullmatch, keys)
    return sorted(
        of_weights, key=lambda key: (not STEP_KEY.fullmatch(key), not OF_AN_ADAPTER.search(key))
    )


@lru_cache(maxsize=1024)
def _keys_of_test(settings_format: str, keys: tuple[str, ...]) -> list[str]:
    roles = {key: meaning_in(settings_format, key).role for key in sorted(keys)}
    return [
        key
        for key, role in roles.items()
        if role is not Role.HARMLESS and (role is not Role.MODEL or OF_PRECISION.search(key))
    ]


@lru_cache(maxsize=4096)
def _in_setting(key: str, value: str) -> NamedStep | None:
    is_a_number = is_a_step_setting(key)
    if is_a_number and (number := step_of_number(value)) is not None:
        return NamedStep(number, "", "")
    # A version may be the name under which a model was served, so only a revision is trusted.
    is_a_revision = key != "model_version" and (is_a_number or OF_A_REVISION.search(key))
    is_bare = re.fullmatch(r"step\d", value)
    return step_in_revision(value) if is_a_revision or is_bare else step_in_name(value)


def _is_a_path(model: str, named: NamedStep) -> bool:
    """A table may be a leaderboard, on which `org/x-step-500` is an entry of its own."""
    return not named.before or model[len(named.before)] in "/\\@"


def _folder_of(named: NamedStep, source_path: str, benchmark: str | None) -> str:
    """A file's name may hold both the training run and the benchmark."""
    if "/" in source_path[len(named.before) :] or not benchmark:
        return named.before
    folder, _, name = named.before.rpartition("/")
    return f"{folder}/{name.replace(benchmark, '').strip(JOINTS)}".strip("/")


def _folder_above(source_path: str, benchmark: str | None) -> str:
    """For a model that is called no more than `checkpoint-500`."""
    in_path = step_in_path(source_path)
    parts = in_path.before.split("/") if in_path else []
    return "/".join(part for part in parts if part != benchmark).strip(JOINTS) or UNNAMED_RUN
