"""The real command and a real browser, on the demo and on other people's logs."""

from urllib.parse import urlencode

import pytest

from support.browser import layout_faults
from support.exploring import browsing, points, press_link, rows_of, serving, shown, words

pytestmark = pytest.mark.slow


def ranking(page):
    rows = rows_of(shown(page), "ranking")
    return [(row["Model"], row["Index"]) for row in rows if row["Index"]]


def printed(project, *options):
    return [(r["model"], points(r["value"])) for r in project.json("index", *options) if r["rank"]]


@pytest.fixture(scope="module")
def address(demo):
    with serving(demo) as served:
        yield served


@pytest.fixture(scope="module")
def page(address, browser):
    with browsing(browser, address) as opened:
        yield opened


def test_the_keyboard_goes_from_the_home_page_through_the_replies(page):
    page.goto("/")
    for link in ("See why", "contract_review", "See the replies"):
        assert layout_faults(page) == []
        press_link(page, link)
    page.wait_for_load_state()
    for key in ("j", "ArrowRight", "j", "k"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.id") == "item-2" == page.url.split("#")[1]
    page.locator("#item-20").focus()
    with page.expect_navigation():
        page.keyboard.press("j")
    assert words(shown(page).select_one(".place")).startswith("21 of")

    page.keyboard.press("/")
    page.keyboard.type("borealis")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.wait_for_load_state()
    page.get_by_role("searchbox").fill("science quizz")
    assert [row["Name"] for row in rows_of(shown(page), "benchmarks")] == ["science_quiz"]


def test_a_phone_cuts_no_figure_of_a_table_off(address, browser):
    overflows = "frames => frames.map(each => each.scrollWidth - each.clientWidth)"
    with browsing(browser, address, width=360) as phone:
        for path in ("/models/sim/aurora-2", "/benchmarks/contract_review", "/index/company"):
            phone.goto(path)
            assert set(phone.locator(".frame").evaluate_all(overflows)) == {0}
            assert layout_faults(phone) == []


def test_typed_and_dragged_weights_survive_a_reload(page, demo):
    page.goto("/index/company")
    assert ranking(page) == printed(demo, "company")
    figure = page.locator("[name='weight.reasoning']")
    figure.fill("9")
    assert ranking(page) == printed(demo, "company", "--weight", "reasoning=9")
    page.get_by_label("The weight of reasoning").press("Home")
    without = printed(demo, "company", "--weight", "reasoning=0")
    assert (figure.input_value(), ranking(page)) == ("0", without)
    page.reload()
    assert (figure.input_value(), ranking(page)) == ("0", without)


def test_real_replies_open_beside_each_other(real_replies, browser):
    with serving(real_replies) as address, browsing(browser, address) as page:
        page.goto("/compare?old=gpt-4-0314&new=gpt-4-0613&benchmark=code")
        assert [words(each) for each in shown(page).select(".tiles b")][:2] == ["52.00", "10.00"]
        assert layout_faults(page) == []
        press_link(page, "code fence")
        assert "```" in page.locator("ins").first.text_content()


def test_a_benchmark_of_each_real_format_shows_its_scores(real_logs, browser):
    examples = real_logs.rows(
        """
        select benchmark, model, value from current_scores
        inner join benchmark_revisions using (benchmark, revision_id)
        where rank = 1 and value between 0.01 and 1 and normalised is not null
        qualify row_number() over (partition by implementation order by benchmark, model) = 1
        """
    )
    assert len(examples) > 5
    with serving(real_logs) as address, browsing(browser, address, width=390) as page:
        page.goto("/")
        assert layout_faults(page) == []
        for best in examples:
            page.goto("/benchmarks/?" + urlencode({"name": best["benchmark"]}))
            first = rows_of(shown(page), "ranking")[0]
            assert (first["Model"], first["Score"]) == (best["model"], points(best["value"]))
            assert layout_faults(page) == []


def test_a_board_of_thousands_is_weighted_anew_with_every_row_shown(large_board, browser):
    with serving(large_board) as address, browsing(browser, address) as page:
        page.goto("/index/four?ranking.rows=all")
        page.locator("[name='weight.math']").fill("3")
        page.wait_for_selector(".notice")
        cells = """[...document.querySelectorAll("#ranking tbody tr")].map(row =>
            [...row.querySelectorAll("a")].map(link => link.textContent))"""
        expected = printed(large_board, "four", "--weight", "math=3")
        assert list(map(tuple, page.evaluate(cells))) == expected and len(expected) == 3834
