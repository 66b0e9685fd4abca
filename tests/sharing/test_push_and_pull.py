"""Real DVC and real git. Each call of DVC takes a second, so each test tells a longer story."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from scorelake import Lake
from scorelake.lake.tables import public_tables
from support.projects import TestProject

TABLE = "model,benchmark,score\n{},sums,{}\n"


def shell(project, *command, exit_code=0):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        command, cwd=project.root, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == exit_code, done.stdout + done.stderr
    return done.stdout


def commit(project):
    shell(project, "git", "add", "-A")
    shell(project, "git", "commit", "-m", "Share")


def clone_of(project, folder):
    shell(project, "git", "clone", ".", folder)
    return TestProject(folder)


def answers(project, as_of):
    with Lake(project.root, as_of) as lake:
        tables = [lake.tables.db.execute(f"from {name}").fetchall() for name in public_tables()]
        return lake.snapshot.snapshot_id, [sorted(map(repr, rows)) for rows in tables]


def files_of(project, *folders):
    paths = (path for folder in folders for path in (project.root / folder).rglob("*"))
    return {path.relative_to(project.root): path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture(scope="module")
def two_snapshots(new_project):
    project = new_project()
    project.log("lark", [1, 0, 1], model="lark")
    project.write("logs/owl.csv", TABLE.format("owl", 0.5))
    project.build().run("tag", "june")
    project.write("logs/owl.csv", TABLE.format("owl", 0.6))
    return project.build()


@pytest.fixture
def origin(two_snapshots, tmp_path):
    project = TestProject(shutil.copytree(two_snapshots.root, tmp_path / "origin"))
    shell(project, "git", "init")
    return project


def pushed_and_cloned(origin, remote, folder):
    origin.run("init", "--remote", remote)
    assert "Pushed 2 snapshots, 1 tag and 2 log files" in origin.says("push")
    commit(origin)
    clone = clone_of(origin, folder)
    assert not files_of(clone, "logs", "lake")
    clone.run("pull")
    for as_of in (1, 2, "june"):
        assert answers(clone, as_of) == answers(origin, as_of)
    assert files_of(clone, "logs") == files_of(origin, "logs")
    with duckdb.connect(clone.root / "lake/scorelake.duckdb", read_only=True) as database:
        assert database.sql("select value from scores where model = 'owl'").fetchall() == [(0.6,)]
    return clone


@pytest.mark.slow
def test_a_clone_answers_alike_through_s3(origin, s3, bucket, tmp_path):
    pushed_and_cloned(origin, f"s3://{bucket}/dvc", tmp_path / "clone")
    assert s3.list_objects_v2(Bucket=bucket)["KeyCount"] > 2


@pytest.mark.slow
def test_two_copies_that_share_a_folder_diverge_and_come_together(origin, tmp_path):
    clone = pushed_and_cloned(origin, "../remote", tmp_path / "clone")
    clone.write("logs/wren.csv", TABLE.format("wren", 0.3))
    clone.build().run("tag", "mine")
    mine = answers(clone, "mine")
    lost = next((origin.root / "lake/objects").iterdir())
    (clone.root / "lake/objects" / lost.name).unlink()
    said = clone.says("pull")
    assert "1 snapshot ahead" in said and "Restored 1 missing file" in said
    clone.run("push")
    commit(clone)

    origin.write("logs/owl.csv", TABLE.format("owl", 0.7))
    origin.build().run("push")
    commit(origin)
    shell(clone, "git", "pull", "--no-rebase", exit_code=1)
    assert "git checkout origin/main -- shared.dvc" in clone.says("pull", exit_code=2)
    shell(clone, "git", "checkout", "origin/main", "--", "shared.dvc")
    before = files_of(clone, "logs", "lake/objects", "lake/snapshots")
    assert "own history from snapshot 3 on" in clone.says("pull", exit_code=2)
    assert files_of(clone, "logs", "lake/objects", "lake/snapshots") == before

    clone.run("pull", "--set-aside")
    (aside,) = map(TestProject, (clone.root / "lake/set-aside").iterdir())
    assert answers(aside, "mine") == mine and "0.6" in (aside.logs / "owl.csv").read_text()
    assert answers(clone, 3) == answers(origin, 3)
    clone.build().run("verify")
    scores = clone.rows("select model, value from scores where benchmark = 'sums' order by 1")
    assert scores == [{"model": "owl", "value": 0.7}, {"model": "wren", "value": 0.3}]
    assert "Pushed 1 snapshot, 0 tags and 1 log file" in clone.says("push")


@pytest.mark.slow
def test_without_git_a_failed_push_leaves_no_pointer_and_the_next_one_works(project, tmp_path):
    project.write("logs/owl.csv", TABLE.format("owl", 0.5))
    assert "init --remote" in project.says("push", exit_code=2)
    (tmp_path / "remote").write_text("a file where the folder should be")
    project.run("init", "--remote", tmp_path / "remote")
    assert "`dvc push` failed" in project.says("push", exit_code=2)
    assert "nothing to pull" in project.says("pull", exit_code=2)
    (tmp_path / "remote").unlink()
    assert "1 log file" in project.says("push")


@pytest.mark.slow
def test_repro_keeps_history_and_metrics_diff_shows_the_index(origin):
    origin.index("board", 1, [{"benchmark": "sums"}])
    origin.run("init")
    origin.build().run("metrics", "--output", "metrics.json")
    commit(origin)
    history = files_of(origin, "lake/objects", "lake/snapshots")

    origin.write("logs/owl.csv", TABLE.format("owl", 0.5))  # as it was at first
    shell(origin, "dvc", "repro")
    changes = json.loads(shell(origin, "dvc", "metrics", "diff", "--json"))["metrics.json"]
    assert changes["board@1.owl"] == {"old": 0.6, "new": 0.5, "diff": pytest.approx(-0.1)}
    later = files_of(origin, "lake/objects", "lake/snapshots")
    assert history.items() < later.items()

    origin.write("scorelake.yaml", "margin: wide")
    shell(origin, "dvc", "repro", exit_code=255)
    assert files_of(origin, "lake/objects", "lake/snapshots") == later


def test_init_joins_a_repository_and_keeps_its_choices(project):
    shell(project, "git", "init")
    config = "[core]\n    remote = team\n['remote \"team\"']\n    url = /data/team\n"
    project.write(".dvc/config", config)
    project.write("evals/.gitignore", "*.tmp")
    for _ in range(2):
        project.run("init", "--project", "evals", "--remote", "/data/evals")
    assert not (project.root / "evals/.dvc").exists()
    assert (
        project.root / "evals/.gitignore"
    ).read_text() == "*.tmp\n/lake/\n/logs/\n/rescorings/\n/reviews/\n"
    assert set(shell(project, "dvc", "config", "--list").split()) == {
        "core.remote=team",
        "remote.team.url=/data/team",
        "remote.scorelake.url=/data/evals",
        "core.analytics=false",
        "core.check_update=false",
    }


def test_init_notices_git_that_came_later(project):
    project.run("init")
    assert "no_scm" in (project.root / ".dvc/config.local").read_text()
    shell(project, "git", "init")
    project.run("init")
    assert "no_scm" not in (project.root / ".dvc/config.local").read_text()


def test_init_refuses_a_remote_with_a_credential(project):
    said = project.says("init", "--remote", "s3://id:hunter2@bucket", exit_code=2)
    assert "credential" in said and "hunter2" not in said
    assert not (project.root / ".dvc").exists()


@pytest.mark.slow
def test_a_global_remote_is_used(project, tmp_path_factory, monkeypatch):
    remote = tmp_path_factory.mktemp("remote")
    monkeypatch.setenv("DVC_GLOBAL_CONFIG_DIR", str(tmp_path_factory.mktemp("global")))
    project.write("logs/owl.csv", TABLE.format("owl", 0.5))
    project.run("init")
    shell(project, "dvc", "remote", "add", "--global", "--default", "team", remote)
    project.run("push")
    assert TABLE.format("owl", 0.5).encode() in files_of(TestProject(remote), ".").values()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8_are_refused_before_anything_is_shared(project, tmp_path_factory):
    odd, remote = os.fsdecode(b"caf\xe9"), tmp_path_factory.mktemp("remote")
    assert "is not UTF-8" in project.says("init", "--remote", remote / odd, exit_code=2)
    assert not (project.root / "dvc.yaml").exists()
    project.run("init", "--remote", remote)
    project.write(f"logs/{odd}.csv", TABLE.format("owl", 0.5))
    assert r"unlike logs/caf\xe9.csv" in project.says("push", exit_code=2)
    assert list(remote.iterdir()) == []
