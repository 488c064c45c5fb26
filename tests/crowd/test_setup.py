import pytest
from django.test import Client

from crowd.consent import DEFAULT_CONSENT
from crowd.models import Study as StudyRow
from tests.crowd.visitors import Study
from tests.fixtures import triples


def form_data(page, **changes):
    return {field.name: field.value() for field in page.context["form"]} | changes


def test_the_defaults_make_a_working_study_and_its_link_has_prolifics_placeholders(site):
    task, browser = site.task(triples(1)), site.ada.browser()
    site.ada.get(f"tasks/{task}/study/", status=404)
    page = browser.get(f"/tasks/{task}/study/")
    typed = form_data(page, consent_text=DEFAULT_CONSENT.replace("\n", "\r\n"))
    page = browser.post(f"/tasks/{task}/study/", typed, follow=True)
    study = StudyRow.objects.get()
    assert (study.consent_text, study.completion_code) == (DEFAULT_CONSENT, typed["completion_code"])
    assert len(study.slug) == 32
    query = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&amp;STUDY_ID={{%STUDY_ID%}}&amp;SESSION_ID={{%SESSION_ID%}}"
    assert f"/study/{study.slug}/{query}<" in page.text
    assert "You can withdraw" in Client().get(study.get_absolute_url()).text


def test_only_a_lead_of_the_project_sees_or_changes_a_study(site, study):
    participant = study.join()
    for person, status in ((site.bo, 403), (participant, 403), (site.olga, 404)):
        person.request("patch", f"tasks/{study.task}/study/", {"completion_code": "MINE"}, status)
        for part in ("study/", "work/", "work.csv"):
            person.get(f"tasks/{study.task}/{part}", status=status)
    assert site.ada.get(f"tasks/{study.task}/study/")["completion_code"] == "DONE42"


def test_a_change_keeps_the_link_and_the_other_settings_and_is_logged_without_its_value(site, study):
    changed = study.change(failed_code="SECRET")
    assert changed == study.made | {"failed_code": "SECRET"}
    log = site.ada.browser().get(f"/projects/{site.project}/log/").text
    assert "Changed failed_code of the study" in log
    assert "SECRET" not in log


@pytest.mark.parametrize(
    "changes",
    [
        {"completion_url": "javascript:alert(1)"},
        {"failed_url": "ftp://example.org/x"},
        {"declined_url": "//example.org/"},
        {"completion_code": ""},
        {"declined_code": "DONE42"},
        {"declined_url": "https://example.org/complete?cc=DONE42"},
        {"completion_url": "https://example.org/x", "declined_url": "https://example.org/x"},
        {"items_per_participant": 0},
        {"consent_text": " "},
    ],
)
def test_settings_that_would_strand_people_or_give_the_code_away_are_refused(site, study, changes):
    study.change(400, **changes)
    browser, path = site.ada.browser(), f"/tasks/{study.task}/study/"
    assert browser.post(path, form_data(browser.get(path), **changes)).context["form"].errors
    assert site.ada.get(f"tasks/{study.task}/study/") == study.made


def test_the_consent_text_is_markdown_without_html_or_a_second_title(site):
    study = Study(site, site.task(triples(1)), consent_text="# Consent\n\n**Read** <script>alert(1)</script>")
    page = Client().get(study.link).text
    assert "<h2>Consent</h2>" in page
    assert "<strong>Read</strong> &lt;script&gt;" in page
    assert page.count("<h1") == 1
