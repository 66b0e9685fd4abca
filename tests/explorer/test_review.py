"""The reviewer here is simulated: a reply is right if it gives the key."""

import random
import secrets
import shutil

import numpy as np
import pytest
from bs4 import BeautifulSoup

from scorelake.explorer.reviews import reviews_in
from scorelake.lake.project import Project
from support.browser import layout_faults
from support.exploring import Visitor, browsing, serving, shown, words
from support.projects import TestProject
from support.tables import csv_text

N_ITEMS = 90
MODELS = ("acme/kestrel-7b", "marmot")
ALIAS = "groundhog"
IS_RIGHT = dict(zip(MODELS, np.random.default_rng(4).random((2, N_ITEMS)) < 0.6, strict=True))
OWN_PAGE = {"origin": "http://127.0.0.1"}


def replies_of(model, opening="<b>I am"):
    """The judge passes all of them."""
    logged = {"marmot": ALIAS}.get(model, model)
    return csv_text(
        "model benchmark item score input target output",
        [
            (logged, "sums", f"item-{n}", 1, f"What is {n} + 1?", n + 1, reply)
            for n, is_right in enumerate(IS_RIGHT[model])
            for reply in [f"{opening} {logged.upper()}, and it is {n + 1 if is_right else -1}"]
        ],
    )


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    for model in MODELS:
        project.write(f"logs/{model}.csv", replies_of(model))
    project.settings(models={"marmot": {"aliases": [ALIAS]}})
    return project.build()


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """So that the models come in both orders in every run of these tests."""
    rng = random.Random(1)
    monkeypatch.setattr(secrets, "token_hex", lambda n: rng.randbytes(n).hex())


@pytest.fixture
def project(built, tmp_path):
    return TestProject(shutil.copytree(built.root, tmp_path / "project"))


class Reviewer(Visitor):
    def __init__(self, project, name="ann", task="mark", models=MODELS):
        super().__init__(project)
        self.address = "/review"
        self.post(benchmark="sums", reviewer=name, task=task, model=models)

    def post(self, status=200, headers=OWN_PAGE, **form):
        answer = self.client.post(self.address, data=form, headers=headers)
        assert answer.status_code == status, answer.text
        if status == 200:
            self.address, self.seen = answer.url.path, BeautifulSoup(answer.text, "html.parser")

    @property
    def form(self):
        return {each["name"]: each["value"] for each in self.seen.select(".choices input")}

    def mark(self, n):
        questions = []
        for _ in range(n):
            questions.append(words(self.seen.select_one(".question")))
            self.post(**self.form, choice=verdict_on(self.seen))
        return questions


def verdict_on(page):
    return "wrong" if words(page.select_one(".side pre")).endswith("-1") else "right"


def labels_in(project):
    """Each as the models and the item that it is of, and its value."""
    return [
        (
            [review.header.runs[reply.run].model for reply in label.replies],
            label.replies[0].item,
            label.value,
        )
        for review in reviews_in(Project.at(project.root)).values()
        for label in review.labels
    ]


def assert_blind(project, seen):
    run_ids = project.column("select run_id from runs")
    for secret in ("kestrel", "marmot", ALIAS, "item-", *run_ids):
        assert secret not in seen.replace(str(project.root), "").lower()


def test_each_mark_is_of_the_reply_shown_and_every_model_gets_the_same_items(project):
    reviewer = Reviewer(project)
    assert_blind(project, str(reviewer.seen))
    assert not reviewer.seen.select("pre b")
    reviewer.mark(16)
    labels = labels_in(project)
    assert all(value == IS_RIGHT[model][int(item[5:])] for (model,), item, value in labels)
    items = [[item for models, item, _ in labels if models == [model]] for model in MODELS]
    assert items[0] == items[1] != sorted(items[0])
    assert {model for (model,), _, _ in labels[::2]} == set(MODELS)
    (log,) = (project.root / "reviews").iterdir()
    assert "What is" not in log.read_text() and "and it is" not in log.read_text()


def test_a_label_is_undone_once_and_asked_again_and_a_form_sent_twice_counts_once(project):
    reviewer = Reviewer(project)
    reviewer.mark(2)
    form = reviewer.form
    for choice in ("right", "wrong"):
        reviewer.post(**form, choice=choice)
    assert [value for _, _, value in labels_in(project)][2:] == [0]
    for _ in range(2):
        reviewer.post(undo=3)
    assert len(labels_in(project)) == 2 and reviewer.form["turn"] == form["turn"]


def test_one_name_resumes_its_review_and_another_goes_on_to_other_items(project):
    first = Reviewer(project)
    asked = first.mark(4)
    assert Reviewer(project).address == first.address
    second = Reviewer(project, "bo")
    assert second.address != first.address and not set(asked) & set(second.mark(2))


def test_the_better_of_two_is_kept_with_the_order_in_which_they_stood(project):
    reviewer = Reviewer(project, task="prefer")
    first_is_right = []
    for _ in range(10):
        assert_blind(project, str(reviewer.seen))
        first_is_right.append(verdict_on(reviewer.seen) == "right")
        reviewer.post(**reviewer.form, choice="first" if first_is_right[-1] else "second")
    labels = labels_in(project)
    assert [IS_RIGHT[models[0]][int(item[5:])] for models, item, _ in labels] == first_is_right
    assert [value == 1 for _, _, value in labels] == first_is_right
    assert {tuple(models) for models, _, _ in labels} == {MODELS, MODELS[::-1]}


def test_only_its_own_pages_can_post_and_only_a_label(project):
    reviewer = Reviewer(project)
    form = reviewer.form | {"choice": "right"}
    for origin in ("null", "http://127.0.0.1:9", "https://127.0.0.1", "http://site.invalid"):
        reviewer.post(403, {"origin": origin}, **form)
    reviewer.post(403, {}, **form)
    reviewer.page(reviewer.address, **form)
    for slip in ({"turn": "0"}, {"choice": "tie"}, {"shown_at": "nan"}, {"undo": "x"}):
        reviewer.post(400, **form | slip)
    assert labels_in(project) == []
    reviewer.address = "/review"
    for slip in ({"reviewer": " "}, {"model": "nobody"}, {"benchmark": "none"}):
        reviewer.post(400, **{"benchmark": "sums", "reviewer": "bo", "model": MODELS} | slip)
    assert len(list((project.root / "reviews").iterdir())) == 1


def test_a_lost_log_stops_the_queue_without_naming_it(project):
    reviewer = Reviewer(project)
    shutil.rmtree(project.logs)
    page = reviewer.page(reviewer.address, 404)
    assert "is gone or was changed" in words(page)
    assert_blind(project, str(page))


@pytest.mark.slow
def test_two_marks_of_one_reply_are_averaged_whatever_scale_tables_are_on(project):
    project.settings(
        models={"marmot": {"aliases": [ALIAS]}}, benchmarks={"sums": {"human_range": [1, 5]}}
    )
    first, second = (Reviewer(project, name, models=["marmot"]) for name in ("ann", "bo"))
    first.post(**first.form, choice="right")
    second.post(**second.form, choice="wrong")
    (row,) = (each for each in project.build().json("judge", "sums") if each["model"] == "marmot")
    assert (row["n_labels"], row["too_kind"]) == (1, 0.5)


@pytest.mark.slow
def test_labels_leave_the_lake_when_undone_or_when_their_replies_are_replaced(project):
    def n_labels():
        return {row["model"]: row["n_labels"] for row in project.build().json("judge", "sums")}

    first = Reviewer(project)
    first.mark(2)
    Reviewer(project, "bo").mark(4)
    assert n_labels() == dict.fromkeys(MODELS, 3)
    voter = Reviewer(project, task="prefer")
    voter.post(**voter.form, choice="first")
    for n in (2, 1):
        first.post(undo=n)
    project.write("logs/marmot.csv", replies_of("marmot", opening="Now"))
    assert n_labels() == {MODELS[0]: 2, "marmot": 0}
    assert [each["model"] for each in project.findings("unplaced_labels")] == ["marmot"]
    votes = project.column(
        "select value from attempts join runs using (run_id) where benchmark = 'sums_votes'"
    )
    assert sorted(votes) == [0, 1]
    assert project.findings("refused_file") == []
    assert "no longer holds" in words(first.page(first.address, 404))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:coroutine .* never awaited")  # Dagster, in Playwright's loop
def test_thirty_labels_survive_a_restart_blind_and_change_judge(project, browser):
    responses = []

    def press(page, key):
        with page.expect_navigation() as navigation:
            page.keyboard.press(key)
        responses.append(
            f"{navigation.value.url} {navigation.value.headers} {navigation.value.text()}"
        )

    def mark(page, n):
        for _ in range(n):
            press(page, verdict_on(shown(page))[0])

    assert {row["value"] for row in project.json("judge", "sums")} == {None}
    with serving(project) as address, browsing(browser, address) as page:
        page.goto("/review?benchmark=sums")
        page.get_by_label("marmot").uncheck()
        page.get_by_label("Your name").fill("ann")
        press(page, "Enter")
        mark(page, 29)
        press(page, "w")
        press(page, "u")
    with serving(project) as address, browsing(browser, address, width=400) as page:
        page.goto("/review")
        page.get_by_text("labels by ann on sums").click()
        assert page.locator("#progress").inner_text().startswith("29 labels saved")
        page.wait_for_load_state()
        assert layout_faults(page) == []
        mark(page, 1)
    assert_blind(project, " ".join(responses))
    assert "scorelake build" in project.says("judge", "sums")

    marked, other = project.build().json("judge", "sums")
    marks = [IS_RIGHT[MODELS[0]][int(item[5:])] for _, item, _ in labels_in(project)]
    assert (marked["judge_value"], marked["n_labels"], other["value"]) == (1, 30, None)
    assert marked["value"] == pytest.approx(np.mean(marks)) and marked["ci_high"] < 1
    assert project.column("select count(seconds) from attempts where metric = 'human'") == [30]
    assert ["by ann" in each["message"] for each in project.findings("added_labels")] == [True]
