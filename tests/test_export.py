import csv
import json
import shutil
import subprocess

import duckdb
import openpyxl
import pytest

from support.harness_logs import copy_of

NAMES = "select unnest(['=1+1', '+a', '-b', '@c', 'é']) as \"=name\", -0.5 as value"


@pytest.fixture(scope="module")
def lake(new_project):
    project = new_project()
    for reader in ("every-eval-ever", "helm", "lighteval", "promptfoo"):
        copy_of(reader, project.logs)
    return project.build()


@pytest.fixture(scope="module")
def exported(lake, new_project):
    project = new_project()
    for _ in range(2):  # the second export replaces the first
        lake.run("export", "runs", "--format", "every-eval-ever", "-o", project.logs)
    return project


def test_a_formula_stays_text_in_csv(lake, tmp_path):
    lake.run("export", NAMES, "-o", tmp_path / "out.CSV")
    rows = list(csv.reader((tmp_path / "out.CSV").read_text("utf-8").splitlines()))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "'+a", "'-b", "'@c", "é"]
    assert rows[1][1] == "-0.5"


def test_a_formula_stays_text_in_xlsx(lake, tmp_path):
    lake.run("export", NAMES, "-o", tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet["A"]] == ["=name", "=1+1", "+a", "-b", "@c", "é"]
    assert ({cell.data_type for cell in sheet["A"]}, sheet["B2"].value) == ({"s"}, -0.5)


def test_parquet_holds_the_table_as_it_is(lake, tmp_path):
    lake.run("export", "scores", "--format", "parquet", "-o", tmp_path / "out")
    saved = duckdb.read_parquet(str(tmp_path / "out")).fetchall()
    assert saved == [tuple(row.values()) for row in lake.rows("from scores")]


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("from range(1048576)", "out.xlsx", "1,048,575 rows"),
        ("select repeat('a', 40000)", "out.xlsx", "32,767 characters"),
        ("select if(range < 300000, 1, error('late')) from range(400000)", "out.csv", "late"),
        ("select if(range < 300000, 1, error('late')) from range(400000)", "out.parquet", "late"),
        ("drop view scores", "out.csv", "Only queries that read"),
        ("scroes", "out.csv", "Did you mean 'scores'"),
        ("scores", "out.txt", "--format"),
    ],
)
def test_a_refused_export_leaves_the_old_file(lake, tmp_path, source, name, message):
    (tmp_path / name).write_text("old")
    assert message in lake.says("export", source, "-o", tmp_path / name, exit_code=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_exported_runs_read_back_to_the_same_scores(lake, exported):
    query = """
        select scores.model, scores.benchmark, metric, is_headline, round(value, 9), round(se, 9),
            n_items, n_failed, basis, is_group, setup
        from scores join runs using (run_id) order by all
    """
    assert exported.build().rows(query) == lake.rows(query)


@pytest.mark.skipif(not shutil.which("every_eval_ever"), reason="every-eval-ever is not installed")
def test_exported_runs_pass_the_formats_own_validator(exported):
    command = ["every_eval_ever", "validate", "--format", "json", "data/*/*/*/*"]
    done = subprocess.run(command, cwd=exported.logs, capture_output=True, check=False)
    assert {report["valid"] for report in json.loads(done.stdout)} == {True}
