"""From votes to labels, and whose votes count."""

import csv
import io

import pytest

from annotation import labels, seats
from annotation.checks import refresh_all_labels
from annotation.labels import refresh_labels
from annotation.models import Assignment, Label, Seat, Task, Upkeep
from projects.errors import Conflict, Forbidden
from projects.models import Membership
from tests.fixtures import NOT_SALIENT, SALIENT, gold_triples, triples, true_answers, wrong_answers


def results(site, task):
    rows = csv.DictReader(io.StringIO(site.ada.get(f"tasks/{task}/results.csv").decode("utf-8-sig")))
    return {row["triple_id"]: row for row in rows}


def change(site, task, status=None, **settings):
    return site.ada.request("patch", f"tasks/{task}/", settings, status)


def lead():
    return Membership.objects.get(name="Ada")


def seat_of(person):
    return Seat.objects.get(member=person.id)


def test_each_rule_decides_what_it_should_and_gives_a_confidence(site):
    task = site.task(triples(3), overlap=5)
    for place, person in enumerate(site.crowd(5)):
        person.work(task, lambda item, place=place: NOT_SALIENT if place < int(item["triple_id"][1:]) else SALIENT)

    def column(name):
        return [row[name] for row in results(site, task).values()]

    assert column("salience") == ["salient"] * 3
    assert sorted(column("confidence"), key=float, reverse=True) == column("confidence")
    change(site, task, aggregation="majority")
    assert column("confidence") == ["1.0", "0.8", "0.6"]
    change(site, task, aggregation="at_least", at_least=4)
    assert column("salience") == ["salient", "salient", ""]
    change(site, task, aggregation="unanimity")
    assert column("salience") == ["salient", "", ""]
    assert "1 of 3 items have a label" in site.ada.browser().get(f"/tasks/{task}/results/").text
    assert "cannot agree" in str(change(site, task, 400, aggregation="at_least", at_least=6))


def test_answers_to_gold_break_a_tie_in_favour_of_the_better_annotator(site):
    task = site.task(triples(2), gold_triples(60), overlap=2, test_size=60, pass_mark=60, check_percent=0)
    site.bo.work(task)
    site.cy.work(task, SALIENT)
    site.ada.browser().post(f"/tasks/{task}/qualification/{seat_of(site.cy).pk}/admit/")
    site.cy.work(task, SALIENT)
    assert [row["salience"] for row in results(site, task).values()] == ["salient", "not_salient"]
    change(site, task, aggregation="majority")
    assert [row["salience"] for row in results(site, task).values()] == ["salient", ""]


def test_stored_labels_follow_answers_revisions_and_settings(site, django_assert_max_num_queries):
    task = site.task(triples(2), overlap=2, aggregation="majority")

    def stored():
        Upkeep.objects.update(rests_until="2000-01-01T00:00Z")
        refresh_all_labels()
        found = Label.objects.filter(source="aggregated").order_by("item")
        return [(each.answers.get("salience"), each.confidence, each.is_disputed) for each in found]

    site.bo.work(task, SALIENT)
    assert stored() == []
    (held,) = site.cy.claim(task)
    site.cy.answer(held, SALIENT)
    assert stored() == [("salient", 1, False)]
    site.cy.answer(held, NOT_SALIENT)
    assert stored() == [(None, 0, True)]
    unchanged = Task.objects.get()
    with django_assert_max_num_queries(5):
        refresh_labels(unchanged)
    change(site, task, overlap=3)
    assert stored() == []
    assert len(site.ada.claim(task, 2)) >= 1


def test_setting_aside_queues_the_items_again_and_can_be_undone(site):
    task = site.task(triples(4))
    site.bo.work(task, wrong_answers, limit=3)
    (late,) = site.bo.claim(task)
    before = site.ada.judgments(task)

    seats.set_aside(lead(), seat_of(site.bo))
    site.bo.answer(late, wrong_answers(late["item"]))
    assert site.ada.judgments(task) == []
    assert site.bo.claim(task) == []
    assert len(site.cy.work(task, limit=2)) == 2
    assert [row["salience"] for row in results(site, task).values()] == ["salient", "not_salient", "", ""]

    seats.restore(lead(), seat_of(site.bo))
    after = site.ada.judgments(task)
    assert all(row in after for row in before)
    assert [row["votes"] for row in results(site, task).values()] == ["2", "2", "1", "1"]
    assert site.cy.claim(task) == []


def test_a_removed_person_can_be_set_aside_and_only_by_a_lead_and_once(site):
    task = site.task(triples(1))
    site.bo.work(task, true_answers)
    Membership.objects.filter(pk=site.bo.id).update(removed_at="2020-01-01T00:00Z")
    with pytest.raises(Forbidden):
        seats.set_aside(Membership.objects.get(pk=site.cy.id), seat_of(site.bo))
    seats.set_aside(lead(), seat_of(site.bo))
    with pytest.raises(Conflict):
        seats.set_aside(lead(), seat_of(site.bo))
    assert len(site.cy.claim(task)) == 1
    assert site.ada.judgments(task, "?surplus=true") == []


def test_a_pause_frees_the_leases_and_keeps_the_judgments(site):
    task = site.task(triples(2))
    site.bo.work(task, limit=1)
    site.bo.claim(task)
    seats.pause(lead(), seat_of(site.bo))
    assert site.bo.claim(task) == []
    assert [item["triple_id"] for item in site.cy.work(task)] == ["t1"]
    assert {row["worker"] for row in site.ada.judgments(task)} == {"Bo", "Cy"}


def test_a_tie_between_people_of_whom_nothing_else_is_known_gets_no_label(site):
    task = site.task(triples(4), overlap=2)
    site.bo.work(task, SALIENT)
    site.cy.work(task, lambda item: NOT_SALIENT if item["triple_id"] == "t1" else SALIENT)
    assert [row["salience"] for row in results(site, task).values()] == ["salient", "", "salient", "salient"]


@pytest.mark.parametrize("ending", ["skip", "expiry"])
def test_stored_labels_follow_a_late_answer_that_comes_to_count(site, ending):
    task = site.task(triples(1))
    (late,) = site.bo.claim(task)
    Assignment.objects.update(leased_until="2000-01-01T00:00Z")
    (held,) = site.cy.claim(task)
    site.bo.answer(late)
    refresh_labels(Task.objects.get())
    if ending == "skip":
        site.cy.skip(held)
    else:
        Assignment.objects.update(leased_until="2000-01-01T00:00Z")
        site.ada.claim(task)
    refresh_labels(Task.objects.get())
    assert [label.answers for label in Label.objects.all()] == [SALIENT]


def test_a_task_that_cannot_be_aggregated_holds_up_no_other(site, monkeypatch):
    tasks = [site.task(triples(1)) for _ in range(3)]
    for task in tasks:
        site.bo.work(task)
    store = labels._store_labels
    monkeypatch.setattr(labels, "_store_labels", lambda task: store(task) if task.pk == tasks[1] else 1 / 0)
    refresh_all_labels()
    assert [label.item.task_id for label in Label.objects.all()] == [tasks[1]]
