"""`breakdown`, and what `compare` and `gate` take from it, on simulated replies."""

import csv
import io
import json
import shlex
import shutil

import pytest

import scorelake
from scorelake import Lake, ScorelakeError
from scorelake.analysis.compare import explaining
from scorelake.analysis.itemwise import texts
from scorelake.lake.ingest.reopening import reopen

N_ITEMS = 200
SUBJECTS = ("art", "law", "maths", "physics")
ODD_WORD = "`@al`<b>\x1b[2J'$"
PLANTED = f'opens with "{ODD_WORD}'


def planted_trait(n, is_new):
    """40 replies open in a new way and fail. 30 of them had passed."""
    if is_new and n < 40:
        return f"{ODD_WORD} {n} is all there is to it", 0
    return f"I make {n} of it, as far as I know", int(n % 4 > 0)


def planted_slice(n, is_new):
    """Law loses 25 of its 50 items."""
    return f"It is {n} {'today' if is_new else 'still'} at {n}", int(not (is_new and n % 8 == 1))


def even(n, is_new):
    """Each subject loses 10 items."""
    return f"It is {n} {'today' if is_new else 'still'} at {n}", int(not (is_new and n % 5 == 0))


def level(n, is_new):
    return f"It is {n} {'today' if is_new else 'still'} at {n}", int(n != is_new)


def table(model, task):
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(["model", "benchmark", "item", "input", "subject", "output", "score"])
    for n in range(N_ITEMS):
        question = f"{task.__name__} question {n:03}?"
        rows.writerow([model, task.__name__, n, question, SUBJECTS[n % 4], *task(n, model == "b")])
    return text.getvalue()


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    for task in (planted_trait, planted_slice, even, level):
        for model in "ab":
            project.write(f"logs/{model}/{task.__name__}.csv", table(model, task))
    return project.build()


@pytest.fixture
def lake(built):
    with Lake(built.root) as opened:
        yield opened


def notable(rows):
    return [row for row in rows if row.is_notable]


def pasted(project, command):
    """The ids that a printed `items` command lists."""
    program, *arguments = shlex.split(command)
    assert (program, arguments[0]) == ("scorelake", "items")
    return {int(row["item_id"]) for row in project.json(*arguments)}


def test_a_trait_that_is_on_no_list_is_found_with_its_points(lake):
    (row,) = notable(lake.breakdown("a", "b", benchmark="planted_trait"))
    assert (row.kind, row.n_items, row.old, row.new) == ("trait", 40, 0.0, 0.2)
    assert row.name.startswith(PLANTED)
    assert row.effect == pytest.approx(-30 / N_ITEMS)


def test_a_slice_is_found_and_the_slices_of_a_field_add_up(built, lake):
    rows = lake.breakdown("a", "b", benchmark="planted_slice")
    (row,) = notable(rows)
    assert (row.name, row.n_items, row.old, row.new) == ("subject=law", 50, 1.0, 0.5)
    subjects = [each.effect for each in rows if each.name.startswith("subject=")]
    assert (len(subjects), sum(subjects)) == (4, pytest.approx(-25 / N_ITEMS))
    assert pasted(built, row.example) == set(range(1, N_ITEMS, 8))


def test_rows_that_tell_nothing_are_kept_off_the_screen(built, lake):
    asked = ("breakdown", "a", "b", "--benchmark", "planted_slice")
    assert "characters" not in built.says(*asked) and "subject=law" in built.says(*asked)
    assert "medians of all replies" in built.says(*asked, "--all")
    rows = lake.breakdown("a", "b", benchmark="planted_slice")
    assert not [row for row in rows if row.kind == "slice" and row.n_items == N_ITEMS]


def test_an_even_change_has_nothing_notable_and_says_so(built):
    assert not any(
        r["is_notable"] for r in built.json("breakdown", "a", "b", "--benchmark", "even")
    )
    for command in ("breakdown", "compare"):
        assert "spread evenly" in built.says(command, "a", "b", "--benchmark", "even")


def test_without_a_log_there_are_only_slices_and_the_file_is_named(built):
    log = built.logs / "b" / "planted_slice.csv"
    aside = log.rename(built.root / "aside")
    try:
        with Lake(built.root) as lake:
            rows = lake.breakdown("a", "b", benchmark="planted_slice")
            leads = {each.benchmark: each.summary for each in lake.compare("a", "b").leads}
    finally:
        aside.rename(log)
    assert {row.kind for row in rows} == {"slice"}
    assert [row.name for row in notable(rows)] == ["subject=law"]
    assert "logs/b/planted_slice.csv" in rows.warnings[0]
    assert "subject=law" in leads["planted_slice"]
    assert ODD_WORD in leads["planted_trait"]


def test_a_lead_says_so_where_it_could_not_read_the_replies(built, project):
    shutil.copytree(built.root, project.root, dirs_exist_ok=True)
    (project.logs / "b/even.csv").unlink()
    with Lake(project.root) as lake:
        lead, *others = lake.compare("a", "b").leads
    assert "not looked at, since logs/b/even.csv is gone" in lead.summary
    assert ["even.csv" in each.summary for each in others] == [False, False]


def test_two_logs_need_no_project(built, tmp_path):
    old, new = (built.logs / model / "planted_slice.csv" for model in "ab")
    (row,) = notable(scorelake.breakdown(old, new, project=tmp_path))
    assert row.name == "subject=law"
    assert not list(tmp_path.iterdir())


def test_one_of_several_benchmarks_must_be_named(lake):
    with pytest.raises(ScorelakeError, match="--benchmark"):
        lake.breakdown("a", "b")


def test_compare_looks_into_the_largest_changes_that_are_beyond_noise(lake):
    leads = lake.compare("a", "b").leads
    assert [each.benchmark for each in leads] == ["even", "planted_trait", "planted_slice"]
    (lead,) = lake.compare("a", "b", benchmark="level").leads
    assert lead.summary is None


def test_compare_leaves_large_logs_to_breakdown(lake, monkeypatch):
    monkeypatch.setattr(explaining, "MOST_BYTES", 1_000)
    (lead,) = lake.compare("a", "b", benchmark="planted_trait").leads
    assert lead.summary is None
    assert [command.split()[1] for command in lead.commands] == ["breakdown", "items"]


@pytest.mark.parametrize(("most", "n_readings"), [(6 * N_ITEMS - 1, 0), (6 * N_ITEMS, 1)])
def test_a_table_of_many_runs_counts_whole_and_once(tmp_path, monkeypatch, most, n_readings):
    tasks = (planted_trait, planted_slice, even)
    for model in "ab":
        first, *others = (table(model, task) for task in tasks)
        rows = "".join(each.partition("\n")[2] for each in others)
        (tmp_path / f"{model}.csv").write_text(first + rows)
    reopened = []
    monkeypatch.setattr(explaining, "MOST_ATTEMPTS", most)
    monkeypatch.setattr(texts, "reopen", lambda *given: reopened.append(given) or reopen(*given))
    leads = scorelake.compare(tmp_path / "a.csv", tmp_path / "b.csv", project=tmp_path).leads
    assert [each.summary is not None for each in leads] == [n_readings > 0] * 3
    assert len(reopened) == 2 * n_readings


def test_a_failed_gate_opens_with_the_finding_and_ends_with_its_items(built):
    gate = ("gate", "b", "--baseline", "a", "--max-drop", 2, "--benchmark", "planted_slice")
    said = built.run(*gate, exit_code=1).stdout
    assert "subject=law" in said.split("\n\n")[0]
    assert pasted(built, said.splitlines()[-1]) == set(range(1, N_ITEMS, 8))
    comment = built.run(*gate, "--format", "markdown", exit_code=1).stdout.splitlines()
    assert "subject=law" in comment[0]
    assert comment[-2] == said.splitlines()[-1].strip()


def test_a_gate_that_passes_reads_no_log(lake):
    decision = lake.gate("b", baseline="a", max_drop=50)
    assert (decision.outcome, decision.leads) == ("pass", [])


def test_the_items_of_a_compared_slice_are_those_of_the_slice(built, lake):
    (lead,) = lake.compare("a", "b", benchmark="even", where={"subject": "art"}).leads
    assert pasted(built, lead.commands[-1]) == set(range(0, N_ITEMS, 20))


def test_the_words_of_a_reply_stay_text(built):
    sides = ("a", "b", "--benchmark", "planted_trait")
    for command in ("breakdown", "compare"):
        said = built.run(command, *sides).stdout
        assert "@al" in said
        assert "\x1b" not in said
    headline = built.run("compare", *sides, "--format", "markdown").stdout.splitlines()[0]
    assert "al\\`&lt;b&gt;" in headline
    assert "@al" not in headline


def test_what_was_found_is_not_stored(built, lake):
    assert ODD_WORD in lake.compare("a", "b", benchmark="planted_trait").leads[0].summary
    rows = built.json("compare", "a", "b") + built.rows("select summary from comparisons")
    assert "@al" not in json.dumps(rows)
