import re

import pytest

from annotation.models import Item

QUESTIONS = [
    {"key": "tone", "options": ["rude", "polite"]},
    {"title": "Clarity", "ordinal": True, "options": [{"key": "lo", "label": "Murky"}, "fair", 3]},
]


def keys_of(site, task):
    questions = site.ada.get(f"tasks/{task}/")["questions"]
    return {each["key"]: [option["key"] for option in each["options"]] for each in questions}


def test_a_choice_task_needs_nothing_but_its_kind(site):
    task = site.task([{"id": "a", "text": "Hello"}], kind="choice")
    assert site.bo.work(task, {"label": "yes"}) == [{"item_id": "a", "text": "Hello"}]


def test_own_questions_get_a_test_and_agreement(site):
    texts = [{"id": n, "text": f"text {n}"} for n in range(2)]
    gold = [{"text": f"gold {n}", "tone": ("rude", "polite")[n % 2]} for n in range(10)]
    task = site.task(texts, gold, kind="choice", questions=QUESTIONS, overlap=2)
    assert keys_of(site, task) == {"tone": ["rude", "polite"], "Clarity": ["lo", "fair", "3"]}
    for person in (site.bo, site.cy):
        person.work(task, lambda item: {"tone": ("rude", "polite")[int(item["text"][-1]) % 2], "Clarity": "3"})
    assert site.bo.get(f"tasks/{task}/qualification/")["state"] == "passed"
    assert site.ada.get(f"tasks/{task}/agreement/")["questions"]["tone"]["fleiss_kappa"] == 1


@pytest.mark.parametrize(
    "given",
    [
        {"questions": [{"options": ["only"]}]},
        {"questions": [{"options": ["a", "A"]}]},
        {"questions": [{"options": ["a", None]}]},
        {"questions": [{"options": ["a", {}]}]},
        {"questions": QUESTIONS[:1] * 2},
        {"questions": QUESTIONS, "kind": "salience"},
    ],
)
def test_questions_that_cannot_be_asked_are_refused(site, given):
    site.ada.post("tasks/", {"project": site.project, "kind": "choice"} | given, status=400)


def test_an_option_that_is_a_digit_has_that_key(site):
    task = site.task(kind="choice", questions=[{"options": [0, 1, 5]}])
    page = site.bo.browser().get(f"/tasks/{task}/desk/").text
    assert re.findall(r'data-option="(.)".*?<kbd[^>]*>(.)', page, re.DOTALL) == [("0", "0"), ("1", "1"), ("5", "5")]


def test_an_item_is_its_id(site):
    task = site.task([{"id": each, "text": "same"} for each in ("aB", "Ab", "Ab ")], kind="choice")
    assert sorted(Item.objects.values_list("external_id", flat=True)) == ["Ab", "aB"]
    assert "different item" in site.ada.upload(task, [{"id": "aB", "text": "other"}])["error"]
    assert "no column named text" in site.ada.upload(task, [{"id": "c", "review": "Fine"}])["error"]
    assert "row 3" in site.ada.upload(task, b"My title\nid,text,note\n,,neither\n")["error"]


def test_the_page_changes_questions_freely_until_they_are_in_use(site):
    browser = site.ada.browser()
    page = browser.post(f"/projects/{site.project}/", {"kind": "choice"})["Location"]
    task = int(page.split("/")[2])
    written = {"title-0": "Tone", "options-0": "rude\r\npolite", "title-1": "text", "options-1": "a\nb"}
    assert browser.post(page, written | {"version": 1}).status_code == 302
    assert keys_of(site, task) == {"Tone": ["rude", "polite"], "q_text": ["a", "b"]}
    assert "changed meanwhile" in browser.post(page, written | {"version": 1}).text

    site.ada.upload(task, [{"text": "Hello"}])
    site.bo.work(task, {"Tone": "rude", "q_text": "a"})
    assert "must stay" in browser.post(page, written | {"version": 2, "options-0": "curt\npolite"}).text
    browser.post(page, written | {"version": 2, "title-0": "Manner", "options-0": "polite\ncurt\nrude"})
    assert keys_of(site, task)["Tone"] == ["polite", "curt", "rude"]
