import json
import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from annotation.balanced_draw import draw_test, plan_test
from annotation.models import Item, Seat
from tests.fixtures import NOT_SALIENT, SALIENT, gold_triples, triples, true_answers, wrong_answers


def standing(person, task):
    return person.get(f"tasks/{task}/qualification/")


def sit_test(person, task, mistakes):
    return person.work(task, wrong_answers, mistakes) + person.work(task, true_answers, 10 - mistakes)


def test_a_task_without_gold_has_no_test(site):
    assert standing(site.bo, site.task(triples(1))) == {"state": "passed", "can_retake": False, "report": []}


def test_eight_of_ten_pass_and_get_the_report_and_then_the_work(site):
    task = site.task(triples(2), gold_triples(30))
    assert standing(site.bo, task)["state"] == "testing"
    asked = sit_test(site.bo, task, mistakes=2)
    result = standing(site.bo, task)
    assert result["state"] == "passed"
    assert [row["item"] for row in result["report"]] == asked
    assert [row["correct"] for row in result["report"]] == [False] * 2 + [True] * 8
    assert [row["explanation"] for row in result["report"]] == [f"Because of {item['triple_id']}." for item in asked]
    assert site.bo.work(task) == triples(2)
    assert {row["item"] for row in site.ada.judgments(task)} == {"t0", "t1"}


def test_seven_of_ten_fail_and_get_the_report_but_no_work(site):
    task = site.task(triples(2), gold_triples(30))
    asked = sit_test(site.bo, task, mistakes=3)
    assert site.bo.claim(task) == []
    result = standing(site.bo, task)
    assert (result["state"], len(result["report"])) == ("failed", 10)
    page = site.bo.browser().get(f"/tasks/{task}/desk/", follow=True).text
    assert "7 of 10 right" in page
    assert all(f"Because of {item['triple_id']}." in page for item in asked)


def test_always_answering_not_salient_fails_every_capped_retake_on_new_items(site):
    task = site.task(triples(2), gold_triples(60), max_attempts=3)
    seen = []
    for attempt in range(3):
        if attempt:
            assert site.bo.post(f"tasks/{task}/qualification/")["report"] == []
        seen += site.bo.work(task, NOT_SALIENT)
        result = standing(site.bo, task)
        assert (result["state"], sum(row["correct"] for row in result["report"])) == ("failed", 5)
    assert len({item["triple_id"] for item in seen}) == 30
    assert "attempts" in site.bo.post(f"tasks/{task}/qualification/", status=409)["detail"]
    assert site.bo.claim(task) == []


def test_no_retake_is_made_of_items_whose_answers_were_shown(site):
    task = site.task(triples(2), gold_triples(14))
    site.bo.work(task, NOT_SALIENT)
    assert not standing(site.bo, task)["can_retake"]
    assert "not seen" in site.bo.post(f"tasks/{task}/qualification/", status=409)["detail"]


def test_nothing_gives_away_a_gold_answer_before_the_test_is_over(site):
    task = site.task(triples(2), gold_triples(10))
    ordinary = site.ada.claim(task)[0]
    browser = site.bo.browser()
    for _ in range(9):
        (card,) = site.bo.claim(task)
        assert (card.keys(), card["item"].keys(), card["answers"]) == (ordinary.keys(), ordinary["item"].keys(), None)
        replies = [card, site.bo.answer(card, NOT_SALIENT, claim=1), standing(site.bo, task)]
        replies += [site.bo.get(f"assignments/{card['id']}/"), site.bo.get(f"tasks/{task}/")["name"]]
        setup = browser.get(f"/tasks/{task}/report/", follow=True).context["setup"]
        seen = json.dumps([replies, setup])
        assert not any(secret in seen for secret in ("Because", "gold", "correct", '"salient"', "often"))
    site.bo.get(f"tasks/{task}/items/", status=403)


def test_test_answers_can_change_until_grading_and_cannot_be_skipped(site):
    task = site.task(triples(1), gold_triples(10))
    (first,) = site.bo.claim(task)
    site.bo.skip(first, status=400)
    site.bo.answer(first, wrong_answers(first["item"]))
    site.bo.answer(first, true_answers(first["item"]))
    site.bo.work(task, limit=9)
    assert all(row["correct"] for row in standing(site.bo, task)["report"])
    site.bo.answer(first, true_answers(first["item"]))
    site.bo.answer(first, wrong_answers(first["item"]), status=409)


def test_size_pass_mark_and_graded_questions_are_settings(site):
    task = site.task(triples(1), gold_triples(10), test_size=4, pass_mark=4, graded_questions=["necessity", "salience"])
    assert len(site.bo.work(task, lambda item: true_answers(item) | {"necessity": "occasionally"})) == 4
    site.cy.work(task, lambda item: true_answers(item) | {"sufficiency": "occasionally"})
    assert [standing(each, task)["state"] for each in (site.bo, site.cy)] == ["failed", "passed"]
    for unfair in (2, 5):
        site.ada.request("patch", f"tasks/{task}/", {"pass_mark": unfair}, status=400)
    site.ada.request("patch", f"tasks/{task}/", {"graded_questions": ["colour"]}, status=400)


def test_people_at_work_are_not_tested_but_those_who_only_looked_in_are(site):
    task = site.task()
    assert site.cy.claim(task) == []
    site.ada.upload(task, triples(3))
    site.bo.work(task, limit=1)
    site.ada.upload(task, gold_triples(10), to="gold")
    assert [standing(each, task)["state"] for each in (site.bo, site.cy)] == ["passed", "testing"]


def test_a_bank_with_one_answer_lets_nobody_through(site):
    task = site.task(triples(1))
    assert site.ada.upload(task, gold_triples(20)[::2], to="gold")["result"]["fair_test"] is False
    assert site.bo.work(task, SALIENT) == []
    assert standing(site.bo, task)["state"] == "testing"
    assert "no fair test" in site.ada.browser().get(f"/tasks/{task}/qualification/").text


def test_an_item_that_becomes_gold_leaves_the_work(site):
    task = site.task(triples(2), overlap=2)
    site.bo.work(task)
    (held,) = site.cy.claim(task)
    assert site.ada.upload(task, triples(1, salience="1", explanation="So."), to="gold")["result"]["converted"] == 1
    assert site.cy.answer(held, claim=1)["assignments"][0]["item"]["triple_id"] == "t1"
    assert {row["item"] for row in site.ada.judgments(task)} == {"t1"}
    assert site.ada.get(f"tasks/{task}/items/")["results"] == triples(1, start=1)


def test_gold_needs_the_graded_answer_and_only_one(site):
    task = site.task()
    assert "salience" in site.ada.upload(task, triples(2), to="gold")["error"]
    assert "rows 2, 3" in site.ada.upload(task, triples(1, salience="1") + triples(1, salience="0"), to="gold")["error"]


def test_a_lead_writes_corrects_and_retires_gold_and_admits_a_candidate(site):
    task = site.task(triples(1), gold_triples(10))
    site.bo.work(task, NOT_SALIENT)
    browser, page = site.ada.browser(), f"/tasks/{task}/qualification/"
    written = {"subject": "rain", "predicate": "requires", "object": "umbrella", "salience": "salient"}
    browser.post(page, written | {"action": "write", "explanation": "It keeps you dry."})
    item = Item.objects.get(content__subject="rain")
    browser.post(item.get_absolute_url(), {"action": "gold", "salience": "not_salient", "explanation": "Changed."})
    item.refresh_from_db()
    assert (item.gold, item.explanation) == ({"salience": "not_salient"}, "Changed.")
    browser.post(item.get_absolute_url(), {"action": "retire"})
    assert "Changed." not in browser.get(page).text

    browser.post(f"{page}{Seat.objects.get().pk}/admit/")
    assert site.bo.work(task) == triples(1)


@given(st.lists(st.sampled_from("abc"), max_size=40), st.integers(0, 1000))
def test_no_constant_answer_passes_a_drawn_test(labels, seed):
    bank = dict(enumerate(labels))
    plan = plan_test(bank, 10, 8)
    assert (plan is None) == (len(set(labels)) < 2)
    if plan:
        drawn = draw_test(plan, bank, random.Random(seed))
        counts = Counter(bank[item] for item in drawn)
        assert len(set(drawn)) == plan.size <= 10
        assert max(counts.values()) < plan.pass_mark
        assert plan.pass_mark >= 0.8 * plan.size
        if min(Counter(labels).values()) >= 5:
            assert (plan.size, max(counts.values()) - min(counts.values()) <= 1) == (10, True)
