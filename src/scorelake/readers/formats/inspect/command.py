"""The `inspect` command for a run that is wanted: `eval`, `eval-retry` or `score`."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from scorelake.readers.commands import Command, Launch, Rerun, as_json
from scorelake.readers.formats.inspect.scoring import MODEL_GRADED
from scorelake.readers.formats.inspect.settings import RULE_SCORERS
from scorelake.readers.roles import Role

GENERATION_OPTIONS = re.compile(
    r"system_message|temperature|top_[pk]|max_tokens|best_of|num_choices|\w+_penalty|effort"
    r"|verbosity|reasoning_\w+|max_tool_output|seed|max_connections|max_retries|\w*timeout"
)
GENERATION_SWITCHES = ("parallel_tool_calls", "internal_tools", "fail_on_refusal")
LIMITS = ("message_limit", "token_limit", "turn_limit", "cost_limit", "time_limit", "working_limit")
CHANGE_NO_REPLY = re.compile(r"cache(_prompt)?|batch|adaptive_connections|\w*logprobs")
ONLY_IN_THE_TASK = re.compile(r"(custom_solvers|finish_solver|solver|tool_names|sandbox)\b.*")
PLAIN_TEXT = re.compile(r"(?i)(?!(yes|no|on|off|null|true|false)$)[a-z/][\w./-]*")
OF_A_FILE = re.compile(
    r"(.*_)?(path|dir|file|folder)=[^/]*|.*=[^/]*\.(jsonl?|csv|ya?ml|txt|parquet)"
)


def command(rerun: Rerun) -> Command:
    written = Command()
    if rerun.action == "retry" and _is_loadable(rerun.model):
        log = rerun.model.source_path
        written.add("inspect", "eval-retry", _as_argument(log), "--log-dir", _folder(rerun.model))
    elif rerun.action == "rescore" and _can_be_rescored(rerun):
        _score(written, rerun)
    else:
        if rerun.action in ("rescore", "retry"):
            written.notes.append("Inspect cannot take up this log, so the command runs it afresh.")
        written.add(
            "inspect",
            "eval",
            _task(written, rerun.task),
            *_task_arguments(written, rerun.task),
            *_model(written, rerun),
            *_roles(written, rerun.setup, rerun.task),
            *_generation(written, rerun),
            *_running(written, rerun),
            "--log-dir",
            _folder(rerun.model),
        )
        _note_the_solver(written, rerun)
    return written


def _folder(run: Launch) -> str:
    return posixpath.dirname(run.source_path) or "."


def _as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _is_loadable(run: Launch) -> bool:
    return "task_file" in run.settings or "/" in run.settings.get("task_registry_name", "")


def _task(written: Command, run: Launch) -> str:
    name = run.settings.get("task_registry_name", run.benchmark)
    is_of_a_package = "/" in name
    return name if is_of_a_package else f"{_file(written, run)}@{name}"


def _file(written: Command, run: Launch) -> str:
    if "task_file" not in run.settings:
        return written.blank("task_file", "the log does not name the task's file")
    return _as_argument(written.known("task_file", run.settings["task_file"]))


def _task_arguments(written: Command, run: Launch) -> Iterator[str]:
    passed = {}
    for name, text in run.under("task_args").items():
        if f"task_args.{name}" not in run.defaults:
            is_cut = OF_A_FILE.fullmatch(f"{name}={text}")
            passed[name] = written.blank(name, f"it is the path of {text}") if is_cut else text
    return _assignments(written, "-T", written.tree(passed))


def _assignments(written: Command, option: str, values: Mapping[str, Any]) -> Iterator[str]:
    """Inspect reads each value as YAML, and then cuts a text at its commas."""
    for name, value in values.items():
        if isinstance(value, str) and "," in value:
            reason = f"{option} would cut its text at the commas, so give it in a config file"
            yield written.blank(f"{name}_config", reason)
        else:
            is_plain = isinstance(value, str) and PLAIN_TEXT.fullmatch(value)
            yield from (option, f"{name}={value if is_plain else as_json(value)}")


def _model(written: Command, rerun: Rerun) -> Iterator[str]:
    model = rerun.model
    if model.reader != rerun.setup.reader:
        reason = f"it is the provider and name by which Inspect knows {model.model}"
        yield from ("--model", written.blank("model", reason))
        return
    yield from ("--model", written.known("model", model.model))
    if address := model.settings.get("model_base_url"):
        yield from ("--model-base-url", written.known("model_base_url", address))
        written.notes.append("The lake holds no credentials, so set the API's key as before.")
    yield from _assignments(written, "-M", written.tree(rerun.model_arguments()))


def _roles(written: Command, setup: Launch, task: Launch) -> Iterator[str]:
    flat = setup.under("model_roles", Role.SETUP) | task.under("model_roles", Role.SCORER)
    for role, bound in written.tree(flat | task.under("grader_roles", Role.SCORER)).items():
        if isinstance(bound, dict) and bound.keys() <= {"model", "config"} and "model" in bound:
            given = {"model": bound["model"], **bound.get("config", {})}
            value = as_json(given) if len(given) > 1 else bound["model"]
        else:
            value = written.blank(role, f"it is the model and settings of the role {role}")
        yield from ("--model-role", f"{role}={value}")
    graders = {each.get("model") for each in _scorers(Command(), task) if _is_model_graded(each)}
    if len(graders) == 1 and None not in graders and "grader.model" not in flat:
        # The settings hold this role's model among the scorer's options.
        yield from ("--model-role", f"grader={graders.pop()}")


def _generation(written: Command, rerun: Rerun) -> Iterator[str]:
    flat = rerun.setup.under("generate_config", Role.SETUP, Role.HARMLESS)
    flat |= rerun.private.under("generate_config", Role.UNKNOWN)
    if rerun.action == "repeat":
        flat.pop("seed", None)
    wanted = {key: text for key, text in flat.items() if not CHANGE_NO_REPLY.match(key)}
    for name, value in written.tree(wanted).items():
        option = name.replace("_", "-")
        if name in GENERATION_SWITCHES:
            yield f"--{option}" if value else f"--no-{option}"
        elif GENERATION_OPTIONS.fullmatch(name):
            yield from (f"--{option}", value if isinstance(value, str) else as_json(value))
        elif name in ("extra_body", "extra_headers") and isinstance(value, dict):
            yield from (f"--{option}", as_json(value))
        elif (
            name == "stop_seqs" and isinstance(value, list) and "," not in "".join(map(str, value))
        ):
            yield from (f"--{option}", ",".join(map(str, value)))
        else:
            yield written.blank(name, f"it stands for the option that sets {name} as before")


def _running(written: Command, rerun: Rerun) -> Iterator[str]:
    config = written.tree(
        {key: text for key, text in rerun.setup.under("config").items() if "sample_id" not in key}
    )
    for name in (*LIMITS, "retry_on_error"):
        if name in config:
            yield f"--{name.replace('_', '-')}={config[name]}"
    if config.get("epochs", 1) != 1:
        yield from ("--epochs", str(config["epochs"]))
        if isinstance(reducers := config.get("epochs_reducer"), list):
            yield from ("--epochs-reducer", ",".join(reducers))
    tolerated = config.get("fail_on_error", True)
    if tolerated is not True:
        yield f"--fail-on-error={tolerated}" if tolerated else "--no-fail-on-error"
    if config.get("score_on_error"):
        yield "--score-on-error"
    for name in ("approval", "review", "sentinel", "token_limit_type", "max_messages"):
        if name in config:
            yield written.blank(name, f"it stands for the option that sets {name} as before")
    yield from _items(rerun)


def _items(rerun: Rerun) -> Iterator[str]:
    """Where the other run's items cannot be named, all are run, which includes them."""
    settings = rerun.task.settings
    limit = settings.get("config.limit", "") if rerun.items == "same" else str(rerun.items)
    shuffle = settings.get("config.sample_shuffle", "false")
    if limit.isdigit() and (shuffle == "false" or shuffle.isdigit()):
        yield from ("--limit", limit)
        if shuffle.isdigit():
            yield f"--sample-shuffle={shuffle}"


def _note_the_solver(written: Command, rerun: Rerun) -> None:
    """A log does not tell what the task's file sets from what was passed."""
    own, wanted = rerun.model.settings, rerun.setup.settings
    in_task = filter(ONLY_IN_THE_TASK.fullmatch, own.keys() | wanted.keys())
    if any(own.get(key) != wanted.get(key) for key in in_task) or "custom_solvers" in wanted:
        written.notes.append(
            "The solver and sandbox come from the task's file. If "
            f"{rerun.setup.source_path} was run with --solver or --sandbox, add them."
        )


def _scorers(written: Command, run: Launch) -> list[dict[str, Any]]:
    return [each for each in written.tree(run.under("scorers")).values() if "name" in each]


def _is_model_graded(scorer: Mapping[str, Any]) -> bool:
    return str(scorer["name"]).rpartition("/")[2].startswith(MODEL_GRADED)


def _can_be_rescored(rerun: Rerun) -> bool:
    """`inspect score` keeps the log's reducer."""
    old, new = rerun.model, rerun.task
    reducers = {run.settings.get("config.epochs_reducer") for run in (old, new)}
    return old.reader == new.reader and len(reducers) == 1 and bool(new.under("scorers"))


def _score(written: Command, rerun: Rerun) -> None:
    """It takes one scorer at a time. The first writes a new log, to which the others add."""
    log = _as_argument(rerun.model.source_path)
    stem, suffix = posixpath.splitext(log)
    scored = f"{stem}-rescored{suffix}"
    for position, scorer in enumerate(_scorers(written, rerun.task)):
        name = str(scorer["name"])
        if not (name in RULE_SCORERS or _is_model_graded(scorer) or "/" in name):
            name = f"{_file(written, rerun.task)}@{name}"
        options = {key: value for key, value in scorer.items() if key != "name"}
        first = (log, "--action", "overwrite", "--output-file", scored)
        written.add(
            "inspect",
            "score",
            *((scored, "--action", "append", "--overwrite") if position else first),
            "--scorer",
            name,
            *_assignments(written, "-S", options),
            *_roles(written, rerun.task, rerun.task),
        )
