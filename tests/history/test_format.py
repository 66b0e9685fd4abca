import json
import shutil
from pathlib import Path

import pytest

from scorelake import Lake
from scorelake.errors import SettingsError
from scorelake.lake.settings import Settings
from scorelake.lake.snapshots import Contents, decode_manifest, encode_manifest, snapshot_after
from scorelake.schemas import fingerprint

FORMAT_1 = Path(__file__).parents[1] / "fixtures_lakes" / "format-1"


@pytest.fixture
def old(project):
    shutil.copytree(FORMAT_1, project.root, dirs_exist_ok=True)
    return project


def test_every_table_of_a_lake_in_format_1_can_be_read(old):
    for number, counts in json.loads((FORMAT_1 / "row_counts.json").read_text()).items():
        with Lake(old.root, as_of=number) as lake:
            assert {table: lake.table(table).height for table in counts} == counts
    assert "intact" in old.says("verify")


def test_a_lake_in_format_1_gives_the_answers_that_it_gave(old):
    def board(as_of):
        return {row["model"]: row["value"] for row in old.json("index", "mix", "--as-of", as_of)}

    a = (1 / 3 + 3 * 0.6) / 4
    assert board("first") == pytest.approx({"sim/a": a, "sim/b": (2 / 3 + 3 * 0.4) / 4})
    assert board("latest") == pytest.approx({"sim/a": a, "sim/b": (2 / 3 + 3 * 0.8) / 4})


def test_a_build_on_a_lake_in_format_1_keeps_its_runs_without_their_logs(old):
    old.log("c", [1, 0, 0, 0], model="sim/c")
    old.build()
    quiz = old.column("select value from scores where benchmark = 'quiz' order by model")
    assert quiz == [0.5, 0.75, 0.25]
    assert old.column("select count(*) from attempts") == [12]
    assert [row["change"] for row in old.json("diff") if row["kind"] == "run"] == ["added"]


@pytest.mark.parametrize("command", [["sql", "from runs"], ["build"], ["verify"], ["gc"]])
def test_a_newer_format_is_refused(old, command):
    old.write("lake/snapshots/00000003.json", '{"format_version": 2, "layout": "unheard of"}')
    said = old.says(*command, exit_code=2)
    assert "is in lake format 2" in said and "Upgrade scorelake" in said


def test_settings_that_this_release_would_refuse_or_does_not_know_are_still_read():
    document = json.loads(encode_manifest(snapshot_after(None, Contents())))
    document["contents"]["settings"] |= {"margin": -1.0, "failures": "retry", "colour": "red"}
    document["snapshot_id"] = fingerprint(document | {"snapshot_id": ""})[:12]
    settings = decode_manifest(json.dumps(document).encode(), "manifest").contents.settings
    assert (settings.margin, settings.failure_policy("quiz")) == (-1.0, "retry")
    with pytest.raises(SettingsError):
        Settings(margin=-1.0)


def test_a_manifest_records_the_defaults_that_were_in_force():
    settings = json.loads(encode_manifest(snapshot_after(None, Contents())))["contents"]["settings"]
    assert (settings["failures"], settings["margin"]) == ("minimum", 1.0)
