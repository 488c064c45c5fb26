from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from annotation.models import Assignment
from projects import accounts
from projects.errors import Refusal
from projects.links import shareable_url
from projects.models import ApiToken, SignInLink, User
from tests.fixtures import NOT_SALIENT, Person, triples

PASSWORD = "a long tangerine"


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def test_the_first_link_makes_the_first_lead_once(site):
    path, browser = accounts.setup_path(), Client()
    assert "too short" in browser.post(path, {"name": "Eve", "password": "short"}).text
    browser.post(path, {"name": "Eve", "password": PASSWORD})
    assert is_signed_in(browser)
    assert Client().post(path, {"name": "Mallory", "password": PASSWORD}).status_code == 410
    assert accounts.setup_path() is None


def test_an_invitation_survives_a_preview_and_works_once(site):
    path, browser = urlsplit(site.bo.link).path, Client()
    assert "Shopping" in Client().get(path).text
    browser.post(path, {"password": PASSWORD})
    assert is_signed_in(browser)
    assert browser.get(path).status_code == 302
    assert Client().post(path).status_code == 410

    elsewhere = Client()
    elsewhere.post("/sign-in/", {"username": f"Bo@{site.project}", "password": PASSWORD})
    assert is_signed_in(elsewhere)


def test_an_invitation_expires_and_is_no_setup_link(site):
    path = urlsplit(site.bo.link).path
    assert Client().post(path.replace("join", "setup"), {"name": "Bo", "password": PASSWORD}).status_code == 410
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert Client().post(path).status_code == 410


def test_secrets_are_stored_only_as_hashes(site):
    stored = str([list(model.objects.values()) for model in (ApiToken, SignInLink)])
    assert site.bo.token not in stored
    assert site.bo.link.split("/")[-2] not in stored


def test_a_revoked_token_stops_working(site):
    token = site.ada.user.tokens.get()
    assert site.olga.browser().post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    browser = site.ada.browser()
    browser.post(f"/account/tokens/{token.pk}/revoke/")
    site.ada.get("projects/", status=401)
    assert Person(browser.post("/account/", {"action": "token"}).context["new_token"]).get("projects/")["count"] == 1


def test_a_lead_ends_an_invited_persons_token_link_and_session(site):
    session = site.bo.browser()
    site.ada.browser().post(f"/projects/{site.project}/people/{site.bo.id}/", {"action": "revoke"})
    site.bo.get("projects/", status=401)
    assert not is_signed_in(session)
    assert Client().get(urlsplit(site.bo.link).path).status_code == 410


def test_a_lead_gets_no_link_into_another_leads_account(site):
    browser, page = site.ada.browser(), f"/projects/{site.project}/people/"
    browser.post(page, {"action": "add", "username": "Olga"})
    members = site.olga.get(f"projects/{site.project}/members/")["results"]
    assert browser.post(f"{page}{members[-1]['id']}/", {"action": "link"}).status_code == 400


def test_an_invited_account_belongs_to_one_project(site):
    namesake = site.ada.invite(site.project, "Olga", role="lead")
    assert [each["name"] for each in namesake.get("projects/")["results"]] == ["Shopping"]
    namesake.post("projects/", {"name": "Mine"}, status=403)
    assert Person(accounts.lead_token("Bo")).get("projects/")["count"] == 0
    with pytest.raises(Refusal):
        accounts.lead_token(f"Bo@{site.project}")


def test_a_taken_name_invites_nobody(site):
    page = site.ada.browser().post(
        f"/projects/{site.project}/people/", {"action": "invite", "names": "Di\nBO", "role": "annotator"}
    )
    assert "called “BO”" in page.text
    assert site.ada.get(f"projects/{site.project}/members/")["count"] == 3


def test_the_last_lead_cannot_leave(site):
    ada = site.ada.get(f"projects/{site.project}/members/")["results"][0]
    site.ada.request("delete", f"projects/{site.project}/members/{ada['id']}/", status=400)


def test_guessing_passwords_locks_that_name_only(site):
    for user in (site.ada.user, site.olga.user):
        user.set_password(PASSWORD)
        user.save()
    browser = Client()
    statuses = [browser.post("/sign-in/", {"username": "Ada", "password": "guess"}).status_code for _ in range(5)]
    assert statuses == [200] * 4 + [429]
    assert browser.post("/sign-in/", {"username": "Ada", "password": PASSWORD}).status_code == 429
    assert browser.post("/sign-in/", {"username": "Olga", "password": PASSWORD}).status_code == 302


def by_api(site):
    site.ada.request("delete", f"projects/{site.project}/members/{site.bo.id}/", status=204)


def in_admin(path, data):
    def remove(site):
        User.objects.filter(username="Ada").update(is_staff=True, is_superuser=True)
        bo = site.bo.user.pk
        response = site.ada.browser().post(f"/admin/projects/user/{path.format(bo)}", data | {"_selected_action": bo})
        assert response.status_code == 302

    return remove


@pytest.mark.parametrize(
    "remove",
    [
        by_api,
        in_admin("{}/delete/", {"post": "yes"}),
        in_admin("", {"action": "delete_selected", "post": "yes"}),
        in_admin("{}/change/", {}),
    ],
    ids=["api", "admin delete", "admin bulk delete", "admin deactivate"],
)
def test_removing_an_annotator_frees_leases_and_changes_no_answer(site, remove):
    task = site.task(triples(5), overlap=2)
    site.cy.work(task)
    site.bo.work(task, limit=3)
    site.bo.work(task, NOT_SALIENT, limit=1)
    site.bo.claim(task)
    release, _ = site.ada.release(task)

    def facts():
        paths = [f"tasks/{task}/agreement/", f"tasks/{task}/judgments.csv", f"releases/{release['release']}/archive/"]
        return [site.ada.get(path) for path in paths]

    before = facts()
    remove(site)
    assert facts() == before
    assert not Assignment.objects.filter(state="open").exists()
    assert site.ada.claim(task)[0]["item"]["triple_id"] == "t4"
    site.bo.post(f"tasks/{task}/claim/", status=401)
    assert "Removed Bo" in site.ada.browser().get(f"/projects/{site.project}/log/").text


def test_a_leads_actions_are_in_the_audit_log(site):
    task = site.task(triples(2, salience="1"))
    site.ada.request("patch", f"tasks/{task}/", {"overlap": 5})
    site.ada.release(task)
    entries = site.ada.browser().get(f"/projects/{site.project}/log/").context["page"]
    assert [f"{entry.actor}: {entry}" for entry in entries][:5] == [
        "Ada: Released version 1.0.0 of Salience",
        "Ada: Set overlap of Salience to 5",
        "Ada: Imported items.csv into Salience: 2 added",
        "Ada: Created the task Salience",
        "Ada: Invited Cy as annotator",
    ]


@pytest.mark.parametrize(
    ("public", "host", "expected"),
    [
        ("http://127.0.0.1:8000", "localhost:9000", "http://localhost:9000"),
        ("http://lab.example:8000", "127.0.0.1:8000", "http://lab.example:8000"),
        ("http://lab.example:8000", "other.example:8000", "http://other.example:8000"),
        ("https://lab.example", "lab.example", "https://lab.example"),
    ],
)
def test_a_link_has_an_address_that_others_can_reach(settings, rf, public, host, expected):
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = public, ["*"]
    assert shareable_url(rf.get("/", HTTP_HOST=host), "/join/") == f"{expected}/join/"
