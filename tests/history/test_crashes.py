import errno
import itertools
import json
import os
import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from scorelake import Lake
from scorelake.api.history import verify
from scorelake.errors import LakeError
from scorelake.lake import database
from scorelake.lake.build import open_build
from scorelake.lake.project import Project
from scorelake.lake.staged import read_staged
from support.projects import TestProject

TESTS = Path(__file__).parents[1]
COUNTS = "select (select count(*) from runs), (select count(*) from attempts)"
BEFORE, AFTER = (4, 8), (5, 12)
HOLD_OPEN = f"""
import duckdb, sys
client = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
for _ in sys.stdin:
    print(client.execute("{COUNTS}").fetchone(), flush=True)
"""


def write_database(root):
    store = Project.at(root).store
    with store.locked():
        database.write_database(store, store.newest())


def with_a_new_log(root):
    project = TestProject(root)
    shutil.copytree(TESTS / "fixtures_lakes" / "format-1", root, dirs_exist_ok=True)
    write_database(root)
    project.log("c", [1, 0, 0, 0], model="sim/c")
    return project


@pytest.fixture
def pending(tmp_path):
    return with_a_new_log(tmp_path / "project")


def in_the_lake(project):
    with Lake(project.root) as lake:
        return lake.tables.db.execute(COUNTS).fetchone()


def in_the_file(project, query=COUNTS):
    with duckdb.connect(project.root / "lake" / "scorelake.duckdb", read_only=True) as client:
        return client.execute(query).fetchone()


@contextmanager
def failing_at(step):
    """Fails the call with this number among those that make a file durable or visible."""
    numbers = itertools.count()

    def guarded(real):
        def call(*arguments, **options):
            if next(numbers) == step:
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            return real(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("fsync", "link", "replace"):
            patch.setattr(os, name, guarded(getattr(os, name)))
        yield


@contextmanager
def files_limited_to(n_bytes):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.slow
def test_a_failure_at_any_step_of_publishing_leaves_a_whole_snapshot_and_work_to_do(pending):
    project, seen = Project.at(pending.root), []
    store = project.store
    old_file = store.database.read_bytes()
    pending.materialise("not key:snapshot and not key:report")
    staged = read_staged(store)
    with open_build(project) as build:
        for step in itertools.count():
            store.manifest_path(3).unlink(missing_ok=True)
            store.database.write_bytes(old_file)
            try:
                with failing_at(step):
                    build.publish(staged)
                break
            except (OSError, LakeError):
                seen.append((in_the_lake(pending), in_the_file(pending)))
                assert verify(pending.root).damage == []
                assert not type(build)(project, [], print).is_up_to_date
    assert set(seen) == {(BEFORE, BEFORE), (AFTER, BEFORE), (AFTER, AFTER)}


@pytest.mark.slow
def test_a_full_disk_is_explained_and_the_next_build_mends_all(pending):
    with files_limited_to(3_000):  # PyArrow meets the limit
        said = pending.says("build", exit_code=2)
    assert "File too large" in said and "Free some space" in said
    assert (in_the_lake(pending), in_the_file(pending)) == (BEFORE, BEFORE)

    with files_limited_to(300_000):  # DuckDB does, after the manifest is out
        said = pending.says("build", exit_code=2)
    assert "scorelake.duckdb: could not be written" in said and "Snapshot 3 is published" in said
    assert (in_the_lake(pending), in_the_file(pending)) == (AFTER, BEFORE)

    assert "Nothing new: snapshot 3" in pending.says("build")
    assert (in_the_lake(pending), in_the_file(pending)) == (AFTER, AFTER)


@pytest.mark.slow
def test_killed_builds_and_builds_at_once_lose_and_double_nothing(tmp_path):
    script = TESTS / "support" / "kill_builds.py"
    command = [sys.executable, script, tmp_path, "--kills", "8", "--seed", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert sum(json.loads(done.stdout).values()) == 8


@pytest.mark.parametrize("mode", ["read", "write"])
@pytest.mark.slow
def test_a_build_publishes_while_another_process_holds_the_database(pending, mode):
    command = [sys.executable, "-c", HOLD_OPEN, pending.root / "lake" / "scorelake.duckdb", mode]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as holder:

        def in_the_holder():
            print(file=holder.stdin, flush=True)
            return holder.stdout.readline().strip()

        assert in_the_holder() == str(BEFORE)
        pending.build()
        assert (in_the_holder(), in_the_file(pending)) == (str(BEFORE), AFTER)
    assert in_the_file(pending) == AFTER


ODD_NAMES = ["it's [a] *?{b} 100% é 湖 #1", 'x=1/$HOME; "q"']


@pytest.mark.slow
def test_a_project_answers_the_same_wherever_it_is_moved(tmp_path, monkeypatch):
    project = with_a_new_log(tmp_path / f"first {ODD_NAMES[0]}").build()
    elsewhere, root = TestProject(tmp_path / "elsewhere"), project.root
    query = "from attempts inner join scores using (run_id, metric) order by all"
    expected = project.json("sql", query)
    assert len(expected) == 12
    monkeypatch.setattr(database, "MOST_ATTEMPTS_COPIED", 0)
    for name in ODD_NAMES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        root = root.rename(tmp_path / name)
        assert elsewhere.json("sql", query, "--project", root) == expected
        if name == ODD_NAMES[0]:
            assert in_the_file(TestProject(root)) == AFTER
        write_database(root)
        assert in_the_file(TestProject(root)) == AFTER


def test_a_backslash_in_the_path_is_refused_with_its_cause(tmp_path):
    assert "has a backslash" in TestProject(tmp_path / "a\\b").says("build", exit_code=2)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("command", [["build"], ["compare", "a", "b"], ["sql", "from runs"]])
def test_a_path_that_is_not_utf_8_is_refused_with_its_cause(tmp_path, command):
    project = TestProject(tmp_path / os.fsdecode(b"caf\xe9"))
    assert "is not read as UTF-8" in project.says(*command, exit_code=2)
