import json
import time
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from django.core.files.storage import InMemoryStorage

from bsee.cli import main
from modeling import experiment_job
from modeling.experiment_job import LossLog
from modeling.learners.salience import LEARNER
from modeling.models import Run
from projects.jobs.running import run_job
from projects.jobs.sweeping import sweep
from projects.models import Job
from tests.fixtures import run_jobs, unzipped
from tests.modeling.made_up import learnable
from tests.web.test_jobs import LONG_AGO


@pytest.fixture
def task(site):
    task = site.task(learnable(60))
    site.ada.release(task)
    return task


def start(site, task, status=202, **options):
    return site.ada.post(f"tasks/{task}/experiments/", options, status)


def states(site, job):
    return [run["state"] for run in site.ada.get(f"experiments/{job['experiment']}/")["runs"]]


def test_models_are_compared_across_seeds_and_a_download_predicts_the_same(site, task, tmp_path, monkeypatch):
    job = start(site, task, models=["quick", {"model": "kg-bert", "max_steps": 2}], seeds=[3, 4])
    quick, barely_trained = site.ada.finish(job)["result"]["comparison"]
    assert (quick["is_best_on_dev"], quick["test"]["auc"]["mean"]) == (True, 1)
    assert barely_trained["against_best"]["auc"]["seeds"] == 2

    run = site.ada.get(f"runs/{barely_trained['runs'][1]}/")
    assert (run["settings"]["seed"], run["settings"]["max_steps"], run["trained_on"]) == (4, 2, 42)
    assert [step for step, _ in run["losses"]] == [1, 2]
    assert run["release"] == site.ada.get(f"tasks/{task}/releases/")["results"][0]["id"]
    assert run["versions"]["torch"]
    assert run["analysis"]["groups"][0]["errors"] == round(9 * (1 - run["metrics"]["test"]["accuracy"]))
    browser = site.ada.browser()
    assert "Best on dev" in browser.get(f"/experiments/{job['experiment']}/").text
    assert "Training loss" in browser.get(f"/runs/{run['id']}/").text

    monkeypatch.setenv("BSEE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    for name, content in unzipped(site.ada.get(f"runs/{run['id']}/model/")).items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "test.jsonl").write_bytes(site.ada.get(f"runs/{run['id']}/predictions/"))
    CliRunner().invoke(main, "predict . test.jsonl --out again.jsonl")
    measured = json.loads(CliRunner().invoke(main, "evaluate again.jsonl test.jsonl --json").stdout)
    assert all(measured[name] == run["metrics"]["test"][name] for name in LEARNER.metrics)


class Killed(BaseException):
    pass


def test_a_killed_run_shows_its_loss_so_far_and_resumes_from_its_checkpoint(site, task, monkeypatch):
    monkeypatch.setattr("modeling.training_loop.CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(experiment_job, "SECONDS_BETWEEN_WRITES", 0)
    add, steps = LossLog.add, []

    def die_once(log, step, *rest):
        add(log, step, *rest)
        steps.append(step)
        if len(steps) == 3:
            raise Killed

    monkeypatch.setattr(LossLog, "add", die_once)
    job = start(site, task, models=["quick", "kg-bert"], settings={"max_steps": 4})
    with pytest.raises(Killed):
        run_jobs()
    finished, killed = Run.objects.order_by("pk")
    assert (states(site, job), len(killed.losses)) == (["done", "running"], 3)

    Job.objects.update(touched_at=LONG_AGO)
    sweep()
    assert site.ada.finish(job)["state"] == "done"
    assert (steps.count(1), steps[-1]) == (1, 4)
    assert [step for step, _ in site.ada.get(f"runs/{killed.pk}/")["losses"]] == [1, 2, 3, 4]
    assert Run.objects.get(pk=finished.pk).archive == finished.archive
    assert not experiment_job.checkpoints_of(killed).exists()


def test_an_experiment_gives_way_between_runs_and_can_be_cancelled_and_resumed(site, task):
    job, other = start(site, task, models=["quick"], seeds=[0, 1]), start(site, task, models=["quick"])
    run_job(job["id"])
    assert states(site, job) == ["done", "queued"]
    browser, page = site.ada.browser(), f"/experiments/{job['experiment']}/"
    browser.post(page, {"action": "cancel"})
    assert site.ada.finish(other)["state"] == "done"
    assert states(site, job) == ["done", "cancelled"]
    browser.post(page, {"action": "retry"})
    run_jobs()
    assert states(site, job) == ["done", "done"]


def test_a_second_worker_takes_other_runs_and_what_it_leaves_is_finished(site, task, monkeypatch):
    train_run, trained, seen = experiment_job.train_run, [], []

    def train_beside_an_assistant(task, run, *rest):
        trained.append((run.seed, run.job_id == job["id"]))
        if len(trained) == 1:
            with pytest.raises(Killed):
                run_jobs()
            seen.extend(states(site, job))
        elif len(trained) == 3:
            raise Killed
        return train_run(task, run, *rest)

    def notice_the_death(seconds):
        Job.objects.exclude(assists=None).update(touched_at=LONG_AGO)
        sweep()

    monkeypatch.setattr(experiment_job, "train_run", train_beside_an_assistant)
    monkeypatch.setattr(experiment_job, "time", SimpleNamespace(**vars(time) | {"sleep": notice_the_death}))
    job = start(site, task, models=["quick"], seeds=[0, 1, 2, 3])
    assert site.ada.finish(job)["state"] == "done"
    assert seen == ["running", "done", "running", "queued"]
    assert trained == [(0, True), (1, False), (2, False), (3, True), (2, True)]
    assert not Job.objects.unfinished().exists()


def test_runs_do_not_rely_on_the_store_to_keep_their_files_apart(site, settings, monkeypatch):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    # As a bucket answers two workers that ask at the same time.
    monkeypatch.setattr(InMemoryStorage, "get_available_name", lambda self, name, max_length=None: name)
    site.ada.release(task := site.task(learnable(60)))
    assert site.ada.finish(start(site, task, models=["quick"], seeds=[0, 1]))["state"] == "done"
    assert len({name for names in Run.objects.values_list("archive", "predictions") for name in names}) == 4


def test_cancelling_an_experiment_stops_its_assistants_too(site, task, monkeypatch):
    train_run = experiment_job.train_run

    def cancel_from_the_assistant(task, run, *rest):
        if run.seed == 0:
            run_jobs()
        else:
            assert [each.pk for each in Job.objects.needing_attention()] == [job["id"]]
            site.ada.post(f"jobs/{job['id']}/cancel/")
        return train_run(task, run, *rest)

    monkeypatch.setattr(experiment_job, "train_run", cancel_from_the_assistant)
    job = start(site, task, models=["quick"], seeds=[0, 1, 2])
    run_jobs()
    assert states(site, job) == ["cancelled"] * 3
    assert not Job.objects.unfinished().exists()


def test_a_folder_is_no_encoder_for_a_lead_and_one_failure_spares_the_rest(site, task, tmp_path, monkeypatch):
    for name in (str(tmp_path), "~", "~/x", "..", "../x", "a/../b", "a/b/c", "modeling"):
        assert "Hugging Face hub" in start(site, task, 400, models=["quick"], encoders=[name])["detail"]

    job = start(site, task, models=[{"model": "quick", "encoder": "only/on-the-worker"}, "quick"])
    (tmp_path / "only/on-the-worker").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    assert "1 of 2 runs failed. The first: “only/on-the-worker” is not the name" in site.ada.finish(job)["error"]
    assert states(site, job) == ["failed", "done"]
    site.ada.post(f"jobs/{job['id']}/retry/")
    assert states(site, job) == ["queued", "done"]


def test_what_cannot_be_trained_is_refused_at_once(site, task):
    for options, cause in [
        ({}, "either models"),
        ({"models": ["gpt"]}, "no model “gpt”"),
        ({"models": [{"model": ["quick"]}]}, "no model"),
        ({"study": "tea"}, "encoders, lambda, share"),
        ({"models": ["pmi"], "settings": {"cache": "/"}}, "no setting “cache”"),
        ({"models": [{"model": "pmi", "fixed_lambda": 2}]}, "fixed_lambda"),
        ({"models": ["quick"], "release": 10**30}, "no release"),
    ]:
        assert cause in start(site, task, 400, **options)["detail"]
    assert "Make one first" in start(site, site.task(), 400, models=["quick"])["detail"]
    assert not Run.objects.exists()


def test_a_study_from_the_page_trains_its_variants_and_draws_them(site, task):
    browser, release = site.ada.browser(), site.ada.get(f"tasks/{task}/releases/")["results"][0]["id"]
    asked = {"release": release, "study": "lambda", "models": "quick", "seeds": 1, "epochs": 0}
    page = browser.post(f"/tasks/{task}/experiments/", asked).url
    assert [run.variant["fixed_lambda"] for run in Run.objects.order_by("pk")] == [0, 0.3, 0.5, 0.7, 1]
    Run.objects.filter(variant__fixed_lambda__range=(0.1, 0.9)).delete()
    run_jobs()
    assert [point.x for point in browser.get(page).context["study_chart"].series[0].points] == [0, 1]
