import gc
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from support.projects import TestProject
from support.real_harnesses import write_real_inspect_logs, write_real_lm_eval_logs

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"

# With the whole stack loaded, frequent searches for garbage take much of the time.
gc.set_threshold(200_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "corpus"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def corpus():
    """Other people's logs and tables, which are read in place and are no part of the project."""
    if not CORPUS.is_dir():
        pytest.skip("the corpus of real logs is not beside the checkout, at ../shared/corpus")
    return CORPUS


@pytest.fixture
def project(tmp_path):
    return TestProject(tmp_path / "project")


@pytest.fixture(scope="module")
def new_project(tmp_path_factory):
    """For a lake that several tests share."""
    return lambda: TestProject(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="session")
def written_once(tmp_path_factory):
    """Gives the folder that a function fills. It is called once for all of xdist's workers."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    def folder_of(write):
        folder = shared / write.__name__
        with FileLock(folder.with_suffix(".lock")):
            if not folder.with_suffix(".done").exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                write(folder)
                folder.with_suffix(".done").touch()
        return folder

    return folder_of


def run_demo(folder):
    (folder / "output").write_text(TestProject(folder / "demo").says("demo", "."), "utf-8")


@pytest.fixture(scope="session")
def demo(written_once, tmp_path_factory):
    """Shared by several files, so no test may change it. `output` is what the command printed."""
    made, project = written_once(run_demo), TestProject(tmp_path_factory.mktemp("demo"))
    shutil.copytree(made / "demo", project.root, dirs_exist_ok=True)
    project.output = (made / "output").read_text("utf-8")
    return project


@pytest.fixture(scope="session")
def real_logs(corpus, written_once):
    """This and the next two are shared too, so no test may change their lakes."""

    def build_real_logs(folder):
        TestProject(folder).run("build", corpus / "logs")

    return TestProject(written_once(build_real_logs))


@pytest.fixture(scope="session")
def real_replies(corpus, written_once):
    def build_real_replies(folder):
        TestProject(folder).build(corpus / "replies")

    return TestProject(written_once(build_real_replies))


@pytest.fixture(scope="session")
def large_board(corpus, written_once):
    """The Open LLM Leaderboard's 3,834 models, with the index `four`."""

    def build_large_board(folder):
        path = corpus / "published/open-llm-leaderboard/huggingface_v2_2025-02-14.csv"
        chances = {"ifeval": 0, "math": 0, "gpqa": 0.25, "mmlu_pro": 0.1}
        columns = {name: f"evaluations_{name}_value" for name in chances}
        project = TestProject(folder)
        project.settings(
            sources=[{"path": path, "columns": {"model": "id"}, "benchmarks": columns}]
        )
        components = [{"benchmark": b, "chance": c, "clip": True} for b, c in chances.items()]
        project.index("four", 1, components)
        project.build()

    return TestProject(written_once(build_large_board))


@pytest.fixture(scope="session")
def real_inspect_logs(written_once):
    return written_once(write_real_inspect_logs)


@pytest.fixture(scope="session")
def real_lm_eval_logs(written_once):
    return written_once(write_real_lm_eval_logs)


@pytest.fixture(scope="module")
def browser():
    from support.browser import CHROMIUM, chromium

    if CHROMIUM is None:
        pytest.skip("there is no chromium on PATH")
    with chromium() as running:
        yield running
