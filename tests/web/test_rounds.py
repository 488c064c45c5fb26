import subprocess
import sys

import pytest

from bsee.home import ROOT
from modeling.models import Round, Run
from modeling.salience.training import load_model
from projects.jobs.running import run_job
from tests.fixtures import rows_of, triples, unzipped
from tests.tiny_encoder import build_tiny_encoder


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    return str(build_tiny_encoder(tmp_path_factory.mktemp("encoder")))


@pytest.fixture(autouse=True)
def use_tiny_encoder(settings, tiny_encoder):
    settings.ENCODER = tiny_encoder


def learnable(count, start=0):
    return triples(count, start, object=lambda n: f"{'good' if n % 2 else 'wxyz'} {n}", salience=lambda n: n % 2)


def run_round(site, task, size=10):
    return site.ada.finish(site.ada.post(f"tasks/{task}/rounds/", {"size": size}, 202))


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
    site.ada.upload(task, learnable(100, 300))
    second = run_round(site, task)["result"]
    assert second["trained_on"] > first["trained_on"]
    assert second["metrics"]["items"] == first["metrics"]["items"]
    assert (first["selected"], second["selected"]) == (10, 5)


@pytest.mark.parametrize(("label", "reason"), [("", "No item has a label"), ("1", "both classes")])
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
    check = "import sys, bsee.wsgi, bsee.urls; sys.exit('torch' in sys.modules or 'transformers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0
