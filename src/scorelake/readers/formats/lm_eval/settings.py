"""The whole configuration in a results file. What lm-eval writes in two places is given once."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from scorelake.readers.flattening import flatten_recurring, flatten_settings
from scorelake.readers.formats.lm_eval.results import LENGTH_ARGUMENTS, NAMING_ARGUMENTS, Results
from scorelake.readers.formats.lm_eval.task_settings import task_settings
from scorelake.readers.roles import PACKAGES, UNUSED
from scorelake.readers.trees import Tree, without

OF_TASKS = ("configs", "versions", "n-shot", "group_subtasks", "higher_is_better")
OUTCOMES = ("results", "groups", "samples", "n-samples", "task_hashes")
TIMES = ("date", "start_time", "end_time", "total_evaluation_time_seconds")
ECHOES = (
    "model_source",
    "model_name",
    "model_name_sanitized",
    "system_instruction_sha",
    "chat_template",
)
BACKEND_ALIASES = {"huggingface": "hf", "hf-auto": "hf"}
SWITCHES = {"true": True, "false": False, "none": None}
PACKAGE_LINE = re.compile(
    r"^(?:\[pip3?\] ([\w.-]+)==|(Python|CUDA runtime) version: )(\d\S*)", re.MULTILINE
)


class _Leaf(NamedTuple):
    definition: Mapping[str, str]
    running: Mapping[str, str]


class LogSettings:
    """What the tasks of one file share is worked out once."""

    def __init__(self, document: Tree, results: Results, has_samples: bool) -> None:
        self._results = results
        self._has_samples = has_samples
        self._leaves: dict[str, _Leaf] = {}
        self._configs: Mapping[str, Tree] = document.get("configs") or {}
        self._arguments = _as_parsed(results.config.model_args)
        config = dict(document["config"])
        if isinstance(shots := config.pop("num_fewshot", None), list):
            config["num_fewshot_of_tasks"] = shots
        self._gen_kwargs = _as_parsed(config.pop("gen_kwargs", None))
        self._descriptions = _as_parsed(config.pop("description_dict", None))
        self._of_examples = {"fewshot_seed": config.pop("fewshot_seed", None)}
        rest = without(document, "config", *OF_TASKS, *OUTCOMES, *TIMES, *ECHOES)
        self._as_turns = {"fewshot_as_multiturn": rest.pop("fewshot_as_multiturn", None)}
        shadowed = {key: rest[key] for key in config if key in rest and rest[key] != config[key]}
        shared = _with_packages(rest | config | {"top_level": shadowed})
        self._shared = flatten_settings(_with_model(shared, results, self._arguments))

    def of(self, task: str) -> dict[str, str]:
        """A group has the set-up of its members. What they ask is told by their revisions."""
        results = self._results
        leaves = {name: self._leaf(name) for name in sorted(results.leaves(task))}
        own = _merged([leaf.running for leaf in leaves.values()])
        if task in leaves:
            own |= leaves[task].definition
        return self._shared | own | flatten_settings({"version": results.versions.get(task)})

    def _leaf(self, task: str) -> _Leaf:
        if task in self._leaves:
            return self._leaves[task]
        results, logged = self._results, self._configs.get(task) or {}
        definition, running = task_settings(results, task, logged, self._arguments)
        definition["description_dict"] = self._descriptions.get(task)
        shots = results.shots(task)
        unused = running.setdefault(UNUSED, {})
        running["num_fewshot"] = shots
        is_chat = results.chat_template is not None
        (running if shots and is_chat else unused).update(self._as_turns)
        (running if results.draws_examples(task) else unused).update(self._of_examples)
        if results.task_config(task).output_type == "generate_until":
            in_task = results.task_config(task).generation_kwargs or {}
            running["gen_kwargs"] = {
                name: value
                for name, value in self._gen_kwargs.items()
                if flatten_settings({name: value}) != flatten_settings({name: in_task.get(name)})
            }
        else:
            unused["gen_kwargs"] = self._gen_kwargs
        # Without counts or samples, only the limit tells a part from the whole.
        if task not in results.n_samples and not self._has_samples:
            running["uncounted"] = {"limit": results.config.limit}
        self._leaves[task] = _Leaf(flatten_recurring(definition), flatten_recurring(running))
        return self._leaves[task]


def _merged(flat: list[Mapping[str, str]]) -> dict[str, str]:
    if len(flat) == 1:
        return dict(flat[0])
    merged: dict[str, str] = {}
    for key in {key: None for each in flat for key in each}:
        values = sorted({each[key] for each in flat if key in each})
        merged |= flatten_settings({key: values}) if len(values) > 1 else {key: values[0]}
    return merged


def _as_parsed(arguments: object) -> Tree:
    """Older releases log the command line's text, and newer ones what they made of it."""
    if not isinstance(arguments, str):
        return arguments if isinstance(arguments, dict) else {}
    pairs = (pair.partition("=") for pair in arguments.split(","))
    return {name.strip(): _typed(text.strip()) for name, _, text in pairs if name.strip()}


def _typed(text: str) -> Any:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return SWITCHES.get(text.lower(), text)


def _with_packages(settings: Tree) -> Tree:
    environment = str(settings.pop("pretty_env_info", None))
    packages = {
        (name or runtime.split()[0]).lower().replace("_", "-"): version
        for name, runtime, version in PACKAGE_LINE.findall(environment)
    }
    for key in ("lm_eval_version", "transformers_version"):
        version = str(settings.pop(key, None))
        if version[:1].isdigit():  # else it is `N/A`, or the text of an error
            packages[key.removesuffix("_version").replace("_", "-")] = version
    return settings | {PACKAGES: packages}


def _with_model(settings: Tree, results: Results, passed: Tree) -> Tree:
    """The name is left out, so that aliases still join two names of one model."""
    arguments = {
        name: value
        for name, value in passed.items()
        if name not in (*NAMING_ARGUMENTS, "tokenizer") or str(value) != results.model
    }
    naming = (name for name in NAMING_ARGUMENTS if name in passed and name not in arguments)
    settings["named_by"] = next(naming, None)
    backend = str(settings.pop("model", None))
    if backend != results.model:
        # Given a model that was already loaded, lm-eval logs its path or class in this place.
        is_loaded = str(results.model_source).startswith(("CUSTOM", "<"))
        settings["loaded_model" if is_loaded else "backend"] = BACKEND_ALIASES.get(backend, backend)

    asked = str(arguments.get("dtype")).removeprefix("torch.")
    settings["dtype"] = str(settings.pop("model_dtype", None) or asked).removeprefix("torch.")
    if asked in ("auto", settings["dtype"]):
        arguments.pop("dtype", None)
    settings["revision"] = settings.pop("model_revision", None) or arguments.get("revision")
    if str(arguments.get("revision")) == str(settings["revision"]):
        arguments.pop("revision", None)
    if any(name in arguments for name in LENGTH_ARGUMENTS):
        settings.pop("max_length", None)
    if results.chat_template == "":
        settings["apply_chat_template"] = True
    return settings | {"model_args": arguments}
