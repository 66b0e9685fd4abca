import hashlib
import random
import shutil
import threading
from pathlib import Path

import duckdb
import polars as pl
import pytest

from scorelake import Lake
from scorelake.api.history import gc, verify
from scorelake.lake import compaction, integrity
from scorelake.lake.build import Build, open_build
from scorelake.lake.project import Project
from scorelake.lake.snapshots import StoredObject

FORMAT_1 = Path(__file__).parents[1] / "fixtures_lakes" / "format-1"


@pytest.fixture
def kept(project):
    shutil.copytree(FORMAT_1, project.root, dirs_exist_ok=True)
    return project


def file_of(project, table, as_of=None):
    with Lake(project.root, as_of) as lake:
        return lake.tables.files[table][0]


def add_orphan(project):
    return project.write(f"lake/objects/{hashlib.sha256(b'left').hexdigest()}.parquet", b"left")


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[100] ^= 1
    path.write_bytes(data)


def test_verify_names_a_file_with_one_changed_bit_and_the_snapshots_that_need_it(kept):
    path = file_of(kept, "scores", as_of=1)
    flip_a_bit(path)
    said = kept.says("verify", exit_code=1)
    assert f"{path.name} does not match its checksum. Snapshots affected: 1." in said
    assert "backup" in said
    assert "intact" in kept.says("verify", "--as-of", 2)


@pytest.mark.parametrize(
    "damage", [Path.unlink, flip_a_bit, lambda path: path.write_bytes(b"PAR1")]
)
@pytest.mark.parametrize("command", [["sql", "from scores"], ["diff"], ["build"]])
def test_a_command_that_meets_a_broken_object_names_it(kept, damage, command):
    path = file_of(kept, "scores")
    damage(path)
    assert path.name in kept.says(*command, exit_code=2)


@pytest.mark.parametrize(
    ("name", "edit", "problem"),
    [
        ("00000001.json", lambda text: text.replace("0.25", "0.5"), "was changed"),
        ("00000001.json", lambda text: text[:200], "is damaged"),
        ("00000001.json", None, "is missing"),
        ("tags/first.json", lambda text: text.replace(":1,", ":2,"), "names snapshot"),
    ],
)
def test_damaged_history_is_reported_and_stops_clean_up(kept, name, edit, problem):
    path, orphan = kept.root / "lake" / "snapshots" / name, add_orphan(kept)
    path.write_text(edit(path.read_text())) if edit else path.unlink()
    assert f"lake/snapshots/{name} {problem}" in kept.says("verify", exit_code=1)
    assert "nothing was removed" in kept.says("gc", exit_code=2)
    assert orphan.exists()


def test_a_large_object_is_checked_again_only_once_it_is_touched(kept, monkeypatch):
    checked, real = [], integrity.fault_of
    monkeypatch.setattr(integrity, "MOST_BYTES_ALWAYS_CHECKED", 0)
    monkeypatch.setattr(integrity, "fault_of", lambda path: checked.append(path) or real(path))
    path, scores = file_of(kept, "scores"), kept.rows("from scores")
    assert kept.rows("from scores") == scores and checked == [path]
    flip_a_bit(path)
    assert path.name in kept.says("sql", "from scores", exit_code=2)
    flip_a_bit(path)
    assert kept.rows("from scores") == scores


def test_a_build_checks_a_small_object_again_only_once_it_is_touched(kept, monkeypatch):
    path, checked, real = file_of(kept, "scores"), [], integrity.fault_of
    monkeypatch.setattr(integrity, "fault_of", lambda path: checked.append(path) or real(path))
    with open_build(Project.at(kept.root)):
        assert integrity.are_intact([path]) and checked.count(path) == 1
        flip_a_bit(path)
        assert not integrity.are_intact([path])
        flip_a_bit(path)
    checked.clear()
    assert integrity.are_intact([path, path]) and checked == [path, path]


@pytest.mark.slow
def test_damage_that_leaves_no_trace_is_found_by_verify_and_empties_the_cache(kept, monkeypatch):
    monkeypatch.setattr(integrity, "_stamp_if_large", lambda path: b"as it was")
    path, local = file_of(kept.build(), "logged_attempts"), kept.root / "lake" / ".local"
    assert list(local.glob("cache-*"))
    flip_a_bit(path)
    kept.run("verify", exit_code=1)
    assert path.name in kept.says("sql", "from attempts", exit_code=2)
    flip_a_bit(path)
    assert not list(local.glob("cache-*"))
    assert not Build(Project.at(kept.root), [], print).is_up_to_date


@pytest.mark.slow
def test_a_lost_newest_manifest_is_named_and_its_objects_are_kept(kept):
    kept.log("c", [1, 0], model="sim/c")
    store = Project.at(kept.build().root).store
    objects = set(store.objects.iterdir())
    store.manifest_path(3).unlink()
    assert "00000003.json is missing" in kept.says("verify", exit_code=1)
    for command in (["gc"], ["build"], ["sql", "from scores"]):
        said = kept.says(*command, exit_code=2)
        assert "00000003.json" in said and "delete lake/.local/newest" in said
    assert set(store.objects.iterdir()) == objects
    kept.run("sql", "from scores", "--as-of", 2)
    (store.local / "newest").unlink()
    assert gc(kept.root).n_objects > 0


@pytest.mark.slow
def test_a_cut_database_file_is_written_again(kept):
    database = Project.at(kept.build().root).store.database
    database.write_bytes(database.read_bytes()[:5000])
    kept.run("build")
    with duckdb.connect(database, read_only=True) as db:
        assert db.sql("select count(*) from attempts").fetchall() == [(8,)]


def test_verify_notices_a_manifest_of_another_history(kept):
    from scorelake.lake.snapshots import encode_manifest, snapshot_after

    store = Project.at(kept.root).store
    stranger = snapshot_after(None, store.newest().contents)
    store.manifest_path(1).write_bytes(encode_manifest(stranger))
    assert "two histories are mixed" in kept.says("verify", exit_code=1)


def test_clean_up_removes_only_objects_that_no_snapshot_uses(kept):
    kept.write("lake/objects/notes.txt", "mine")
    before = set((kept.root / "lake" / "objects").iterdir())
    orphan = add_orphan(kept)
    assert "Would remove 1 file" in kept.says("gc", "--dry-run") and orphan.exists()
    assert "Removed 1 file" in kept.says("gc")
    assert set((kept.root / "lake" / "objects").iterdir()) == before


def test_clean_up_waits_for_a_build_whose_files_are_in_no_snapshot_yet(kept):
    is_waiting = threading.Event()
    cleaner = threading.Thread(target=lambda: gc(kept.root, on_wait=is_waiting.set))
    with Project.at(kept.root).store.locked():
        unpublished = add_orphan(kept)
        cleaner.start()
        assert is_waiting.wait(60) and unpublished.exists()
    cleaner.join()


@pytest.mark.slow
def test_compaction_keeps_every_row_and_every_old_snapshot(kept, monkeypatch):
    monkeypatch.setattr(compaction, "FILES_PER_MERGE", 2)
    kept.log("c", [1, 0, 0, 0, 1, 1, 1, 1], model="sim/c", benchmark="other")
    before = kept.build().rows("from attempts order by all")
    kept.write("logs/totals.csv", "model,exam\nsim/c,0.5\n")
    kept.build()
    with Lake(kept.root, as_of=3) as old, Lake(kept.root) as new:
        assert [len(lake.tables.files["logged_attempts"]) for lake in (old, new)] == [2, 1]
        for lake in (old, new):
            assert lake.sql("from attempts order by all").equals(
                pl.DataFrame(before, lake.table("attempts").schema)
            )
    assert verify(kept.root).damage == []
    assert gc(kept.root).n_objects == 0


@pytest.mark.parametrize("largest", [1, 100, 20_000])
def test_over_many_builds_files_stay_few_and_a_row_is_copied_a_few_times(largest):
    chance = random.Random(largest)
    small, n_added, n_copied = [], 0, 0
    for build in range(3000):
        for group in compaction.due_for_merging(small):
            merged = StoredObject(f"merged {group[0].sha256}", sum(f.n_rows for f in group), 0)
            small = [each for each in small if each not in group] + [merged]
            n_copied += merged.n_rows
        small = [each for each in small if each.n_rows < compaction.ROWS_OF_A_LARGE_FILE]
        small.append(StoredObject(str(build), chance.randint(1, largest), 0))
        n_added += small[-1].n_rows
        assert len(small) <= 6 * 8
    assert n_added / 2 < n_copied <= 6 * n_added
