"""Whatever a command does, Python can do, and can name the types of what it gets."""

import ast
import inspect
import json
import pickle
import subprocess
import sys
from typing import get_args, get_origin, get_type_hints

import pytest
from click import Context

import scorelake
from scorelake import Lake, ScorelakeError, results
from scorelake.cli import main
from support.interface import project_in
from support.projects import TestProject

CONTEXT = Context(main)
COMMANDS = {name: main.get_command(CONTEXT, name) for name in main.list_commands(CONTEXT)}

# These choose what is printed of an answer, or the exit code. An answer has all of it as fields.
OF_PRINTING = {"--format", "--top", "--all", "--items", "--setups", "--full", "--checkpoints"}
OF_EXITING = {"--fail-on", "--strict"}
# `scorelake.demo` is the package of simulated logs, and `Lake.tables` is taken too.
RENAMED = {"demo": "create_demo"}
BY_OTHER_MEANS = {
    ("demo", "--no-build"): (scorelake.create_demo, "build"),
    ("index", "--model"): (Lake.contributions, "model"),
    ("index", "--against"): (Lake.index_revisions, "against"),
    ("sql", "--tables"): (Lake.describe, "table"),
    ("sql", "--columns"): (Lake.describe, "table"),
}


def parameters(function):
    return set(inspect.signature(function).parameters)


def counterparts(command):
    name = RENAMED.get(command, command)
    functions = [getattr(scorelake, name)] if name in scorelake.__all__ else []
    return functions + ([getattr(Lake, name)] if hasattr(Lake, name) else [])


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_a_function_or_method_of_its_name_with_its_options(name):
    assert counterparts(name)
    for function in counterparts(name):
        known = parameters(function) | (
            parameters(Lake) if "self" in parameters(function) else set()
        )
        for option in COMMANDS[name].params:
            if other := BY_OTHER_MEANS.get((name, option.opts[0])):
                assert other[1] in parameters(other[0])
            elif option.opts[0] not in OF_PRINTING | OF_EXITING:
                assert option.name in known, option.opts


@pytest.mark.parametrize("name", COMMANDS)
def test_no_option_is_parsed_and_then_dropped(name):
    takers = [inspect.unwrap(COMMANDS[name].callback), Lake, *counterparts(name)]
    assert {option.name for option in COMMANDS[name].params} <= set().union(
        *map(parameters, takers)
    )


def names_for_type_checkers(module_name):
    module = sys.modules[module_name]
    names = dict(vars(module))
    for statement in ast.parse(inspect.getsource(module)).body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            exec(ast.unparse(statement.body), names)
    return names


def hints(thing):
    return get_type_hints(thing, localns=names_for_type_checkers(thing.__module__))


def our_types_in(annotation, found):
    for argument in get_args(annotation):
        our_types_in(argument, found)
    kind = get_origin(annotation) or annotation
    if isinstance(kind, type) and kind.__module__.startswith("scorelake") and kind not in found:
        found.add(kind)
        for field in (*hints(kind).values(), *getattr(kind, "__orig_bases__", ())):
            our_types_in(field, found)


def test_results_holds_every_type_that_is_returned_however_deep():
    public = [getattr(scorelake, name) for name in scorelake.__all__]
    public += [each for name, each in inspect.getmembers(Lake) if not name.startswith("_")]
    returned = {scorelake.schemas.Severity}  # a property of a finding
    for function in filter(inspect.isfunction, public):
        our_types_in(hints(function)["return"], returned)
    assert {getattr(results, name) for name in results.__all__} == returned
    assert {kind.__name__ for kind in returned} == set(results.__all__)


@pytest.mark.parametrize("package", [scorelake, results])
def test_type_checkers_see_the_names_that_exist_at_run_time(package):
    declared = names_for_type_checkers(package.__name__)
    assert [name for name in package.__all__ if declared[name] is not getattr(package, name)] == []
    assert not hasattr(package, "Nothing")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return TestProject(project_in(tmp_path_factory.mktemp("python")))


@pytest.fixture(scope="module")
def lake(project):
    with Lake(project.root) as opened:
        yield opened


@pytest.mark.parametrize(
    "ask",
    [
        lambda lake, typed: lake.compare("sim/b", typed),
        lambda lake, typed: lake.gate(typed, baseline="sim/b", max_drop=1),
        lambda lake, typed: lake.trend(typed),
        lambda lake, typed: lake.agents(model=typed),
        lambda lake, typed: lake.sql(f"select '{typed}'"),
    ],
    ids=["compare", "gate", "trend", "agents", "sql"],
)
def test_a_name_typed_in_another_encoding_is_a_users_mistake(lake, ask):
    with pytest.raises(ScorelakeError, match="is not UTF-8"):
        ask(lake, "modèle".encode("latin-1").decode("utf-8", "surrogateescape"))


@pytest.mark.parametrize(
    "command", [["sql", "select 1"], ["index", "pooled"], ["compare", "sim/b", "sim/c"]]
)
def test_a_command_loads_no_frames_and_no_other_commands_answers(project, command):
    script = f"""
import sys
from scorelake.cli import main
main({command!r}, standalone_mode=False)
others = ("results.exported", "results.diagnoses", "results.gates", "cli.notebook")
others += ("readers.redaction", "readers.expressions")
unwanted = ["polars", "scorelake.lake.frames", *("scorelake." + name for name in others)]
sys.exit(", ".join(name for name in unwanted if name in sys.modules) or 0)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=project.root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_comparisons_are_a_list_that_knows_whether_an_index_leads_it(lake):
    rows = lake.compare("sim/a", "sim/c", index="pooled")
    assert isinstance(rows, list) and rows == list(rows)
    assert rows.leading == [rows[0]] and pickle.loads(pickle.dumps(rows)).is_of_index
    del rows[0]
    assert not rows.is_of_index and not lake.compare("sim/a", "sim/c").is_of_index


def test_methods_write_the_files_that_their_commands_write(lake, project, tmp_path):
    values = lake.metrics(tmp_path / "metrics.json")
    assert values and values == json.loads(project.run("metrics").stdout)
    assert (tmp_path / "metrics.json").read_text() == project.run("metrics").stdout
    assert lake.export("runs", tmp_path / "runs.csv") == lake.table("runs").height
    lake.compare("sim/b", "sim/c", benchmark="riddles", chart=str(tmp_path / "chart.svg"))
    assert "<svg" in (tmp_path / "chart.svg").read_text()
    with pytest.raises(ScorelakeError, match=r"\.svg or \.png"):
        lake.drift("riddles", chart=tmp_path / "chart.pdf")
    assert not (tmp_path / "chart.pdf").exists()
