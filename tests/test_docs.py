"""The docs' commands and code are run in the demo, and must print what the docs show."""

import re
import runpy
import shlex
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from scorelake.lake.index_files import IndexDefinition
from scorelake.lake.settings import Settings
from scorelake.lake.yaml_files import load_yaml
from support.projects import TestProject

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
REFERENCE = runpy.run_path(ROOT / "docs/write_reference.py")["PAGES"]


def blocks(language, pages=PAGES):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in pages
        for number, block in enumerate(
            re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())
        )
    ]


@pytest.mark.parametrize("block", blocks("console"))
def test_commands_print_what_the_docs_show(demo, block, tmp_path):
    assert block.startswith("$ "), "a block that is not run in the demo is marked sh"
    if "$ scorelake rescore" in block:
        demo = TestProject(shutil.copytree(demo.root, tmp_path / "demo"))
    for example in re.split(r"(?m)^\$ ", block)[1:]:
        command, *shown = example.replace("\\\n", "").splitlines()
        exit_code = re.search(r"# exits with (\d)", command)
        program, *arguments = shlex.split(command, comments=True)
        assert program == "scorelake"
        said = demo.says(*arguments, exit_code=int(exit_code[1]) if exit_code else 0)
        for line in shown:
            assert line.strip() == "..." or " ".join(line.split()) in said


@pytest.mark.parametrize("block", blocks("python", [ROOT / "docs/python.md"]))
def test_the_python_example_runs(demo, block):
    names = {}
    with chdir(demo.root):
        exec(block, names)
    assert names["board"]["rank"].to_list()[:2] == [1, 2]
    assert names["decision"].outcome == "fail"


@pytest.mark.parametrize(
    "block",
    blocks(
        "yaml",
        [
            ROOT / f"docs/{page}.md"
            for page in ("settings", "indices", "choosing-a-model", "your-own-logs")
        ],
    ),
)
def test_the_yaml_examples_are_valid(tmp_path, block):
    path = tmp_path / "example.yaml"
    path.write_text(block)
    loaded = load_yaml(path, IndexDefinition if "components:" in block else Settings, "example")
    assert getattr(loaded, "components", None) or loaded.sources


@pytest.mark.parametrize("page", REFERENCE)
def test_the_reference_is_up_to_date(page):
    assert (ROOT / "docs" / page).read_text() == REFERENCE[page](), "run `make reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_contents_list_every_page():
    contents = (ROOT / "docs/README.md").read_text() + (ROOT / "docs/formats.md").read_text()
    pages = [page.relative_to(ROOT / "docs").as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [page for page in pages if f"]({page}" not in contents] == ["README.md"]
