import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from datasets import releases
from datasets.models import Release
from projects.jobs import presence
from projects.jobs.running import run_job
from projects.jobs.sweeping import sweep
from projects.models import Job
from tests.fixtures import triples
from tests.server import wait_until

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def job(site):
    return site.ada.post(f"tasks/{site.task(triples(5, salience='1'))}/releases/", {}, 202)


def page_of(site, job):
    return site.ada.browser().get(f"/jobs/{job['id']}/").text


def worker_dies(job):
    Job.objects.filter(pk=job["id"]).update(state="running", touched_at=LONG_AGO)


def test_the_page_says_when_no_worker_is_running(site, job):
    presence.announce(["gpu"])
    assert "No worker is running" in page_of(site, job)
    presence.announce(["default"])
    assert "No worker is running" not in page_of(site, job)


def test_a_job_whose_worker_died_says_so_and_is_run_again(site, job):
    worker_dies(job)
    assert "gone quiet" in page_of(site, job)
    sweep()
    assert site.ada.finish(job)["state"] == "done"


def test_a_job_that_kills_every_worker_fails_visibly_and_can_be_retried(site, job):
    for _ in range(3):
        worker_dies(job)
        sweep()
    assert "out of memory" in page_of(site, job)
    site.ada.browser().post(f"/jobs/{job['id']}/", {"action": "retry"})
    assert site.ada.finish(job)["state"] == "done"
    site.ada.post(f"jobs/{job['id']}/retry/", status=409)


def test_a_lost_message_is_sent_again(job, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as messages:
        sweep()
        Job.objects.update(touched_at=LONG_AGO)
        sweep()
    assert len(messages) == 1


def test_a_job_delivered_again_while_running_and_after_runs_once(site, job, monkeypatch):
    zipped = releases.zipped
    monkeypatch.setattr(releases, "zipped", lambda files: run_job(job["id"]) or zipped(files))
    run_job(job["id"])
    run_job(job["id"])
    assert Release.objects.count() == 1


def test_a_job_cancelled_in_the_queue_never_runs(site, job):
    site.ada.post(f"jobs/{job['id']}/cancel/")
    run_job(job["id"])
    assert (site.ada.get(f"jobs/{job['id']}/")["state"], Release.objects.count()) == ("cancelled", 0)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("change", [{"state": "cancelled"}, {"claim": 99}])
def test_progress_shows_during_a_job_and_a_superseded_worker_commits_nothing(site, job, settings, monkeypatch, change):
    settings.JOB_HEARTBEAT_SECONDS = 0.02
    go_on, zipped = threading.Event(), releases.zipped
    monkeypatch.setattr(releases, "zipped", lambda files: go_on.wait(30) and zipped(files))
    worker = threading.Thread(target=lambda: (run_job(job["id"]), connection.close()))
    worker.start()
    wait_until(lambda: "Writing the files · 70%" in page_of(site, job), seconds=20)
    Job.objects.filter(pk=job["id"]).update(**change)
    go_on.set()
    worker.join()
    assert site.ada.get(f"jobs/{job['id']}/")["state"] != "done"
    assert not Release.objects.exists()


def test_a_failure_stops_showing_once_its_lead_has_started_another_such_job_in_that_task(site):
    task, other = site.task(), site.task()

    def shown(page):
        return [job.pk for job in site.ada.browser().get(f"/tasks/{task}/{page}").context["jobs"]]

    failed = site.ada.upload(task, b"no,such\ncolumns,here")
    site.ada.upload(other, triples(2))
    assert shown("") == [failed["id"]]
    site.ada.upload(task, triples(2))
    assert shown("") == []

    check = site.ada.finish(site.ada.post(f"tasks/{task}/release-checks/", {}, 202))
    assert shown("releases/") == [check["id"]]
    release = site.ada.post(f"tasks/{task}/releases/", {}, 202)
    assert shown("releases/") == [release["id"]]
