"""Withdrawing, and being erased."""

from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client

from projects.models import AuditEntry
from tests.crowd.visitors import PID, SESSION, Study, Visitor
from tests.fixtures import triples, wrong_answers


def tables_with(text):
    found = set()
    with connection.cursor() as cursor:
        for table in {model._meta.db_table for model in apps.get_models()}:
            cursor.execute(f'SELECT FROM "{table}" each_row WHERE each_row::text ILIKE %s', [f"%{text}%"])
            found |= {table} if cursor.rowcount else set()
    return found


def erase(lead, site, member, status=None):
    return lead.post(f"projects/{site.project}/members/{member}/erase/", status=status)


def test_withdrawing_frees_leases_keeps_answers_and_is_final(site):
    study = Study(site, site.task(triples(2)), max_participants=1)
    visitor = study.join()
    elsewhere = Visitor()
    elsewhere.client.get(study.prolific_link())
    visitor.work(study.task, limit=1)
    (held,) = visitor.claim(study.task)
    assert 'href="/account/"' in visitor.client.get(f"/tasks/{study.task}/desk/").text
    assert 'href="/account/withdraw/"' in visitor.client.get("/account/").text
    assert visitor.client.get("/account/withdraw/").status_code == 200
    assert study.report()[0]["status"] == "working"

    assert "You have withdrawn" in visitor.client.post("/account/withdraw/", follow=True).text
    elsewhere.answer(held, status=401)
    assert Client().get(study.prolific_link()).status_code == 403
    (work,) = study.report()
    assert (work["status"], work["items"], work["participant_id"]) == ("withdrawn", 1, PID)
    assert {row["worker"] for row in site.ada.judgments(study.task)} == {"Participant 1"}
    browser = site.ada.browser()
    assert "Withdrew" in browser.get(f"/projects/{site.project}/people/").text
    assert browser.post(f"/projects/{site.project}/people/{work['member']}/", {"action": "restore"}).status_code == 400
    assert study.join("next").claim(study.task)[0]["item"] == held["item"]


def test_only_a_participant_can_withdraw(site):
    assert site.bo.browser().post("/account/withdraw/").url == "/account/"
    site.bo.get(f"projects/{site.project}/")


def test_a_removed_participant_cannot_come_back_until_brought_back(site, study):
    study.join()
    member = f"/projects/{site.project}/people/{study.report()[0]['member']}/"
    site.ada.browser().post(member, {"action": "remove"})
    assert (Client().get(study.prolific_link()).status_code, study.report()[0]["status"]) == (403, "removed")
    site.ada.browser().post(member, {"action": "restore"})
    assert Client().get(study.prolific_link()).status_code == 302


def test_an_outside_id_is_in_one_table_and_after_an_erasure_in_none(site, study):
    visitor, _ = study.join(), study.join("second", "other session")
    visitor.work(study.task)
    visitor.finish_page(study.task)
    assert (tables_with(PID), tables_with(SESSION)) == ({"crowd_participant"}, set())
    first, second = study.report()
    page = site.ada.browser().post(
        f"/projects/{site.project}/people/{first['member']}/erase/", {"task": study.task}, follow=True
    )
    assert page.redirect_chain == [(f"/tasks/{study.task}/work/", 302)]
    erase(site.ada, site, second["member"])
    assert tables_with(PID) == tables_with("Participant 1") == set()
    assert study.report()[0] == first | {"name": "Erased person 1", "participant_id": None, "is_erased": True}
    visitor.get(f"tasks/{study.task}/", status=401)


def test_erasing_an_invited_person_leaves_no_trace_of_the_name_and_changes_no_result(site):
    name = "Zenobia Quill"
    person, task = site.ada.invite(site.project, name, "lead"), site.task(triples(12), overlap=2)
    person.request("patch", f"tasks/{task}/", {"lease_minutes": 5})
    person.work(task)
    site.bo.work(task, wrong_answers, limit=3)
    site.cy.work(task)
    session = person.browser().session.session_key
    kept_session = site.bo.browser().session.session_key
    for typed in (f"{name}@{site.project}", name.lower(), "Ada"):
        Client().post("/sign-in/", {"username": typed, "password": "wrong"})
    release, _ = site.ada.release(task)
    results = (f"tasks/{task}/agreement/", f"releases/{release['release']}/archive/")
    before, judgments = [site.ada.get(path) for path in results], site.ada.judgments(task)
    assert tables_with(name) == {"projects_user", "projects_membership", "projects_auditentry", "axes_accessattempt"}

    assert erase(site.ada, site, person.id)["name"] == "Erased person 1"
    assert tables_with(name) == set()
    assert "axes_accessattempt" in tables_with("Ada")
    assert list(Session.objects.filter(pk__in=[session, kept_session]).values_list("pk", flat=True)) == [kept_session]
    person.get("projects/", status=401)
    assert Client().get(person.link).status_code == 410
    assert [site.ada.get(path) for path in results] == before
    renamed = [row | {"worker": row["worker"].replace(name, "Erased person 1")} for row in judgments]
    assert site.ada.judgments(task) == renamed
    assert erase(site.ada, site, person.id)["name"] == "Erased person 1"
    assert [str(entry) for entry in AuditEntry.objects.filter(message__startswith="Erased")] == [
        "Erased the identity of a member, now called Erased person 1"
    ]


def test_only_a_lead_erases_and_only_accounts_that_are_her_projects_alone(site):
    erase(site.bo, site, site.cy.id, 403)
    erase(site.olga, site, site.cy.id, 404)
    site.ada.browser().post(f"/projects/{site.project}/people/", {"action": "add", "username": "Olga"})
    members = {each["name"]: each["id"] for each in site.ada.get(f"projects/{site.project}/members/")["results"]}
    deputy = site.ada.invite(site.project, "Di", "lead")
    erase(site.ada, site, members["Olga"], 400)
    erase(deputy, site, deputy.id, 400)
    page = site.ada.browser().get(f"/projects/{site.project}/people/").text
    assert {name for name, member in members.items() if f"/{member}/erase/" in page} == {"Bo", "Cy"}
