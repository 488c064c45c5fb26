import io
import zipfile

import pytest

from annotation.kinds import LANDMARKS
from annotation.models import Item, Task
from modeling.models import Run
from tests.fixtures import rows_of, run_jobs
from tests.plausibility import made_up

FIELDS = ("subject", "predicate", "object")
FIRST_BINS = {question.key: question.option_keys[0] for question in LANDMARKS.questions}


def binning(item):
    return FIRST_BINS | {"size": made_up.SIZES[made_up.size_of(item["noun"])]}


def voting(item):
    return {"plausible": "yes" if made_up.is_plausible(*map(item.get, FIELDS)) else "no"}


def done(person, path, **data):
    job = person.finish(person.post(path, data, 202))
    assert job["state"] == "done", job["error"]
    return job


def page(person, path):
    response = person.browser().get(path)
    assert response.status_code == 200
    return response.content.decode()


def test_binning_and_voting_lead_through_a_release_to_the_next_nouns_and_events(site, tmp_path):
    ada, bo = site.ada, site.bo
    task = site.task(made_up.events(160)[list(FIELDS)].to_dict("records"), kind="plausibility")
    landmarks = site.task([{"noun": noun} for noun in made_up.NOUNS[:20]], kind="landmarks")
    binned = {item["noun"] for item in bo.work(landmarks, binning, limit=14)}
    voted = bo.work(task, voting, limit=70)

    _, files = ada.release(task)
    released = {row["noun"] for row in rows_of(files, "noun_bins")}
    done(ada, f"tasks/{task}/experiments/", models=["nn-wk"])
    run = Run.objects.get()
    assert (run.settings["attributes"], run.settings["binned_nouns"]) == ("size", len(released))
    assert set(zipfile.ZipFile(io.BytesIO(ada.get(f"runs/{run.pk}/model/"))).namelist()) == {
        "model.json",
        "weights.safetensors",
    }

    job = done(ada, f"tasks/{task}/rounds/", size=20)
    (batch,) = job["result"]["nouns"]
    assert Run.objects.get(pk=job["result"]["run"]).settings["binned_nouns"] == 14
    assert (batch["task"], len(batch["nouns"]), job["result"]["selected"]) == (landmarks, 2, 20)
    assert not binned & set(batch["nouns"])
    assert batch["nouns"][0] in page(ada, f"/tasks/{task}/rounds/")

    predicted = ada.get(f"tasks/{task}/predicted-bins/")["results"]
    assert {row["noun"] for row in predicted} == set(made_up.NOUNS) - binned
    assert all(0 < row["confidence"] < 1 and row["bin"] in made_up.SIZES for row in predicted)
    assert page(ada, f"/tasks/{landmarks}/results/").count("chip predicted") == len(predicted)
    assert {row["noun"] for row in rows_of(ada.release(task)[1], "noun_bins")} <= binned

    assert [item["noun"] for item in site.cy.work(landmarks, binning, limit=2)] == batch["nouns"]
    assert ada.get(f"tasks/{task}/predicted-bins/")["count"] == len(predicted) - 2
    chosen = Item.objects.filter(task=task, round_rank__gt=0).order_by("-round_rank")
    following = site.cy.work(task, voting, limit=3)
    assert [item["triple_id"] for item in following] == [item.external_id for item in chosen[:3]]
    assert not any(item in voted for item in following)


def test_an_attribute_goes_from_the_analysis_to_annotators_and_is_found_to_help(site):
    events, ada = made_up.events(120), site.ada
    task = site.task(events.to_dict("records"), kind="plausibility")
    coloured = [{"noun": noun} | FIRST_BINS | {"phase": ("SMOKE", "WOOD")[noun < "noun3"]} for noun in made_up.NOUNS]
    site.task(coloured, kind="landmarks")
    path = f"/tasks/{task}/error-analysis/"
    assert "No analysis yet" in page(ada, path)
    before = done(ada, f"tasks/{task}/error-analyses/")["result"]
    assert "Helps" not in page(ada, path)

    scale = {"title": "Bulk", "prompt": "How bulky is {noun}?", "landmarks": "a, b, c, d, e, f, g", "between": 0}
    ada.browser().post(path, {"action": "add", **{f"new-{name}": value for name, value in scale.items()}})
    run_jobs()
    bulk = Task.objects.get(extends__isnull=False)
    assert [question.key for question in bulk.questions] == ["bulk"]
    assert bulk.items.filter(round_rank__gt=0).count() == 8
    site.bo.work(bulk.pk, lambda item: {"bulk": "ABCDEFG"[made_up.size_of(item["noun"])]})

    after = done(ada, f"tasks/{task}/error-analyses/")
    assert after["result"]["accuracy"]["random"]["with_bins"] > before["accuracy"]["random"]["with_bins"] + 0.1
    assert page(ada, path).count("Helps") == 1
    assert "Least certain first" in page(ada, f"/tasks/{task}/world-knowledge/")
    assert "See the errors" in page(ada, f"/jobs/{after['id']}/")


def test_a_new_attribute_adds_no_work_to_the_other_scales(site):
    task = site.task(made_up.events(30).to_dict("records"), kind="plausibility")
    landmarks = site.task([{"noun": made_up.NOUNS[0]} | FIRST_BINS], kind="landmarks")
    scale = {"title": "Bulk", "prompt": "How bulky is {noun}?", "landmarks": "a, b, c", "between": 0}
    asked = {"action": "add", **{f"new-{name}": value for name, value in scale.items()}}
    site.ada.browser().post(f"/tasks/{task}/error-analysis/", asked)
    run_jobs()
    assert Task.objects.get(pk=landmarks).items.count() == 1
    assert Task.objects.get(extends=landmarks).items.count() > 1


def test_the_first_nouns_need_no_labels_and_are_not_asked_for_twice(site):
    task = site.task(made_up.events(30)[list(FIELDS)].to_dict("records"), kind="plausibility")
    assert "No noun is binned yet" in page(site.ada, f"/tasks/{task}/world-knowledge/")
    first, second = (done(site.ada, f"tasks/{task}/predicted-bins/", count=5) for _ in range(2))
    landmarks = Task.objects.get(kind="landmarks")
    assert landmarks.items.count() == 10
    assert first["result"]["predicted"] == 0
    assert second["result"]["nouns"][0]["nouns"][0] in page(site.ada, f"/jobs/{second['id']}/")
    assert "needs 50 labelled events" in site.ada.finish(site.ada.post(f"tasks/{task}/error-analyses/"))["error"]


def test_the_analysis_leaves_test_events_alone(site):
    task = site.task(made_up.events(80).to_dict("records"), kind="plausibility")
    test = rows_of(site.ada.release(task, split="random")[1], "test")
    assert done(site.ada, f"tasks/{task}/error-analyses/")["result"]["events"] == 80 - len(test) < 80


@pytest.mark.parametrize("kind", ["salience", "plausibility"])
def test_a_task_without_events_is_refused(site, kind):
    site.ada.post(f"tasks/{site.task(kind=kind)}/predicted-bins/", status=400)
    assert not Task.objects.filter(kind="landmarks").exists()
