"""The desk under everything that real annotators do to it."""

import pytest
from playwright.sync_api import expect

from tests.browser.desk import Desk
from tests.fixtures import SALIENT, triples, unzipped
from tests.server import wait_until

ANSWERS = "**/api/v1/assignments/*/"


@pytest.fixture
def task(site):
    return site.task(triples(40), overlap=3)


@pytest.fixture
def desk(open_desk, task):
    return open_desk(task)


@pytest.fixture
def stored(site, task):
    return lambda: [(row["item"], row["label"]) for row in site.ada.judgments(task) if row["question"] == "salience"]


def revision_of(site, url):
    return site.bo.get(url.split("/api/v1/")[1])["revision"]


def test_three_keys_finish_an_item_and_the_next_needs_no_network(desk, stored):
    desk.page.route(ANSWERS, lambda route: route.abort())
    for number in range(5):
        assert desk.number() == number
        desk.press(*"121")
    desk.is_in_state("offline")
    expect(desk.page.get_by_text("5 unsaved")).to_be_visible()
    desk.page.unroute(ANSWERS)
    desk.is_in_state("saved")
    assert stored() == [(f"t{n}", "salient") for n in range(5)]
    expect(desk.page.locator("#count")).to_have_text("5")


@pytest.mark.parametrize("reaches_server", [False, True], ids=["request lost", "reply lost"])
def test_an_unsaved_answer_survives_a_reload_and_is_stored_once(site, desk, stored, reaches_server):
    sent = []

    def lose(route):
        sent.append(route.request.url)
        if reaches_server:
            route.fetch()
        route.abort()

    desk.page.route(ANSWERS, lose)
    desk.press(*"112")
    desk.is_in_state("offline")
    desk.page.reload()
    expect(desk.page.get_by_text("1 unsaved")).to_be_visible()
    assert len(stored()) == reaches_server
    desk.page.unroute(ANSWERS)
    desk.is_in_state("saved")
    assert (stored(), revision_of(site, sent[0])) == ([("t0", "not_salient")], 1)
    assert desk.number() == 1
    expect(desk.page.locator("#count")).to_have_text("1")


@pytest.mark.parametrize(
    ("choice", "label"), [("Keep what is saved", "salient"), ("Use this tab's answer", "not_salient")]
)
def test_a_second_tab_is_told_that_the_item_was_answered_differently(desk, stored, choice, label):
    other = Desk(desk.page.context.new_page())
    other.page.goto(desk.page.url)
    assert other.number() == 0
    desk.press(*"111")
    desk.is_in_state("saved")
    other.press(*"332")
    expect(other.page.locator("#conflict")).to_contain_text("Often · Often · Salient")
    other.press(*"111")
    assert stored() == [("t0", "salient")]
    other.page.get_by_role("button", name=choice).click()
    other.is_in_state("saved")
    assert (stored(), other.number(), other.chosen()) == ([("t0", label)], 1, [])


def test_after_the_sign_in_expires_the_same_answer_is_sent(site, desk, stored):
    desk.page.context.clear_cookies(name="sessionid")
    desk.press(*"112")
    desk.is_in_state("signed-out")
    assert stored() == []
    desk.page.get_by_role("link", name="Sign in").click()
    desk.page.locator("[name=username]").fill(f"Bo@{site.project}")
    desk.page.locator("[name=password]").fill(Desk.PASSWORD)
    desk.press("Enter")
    desk.is_in_state("saved")
    assert stored() == [("t0", "not_salient")]


@pytest.mark.parametrize(
    "reply",
    [{"status": 302, "headers": {"Location": "/sign-in/"}}, {"body": "<p>Hotel Wi-Fi"}, {"json": {"ok": True}}],
    ids=["redirect", "portal", "other json"],
)
def test_someone_elses_reply_is_never_taken_for_a_save(desk, reply):
    desk.page.route(ANSWERS, lambda route: route.fulfill(**reply))
    desk.press(*"111")
    expect(desk.page.get_by_text("1 unsaved")).to_be_visible()


def test_going_back_revises_also_after_the_browsers_back_button(desk, stored):
    desk.press(*"111")
    desk.is_in_state("saved")
    desk.page.get_by_role("link", name="Account").click()
    desk.page.go_back()
    assert desk.number() == 1
    desk.press("ArrowLeft")
    assert (desk.number(), desk.chosen()) == (0, list(SALIENT.values()))
    desk.press(*"112")
    desk.is_in_state("saved")
    assert (stored(), desk.number()) == ([("t0", "not_salient")], 1)


def test_one_key_undoes_a_choice_and_then_an_item(desk):
    desk.press(*"111", "2", "3", "Backspace")
    assert desk.chosen() == ["occasionally"]
    desk.press("u", "Backspace")
    assert (desk.number(), len(desk.chosen())) == (0, 3)


def test_a_held_key_answers_once(desk):
    for _ in range(60):
        desk.page.keyboard.down("1")
    desk.page.keyboard.up("1")
    assert (desk.number(), desk.chosen()) == (0, ["often"])


def test_a_double_click_leaves_the_next_item_unanswered(desk, stored):
    desk.press(*"11")
    desk.page.locator("[data-option=salient]").dblclick()
    desk.is_in_state("saved")
    assert (stored(), desk.number(), desk.chosen()) == ([("t0", "salient")], 1, [])


def test_numpad_and_azerty_digits_answer_and_control_1_is_the_browsers(desk):
    assert desk.key_event(key="1", code="Digit1", ctrlKey=True)
    assert desk.chosen() == []
    desk.press("Numpad2")
    desk.key_event(key='"', code="Digit3")
    assert desk.chosen() == ["occasionally", "rarely"]
    desk.key_event(key="1", code="Digit1", shiftKey=True)
    assert desk.number() == 1


def test_skipping_the_last_items_ends_on_the_finished_page(site, open_desk):
    task = site.task(triples(3))
    desk = open_desk(task)
    for number in range(3):
        assert desk.number() == number
        desk.press("s")
    expect(desk.page.get_by_text("All done")).to_be_visible()
    assert site.cy.work(task) == triples(3)


def test_a_flag_takes_a_comment_whose_keys_answer_nothing(site, task, desk):
    desk.press("f")
    desk.page.keyboard.type("1 is a typo, skip?")
    desk.press("Enter")
    desk.is_in_state("saved")
    assert [flag["comment"] for flag in site.ada.get(f"tasks/{task}/flags/")["results"]] == ["1 is a typo, skip?"]
    assert (desk.number(), desk.chosen()) == (0, [])
    desk.press("1")
    assert desk.chosen() == ["often"]


def test_rewording_an_option_adds_no_category_and_leaves_the_release_alone(site, server, new_page, open_desk):
    task = site.task(triples(30))
    site.cy.work(task, SALIENT, limit=20)
    release, files = site.ada.release(task)
    desk = open_desk(task)
    lead = new_page()
    lead.goto(server.link("Ada"))
    lead.get_by_role("button", name="Continue").click()
    lead.goto(f"/tasks/{task}/settings/")
    lead.locator("[name=option-salience-salient]").fill("Typical")
    lead.get_by_role("button", name="Save wording").click()
    expect(lead.get_by_text("Version 2")).to_be_visible()

    desk.press(*"111")
    desk.begin()
    desk.press(*"11")
    desk.page.get_by_role("button", name="Typical").click()
    desk.is_in_state("saved")
    labels = [row["label"] for row in site.ada.judgments(task) if row["question"] == "salience"]
    assert labels == ["salient"] * 22
    assert unzipped(site.ada.get(f"releases/{release['release']}/archive/")) == files


def test_users_text_stays_text(site, open_desk):
    desk = open_desk(site.task(triples(1, subject="<img src=x onerror=alert(1)> {associate}")))
    desk.shows("<img src=x onerror=alert(1)> {associate} requires")


def test_the_language_follows_the_browser_and_the_switch(open_desk, task):
    desk = open_desk(task, locale="zh-CN")
    expect(desk.page.locator("#item")).to_contain_text("充分性")
    desk.page.get_by_role("button", name="English").click()
    expect(desk.page.locator("#item")).to_contain_text("Sufficiency")


def test_changing_one_answer_of_an_earlier_item_is_saved_at_once(site, task, desk):
    desk.press(*"111", "ArrowLeft", "3")
    desk.is_in_state("saved")
    assert [row["label"] for row in site.ada.judgments(task)] == ["rarely", "often", "salient"]


def test_an_open_tab_sends_what_a_closed_tab_left_unsent(desk, stored):
    other = Desk(desk.page.context.new_page())
    other.page.goto(desk.page.url)
    other.is_in_state("saved")
    desk.page.route(ANSWERS, lambda route: route.abort())
    desk.press(*"111", *"112")
    desk.page.close()
    assert wait_until(lambda: stored()[1:], seconds=20) == [("t1", "not_salient")]
