import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Item
from modeling.learners.relation import sentences_of, split_of
from modeling.models import Run
from modeling.relation.marking import Sentence
from projects.jobs.running import run_job
from tests.candidates.steps import result_of
from tests.fixtures import csv_bytes
from tests.modeling.made_up import run_round
from tests.relation.made_up import EVENTS, PRODUCTS, guide, learn_fast, mined, read_truly, relation_in


@pytest.fixture
def task(site, monkeypatch):
    learn_fast(monkeypatch)
    return site.task(kind="relation")


def labelled(count):
    pairs = [(event, product) for event in EVENTS for product in PRODUCTS]
    return [
        {"text": text, "subject": event, "object": product, "relation": relation_in(text)}
        for text, (event, product) in list(zip(guide(), pairs, strict=True))[:count]
    ]


def test_a_sentence_is_read_at_its_markers_or_else_at_its_words():
    rows = [
        {"text": "A tent, or <e2>a tent</e2> for <E1>Camping</E1>.", "subject": "camping", "object": "tent"},
        {"text": "Tentative camping needs a Tent", "subject": "camping", "object": "tent"},
    ]
    assert sentences_of(pd.DataFrame(rows)) == [
        Sentence("A tent, or", "a tent", "for", "Camping", ".", subject_is_first=False),
        Sentence("Tentative", "camping", "needs a", "Tent", "", subject_is_first=True),
    ]


def test_a_pair_has_one_split_in_any_order_and_spelling():
    rows = pd.DataFrame({"subject": [f"a{n}" for n in range(1000)], "object": "b"})
    splits = split_of(rows)
    assert list(split_of(pd.DataFrame({"subject": "B", "object": rows["subject"].str.upper()})[:99])) == list(
        splits[:99]
    )
    shares = pd.Series(splits).value_counts(normalize=True).to_dict()
    assert shares == pytest.approx({"train": 0.7, "dev": 0.15, "test": 0.15}, abs=0.04)


def test_without_labels_a_round_sends_sentences_about_different_concepts(site, task):
    assert result_of(run_round(site, task))["selected"] == 0
    mined(site, task)
    assert result_of(run_round(site, task, 8))["selected"] == 8
    items = site.bo.work(task, read_truly)
    assert len({item[side] for item in items for side in ("subject", "object")}) == 16
    assert Item.objects.filter(task=task, provenance__file="guide.txt").count() == 8


def test_a_round_learns_and_its_choices_stay_out_of_test(site, task):
    site.ada.upload(task, labelled(80))
    site.ada.upload(task, [{"text": f"跳舞需要{each}。", "subject": "跳舞", "object": each} for each in PRODUCTS])
    mined(site, task)
    job = run_round(site, task, 40, strategy="find")
    result = result_of(job)
    assert (result["selected"], result["metrics"]["macro_f1"]) == (40, 1)

    batch = pd.DataFrame(site.bo.work(task, read_truly, limit=40))
    assert set(batch["text"].map(relation_in)) == {"requires"}
    assert set(split_of(batch)) == {"train"}
    assert 0 < sum(batch["subject"] == "跳舞") < 8
    for page in (f"/jobs/{job['id']}/", f"/tasks/{task}/rounds/", f"/runs/{result['run']}/"):
        assert "Macro-F1" in site.ada.browser().get(page).text


def test_proposed_triples_become_items_only_when_the_lead_accepts_them(site, task):
    steps = mined(site, task)
    assert "no relation classifier" in steps.job("mining/proposals")["error"]
    site.ada.upload(task, labelled(60))
    experiment = site.ada.post(f"tasks/{task}/experiments/", {"models": ["mtb"], "settings": {"blank_share": 0.2}})
    result_of(site.ada.finish(experiment))
    salience = site.task([{"subject": EVENTS[-1], "predicate": "Requires", "object": PRODUCTS[1]}])

    found = steps.run("mining/proposals")
    assert found["proposed"] == sum("需要" in text for text in guide()) - 1
    surest = steps.get("mining/proposals/")["results"][0]
    assert surest["evidence"] == [f"{surest['subject']}需要{surest['object']}。"]
    assert surest["evidence"][0] in site.ada.browser().get(f"/tasks/{task}/mining/").text
    assert Item.objects.filter(task=salience).count() == 1

    assert "No proposed triple" in steps.job("mining/proposals/acceptances", min_score=1)["error"]
    added = steps.run("mining/proposals/acceptances", min_score=surest["score"])["added"]
    left = steps.get("mining/proposals/")
    assert (added + left["count"], left["results"][0]["score"] < surest["score"]) == (found["proposed"], True)
    assert Item.objects.filter(task=salience).order_by("pk")[1].provenance == {
        "source": "relation classifier",
        "run": found["run"],
        "score": round(surest["score"], 4),
        "evidence": surest["evidence"],
    }


def test_runs_that_were_tested_on_different_rows_are_compared_group_by_group(site, task):
    mined(site, task)
    others = [
        {"text": f"跳舞需要{each}。", "subject": "跳舞", "object": each, "relation": "requires"} for each in PRODUCTS
    ]
    site.ada.upload(task, labelled(40) + others)
    variants = [{"model": "mtb", "max_steps": steps} for steps in (1, 2)]
    job = site.ada.post(f"tasks/{task}/experiments/", {"models": variants})
    result_of(site.ada.finish(job))
    later = Run.objects.latest("pk")
    assert len(later.analysis["groups"]) == 2
    later.analysis["groups"] = [later.analysis["groups"][1] | {"errors": 37, "items": 100}]
    later.save()
    rows = site.ada.browser().get(f"/experiments/{job['experiment']}/").context["groups"]
    assert [rates[1] for _, _, rates in rows] == [None, 0.37]


def test_all_runs_of_an_experiment_get_the_rows_that_its_first_one_had(site, task):
    site.ada.upload(task, labelled(40))
    asked = {"models": [{"model": "mtb", "max_steps": 1}], "seeds": [0, 1]}
    job, _ = (site.ada.post(f"tasks/{task}/experiments/", asked) for _ in range(2))
    run_job(job["id"])
    more = {"file": SimpleUploadedFile("more.csv", csv_bytes(labelled(80)))}
    run_job(site.ada.request("post", f"tasks/{task}/imports/", more, format="multipart")["id"])
    result_of(site.ada.finish(job))
    first, second = Run.objects.filter(experiment=job["experiment"]).order_by("pk")
    assert (first.trained_on, first.metrics["test"]["items"]) == (second.trained_on, second.metrics["test"]["items"])
    assert Run.objects.exclude(experiment=job["experiment"]).earliest("pk").trained_on > first.trained_on
