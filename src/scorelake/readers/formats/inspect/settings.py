"""A run's whole configuration, with each setting once. `roles/inspect.yaml` says what they mean."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from scorelake.readers.configs import describe_call, without_folders
from scorelake.readers.flattening import flatten_settings
from scorelake.readers.formats.inspect.header import (
    GRADER,
    PLAIN_SOLVERS,
    PROMPT_SOLVERS,
    Header,
    Step,
    are_plain,
    numbered,
    tools_in,
)
from scorelake.readers.formats.inspect.metadata import SAMPLING_KEYS, without_tools
from scorelake.readers.formats.inspect.scoring import MODEL_GRADED, headline_of, is_spread
from scorelake.readers.formats.inspect.series import Series
from scorelake.readers.formats.inspect.transcript import Grading
from scorelake.readers.roles import UNUSED
from scorelake.readers.trees import Tree, last_part, without

NO_SETTINGS = ("model", "task", "created", "eval_id", "run_id", "task_id", "eval_set_id", "shards")
"""The run's own names, and the record of its parts."""
ECHOES = ("task_args_passed", "solver_args_passed", "model_generate_config", "metrics")
ECHOES_OF_THE_PLAN = ("solver", "solver_args")
RULE_SCORERS = ("includes", "match", "pattern", "answer", "choice", "exact", "f1", "math")
"""Those of Inspect's own that ask no model."""
INSPECTS_AGENTS = ("react", "basic_agent", "self_critique", "bridge", "human_cli")
UNMOVED_BY_EPOCHS = re.compile(r"mean|pass_(at|k)_\d+")
ITSELF = "the model under test"


def run_settings(
    header: Header, all_series: Sequence[Series], gradings: Collection[Grading]
) -> dict[str, str]:
    spec, written = header.eval, header.written
    left_out = {*NO_SETTINGS, *ECHOES, *(ECHOES_OF_THE_PLAN if header.plan.steps else ())}
    tree = without(written.eval, *left_out)
    tree |= {
        "plan": without(written.plan, "steps", "finish", "config"),
        "dataset": without(tree.get("dataset", {}), "sample_ids"),
        "task_args": without_folders(spec.task_args),
        "model_args": without(spec.model_args, "custom_outputs"),  # the mock model's replies
        "generate_config": _generate_config(header),
        "sandbox": _sandbox(tree.get("sandbox")),
        "config_updates": _config_updates(header),
        "scorers": _scorers(header),
        "metrics": _metrics(all_series),
        "epochs_reduced": _epochs_reduced(header, all_series),
        "early_stopping": _early_stopping(header),
        "model_roles": None,
        "graders": _unnamed_graders(header, gradings),
    }
    return flatten_settings(tree | _solvers(header) | _model_roles(header, gradings))


def default_arguments(header: Header, settings: Mapping[str, str]) -> list[str]:
    """The task's arguments that nobody passed. Older logs hold only those that somebody did."""
    spec = header.eval
    passed = spec.task_args if spec.task_args_passed is None else spec.task_args_passed
    unpassed = flatten_settings({"task_args": without(spec.task_args, *passed)})
    return [key for key in unpassed if key in settings]


def _steps(header: Header) -> list[Step]:
    return [*header.plan.steps, *([header.plan.finish] if header.plan.finish else [])]


def _generate_config(header: Header) -> Tree:
    """The model's, then the task's, then what the plan passes to a call."""
    config = header.eval.model_generate_config | header.plan.config
    for step in header.plan.steps:
        config |= {key: each for key, each in step.chosen().items() if _is_generation(step, key)}
    return config


def _is_generation(step: Step, key: str) -> bool:
    if step.name == "generate":
        return key not in ("tool_calls", "kwargs")
    return step.name in PLAIN_SOLVERS and key in SAMPLING_KEYS


def _solvers(header: Header) -> Tree:
    """A custom solver's defaults are its own code's, and can change. Inspect's own are left out."""
    steps = _steps(header)
    chosen, defaults = {}, {}
    for name, step in zip(numbered([step.name for step in steps]), steps, strict=True):
        passed = step.chosen()
        own = {key: each for key, each in passed.items() if not _is_generation(step, key)}
        chosen[name] = without_tools(own)
        if step.name not in PLAIN_SOLVERS:
            rest = step.params_passed if step.name in INSPECTS_AGENTS else None
            defaults[name] = without_tools(without(step.params if rest is None else rest, *passed))
    tools = tools_in([step.params for step in steps])
    custom = [step.name for step in header.plan.steps if step.name not in PLAIN_SOLVERS]
    n_calls = sum(step.name in ("generate", "multiple_choice") for step in steps)
    return {
        "prompt_solvers": [step.name for step in steps if step.name in PROMPT_SOLVERS],
        "custom_solvers": custom,
        "finish_solver": header.plan.finish and header.plan.finish.name,
        "generate_steps": n_calls if n_calls > 1 else None,
        "solver": without_folders(chosen) or header.written.eval.get("solver"),
        "solver_defaults": without_folders(defaults),
        "tool_names": sorted(tools),
        "tools": {name: without_folders(tool.get("params")) for name, tool in tools.items()},
    }


def _sandbox(written: object) -> object:
    if isinstance(written, list):  # as older releases have it
        written = dict(zip(("type", "config"), written, strict=False))
    if isinstance(written, dict) and isinstance(written.get("config"), str):
        return written | {"config": last_part(written["config"])}
    return written


def _config_updates(header: Header) -> Tree:
    updates: Tree = {}
    for update in header.config_updates or []:
        for change in update.changes:
            key = f"concurrency.{change.name}" if change.config == "concurrency" else change.name
            updates[key] = "cleared" if change.cleared else change.value
    return updates


def _scorers(header: Header) -> Tree:
    declared = header.eval.scorers or []
    names = numbered([each.score_name or each.short_name for each in declared])
    scorers = {
        name: {"name": scorer.name, **(scorer.options or {})}
        for name, scorer in zip(names, declared, strict=True)
    }
    for name, options in scorers.items():
        if name.startswith(MODEL_GRADED) and not options.get("model"):
            options["model"] = header.eval.grader_model
    return scorers


def _metrics(all_series: Sequence[Series]) -> Tree:
    """Each with its options in one text: a further metric is no change, and another option is."""
    metrics: Tree = {}
    spreads: Tree = {}
    for series in all_series:
        for figure in series.figures:
            name = figure.reported.group or figure.name
            calls = spreads if is_spread(figure) else metrics
            calls.setdefault(f"{series.label}.{name}", describe_call(name, figure.reported.params))
    return metrics | {"spreads": spreads or None}


def _epochs_reduced(header: Header, all_series: Sequence[Series]) -> int | None:
    """More epochs only sharpen a mean, but the best of ten is another measure than that of two."""
    headline = headline_of(header, all_series)
    if headline is None or UNMOVED_BY_EPOCHS.fullmatch(headline.score.reducer or "mean"):
        return None
    return header.eval.config.epochs or 1


def _early_stopping(header: Header) -> str | None:
    stopping = header.results.early_stopping if header.results else None
    return stopping.manager if stopping else None


def _model_roles(header: Header, gradings: Collection[Grading]) -> Tree:
    """Whatever its name, a role that a scorer called is a grader's."""
    scorers = [scorer.short_name for scorer in header.eval.scorers or []]
    may_ask = [name for name in scorers if name not in RULE_SCORERS]
    has_tools = any(step.name == "use_tools" for step in header.plan.steps)
    is_idle = bool(scorers) and not may_ask and are_plain(_steps(header)) and not has_tools
    grading_roles = {grading.role for grading in gradings}
    tree: Tree = {}
    for role, config in (header.eval.model_roles or {}).items():
        if isinstance(config, list):
            config = {str(number): each for number, each in enumerate(config, start=1)}
        elif role == GRADER and may_ask and all(name.startswith(MODEL_GRADED) for name in may_ask):
            config = without(config, "model")  # it is among those scorers' options
        is_grader = role != GRADER and role in grading_roles
        key = f"grader_roles.{role}" if is_grader else f"model_roles.{role}"
        tree[f"{UNUSED}.{key}" if is_idle else key] = _no_replies(config)
    return tree


def _no_replies(config: object) -> object:
    if not isinstance(config, dict):
        return config
    return {key: _no_replies(each) for key, each in config.items() if key != "custom_outputs"}


def _unnamed_graders(header: Header, gradings: Collection[Grading]) -> Tree:
    """By scorer, the models that its code picked, which only the transcripts show."""
    spec = header.eval
    named = set(_texts_in([spec.model_roles, [scorer.options for scorer in spec.scorers or []]]))
    models = defaultdict(set)
    for grading in gradings:
        if grading.model not in named:
            models[grading.scorer].add(ITSELF if grading.model == spec.model else grading.model)
    return {scorer: ", ".join(sorted(each)) for scorer, each in models.items()}


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)
