"""First scores of an unranked model spare a build the other models, and change no row by it."""

import json
import random
import shutil

import pytest

from scorelake import Lake
from scorelake.analysis.evidence import Evidence
from scorelake.analysis.index.leaderboard import leaderboards_of
from scorelake.lake.cache import Cache
from scorelake.lake.frames import frame_of, read_frame
from scorelake.results.index_tables import IndexTables, index_tables
from support.native_logs import passing, write_run
from support.projects import TestProject
from support.tables import csv_text

RANKED = {"a": (32, 10, 12), "b": (20, 13, 14), "c": (6, 5, 4)}
BENCHMARKS = ("maths", "law", "code")
FIRST_ITEM = {"maths": 0, "law": 100, "code": 200, "poems": 300}


def score(project, model, benchmark, n_passed, *, day, items=None, metrics=None, **fields):
    """Simulated. Benchmarks share no items, unless `items` says so."""
    items = items or range(FIRST_ITEM[benchmark], FIRST_ITEM[benchmark] + 40)
    name, scores = f"{model}-{benchmark}-{day}", passing(n_passed, len(items))
    path = write_run(
        project, name, scores, day=day, items=items, model=model, benchmark=benchmark, **fields
    )
    if metrics:
        header, rest = path.read_text().split("\n", 1)
        path.write_text(json.dumps(json.loads(header) | {"metrics": metrics}) + "\n" + rest)


def components(*names, **rules):
    return [{"benchmark": name, **rules} for name in names]


@pytest.fixture(scope="module")
def original(new_project):
    project = new_project()
    for model, passes in RANKED.items():
        for benchmark, n_passed in zip(BENCHMARKS, passes, strict=True):
            score(project, model, benchmark, n_passed, day=0)
    score(project, "a", "poems", 20, day=0)
    score(project, "early", "maths", 30, day=0)
    project.settings(models={"a": {"succeeds": "absent"}})
    project.index("overall", 1, components(*BENCHMARKS))
    project.index("overall", 2, components(*BENCHMARKS, pool="minmax"))
    return project.build()


@pytest.fixture
def project(original, tmp_path):
    return TestProject(shutil.copytree(original.root, tmp_path / "copy"))


@pytest.fixture
def loaded(monkeypatch):
    """The models whose scores were loaded for the indices."""
    models = set()

    def noting(evidence):
        boards = leaderboards_of(evidence)
        models.update(each.model for each in evidence.scores("law"))
        return boards

    for module in ("scorelake.results.first_scores", "scorelake.assets.indexing"):
        monkeypatch.setattr(f"{module}.leaderboards_of", noting)
    return models


def require_the_rows_of_whole_boards(project):
    with Lake(project.root) as lake:
        tables = lake.tables
        tables.cache = Cache()
        whole = index_tables(tables, leaderboards_of(Evidence(tables)), lake.snapshot.number)
        for name, rows in zip(IndexTables._fields, whole, strict=True):
            stored, expected = read_frame(name, tables.files[name]), frame_of(name, rows)
            assert sorted(stored.rows(), key=repr) == sorted(expected.rows(), key=repr), name


def rows_of_others(project):
    of_ranked = "where model in ('a', 'b', 'c')"
    sources = (f"index_scores {of_ranked}", f"index_contributions {of_ranked}", "indices")
    return [project.rows(f"from {source} order by all") for source in (*sources, "index_findings")]


def test_a_models_logs_arrive_one_by_one_and_only_the_last_loads_all_others(project, loaded):
    own = "from index_scores where model = 'new' and index_version = '1'"
    score(project, "new", "maths", 10, day=1)
    project.build()
    score(project, "new", "law", 30, day=2)
    partial = project.build().row(own)
    assert "a" not in loaded
    assert (partial["rank"], partial["missing_components"]) == (None, ["code"])
    assert (partial["value_min"], partial["value_max"]) == pytest.approx((1 / 3, 2 / 3))
    require_the_rows_of_whole_boards(project)

    score(project, "new", "code", 38, day=3)
    assert project.build().row(own)["rank"] == 1
    assert "a" in loaded
    require_the_rows_of_whole_boards(project)


@pytest.mark.slow
def test_a_ranked_models_rerun_outside_the_indices_loads_no_others(project, loaded):
    score(project, "a", "poems", 25, day=1)
    project.build()
    assert "b" not in loaded
    require_the_rows_of_whole_boards(project)


def shows_run_noise(project):
    for day, n_passed in enumerate((10, 28, 19), start=1):
        score(project, "new", "maths", n_passed, day=day)


def has_another_scale(project):
    score(project, "new", "maths", 10, day=1, metrics={"score": {"range": [0, 2]}})


def begins_a_revision(project):
    score(project, "new", "maths", 10, day=1, benchmark_version="2", key="other {}")


def says_what_is_public(project):
    score(project, "new", "maths", 10, day=1, public_share="0.5")


def is_ranked_at_once(project):
    for benchmark in BENCHMARKS:
        score(project, "new", benchmark, 39, day=1)


def has_two_rows_in_a_table(project):
    rows = [("new", "maths", precision, 0.5) for precision in ("float16", "4bit")]
    project.write("logs/z.csv", csv_text("model benchmark precision score date", dated(rows)))


def dated(rows):
    return [(*row, "2026-02-01") for row in rows]


def reruns_a_ranked_model(project):
    score(project, "b", "law", 39, day=1, shots=5)


def comes_with_an_edited_index(project):
    score(project, "new", "maths", 10, day=1)
    project.index("overall", 1, components("maths", "law"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "arrival",
    [
        shows_run_noise,
        has_another_scale,
        begins_a_revision,
        says_what_is_public,
        is_ranked_at_once,
        has_two_rows_in_a_table,
        reruns_a_ranked_model,
        comes_with_an_edited_index,
    ],
)
def test_an_arrival_that_bears_on_other_models_reaches_their_rows(project, arrival):
    before = rows_of_others(project)
    arrival(project)
    assert rows_of_others(project.build()) != before
    require_the_rows_of_whole_boards(project)


@pytest.mark.slow
def test_a_fuller_run_shows_that_two_components_share_items(project):
    for model in "ab":
        score(project, model, "essays", 20, day=1, items=range(400, 440), n_dataset=80)
    project.index("written", 1, components("essays", "law"))
    error = "select se from index_scores where index_name = 'written' and model = 'a'"
    (apart,) = project.build().column(error)
    with_those_of_law = [*range(400, 440), *range(100, 140)]
    score(project, "new", "essays", 20, day=2, items=with_those_of_law, n_dataset=80)
    assert project.build().column(error)[0] > 1.3 * apart
    require_the_rows_of_whole_boards(project)


@pytest.mark.slow
def test_a_pool_is_frozen_with_its_second_model_though_the_best_stays_the_same(project):
    project.index("best", 1, [*components("poems", pool="share_of_best"), *components("law")])
    project.build()
    for day, (model, n_passed) in enumerate({"second": 10, "third": 40}.items(), start=1):
        score(project, model, "poems", n_passed, day=day)
        project.build()
    value = "select value from index_scores where index_name = 'best' and model = 'a'"
    assert project.column(value) == [(20 / 20 + 10 / 40) / 2]


@pytest.mark.slow
def test_what_was_staged_and_never_published_leaves_no_trace(project):
    """Its boards have the terms of the next build's, and the published ones do not."""
    says_what_is_public(project)
    project.materialise("*index_scores")
    score(project, "next", "law", 10, day=2)
    require_the_rows_of_whole_boards(project.build())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_arrivals_gives_the_rows_of_whole_boards(project, seed):
    chance = random.Random(seed)
    if seed == 1:
        shutil.rmtree(project.root / "indices")
    if seed == 2:
        group = {"name": "text", "missing": "skip", "components": components("law", "poems")}
        project.index("nested", 1, [group, *components("code", metric="score", clip=True)])
    oddities = [{}] * 6 + [{"shots": 5}, {"track": "adaptive"}, {"n_dataset": 80}, {"step": 100}]
    for day in range(1, 9):
        model, benchmark = f"new-{chance.randrange(4)}", chance.choice([*FIRST_ITEM])
        score(project, model, benchmark, chance.randrange(40), day=day, **chance.choice(oddities))
        require_the_rows_of_whole_boards(project.build())
