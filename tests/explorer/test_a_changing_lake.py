"""A lake that starts empty, gains a snapshot with hostile names and replies, and loses a log."""

import pytest

from scorelake import Lake, Recorder
from scorelake.cli.commands import demo
from support.browser import layout_faults
from support.exploring import Visitor, browsing, rows_of, serving, words

MARKUP = "<img src=x onerror=alert(1)></script>?a#b%"
DOTS = "../x\x1b[31m"
QUIZ = "q/'uiz\"&{{7*7}}"
REPLY = "\n</pre><script>alert(1)</script>\u202e"


def record(project, model, solves):
    with Recorder(project.logs, model=model, benchmark=QUIZ, keep_text=True) as run:
        for n in range(40):
            run.add(
                str(n),
                float(solves(n)),
                input=f"<i>Question {n}",
                target="yes",
                output="yes" if solves(n) else REPLY,
                fields={"topic": "<u>odd" if n % 2 else "even"},
            )
    return run.path


@pytest.fixture(scope="module")
def visitor(new_project):
    project = new_project()
    visitor = Visitor(project)
    visitor.before_any_build = visitor.page("/models")
    record(project, MARKUP, lambda n: n != 7)
    project.build()
    visitor.lasting_link = visitor.page("/models").select_one("[rel=bookmark]")["href"]
    visitor.second_log = record(project, DOTS, lambda n: n % 2 == 0)
    project.build()
    return visitor


def test_a_new_snapshot_is_picked_up_and_a_lasting_link_stays(visitor):
    assert "scorelake build" in words(visitor.before_any_build)
    assert len(rows_of(visitor.page("/models"), "models")) == 2
    earlier = visitor.page(visitor.lasting_link)
    assert [row["Model"] for row in rows_of(earlier, "models")] == [MARKUP]
    assert rows_of(visitor.follow(earlier, MARKUP), "scores")[0]["Rank"] == "1 of 1"
    assert [row["New"] for row in rows_of(visitor.page("/"), "moves")] == ["50.00"]


def test_without_a_lake_the_page_offers_the_demo_in_the_folder_that_it_writes(visitor):
    (folder,) = (each.default for each in demo.command.params if each.name == "folder")
    assert f"scorelake demo && scorelake ui --project {folder} " in words(visitor.before_any_build)


def test_a_benchmark_has_its_slices_and_hardest_items(visitor):
    page = visitor.follow(visitor.page("/benchmarks"), QUIZ)
    assert [list(row.values()) for row in rows_of(page, "slices")] == [
        ["topic=<u>odd", "20", "47.50", "95.00", "0.00"],
        ["topic=even", "20", "100.00", "100.00", "100.00"],
    ]
    printed = visitor.answer_of_command(page, "health")
    assert [(row["item_id"], row["value"]) for row in printed[:2]] == [("7", 0.0), ("1", 0.5)]
    hardest = visitor.page(page.select_one(".questions a")["href"])
    assert [words(each) for each in hardest.select(".question")] == ["<i>Question 7"]


def test_without_its_log_an_item_has_scores_and_no_text(visitor):
    log = visitor.second_log
    away = log.rename(visitor.project.root / "away")
    page = visitor.page("/items", old=MARKUP, new=DOTS)
    away.rename(log)
    assert f"{log.name} is gone" in words(page.select_one(".warning"))
    assert {words(each) for each in page.select(".side pre")} == {"yes"}
    with Lake(visitor.project.root) as lake:
        assert len(page.select(".item")) == len(lake.items(MARKUP, DOTS)) == 19


@pytest.mark.slow
def test_hostile_names_and_replies_stay_text(visitor, browser):
    with (
        serving(visitor.project) as address,
        browsing(browser, address, width=360, color_scheme="dark") as page,
    ):
        page.goto("/models")
        page.get_by_role("link", name=r"../x\x1b[31m").click()
        for link in (QUIZ, "compare", "See the replies"):
            assert layout_faults(page) == []
            assert page.locator("main img, main script, main u").count() == 0
            with page.expect_navigation():
                page.get_by_role("link", name=link, exact=True).first.click()
        assert page.locator("ins").first.text_content() == REPLY.replace("\u202e", r"\u202e")
        assert page.locator("main img, main script, main i").count() == 0
