"""What a reader learns from a file's place, and from the files around it."""

import shutil

import polars as pl
import pytest

from scorelake.readers import Listing, registry
from scorelake.readers.limits import Limits
from support.agent_logs import FIXTURES, copy_of, editing

SWE_BENCH = FIXTURES / "swe-bench"


@pytest.mark.slow
def test_swe_bench_reports_with_equal_bytes_are_copies_only_if_they_name_one_model(project):
    report = (SWE_BENCH / "aviary__owl-2.5.night.v2.json").read_bytes()
    for name in ("owl.night.json", "wren.night.json", "backup/owl.night.json"):
        project.write(f"logs/{name}", report)
    instances = SWE_BENCH / "logs/run_evaluation/night.v2/aviary__owl-2.5"
    for model in ("kite", "lark"):
        shutil.copytree(instances, project.logs / "run_evaluation/day" / model)
    project.build()
    assert project.column("select model from runs order by 1") == ["kite", "lark", "owl", "wren"]


def test_a_record_that_needs_raised_limits_still_finds_its_items(tmp_path):
    record = copy_of("every-eval-ever", tmp_path) / "data/sums/acme/one/record.json"
    with editing(record) as document:
        for _ in range(250):
            document["deep"] = [document.get("deep")]
    companions = registry.readers()["every-eval-ever"].companions
    assert companions(record, Listing()) == []
    assert [path.name for path in companions(record, Listing(Limits(nesting=300)))] == [
        "sums.jsonl"
    ]


ITEMS = "model,item,score\na,1,1\na,2,0\na,3,1\n"
NAMES = "select benchmark, source_path from runs order by all"


def write_items(path, names_model=True):
    table = pl.read_csv(ITEMS.encode()).drop([] if names_model else ["model"])
    path.parent.mkdir(parents=True, exist_ok=True)
    write = {".csv": table.write_csv, ".jsonl": table.write_ndjson, ".parquet": table.write_parquet}
    write[path.suffix](path)


def places(project):
    return [tuple(row.values()) for row in project.build().rows(NAMES)]


def test_tables_with_equal_bytes_are_two_runs_where_their_paths_name_two_benchmarks(project):
    for name in ("algebra.csv", "biology.csv", "zips/biology.csv"):
        project.write(f"logs/{name}", ITEMS)
    assert places(project) == [("algebra", "logs/algebra.csv"), ("biology", "logs/biology.csv")]
    assert project.column("select count(*) from source_files") == [2]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_a_twin_that_comes_later_is_read_too(project, suffix):
    expected = []
    for benchmark in ("biology", "algebra"):
        write_items(project.logs / f"{benchmark}{suffix}")
        expected.insert(0, (benchmark, f"logs/{benchmark}{suffix}"))
        assert places(project) == expected
    assert "Nothing new" in project.says("build")


@pytest.mark.slow
def test_parquet_files_with_equal_bytes_are_of_the_models_that_their_paths_name(project):
    for model in ("owl", "wren"):
        write_items(project.logs / "quiz" / f"{model}.parquet", names_model=False)
    assert project.build().column("select model from runs order by 1") == ["owl", "wren"]


@pytest.mark.slow
def test_a_twin_of_an_overwritten_table_does_not_take_its_name(project):
    project.write("logs/algebra.csv", ITEMS)
    project.build()
    project.write("logs/algebra.csv", ITEMS + "a,4,0\n")
    project.build()
    project.write("logs/biology.csv", ITEMS)
    scores = project.build().column("select value from scores order by benchmark")
    assert scores == pytest.approx([1 / 2, 2 / 3])


@pytest.mark.slow
@pytest.mark.parametrize("has_twin", [False, True])
def test_a_table_that_keeps_its_names_in_another_folder_was_moved(project, has_twin):
    table = project.write("logs/algebra.csv", ITEMS)
    if has_twin:
        project.write("logs/biology.csv", ITEMS)
    project.build()
    table.unlink()
    project.write("logs/spring/algebra.csv", ITEMS)
    assert places(project)[0] == ("algebra", "logs/spring/algebra.csv")
    project.write("logs/spring/algebra.csv", ITEMS + "a,4,0\n")
    assert project.build().column("select value from scores where benchmark = 'algebra'") == [0.5]


@pytest.mark.slow
def test_a_table_that_names_all_itself_is_a_copy_under_any_name(project):
    for name in ("board", "backup", "again"):
        project.write(f"logs/{name}.csv", "model,quiz\na,0.5\n")
        assert project.build().column("select source_path from source_files") == ["logs/board.csv"]


@pytest.mark.slow
def test_an_unchanged_download_of_a_board_is_an_edition_of_its_own_date(project):
    editions = {"2025-01-01": 1317, "2025-02-01": 1200, "2025-03-01": 1317}
    for day, rating in editions.items():
        project.write(f"logs/{day}/vision.csv", f"model,arena_score,votes\nowl,{rating},70\n")
        assert project.build().column("select value from current_scores") == [rating]
    assert project.column("select started_at::date::text from runs order by 1") == list(editions)


@pytest.mark.slow
def test_twins_stay_apart_by_all_that_their_format_takes_from_a_name(project):
    for model in ("acme", "acme-test"):
        project.write(f"logs/gpqa_{model}.json", '{"score": 0.5, "score:std": 0.5}')
    for judge in ("kind", "harsh"):
        project.write(f"logs/{judge}.jsonl", '{"model_a": "x", "model_b": "y", "winner": "tie"}\n')
    paths = project.build().rows("select model, source_path from runs where benchmark = 'gpqa'")
    assert {row["model"]: row["source_path"] for row in paths} == {
        "acme": "logs/gpqa_acme.json",
        "acme-test": "logs/gpqa_acme-test.json",
    }
    judges = project.column("select benchmark from runs where model = 'x' order by 1")
    assert judges == ["harsh", "kind"]
