from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Assignment, Item, Judgment
from tests.fixtures import NOT_SALIENT, SALIENT, triples


def let_leases_run_out():
    Assignment.objects.filter(state="open").update(leased_until=timezone.now() - timedelta(seconds=1))


def test_a_claim_gives_the_items_fields_and_asking_again_changes_nothing(site):
    task = site.task(triples(5))
    first = site.bo.claim(task)
    assert [each["item"] for each in first] == triples(1)
    assert site.bo.claim(task) == first


def test_a_claim_tops_up_to_the_count_and_is_capped(site):
    task = site.task(triples(200))
    assert len(site.bo.claim(task, 2)) == 2
    assert [each["item"] for each in site.bo.claim(task, 5)] == triples(5)
    assert len(site.bo.claim(task, 10**6)) == 50


def test_near_the_end_people_get_fewer_items_each(site):
    task = site.task(triples(6))
    assert len(site.bo.claim(task, 10)) == 3
    assert site.cy.claim(task, 10)


def test_saving_claims_the_next_item_in_the_same_request(site):
    task = site.task(triples(2))
    (second,) = site.bo.answer(site.bo.claim(task)[0], claim=1)["assignments"]
    assert second["item"]["triple_id"] == "t1"
    assert site.bo.answer(second, claim=1)["assignments"] == []


def test_an_abandoned_item_goes_to_someone_else_after_its_lease(site):
    task = site.task(triples(1))
    site.bo.claim(task)
    assert site.cy.claim(task) == []
    let_leases_run_out()
    assert len(site.cy.claim(task)) == 1


def test_whoever_comes_back_gets_their_expired_item_again(site):
    task = site.task(triples(1))
    first = site.bo.claim(task)
    let_leases_run_out()
    assert site.bo.claim(task) == first
    assert site.cy.claim(task) == []


def test_asking_again_renews_a_lease_that_is_running_out(site):
    task = site.task(triples(1))
    site.bo.claim(task)
    Assignment.objects.update(leased_until=timezone.now() + timedelta(minutes=1))
    site.bo.claim(task)
    assert Assignment.objects.get().leased_until > timezone.now() + timedelta(minutes=14)


def test_a_late_answer_to_a_full_item_is_kept_and_credited_but_does_not_count(site):
    task = site.task(triples(1))
    (late,) = site.bo.claim(task)
    let_leases_run_out()
    site.cy.work(task, SALIENT)
    site.bo.answer(late, NOT_SALIENT)
    assert {row["worker"] for row in site.ada.judgments(task)} == {"Cy"}
    assert {row["worker"] for row in site.ada.judgments(task, "?surplus=true")} == {"Bo", "Cy"}
    assert "(1 late)" in site.ada.browser().get(f"/tasks/{task}/").text
    assert site.bo.get(f"assignments/{late['id']}/")["answers"] == NOT_SALIENT


def test_a_late_answer_counts_as_soon_as_there_is_room(site):
    task = site.task(triples(1))
    (late,) = site.bo.claim(task)
    let_leases_run_out()
    (taken_over,) = site.cy.claim(task)
    site.bo.answer(late)
    site.cy.skip(taken_over)
    assert {row["worker"] for row in site.ada.judgments(task)} == {"Bo"}
    assert site.ada.claim(task) == []


def test_each_skipped_item_shows_once_and_others_still_get_it(site):
    task = site.task(triples(3))
    seen, held = [], site.bo.claim(task)
    while held:
        seen.append(held[0]["item"])
        held = site.bo.skip(held[0], claim=1)["assignments"]
    assert seen == triples(3)
    assert site.ada.judgments(task) == []
    assert site.cy.work(task) == triples(3)


def test_going_back_to_a_skipped_item_answers_it(site):
    task = site.task(triples(1))
    (skipped,) = site.bo.claim(task)
    site.bo.skip(skipped)
    site.bo.answer(skipped)
    site.bo.skip(skipped)
    assert len(site.ada.judgments(task)) == 3
    assert site.cy.claim(task) == []


def test_the_same_answer_twice_is_one_judgment_and_leaves_the_next_item_alone(site):
    task = site.task(triples(3))
    (first,) = site.bo.claim(task)
    replies = [site.bo.answer(first, claim=1, revision=0) for _ in range(2)]
    assert replies[0] == replies[1]
    assert replies[0]["assignments"][0]["answers"] is None
    assert Judgment.objects.count() == 1


def test_revising_adds_a_revision_and_a_stale_one_is_refused(site):
    task = site.task(triples(1))
    (held,) = site.bo.claim(task)
    site.bo.answer(held, SALIENT, revision=0)
    site.bo.answer(held, NOT_SALIENT, revision=0, status=409)
    site.bo.answer(held, NOT_SALIENT, revision=1)
    assert list(Judgment.objects.order_by("revision").values_list("answers", flat=True)) == [SALIENT, NOT_SALIENT]
    assert {row["question"]: row["label"] for row in site.ada.judgments(task)} == NOT_SALIENT


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        (SALIENT | {"salience": "maybe"}, "maybe"),
        (SALIENT | {"salience": "often"}, "often"),
        (SALIENT | {"salience": None}, "None"),
        (SALIENT | {"salience": ["salient"]}, "salience"),
        (SALIENT | {"colour": "red"}, "colour"),
        ({"sufficiency": "often", "salience": "salient"}, "necessity"),
        ("salient", "dictionary"),
    ],
)
def test_a_wrong_or_missing_option_is_refused_and_nothing_is_stored(site, answers, cause):
    task = site.task(triples(2))
    assert cause in str(site.bo.answer(site.bo.claim(task)[0], answers, status=400, claim=2))
    assert not Judgment.objects.exists()
    assert Assignment.objects.count() == 1


def test_raising_the_overlap_reopens_items_and_lowering_it_loses_no_judgment(site):
    task = site.task(triples(2))
    site.bo.work(task)
    site.ada.request("patch", f"tasks/{task}/", {"overlap": 2})
    assert site.cy.work(task) == triples(2)
    site.ada.request("patch", f"tasks/{task}/", {"overlap": 1})
    assert len(site.ada.judgments(task)) == 12
    assert list(Item.objects.values_list("wanted", "taken")) == [(1, 2), (1, 2)]


def test_a_closed_task_takes_answers_but_hands_out_nothing(site):
    task = site.task(triples(3))
    (held,) = site.bo.claim(task)
    site.ada.request("patch", f"tasks/{task}/", {"is_open": False})
    assert site.bo.answer(held, claim=1)["assignments"] == []
    assert len(site.ada.judgments(task)) == 3


def test_a_judgment_records_the_instructions_that_it_was_made_under(site):
    task = site.task(triples(10))
    first, second = site.bo.claim(task, 2)
    browser = site.ada.browser()
    form = browser.get(f"/tasks/{task}/settings/").context["wording"]
    wording = {field.name: field.value() for field in form} | {
        "instructions": "New.",
        "option-salience-salient": "Typical",
    }
    browser.post(f"/tasks/{task}/settings/", wording | {"action": "wording"})
    site.bo.answer(first, instructions_version=1)
    site.bo.answer(second)
    assert list(Judgment.objects.order_by("pk").values_list("instructions_version", flat=True)) == [1, 2]
    assert site.bo.get(f"tasks/{task}/")["questions"][2]["options"][0] == {
        "key": "salient",
        "label": "Typical",
        "score": 1,
    }


def test_the_questions_start_from_the_side_that_one_thinks_of(site):
    task = site.task([{"subject": "雨鞋", "predicate": "品类_适用_场景", "object": "防雨"}])
    reading = site.bo.claim(task)[0]["reading"]
    assert "".join(text for text, _ in reading["parts"]) == "雨鞋适用于防雨。"
    assert reading["slots"] == {"concept": "防雨", "associate": "雨鞋"}

    browser, page = site.ada.browser(), f"/projects/{site.project}/predicates/"
    key = browser.get(page).context["page"][0].pk
    edit = {"action": key, f"{key}-template": "{object}要用{subject}", f"{key}-concept_side": "subject"}
    assert "needs both" in browser.post(page, edit | {f"{key}-template": "{object}"}).text
    browser.post(page, edit)
    reading = site.bo.claim(task)[0]["reading"]
    assert reading["parts"] == [["防雨", "associate"], ["要用", ""], ["雨鞋", "concept"]]


def test_a_direction_is_fixed_once_annotators_have_answered_but_a_sentence_is_not(site):
    task = site.task(triples(3, predicate=lambda n: "Requires" if n else "requires"))
    browser, page = site.ada.browser(), f"/projects/{site.project}/predicates/"
    key = browser.get(page).context["page"][0].pk

    def rephrase(side):
        return browser.post(
            page, {"action": key, f"{key}-template": "{subject}: {object}", f"{key}-concept_side": side}
        )

    site.ada.work(task, limit=1)
    assert rephrase("object").status_code == 302
    site.bo.work(task, limit=1)
    assert "direction is fixed" in rephrase("subject").text
    assert list(Judgment.objects.order_by("pk").values_list("instructions_version", flat=True)) == [1, 2]


def test_lowering_the_overlap_holds_for_items_that_are_already_leased(site):
    task = site.task(triples(1), overlap=2)
    held = [(person, person.claim(task)[0]) for person in (site.bo, site.cy)]
    site.ada.request("patch", f"tasks/{task}/", {"overlap": 1})
    assert [person.answer(card)["revision"] for person, card in held] == [1, 1]
    assert {row["worker"] for row in site.ada.judgments(task)} == {"Bo"}


def test_someone_far_ahead_goes_on_from_their_place_and_misses_nothing(site):
    task = site.task(triples(150), overlap=2)
    ahead = Item.objects.order_by("pk")[:140]
    Assignment.objects.bulk_create(
        Assignment(task_id=task, item=item, member_id=site.bo.id, state="skipped") for item in ahead
    )
    assert [item["triple_id"] for item in site.bo.work(task, limit=2)] == ["t140", "t141"]
    Assignment.objects.filter(item__external_id="t120").update(state="expired")
    assert [item["triple_id"] for item in site.bo.work(task, limit=1)] == ["t142"]
    Item.objects.filter(external_id="t149").update(priority=5)
    assert [item["triple_id"] for item in site.bo.work(task, limit=1)] == ["t149"]
    assert {item["triple_id"] for item in site.bo.work(task)} == {"t120", *(f"t{n}" for n in range(143, 149))}
