import time

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from crowd import throttling
from crowd.models import Participant
from projects.models import ApiToken, User
from tests.crowd.visitors import PID, SESSION, Study, Visitor, agreement_to
from tests.fixtures import gold_triples, triples


def test_nothing_is_stored_before_consent_or_on_declining(study):
    study.change(declined_code="NOPE")
    browser, before = Client(), User.objects.count()
    page = browser.get(study.prolific_link())
    assert PID in page.text
    assert browser.post(study.prolific_link()).status_code == 200
    declined = browser.get(f"{study.link}decline/")
    assert "NOPE" in declined.text
    assert "DONE42" not in page.text + declined.text
    assert (User.objects.count(), Participant.objects.count(), Session.objects.count()) == (before, 0, 0)
    study.change(declined_url="https://example.org/back?cc=NOPE")
    assert browser.get(f"{study.link}decline/").url == "https://example.org/back?cc=NOPE"


def test_the_record_keeps_the_text_that_was_shown(site, study):
    study.change(consent_text="First text")
    study.join()
    late = Client()
    stale = agreement_to(late.get(study.prolific_link("late")))
    study.change(consent_text="Second text")
    again = late.post(study.prolific_link("late"), stale)
    assert (again.status_code, "Second text" in again.text) == (409, True)
    (work,) = study.report()
    assert work["consented_at"]
    assert "First text" in site.ada.browser().get(f"/tasks/{study.task}/work/{work['member']}/consent/").text


def test_the_same_link_resumes_in_another_browser_even_when_the_study_is_closed(study):
    first = study.join()
    first.work(study.task, limit=2)
    study.change(is_open=False)
    second = Visitor()
    assert second.client.get(study.prolific_link(PID.upper())).url == f"/tasks/{study.task}/desk/"
    assert second.user_id == first.user_id
    assert len(second.work(study.task)) == 1


@pytest.mark.parametrize("session", ["", "guess", "{{%SESSION_ID%}}"])
def test_a_prolific_id_opens_nothing_without_its_session_id(study, session):
    study.join()
    other = Visitor()
    assert other.client.get(study.prolific_link(session=session)).status_code == 403
    assert other.agree(study.link, participant=PID).status_code == 403
    assert other.user_id is None


@pytest.mark.parametrize("name", ["Ada", "Bo", "Bo@{project}", "Participant 1"])
def test_an_id_that_is_someones_name_gets_a_new_participant_account(site, study, name):
    study.join()
    accounts = set(User.objects.values_list("pk", flat=True))
    visitor = study.join(name.format(project=site.project))
    assert int(visitor.user_id) not in accounts
    assert User.objects.get(pk=visitor.user_id).memberships.get().name == "Participant 2"


def test_one_id_in_two_studies_is_two_people_each_kept_to_their_task(site, study):
    other = Study(site, site.task(triples(2)))
    here, there = study.join(), other.join()
    assert here.user_id != there.user_id
    here.post(f"tasks/{other.task}/claim/", {"count": 1}, status=404)
    assert here.finish_page(other.task).status_code == 404


def test_a_neutral_name_steps_past_one_that_an_invited_person_has(site, study):
    site.ada.invite(site.project, "participant 1")
    study.join()
    assert study.report()[0]["name"] == "Participant 2"


@pytest.mark.parametrize("who", ["ada", "bo", "olga"])
def test_someone_with_a_real_account_sees_a_preview_and_stays_signed_in(site, study, who):
    study.join()
    person = getattr(site, who)
    visitor = Visitor(person.browser())
    assert "only a preview" in visitor.client.get(study.prolific_link()).text
    visitor.client.post(study.prolific_link("new"), agreement_to(Client().get(study.link)))
    assert (int(visitor.user_id), Participant.objects.count()) == (person.user.pk, 1)
    assert visitor.client.post("/sign-out/", {"next": study.prolific_link("new")}).url == study.prolific_link("new")


def test_the_next_person_at_a_shared_computer_does_not_become_the_last(study):
    computer = study.join()
    first = computer.user_id
    assert "Your participant id</label>" in computer.client.get(study.link).text
    computer.agree(study.link, participant="next")
    assert computer.user_id != first


@pytest.mark.parametrize("given", ["{{%PROLIFIC_PID%}}", "%7B%7B%25PROLIFIC_PID%25%7D%7D", "a%00b", "x" * 201])
def test_a_link_without_a_usable_id_asks_for_it(study, given):
    visitor, link = Visitor(), study.prolific_link(given, "{{%SESSION_ID%}}")
    assert "did not bring your participant id" in visitor.client.get(link).text
    for typed in ("", "${workerId}"):
        assert visitor.agree(link, participant=typed).context["form"].errors
    visitor.agree(link, participant=" 007 ")
    assert [work["participant_id"] for work in study.report()] == ["007"]


def test_a_typed_id_resumes_when_the_study_is_full(study):
    first, second = Visitor(), Visitor()
    first.agree(study.link, participant="w1")
    study.change(max_participants=1)
    assert "Nobody has begun" in second.client.post(study.link, {"action": "resume", "participant": "w2"}).text
    second.client.post(study.link, {"action": "resume", "participant": "w1"})
    assert second.user_id == first.user_id


def test_newcomers_are_told_why_they_cannot_begin(site, study):
    agreement = agreement_to(Client().get(study.link))
    study.change(max_participants=1)
    study.join()
    reasons = {
        "places in this study are taken": study,
        "closed": Study(site, site.task(triples(1)), is_open=False),
        "no items left": Study(site, site.task()),
        "not ready": Study(site, site.task(triples(1), gold_triples(1))),
    }
    for reason, each in reasons.items():
        assert reason in Client().get(each.prolific_link("new")).text
        assert Client().post(each.prolific_link("new"), agreement).status_code == 409
    assert Participant.objects.count() == 1
    assert Client().get(f"/study/{'0' * 32}/").status_code == 404


def test_a_participant_gets_no_token_or_password_even_through_a_leads_link(site, study):
    visitor, tokens = study.join(), ApiToken.objects.count()
    password = {"action": "password", "new_password1": "long enough 1", "new_password2": "long enough 1"}
    for data in ({"action": "token"}, password):
        assert visitor.client.post("/account/", data).status_code == 403
    member = f"/projects/{site.project}/people/{study.report()[0]['member']}/"
    assert site.ada.browser().post(member, {"action": "revoke"}).status_code == 400
    ((_, link),) = site.ada.browser().post(member, {"action": "link"}).context["links"]
    rescued = Visitor()
    rescued.client.post(link, {"password": "long enough 1"})
    assert rescued.user_id == visitor.user_id
    assert not User.objects.get(pk=visitor.user_id).has_usable_password()
    assert ApiToken.objects.count() == tokens


def test_a_lab_can_sign_up_from_one_address_and_a_flood_waits_a_minute(study, monkeypatch):
    now = time.time()
    monkeypatch.setattr(throttling.StudyThrottle, "timer", lambda self: now)
    for number in range(60):
        study.join(f"lab{number}")
    refused = Visitor().agree(study.prolific_link("next"))
    assert (refused.status_code, refused["Retry-After"]) == (429, "60")
    assert Client().get(study.prolific_link("lab0")).status_code == 302
    assert Visitor(Client(REMOTE_ADDR="192.0.2.7")).agree(study.prolific_link("elsewhere")).status_code == 302
    now += 61
    study.join("next")


def test_trying_id_after_id_is_throttled(study, monkeypatch):
    monkeypatch.setattr(throttling.IdLookups, "rate", "3/minute")
    assert [Client().get(study.prolific_link(f"p{n}", SESSION)).status_code for n in range(4)] == [200, 200, 200, 429]


def test_participants_do_not_push_the_team_down_the_people_page(site, study):
    study.join()
    page = site.ada.browser().get(f"/projects/{site.project}/people/").context["page"]
    assert [member.name for member in page] == ["Ada", "Bo", "Cy", "Participant 1"]
