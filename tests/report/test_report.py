"""One awkward lake: nested and zero weights, gaps, ties, three kinds of index, hostile names."""

import shlex
import shutil
import struct
import subprocess
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from scorelake import Lake
from scorelake.pipelines import definitions_for
from support.browser import (
    dead_links,
    drag,
    evidence_for,
    layout_faults,
    look_up,
    opened,
    printed_ranking,
    shown_ranking,
    table_rows,
)
from support.tables import csv_text

pytestmark = pytest.mark.slow

TOP = "-top"
MARKUP = "<img src=x onerror=alert(1)></script>"
ESCAPES = "\x1b[31m[bold]red\u202e"
ESCAPES_SPELT_OUT = r"\x1b[31m[bold]red\u202e"
GROUP = '"</style><b>$(x) & y'
VERSION = '"]</text>{{7*7}}'

BENCHMARKS = ("code", "math", "logic", "chat", "spare")
SCORES = {
    TOP: (0.90, 0.60, 0.60, 0.60, 0.1),
    MARKUP: (0.40, 0.70, 0.70, 0.70, 0.5),
    ESCAPES: (0.55, 0.45, 0.65, 0.50, 0.9),
    "twin-b": (0.30, 0.50, 0.40, 0.80, 0.3),
    "twin-a": (0.30, 0.50, 0.40, 0.80, 0.3),
    "no-logic": (0.52, 0.62, None, 0.42, 0.7),
    "no-code": (None, 0.95, 0.85, 0.75, 0.2),
    "only-spare": (None, None, None, None, 0.6),
    **{f"small-{n}": (0.1 + n / 101,) * 5 for n in range(16)},
}


@pytest.fixture(scope="module")
def lake(new_project):
    project = new_project()
    project.log("only", [1, 1, 1, 0] * 10, model="first", benchmark="quiz")
    project.build()

    rows = [
        (model, benchmark, "1", score, 400)
        for model, scores in SCORES.items()
        for benchmark, score in zip(BENCHMARKS, scores, strict=True)
        if score is not None
    ]
    rows += [
        (MARKUP, GROUP, version, score, 400) for version, score in (("1", 0.5), (VERSION, 0.7))
    ]
    for version in ("1", "2"):
        trial = {"model": TOP, "benchmark": "trial", "version": version, "limit": 4}
        project.log(f"trial-{version}", [1, 0, 1, 1] * 10, **trial)
    project.write("logs/board.csv", csv_text("model benchmark benchmark_version score n", rows))
    graded = [("twin-a", "graded", n, score) for n, score in enumerate([1, 0, "#DIV/0!"])]
    project.write("logs/graded.csv", csv_text("model benchmark item score", graded))
    project.settings(models={MARKUP: {"succeeds": ESCAPES}})
    reasoning = [{"benchmark": "math", "weight": 3}, {"benchmark": "logic"}]
    components = [
        {"benchmark": "code", "weight": 2},
        {"name": GROUP, "missing": "skip", "components": reasoning},
        {"benchmark": "chat"},
        {"benchmark": "spare", "weight": 0},
    ]
    project.index("nested", 1, components)
    plain = [{"benchmark": name} for name in BENCHMARKS[:4]]
    project.index("wins", 1, plain, method="mean_win_rate")
    project.index("zlatent", 1, plain, method="latent")
    project.build()
    assert (
        definitions_for(project.root).resolve_job_def("write_report").execute_in_process().success
    )
    project.page = project.root / "report.html"
    return project


@pytest.fixture(scope="module")
def open_page(lake, browser):
    with opened(browser, lake.page) as page:
        yield page


@pytest.fixture
def page(lake, open_page):
    open_page.goto(lake.page.as_uri())
    return open_page


def spelt_out(ranking):
    return [(model.replace(ESCAPES, ESCAPES_SPELT_OUT), *rest) for model, *rest in ranking]


def soup_of(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def words_of(element):
    return " ".join(element.get_text().split())


def test_names_stay_text_and_every_chart_draws(lake, browser):
    with opened(browser, lake.page, width=360, color_scheme="dark") as page:
        assert layout_faults(page) == dead_links(page) == []
        assert table_rows(look_up(page, MARKUP).locator("table"))[0][0] == GROUP
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        assert {MARKUP, ESCAPES_SPELT_OUT} <= {*page.locator(".model").all_inner_texts()}
        assert {MARKUP, '"]</tex…{7*7}}'} <= {
            *page.locator("svg text, svg tspan").all_text_contents()
        }
    assert not {"\x1b", "\u202e"} & {*lake.page.read_text(encoding="utf-8")}


@pytest.mark.parametrize(
    ("index", "weights"),
    [
        ("nested", {"code": 0.5}),
        ("nested", {"code": 0}),
        ("nested", {"logic": 9, GROUP: 7}),
        ("nested", {"math": 0}),
        ("nested", {"spare": 3}),
        ("nested", {"code": 0, GROUP: 0, "chat": 0, "spare": 1}),
        ("wins", {"code": 3.7, "chat": 0}),
    ],
)
def test_sliders_rank_as_the_command_does(lake, page, index, weights):
    options = [f"--weight={name}={weight}" for name, weight in weights.items()]
    expected = lake.json("index", index, *options)
    board = page.locator(f".board[data-label^={index}]")
    board.get_by_label("Show all").check()
    before = shown_ranking(board)
    for name, weight in weights.items():
        drag(board, name, weight)
    assert shown_ranking(board) == spelt_out(printed_ranking(expected)) != before
    _, *suggested = shlex.split(board.locator(".status code").inner_text())
    assert lake.json(*suggested) == expected


def test_intervals_go_when_a_slider_moves_and_return_on_reset(lake, page):
    board = page.locator(".board").first
    intervals = board.locator("td.interval:visible, td.range:visible, .plot i:visible")
    published, n_intervals = board.locator(".ranked").inner_text(), intervals.count()
    assert shown_ranking(board) == spelt_out(printed_ranking(lake.json("index", "nested")))[:20]

    board.get_by_role("slider", name="code").press("End")
    assert intervals.count() == 0 < n_intervals
    drag(board, "math", 0)
    drag(board, "logic", 0)
    assert f"Every weight in {GROUP} is zero" in board.get_by_role("status").inner_text()
    assert shown_ranking(board) == []

    board.get_by_role("button", name="Reset").click()
    assert board.locator(".ranked").inner_text() == published and "?" not in page.url
    board.get_by_label("Find a model").fill("NO-C")
    assert shown_ranking(board) == [("no-code", "–", "")]


def test_the_address_keeps_the_weights_and_a_saved_copy_owns_up_to_them(lake, page, browser):
    published = shown_ranking(page.locator(".board").first)
    expected = printed_ranking(lake.json("index", "nested", f"--weight={GROUP}=7"))
    drag(page.locator(".board").first, GROUP, 7)
    saved = lake.write("saved.html", page.content())
    page.reload()
    assert shown_ranking(page.locator(".board").first) == spelt_out(expected)[:20] != published

    for has_scripts in (False, True):
        with opened(browser, saved, java_script_enabled=has_scripts) as copy:
            board = copy.locator(".board").first
            assert shown_ranking(board) == spelt_out(expected)[:20]
            assert "not the published weights" in board.get_by_role("status").inner_text()
            assert board.locator("td.interval:visible").count() == 0
            if has_scripts:
                board.get_by_role("button", name="Reset").click()
                assert shown_ranking(board) == published


def test_an_address_with_weights_that_are_none_shows_the_published_ones(lake, page):
    page.goto(lake.page.as_uri() + "?nested@1/code=-1&nested@1/math=x&nested@1/chat=&gone=1")
    assert page.locator(".reweighted").count() == 0


@pytest.mark.parametrize("weights", [{}, {"code": 0.5, "spare": 2}])
def test_a_row_opens_to_the_arithmetic_that_the_command_gives(lake, page, weights):
    options = [f"--weight={name}={weight}" for name, weight in weights.items()]
    expected = {
        row["benchmark"]: pytest.approx(
            [100 * row[name] for name in ("normalised", "weight", "contribution")], abs=0.051
        )
        for row in lake.json("index", "nested", "--model", "no-logic", *options)
        if row["weight"]
    }
    board = page.locator(".board").first
    board.get_by_role("button", name="no-logic").press("Enter")
    for name, weight in weights.items():
        drag(board, name, weight)
    rows = table_rows(board.locator("tr:has(.model:text-is('no-logic')) .parts table"))
    counted = [row for row in rows if row[3] != "0.0%"]
    assert {row[0]: [float(e.strip("%")) for e in row[2:]] for row in counted} == expected
    assert ["logic", "–", "–", "0.0%", "–"] in rows


def test_tables_sort_by_keyboard_and_what_is_missing_goes_last(page):
    table = page.locator("#scores table").first
    for is_downwards in (True, False):
        table.get_by_role("button", name="code").press("Enter")
        figures = [float(row[1]) for row in table_rows(table)]
        assert figures == sorted(figures, reverse=is_downwards) and len(set(figures)) > 9
    table = page.locator("#scores table").last
    for first in ("70.0", "16.9"):  # small-7 is the last of the 15
        table.get_by_role("button", name="logic").press("Enter")
        figures = [row[table_headings(table).index("logic")] for row in table_rows(table)]
        assert (figures[0], figures[-1]) == (first, "–")

    board = page.locator(".board").first
    board.get_by_role("button", name="Index").click(click_count=2)
    assert shown_ranking(board)[0] == ("small-0", "22", "10.00")  # of all, not of those in view


def table_headings(table):
    return table.locator("thead tr").last.locator("th").all_text_contents()


def test_the_search_has_the_scores_that_count_now(lake, page):
    rows = lake.rows("from current_scores where benchmark = 'spare' order by rank, model")
    expected = [
        (row["model"], f"{100 * row['value']:.2f}", f"{row['rank']} of {len(rows)}") for row in rows
    ]
    shown = table_rows(look_up(page, "spare").locator("table"))
    assert [(model, value, rank) for model, value, _, rank in shown] == spelt_out(expected)
    assert table_rows(look_up(page, "Small 1").locator("table"))[0][1] == "10.99"  # not small-10


def test_the_page_may_load_nothing(lake, browser):
    beside = lake.write("beside.js", "window.wasLoaded = true")
    page = browser.new_page(offline=True)
    page.goto(lake.page.as_uri())
    with pytest.raises(Exception, match="Content Security Policy|Failed to load"):
        page.add_script_tag(url=beside.as_uri())
    assert page.evaluate("window.wasLoaded") is None


def test_a_latent_index_has_no_sliders_and_says_so(lake):
    latent = soup_of(lake.page).select(".board")[2]
    assert "no weights, so there are no sliders" in words_of(latent)
    assert not latent.select("[type=range]") and latent.select("td.value")[0].text


def test_a_category_is_the_weighted_mean_of_what_a_model_has(lake):
    table = soup_of(lake.page).select_one("#scores table")
    rows = {row.th.text: [cell.text for cell in row("td")] for row in table.select("tbody tr")}
    assert rows[ESCAPES_SPELT_OUT] == ["55.0", "50.0", "50.0"]  # (3 x 45 + 65) / 4
    assert rows["no-logic"] == ["52.0", "62.0", "42.0"]


def test_a_partial_run_is_called_that_and_draws_no_history(lake):
    page = soup_of(lake.page)
    assert [cell.contents[0] for cell in page.select("#scores td") if "subset" in cell.text] == [
        "75.0"
    ]
    (card,) = (each for each in page.select("#drift .card") if each.h4.text.strip() == "trial")
    assert "no scores to draw" in card.text and not card.svg


def test_the_opening_is_about_the_new_model_and_each_link_leads_to_its_evidence(lake, page):
    headline = page.locator(".headline").inner_text()
    assert headline == f"The new model, {MARKUP}, trails {TOP} by 20.0 points on the nested index."
    points = page.locator(".points").inner_text()
    assert "It loses most on code: 25.0 points." in points and "beyond noise" in points
    assert "worse on spare and code" in points and "do not settle logic" in points
    assert "From snapshot 1 to 2" in page.locator(".changed").inner_text()

    assert "code 50.0% 40.00 90.00 -25.00" in evidence_for(page, "It wins 3 of 4")
    assert "no-code: Not ranked: lacks code" in evidence_for(page, "that nested needs are missing")
    assert evidence_for(page, "gaps on wins").startswith("The index wins@1")
    assert evidence_for(page, "The largest move").startswith(f"{MARKUP} is up 20.0 points")


def test_the_heat_maps_count_what_they_leave_out(lake):
    scores = soup_of(lake.page).select_one("#scores")
    shown = {cell.text for cell in scores("table")[-1].select("tbody th")}
    n_models = len(SCORES) + 1
    assert f"Not shown: {n_models - len(shown)} more models" in scores("p")[-1].text


def test_a_decision_file_that_cannot_be_applied_is_named_and_stops_nothing(lake):
    lake.write("decisions/chat.yaml", "accept: [{benchmark: chat, at_least: 60}]\nprefer: code")
    lake.write("decisions/stale.yml", "accept: [{benchmark: gone, at_least: 60}]")
    lake.run("report", "-o", "decided.html", "--index", "zlatent")
    *_, chat, stale = map(words_of, soup_of(lake.root / "decided.html").select(".points dd"))
    recommended = lake.json("decide", "decisions/chat.yaml")[0]["model"]
    shutil.rmtree(lake.root / "decisions")
    assert chat.startswith(f"Recommended: {recommended}")
    assert stale.startswith("No decision was reached. decisions/stale.yml") and "gone" in stale


def as_bash_splits(command):
    printed = subprocess.check_output(["bash", "-c", rf"printf '%s\0' {command}"], text=True)
    return printed.split("\0")[:-1]


def test_an_attempt_that_its_scorer_failed_on_is_among_the_failure_cases(lake):
    assert "1 attempt could not be scored" in words_of(soup_of(lake.page).select_one("#failures"))


def test_every_command_in_the_report_runs(lake):
    codes = {code.text for code in soup_of(lake.page)("code") if "--as-of" in code.text}
    commands = [
        as_bash_splits(code)[1:] for code in codes if not code.startswith("scorelake report")
    ]
    assert {"index", "export", "explain"} <= {words[0] for words in commands}
    assert any(TOP in words for words in commands)
    for words in commands:
        lake.run(*words)


def test_an_earlier_snapshot_with_one_run_has_only_the_sections_that_it_can_fill(lake):
    assert "snapshot 1" in lake.says(
        "report", "-o", "new/one.html", "--as-of", 1, "--title", MARKUP
    )
    page = soup_of(lake.root / "new/one.html")
    assert page.h1.text == page.title.text == MARKUP
    assert words_of(page.select_one(".headline")).startswith("first scores 75.0 points on quiz")
    sections = [section["id"] for section in page("section")]
    assert sections == ["scores", "completeness", "reproduce"]
    assert {link["href"] for link in page("a")} == {f"#{name}" for name in sections}

    with Lake(lake.root, as_of=1) as earlier:
        again = earlier.report(lake.root / "again.html", title=MARKUP)
    assert again.read_bytes() == (lake.root / "new/one.html").read_bytes()


def test_the_report_is_no_step_of_a_build(lake):
    built = definitions_for(lake.root).resolve_job_def("build_lake").asset_layer
    names = {key.to_user_string() for key in built.executable_asset_keys}
    assert "snapshot" in names and "report" not in names


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        (["compare", ESCAPES, MARKUP], {"+25.00", "-15.00", "better", "worse"}),
        (["compare", "--benchmark", "code", "--", "twin-a", TOP], {"The model", "+60.00"}),
        (
            ["explain", "--index", "nested", "--", MARKUP, TOP],
            {"code", "-25.00", "Total gap", "-20.00"},
        ),
        (["drift"], {GROUP, MARKUP}),
    ],
)
def test_commands_save_their_chart(lake, command, shown):
    assert lake.json(command[0], "--chart", "chart.svg", *command[1:])
    svg = (lake.root / "chart.svg").read_text(encoding="utf-8")
    assert shown <= set(ElementTree.fromstring(svg).itertext())
    assert "var(--" not in svg


def test_a_chart_can_be_a_png(lake):
    lake.run("drift", "code", "--chart", "chart.PNG")
    signature, width = struct.unpack(">4s12xI", (lake.root / "chart.PNG").read_bytes()[:20])
    assert signature == b"\x89PNG" and width > 600


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["drift", "--chart", "chart.pdf"], "end the file's name in .svg or .png"),
        (["drift", "--as-of", "1", "--chart", "none.svg"], "No benchmark has a second revision"),
        (["drift", "trial", "--chart", "none.svg"], "No run covers all items of trial"),
        (["report", "-o", "logs"], "is a folder"),
        (["report", "--as-of", "1", "-o", "logs/board.csv/report.html"], "was not written"),
        (["report", "--index", "nestde"], "Did you mean 'nested@1'"),
    ],
)
def test_mistakes_get_a_clear_error(lake, command, message):
    assert message in lake.says(*command, exit_code=2)
