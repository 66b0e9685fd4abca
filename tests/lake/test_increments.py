"""A build derives only what new logs can affect, and gives the tables of one that derives all."""

import random
import shutil
from datetime import UTC, datetime, timedelta

import duckdb
import polars as pl
import pytest

from scorelake import Lake
from scorelake.demo import make_items
from scorelake.lake import database
from scorelake.lake.frames import read_frame, schema_of
from scorelake.lake.rewriting import store_version
from scorelake.lake.store import STAGED, Store
from scorelake.lake.tables import public_tables
from scorelake.lake.unchanged import unchanged_benchmarks
from support.groups import write_group
from support.native_logs import passing, write_run

BENCHMARKS = ("maths", "law", "code")
DAY = datetime(2026, 1, 1, tzinfo=UTC)


def runs(*rows):
    names = ("run_id", "model", "benchmark", "source_path", "members")
    schema = {name: schema_of("current_runs")[name] for name in names}
    return pl.DataFrame([(*row, [])[:5] for row in rows], schema, orient="row")


def left_alone(before, *added, withdrawals=()):
    now = pl.concat([before, runs(*added)])
    return set(unchanged_benchmarks(before, now, withdrawals).runs["benchmark"])


def test_a_new_run_reaches_its_groups_and_the_logs_of_reruns_and_nothing_else():
    lake = runs(
        ("1", "a", "algebra", "one"),
        ("2", "a", "biology", "one"),
        ("3", "a", "school", "one", ["1", "2"]),
        ("4", "a", "law", "one"),
        ("5", "b", "law", "monday"),
        ("6", "b", "code", "monday"),
        ("7", "b", "law", "tuesday"),
        ("8", "b", "code", "tuesday"),
        ("9", "b", "poems", "tuesday"),
    )
    assert left_alone(lake, ("x", "c", "algebra", "new")) == {"law", "code", "poems"}
    assert left_alone(lake, ("x", "c", "law", "new")) == {"algebra", "biology", "school", "poems"}
    assert left_alone(lake, withdrawals=["poems", "school"]) == {"law", "code"}


@pytest.mark.parametrize("seed", range(3))
def test_a_table_keeps_its_rows_and_most_of_its_objects_through_small_changes(tmp_path, seed):
    chance, store = random.Random(seed), Store(tmp_path)
    values = {f"run {number:05}": "first" for number in range(20_000)}
    objects, n_rows_written = (), []
    with store.locked():
        for _ in range(12):
            rows = [(run_id, "seed", value, "harmless") for run_id, value in values.items()]
            frame = pl.DataFrame(rows, schema_of("run_settings"), orient="row")
            earlier = {each: store.path_of(each) for each in objects}
            objects = store_version(store, "run_settings", frame, earlier, pl.lit(False))
            stored = read_frame("run_settings", list(map(store.path_of, objects)))
            assert sorted(stored.rows()) == sorted(rows)
            n_rows_written.append(sum(each.n_rows for each in objects if each not in earlier))

            run_id = chance.choice([*chance.sample(list(values), 1), f"new {chance.random()}"])
            values[run_id] = str(chance.random())
            if chance.random() < 0.3:
                del values[run_id]
    assert max(n_rows_written[1:]) < len(values) / 7 and len(objects) <= 12


def change(project, chance, night):
    """Simulated: new models, reruns, overwritten and back-dated logs, and changed items."""
    benchmark, model = chance.choice(BENCHMARKS), f"sim/m{chance.randrange(4)}"
    project.log(
        f"{benchmark}-{chance.randrange(5)}",
        [float(chance.random() < chance.choice([0.05, 0.95])) for _ in range(30)],
        make_items(30, start=chance.choice([0, 0, 3])),
        model=model,
        benchmark=benchmark,
        started_at=DAY + timedelta(days=night if chance.random() < 0.8 else -night),
    )


def require_the_same_in_the_database(project):
    file = project.root / "lake" / "scorelake.duckdb"
    with Lake(project.root) as lake, duckdb.connect(file, read_only=True) as client:
        for table in public_tables():
            query = f"from {table} order by all"
            assert client.sql(query).fetchall() == lake.tables.execute(query).fetchall(), table


@pytest.mark.slow
def test_the_database_follows_runs_that_come_go_and_are_renamed(project, monkeypatch):
    def counted(query):
        require_the_same_in_the_database(project.build())
        return project.column(f"select count(*) from {query}")[0]

    write_run(project, "quiz", passing(5, 10))
    assert counted("attempts") == 10
    write_group(project.logs / "exam", {"law": [1, 0, 1], "maths": [0, 1]})
    assert counted("item_fields where value = 'law'") == 3
    project.settings(benchmarks={"justice": {"aliases": ["law"]}})
    assert counted("item_fields where value = 'justice'") == 3
    for n_items in (7, 10):  # overwritten, and then restored
        write_run(project, "quiz", passing(5, n_items))
        assert counted("attempts") == n_items + 5

    monkeypatch.setattr(database, "MOST_ATTEMPTS_COPIED", 30)
    write_run(project, "more", passing(5, 20), benchmark="more")
    assert counted("attempts") == 35


@pytest.mark.slow
@pytest.mark.parametrize("does_it_fail", [False, True])
def test_a_first_build_that_copies_attempts_early_ends_with_every_table(
    project, monkeypatch, does_it_fail
):
    begun, database_of = [], database._database_of

    def noting(store, contents):
        begun.append(contents.tables.keys())
        if does_it_fail:
            raise OSError("no room")
        return database_of(store, contents)

    monkeypatch.setattr(database, "LEAST_ATTEMPTS_COPIED_EARLY", 1)
    monkeypatch.setattr(database, "_database_of", noting)
    write_group(project.logs / "exam", {"law": [1, 0, 1], "maths": [0, 1]})
    require_the_same_in_the_database(project.build())
    (tables,) = begun
    assert "runs" in tables and "findings" not in tables
    write_run(project, "quiz", passing(5, 10))
    require_the_same_in_the_database(project.build())


def require_the_same_when_derived_whole(project):
    require_the_same_in_the_database(project)
    with Lake(project.root) as lake:
        before = lake.snapshot
    (project.root / "lake" / ".local" / STAGED).unlink()
    (project.root / "lake" / ".local" / "last-build").unlink()
    with Lake(project.build().root) as lake:
        after = lake.snapshot.contents.tables
    assert [name for name in after if after[name] != before.contents.tables[name]] == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_any_history_of_logs_gives_the_tables_that_deriving_all_gives(project, seed):
    chance = random.Random(seed)
    for night in range(8):
        change(project, chance, night)
    if seed % 2:
        withdrawn = chance.choice(project.build().column("select run_id from runs order by all"))
        project.settings(withdrawn=[{"run": withdrawn, "reason": "wrong key"}])
    project.build()
    for night in range(8, 14 if seed else 11):
        change(project, chance, night)
        project.build()
        if night == 10 and seed:
            require_the_same_when_derived_whole(project)
    require_the_same_when_derived_whole(project)


@pytest.mark.slow
def test_a_shift_and_a_new_edition_reach_all_that_deriving_all_reaches(project):
    """A shift in one benchmark of a nightly log also splits the nights of the other."""

    def night(day, **n_passed):
        runs = [
            write_run(project, f"{name}-{day}", passing(n + day % 2), day=day, benchmark=name)
            for name, n in n_passed.items()
        ]
        project.write(f"logs/night-{day}.jsonl", "".join(each.read_text() for each in runs))
        for each in runs:
            each.unlink()

    def edition(month, *rows):
        lines = ["model,benchmark,score,price,date", *(f"{row},2026-0{month}-01" for row in rows)]
        project.write(f"boards/{month}.csv", "\n".join(lines))

    board = {"path": "boards", "editions": True, "facts": {"price": "price"}}
    project.settings(sources=[{"path": "logs"}, board])
    project.index("overall", 1, [{"benchmark": "maths"}, {"benchmark": "law"}])
    edition(1, "a,code,0.5,3", "b,code,0.6,4", "a,poems,0.7,3")
    for day in range(20):
        night(day, maths=30 if day < 19 else 10, law=20)
    assert project.build().column("select benchmark from shifts") == []

    for day in range(20, 24):
        night(day, maths=10)
    edition(2, "a,code,0.55,2", "b,code,0.6,4")
    assert project.build().column("select benchmark from shifts") == ["maths"]
    assert project.column("select n_runs from current_scores where benchmark = 'law'") == [1]
    assert project.column("select number from model_facts where model = 'a'") == [2]
    require_the_same_when_derived_whole(project)


@pytest.mark.slow
def test_real_logs_that_arrive_in_turns_give_the_tables_that_deriving_all_gives(project, corpus):
    folders = [each for top in ("logs", "planted") for each in (corpus / top).glob("*/*")]
    random.Random(0).shuffle(folders := sorted(folders))
    for turn in (folders[8:], folders[4:8], folders[2:4], folders[:2]):
        for each in turn:
            target = project.logs / each.relative_to(corpus)
            target.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if each.is_dir() else shutil.copy)(each, target)
        require_the_same_when_derived_whole(project.build())
