import pytest

from annotation import bulk_changes
from annotation.models import Assignment, Item, Task
from projects.models import AuditEntry
from tests.fixtures import SALIENT, run_jobs, triples


def listed(site, task, **filters):
    rows = site.ada.browser().get(f"/tasks/{task}/items/", filters).context["rows"]
    return " ".join(row["item"].external_id for row in rows)


def test_items_are_found_by_words_label_and_state(site, voted):
    site.ada.upload(voted, triples(1, start=4, salience="not_salient"))
    site.ada.post(f"tasks/{voted}/decisions/", {"items": ["t1"], "answers": {"salience": "not_salient"}})
    site.bo.request("put", f"assignments/{site.bo.claim(voted)[0]['id']}/", {"flag": "Hm"})
    expected = {
        ("q", "OBJECT 2"): "t2",
        ("q", "%"): "",
        ("predicate", "1"): "t3",
        ("label", "salience:salient"): "t0 t2",
        ("label", "salience:not_salient"): "t1 t4",
        ("label", "salience:maybe"): "",
        ("source", "adjudicated"): "t1",
        ("source", "aggregated"): "t0 t2",
        ("source", "imported"): "t4",
        ("source", "none"): "t3",
        ("state", "disputed"): "t2",
        ("state", "flagged"): "t3",
        ("state", "unfinished"): "t3",
        ("origin", "text"): "",
        ("order", "doubt"): "t2 t1 t0 t3 t4",
    }
    assert {(name, value): listed(site, voted, **{name: value}) for name, value in expected} == expected


def test_a_retired_item_loses_its_leases_keeps_its_judgments_and_stays_retired(site):
    task = site.task(triples(1), overlap=2)
    site.cy.work(task)
    (card,) = site.bo.claim(task)
    site.ada.post(f"tasks/{task}/retirements/", {"items": ["t0"]})
    assert site.ada.upload(task, triples(1))["result"]["retired"] == 1
    assert (site.bo.claim(task), site.ada.judgments(task), listed(site, task, state="retired")) == ([], [], "t0")
    site.bo.answer(card)
    site.ada.post(f"tasks/{task}/retirements/", {"items": ["t0"], "retired": False})
    assert {row["worker"] for row in site.ada.judgments(task)} == {"Bo", "Cy"}


@pytest.mark.parametrize("at_once", [1, 2000], ids=["job", "request"])
def test_a_change_to_all_that_match_reaches_those_alone(site, voted, monkeypatch, at_once):
    monkeypatch.setattr(bulk_changes, "AT_ONCE", at_once)
    browser, page = site.ada.browser(), f"/tasks/{voted}/items/?state=disputed"
    assert "Other items match" in browser.post(page, {"change": "retire", "all_of": 1}).text
    browser.post(page, {"change": "decide", "all_of": 2, "answer-salience": "not_salient"})
    run_jobs()
    assert listed(site, voted, source="adjudicated", label="salience:not_salient") == "t1 t2"


def test_ticked_items_of_another_task_are_left_alone(site):
    task, _ = site.task(triples(2)), site.task(triples(1, start=5))
    ticked = list(Item.objects.exclude(external_id="t1").values_list("pk", flat=True))
    site.ada.browser().post(f"/tasks/{task}/items/", {"change": "retire", "ticked": ticked})
    assert Item.objects.get(is_retired=True).external_id == "t0"


@pytest.mark.parametrize("ids", [{}, {"triple_id": ""}], ids=["with ids", "without"])
def test_a_corrected_item_keeps_its_judgments_and_is_not_imported_again(site, ids):
    task = site.task(triples(1, **ids), overlap=2)
    (item,) = site.bo.work(task, SALIENT)
    site.cy.claim(task)
    edit = {"item": item["triple_id"], "content": {"object": "shoes"}}
    assert "still means the same" in site.ada.post(f"tasks/{task}/edits/", edit, 400)["detail"]
    assert site.ada.post(f"tasks/{task}/edits/", edit | {"same_meaning": True}) == item | {"object": "shoes"}
    assert len(site.ada.judgments(task)) == 3
    assert not Assignment.objects.filter(state="open").exists()
    assert site.cy.claim(task)[0]["item"]["object"] == "shoes"
    assert "to “subject 0 | requires | shoes”" in str(AuditEntry.objects.latest("pk"))
    for rows in (triples(1, **ids), triples(1, object="Shoes", **ids)):
        assert site.ada.upload(task, rows)["result"]["existing"] == 1


def test_an_item_that_means_something_else_is_judged_afresh(site):
    task = site.task(triples(1))
    site.bo.work(task)
    edit = {"edit-subject": "rain", "edit-predicate": "requires", "edit-object": "boots", "edit-same_meaning": "no"}
    page = site.ada.browser().post(Item.objects.get().get_absolute_url(), {"action": "edit", **edit}, follow=True)
    assert "<dd>t0</dd>" in page.text
    assert (listed(site, task, state="retired"), site.ada.judgments(task)) == ("t0", [])
    assert site.bo.claim(task)[0]["item"]["subject"] == "rain"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"subject": "Subject 1", "object": "object 1"}, "“t1”"),
        ({"object": " "}, "object must"),
        ({"x": "y"}, "fields"),
    ],
)
def test_an_edit_makes_no_duplicate_and_no_broken_item(site, content, cause):
    task = site.task(triples(2))
    assert cause in site.ada.post(f"tasks/{task}/edits/", {"item": "t0", "content": content}, 400)["detail"]


def test_the_tasks_of_one_landmark_table_change_their_noun_together(site):
    first, second = (site.task([{"id": "n", "noun": "rok"}], kind="landmarks") for _ in range(2))
    Task.objects.filter(pk=second).update(extends=first)
    site.ada.post(f"tasks/{second}/edits/", {"item": "n", "content": {"noun": "rock"}})
    site.ada.post(f"tasks/{first}/retirements/", {"items": ["n"]})
    assert list(Item.objects.values_list("content__noun", "is_retired")) == [("rock", True)] * 2


def test_an_items_page_shows_where_it_came_from(site):
    site.task(triples(1))
    Item.objects.update(provenance={"source": "text", "co_occurrences": 12, "evidence": ["Run in <b>shoes</b>."]})
    page = site.ada.browser().get(Item.objects.get().get_absolute_url()).text
    assert "<dt>Co occurrences</dt><dd>12</dd>" in page
    assert "Run in &lt;b&gt;shoes&lt;/b&gt;." in page


def test_a_retired_items_imported_label_is_not_in_the_tally(site):
    task = site.task(triples(3, salience="1"))
    site.ada.post(f"tasks/{task}/retirements/", {"items": ["t0"]})
    tally = site.ada.browser().get(f"/tasks/{task}/").context["tally"]
    assert (tally.items, tally.imported) == (2, 2)
