"""The assets as a team uses them: one at a time, across runs, and beneath assets of its own."""

import shutil
from pathlib import Path

import dagster as dg
import polars as pl
import pytest

import scorelake
from scorelake.assets import STEPS
from scorelake.assets.auditing import findings
from scorelake.errors import LakeError
from scorelake.lake.draft import Draft
from scorelake.lake.frames import schema_of
from scorelake.lake.settings import Settings
from scorelake.lake.store import Store
from scorelake.lake.tables import start_engine
from scorelake.pipelines import LakeResource, definitions_for
from scorelake.schemas import table_names

ACTIVITIES = {step.activity: step.name for step in STEPS}


def steps_that_work(project):
    said = []
    scorelake.build(project.root, progress=said.append)
    return [ACTIVITIES[each] for each in said if each in ACTIVITIES]


def versions(result):
    return {
        event.asset_key.to_user_string(): event.materialization.tags["dagster/data_version"]
        for event in result.get_asset_materialization_events()
    }


@pytest.fixture(scope="module")
def one_model(new_project):
    project = new_project()
    project.index("overall", 1, [{"benchmark": "quiz"}])
    project.log("first", [1, 0], model="sim/first", benchmark="quiz")
    return project.build()


@pytest.fixture
def pending(one_model, project):
    """A lake with one model, and the log of a second that it has not taken in."""
    shutil.copytree(one_model.root, project.root, dirs_exist_ok=True)
    project.log("second", [1, 1], model="sim/second", benchmark="quiz")
    return project


def test_every_table_has_one_step_which_comes_after_those_that_it_reads():
    written = []
    for step in STEPS:
        assert set(step.reads) <= set(written), step.name
        written += step.writes
    assert sorted(written) == table_names()


def test_tables_are_staged_across_runs_and_published_once_none_is_stale(pending):
    seen = {}

    @dg.asset
    def mine(scores, attempts: pl.LazyFrame, source_files: pl.DataFrame):
        seen["frames"] = sorted(scores["model"]), attempts.collect().height, source_files.height

    @dg.asset(deps=["scores"])
    def theirs(lake: LakeResource):
        seen["resource"] = lake.sql("from scores where value > $least", least=0.9)["model"].item()

    pending.materialise("source_files")
    checks = pending.materialise("scores").get_asset_check_evaluations()
    assert [each.check_name for each in checks] == ["meets_contract"]  # the others would be stale
    lake = LakeResource(project=str(pending.root))
    pending.materialise(["mine", "theirs"], mine, theirs, resources={"lake": lake})
    assert seen == {"frames": (["sim/first", "sim/second"], 4, 2), "resource": "sim/second"}
    with (
        pytest.warns(UserWarning, match="reads snapshot 1"),
        scorelake.Lake(pending.root) as published,
    ):
        assert published.sql("select model from scores").item() == "sim/first"

    with pytest.raises(LakeError, match="stale: completeness, .*model_scores, .*findings") as error:
        pending.materialise("snapshot")
    assert "source_files" not in str(error.value)
    assert scorelake.gc(pending.root).n_objects == 0
    assert "ingest" not in steps_that_work(pending)
    assert pending.column("select model from index_scores order by rank") == [
        "sim/second",
        "sim/first",
    ]


@pytest.mark.slow
def test_a_changed_index_file_reruns_only_what_depends_on_it(pending):
    before = versions(pending.materialise("not key:report"))
    pending.index("overall", 2, [{"benchmark": "quiz", "weight": 2}])
    with pytest.raises(LakeError, match="stale"):
        pending.materialise("snapshot")
    assert steps_that_work(pending) == ["indexing", "expectation_findings", "findings"]
    pending.index("overall", 3, [{"benchmark": "quiz", "weight": 3}])
    assert pending.materialise("key:indices+ and not key:report").success
    assert len(pending.rows("from indices")) == 3
    after = versions(pending.materialise("not key:report"))
    changed = {table for table in before if before[table] != after[table]}
    assert {"indices", "index_scores", "snapshot"} <= changed
    assert all(table.startswith("ind") for table in changed - {"snapshot"})


@pytest.mark.slow
def test_materialising_the_tables_that_are_named_as_stale_is_enough(pending):
    pending.write("expectations/runs.json", '{"expectations": []}')
    with pytest.raises(LakeError, match="stale: expectation_findings and findings"):
        pending.materialise("snapshot")
    assert pending.materialise(["expectation_findings", "findings", "snapshot"]).success


def test_all_that_is_downstream_of_the_logs_is_a_whole_build(pending):
    assert pending.materialise("key:source_files+ and not key:report").success
    assert len(pending.rows("from index_scores")) == 2


@pytest.mark.slow
def test_a_log_that_was_staged_and_removed_is_never_published(pending):
    pending.materialise("*scores")
    (pending.logs / "second.eval").unlink()
    assert not scorelake.build(pending.root).is_new_snapshot
    assert LakeResource(project=str(pending.root)).table("runs")["model"].item() == "sim/first"


def test_a_table_that_was_never_derived_does_not_pass_for_an_empty_one(project):
    project.log("first", [1, 0])
    lake = LakeResource(project=str(project.root))
    with pytest.raises(LakeError, match="holds no lake yet"):
        lake.table("scores")
    project.materialise("source_files")
    assert lake.table("source_files").height == 1
    with pytest.raises(scorelake.ScorelakeError, match="scores") as error:
        lake.table("scores")
    assert "not been materialised" in str(error.value)


def test_a_staged_object_that_was_lost_is_derived_again(pending):
    published = set(pending.root.glob("lake/objects/*"))
    pending.materialise("*scores")
    for path in set(pending.root.glob("lake/objects/*")) - published:
        path.unlink()
    assert scorelake.build(pending.root).n_new_runs == 1
    assert scorelake.verify(pending.root).damage == []


def test_a_step_runs_on_literal_rows(tmp_path):
    def literal(name, *rows):
        return draft.write(name, pl.DataFrame(list(rows), schema_of(name)))

    raised = {"kind": "ignored_file", "severity": "info", "message": "notes.txt is not a log."}
    refusal = {"kind": "refused_file", "severity": "error", "message": "cut.json is empty."}
    store = Store(tmp_path / "lake")
    with store.locked(), Draft(store, None, Settings(), start_engine()) as draft:
        inputs = {name: draft.inherited(name) for name in findings.reads}
        inputs["file_findings"] = literal("file_findings", raised, refusal, raised)
        found = findings.derive(draft, index_files=(), suites=(), **inputs)
    assert found["kind"].to_list() == ["refused_file", "ignored_file"]


def own_definitions(folder):
    @dg.asset
    def models(scores):
        (Path(folder) / "models.txt").write_text(" ".join(sorted(scores["model"])))

    # Each process is forked from one that has only imported, which saves seconds for each step.
    forked = {"start_method": {"forkserver": {"preload_modules": ["scorelake.pipelines"]}}}
    executor = dg.multiprocess_executor.configured(forked)
    job = dg.define_asset_job("everything", "not key:report", executor_def=executor)
    own = dg.Definitions(assets=[models], jobs=[job])
    return dg.Definitions.merge(definitions_for(folder), own).resolve_job_def("everything")


@pytest.mark.slow
def test_the_steps_also_run_in_a_process_each(pending, tmp_path):
    job = dg.build_reconstructable_job(
        "test_assets",
        "own_definitions",
        (str(pending.root),),
        reconstructor_working_directory=str(Path(__file__).parent),
    )
    with (
        dg.instance_for_test(temp_dir=str(tmp_path)) as instance,
        dg.execute_job(job, instance) as result,
    ):
        assert result.success
    assert (pending.root / "models.txt").read_text() == "sim/first sim/second"
    assert len(pending.rows("from index_scores")) == 2
    assert steps_that_work(pending) == []
