"""A large task, with the limit for a small one lowered."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.models import Upkeep
from projects.jobs.checks import CHECKS, run_check
from quality import findings
from quality.models import Snapshot
from tests.fixtures import triples


def check():
    (path,) = (each for each in CHECKS if each.startswith("quality."))
    run_check(path)


@pytest.fixture
def large(site, monkeypatch):
    monkeypatch.setattr(findings, "QUICK_ANSWERS", 3)
    task = site.task(triples(4), overlap=2)
    site.bo.work(task)
    site.cy.work(task, limit=3)
    return task


def test_a_large_task_waits_once_and_then_shows_the_same_without_reading_judgments(site, troubled, monkeypatch):
    routes = ("dashboard/", "dashboard/items/?version=2", "annotators/", f"annotators/{site.cy.id}/")

    def read():
        return [site.ada.get(f"tasks/{troubled}/{route}") | {"as_of": None} for route in routes]

    computed, browser = read(), site.ada.browser()
    monkeypatch.setattr(findings, "QUICK_ANSWERS", 3)
    page = browser.get(f"/tasks/{troubled}/agreement/").text
    assert "Computing the figures" in page
    assert "No worker is running" in page
    site.ada.get(f"tasks/{troubled}/dashboard.csv", status=409)
    check()
    with CaptureQueriesContext(connection) as queries:
        assert read() == computed
        assert "Nothing has changed since" in browser.get(f"/tasks/{troubled}/agreement/").text
    assert not [query for query in queries if "annotation_judgment" in str(query["sql"])]


def test_a_snapshot_is_refreshed_only_if_watched_changed_and_rested(site, large):
    def shown():
        found = site.ada.get(f"tasks/{large}/dashboard/")
        return found["questions"]["salience"]["items"], found["is_current"]

    check()
    assert not Snapshot.objects.exists()
    site.ada.get(f"tasks/{large}/dashboard/", status=409)
    check()
    first = Snapshot.objects.get().as_of
    Upkeep.objects.update(rests_until=timezone.now())
    check()
    assert (shown(), Snapshot.objects.get().as_of) == ((3, True), first)

    site.cy.work(large)
    Upkeep.objects.update(rests_until=timezone.now() + timedelta(hours=1))
    check()
    Upkeep.objects.update(rests_until=timezone.now())
    Snapshot.objects.update(looked_at=timezone.now() - findings.ATTENTION)
    check()
    assert shown() == (3, False)
    check()
    assert shown() == (4, True)


def test_a_stale_snapshot_shows_no_erased_name(site, large):
    zebedee = site.ada.invite(site.project, "Zebedee")
    zebedee.work(large)
    site.ada.get(f"tasks/{large}/dashboard/", status=409)
    check()
    browser = site.ada.browser()
    pages = ("agreement/", "annotators/", "dashboard.html", "dashboard.csv?table=pairs", "annotators.csv")
    assert all(b"Zebedee" in browser.get(f"/tasks/{large}/{page}").getvalue() for page in pages)
    site.ada.post(f"projects/{site.project}/members/{zebedee.id}/erase/")
    assert not any(b"Zebedee" in browser.get(f"/tasks/{large}/{page}").getvalue() for page in pages)
    assert "Zebedee" not in str(Snapshot.objects.values().get())


def test_a_crowd_too_large_for_the_model_still_gets_its_dashboard(site, large, monkeypatch):
    monkeypatch.setattr("annotation.aggregation.dawid_skene.MAX_CONFUSION_CELLS", 1)
    site.ada.get(f"tasks/{large}/dashboard/", status=409)
    check()
    assert site.ada.get(f"tasks/{large}/dashboard/")["questions"]["salience"]["items"] == 3
    assert site.ada.browser().get(f"/tasks/{large}/annotators/{site.bo.id}/").status_code == 200
