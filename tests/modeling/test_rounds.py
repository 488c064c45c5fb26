import subprocess
import sys

import pytest

from bsee.home import ROOT
from modeling import rounds
from modeling.learners.salience import LEARNER
from modeling.models import Round, Run
from modeling.round_schedules import start_due_rounds
from modeling.salience.training import load_model
from projects.jobs.running import run_job
from projects.models import Job
from tests.fixtures import rows_of, run_jobs, triples, unzipped
from tests.modeling.made_up import learnable, run_round


def test_a_round_trains_and_queues_a_batch_that_can_go_to_train(site, settings, tmp_path):
    task = site.task(learnable(240))
    _, files = site.ada.release(task)
    held_out = [row["subject"] for name in ("dev", "test") for row in rows_of(files, name)]
    site.ada.upload(task, triples(40, 1000, subject=lambda n: held_out[n - 1000].upper()) + triples(30, 2000))

    job = run_round(site, task)
    result = job["result"]
    assert (result["selected"], result["pool"], result["metrics"]["items"]) == (10, 30, 36)
    assert min(result["metrics"]["auc"], result["dev_metrics"]["auc"]) > 0.9
    run_job(job["id"])
    assert (Run.objects.count(), Round.objects.count()) == (1, 1)
    assert site.ada.get(f"tasks/{task}/releases/")["count"] == 1

    batch = {item["triple_id"] for item in site.bo.work(task, limit=10)}
    assert batch < {f"t{n}" for n in range(2000, 2030)}
    assert site.bo.claim(task)[0]["item"]["triple_id"] == "t1000"
    for split in ("concept", "random"):
        assert batch < {row["triple_id"] for row in rows_of(site.ada.release(task, split=split)[1], "train")}

    browser = site.ada.browser()
    assert "Judged so far: 10" in browser.get(f"/tasks/{task}/rounds/").text
    assert f"{result['metrics']['f1']:.3f}" in browser.get(f"/jobs/{job['id']}/").text
    for name, content in unzipped(browser.get(f"/runs/{result['run']}/model/").getvalue()).items():
        (tmp_path / name).write_bytes(content)
    assert load_model(tmp_path, settings.FEATURE_CACHE).settings.encoder == settings.ENCODER


def test_later_rounds_keep_the_test_set_and_choose_other_items(site):
    task = site.task(learnable(240))
    site.ada.upload(task, triples(15, 2000))
    first = run_round(site, task)["result"]
    site.ada.upload(task, learnable(160, 300))
    second = run_round(site, task)["result"]
    assert second["trained_on"] > first["trained_on"]
    assert second["metrics"]["items"] == first["metrics"]["items"]
    assert (first["selected"], second["selected"]) == (10, 5)
    assert (first["gain"], second["gain"]["earlier"]) == (None, 1)
    page = site.ada.browser().get(f"/tasks/{task}/rounds/")
    assert [point.x for point in page.context["chart"].series[0].points] == [first["trained_on"], second["trained_on"]]
    assert f"From {first['trained_on']} to {second['trained_on']} labels" in page.text

    assert run_round(site, task, new_test_set=True)["result"]["metrics"]["items"] > first["metrics"]["items"]
    test_sets = [each["test_set"] for each in site.ada.get(f"tasks/{task}/rounds/")["results"]]
    assert test_sets[0] == test_sets[1] != test_sets[2]

    site.ada.release(task, afresh=True, seed=1)
    run_round(site, task)
    assert site.ada.get(f"tasks/{task}/rounds/")["results"][-1]["test_set"] not in test_sets


def test_a_round_passes_over_what_was_judged_while_it_trained_and_runs_once(site, monkeypatch):
    task = site.task(learnable(20))
    site.ada.upload(task, triples(8, 100))
    choose, judged = LEARNER.choose, []

    def choose_slowly(*arguments):
        judged.extend(site.bo.work(task, limit=3))
        run_job(Job.objects.get(kind="round").pk)
        return choose(*arguments)

    monkeypatch.setattr(LEARNER, "choose", choose_slowly)
    assert run_round(site, task, size=6)["result"]["selected"] == 5
    assert (Run.objects.count(), Round.objects.count(), len(judged)) == (1, 1, 3)


def test_a_round_on_two_labels_has_a_model_but_no_figures(site):
    task = site.task(triples(2, subject="same", salience=lambda n: n))
    site.ada.upload(task, triples(3, 100))
    result = run_round(site, task)["result"]
    assert (result["selected"], result["trained_on"], result["metrics"]["auc"]) == (3, 2, None)
    assert "no labelled items" in site.ada.browser().get(f"/runs/{result['run']}/").text


def test_a_cancelled_round_leaves_no_model_and_no_batch(site, settings, monkeypatch):
    task = site.task(learnable(20))
    site.ada.upload(task, triples(8, 100))
    choose = LEARNER.choose
    monkeypatch.setattr(LEARNER, "choose", lambda *given: Job.objects.update(state="cancelled") and choose(*given))
    assert run_round(site, task)["state"] == "cancelled"
    assert (Run.objects.count(), Round.objects.count(), list(settings.MEDIA_ROOT.glob("models/*"))) == (0, 0, [])


def test_rounds_start_after_so_many_judgments_and_never_pile_up(site):
    task = site.task(triples(30))
    site.ada.request("put", f"tasks/{task}/rounds/schedule/", {"every": 3, "size": 5})

    def sizes_after(judgments):
        site.bo.work(task, limit=judgments)
        start_due_rounds()
        return [job.params["size"] for job in Job.objects.filter(kind="round").order_by("pk")]

    def finish_without_a_model():
        job = Job.objects.unfinished().get()
        rounds.queue_diverse_batch(job.created_by, job.project.tasks.get(), rounds.NO_LABELS, job.params["size"], 0)
        Job.objects.update(state="done", result={})

    assert sizes_after(2) == []
    assert sizes_after(1) == sizes_after(3) == [5]
    finish_without_a_model()
    assert sizes_after(0) == [5], "the batch is still full"
    assert sizes_after(2) == [5, 2]
    Job.objects.unfinished().update(state="failed")
    assert sizes_after(2) == [5, 2]
    assert "Judgments towards the next: 2 of 3" in site.ada.browser().get(f"/tasks/{task}/rounds/").text
    site.ada.browser().post(f"/tasks/{task}/rounds/", {"action": "stop"})
    assert sizes_after(5) == [5, 2]


def test_a_round_starts_from_the_page_and_an_unknown_strategy_is_refused(site):
    task = site.task(triples(5))
    site.ada.post(f"tasks/{task}/rounds/", {"strategy": "guess"}, 400)
    site.ada.browser().post(f"/tasks/{task}/rounds/", {"action": "round", "size": 2, "strategy": "find"})
    run_jobs()
    assert Round.objects.get().selected == 2


@pytest.mark.parametrize(("label", "reason"), [("", "No item has a label"), ("1", "all alike")])
def test_without_two_classes_a_round_picks_a_diverse_batch_and_says_why(site, label, reason):
    task = site.task(triples(4, salience=label))
    site.ada.upload(task, triples(30, 100, subject="same") + triples(4, 200))
    result = run_round(site, task, size=4)["result"]
    assert (result["selected"], result["metrics"]["auc"]) == (4, None)
    assert reason in result["reason"]
    assert len({item["subject"] for item in site.bo.work(task, limit=4)}) == 4


def test_a_missing_encoder_is_named_and_annotation_and_a_retry_go_on(site, settings, tiny_encoder, tmp_path):
    task = site.task(learnable(20))
    site.ada.upload(task, triples(5, 100))
    settings.ENCODER = str(tmp_path / "missing")
    job = run_round(site, task)
    assert job["state"] == "failed"
    assert settings.ENCODER in job["error"]
    assert len(site.bo.work(task, limit=1)) == 1
    settings.ENCODER = tiny_encoder
    assert site.ada.finish(site.ada.post(f"jobs/{job['id']}/retry/"))["result"]["selected"] == 4


def test_the_web_process_does_not_import_torch():
    check = "import sys, bsee.wsgi, bsee.urls, modeling.learners.salience; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0
