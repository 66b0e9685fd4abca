"""In a real IPython kernel, an answer shows as what its command prints."""

import pytest
from jupyter_client import KernelManager

pytestmark = pytest.mark.slow

MARKUP = "<img/src=x>&[a](b)"
LAKE_ANSWERS = ["agents", "check", "contamination", "drift", "health", "reliability", "tracks"]
CELLS = {
    **{f"lake.{name}()": [name] for name in LAKE_ANSWERS},
    "lake.leaderboard()": ["index"],
    "lake.leaderboard(weights={'qa': 3})": ["index", "--weight", "qa=3"],
    f"lake.compare('old', {MARKUP!r})": ["compare", "old", MARKUP],
    f"lake.compare('old', {MARKUP!r}, index='both')": ["compare", "old", MARKUP, "--index", "both"],
    f"lake.compare('old', {MARKUP!r}, benchmark='qa')": [
        *("compare", "old", MARKUP, "--benchmark", "qa")
    ],
    f"lake.gate({MARKUP!r}, baseline='old', max_drop=50)": [
        *("gate", MARKUP, "--baseline", "old", "--max-drop", "50")
    ],
    f"lake.explain('old', {MARKUP!r})": ["explain", "old", MARKUP],
    "lake.agreement('both', 'qa')": ["index", "both", "--against", "qa"],
    "lake.decide('rules.yaml')": ["decide", "rules.yaml"],
    "scorelake.build()": ["build"],
    "scorelake.diff(1, 1)": ["diff", "1", "1"],
    "scorelake.verify()": ["verify"],
}


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    for benchmark in ("qa", "sums"):
        project.log(f"old-{benchmark}", [1, 0] * 20, model="old", benchmark=benchmark)
        project.log(f"new-{benchmark}", [1, 1, 1, 0] * 10, model=MARKUP, benchmark=benchmark)
    project.index("both", 1, [{"benchmark": "qa"}, {"benchmark": "sums"}])
    project.write("rules.yaml", "accept: [{benchmark: qa, at_least: 50}]")
    return project


@pytest.fixture(scope="module")
def shown(project, tmp_path_factory):
    """Runs a cell and returns its output by MIME type. The kernel itself makes the first build."""
    manager = KernelManager(transport="ipc", ip=str(tmp_path_factory.mktemp("kernel") / "ipc"))
    manager.start_kernel(cwd=project.root)
    client = manager.client()

    def run(cell):
        messages = []
        client.execute_interactive(cell, output_hook=messages.append, timeout=300)
        assert [each["content"] for each in messages if each["msg_type"] == "error"] == []
        results = (each for each in messages if each["msg_type"] == "execute_result")
        return next((each["content"]["data"] for each in results), None)

    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        run("import sys; sys.modules['ipywidgets'] = None; import scorelake")
        assert run("scorelake.build()")["text/plain"].startswith("Published snapshot 1")
        run("lake = scorelake.Lake()")
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("cell", CELLS)
def test_an_answer_shows_as_its_command_prints_it(shown, project, cell):
    assert shown(cell) == {"text/plain": project.run(*CELLS[cell]).stdout.strip("\n")}


def test_one_comparison_shows_as_its_list_does_without_what_the_items_show(shown):
    cell = f"lake.compare('old', {MARKUP!r}, benchmark='qa')"
    opening, evidence = shown(f"{cell}[0]")["text/plain"].split("\n\n", 1)
    whole = shown(cell)["text/plain"]
    assert whole.startswith(opening) and evidence in whole


def test_a_name_with_markup_is_sent_only_as_plain_text(shown):
    ((kind, text),) = shown("lake.leaderboard()").items()
    assert kind == "text/plain" and MARKUP in text


def test_a_lake_says_which_snapshot_it_reads(shown):
    text = " ".join(shown("lake")["text/plain"].split())
    assert text.startswith("Snapshot 1 (") and "holds 4 runs" in text
    assert shown("lake.table('runs').height")["text/plain"] == "4"


def test_comparisons_that_were_emptied_show_as_an_empty_list(shown):
    assert (
        shown(f"rows = lake.compare('old', {MARKUP!r}); rows.clear(); rows")["text/plain"] == "[]"
    )
