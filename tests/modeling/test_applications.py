import io
import json

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from modeling import trial_job
from modeling.learners.salience import LEARNER
from projects.models import Job
from tests.fixtures import run_jobs, triples
from tests.modeling.made_up import learnable, run_round


@pytest.fixture
def task(site):
    task = site.task(learnable(40))
    run_round(site, task)
    return task


def rows_of(site, job):
    return [json.loads(line) for line in site.ada.get(f"outputs/{job['result']['output']}/").splitlines()]


def test_a_file_is_scored_row_for_row_and_stays_text_in_a_workbook(site, task):
    rows = triples(3, 700, object=lambda n: ["good 7", "wxyz 8", "=1+1"][n - 700], salience="unreadable")
    job = site.ada.upload(task, rows, to="scores")
    assert [(row["triple_id"], row["salience"]) for row in rows_of(site, job)[:2]] == [("t700", "1"), ("t701", "0")]
    browser = site.ada.browser()
    assert "Rows scored: 3" in browser.get(f"/jobs/{job['id']}/").text
    workbook = openpyxl.load_workbook(io.BytesIO(browser.get(f"/outputs/{job['result']['output']}.xlsx").getvalue()))
    assert (workbook.active["D4"].value, workbook.active["D4"].data_type) == ("=1+1", "s")
    assert "row 2" in site.ada.upload(task, b"subject,predicate,object\na,,c\n", to="scores")["error"]


def test_titles_are_tagged_by_the_labels_alone_without_waiting_for_the_gpu(site):
    task = site.task(learnable(4))
    job = site.ada.upload(task, b"title\nA good 1\nA wxyz 2\n", to="tags")
    assert [(row["title"], row["concept"]) for row in rows_of(site, job)] == [("A good 1", "subject 1")]
    assert Job.objects.get(pk=job["id"]).queue == "default"
    assert "1 of 2 titles" in site.ada.browser().get(f"/jobs/{job['id']}/").text
    assert "no trained model" in site.ada.post(f"tasks/{task}/trials/", {"item": triples(1)[0]}, 400)["detail"]


def test_clicks_are_correlated_with_a_models_scores_from_the_page(site, task):
    log = "".join(f"{row['subject']},A {row['object']},{10 + 50 * row['salience']},100\n" for row in learnable(10))
    file, browser = SimpleUploadedFile("log.csv", f"query,title,clicks,impressions\n{log}".encode()), site.ada.browser()
    run = browser.get(f"/tasks/{task}/applications/").context["forms"]["clicks"]["run"].value()
    asked = {"action": "clicks", "file": file, "run": run, "predicates": "requires"}
    address = browser.post(f"/tasks/{task}/applications/", asked).url
    run_jobs()
    result = browser.get(address).context["result"]
    assert (result["triples"], result["corrected"], round(result["spearman"], 2)) == (10, False, 0.87)


def test_a_model_is_compared_with_a_ranking_task_of_its_own_project(site, task):
    objects = ["good 7", "wxyz 2", "wxyz 8"]
    ranking = site.task(triples(3, subject="subject 1", object=lambda n: objects[n]), kind="ranking")

    def good_is_most(item):
        good, _, other = sorted(["object_1", "object_2", "object_3"], key=item.get)
        return {"most": good, "least": other}

    site.bo.work(ranking, good_is_most)
    job = site.ada.finish(site.ada.post(f"tasks/{task}/preference/", {"ranking": ranking}, 202))
    scores = {row["object"]: row["score"] for row in rows_of(site, job)}
    precision = (2 + (scores["wxyz 2"] > scores["wxyz 8"])) / 3
    assert (job["result"]["precision"], job["result"]["pairs"]) == pytest.approx((precision, 3))
    assert f"{precision:.3f}" in site.ada.browser().get(f"/jobs/{job['id']}/").text

    elsewhere = site.olga.get("projects/")["results"][0]["id"]
    foreign = site.olga.post("tasks/", {"project": elsewhere, "kind": "ranking"})["id"]
    site.ada.post(f"tasks/{task}/preference/", {"ranking": foreign}, 400)
    own = site.olga.post("tasks/", {"project": elsewhere, "kind": "salience"})["id"]
    site.olga.post(f"tasks/{own}/trials/", {"item": triples(1)[0], "run": Job.objects.last().params["run"]}, 400)


def test_one_job_loads_the_model_once_and_answers_trials_that_come_up_to_its_end(site, task, monkeypatch):
    def ask(thing):
        return site.ada.post(f"tasks/{task}/trials/", {"item": triples(1, object=thing)[0]}, 202)["id"]

    asked, loads, load = [ask("good 7")], [], LEARNER.load
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(trial_job, "STAY_SECONDS", 0)
    monkeypatch.setattr(LEARNER, "load", lambda folder: loads.append(folder) or load(folder))
    monkeypatch.setattr(trial_job, "lock_trials", lambda _: len(asked) > 1 or asked.append(ask("wxyz 8")))
    assert "data-refresh" in site.ada.browser().get(f"/tasks/{task}/trials/").text
    run_jobs()
    assert [site.ada.get(f"trials/{trial}/")["result"]["predicted"] for trial in asked] == [1, 0]
    assert (len(loads), Job.objects.get(kind="trials").state) == (1, "done")
    assert "Not salient" in site.ada.browser().get(f"/tasks/{task}/trials/").text
    site.ada.post(f"tasks/{task}/trials/", {"item": {"subject": "alone"}}, 400)
