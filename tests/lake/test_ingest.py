import hashlib
import os
import shutil

import duckdb
import pytest
import yaml

from scorelake.demo import run_from_scores, write_lm_eval_log
from scorelake.lake.ingest import read
from scorelake.lake.project import Project


def lake_files(project):
    lake = project.root / "lake"
    return sorted(
        path.name for folder in ("objects", "snapshots") for path in (lake / folder).iterdir()
    )


def test_building_twice_or_with_a_copy_adds_nothing(project):
    log = project.log("a", [1, 0, 1])
    said = project.says("build")
    assert "1 new run from 1 log" in said and "No logs were looked at" not in said
    before = lake_files(project)
    assert "Nothing new" in project.says("build")
    shutil.copy(log, project.logs / "0-copy.eval")
    assert "Nothing new" in project.says("build")
    assert lake_files(project) == before


@pytest.mark.slow
def test_a_build_without_the_earlier_path_says_that_it_looked_at_no_logs(project):
    elsewhere = shutil.move(project.log("a", [1, 0, 1]), project.root / "a.eval")
    assert "No logs were looked at" not in project.says("build", elsewhere)
    assert "No logs were looked at" in project.says("build")


@pytest.mark.slow
def test_a_corrupt_file_is_named_and_the_rest_is_published(project):
    torn = project.log("torn", [1, 1], model="sim/other")
    whole = torn.read_bytes()
    torn.write_bytes(whole[:300])
    project.log("good", [1, 0])
    assert "logs/torn.eval" in project.run("build", "--strict", exit_code=1).stderr
    assert project.column("select model from runs") == ["sim/model"]
    torn.write_bytes(whole)
    assert "1 new run from 1 log" in project.says("build", "--strict")
    assert project.findings("refused_file") == []


@pytest.mark.slow
def test_deleting_moving_or_breaking_a_log_loses_no_run(project):
    deleted, moved, broken = (project.log(name, [1, 0], model=name) for name in "abc")
    project.build()
    deleted.unlink()
    moved.rename(project.logs / "moved.eval")
    broken.write_text("half a file")
    paths = project.build().column("select source_path from scores order by model")
    assert paths == ["logs/a.eval", "logs/moved.eval", "logs/c.eval"]
    assert project.column("select count(*) from attempts") == [6]


@pytest.mark.slow
def test_overwriting_supersedes_and_is_reported_as_restated(project):
    project.write("logs/board.csv", "model,quiz\na,0.5\nb,0.6\n")
    project.build()
    project.write("logs/board.csv", "model,quiz\na,0.7\nb,0.6\n")
    assert project.build().column("select value from scores order by model") == [0.7, 0.6]
    assert project.column("select count(*) from logged_runs") == [4]
    project.write("logs/other.csv", "model,exam\na,0.1\n")
    restated = project.build().row("select model, old_value, new_value from restatements")
    assert restated == {"model": "a", "old_value": 0.5, "new_value": 0.7}


@pytest.mark.slow
def test_changing_a_scale_reads_the_table_again_and_restates_nothing(project):
    project.write("logs/board.csv", "model,quiz\na,71.5\n")
    assert project.build().row("select value, normalised from scores") == {
        "value": 71.5,
        "normalised": None,
    }
    assert "`scale: percent`" in project.findings("unknown_scale")[0]["message"]
    project.settings(sources=[{"path": "logs", "scale": "percent"}])
    assert project.build().column("select value from scores") == [pytest.approx(0.715)]
    assert project.rows("from restatements") == []


@pytest.mark.slow
def test_samples_that_arrive_late_are_read_and_outlive_their_file(project, tmp_path):
    results = write_lm_eval_log(tmp_path / "staging", run_from_scores([1, 0, 1, 1]))
    (samples,) = results.parent.glob("samples_*")
    shutil.copy(results, project.logs)
    assert project.build().column("select basis from scores") == ["aggregate"]
    shutil.copy(samples, project.logs)
    assert project.build().column("select basis from scores") == ["items"]
    (project.logs / samples.name).unlink()
    assert project.build().column("select basis from scores") == ["items"]
    assert project.column("select count(*) from attempts") == [4]


@pytest.mark.slow
def test_the_pool_gives_the_same_tables_as_one_process(new_project, monkeypatch):
    tables = []
    for threshold in (10**12, 1):
        monkeypatch.setattr("scorelake.lake.ingest.workers.BYTES_WORTH_A_POOL", threshold)
        project = new_project()
        for number in range(5):
            project.log(f"log{number}", [1, 0, number % 2], model=f"m{number}")
        project.build()
        tables.append(
            [project.rows(f"from {name} order by all") for name in ("scores", "attempts")]
        )
    assert tables[0] == tables[1] and len(tables[0][1]) == 15


def test_item_text_is_not_stored(project):
    project.log("a", [1, 0])
    project.build()
    for path in Project.at(project.root).store.objects.iterdir():
        assert "What is 0 + 0" not in str(duckdb.sql(f"from '{path}'").fetchall())


@pytest.mark.slow
def test_the_database_file_stands_alone_and_documents_its_columns(project, tmp_path):
    project.log("a", [1, 0, 1])
    copy = shutil.copy(project.build().root / "lake/scorelake.duckdb", tmp_path)
    shutil.rmtree(project.root)
    with duckdb.connect(copy, read_only=True) as db:
        assert db.sql("select count(*) from attempts join scores using (run_id)").fetchall() == [
            (3,)
        ]
        undocumented = "from duckdb_columns() where not internal and comment is null"
        assert db.sql(undocumented).fetchall() == []
        ((tags,),) = db.sql("select tags from duckdb_databases() where not internal").fetchall()
        assert tags["storage_version"].startswith("v1.0.0")


@pytest.mark.slow
def test_an_empty_folder_is_a_project(project):
    project.logs.rmdir()
    assert "No results were found" in project.says("build")
    assert project.json("check") == project.json("drift") == []


@pytest.mark.slow
def test_a_log_that_changes_after_its_checksum_is_left_for_the_next_build(project, monkeypatch):
    first, second = b"model,quiz\na,0.5\n", b"model,quiz\nb,0.7\n"
    table, torn = project.write("logs/latest.csv", first), project.log("torn", [1], model="c")
    results = write_lm_eval_log(project.logs, run_from_scores([1, 0], model="d"))
    (samples,) = results.parent.glob("samples_*")
    whole = {path: path.read_bytes() for path in (torn, samples)}
    real_read = read._read

    def read_after_overwriting(job):
        table.write_bytes(second)
        torn.write_bytes(b"PK")
        samples.write_bytes(whole[samples].splitlines()[0])
        return real_read(job)

    with monkeypatch.context() as patch:
        patch.setattr(read, "_read", read_after_overwriting)
        assert project.build().rows("from logged_runs") == []
    assert ["changed while" in f["message"] for f in project.findings("refused_file")] == [True] * 3

    project.write("logs/earlier.csv", first)
    for path, data in whole.items():
        path.write_bytes(data)
    checksums = project.build().column("select source_sha256 from runs order by model")
    logs = (first, second, whole[torn], results.read_bytes())
    assert checksums == [hashlib.sha256(data).hexdigest() for data in logs]


@pytest.mark.slow
def test_a_folder_out_of_reach_is_refused_until_it_is_back(project, tmp_path, monkeypatch):
    project.write("logs/locked/a.csv", "model,quiz\na,0.5\n")
    (project.logs / "circle").symlink_to("circle")
    (project.logs / "mounted").symlink_to(tmp_path / "mount")
    (project.logs / "again").symlink_to(".")
    real_listdir = os.listdir

    def listdir(path):  # permissions do not bind root
        if str(path).endswith("logs/locked"):
            raise PermissionError(13, "Permission denied")
        return real_listdir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", listdir)
        assert "Permission denied" in project.says("build", "--strict", exit_code=1)
    refused = [each["source_path"] for each in project.findings("refused_file")]
    assert refused == ["logs/circle", "logs/locked", "logs/mounted"]
    (project.logs / "circle").unlink()
    (tmp_path / "mount").mkdir()
    assert project.build().findings("refused_file") == []
    assert project.column("select model from runs") == ["a"]


@pytest.mark.slow
def test_a_run_that_is_lost_to_a_reused_path_is_reported_until_it_is_back(project):
    first = project.log("latest", [1, 0], model="a").read_bytes()
    project.log("rerun", [1, 0], model="c")
    shutil.copy(project.log("copied", [1, 0], model="d"), project.logs / "kept.eval")
    project.build()
    project.log("latest", [1, 1], model="b")
    rerun = project.log("rerun", [1, 1], model="c")
    project.log("copied", [1, 0], model="e")
    assert "[logs/latest.eval]" in project.says("build", "--strict", exit_code=1)
    rerun.rename(project.logs / "moved.eval")
    project.run("build", "--strict")
    (lost,) = project.findings("lost_run")
    assert (lost["model"], lost["source_path"]) == ("a", "logs/latest.eval")
    assert "1 run out of the lake in snapshot 2: a on " in lost["message"]
    project.write("logs/restored.eval", first)
    assert project.build().findings("lost_run") == []


@pytest.mark.slow
def test_withdrawing_one_lost_run_accepts_the_loss_of_all_that_went_with_it(project):
    project.write("logs/board.csv", "model,quiz\na,0.5\nb,0.6\nc,0.7\n")
    project.build().write("logs/board.csv", "model,quiz\nc,0.7\n")
    (lost,) = project.build().findings("lost_run")
    pasted = yaml.safe_load(lost["message"].partition("scorelake.yaml: ")[2])
    assert pasted == {"withdrawn": [{"run": lost["run_id"], "reason": "..."}]}
    project.settings(**pasted)
    project.run("build", "--strict")
    kinds = project.column("select kind from findings where kind != 'incomplete_record'")
    assert kinds == ["withdrawn"]
